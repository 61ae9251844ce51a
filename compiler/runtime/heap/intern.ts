// The intern tables make equal property names, and equal shapes, one cell. What is interned before
// the heap opens is immortal and goes in STATIC_BUCKETS. The rest goes in a table that is weak: each
// collection drops its dead cells.

let internBuckets: value = hole;
let internBucketCount: i32 = 0;
let internedCount: i32 = 0;

function hashUnits(units: ptr, length: i32): i32 {
  let hash: i32 = 0x1505;
  for (let i: i32 = 0; i < length; i++) hash = (hash ^ loadU16(units, i << 1)) * 0x100_0193;
  // The top bit tells a hash from none.
  return (hash ^ (hash >>> 15)) | (1 << 30);
}

/** @inline */
function hashString(flat: value): i32 {
  let hash = loadI32(flat, INTERN_HASH);
  if (hash === 0) {
    hash = hashUnits(unitsOf(flat), stringLength(flat));
    storeI32(flat, INTERN_HASH, hash);
  }
  return hash;
}

/** Spreads the bits of a word. @inline */
function mixHash(bits: i32): i32 {
  const product = (bits ^ (bits >>> 16)) * 0x45d_9f3b;
  return product ^ (product >>> 15);
}

/** @inline */
function staticBucket(hash: i32): ptr {
  return STATIC_BUCKETS + ((hash & (STATIC_BUCKET_COUNT - 1)) << 2);
}

/** @inline */
function weakBucket(hash: i32): ptr {
  return address(internBuckets) + BYTES_DATA + ((hash & (internBucketCount - 1)) << 2);
}

function findInChain(bucket: ptr, hash: i32, units: ptr, length: i32): ptr {
  let cell = loadI32(bucket, 0);
  for (; cell !== 0; cell = loadI32(cell, INTERN_NEXT)) {
    if (loadI32(cell, INTERN_HASH) !== hash || loadU8(cell, CELL_KIND) !== CELL_FLAT) continue;
    if (loadI32(cell, CELL_COUNT) === length && sameUnits(loadI32(cell, STRING_DATA), units, length)) break;
  }
  return cell;
}

function findInterned(hash: i32, units: ptr, length: i32): ptr {
  const cell = findInChain(staticBucket(hash), hash, units, length);
  return cell !== 0 || internedCount === 0 ? cell : findInChain(weakBucket(hash), hash, units, length);
}

/** @inline */
function linkInterned(bucket: ptr, cell: ptr): void {
  storeI32(cell, INTERN_NEXT, loadI32(bucket, 0));
  storeI32(bucket, 0, cell);
}

/** Adds a string or shape whose hash is set. */
function addInterned(cell: value): void {
  const hash = loadI32(cell, INTERN_HASH);
  if (immortalCursor !== 0) {
    linkInterned(staticBucket(hash), address(cell));
    return;
  }
  if (internedCount >= internBucketCount) resizeInternTable(maxI32(64, internBucketCount << 1));
  linkInterned(weakBucket(hash), address(cell));
  internedCount++;
}

function resizeInternTable(count: i32): void {
  const buckets = newBytes(count << 2);
  const old = address(internBuckets) + BYTES_DATA;
  const oldCount = internBucketCount;
  internBuckets = buckets;
  internBucketCount = count;
  for (let i: i32 = 0; i < oldCount; i++) {
    let cell = loadI32(old, i << 2);
    while (cell !== 0) {
      const next = loadI32(cell, INTERN_NEXT);
      linkInterned(weakBucket(loadI32(cell, INTERN_HASH)), cell);
      cell = next;
    }
  }
}

function sweepInternTable(): void {
  for (let i: i32 = 0; i < internBucketCount; i++) {
    let link = weakBucket(i);
    for (let cell = loadI32(link, 0); cell !== 0; cell = loadI32(link, 0)) {
      if (isLive(cell)) {
        link = cell + INTERN_NEXT;
      } else {
        storeI32(link, 0, loadI32(cell, INTERN_NEXT));
        internedCount--;
      }
    }
  }
}

/** The one interned string with this text. */
function intern(s: value): value {
  const flat = flatten(s);
  if (hasFlag(flat, STRING_INTERNED)) return flat;
  let twin = loadI32(flat, STRING_TWIN);
  if (twin === 0) twin = findInterned(hashString(flat), unitsOf(flat), stringLength(flat));
  if (twin !== 0) {
    // The collector never looks inside an immortal string.
    if (address(flat) >= heapStart && immortalCursor === 0) storeI32(flat, STRING_TWIN, twin);
    return makeValue(TAG_STRING, twin);
  }
  addInterned(flat);
  setFlag(flat, parseIndex(flat) < 0 ? STRING_INTERNED | STRING_KEY : STRING_INTERNED);
  return flat;
}

/** Fills a module's string slots. */
function internConstants(descriptor: ptr): void {
  const slots = loadI32(descriptor, DESC_STRING_SLOTS);
  const texts = loadI32(descriptor, DESC_STRING_TEXTS);
  const count = loadI32(descriptor, DESC_STRING_COUNT);
  for (let i: i32 = 0; i < count; i++) storeValue(slots, i << 3, intern(textToString(loadI32(texts, i << 2))));
}

const MAX_INDEX = 4294967294;

/** The array index that a flat string spells, or -1. */
function parseIndex(flat: value): f64 {
  const length = stringLength(flat);
  if (length === 0 || length > 10 || (length > 1 && unitAt(flat, 0) === 48)) return -1;
  let index: f64 = 0;
  for (let i: i32 = 0; i < length; i++) {
    const digit = unitAt(flat, i) - 48;
    if (!unsignedLess(digit, 10)) return -1;
    index = index * 10 + digit;
  }
  if (index > MAX_INDEX) return -1;
  return index;
}
