// Reading and writing properties as the language defines it, and the operations with computed keys.

/** Converts any value to a key. @inline */
function toKey(v: value): value {
  return isString(v) && hasFlag(v, STRING_KEY) ? v : convertToKey(v);
}

function convertToKey(v: value): value {
  if (isNumber(v)) {
    const index = unsignedToF64(opToInt32(asNumber(v)));
    if (index === asNumber(v) && index <= MAX_INDEX) return index;
  }
  const primitive = opToKey(v);
  if (isSymbol(primitive)) return primitive;
  const flat = flatten(toStringValue(primitive));
  const index = parseIndex(flat);
  if (index >= 0) return index;
  return intern(flat);
}

function keyToValue(key: value): value {
  return isNumber(key) ? toStringValue(key) : key;
}

/** @inline */
function opToKey(v: value): value {
  return isObject(v) ? toPrimitive(v, "string") : v;
}

/** The object at which a lookup starts, for a value that is neither `null` nor `undefined`. */
function lookupStart(v: value): value {
  if (isObject(v)) return v;
  if (isString(v)) return stringPrototype;
  if (isNumber(v)) return numberPrototype;
  return isSymbol(v) ? symbolPrototype : booleanPrototype;
}

/** Reads the property that `ownFlags` has just found, through its getter if it has one. */
function readFound(receiver: value, flags: i32): value {
  const v = loadValue(foundAt, 0);
  return (flags & ACCESSOR) === 0 ? v : callGetter(v, receiver);
}

function callGetter(pair: value, receiver: value): value {
  const getter = vectorAt(pair, 0);
  return isUndefined(getter) ? undefined : call0(getter, receiver);
}

function callSetter(pair: value, key: value, receiver: value, v: value): void {
  const setter = vectorAt(pair, 1);
  if (isUndefined(setter)) {
    throwTypeError(`Cannot set property ${describe(key)} of ${describe(receiver)} which has only a getter`);
  }
  call1(setter, receiver, v);
}

/** Looks along a prototype chain as `ownFlags` looks in one object. */
function inheritedFlags(start: value, key: value): i32 {
  for (let holder = start; !isNull(holder); holder = prototypeOf(holder)) {
    const flags = ownFlags(holder, key);
    if (flags >= 0) return flags;
  }
  return -1;
}

/** The value of an own or inherited data property, found without running any code. */
function peekProperty(object: value, key: value): value {
  const flags = inheritedFlags(object, key);
  return flags < 0 || (flags & ACCESSOR) !== 0 ? undefined : loadValue(foundAt, 0);
}

function getFrom(start: value, key: value, receiver: value): value {
  const flags = inheritedFlags(start, key);
  if (flags >= 0) return readFound(receiver, flags);
  refuseIfMissing(start, key);
  return undefined;
}

function getProperty(v: value, key: value): value {
  if (!isNumber(key)) return getNamed(v, key, KEYED_CACHE);
  if (isNullish(v)) throwNullishAccess(v, key, "read", "reading");
  if (isString(v) && asNumber(key) < stringLength(v)) return unitString(charCodeAt(v, toI32(asNumber(key))));
  return getFrom(lookupStart(v), key, v);
}

function hasProperty(object: value, key: value): boolean {
  if (inheritedFlags(object, key) >= 0) return true;
  refuseIfMissing(object, key);
  return false;
}

/** @cold */
function throwNullishAccess(v: value, key: value, verb: value, action: value): never {
  const which = isObject(key) ? "" : ` (${action} '${describe(key)}')`;
  throwTypeError(`Cannot ${verb} properties of ${describe(v)}${which}`);
}

/** @cold */
function throwReadOnly(receiver: value, key: value): never {
  const type = isCallable(receiver) ? "function" : opTypeof(receiver);
  throwTypeError(`Cannot assign to read only property '${describe(key)}' of ${type} '${describe(receiver)}'`);
}

/** @cold */
function throwUndeletable(object: value, key: value): never {
  throwTypeError(`Cannot delete property '${describe(key)}' of ${describe(object)}`);
}

/** Assigns as strict code does. The lookup begins at `start`, and the property ends up on `receiver`. */
function setFrom(start: value, key: value, v: value, receiver: value): void {
  for (let holder = start; !isNull(holder); holder = prototypeOf(holder)) {
    const flags = ownFlags(holder, key);
    if (flags < 0) continue;
    if ((flags & ACCESSOR) !== 0) {
      callSetter(loadValue(foundAt, 0), key, receiver, v);
      return;
    }
    if ((flags & WRITABLE) === 0) throwReadOnly(receiver, key);
    break;
  }
  if (!isObject(receiver)) {
    throwTypeError(`Cannot create property '${describe(key)}' on ${opTypeof(receiver)} '${describe(receiver)}'`);
  }
  const own = ownFlags(receiver, key);
  if (own >= 0) {
    if ((own & WRITABLE) === 0) throwReadOnly(receiver, key);
    writeFound(receiver, key, v);
    return;
  }
  refuseIfPrototypeKey(start, key);
  checkExtensible(receiver, key);
  addProperty(receiver, key, v, PLAIN);
}

