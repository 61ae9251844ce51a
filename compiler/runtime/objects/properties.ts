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
  if (isBigInt(v)) return bigintPrototype;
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

function callSetter(pair: value, key: value, receiver: value, v: value, strict: boolean): boolean {
  const setter = vectorAt(pair, 1);
  if (isUndefined(setter)) {
    return rejected(strict, `Cannot set property ${describe(key)} of ${describe(receiver)} which has only a getter`);
  }
  call1(setter, receiver, v);
  return true;
}

/** In place of flags: the search has come to an exotic object that answers for the key, and `foundAt` holds that. */
const FOUND_EXOTIC = ACCESSOR | 16;

/** Looks along a prototype chain as `ownFlags` looks in one object. */
function inheritedFlags(start: value, key: value): i32 {
  for (let holder = start; !isNull(holder); holder = prototypeOf(holder)) {
    if (isExoticKey(holder, key)) return foundInScratch(holder, FOUND_EXOTIC);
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
  if (flags === FOUND_EXOTIC) {
    const holder = loadValue(foundAt, 0);
    return methodsOf(holder).get(holder, key, receiver);
  }
  if (flags >= 0) return readFound(receiver, flags);
  return absentValue(start, key);
}

function getProperty(v: value, key: value): value {
  if (!isNumber(key)) return getNamed(v, key, KEYED_CACHE);
  if (isNullish(v)) throwNullishAccess(v, key, "read", "reading");
  if (isString(v) && asNumber(key) < stringLength(v)) return unitString(charCodeAt(v, toI32(asNumber(key))));
  return getFrom(lookupStart(v), key, v);
}

function hasProperty(object: value, key: value): boolean {
  const flags = inheritedFlags(object, key);
  if (flags === FOUND_EXOTIC) {
    const holder = loadValue(foundAt, 0);
    return methodsOf(holder).has(holder, key);
  }
  return flags >= 0 || !isUndefined(missingInherited(object, key));
}

/** @cold */
function throwNullishAccess(v: value, key: value, verb: value, action: value): never {
  const which = isObject(key) ? "" : ` (${action} '${describe(key)}')`;
  throwTypeError(`Cannot ${verb} properties of ${describe(v)}${which}`);
}

/** @cold */
function rejectReadOnly(receiver: value, key: value, strict: boolean): boolean {
  const type = opTypeof(receiver);
  return rejected(strict, `Cannot assign to read only property '${describe(key)}' of ${type} '${describe(receiver)}'`);
}

/** [[Set]]. The lookup begins at `start`, and the property ends up on `receiver`. */
function setFrom(start: value, key: value, v: value, receiver: value, strict: boolean): boolean {
  const flags = inheritedFlags(start, key);
  if (flags === FOUND_EXOTIC) {
    const holder = loadValue(foundAt, 0);
    return methodsOf(holder).set(holder, key, v, receiver, strict);
  }
  return flags < 0 ? setOnReceiver(receiver, key, v, strict) : setFound(flags, key, v, receiver, strict);
}

/** Assigns as the property that `ownFlags` has just found allows. */
function setFound(flags: i32, key: value, v: value, receiver: value, strict: boolean): boolean {
  if ((flags & ACCESSOR) !== 0) return callSetter(loadValue(foundAt, 0), key, receiver, v, strict);
  return (flags & WRITABLE) === 0 ? rejectReadOnly(receiver, key, strict) : setOnReceiver(receiver, key, v, strict);
}

function setOnReceiver(receiver: value, key: value, v: value, strict: boolean): boolean {
  if (!isObject(receiver)) {
    return rejected(
      strict,
      `Cannot create property '${describe(key)}' on ${opTypeof(receiver)} '${describe(receiver)}'`,
    );
  }
  if (isExoticKey(receiver, key)) {
    const own = getOwnProperty(receiver, key);
    if (!isUndefined(own) && !asksFor(own, WRITABLE)) return rejectReadOnly(receiver, key, strict);
    return defineOwnProperty(receiver, key, newDescriptor(v, hole, hole, PLAIN, isUndefined(own) ? PLAIN : 0), strict);
  }
  const flags = ownFlags(receiver, key);
  if (flags >= 0) {
    if ((flags & WRITABLE) === 0) return rejectReadOnly(receiver, key, strict);
    if (foundAt === SCRATCH_WORD) return assignArrayLength(receiver, v, strict);
    writeFound(receiver, key, v);
    return true;
  }
  if (isClosedTo(receiver, key) && isExtensible(receiver)) return rejectReadOnly(receiver, "length", strict);
  if (isClosedTo(receiver, key))
    return rejected(strict, `Cannot add property ${describe(key)}, object is not extensible`);
  addProperty(receiver, key, v, PLAIN);
  return true;
}

function setUncached(target: value, key: value, v: value, strict: boolean): void {
  if (isNullish(target)) throwNullishAccess(target, key, "set", "setting");
  setFrom(isString(target) ? toObject(target) : lookupStart(target), key, v, target, strict);
}

function setProperty(target: value, key: value, v: value): void {
  assignProperty(target, key, v, true);
}

function assignProperty(target: value, key: value, v: value, strict: boolean): void {
  if (isNumber(key) || !isObject(target)) {
    setUncached(target, key, v, strict);
    return;
  }
  if (loadI32(shapeOf(target), SHAPE_COUNT) >= MAX_KEYED_PROPERTIES && ownFlags(target, key) < 0) {
    expectComputedKey(target, key);
  }
  writeNamed(target, key, v, KEYED_CACHE, strict ? ACCESS_SET : ACCESS_SLOPPY);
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
  if (hasKind(v, KIND_TYPED_ARRAY)) return typedElement(v, index);
  if (isString(v) && unsignedLess(index, stringLength(v))) return unitString(charCodeAt(v, index));
  if (index >= 0 && isFastArray(v) && !inheritsElements()) return undefined;
  if (isObject(v) && hasFlag(v, OBJECT_SPARSE) && !isExotic(v)) {
    const entry = findEntry(cellAt(v, OBJECT_OVERFLOW), index);
    if (entry !== 0 && (loadI32(entry, ENTRY_DETAILS) & ACCESSOR) === 0) return loadValue(entry, ENTRY_VALUE);
  }
  return getKeySlowly(v, index);
}

/** @inline */
function opSetIndex(target: value, index: i32, v: value): void {
  assignIndex(target, index, v, true);
}

/** @inline */
function assignIndex(target: value, index: i32, v: value, strict: boolean): void {
  if (isObject(target) && unsignedLess(index, capacityOf(target)) && !isHole(elementAt(target, index))) {
    setElementAt(target, index, v);
  } else {
    setIndexSlowly(target, index, v, strict);
  }
}

/** Fills a gap or appends without looking at the prototypes, while they can have no say in it. */
function setIndexSlowly(target: value, index: i32, v: value, strict: boolean): void {
  if (hasKind(target, KIND_TYPED_ARRAY)) {
    setTypedElement(target, index, v);
    return;
  }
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
  setKeySlowly(target, index, v, strict);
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
  else setKeySlowly(target, key, v, true);
}

function setKeySlowly(target: value, key: value, v: value, strict: boolean): void {
  if (isNullish(target)) throwNullishAccess(target, key, "set", "setting");
  assignProperty(target, toKey(key), v, strict);
}

function opDefineKey(object: value, key: value, v: value): void {
  createDataProperty(object, toKey(key), v);
}

function opDelete(target: value, name: value): boolean {
  return tryDelete(toObject(target), toKey(name), true);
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
  assignThroughSuper(home, key, receiver, v, true);
}

function assignThroughSuper(home: value, key: value, receiver: value, v: value, strict: boolean): void {
  const start = prototypeOf(home);
  if (isNull(start)) throwNullishAccess(start, key, "set", "setting");
  setFrom(start, toKey(key), v, receiver, strict);
}

function checkGlobal(name: value): void {
  if (!hasProperty(globalObject, name)) throwError(referenceErrorPrototype, `${name} is not defined`);
}

function opBuiltinFind(name: value): value {
  return getProperty(globalObject, name);
}

function opBuiltinSet(name: value, v: value): void {
  checkGlobal(name);
  setUncached(globalObject, name, v, true);
}

/** The value of an own data property, or undefined. It runs no program code. */
function ownData(object: value, key: value): value {
  const flags = ownFlags(object, key);
  return flags >= 0 && (flags & ACCESSOR) === 0 ? ownValue(object, key) : undefined;
}
