// Closures, calls and `new`.

/** @inline */
function opClosure(info: ptr, env: value): value {
  const flavour = (loadI32(info, INFO_FLAGS) & (FUNC_GENERATOR | FUNC_ASYNC)) / FUNC_GENERATOR;
  const f = objectWithShape(vectorAt(functionShapes, flavour), KIND_FUNCTION | (OBJECT_LAZY << 16), FUNCTION_SIZE);
  storeI32(f, FUNCTION_CODE, loadI32(info, INFO_CODE));
  storeI32(f, FUNCTION_INFO, info);
  storeI32(f, FUNCTION_ENV, address(env));
  storeI32(f, FUNCTION_INSTANCE_SHAPE, 0);
  keep(env);
  return f;
}

/** @inline */
function opEnv(f: value): value {
  return cellAt(f, FUNCTION_ENV);
}

/** @inline */
function functionFlags(f: value): i32 {
  return loadI32(loadI32(f, FUNCTION_INFO), INFO_FLAGS);
}

/** @inline */
function isConstructor(v: value): boolean {
  return isCallable(v) && (functionFlags(v) & FUNC_CONSTRUCTOR) !== 0;
}

function isBuiltinFunction(f: value): boolean {
  return loadI32(f, FUNCTION_INFO) < PROGRAM_DATA;
}

/** Must come before any change to an object that may be a function. @inline */
function materialize(object: value): void {
  if (hasFlag(object, OBJECT_LAZY)) makeFunctionProperties(object);
}

/** @cold */
function makeFunctionProperties(f: value): void {
  clearFlag(f, OBJECT_LAZY);
  if (immortalCursor === 0 && address(f) < heapStart) remember(address(f));
  const info = loadI32(f, FUNCTION_INFO);
  const flags = functionFlags(f);
  addProperty(f, "length", loadI32(info, INFO_LENGTH), CONFIGURABLE);
  addProperty(f, "name", loadValue(loadI32(info, INFO_NAME), 0), CONFIGURABLE);
  if ((flags & FUNC_GENERATOR) !== 0) {
    addProperty(f, "prototype", newPrototype(generatorPrototypeFor(flags)), WRITABLE);
  } else if ((flags & (FUNC_CONSTRUCTOR | FUNC_CLASS)) === FUNC_CONSTRUCTOR && !hasFlag(f, OBJECT_BOUND)) {
    const prototype = newPrototype(objectPrototype);
    addProperty(prototype, "constructor", f, HIDDEN);
    addProperty(f, "prototype", prototype, WRITABLE);
  }
}

/** A function as Function.prototype.toString gives it, or `undefined` if the program came without its source. */
function functionText(f: value): value {
  const info = loadI32(f, FUNCTION_INFO);
  if (isBuiltinFunction(f)) {
    const name = hasFlag(f, OBJECT_BOUND) || isExotic(f) ? "" : ownValue(f, "name");
    return `function ${isString(name) ? name : ""}() { [native code] }`;
  }
  const start = loadI32(info, INFO_TEXT_START);
  const length = loadI32(info, INFO_TEXT_END) - start;
  if (length === 0) return undefined;
  const text = newString(length);
  memCopy(unitsOf(text), loadI32(PROGRAM_DATA, DESC_STRIPPED) + TEXT_UNITS + (start << 1), length << 1);
  return text;
}

function setFunctionLength(f: value, length: i32): void {
  defineOwn(f, "length", length, CONFIGURABLE);
}

function setFunctionName(f: value, name: value): void {
  defineOwn(f, "name", name, CONFIGURABLE);
}

function opSetName(f: value, name: value, prefix: ptr): void {
  if (ownFlags(f, "name") !== CONFIGURABLE) return;
  let text = name;
  if (!isSymbol(name)) text = toStringValue(name);
  else if (isPrivateName(name)) text = symbolDescription(name);
  else text = isUndefined(symbolDescription(name)) ? "" : `[${symbolDescription(name)}]`;
  setFunctionName(f, concat(textToString(prefix), text));
}

/** Calls a function whose arguments are in the buffer. @inline */
function invoke(f: value, self: value, count: i32): value {
  return callCode(loadI32(f, FUNCTION_CODE), f, self, count);
}

/** @inline */
function opCall(f: value, self: value, count: i32, text: ptr): value {
  if (!isCallable(f)) throwNotCallable(f, text, "function");
  return invoke(f, self, count);
}

/** `text` is the callee as written, or zero. @cold */
function throwNotCallable(f: value, text: ptr, expected: value): never {
  const written = text !== 0 && loadI32(text, TEXT_LENGTH) !== 0 && text >= PROGRAM_DATA;
  throwTypeError(`${written ? textToString(text) : describeTyped(f)} is not a ${expected}`);
}

/** @inline */
function requireCallable(v: value): void {
  if (!isCallable(v)) throwNotCallable(v, 0, "function");
}

/** @inline */
function call0(f: value, self: value): value {
  requireCallable(f);
  return invoke(f, self, 0);
}

/** @inline */
function call1(f: value, self: value, a: value): value {
  requireCallable(f);
  setArgument(0, a);
  return invoke(f, self, 1);
}

