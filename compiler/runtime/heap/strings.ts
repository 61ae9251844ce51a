// Strings are UTF-16. A long concatenation is a rope, which is flattened when its units are needed.

// The flags of a flat string.
const STRING_INTERNED = 1;
/** It is interned and no array index, so it is its own property key. */
const STRING_KEY = 2;
/** It is the name of a built-in that Unwind lacks, on some object. */
const STRING_MISSING = 4;
/** Its units lie in another string, as slices.ts explains. */
const STRING_SLICE = 8;
/** In a flat string that is not interned: the equal one that is, or zero. */
const STRING_TWIN = INTERN_NEXT;

const MAX_STRING_LENGTH = 0x1fff_ffe8;
const MIN_ROPE_LENGTH = 24;

/** @inline */
function stringLength(s: value): i32 {
  return loadI32(s, CELL_COUNT);
}

/** @inline */
function unitAt(flat: value, index: i32): i32 {
  return loadU16(unitsOf(flat), index << 1);
}

/** Writes to a string that `newString` has made. @inline */
function setUnit(flat: value, index: i32, unit: i32): void {
  storeU16(flat, STRING_UNITS + (index << 1), unit);
}

/** @inline */
function unitsOf(flat: value): ptr {
  return loadI32(flat, STRING_DATA);
}

/** @inline */
function charCodeAt(s: value, index: i32): i32 {
  return unitAt(flatten(s), index);
}

/** Makes a flat string whose units the caller writes. */
function newString(length: i32): value {
  const cell = allocateAny((STRING_UNITS + (length << 1) + 7) & -8);
  storeI32(cell, CELL_KIND, CELL_FLAT);
  storeI32(cell, CELL_COUNT, length);
  storeI64(cell, INTERN_HASH, 0);
  storeI32(cell, STRING_DATA, cell + STRING_UNITS);
  return makeValue(TAG_STRING, cell);
}

function checkStringLength(length: f64): void {
  if (length > MAX_STRING_LENGTH) throwRangeError("Invalid string length");
}

/** Copies a constant text, which lies outside the heap. */
function textToString(text: ptr): value {
  const length = loadI32(text, TEXT_LENGTH);
  const s = newString(length);
  memCopy(unitsOf(s), text + TEXT_UNITS, length << 1);
  return s;
}

/** @inline */
function isFlatString(v: value): boolean {
  return isString(v) && loadU8(v, CELL_KIND) === CELL_FLAT;
}

/** @inline */
function flatten(s: value): value {
  return loadU8(s, CELL_KIND) === CELL_FLAT ? s : flattenRope(s);
}

function flattenRope(rope: value): value {
  if (loadI32(rope, ROPE_RIGHT) === 0) return makeValue(TAG_STRING, loadI32(rope, ROPE_LEFT));
  const flat = newString(stringLength(rope));
  copyString(unitsOf(flat), rope);
  storeI32(rope, ROPE_LEFT, address(flat));
  storeI32(rope, ROPE_RIGHT, 0);
  return flat;
}

/** Writes a string's units, from the last to the first so that appending needs no deep stack. */
function copyString(to: ptr, s: value): void {
  let end = to + (stringLength(s) << 1);
  let top = heapEnd;
  let part = address(s);
  for (;;) {
    if (loadU8(part, CELL_KIND) === CELL_ROPE) {
      const right = loadI32(part, ROPE_RIGHT);
      part = loadI32(part, ROPE_LEFT);
      if (right === 0) continue;
      top = pushScratch(top, part);
      part = right;
      continue;
    }
    const bytes = loadI32(part, CELL_COUNT) << 1;
    end -= bytes;
    copyUnits(end, loadI32(part, STRING_DATA), bytes);
    if (top === heapEnd) return;
    top -= 4;
    part = loadI32(top, 0);
  }
}

/** @inline */
function copyUnits(to: ptr, from: ptr, bytes: i32): void {
  if (bytes > 8) memCopy(to, from, bytes);
  else for (let at: i32 = 0; at < bytes; at += 2) storeU16(to, at, loadU16(from, at));
}

function concat(a: value, b: value): value {
  const left = stringLength(a);
  const right = stringLength(b);
  if (left === 0) return b;
  if (right === 0) return a;
  const length = left + right;
  if (length < MIN_ROPE_LENGTH) {
    const flat = newString(length);
    copyUnits(unitsOf(flat), unitsOf(a), left << 1);
    copyUnits(unitsOf(flat) + (left << 1), unitsOf(b), right << 1);
    return flat;
  }
  checkStringLength(length);
  const rope = allocate(16);
  storeI32(rope, CELL_KIND, CELL_ROPE);
  storeI32(rope, CELL_COUNT, length);
  storeI32(rope, ROPE_LEFT, address(a));
  storeI32(rope, ROPE_RIGHT, address(b));
  return makeValue(TAG_STRING, rope);
}

function opConcat(count: i32): value {
  let total: f64 = 0;
  for (let i: i32 = 0; i < count; i++) total += stringLength(argumentAt(i));
  checkStringLength(total);
  holdArguments(count);
  let result: value = "";
  if (total > 128) {
    for (let i: i32 = 0; i < count; i++) result = concat(result, argumentAt(i));
  } else {
    result = newString(toI32(total));
    let to = unitsOf(result);
    for (let i: i32 = 0; i < count; i++) {
      copyString(to, argumentAt(i));
      to += stringLength(argumentAt(i)) << 1;
    }
  }
  holdArguments(0);
  return result;
}

