// node:assert and node:assert/strict.

function throwAmbiguous(name: value, why: value): never {
  throwCodedError(typeErrorPrototype, "ERR_AMBIGUOUS_ARGUMENT", `The "${name}" argument is ambiguous. ${why}`);
}

/** The message that an assertion's last arguments give: a format and its values, a function, or an error to throw. */
function givenMessage(actual: value, expected: value, rest: value): value {
  if (denseLength(rest) === 0) return undefined;
  const first = rest[0];
  if (isString(first)) return formatArguments(rest);
  if (!isErrorLike(first) && !isCallable(first)) throwArgumentType("message", "one of type string or function", first);
  if (denseLength(rest) > 1) throwAmbiguous("message", "It has trailing arguments that would be ignored.");
  if (!isCallable(first)) throw first;
  try {
    const made = first(actual, expected);
    return isString(made) ? made : undefined;
  } catch {
    return undefined;
  }
}

function failWith(actual: value, expected: value, operator: value, rest: value): never {
  throw new AssertionFailure({ actual, expected, operator, message: givenMessage(actual, expected, rest) });
}

function isNameUnit(unit: i32): boolean {
  return digitValue(unit) < 36 || holdsUnit("_$.", unit);
}

/** The text from a call's opening parenthesis to its closing one, or to the end of the line. */
function endOfCall(line: value, from: i32): i32 {
  let open: i32 = 0;
  let quote: i32 = 0;
  for (let at = from; at < stringLength(line); at++) {
    const unit = unitAt(line, at);
    if (unit === 92) at++;
    else if (quote !== 0) quote = unit === quote ? 0 : quote;
    else if (holdsUnit("'\"`", unit)) quote = unit;
    else if (unit === 40) open++;
    else if (unit === 41 && --open === 0) return at + 1;
  }
  return stringLength(line);
}

/** The call that failed, as it is written. A run knows only its line, so this takes the likeliest call there. */
function failedCallText(): value {
  const line = sourceLine(writtenLine(currentLine()));
  let opening = findText(line, "(", 0);
  for (let at = stringLength(line) - 1; at > 0; at--) {
    if (matchesAt(line, "assert(", at - 6) || matchesAt(line, "ok(", at - 2) || matchesAt(line, "strict(", at - 6))
      opening = at;
  }
  if (opening < 0) return undefined;
  let start = opening;
  while (isNameUnit(peekUnit(line, start - 1))) start--;
  return `The expression evaluated to a falsy value:\n\n  ${substring(line, start, endOfCall(line, opening))}\n`;
}

function assertTruth(list: value): void {
  if (list[0]) return;
  const generatedMessage = isNullish(list[1]);
  const actual = list[0];
  let message = "No value argument passed to `assert.ok()`";
  if (denseLength(list) > 0) {
    removeEnd(list, true);
    message = generatedMessage ? failedCallText() : givenMessage(actual, true, list);
  }
  throwRenamed({ actual, expected: true, operator: "==", message }, { generatedMessage });
}

/** `verb` is "did" for a text that should have matched. */
function mismatchMessage(verb: value, pattern: value, text: value): value {
  return `The input ${verb} not match the regular expression ${inspectValue(pattern)}. Input:\n\n${inspectValue(text)}\n`;
}

function assertMatch(text: value, pattern: value, rest: value, operator: value): void {
  if (!hasKind(pattern, KIND_REGEXP)) throwArgumentType("regexp", "an instance of RegExp", pattern);
  if (isString(text) && matchesPattern(pattern, text) === (operator === "match")) return;
  let message = `The "string" argument must be of type string. Received type ${typeof text} (${inspectValue(text)})`;
  if (isString(text)) message = mismatchMessage(operator === "match" ? "did" : "was expected to", pattern, text);
  if (rest[0]) message = givenMessage(text, pattern, rest);
  throwRenamed({ actual: text, expected: pattern, operator, message }, { generatedMessage: denseLength(rest) === 0 });
}

