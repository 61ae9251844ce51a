// Everything that goes through all of an object's keys: listing, copying, freezing and for...in.

const KEYS_STRINGS = 1;
const KEYS_SYMBOLS = 2;
const KEYS_ENUMERABLE = 4;
const KEYS_NO_INDICES = 8;

/** An array of own keys: indices in rising order, then strings and then symbols as they were added. */
function ownKeys(object: value, which: i32): value {
  if (!isExotic(object) || ((which & KEYS_NO_INDICES) !== 0 && !isProxy(object))) return ordinaryKeys(object, which);
  const all = methodsOf(object).keys(object);
  const keys = newArray(denseLength(all));
  for (let i: i32 = 0; i < denseLength(all); i++) {
    const key = elementAt(all, i);
    if ((which & (isSymbol(key) ? KEYS_SYMBOLS : KEYS_STRINGS)) === 0) continue;
    if ((which & KEYS_ENUMERABLE) === 0 || isOwnEnumerable(object, key)) arrayPush(keys, key);
  }
  return keys;
}

function ordinaryKeys(object: value, which: i32): value {
  materialize(object);
  const keys = newArray(loadI32(shapeOf(object), SHAPE_COUNT));
  if ((which & KEYS_STRINGS) !== 0 && isPlainData(object)) {
    storeI32(keys, ARRAY_LENGTH, loadI32(shapeOf(object), SHAPE_COUNT));
    for (let shape = shapeOf(object); loadI32(shape, SHAPE_PARENT) !== 0; shape = loadI32(shape, SHAPE_PARENT)) {
      setElementAt(keys, loadI32(shape, SHAPE_COUNT) - 1, loadValue(shape, SHAPE_KEY));
    }
    return keys;
  }
  const required: i32 = (which & KEYS_ENUMERABLE) !== 0 ? ENUMERABLE : 0;
  if ((which & KEYS_STRINGS) !== 0) {
    if ((which & KEYS_NO_INDICES) === 0) pushIndices(keys, object, required);
    if (required === 0 && isArray(object)) arrayPush(keys, "length");
    pushKeysOfTag(keys, object, TAG_STRING, required);
    if (hasFlag(object, OBJECT_INCOMPLETE)) pushMissingKeys(keys, object, required);
  }
  if ((which & KEYS_SYMBOLS) !== 0) pushKeysOfTag(keys, object, TAG_SYMBOL, required);
  return keys;
}

/** Whether a value is an ordinary object whose shape lists all its properties, all PLAIN with string keys. */
function isPlainData(v: value): boolean {
  if (!hasKind(v, KIND_OBJECT) || isDictionary(v) || capacityOf(v) !== 0 || hasFlag(v, OBJECT_INCOMPLETE)) return false;
  return (loadU8(shapeOf(v), CELL_STATE) & HAS_UNUSUAL) === 0;
}

const TAG_OF_INDICES = -1;

function pushIndices(keys: value, object: value, required: i32): void {
  if (kindOf(object) === KIND_STRING) {
    for (let i: i32 = 0; i < stringLength(slotOf(object, 0)); i++) arrayPush(keys, i);
  }
  for (let i: i32 = 0; i < capacityOf(object); i++) if (!isHole(elementAt(object, i))) arrayPush(keys, i);
  if (!hasFlag(object, OBJECT_SPARSE)) return;
  pushKeysOfTag(keys, object, TAG_OF_INDICES, required);
  sortNumbers(elementsOf(keys), denseLength(keys));
}

function pushKeysOfTag(keys: value, object: value, tag: i32, required: i32): void {
  if (isDictionary(object)) {
    const table = cellAt(object, OBJECT_OVERFLOW);
    for (let i: i32 = 0; i < loadI32(table, TABLE_USED); i++) {
      const entry = entryAt(table, i);
      if ((loadI32(entry, ENTRY_DETAILS) & required) === required) pushIfTagged(keys, loadValue(entry, ENTRY_KEY), tag);
    }
    return;
  }
  const chain = shapeChain(object);
  for (let i: i32 = 0; i < loadI32(chain, CELL_COUNT); i++) {
    const shape = vectorAt(chain, i);
    if ((loadI32(shape, SHAPE_DETAILS) & required) === required) pushIfTagged(keys, loadValue(shape, SHAPE_KEY), tag);
  }
}

function pushIfTagged(keys: value, key: value, tag: i32): void {
  if (isNumber(key) ? tag === TAG_OF_INDICES : tagOf(key) === tag && !isPrivateName(key)) arrayPush(keys, key);
}

/** Heapsort, on doubles in memory. */
function sortNumbers(numbers: ptr, count: i32): void {
  for (let i = (count >> 1) - 1; i >= 0; i--) siftNumber(numbers, i, count, loadF64(numbers, i << 3));
  for (let end = count - 1; end > 0; end--) {
    const last = loadF64(numbers, end << 3);
    storeF64(numbers, end << 3, loadF64(numbers, 0));
    siftNumber(numbers, 0, end, last);
  }
}

