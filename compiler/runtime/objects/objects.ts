// Making objects, and their own properties. A key is an interned string, a symbol, or a number for
// an array index.

/** A computed key that would be one more than this makes a dictionary: the object is used as a map. */
const MAX_KEYED_PROPERTIES = 24;
const MAX_SHAPED_PROPERTIES = 128;
/** No lookup through a dictionary is cached, and a large class has hundreds of methods. */
const MAX_PROTOTYPE_PROPERTIES = 512;

/** Makes an object with no properties, whose internal slots the caller writes at once. @inline */
function objectWithShape(root: value, kind: i32, size: i32): value {
  const cell = allocateAny(size);
  storeI32(cell, CELL_KIND, kind);
  storeI32(cell, OBJECT_SHAPE, address(root));
  storeI32(cell, OBJECT_OVERFLOW, 0);
  storeI32(cell, OBJECT_ELEMENTS, EMPTY_VECTOR);
  return makeValue(TAG_OBJECT, cell);
}

/** @inline */
function objectOnTrial(root: value): value {
  if (loadI32(root, ROOT_TRIALS) !== 0) countTrial(root);
  return objectWithShape(root, KIND_OBJECT, loadI32(root, ROOT_SIZE));
}

function newObject(prototype: value): value {
  return objectOnTrial(trialShape(prototype));
}

/** Makes an object that is going to be a prototype. */
function newPrototype(parent: value): value {
  const size = OBJECT_SLOTS + 32;
  return objectWithShape(rootShape(parent, KIND_OBJECT, OBJECT_SLOTS, size, TRAIT_PROTOTYPE), KIND_OBJECT, size);
}

/** The root for objects with internal slots and no room for properties in the cell. */
function instanceShape(kind: i32, prototype: value, slots: i32): value {
  const size = OBJECT_SLOTS + (slots << 3);
  return rootShape(prototype, kind, size, size, 0);
}

function newInstance(kind: i32, prototype: value, slots: i32): value {
  const object = objectWithShape(instanceShape(kind, prototype, slots), kind, OBJECT_SLOTS + (slots << 3));
  for (let i: i32 = 0; i < slots; i++) setSlot(object, i, undefined);
  return object;
}

/** @inline */
function slotOf(object: value, index: i32): value {
  return loadValue(object, OBJECT_SLOTS + (index << 3));
}

/** @inline */
function setSlot(object: value, index: i32, v: value): void {
  storeValue(object, OBJECT_SLOTS + (index << 3), v);
}

/** An empty literal gets some room, as properties are about to be added to it. @inline */
function opObject(count: i32): value {
  const room: i32 = count === 0 ? 4 : minI32(count, MAX_INLINE_PROPERTIES);
  return objectWithShape(vectorAt(literalShapes, room), KIND_OBJECT, OBJECT_SLOTS + (room << 3));
}

/** @inline */
function opPrototypeOf(object: value): value {
  return prototypeOf(object);
}

/** Where the value is that `ownFlags` last found. It holds only until something is allocated. */
let foundAt: ptr = 0;
/** The shape that added that property, or zero if there is none. */
let foundShape: ptr = 0;

function foundInScratch(v: value, flags: i32): i32 {
  storeValue(SCRATCH_WORD, 0, v);
  foundAt = SCRATCH_WORD;
  return flags;
}

