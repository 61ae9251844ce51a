// JSON.parse, with V8's messages. The parser runs no program code, so one position serves every call.

let jsonAt: i32 = 0;

/** What a reviver is told about a value: its source text, or the records of its parts. */
interface JsonRecord {
  item: value;
  source: value;
  parts: value;
}

function throwJsonProblem(text: value, problem: value): never {
  let line: i32 = 1;
  let lineStart: i32 = 0;
  for (let i: i32 = 0; i < jsonAt; i++) {
    if (unitAt(text, i) !== 10 && (unitAt(text, i) !== 13 || peekUnit(text, i + 1) === 10)) continue;
    line++;
    lineStart = i + 1;
  }
  throwError(
    syntaxErrorPrototype,
    `${problem} JSON at position ${jsonAt} (line ${line} column ${jsonAt - lineStart + 1})`,
  );
}

function throwJsonToken(text: value): never {
  const unit = peekUnit(text, jsonAt);
  const length = stringLength(text);
  if (unit < 0) throwError(syntaxErrorPrototype, "Unexpected end of JSON input");
  if (unit === 34) throwJsonProblem(text, "Unexpected string in");
  if (unit === 45 || isDigitUnit(unit)) throwJsonProblem(text, "Unexpected number in");
  if (text === "undefined" || text === "NaN" || text === "Infinity" || text === "[object Object]") {
    throwError(syntaxErrorPrototype, `"${text}" is not valid JSON`);
  }
  const cutBefore = length > 20 && jsonAt >= 10;
  const cutAfter = length > 20 && jsonAt < length - 10;
  const excerpt = substring(text, cutBefore ? jsonAt - 10 : 0, cutAfter ? jsonAt + 10 : length);
  const quoted = `${cutBefore ? "..." : ""}"${excerpt}"${cutAfter ? "..." : ""}`;
  throwError(syntaxErrorPrototype, `Unexpected token '${unitString(unit)}', ${quoted} is not valid JSON`);
}

/** Skips white space, and gives the next code unit. */
function nextJsonUnit(text: value): i32 {
  for (; ; jsonAt++) {
    const unit = peekUnit(text, jsonAt);
    if (unit !== 32 && unit !== 10 && unit !== 13 && unit !== 9) return unit;
  }
}

function takeJsonUnit(text: value, unit: i32): boolean {
  if (nextJsonUnit(text) !== unit) return false;
  jsonAt++;
  return true;
}

function parseJsonEscape(text: value): i32 {
  jsonAt++;
  const unit = peekUnit(text, jsonAt);
  if (unit === 117) {
    for (let i: i32 = 0; i < 4; i++) {
      jsonAt++;
      if (readHex(text, jsonAt, 1) < 0) throwJsonProblem(text, "Bad Unicode escape in");
    }
    return readHex(text, jsonAt - 3, 4);
  }
  if (unit < 0 || unit > 255) throwJsonToken(text);
  const known = positionOfUnit('"\\/bfnrt', unit);
  if (known < 0) throwJsonProblem(text, "Bad escaped character in");
  return unitAt('"\\/\b\f\n\r\t', known);
}

/** Parses a string whose opening quote has been taken. */
function parseJsonString(text: value): value {
  let from: i32 = jsonAt;
  let out: value;
  for (; peekUnit(text, jsonAt) !== 34; jsonAt++) {
    const unit = peekUnit(text, jsonAt);
    if (unit < 32)
      throwJsonProblem(text, unit < 0 ? "Unterminated string in" : "Bad control character in string literal in");
    if (unit !== 92) continue;
    out ??= newBuilder();
    appendString(out, substring(text, from, jsonAt));
    appendUnit(out, parseJsonEscape(text));
    from = jsonAt + 1;
  }
  const rest = substring(text, from, jsonAt);
  jsonAt++;
  if (isUndefined(out)) return rest;
  appendString(out, rest);
  return finishBuilder(out);
}

function skipJsonDigits(text: value, problem: value): void {
  if (!isDigitUnit(peekUnit(text, jsonAt))) throwJsonProblem(text, problem);
  while (isDigitUnit(peekUnit(text, jsonAt))) jsonAt++;
}

function parseJsonNumber(text: value): f64 {
  const from = jsonAt;
  if (peekUnit(text, jsonAt) === 45) jsonAt++;
  if (peekUnit(text, jsonAt) === 48 && isDigitUnit(peekUnit(text, jsonAt + 1))) {
    jsonAt++;
    throwJsonToken(text);
  }
  skipJsonDigits(text, "No number after minus sign in");
  if (peekUnit(text, jsonAt) === 46) {
    jsonAt++;
    skipJsonDigits(text, "Unterminated fractional number in");
  }
  if ((peekUnit(text, jsonAt) | 32) === 101) {
    jsonAt += holdsUnit("+-", peekUnit(text, jsonAt + 1)) ? 2 : 1;
    skipJsonDigits(text, "Exponent part is missing a number in");
  }
  return scanDecimal(text, from);
}

