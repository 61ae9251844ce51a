// Objects, as the pass `shapes` tests, reads and makes them. Nothing here runs a program's code.

/** @inline */
function opHasShape(v: value, first: i32, count: i32): boolean {
  return likely(isObject(v)) && unsignedLess(loadI32(shapeOf(v), SHAPE_NODE) - first, count);
}

/** @inline */
function opFieldLoad(index: i32, object: value, _key: ptr): value {
  return slotOf(object, index);
}

/** @inline */
function opFieldStore(index: i32, object: value, v: value, _key: ptr): void {
  setSlot(object, index, v);
}

/** @inline */
function opObjectNew(count: i32, shape: value): value {
  const root = makeValue(TAG_CELL, loadI32(shape, SHAPE_ROOT));
  if (loadI32(root, ROOT_TRIALS) !== 0) countTrial(root);
  const object = objectWithShape(shape, KIND_OBJECT, loadI32(root, ROOT_SIZE));
  for (let i: i32 = 0; i < count; i++) setSlot(object, i, undefined);
  return object;
}

/** @inline */
function shapeLedTo(entry: ptr): value {
  return makeValue(TAG_CELL, loadI32(entry, SITE_EXTRA));
}

/** @inline */
function opShapeLiteral(room: i32, keys: ptr, site: ptr): value {
  if (loadI32(site, SITE_SHAPE) !== 0) return shapeLedTo(site);
  return buildShape(vectorAt(literalShapes, room), keys, site, false);
}

/** @inline */
function opShapeInstance(newTarget: value, keys: ptr, site: ptr): value {
  const root = loadI32(newTarget, FUNCTION_INSTANCE_SHAPE);
  if (!likely(root !== 0)) return hole;
  if (root === loadI32(site, SITE_SHAPE)) return shapeLedTo(site);
  if (root === loadI32(site + SITE_OLDER, SITE_SHAPE)) return shapeLedTo(site + SITE_OLDER);
  return findInstanceWith(makeValue(TAG_CELL, root), keys, site);
}

/** A base class's constructor sees a root for each of its subclasses, so the shared cache stands behind it. @cold */
function findInstanceWith(root: value, keys: ptr, site: ptr): value {
  // The address of a text is that of no key, so these entries are not mistaken for a property's.
  const entry = sharedEntry(address(root), keys);
  if (loadI32(entry, SITE_SHAPE) === address(root) && loadI32(entry, SHARED_KEY) === keys) return shapeLedTo(entry);
  const shape = buildShape(root, keys, site, true);
  if (!isHole(shape)) fillShared(address(root), keys, 0, address(shape));
  return shape;
}

/**
 * The shape that a root comes to with some keys, or a hole if one would not be in the cell. If they are
 * `assigned`, it is a hole too where a prototype has a say in that.
 * @cold
 */
function buildShape(root: value, keys: ptr, site: ptr, assigned: boolean): value {
  const names = textToString(keys);
  const prototype = loadValue(root, SHAPE_PROTOTYPE);
  let shape = root;
  let from: i32 = 0;
  for (let at: i32 = 0; at <= stringLength(names); at++) {
    if (at < stringLength(names) && unitAt(names, at) !== 32) continue;
    const key = intern(substring(names, from, at));
    from = at + 1;
    if (assigned && !allowsAdding(prototype, key)) return hole;
    shape = childShape(shape, key, PLAIN);
    if (loadI32(shape, SHAPE_OFFSET) !== OBJECT_SLOTS + ((loadI32(shape, SHAPE_COUNT) - 1) << 3)) return hole;
  }
  if (assigned && !watchChain(prototype)) return hole;
  fillSite(site, address(root), 0, address(shape));
  return shape;
}

/** Whether an assignment to an object that lacks a key would just add it, given the object's prototype. */
function allowsAdding(prototype: value, key: value): boolean {
  for (let holder = prototype; !isNull(holder); holder = prototypeOf(holder)) {
    if (!showsAll(shapeOf(holder), key)) return false;
    const adder = shapeWithKey(shapeOf(holder), key);
    if (adder !== 0) return (loadI32(adder, SHAPE_DETAILS) & WRITABLE) !== 0;
  }
  return true;
}

/** @inline */
function opPeek(entries: i32, v: value, key: value, site: ptr): value {
  if (!likely(isObject(v))) return hole;
  return peekAt(entries, address(v), shapeOf(v), key, site);
}

/** @inline */
function opPeekShape(shape: value, key: value, site: ptr): value {
  return peekAt(1, 0, address(shape), key, site);
}

/** `object` is zero if the shape is known to lack the key. @inline */
function peekAt(entries: i32, object: ptr, shape: ptr, key: value, site: ptr): value {
  if (shape === loadI32(site, SITE_SHAPE)) return readThroughSite(object, site);
  if (entries > 1 && shape === loadI32(site + SITE_OLDER, SITE_SHAPE))
    return readThroughSite(object, site + SITE_OLDER);
  return peekShared(entries, object, shape, key, site);
}

/** A site with many shapes comes here all the time. Each call is the last thing done, so no register is saved. @cold */
function peekShared(entries: i32, object: ptr, shape: ptr, key: value, site: ptr): value {
  const entry = sharedEntry(shape, address(key));
  if (isEntryFor(entry, shape, key)) return readShared(entries, object, shape, entry, site);
  return peekAfresh(entries, object, shape, key, site);
}

