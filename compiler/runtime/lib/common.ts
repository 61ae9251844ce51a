// Small steps that many built-ins share.

const KIND_ITERATOR_HELPER: i32 = KIND_LIBRARY;
const KIND_ITERATOR_WRAPPER: i32 = KIND_LIBRARY + 1;
const KIND_DISPOSABLE_STACK: i32 = KIND_LIBRARY + 2;
const KIND_ASYNC_DISPOSABLE_STACK: i32 = KIND_LIBRARY + 3;
const KIND_RAW_JSON: i32 = KIND_LIBRARY + 4;

/** x held between 0 and a limit. It is never a negative zero. */
function clampTo(x: f64, limit: f64): f64 {
  if (x <= 0) return 0;
  return x < limit ? x : limit;
}

/** A position that counts from the end if it is negative, held within a length. */
function relativeIndex(position: value, length: f64, absent: f64): f64 {
  if (isUndefined(position)) return absent;
  const index = toInteger(position);
  return clampTo(index < 0 ? index + length : index, length);
}

function lastElement(list: value): value {
  return elementAt(list, denseLength(list) - 1);
}

function dropLastElement(list: value): void {
  resizeArray(list, denseLength(list) - 1);
}

/** Where a dense array holds a value, or -1. */
function positionInList(list: value, wanted: value): i32 {
  for (let i: i32 = 0; i < denseLength(list); i++) if (elementAt(list, i) === wanted) return i;
  return -1;
}

function enumerableKeys(object: value): value {
  return ownKeys(object, KEYS_STRINGS | KEYS_ENUMERABLE);
}

function deleteOrThrow(object: value, key: value): void {
  tryDelete(object, toKey(key), true);
}

/** Copies each property of `source` to `target` with the given attributes. */
function defineValues(target: value, source: value, flags: i32): void {
  const keys = ownKeys(source, KEYS_STRINGS);
  for (let i: i32 = 0; i < denseLength(keys); i++) {
    defineOwn(target, elementAt(keys, i), ownValue(source, elementAt(keys, i)), flags);
  }
}

/** Makes a global such as Math: a plain object with a tag. */
function defineNamespace(name: value, methods: value): value {
  const object = {};
  defineMethods(object, methods);
  defineTag(object, name);
  defineGlobal(name, object);
  return object;
}

/** The primitive that a method of Number, String, Boolean or Symbol was called on. */
function thisPrimitive(self: value, kind: i32, type: value, method: value): value {
  const primitive = hasKind(self, kind) ? slotOf(self, 0) : self;
  if (wrapperKind(primitive) !== kind) throwTypeError(`${type}.prototype.${method} requires that 'this' be a ${type}`);
  return primitive;
}

/** The kind of object that would wrap a primitive, or KIND_OBJECT for any other value. */
function wrapperKind(v: value): i32 {
  if (isNumber(v)) return KIND_NUMBER;
  if (isString(v)) return KIND_STRING;
  if (isSymbol(v)) return KIND_SYMBOL;
  if (isBigInt(v)) return KIND_BIG_INT;
  return isBoolean(v) ? KIND_BOOLEAN : KIND_OBJECT;
}

function isPrimitiveWrapper(v: value): boolean {
  if (hasKind(v, KIND_BIG_INT)) return true;
  return hasKind(v, KIND_NUMBER) || hasKind(v, KIND_STRING) || hasKind(v, KIND_BOOLEAN) || hasKind(v, KIND_SYMBOL);
}

/** What Number, String or Boolean gives: the primitive when called, and a wrapper for `new`. */
function primitiveOrWrapper(primitive: value, newTarget: value, prototype: value): value {
  return isUndefined(newTarget) ? primitive : wrapPrimitive(primitive, prototypeFor(newTarget, prototype));
}

// Map and Set as they are before a program can change them.
const originalMapGet: value = Map.prototype.get;
const originalMapSet: value = Map.prototype.set;
const originalSetAdd: value = Set.prototype.add;
const OriginalMap: value = Map;
const OriginalSet: value = Set;

function newPlainMap(): value {
  return new OriginalMap();
}

function newPlainSet(): value {
  return new OriginalSet();
}

function plainMapGet(map: value, key: value): value {
  return call1(originalMapGet, map, key);
}

function plainMapSet(map: value, key: value, v: value): void {
  call2(originalMapSet, map, key, v);
}

function plainSetAdd(set: value, v: value): void {
  call1(originalSetAdd, set, v);
}
