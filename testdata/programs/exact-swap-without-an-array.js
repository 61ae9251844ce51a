// Nothing here can reach a prototype, so no pattern needs its array.
function fibonacci(n) {
  let [a, b] = [0, 1];
  for (let i = 0; i < n; i++) [a, b] = [b, a + b];
  return a;
}
const list = [1, 2, 3];
[list[0], list[2]] = [list[2], list[0]];
const [first, , third = "default", fourth] = [1, console.log("skipped"), , ];
const [[x, y], { z }] = [[1, 2], { z: 3 }];
console.log(fibonacci(20), list, first, third, fourth, x, y, z);
let p = 1, q = 2;
try {
  [p, null.field, q] = [q, 0, p];
} catch (error) {
  console.log(error.name, p, q);
}
function* pauses() {
  const [a = yield "wants a", b = yield "wants b"] = [undefined, 5];
  return a + b;
}
const pausing = pauses();
console.log(pausing.next(), pausing.next(4), ([p, q] = [q, p]));
