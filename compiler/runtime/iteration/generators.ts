// Generators: the objects that drive a coroutine's frame.

// The CELL_STATE of a generator of either kind.
const GENERATOR_FRESH = 0;
const GENERATOR_SUSPENDED = 1;
const GENERATOR_RUNNING = 2;
const GENERATOR_DONE = 3;

/** A hole once the generator is done. */
const GENERATOR_FRAME = 0;

/** @inline */
function resumeFrame(frame: value, v: value, mode: i32): value {
  return callCode(loadI32(frame, FRAME_CODE), frame, v, mode);
}

/** Why a frame's resume function last returned. @inline */
function suspensionOf(frame: value): i32 {
  return loadI32(frame, FRAME_STATE) & 3;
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
function stepGenerator(generator: value, wanted: boolean): value {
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
