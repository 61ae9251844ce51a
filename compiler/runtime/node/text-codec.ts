// TextEncoder, and TextDecoder for UTF-8 and UTF-16.

const REPLACEMENT_CHARACTER = 0xfffd;

// A source of bytes is a buffer or a view of one.

function sourceLength(source: value): i32 {
  return isView(source) ? byteLengthOf(source) : bufferLength(source);
}

function sourceBytes(source: value): ptr {
  return isView(source) ? elementAddress(source, 0) : bufferData(source);
}

/** The code point at a position, as it is encoded: a lone surrogate cannot be. */
function encodablePoint(text: value, at: i32): i32 {
  const code = peekCodePoint(text, at);
  return isSurrogateCode(code) ? REPLACEMENT_CHARACTER : code;
}

/** Writes as many whole characters as fit. */
function encodeInto(text: value, bytes: value): value {
  let read: i32 = 0;
  let written: i32 = 0;
  for (; read < stringLength(text); read = afterCodePoint(text, read)) {
    const code = encodablePoint(text, read);
    if (written + trailingByteCount(code) >= sourceLength(bytes)) break;
    written = encodePoint(sourceBytes(bytes) + written, code) - sourceBytes(bytes);
  }
  return { read, written };
}

const WebTextEncoder: value = class TextEncoder {
  constructor() {
    giveState(this, "TextEncoder", { encoding: "utf-8" });
  }
  encode(given: value = ""): value {
    const text = flatText(given);
    let length: i32 = 0;
    for (let at: i32 = 0; at < stringLength(text); at = afterCodePoint(text, at))
      length += 1 + trailingByteCount(encodablePoint(text, at));
    const bytes = newByteArray(length);
    encodeInto(text, bytes);
    return bytes;
  }
  encodeInto(text: value, bytes: value): value {
    checkArgumentType(text, "src", "string");
    if (!isByteArray(bytes)) throwArgumentType("dest", "an instance of Uint8Array", bytes);
    return encodeInto(flatten(text), bytes);
  }
  [symCustomInspect](depth: value, options: value): value {
    return depth < 0 ? this : inspectWith(stateOf(this, "TextEncoder"), options);
  }
};
defineStateGetters(WebTextEncoder, "encoding");
defineWebClass(WebTextEncoder);

interface Decoder {
  encoding: value;
  fatal: value;
  ignoreBOM: value;
  /** The bytes of a character that the last chunk of a stream has cut. */
  pending: value;
  /** Whether the stream has given a character, after which a byte-order mark is text. */
  begun: value;
}

// What a reader of one character gives in place of a code point.
const BYTES_INVALID = -1;
const BYTES_CUT_SHORT = -2;

/** How many bytes that reader took. */
let bytesTaken: i32 = 0;

function readUtf8(bytes: ptr, available: i32): i32 {
  const lead = loadU8(bytes, 0);
  bytesTaken = 1;
  if (lead < 0x80) return lead;
  if (lead < 0xc2 || lead > 0xf4) return BYTES_INVALID;
  const length = leadingZeros((lead ^ 0xff) << 24);
  let code = lead & (0x7f >> length);
  for (; bytesTaken < length; bytesTaken++) {
    if (bytesTaken === available) return BYTES_CUT_SHORT;
    const next = loadU8(bytes, bytesTaken);
    code = (code << 6) | (next & 63);
    // Two bytes are enough to tell a form that is too long, a surrogate, or a code past the last.
    const least = code << (6 * (length - 1 - bytesTaken));
    const possible = trailingByteCount(least) === length - 1 && !isSurrogateCode(least) && least <= 0x10ffff;
    if (next >> 6 !== 2 || !possible) return BYTES_INVALID;
  }
  return code;
}

