// Descriptors, prototypes, Reflect, Proxy and arguments, and the fast paths that they must not fool.
const attempt = (f) => {
  try {
    console.log(f());
  } catch (error) {
    console.log(`${error.name}: ${error.message}`);
  }
};

const point = Object.create({ inherited: 1 }, { x: { value: 1, enumerable: true }, y: { get: () => 2, configurable: true } });
console.log(point, Object.getOwnPropertyDescriptors(point), point.__lookupGetter__("y")());
attempt(() => (point.x = 2));
attempt(() => (point.y = 2));
attempt(() => Object.defineProperty(point, "x", { value: 2 }));
attempt(() => Object.defineProperty(point, "z", { get: 1 }));
attempt(() => Object.defineProperty(point, "z", { get() {}, value: 1 }));
attempt(() => Object.defineProperty(Object.preventExtensions({}), "z", {}));
console.log(Object.defineProperty(point, "y", { value: 3, enumerable: true }), Reflect.set(point, "y", 4));

const fixed = Object.defineProperty([1, 2, 3], 1, { configurable: false });
attempt(() => (fixed.length = 0));
Object.defineProperty(fixed, "length", { writable: false });
attempt(() => fixed.push(1));
console.log(fixed, Reflect.defineProperty(fixed, 5, { value: 1 }));

// One site sees the same object before and after each change.
const read = (o) => o.v;
const write = (o, v) => Reflect.set(o, "unused", 0) && (o.v = v);
const base = { v: "base" };
const child = { __proto__: base };
for (const change of [
  () => {},
  () => Object.defineProperty(base, "v", { get: () => "getter", set: (v) => console.log("setter", v) }),
  () => Object.setPrototypeOf(child, { __proto__: { set v(v) {}, get v() { return "other"; } } }),
  () => (child.__proto__.__proto__ = new Proxy({}, { get: (_, key) => `trap ${key}`, set: () => true })),
  () => Object.setPrototypeOf(child, null),
]) {
  change();
  console.log(read(child), read(child), read(child));
  if (child.v !== "base") write(child, 1), write(child, 2);
}
attempt(() => Object.setPrototypeOf(base, Object.create(base)));
attempt(() => Object.setPrototypeOf(Object.prototype, {}));

const log = [];
const spy = (target) =>
  new Proxy(target, new Proxy({}, {
    get: (_, trap) => (...args) => {
      log.push(typeof args[1] === "string" ? `${trap} ${args[1]}` : trap);
      return Reflect[trap](...args);
    },
  }));
const traps = (f) => console.log(f(), log.splice(0).join());
traps(() => ({ ...spy({ a: 1, 2: 2 }) }));
traps(() => spy([3, 1]).push(2));
traps(() => spy([1, , 2]).includes(2));
traps(() => JSON.stringify(spy([spy({ a: 1 })])));
traps(() => Object.isFrozen(Object.freeze(spy({ a: 1 }))));
traps(() => spy(new Map()) instanceof Map);
traps(() => new (spy(class A { a = 1; }))());
traps(() => spy(Math.max).call(null, 1, 2));
traps(() => [].concat(spy([1])));
traps(() => { for (const key in spy({ a: 1, b: 2 })) log.push(key); });
traps(() => { const o = Object.create(spy({})); o.a = 1; return "b" in o; });
traps(() => { class B extends spy(Object) {} return new B(); });
traps(() => [spy({ a: [spy([1])] }), spy(function named() {}), spy(spy(new Set([1])))].length);
console.log(new Proxy({ a: [new Proxy([1], {})] }, { get: 1 }), new Proxy(function named() {}, {}));
const { proxy, revoke } = Proxy.revocable([], {});
revoke();
console.log(proxy, typeof proxy);
attempt(() => Array.isArray(proxy));
attempt(() => new Proxy(Object.freeze({ a: 1 }), { get: () => 2 }).a);
attempt(() => (new Proxy({}, { set: () => false }).a = 1));
attempt(() => Object.keys(new Proxy(Object.freeze({ a: 1 }), { ownKeys: () => [] })));

const late = Object.defineProperty(function () {}.bind(), "prototype", { get: () => Math.max(7, 8, 9) && Array.prototype });
console.log(Reflect.construct(function (a, b) { this.sum = a + b; }, [1, 2], late).sum);

function all(a) {
  a = 0;
  console.log(arguments, [...arguments], (() => arguments.length)(), `${arguments}`);
  attempt(() => arguments.callee);
}
all(1, 2);

class Shape { static async *of(/* none */) {} get area() { return 0; } }
console.log(`${Shape}`, `${Shape.of}`, `${Object.getOwnPropertyDescriptor(Shape.prototype, "area").get}`, `${read}`);
console.log(`${Math.max}`, `${all.bind()}`);
console.log(Object.setPrototypeOf([1], null), Object.setPrototypeOf(new Map([[1, 2]]), null), Object.setPrototypeOf([1], {}));

// A name that Unwind lacks is there, and code that never runs may use it.
console.log(typeof Intl, typeof fetch, "WebAssembly" in globalThis, Object.hasOwn(globalThis, "eval"), [] instanceof Blob);
if (log.length < 0) eval("1"), new Function(""), import("./other.js");

// Built-ins, changed by ways that name neither `prototype` nor the global object.
Object.defineProperty({}.__proto__, "theGlobal", { get() { return this; }, configurable: true });
theGlobal.Math.sqrt = () => "changed";
console.log(Math.sqrt(4));
Object.setPrototypeOf([].__proto__, { __proto__: {}.__proto__, 1: "inherited" });
console.log([0, , 2][1], [0, , 2].slice(1));
