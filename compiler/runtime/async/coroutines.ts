// What a call of a generator function or an async function makes, and how an async function runs.

function opCoroCreate(frame: value, callee: value, flags: i32): value {
  if ((flags & FUNC_GENERATOR) === 0) {
    const promise = newPromise();
    runAsyncFunction(frame, promise, hole, undefined, RESUME_NEXT);
    return promise;
  }
  const kind: i32 = (flags & FUNC_ASYNC) !== 0 ? KIND_ASYNC_GENERATOR : KIND_GENERATOR;
  const slots: i32 = kind === KIND_GENERATOR ? 1 : ASYNC_GENERATOR_SLOTS;
  let root = cellAt(callee, FUNCTION_INSTANCE_SHAPE);
  if (address(root) === 0) {
    const prototype = ownValue(callee, "prototype");
    root = instanceShape(kind, isObject(prototype) ? prototype : generatorPrototypeFor(flags), slots);
    if (isObject(prototype)) storeI32(callee, FUNCTION_INSTANCE_SHAPE, address(root));
  }
  const generator = objectWithShape(root, kind, OBJECT_SLOTS + (slots << 3));
  for (let i: i32 = 1; i < slots; i++) setSlot(generator, i, hole);
  setSlot(generator, GENERATOR_FRAME, frame);
  return generator;
}

/** Runs an async function to its next `await` or its end. `known` is its job, or a hole before it has one. */
function runAsyncFunction(frame: value, promise: value, known: value, argument: value, mode: i32): void {
  let v = argument;
  let how = mode;
  for (;;) {
    try {
      v = resumeFrame(frame, v, how);
    } catch (error) {
      rejectPromise(promise, error);
      return;
    }
    if (suspensionOf(frame) === SUSPEND_DONE) {
      resolvePromise(promise, v);
      return;
    }
    try {
      const job = isHole(known) ? newJob(JOB_ASYNC_FUNCTION, frame, promise, hole) : known;
      // The runtime's own async functions leave no record, and must not get an earlier one.
      storeI64(job, JOB_THIRD, loadI64(LAST_AWAIT, 0));
      storeI64(LAST_AWAIT, 0, 0);
      awaitValue(v, job);
      return;
    } catch (error) {
      v = error;
      how = RESUME_THROW;
    }
  }
}
