// The console, and its format specifiers.

let groupIndentation: i32 = 0;
const consoleCounts: value = newObject(null);
const consoleTimers: value = newObject(null);

/** Writes through the stream's `write`, so that a program can capture its own output as it can in Node. */
function printLine(stream: value, text: value): void {
  stream.write(`${fillText(" ", groupIndentation)}${indentLines(text, groupIndentation)}\n`);
}

/** Whether %s inspects an object: it does unless the program has said how the object becomes a string. */
function hasOnlyBuiltinToString(v: value): boolean {
  let object = v;
  while (isProxy(object)) object = proxyTargetOf(object);
  // Node knows built-ins by the names of globals, and TypedArray is none.
  if (hasKind(object, KIND_TYPED_ARRAY)) return false;
  for (let at = object; !isNull(at); at = prototypeOf(at)) {
    const converts = isCallable(ownData(at, "toString")) || isCallable(ownData(at, symToPrimitive));
    if (converts) return at !== object && isBuiltinPrototype(at);
  }
  return true;
}

function jsonOrCircular(v: value): value {
  const signal = {};
  try {
    return `${stringifyJson(v, undefined, undefined, signal)}`;
  } catch (error) {
    if (error !== signal) rethrow(error);
    return "[Circular]";
  }
}

/** `options` are those of an inspection, or undefined. */
function formatSpecified(letter: value, v: value, options: value): value {
  if (letter === "c") return "";
  if (letter === "j") return jsonOrCircular(v);
  if (letter === "O") return inspectWith(v, options);
  if (letter === "o") return inspectWith(v, { ...options, showHidden: true, showProxy: true, depth: 4 });
  if (isBigInt(v) && letter !== "f") return `${v}n`;
  if (letter === "s" && !isNumber(v)) {
    return isObject(v) && !isCallable(v) && hasOnlyBuiltinToString(v)
      ? inspectWith(v, { ...options, depth: 0, colors: false, compact: 3 })
      : stringOfValue(v);
  }
  if (isSymbol(v)) return "NaN";
  if (letter === "i") return signedNumberText(parseLeadingInteger(v, 0));
  return signedNumberText(letter === "f" ? parseLeadingFloat(v) : toNumber(v));
}

/** Appends the first argument with its specifiers filled in, and returns how many arguments that took. */
function appendFormat(out: value, list: value, options: value): i32 {
  const format = flatten(elementAt(list, 0));
  let used: i32 = 1;
  let done: i32 = 0;
  for (let at: i32 = findText(format, "%", 0); at >= 0; at = findText(format, "%", at + 2)) {
    const letter = peekUnit(format, at + 1);
    if (letter !== 37 && (used === denseLength(list) || !holdsUnit("sdifjoOc", letter))) continue;
    appendString(out, substring(format, done, at));
    appendString(out, letter === 37 ? "%" : formatSpecified(unitString(letter), elementAt(list, used++), options));
    done = at + 2;
  }
  appendString(out, textFrom(format, done));
  return used;
}

function formatArguments(list: value): value {
  return formatArgumentsWith(list, undefined);
}

function formatArgumentsWith(list: value, options: value): value {
  const formats = denseLength(list) > 0 && isString(elementAt(list, 0));
  if (formats && denseLength(list) === 1) return elementAt(list, 0);
  const out = newBuilder();
  for (let i: i32 = formats ? appendFormat(out, list, options) : 0; i < denseLength(list); i++) {
    const v = elementAt(list, i);
    if (i > 0) appendUnit(out, 32);
    if (isNumber(v) && isUndefined(options)) appendString(out, signedNumberText(asNumber(v)));
    else appendString(out, isString(v) ? v : inspectWith(v, options));
  }
  return finishBuilder(out);
}

/** Calls a method as the console now has it, with one argument before those of a list. */
function relay(method: value, first: value, rest: value): void {
  const list = [first];
  copyElements(list, 1, rest, 0, denseLength(rest), true);
  apply(consoleObject[method], consoleObject, list);
}

