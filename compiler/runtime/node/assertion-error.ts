// AssertionError, and the messages that it makes of two values.

function assertedText(v: value): value {
  const options = {
    compact: false,
    customInspect: false,
    depth: 1000,
    maxArrayLength: null,
    sorted: true,
    getters: true,
  };
  return inspectWith(v, options);
}

function assertedLines(v: value): value {
  return splitText(assertedText(v), "\n", F64_INFINITY);
}

function firstLines(lines: value, count: i32): value {
  resizeArray(lines, minI32(denseLength(lines), count));
  return joinTexts(lines, "\n");
}

function shortened(text: value, most: i32): value {
  return stringLength(text) > most ? `${substring(text, 0, most - 3)}...` : text;
}

const DIFFERENCE_KEY = "\n+ actual - expected";

/** Two values of one line each: side by side if they are short, and else one above the other. */
function lineDifference(actual: value, expected: value, a: value, b: value): value {
  const quotes = 2 * (toI32(isString(actual)) + toI32(isString(expected)));
  const length = stringLength(a) + stringLength(b);
  if (length - quotes <= 12 && (actual !== 0 || expected !== 0)) return `\n\n${a} !== ${b}`;
  let at: i32 = 0;
  while (at < stringLength(a) && charCodeAt(a, at) === peekUnit(flatten(b), at)) at++;
  const pointer = length <= 80 && at >= 3 && at < stringLength(a) ? `\n${fillText(" ", at + 2)}^` : "";
  return `${DIFFERENCE_KEY}\n\n+ ${a}\n- ${b}${pointer}`;
}

function inequalityMessage(actual: value, expected: value, operator: value, given: value): value {
  const a = assertedLines(actual);
  const b = assertedLines(expected);
  let heading = `Expected values to be strictly ${operator === "strictEqual" ? "equal" : "deep-equal"}:`;
  if (
    operator === "strictEqual" &&
    isObject(actual) &&
    isObject(expected) &&
    isCallable(actual) === isCallable(expected)
  ) {
    heading = 'Expected "actual" to be reference-equal to "expected":';
  }
  if (denseLength(a) === 1 && denseLength(b) === 1 && !(isData(actual) && isData(expected))) {
    return `${given || heading}${lineDifference(actual, expected, a[0], b[0])}\n`;
  }
  if (joinTexts(a, "\n") !== joinTexts(b, "\n"))
    return `${given || heading}${DIFFERENCE_KEY}${differenceText(a, b, isData(actual))}\n`;
  const body = denseLength(a) > 50 ? `\n... Skipped lines\n${firstLines(a, 50)}\n...}` : `\n${firstLines(a, 50)}`;
  return `${given || "Values have same structure but are not reference-equal:"}\n${body}\n`;
}

function equalityMessage(actual: value, operator: value): value {
  let heading = 'Expected "actual" not to be strictly deep-equal to:';
  if (operator === "notStrictEqual") {
    heading = isObject(actual)
      ? 'Expected "actual" not to be reference-equal to "expected":'
      : 'Expected "actual" to be strictly unequal to:';
  }
  const lines = assertedLines(actual);
  if (denseLength(lines) === 1) return `${heading}${stringLength(lines[0]) > 5 ? "\n\n" : " "}${lines[0]}`;
  return `${heading}\n\n${denseLength(lines) > 50 ? `${firstLines(lines, 46)}\n...` : firstLines(lines, 50)}\n`;
}

function looseMessage(actual: value, expected: value, operator: value): value {
  const whole = assertedText(actual);
  if (operator === "notDeepEqual" && whole === assertedText(expected)) {
    return shortened(`Expected "actual" not to be loosely deep-equal to:\n\n${whole}`, 1024);
  }
  const a = shortened(whole, 512);
  const b = shortened(assertedText(expected), 512);
  if (operator !== "deepEqual" && operator !== "notDeepEqual") return `${a} ${operator} ${b}`;
  const not = operator === "deepEqual" ? "" : "not ";
  return `Expected values ${not}to be loosely deep-equal:\n\n${a}\n\nshould ${not}loosely deep-equal\n\n${b}`;
}

/**
 * A copy of an error that prints without its stack.
 * @recursive
 */
function withoutStack(error: value): value {
  const copy = newObject(getPrototype(error));
  assignProperties(copy, error);
  defineOwn(copy, "message", error.message, 0);
  if (hasOwnKey(error, "cause"))
    defineOwn(copy, "cause", isErrorLike(error.cause) ? withoutStack(error.cause) : error.cause, 0);
  return copy;
}

function assertionMessage(actual: value, expected: value, operator: value, given: value): value {
  if (operator === "strictEqual" || operator === "deepStrictEqual")
    return inequalityMessage(actual, expected, operator, given);
  if (!isNullish(given)) return stringOfValue(given);
  const unequal = operator === "notStrictEqual" || operator === "notDeepStrictEqual";
  return unequal ? equalityMessage(actual, operator) : looseMessage(actual, expected, operator);
}

const AssertionFailure: value = class AssertionError extends errorConstructor {
  constructor(options: value) {
    checkArgumentType(options, "options", "object");
    const { message, operator, diff = "simple" } = options;
    if (diff !== "simple") refuse("AssertionError with the option diff");
    let { actual, expected } = options;
    if (isNullish(message) && isErrorLike(actual) && isErrorLike(expected)) {
      actual = withoutStack(actual);
      expected = withoutStack(expected);
    }
    super(assertionMessage(actual, expected, operator, message));
    this.generatedMessage = !message;
    defineOwn(this, "name", "AssertionError [ERR_ASSERTION]", HIDDEN);
    opObjectSpread(this, { code: "ERR_ASSERTION", actual, expected, operator });
    // To read the stack fixes its first line, with the code in it.
    keep(this.stack);
    this.name = "AssertionError";
    this.diff = diff;
  }
  toString(): value {
    return `${this.name} [${this.code}]: ${this.message}`;
  }
  [symCustomInspect](_depth: value, options: value): value {
    return inspectWith(this, { ...options, customInspect: false, depth: 0 });
  }
};
