const results = [];
const expect = (actual) => ({
  toBe(expected) { if (!Object.is(actual, expected)) throw new Error(`expected ${String(expected)}, got ${String(actual)}`); },
  toThrow(type) {
    try { actual(); } catch (e) { if (e instanceof type) return; throw e; }
    throw new Error("did not throw");
  },
});
function test(name, body) {
  const log = console.log, captured = [];
  console.log = (...args) => captured.push(args.join(" "));
  try { body(); results.push({ name, passed: true }); } catch (e) { results.push({ name, passed: false, why: e.message }); } finally { console.log = log; }
  console.log(`${results.at(-1).passed ? "\x1b[32m✓" : "\x1b[31m✗"}\x1b[0m ${name}`, ...captured);
}
test("adds", () => { console.log("inside", 1); expect(1 + 1).toBe(2); });
test("floats", () => expect(0.1 * 3).toBe(0.3));
test("null access", () => expect(() => null.x).toThrow(TypeError));
test("negative length", () => expect(() => new Array(-1)).toThrow(TypeError));
test("empty reduce", () => [].reduce((a, b) => a + b));
test("not a function", () => results.first());
test("recursion", () => expect(function f() { f(); }).toThrow(RangeError));
console.assert(results.every((r) => r.passed), "some failed");
console.table(results);
