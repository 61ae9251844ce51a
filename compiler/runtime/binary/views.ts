// What typed arrays and DataViews share: a range of a buffer, and the types of element.

// A view's CELL_STATE is its type, one of the TYPE_ constants of compiler/abi.

const typeNames: value = splitText(
  "Uint8 Uint16 Int32 Float64 Int8 Int16 Uint32 BigInt64 Uint8Clamped Float16 Float32 BigUint64",
  " ",
  F64_INFINITY,
);

// The fields after the first are i32s. None in the high half of a word is negative, so to the
// collector they are numbers.
const VIEW_BUFFER = OBJECT_SLOTS;
/** Its length in elements, or TRACKS_BUFFER. */
const VIEW_LENGTH = OBJECT_SLOTS + 8;
const VIEW_OFFSET = OBJECT_SLOTS + 12;
/** The address of its first element. It holds for the indices below VIEW_QUICK, until the buffer is detached. */
const VIEW_DATA = OBJECT_SLOTS + 16;
/** Its length if the buffer cannot be resized and the elements are numbers, and otherwise zero. */
const VIEW_QUICK = OBJECT_SLOTS + 20;
const VIEW_SIZE = OBJECT_SLOTS + 24;

const TRACKS_BUFFER = -1;

/** @inline */
function typeOfView(view: value): i32 {
  return loadU8(view, CELL_STATE);
}

/** @inline */
function sizeShift(type: i32): i32 {
  return type & 3;
}

function holdsBigInts(type: i32): boolean {
  return type === TYPE_BIG_INT64 || type === TYPE_BIG_UINT64;
}

function isFloatType(type: i32): boolean {
  return type === TYPE_FLOAT64 || type === TYPE_FLOAT32 || type === TYPE_FLOAT16;
}

function isView(v: value): boolean {
  return hasKind(v, KIND_TYPED_ARRAY) || hasKind(v, KIND_DATA_VIEW);
}

/** @inline */
function bufferOf(view: value): value {
  return loadValue(view, VIEW_BUFFER);
}

function newView(kind: i32, prototype: value, type: i32, buffer: value, offset: i32, length: i32): value {
  const traits: i32 = kind === KIND_TYPED_ARRAY ? TRAIT_EXOTIC : 0;
  const view = objectWithShape(rootShape(prototype, kind, VIEW_SIZE, VIEW_SIZE, traits), kind, VIEW_SIZE);
  storeU8(view, CELL_STATE, type);
  storeValue(view, VIEW_BUFFER, buffer);
  storeI32(view, VIEW_LENGTH, length);
  storeI32(view, VIEW_OFFSET, offset);
  storeI32(view, VIEW_DATA, bufferData(buffer) + offset);
  storeI32(view, VIEW_QUICK, isResizable(buffer) || holdsBigInts(type) ? 0 : length);
  return view;
}

/** How many elements a view has now, or -1 if its buffer is detached or has become too short for it. */
function viewLength(view: value): i32 {
  const buffer = bufferOf(view);
  const room = (bufferLength(buffer) - loadI32(view, VIEW_OFFSET)) >> sizeShift(typeOfView(view));
  const length = loadI32(view, VIEW_LENGTH);
  if (room < 0 || length > room || isDetached(buffer)) return -1;
  return length === TRACKS_BUFFER ? room : length;
}

/** @upcall */
function typedLength(view: value): i32 {
  return maxI32(0, viewLength(view));
}

/** Detaching its buffer does not change this. @upcall */
function wasMadeEmpty(view: value): boolean {
  return loadI32(view, VIEW_LENGTH) === 0;
}

/** @cold */
function throwOutOfBounds(method: value): never {
  throwTypeError(`Cannot perform ${method} on a detached or out-of-bounds ArrayBuffer`);
}

/** The length of a view that a method is about to use. @upcall */
function usableLength(view: value, method: value): i32 {
  const length = viewLength(view);
  if (length < 0) throwOutOfBounds(method);
  return length;
}

/** The address of an element. It holds while the view lives, until the program's code runs. */
function elementAddress(view: value, index: i32): ptr {
  return bufferData(bufferOf(view)) + loadI32(view, VIEW_OFFSET) + (index << sizeShift(typeOfView(view)));
}

/** The bytes of a view. */
function byteLengthOf(view: value): i32 {
  return typedLength(view) << sizeShift(typeOfView(view));
}

// A narrow float becomes a double by moving its bits to the top of the exponent and the fraction, and
// scaling by the difference of the two biases. That is right for the tiny ones without an exponent too.

