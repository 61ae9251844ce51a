// Inline caches. Each instruction remembers the last two shapes that it saw, and behind those stands one
// shared cache by shape and key, which serves the sites that see many shapes.
//
// Nothing in a cache is checked against a version. All caches are emptied whenever a watched object changes
// its shape. An object is watched once a cache depends on a property that it has or lacks for the sake of
// an object that inherits from it. Caches keep nothing alive: a collection drops what names a dead shape.

// An instruction's cache.
const SITE_SHAPE = 0;
const SITE_OFFSET = 4;
/** For a read, a PLACE_ that is also the mask for the object's address. For a write, the new shape. */
const SITE_EXTRA = 8;
/** The next cache that is not empty. */
const SITE_NEXT = 12;
const SITE_KEY = 16;
/** Where the shape, offset and extra of the entry before the last are. */
const SITE_OLDER = 20;

// An entry of the shared cache starts as a site does.
/** The key's address plus, for a write, an ACCESS_. */
const SHARED_KEY = 12;

const ACCESS_SET = 1;
const ACCESS_DEFINE = 2;
/** An assignment that fails without an error. */
const ACCESS_SLOPPY = 3;

// What the offset of a read means.
const PLACE_OWN = -1;
const PLACE_ADDRESS = 0;
const PLACE_OVERFLOW = 1;
/** It is the address of an accessor pair. */
const PLACE_GETTER = 2;

/** In place of the new shape of a write: the offset is the address of an accessor pair. */
const THROUGH_SETTER = 0;

let filledSites: ptr = 0;

function emptySite(site: ptr): void {
  storeI32(site, SITE_SHAPE, 0);
  storeI32(site + SITE_OLDER, SITE_SHAPE, 0);
}

function forgetCaches(): void {
  for (let site = filledSites; site !== 0; site = loadI32(site, SITE_NEXT)) emptySite(site);
  filledSites = 0;
  memFill(SHARED_CACHE, 0, SHARED_CACHE_BYTES);
}

/** A live shape keeps alive all else that an entry points to, but for the shape that a write leads to. */
function namesLiveShapes(entry: ptr): boolean {
  return isLive(loadI32(entry, SITE_SHAPE)) && isLive(loadI32(entry, SITE_EXTRA));
}

/** The collector calls this when it has marked. @upcall */
function sweepCaches(): void {
  // Under stress the list would be walked at every allocation, so it is mostly kept short.
  if (stressed && (collections & 15) !== 0) forgetCaches();
  let site = filledSites;
  filledSites = 0;
  while (site !== 0) {
    const next = loadI32(site, SITE_NEXT);
    if (loadI32(site + SITE_OLDER, SITE_SHAPE) !== 0 && !namesLiveShapes(site + SITE_OLDER))
      storeI32(site + SITE_OLDER, SITE_SHAPE, 0);
    if (namesLiveShapes(site)) listSite(site);
    else emptySite(site);
    site = next;
  }
  memFill(SHARED_CACHE, 0, SHARED_CACHE_BYTES);
}

/** @inline */
function listSite(site: ptr): void {
  storeI32(site, SITE_NEXT, filledSites);
  filledSites = site;
}

/** @inline */
function fillEntry(entry: ptr, shape: ptr, offset: i32, extra: i32): void {
  storeI32(entry, SITE_SHAPE, shape);
  storeI32(entry, SITE_OFFSET, offset);
  storeI32(entry, SITE_EXTRA, extra);
}

/** @inline */
function fillSite(site: ptr, shape: ptr, offset: i32, extra: i32): void {
  const last = loadI32(site, SITE_SHAPE);
  if (last === 0) listSite(site);
  else fillEntry(site + SITE_OLDER, last, loadI32(site, SITE_OFFSET), loadI32(site, SITE_EXTRA));
  fillEntry(site, shape, offset, extra);
}

/** @inline */
function sharedEntry(shape: ptr, access: i32): ptr {
  return SHARED_CACHE + ((((shape ^ (access << 3)) * 0x2c92_77b5) >>> 16) & (SHARED_CACHE_BYTES - 16));
}

