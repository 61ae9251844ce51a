// What assert.throws, assert.rejects and their opposites make of what was thrown. The outcome of the
// code under test is a list that holds its exception, or is empty.

function outcomeOfCall(f: value): value {
  checkArgumentType(f, "fn", "function");
  try {
    f();
    return [];
  } catch (error) {
    return [error];
  }
}

function isPromiseLike(v: value): boolean {
  return hasKind(v, KIND_PROMISE) || (isData(v) && isCallable(v.then) && isCallable(v.catch));
}

const outcomeOfPromise: value = async (given: value): Promise<value> => {
  const promise = isCallable(given) ? given() : given;
  if (!isPromiseLike(promise)) {
    if (!isCallable(given)) throwArgumentType("promiseFn", "of type function or an instance of Promise", given);
    const message = `Expected instance of Promise to be returned from the "promiseFn" function but got ${describeReceived(promise)}.`;
    throwCodedError(typeErrorPrototype, "ERR_INVALID_RETURN_VALUE", message);
  }
  try {
    await promise;
    return [];
  } catch (error) {
    return [error];
  }
};

function matchesPattern(pattern: value, text: value): boolean {
  return hasKind(pattern, KIND_REGEXP) && isString(text) && !isNull(builtinExec(pattern, flatten(text)));
}

function isInstanceOfClass(v: value, f: value): boolean {
  return !isUndefined(f.prototype) && v instanceof f;
}

function wrongClassMessage(error: value, expected: value): value {
  const start = `The error is expected to be an instance of "${expected.name}". Received `;
  if (!isErrorLike(error)) return `${start}"${inspectWith(error, { depth: -1 })}"`;
  const name = error.constructor?.name || error.name;
  const received = expected.name === name ? "an error with identical name but a different prototype." : `"${name}"`;
  return `${start}${received}${error.message ? `\n\nError message:\n\n${error.message}` : ""}`;
}

/** Why an exception does not fit a pattern, a class or a function that tests it, or undefined if it does. */
function misfitOf(error: value, expected: value): value {
  if (!isCallable(expected)) {
    const text = stringOfValue(error);
    return matchesPattern(expected, text) ? undefined : mismatchMessage("did", expected, text);
  }
  if (isInstanceOfClass(error, expected)) return undefined;
  if (inheritsFrom(expected, errorConstructor)) return wrongClassMessage(error, expected);
  const verdict = call1(expected, {}, error);
  if (verdict === true) return undefined;
  const name = expected.name ? `"${expected.name}" ` : "";
  const caught = isErrorLike(error) ? `\n\nCaught error:\n\n${error}` : "";
  return `The ${name}validation function is expected to return "true". Received ${inspectValue(verdict)}${caught}`;
}

/** Its name heads both sides of the difference between an exception and the properties that it should have. */
const comparisonPrototype: value = class Comparison {}.prototype;

function checkErrorProperties(error: value, expected: value, message: value, operator: value): void {
  const keys = enumerableKeys(expected);
  if (isErrorLike(expected)) copyElements(keys, denseLength(keys), ["name", "message"], 0, 2, true);
  else if (denseLength(keys) === 0) {
    throwCodedError(
      typeErrorPrototype,
      "ERR_INVALID_ARG_VALUE",
      "The argument 'error' may not be an empty object. Received {}",
    );
  }
  const found = newObject(comparisonPrototype);
  const wanted = newObject(comparisonPrototype);
  let fits = true;
  for (let i: i32 = 0; i < denseLength(keys); i++) {
    const key = elementAt(keys, i);
    wanted[key] = matchesPattern(expected[key], error[key]) ? error[key] : expected[key];
    if (key in error) found[key] = error[key];
    fits &&= key in error && isDeepEqual(error[key], wanted[key], true);
  }
  if (fits) return;
  if (message) failWith(error, expected, operator, [message]);
  throwRenamed({ actual: found, expected: wanted, operator: "deepStrictEqual" }, { actual: error, expected, operator });
}

/** Throws an AssertionError whose message is made from some options, and whose properties are others. */
function throwRenamed(options: value, properties: value): never {
  const failure = new AssertionFailure(options);
  assignProperties(failure, properties);
  throw failure;
}

function expectException(outcome: value, rest: value, operator: value): void {
  const error = outcome[0];
  const onlyMessage = isString(rest[0]);
  const expected = onlyMessage ? undefined : rest[0];
  const message = rest[onlyMessage ? 0 : 1];
  if (onlyMessage ? denseLength(rest) > 1 : !isNullish(expected) && !isObject(expected)) {
    throwArgumentType("error", "of type function or an instance of Error, RegExp, or Object", rest[0]);
  }
  if (onlyMessage && (isData(error) ? error.message : error) === message) {
    throwAmbiguous(
      "error/message",
      `The error ${isData(error) ? "message " : ""}"${message}" is identical to the message.`,
    );
  }
  if (denseLength(outcome) === 0) {
    const what = operator === "throws" ? "exception" : "rejection";
    const name = expected?.name ? ` (${expected.name})` : "";
    failWith(undefined, expected, operator, [`Missing expected ${what}${name}${message ? `: ${message}` : "."}`]);
  }
  if (isNullish(expected)) return;
  if (isCallable(expected) || hasKind(expected, KIND_REGEXP)) {
    const misfit = misfitOf(error, expected);
    if (isUndefined(misfit)) return;
    throwRenamed({ actual: error, expected, operator, message: message || misfit }, { generatedMessage: !message });
  }
  if (!isData(error)) throwRenamed({ actual: error, expected, message, operator: "deepStrictEqual" }, { operator });
  checkErrorProperties(error, expected, message, operator);
}

function expectNoException(outcome: value, rest: value, operator: value): void {
  if (denseLength(outcome) === 0) return;
  const error = outcome[0];
  const expected = isString(rest[0]) ? undefined : rest[0];
  const message = rest[isString(rest[0]) ? 0 : 1];
  if (expected && !isCallable(expected) && !hasKind(expected, KIND_REGEXP)) {
    throwArgumentType("expected", "of type function or an instance of RegExp", expected);
  }
  // An exception of another kind is no concern of this assertion.
  if (expected && !isUndefined(misfitOf(error, expected))) throw error;
  const what = operator === "doesNotThrow" ? "exception" : "rejection";
  failWith(error, expected, operator, [
    `Got unwanted ${what}${message ? `: ${message}` : "."}\nActual message: "${error?.message}"`,
  ]);
}
