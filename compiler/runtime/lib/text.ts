// Work on strings for the rest of the library, which cannot call String's methods: a program may replace them.

function flatText(v: value): value {
  return isFlatString(v) ? v : flatten(toStringValue(v));
}

/** The code unit at a position in a flat string, or -1 outside it. */
function peekUnit(text: value, at: i32): i32 {
  return unsignedLess(at, stringLength(text)) ? unitAt(text, at) : -1;
}

function isSurrogateCode(code: i32): boolean {
  return code >= 0xd800 && code <= 0xdfff;
}

/** The code point that starts at a position in a flat string. A lone surrogate stands for itself. */
function peekCodePoint(text: value, at: i32): i32 {
  const unit = peekUnit(text, at);
  if ((unit & 0xfc00) !== 0xd800 || (peekUnit(text, at + 1) & 0xfc00) !== 0xdc00) return unit;
  return 0x10000 + ((unit & 0x3ff) << 10) + (unitAt(text, at + 1) & 0x3ff);
}

/** Where the code point after the one at a position starts. */
function afterCodePoint(text: value, at: i32): i32 {
  return peekCodePoint(text, at) > 0xffff ? at + 2 : at + 1;
}

function appendCodePoint(out: value, code: i32): void {
  if (code > 0xffff) appendUnit(out, 0xd7c0 + (code >> 10));
  appendUnit(out, code > 0xffff ? 0xdc00 + (code & 0x3ff) : code);
}

function isSpaceUnit(unit: i32): boolean {
  if (unit < 0x1680) return unit === 32 || (unit >= 9 && unit <= 13) || unit === 0xa0;
  if (unit >= 0x2000 && unit <= 0x200a) return true;
  return holdsUnit("\u1680\u2028\u2029\u202f\u205f\u3000\ufeff", unit);
}

function skipSpaces(text: value, from: i32): i32 {
  let at: i32 = from;
  while (isSpaceUnit(peekUnit(text, at))) at++;
  return at;
}

/** Where a flat string first has a code unit, or -1. */
function positionOfUnit(text: value, unit: i32): i32 {
  for (let i: i32 = 0; i < stringLength(text); i++) if (unitAt(text, i) === unit) return i;
  return -1;
}

function holdsUnit(text: value, unit: i32): boolean {
  return positionOfUnit(text, unit) >= 0;
}

/** Whether a flat string has another at a position, which may lie outside it. */
function matchesAt(text: value, part: value, at: i32): boolean {
  const length = stringLength(part);
  if (at < 0 || at > stringLength(text) - length) return false;
  for (let i: i32 = 0; i < length; i++) if (unitAt(text, at + i) !== unitAt(part, i)) return false;
  return true;
}

/** The first position from `from` at which a string has another, or -1. */
function findText(s: value, wanted: value, from: i32): i32 {
  const text = flatten(s);
  const part = flatten(wanted);
  const last = stringLength(text) - stringLength(part);
  if (stringLength(part) === 0) return from <= last ? from : -1;
  const first = unitAt(part, 0);
  for (let at: i32 = from; at <= last; at++) if (unitAt(text, at) === first && matchesAt(text, part, at)) return at;
  return -1;
}

function holdsText(text: value, part: value): boolean {
  return findText(text, part, 0) >= 0;
}

function textFrom(text: value, from: i32): value {
  return substring(text, from, stringLength(text));
}

/** Repeats a string that is not empty up to a length, which may be negative. */
function fillText(filler: value, length: i32): value {
  if (length <= 0) return "";
  const source = flatten(filler);
  const text = newString(length);
  let done: i32 = minI32(stringLength(source), length);
  for (let i: i32 = 0; i < done; i++) setUnit(text, i, unitAt(source, i));
  for (; done < length; done *= 2) memCopy(unitsOf(text) + 2 * done, unitsOf(text), 2 * minI32(done, length - done));
  return text;
}

function splitText(text: value, separator: value, limit: f64): value {
  const parts = newArray(0);
  const gap = stringLength(separator);
  let from: i32 = 0;
  while (toF64(denseLength(parts)) < limit) {
    if (gap === 0 && from === stringLength(text)) break;
    const at: i32 = gap === 0 ? from + 1 : findText(text, separator, from);
    arrayPush(parts, substring(text, from, at < 0 ? stringLength(text) : at));
    if (at < 0) break;
    from = at + gap;
  }
  return parts;
}

function joinTexts(parts: value, separator: value): value {
  const out = newBuilder();
  for (let i: i32 = 0; i < denseLength(parts); i++) {
    if (i > 0) appendString(out, separator);
    appendString(out, elementAt(parts, i));
  }
  return finishBuilder(out);
}

/** Puts so many spaces after each line break. */
function indentLines(text: value, spaces: i32): value {
  return spaces === 0 ? text : joinTexts(splitText(text, "\n", F64_INFINITY), `\n${fillText(" ", spaces)}`);
}

/** The last digits of a number in hexadecimal. */
function hexText(n: i32, digits: i32, upper: boolean): value {
  const text = newString(digits);
  for (let i: i32 = 0; i < digits; i++) {
    setUnit(text, digits - 1 - i, unitAt(upper ? "0123456789ABCDEF" : "0123456789abcdef", (n >> (4 * i)) & 15));
  }
  return text;
}

/** The value of so many hexadecimal digits in a flat string, or -1 if they are not there. */
function readHex(text: value, at: i32, digits: i32): i32 {
  let n: i32 = 0;
  for (let i: i32 = 0; i < digits; i++) {
    const digit = digitValue(peekUnit(text, at + i));
    if (digit > 15) return -1;
    n = n * 16 + digit;
  }
  return n;
}
