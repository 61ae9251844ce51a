// The objects that the core itself needs, and the means to fill them. Nothing may make an object,
// an array or a closure before the shapes here exist.

const objectPrototype = newPrototype(null);

/** The root for an object literal, by how many properties fit in its cell. */
const literalShapes = newVector(MAX_INLINE_PROPERTIES + 1);
for (let room: i32 = 1; room <= MAX_INLINE_PROPERTIES; room++) {
  const root = rootShape(objectPrototype, KIND_OBJECT, OBJECT_SLOTS, OBJECT_SLOTS + (room << 3), 0);
  setVectorAt(literalShapes, room, root);
}

/** Makes a prototype that is itself an array or a function. */
function exoticPrototype(kind: i32, size: i32): value {
  const object = objectWithShape(rootShape(objectPrototype, kind, size, size, TRAIT_PROTOTYPE), kind, size);
  memFill(address(object) + OBJECT_SLOTS, 0, size - OBJECT_SLOTS);
  return object;
}

const arrayPrototype = exoticPrototype(KIND_ARRAY, ARRAY_SIZE);
const arrayShape = rootShape(arrayPrototype, KIND_ARRAY, ARRAY_SIZE, ARRAY_SIZE, 0);

const functionPrototype = exoticPrototype(KIND_FUNCTION, FUNCTION_SIZE);
const generatorFunctionPrototype = newPrototype(functionPrototype);
const asyncFunctionPrototype = newPrototype(functionPrototype);
const asyncGeneratorFunctionPrototype = newPrototype(functionPrototype);

/** The root for a closure, by its FUNC_GENERATOR and FUNC_ASYNC flags. */
const functionShapes = newVector(4);

function makeFunctionShape(flags: i32, prototype: value): void {
  const root = rootShape(prototype, KIND_FUNCTION, FUNCTION_SIZE, FUNCTION_SIZE, 0);
  setVectorAt(functionShapes, flags / FUNC_GENERATOR, root);
}

makeFunctionShape(0, functionPrototype);
makeFunctionShape(FUNC_GENERATOR, generatorFunctionPrototype);
makeFunctionShape(FUNC_ASYNC, asyncFunctionPrototype);
makeFunctionShape(FUNC_GENERATOR | FUNC_ASYNC, asyncGeneratorFunctionPrototype);

function borrowCode(f: value, lender: value): void {
  storeI32(f, FUNCTION_CODE, loadI32(lender, FUNCTION_CODE));
  storeI32(f, FUNCTION_INFO, loadI32(lender, FUNCTION_INFO));
}

borrowCode(functionPrototype, (): void => {});
setFunctionLength(functionPrototype, 0);
setFunctionName(functionPrototype, "");

const stringPrototype = wrapPrimitive("", objectPrototype);
const numberPrototype = wrapPrimitive(0, objectPrototype);
const booleanPrototype = wrapPrimitive(false, objectPrototype);
addTraits(stringPrototype, TRAIT_PROTOTYPE);
addTraits(numberPrototype, TRAIT_PROTOTYPE);
addTraits(booleanPrototype, TRAIT_PROTOTYPE);
const bigintPrototype = newPrototype(objectPrototype);
const symbolPrototype = newPrototype(objectPrototype);
const iteratorPrototype = newPrototype(objectPrototype);
const asyncIteratorPrototype = newPrototype(objectPrototype);
const generatorPrototype = newPrototype(iteratorPrototype);
const asyncGeneratorPrototype = newPrototype(asyncIteratorPrototype);

function newErrorPrototype(parent: value, name: value): value {
  const prototype = newPrototype(parent);
  defineOwn(prototype, "constructor", undefined, HIDDEN);
  defineOwn(prototype, "name", name, HIDDEN);
  defineOwn(prototype, "message", "", HIDDEN);
  return prototype;
}

const errorPrototype = newErrorPrototype(objectPrototype, "Error");
const typeErrorPrototype = newErrorPrototype(errorPrototype, "TypeError");
const rangeErrorPrototype = newErrorPrototype(errorPrototype, "RangeError");
const referenceErrorPrototype = newErrorPrototype(errorPrototype, "ReferenceError");
const syntaxErrorPrototype = newErrorPrototype(errorPrototype, "SyntaxError");
const evalErrorPrototype = newErrorPrototype(errorPrototype, "EvalError");
const uriErrorPrototype = newErrorPrototype(errorPrototype, "URIError");
const aggregateErrorPrototype = newErrorPrototype(errorPrototype, "AggregateError");
const suppressedErrorPrototype = newErrorPrototype(errorPrototype, "SuppressedError");