function readUtf16(bytes: ptr, available: i32, bigEndian: boolean): i32 {
  const high = toI32(!bigEndian);
  bytesTaken = minI32(available, 2);
  if (available < 2) return BYTES_CUT_SHORT;
  const first = (loadU8(bytes, high) << 8) | loadU8(bytes, 1 - high);
  if (!isSurrogateCode(first)) return first;
  if (first >= 0xdc00) return BYTES_INVALID;
  bytesTaken = minI32(available, 4);
  if (available < 4) return BYTES_CUT_SHORT;
  const second = (loadU8(bytes, 2 + high) << 8) | loadU8(bytes, 3 - high);
  if (isSurrogatePair(first, second)) return 0x10000 + ((first & 0x3ff) << 10) + (second & 0x3ff);
  bytesTaken = 2;
  return BYTES_INVALID;
}

function joinedBytes(first: value, second: value): value {
  if (isUndefined(first) || isUndefined(second)) return first ?? second ?? newByteArray(0);
  const joined = newByteArray(sourceLength(first) + sourceLength(second));
  memCopy(sourceBytes(joined), sourceBytes(first), sourceLength(first));
  memCopy(sourceBytes(joined) + sourceLength(first), sourceBytes(second), sourceLength(second));
  return joined;
}

function decodeChunk(decoder: Decoder, chunk: value, more: boolean): value {
  const bytes = joinedBytes(decoder.pending, chunk);
  const isUtf8: boolean = decoder.encoding === "utf-8";
  const bigEndian: boolean = decoder.encoding === "utf-16be";
  let takesMark: boolean = !decoder.begun && !decoder.ignoreBOM;
  const out = newBuilder();
  decoder.pending = undefined;
  decoder.begun = false;
  for (let at: i32 = 0; at < sourceLength(bytes); at += bytesTaken) {
    const left = sourceLength(bytes) - at;
    const code = isUtf8 ? readUtf8(sourceBytes(bytes) + at, left) : readUtf16(sourceBytes(bytes) + at, left, bigEndian);
    if (code === BYTES_CUT_SHORT && more) {
      decoder.pending = newByteArray(left);
      memCopy(sourceBytes(decoder.pending), sourceBytes(bytes) + at, left);
      break;
    }
    if (code < 0 && decoder.fatal) {
      const message = `The encoded data was not valid for encoding ${decoder.encoding}`;
      throwCodedError(typeErrorPrototype, "ERR_ENCODING_INVALID_ENCODED_DATA", message);
    }
    if (code !== 0xfeff || !takesMark) appendCodePoint(out, code < 0 ? REPLACEMENT_CHARACTER : code);
    takesMark = false;
  }
  keep(bytes);
  decoder.begun = more && !takesMark;
  return finishBuilder(out);
}

function encodingNamed(label: value): value {
  const name = ` ${changeCase(flatText(label), false)} `;
  if (holdsText(" utf-8 utf8 unicode-1-1-utf-8 ", name)) return "utf-8";
  if (holdsText(" utf-16 utf-16le ucs-2 unicode ", name)) return "utf-16le";
  return name === " utf-16be " ? "utf-16be" : refuse(`TextDecoder with the encoding "${label}"`);
}

const WebTextDecoder: value = class TextDecoder {
  constructor(label: value = "utf-8", options: value = undefined) {
    const decoder: Decoder = {
      encoding: encodingNamed(label),
      fatal: !!options?.fatal,
      ignoreBOM: !!options?.ignoreBOM,
      pending: undefined,
      begun: false,
    };
    giveState(this, "TextDecoder", decoder);
  }
  decode(chunk: value = undefined, options: value = undefined): value {
    if (!isUndefined(chunk) && !isBinary(chunk)) {
      const message = 'The "list" argument must be an instance of SharedArrayBuffer, ArrayBuffer or ArrayBufferView.';
      throwCodedError(typeErrorPrototype, "ERR_INVALID_ARG_TYPE", message);
    }
    return decodeChunk(stateOf(this, "TextDecoder"), chunk, opTruthy(options?.stream));
  }
  [symCustomInspect](depth: value, options: value): value {
    const { encoding, fatal, ignoreBOM } = stateOf(this, "TextDecoder");
    return depth < 0 ? this : inspectFields(this, { encoding, fatal, ignoreBOM }, depth, options);
  }
};
defineStateGetters(WebTextDecoder, "encoding fatal ignoreBOM");
defineWebClass(WebTextDecoder);
