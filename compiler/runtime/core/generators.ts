// Generators and async functions: the objects that drive a coroutine's frame.

import {
  ASYNC_GENERATOR_SLOTS,
  asyncGeneratorPrototype,
  awaitValue,
  CELL_STATE,
  cellAt,
  defineMethods,
  defineTag,
  describe,
  FUNCTION_INSTANCE_SHAPE,
  generatorPrototype,
  hasKind,
  instanceShape,
  isHole,
  isObject,
  iterResult,
  JOB_ASYNC_FUNCTION,
  KIND_ASYNC_GENERATOR,
  KIND_GENERATOR,
  markBuiltinNext,
  newJob,
  newPromise,
  OBJECT_SLOTS,
  objectWithShape,
  ownValue,
  rejectPromise,
  resolvePromise,
  resultValue,
  setSlot,
  slotOf,
  throwTypeError,
} from "./index.ts";

// The CELL_STATE of a generator of either kind.
export const GENERATOR_FRESH = 0;
export const GENERATOR_SUSPENDED = 1;
export const GENERATOR_RUNNING = 2;
const GENERATOR_DONE = 3;

/** A hole once the generator is done. */
export const GENERATOR_FRAME = 0;

/** @inline */
export function resumeFrame(frame: value, v: value, mode: i32): value {
  return callCode(loadI32(frame, FRAME_CODE), frame, v, mode);
}

/** Why a frame's resume function last returned. @inline */
export function suspensionOf(frame: value): i32 {
  return loadI32(frame, FRAME_STATE) & 3;
}

export function generatorPrototypeFor(flags: i32): value {
  return (flags & FUNC_ASYNC) !== 0 ? asyncGeneratorPrototype : generatorPrototype;
}

export function opCoroCreate(frame: value, callee: value, flags: i32): value {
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
export function runAsyncFunction(frame: value, promise: value, known: value, argument: value, mode: i32): void {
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
      awaitValue(v, isHole(known) ? newJob(JOB_ASYNC_FUNCTION, frame, promise, hole) : known);
      return;
    } catch (error) {
      v = error;
      how = RESUME_THROW;
    }
  }
}

function finishGenerator(generator: value): void {
  storeU8(generator, CELL_STATE, GENERATOR_DONE);
  setSlot(generator, GENERATOR_FRAME, hole);
}

/** Why the generator that ran last stopped: a SUSPEND_ constant. */
let lastSuspension: i32 = 0;

/** Gives what a generator yields or returns, and leaves in `lastSuspension` which that is. */
function resumeGenerator(generator: value, v: value, mode: i32): value {
  const state = loadU8(generator, CELL_STATE);
  if (state !== GENERATOR_SUSPENDED && (state !== GENERATOR_FRESH || mode !== RESUME_NEXT)) {
    if (state === GENERATOR_RUNNING) throwTypeError("Generator is already running");
    finishGenerator(generator);
    if (mode === RESUME_THROW) throw v;
    lastSuspension = SUSPEND_DONE;
    return mode === RESUME_RETURN ? v : undefined;
  }
  const frame = slotOf(generator, GENERATOR_FRAME);
  storeU8(generator, CELL_STATE, GENERATOR_RUNNING);
  try {
    const result = resumeFrame(frame, v, mode);
    lastSuspension = suspensionOf(frame);
    if (lastSuspension === SUSPEND_DONE) finishGenerator(generator);
    else storeU8(generator, CELL_STATE, GENERATOR_SUSPENDED);
    return result;
  } catch (error) {
    finishGenerator(generator);
    rethrow(error);
  }
}

/** The next value, or a hole at the end. @inline */
export function stepGenerator(generator: value, wanted: boolean): value {
  const v = resumeGenerator(generator, undefined, RESUME_NEXT);
  if (lastSuspension === SUSPEND_YIELD) return v;
  return lastSuspension === SUSPEND_DONE ? hole : resultValue(v, wanted);
}

function callGenerator(generator: value, v: value, mode: i32, method: value): value {
  if (!hasKind(generator, KIND_GENERATOR)) {
    throwTypeError(`${method} method called on incompatible receiver ${describe(generator)}`);
  }
  const result = resumeGenerator(generator, v, mode);
  return lastSuspension === SUSPEND_DELEGATE ? result : iterResult(result, lastSuspension === SUSPEND_DONE);
}

defineMethods(generatorPrototype, {
  next(v: value): value {
    return callGenerator(this, v, RESUME_NEXT, "next");
  },
  return(v: value): value {
    return callGenerator(this, v, RESUME_RETURN, "return");
  },
  throw(v: value): value {
    return callGenerator(this, v, RESUME_THROW, "throw");
  },
});
defineTag(generatorPrototype, "Generator");
markBuiltinNext(generatorPrototype, KIND_GENERATOR);
