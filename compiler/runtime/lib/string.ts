// String, and its methods that read, cut, pad and convert.

/** The receiver of a method as a flat string. */
function thisText(self: value, method: value): value {
  return isFlatString(self) ? self : convertThisText(self, method);
}

function convertThisText(self: value, method: value): value {
  if (isNullish(self)) throwTypeError(`String.prototype.${method} called on null or undefined`);
  return flatText(self);
}

/** A position in a string, or -1 if it lies outside. */
function positionInText(text: value, position: f64): i32 {
  return position >= 0 && position < toF64(stringLength(text)) ? toI32(position) : -1;
}

/** The unit at a position if no conversion and no flattening is needed to read it, and otherwise -1. @inline */
function readyUnit(self: value, position: value): i32 {
  const index = toI32(asNumber(position));
  return isFlatString(self) && toF64(index) === asNumber(position) ? peekUnit(self, index) : -1;
}

function clampedPosition(text: value, position: value, absent: i32): i32 {
  return isUndefined(position) ? absent : toI32(clampTo(toInteger(position), stringLength(text)));
}

function paddingFor(text: value, length: value, filler: value): value {
  const wanted = toInteger(length);
  if (wanted <= toF64(stringLength(text))) return "";
  const pattern = isUndefined(filler) ? " " : toStringValue(filler);
  if (stringLength(pattern) === 0) return "";
  checkStringLength(wanted);
  return fillText(pattern, toI32(wanted) - stringLength(text));
}

function trimText(text: value, left: boolean, right: boolean): value {
  const from: i32 = left ? skipSpaces(text, 0) : 0;
  let to: i32 = stringLength(text);
  while (right && to > from && isSpaceUnit(unitAt(text, to - 1))) to--;
  return substring(text, from, to);
}

function wellFormedText(text: value): value {
  const out = newBuilder();
  for (let at: i32 = 0; at < stringLength(text); at = afterCodePoint(text, at)) {
    const code = peekCodePoint(text, at);
    appendCodePoint(out, isSurrogateCode(code) ? 0xfffd : code);
  }
  return finishBuilder(out);
}

function changeLocaleCase(self: value, locale: value, upper: boolean, method: value): value {
  const text = thisText(self, method);
  checkLocale(locale, " en en-US en-us en-GB de de-DE es es-ES fr fr-FR it it-IT pt pt-BR pt-PT ", method);
  return changeCase(text, upper);
}

/** What String() gives, which unlike a template takes a symbol. */
function stringOfValue(v: value): value {
  return isSymbol(v) ? symbolToString(v) : toStringValue(v);
}

const stringConstructor: value = defineConstructor(
  "String",
  function (v: value): value {
    const given = argumentCount() === 0 ? "" : v;
    if (isUndefined(new.target)) return stringOfValue(given);
    return primitiveOrWrapper(toStringValue(given), new.target, stringPrototype);
  },
  stringPrototype,
);

defineMethods(stringConstructor, {
  fromCharCode(first: value): value {
    if (argumentCount() === 1) return unitString(opToInt32(first) & 0xffff);
    const units = opRest(0, argumentCount());
    const out = newBuilder();
    for (let i: i32 = 0; i < denseLength(units); i++) appendUnit(out, opToInt32(elementAt(units, i)) & 0xffff);
    return finishBuilder(out);
  },
  fromCodePoint(_first: value): value {
    const codes = opRest(0, argumentCount());
    const out = newBuilder();
    for (let i: i32 = 0; i < denseLength(codes); i++) {
      const code = toNumber(elementAt(codes, i));
      if (code < 0 || code > 0x10ffff || trunc(code) !== code) {
        throwRangeError(`Invalid code point ${describe(elementAt(codes, i))}`);
      }
      appendCodePoint(out, toI32(code));
    }
    return finishBuilder(out);
  },
  raw(template: value, ...inserts: value[]): value {
    const pieces = toObject(toObject(template).raw);
    const count = lengthOf(pieces);
    const out = newBuilder();
    for (let i: i32 = 0; toF64(i) < count; i++) {
      if (i > 0 && i <= denseLength(inserts)) appendString(out, toStringValue(elementAt(inserts, i - 1)));
      appendString(out, toStringValue(pieces[i]));
    }
    return finishBuilder(out);
  },
});

