// Property descriptors, and [[GetOwnProperty]] and [[DefineOwnProperty]]. A descriptor is a record in
// which a hole stands for a value, a getter or a setter that is absent.

/** Those of WRITABLE, ENUMERABLE and CONFIGURABLE that it says are true. */
const DESCRIPTOR_FLAGS = 8;
/** Those that it says anything about. */
const DESCRIPTOR_GIVEN = 12;
const DESCRIPTOR_VALUE = RECORD_DATA;
const DESCRIPTOR_GET = RECORD_DATA + 8;
const DESCRIPTOR_SET = RECORD_DATA + 16;

function newDescriptor(v: value, getter: value, setter: value, flags: i32, given: i32): value {
  const descriptor = newRecord(3);
  storeI32(descriptor, DESCRIPTOR_FLAGS, flags & given);
  storeI32(descriptor, DESCRIPTOR_GIVEN, given);
  storeValue(descriptor, DESCRIPTOR_VALUE, v);
  storeValue(descriptor, DESCRIPTOR_GET, getter);
  storeValue(descriptor, DESCRIPTOR_SET, setter);
  return descriptor;
}

function dataDescriptor(v: value, flags: i32): value {
  return newDescriptor(v, hole, hole, flags, PLAIN);
}

function descriptorValue(descriptor: value): value {
  return loadValue(descriptor, DESCRIPTOR_VALUE);
}

function asksFor(descriptor: value, flag: i32): boolean {
  return (loadI32(descriptor, DESCRIPTOR_FLAGS) & flag) !== 0;
}

function asksAgainst(descriptor: value, flag: i32): boolean {
  return (loadI32(descriptor, DESCRIPTOR_GIVEN) & ~loadI32(descriptor, DESCRIPTOR_FLAGS) & flag) !== 0;
}

function isAccessorDescriptor(descriptor: value): boolean {
  return !isHole(loadValue(descriptor, DESCRIPTOR_GET)) || !isHole(loadValue(descriptor, DESCRIPTOR_SET));
}

function isDataDescriptor(descriptor: value): boolean {
  return !isHole(descriptorValue(descriptor)) || (loadI32(descriptor, DESCRIPTOR_GIVEN) & WRITABLE) !== 0;
}

function readDescriptorFlag(descriptor: value, object: value, key: value, flag: i32): void {
  if (!hasProperty(object, key)) return;
  if (getProperty(object, key)) storeI32(descriptor, DESCRIPTOR_FLAGS, loadI32(descriptor, DESCRIPTOR_FLAGS) | flag);
  storeI32(descriptor, DESCRIPTOR_GIVEN, loadI32(descriptor, DESCRIPTOR_GIVEN) | flag);
}

function readDescriptorField(descriptor: value, object: value, key: value, field: i32): void {
  if (!hasProperty(object, key)) return;
  const v = getProperty(object, key);
  if (field !== DESCRIPTOR_VALUE && !isUndefined(v) && !isCallable(v)) {
    throwTypeError(`${field === DESCRIPTOR_GET ? "Getter" : "Setter"} must be a function: ${describe(v)}`);
  }
  storeValue(descriptor, field, v);
}

/** The descriptor that a program's object spells. */
function toDescriptor(object: value): value {
  if (!isObject(object)) throwTypeError(`Property description must be an object: ${describe(object)}`);
  const descriptor = newRecord(3);
  readDescriptorFlag(descriptor, object, "enumerable", ENUMERABLE);
  readDescriptorFlag(descriptor, object, "configurable", CONFIGURABLE);
  readDescriptorField(descriptor, object, "value", DESCRIPTOR_VALUE);
  readDescriptorFlag(descriptor, object, "writable", WRITABLE);
  readDescriptorField(descriptor, object, "get", DESCRIPTOR_GET);
  readDescriptorField(descriptor, object, "set", DESCRIPTOR_SET);
  if (isAccessorDescriptor(descriptor) && isDataDescriptor(descriptor)) {
    const problem = "Cannot both specify accessors and a value or writable attribute";
    throwTypeError(`Invalid property descriptor. ${problem}, ${describe(object)}`);
  }
  return descriptor;
}

function showDescriptorField(object: value, key: value, descriptor: value, field: i32): void {
  if (!isHole(loadValue(descriptor, field))) addProperty(object, key, loadValue(descriptor, field), PLAIN);
}

function showDescriptorFlag(object: value, key: value, descriptor: value, flag: i32): void {
  if ((loadI32(descriptor, DESCRIPTOR_GIVEN) & flag) !== 0) addProperty(object, key, asksFor(descriptor, flag), PLAIN);
}

/** A descriptor, which may be `undefined`, as a program sees it. */
function fromDescriptor(descriptor: value): value {
  if (isUndefined(descriptor)) return undefined;
  const object = {};
  showDescriptorField(object, "value", descriptor, DESCRIPTOR_VALUE);
  showDescriptorFlag(object, "writable", descriptor, WRITABLE);
  showDescriptorField(object, "get", descriptor, DESCRIPTOR_GET);
  showDescriptorField(object, "set", descriptor, DESCRIPTOR_SET);
  showDescriptorFlag(object, "enumerable", descriptor, ENUMERABLE);
  showDescriptorFlag(object, "configurable", descriptor, CONFIGURABLE);
  return object;
}

