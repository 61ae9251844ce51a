// node:assert: which assertions hold, and what the others say.
import assert, { AssertionError } from "node:assert";
import strict from "node:assert/strict";

function show(error) {
  const { name, code, operator, generatedMessage, message } = error;
  console.log(name, code, operator, generatedMessage, error instanceof AssertionError);
  console.log(message);
}
function attempt(f) {
  try {
    f();
    console.log("holds");
  } catch (error) {
    show(error);
  }
}
const count = (n, change) => Array.from({ length: n }, (_, i) => (change.includes(i) ? -i : i));
const ring = (name) => { const node = { name }; node.next = { node }; return node; };
class Point { x = 1; }

attempt(() => assert(1 > 2));
attempt(() => { assert.ok(String(")").length === 2); });
attempt(() => assert.ok());
attempt(() => assert(0, "%d apples", 3));
attempt(() => assert(0, new RangeError("mine")));
attempt(() => assert.fail());
attempt(() => assert.ifError(new Error("bad")));
attempt(() => assert.equal(1));
attempt(() => assert.match("abc", /d/));
attempt(() => assert.doesNotMatch("abc", /b/, "given"));
const pairs = [
  [1, "1"], [0, -0], [NaN, NaN], ["a rather long text", "a rather wrong text"], ["one\ntwo", "one\nthree"], [null, {}],
  [{ a: 1, b: [1, 2] }, { b: [1, 2], a: 1 }], [{ a: 1, b: 2 }, { a: 1 }], [[1, , 3], [1, undefined, 3]], [new Point(), { x: 1 }],
  [count(30, [1, 9, 16, 27]), count(30, [])], [new Map([[{ k: 1 }, 1]]), new Map([[{ k: 1 }, "1"]])], [new Set([1, [2]]), new Set([[2], 1])],
  [new Date(0), new Date(1)], [/a/g, /a/g], [new Error("a"), new Error("b")], [ring("a"), ring("a")], [Object(1), Object(2)],
  [new Uint8Array([1, 2]), new Uint8Array([1, 3])], [{ get g() { return 1; } }, { g: 2 }], [{ [Symbol.iterator]: 1 }, {}], [show, attempt],
];
for (const [a, b] of pairs) {
  for (const name of ["deepEqual", "deepStrictEqual", "notDeepStrictEqual"]) attempt(() => assert[name](a, b));
}
for (const [a, b] of pairs.slice(0, 7)) {
  for (const name of ["equal", "notEqual", "strictEqual", "notStrictEqual", "notDeepEqual"]) attempt(() => assert[name](a, b));
}
attempt(() => strict.equal(1, "1", "given"));

const thrower = () => { throw Object.assign(new TypeError("boom"), { code: 7 }); };
for (const expected of [
  undefined, TypeError, RangeError, /boo/, /bang/, { code: 7, message: /oo/ }, { code: 8, name: "TypeError" }, new TypeError("other"),
  (error) => error.code, {}, "boom", 3,
]) attempt(() => assert.throws(thrower, expected));
attempt(() => assert.throws(() => {}, TypeError, "given"));
attempt(() => assert.throws(() => { throw 1; }, { a: 1 }));
attempt(() => assert.doesNotThrow(thrower));
attempt(() => assert.doesNotThrow(thrower, RangeError));
await assert.rejects(async () => thrower(), TypeError);
await assert.rejects(Promise.resolve()).catch(show);
await assert.rejects(() => 1).catch(show);
await assert.doesNotReject(async () => thrower(), "given").catch(show);

Error.stackTraceLimit = 0;
try { strict.deepEqual({ a: [1] }, { a: [2] }); } catch (error) { console.log(error, Object.keys(error), String(error).split("\n")[0]); }
