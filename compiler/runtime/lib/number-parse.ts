// Text as numbers, correctly rounded. Each scanner takes a flat string and leaves where it stopped in scanEnd.

/** No decimal halfway between two doubles has more digits, so the rest only count as zero or not. */
const DECIDING_DIGITS = 770;

let scanEnd: i32 = 0;

/** What a character is worth as a digit, or 36 if it is none. */
function digitValue(unit: i32): i32 {
  if (isDigitUnit(unit)) return unit - 48;
  return unsignedLess((unit | 32) - 97, 26) ? (unit | 32) - 87 : 36;
}

function isDigitUnit(unit: i32): boolean {
  return unsignedLess(unit - 48, 10);
}

function skipSign(text: value, at: i32): i32 {
  return peekUnit(text, at) === 43 || peekUnit(text, at) === 45 ? at + 1 : at;
}

/** Reads an exponent, if there is one at scanEnd. */
function scanExponent(text: value): i32 {
  if ((peekUnit(text, scanEnd) | 32) !== 101) return 0;
  const negative = peekUnit(text, scanEnd + 1) === 45;
  let size: i32 = 0;
  for (let at: i32 = skipSign(text, scanEnd + 1); isDigitUnit(peekUnit(text, at)); at++) {
    if (size < 100000000) size = size * 10 + unitAt(text, at) - 48;
    scanEnd = at + 1;
  }
  return negative ? -size : size;
}

function scanUnsignedDecimal(text: value, from: i32): f64 {
  const digits = scratchArea(0);
  let count: i32 = 0;
  let tens: i32 = 0;
  let small: f64 = 0;
  let point: i32 = 0;
  for (scanEnd = from; ; scanEnd++) {
    const unit = peekUnit(text, scanEnd);
    if (unit === 46 && point === 0) point = 1;
    else if (!isDigitUnit(unit)) break;
    else if (count >= DECIDING_DIGITS) {
      tens += 1 - point;
      if (unit !== 48) storeU8(digits, count - 1, 1);
    } else {
      tens -= point;
      small = small * 10 + toF64(unit - 48);
      storeU8(digits, count, unit - 48);
      if (small > 0) count++;
    }
  }
  if (scanEnd - from === point) return F64_NAN;
  tens += scanExponent(text);
  if (count === 0 || count + tens < -330) return 0;
  if (count + tens > 310) return F64_INFINITY;
  if (count <= 15 && tens >= -22 && tens <= 22) return tens < 0 ? small / tenTo(-tens) : small * tenTo(tens);
  const top = scratchArea(1);
  const bottom = scratchArea(2);
  bigSet(top, 0);
  for (let i: i32 = 0; i < count; i++) bigMultiplyAdd(top, 10, loadU8(digits, i));
  bigScale(top, 0, tens);
  bigSet(bottom, 1);
  bigScale(bottom, 0, -tens);
  return bigRatio(top, bottom);
}

/** The longest decimal that starts at a position, or NaN. */
function scanDecimal(text: value, from: i32): f64 {
  const at = skipSign(text, from);
  scanEnd = at + 8;
  const size: f64 = matchesAt(text, "Infinity", at) ? F64_INFINITY : scanUnsignedDecimal(text, at);
  return peekUnit(text, from) === 45 ? -size : size;
}

function scanInteger(text: value, from: i32, radix: i32): f64 {
  // V8 gathers digits in groups that fit 32 bits, which decides how a long number rounds in an odd base.
  let result: f64 = 0;
  let group: i32 = 0;
  let weight: i32 = 1;
  for (scanEnd = from; digitValue(peekUnit(text, scanEnd)) < radix; scanEnd++) {
    if (toI64(weight) * toI64(radix) > 119304647) {
      result = result * toF64(weight) + toF64(group);
      group = 0;
      weight = 1;
    }
    group = group * radix + digitValue(unitAt(text, scanEnd));
    if (group > 0 || result > 0) weight *= radix;
  }
  if (scanEnd === from) return F64_NAN;
  result = result * toF64(weight) + toF64(group);
  if (result <= LARGEST_SAFE || !isFiniteFloat(result) || (radix !== 10 && (radix & (radix - 1)) !== 0)) return result;
  bigSet(scratchArea(0), 0);
  for (let i: i32 = from; i < scanEnd; i++) bigMultiplyAdd(scratchArea(0), radix, digitValue(unitAt(text, i)));
  bigSet(scratchArea(1), 1);
  return bigRatio(scratchArea(0), scratchArea(1));
}

/** The base that a prefix such as 0x asks for, or 0. */
function prefixRadix(text: value, at: i32): i32 {
  if (peekUnit(text, at) !== 48) return 0;
  const letter = peekUnit(text, at + 1) | 32;
  if (letter === 120) return 16;
  if (letter === 111) return 8;
  return letter === 98 ? 2 : 0;
}

/** The language's conversions call it. @upcall */
function stringToNumber(s: value): f64 {
  const text = flatten(s);
  const from = skipSpaces(text, 0);
  if (from === stringLength(text)) return 0;
  const radix = prefixRadix(text, from);
  const x: f64 = radix === 0 ? scanDecimal(text, from) : scanInteger(text, from + 2, radix);
  return skipSpaces(text, scanEnd) === stringLength(text) ? x : F64_NAN;
}

function parseLeadingFloat(v: value): f64 {
  const text = flatText(v);
  return scanDecimal(text, skipSpaces(text, 0));
}

function parseLeadingInteger(v: value, base: value): f64 {
  const text = flatText(v);
  const radix: i32 = base;
  if (radix < 0 || radix === 1 || radix > 36) return F64_NAN;
  const from = skipSpaces(text, 0);
  const at = skipSign(text, from);
  const prefixed = (radix === 0 || radix === 16) && prefixRadix(text, at) === 16;
  const size: f64 = prefixed ? scanInteger(text, at + 2, 16) : scanInteger(text, at, radix === 0 ? 10 : radix);
  return peekUnit(text, from) === 45 ? -size : size;
}
