// A short rendering of a value for the VM's stepper, which may stop the program anywhere. So nothing
// here allocates, throws or runs JavaScript.

const PREVIEW_ITEMS = 5;
const PREVIEW_UNITS = 40;

let previewAt: ptr = 0;
let previewEnd: ptr = 0;

/** Writes one line of UTF-8, and gives its length in bytes. */
function describeValue(v: value, out: ptr, capacity: i32): i32 {
  previewAt = out;
  previewEnd = out + capacity;
  previewValue(v, true);
  return previewAt - out;
}

function previewPoint(point: i32): void {
  if (previewAt + 4 <= previewEnd) previewAt = encodePoint(previewAt, point);
}

/** Reads a unit of a rope without flattening it. */
function unitOfAny(s: value, index: i32): i32 {
  let part = address(s);
  let at = index;
  while (loadU8(part, CELL_KIND) === CELL_ROPE) {
    const left = loadI32(part, ROPE_LEFT);
    const inLeft = at < loadI32(left, CELL_COUNT);
    if (!inLeft) at -= loadI32(left, CELL_COUNT);
    part = inLeft ? left : loadI32(part, ROPE_RIGHT);
  }
  return loadU16(loadI32(part, STRING_DATA), at << 1);
}

/** Copies the printable ASCII that a string starts with, which as a rule is all of it, and gives its length. */
function previewPlainStart(s: value, most: i32): i32 {
  if (loadU8(s, CELL_KIND) === CELL_ROPE) return 0;
  const out = previewAt;
  const end = minI32(most, previewEnd - out - 3);
  let count: i32 = 0;
  for (; count < end; count++) {
    const unit = unitAt(s, count);
    if (!unsignedLess(unit - 32, 95)) break;
    storeU8(out, count, unit);
  }
  previewAt = out + count;
  return count;
}

function previewText(s: value): void {
  if (!isString(s)) return;
  const shown = minI32(stringLength(s), PREVIEW_UNITS);
  for (let i = previewPlainStart(s, shown); i < shown; i++) {
    const unit = unitOfAny(s, i);
    if (i + 1 < shown && isSurrogatePair(unit, unitOfAny(s, i + 1))) {
      i++;
      previewPoint(0x1_0000 + ((unit & 0x3ff) << 10) + (unitOfAny(s, i) & 0x3ff));
    } else if (unit === 10) {
      previewText("\\n");
    } else {
      previewPoint(maxI32(unit, 32));
    }
  }
  if (shown < stringLength(s)) previewText("…");
}

function previewDigits(n: i64): void {
  if (n >= 10) previewDigits(n / 10);
  previewPoint(48 + toI32(n % 10));
}

/** Of one that passes 64 bits it shows only the size, as its digits would need memory. */
function previewBigInt(n: value): void {
  if (limbCount(n) <= 2) {
    previewSmallBigInt(limbOrZero(n, 0) | (limbOrZero(n, 1) << 32), isNegative(n));
    return;
  }
  previewText(isNegative(n) ? "-…n (" : "…n (");
  previewDigits(bitLength(n));
  previewText(" bits)");
}

function previewSmallBigInt(size: i64, negative: boolean): void {
  if (negative) previewText("-");
  if (unsignedLess(9, size)) previewDigits(unsignedDiv(size, 10));
  previewDigits(unsignedRem(size, 10));
  previewText("n");
}

/** Shows at most four decimals, and marks a number that has more. */
function previewNumber(x: f64): void {
  if (x < 0) previewText("-");
  const size = abs(x);
  if (!(size < 1e14)) {
    previewText(size > 1.7976931348623157e308 ? "Infinity" : size > 0 ? "…" : "NaN");
    return;
  }
  const scaled = toI64(size * 10000 + 0.5);
  previewDigits(scaled / 10000);
  let fraction = toI32(scaled % 10000);
  if (fraction !== 0) previewText(".");
  for (; fraction !== 0; fraction = (fraction % 1000) * 10) previewPoint(48 + fraction / 1000);
  if (toF64(scaled) / 10000 !== size) previewText("…");
}

/** The word of an own or inherited property with a name, or a hole. It makes no lazy property. */
function previewProperty(object: value, key: value): value {
  for (let holder = object; isObject(holder); holder = prototypeOf(holder)) {
    if (hasFlag(holder, OBJECT_LAZY) && sameBits(key, "name")) {
      return loadValue(loadI32(loadI32(holder, FUNCTION_INFO), INFO_NAME), 0);
    }
    if (isDictionary(holder)) {
      const entry = findEntry(cellAt(holder, OBJECT_OVERFLOW), key);
      if (entry !== 0) return loadValue(entry, ENTRY_VALUE);
    }
    const shape = shapeWithKey(shapeOf(holder), key);
    if (shape !== 0) return loadValue(propertyAddress(holder, loadI32(shape, SHAPE_OFFSET)), 0);
  }
  return hole;
}