function parseJsonWord(text: value, word: value, meaning: value): value {
  for (let i: i32 = 0; i < stringLength(word); i++) {
    if (peekUnit(text, jsonAt) !== unitAt(word, i)) throwJsonToken(text);
    jsonAt++;
  }
  return meaning;
}

function parseJsonArray(text: value, records: value): value {
  const array = newArray(0);
  if (takeJsonUnit(text, 93)) return array;
  do arrayPush(array, parseJsonValue(text, records, denseLength(array)));
  while (takeJsonUnit(text, 44));
  if (!takeJsonUnit(text, 93)) throwJsonProblem(text, "Expected ',' or ']' after array element in");
  return array;
}

function parseJsonObject(text: value, records: value): value {
  const object = {};
  if (takeJsonUnit(text, 125)) return object;
  let problem = "Expected property name or '}' in";
  do {
    if (!takeJsonUnit(text, 34)) throwJsonProblem(text, problem);
    const key = toKey(parseJsonString(text));
    if (!takeJsonUnit(text, 58)) throwJsonProblem(text, "Expected ':' after property name in");
    defineOwn(object, key, parseJsonValue(text, records, key), PLAIN);
    problem = "Expected double-quoted property name in";
  } while (takeJsonUnit(text, 44));
  if (!takeJsonUnit(text, 125)) throwJsonProblem(text, "Expected ',' or '}' after property value in");
  return object;
}

/**
 * Parses a value. If there are records, it leaves one for the value under a key.
 * @recursive
 */
function parseJsonValue(text: value, records: value, key: value): value {
  const unit = nextJsonUnit(text);
  const from = jsonAt;
  const parts = isUndefined(records) ? undefined : newObject(null);
  let item: value;
  if (unit === 45 || isDigitUnit(unit)) item = parseJsonNumber(text);
  else if (takeJsonUnit(text, 34)) item = parseJsonString(text);
  else if (takeJsonUnit(text, 123)) item = parseJsonObject(text, parts);
  else if (takeJsonUnit(text, 91)) item = parseJsonArray(text, parts);
  else if (unit === 110) item = parseJsonWord(text, "null", null);
  else item = parseJsonWord(text, unit === 116 ? "true" : "false", unit === 116);
  if (!isUndefined(records))
    records[key] = { item, source: isObject(item) ? undefined : substring(text, from, jsonAt), parts };
  return item;
}

function parseJsonText(text: value, records: value): value {
  jsonAt = 0;
  const item = parseJsonValue(text, records, "");
  if (nextJsonUnit(text) >= 0) throwJsonProblem(text, "Unexpected non-whitespace character after");
  return item;
}

/** @recursive */
function reviveJson(holder: value, key: value, reviver: value, records: value): value {
  const item = getProperty(holder, key);
  const found: JsonRecord | undefined = records?.[key];
  const record = found !== undefined && sameValue(found.item, item) ? found : undefined;
  if (isObject(item)) {
    const keys = isArrayOrProxy(item) ? undefined : enumerableKeys(item);
    const count = lengthOf(keys ?? item);
    for (let i: i32 = 0; toF64(i) < count; i++) {
      const name = isUndefined(keys) ? i : elementAt(keys, i);
      const revived = reviveJson(item, name, reviver, record?.parts);
      if (isUndefined(revived)) deleteProperty(item, name);
      else defineOwnProperty(item, name, dataDescriptor(revived, PLAIN), false);
    }
  }
  const source = record?.source;
  return call3(reviver, holder, keyToValue(key), item, isUndefined(source) ? {} : { source });
}

defineNamespace("JSON", {
  parse(text: value, reviver: value): value {
    const records = isCallable(reviver) ? newObject(null) : undefined;
    const item = parseJsonText(flatText(text), records);
    return isUndefined(records) ? item : reviveJson({ "": item }, "", reviver, records);
  },
  stringify: (item: value, replacer: value, space: value) => stringifyJson(item, replacer, space, undefined),
  rawJSON(given: value): value {
    const text = flatText(given);
    const padded = isSpaceUnit(peekUnit(text, 0)) || isSpaceUnit(peekUnit(text, stringLength(text) - 1));
    if (padded || isObject(parseJsonText(text, undefined)))
      throwError(syntaxErrorPrototype, "Invalid value for JSON.rawJSON");
    const raw = newInstance(KIND_RAW_JSON, null, 0);
    raw.rawJSON = text;
    restrict(raw, LEVEL_FROZEN);
    return raw;
  },
  isRawJSON: (v: value) => hasKind(v, KIND_RAW_JSON),
});