/** @cold */
function peekAfresh(entries: i32, object: ptr, shape: ptr, key: value, site: ptr): value {
  if (!lookUpQuietly(object, shape, key)) return hole;
  return readShared(entries, object, shape, sharedEntry(shape, address(key)), site);
}

/** @cold */
function readShared(entries: i32, object: ptr, shape: ptr, entry: ptr, site: ptr): value {
  const place = loadI32(entry, SITE_EXTRA);
  if (place === PLACE_GETTER) return hole;
  if (place === PLACE_OVERFLOW) return loadValue(loadI32(object, OBJECT_OVERFLOW), loadI32(entry, SITE_OFFSET));
  // A site that sees many shapes would only lose by taking in each of them.
  const wanted = entries === 1 || loadI32(site + SITE_OLDER, SITE_SHAPE) === 0;
  if (wanted) fillSite(site, shape, loadI32(entry, SITE_OFFSET), place);
  return readThroughSite(object, entry);
}

/** The getter that an object inherits, or a hole. @inline */
function opPeekGetter(v: value, key: value, site: ptr): value {
  if (!likely(isObject(v))) return hole;
  if (shapeOf(v) !== loadI32(site, SITE_SHAPE) && !findGetter(v, key, site)) return hole;
  const getter = vectorAt(loadValue(loadI32(site, SITE_OFFSET), 0), 0);
  return isUndefined(getter) ? hole : getter;
}

/** @cold */
function findGetter(object: value, key: value, site: ptr): boolean {
  const entry = sharedEntry(shapeOf(object), address(key));
  if (!isEntryFor(entry, shapeOf(object), key) && !lookUpQuietly(address(object), shapeOf(object), key)) return false;
  if (loadI32(entry, SITE_EXTRA) !== PLACE_GETTER) return false;
  fillSite(site, shapeOf(object), loadI32(entry, SITE_OFFSET), PLACE_GETTER);
  return true;
}

/** @inline */
function isEntryFor(entry: ptr, shape: ptr, key: value): boolean {
  return loadI32(entry, SITE_SHAPE) === shape && loadI32(entry, SHARED_KEY) === address(key);
}

/** Whether all of an object's named properties are in its shape, with no more to be made or to be refused. */
function showsAll(shape: ptr, key: value): boolean {
  const kind = loadI32(loadI32(shape, SHAPE_ROOT), SHAPE_DETAILS) & 0xff;
  // A typed array is exotic only for numeric keys, and those start with a digit, a sign, I or N.
  const isOrdinaryKey =
    kind === KIND_TYPED_ARRAY && (!isString(key) || (stringLength(key) > 0 && unitAt(key, 0) >= 97));
  const hasOwnWays =
    (loadU8(shape, CELL_FLAGS) & (isOrdinaryKey ? TRAIT_DICTIONARY : TRAIT_DICTIONARY | TRAIT_EXOTIC)) !== 0;
  const isLazy = sameBits(key, "length") || sameBits(key, "name") || sameBits(key, "prototype");
  return !hasOwnWays && !(isLazy && kind !== KIND_OBJECT);
}

/** Fills the shared cache as `getAndCache` does, but with nothing that could collect. @cold */
function lookUpQuietly(object: ptr, shape: ptr, key: value): boolean {
  if (!showsAll(shape, key)) return false;
  const own = shapeWithKey(shape, key);
  if (own !== 0) return shareOwn(object, shape, own);
  const first = loadValue(shape, SHAPE_PROTOTYPE);
  if (!watchChain(first)) return false;
  for (let holder = first; !isNull(holder); holder = prototypeOf(holder)) {
    if (!showsAll(shapeOf(holder), key)) return false;
    const adder = shapeWithKey(shapeOf(holder), key);
    if (adder === 0) continue;
    const place: i32 = (loadI32(adder, SHAPE_DETAILS) & ACCESSOR) !== 0 ? PLACE_GETTER : PLACE_ADDRESS;
    fillShared(shape, address(key), propertyAddress(holder, loadI32(adder, SHAPE_OFFSET)), place);
    return true;
  }
  if (hasFlag(key, STRING_MISSING)) return false;
  fillShared(shape, address(key), ABSENT_WORD, PLACE_ADDRESS);
  return true;
}

function shareOwn(object: ptr, shape: ptr, adder: ptr): boolean {
  if ((loadI32(adder, SHAPE_DETAILS) & ACCESSOR) !== 0) return false;
  const key = loadI32(adder, SHAPE_KEY);
  const offset = loadI32(adder, SHAPE_OFFSET);
  if (offset >= 0) fillShared(shape, key, offset, PLACE_OWN);
  else if ((loadU8(shape, CELL_FLAGS) & TRAIT_UNIQUE) === 0) fillShared(shape, key, ~offset, PLACE_OVERFLOW);
  else fillShared(shape, key, loadI32(object, OBJECT_OVERFLOW) + ~offset, PLACE_ADDRESS);
  return true;
}

/** @inline */
function opGlobalObject(): value {
  return globalObject;
}

/** @inline */
function opStringPrototype(): value {
  return stringPrototype;
}
