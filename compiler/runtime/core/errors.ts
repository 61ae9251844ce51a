// Error objects, and the wording of the errors that the engine makes.

import {
  ACCESSOR,
  addProperty,
  CONFIGURABLE,
  concat,
  HIDDEN,
  isArray,
  isCallable,
  isHole,
  isObject,
  isString,
  isSymbol,
  isUndefined,
  KIND_ERROR,
  KIND_STRING,
  kindOf,
  OBJECT_SLOTS,
  objectWithShape,
  opNewTarget,
  opTypeof,
  peekProperty,
  primitiveToString,
  rangeErrorPrototype,
  referenceErrorPrototype,
  rootShape,
  setSlot,
  slotOf,
  stringLength,
  symbolToString,
  textToString,
  throwMissingSuper,
  typeErrorPrototype,
} from "./index.ts";

/** An error has one internal slot, the line where it was made, and room for four properties. */
const ERROR_SIZE = OBJECT_SLOTS + 40;

/** Runs no JavaScript, so it also serves when the stack is full. `message` may be `undefined`. */
export function newError(prototype: value, message: value): value {
  const error = objectWithShape(
    rootShape(prototype, KIND_ERROR, OBJECT_SLOTS + 8, ERROR_SIZE, 0),
    KIND_ERROR,
    ERROR_SIZE,
  );
  setSlot(error, 0, currentLine());
  addProperty(error, "stack", stackAccessor, ACCESSOR | CONFIGURABLE);
  if (!isUndefined(message)) addProperty(error, "message", message, HIDDEN);
  return error;
}

export function errorLine(error: value): i32 {
  return toI32(asNumber(slotOf(error, 0)));
}

function errorHeading(name: value, message: value): value {
  const title = isString(name) ? name : "Error";
  if (!isString(message) || stringLength(message) === 0) return title;
  return stringLength(title) === 0 ? message : concat(concat(title, ": "), message);
}

/** @cold */
export function throwError(prototype: value, message: value): never {
  throw newError(prototype, message);
}

/** @cold */
export function throwTypeError(message: value): never {
  throwError(typeErrorPrototype, message);
}

/** @cold */
export function throwRangeError(message: value): never {
  throwError(rangeErrorPrototype, message);
}

/** @cold */
export function throwStackOverflow(): never {
  // The function that was about to take it never ran.
  opNewTarget();
  throwRangeError("Maximum call stack size exceeded");
}

export function opTypeError(message: ptr): value {
  return newError(typeErrorPrototype, textToString(message));
}

export function opReferenceError(message: ptr): value {
  return newError(referenceErrorPrototype, textToString(message));
}

/** @inline */
export function opCheckInit(v: value, name: ptr): void {
  if (isHole(v)) throwUninitialized(name);
}

/** @cold */
function throwUninitialized(text: ptr): never {
  const name = textToString(text);
  if (name === "this") throwMissingSuper();
  throwError(referenceErrorPrototype, `Cannot access '${name}' before initialization`);
}

/** A value as a message shows it. It runs no JavaScript. */
export function describe(v: value): value {
  if (isSymbol(v)) return symbolToString(v);
  if (!isObject(v)) return primitiveToString(v);
  if (isArray(v)) return "[object Array]";
  if (kindOf(v) === KIND_STRING) return "[object String]";
  if (kindOf(v) === KIND_ERROR) return errorHeading(peekProperty(v, "name"), peekProperty(v, "message"));
  if (isCallable(v)) return `function ${nameOf(v)}() { [native code] }`;
  const name = nameOf(peekProperty(v, "constructor"));
  return stringLength(name) === 0 ? "[object Object]" : `#<${name}>`;
}

export function describeQuoted(v: value): value {
  return isString(v) ? `"${v}"` : describe(v);
}

/** A value after its type, as in `number 1`. */
export function describeTyped(v: value): value {
  if (isUndefined(v) || isObject(v) || isSymbol(v)) return opTypeof(v);
  return `${opTypeof(v)} ${describeQuoted(v)}`;
}

export function nameOf(f: value): value {
  const name = isObject(f) ? peekProperty(f, "name") : "";
  return isString(name) ? name : "";
}
