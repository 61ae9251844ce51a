import { gc } from "unwind:gc";

// Node keeps a WeakRef's target until the job ends, so each test collects a timer after it has run.
const turn = () => new Promise((resolve) => setTimeout(resolve, 0));
let ref;
function watched() {
  const object = {};
  ref = new WeakRef(object);
  return object;
}
const tests = {
  captured() {
    const object = watched();
    return () => object;
  },
  notCaptured() {
    const object = watched(), other = 1;
    return () => other;
  },
  overwritten() {
    let object = watched();
    const read = () => object;
    object = null;
    return read;
  },
  earlierIteration() {
    let last;
    for (let i = 0; i < 2; i++) {
      const object = i === 0 ? watched() : {};
      last = () => object;
    }
    return last;
  },
  suspended() {
    const steps = (function* () {
      const object = watched();
      yield;
      return object;
    })();
    steps.next();
    return steps;
  },
  finished() {
    const steps = tests.suspended();
    steps.next();
    return steps;
  },
  pendingReturn() {
    const steps = (function* () {
      try {
        return watched();
      } finally {
        yield;
      }
    })();
    steps.next();
    return steps;
  },
  caught() {
    try {
      throw watched();
    } catch {}
  },
};
const kept = [];
for (const [name, test] of Object.entries(tests)) {
  kept.push(test());
  await turn();
  gc();
  console.log(name, ref.deref() === undefined ? "dead" : "alive");
}
console.log(kept.length);
