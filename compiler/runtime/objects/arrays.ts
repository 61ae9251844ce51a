// Elements, which any object may have, and arrays. An array's elements from its length up to their
// capacity are holes, so a read needs to look at neither the kind nor the length. Elements are always
// PLAIN: an object with any other integer-keyed property, or with very scattered ones, is sparse.

const MAX_DENSE_LENGTH = 0x200_0000;
/** How far past twice the capacity a write may land before the object becomes sparse. */
const MAX_ELEMENT_GAP = 1024;
/** Up to here a store may be as empty as it likes. */
const SMALL_ELEMENT_STORE = 65536;

/** @inline */
function capacityOf(object: value): i32 {
  return loadI32(loadI32(object, OBJECT_ELEMENTS), CELL_COUNT);
}

/** @inline */
function elementsOf(object: value): ptr {
  return loadI32(object, OBJECT_ELEMENTS) + VECTOR_DATA;
}

/** @inline */
function elementAt(object: value, index: i32): value {
  return loadValue(loadI32(object, OBJECT_ELEMENTS), VECTOR_DATA + (index << 3));
}

/** @inline */
function setElementAt(object: value, index: i32, v: value): void {
  storeValue(loadI32(object, OBJECT_ELEMENTS), VECTOR_DATA + (index << 3), v);
}

/** @inline */
function denseLength(array: value): i32 {
  return loadI32(array, ARRAY_LENGTH);
}

/** @inline */
function arrayLength(array: value): f64 {
  return unsignedToF64(loadI32(array, ARRAY_LENGTH));
}

/** Whether a value is an extensible Array with no other properties, and all its length in elements. @inline */
function isFastArray(v: value): boolean {
  return isObject(v) && shapeOf(v) === address(arrayShape) && !unsignedLess(capacityOf(v), denseLength(v));
}

/** @inline */
function arrayAround(elements: value, length: i32): value {
  const array = objectWithShape(arrayShape, KIND_ARRAY, ARRAY_SIZE);
  storeI32(array, OBJECT_ELEMENTS, address(elements));
  storeI32(array, ARRAY_LENGTH, length);
  return array;
}

function newArray(capacity: i32): value {
  return arrayAround(capacity <= 0 ? makeValue(TAG_CELL, EMPTY_VECTOR) : newVector(capacity), 0);
}

function newArrayOfLength(length: f64): value {
  const count = toI32(length);
  if (toF64(count) === length && count > 0 && count <= MAX_DENSE_LENGTH) return arrayAround(newVector(count), count);
  const array = newArray(0);
  changeArrayLength(array, toArrayLength(length));
  return array;
}

/** An array of the arguments in the buffer from `first` up to `count`. */
function opRest(first: i32, count: i32): value {
  if (count <= first) return newArray(0);
  holdArguments(count);
  const elements = rawVector(count - first);
  holdArguments(0);
  for (let i = first; i < count; i++) setVectorAt(elements, i - first, argumentAt(i));
  return arrayAround(elements, count - first);
}

/** @inline */
function opArray(count: i32): value {
  return opRest(0, count);
}

function reserveElements(object: value, capacity: i32): void {
  const old = capacityOf(object);
  if (capacity <= old) return;
  const roomy = maxI32(capacity, old + (old >> 1) + 4);
  if (roomy > MAX_VECTOR) outOfMemory();
  const elements = rawVector(roomy);
  const data = address(elements) + VECTOR_DATA;
  copyWords(data, elementsOf(object), old);
  fillWords(data + (old << 3), roomy - old, hole);
  storeI32(object, OBJECT_ELEMENTS, address(elements));
}

/** Whether a hole in a fast array may stand for anything but an absent element. @inline */
function inheritsElements(): boolean {
  const flags = loadU8(arrayPrototype, CELL_FLAGS) | loadU8(objectPrototype, CELL_FLAGS);
  return ((flags & OBJECT_SPARSE) | denseLength(arrayPrototype) | capacityOf(objectPrototype)) !== 0;
}

const MAX_SHIFTED = 0xffff;

/**
 * Removes the first element of a fast array that has one, by writing the vector's header over it. To
 * the collector, which goes through the whole cell, a header looks like a number.
 */
