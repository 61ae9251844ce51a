// The record of an iteration, behind for...of, spread, destructuring and yield*. Where `next` turns out
// to be a built-in one, the record steps without calling it and without making result objects.

const ITERATION_MODE = 8;
const ITERATION_INDEX = 12;
/** The iterator, or in WALK_ARRAY the array. */
const ITERATION_SOURCE = RECORD_DATA;
const ITERATION_NEXT = RECORD_DATA + 8;

const WALK_FINISHED = 0;
/** An array whose iterator has not been made. */
const WALK_ARRAY = 1;
const WALK_BUILTIN = 2;
const WALK_GENERATOR = 3;
const WALK_PROTOCOL = 4;
/** A synchronous iterator under `for await`. */
const WALK_FROM_SYNC = 5;

/** @inline */
function newIteration(mode: i32, source: value, next: value): value {
  const record = newRecord(3); // The third word is ITERATION_OUTER.
  storeI32(record, ITERATION_MODE, mode);
  storeValue(record, ITERATION_SOURCE, source);
  storeValue(record, ITERATION_NEXT, next);
  return record;
}

/** Notes on a prototype's `next` which kind of iterator it steps. */
function markBuiltinNext(prototype: value, kind: i32): void {
  storeU8(prototype.next, CELL_STATE, kind);
}

/** The record for an iterator that has been made already. */
function iteratorRecord(iterator: value): value {
  const next = iterator.next;
  let mode: i32 = WALK_PROTOCOL;
  if (isCallable(next) && loadU8(next, CELL_STATE) === kindOf(iterator)) {
    mode = kindOf(iterator) === KIND_GENERATOR ? WALK_GENERATOR : WALK_BUILTIN;
  }
  return newIteration(mode, iterator, next);
}

function opIterOpen(iterable: value, text: ptr): value {
  if (isNullish(iterable)) throwNotIterable(iterable, text, "iterable");
  return openWithMethod(iterable, opGet(iterable, symIterator, ITERATOR_CACHE), text);
}

/** Opens an iteration whose `Symbol.iterator` has been read already. @inline */
function openWithMethod(iterable: value, method: value, text: ptr): value {
  if (sameBits(method, arrayValues) && isArray(iterable) && sameBits(arrayIteratorPrototype.next, arrayIteratorNext)) {
    return newIteration(WALK_ARRAY, iterable, arrayIteratorNext);
  }
  if (!isCallable(method)) throwNotIterable(iterable, text, "iterable");
  const iterator = invoke(method, iterable, 0);
  if (!isObject(iterator)) throwTypeError("Result of the Symbol.iterator method is not an object");
  return iteratorRecord(iterator);
}

function openIterator(iterable: value): value {
  return opIterOpen(iterable, 0);
}

/** @cold */
function throwNotIterable(v: value, text: ptr, expected: value): never {
  if (text >= PROGRAM_DATA && loadI32(text, TEXT_LENGTH) !== 0)
    throwTypeError(`${textToString(text)} is not ${expected}`);
  throwTypeError(`${describeTyped(v)} is not ${expected} (cannot read property Symbol(Symbol.iterator))`);
}

/** @inline */
function opIterNext(record: value): value {
  if (loadI32(record, ITERATION_MODE) === WALK_ARRAY) {
    const array = loadValue(record, ITERATION_SOURCE);
    const index = loadI32(record, ITERATION_INDEX);
    if (unsignedLess(index, capacityOf(array)) && !isHole(elementAt(array, index))) {
      storeI32(record, ITERATION_INDEX, index + 1);
      return elementAt(array, index);
    }
  }
  return stepIteration(record, true);
}

/** @inline */
function opIterTake(record: value): value {
  const v = opIterNext(record);
  return isHole(v) ? undefined : v;
}

function opIterSkip(record: value): void {
  stepIteration(record, false);
}

