// The Error classes.

/** Makes the instance of an error class, with its message and cause. */
function constructError(newTarget: value, fallback: value, message: value, options: value): value {
  const prototype = prototypeFor(newTarget, fallback);
  const error = newErrorBelow(newTarget, prototype, isUndefined(message) ? undefined : toStringValue(message));
  if (isObject(options) && "cause" in options) defineOwn(error, "cause", options.cause, HIDDEN);
  return error;
}

function simpleErrorConstructor(prototype: value): value {
  return function (message: value, options: value = undefined): value {
    return constructError(new.target, prototype, message, options);
  };
}

/** What Error.prototype.toString gives. */
function errorHeadline(error: value): value {
  const { name: givenName = "Error" } = error;
  const name = toStringValue(givenName);
  const { message: givenMessage = "" } = error;
  const message = toStringValue(givenMessage);
  return name === "" || message === "" ? concat(name, message) : `${name}: ${message}`;
}

const errorConstructor: value = defineConstructor("Error", simpleErrorConstructor(errorPrototype), errorPrototype);

function defineErrorClass(f: value, prototype: value): void {
  setPrototype(defineConstructor(prototype.name, f, prototype), errorConstructor);
}

function defineSimpleErrorClass(prototype: value): void {
  defineErrorClass(simpleErrorConstructor(prototype), prototype);
}

defineSimpleErrorClass(evalErrorPrototype);
defineSimpleErrorClass(rangeErrorPrototype);
defineSimpleErrorClass(referenceErrorPrototype);
defineSimpleErrorClass(syntaxErrorPrototype);
defineSimpleErrorClass(typeErrorPrototype);
defineSimpleErrorClass(uriErrorPrototype);

defineErrorClass(function (errors: value, message: value, options: value = undefined): value {
  const error = constructError(new.target, aggregateErrorPrototype, message, options);
  defineOwn(error, "errors", iterableToArray(errors), HIDDEN);
  return error;
}, aggregateErrorPrototype);

defineErrorClass(function (thrown: value, suppressed: value, message: value): value {
  const error = constructError(new.target, suppressedErrorPrototype, message, undefined);
  defineValues(error, { error: thrown, suppressed }, HIDDEN);
  return error;
}, suppressedErrorPrototype);

defineMethods(errorConstructor, {
  captureStackTrace(object: value, hidden: value): value {
    if (!isObject(object)) throwTypeError(`Invalid argument ${describe(object)}`);
    if (isProxy(object)) throwTypeError(`Invalid argument ${describe(object)}`);
    captureStack(object, hidden);
  },
  isError: (v: value) => hasKind(v, KIND_ERROR),
});
errorConstructor.stackTraceLimit = 10;

defineMethods(errorPrototype, {
  toString(): value {
    if (!isObject(this)) {
      throwTypeError(`Method Error.prototype.toString called on incompatible receiver ${describe(this)}`);
    }
    return errorHeadline(this);
  },
});
