// Reflect and Proxy, which give programs the internal methods.

function reflected(target: value, method: value): value {
  if (!isObject(target)) throwTypeError(`Reflect.${method} called on non-object`);
  return target;
}

defineNamespace("Reflect", {
  defineProperty: (target: value, key: value, attributes: value) =>
    defineOwnProperty(reflected(target, "defineProperty"), toKey(key), toDescriptor(attributes), false),
  deleteProperty: (target: value, key: value) => deleteProperty(reflected(target, "deleteProperty"), toKey(key)),
  apply(f: value, self: value, list: value): value {
    requireCallable(f);
    return apply(f, self, listFrom(list));
  },
  construct(f: value, list: value, given: value = undefined): value {
    const newTarget = argumentCount() > 2 ? given : f;
    if (!isConstructor(f)) throwTypeError(`${describe(f)} is not a constructor`);
    if (!isConstructor(newTarget)) throwTypeError(`${describe(newTarget)} is not a constructor`);
    return opNewSpread(f, newTarget, listFrom(list), 0);
  },
  get: (target: value, key: value, receiver: value = undefined) =>
    getFrom(reflected(target, "get"), toKey(key), argumentCount() > 2 ? receiver : target),
  getOwnPropertyDescriptor: (target: value, key: value) =>
    describeOwnProperty(reflected(target, "getOwnPropertyDescriptor"), toKey(key)),
  getPrototypeOf: (target: value) => getPrototype(reflected(target, "getPrototypeOf")),
  has: (target: value, key: value) => hasProperty(reflected(target, "has"), toKey(key)),
  isExtensible: (target: value) => isExtensible(reflected(target, "isExtensible")),
  ownKeys: (target: value) => keysAsValues(ownKeys(reflected(target, "ownKeys"), KEYS_STRINGS | KEYS_SYMBOLS)),
  preventExtensions: (target: value) => preventExtensions(reflected(target, "preventExtensions"), false),
  set: (target: value, key: value, v: value, receiver: value = undefined) =>
    setFrom(reflected(target, "set"), toKey(key), v, argumentCount() > 3 ? receiver : target, false),
  setPrototypeOf: (target: value, prototype: value) =>
    trySetPrototype(reflected(target, "setPrototypeOf"), checkedPrototype(prototype), false),
});

function checkedProxy(target: value, handler: value): value {
  if (!isObject(target) || !isObject(handler)) {
    throwTypeError("Cannot create proxy with a non-object as target or handler");
  }
  return newProxy(target, handler);
}

const proxyConstructor: value = function (target: value, handler: value): value {
  if (isUndefined(new.target)) throwTypeError("Constructor Proxy requires 'new'");
  return checkedProxy(target, handler);
};
// It is the one built-in constructor without a `prototype`.
clearFlag(proxyConstructor, OBJECT_LAZY);
setFunctionLength(proxyConstructor, 2);
setFunctionName(proxyConstructor, "Proxy");
defineGlobal("Proxy", proxyConstructor);

function revokerOf(proxy: value): value {
  return (): void => {
    defineOwn(proxy, proxyTarget, null, WRITABLE);
    defineOwn(proxy, proxyHandler, null, WRITABLE);
  };
}

defineMethods(proxyConstructor, {
  revocable(target: value, handler: value): value {
    const proxy = checkedProxy(target, handler);
    return { proxy, revoke: revokerOf(proxy) };
  },
});
