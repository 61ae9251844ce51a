const show = (f) => { try { console.log(f()); } catch (e) { console.log(e.name, e.message); } };
// pop and push on arrays whose length passes their storage
function pops(a) { let r = []; for (let i = 0; i < 3; i++) r.push(a.pop(), a.push(i), a.length); return r.join(); }
show(() => pops([1, 2])); show(() => { const a = [1]; a.length = 50; return pops(a); }); show(() => pops(new Array(1e6)));
show(() => { const a = [1]; a.length = 2 ** 32 - 1; for (let i = 0; i < 2; i++) a.push(i); return a.length; });
show(() => { const a = [1]; a.length = 2 ** 31 + 5; return pops(a); });
show(() => { const a = [1, 2, 3, 4]; a.shift(); let s = ""; for (let i = -1; i < 5; i++) { s += a[i]; a[i + 1] = i; } return s + a; });
// error messages survive speculation
function reads(p) { let s = 0; for (let i = 0; i < 2; i++) s += p.q.x + p.m(i); return s; }
show(() => reads({ q: { x: 1 }, m: (i) => i })); show(() => reads({ q: undefined })); show(() => reads({ q: { x: 1 }, m: 3 }));
function iter(l) { let s = 0; for (let i = 0; i < 2; i++) { for (const x of l) s += x; const [a, b] = l; s += a + b; } return s; }
show(() => iter([1, 2])); show(() => iter(Reflect.get([5], 0))); show(() => iter(Reflect.get([undefined], 0)));
// TDZ, new.target, classes called without new
class A { constructor() { this.k = new.target.name; } } class B extends A {} function F() { this.t = new.target === F; }
for (let i = 0; i < 2; i++) { show(() => new A().k + new B().k + new F().t); show(() => A()); show(() => F.call({})); }
function tdz() { for (let i = 0; i < 3; i++) { const g = () => z; if (i === 2) g(); let z = i; g(); } }
show(tdz);
// one class evaluated twice; closures of one function with different environments
function make(n) { return class { #p = n; x = n; get(o) { return o.#p + this.x; } }; }
const cs = [make(1), make(2)];
for (let i = 0; i < 4; i++) show(() => new cs[i & 1]().get(new cs[i >> 1]()));
function counter(n) { return () => n++; }
show(() => { const f = [counter(1), counter(10)]; let s = ""; for (let i = 0; i < 6; i++) s += f[i & 1]() + " "; return s; });
// captured per-iteration bindings through inlining
function capture(i, out) { let v = i; out.push(() => v); v *= 2; }
show(() => { const out = []; for (let i = 0; i < 3; i++) capture(i, out); return out.map((f) => f()).join(); });
// built-in subclasses and big objects
class E extends Error { constructor(a) { super("m"); this.a = a; this.b = a; } } class M extends Map { constructor(a) { super(); this.a = a; this.b = a; } }
class P { constructor(a) { this.a = a; this.b = a; } }
show(() => { let s = 0; for (let i = 0; i < 300; i++) for (const o of [new E(i), new M(i), new P(i), Reflect.construct(P, [i], M), Reflect.construct(Map, [], P)]) s += o.b ?? 1; return s; });
class Grow { constructor(a) { this.a = a; } } class More extends Grow { constructor(a) { super(a); this.c = 1; this.d = 2; this.e = 3; } }
show(() => { let s = 0; for (let i = 0; i < 500; i++) { const o = new Grow(i); if (i > 300) { o.z = 1; o.y = 2; s += o.y; } s += o.a + new More(i).e; } return s; });
// a function's own properties, and a prototype that is an instance
show(() => { const base = { x: 1, y: 2 }, child = Object.create(base); let s = ""; for (let i = 0; i < 4; i++) { s += child.x; base.x = i + 5; s += child.x; } return s; });
show(() => { function G() { this.a = 1; } let s = ""; for (let i = 0; i < 4; i++) { const o = new G(); s += o.m; G.prototype = { m: i }; } return s; });
show(() => { const holder = { prototype: 1, name: 2, length: 3 }; let s = 0; for (let i = 0; i < 3; i++) { holder.prototype++; s += holder.prototype + holder.name + holder.length; } return s; });
// identity and weak collections of objects that barely escape
show(() => { const w = new WeakSet(); let s = 0; for (let i = 0; i < 4; i++) { const o = { v: i }; const p = o; if (i === 2) w.add(o); p.v++; s += (o === p) + w.has(p) + o.v; } return s; });
// typed arrays that alias, and shrink
show(() => { const b = new ArrayBuffer(8), u = new Uint8Array(b), w = new Int32Array(b); let s = 0; for (let i = 0; i < 4; i++) { s += w[0]; u[i] = 255; s += w[0]; } return s; });
show(() => { const t = new Int32Array(4); let s = ""; for (let i = 0; i < 4; i++) { t[i] = i === 2 ? Reflect.get([{ valueOf() { t.buffer.transfer(); return 1; } }], 0) : i; s += t[i] + "," + t.length + " "; } return s; });
// bigints through number guards
function mix(o) { let s = o.v; for (let i = 0; i < 3; i++) { s = s * o.v - o.v; s++; s = -s; s = ~s; } return s; }
show(() => mix({ v: 3 })); show(() => mix({ v: Reflect.get([3n], 0) }));
// recursion still ends in a RangeError through direct parts and inlined halves
const rec = { ping(n) { return this.pong(n + 1) + 1; }, pong(n) { return this.ping(n) + 1; } };
show(() => rec.ping(0));
// this, default parameters, extra and missing arguments
const lib = { f(a, b = a + 1, { c } = { c: 5 }) { return [a, b, c, this === lib].join(); } };
for (let i = 0; i < 2; i++) { show(() => lib.f(i)); show(() => lib.f(i, undefined, { c: 1 }, 9)); const { f } = lib; show(() => f()); }
// -0 from integer arithmetic
show(() => { const r = []; for (let i = -2; i <= 2; i++) r.push(i * 0, (i | 0) % 2, -i, 0 - i, Math.floor(i / 3), Math.trunc(i / 3), (i | 0) * (i + 2 | 0), Math.min(i, -0), Math.abs(i) * -1); return r; });
// a counter that starts below zero, or passes 2^31
function walk(list, from) { let s = 0; for (let i = from; i < list.length; i++) s += list[i] ?? 100; return s; }
for (const from of [0, -2, 0.5, -0]) show(() => walk([1, 2, 3], from));
function residues(from) { let s = 0; for (let i = from; i < from + 4; i++) s = s * 10 + (i % 7); return s; }
for (const from of [0, -2, 2 ** 31 - 2]) show(() => residues(from));
// a store into a hole asks the array and its prototypes first
function fillAll(list) { for (let i = 0; i < 3; i++) list[i] = i; return list; }
show(() => fillAll([9, , 9]));
show(() => fillAll(Object.preventExtensions([9, , 9])));
show(() => Object.keys(fillAll(Object.setPrototypeOf([9, , 9], { set 1(v) { console.log("set", v); } }))));