function fillShared(shape: ptr, access: i32, offset: i32, extra: i32): void {
  const entry = sharedEntry(shape, access);
  fillEntry(entry, shape, offset, extra);
  storeI32(entry, SHARED_KEY, access);
}

/** @inline */
function siteMatches(site: ptr, v: value): boolean {
  return isObject(v) && shapeOf(v) === loadI32(site, SITE_SHAPE);
}

/** @inline */
function opGet(v: value, key: value, site: ptr): value {
  if (siteMatches(site, v)) return readThroughSite(address(v), site);
  return getThroughOlder(v, key, site);
}

function getThroughOlder(v: value, key: value, site: ptr): value {
  return siteMatches(site + SITE_OLDER, v) ? readThroughSite(address(v), site + SITE_OLDER) : getNamed(v, key, site);
}

/** @inline */
function readThroughSite(object: ptr, site: ptr): value {
  return loadValue(object & loadI32(site, SITE_EXTRA), loadI32(site, SITE_OFFSET));
}

/** @inline */
function opLength(v: value, site: ptr): value {
  if (isArray(v)) return arrayLength(v);
  if (isString(v)) return stringLength(v);
  return getNamed(v, "length", site);
}

function getNamed(v: value, key: value, site: ptr): value {
  if (isObject(v)) return getShared(v, key, v, site);
  if (isString(v) && !sameBits(key, "length")) return getShared(stringPrototype, key, v, site);
  return getOfPrimitive(v, key);
}

/** @cold */
function getOfPrimitive(v: value, key: value): value {
  if (isNullish(v)) throwNullishAccess(v, key, "read", "reading");
  return isString(v) ? stringLength(v) : getShared(lookupStart(v), key, v, KEYED_CACHE);
}

/** Reads through the shared cache. @inline */
function getShared(start: value, key: value, receiver: value, site: ptr): value {
  const shape = shapeOf(start);
  const entry = sharedEntry(shape, address(key));
  if (loadI32(entry, SITE_SHAPE) !== shape || loadI32(entry, SHARED_KEY) !== address(key)) {
    return getAndCache(start, key, receiver);
  }
  const offset = loadI32(entry, SITE_OFFSET);
  const place = loadI32(entry, SITE_EXTRA);
  if (place <= PLACE_ADDRESS) {
    fillSite(site, shape, offset, place);
    return loadValue(address(start) & place, offset);
  }
  if (place === PLACE_OVERFLOW) return loadValue(loadI32(start, OBJECT_OVERFLOW), offset);
  return callGetter(loadValue(offset, 0), receiver);
}

/** @cold */
function getAndCache(start: value, key: value, receiver: value): value {
  if (isExoticKey(start, key)) return getFrom(start, key, receiver);
  let flags = ownFlags(start, key);
  if (flags >= 0) {
    if (foundShape !== 0 && (flags & ACCESSOR) === 0) {
      const offset = loadI32(foundShape, SHAPE_OFFSET);
      if (offset >= 0) fillShared(shapeOf(start), address(key), offset, PLACE_OWN);
      else if ((traitsOf(start) & TRAIT_UNIQUE) !== 0) fillShared(shapeOf(start), address(key), foundAt, PLACE_ADDRESS);
      else fillShared(shapeOf(start), address(key), ~offset, PLACE_OVERFLOW);
    }
    return readFound(receiver, flags);
  }
  // Nothing is cached about a dictionary, but what it inherits may be.
  const prototype = prototypeOf(start);
  if (isDictionary(start) && isObject(prototype) && !isDictionary(prototype) && !hasFlag(key, STRING_MISSING)) {
    return getShared(prototype, key, receiver, KEYED_CACHE);
  }
  flags = inheritedFlags(prototype, key);
  if (flags === FOUND_EXOTIC) return getFrom(prototype, key, receiver);
  if (flags < 0) {
    if (!isUndefined(missingInherited(start, key))) return absentValue(start, key);
    if (watchPrototypes(start)) fillShared(shapeOf(start), address(key), ABSENT_WORD, PLACE_ADDRESS);
    return undefined;
  }
  if (foundShape !== 0 && watchPrototypes(start)) {
    fillShared(shapeOf(start), address(key), foundAt, (flags & ACCESSOR) === 0 ? PLACE_ADDRESS : PLACE_GETTER);
  }
  return readFound(receiver, flags);
}

