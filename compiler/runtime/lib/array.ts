// Array, and its methods that copy or read without a callback.

const arrayConstructor: value = defineConstructor(
  "Array",
  function (first: value): value {
    const sized = argumentCount() === 1 && isNumber(first);
    const array = sized ? newArrayOfLength(asNumber(first)) : opRest(0, argumentCount());
    if (!isUndefined(new.target) && !sameBits(new.target, arrayConstructor)) {
      setPrototype(array, prototypeFor(new.target, arrayPrototype));
    }
    return array;
  },
  arrayPrototype,
);

/** The result of a static method. A length of undefined is not passed to the constructor. */
function arrayMadeBy(maker: value, length: value): value {
  if (sameBits(maker, arrayConstructor) || !isConstructor(maker)) return newArrayOfLength(length ?? 0);
  return isUndefined(length) ? new maker() : new maker(length);
}

function arrayFrom(maker: value, items: value, callback: value, self: value): value {
  if (!isUndefined(callback)) requireCallable(callback);
  if (isNullish(items)) openIterator(items);
  const method = getMethod(items, symIterator);
  const iterable = !isUndefined(method);
  const list = toObject(items);
  const length: f64 = iterable ? 0 : lengthOf(list);
  const result = arrayMadeBy(maker, iterable ? undefined : length);
  let index: f64 = 0;
  if (iterable) {
    const source = openWithMethod(items, method, 0);
    for (let item = opIterNext(source); !isHole(item); item = opIterNext(source)) {
      try {
        createElement(result, index, isUndefined(callback) ? item : call2(callback, self, item, index));
      } catch (error) {
        opIterAbort(source);
        rethrow(error);
      }
      index++;
    }
  }
  for (; index < length; index++) {
    const item = elementOrUndefined(list, index);
    createElement(result, index, isUndefined(callback) ? item : call2(callback, self, item, index));
  }
  writeLength(result, index);
  return result;
}

const arrayFromAsync: value = async (maker: value, items: value, callback: value, self: value): Promise<value> => {
  if (!isUndefined(callback)) requireCallable(callback);
  const asyncMethod = getMethod(items, symAsyncIterator);
  const method = asyncMethod ?? getMethod(items, symIterator);
  const iterable = !isUndefined(method);
  const length: f64 = iterable ? 0 : lengthOf(toObject(items));
  const result = arrayMadeBy(maker, iterable ? undefined : length);
  let index: f64 = 0;
  if (iterable) {
    // The method may be read only once, so the loop reads it from a stand-in that inherits nothing.
    const standIn = newObject(null);
    standIn[isUndefined(asyncMethod) ? symIterator : symAsyncIterator] = (): value => call0(method, items);
    for await (const item of standIn) {
      const mapped = isUndefined(callback) ? item : await call2(callback, self, item, index);
      createElement(result, index++, mapped);
    }
  }
  for (; index < length; index++) {
    const item = await items[index];
    const mapped = isUndefined(callback) ? item : await call2(callback, self, item, index);
    createElement(result, index, mapped);
  }
  writeLength(result, index);
  return result;
};

defineSpecies(arrayConstructor);
defineMethods(arrayConstructor, {
  isArray: (v: value) => isArrayOrProxy(v),
  from(items: value, callback: value = undefined, self: value = undefined): value {
    return arrayFrom(this, items, callback, self);
  },
  fromAsync(items: value, callback: value = undefined, self: value = undefined): value {
    return arrayFromAsync(this, items, callback, self);
  },
  of(...items: value[]): value {
    const result = arrayMadeBy(this, denseLength(items));
    copyElements(result, 0, items, 0, denseLength(items), true);
    writeLength(result, denseLength(items));
    return result;
  },
});

rememberSpecies();

/** Appends to a result what concat takes from one operand, and returns the new length. */
function appendOperand(result: value, length: f64, operand: value): f64 {
  const wish = isObject(operand) ? operand[symIsConcatSpreadable] : false;
  if (!(isUndefined(wish) ? isArrayOrProxy(operand) : opTruthy(wish))) {
    createElement(result, length, operand);
    return length + 1;
  }
  const count = lengthOf(operand);
  checkGrownLength(length + count);
  copyElements(result, length, operand, 0, count, false);
  return length + count;
}

/** The arrays that are being joined. One that holds itself stands there as nothing. */
const joiningArrays: value = newArray(0);

function joinElements(list: value, separator: value, localeArguments: value): value {
  const length = lengthOf(list);
  const between = isUndefined(separator) ? "," : toStringValue(separator);
  if (positionInList(joiningArrays, list) >= 0) return "";
  const out = newBuilder();
  arrayPush(joiningArrays, list);
  try {
    for (let index: f64 = 0; index < length; index++) {
      if (index > 0) appendString(out, between);
      const item = elementOrUndefined(list, index);
      if (isNullish(item)) continue;
      appendString(
        out,
        toStringValue(isUndefined(localeArguments) ? item : apply(item.toLocaleString, item, localeArguments)),
      );
    }
  } finally {
    dropLastElement(joiningArrays);
  }
  return finishBuilder(out);
}

/** A quick test that most unequal values fail. Zeros are equal, and so may be strings of one length. @inline */
function mayEqual(a: value, b: value): boolean {
  if (sameBits(a, b) || asNumber(a) === asNumber(b)) return true;
  return hasUnits(a) && tagOf(a) === tagOf(b) && stringLength(a) === stringLength(b);
}