/** The record counts as finished while it steps, so that it stays so if the step throws. */
function stepIteration(record: value, wanted: boolean): value {
  const mode = loadI32(record, ITERATION_MODE);
  const source = loadValue(record, ITERATION_SOURCE);
  storeI32(record, ITERATION_MODE, WALK_FINISHED);
  let v = hole;
  if (mode === WALK_GENERATOR) {
    v = stepGenerator(source, wanted);
  } else if (mode === WALK_ARRAY) {
    const index = loadI32(record, ITERATION_INDEX);
    storeI32(record, ITERATION_INDEX, index + 1);
    if (unsignedLess(index, denseLength(source))) v = opGetKey(source, unsignedToF64(index));
  } else if (mode === WALK_BUILTIN) {
    v = stepBuiltinIterator(source);
  } else if (mode !== WALK_FINISHED) {
    v = resultValue(call0(loadValue(record, ITERATION_NEXT), source), wanted);
  }
  if (!isHole(v)) storeI32(record, ITERATION_MODE, mode);
  return v;
}

/** The value in an iterator's result, or a hole if it is done. */
function resultValue(result: value, wanted: boolean): value {
  opIterResult(result);
  if (result.done) return hole;
  return wanted ? result.value : undefined;
}

/** @inline */
function opIterResult(result: value): void {
  if (!isObject(result)) throwBadResult(result);
}

/** @cold */
function throwBadResult(result: value): never {
  throwTypeError(`Iterator result ${describe(result)} is not an object`);
}

function iterResult(v: value, done: boolean): value {
  return { value: v, done };
}

/** The result object for a step that gives a hole at the end. */
function stepResult(v: value): value {
  return isHole(v) ? iterResult(undefined, true) : iterResult(v, false);
}

function appendRemaining(array: value, record: value): void {
  for (let v = opIterNext(record); !isHole(v); v = opIterNext(record)) arrayPush(array, v);
}

function opIterRest(record: value): value {
  const array = newArray(0);
  appendRemaining(array, record);
  return array;
}

function opArraySpread(array: value, iterable: value): void {
  const record = opIterOpen(iterable, 0);
  if (isFastArray(iterable)) reserveElements(array, denseLength(array) + denseLength(iterable));
  appendRemaining(array, record);
}

function iterableToArray(iterable: value): value {
  const array = newArray(0);
  opArraySpread(array, iterable);
  return array;
}

/** The iterator itself, which for an array is made only now. */
function iteratorOf(record: value): value {
  if (loadI32(record, ITERATION_MODE) === WALK_ARRAY) {
    const iterator = newArrayIterator(loadValue(record, ITERATION_SOURCE), ITERATE_VALUES);
    setSlot(iterator, CURSOR_POSITION, unsignedToF64(loadI32(record, ITERATION_INDEX)));
    storeValue(record, ITERATION_SOURCE, iterator);
    storeI32(record, ITERATION_MODE, WALK_BUILTIN);
  }
  return loadValue(record, ITERATION_SOURCE);
}

/** Calls `return`, and gives its result, or a hole if nothing was called. */
function finishIteration(record: value): value {
  const mode = loadI32(record, ITERATION_MODE);
  if (mode === WALK_FINISHED || (mode === WALK_ARRAY && isNullish(arrayIteratorPrototype.return))) return hole;
  const iterator = iteratorOf(record);
  storeI32(record, ITERATION_MODE, WALK_FINISHED);
  const method = iterator.return;
  return isNullish(method) ? hole : call0(method, iterator);
}

function opIterClose(record: value): void {
  const result = finishIteration(record);
  if (!isHole(result)) opIterResult(result);
}

function opIterAbort(record: value): void {
  // The exception in flight is still the one to report.
  const line = loadI32(EXN_LINE, 0);
  const origin = loadI64(EXN_ORIGIN, 0);
  try {
    finishIteration(record);
  } catch {
    storeI32(EXN_LINE, 0, line);
    storeI64(EXN_ORIGIN, 0, origin);
  }
}

/**
 * On Wasm, a wrapper that has caught an exception calls this to close the iterations of the frames
 * that it left. compiler/llvm/iterations.go says why those frames do not close their own.
 */
function closeAbandonedIterations(until: value): void {
  const exception = loadValue(EXN_VALUE, 0);
  storeI32(EXN_PENDING, 0, 0);
  while (!sameBits(loadValue(OPEN_ITERATIONS, 0), until)) {
    const record = loadValue(OPEN_ITERATIONS, 0);
    storeValue(OPEN_ITERATIONS, 0, loadValue(record, ITERATION_OUTER));
    opIterAbort(record);
  }
  storeValue(EXN_VALUE, 0, exception);
  storeI32(EXN_PENDING, 0, 1);
}
