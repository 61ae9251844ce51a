// A slice is a flat string whose units lie in another, its owner. To take one costs the same however
// long it is, so a loop that does `s = s.slice(1)` is linear. All that reads a flat string reads a slice.
//
// A slice keeps its owner alive, so it never has one that is more than four times as long. For a
// shorter part, an excerpt of the owner is copied, and later parts that lie in that share it.

const MIN_SLICE_LENGTH = 48;
const MAX_OWNER_RATIO = 4;

/** The last excerpt, or zero. It is no root: a collection forgets it. */
let excerpt: ptr = 0;
/** The address of the units that it is a copy of. */
let excerptSource: ptr = 0;

function forgetExcerpt(): void {
  excerpt = 0;
}

function ownerOf(flat: value): value {
  return hasFlag(flat, STRING_SLICE) ? makeValue(TAG_STRING, loadI32(flat, SLICE_OWNER)) : flat;
}

function sliceOf(flat: value, from: i32, length: i32): value {
  const owner = ownerOf(flat);
  const start = from + ((unitsOf(flat) - unitsOf(owner)) >> 1);
  // An immortal string stays whether it is needed or not.
  if (isWorthKeeping(owner, length) || address(owner) < heapStart) return newSlice(owner, start, length);
  return excerpt === 0 ? newExcerpt(owner, start, length) : sliceOfExcerpt(owner, start, length);
}

function isWorthKeeping(owner: value, length: i32): boolean {
  return stringLength(owner) <= length * MAX_OWNER_RATIO;
}

function newSlice(owner: value, start: i32, length: i32): value {
  const cell = allocate(SLICE_SIZE);
  storeI32(cell, CELL_KIND, CELL_FLAT | (STRING_SLICE << 16));
  storeI32(cell, CELL_COUNT, length);
  storeI64(cell, INTERN_HASH, 0);
  storeI32(cell, STRING_DATA, unitsOf(owner) + (start << 1));
  storeI32(cell, SLICE_OWNER, address(owner));
  return makeValue(TAG_STRING, cell);
}

function newExcerpt(owner: value, start: i32, length: i32): value {
  const copy = copyOfPart(owner, start, length);
  excerpt = address(copy);
  excerptSource = unitsOf(owner) + (start << 1);
  keep(owner);
  return copy;
}

/** Takes a part that is too short for its owner from the last excerpt, or else from a new one. */
function sliceOfExcerpt(owner: value, start: i32, length: i32): value {
  const last = makeValue(TAG_STRING, excerpt);
  const offset = (unitsOf(owner) + (start << 1) - excerptSource) >> 1;
  const overlaps = offset < stringLength(last) && offset + length > 0;
  if (!overlaps || !isWorthKeeping(last, length)) return newExcerpt(owner, start, length);
  if (offset >= 0 && offset + length <= stringLength(last)) return newSlice(last, offset, length);

  // The part is moving or growing, so leave it room on both sides.
  const first = maxI32(0, start - (length >> 1));
  const end = minI32(stringLength(owner), start + length + (length >> 1));
  return newSlice(newExcerpt(owner, first, end - first), start - first, length);
}
