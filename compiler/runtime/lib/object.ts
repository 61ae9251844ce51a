// Object.

function keysAsValues(keys: value): value {
  for (let i: i32 = 0; i < denseLength(keys); i++) setElementAt(keys, i, keyToValue(elementAt(keys, i)));
  return keys;
}

/** The values or entries of an object. A getter may delete a later property, so each is checked in its turn. */
function ownEnumerableValues(v: value, entries: boolean): value {
  const object = toObject(v);
  const keys = ownKeys(object, KEYS_STRINGS);
  const list = newArray(denseLength(keys));
  for (let i: i32 = 0; i < denseLength(keys); i++) {
    const key = elementAt(keys, i);
    if (!isOwnEnumerable(object, key)) continue;
    const item = getProperty(object, key);
    arrayPush(list, entries ? [keyToValue(key), item] : item);
  }
  return list;
}

function assignProperties(target: value, source: value): void {
  const keys = ownKeys(source, KEYS_STRINGS | KEYS_SYMBOLS);
  for (let i: i32 = 0; i < denseLength(keys); i++) {
    const key = elementAt(keys, i);
    if (isOwnEnumerable(source, key)) setProperty(target, key, getProperty(source, key));
  }
}

function restricted(v: value, level: i32): value {
  if (isObject(v)) restrict(v, level);
  return v;
}

function builtinTag(object: value): value {
  if (isArrayOrProxy(object)) return "Array";
  if (hasKind(object, KIND_ARGUMENTS)) return "Arguments";
  if (isCallable(object)) return "Function";
  if (hasKind(object, KIND_ERROR)) return "Error";
  if (hasKind(object, KIND_REGEXP)) return "RegExp";
  if (hasKind(object, KIND_DATE)) return "Date";
  if (hasKind(object, KIND_BOOLEAN)) return "Boolean";
  if (hasKind(object, KIND_NUMBER)) return "Number";
  return hasKind(object, KIND_STRING) ? "String" : "Object";
}

/** What Object.prototype.toString gives. */
function taggedText(v: value): value {
  if (isNullish(v)) return isNull(v) ? "[object Null]" : "[object Undefined]";
  const object = toObject(v);
  const fallback = builtinTag(object);
  const tag = object[symToStringTag];
  return `[object ${isString(tag) ? tag : fallback}]`;
}

function checkedPrototype(v: value): value {
  if (!isObject(v) && !isNull(v)) throwTypeError(`Object prototype may only be an Object or null: ${describe(v)}`);
  return v;
}

function describeOwnProperty(object: value, key: value): value {
  return fromDescriptor(getOwnProperty(object, key));
}

/** Reads all the descriptors before it applies any. */
function defineProperties(object: value, given: value): value {
  const source = toObject(given);
  const keys = ownKeys(source, KEYS_STRINGS | KEYS_SYMBOLS);
  const wanted = newArray(denseLength(keys));
  for (let i: i32 = 0; i < denseLength(keys); i++) {
    const key = elementAt(keys, i);
    arrayPush(wanted, isOwnEnumerable(source, key) ? toDescriptor(getProperty(source, key)) : undefined);
  }
  for (let i: i32 = 0; i < denseLength(keys); i++) {
    if (!isUndefined(elementAt(wanted, i))) defineOwnProperty(object, elementAt(keys, i), elementAt(wanted, i), true);
  }
  return object;
}

/** __defineGetter__ or __defineSetter__, by the field of the descriptor. */
function defineLegacyAccessor(self: value, name: value, f: value, field: i32): void {
  const object = toObject(self);
  const method = field === DESCRIPTOR_GET ? "Getter" : "Setter";
  if (!isCallable(f)) throwTypeError(`Object.prototype.__define${method}__: Expecting function`);
  const wanted = newDescriptor(hole, hole, hole, PLAIN, ENUMERABLE | CONFIGURABLE);
  storeValue(wanted, field, f);
  defineOwnProperty(object, toKey(name), wanted, true);
}

function lookUpLegacyAccessor(object: value, key: value, field: i32): value {
  for (let holder = object; !isNull(holder); holder = getPrototype(holder)) {
    const own = getOwnProperty(holder, key);
    if (!isUndefined(own)) return isAccessorDescriptor(own) ? loadValue(own, field) : undefined;
  }
  return undefined;
}

const objectConstructor: value = defineConstructor(
  "Object",
  function (v: value): value {
    if (!isUndefined(new.target) && new.target !== objectConstructor) {
      return newObject(prototypeFor(new.target, objectPrototype));
    }
    return isNullish(v) ? {} : toObject(v);
  },
  objectPrototype,
);

