const attempt = (f) => { try { console.log(f()); } catch (e) { console.log(`${e}`); } };
const s = Symbol("s");
const source = { b: 1, 2: 0, 1: 0, get a() { delete this.z; return 2; }, z: 3, [s]: 4 };
console.log(Object.keys(source), Object.entries(source), Object.assign({}, source, null, "hi"), Object.getOwnPropertyNames([1]), Object.getOwnPropertySymbols(source), Object.values("ab"));
for (const limit of [Object.preventExtensions, Object.seal, Object.freeze]) {
  const o = limit({ a: 1 });
  console.log(Object.isExtensible(o), Object.isSealed(o), Object.isFrozen(o), Object.isFrozen(limit({})), limit(1));
}
console.log([undefined, null, 1, "", true, [], () => {}, new Error(), new Map(), s, Math, globalThis, process].map((v) => Object.prototype.toString.call(v)));
console.log(Symbol.for("k") === Symbol.for("k"), Symbol.keyFor(Symbol.for("k")), Symbol.keyFor(s), s.description, Symbol().description, Object(s) == s, `${Math.max}`);
const error = new RangeError("m", { cause: undefined });
console.log(Object.getOwnPropertyNames(error), Object.keys(error), Error("x") instanceof Error, Object.getPrototypeOf(TypeError) === Error, Error.isError(error), `${new Error()}`, Error.prototype.toString.call({ name: "", message: "only" }));
console.log(Object.getOwnPropertyNames(new SuppressedError(1, 2)), Object.getOwnPropertyNames(new AggregateError([], "m")), structuredClone(error).name, structuredClone(new (class A { x = [1] })()));
for (const f of [() => Object.keys(null), () => Object.create(1), () => Object.fromEntries([1]), () => Object.fromEntries(), () => new Symbol(), () => Symbol.keyFor("x"), () => Math.max.apply(null, 1), () => new Math.max(), () => structuredClone(s), () => process.exit("x"), () => process.stdout.write(1), () => process.nextTick(), () => new Iterator(), () => [].values().take(-1), () => [].values().reduce(Math.max), () => DisposableStack()]) attempt(f);
