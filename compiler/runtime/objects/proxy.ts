// The internal methods of a proxy. Each calls its trap, and then checks that the answer agrees with
// what the target can no longer change. A proxy that can be called is a function with the exotic trait.

const proxyTarget = opPrivateName("#target");
/** `null` once the proxy is revoked. In the stand-in for a missing built-in, its name. */
const proxyHandler = opPrivateName("#handler");

function proxyTargetOf(proxy: value): value {
  const handler = ownValue(proxy, proxyHandler);
  if (isString(handler)) refuse(handler);
  return ownValue(proxy, proxyTarget);
}

function liveTarget(proxy: value, operation: value): value {
  const target = proxyTargetOf(proxy);
  if (isNull(target)) throwTypeError(`Cannot perform '${operation}' on a proxy that has been revoked`);
  return target;
}

/** The language's IsArray, which looks through proxies. */
function isArrayOrProxy(v: value): boolean {
  let at = v;
  while (isProxy(at)) at = liveTarget(at, "IsArray");
  return isArray(at);
}

/** Calls a trap with a list of arguments, or gives a hole if the handler has none of that name. */
function callTrap(proxy: value, name: value, list: value): value {
  const handler = ownValue(proxy, proxyHandler);
  const trap = getMethod(handler, name);
  return isUndefined(trap) ? hole : apply(trap, handler, list);
}

/** @cold */
function throwBrokenTrap(name: value, problem: value): never {
  throwTypeError(`'${name}' on proxy: ${problem}`);
}

function rejectedByTrap(strict: boolean, name: value, key: value): boolean {
  const property = isUndefined(key) ? "" : ` for property '${describe(key)}'`;
  return rejected(strict, `'${name}' on proxy: trap returned falsish${property}`);
}

/** Throws if a trap has said that a property is absent, and the target cannot lose it. */
function checkMayBeAbsent(name: value, answer: value, target: value, key: value, own: value): void {
  if (isUndefined(own)) return;
  const claim = `trap returned ${answer} for property '${describe(key)}'`;
  if (!asksFor(own, CONFIGURABLE)) throwBrokenTrap(name, `${claim} which is non-configurable in the proxy target`);
  if (!isExtensible(target)) throwBrokenTrap(name, `${claim} but the proxy target is not extensible`);
}

/** Throws unless the target's own property could be as a trap has described it. */
function checkDescribed(name: value, key: value, described: value, own: value, extensible: boolean): void {
  let fits = isUndefined(own) ? extensible : isCompatible(described, own);
  const isPermanent = !isUndefined(own) && !asksFor(own, CONFIGURABLE);
  if (asksAgainst(described, CONFIGURABLE) && !isPermanent) fits = false;
  if (isPermanent && asksFor(own, WRITABLE) && asksAgainst(described, WRITABLE)) fits = false;
  if (!fits)
    throwBrokenTrap(name, `the descriptor for property '${describe(key)}' is incompatible with the proxy target`);
}

/** Throws if a trap has read or written a value that a constant property of the target cannot have. */
function checkAccessed(name: value, target: value, key: value, v: value, accessor: i32): void {
  const own = getOwnProperty(target, key);
  if (isUndefined(own) || asksFor(own, CONFIGURABLE | WRITABLE)) return;
  const property = `property '${describe(key)}' is a`;
  if (isDataDescriptor(own)) {
    if (sameValue(v, descriptorValue(own))) return;
    const values = `(expected '${describe(descriptorValue(own))}' but got '${describe(v)}')`;
    const problem = "read-only and non-configurable data property on the proxy target but the proxy did not";
    throwBrokenTrap(name, `${property} ${problem} return its actual value ${values}`);
  }
  if (isUndefined(loadValue(own, accessor)) && (accessor === DESCRIPTOR_SET || !isUndefined(v))) {
    throwBrokenTrap(name, `${property} non-configurable accessor property on the proxy target without a ${name}ter`);
  }
}