/** The flags of an own property, or -1 if there is none. */
function ownFlags(object: value, key: value): i32 {
  const kind = kindOf(object);
  if (kind === KIND_FUNCTION && (sameBits(key, "prototype") || sameBits(key, "name") || sameBits(key, "length"))) {
    materialize(object);
  }
  foundShape = 0;
  if (isNumber(key)) {
    const index = asNumber(key);
    if (index < capacityOf(object)) {
      foundAt = elementsOf(object) + (toI32(index) << 3);
      if (!isHole(loadValue(foundAt, 0))) return PLAIN;
    }
    if (kind === KIND_STRING && index < stringLength(slotOf(object, 0))) {
      return foundInScratch(unitString(charCodeAt(slotOf(object, 0), toI32(index))), ENUMERABLE);
    }
    if (!hasFlag(object, OBJECT_SPARSE)) return -1;
  } else if (kind === KIND_ARRAY && sameBits(key, "length")) {
    return foundInScratch(arrayLength(object), hasFlag(object, OBJECT_FROZEN_LENGTH) ? 0 : WRITABLE);
  }
  if (isDictionary(object)) {
    const entry = findEntry(cellAt(object, OBJECT_OVERFLOW), key);
    if (entry === 0) return -1;
    foundAt = entry + ENTRY_VALUE;
    return loadI32(entry, ENTRY_DETAILS) & ENTRY_FLAG_MASK;
  }
  foundShape = shapeWithKey(shapeOf(object), key);
  if (foundShape === 0) return -1;
  foundAt = propertyAddress(object, loadI32(foundShape, SHAPE_OFFSET));
  return loadI32(foundShape, SHAPE_DETAILS);
}

/** The value of an own data property, or `undefined`. */
function ownValue(object: value, key: value): value {
  const flags = ownFlags(object, key);
  return flags < 0 || (flags & ACCESSOR) !== 0 ? undefined : loadValue(foundAt, 0);
}

/** An accessor property holds a pair: the getter, then the setter. */
function ownAccessor(object: value, key: value, half: i32): value {
  const flags = ownFlags(object, key);
  return flags < 0 || (flags & ACCESSOR) === 0 ? undefined : vectorAt(loadValue(foundAt, 0), half);
}

function ownGetter(object: value, key: value): value {
  return ownAccessor(object, key, 0);
}

function ownSetter(object: value, key: value): value {
  return ownAccessor(object, key, 1);
}

/** Writes the property that `ownFlags` has just found, if that has a word of its own. */
function writeFound(object: value, key: value, v: value): void {
  storeValue(foundAt, 0, v);
  if (isCallable(object) && sameBits(key, "prototype")) storeI32(object, FUNCTION_INSTANCE_SHAPE, 0);
}

/** Adds a property that is not there yet, with no checks. */
function addProperty(object: value, key: value, v: value, flags: i32): void {
  materialize(object);
  if (isNumber(key)) {
    addElement(object, asNumber(key), v, flags);
    return;
  }
  const most: i32 = (traitsOf(object) & TRAIT_PROTOTYPE) !== 0 ? MAX_PROTOTYPE_PROPERTIES : MAX_SHAPED_PROPERTIES;
  if (loadI32(shapeOf(object), SHAPE_COUNT) >= most) makeDictionary(object);
  if (isDictionary(object)) addToDictionary(object, key, v, flags);
  else growIntoShape(object, childShape(cellAt(object, OBJECT_SHAPE), key, flags), v);
}

function addToDictionary(object: value, key: value, v: value, flags: i32): void {
  const table = addEntry(cellAt(object, OBJECT_OVERFLOW), key, v, flags);
  storeI32(object, OBJECT_OVERFLOW, address(table));
}

/** Gives an object a child of its shape, and the value of the property which that adds. */
function growIntoShape(object: value, shape: value, v: value): void {
  const needed = loadI32(shape, SHAPE_OVERFLOW_COUNT);
  if (needed !== 0) {
    const old = makeValue(TAG_CELL, maxI32(loadI32(object, OBJECT_OVERFLOW), EMPTY_VECTOR));
    if (needed > loadI32(old, CELL_COUNT)) {
      const overflow = grownVector(old, needed + (needed >> 1) + 2);
      storeI32(object, OBJECT_OVERFLOW, address(overflow));
    }
  }
  storeValue(propertyAddress(object, loadI32(shape, SHAPE_OFFSET)), 0, v);
  replaceShape(object, shape);
}

