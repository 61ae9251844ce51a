// What the fast copies of a loop at -O2 must hand back to the general one.
function walk(items, start, end, out) {
  let total = 0;
  let i = start;
  for (; i < end; i++) {
    total += items[i] ?? 100;
    out[0] = items[i - 1];
    out[1] = i;
  }
  return [total, i, ...out];
}
const digits = [1, 2, 3, 4];
for (const [start, end] of [
  [0, 4],
  [-0, 1],
  [0.5, 3],
  ["1", 3],
  [-2, 6],
  [2 ** 30 - 2, 2 ** 30 + 3],
  [2 ** 31 - 2, 2 ** 31 + 2],
  [{ valueOf: () => 2 }, 4],
]) {
  console.log(walk(digits, start, end, [0, 0]));
}

// A slow path that changes what the fast ones have checked.
function sum(points) {
  let total = 0;
  for (let i = 0; i < points.length; i++) total += points[i].x * points[0].y;
  return total;
}
const points = Array.from({ length: 9 }, (_, x) => ({ x, y: 2 }));
points[4] = {
  get x() {
    points[0] = { pad: [], y: 10 };
    points.length = 7;
    return 4;
  },
};
console.log(sum(points));

// A fast store that changes what the next iteration reads, through another name.
function carry(from, to) {
  for (let i = 5; i > 0; i--) to.n = from.n + i;
  return from.n;
}
const cell = { n: 0 };
console.log(carry(cell, cell), carry(cell, { n: 0 }));

// Values that only a register holds must survive a collection on a slow path, and a throw.
function link(count, items) {
  let list = null;
  let i = 0;
  try {
    for (; i < count; i++) list = { next: list, item: [items[i].name] };
  } catch (error) {
    return [i, error.name, list.item, list.next.item];
  }
  return list;
}
console.log(link(5, [{ name: "a" }, { name: "b" }, { name: "c" }]));
