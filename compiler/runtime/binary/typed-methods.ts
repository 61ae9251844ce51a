// The methods that all typed arrays share. A callback or a conversion may shrink or detach the buffer,
// so each method takes the length once for its loop, and again before it touches memory itself.

/** Checks the receiver of a method, and gives its length. */
function thisLength(self: value, method: value): i32 {
  if (!hasKind(self, KIND_TYPED_ARRAY)) throwTypeError("this is not a typed array.");
  const length = viewLength(self);
  if (length < 0) throwOutOfBounds(`%TypedArray%.prototype.${method}`);
  return length;
}

function thisTyped(self: value, getter: value): value {
  if (!hasKind(self, KIND_TYPED_ARRAY)) throwIncompatible(self, `get TypedArray.prototype.${getter}`);
  return self;
}

function requireCallback(v: value): void {
  if (!isCallable(v)) throwTypeError(`${describe(v)} is not a function`);
}

function typedPosition(position: value, length: i32, absent: i32): i32 {
  return toI32(relativeIndex(position, length, absent));
}

/** The result of a method, made by the constructor that the receiver's class asks for. */
function speciesTyped(array: value, list: value, length: i32, method: value): value {
  const maker = speciesConstructor(array, elementAt(typedConstructors, typeOfView(array)));
  const made = checkedResult(opNewSpread(maker, maker, list, 0), length, method);
  if (holdsBigInts(typeOfView(made)) !== holdsBigInts(typeOfView(array))) throwTypeError("Content type mismatch");
  return made;
}

/** Calls a function for the elements until it says true, and gives that element. `how` has FIND_ bits that vary this. */
function findTyped(array: value, method: value, callback: value, self: value, how: i32): value {
  const length = thisLength(array, method);
  requireCallback(callback);
  for (let n: i32 = 0; n < length; n++) {
    const index: i32 = (how & FIND_BACKWARD) !== 0 ? length - 1 - n : n;
    const item = typedElement(array, index);
    const found = opTruthy(call3(callback, self, item, index, array)) !== ((how & FIND_FALSE) !== 0);
    if (found && (how & FIND_NOTHING) === 0) return (how & FIND_INDEX) !== 0 ? index : item;
  }
  return (how & FIND_INDEX) !== 0 ? -1 : undefined;
}

const FIND_INDEX = 1;
const FIND_BACKWARD = 2;
const FIND_FALSE = 4;
const FIND_NOTHING = 8;

/** The initial value is a hole if there is none. */
function reduceTyped(array: value, callback: value, initial: value, backward: boolean): value {
  const length = thisLength(array, backward ? "reduceRight" : "reduce");
  requireCallback(callback);
  let result = initial;
  for (let n: i32 = 0; n < length; n++) {
    const index: i32 = backward ? length - 1 - n : n;
    const item = typedElement(array, index);
    result = isHole(result) ? item : call4(callback, undefined, result, item, index, array);
  }
  if (isHole(result)) throwTypeError("Reduce of empty array with no initial value");
  return result;
}

/** Finds a value from one index up to, but without, another. */
function searchTyped(array: value, wanted: value, from: i32, to: i32, step: i32): i32 {
  if (isUndefined(wanted)) return -1;
  for (let index = from; index !== to; index += step) if (typedElement(array, index) === wanted) return index;
  return -1;
}

function joinTyped(array: value, length: i32, separator: value, localeArguments: value): value {
  const out = newBuilder();
  for (let i: i32 = 0; i < length; i++) {
    if (i > 0) appendString(out, separator);
    const item = typedElement(array, i);
    if (isUndefined(item)) continue;
    appendString(
      out,
      toStringValue(isUndefined(localeArguments) ? item : apply(item.toLocaleString, item, localeArguments)),
    );
  }
  return finishBuilder(out);
}