/** @inline */
function unitString(unit: i32): value {
  if (unit < 256) return makeValue(TAG_STRING, loadI32(UNIT_STRINGS, unit << 2));
  return newUnitString(unit);
}

function newUnitString(unit: i32): value {
  const s = newString(1);
  setUnit(s, 0, unit);
  return s;
}

function makeUnitStrings(): void {
  for (let unit: i32 = 0; unit < 256; unit++) storeI32(UNIT_STRINGS, unit << 2, address(intern(newUnitString(unit))));
}

function substring(s: value, from: i32, to: i32): value {
  const length = to - from;
  if (length <= 0) return "";
  if (length === stringLength(s)) return s;
  const flat = flatten(s);
  if (length === 1) return unitString(unitAt(flat, from));
  return length < MIN_SLICE_LENGTH ? copyOfPart(flat, from, length) : sliceOf(flat, from, length);
}

function copyOfPart(flat: value, from: i32, length: i32): value {
  const part = newString(length);
  copyUnits(unitsOf(part), unitsOf(flat) + (from << 1), length << 1);
  keep(flat);
  return part;
}

/** Orders two strings by their code units: the result is below, at or above zero. */
function compareStrings(a: value, b: value): i32 {
  const left = flatten(a);
  const right = flatten(b);
  const shared = minI32(stringLength(left), stringLength(right));
  for (let i: i32 = 0; i < shared; i++) {
    const difference = unitAt(left, i) - unitAt(right, i);
    if (difference !== 0) return difference;
  }
  return stringLength(left) - stringLength(right);
}

/** Whether two strings that are not the same cell can be told apart without a look at their units. @inline */
function plainlyDiffer(a: value, b: value): boolean {
  return (loadU8(a, CELL_FLAGS) & loadU8(b, CELL_FLAGS) & STRING_INTERNED) !== 0 || stringLength(a) !== stringLength(b);
}

function stringsEqual(a: value, b: value): boolean {
  if (sameBits(a, b)) return true;
  if (plainlyDiffer(a, b)) return false;
  const left = flatten(a);
  const right = flatten(b);
  return sameUnits(unitsOf(left), unitsOf(right), stringLength(left));
}

function sameUnits(a: ptr, b: ptr, length: i32): boolean {
  const bytes = length << 1;
  let at: i32 = 0;
  for (; at + 4 <= bytes; at += 4) if (loadI32(a, at) !== loadI32(b, at)) return false;
  return at === bytes || loadU16(a, at) === loadU16(b, at);
}

function integerToString(n: i32): value {
  if (unsignedLess(n, 10)) return unitString(48 + n);
  // Read as unsigned, the negation is right for the least integer too.
  let rest = n < 0 ? -n : n;
  let length = toI32(n < 0);
  for (let left = rest; left !== 0; left = unsignedDiv(left, 10)) length++;
  const s = newString(length);
  setUnit(s, 0, 45);
  for (; rest !== 0; rest = unsignedDiv(rest, 10)) {
    length--;
    setUnit(s, length, 48 + unsignedRem(rest, 10));
  }
  return s;
}

// A builder is a record with a length and a flat string that has room to spare.
const BUILDER_LENGTH = 8;
const BUILDER_BUFFER = RECORD_DATA;

function newBuilder(): value {
  const builder = newRecord(1);
  const buffer = newString(32);
  storeValue(builder, BUILDER_BUFFER, buffer);
  return builder;
}

/** @inline */
function builderLength(builder: value): i32 {
  return loadI32(builder, BUILDER_LENGTH);
}

/** Lengthens a builder, and gives the address of the new units. */
function extendBuilder(builder: value, units: i32): ptr {
  const length = builderLength(builder);
  const needed = length + units;
  if (needed > stringLength(loadValue(builder, BUILDER_BUFFER))) {
    checkStringLength(needed);
    const buffer = newString(maxI32(needed, minI32(length << 1, MAX_STRING_LENGTH)));
    memCopy(unitsOf(buffer), unitsOf(loadValue(builder, BUILDER_BUFFER)), length << 1);
    storeValue(builder, BUILDER_BUFFER, buffer);
  }
  storeI32(builder, BUILDER_LENGTH, needed);
  return unitsOf(loadValue(builder, BUILDER_BUFFER)) + (length << 1);
}

function appendString(builder: value, s: value): void {
  const to = extendBuilder(builder, stringLength(s));
  copyString(to, s);
}

/** Appends a part of a flat string, which is empty if it ends before it starts. */
function appendSlice(builder: value, flat: value, from: i32, to: i32): void {
  if (from >= to) return;
  const units = extendBuilder(builder, to - from);
  copyUnits(units, unitsOf(flat) + (from << 1), (to - from) << 1);
}

function appendUnit(builder: value, unit: i32): void {
  storeU16(extendBuilder(builder, 1), 0, unit);
}

function finishBuilder(builder: value): value {
  return substring(loadValue(builder, BUILDER_BUFFER), 0, builderLength(builder));
}

/** @inline */
function isSurrogatePair(high: i32, low: i32): boolean {
  return (high & 0xfc00) === 0xd800 && (low & 0xfc00) === 0xdc00;
}
