// Tests on values, and the plain cells that everything else is built from.

/** @inline */
function isObject(v: value): boolean {
  return hasTag(v, TAG_OBJECT);
}

/** @inline */
function isString(v: value): boolean {
  return hasTag(v, TAG_STRING);
}

/** @inline */
function isBigInt(v: value): boolean {
  return hasTag(v, TAG_BIG_INT);
}

/** Whether a value is a string or a BigInt. Both are rows of units, and equal if those are. @inline */
function hasUnits(v: value): boolean {
  return (tagOf(v) | (TAG_BIG_INT - TAG_STRING)) === TAG_BIG_INT;
}

/** @inline */
function isSymbol(v: value): boolean {
  return hasTag(v, TAG_SYMBOL);
}

/** @inline */
function isBoolean(v: value): boolean {
  return hasTag(v, TAG_BOOLEAN);
}

/** @inline */
function isUndefined(v: value): boolean {
  return sameBits(v, undefined);
}

/** @inline */
function isNull(v: value): boolean {
  return sameBits(v, null);
}

/** @inline */
function isNullish(v: value): boolean {
  return unsignedLess(tagOf(v), TAG_BOOLEAN);
}

/** @inline */
function isHole(v: value): boolean {
  return sameBits(v, hole);
}

/** @inline */
function kindOf(object: value): i32 {
  return loadU8(object, CELL_KIND);
}

/** @inline */
function hasKind(v: value, kind: i32): boolean {
  return hasTag(v, TAG_OBJECT) && loadU8(v, CELL_KIND) === kind;
}

/** @inline */
function isCallable(v: value): boolean {
  return hasKind(v, KIND_FUNCTION);
}

/** @inline */
function isArray(v: value): boolean {
  return hasKind(v, KIND_ARRAY);
}

/** @inline */
function hasFlag(cell: value, flag: i32): boolean {
  return (loadU8(cell, CELL_FLAGS) & flag) !== 0;
}

function setFlag(cell: value, flag: i32): void {
  storeU8(cell, CELL_FLAGS, loadU8(cell, CELL_FLAGS) | flag);
}

function clearFlag(cell: value, flag: i32): void {
  storeU8(cell, CELL_FLAGS, loadU8(cell, CELL_FLAGS) & ~flag);
}

/** The cell at an address that another cell holds, as a value that keeps it alive. @inline */
function cellAt(base: value, offset: i32): value {
  return makeValue(TAG_CELL, loadI32(base, offset));
}

/** Copies values to a place that does not overlap them. A few are not worth a call. @inline */
function copyWords(to: ptr, from: ptr, count: i32): void {
  if (count > 8) memCopy(to, from, count << 3);
  else for (let at: i32 = 0; at < count << 3; at += 8) storeValue(to, at, loadValue(from, at));
}

/** Writes one value to so many words. */
function fillWords(to: ptr, count: i32, v: value): void {
  const bytes = count << 3;
  let done: i32 = 0;
  for (; done < bytes && done < 128; done += 8) storeValue(to, done, v);
  for (; done < bytes; done <<= 1) memCopy(to + done, to, minI32(done, bytes - done));
}

/** @inline */
function minI32(a: i32, b: i32): i32 {
  return a < b ? a : b;
}

/** @inline */
function maxI32(a: i32, b: i32): i32 {
  return a > b ? a : b;
}

const MAX_VECTOR = 0x7ff_0000;

/** Makes a vector whose words the caller must write before anything else is allocated. @inline */
function rawVector(count: i32): value {
  const cell = allocateAny(VECTOR_DATA + (count << 3));
  storeI32(cell, CELL_KIND, CELL_VECTOR);
  storeI32(cell, CELL_COUNT, count);
  return makeValue(TAG_CELL, cell);
}

/** Makes a vector of holes. */
function newVector(count: i32): value {
  return grownVector(makeValue(TAG_CELL, EMPTY_VECTOR), count);
}

/** Copies a vector into a longer one, which ends in holes. */
function grownVector(old: value, count: i32): value {
  if (count > MAX_VECTOR) outOfMemory();
  const vector = rawVector(count);
  const kept = loadI32(old, CELL_COUNT);
  const data = address(vector) + VECTOR_DATA;
  if (kept !== 0) memCopy(data, address(old) + VECTOR_DATA, kept << 3);
  fillWords(data + (kept << 3), count - kept, hole);
  return vector;
}

function newPair(first: value, second: value): value {
  const pair = rawVector(2);
  setVectorAt(pair, 0, first);
  setVectorAt(pair, 1, second);
  return pair;
}

/** @inline */
function vectorAt(vector: value, index: i32): value {
  return loadValue(vector, VECTOR_DATA + (index << 3));
}

/** @inline */
function setVectorAt(vector: value, index: i32, v: value): void {
  storeValue(vector, VECTOR_DATA + (index << 3), v);
}

/** Makes a record whose raw bytes are zero and whose values are holes. @inline */
function newRecord(count: i32): value {
  const size = RECORD_DATA + (count << 3);
  const cell = allocateAny(size);
  storeI32(cell, CELL_KIND, CELL_RECORD);
  storeI32(cell, CELL_COUNT, count);
  storeI64(cell, 8, 0);
  for (let at: i32 = RECORD_DATA; at < size; at += 8) storeValue(cell, at, hole);
  return makeValue(TAG_CELL, cell);
}

/** Makes a zeroed cell that the collector does not look into. */
function newBytes(size: i32): value {
  const cell = allocateAny((BYTES_DATA + size + 7) & -8);
  storeI32(cell, CELL_KIND, CELL_BYTES);
  storeI32(cell, CELL_COUNT, size);
  memFill(cell + BYTES_DATA, 0, size);
  return makeValue(TAG_CELL, cell);
}

/** @inline */
function opEnvNew(fields: i32, parent: value): value {
  const env = rawVector(fields + 1);
  storeValue(env, ENV_PARENT, parent);
  for (let i: i32 = 0; i < fields; i++) storeValue(env, ENV_FIELDS + (i << 3), hole);
  return env;
}

/** @inline */
function opEnvCopy(fields: i32, old: value): value {
  const env = rawVector(fields + 1);
  for (let i: i32 = 0; i <= fields; i++) setVectorAt(env, i, vectorAt(old, i));
  return env;
}

/** @inline */
function opFrameNew(code: i32, fields: i32): value {
  const frame = newRecord(fields + ((FRAME_FIELDS - RECORD_DATA) >> 3));
  storeI32(frame, FRAME_CODE, code);
  return frame;
}

function opFrameClear(frame: value, first: i32, count: i32): void {
  fillWords(address(frame) + FRAME_FIELDS + (first << 3), count, hole);
}

/** @inline */
function argumentAt(index: i32): value {
  return loadValue(ARGS, index << 3);
}

/** @inline */
function setArgument(index: i32, v: value): void {
  storeValue(ARGS, index << 3, v);
}