function dropFirstElement(array: value): void {
  const old = loadI32(array, OBJECT_ELEMENTS);
  const shifted = loadU16(old, ELEMENTS_SHIFTED) + 1;
  const length = denseLength(array) - 1;
  if (shifted > MAX_SHIFTED) {
    const cell = old - (MAX_SHIFTED << 3);
    memCopy(cell + VECTOR_DATA, old + VECTOR_DATA + 8, length << 3);
    fillWords(cell + VECTOR_DATA + (length << 3), shifted, hole);
    storeI32(array, OBJECT_ELEMENTS, cell);
  } else {
    storeI32(old + 8, CELL_KIND, CELL_VECTOR | (shifted << 16));
    storeI32(old + 8, CELL_COUNT, loadI32(old, CELL_COUNT) - 1);
    storeI32(array, OBJECT_ELEMENTS, old + 8);
  }
  storeI32(array, ARRAY_LENGTH, length);
}

/** @inline */
function arrayPush(array: value, v: value): void {
  const length = denseLength(array);
  if (length >= capacityOf(array)) reserveElements(array, length + 1);
  setElementAt(array, length, v);
  storeI32(array, ARRAY_LENGTH, length + 1);
}

function opArrayPush(array: value, v: value): void {
  arrayPush(array, v);
}

/** Sets the length of an array that is not sparse. */
function resizeArray(array: value, length: i32): void {
  reserveElements(array, length);
  const old = unsignedLess(denseLength(array), capacityOf(array)) ? denseLength(array) : capacityOf(array);
  if (length < old) fillWords(elementsOf(array) + (length << 3), old - length, hole);
  storeI32(array, ARRAY_LENGTH, length);
}

/** What `array.length = v` makes of its value, which it converts twice. */
function toArrayLength(v: value): f64 {
  const length = unsignedToF64(opToInt32(toNumber(v)));
  if (length !== toNumber(v)) throwRangeError("Invalid array length");
  return length;
}

function assignArrayLength(array: value, v: value, strict: boolean): boolean {
  const length = toArrayLength(v);
  // The conversion may have frozen it.
  if (hasFlag(array, OBJECT_FROZEN_LENGTH) && length !== arrayLength(array))
    return rejectReadOnly(array, "length", strict);
  return changeArrayLength(array, length) || rejectTruncation(array, strict);
}

function rejectTruncation(array: value, strict: boolean): boolean {
  return rejectDeletion(array, arrayLength(array) - 1, strict);
}

/** Reports whether the array got that length: it stops at an element that cannot be deleted. */
function changeArrayLength(array: value, length: f64): boolean {
  const bits = opToInt32(length);
  if (hasFlag(array, OBJECT_SPARSE)) {
    if (length < arrayLength(array) && !truncateSparse(array, length)) return false;
  } else if (length <= MAX_DENSE_LENGTH || length <= capacityOf(array)) {
    resizeArray(array, bits);
  }
  storeI32(array, ARRAY_LENGTH, bits);
  return true;
}

/** Deletes from the end, for as long as it can. */
function truncateSparse(array: value, length: f64): boolean {
  if (length === arrayLength(array) - 1 && ordinaryDelete(array, length)) return true;
  const indices = newArray(0);
  pushIndices(indices, array, 0);
  for (let i = denseLength(indices) - 1; i >= 0; i--) {
    const index = elementAt(indices, i);
    if (asNumber(index) < length) break;
    if (ordinaryDelete(array, index)) continue;
    storeI32(array, ARRAY_LENGTH, opToInt32(asNumber(index) + 1));
    return false;
  }
  return true;
}

/** Whether growing to an index would leave a large store nearly empty, as keys that keep doubling do. */
function growsThin(object: value, index: f64): boolean {
  if (index <= toF64(capacityOf(object)) || index < SMALL_ELEMENT_STORE) return false;
  let used: i32 = 0;
  for (let i: i32 = 0; i < capacityOf(object); i++) if (!isHole(elementAt(object, i))) used++;
  return toF64(used) * 32 < index;
}