function printWarning(message: value): void {
  writeText(2, `Warning: ${message}\n`);
}

function durationText(milliseconds: f64): value {
  if (milliseconds < 1000) return `${stringToNumber(fixedText(milliseconds, 3))}ms`;
  if (milliseconds < 60000) return `${fixedText(milliseconds / 1000, 3)}s`;
  const seconds = textFrom(fixedText(100 + (milliseconds % 60000) / 1000, 3), 1);
  const minutes = floor(milliseconds / 60000);
  if (minutes < 60) return `${minutes}:${seconds} (m:ss.mmm)`;
  return `${floor(minutes / 60)}:${textFrom(numberToString(100 + (minutes % 60)), 1)}:${seconds} (h:mm:ss.mmm)`;
}

function reportTimer(label: value, method: value, rest: value): void {
  const started = consoleTimers[label];
  if (isUndefined(started)) printWarning(`No such label '${label}' for console.${method}()`);
  else relay("log", `${label}: ${durationText(readClock() - started)}`, rest);
}

function openGroup(heading: value): void {
  if (denseLength(heading) > 0) apply(consoleObject.log, consoleObject, heading);
  groupIndentation += 2;
}

const consoleObject: value = {
  log: (...list: value[]) => printLine(standardOutput, formatArguments(list)),
  info: (...list: value[]) => printLine(standardOutput, formatArguments(list)),
  debug: (...list: value[]) => printLine(standardOutput, formatArguments(list)),
  warn: (...list: value[]) => printLine(standardError, formatArguments(list)),
  error: (...list: value[]) => printLine(standardError, formatArguments(list)),
  dir(v: value = undefined, options: value = undefined): void {
    printLine(standardOutput, inspectWith(v, { customInspect: false, ...options }));
  },
  time(label: value = "default"): void {
    if (isUndefined(consoleTimers[`${label}`])) consoleTimers[`${label}`] = readClock();
    else printWarning(`Label '${label}' already exists for console.time()`);
  },
  timeEnd(label: value = "default"): void {
    reportTimer(`${label}`, "timeEnd", []);
    delete consoleTimers[`${label}`];
  },
  timeLog: (label: value = "default", ...rest: value[]) => reportTimer(`${label}`, "timeLog", rest),
  trace(...list: value[]): void {
    const trace: value = { name: "Trace", message: formatArguments(list) };
    captureStack(trace, undefined);
    consoleObject.error(trace.stack);
  },
  assert(condition: value = undefined, ...rest: value[]): void {
    if (condition) return;
    relay(
      "warn",
      denseLength(rest) > 0 && isString(rest[0]) ? `Assertion failed: ${removeEnd(rest, true)}` : "Assertion failed",
      rest,
    );
  },
  clear(): void {
    // The output is never a terminal, so there is nothing to clear.
  },
  count(label: value = "default"): void {
    const name = `${label}`;
    consoleCounts[name] = (consoleCounts[name] ?? 0) + 1;
    consoleObject.log(`${name}: ${consoleCounts[name]}`);
  },
  countReset(label: value = "default"): void {
    if (isUndefined(consoleCounts[label])) printWarning(`Count for '${label}' does not exist`);
    delete consoleCounts[label];
  },
  group: (...heading: value[]) => openGroup(heading),
  groupEnd(): void {
    groupIndentation = maxI32(groupIndentation - 2, 0);
  },
  table(data: value = undefined, columns: value = undefined): void {
    if (!isUndefined(columns) && !isArray(columns)) throwArgumentType("properties", "an instance of Array", columns);
    consoleObject.log(isObject(data) && !isCallable(data) ? tableText(data, columns) : data);
  },
  dirxml: (...list: value[]) => printLine(standardOutput, formatArguments(list)),
  groupCollapsed: (...heading: value[]) => openGroup(heading),
};
defineTag(consoleObject, "console");
defineGlobal("console", consoleObject);
