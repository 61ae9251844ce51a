// Deep equality, strict or loose, as node:assert and util.isDeepStrictEqual have it.

interface Comparison {
  strict: value;
  /** The objects that are being compared further out, on each side. A cycle leads back to them. */
  left: value;
  right: value;
}

function isDeepEqual(a: value, b: value, strict: boolean): boolean {
  return alike({ strict, left: newPlainMap(), right: newPlainMap() }, a, b);
}

function isData(v: value): boolean {
  return isObject(v) && !isCallable(v);
}

function isErrorLike(v: value): boolean {
  return hasKind(v, KIND_ERROR) || inheritsFrom(v, errorPrototype);
}

/** @recursive */
function alike(how: Comparison, a: value, b: value): boolean {
  if (sameValue(a, b)) return true;
  if (!isData(a) || !isData(b)) return !how.strict && !isData(a) && !isData(b) && opLooseEq(a, b);
  if (how.strict && !haveOneClass(a, b)) return false;
  if (taggedText(a) !== taggedText(b) || comparedKind(a) !== comparedKind(b)) return false;
  const leftPartner = plainMapGet(how.left, a);
  const rightPartner = plainMapGet(how.right, b);
  if (!isUndefined(leftPartner) || !isUndefined(rightPartner))
    return !isUndefined(leftPartner) && !isUndefined(rightPartner);
  plainMapSet(how.left, a, b);
  plainMapSet(how.right, b, a);
  const result = haveSameContents(how, a, b) && haveSameProperties(how, a, b);
  deleteEntry(how.left, a);
  deleteEntry(how.right, b);
  return result;
}

function haveOneClass(a: value, b: value): boolean {
  const maker = a.constructor;
  const decides = hasOwnKey(a, "constructor") ? isCallable(maker) && isBuiltinFunction(maker) : !isUndefined(maker);
  return decides ? maker === b.constructor : getPrototype(a) === getPrototype(b);
}

function comparedKind(v: value): i32 {
  if (isArrayOrProxy(v)) return KIND_ARRAY;
  if (isErrorLike(v)) return KIND_ERROR;
  return isProxy(v) ? KIND_OBJECT : kindOf(v);
}

/** Compares what two objects of one kind hold beside their properties. */
function haveSameContents(how: Comparison, a: value, b: value): boolean {
  const kind = comparedKind(a);
  if (kind === KIND_ARRAY) return a.length === b.length;
  if (kind === KIND_DATE || isPrimitiveWrapper(a)) return sameValue(slotOf(a, 0), slotOf(b, 0));
  if (kind === KIND_REGEXP) return a.source === b.source && a.flags === b.flags && a.lastIndex === b.lastIndex;
  if (kind === KIND_MAP || kind === KIND_SET) return sizeOf(a) === sizeOf(b) && haveSameEntries(how, a, b);
  // A typed array's elements are among its properties.
  if (kind === KIND_ARRAY_BUFFER || kind === KIND_DATA_VIEW) return haveSameBytes(a, b);
  if (kind === KIND_ERROR) {
    const same = alike(how, a.message, b.message) && alike(how, a.name, b.name) && alike(how, a.errors, b.errors);
    return same && hasOwnKey(a, "cause") === hasOwnKey(b, "cause") && alike(how, a.cause, b.cause);
  }
  // What these hold cannot be seen, so each is equal only to itself.
  return kind !== KIND_WEAK_MAP && kind !== KIND_WEAK_SET && kind !== KIND_PROMISE;
}

function haveSameBytes(a: value, b: value): boolean {
  if (sourceLength(a) !== sourceLength(b)) return false;
  for (let i: i32 = 0; i < sourceLength(a); i++)
    if (loadU8(sourceBytes(a), i) !== loadU8(sourceBytes(b), i)) return false;
  return true;
}

function haveSameProperties(how: Comparison, a: value, b: value): boolean {
  const which: i32 = KEYS_STRINGS | KEYS_ENUMERABLE | (how.strict ? KEYS_SYMBOLS : 0);
  const keys = ownKeys(b, which);
  if (denseLength(keys) !== denseLength(ownKeys(a, which))) return false;
  for (let i: i32 = 0; i < denseLength(keys); i++) {
    const key = elementAt(keys, i);
    if (!isOwnEnumerable(a, key) || !alike(how, getProperty(a, key), getProperty(b, key))) return false;
  }
  return true;
}

/** Each entry of one collection needs an entry of the other for itself alone. */
function haveSameEntries(how: Comparison, a: value, b: value): boolean {
  const left = unmatchedEntries(a, b);
  const right = unmatchedEntries(b, a);
  if (denseLength(left) !== denseLength(right)) return false;
  for (let i: i32 = 0; i < denseLength(left); i++) {
    let at: i32 = 0;
    while (at < denseLength(right) && !alike(how, elementAt(left, i), elementAt(right, at))) at++;
    if (at === denseLength(right)) return false;
    replaceElements(right, denseLength(right), at, 1, undefined);
  }
  return true;
}

/** The entries, as pairs, that the other collection does not have under the very same key. */
function unmatchedEntries(collection: value, other: value): value {
  const entries = collectionEntries(collection);
  const unmatched = newArray(0);
  const isMap = hasKind(collection, KIND_MAP);
  for (let i: i32 = 0; i < denseLength(entries); i += 2) {
    const key = elementAt(entries, i);
    const v = isMap ? elementAt(entries, i + 1) : undefined;
    // Values that are only alike are left to the search, so that nested maps are not compared once from each side.
    const matched = lookUp(other, key) !== 0 && (!isMap || sameValue(v, plainMapGet(other, key)));
    if (!matched) arrayPush(unmatched, [key, v]);
  }
  return unmatched;
}