/** Makes or replaces an own property, with no checks. */
function defineOwn(object: value, key: value, v: value, flags: i32): void {
  const old = ownFlags(object, key);
  if (old < 0) {
    addProperty(object, key, v, flags);
    return;
  }
  writeFound(object, key, v);
  if (old === flags) return;
  if (isNumber(key)) makeSparse(object);
  if (!isDictionary(object)) {
    reflag(object, key, flags);
    return;
  }
  const entry = findEntry(cellAt(object, OBJECT_OVERFLOW), key);
  if (entry !== 0) storeI32(entry, ENTRY_DETAILS, (loadI32(entry, ENTRY_DETAILS) & ~ENTRY_FLAG_MASK) | flags);
}

/** A hole for either function keeps the one that is there. */
function defineAccessor(object: value, key: value, getter: value, setter: value, flags: i32): void {
  const get = isHole(getter) ? ownGetter(object, key) : getter;
  const set = isHole(setter) ? ownSetter(object, key) : setter;
  defineOwn(object, key, newPair(get, set), (flags & ~WRITABLE) | ACCESSOR);
}

/** Throws unless a property of this key can be made or replaced. */
function checkDefinable(object: value, key: value): void {
  const flags = ownFlags(object, key);
  if (flags >= 0) {
    if ((flags & CONFIGURABLE) === 0) throwTypeError(`Cannot redefine property: ${describe(key)}`);
  } else if ((traitsOf(object) & TRAIT_FIXED) !== 0) {
    throwTypeError(`Cannot define property ${describe(key)}, object is not extensible`);
  }
}

/** Prepares for a new property whose key was computed. */
function expectComputedKey(object: value, key: value): void {
  if (!isString(key) || (traitsOf(object) & TRAIT_PROTOTYPE) !== 0) return;
  if (loadI32(shapeOf(object), SHAPE_COUNT) >= MAX_KEYED_PROPERTIES) makeDictionary(object);
}

function createDataProperty(object: value, key: value, v: value): void {
  if (isExotic(object) || isArray(object)) {
    defineOwnProperty(object, key, dataDescriptor(v, PLAIN), true);
    return;
  }
  checkDefinable(object, key);
  expectComputedKey(object, key);
  defineOwn(object, key, v, PLAIN);
}

function hasOwnKey(object: value, key: value): boolean {
  if (isExoticKey(object, key)) return !isUndefined(getOwnProperty(object, key));
  if (ownFlags(object, key) >= 0) return true;
  if (!hasFlag(object, OBJECT_INCOMPLETE)) return false;
  if (sameBits(object, globalObject)) return !isUndefined(missingOwn(object, key));
  // In Node, some of the other missing members are inherited.
  refuseIfMissing(object, key);
  return false;
}

/** Reports whether the property is gone. */
function deleteProperty(object: value, key: value): boolean {
  return tryDelete(object, key, false);
}

function tryDelete(object: value, key: value, strict: boolean): boolean {
  const gone = isExoticKey(object, key) ? methodsOf(object).delete(object, key, strict) : ordinaryDelete(object, key);
  return gone || rejectDeletion(object, key, strict);
}

function rejectDeletion(object: value, key: value, strict: boolean): boolean {
  return rejected(strict, `Cannot delete property '${describe(key)}' of ${describe(object)}`);
}

function ordinaryDelete(object: value, key: value): boolean {
  forgetMissing(object, key);
  const flags = ownFlags(object, key);
  if (flags < 0) return true;
  if ((flags & CONFIGURABLE) === 0) return false;
  if (isNumber(key) && !hasFlag(object, OBJECT_SPARSE)) {
    storeValue(foundAt, 0, hole);
    return true;
  }
  makeDictionary(object);
  const table = cellAt(object, OBJECT_OVERFLOW);
  removeEntry(table, findEntry(table, key));
  return true;
}
