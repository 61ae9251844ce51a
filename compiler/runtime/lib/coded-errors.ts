// The errors of Node's own functions. Each has a `code`, which its stack and its string show.

function codedError(parent: value, code: value, message: value): value {
  const error = newError(newObject(parent), message);
  const heading = `${parent.name} [${code}]: ${message}`;
  defineMethods(prototypeOf(error), { toString: () => heading });
  error.code = code;
  if (!isUndefined(slotOf(error, 1))) error.stack = concat(heading, traceText(slotOf(error, 1)));
  return error;
}

function throwCodedError(parent: value, code: value, message: value): never {
  throw codedError(parent, code, message);
}

/** An argument as those errors describe it. */
function describeReceived(given: value): value {
  if (isNullish(given)) return toStringValue(given);
  if (isCallable(given)) return `function ${given.name}`;
  if (isObject(given))
    return given.constructor?.name ? `an instance of ${given.constructor.name}` : inspectWith(given, { depth: -1 });
  const long = isString(given) && stringLength(given) > 28;
  return `type ${typeof given} (${inspectValue(long ? `${substring(given, 0, 25)}...` : given)})`;
}

/** The timers check their callbacks with this. @upcall */
function throwArgumentType(name: value, expected: value, given: value): never {
  const subject = `The "${name}" ${holdsText(name, ".") ? "property" : "argument"}`;
  throwCodedError(
    typeErrorPrototype,
    "ERR_INVALID_ARG_TYPE",
    `${subject} must be ${expected}. Received ${describeReceived(given)}`,
  );
}

function checkArgumentType(given: value, name: value, type: value): void {
  const fits = type === "object" ? isObject(given) && !isCallable(given) && !isArray(given) : opTypeof(given) === type;
  if (!fits) throwArgumentType(name, `of type ${type}`, given);
}

function throwOutOfRange(name: value, range: value, given: value): never {
  const message = `The value of "${name}" is out of range. It must be ${range}. Received ${inspectValue(given)}`;
  throwCodedError(rangeErrorPrototype, "ERR_OUT_OF_RANGE", message);
}

/** `names` is such as `"type" argument`. */
function throwMissingArguments(names: value): never {
  throwCodedError(typeErrorPrototype, "ERR_MISSING_ARGS", `The ${names} must be specified`);
}