/** @inline */
function call2(f: value, self: value, a: value, b: value): value {
  requireCallable(f);
  setArgument(0, a);
  setArgument(1, b);
  return invoke(f, self, 2);
}

/** @inline */
function call3(f: value, self: value, a: value, b: value, c: value): value {
  requireCallable(f);
  setArgument(0, a);
  setArgument(1, b);
  setArgument(2, c);
  return invoke(f, self, 3);
}

/** @inline */
function call4(f: value, self: value, a: value, b: value, c: value, d: value): value {
  requireCallable(f);
  setArgument(0, a);
  setArgument(1, b);
  setArgument(2, c);
  setArgument(3, d);
  return invoke(f, self, 4);
}

/** Copies an array that has no gaps to the argument buffer, and gives its length. */
function spreadArguments(list: value): i32 {
  const count = denseLength(list);
  if (count > MAX_ARGS) throwStackOverflow();
  copyWords(ARGS, elementsOf(list), count);
  return count;
}

function opCallSpread(f: value, self: value, list: value, text: ptr): value {
  return opCall(f, self, spreadArguments(list), text);
}

function apply(f: value, self: value, list: value): value {
  return opCallSpread(f, self, list, 0);
}

/** A property that must be a function unless it is `null` or `undefined`. */
function getMethod(v: value, key: value): value {
  const method = getProperty(v, key);
  if (isNullish(method)) return undefined;
  requireCallable(method);
  return method;
}

let pendingNewTarget: value;

/** @inline */
function opNewTarget(): value {
  const target = pendingNewTarget;
  pendingNewTarget = undefined;
  return target;
}

/** @inline */
function opNew(f: value, newTarget: value, count: i32, text: ptr): value {
  const mask = FUNC_CONSTRUCTOR | FUNC_CLASS | FUNC_NEW_TARGET;
  if (!isCallable(f) || (functionFlags(f) & mask) !== mask) return constructFunction(f, newTarget, count, text);
  pendingNewTarget = newTarget;
  return invoke(f, undefined, count);
}

function constructFunction(f: value, newTarget: value, count: i32, text: ptr): value {
  if (!isConstructor(f)) throwNotCallable(f, text, "constructor");
  const flags = functionFlags(f);
  if ((flags & FUNC_CLASS) !== 0) return invoke(f, undefined, count);
  let self: value;
  if (loadI32(newTarget, FUNCTION_INSTANCE_SHAPE) !== 0) {
    holdArguments(count);
    self = opCreateThis(newTarget);
    holdArguments(0);
  } else {
    // To read `prototype` may run code, which overwrites the arguments. A built-in reads it in its own time.
    const list = opRest(0, count);
    self = isBuiltinFunction(f) && !hasPermanentPrototype(newTarget) ? {} : opCreateThis(newTarget);
    spreadArguments(list);
  }
  if ((flags & FUNC_NEW_TARGET) !== 0) pendingNewTarget = newTarget;
  const result = invoke(f, self, count);
  return isObject(result) ? result : self;
}

function opNewSpread(f: value, newTarget: value, list: value, text: ptr): value {
  return opNew(f, newTarget, spreadArguments(list), text);
}

/** @inline */
function opCreateThis(newTarget: value): value {
  const known = cellAt(newTarget, FUNCTION_INSTANCE_SHAPE);
  return objectOnTrial(address(known) !== 0 ? known : findInstanceShape(newTarget));
}

/** Whether a function's `prototype` changes only by assignment, of which the function hears. */
function hasPermanentPrototype(f: value): boolean {
  const flags = ownFlags(f, "prototype");
  return flags >= 0 && (flags & (ACCESSOR | CONFIGURABLE)) === 0;
}

/** @cold */
function findInstanceShape(f: value): value {
  const prototype = f.prototype;
  if (!isObject(prototype) && isProxy(f)) liveTarget(f, "get"); // the language now asks for its realm
  if (!isObject(prototype)) return trialShape(objectPrototype);
  noteMakerOfHeirs(prototype, f);
  const root = trialShape(prototype);
  if (hasPermanentPrototype(f)) storeI32(f, FUNCTION_INSTANCE_SHAPE, address(root));
  return root;
}

/** The prototype of what a built-in constructor makes. `newTarget` is `undefined` in a plain call. */
function prototypeFor(newTarget: value, fallback: value): value {
  if (isUndefined(newTarget)) return fallback;
  const known = loadI32(newTarget, FUNCTION_INSTANCE_SHAPE);
  const prototype = known !== 0 ? loadValue(known, SHAPE_PROTOTYPE) : newTarget.prototype;
  return isObject(prototype) ? prototype : fallback;
}

function speciesConstructor(object: value, fallback: value): value {
  const maker = object.constructor;
  if (isUndefined(maker)) return fallback;
  if (!isObject(maker)) throwTypeError("The .constructor property is not an object");
  const species = getProperty(maker, symSpecies);
  if (isNullish(species)) return fallback;
  if (!isConstructor(species)) throwTypeError("object.constructor[Symbol.species] is not a constructor");
  return species;
}

function generatorPrototypeFor(flags: i32): value {
  return (flags & FUNC_ASYNC) !== 0 ? asyncGeneratorPrototype : generatorPrototype;
}