/** The keys that an ownKeys trap has given, once they are known to cover what the target must show. */
function checkedKeys(answer: value, target: value): value {
  if (!isObject(answer)) throwTypeError("CreateListFromArrayLike called on non-object");
  const keys = newArray(0);
  const length = lengthOf(answer);
  for (let i: f64 = 0; i < length; i++) {
    const name = answer[i];
    if (!isString(name) && !isSymbol(name)) throwTypeError(`${describe(name)} is not a valid property name`);
    arrayPush(keys, toKey(name));
  }
  let listed = newTable(4, 0);
  for (let i: i32 = 0; i < denseLength(keys); i++) {
    const key = elementAt(keys, i);
    if (findEntry(listed, key) !== 0) throwBrokenTrap("ownKeys", `trap returned duplicate entries: '${describe(key)}'`);
    listed = addEntry(listed, key, undefined, 0);
  }
  const extensible = isExtensible(target);
  const actual = ownKeys(target, KEYS_STRINGS | KEYS_SYMBOLS);
  for (let i: i32 = 0; i < denseLength(actual); i++) {
    const key = elementAt(actual, i);
    const own = getOwnProperty(target, key);
    const required = !extensible || (!isUndefined(own) && !asksFor(own, CONFIGURABLE));
    if (required && findEntry(listed, key) === 0) {
      throwBrokenTrap("ownKeys", `trap result did not include '${describe(key)}'`);
    }
  }
  if (!extensible && denseLength(keys) > denseLength(actual)) {
    throwBrokenTrap("ownKeys", "trap returned extra keys but proxy target is non-extensible");
  }
  return keys;
}

defineExotic(KIND_PROXY, {
  getOwn(proxy: value, key: value): value {
    const name = "getOwnPropertyDescriptor";
    const target = liveTarget(proxy, name);
    const answer = callTrap(proxy, name, [target, keyToValue(key)]);
    if (isHole(answer)) return getOwnProperty(target, key);
    if (!isObject(answer) && !isUndefined(answer)) {
      throwBrokenTrap(name, `trap returned neither object nor undefined for property '${describe(key)}'`);
    }
    const own = getOwnProperty(target, key);
    if (isUndefined(answer)) {
      checkMayBeAbsent(name, "undefined", target, key, own);
      return undefined;
    }
    const extensible = isExtensible(target);
    const described = mergeDescriptors(toDescriptor(answer), undefined);
    checkDescribed(name, key, described, own, extensible);
    return described;
  },
  define(proxy: value, key: value, wanted: value, strict: value): value {
    const name = "defineProperty";
    const target = liveTarget(proxy, name);
    const answer = callTrap(proxy, name, [target, keyToValue(key), fromDescriptor(wanted)]);
    if (isHole(answer)) return defineOwnProperty(target, key, wanted, strict);
    if (!answer) return rejectedByTrap(strict, name, key);
    checkDescribed(name, key, wanted, getOwnProperty(target, key), isExtensible(target));
    return true;
  },
  has(proxy: value, key: value): value {
    const target = liveTarget(proxy, "has");
    const answer = callTrap(proxy, "has", [target, keyToValue(key)]);
    if (isHole(answer)) return hasProperty(target, key);
    if (!answer) checkMayBeAbsent("has", "falsish", target, key, getOwnProperty(target, key));
    return answer;
  },
  get(proxy: value, key: value, receiver: value): value {
    const handler = ownValue(proxy, proxyHandler);
    if (isString(handler)) return standInMember(handler, ownValue(proxy, proxyTarget), key);
    const target = liveTarget(proxy, "get");
    const answer = callTrap(proxy, "get", [target, keyToValue(key), receiver]);
    if (isHole(answer)) return getFrom(target, key, receiver);
    checkAccessed("get", target, key, answer, DESCRIPTOR_GET);
    return answer;
  },
  set(proxy: value, key: value, v: value, receiver: value, strict: value): value {
    const target = liveTarget(proxy, "set");
    const answer = callTrap(proxy, "set", [target, keyToValue(key), v, receiver]);
    if (isHole(answer)) return setFrom(target, key, v, receiver, strict);
    if (!answer) return rejectedByTrap(strict, "set", key);
    checkAccessed("set", target, key, v, DESCRIPTOR_SET);
    return true;
  },
  delete(proxy: value, key: value, strict: value): value {
    const name = "deleteProperty";
    const target = liveTarget(proxy, name);
    const answer = callTrap(proxy, name, [target, keyToValue(key)]);
    if (isHole(answer)) return tryDelete(target, key, strict);
    if (!answer) return rejectedByTrap(strict, name, key);
    checkMayBeAbsent(name, "truish", target, key, getOwnProperty(target, key));
    return true;
  },
  keys(proxy: value): value {
    const target = liveTarget(proxy, "ownKeys");
    const answer = callTrap(proxy, "ownKeys", [target]);
    return isHole(answer) ? ownKeys(target, KEYS_STRINGS | KEYS_SYMBOLS) : checkedKeys(answer, target);
  },
  getPrototype(proxy: value): value {
    const name = "getPrototypeOf";
    const target = liveTarget(proxy, name);
    const answer = callTrap(proxy, name, [target]);
    if (isHole(answer)) return getPrototype(target);
    if (!isObject(answer) && !isNull(answer)) throwBrokenTrap(name, "trap returned neither object nor null");
    if (!isExtensible(target) && !sameBits(answer, getPrototype(target))) {
      throwBrokenTrap(name, "proxy target is non-extensible but the trap did not return its actual prototype");
    }
    return answer;
  },
  setPrototype(proxy: value, prototype: value, strict: value): value {
    const name = "setPrototypeOf";
    const target = liveTarget(proxy, name);
    const answer = callTrap(proxy, name, [target, prototype]);
    if (isHole(answer)) return trySetPrototype(target, prototype, strict);
    if (!answer) return rejectedByTrap(strict, name, undefined);
    if (!isExtensible(target) && !sameBits(prototype, getPrototype(target))) {
      throwBrokenTrap(name, "trap returned truish for setting a new prototype on the non-extensible proxy target");
    }
    return true;
  },
  isExtensible(proxy: value): value {
    const name = "isExtensible";
    const target = liveTarget(proxy, name);
    const answer = callTrap(proxy, name, [target]);
    const actual = isExtensible(target);
    if (!isHole(answer) && opTruthy(answer) !== actual) {
      throwBrokenTrap(name, `trap result does not reflect extensibility of proxy target (which is '${actual}')`);
    }
    return actual;
  },
  preventExtensions(proxy: value, strict: value): value {
    const name = "preventExtensions";
    const target = liveTarget(proxy, name);
    const answer = callTrap(proxy, name, [target]);
    if (isHole(answer)) return preventExtensions(target, strict);
    if (!answer) return rejectedByTrap(strict, name, undefined);
    if (isExtensible(target)) throwBrokenTrap(name, "trap returned truish but the proxy target is extensible");
    return true;
  },
});
setVectorAt(exoticMethods, KIND_FUNCTION, vectorAt(exoticMethods, KIND_PROXY));