function siftNumber(numbers: ptr, from: i32, count: i32, x: f64): void {
  let at = from;
  for (let child = at * 2 + 1; child < count; child = at * 2 + 1) {
    if (child + 1 < count && loadF64(numbers, (child + 1) << 3) > loadF64(numbers, child << 3)) child++;
    if (loadF64(numbers, child << 3) <= x) break;
    storeF64(numbers, at << 3, loadF64(numbers, child << 3));
    at = child;
  }
  storeF64(numbers, at << 3, x);
}

// Each level is the flags that it takes from every property.
const LEVEL_FIXED = 0;
const LEVEL_SEALED = CONFIGURABLE;
const LEVEL_FROZEN = CONFIGURABLE | WRITABLE;

function restrict(object: value, level: i32): void {
  if (isExotic(object)) {
    restrictExotic(object, level);
    return;
  }
  if (level !== LEVEL_FIXED && capacityOf(object) !== 0) makeSparse(object);
  if (level === LEVEL_FROZEN) setFlag(object, OBJECT_FROZEN_LENGTH);
  reshape(object, prototypeOf(object), traitsOf(object) | TRAIT_FIXED, level);
  if (!isDictionary(object)) return;
  const table = cellAt(object, OBJECT_OVERFLOW);
  for (let i: i32 = 0; i < loadI32(table, TABLE_USED); i++) {
    const entry = entryAt(table, i);
    if (isPrivateName(loadValue(entry, ENTRY_KEY))) continue;
    storeI32(entry, ENTRY_DETAILS, loadI32(entry, ENTRY_DETAILS) & ~level);
  }
}

function restrictExotic(object: value, level: i32): void {
  if (kindOf(object) === KIND_TYPED_ARRAY && level !== LEVEL_FIXED) {
    restrictTypedArray(object, level);
    return;
  }
  preventExtensions(object, true);
  if (level !== LEVEL_FIXED) restrictProperties(object, level);
}

/** As in V8, the named properties are done before the elements are refused, and a second seal succeeds. */
function restrictTypedArray(array: value, level: i32): void {
  if (isRestricted(array, level)) return;
  const refusal = level === LEVEL_FROZEN ? "Cannot freeze" : "Cannot seal";
  if (!preventExtensions(array, false)) throwTypeError(refusal);
  restrictProperties(array, level);
  if (typedLength(array) > 0) throwTypeError(`${refusal} array buffer views with elements`);
}

/** The keys that sealing and freezing are about. V8 leaves out a typed array's elements. */
function restrictableKeys(object: value): value {
  const which = KEYS_STRINGS | KEYS_SYMBOLS;
  return kindOf(object) === KIND_TYPED_ARRAY ? ordinaryKeys(object, which) : ownKeys(object, which);
}

function restrictProperties(object: value, level: i32): void {
  const keys = restrictableKeys(object);
  for (let i: i32 = 0; i < denseLength(keys); i++) {
    let dropped = level;
    if (level === LEVEL_FROZEN) {
      const own = getOwnProperty(object, elementAt(keys, i));
      if (isUndefined(own)) continue;
      if (isAccessorDescriptor(own)) dropped = CONFIGURABLE;
    }
    defineOwnProperty(object, elementAt(keys, i), newDescriptor(hole, hole, hole, 0, dropped), true);
  }
}

function isRestricted(object: value, level: i32): boolean {
  if (isExtensible(object)) return false;
  if (level === LEVEL_FROZEN && kindOf(object) === KIND_TYPED_ARRAY && !wasMadeEmpty(object)) return false;
  const keys = restrictableKeys(object);
  for (let i: i32 = 0; i < denseLength(keys); i++) {
    if (hasOwnFlag(object, elementAt(keys, i), level)) return false;
  }
  return true;
}

/** Whether an object has an own property with any of the given flags. */
function hasOwnFlag(object: value, key: value, wanted: i32): boolean {
  if (isExoticKey(object, key)) {
    const own = getOwnProperty(object, key);
    return !isUndefined(own) && asksFor(own, wanted);
  }
  const flags = ownFlags(object, key);
  if (flags < 0) refuseIfMissing(object, key);
  return flags >= 0 && (flags & wanted) !== 0;
}

function isOwnEnumerable(object: value, key: value): boolean {
  return hasOwnFlag(object, key, ENUMERABLE);
}

function listsKey(keys: value, key: value): boolean {
  for (let i: i32 = 0; i < denseLength(keys); i++) if (sameBits(elementAt(keys, i), key)) return true;
  return false;
}