function widenFloat(bits: i32, fractionBits: i32, exponentBits: i32): f64 {
  const sign = 1 << (fractionBits + exponentBits);
  const size = bits & (sign - 1);
  let wide = zeroExtend(size) << toI64(52 - fractionBits);
  if (size >> fractionBits === (1 << exponentBits) - 1) wide |= 0x7ff0_0000_0000_0000;
  const x = f64FromBits(wide) * twoTo(1024 - (1 << (exponentBits - 1)));
  return (bits & sign) !== 0 ? -x : x;
}

/** The bits of a number that has been rounded to a narrow float already. */
function narrowFloat(x: f64, fractionBits: i32, exponentBits: i32): i32 {
  const sign = 1 << (fractionBits + exponentBits);
  const wide = f64Bits(abs(x) * twoTo((1 << (exponentBits - 1)) - 1024));
  const size = toI32(wide >>> toI64(52 - fractionBits)) & (sign - 1);
  return highWord(x) < 0 && !isNaNFloat(x) ? size | sign : size;
}

/** @inline */
function loadNumber(type: i32, data: ptr, index: i32): f64 {
  if (type === TYPE_UINT8 || type === TYPE_UINT8_CLAMPED) return loadU8(data + index, 0);
  if (type === TYPE_INT32) return loadI32(data + (index << 2), 0);
  if (type === TYPE_UINT16) return loadU16(data + (index << 1), 0);
  if (type === TYPE_FLOAT64) return loadF64(data + (index << 3), 0);
  return loadRareNumber(type, data + (index << sizeShift(type)));
}

function loadRareNumber(type: i32, at: ptr): f64 {
  if (type === TYPE_UINT32) return unsignedToF64(loadI32(at, 0));
  if (type === TYPE_FLOAT32) return widenFloat(loadI32(at, 0), 23, 8);
  if (type === TYPE_INT16) return (loadU16(at, 0) << 16) >> 16;
  if (type === TYPE_INT8) return (loadU8(at, 0) << 24) >> 24;
  return widenFloat(loadU16(at, 0), 10, 5);
}

/** @inline */
function storeNumber(type: i32, data: ptr, index: i32, x: f64): void {
  const shift = sizeShift(type);
  if (shift === 3) {
    storeF64(data + (index << 3), 0, x);
    return;
  }
  const bits: i32 = type < TYPE_UINT8_CLAMPED ? opToInt32(x) : roundedBits(type, x);
  if (shift === 0) storeU8(data + index, 0, bits);
  else if (shift === 1) storeU16(data + (index << 1), 0, bits);
  else storeI32(data + (index << 2), 0, bits);
}

function roundedBits(type: i32, x: f64): i32 {
  if (type === TYPE_FLOAT32) return narrowFloat(roundToFloat32(x), 23, 8);
  if (type === TYPE_FLOAT16) return narrowFloat(roundToFloat16(x), 10, 5);
  // Adding 2 ** 52 rounds a half to the even side.
  return x > 0 ? toI32(f64Bits(clampTo(x, 255) + 4503599627370496)) : 0;
}

function loadElement(type: i32, at: ptr): value {
  return holdsBigInts(type) ? bigintOfI64(loadI64(at, 0), type === TYPE_BIG_INT64) : loadNumber(type, at, 0);
}

/** Converts a value for a type of element, which may run the program's code. */
function toElement(type: i32, v: value): value {
  return holdsBigInts(type) ? toBigInt(v) : toNumber(v);
}

/** Writes what `toElement` gave. */
function storeElement(type: i32, at: ptr, element: value): void {
  if (holdsBigInts(type)) storeI64(at, 0, bigintToI64(element));
  else storeNumber(type, at, 0, asNumber(element));
}

/** Whether a value is a typed array whose element needs no further checks. @inline */
function hasQuickElement(v: value, index: i32): boolean {
  return hasKind(v, KIND_TYPED_ARRAY) && unsignedLess(index, loadI32(v, VIEW_QUICK)) && bufferLength(bufferOf(v)) !== 0;
}

/** @inline */
function quickElement(array: value, index: i32): f64 {
  return loadNumber(typeOfView(array), loadI32(array, VIEW_DATA), index);
}

/** @inline */
function setQuickElement(array: value, index: i32, x: f64): void {
  storeNumber(typeOfView(array), loadI32(array, VIEW_DATA), index, x);
}

/** An element, or `undefined` outside the array. @upcall */
function typedElement(array: value, index: i32): value {
  if (hasQuickElement(array, index)) return quickElement(array, index);
  if (!unsignedLess(index, typedLength(array))) return undefined;
  return loadElement(typeOfView(array), elementAddress(array, index));
}

/** Converts a value, and then writes it if the array has that element. @upcall */
function setTypedElement(array: value, index: i32, v: value): void {
  const element = toElement(typeOfView(array), v);
  if (unsignedLess(index, typedLength(array))) storeElement(typeOfView(array), elementAddress(array, index), element);
}
