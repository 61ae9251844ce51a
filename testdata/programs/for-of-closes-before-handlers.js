// An exception that leaves for...of loops closes their iterators, innermost first, before any handler runs.
function logged(name, fails = false) {
  return {
    [Symbol.iterator]: () => ({
      next: () => ({ value: name, done: false }),
      return() {
        console.log("close", name);
        if (fails) for (const x of logged(`${name} inner`)) fail(`lost ${x}`);
        return {};
      },
    }),
  };
}
const calls = { fail: (why) => { throw new Error(why); } };
function fail(why) { return calls.fail(why); }
function attempt(f) {
  try { f(); } catch (error) { console.log("caught", error.message); }
}

function twoLoops() { for (const a of logged("a")) for (const b of logged("b", true)) fail(a + b); }
function outerLoop() { for (const n of [1, 2]) for (const c of logged("c")) twoLoops(n, c); }
attempt(outerLoop);

attempt(() => {
  try { outerLoop(); } finally { console.log("finally"); }
});
attempt(() => {
  using resource = { [Symbol.dispose]() { console.log("dispose"); } };
  [1].forEach(twoLoops);
});

// A handler inside the loop leaves the loop's own iterator open.
attempt(() => {
  let rounds = 0;
  for (const d of logged("d")) {
    attempt(twoLoops);
    if (++rounds === 2) fail(d);
  }
});

// A built-in iterator has nothing to close, until it is given a `return` in the middle of the loop.
const arrayIterators = Object.getPrototypeOf([][Symbol.iterator]());
attempt(() => {
  for (const n of [1, 2]) {
    arrayIterators.return = () => (console.log("late return"), {});
    fail(`at ${n}`);
  }
});
delete arrayIterators.return;

// A generator, a promise's executor and a job each catch in the runtime.
function* numbers() { try { yield 1; } finally { console.log("generator closed"); } }
attempt(() => { for (const n of numbers()) fail(`generator ${n}`); });
attempt(() => { (function* () { twoLoops(); })().next(); });
new Promise(twoLoops).catch((error) => console.log("rejected", error.message));
console.log("after the executor");
Promise.resolve().then(twoLoops).catch((error) => console.log("rejected later", error.message));
(async () => { await null; twoLoops(); })().catch((error) => console.log("async", error.message));

function walk(depth) { for (const next of [depth + 1]) return depth < 3000 ? walk(next) : depth; }
console.log(walk(0));
