function attempt(f) {
  try {
    console.log(f());
  } catch (e) {
    console.log(`${e.name}: ${e.message}`);
  }
}

const samples = [undefined, null, true, 0, -1.5, NaN, Infinity, "", "1", "a", [], [2], {}, 2 ** 32 + 5, 2 ** 70 + 2 ** 31];
for (const a of samples) {
  let row = "";
  for (const b of samples) row += `${+(a == b)}${+(a === b)}${+(a < b)}${+(a >= b)} `;
  console.log(row, a + 1, a + "", -a, a | 0, a >>> 1, a << 33, !a, typeof a);
}
const noisy = (name) => ({ valueOf() { console.log(name); return 1; } });
console.log(noisy("left") > noisy("right"), noisy("a") - noisy("b"));
const hinted = { [Symbol.toPrimitive]: (hint) => hint };
console.log(hinted + "", `${hinted}`, hinted == "default", { string: 1 }[hinted]);
function f(a, b) { return [this, a, b]; }
const bound = f.bind("self", 1);
console.log(bound(2), bound.name, bound.length, "prototype" in bound, Object.getOwnPropertyNames(class { static s() {} }));
function Point(x, y) { this.x = x; this.y = y; this.made = new.target === Point; }
const AtOne = Point.bind(null, 1);
console.log(new AtOne(2), new Point() instanceof AtOne);
const key = Symbol("k");
const named = { [key]() {}, ["a" + "b"]: () => {}, [7]: class {} };
console.log(named[key].name, named.ab.name, named[7].name);
let left = "", right = "";
for (let i = 0; i < 300; i++) { left += i; right = i + right; }
console.log(left.length, right.slice(0, 9), left === left.slice(0, 400) + left.slice(400), left < right, -2147483648 + "");
console.log((function* () {}).constructor.name, (async () => {}).constructor.name, Object.prototype.toString.call((async function* () {})()));
console.log("é€😀", "\ud83d");
