// A shape says where an object's properties are. A root shape has none, and stands for a prototype,
// a kind and a size of cell. Every other shape adds one property to its parent. Shapes are interned,
// so objects that were built the same way share one.

// The traits of a root, which its descendants have as their flags too.
/** The properties are in a table, and nothing about them may be cached. */
const TRAIT_DICTIONARY = 1;
const TRAIT_FIXED = 2;
/** Caches may watch the object, so none may add a property to it. */
const TRAIT_PROTOTYPE = 4;
/** The size is found by trial, as a constructor does not say how many properties it will add. */
const TRAIT_TRIAL = 8;
/** Only one object has it, so a cache may hold the address of a property that is in the overflow. */
const TRAIT_UNIQUE = 16;
/** Some keys are answered by internal methods of its own, as exotic.ts explains. */
const TRAIT_EXOTIC = 32;

// A shape's CELL_STATE sums up its properties.
const HAS_ENUMERABLE = 1;
/** Some property is not PLAIN, or has a symbol for a key. */
const HAS_UNUSUAL = 2;

const MAX_INLINE_PROPERTIES = 24;

// A trial gives its first few objects much room, as a parser's or a compressor's state has dozens of
// properties. The next ones get as much as those took, or a little more, and the rest just what was used.
const WIDE_PROPERTIES = 64;
const WIDE_OBJECTS = 4;
const TRIAL_PROPERTIES = 16;
const TRIAL_OBJECTS = 200;

/** @inline */
function shapeOf(object: value): ptr {
  return loadI32(object, OBJECT_SHAPE);
}

/** @inline */
function traitsOf(object: value): i32 {
  return loadU8(shapeOf(object), CELL_FLAGS);
}

/** @inline */
function prototypeOf(object: value): value {
  return loadValue(shapeOf(object), SHAPE_PROTOTYPE);
}

/** @inline */
function hashShape(parent: ptr, key: value, details: i32): i32 {
  return mixHash(parent * 31 + address(key) + details * 0x3779);
}

function findShapeInChain(bucket: ptr, parent: ptr, key: value, details: i32): ptr {
  let cell = loadI32(bucket, 0);
  for (; cell !== 0; cell = loadI32(cell, INTERN_NEXT)) {
    if (loadU8(cell, CELL_KIND) !== CELL_SHAPE || loadI32(cell, SHAPE_PARENT) !== parent) continue;
    if (sameBits(loadValue(cell, SHAPE_KEY), key) && loadI32(cell, SHAPE_DETAILS) === details) break;
  }
  return cell;
}

function findShape(parent: ptr, key: value, details: i32): ptr {
  const hash = hashShape(parent, key, details);
  const shape = findShapeInChain(staticBucket(hash), parent, key, details);
  return shape !== 0 || internedCount === 0 ? shape : findShapeInChain(weakBucket(hash), parent, key, details);
}

/** The root for objects whose properties may lie from offset `base` up to `size`. */
function rootShape(prototype: value, kind: i32, base: i32, size: i32, traits: i32): value {
  // Offsets are multiples of eight, so these fields do not overlap.
  const details = kind | (traits << 8) | (base << 13) | (size << 21);
  const unique = (traits & TRAIT_UNIQUE) !== 0;
  const known: ptr = unique ? 0 : findShape(0, prototype, details);
  if (known !== 0) return makeValue(TAG_CELL, known);
  if (isObject(prototype)) addTraits(prototype, TRAIT_PROTOTYPE);
  const root = allocate(ROOT_BYTES);
  memFill(root, 0, ROOT_BYTES);
  storeI32(root, CELL_KIND, CELL_SHAPE | (traits << 16));
  storeI32(root, INTERN_HASH, hashShape(0, prototype, details));
  storeValue(root, SHAPE_KEY, prototype);
  storeValue(root, SHAPE_PROTOTYPE, prototype);
  storeI32(root, SHAPE_ROOT, root);
  storeI32(root, SHAPE_DETAILS, details);
  storeI32(root, SHAPE_END, base);
  storeI32(root, ROOT_SIZE, size);
  storeI32(root, ROOT_WIDEST, base);
  if ((traits & TRAIT_TRIAL) !== 0) storeI32(root, ROOT_TRIALS, TRIAL_OBJECTS);
  const shape = makeValue(TAG_CELL, root);
  if (!unique) addInterned(shape);
  return shape;
}

/** The root for ordinary objects that a constructor or `Object.create` makes. */
function trialShape(prototype: value): value {
  return rootShape(prototype, KIND_OBJECT, OBJECT_SLOTS, OBJECT_SLOTS + 8 * WIDE_PROPERTIES, TRAIT_TRIAL);
}

/** @cold */
function countTrial(root: value): void {
  const left = loadI32(root, ROOT_TRIALS) - 1;
  storeI32(root, ROOT_TRIALS, left);
  const widest = loadI32(root, ROOT_WIDEST);
  if (left === TRIAL_OBJECTS - WIDE_OBJECTS)
    storeI32(root, ROOT_SIZE, maxI32(widest, OBJECT_SLOTS + 8 * TRIAL_PROPERTIES));
  if (left === 0) storeI32(root, ROOT_SIZE, widest);
}

