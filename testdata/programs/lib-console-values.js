class Point { x = 1; #hidden = 2; get y() { return 1; } static origin = null; }
class Empty extends Point {}
class Tagged { get [Symbol.toStringTag]() { return "Tag"; } }
const withProps = (o) => Object.assign(o, { extra: 1 });
const values = [Point, Empty, class {}, new Point(), new Tagged(), Point.prototype, function () {}, async function f() {}, function* g() {}, async function* h() {}, withProps(() => {}), Math.max, Map, Symbol("a b"), Symbol.iterator,
  Object(1), Object("str"), withProps(Object(true)), Object(Symbol("w")), Object.create(null), withProps(Object.create(null)), Object.create(Object.create(null)), Object.create({ a: 1 }), Object.prototype, Array.prototype, Math, JSON,
  withProps([1]), withProps([]), [, 1, , , 2, ,], new Array(200), Object.assign([], { 500: 1 }), new Map(), new Set(), withProps(new Map([[{ a: 1 }, [2]]])), new WeakMap(), new WeakSet(), new WeakRef(Point), new DisposableStack(),
  new Map([[1, 2]]).entries(), new Map([[1, 2]]).keys(), new Map([[1, 2]]).values(), new Set([1]).values(), new Set([1]).entries(), new Set().values(), [].values(), "a"[Symbol.iterator](), (function* () {})(), (async function* () {})(), [].values().map(String),
  Promise.resolve({ a: 1 }), new Promise(() => {}), { get a() { return 1; }, set b(v) {}, get c() { return 1; }, set c(v) {} }, { "a-b": 1, 1: 2, "": 3, $: 4, _x: 5, é: 6, [Symbol("s")]: 7, ["__proto__"]: 8, [Symbol.toStringTag]: "Own" },
  ["'", `'"`, "'\"`", "\\\n\t\x00\x7f\x9f\ud800é"], [undefined, null, -0, NaN], { constructor: function Fake() {} }];
for (const value of values) console.log(value, [value], { a: { b: { value } } });
const rejected = Promise.reject(3);
rejected.catch(() => {});
const a = { name: "a" }, b = { a, list: [a] }, map = new Map();
a.b = b; b.self = b; map.set(map, [map]);
console.log(rejected, a, map, [a.b.list.length, b]);
const bare = (error) => Object.assign(error, { stack: `${error.name}: ${error.message}` });
class HttpError extends Error { status = 404; }
class Oops extends TypeError {}
console.log(bare(new Error("plain")), [bare(new HttpError("lost"))], bare(new Oops("two\nlines", { cause: bare(new RangeError("inner")) })), { e: bare(new AggregateError([1, bare(new Error("x"))], "many")) }, Object.create(Error.prototype));
