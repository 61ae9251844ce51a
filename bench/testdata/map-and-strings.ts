// Makes words, joins and splits them, and counts them in a Map.
const syllables = ["ka", "lo", "mi", "ne", "su", "ta", "ri", "po", "an", "el", "or", "ud"];
let seed = 42;

function pick(n: number): number {
  seed = (seed * 16807) % 2147483647;
  return seed % n;
}

function sentence(): string {
  const words: string[] = [];
  for (let i = 0; i < 12; i++) {
    let word = "";
    for (let length = 1 + pick(4); length > 0; length--) word += syllables[pick(syllables.length)];
    words.push(word);
  }
  return words.join(" ");
}

const counts = new Map<string, number>();
let hash = 0;
for (let line = 0; line < 80_000; line++) {
  for (const word of sentence().split(" ")) {
    counts.set(word, (counts.get(word) ?? 0) + 1);
    hash = (hash * 31 + word.charCodeAt(word.length - 1)) | 0;
  }
}
const ranked = [...counts].sort((a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1));
console.log(counts.size, hash);
for (const [word, count] of ranked.slice(0, 3)) console.log(`${word.toUpperCase()}: ${count}`);
