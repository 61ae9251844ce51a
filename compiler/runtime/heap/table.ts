// The hash table under Map, Set, their weak forms and dictionary objects. Entries lie in the order in
// which they were added, followed by the buckets, and a removed entry keeps its place with a hole for
// a key. A full table is replaced, and points to its successor so that an iterator can follow.

const TABLE_USED = 8;
const TABLE_LIVE = 12;
const TABLE_SUCCESSOR = 16;
const TABLE_NEXT_WEAK = 20;
/** In a table that is not weak: a position before which all entries have been removed. */
const TABLE_FIRST = TABLE_NEXT_WEAK;
const TABLE_ENTRIES = 24;
const TABLE_WEAK = 1;

const ENTRY_KEY = 0;
const ENTRY_VALUE = 8;
const ENTRY_NEXT = 16;
/** The key's hash, shifted left past the flags of a dictionary's property. */
const ENTRY_DETAILS = 20;
const ENTRY_SIZE = 24;
const ENTRY_FLAG_BITS = 4;
const ENTRY_FLAG_MASK = 15;

/** The capacity is a power of two, and at least 2. */
function newTable(capacity: i32, flags: i32): value {
  if (capacity > 0x200_0000) outOfMemory();
  const buckets = TABLE_ENTRIES + capacity * ENTRY_SIZE;
  const table = allocateAny(buckets + (capacity << 2));
  storeI32(table, CELL_KIND, CELL_TABLE | (flags << 16));
  storeI32(table, CELL_COUNT, capacity);
  storeI64(table, TABLE_USED, 0);
  storeI64(table, TABLE_SUCCESSOR, 0);
  memFill(table + buckets, 0, capacity << 2);
  return makeValue(TAG_CELL, table);
}

/** @inline */
function entriesEnd(table: ptr): ptr {
  return table + TABLE_ENTRIES + loadI32(table, TABLE_USED) * ENTRY_SIZE;
}

/** @inline */
function entryAt(table: value, index: i32): ptr {
  return address(table) + TABLE_ENTRIES + index * ENTRY_SIZE;
}

/** @inline */
function bucketOf(table: value, hash: i32): ptr {
  const capacity = loadI32(table, CELL_COUNT);
  return entryAt(table, capacity) + ((hash & (capacity - 1)) << 2);
}

/** What the table takes as a key: a string is flat, and zero has no sign. @inline */
function tableKey(v: value): value {
  if (isString(v)) return flatten(v);
  return isNumber(v) && asNumber(v) === 0 ? 0 : v;
}

/** @inline */
function hashKey(key: value): i32 {
  if (hasUnits(key)) return hashString(key);
  return mixHash(address(key) + tagOf(key) * 0x1_0dcd);
}

/** The entry with the key, or zero. */
function findEntry(table: value, key: value): ptr {
  if (hasUnits(key)) return findTextEntry(table, key);
  let entry = loadI32(bucketOf(table, hashKey(key)), 0);
  while (entry !== 0 && !sameBits(loadValue(entry, ENTRY_KEY), key)) entry = loadI32(entry, ENTRY_NEXT);
  return entry;
}

/** A string or a BigInt may be equal to a key that is another cell. */
function findTextEntry(table: value, key: value): ptr {
  const hash = hashString(key);
  let entry = loadI32(bucketOf(table, hash), 0);
  for (; entry !== 0; entry = loadI32(entry, ENTRY_NEXT)) {
    const other = loadValue(entry, ENTRY_KEY);
    if (sameBits(other, key)) break;
    if ((loadI32(entry, ENTRY_DETAILS) & ~ENTRY_FLAG_MASK) !== hash << ENTRY_FLAG_BITS) continue;
    if (tagOf(key) !== tagOf(other) || stringLength(key) !== stringLength(other)) continue;
    if (sameUnits(unitsOf(key), unitsOf(other), stringLength(key))) break;
  }
  return entry;
}

/** Adds a key that is not there yet, and gives the table, which may be a new one. */
function addEntry(table: value, key: value, v: value, flags: i32): value {
  const roomy = loadI32(table, TABLE_USED) === loadI32(table, CELL_COUNT) ? rebuildTable(table) : table;
  appendEntry(roomy, key, v, (hashKey(key) << ENTRY_FLAG_BITS) | flags);
  return roomy;
}

/** @inline */
function appendEntry(table: value, key: value, v: value, details: i32): void {
  const used = loadI32(table, TABLE_USED);
  const entry = entryAt(table, used);
  const bucket = bucketOf(table, details >>> ENTRY_FLAG_BITS);
  storeValue(entry, ENTRY_KEY, key);
  storeValue(entry, ENTRY_VALUE, v);
  storeI32(entry, ENTRY_NEXT, loadI32(bucket, 0));
  storeI32(entry, ENTRY_DETAILS, details);
  storeI32(bucket, 0, entry);
  storeI32(table, TABLE_USED, used + 1);
  storeI32(table, TABLE_LIVE, loadI32(table, TABLE_LIVE) + 1);
}

function rebuildTable(old: value): value {
  let capacity: i32 = 4;
  while (capacity < loadI32(old, TABLE_LIVE) << 1) capacity <<= 1;
  const table = newTable(capacity, loadU8(old, CELL_FLAGS));
  const end = entriesEnd(address(old));
  for (let entry = entryAt(old, 0); entry < end; entry += ENTRY_SIZE) {
    const key = loadValue(entry, ENTRY_KEY);
    if (!isHole(key)) appendEntry(table, key, loadValue(entry, ENTRY_VALUE), loadI32(entry, ENTRY_DETAILS));
  }
  storeI32(old, TABLE_SUCCESSOR, address(table));
  return table;
}

/** Also takes the entry out of its chain, so that setting and deleting one key does not lengthen that. */
function removeEntry(table: value, entry: ptr): void {
  let link = bucketOf(table, loadI32(entry, ENTRY_DETAILS) >>> ENTRY_FLAG_BITS);
  while (loadI32(link, 0) !== entry) link = loadI32(link, 0) + ENTRY_NEXT;
  storeI32(link, 0, loadI32(entry, ENTRY_NEXT));
  storeValue(entry, ENTRY_KEY, hole);
  storeValue(entry, ENTRY_VALUE, hole);
  storeI32(table, TABLE_LIVE, loadI32(table, TABLE_LIVE) - 1);
}

/** Gives an empty successor. */
function clearTable(old: value): value {
  const table = newTable(4, 0);
  storeI32(old, TABLE_USED, 0);
  storeI32(old, TABLE_SUCCESSOR, address(table));
  return table;
}

/** Where a position in a replaced table lies in its successor. */
function positionInSuccessor(table: value, position: i32): i32 {
  let kept: i32 = 0;
  const end = minI32(position, loadI32(table, TABLE_USED));
  for (let i: i32 = 0; i < end; i++) if (!isHole(loadValue(entryAt(table, i), ENTRY_KEY))) kept++;
  return kept;
}