function setUncached(target: value, key: value, v: value): void {
  if (isNullish(target)) throwNullishAccess(target, key, "set", "setting");
  setFrom(isString(target) ? toObject(target) : lookupStart(target), key, v, target);
}

function setProperty(target: value, key: value, v: value): void {
  if (isNumber(key) || !isObject(target)) {
    setUncached(target, key, v);
    return;
  }
  if (loadI32(shapeOf(target), SHAPE_COUNT) >= MAX_KEYED_PROPERTIES && ownFlags(target, key) < 0) {
    expectComputedKey(target, key);
  }
  writeNamed(target, key, v, KEYED_CACHE, ACCESS_SET);
}

/** @inline */
function opGetIndex(v: value, index: i32): value {
  if (isObject(v) && unsignedLess(index, capacityOf(v))) {
    const element = elementAt(v, index);
    if (!isHole(element)) return element;
  }
  return getIndexSlowly(v, index);
}

function getIndexSlowly(v: value, index: i32): value {
  if (isString(v) && unsignedLess(index, stringLength(v))) return unitString(charCodeAt(v, index));
  if (index >= 0 && isFastArray(v) && !inheritsElements()) return undefined;
  if (isObject(v) && hasFlag(v, OBJECT_SPARSE)) {
    const entry = findEntry(cellAt(v, OBJECT_OVERFLOW), index);
    if (entry !== 0 && (loadI32(entry, ENTRY_DETAILS) & ACCESSOR) === 0) return loadValue(entry, ENTRY_VALUE);
  }
  return getKeySlowly(v, index);
}

/** @inline */
function opSetIndex(target: value, index: i32, v: value): void {
  if (isObject(target) && unsignedLess(index, capacityOf(target)) && !isHole(elementAt(target, index))) {
    setElementAt(target, index, v);
  } else {
    setIndexSlowly(target, index, v);
  }
}

/** Fills a gap or appends without looking at the prototypes, while they can have no say in it. */
function setIndexSlowly(target: value, index: i32, v: value): void {
  if (isFastArray(target) && !inheritsElements()) {
    if (index === denseLength(target)) {
      arrayPush(target, v);
      return;
    }
    if (unsignedLess(index, denseLength(target))) {
      setElementAt(target, index, v);
      return;
    }
  }
  setKeySlowly(target, index, v);
}

/** @inline */
function opGetKey(v: value, key: value): value {
  // Any other value is a NaN when read as a double, and so equals no integer.
  const x = asNumber(key);
  const index = toI32(x);
  return toF64(index) === x ? opGetIndex(v, index) : getKeySlowly(v, key);
}

function getKeySlowly(v: value, key: value): value {
  if (isNullish(v)) throwNullishAccess(v, key, "read", "reading");
  return getProperty(v, toKey(key));
}

/** @inline */
function opSetKey(target: value, key: value, v: value): void {
  const x = asNumber(key);
  const index = toI32(x);
  if (toF64(index) === x) opSetIndex(target, index, v);
  else setKeySlowly(target, key, v);
}

function setKeySlowly(target: value, key: value, v: value): void {
  if (isNullish(target)) throwNullishAccess(target, key, "set", "setting");
  setProperty(target, toKey(key), v);
}

function opDefineKey(object: value, key: value, v: value): void {
  createDataProperty(object, toKey(key), v);
}

function opDelete(target: value, name: value): boolean {
  const object = toObject(target);
  const key = toKey(name);
  if (!deleteProperty(object, key)) throwUndeletable(object, key);
  return true;
}

function opIn(key: value, object: value): boolean {
  if (!isObject(object)) {
    throwTypeError(`Cannot use 'in' operator to search for '${describe(key)}' in ${describe(object)}`);
  }
  return hasProperty(object, toKey(key));
}

/** @inline */
function opCheckObject(v: value): void {
  if (isNullish(v)) throwNotDestructurable(v);
}

/** @cold */
function throwNotDestructurable(v: value): never {
  throwTypeError(`Cannot destructure '${describe(v)}' as it is ${describe(v)}.`);
}

function opSuperGet(home: value, key: value, receiver: value): value {
  const start = prototypeOf(home);
  if (isNull(start)) throwNullishAccess(start, key, "read", "reading");
  const name = toKey(key);
  return isNumber(name) ? getFrom(start, name, receiver) : getShared(start, name, receiver, KEYED_CACHE);
}

function opSuperSet(home: value, key: value, receiver: value, v: value): void {
  const start = prototypeOf(home);
  if (isNull(start)) throwNullishAccess(start, key, "set", "setting");
  setFrom(start, toKey(key), v, receiver);
}

function checkGlobal(name: value): void {
  if (!hasProperty(globalObject, name)) throwError(referenceErrorPrototype, `${name} is not defined`);
}

function opBuiltinFind(name: value): value {
  return getProperty(globalObject, name);
}

function opBuiltinSet(name: value, v: value): void {
  checkGlobal(name);
  setUncached(globalObject, name, v);
}
