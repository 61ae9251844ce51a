function equal(a, b, seen = new WeakMap()) {
  if (a === b || (a !== a && b !== b)) return true;
  if (!a || !b || typeof a != "object" || a.constructor !== b.constructor) return false;
  if (seen.get(a) === b) return true;
  seen.set(a, b);
  if (a instanceof Date) return +a === +b;
  if (a instanceof Map || a instanceof Set) return equal([...a], [...b], seen);
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((k) => Object.hasOwn(b, k) && equal(a[k], b[k], seen));
}
const original = { list: [1, , NaN], map: new Map([[{ k: 1 }, new Set("aab")]]), "odd-key": -0 };
original.self = original;
const copy = structuredClone(original);
console.log(copy, equal(original, copy), copy.self === copy, copy.map === original.map);
copy.list.length = 1;
console.log(equal(original, copy), [] + {}, [1] == 1, null == undefined, null >= 0, "5" * "2", "5" + 2, typeof null, 0.1 + 0.2);
try { structuredClone({ f() {} }); } catch (e) { console.log(e.name); }
