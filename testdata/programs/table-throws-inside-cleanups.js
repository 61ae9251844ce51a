// Each cleanup here interrupts an exception that is on its way to a catch further up the stack.
const log = [];
const resource = (name, action = () => {}) => ({ [Symbol.dispose]() { log.push(`dispose ${name}`); action(); } });
const fail = (what) => { throw new Error(what); };
const describe = (error) => (error instanceof SuppressedError ? `${describe(error.error)} over ${describe(error.suppressed)}` : error.message);
function attempt(name, f) {
  try { log.push(`gave ${f()}`); } catch (error) { log.push(`caught ${describe(error)}`); }
  console.log(`${name}: ${log.splice(0).join(", ")}`);
}

function throughCleanup(what) { using _ = resource(what); fail(what); }
function catchesOwn(depth) {
  try { if (depth === 0) throughCleanup("inner"); else nested(depth - 1); } catch (error) { log.push(`own ${error.message}`); }
}
function nested(depth) { try { throughCleanup(`outer ${depth}`); } finally { catchesOwn(depth); } }
attempt("a cleanup catches its own throws", () => nested(2));

attempt("a finally replaces", () => { try { fail("first"); } finally { throughCleanup("second"); } });
attempt("a dispose throws", () => { using a = resource("a", () => fail("a")), b = resource("b", () => throughCleanup("c")); fail("body"); });

function twoInOneFrame() {
  try { fail("first"); } finally {
    try { try { fail("second"); } finally { log.push("inner finally"); } } catch (error) { log.push(error.message); }
  }
}
attempt("two in one frame", twoInOneFrame);

function chain(changes) {
  let n = 0;
  try {
    n = 1;
    using a = resource("a");
    n = 2;
    for (const x of [1, 2]) { n += x; if (changes) fail(`at ${n}`); }
    fail("after");
  } finally { log.push(`n is ${n}`); }
}
attempt("cleanups in a chain", () => chain(true));
attempt("cleanups in a chain", () => chain(false));

// A dropped exception must leave nothing behind, however often that happens.
function drops(times) {
  let dropped = 0;
  for (let i = 0; i <= times; i++) {
    try { fail(`round ${i}`); } finally { if (i < times) { dropped++; continue; } log.push(`dropped ${dropped}`); }
  }
}
attempt("a finally leaves by a jump", () => drops(300));
attempt("a finally returns", () => { try { fail("lost"); } finally { return "instead"; } });

function* pausesInFinally(pause) { try { fail("paused"); } finally { using _ = resource("in finally"); if (pause) yield 1; } }
attempt("a finally suspends", () => { const g = pausesInFinally(true); g.next(); catchesOwn(0); return g.next(); });
attempt("a finally could suspend", () => pausesInFinally(false).next());
attempt("through the runtime", () => [2, 1].sort(() => { for (const _ of (function* () { try { yield; } finally { catchesOwn(0); } })()) fail("compare"); }));

async function rejectedUnderCleanup() { using _ = resource("async"); try { await Promise.reject(new Error("late")); } finally { catchesOwn(0); } }
await rejectedUnderCleanup().catch((error) => console.log(log.join(", "), error.message));
