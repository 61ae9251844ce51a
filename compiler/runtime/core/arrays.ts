// Elements, which any object may have, and arrays. An array's elements from its length up to their
// capacity are holes, so a read needs to look at neither the kind nor the length. Elements are always
// PLAIN: an object with any other integer-keyed property, or with very scattered ones, is sparse.

import {
  ARRAY_LENGTH,
  ARRAY_SIZE,
  addToDictionary,
  argumentAt,
  arrayShape,
  CELL_COUNT,
  cellAt,
  defineOwn,
  deleteProperty,
  EMPTY_VECTOR,
  fillWords,
  grownVector,
  hasFlag,
  holdArguments,
  isArray,
  isHole,
  isObject,
  KIND_ARRAY,
  LEVEL_FROZEN,
  makeDictionary,
  maxI32,
  newVector,
  OBJECT_ELEMENTS,
  OBJECT_FROZEN_LENGTH,
  OBJECT_SPARSE,
  objectWithShape,
  opGetIndex,
  opToInt32,
  PLAIN,
  pushIndices,
  rawVector,
  restrict,
  setFlag,
  setVectorAt,
  shapeOf,
  throwRangeError,
  throwReadOnly,
  throwStackOverflow,
  throwTypeError,
  throwUndeletable,
  toInteger,
  toNumber,
  VECTOR_DATA,
} from "./index.ts";

const MAX_DENSE_LENGTH = 0x200_0000;
/** How far past twice the capacity a write may land before the object becomes sparse. */
const MAX_ELEMENT_GAP = 1024;
/** Up to here a store may be as empty as it likes. */
const SMALL_ELEMENT_STORE = 65536;

/** @inline */
export function capacityOf(object: value): i32 {
  return loadI32(loadI32(object, OBJECT_ELEMENTS), CELL_COUNT);
}

/** @inline */
export function elementsOf(object: value): ptr {
  return loadI32(object, OBJECT_ELEMENTS) + VECTOR_DATA;
}

/** @inline */
export function elementAt(object: value, index: i32): value {
  return loadValue(loadI32(object, OBJECT_ELEMENTS), VECTOR_DATA + (index << 3));
}

/** @inline */
export function setElementAt(object: value, index: i32, v: value): void {
  storeValue(loadI32(object, OBJECT_ELEMENTS), VECTOR_DATA + (index << 3), v);
}

/** @inline */
export function denseLength(array: value): i32 {
  return loadI32(array, ARRAY_LENGTH);
}

/** @inline */
export function arrayLength(array: value): f64 {
  return unsignedToF64(loadI32(array, ARRAY_LENGTH));
}

/** Whether a value is an extensible Array with no other properties, and all its length in elements. @inline */
export function isFastArray(v: value): boolean {
  return isObject(v) && shapeOf(v) === address(arrayShape) && !unsignedLess(capacityOf(v), denseLength(v));
}

/** @inline */
function arrayAround(elements: value, length: i32): value {
  const array = objectWithShape(arrayShape, KIND_ARRAY, ARRAY_SIZE);
  storeI32(array, OBJECT_ELEMENTS, address(elements));
  storeI32(array, ARRAY_LENGTH, length);
  return array;
}

export function newArray(capacity: i32): value {
  return arrayAround(capacity <= 0 ? makeValue(TAG_CELL, EMPTY_VECTOR) : newVector(capacity), 0);
}

export function newArrayOfLength(length: f64): value {
  const array = newArray(0);
  setArrayLength(array, length);
  return array;
}

/** An array of the arguments in the buffer from `first` up to `count`. */
export function opRest(first: i32, count: i32): value {
  if (count <= first) return newArray(0);
  holdArguments(count);
  const elements = rawVector(count - first);
  holdArguments(0);
  for (let i = first; i < count; i++) setVectorAt(elements, i - first, argumentAt(i));
  return arrayAround(elements, count - first);
}

/** @inline */
export function opArray(count: i32): value {
  return opRest(0, count);
}

export function reserveElements(object: value, capacity: i32): void {
  if (capacity <= capacityOf(object)) return;
  const roomy = maxI32(capacity, capacityOf(object) + (capacityOf(object) >> 1) + 4);
  const elements = grownVector(cellAt(object, OBJECT_ELEMENTS), roomy);
  storeI32(object, OBJECT_ELEMENTS, address(elements));
}

/** @inline */
export function arrayPush(array: value, v: value): void {
  const length = denseLength(array);
  if (length >= capacityOf(array)) reserveElements(array, length + 1);
  setElementAt(array, length, v);
  storeI32(array, ARRAY_LENGTH, length + 1);
}

