// The global functions that encode and decode text: URIs, escape and base 64.

const URI_MARKS = "-_.!~*'()";
const URI_RESERVED = ";/?:@&=+$,#";
const BASE64_DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

function throwMalformedUri(): never {
  throwError(uriErrorPrototype, "URI malformed");
}

/** How many bytes follow the first in a code point's UTF-8. */
function trailingByteCount(code: i32): i32 {
  return toI32(code >= 0x80) + toI32(code >= 0x800) + toI32(code >= 0x10000);
}

function encodeUri(text: value, keepReserved: boolean): value {
  const out = newBuilder();
  for (let at: i32 = 0; at < stringLength(text); at = afterCodePoint(text, at)) {
    const code = peekCodePoint(text, at);
    if (isSurrogateCode(code)) throwMalformedUri();
    if (digitValue(code) < 36 || holdsUnit(URI_MARKS, code) || (keepReserved && holdsUnit(URI_RESERVED, code))) {
      appendUnit(out, code);
      continue;
    }
    const trailing = trailingByteCount(code);
    const lead: i32 = trailing === 0 ? 0 : 0xff80 >> trailing;
    appendString(out, `%${hexText(lead | (code >> (6 * trailing)), 2, true)}`);
    for (let n: i32 = trailing - 1; n >= 0; n--)
      appendString(out, `%${hexText(0x80 | ((code >> (6 * n)) & 63), 2, true)}`);
  }
  return finishBuilder(out);
}

function escapedByte(text: value, at: i32): i32 {
  if (peekUnit(text, at) !== 37 || readHex(text, at + 1, 2) < 0) throwMalformedUri();
  return readHex(text, at + 1, 2);
}

function decodeUri(text: value, keepReserved: boolean): value {
  const out = newBuilder();
  for (let at: i32 = 0; at < stringLength(text); at++) {
    if (unitAt(text, at) !== 37 || (keepReserved && holdsUnit(URI_RESERVED, escapedByte(text, at)))) {
      appendUnit(out, unitAt(text, at));
      continue;
    }
    let code: i32 = escapedByte(text, at);
    const ones = leadingZeros((code ^ 0xff) << 24);
    if (ones === 1 || ones > 4) throwMalformedUri();
    code &= 0x7f >> ones;
    for (let n: i32 = 1; n < ones; n++) {
      at += 3;
      if (escapedByte(text, at) >> 6 !== 2) throwMalformedUri();
      code = (code << 6) | (escapedByte(text, at) & 63);
    }
    if (trailingByteCount(code) !== maxI32(ones - 1, 0) || isSurrogateCode(code) || code > 0x10ffff)
      throwMalformedUri();
    appendCodePoint(out, code);
    at += 2;
  }
  return finishBuilder(out);
}

function throwInvalidCharacter(message: value): never {
  throwWebError("InvalidCharacterError", message);
}

function encodeBase64(text: value): value {
  const out = newBuilder();
  for (let at: i32 = 0; at < stringLength(text); at += 3) {
    let group: i32 = 0;
    for (let n: i32 = 0; n < 3; n++) {
      if (peekUnit(text, at + n) > 255) throwInvalidCharacter("Invalid character");
      group = (group << 8) | maxI32(peekUnit(text, at + n), 0);
    }
    for (let n: i32 = 0; n < 4; n++) {
      appendUnit(out, at + n > stringLength(text) ? 61 : unitAt(BASE64_DIGITS, (group >> (18 - 6 * n)) & 63));
    }
  }
  return finishBuilder(out);
}

function decodeBase64(text: value): value {
  const out = newBuilder();
  let group: i32 = 0;
  let digits: i32 = 0;
  let padding: i32 = 0;
  for (let at: i32 = 0; at < stringLength(text); at++) {
    const unit = unitAt(text, at);
    if (unit === 61) padding++;
    else if (!holdsUnit(" \t\n\f\r", unit)) {
      if (padding > 0 || !holdsUnit(BASE64_DIGITS, unit)) throwInvalidCharacter("Invalid character");
      group = (group << 6) | positionOfUnit(BASE64_DIGITS, unit);
      digits++;
      if (digits % 4 !== 1) appendUnit(out, (group >> ((6 * digits) & 7)) & 0xff);
    }
  }
  if (padding > 2 || (padding > 0 && (digits + padding) % 4 !== 0)) throwInvalidCharacter("Invalid character");
  if (digits % 4 === 1) throwInvalidCharacter("The string to be decoded is not correctly encoded.");
  return finishBuilder(out);
}

defineMethods(globalObject, {
  decodeURI: (text: value) => decodeUri(flatText(text), true),
  decodeURIComponent: (text: value) => decodeUri(flatText(text), false),
  encodeURI: (text: value) => encodeUri(flatText(text), true),
  encodeURIComponent: (text: value) => encodeUri(flatText(text), false),
  escape(given: value): value {
    const text = flatText(given);
    const out = newBuilder();
    for (let at: i32 = 0; at < stringLength(text); at++) {
      const unit = unitAt(text, at);
      if (digitValue(unit) < 36 || holdsUnit("@*_+-./", unit)) appendUnit(out, unit);
      else appendString(out, unit > 255 ? `%u${hexText(unit, 4, true)}` : `%${hexText(unit, 2, true)}`);
    }
    return finishBuilder(out);
  },
  unescape(given: value): value {
    const text = flatText(given);
    const out = newBuilder();
    for (let at: i32 = 0; at < stringLength(text); at++) {
      const wide = toI32(peekUnit(text, at + 1) === 117);
      const unit: i32 = unitAt(text, at) === 37 ? readHex(text, at + 1 + wide, 2 + 2 * wide) : -1;
      appendUnit(out, unit < 0 ? unitAt(text, at) : unit);
      if (unit >= 0) at += 2 + 3 * wide;
    }
    return finishBuilder(out);
  },
});

defineValues(
  globalObject,
  { atob: (text: value) => decodeBase64(flatText(text)), btoa: (text: value) => encodeBase64(flatText(text)) },
  PLAIN,
);