function callProxy(proxy: value, self: value, list: value): value {
  const target = liveTarget(proxy, "apply");
  const answer = callTrap(proxy, "apply", [target, self, list]);
  return isHole(answer) ? apply(target, self, list) : answer;
}

function constructProxy(proxy: value, newTarget: value, list: value): value {
  const target = liveTarget(proxy, "construct");
  const answer = callTrap(proxy, "construct", [target, list, newTarget]);
  if (isHole(answer)) return opNewSpread(target, newTarget, list, 0);
  if (!isObject(answer)) throwBrokenTrap("construct", `trap returned non-object ('${describe(answer)}')`);
  return answer;
}

function proxyClosure(constructs: boolean): value {
  let proxy: value = {
    call(...list: value[]): value {
      return callProxy(proxy, this, list);
    },
  }.call;
  if (constructs) {
    proxy = function (this: value, ...list: value[]): value {
      return isUndefined(new.target) ? callProxy(proxy, this, list) : constructProxy(proxy, new.target, list);
    };
  }
  clearFlag(proxy, OBJECT_LAZY);
  reshape(proxy, null, TRAIT_EXOTIC, 0);
  return proxy;
}

function newProxy(target: value, handler: value): value {
  const proxy = isCallable(target) ? proxyClosure(isConstructor(target)) : newExotic(KIND_PROXY, null, 0);
  addProperty(proxy, proxyTarget, target, WRITABLE);
  addProperty(proxy, proxyHandler, handler, WRITABLE);
  return proxy;
}
