// Pulls numbers through a chain of generators.
function* range(end: number): Generator<number> {
  for (let i = 0; i < end; i++) yield i;
}

function* map<T, U>(items: Iterable<T>, change: (item: T) => U): Generator<U> {
  for (const item of items) yield change(item);
}

function* filter<T>(items: Iterable<T>, keep: (item: T) => boolean): Generator<T> {
  for (const item of items) if (keep(item)) yield item;
}

function* take<T>(items: Iterable<T>, count: number): Generator<T> {
  for (const item of items) {
    if (count-- === 0) return;
    yield item;
  }
}

const tripled = map(range(1e9), (n) => n * 3);
const odd = filter(tripled, (n) => n % 2 === 1);
let sum = 0;
for (const n of take(odd, 2_500_000)) sum += n;
console.log(sum);