function reverseTyped(array: value, length: i32): value {
  const size = 1 << sizeShift(typeOfView(array));
  let high = elementAddress(array, length - 1);
  for (let low = elementAddress(array, 0); low < high; low += size) {
    for (let i: i32 = 0; i < size; i++) {
      const byte = loadU8(low, i);
      storeU8(low, i, loadU8(high, i));
      storeU8(high, i, byte);
    }
    high -= size;
  }
  return array;
}

/** One byte of an element, changed so that elements are in order when their bytes are. */
function sortingByte(type: i32, element: ptr, place: i32): i32 {
  const top = (1 << sizeShift(type)) - 1;
  const byte = loadU8(element, place);
  if (isFloatType(type)) {
    if (isNaNFloat(loadNumber(type, element, 0))) return 255;
    if (loadU8(element, top) >= 128) return byte ^ 255;
  }
  const signed =
    isFloatType(type) || type === TYPE_INT8 || type === TYPE_INT16 || type === TYPE_INT32 || type === TYPE_BIG_INT64;
  return signed && place === top ? byte ^ 128 : byte;
}

/** A radix sort: one stable pass for each byte, from the lowest. */
function sortByValue(array: value, length: i32): void {
  const type = typeOfView(array);
  const size = 1 << sizeShift(type);
  const bytes = length * size;
  const work = newBytes(1024 + bytes);
  const starts = address(work) + BYTES_DATA;
  const sorted = starts + 1024;
  const data = elementAddress(array, 0);
  for (let place: i32 = 0; place < size; place++) {
    // Find where the elements with each value of this byte will start, and then deal them out.
    memFill(starts, 0, 1024);
    for (let at = data; at < data + bytes; at += size) {
      const count = starts + 4 * sortingByte(type, at, place);
      storeI32(count, 0, loadI32(count, 0) + size);
    }
    let next = sorted;
    for (let start = starts; start < sorted; start += 4) {
      const count = loadI32(start, 0);
      storeI32(start, 0, next);
      next += count;
    }
    for (let at = data; at < data + bytes; at += size) {
      const start = starts + 4 * sortingByte(type, at, place);
      memCopy(loadI32(start, 0), at, size);
      storeI32(start, 0, loadI32(start, 0) + size);
    }
    memCopy(data, sorted, bytes);
  }
}

function sortTyped(self: value, comparison: value, copied: boolean): value {
  if (!isUndefined(comparison) && !isCallable(comparison)) {
    throwTypeError(`The comparison function must be either a function or undefined: ${describe(comparison)}`);
  }
  const length = thisLength(self, copied ? "toSorted" : "sort");
  const array = copied ? typedCopyOf(self, length) : self;
  if (isUndefined(comparison)) {
    if (length > 1) sortByValue(array, length);
    return array;
  }
  const items = newArray(length);
  for (let i: i32 = 0; i < length; i++) arrayPush(items, typedElement(array, i));
  sortList(items, comparison);
  for (let i: i32 = 0; i < length; i++) setTypedElement(array, i, elementAt(items, i));
  return array;
}

function setFromSource(array: value, source: value, offset: f64): void {
  const room = thisLength(array, "set") - offset;
  const typed = hasKind(source, KIND_TYPED_ARRAY);
  const list = toObject(source);
  const count: f64 = typed ? thisLength(list, "set") : lengthOf(list);
  if (count > room) throwRangeError("offset is out of bounds");
  const at = toI32(offset);
  if (!typed) {
    for (let i: i32 = 0; i < toI32(count); i++) setTypedElement(array, at + i, opGetIndex(list, i));
    return;
  }
  checkSameContent(array, list);
  const entangled = sameBits(bufferOf(array), bufferOf(list)) && typeOfView(array) !== typeOfView(list);
  copyTyped(array, at, entangled ? typedCopyOf(list, toI32(count)) : list, 0, toI32(count));
}

function typedIterator(array: value, method: value, mode: i32): value {
  thisLength(array, method);
  return newArrayIterator(array, mode);
}

