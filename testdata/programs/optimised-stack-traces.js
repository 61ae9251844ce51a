// Inlining must not show in a stack trace: each of these calls is small and hot.
function frames(error) {
  const own = error.stack.split("\n").filter((line) => /at (new Cell|Cell\.\w+|inner|middle|outer|read) /.test(line));
  return own.map((line) => line.replace(/\(.*/, "").trim()).join(" < ");
}
function linesOf(error, count) {
  return error.stack.split("\n").slice(1, 1 + count).map((line) => /\.js:(\d+)/.exec(line)[1]).join();
}
class Cell {
  constructor(value) {
    if (value === 4) throw new RangeError("four");
    this.value = value;
  }
  half() {
    if (this.value === 3) throw new Error("odd");
    return this.value / 2;
  }
}
function read(point) {
  return point.x;
}
function inner(n) {
  return new Cell(n).half() + read(n === 5 ? null : { x: n });
}
function middle(n) {
  try {
    return inner(n);
  } finally {
    calls++;
  }
}
function outer(n) {
  return middle(n) + 1;
}
let calls = 0;
for (let n = 0; n < 7; n++) {
  try {
    console.log(outer(n));
  } catch (error) {
    console.log(error.name, frames(error), linesOf(error, 5));
  }
}
console.log(calls);
