// Promises. The state is the cell's CELL_STATE. The one slot holds the result, or while the promise is
// pending the jobs that wait on it, latest first.

const PENDING = 0;
const FULFILLED = 1;
const REJECTED = 2;
const PROMISE_SIZE = OBJECT_SLOTS + 8;

const promisePrototype = newPrototype(objectPrototype);
const promiseShape = instanceShape(KIND_PROMISE, promisePrototype, 1);

/** @inline */
function promiseState(promise: value): i32 {
  return loadU8(promise, CELL_STATE);
}

/** @inline */
function promiseResult(promise: value): value {
  return slotOf(promise, 0);
}

/** @inline */
function promiseWithShape(root: value): value {
  const promise = objectWithShape(root, KIND_PROMISE, PROMISE_SIZE);
  setSlot(promise, 0, hole);
  return promise;
}

function newPromise(): value {
  return promiseWithShape(promiseShape);
}

function settlePromise(promise: value, state: i32, result: value): void {
  let waiting = slotOf(promise, 0);
  storeU8(promise, CELL_STATE, state);
  setSlot(promise, 0, result);
  let earliest = hole;
  while (!isHole(waiting)) {
    const next = loadValue(waiting, JOB_NEXT);
    storeValue(waiting, JOB_NEXT, earliest);
    earliest = waiting;
    waiting = next;
  }
  while (!isHole(earliest)) {
    const next = loadValue(earliest, JOB_NEXT);
    enqueueJob(earliest, state === FULFILLED ? RESUME_NEXT : RESUME_THROW, result);
    earliest = next;
  }
}

/** Promises that had no handler when they were rejected, each followed by the line to report. */
let rejections: value = hole;

function rejectPromise(promise: value, reason: value): void {
  settlePromise(promise, REJECTED, reason);
  if (hasFlag(promise, OBJECT_HANDLED)) return;
  const line = lineOfException(reason);
  if (isHole(rejections)) rejections = newArray(2);
  // Most rejections are handled a moment later, and a long run of jobs must not pile those up.
  let length = denseLength(rejections);
  while (length > 0 && hasFlag(elementAt(rejections, length - 2), OBJECT_HANDLED)) length -= 2;
  resizeArray(rejections, length);
  arrayPush(rejections, promise);
  arrayPush(rejections, line);
}

/** Tells the program of each rejection that still has no handler, and reports whether there were any. */
function reportRejections(): boolean {
  const list = rejections;
  rejections = hole;
  let any = false;
  for (let i: i32 = 0; !isHole(list) && i < denseLength(list); i += 2) {
    const promise = elementAt(list, i);
    if (hasFlag(promise, OBJECT_HANDLED)) continue;
    any = true;
    const reason = promiseResult(promise);
    if (emitProcessEvent("unhandledRejection", [reason, promise])) continue;
    noteThrow(reason, toI32(asNumber(elementAt(list, i + 1))));
    offerUncaught(isHeard("uncaughtException") ? rejectionAsError(reason) : reason, "unhandledRejection");
  }
  return any;
}

function resolvePromise(promise: value, resolution: value): void {
  if (isObject(resolution)) resolveWithObject(promise, resolution);
  else settlePromise(promise, FULFILLED, resolution);
}

function resolveWithObject(promise: value, object: value): void {
  try {
    if (sameBits(promise, object)) throwTypeError("Chaining cycle detected for promise #<Promise>");
    const then = object.then;
    if (isCallable(then)) enqueueJob(newJob(JOB_THENABLE, promise, object, then), RESUME_NEXT, hole);
    else settlePromise(promise, FULFILLED, object);
  } catch (error) {
    rejectPromise(promise, error);
  }
}

/** A pair: the functions that resolve and reject a promise. Only the first call of either counts. */
function resolvingFunctions(promise: value): value {
  let pending = promise;
  return newPair(
    (resolution: value): void => {
      const target = pending;
      pending = undefined;
      if (!isUndefined(target)) resolvePromise(target, resolution);
    },
    (reason: value): void => {
      const target = pending;
      pending = undefined;
      if (!isUndefined(target)) rejectPromise(target, reason);
    },
  );
}

/** Calls an executor, or a thenable's `then`, with the functions that settle a promise. */
function followThenable(promise: value, self: value, executor: value): void {
  const functions = resolvingFunctions(promise);
  try {
    call2(executor, self, vectorAt(functions, 0), vectorAt(functions, 1));
  } catch (error) {
    call1(vectorAt(functions, 1), undefined, error);
  }
}

/** Queues a job when a promise settles. */
function subscribe(promise: value, job: value): void {
  setFlag(promise, OBJECT_HANDLED);
  const state = promiseState(promise);
  if (state === PENDING) {
    storeValue(job, JOB_NEXT, slotOf(promise, 0));
    setSlot(promise, 0, job);
  } else {
    enqueueJob(job, state === FULFILLED ? RESUME_NEXT : RESUME_THROW, promiseResult(promise));
  }
}