/** `excluded` is an array of keys, or `undefined`. */
function copyProperties(target: value, source: value, excluded: value): void {
  if (isNullish(source)) return;
  const from = toObject(source);
  const keys = ownKeys(from, KEYS_STRINGS | KEYS_SYMBOLS);
  for (let i: i32 = 0; i < denseLength(keys); i++) {
    const key = elementAt(keys, i);
    if (!isUndefined(excluded) && listsKey(excluded, key)) continue;
    if (isOwnEnumerable(from, key)) defineOwn(target, key, getFrom(from, key, from), PLAIN);
  }
}

function opObjectSpread(target: value, source: value): void {
  if (isPlainData(source)) copyPlainData(target, source, shapeOf(source));
  else copyProperties(target, source, undefined);
}

/** Copies the properties up to the one that a shape adds. There are at most MAX_PROTOTYPE_PROPERTIES. */
function copyPlainData(target: value, source: value, shape: ptr): void {
  if (loadI32(shape, SHAPE_PARENT) === 0) return;
  copyPlainData(target, source, loadI32(shape, SHAPE_PARENT));
  const v = loadValue(propertyAddress(source, loadI32(shape, SHAPE_OFFSET)), 0);
  writeNamed(target, loadValue(shape, SHAPE_KEY), v, KEYED_CACHE, ACCESS_DEFINE);
  keep(source);
}

function opObjectRest(source: value, excluded: value): value {
  for (let i: i32 = 0; i < denseLength(excluded); i++) {
    const key = toKey(elementAt(excluded, i));
    setElementAt(excluded, i, key);
  }
  const rest = opObject(0);
  copyProperties(rest, source, excluded);
  return rest;
}

// The record of a for...in.
const FOR_IN_POSITION = 8;
/** So many of the keys are own named ones, which only a dictionary can lose. */
const FOR_IN_SHAPED = 12;
const FOR_IN_OBJECT = RECORD_DATA;
const FOR_IN_KEYS = RECORD_DATA + 8;

function isShadowed(object: value, holder: value, key: value): boolean {
  for (let nearer = object; isObject(nearer) && !sameBits(nearer, holder); nearer = prototypeOf(nearer)) {
    if (!isProxy(nearer) && hasOwnKey(nearer, key)) return true;
  }
  return false;
}

/** As in V8, a proxy is asked whether a key is enumerable only when the loop comes to it. */
function forInKeys(object: value): value {
  return ownKeys(object, isProxy(object) ? KEYS_STRINGS : KEYS_STRINGS | KEYS_ENUMERABLE);
}

function isStillListed(object: value, key: value): boolean {
  if (!isExotic(object) && ownFlags(object, key) >= 0) return true;
  for (let holder = object; !isNull(holder); holder = getPrototype(holder)) {
    if (isProxy(holder)) {
      const own = getOwnProperty(holder, key);
      if (!isUndefined(own)) return asksFor(own, ENUMERABLE);
    } else if (!isUndefined(missingOwn(holder, key)) || hasOwnKey(holder, key)) {
      return true;
    }
  }
  return false;
}

function hasEnumerableKeys(object: value): boolean {
  if (isDictionary(object) || isExotic(object) || capacityOf(object) !== 0 || kindOf(object) === KIND_STRING)
    return true;
  return (loadU8(shapeOf(object), CELL_STATE) & HAS_ENUMERABLE) !== 0;
}

function opKeysOpen(v: value): value {
  const object = isNullish(v) ? opObject(0) : toObject(v);
  const keys = forInKeys(object);
  let pastProxy = isProxy(object);
  let steps: i32 = 0;
  for (let holder = getPrototype(object); !isNull(holder) && !isNullish(v); holder = nextInChain(holder, steps++)) {
    if (!hasEnumerableKeys(holder)) continue;
    const inherited = forInKeys(holder);
    for (let i: i32 = 0; i < denseLength(inherited); i++) {
      const key = elementAt(inherited, i);
      if (!isShadowed(object, holder, key) && !(pastProxy && listsKey(keys, key))) arrayPush(keys, key);
    }
    if (isProxy(holder)) pastProxy = true;
  }
  const record = newRecord(2);
  if (isPlainData(object)) storeI32(record, FOR_IN_SHAPED, loadI32(shapeOf(object), SHAPE_COUNT));
  storeValue(record, FOR_IN_OBJECT, object);
  storeValue(record, FOR_IN_KEYS, keys);
  return record;
}

/** Skips the keys that have been deleted since the loop began. */
function opKeysNext(record: value): value {
  const keys = loadValue(record, FOR_IN_KEYS);
  for (let i = loadI32(record, FOR_IN_POSITION); i < denseLength(keys); i++) {
    storeI32(record, FOR_IN_POSITION, i + 1);
    const key = elementAt(keys, i);
    const object = loadValue(record, FOR_IN_OBJECT);
    if (i < loadI32(record, FOR_IN_SHAPED) && !isDictionary(object) && loadI32(shapeOf(object), SHAPE_COUNT) > i)
      return key;
    if (isStillListed(object, key)) return keyToValue(key);
  }
  return hole;
}
