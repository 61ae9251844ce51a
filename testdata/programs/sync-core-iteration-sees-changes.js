function attempt(f) {
  try {
    console.log(f());
  } catch (e) {
    console.log(`${e.name}: ${e.message}`);
  }
}

const values = Array.prototype[Symbol.iterator];
const iteratorPrototype = Object.getPrototypeOf([].values());
const collect = (x) => { let s = ""; for (const v of x) s += v + ";"; return s; };
console.log(collect([1, 2]));
Array.prototype[Symbol.iterator] = function* () { yield "replaced"; };
const replaced = collect([1, 2]);
Array.prototype[Symbol.iterator] = values;
console.log(replaced);
const next = iteratorPrototype.next;
iteratorPrototype.next = function () { const r = next.call(this); r.value *= 10; return r; };
const scaled = collect([1, 2]);
iteratorPrototype.next = next;
console.log(scaled);
let rest;
iteratorPrototype.return = function () { rest = this.next().value; return {}; };
for (const v of [1, 2, 3]) break;
delete iteratorPrototype.return;
console.log(rest);
const growing = [1];
for (const v of growing) if (v < 4) growing.push(v + 1);
console.log(growing, [..."a😀\ud800b"].length);

const m = new Map();
for (let i = 0; i < 20; i++) m.set(i, i);
const seen = [];
for (const [k] of m) {
  seen.push(k);
  if (k < 20) { m.delete(k); m.delete(k + 1); m.set(k + 100, 0); }
}
console.log(seen.join());
const set = new Set([1, 2, 3]);
const it = set.values();
it.next();
set.clear();
set.add("after");
console.log(it.next(), it.next(), set.add(1) && it.next());
const keys = new Map([[NaN, "nan"], [-0, "zero"], ["ab".repeat(20), "long"], [null, "null"]]);
console.log(keys.get(0 / 0), keys.get(0), keys.get("ab".repeat(10) + "ab".repeat(10)), keys.get(undefined), [...keys.keys()][1]);
const [x, y] = [new Set([1, 2, 3]), new Set([3, 4])];
console.log(x.union(y), x.intersection(y), x.difference(y), x.symmetricDifference(y));
console.log(x.isSubsetOf(y), x.isSupersetOf(new Set([1])), x.isDisjointFrom(y), Map.groupBy([1, 2, 3], (n) => n % 2));
attempt(() => new Map([1]));
attempt(() => Map());
attempt(() => new WeakMap().set(1, 1));
attempt(() => Map.prototype.get.call(x, 1));
const object = { a: 1, b: 2, c: 3 };
for (const k in object) { console.log(k); delete object.b; object.d = 4; }