function childShape(parent: value, key: value, flags: i32): value {
  const known = findShape(address(parent), key, flags);
  if (known !== 0) return makeValue(TAG_CELL, known);
  const child = allocate(SHAPE_BYTES);
  memCopy(child, address(parent), SHAPE_BYTES);
  storeU8(child, CELL_MARK, 0);
  storeI32(child, SHAPE_PARENT, address(parent));
  storeI32(child, INTERN_HASH, hashShape(address(parent), key, flags));
  storeValue(child, SHAPE_KEY, key);
  storeI32(child, SHAPE_DETAILS, flags);
  const enumerable: i32 = (flags & ENUMERABLE) !== 0 ? HAS_ENUMERABLE : 0;
  const unusual: i32 = flags !== PLAIN || !isString(key) ? HAS_UNUSUAL : 0;
  storeU8(child, CELL_STATE, loadU8(parent, CELL_STATE) | enumerable | unusual);
  storeI32(child, SHAPE_COUNT, loadI32(parent, SHAPE_COUNT) + 1);
  const root = loadI32(parent, SHAPE_ROOT);
  const end = loadI32(parent, SHAPE_END);
  if (end < loadI32(root, ROOT_SIZE)) {
    storeI32(child, SHAPE_OFFSET, end);
    storeI32(child, SHAPE_END, end + 8);
    storeI32(root, ROOT_WIDEST, maxI32(loadI32(root, ROOT_WIDEST), end + 8));
  } else {
    const index = loadI32(parent, SHAPE_OVERFLOW_COUNT);
    storeI32(child, SHAPE_OFFSET, ~(VECTOR_DATA + (index << 3)));
    storeI32(child, SHAPE_OVERFLOW_COUNT, index + 1);
  }
  placeInTree(child);
  const shape = makeValue(TAG_CELL, child);
  addInterned(shape);
  return shape;
}

/** The shape in a chain that added the key, or zero. */
function shapeWithKey(last: ptr, key: value): ptr {
  for (let shape = last; loadI32(shape, SHAPE_PARENT) !== 0; shape = loadI32(shape, SHAPE_PARENT)) {
    if (sameBits(loadValue(shape, SHAPE_KEY), key)) return shape;
  }
  return 0;
}

/** The address of a property's word, given its SHAPE_OFFSET. @inline */
function propertyAddress(object: value, offset: i32): ptr {
  return offset >= 0 ? address(object) + offset : loadI32(object, OBJECT_OVERFLOW) + ~offset;
}

/** The shapes that added an object's properties, from the first to the last. */
function shapeChain(object: value): value {
  const chain = rawVector(loadI32(shapeOf(object), SHAPE_COUNT));
  let shape = shapeOf(object);
  for (let i = loadI32(chain, CELL_COUNT) - 1; i >= 0; i--) {
    setVectorAt(chain, i, makeValue(TAG_CELL, shape));
    shape = loadI32(shape, SHAPE_PARENT);
  }
  return chain;
}

/** A root for the same cell as the object has, with another prototype or other traits. */
function similarRoot(object: value, prototype: value, traits: i32): value {
  const root = loadI32(shapeOf(object), SHAPE_ROOT);
  const base = loadI32(root, SHAPE_END);
  const size = (traits & TRAIT_DICTIONARY) !== 0 ? base : loadI32(root, ROOT_SIZE);
  return rootShape(prototype, kindOf(object), base, size, traits & ~TRAIT_TRIAL);
}

/**
 * Gives an object another prototype or other traits, and takes the `dropped` flags from all its
 * properties but the private ones. No property moves.
 */
function reshape(object: value, prototype: value, traits: i32, dropped: i32): void {
  materialize(object);
  const chain = shapeChain(object);
  let shape = similarRoot(object, prototype, traits);
  for (let i: i32 = 0; i < loadI32(chain, CELL_COUNT); i++) {
    const key = loadValue(vectorAt(chain, i), SHAPE_KEY);
    const flags = loadI32(vectorAt(chain, i), SHAPE_DETAILS);
    shape = childShape(shape, key, isPrivateName(key) ? flags : flags & ~dropped);
  }
  replaceShape(object, shape);
}

/** Gives one property other flags. */
function reflag(object: value, key: value, flags: i32): void {
  const chain = shapeChain(object);
  let shape = makeValue(TAG_CELL, loadI32(shapeOf(object), SHAPE_ROOT));
  for (let i: i32 = 0; i < loadI32(chain, CELL_COUNT); i++) {
    const other = loadValue(vectorAt(chain, i), SHAPE_KEY);
    shape = childShape(shape, other, sameBits(other, key) ? flags : loadI32(vectorAt(chain, i), SHAPE_DETAILS));
  }
  replaceShape(object, shape);
}

/** @inline */
function replaceShape(object: value, shape: value): void {
  if (hasFlag(object, OBJECT_WATCHED)) {
    clearFlag(object, OBJECT_WATCHED);
    forgetCaches();
  }
  storeI32(object, OBJECT_SHAPE, address(shape));
}

function addTraits(object: value, traits: i32): void {
  if ((traitsOf(object) & traits) !== traits) reshape(object, prototypeOf(object), traitsOf(object) | traits, 0);
}

function setPrototype(object: value, prototype: value): void {
  reshape(object, prototype, traitsOf(object), 0);
}

/** @inline */
function isDictionary(object: value): boolean {
  return (traitsOf(object) & TRAIT_DICTIONARY) !== 0;
}

/** Moves an object's properties into a table, for good. */
function makeDictionary(object: value): void {
  if (isDictionary(object)) return;
  materialize(object);
  const chain = shapeChain(object);
  const root = similarRoot(object, prototypeOf(object), traitsOf(object) | TRAIT_DICTIONARY);
  let table = newTable(4, 0);
  for (let i: i32 = 0; i < loadI32(chain, CELL_COUNT); i++) {
    const shape = vectorAt(chain, i);
    const v = loadValue(propertyAddress(object, loadI32(shape, SHAPE_OFFSET)), 0);
    table = addEntry(table, loadValue(shape, SHAPE_KEY), v, loadI32(shape, SHAPE_DETAILS));
  }
  storeI32(object, OBJECT_OVERFLOW, address(table));
  replaceShape(object, root);
}
