// Arrays, strings and iterations over arrays, as the passes `elements` and `iterators` work on them.

/** @inline */
function opArrayLength(array: value): i32 {
  return denseLength(array);
}

/** @inline */
function opCapacity(object: value): i32 {
  return capacityOf(object);
}

/** @inline */
function opElementLoad(object: value, index: i32): value {
  return elementAt(object, index);
}

/** @inline */
function opElementStore(object: value, index: i32, v: value): void {
  setElementAt(object, index, v);
}

/** @inline */
function opCanGrow(v: value): boolean {
  if (!likely(isObject(v)) || !likely(shapeOf(v) === address(arrayShape))) return false;
  return likely(isFastArray(v)) && !inheritsElements();
}

/** @inline */
function opArrayExtend(array: value, index: i32): void {
  if (index >= denseLength(array)) storeI32(array, ARRAY_LENGTH, index + 1);
}

/** @inline */
function opArrayShorten(array: value): void {
  const last = denseLength(array) - 1;
  setElementAt(array, last, hole);
  storeI32(array, ARRAY_LENGTH, last);
}

/** Both cells are taken only once both are known to fit, so that the fast path can still give up. @inline */
function opArrayNew(count: i32): value {
  if (count === 0) return arrayAround(makeValue(TAG_CELL, EMPTY_VECTOR), 0);
  const bytes = VECTOR_DATA + (count << 3);
  const forArray: i32 = bytes === ARRAY_SIZE ? 2 * ARRAY_SIZE : ARRAY_SIZE;
  if (!hasRoom(bytes, bytes) || !hasRoom(ARRAY_SIZE, forArray)) return newArrayOfHoles(count);
  const elements = takeCell(bytes);
  storeI32(elements, CELL_KIND, CELL_VECTOR);
  storeI32(elements, CELL_COUNT, count);
  for (let i: i32 = 0; i < count; i++) storeValue(elements, VECTOR_DATA + (i << 3), hole);
  const array = takeCell(ARRAY_SIZE);
  storeI32(array, CELL_KIND, KIND_ARRAY);
  storeI32(array, OBJECT_SHAPE, address(arrayShape));
  storeI32(array, OBJECT_OVERFLOW, 0);
  storeI32(array, OBJECT_ELEMENTS, elements);
  storeI32(array, ARRAY_LENGTH, count);
  return makeValue(TAG_OBJECT, array);
}

/** @cold */
function newArrayOfHoles(count: i32): value {
  return arrayAround(newVector(count), count);
}

/** @inline */
function opStringLength(s: value): i32 {
  return stringLength(s);
}

/** @inline */
function opStringUnit(s: value, index: i32): i32 {
  if (!likely(unsignedLess(index, stringLength(s)))) return -1;
  if (loadU8(s, CELL_KIND) === CELL_FLAT) return unitAt(s, index);
  return likely(loadI32(s, ROPE_RIGHT) === 0) ? unitAt(cellAt(s, ROPE_LEFT), index) : -1;
}

/** @inline */
function opUnitString(unit: i32): value {
  return unitString(unit);
}

const FINISHED_INDEX = -1;

/** @inline */
function opIteratesPlainly(v: value): boolean {
  if (!likely(hasExpectedKind(v, KIND_ARRAY))) return false;
  if (!likely(sameBits(opPeek(1, v, symIterator, ITERATOR_CACHE), arrayValues))) return false;
  return sameBits(opPeek(1, arrayIteratorPrototype, "next", NEXT_CACHE), arrayIteratorNext);
}

function opIterOpenAt(iterable: value, text: ptr): value {
  return opIteratesPlainly(iterable) ? iterable : opIterOpen(iterable, text);
}

function opIterNextAt(iteration: value, index: i32): value {
  if (!isObject(iteration)) return opIterNext(iteration);
  return unsignedLess(index, denseLength(iteration)) ? opGetKey(iteration, unsignedToF64(index)) : hole;
}

/** @inline */
function opClosesSilently(iteration: value, index: i32): boolean {
  if (!likely(isObject(iteration))) return false;
  return index === FINISHED_INDEX || isUndefined(opPeek(1, arrayIteratorPrototype, "return", RETURN_CACHE));
}

/** The record that the iteration would have had. */
function recordAt(iteration: value, index: i32): value {
  if (!isObject(iteration)) return iteration;
  const record = newIteration(index === FINISHED_INDEX ? WALK_FINISHED : WALK_ARRAY, iteration, arrayIteratorNext);
  storeI32(record, ITERATION_INDEX, index);
  return record;
}

function opIterCloseAt(iteration: value, index: i32): void {
  if (!opClosesSilently(iteration, index)) opIterClose(recordAt(iteration, index));
}

function opIterAbortAt(iteration: value, index: i32): void {
  if (!opClosesSilently(iteration, index)) opIterAbort(recordAt(iteration, index));
}
