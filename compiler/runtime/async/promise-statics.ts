// The static methods of Promise.

const COMBINE_ALL = 0;
const COMBINE_ALL_SETTLED = 1;
const COMBINE_ANY = 2;
const COMBINE_RACE = 3;

// What a combinator has gathered is a record.
const GATHER_HOW = 8;
/** How many inputs have not settled, plus one until they have all been read. */
const GATHER_REMAINING = 12;
const GATHER_RESULTS = RECORD_DATA;
const GATHER_CAPABILITY = RECORD_DATA + 8;

function combinePromises(maker: value, iterable: value, how: i32): value {
  const capability = fullCapability(maker);
  const results = newArray(0);
  const gathering = newRecord(2);
  storeI32(gathering, GATHER_HOW, how);
  storeI32(gathering, GATHER_REMAINING, 1);
  storeValue(gathering, GATHER_RESULTS, results);
  storeValue(gathering, GATHER_CAPABILITY, capability);
  try {
    const resolve = maker.resolve;
    if (!isCallable(resolve)) throwTypeError("Promise resolve or reject function is not callable");
    for (const input of iterable) gatherPromise(gathering, call1(resolve, maker, input));
    if (how !== COMBINE_RACE) countSettled(gathering);
  } catch (error) {
    settleCapability(capability, RESUME_THROW, error);
  }
  return promiseOf(capability);
}

function gatherPromise(gathering: value, promise: value): void {
  const how = loadI32(gathering, GATHER_HOW);
  const capability = loadValue(gathering, GATHER_CAPABILITY);
  const index = denseLength(loadValue(gathering, GATHER_RESULTS));
  arrayPush(loadValue(gathering, GATHER_RESULTS), hole);
  storeI32(gathering, GATHER_REMAINING, loadI32(gathering, GATHER_REMAINING) + 1);
  let onFulfilled = vectorAt(capability, CAPABILITY_RESOLVE);
  let onRejected = vectorAt(capability, CAPABILITY_REJECT);
  if (how === COMBINE_ALL || how === COMBINE_ALL_SETTLED) onFulfilled = resultRecorder(gathering, index, true);
  if (how === COMBINE_ANY || how === COMBINE_ALL_SETTLED) onRejected = resultRecorder(gathering, index, false);
  promise.then(onFulfilled, onRejected);
}

/** A handler that fills one place among the results, unless that is filled already. */
function resultRecorder(gathering: value, index: i32, fulfilled: boolean): value {
  return (v: value): value => {
    const results = loadValue(gathering, GATHER_RESULTS);
    if (loadI32(gathering, GATHER_REMAINING) === 0 || !isHole(elementAt(results, index))) return undefined;
    let result = v;
    if (loadI32(gathering, GATHER_HOW) === COMBINE_ALL_SETTLED) {
      result = fulfilled ? { status: "fulfilled", value: v } : { status: "rejected", reason: v };
    }
    setElementAt(results, index, result);
    countSettled(gathering);
    return undefined;
  };
}

function countSettled(gathering: value): void {
  const remaining = loadI32(gathering, GATHER_REMAINING) - 1;
  storeI32(gathering, GATHER_REMAINING, remaining);
  if (remaining !== 0) return;
  const capability = loadValue(gathering, GATHER_CAPABILITY);
  const results = loadValue(gathering, GATHER_RESULTS);
  if (loadI32(gathering, GATHER_HOW) !== COMBINE_ANY) {
    settleCapability(capability, RESUME_NEXT, results);
    return;
  }
  const error = newError(aggregateErrorPrototype, "All promises were rejected");
  addProperty(error, "errors", results, HIDDEN);
  settleCapability(capability, RESUME_THROW, error);
}

defineMethods(promiseConstructor, {
  all(iterable: value): value {
    return combinePromises(this, iterable, COMBINE_ALL);
  },
  allSettled(iterable: value): value {
    return combinePromises(this, iterable, COMBINE_ALL_SETTLED);
  },
  any(iterable: value): value {
    return combinePromises(this, iterable, COMBINE_ANY);
  },
  race(iterable: value): value {
    return combinePromises(this, iterable, COMBINE_RACE);
  },
  resolve(v: value): value {
    if (!isObject(this)) throwTypeError("PromiseResolve called on non-object");
    return promiseResolve(this, v);
  },
  reject(reason: value): value {
    return settleCapability(newCapability(this), RESUME_THROW, reason);
  },
  withResolvers(): value {
    const capability = fullCapability(this);
    return {
      promise: promiseOf(capability),
      resolve: vectorAt(capability, CAPABILITY_RESOLVE),
      reject: vectorAt(capability, CAPABILITY_REJECT),
    };
  },
  try(callback: value, ...list: value[]): value {
    const capability = newCapability(this);
    let result: value;
    try {
      result = apply(callback, undefined, list);
    } catch (error) {
      return settleCapability(capability, RESUME_THROW, error);
    }
    return settleCapability(capability, RESUME_NEXT, result);
  },
});
