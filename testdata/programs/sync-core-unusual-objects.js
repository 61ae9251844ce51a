const t = (n, f) => {
  try {
    console.log(n, f());
  } catch (e) {
    console.log(n, e.name, e.message);
  }
};
t(3, () => {
  const o = {
    get a() {
      return this.a;
    },
  };
  return o.a;
});
t(4, () => {
  const o = {
    toString() {
      return `${this}`;
    },
  };
  return "" + o;
});
t(9, () => {
  class A extends Array {}
  const a = new A();
  a.push(1, 2);
  a[5] = 1;
  return [a, a.length, a.map((x) => x) instanceof A];
});
t(10, () => {
  class M extends Map {
    set(k, v) {
      return super.set(k, v * 2);
    }
    x = 1;
  }
  return new M([[1, 2]]);
});
t(11, () => {
  class E extends Error {
    constructor() {
      super("m");
      this.name = "E";
      this.a = 1;
      this.b = 2;
      this.c = 3;
      this.d = 4;
    }
  }
  const e = new E();
  return [Object.keys(e), e.stack.split("\n")[0], Object.getOwnPropertyNames(e)];
});
t(12, () => {
  function f() {}
  delete f.name;
  delete f.length;
  f.prototype = 1;
  return [f.name, f.length, new f()];
});
t(14, () => {
  const { a, ...r } = { a: 1, b: 2, [Symbol.for("s")]: 3, 5: 1 };
  return r;
});
t(15, () => {
  const o = Object.create(Object.freeze({ a: 1 }));
  o.a = 2;
});
t(16, () => {
  const o = Object.create([1, 2, 3]);
  return [o.length, o[1], Object.keys(o)];
});
t(17, () => {
  const o = { __x: 1 };
  o[null] = 1;
  o[undefined] = 2;
  o[{}] = 3;
  o[1e21] = 4;
  o[-0] = 5;
  o[true] = 1;
  return o;
});
t(18, () => {
  class A {
    static x = 1;
    static name = "B";
    static length = 3;
  }
  return [A.name, A.length, Object.keys(A), A];
});
t(20, () => {
  const a = [1, 2, 3];
  a.foo = 1;
  a.push(4);
  return [a, [...a], a.shift(), a];
});
t(21, () => {
  const s = Symbol();
  const o = { [s]: 1 };
  delete o[s];
  return [s in o, Object(s) == s, Object(s)];
});
t(22, () => {
  const a = [];
  a.length = 2 ** 31;
  a[3] = 1;
  a.push(2);
  return [a.length, a];
});
t(23, () => {
  const w = new WeakSet();
  const s = Symbol();
  w.add(s);
  return [w.has(s), w.has(1), w.delete("a")];
});
t(24, () => {
  const m = new Map([[1, 2]]);
  const i = m.entries();
  return [
    i,
    m.keys(),
    new Set([1]).entries(),
    [].keys(),
    "a"[Symbol.iterator](),
    (function* () {})(),
    Promise.resolve(4),
    new WeakRef(m),
  ];
});
t(25, () => {
  const f = function () {};
  Object.freeze(f);
  return [
    Object.isFrozen(f),
    Object.isFrozen(() => {}),
    Object.isFrozen(Object.preventExtensions({})),
    Object.isSealed(Object.seal([])),
  ];
});
t(26, () => {
  for (const k in "ab") console.log(k);
  function F() {
    this.a = 1;
  }
  F.prototype = { a: 2, b: 3 };
  const r = [];
  for (const k in new F()) r.push(k);
  return r;
});
t(27, () => {
  const g = (function* () {})();
  g.x = 1;
  const p = Promise.resolve();
  p.y = 2;
  const m = new Set();
  m.z = 3;
  return [g, p, m];
});
t(28, () => [
  Object.getOwnPropertyNames(Map.prototype).sort().join(),
  Object.getOwnPropertyNames(Set.prototype).sort().join(),
  Map.length,
  Promise.length,
  setTimeout.length,
  setTimeout.name,
  WeakMap.name,
  WeakRef.length,
  Map.prototype.forEach.length,
]);
t(29, () => {
  const o = { set a(v) {}, b: 1 };
  o.a = 1;
  return [o, { ...o }];
});
t(30, () => {
  class A {
    static #p = 1;
    static g(o) {
      return o.#p;
    }
  }
  class B extends A {}
  return A.g(B);
});
t(31, () => {
  const x = null;
  x.a.b++;
});
t(32, () => {
  const x = {};
  x.a.b();
});
t(41, () => {
  const e = new Error("a");
  e.message = "b";
  e.stack = "s";
  return [e.stack, Object.keys(e), JSON.stringify(e)];
});
t(42, () => {
  const o = {};
  o[Symbol.iterator] = 1;
  for (const x of o);
});
t(43, () => {
  for (const x of undefined);
});
t(44, () => {
  const u = undefined;
  for (const x of u);
});
