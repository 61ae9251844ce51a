// Uint8Array to and from base64 and hexadecimal.

function isByteArray(v: value): boolean {
  return hasKind(v, KIND_TYPED_ARRAY) && typeOfView(v) === TYPE_UINT8;
}

function newByteArray(length: i32): value {
  return newTypedArray(TYPE_UINT8, length);
}

function requireByteArray(self: value, method: value): void {
  if (!isByteArray(self)) throwIncompatible(self, method);
}

function encodedText(given: value): value {
  if (!isString(given)) throwTypeError("input argument must be a string");
  return flatten(given);
}

/** An option that is one of some words, of which the first is the default. */
function choiceOption(options: value, name: value, choices: value): value {
  if (!isUndefined(options) && !isObject(options)) throwTypeError("invalid_argument");
  const given = options?.[name];
  if (isUndefined(given)) return elementAt(choices, 0);
  if (positionInList(choices, given) < 0) throwTypeError(`invalid option ${describe(given)}`);
  return given;
}

function alphabetOption(options: value): value {
  const last = choiceOption(options, "alphabet", ["base64", "base64url"]) === "base64" ? "+/" : "-_";
  return flatten(concat("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789", last));
}

function lastChunkOption(options: value): value {
  return choiceOption(options, "lastChunkHandling", ["loose", "strict", "stop-before-partial"]);
}

const BAD_BASE64 = "Found a character that cannot be part of a valid base64 string.";

function throwBadEncoding(message: value): never {
  throwError(syntaxErrorPrototype, message);
}

function skipAsciiSpaces(text: value, from: i32): i32 {
  let at = from;
  while (peekUnit(text, at) <= 32 && holdsUnit(" \t\n\f\r", peekUnit(text, at))) at++;
  return at;
}

function base64Digit(alphabet: value, unit: i32): i32 {
  const digit = digitValue(unit);
  if (digit < 10) return digit + 52;
  if (digit < 36) return unit < 97 ? digit - 10 : digit + 16;
  if (unit === unitAt(alphabet, 62)) return 62;
  if (unit !== unitAt(alphabet, 63)) throwBadEncoding(BAD_BASE64);
  return 63;
}

/** Decodes as much as fits in an array, four digits at a time, and says how much it read and wrote. */
function decodeBase64Into(array: value, room: i32, text: value, alphabet: value, handling: value): value {
  const end = stringLength(text);
  let read: i32 = 0;
  let written: i32 = 0;
  while (read < end && written < room) {
    let bits: i32 = 0;
    let count: i32 = 0;
    let at = skipAsciiSpaces(text, read);
    for (; count < 4 && at < end && unitAt(text, at) !== 61; count++) {
      bits |= base64Digit(alphabet, unitAt(text, at)) << (18 - 6 * count);
      if (count > room - written) return { read, written };
      at = count < 3 ? skipAsciiSpaces(text, at + 1) : at + 1;
    }
    if (count < 4) {
      if (!acceptsLastChunk(text, at, count, handling)) break;
      const extra = bits & (count === 2 ? 0xffff : 0xff);
      if (extra !== 0 && handling === "strict")
        throwBadEncoding("The base64 input terminates with non-zero padding bits.");
      at = end;
    }
    for (let i: i32 = 0; i < count - 1; i++) storeU8(elementAddress(array, written++), 0, bits >> (16 - 8 * i));
    read = at;
  }
  return { read, written };
}

/** Checks what follows the last digits, which are fewer than four. It gives false if they are to be left unread. */
function acceptsLastChunk(text: value, from: i32, count: i32, handling: value): boolean {
  let padding: i32 = 0;
  let at = from;
  for (; peekUnit(text, at) === 61 && count >= 2 && count + padding < 4; padding++) at = skipAsciiSpaces(text, at + 1);
  if (at < stringLength(text)) throwBadEncoding(BAD_BASE64);
  if (count === 0 || count + padding === 4) return true;
  if (handling === "stop-before-partial") return false;
  if (padding > 0) throwBadEncoding(BAD_BASE64);
  if (count === 1 || handling === "strict") {
    throwBadEncoding("The base64 input terminates with a single character, excluding padding (=).");
  }
  return true;
}

function decodeHexInto(array: value, room: i32, text: value): value {
  const complaint = "Input string must contain hex characters in even length";
  if (stringLength(text) % 2 !== 0) throwBadEncoding(complaint);
  const count = minI32(room, stringLength(text) >> 1);
  for (let i: i32 = 0; i < count; i++) {
    const byte = readHex(text, 2 * i, 2);
    if (byte < 0) throwBadEncoding(complaint);
    storeU8(elementAddress(array, i), 0, byte);
  }
  return { read: 2 * count, written: count };
}

defineMethods(elementAt(typedConstructors, TYPE_UINT8), {
  fromBase64(given: value, options: value = undefined): value {
    const text = encodedText(given);
    const room = (stringLength(text) >> 2) * 3 + 4;
    const array = newByteArray(room);
    return typedCopyOf(
      array,
      decodeBase64Into(array, room, text, alphabetOption(options), lastChunkOption(options)).written,
    );
  },
  fromHex(given: value): value {
    const text = encodedText(given);
    const array = newByteArray(stringLength(text) >> 1);
    decodeHexInto(array, typedLength(array), text);
    return array;
  },
});

defineMethods(elementAt(typedPrototypes, TYPE_UINT8), {
  toBase64(options: value = undefined): value {
    const method = "Uint8Array.prototype.toBase64";
    requireByteArray(this, method);
    const alphabet = alphabetOption(options);
    const padded = !options?.omitPadding;
    const length = usableLength(this, method);
    const out = newBuilder();
    for (let at: i32 = 0; at < length; at += 3) {
      const count = minI32(3, length - at);
      let bits: i32 = 0;
      for (let i: i32 = 0; i < count; i++) bits |= loadU8(elementAddress(this, at), i) << (16 - 8 * i);
      for (let i: i32 = 0; i <= count; i++) appendUnit(out, unitAt(alphabet, (bits >> (18 - 6 * i)) & 63));
      for (let i = count; padded && i < 3; i++) appendUnit(out, 61);
    }
    return finishBuilder(out);
  },
  setFromBase64(given: value, options: value = undefined): value {
    const method = "Uint8Array.prototype.setFromBase64";
    requireByteArray(this, method);
    const text = encodedText(given);
    const alphabet = alphabetOption(options);
    const handling = lastChunkOption(options);
    return decodeBase64Into(this, usableLength(this, method), text, alphabet, handling);
  },
  toHex(): value {
    const method = "Uint8Array.prototype.toHex";
    requireByteArray(this, method);
    const length = usableLength(this, method);
    const out = newBuilder();
    for (let i: i32 = 0; i < length; i++) appendString(out, hexText(loadU8(elementAddress(this, i), 0), 2, false));
    return finishBuilder(out);
  },
  setFromHex(given: value): value {
    const method = "Uint8Array.prototype.setFromHex";
    requireByteArray(this, method);
    const text = encodedText(given);
    return decodeHexInto(this, usableLength(this, method), text);
  },
});