function previewValue(v: value, open: boolean): void {
  if (isNumber(v)) {
    previewNumber(asNumber(v));
  } else if (isString(v)) {
    previewBetween('"', v, '"');
  } else if (isBigInt(v)) {
    previewBigInt(v);
  } else if (isSymbol(v)) {
    previewBetween(isPrivateName(v) ? "" : "Symbol(", symbolDescription(v), isPrivateName(v) ? "" : ")");
  } else if (isObject(v)) {
    previewObject(v, open);
  } else if (isBoolean(v)) {
    previewText(address(v) !== 0 ? "true" : "false");
  } else if (isNullish(v)) {
    previewText(isNull(v) ? "null" : "undefined");
  } else {
    previewText(isHole(v) ? "hole" : "<cell>");
  }
}

function previewBetween(before: value, text: value, after: value): void {
  previewText(before);
  previewText(text);
  previewText(after);
}

function previewObject(object: value, open: boolean): void {
  const kind = kindOf(object);
  const maker = previewProperty(previewProperty(object, "constructor"), "name");
  if (isProxy(object) || kind === KIND_ARGUMENTS) {
    previewText(kind === KIND_ARGUMENTS ? "Arguments" : "Proxy");
  } else if (kind === KIND_FUNCTION) {
    const name = previewProperty(object, "name");
    previewBetween(sameBits(name, "") ? "[Function" : "[Function ", name, "]");
  } else if (kind === KIND_ERROR) {
    const message = previewProperty(object, "message");
    previewBetween(previewProperty(object, "name"), sameBits(message, "") ? "" : ": ", message);
  } else if (kind === KIND_TYPED_ARRAY) {
    previewTypedArray(object, open ? PREVIEW_ITEMS : 0);
  } else if (kind === KIND_ARRAY_BUFFER || kind === KIND_DATA_VIEW) {
    previewText(kind === KIND_DATA_VIEW ? "DataView(" : "ArrayBuffer(");
    previewDigits(kind === KIND_DATA_VIEW ? typedLength(object) : bufferLength(object));
    previewText(")");
  } else if (kind === KIND_REGEXP) {
    previewRegExp(slotOf(object, 0));
  } else if (kind === KIND_ARRAY) {
    previewElements(object, open ? PREVIEW_ITEMS : 0);
  } else if (kind !== KIND_OBJECT) {
    const tag = previewProperty(object, symToStringTag);
    previewText(isString(tag) ? tag : maker);
  } else {
    if (isString(maker) && !sameBits(maker, "Object")) previewBetween("", maker, " ");
    previewText("{");
    if (open) previewProperties(object, shapeOf(object));
    if (isDictionary(object) || loadI32(shapeOf(object), SHAPE_COUNT) > (open ? PREVIEW_ITEMS : 0)) previewText("…");
    previewText("}");
  }
}

function previewTypedArray(array: value, most: i32): void {
  const type = typeOfView(array);
  previewBetween("", elementAt(typeNames, type), "Array(");
  previewDigits(typedLength(array));
  previewText(") [");
  for (let i: i32 = 0; i < minI32(typedLength(array), most + 1); i++) {
    const at = elementAddress(array, i);
    if (i !== 0) previewText(", ");
    if (i === most) previewText("…");
    else if (!holdsBigInts(type)) previewNumber(loadNumber(type, at, 0));
    else if (type === TYPE_BIG_INT64 && loadI64(at, 0) < 0) previewSmallBigInt(-loadI64(at, 0), true);
    else previewSmallBigInt(loadI64(at, 0), false);
  }
  previewText("]");
}

function previewRegExp(pattern: value): void {
  const source = previewProperty(pattern, "source");
  previewBetween("/", stringLength(source) === 0 ? "(?:)" : source, "/");
  const flags = toI32(asNumber(previewProperty(pattern, "flags")));
  for (let i: i32 = 0; i < 8; i++) if ((flags & (1 << i)) !== 0) previewPoint(unitAt(FLAG_LETTERS, i));
}

function previewElements(array: value, most: i32): void {
  previewText("[");
  for (let i: i32 = 0; unsignedLess(i, denseLength(array)); i++) {
    if (i !== 0) previewText(", ");
    if (i >= most || i >= capacityOf(array)) {
      previewText("…");
      break;
    }
    previewValue(elementAt(array, i), false);
  }
  previewText("]");
}

function previewProperties(object: value, shape: ptr): void {
  const position = loadI32(shape, SHAPE_COUNT);
  if (position === 0) return;
  previewProperties(object, loadI32(shape, SHAPE_PARENT));
  if (position > 1 && position <= PREVIEW_ITEMS + 1) previewText(", ");
  if (position > PREVIEW_ITEMS) return;
  const key = loadValue(shape, SHAPE_KEY);
  if (isString(key)) previewText(key);
  else previewValue(key, false);
  previewText(": ");
  if ((loadI32(shape, SHAPE_DETAILS) & ACCESSOR) !== 0) previewText("[Accessor]");
  else previewValue(loadValue(propertyAddress(object, loadI32(shape, SHAPE_OFFSET)), 0), false);
}
