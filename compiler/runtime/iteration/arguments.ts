// The `arguments` object. In a sloppy function its elements may be the parameters themselves.

/** Room for `length`, `callee` and `Symbol.iterator`. */
const ARGUMENTS_SIZE = OBJECT_SLOTS + 24;

function argumentsShape(calleeFlags: i32): value {
  const root = rootShape(objectPrototype, KIND_ARGUMENTS, OBJECT_SLOTS, ARGUMENTS_SIZE, 0);
  return childShape(childShape(childShape(root, "length", HIDDEN), "callee", calleeFlags), symIterator, HIDDEN);
}

const strictArgumentsShape = argumentsShape(ACCESSOR);
const sloppyArgumentsShape = argumentsShape(HIDDEN);
const restrictedAccessor = newPair(throwRestrictedProperty, throwRestrictedProperty);

/** It takes over the elements of `list`. A strict function gives `undefined` for its callee. */
function opArguments(list: value, callee: value): value {
  const strict = isUndefined(callee);
  const object = objectWithShape(strict ? strictArgumentsShape : sloppyArgumentsShape, KIND_ARGUMENTS, ARGUMENTS_SIZE);
  storeI32(object, OBJECT_ELEMENTS, loadI32(list, OBJECT_ELEMENTS));
  setSlot(object, 0, denseLength(list));
  setSlot(object, 1, strict ? restrictedAccessor : callee);
  setSlot(object, 2, arrayValues);
  return object;
}

/** A pair: the object that holds the parameters, and by position the names of those that are still mapped. */
const parameterMap = opPrivateName("#parameters");

/** Gives the object in which the function is to keep its parameters. */
function opArgumentsMap(object: value, names: value): value {
  const holder = newObject(null);
  resizeArray(names, minI32(denseLength(names), capacityOf(object)));
  makeSparse(object);
  addTraits(object, TRAIT_EXOTIC);
  addProperty(object, parameterMap, newPair(holder, names), 0);
  return holder;
}

function parametersOf(object: value): value {
  return vectorAt(ownValue(object, parameterMap), 0);
}

/** The name of the parameter that an element is, or a hole. */
function mappedName(object: value, key: value): value {
  const names = vectorAt(ownValue(object, parameterMap), 1);
  return isNumber(key) && key < denseLength(names) ? elementAt(names, key) : hole;
}

function unmapArgument(object: value, key: value): void {
  if (!isHole(mappedName(object, key))) setElementAt(vectorAt(ownValue(object, parameterMap), 1), key, hole);
}

/** Copies a parameter to its element, so that the ordinary methods see its value. */
function refreshArgument(object: value, key: value): void {
  const name = mappedName(object, key);
  if (!isHole(name)) defineOwn(object, key, parametersOf(object)[name], ownFlags(object, key));
}

defineExotic(KIND_ARGUMENTS, {
  getOwn(object: value, key: value): value {
    refreshArgument(object, key);
    return ordinaryOwnProperty(object, key);
  },
  define(object: value, key: value, wanted: value, strict: value): value {
    refreshArgument(object, key);
    if (!ordinaryDefine(object, key, wanted, strict)) return false;
    const name = mappedName(object, key);
    if (!isHole(name) && !isHole(descriptorValue(wanted))) parametersOf(object)[name] = descriptorValue(wanted);
    if (isAccessorDescriptor(wanted) || asksAgainst(wanted, WRITABLE)) unmapArgument(object, key);
    return true;
  },
  delete(object: value, key: value): value {
    if (!ordinaryDelete(object, key)) return false;
    unmapArgument(object, key);
    return true;
  },
});
