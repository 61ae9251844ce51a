// The operations that define classes and their members, and that check their constructors.

function opClass(f: value, parent: value): value {
  let inherited = isNull(parent) ? parent : objectPrototype;
  if (!isHole(parent) && !isNull(parent)) {
    if (!isConstructor(parent)) throwTypeError(`Class extends value ${describe(parent)} is not a constructor or null`);
    inherited = parent.prototype;
    if (!isObject(inherited) && !isNull(inherited)) {
      throwTypeError(`Class extends value does not have valid prototype property ${describe(inherited)}`);
    }
  }
  reshape(f, isObject(parent) ? parent : prototypeOf(f), TRAIT_UNIQUE, 0);
  const prototype = newPrototype(inherited);
  defineOwn(f, "prototype", prototype, 0);
  addProperty(prototype, "constructor", f, HIDDEN);
  return prototype;
}

function memberKey(object: value, name: value): value {
  const key = toKey(name);
  if (isCallable(object) && sameBits(key, "prototype")) {
    throwTypeError("Classes may not have a static property named 'prototype'");
  }
  return key;
}

function opMethod(object: value, name: value, f: value): void {
  defineOwn(object, memberKey(object, name), f, HIDDEN);
}

function opGetter(object: value, name: value, f: value, enumerable: boolean): void {
  defineAccessor(object, memberKey(object, name), f, hole, enumerable ? PLAIN : HIDDEN);
}

function opSetter(object: value, name: value, f: value, enumerable: boolean): void {
  defineAccessor(object, memberKey(object, name), hole, f, enumerable ? PLAIN : HIDDEN);
}

/** @inline */
function opCheckNew(newTarget: value, name: ptr): void {
  if (isUndefined(newTarget)) throwCalledWithoutNew(name);
}

/** @cold */
function throwCalledWithoutNew(name: ptr): never {
  if (loadI32(name, TEXT_LENGTH) === 0) throwTypeError("Class constructors cannot be invoked without 'new'");
  throwTypeError(`Class constructor ${textToString(name)} cannot be invoked without 'new'`);
}

/** @inline */
function opCheckSuper(self: value): void {
  if (!isHole(self)) throwError(referenceErrorPrototype, "Super constructor may only be called once");
}

/** @cold */
function throwMissingSuper(): never {
  throwError(
    referenceErrorPrototype,
    "Must call super constructor in derived class before accessing 'this' or returning from derived constructor",
  );
}

/** @inline */
function opConstructed(result: value, self: value, derived: boolean): value {
  if (isObject(result)) return result;
  if (derived && !isUndefined(result)) throwTypeError("Derived constructors may only return object or undefined");
  if (isHole(self)) throwMissingSuper();
  return self;
}
