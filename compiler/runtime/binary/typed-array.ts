// The typed arrays: their constructors, and how they answer for keys that spell numbers.

const typedPrototype: value = newPrototype(objectPrototype);

// biome-ignore lint/complexity/useArrowFunction: it must count as a constructor
const typedConstructor: value = function (): value {
  throwTypeError("Abstract class TypedArray not directly constructable");
};
setFunctionName(typedConstructor, "TypedArray");
defineOwn(typedConstructor, "prototype", typedPrototype, 0);
defineOwn(typedPrototype, "constructor", typedConstructor, HIDDEN);

// By type.
const typedPrototypes: value = newArray(0);
const typedConstructors: value = newArray(0);

function typedName(type: i32): value {
  return concat(elementAt(typeNames, type), "Array");
}

function allocateTyped(prototype: value, type: i32, length: f64): value {
  const bytes = length * (1 << sizeShift(type));
  if (bytes > LARGEST_SAFE) throwRangeError(`Invalid typed array length: ${length}`);
  return newView(KIND_TYPED_ARRAY, prototype, type, newBuffer(bytes), 0, toI32(length));
}

function newTypedArray(type: i32, length: i32): value {
  return allocateTyped(elementAt(typedPrototypes, type), type, length);
}

function checkSameContent(a: value, b: value): void {
  if (holdsBigInts(typeOfView(a)) !== holdsBigInts(typeOfView(b))) throwMixedOperands();
}

/** Copies so many elements, which both arrays have. If their types differ, the ranges must not overlap. */
function copyTyped(to: value, at: i32, from: value, start: i32, count: i32): void {
  const type = typeOfView(to);
  if (count <= 0) return;
  if (type === typeOfView(from)) memCopy(elementAddress(to, at), elementAddress(from, start), count << sizeShift(type));
  else for (let i: i32 = 0; i < count; i++) setTypedElement(to, at + i, typedElement(from, start + i));
}

function typedCopyOf(array: value, length: i32): value {
  const copy = newTypedArray(typeOfView(array), length);
  copyTyped(copy, 0, array, 0, length);
  return copy;
}

function typedOverBuffer(prototype: value, type: i32, buffer: value, start: value, count: value): value {
  const size = 1 << sizeShift(type);
  const offset = toIndex(start);
  if (offset < 0) throwRangeError(`Start offset ${describe(start)} is outside the bounds of the buffer`);
  if (offset % size !== 0) throwRangeError(`start offset of ${typedName(type)} should be a multiple of ${size}`);
  let length = toIndex(count);
  if (length < 0) throwRangeError(`Invalid typed array length: ${describe(count)}`);
  if (isDetached(buffer)) throwDetached("Construct");
  const room = bufferLength(buffer) - offset;
  if (!isUndefined(count)) {
    if (length * size > room) throwRangeError(`Invalid typed array length: ${length}`);
  } else {
    if (!isResizable(buffer) && bufferLength(buffer) % size !== 0) {
      throwRangeError(`byte length of ${typedName(type)} should be a multiple of ${size}`);
    }
    if (room < 0) throwRangeError(`Start offset ${offset} is outside the bounds of the buffer`);
    length = isResizable(buffer) ? TRACKS_BUFFER : room / size;
  }
  return newView(KIND_TYPED_ARRAY, prototype, type, buffer, toI32(offset), toI32(length));
}

/** All that an iterable gives, or else the value as an object, to be read like an array. */
function listOfSource(source: value): value {
  if (isNullish(source)) openIterator(source);
  const method = getMethod(source, symIterator);
  return isUndefined(method) ? toObject(source) : opIterRest(openWithMethod(source, method, 0));
}

function constructTyped(type: i32, newTarget: value, source: value, start: value, count: value): value {
  if (isUndefined(newTarget)) throwTypeError(`Constructor ${typedName(type)} requires 'new'`);
  const size: f64 = isObject(source) ? 0 : toIndex(source);
  if (size < 0) throwRangeError(`Invalid typed array length: ${describe(source)}`);
  const prototype = prototypeFor(newTarget, elementAt(typedPrototypes, type));
  if (!isObject(source)) return allocateTyped(prototype, type, size);
  if (kindOf(source) === KIND_ARRAY_BUFFER) return typedOverBuffer(prototype, type, source, start, count);
  if (kindOf(source) === KIND_TYPED_ARRAY) {
    const copy = allocateTyped(prototype, type, usableLength(source, "Construct"));
    checkSameContent(copy, source);
    copyTyped(copy, 0, source, 0, typedLength(source));
    return copy;
  }
  const list = listOfSource(source);
  const array = allocateTyped(prototype, type, lengthOf(list));
  for (let i: i32 = 0; i < typedLength(array); i++) setTypedElement(array, i, opGetIndex(list, i));
  return array;
}

