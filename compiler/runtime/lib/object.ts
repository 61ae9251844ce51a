// Object and Function.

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
  if (isArray(object)) return "Array";
  if (isCallable(object)) return "Function";
  if (hasKind(object, KIND_ERROR)) return "Error";
  if (hasKind(object, KIND_BOOLEAN)) return "Boolean";
  if (hasKind(object, KIND_NUMBER)) return "Number";
  return hasKind(object, KIND_STRING) ? "String" : "Object";
}

/** What Object.prototype.toString gives. */
function taggedText(v: value): value {
  if (isNullish(v)) return isNull(v) ? "[object Null]" : "[object Undefined]";
  const object = toObject(v);
  const tag = object[symToStringTag];
  return `[object ${isString(tag) ? tag : builtinTag(object)}]`;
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
  getOwnPropertyNames: (v: value) => keysAsValues(ownKeys(toObject(v), KEYS_STRINGS)),
  getOwnPropertySymbols: (v: value) => ownKeys(toObject(v), KEYS_SYMBOLS),
  hasOwn: (v: value, key: value) => hasOwnKey(toObject(v), toKey(key)),
  is: (a: value, b: value) => sameValue(a, b),
  preventExtensions: (v: value) => restricted(v, LEVEL_FIXED),
  seal: (v: value) => restricted(v, LEVEL_SEALED),
  create(prototype: value, descriptors: value): value {
    if (!isObject(prototype) && !isNull(prototype)) {
      throwTypeError(`Object prototype may only be an Object or null: ${describe(prototype)}`);
    }
    if (!isUndefined(descriptors) && denseLength(ownKeys(toObject(descriptors), KEYS_STRINGS | KEYS_SYMBOLS)) > 0) {
      refuse("Object.create with property descriptors");
    }
    return newObject(prototype);
  },
  freeze: (v: value) => restricted(v, LEVEL_FROZEN),
  getPrototypeOf: (v: value) => prototypeOf(toObject(v)),
  isExtensible: (v: value) => isObject(v) && !isRestricted(v, LEVEL_FIXED),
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
  hasOwnProperty(name: value): value {
    const key = toKey(name);
    return hasOwnKey(toObject(this), key);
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
  toLocaleString(): value {
    if (isNullish(this)) throwTypeError("Object.prototype.toLocaleString called on null or undefined");
    return this.toString();
  },
});

// It is here for `instanceof` and `constructor`, but there is no compiler at run time.
defineConstructor(
  "Function",
  function (_body: value): value {
    refuse(isUndefined(new.target) ? "Function()" : "new Function()");
  },
  functionPrototype,
);

defineMethods(functionPrototype, {
  apply(self: value, list: value): value {
    requireCallable(this);
    if (!isNullish(list) && !isObject(list)) throwTypeError("CreateListFromArrayLike called on non-object");
    return apply(this, self, isNullish(list) ? [] : listFrom(list));
  },
  bind(self: value, ...leading: value[]): value {
    if (!isCallable(this)) throwTypeError("Bind must be called on a function");
    return bindFunction(this, self, leading);
  },
  call(self: value, first: value = undefined): value {
    if (argumentCount() === 2) return call1(this, self, first);
    return argumentCount() < 2 ? call0(this, self) : apply(this, self, opRest(1, argumentCount()));
  },
  toString(): value {
    if (!isCallable(this)) throwTypeError("Function.prototype.toString requires that 'this' be a Function");
    if (!isBuiltinFunction(this)) refuse("Function.prototype.toString (a function as text)");
    const name = ownData(this, "name");
    return `function ${isString(name) && !holdsText(name, "bound ") ? name : ""}() { [native code] }`;
  },
});

const throwRestrictedProperty: value = (): void => {
  throwTypeError(
    "'caller', 'callee', and 'arguments' properties may not be accessed on strict mode functions or the arguments objects for calls to them",
  );
};
defineAccessor(functionPrototype, "arguments", throwRestrictedProperty, throwRestrictedProperty, CONFIGURABLE);
defineAccessor(functionPrototype, "caller", throwRestrictedProperty, throwRestrictedProperty, CONFIGURABLE);
