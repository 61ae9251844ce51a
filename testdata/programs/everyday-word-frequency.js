const text = `It was the best of times, it was the worst of times,
it was the age of wisdom, it was the age of foolishness.`;
const words = [...text.toLowerCase()]
  .map((c) => (c >= "a" && c <= "z" ? c : " "))
  .join("")
  .split(" ")
  .filter(Boolean);
const counts = new Map();
for (const word of words) counts.set(word, (counts.get(word) || 0) + 1);
const ranked = [...counts].sort(([a, x], [b, y]) => y - x || a.localeCompare(b));
for (const [word, count] of ranked) console.log(word.padEnd(12, "."), "#".repeat(count), `${((100 * count) / words.length).toFixed(1)}%`);
console.log(counts);
console.log(Object.groupBy(counts.keys(), (word) => word.length));
