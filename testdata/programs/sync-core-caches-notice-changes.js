function attempt(f) {
  try {
    console.log(f());
  } catch (e) {
    console.log(`${e.name}: ${e.message}`);
  }
}

// Each site is warmed first, so that a stale inline cache would show.
const warm = (f) => { f(); f(); return f(); };
class A { m() { return "A"; } get g() { return "gA"; } }
class B extends A {}
class C extends B {}
const c = new C();
const callM = () => c.m();
console.log(warm(callM));
B.prototype.m = () => "B";
console.log(warm(callM));
B.prototype.m = () => "B2";
console.log(warm(callM));
c.m = () => "own";
console.log(warm(callM));
delete c.m;
delete B.prototype.m;
console.log(warm(callM));
const plain = { a: 1 };
const absent = () => plain.later;
console.log(warm(absent));
Object.prototype.later = "inherited";
console.log(warm(absent));
delete Object.prototype.later;
console.log(warm(absent));

function P() {}
const make = () => { const p = new P(); p.x = 1; return p; };
console.log(warm(make));
P.prototype.x = 0;
console.log(warm(make));
Object.freeze(P.prototype);
attempt(make);
const old = new P();
P.prototype = { fresh: true };
console.log(warm(make).fresh, old instanceof P, make() instanceof P);

const write = (o) => { o.v = 2; return o.v; };
const target = { v: 1 };
warm(() => write(target));
Object.freeze(target);
attempt(() => write(target));
warm(() => write({}));
attempt(() => write(Object.preventExtensions({})));

const proto = {};
const child = Object.create(proto);
const read = () => child.q;
const addQ = (o) => { o.q = 5; };
warm(() => addQ({}));
console.log(warm(read));
addQ(proto);
console.log(warm(read));
for (let i = 0; i < 200; i++) proto["p" + i] = i;
proto.q = 6;
console.log(warm(read), child.p199);

const classOf = () => class { #x = Math.PI; static read(o) { return o.#x; } static has(o) { return #x in o; } };
const [K1, K2] = [classOf(), classOf()];
console.log(warm(() => K1.read(new K1())), K2.has(new K1()));
attempt(() => K2.read(new K1()));

const shapes = [{ x: 1 }, { y: 0, x: 2 }, Object.create({ x: 3 }), { get x() { return 4; } }, "s", 7, [], () => 0];
for (let i = 0; i < 3; i++) console.log(shapes.map((s) => s.x).join());

function Wide(n) { for (let i = 0; i < n; i++) this["f" + i] = i; }
let total = 0;
for (let i = 0; i < 230; i++) total += new Wide(i < 220 ? 2 : 20).f1;
console.log(total, new Wide(20).f19, Object.keys(new Wide(30)).length);

const realMax = Math.max;
const useMax = () => Math.max(1, 2);
warm(useMax);
Math.max = () => "replaced";
console.log(useMax());
Math.max = realMax;
globalThis.shared = 1;
const readShared = () => shared;
warm(readShared);
globalThis.shared = 2;
console.log(readShared());
delete globalThis.shared;
attempt(readShared);

class Base { set s(v) { this.seen = v; } static a = 1; static b = 2; f() { return "base"; } }
class Derived extends Base { f() { return super.f(); } }
const d = new Derived();
const assign = () => { d.s = 1; return Object.keys(d).join(); };
console.log(warm(assign), warm(() => d.f()));
delete Base.prototype.s;
Base.prototype.f = () => "changed";
console.log(warm(assign), warm(() => d.f()));
const readStatic = () => Base.b + Derived.a;
warm(readStatic);
for (let i = 0; i < 20; i++) Base["more" + i] = i;
Base.b = 10;
Derived.a = 100;
console.log(warm(readStatic), Base.a);