defineMethods(typedPrototype, {
  get buffer(): value {
    return bufferOf(thisTyped(this, "buffer"));
  },
  get byteLength(): value {
    return byteLengthOf(thisTyped(this, "byteLength"));
  },
  get byteOffset(): value {
    return viewLength(thisTyped(this, "byteOffset")) < 0 ? 0 : loadI32(this, VIEW_OFFSET);
  },
  get length(): value {
    return typedLength(thisTyped(this, "length"));
  },
  entries(): value {
    return typedIterator(this, "entries", ITERATE_ENTRIES);
  },
  keys(): value {
    return typedIterator(this, "keys", ITERATE_KEYS);
  },
  values(): value {
    return typedIterator(this, "values", ITERATE_VALUES);
  },
  at(position: value): value {
    const length = thisLength(this, "at");
    const relative = toInteger(position);
    const index: f64 = relative < 0 ? relative + length : relative;
    return index < 0 || index >= length ? undefined : typedElement(this, toI32(index));
  },
  copyWithin(target: value, start: value, end: value = undefined): value {
    const length = thisLength(this, "copyWithin");
    const to = typedPosition(target, length, 0);
    const from = typedPosition(start, length, 0);
    const count = minI32(typedPosition(end, length, length) - from, length - to);
    if (count > 0) copyTyped(this, to, this, from, minI32(count, thisLength(this, "copyWithin") - maxI32(to, from)));
    return this;
  },
  every(callback: value, self: value = undefined): value {
    return findTyped(this, "every", callback, self, FIND_INDEX | FIND_FALSE) === -1;
  },
  fill(v: value, start: value = undefined, end: value = undefined): value {
    const length = thisLength(this, "fill");
    const element = toElement(typeOfView(this), v);
    const from = typedPosition(start, length, 0);
    const count = minI32(typedPosition(end, length, length), thisLength(this, "fill")) - from;
    if (count > 0) setTypedElement(this, from, element);
    for (let done: i32 = 1; done < count; done += minI32(done, count - done)) {
      copyTyped(this, from + done, this, from, minI32(done, count - done));
    }
    return this;
  },
  filter(callback: value, self: value = undefined): value {
    const length = thisLength(this, "filter");
    requireCallback(callback);
    const kept = newArray(0);
    for (let i: i32 = 0; i < length; i++) {
      const item = typedElement(this, i);
      if (call3(callback, self, item, i, this)) arrayPush(kept, item);
    }
    const result = speciesTyped(this, [denseLength(kept)], denseLength(kept), "filter");
    for (let i: i32 = 0; i < denseLength(kept); i++) setTypedElement(result, i, elementAt(kept, i));
    return result;
  },
  find(callback: value, self: value = undefined): value {
    return findTyped(this, "find", callback, self, 0);
  },
  findIndex(callback: value, self: value = undefined): value {
    return findTyped(this, "findIndex", callback, self, FIND_INDEX);
  },
  findLast(callback: value, self: value = undefined): value {
    return findTyped(this, "findLast", callback, self, FIND_BACKWARD);
  },
  findLastIndex(callback: value, self: value = undefined): value {
    return findTyped(this, "findLastIndex", callback, self, FIND_BACKWARD | FIND_INDEX);
  },
  forEach(callback: value, self: value = undefined): value {
    return findTyped(this, "forEach", callback, self, FIND_NOTHING);
  },
  includes(wanted: value, start: value = undefined): value {
    const length = thisLength(this, "includes");
    if (length === 0) return false;
    for (let i = typedPosition(start, length, 0); i < length; i++)
      if (sameValueZero(typedElement(this, i), wanted)) return true;
    return false;
  },
  indexOf(wanted: value, start: value = undefined): value {
    const length = thisLength(this, "indexOf");
    return length === 0 ? -1 : searchTyped(this, wanted, typedPosition(start, length, 0), length, 1);
  },
  join(separator: value): value {
    return joinTyped(
      this,
      thisLength(this, "join"),
      isUndefined(separator) ? "," : toStringValue(separator),
      undefined,
    );
  },
  lastIndexOf(wanted: value, start: value = undefined): value {
    const length = thisLength(this, "lastIndexOf");
    if (length === 0) return -1;
    const from: f64 = argumentCount() > 1 ? toInteger(start) : -1;
    return searchTyped(this, wanted, toI32(clampTo(from < 0 ? from + length + 1 : from + 1, length)) - 1, -1, -1);
  },
  map(callback: value, self: value = undefined): value {
    const length = thisLength(this, "map");
    requireCallback(callback);
    const result = speciesTyped(this, [length], length, "map");
    for (let i: i32 = 0; i < length; i++)
      setTypedElement(result, i, call3(callback, self, typedElement(this, i), i, this));
    return result;
  },
  reverse(): value {
    return reverseTyped(this, thisLength(this, "reverse"));
  },
  reduce(callback: value, initial: value = undefined): value {
    return reduceTyped(this, callback, argumentCount() > 1 ? initial : hole, false);
  },
  reduceRight(callback: value, initial: value = undefined): value {
    return reduceTyped(this, callback, argumentCount() > 1 ? initial : hole, true);
  },
  set(source: value, position: value = undefined): void {
    if (!hasKind(this, KIND_TYPED_ARRAY)) thisLength(this, "set");
    const offset = toInteger(position);
    if (offset < 0) throwRangeError("offset is out of bounds");
    setFromSource(this, source, offset);
  },
  slice(start: value, end: value): value {
    const length = thisLength(this, "slice");
    const from = typedPosition(start, length, 0);
    const wanted = maxI32(0, typedPosition(end, length, length) - from);
    const result = speciesTyped(this, [wanted], wanted, "slice");
    const count: i32 = wanted === 0 ? 0 : minI32(wanted, thisLength(this, "slice") - from);
    // Within one buffer the language copies forward, even over what it has yet to read.
    if (!sameBits(bufferOf(result), bufferOf(this))) copyTyped(result, 0, this, from, count);
    else for (let i: i32 = 0; i < count; i++) copyTyped(result, i, this, from + i, 1);
    return result;
  },
  some(callback: value, self: value = undefined): value {
    return findTyped(this, "some", callback, self, FIND_INDEX) !== -1;
  },
  sort(comparison: value): value {
    return sortTyped(this, comparison, false);
  },
  subarray(start: value, end: value): value {
    checkReceiver(this, KIND_TYPED_ARRAY, "%TypedArray%.prototype.subarray");
    const length = typedLength(this);
    const from = typedPosition(start, length, 0);
    const list = [bufferOf(this), loadI32(this, VIEW_OFFSET) + (from << sizeShift(typeOfView(this)))];
    if (loadI32(this, VIEW_LENGTH) !== TRACKS_BUFFER || !isUndefined(end)) {
      arrayPush(list, maxI32(0, typedPosition(end, length, length) - from));
    }
    return speciesTyped(this, list, 0, "subarray");
  },
  toReversed(): value {
    const length = thisLength(this, "toReversed");
    return reverseTyped(typedCopyOf(this, length), length);
  },
  toSorted(comparison: value): value {
    return sortTyped(this, comparison, true);
  },
  with(position: value, v: value): value {
    const length = thisLength(this, "with");
    const relative = toInteger(position);
    const index: f64 = relative < 0 ? relative + length : relative;
    const element = toElement(typeOfView(this), v);
    if (index < 0 || index >= typedLength(this)) throwRangeError("Invalid typed array index");
    const result = newTypedArray(typeOfView(this), length);
    for (let i: i32 = 0; i < length; i++) setTypedElement(result, i, i === index ? element : typedElement(this, i));
    return result;
  },
  toLocaleString(locale: value = undefined, options: value = undefined): value {
    return joinTyped(this, thisLength(this, "toLocaleString"), ",", [locale, options]);
  },
  toString: arrayPrototype.toString,
  get [symToStringTag](): value {
    return hasKind(this, KIND_TYPED_ARRAY) ? typedName(typeOfView(this)) : undefined;
  },
});
defineOwn(typedPrototype, symIterator, typedPrototype.values, HIDDEN);