/** Adds an integer-keyed property that is not there yet. */
function addElement(object: value, index: f64, v: value, flags: i32): void {
  const near = index < toF64(capacityOf(object)) * 2 + MAX_ELEMENT_GAP;
  if (flags === PLAIN && near && !hasFlag(object, OBJECT_SPARSE) && !growsThin(object, index)) {
    reserveElements(object, toI32(index) + 1);
    setElementAt(object, toI32(index), v);
  } else {
    makeSparse(object);
    addToDictionary(object, index, v, flags);
    const table = cellAt(object, OBJECT_OVERFLOW);
    if (loadI32(table, TABLE_USED) === loadI32(table, CELL_COUNT)) makeDenseIfWorthwhile(object, table);
  }
  if (isArray(object) && index >= arrayLength(object)) storeI32(object, ARRAY_LENGTH, opToInt32(index + 1));
}

function makeSparse(object: value): void {
  makeDictionary(object);
  for (let i: i32 = 0; i < capacityOf(object); i++) {
    if (!isHole(elementAt(object, i))) addToDictionary(object, i, elementAt(object, i), PLAIN);
  }
  storeI32(object, OBJECT_ELEMENTS, EMPTY_VECTOR);
  setFlag(object, OBJECT_SPARSE);
}

/** A sparse object gets its elements back when one place in so many would be filled. */
const DENSE_ENOUGH = 8;

/** Rescues, say, an array that is filled from its far end. */
function makeDenseIfWorthwhile(object: value, table: value): void {
  // For these two, being sparse is what keeps the fast paths away.
  if (isExotic(object) || sameBits(object, arrayPrototype)) return;
  let length: f64 = isArray(object) ? arrayLength(object) : 0;
  let indices: i32 = 0;
  for (let i: i32 = 0; i < loadI32(table, TABLE_USED); i++) {
    const key = loadValue(entryAt(table, i), ENTRY_KEY);
    if (!isNumber(key)) continue;
    if ((loadI32(entryAt(table, i), ENTRY_DETAILS) & ENTRY_FLAG_MASK) !== PLAIN) return;
    if (asNumber(key) >= length) length = asNumber(key) + 1;
    indices++;
  }
  if (length > toF64(indices) * DENSE_ENOUGH || length > MAX_DENSE_LENGTH) return;
  reserveElements(object, toI32(length));
  for (let i: i32 = 0; i < loadI32(table, TABLE_USED); i++) {
    const entry = entryAt(table, i);
    if (!isNumber(loadValue(entry, ENTRY_KEY))) continue;
    setElementAt(object, toI32(loadF64(entry, ENTRY_KEY)), loadValue(entry, ENTRY_VALUE));
    removeEntry(table, entry);
  }
  clearFlag(object, OBJECT_SPARSE);
  if (loadI32(table, TABLE_LIVE) !== 0) return;
  replaceShape(object, similarRoot(object, prototypeOf(object), traitsOf(object) & ~TRAIT_DICTIONARY));
  storeI32(object, OBJECT_OVERFLOW, 0);
}

const MAX_SAFE_LENGTH = 9007199254740991;

/** The length of anything that is used as an array. */
function lengthOf(v: value): f64 {
  if (isArray(v)) return arrayLength(v);
  const length = toInteger(v.length);
  if (length <= 0) return 0;
  if (length > MAX_SAFE_LENGTH) return MAX_SAFE_LENGTH;
  return length;
}

/** Copies anything that is used as an array of arguments. */
function listFrom(arrayLike: value): value {
  if (!isObject(arrayLike)) throwTypeError("CreateListFromArrayLike called on non-object");
  const length = lengthOf(arrayLike);
  if (length > MAX_ARGS) throwStackOverflow();
  const count = toI32(length);
  const list = newArray(count);
  for (let i: i32 = 0; i < count; i++) arrayPush(list, opGetIndex(arrayLike, i));
  return list;
}

function opTemplate(cooked: value, raw: value): value {
  restrict(raw, LEVEL_FROZEN);
  defineOwn(cooked, "raw", raw, 0);
  restrict(cooked, LEVEL_FROZEN);
  return cooked;
}
