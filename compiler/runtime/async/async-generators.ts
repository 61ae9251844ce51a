// Async generators. Each call of `next`, `throw` or `return` is a request in a queue. The generator counts
// as running from when it takes up a request until the queue is empty.

const FIRST_REQUEST = 1;
const LAST_REQUEST = 2;
const GENERATOR_JOB = 3;
const ASYNC_GENERATOR_SLOTS = 4;

const REQUEST_MODE = 8;
const REQUEST_NEXT = RECORD_DATA;
const REQUEST_ARGUMENT = RECORD_DATA + 8;
const REQUEST_PROMISE = RECORD_DATA + 16;

function requestOfAsyncGenerator(generator: value, v: value, mode: i32, method: value): value {
  const promise = newPromise();
  if (!hasKind(generator, KIND_ASYNC_GENERATOR)) {
    const message = `${method} method called on incompatible receiver ${describe(generator)}`;
    rejectPromise(promise, newError(typeErrorPrototype, message));
    return promise;
  }
  const request = newRecord(3);
  storeI32(request, REQUEST_MODE, mode);
  storeValue(request, REQUEST_ARGUMENT, v);
  storeValue(request, REQUEST_PROMISE, promise);
  if (isHole(slotOf(generator, FIRST_REQUEST))) setSlot(generator, FIRST_REQUEST, request);
  else storeValue(slotOf(generator, LAST_REQUEST), REQUEST_NEXT, request);
  setSlot(generator, LAST_REQUEST, request);
  const state = loadU8(generator, CELL_STATE);
  if (state === GENERATOR_FRESH && mode !== RESUME_NEXT) setSlot(generator, GENERATOR_FRAME, hole);
  if (state !== GENERATOR_RUNNING) serveRequests(generator);
  return promise;
}

/** Takes up requests until one has to wait or none is left. */
function serveRequests(generator: value): void {
  storeU8(generator, CELL_STATE, GENERATOR_RUNNING);
  while (!isHole(slotOf(generator, FIRST_REQUEST))) {
    const request = slotOf(generator, FIRST_REQUEST);
    const mode = loadI32(request, REQUEST_MODE);
    const v = loadValue(request, REQUEST_ARGUMENT);
    if (!isHole(slotOf(generator, GENERATOR_FRAME))) {
      if (!advanceAsyncGenerator(generator, v, mode)) return;
    } else if (mode !== RESUME_RETURN) {
      answerRequest(generator, mode === RESUME_NEXT ? undefined : v, mode, true);
    } else {
      const failure = awaitInGenerator(generator, v);
      if (isHole(failure)) return;
      answerRequest(generator, failure, RESUME_THROW, true);
    }
  }
  storeU8(generator, CELL_STATE, GENERATOR_SUSPENDED);
}

/** Gives a hole, or the exception if the wait could not begin. */
function awaitInGenerator(generator: value, v: value): value {
  if (isHole(slotOf(generator, GENERATOR_JOB))) {
    const job = newJob(JOB_ASYNC_GENERATOR, generator, hole, hole);
    setSlot(generator, GENERATOR_JOB, job);
  }
  try {
    awaitValue(v, slotOf(generator, GENERATOR_JOB));
    return hole;
  } catch (error) {
    return error;
  }
}

/** Runs the body, and reports whether that answered the first request or is now waiting. */
function advanceAsyncGenerator(generator: value, argument: value, mode: i32): boolean {
  const frame = slotOf(generator, GENERATOR_FRAME);
  let v = argument;
  for (let how = mode; ; how = RESUME_THROW) {
    try {
      v = resumeFrame(frame, v, how);
    } catch (error) {
      setSlot(generator, GENERATOR_FRAME, hole);
      answerRequest(generator, error, RESUME_THROW, true);
      return true;
    }
    if (suspensionOf(frame) !== SUSPEND_AWAIT) break;
    v = awaitInGenerator(generator, v);
    if (isHole(v)) return false;
  }
  const done = suspensionOf(frame) === SUSPEND_DONE;
  if (done) setSlot(generator, GENERATOR_FRAME, hole);
  answerRequest(generator, v, RESUME_NEXT, done);
  return true;
}

/** Goes on after a wait: in the body, or for the argument of `return` once the body is over. */
function continueAsyncGenerator(generator: value, v: value, mode: i32): void {
  if (isHole(slotOf(generator, GENERATOR_FRAME))) answerRequest(generator, v, mode, true);
  else if (!advanceAsyncGenerator(generator, v, mode)) return;
  serveRequests(generator);
}

function answerRequest(generator: value, v: value, mode: i32, done: boolean): void {
  const request = slotOf(generator, FIRST_REQUEST);
  const next = loadValue(request, REQUEST_NEXT);
  setSlot(generator, FIRST_REQUEST, next);
  if (isHole(next)) setSlot(generator, LAST_REQUEST, hole);
  const promise = loadValue(request, REQUEST_PROMISE);
  if (mode === RESUME_THROW) rejectPromise(promise, v);
  else resolvePromise(promise, iterResult(v, done));
}

defineMethods(asyncGeneratorPrototype, {
  next(v: value): value {
    return requestOfAsyncGenerator(this, v, RESUME_NEXT, "next");
  },
  return(v: value): value {
    return requestOfAsyncGenerator(this, v, RESUME_RETURN, "return");
  },
  throw(v: value): value {
    return requestOfAsyncGenerator(this, v, RESUME_THROW, "throw");
  },
});
defineTag(asyncGeneratorPrototype, "AsyncGenerator");