defineMethods(stringPrototype, {
  at(index: value): value {
    const text = thisText(this, "at");
    const position = toInteger(index);
    const at = positionInText(text, position < 0 ? position + toF64(stringLength(text)) : position);
    return at < 0 ? undefined : unitString(unitAt(text, at));
  },
  charAt(index: value): value {
    const unit = readyUnit(this, index);
    if (unit >= 0) return unitString(unit);
    const text = thisText(this, "charAt");
    const at = positionInText(text, toInteger(index));
    return at < 0 ? "" : unitString(unitAt(text, at));
  },
  charCodeAt(index: value): value {
    const unit = readyUnit(this, index);
    if (unit >= 0) return unit;
    const text = thisText(this, "charCodeAt");
    const at = positionInText(text, toInteger(index));
    return at < 0 ? F64_NAN : toF64(unitAt(text, at));
  },
  codePointAt(index: value): value {
    const text = thisText(this, "codePointAt");
    const at = positionInText(text, toInteger(index));
    return at < 0 ? undefined : peekCodePoint(text, at);
  },
  concat(_first: value): value {
    const parts = opRest(0, argumentCount());
    let text = isString(this) ? this : thisText(this, "concat");
    for (let i: i32 = 0; i < denseLength(parts); i++) text = concat(text, toStringValue(elementAt(parts, i)));
    return text;
  },
  isWellFormed(): value {
    const text = thisText(this, "isWellFormed");
    return wellFormedText(text) === text;
  },
  localeCompare(other: value, locale: value = undefined, options: value = undefined): value {
    return collate(thisText(this, "localeCompare"), flatText(other), locale, options);
  },
  normalize(form: value = "NFC"): value {
    return normalizeText(thisText(this, "normalize"), toStringValue(form));
  },
  padEnd(length: value, filler: value = undefined): value {
    const text = thisText(this, "padEnd");
    return concat(text, paddingFor(text, length, filler));
  },
  padStart(length: value, filler: value = undefined): value {
    const text = thisText(this, "padStart");
    return concat(paddingFor(text, length, filler), text);
  },
  repeat(times: value): value {
    const text = thisText(this, "repeat");
    const count = toInteger(times);
    if (count < 0 || !isFiniteFloat(count)) throwRangeError(`Invalid count value: ${describe(times)}`);
    const length = count * toF64(stringLength(text));
    checkStringLength(length);
    return fillText(text, toI32(length));
  },
  slice(start: value, end: value): value {
    const text = thisText(this, "slice");
    const length = toF64(stringLength(text));
    const from = toI32(relativeIndex(start, length, 0));
    return substring(text, from, maxI32(from, toI32(relativeIndex(end, length, length))));
  },
  substr(start: value, count: value): value {
    const text = thisText(this, "substr");
    const from = toI32(relativeIndex(start, stringLength(text), 0));
    const length = stringLength(text);
    return substring(text, from, minI32(from + clampedPosition(text, count, length), length));
  },
  substring(start: value, end: value): value {
    const text = thisText(this, "substring");
    const from = clampedPosition(text, start, 0);
    const to = clampedPosition(text, end, stringLength(text));
    return substring(text, minI32(from, to), maxI32(from, to));
  },
  toString(): value {
    return thisPrimitive(this, KIND_STRING, "String", "toString");
  },
  toWellFormed(): value {
    return wellFormedText(thisText(this, "toWellFormed"));
  },
  trim(): value {
    return trimText(thisText(this, "trim"), true, true);
  },
  trimStart(): value {
    return trimText(thisText(this, "trimLeft"), true, false);
  },
  trimEnd(): value {
    return trimText(thisText(this, "trimRight"), false, true);
  },
  toLocaleLowerCase(locale: value = undefined): value {
    return changeLocaleCase(this, locale, false, "toLocaleLowerCase");
  },
  toLocaleUpperCase(locale: value = undefined): value {
    return changeLocaleCase(this, locale, true, "toLocaleUpperCase");
  },
  toLowerCase(): value {
    return changeCase(thisText(this, "toLowerCase"), false);
  },
  toUpperCase(): value {
    return changeCase(thisText(this, "toUpperCase"), true);
  },
  valueOf(): value {
    return thisPrimitive(this, KIND_STRING, "String", "valueOf");
  },
});

defineMethods(stringPrototype, { trimLeft: stringPrototype.trimStart, trimRight: stringPrototype.trimEnd });