/** Watches all that an object inherits from, and reports whether a cache may rely on their shapes. */
function watchPrototypes(object: value): boolean {
  return !isDictionary(object) && watchChain(prototypeOf(object));
}

function watchChain(first: value): boolean {
  for (let holder = first; !isNull(holder); holder = prototypeOf(holder)) {
    if (isDictionary(holder)) return false;
    setFlag(holder, OBJECT_WATCHED);
  }
  return true;
}

/** @inline */
function writeThroughSite(object: value, v: value, site: ptr): void {
  storeValue(object, loadI32(site, SITE_OFFSET), v);
  storeI32(object, OBJECT_SHAPE, loadI32(site, SITE_EXTRA));
}

/** @inline */
function opSet(target: value, key: value, v: value, site: ptr): void {
  if (siteMatches(site, target)) writeThroughSite(target, v, site);
  else writeThroughOlder(target, key, v, site, ACCESS_SET);
}

/** @inline */
function opDefine(object: value, key: value, v: value, site: ptr): void {
  if (siteMatches(site, object)) writeThroughSite(object, v, site);
  else writeThroughOlder(object, key, v, site, ACCESS_DEFINE);
}

function writeThroughOlder(target: value, key: value, v: value, site: ptr, access: i32): void {
  if (siteMatches(site + SITE_OLDER, target)) writeThroughSite(target, v, site + SITE_OLDER);
  else writeNamed(target, key, v, site, access);
}

/** Assigns or defines through the shared cache. */
function writeNamed(target: value, key: value, v: value, site: ptr, access: i32): void {
  if (!isObject(target)) {
    setUncached(target, key, v, access !== ACCESS_SLOPPY);
    return;
  }
  const shape = shapeOf(target);
  const entry = sharedEntry(shape, address(key) + access);
  if (loadI32(entry, SITE_SHAPE) !== shape || loadI32(entry, SHARED_KEY) !== address(key) + access) {
    writeAndCache(target, key, v, access);
    return;
  }
  const offset = loadI32(entry, SITE_OFFSET);
  const next = loadI32(entry, SITE_EXTRA);
  if (next === THROUGH_SETTER) {
    callSetter(loadValue(offset, 0), key, target, v, access !== ACCESS_SLOPPY);
  } else if (offset >= 0) {
    fillSite(site, shape, offset, next);
    writeThroughSite(target, v, site);
  } else if (next === shape) {
    storeValue(loadI32(target, OBJECT_OVERFLOW), ~offset, v);
  } else {
    growIntoShape(target, makeValue(TAG_CELL, next), v);
  }
}

/** @cold */
function writeAndCache(object: value, key: value, v: value, access: i32): void {
  const flags: i32 = isExoticKey(object, key) ? FOUND_EXOTIC : ownFlags(object, key);
  const assignable = flags >= 0 && (flags & WRITABLE) !== 0 && access !== ACCESS_DEFINE;
  if (assignable && foundAt === SCRATCH_WORD) {
    assignArrayLength(object, v, access === ACCESS_SET);
  } else if (flags === PLAIN || assignable) {
    // A function must hear of each change to its `prototype`.
    if (foundShape !== 0 && !sameBits(key, "prototype")) {
      fillShared(shapeOf(object), address(key) + access, loadI32(foundShape, SHAPE_OFFSET), shapeOf(object));
    }
    writeFound(object, key, v);
  } else if (flags < 0 && canAddPlainly(object, key, access)) {
    addProperty(object, key, v, PLAIN);
    if ((traitsOf(object) & TRAIT_PROTOTYPE) !== 0 || !watchPrototypes(object)) return;
    const shape = shapeOf(object);
    fillShared(loadI32(shape, SHAPE_PARENT), address(key) + access, loadI32(shape, SHAPE_OFFSET), shape);
  } else if (access !== ACCESS_DEFINE) {
    if (flags < 0) cacheInheritedSetter(object, key, access);
    setUncached(object, key, v, access === ACCESS_SET);
  } else {
    createDataProperty(object, key, v);
  }
}