/** The descriptor of an own property, or `undefined`. */
function getOwnProperty(object: value, key: value): value {
  if (isExoticKey(object, key)) return methodsOf(object).getOwn(object, key);
  const own = ordinaryOwnProperty(object, key);
  if (isUndefined(own)) refuseIfMissing(object, key);
  return own;
}

function ordinaryOwnProperty(object: value, key: value): value {
  const flags = ownFlags(object, key);
  if (flags < 0) return undefined;
  const v = loadValue(foundAt, 0);
  if ((flags & ACCESSOR) === 0) return dataDescriptor(v, flags);
  return newDescriptor(hole, vectorAt(v, 0), vectorAt(v, 1), flags, ENUMERABLE | CONFIGURABLE);
}

function changesField(wanted: value, current: value, field: i32): boolean {
  return !isHole(loadValue(wanted, field)) && !sameValue(loadValue(wanted, field), loadValue(current, field));
}

/** Whether a property that exists may become as wanted. */
function isCompatible(wanted: value, current: value): boolean {
  if (asksFor(current, CONFIGURABLE)) return true;
  if (asksFor(wanted, CONFIGURABLE)) return false;
  if (asksFor(current, ENUMERABLE) ? asksAgainst(wanted, ENUMERABLE) : asksFor(wanted, ENUMERABLE)) return false;
  if (changesField(wanted, current, DESCRIPTOR_GET) || changesField(wanted, current, DESCRIPTOR_SET)) return false;
  if (isAccessorDescriptor(current)) return !isDataDescriptor(wanted);
  return asksFor(current, WRITABLE) || !(asksFor(wanted, WRITABLE) || changesField(wanted, current, DESCRIPTOR_VALUE));
}

function mergedField(wanted: value, current: value, field: i32): value {
  if (!isHole(loadValue(wanted, field))) return loadValue(wanted, field);
  return isHole(loadValue(current, field)) ? undefined : loadValue(current, field);
}

/** A complete descriptor: what is wanted, and for the rest what is current, which may be `undefined`. */
function mergeDescriptors(wanted: value, old: value): value {
  const current = isUndefined(old) ? newRecord(3) : old;
  const kept = loadI32(current, DESCRIPTOR_FLAGS) & ~loadI32(wanted, DESCRIPTOR_GIVEN);
  const flags = loadI32(wanted, DESCRIPTOR_FLAGS) | kept;
  if (isDataDescriptor(wanted) || (!isAccessorDescriptor(wanted) && !isAccessorDescriptor(current))) {
    return dataDescriptor(mergedField(wanted, current, DESCRIPTOR_VALUE), flags);
  }
  const getter = mergedField(wanted, current, DESCRIPTOR_GET);
  return newDescriptor(hole, getter, mergedField(wanted, current, DESCRIPTOR_SET), flags, ENUMERABLE | CONFIGURABLE);
}

/** How an internal method fails: for strict code with a TypeError, and otherwise by giving false. @cold */
function rejected(strict: boolean, message: value): boolean {
  if (strict) throwTypeError(message);
  return false;
}

function defineOwnProperty(object: value, key: value, wanted: value, strict: boolean): boolean {
  if (isExoticKey(object, key)) return methodsOf(object).define(object, key, wanted, strict);
  if (isArray(object) && sameBits(key, "length")) return defineArrayLength(object, wanted, strict);
  return ordinaryDefine(object, key, wanted, strict);
}

/** Whether an object may not gain a property of this key. */
function isClosedTo(object: value, key: value): boolean {
  if ((traitsOf(object) & TRAIT_FIXED) !== 0) return true;
  return isNumber(key) && isArray(object) && hasFlag(object, OBJECT_FROZEN_LENGTH) && key >= arrayLength(object);
}

function ordinaryDefine(object: value, key: value, wanted: value, strict: boolean): boolean {
  const current = ordinaryOwnProperty(object, key);
  if (isUndefined(current)) {
    if (isClosedTo(object, key)) {
      return rejected(strict, `Cannot define property ${describe(key)}, object is not extensible`);
    }
  } else if (!isCompatible(wanted, current)) {
    return rejected(strict, `Cannot redefine property: ${describe(key)}`);
  }
  const merged = mergeDescriptors(wanted, current);
  const flags = loadI32(merged, DESCRIPTOR_FLAGS);
  if (isDataDescriptor(merged)) defineOwn(object, key, descriptorValue(merged), flags);
  else defineAccessor(object, key, loadValue(merged, DESCRIPTOR_GET), loadValue(merged, DESCRIPTOR_SET), flags);
  return true;
}

function defineArrayLength(array: value, wanted: value, strict: boolean): boolean {
  const length: f64 = isHole(descriptorValue(wanted)) ? -1 : toArrayLength(descriptorValue(wanted));
  if (length >= 0) storeValue(wanted, DESCRIPTOR_VALUE, length);
  if (!isCompatible(wanted, ordinaryOwnProperty(array, "length"))) {
    return rejected(strict, "Cannot redefine property: length");
  }
  const reached = length < 0 || changeArrayLength(array, length);
  if (asksAgainst(wanted, WRITABLE)) {
    setFlag(array, OBJECT_FROZEN_LENGTH);
    // With a shape of its own it is no longer a fast array, which may always grow.
    addTraits(array, TRAIT_UNIQUE);
  }
  return reached || rejectTruncation(array, strict);
}