for (let type = 0; type < denseLength(typeNames); type++) {
  const prototype = newPrototype(typedPrototype);
  const maker = function (source: value, start: value, count: value): value {
    return constructTyped(type, new.target, source, start, count);
  };
  defineConstructor(intern(typedName(type)), maker, prototype);
  setPrototype(maker, typedConstructor);
  defineOwn(maker, "BYTES_PER_ELEMENT", 1 << sizeShift(type), 0);
  defineOwn(prototype, "BYTES_PER_ELEMENT", 1 << sizeShift(type), 0);
  arrayPush(typedPrototypes, prototype);
  arrayPush(typedConstructors, maker);
}

/** Checks what a constructor that the program chose has made. */
function checkedResult(made: value, length: f64, method: value): value {
  if (thisLength(made, method) < length)
    throwTypeError("Derived TypedArray constructor created an array which was too small");
  return made;
}

function requireTypedMaker(maker: value): void {
  if (!isConstructor(maker)) throwTypeError(`${describe(maker)} is not a constructor`);
}

defineMethods(typedConstructor, {
  of(...items: value[]): value {
    requireTypedMaker(this);
    const array = checkedResult(new this(denseLength(items)), denseLength(items), "of");
    for (let i: i32 = 0; i < denseLength(items); i++) setTypedElement(array, i, elementAt(items, i));
    return array;
  },
  from(source: value, callback: value = undefined, self: value = undefined): value {
    requireTypedMaker(this);
    if (!isUndefined(callback)) requireCallable(callback);
    const list = listOfSource(source);
    const length = lengthOf(list);
    const array = checkedResult(new this(length), length, "from");
    for (let i: i32 = 0; i < toI32(length); i++) {
      const item = opGetIndex(list, i);
      setTypedElement(array, i, isUndefined(callback) ? item : call2(callback, self, item, i));
    }
    return array;
  },
});
defineSpecies(typedConstructor);

/** The index that a key stands for, or -1 for one such as "1.5", which no typed array has. */
function indexOfKey(key: value): i32 {
  return isNumber(key) && asNumber(key) < 0x7fff_ffff ? toI32(asNumber(key)) : -1;
}

function hasTypedElement(array: value, key: value): boolean {
  return unsignedLess(indexOfKey(key), typedLength(array));
}

defineExotic(KIND_TYPED_ARRAY, {
  getOwn: (array: value, key: value): value =>
    hasTypedElement(array, key) ? dataDescriptor(typedElement(array, indexOfKey(key)), PLAIN) : undefined,
  define(array: value, key: value, wanted: value, strict: value): value {
    if (!hasTypedElement(array, key)) return rejected(strict, "Invalid typed array index");
    if (isAccessorDescriptor(wanted) || asksAgainst(wanted, PLAIN))
      return rejected(strict, `Cannot redefine property: ${key}`);
    if (!isHole(descriptorValue(wanted))) setTypedElement(array, indexOfKey(key), descriptorValue(wanted));
    return true;
  },
  has: (array: value, key: value): value => hasTypedElement(array, key),
  get: (array: value, key: value): value => typedElement(array, indexOfKey(key)),
  set(array: value, key: value, v: value, receiver: value, strict: value): value {
    if (!sameBits(array, receiver)) return !hasTypedElement(array, key) || setOnReceiver(receiver, key, v, strict);
    setTypedElement(array, indexOfKey(key), v);
    return true;
  },
  preventExtensions(array: value, strict: value): value {
    if (isResizable(bufferOf(array))) return rejected(strict, "Cannot prevent extensions");
    return ordinaryPreventExtensions(array);
  },
  delete: (array: value, key: value): value => !hasTypedElement(array, key),
  keys(array: value): value {
    const keys = newArray(typedLength(array));
    for (let i: i32 = 0; i < typedLength(array); i++) arrayPush(keys, i);
    appendFrom(keys, ordinaryKeys(array, KEYS_STRINGS | KEYS_SYMBOLS), 0);
    return keys;
  },
});