function cacheInheritedSetter(object: value, key: value, access: i32): void {
  const flags = inheritedFlags(prototypeOf(object), key);
  if (flags < 0 || flags === FOUND_EXOTIC || (flags & ACCESSOR) === 0 || !watchPrototypes(object)) return;
  fillShared(shapeOf(object), address(key) + access, foundAt, THROUGH_SETTER);
}

function canAddPlainly(object: value, key: value, access: i32): boolean {
  if ((traitsOf(object) & TRAIT_FIXED) !== 0) return false;
  if (access === ACCESS_DEFINE) return true;
  const inherited = inheritedFlags(prototypeOf(object), key);
  return inherited < 0 || (inherited & WRITABLE) !== 0;
}

/** @inline */
function opBuiltin(name: value, site: ptr): value {
  if (loadI32(site, SITE_SHAPE) !== 0) return loadValue(loadI32(site, SITE_OFFSET), 0);
  return readGlobal(name, site);
}

/** @cold */
function readGlobal(name: value, site: ptr): value {
  checkGlobal(name);
  const flags = ownFlags(globalObject, name);
  if (flags >= 0 && (flags & ACCESSOR) === 0 && foundShape !== 0) {
    setFlag(globalObject, OBJECT_WATCHED);
    fillSite(site, shapeOf(globalObject), foundAt, PLACE_ADDRESS);
  }
  return getFrom(globalObject, name, globalObject);
}

/** A class that is evaluated twice has two private names at one site. @inline */
function privateSiteMatches(site: ptr, v: value, key: value): boolean {
  return siteMatches(site, v) && loadI32(site, SITE_KEY) === address(key);
}

/** @inline */
function opPrivateGet(v: value, key: value, site: ptr): value {
  if (privateSiteMatches(site, v, key)) return loadValue(v, loadI32(site, SITE_OFFSET));
  return loadValue(findPrivate(v, key, site, false), 0);
}

/** @inline */
function opPrivateSet(target: value, key: value, v: value, site: ptr): void {
  if (privateSiteMatches(site, target, key)) storeValue(target, loadI32(site, SITE_OFFSET), v);
  else storeValue(findPrivate(target, key, site, true), 0, v);
}

/** @cold */
function findPrivate(v: value, key: value, site: ptr, writing: boolean): ptr {
  if (isNullish(v)) throwNullishAccess(v, key, writing ? "set" : "read", writing ? "setting" : "reading");
  if (!isObject(v) || ownFlags(v, key) < 0) {
    const action = writing ? `write private member ${describe(key)} to` : `read private member ${describe(key)} from`;
    throwTypeError(`Cannot ${action} an object whose class did not declare it`);
  }
  if (foundShape !== 0) fillPrivateSite(site, key, shapeOf(v), foundShape);
  return foundAt;
}

function fillPrivateSite(site: ptr, key: value, shape: ptr, adder: ptr): void {
  if (loadI32(adder, SHAPE_OFFSET) < 0) return;
  fillSite(site, shape, loadI32(adder, SHAPE_OFFSET), adder);
  storeI32(site, SITE_KEY, address(key));
}

/** @inline */
function opPrivateDefine(object: value, key: value, v: value, site: ptr): void {
  if (privateSiteMatches(site, object, key)) writeThroughSite(object, v, site);
  else addPrivate(object, key, v, site);
}

/** @cold */
function addPrivate(object: value, key: value, v: value, site: ptr): void {
  if (ownFlags(object, key) >= 0) throwTypeError(`Cannot initialize ${describe(key)} twice on the same object`);
  addProperty(object, key, v, WRITABLE);
  if ((traitsOf(object) & (TRAIT_PROTOTYPE | TRAIT_DICTIONARY)) !== 0) return;
  fillPrivateSite(site, key, loadI32(shapeOf(object), SHAPE_PARENT), shapeOf(object));
}

function opPrivateHas(v: value, key: value): boolean {
  if (!isObject(v)) throwTypeError(`Cannot use 'in' operator to search for '${describe(key)}' in ${describe(v)}`);
  return ownFlags(v, key) >= 0;
}