/** Queues a job as `await` would resume. It throws if reading a promise's `constructor` does. */
function awaitValue(v: value, job: value): void {
  if (isObject(v)) subscribe(promiseResolve(promiseConstructor, v), job);
  else enqueueJob(job, RESUME_NEXT, v);
}

// A capability is a promise with the means to settle it. For Promise itself it may be the bare
// promise. Otherwise it is a vector of these three.
const CAPABILITY_RESOLVE = 0;
const CAPABILITY_REJECT = 1;
const CAPABILITY_PROMISE = 2;

/** A capability that has its functions. */
function fullCapability(maker: value): value {
  if (sameBits(maker, promiseConstructor)) {
    const promise = newPromise();
    const own = grownVector(resolvingFunctions(promise), 3);
    setVectorAt(own, CAPABILITY_PROMISE, promise);
    return own;
  }
  if (!isConstructor(maker)) throwNotCallable(maker, 0, "constructor");
  const capability = newVector(3);
  fillWords(address(capability) + VECTOR_DATA, 2, undefined);
  const promise = new maker((resolve: value, reject: value): void => {
    if (
      !isUndefined(vectorAt(capability, CAPABILITY_RESOLVE)) ||
      !isUndefined(vectorAt(capability, CAPABILITY_REJECT))
    ) {
      throwTypeError("Promise executor has already been invoked with non-undefined arguments");
    }
    setVectorAt(capability, CAPABILITY_RESOLVE, resolve);
    setVectorAt(capability, CAPABILITY_REJECT, reject);
  });
  if (!isCallable(vectorAt(capability, CAPABILITY_RESOLVE)) || !isCallable(vectorAt(capability, CAPABILITY_REJECT))) {
    throwTypeError("Promise resolve or reject function is not callable");
  }
  setVectorAt(capability, CAPABILITY_PROMISE, promise);
  return capability;
}

/** A capability that will be settled only once, by `settleCapability`. */
function newCapability(maker: value): value {
  return sameBits(maker, promiseConstructor) ? newPromise() : fullCapability(maker);
}

function promiseOf(capability: value): value {
  return isObject(capability) ? capability : vectorAt(capability, CAPABILITY_PROMISE);
}

/** Resolves for RESUME_NEXT and rejects for RESUME_THROW, and gives the promise. */
function settleCapability(capability: value, mode: i32, v: value): value {
  if (!isObject(capability)) {
    call1(vectorAt(capability, mode === RESUME_NEXT ? CAPABILITY_RESOLVE : CAPABILITY_REJECT), undefined, v);
  } else if (mode === RESUME_NEXT) {
    resolvePromise(capability, v);
  } else {
    rejectPromise(capability, v);
  }
  return promiseOf(capability);
}

function promiseResolve(maker: value, v: value): value {
  if (hasKind(v, KIND_PROMISE) && sameBits(v.constructor, maker)) return v;
  return settleCapability(newCapability(maker), RESUME_NEXT, v);
}

function performThen(promise: value, onFulfilled: value, onRejected: value, capability: value): void {
  subscribe(promise, newJob(JOB_REACTION, onFulfilled, onRejected, capability));
}

function runReaction(handler: value, capability: value, argument: value, mode: i32): void {
  let result = argument;
  let outcome = mode;
  if (isCallable(handler)) {
    try {
      result = call1(handler, undefined, argument);
      outcome = RESUME_NEXT;
    } catch (error) {
      result = error;
      outcome = RESUME_THROW;
    }
  }
  settleCapability(capability, outcome, result);
}

const promiseConstructor = defineConstructor(
  "Promise",
  function (executor: value): value {
    if (isUndefined(new.target)) throwTypeError("Promise constructor cannot be invoked without 'new'");
    if (!isCallable(executor)) throwTypeError(`Promise resolver ${describe(executor)} is not a function`);
    const prototype = prototypeFor(new.target, promisePrototype);
    const own = sameBits(prototype, promisePrototype);
    const promise = promiseWithShape(own ? promiseShape : instanceShape(KIND_PROMISE, prototype, 1));
    followThenable(promise, undefined, executor);
    return promise;
  },
  promisePrototype,
);
defineSpecies(promiseConstructor);
defineTag(promisePrototype, "Promise");

defineMethods(promisePrototype, {
  // biome-ignore lint/suspicious/noThenProperty: this is the `then` of every promise
  then(onFulfilled: value, onRejected: value): value {
    checkReceiver(this, KIND_PROMISE, "Promise.prototype.then");
    const capability = newCapability(speciesConstructor(this, promiseConstructor));
    performThen(this, onFulfilled, onRejected, capability);
    return promiseOf(capability);
  },
  catch(this: value, onRejected: value): value {
    return this.then(undefined, onRejected);
  },
  finally(this: value, onFinally: value): value {
    if (!isObject(this)) throwTypeError("Promise.prototype.finally called on a non-object");
    const maker = speciesConstructor(this, promiseConstructor);
    if (!isCallable(onFinally)) return this.then(onFinally, onFinally);
    return this.then(
      (v: value): value => promiseResolve(maker, onFinally()).then((): value => v),
      (reason: value): value => promiseResolve(maker, onFinally()).then((): value => rethrow(reason)),
    );
  },
});