export function opArrayPush(array: value, v: value): void {
  arrayPush(array, v);
}

/** Sets the length of an array that is not sparse. */
export function resizeArray(array: value, length: i32): void {
  reserveElements(array, length);
  const old = unsignedLess(denseLength(array), capacityOf(array)) ? denseLength(array) : capacityOf(array);
  if (length < old) fillWords(elementsOf(array) + (length << 3), old - length, hole);
  storeI32(array, ARRAY_LENGTH, length);
}

/** `array.length = v`, which converts its value twice. */
export function assignArrayLength(array: value, v: value): void {
  const length = unsignedToF64(opToInt32(toNumber(v)));
  if (length !== toNumber(v)) throwRangeError("Invalid array length");
  setArrayLength(array, length);
}

export function setArrayLength(array: value, length: f64): void {
  const bits = opToInt32(length);
  if (unsignedToF64(bits) !== length) throwRangeError("Invalid array length");
  if (hasFlag(array, OBJECT_FROZEN_LENGTH)) throwReadOnly(array, "length");
  if (hasFlag(array, OBJECT_SPARSE)) {
    if (length < arrayLength(array)) truncateSparse(array, length);
  } else if (length <= MAX_DENSE_LENGTH || length <= capacityOf(array)) {
    resizeArray(array, bits);
  }
  storeI32(array, ARRAY_LENGTH, bits);
}

/** Deletes from the end, and stops with an error at an element that cannot be deleted. */
function truncateSparse(array: value, length: f64): void {
  if (length === arrayLength(array) - 1 && deleteProperty(array, length)) return;
  const indices = newArray(0);
  pushIndices(indices, array, 0);
  for (let i = denseLength(indices) - 1; i >= 0; i--) {
    const index = elementAt(indices, i);
    if (asNumber(index) < length) return;
    if (deleteProperty(array, index)) continue;
    storeI32(array, ARRAY_LENGTH, opToInt32(asNumber(index) + 1));
    throwUndeletable(array, index);
  }
}

/** Whether growing to an index would leave a large store nearly empty, as keys that keep doubling do. */
function growsThin(object: value, index: f64): boolean {
  if (index <= toF64(capacityOf(object)) || index < SMALL_ELEMENT_STORE) return false;
  let used: i32 = 0;
  for (let i: i32 = 0; i < capacityOf(object); i++) if (!isHole(elementAt(object, i))) used++;
  return toF64(used) * 32 < index;
}

/** Adds an integer-keyed property that is not there yet. */
export function addElement(object: value, index: f64, v: value, flags: i32): void {
  const near = index < toF64(capacityOf(object)) * 2 + MAX_ELEMENT_GAP;
  if (flags === PLAIN && near && !hasFlag(object, OBJECT_SPARSE) && !growsThin(object, index)) {
    reserveElements(object, toI32(index) + 1);
    setElementAt(object, toI32(index), v);
  } else {
    makeSparse(object);
    addToDictionary(object, index, v, flags);
  }
  if (isArray(object) && index >= arrayLength(object)) storeI32(object, ARRAY_LENGTH, opToInt32(index + 1));
}

export function makeSparse(object: value): void {
  makeDictionary(object);
  for (let i: i32 = 0; i < capacityOf(object); i++) {
    if (!isHole(elementAt(object, i))) addToDictionary(object, i, elementAt(object, i), PLAIN);
  }
  storeI32(object, OBJECT_ELEMENTS, EMPTY_VECTOR);
  setFlag(object, OBJECT_SPARSE);
}

const MAX_SAFE_LENGTH = 9007199254740991;

/** The length of anything that is used as an array. */
export function lengthOf(v: value): f64 {
  if (isArray(v)) return arrayLength(v);
  const length = toInteger(v.length);
  if (length <= 0) return 0;
  if (length > MAX_SAFE_LENGTH) return MAX_SAFE_LENGTH;
  return length;
}

/** Copies anything that is used as an array of arguments. */
export function listFrom(arrayLike: value): value {
  if (!isObject(arrayLike)) throwTypeError("CreateListFromArrayLike called on non-object");
  const length = lengthOf(arrayLike);
  if (length > MAX_ARGS) throwStackOverflow();
  const count = toI32(length);
  const list = newArray(count);
  for (let i: i32 = 0; i < count; i++) arrayPush(list, opGetIndex(arrayLike, i));
  return list;
}

export function opTemplate(cooked: value, raw: value): value {
  restrict(raw, LEVEL_FROZEN);
  defineOwn(cooked, "raw", raw, 0);
  restrict(cooked, LEVEL_FROZEN);
  return cooked;
}