const globalObject = newPrototype(objectPrototype);
defineGlobal("globalThis", globalObject);
defineOwn(globalObject, "undefined", undefined, 0);
defineOwn(globalObject, "NaN", f64FromBits(0x7ff8_0000_0000_0000), 0);
defineOwn(globalObject, "Infinity", f64FromBits(0x7ff0_0000_0000_0000), 0);

function defineGlobal(name: value, v: value): void {
  defineOwn(globalObject, name, v, HIDDEN);
}

function defineTag(object: value, name: value): void {
  defineOwn(object, symToStringTag, name, CONFIGURABLE);
}

/** Copies the methods and accessors of a literal to a built-in object, where they are not enumerable. */
function defineMethods(target: value, methods: value): void {
  addTraits(target, TRAIT_UNIQUE);
  const keys = ownKeys(methods, KEYS_STRINGS | KEYS_SYMBOLS);
  for (let i: i32 = 0; i < denseLength(keys); i++) {
    const flags = ownFlags(methods, elementAt(keys, i));
    defineOwn(target, elementAt(keys, i), loadValue(foundAt, 0), flags & ~ENUMERABLE);
  }
}

/** Makes a function the global constructor of a built-in prototype. */
function defineConstructor(name: value, f: value, prototype: value): value {
  setFunctionName(f, name);
  defineOwn(f, "prototype", prototype, 0);
  defineOwn(prototype, "constructor", f, HIDDEN);
  defineGlobal(name, f);
  return f;
}

function defineSpecies(f: value): void {
  defineMethods(f, {
    get [symSpecies](): value {
      return this;
    },
  });
}

/** Throws unless a built-in method was called on its own kind of object. @inline */
function checkReceiver(v: value, kind: i32, method: value): void {
  if (!hasKind(v, kind)) throwIncompatible(v, method);
}

/** @cold */
function throwIncompatible(v: value, method: value): never {
  throwTypeError(`Method ${method} called on incompatible receiver ${describe(v)}`);
}

/** The prototype for a built-in constructor that only `new` may call. */
function requiredPrototype(newTarget: value, fallback: value, name: value): value {
  if (isUndefined(newTarget)) throwTypeError(`Constructor ${name} requires 'new'`);
  return prototypeFor(newTarget, fallback);
}

const defaultHasInstance: value = {
  [symHasInstance](v: value): value {
    return ordinaryHasInstance(this, v);
  },
}[symHasInstance];
defineOwn(functionPrototype, symHasInstance, defaultHasInstance, 0);

const throwRestrictedProperty: value = (): void => {
  throwTypeError(
    "'caller', 'callee', and 'arguments' properties may not be accessed on strict mode functions or the arguments objects for calls to them",
  );
};
setFunctionName(throwRestrictedProperty, "");
restrict(throwRestrictedProperty, LEVEL_FROZEN);

/** Gives a kind of function its constructor, which like `Function` cannot be called. */
function defineFunctionKind(prototype: value, name: value, instances: value): void {
  const maker = function (_source: value): value {
    refuse(isUndefined(new.target) ? name : `new ${name}`);
  };
  setFunctionName(maker, name);
  defineOwn(maker, "prototype", prototype, 0);
  defineOwn(prototype, "constructor", maker, CONFIGURABLE);
  defineTag(prototype, name);
  if (isUndefined(instances)) return;
  defineOwn(prototype, "prototype", instances, CONFIGURABLE);
  defineOwn(instances, "constructor", prototype, CONFIGURABLE);
}

defineFunctionKind(generatorFunctionPrototype, "GeneratorFunction", generatorPrototype);
defineFunctionKind(asyncFunctionPrototype, "AsyncFunction", undefined);
defineFunctionKind(asyncGeneratorFunctionPrototype, "AsyncGeneratorFunction", asyncGeneratorPrototype);
