let seed = 7;
const next = (n) => (seed = (seed * 48271) % 2147483647) % n;
const shapes = { random: () => next(1000), few: () => next(4), saw: (i) => i % 97, falling: (i) => -i + next(3), blocks: (i) => ((i / 50) | 0) % 3 * 1000 + i, valley: (i) => Math.abs(i - 150) };
for (const [name, make] of Object.entries(shapes)) {
  for (const length of [2, 5, 7, 8, 20, 64, 65, 400]) {
    const items = Array.from({ length }, (_, i) => ({ key: make(i), i }));
    let count = 0, hash = 0;
    items.sort((a, b) => ((hash = (hash * 31 + a.i * 7 + b.i) % 1000003), count++, a.key - b.key));
    console.log(name, length, count, hash, items.every((x, i) => i === 0 || (x.key - items[i - 1].key || x.i - items[i - 1].i) > 0));
  }
}
console.log([3, 1, 2].sort((a, b) => a > b), [3, 1, 2].sort(() => -1), Array.from({ length: 150 }, (_, i) => i).sort(() => next(3) - 1).join());
