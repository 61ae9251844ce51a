// Error objects, and the wording of the errors that the engine makes.

/** An error has two internal slots, the line where it was made and its calls, and room for four properties. */
const ERROR_SIZE = OBJECT_SLOTS + 48;

/** Runs no JavaScript, so it also serves when the stack is full. `message` may be `undefined`. */
function newError(prototype: value, message: value): value {
  return newErrorBelow(undefined, prototype, message);
}

/** An error whose stack trace starts at the caller of a function, as it does for a subclass's constructor. */
function newErrorBelow(hidden: value, prototype: value, message: value): value {
  const calls = captureCalls(hidden);
  const error = objectWithShape(
    rootShape(prototype, KIND_ERROR, OBJECT_SLOTS + 16, ERROR_SIZE, 0),
    KIND_ERROR,
    ERROR_SIZE,
  );
  setSlot(error, 0, currentLine());
  setSlot(error, 1, calls);
  addProperty(error, "stack", stackAccessor, ACCESSOR | CONFIGURABLE);
  if (!isUndefined(message)) addProperty(error, "message", message, HIDDEN);
  return error;
}

function errorLine(error: value): i32 {
  return toI32(asNumber(slotOf(error, 0)));
}

function errorHeading(name: value, message: value): value {
  const title = isString(name) ? name : "Error";
  if (!isString(message) || stringLength(message) === 0) return title;
  return stringLength(title) === 0 ? message : concat(concat(title, ": "), message);
}

/** @cold */
function throwError(prototype: value, message: value): never {
  throw newError(prototype, message);
}

/** @cold */
function throwTypeError(message: value): never {
  throwError(typeErrorPrototype, message);
}

/** The heap throws this when a string grows too long. @cold @upcall */
function throwRangeError(message: value): never {
  throwError(rangeErrorPrototype, message);
}

/** @cold */
function throwStackOverflow(): never {
  // The function that was about to take it never ran.
  opNewTarget();
  throwRangeError("Maximum call stack size exceeded");
}

function opTypeError(message: ptr): value {
  return newError(typeErrorPrototype, textToString(message));
}

function opReferenceError(message: ptr): value {
  return newError(referenceErrorPrototype, textToString(message));
}

/** @inline */
function opCheckInit(v: value, name: ptr): void {
  if (isHole(v)) throwUninitialized(name);
}

/** @cold */
function throwUninitialized(text: ptr): never {
  const name = textToString(text);
  if (name === "this") throwMissingSuper();
  throwError(referenceErrorPrototype, `Cannot access '${name}' before initialization`);
}

/** A value as a message shows it. It runs no JavaScript. */
function describe(v: value): value {
  if (isSymbol(v)) return symbolToString(v);
  if (!isObject(v)) return primitiveToString(v);
  let target = v;
  while (isProxy(target)) target = ownValue(target, proxyTarget);
  if (!sameBits(target, v)) return describe(target);
  if (isArray(v)) return "[object Array]";
  if (kindOf(v) === KIND_STRING) return "[object String]";
  if (kindOf(v) === KIND_TYPED_ARRAY) return `[object ${binaryClassName(v)}]`;
  if (kindOf(v) === KIND_REGEXP) return "[object RegExp]";
  if (kindOf(v) === KIND_ERROR) return errorHeading(peekProperty(v, "name"), peekProperty(v, "message"));
  if (isCallable(v)) return shortenedText(functionText(v) ?? `function ${nameOf(v)}() { [native code] }`);
  const name = nameOf(peekProperty(v, "constructor"));
  return stringLength(name) === 0 ? "[object Object]" : `#<${name}>`;
}

/** V8 leaves the middle out of a long function. */
function shortenedText(given: value): value {
  const text = flatten(given);
  const length = stringLength(text);
  return length <= 128 ? text : `${substring(text, 0, 111)}...<omitted>...${substring(text, length - 2, length)}`;
}

function describeQuoted(v: value): value {
  return isString(v) ? `"${v}"` : describe(v);
}

/** A value after its type, as in `number 1`. */
function describeTyped(v: value): value {
  if (isUndefined(v) || isObject(v) || isSymbol(v) || isBigInt(v)) return opTypeof(v);
  return `${opTypeof(v)} ${describeQuoted(v)}`;
}

function nameOf(f: value): value {
  const name = isObject(f) ? peekProperty(f, "name") : "";
  return isString(name) ? name : "";
}

/** The line where a value was last thrown, or else where it was made, or else the current one. */
function lineOfException(exception: value): i32 {
  if (sameBits(loadValue(EXN_ORIGIN, 0), exception) && loadI32(EXN_LINE, 0) !== 0) return loadI32(EXN_LINE, 0);
  return hasKind(exception, KIND_ERROR) ? errorLine(exception) : currentLine();
}

/** Makes a line the one that the report of an exception shows. */
function noteThrow(exception: value, line: i32): void {
  storeI32(EXN_LINE, 0, line);
  storeValue(EXN_ORIGIN, 0, exception);
}
