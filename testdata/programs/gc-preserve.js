import { gc, preserve } from "unwind:gc";

// Node keeps a WeakRef's target until the job ends, so each object is made a timer before its test.
const held = [];
const turn = () => new Promise((resolve) => setTimeout(resolve, 0));
function make() {
  held.push({ payload: [1, 2, 3] });
  return new WeakRef(held.at(-1));
}
const drop = () => void held.pop();
function report(label, ref) {
  gc();
  console.log(label, ref.deref() === undefined ? "dead" : "alive");
}
function fail() {
  gc();
  throw new Error("failed");
}

const tests = {
  without(ref) {
    drop();
    report("without preserve", ref);
  },
  plain(ref) {
    using _ = preserve(held.pop(), 1, "text");
    report("with preserve", ref);
  },
  aroundTry(ref) {
    using _ = preserve(held.pop());
    let count = 0;
    try {
      count++;
      fail();
    } catch {
      report("around try " + count, ref);
    }
  },
  aroundEmptyTry(ref) {
    using _ = preserve(held.pop());
    try {
    } catch {}
    report("around an empty try", ref);
  },
  insideTry(ref) {
    try {
      using _ = preserve(...[held.pop()]);
      report("inside try", ref);
      fail();
    } catch (e) {
      console.log(e.message);
    }
  },
  insideCatch(ref) {
    try {
      fail();
    } catch {
      using _ = preserve(held.pop());
      for (let i = 0; i < 2; i++) {
        try {
          fail();
        } catch {}
      }
      report("inside catch", ref);
    }
  },
  async acrossAwait(ref) {
    using _ = preserve(held.pop());
    for (let i = 0; i < 4; i++) {
      try {
        if (i % 2) await turn();
        fail();
      } catch {}
    }
    report("across await", ref);
  },
  acrossYield(ref) {
    const steps = (function* () {
      using _ = preserve(held.pop());
      yield;
      yield;
    })();
    steps.next();
    report("while suspended", ref);
    steps.return();
  },
};

for (const test of Object.values(tests)) {
  const ref = make();
  await turn();
  await test(ref);
  await turn();
  report("  afterwards", ref);
}
