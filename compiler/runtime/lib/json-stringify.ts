// JSON.stringify.

interface JsonWriter {
  out: value;
  replacer: value;
  /** The keys that an array given as the replacer allows, or undefined. */
  allowed: value;
  gap: value;
  /** The objects that are being written, and the key under which each was found. */
  open: value;
  openKeys: value;
  /** What to throw for a cycle in place of a TypeError, or undefined. */
  cycleSignal: value;
}

function appendJsonString(out: value, s: value): void {
  const text = flatten(s);
  appendUnit(out, 34);
  for (let at: i32 = 0; at < stringLength(text); at++) {
    const unit = unitAt(text, at);
    const lone = isSurrogateCode(unit) && peekCodePoint(text, at) === unit && peekCodePoint(text, at - 1) <= 0xffff;
    if (unit >= 32 && unit !== 34 && unit !== 92 && !lone) appendUnit(out, unit);
    else {
      const known = positionOfUnit('"\\\b\f\n\r\t', unit);
      appendUnit(out, 92);
      appendString(out, known < 0 ? `u${hexText(unit, 4, false)}` : unitString(unitAt('"\\bfnrt', known)));
    }
  }
  appendUnit(out, 34);
}

function cycleStep(key: value): value {
  if (isNumber(key)) return `index ${key}`;
  return key === "" ? "<anonymous>" : `property '${key}'`;
}

function throwJsonCycle(writer: JsonWriter, start: i32, closingKey: value): never {
  if (!isUndefined(writer.cycleSignal)) throw writer.cycleSignal;
  const count = denseLength(writer.open);
  let message = "Converting circular structure to JSON";
  for (let i: i32 = start; i < count; i++) {
    const object = `object with constructor '${constructorNameOf(writer.open[i]) ?? "Object"}'`;
    if (i === start) message += `\n    --> starting at ${object}`;
    else if (i <= start + 2 || i === count - 1) message += `\n    |     ${cycleStep(writer.openKeys[i])} -> ${object}`;
    else if (i === start + 3) message += "\n    |     ...";
  }
  throwTypeError(`${message}\n    --- ${cycleStep(closingKey)} closes the circle`);
}

/** A property after toJSON and the replacer, and out of its wrapper. It is undefined if JSON has no form for it. */
function jsonValueOf(writer: JsonWriter, holder: value, key: value): value {
  let item = getProperty(holder, key);
  const convert = isObject(item) || isBigInt(item) ? item.toJSON : undefined;
  if (isCallable(convert)) item = call1(convert, item, keyToValue(key));
  if (!isUndefined(writer.replacer)) item = call2(writer.replacer, holder, keyToValue(key), item);
  if (hasKind(item, KIND_NUMBER)) return toNumber(item);
  if (hasKind(item, KIND_STRING)) return toStringValue(item);
  if (hasKind(item, KIND_BOOLEAN) || hasKind(item, KIND_BIG_INT)) return slotOf(item, 0);
  return isSymbol(item) || isCallable(item) ? undefined : item;
}

function appendJsonBreak(writer: JsonWriter): void {
  if (stringLength(writer.gap) === 0) return;
  appendUnit(writer.out, 10);
  for (let i: i32 = denseLength(writer.open); i > 0; i--) appendString(writer.out, writer.gap);
}

/** @recursive */
function appendJson(writer: JsonWriter, item: value, key: value): void {
  const out = writer.out;
  if (isString(item)) appendJsonString(out, item);
  else if (isUndefined(item) || (isNumber(item) && !isFiniteFloat(asNumber(item)))) appendString(out, "null");
  else if (isBigInt(item)) throwTypeError("Do not know how to serialize a BigInt");
  else if (!isObject(item)) appendString(out, toStringValue(item));
  else if (hasKind(item, KIND_RAW_JSON)) appendString(out, item.rawJSON);
  else {
    const seenAt = positionInList(writer.open, item);
    if (seenAt >= 0) throwJsonCycle(writer, seenAt, key);
    arrayPush(writer.open, item);
    arrayPush(writer.openKeys, key);
    const listed = isArrayOrProxy(item);
    appendUnit(out, listed ? 91 : 123);
    const filled = appendJsonMembers(writer, item, listed);
    dropLastElement(writer.open);
    dropLastElement(writer.openKeys);
    if (filled) appendJsonBreak(writer);
    appendUnit(out, listed ? 93 : 125);
  }
}

/** Appends the elements or properties, and says whether there were any. */
function appendJsonMembers(writer: JsonWriter, object: value, listed: boolean): boolean {
  const keys = listed ? undefined : (writer.allowed ?? enumerableKeys(object));
  const count = lengthOf(keys ?? object);
  let filled = false;
  for (let i: i32 = 0; toF64(i) < count; i++) {
    const key = isUndefined(keys) ? i : elementAt(keys, i);
    const item = jsonValueOf(writer, object, key);
    if (isUndefined(item) && !isUndefined(keys)) continue;
    if (filled) appendUnit(writer.out, 44);
    filled = true;
    appendJsonBreak(writer);
    if (!isUndefined(keys)) {
      appendJsonString(writer.out, keyToValue(key));
      appendString(writer.out, stringLength(writer.gap) === 0 ? ":" : ": ");
    }
    appendJson(writer, item, key);
  }
  return filled;
}

function allowedJsonKeys(names: value): value {
  const keys = newArray(0);
  const count = lengthOf(names);
  for (let index: f64 = 0; index < count; index++) {
    const name = elementOrUndefined(names, index);
    if (!isString(name) && !isNumber(name) && !hasKind(name, KIND_STRING) && !hasKind(name, KIND_NUMBER)) continue;
    const key = toKey(toStringValue(name));
    if (positionInList(keys, key) < 0) arrayPush(keys, key);
  }
  return keys;
}

function jsonGap(space: value): value {
  if (isNumber(space) || hasKind(space, KIND_NUMBER)) return fillText(" ", toI32(clampTo(toInteger(space), 10)));
  if (!isString(space) && !hasKind(space, KIND_STRING)) return "";
  const text = flatText(space);
  return substring(text, 0, minI32(stringLength(text), 10));
}

function stringifyJson(root: value, replacer: value, space: value, cycleSignal: value): value {
  const writer: JsonWriter = {
    out: newBuilder(),
    replacer: isCallable(replacer) ? replacer : undefined,
    allowed: !isCallable(replacer) && isArrayOrProxy(replacer) ? allowedJsonKeys(replacer) : undefined,
    gap: jsonGap(space),
    open: [],
    openKeys: [],
    cycleSignal,
  };
  const item = jsonValueOf(writer, { "": root }, "");
  if (isUndefined(item)) return undefined;
  appendJson(writer, item, "");
  return finishBuilder(writer.out);
}
