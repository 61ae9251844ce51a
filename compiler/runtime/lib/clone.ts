// structuredClone.

const clonedErrorPrototypes: value = newObject(null);
for (const prototype of [
  evalErrorPrototype,
  rangeErrorPrototype,
  referenceErrorPrototype,
  syntaxErrorPrototype,
  typeErrorPrototype,
  uriErrorPrototype,
]) {
  clonedErrorPrototypes[prototype.name] = prototype;
}

function throwUncloneable(v: value): never {
  throwWebError("DataCloneError", `${describe(v)} could not be cloned.`);
}

/** A copy of an object without anything that may lead back to it. */
function emptyClone(v: value): value {
  if (isArray(v)) return newArrayOfLength(arrayLength(v));
  if (hasKind(v, KIND_OBJECT)) return {};
  if (hasKind(v, KIND_REGEXP)) return copyRegExp(v);
  if (hasKind(v, KIND_DATE)) return newDate(datePrototype, timeOfDate(v));
  if (hasKind(v, KIND_MAP)) return newPlainMap();
  if (hasKind(v, KIND_SET)) return newPlainSet();
  if (isPrimitiveWrapper(v) && !hasKind(v, KIND_SYMBOL)) return toObject(slotOf(v, 0));
  if (!hasKind(v, KIND_ERROR)) throwUncloneable(v);
  const prototype = clonedErrorPrototypes[toStringValue(v.name)] ?? errorPrototype;
  const error = newError(prototype, hasOwnKey(v, "message") ? toStringValue(ownData(v, "message")) : undefined);
  error.stack = v.stack;
  return error;
}

/** @recursive */
function cloneValue(v: value, copies: value): value {
  if (isSymbol(v)) throwUncloneable(v);
  if (!isObject(v)) return v;
  const known = plainMapGet(copies, v);
  if (!isUndefined(known)) return known;
  const copy = isBinary(v) ? cloneBinary(v, copies) : emptyClone(v);
  plainMapSet(copies, v, copy);
  if (hasKind(v, KIND_MAP) || hasKind(v, KIND_SET)) {
    const entries = collectionEntries(v);
    for (let i: i32 = 0; i < denseLength(entries); i += 2) {
      const key = cloneValue(elementAt(entries, i), copies);
      if (hasKind(v, KIND_SET)) plainSetAdd(copy, key);
      else plainMapSet(copy, key, cloneValue(elementAt(entries, i + 1), copies));
    }
  } else if (hasKind(v, KIND_ERROR)) {
    if (hasOwnKey(v, "cause")) defineOwn(copy, "cause", cloneValue(ownData(v, "cause"), copies), HIDDEN);
  } else if (isArray(copy) || hasKind(copy, KIND_OBJECT)) {
    const keys = enumerableKeys(v);
    for (let i: i32 = 0; i < denseLength(keys); i++) {
      const key = elementAt(keys, i);
      if (hasOwnKey(v, key)) createDataProperty(copy, key, cloneValue(getProperty(v, key), copies));
    }
  }
  return copy;
}

defineValues(
  globalObject,
  {
    structuredClone(v: value, options: value = undefined): value {
      if (argumentCount() === 0) throwTypeError('The "value" argument must be specified');
      const transfer = options?.transfer;
      return isUndefined(transfer) ? cloneValue(v, newPlainMap()) : cloneAndTransfer(v, transfer);
    },
  },
  PLAIN,
);