/** Finds a value from one position up to, but without, another. */
function searchElements(list: value, wanted: value, from: f64, to: f64, step: f64): f64 {
  for (let index: f64 = from; index !== to; index += step) {
    let item = storedElement(list, index);
    if (isHole(item)) item = lookUpElement(list, index);
    if (mayEqual(item, wanted) && item === wanted) return index;
  }
  return -1;
}

/** How many elements splice removes, which depends on how many arguments it was given. */
function removedCount(given: i32, count: value, available: f64): f64 {
  if (given < 2) return given === 0 ? 0 : available;
  return clampTo(toInteger(count), available);
}

defineMethods(arrayPrototype, {
  at(position: value): value {
    const list = thisArrayLike(this, "at");
    const length = lengthOf(list);
    const relative = toInteger(position);
    const index: f64 = relative < 0 ? relative + length : relative + 0;
    return index < 0 || index >= length ? undefined : elementOrUndefined(list, index);
  },
  concat(_first: value): value {
    const operands = opRest(0, argumentCount());
    const list = thisArrayLike(this, "concat");
    const result = speciesArray(list, 0);
    let length: f64 = appendOperand(result, 0, list);
    for (let i: i32 = 0; i < denseLength(operands); i++) length = appendOperand(result, length, elementAt(operands, i));
    writeLength(result, length);
    return result;
  },
  includes(wanted: value, start: value = undefined): value {
    const list = thisArrayLike(this, "includes");
    const length = lengthOf(list);
    if (length === 0) return false;
    for (let index: f64 = relativeIndex(start, length, 0); index < length; index++) {
      let item = storedElement(list, index);
      if (isHole(item)) item = elementOrUndefined(list, index);
      if (mayEqual(item, wanted) && sameValueZero(item, wanted)) return true;
    }
    return false;
  },
  indexOf(wanted: value, start: value = undefined): value {
    const list = thisArrayLike(this, "indexOf");
    const length = lengthOf(list);
    return length === 0 ? -1 : searchElements(list, wanted, relativeIndex(start, length, 0), length, 1);
  },
  lastIndexOf(wanted: value, start: value = undefined): value {
    const list = thisArrayLike(this, "lastIndexOf");
    const length = lengthOf(list);
    if (length === 0) return -1;
    const from: f64 = argumentCount() > 1 ? toInteger(start) : -1;
    return searchElements(list, wanted, clampTo(from < 0 ? from + length + 1 : from + 1, length) - 1, -1, -1);
  },
  join(separator: value): value {
    return joinElements(thisArrayLike(this, "join"), separator, undefined);
  },
  slice(start: value, end: value): value {
    const list = thisArrayLike(this, "slice");
    const length = lengthOf(list);
    const from = relativeIndex(start, length, 0);
    const count = clampTo(relativeIndex(end, length, length) - from, length);
    const maker = speciesOf(list);
    if (isUndefined(maker) && isMovableArray(list) && from + count <= arrayLength(list)) {
      return copyOfRange(list, toI32(from), toI32(count));
    }
    const result = isUndefined(maker) ? newArrayOfLength(count) : new maker(count);
    copyElements(result, 0, list, from, from + count, false);
    writeLength(result, count);
    return result;
  },
  toReversed(): value {
    const list = thisArrayLike(this, "toReversed");
    const length = lengthOf(list);
    const result = newArrayOfLength(length);
    for (let index: f64 = 0; index < length; index++) {
      createElement(result, index, elementOrUndefined(list, length - 1 - index));
    }
    return result;
  },
  toSpliced(start: value, count: value, ...items: value[]): value {
    const list = thisArrayLike(this, "toSpliced");
    const length = lengthOf(list);
    const from = relativeIndex(start, length, 0);
    const removed = removedCount(argumentCount(), count, length - from);
    const added = toF64(denseLength(items));
    checkGrownLength(length - removed + added);
    const result = newArrayOfLength(length - removed + added);
    copyElements(result, 0, list, 0, from, true);
    copyElements(result, from, items, 0, added, true);
    copyElements(result, from + added, list, from + removed, length, true);
    return result;
  },
  with(position: value, item: value): value {
    const list = thisArrayLike(this, "with");
    const length = lengthOf(list);
    const relative = toInteger(position);
    const index: f64 = relative < 0 ? relative + length : relative + 0;
    if (index < 0 || index >= length) throwRangeError(`Invalid index : ${describe(position)}`);
    const result = newArrayOfLength(length);
    copyElements(result, 0, list, 0, index, true);
    createElement(result, index, item);
    copyElements(result, index + 1, list, index + 1, length, true);
    return result;
  },
  toLocaleString(locale: value = undefined, options: value = undefined): value {
    return joinElements(thisArrayLike(this, "toLocaleString"), ",", [locale, options]);
  },
  toString(): value {
    const list = thisArrayLike(this, "toString");
    const join = list.join;
    return isCallable(join) ? call0(join, list) : taggedText(list);
  },
});

const unscopableMethods: value = newObject(null);
for (const name of splitText(
  "at copyWithin entries fill find findIndex findLast findLastIndex flat flatMap includes keys toReversed toSorted toSpliced values",
  " ",
  F64_INFINITY,
)) {
  unscopableMethods[name] = true;
}
defineOwn(arrayPrototype, symUnscopables, unscopableMethods, CONFIGURABLE);