defineMethods(objectConstructor, {
  assign(target: value, _source: value): value {
    const sources = opRest(1, argumentCount());
    const object = toObject(target);
    for (let i: i32 = 0; i < denseLength(sources); i++) {
      if (!isNullish(elementAt(sources, i))) assignProperties(object, toObject(elementAt(sources, i)));
    }
    return object;
  },
  getOwnPropertyDescriptor: (v: value, key: value) => describeOwnProperty(toObject(v), toKey(key)),
  getOwnPropertyDescriptors(v: value): value {
    const object = toObject(v);
    const keys = ownKeys(object, KEYS_STRINGS | KEYS_SYMBOLS);
    const descriptors = {};
    for (let i: i32 = 0; i < denseLength(keys); i++) {
      const descriptor = describeOwnProperty(object, elementAt(keys, i));
      if (!isUndefined(descriptor)) createDataProperty(descriptors, elementAt(keys, i), descriptor);
    }
    return descriptors;
  },
  getOwnPropertyNames: (v: value) => keysAsValues(ownKeys(toObject(v), KEYS_STRINGS)),
  getOwnPropertySymbols: (v: value) => ownKeys(toObject(v), KEYS_SYMBOLS),
  hasOwn: (v: value, key: value) => hasOwnKey(toObject(v), toKey(key)),
  is: (a: value, b: value) => sameValue(a, b),
  preventExtensions: (v: value) => restricted(v, LEVEL_FIXED),
  seal: (v: value) => restricted(v, LEVEL_SEALED),
  create(prototype: value, descriptors: value): value {
    const object = newObject(checkedPrototype(prototype));
    return isUndefined(descriptors) ? object : defineProperties(object, descriptors);
  },
  defineProperties(object: value, descriptors: value): value {
    if (!isObject(object)) throwTypeError("Object.defineProperties called on non-object");
    return defineProperties(object, descriptors);
  },
  defineProperty(object: value, key: value, attributes: value): value {
    if (!isObject(object)) throwTypeError("Object.defineProperty called on non-object");
    defineOwnProperty(object, toKey(key), toDescriptor(attributes), true);
    return object;
  },
  freeze: (v: value) => restricted(v, LEVEL_FROZEN),
  getPrototypeOf: (v: value) => getPrototype(toObject(v)),
  setPrototypeOf(v: value, prototype: value): value {
    if (isNullish(v)) throwTypeError("Object.setPrototypeOf called on null or undefined");
    checkedPrototype(prototype);
    if (isObject(v)) trySetPrototype(v, prototype, true);
    return v;
  },
  isExtensible: (v: value) => isObject(v) && isExtensible(v),
  isFrozen: (v: value) => !isObject(v) || isRestricted(v, LEVEL_FROZEN),
  isSealed: (v: value) => !isObject(v) || isRestricted(v, LEVEL_SEALED),
  keys: (v: value) => keysAsValues(enumerableKeys(toObject(v))),
  entries: (v: value) => ownEnumerableValues(v, true),
  fromEntries(entries: value): value {
    if (isNullish(entries)) throwTypeError("undefined is not iterable");
    const object = {};
    for (const entry of entries) {
      if (!isObject(entry)) throwTypeError(`Iterator value ${describe(entry)} is not an entry object`);
      const key = entry[0];
      const item = entry[1];
      createDataProperty(object, toKey(key), item);
    }
    return object;
  },
  values: (v: value) => ownEnumerableValues(v, false),
  groupBy(items: value, callback: value): value {
    if (isNullish(items)) throwTypeError("Object.groupBy called on null or undefined");
    requireCallable(callback);
    const groups = newObject(null);
    let index: f64 = 0;
    for (const item of items) {
      const key = toKey(call2(callback, undefined, item, index++));
      groups[key] ??= [];
      arrayPush(groups[key], item);
    }
    return groups;
  },
});

defineMethods(objectPrototype, {
  __defineGetter__(name: value, f: value): void {
    defineLegacyAccessor(this, name, f, DESCRIPTOR_GET);
  },
  __defineSetter__(name: value, f: value): void {
    defineLegacyAccessor(this, name, f, DESCRIPTOR_SET);
  },
  hasOwnProperty(name: value): value {
    const key = toKey(name);
    return hasOwnKey(toObject(this), key);
  },
  __lookupGetter__(name: value): value {
    return lookUpLegacyAccessor(toObject(this), toKey(name), DESCRIPTOR_GET);
  },
  __lookupSetter__(name: value): value {
    return lookUpLegacyAccessor(toObject(this), toKey(name), DESCRIPTOR_SET);
  },
  isPrototypeOf(v: value): value {
    return isObject(v) && inheritsFrom(v, toObject(this));
  },
  propertyIsEnumerable(name: value): value {
    const key = toKey(name);
    return isOwnEnumerable(toObject(this), key);
  },
  toString(): value {
    return taggedText(this);
  },
  valueOf(): value {
    return toObject(this);
  },
  get __proto__(): value {
    return getPrototype(toObject(this));
  },
  set __proto__(prototype: value) {
    if (isNullish(this)) throwTypeError("set Object.prototype.__proto__ called on null or undefined");
    if (isObject(this) && (isObject(prototype) || isNull(prototype))) trySetPrototype(this, prototype, true);
  },
  toLocaleString(): value {
    if (isNullish(this)) throwTypeError("Object.prototype.toLocaleString called on null or undefined");
    return this.toString();
  },
});