/** The assertion that a test of two values has a verdict. */
function comparer(name: value, operator: value, test: value, verdict: value): value {
  const assertion = (actual: value, expected: value, ...rest: value[]): void => {
    if (argumentCount() < 2) throwMissingArguments('"actual" and "expected" arguments');
    if (test(actual, expected) !== verdict) failWith(actual, expected, operator, rest);
  };
  setFunctionName(assertion, name);
  return assertion;
}

const areLooselyEqual: value = (a: value, b: value): value => opLooseEq(a, b) || sameValue(a, b);
const areSame: value = (a: value, b: value): value => sameValue(a, b);
const areLooselyAlike: value = (a: value, b: value): value => isDeepEqual(a, b, false);
const areStrictlyAlike: value = function isDeepStrictEqual(a: value, b: value): value {
  return isDeepEqual(a, b, true);
};

const assertions: value = {
  AssertionError: AssertionFailure,
  ok: (...list: value[]) => assertTruth(list),
  fail(message: value): void {
    if (isErrorLike(message)) throw message;
    const generatedMessage = isUndefined(message);
    throwRenamed({ operator: "fail", message: generatedMessage ? "Failed" : message }, { generatedMessage });
  },
  equal: comparer("equal", "==", areLooselyEqual, true),
  notEqual: comparer("notEqual", "!=", areLooselyEqual, false),
  deepEqual: comparer("deepEqual", "deepEqual", areLooselyAlike, true),
  notDeepEqual: comparer("notDeepEqual", "notDeepEqual", areLooselyAlike, false),
  deepStrictEqual: comparer("deepStrictEqual", "deepStrictEqual", areStrictlyAlike, true),
  notDeepStrictEqual: comparer("notDeepStrictEqual", "notDeepStrictEqual", areStrictlyAlike, false),
  strictEqual: comparer("strictEqual", "strictEqual", areSame, true),
  notStrictEqual: comparer("notStrictEqual", "notStrictEqual", areSame, false),
  partialDeepStrictEqual: (): void => refuse("assert.partialDeepStrictEqual"),
  match: (text: value, pattern: value, ...rest: value[]) => assertMatch(text, pattern, rest, "match"),
  doesNotMatch: (text: value, pattern: value, ...rest: value[]) => assertMatch(text, pattern, rest, "doesNotMatch"),
  throws: (f: value, ...rest: value[]) => expectException(outcomeOfCall(f), rest, "throws"),
  rejects: async (f: value, ...rest: value[]) => expectException(await outcomeOfPromise(f), rest, "rejects"),
  doesNotThrow: (f: value, ...rest: value[]) => expectNoException(outcomeOfCall(f), rest, "doesNotThrow"),
  doesNotReject: async (f: value, ...rest: value[]) =>
    expectNoException(await outcomeOfPromise(f), rest, "doesNotReject"),
  ifError(error: value): void {
    if (isNullish(error)) return;
    const what =
      isData(error) && isString(error.message) ? error.message || error.constructor?.name : inspectValue(error);
    failWith(error, null, "ifError", [`ifError got unwanted exception: ${what}`]);
  },
};

const looseAssert: value = function assert(...list: value[]): void {
  assertTruth(list);
};
const strictAssert: value = function strict(...list: value[]): void {
  assertTruth(list);
};
assignProperties(looseAssert, { ...assertions, strict: strictAssert });
assignProperties(strictAssert, {
  ...looseAssert,
  equal: assertions.strictEqual,
  notEqual: assertions.notStrictEqual,
  deepEqual: assertions.deepStrictEqual,
  notDeepEqual: assertions.notDeepStrictEqual,
});
defineLacking(looseAssert, "assert", "Assert");
defineLacking(strictAssert, "assert", "Assert");
defineModule("assert", looseAssert);
defineModule("assert/strict", strictAssert);
