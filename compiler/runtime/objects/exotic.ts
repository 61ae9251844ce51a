// Exotic objects, whose internal methods are not all the ordinary ones. One trait of the shape marks
// them. A proxy answers for every key. Any other kind answers only for keys that spell numbers, so
// its named properties are ordinary, and are cached.

/** By kind, an object of internal methods. They are JavaScript functions, so they check their depth. */
let exoticMethods: value;

/** @inline */
function isExotic(object: value): boolean {
  return (traitsOf(object) & TRAIT_EXOTIC) !== 0;
}

function isProxy(v: value): boolean {
  return isObject(v) && isExotic(v) && (kindOf(v) === KIND_PROXY || kindOf(v) === KIND_FUNCTION);
}

/** Whether an object's own methods, and not its storage, answer for a key. @inline */
function isExoticKey(object: value, key: value): boolean {
  return isExotic(object) && answersFor(object, key);
}

function answersFor(object: value, key: value): boolean {
  if (isProxy(object)) return !isPrivateName(key);
  if (!isString(key) || stringLength(key) === 0) return isNumber(key);
  const isDigitOrMinus = unsignedLess(unitAt(key, 0) - 45, 13);
  if (!isDigitOrMinus) return sameBits(key, "NaN") || sameBits(key, "Infinity");
  return sameBits(key, "-0") || stringsEqual(primitiveToString(stringToNumber(key)), key);
}

function methodsOf(object: value): value {
  return vectorAt(exoticMethods, kindOf(object));
}

function newExotic(kind: i32, prototype: value, slots: i32): value {
  const size = OBJECT_SLOTS + (slots << 3);
  const object = objectWithShape(rootShape(prototype, kind, size, size, TRAIT_EXOTIC), kind, size);
  for (let i: i32 = 0; i < slots; i++) setSlot(object, i, undefined);
  return object;
}

/** Gives a kind its internal methods. Those that it leaves out are the ordinary ones. */
function defineExotic(kind: i32, methods: value): void {
  if (isUndefined(exoticMethods)) exoticMethods = newVector(256);
  setVectorAt(exoticMethods, kind, {
    getOwn: (object: value, key: value): value => ordinaryOwnProperty(object, key),
    define: (object: value, key: value, wanted: value, strict: value): value =>
      ordinaryDefine(object, key, wanted, strict),
    has(object: value, key: value): value {
      return !isUndefined(getOwnProperty(object, key)) || hasProperty(prototypeOf(object), key);
    },
    get(object: value, key: value, receiver: value): value {
      const own = getOwnProperty(object, key);
      if (isUndefined(own)) return getFrom(prototypeOf(object), key, receiver);
      if (isDataDescriptor(own)) return descriptorValue(own);
      return callGetter(newPair(loadValue(own, DESCRIPTOR_GET), undefined), receiver);
    },
    set(object: value, key: value, v: value, receiver: value, strict: value): value {
      const flags = ownFlags(object, key);
      return flags < 0
        ? setFrom(prototypeOf(object), key, v, receiver, strict)
        : setFound(flags, key, v, receiver, strict);
    },
    delete: (object: value, key: value): value => ordinaryDelete(object, key),
    keys: (object: value): value => ordinaryKeys(object, KEYS_STRINGS | KEYS_SYMBOLS),
    preventExtensions: (object: value): value => ordinaryPreventExtensions(object),
    ...methods,
  });
}

/** [[GetPrototypeOf]]. */
function getPrototype(object: value): value {
  return isProxy(object) ? methodsOf(object).getPrototype(object) : prototypeOf(object);
}

/** [[SetPrototypeOf]]. */
function trySetPrototype(object: value, prototype: value, strict: boolean): boolean {
  if (isProxy(object)) return methodsOf(object).setPrototype(object, prototype, strict);
  if (sameBits(prototype, prototypeOf(object))) return true;
  if (!isExtensible(object)) return rejected(strict, `${describe(object)} is not extensible`);
  if (sameBits(object, objectPrototype)) {
    return rejected(strict, "Immutable prototype object 'Object.prototype' cannot have their prototype set");
  }
  // A proxy's shape has no prototype, so the search ends there, as it should.
  for (let at = prototype; !isNull(at); at = prototypeOf(at)) {
    if (sameBits(at, object)) return rejected(strict, "Cyclic __proto__ value");
  }
  // From now on a hole in an array may show something, which inheritsElements learns from this.
  if (sameBits(object, arrayPrototype)) makeSparse(object);
  noteFormerMaker(object, prototype);
  setPrototype(object, prototype);
  return true;
}

/** `__proto__: v` in a literal. */
function opSetPrototype(object: value, prototype: value): void {
  if (isObject(prototype) || isNull(prototype)) setPrototype(object, prototype);
}

function inheritsFrom(v: value, prototype: value): boolean {
  if (!isObject(v)) return false;
  let steps: i32 = 0;
  for (let at = getPrototype(v); !isNull(at); at = nextInChain(at, steps++)) if (sameBits(at, prototype)) return true;
  return false;
}

/** A chain can be endless if a proxy is in it. As in V8, to go on past so many steps is an overflow. */
const MAX_CHAIN_STEPS = 100 * 1024;

function nextInChain(object: value, steps: i32): value {
  if (steps > MAX_CHAIN_STEPS && isProxy(object)) throwStackOverflow();
  return getPrototype(object);
}

function isExtensible(object: value): boolean {
  if (isProxy(object)) return methodsOf(object).isExtensible(object);
  return (traitsOf(object) & TRAIT_FIXED) === 0;
}

function preventExtensions(object: value, strict: boolean): boolean {
  if (isExotic(object)) return methodsOf(object).preventExtensions(object, strict);
  return ordinaryPreventExtensions(object);
}

function ordinaryPreventExtensions(object: value): boolean {
  addTraits(object, TRAIT_FIXED);
  return true;
}
