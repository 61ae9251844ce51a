// How the console shows primitives, and how it lays out the entries of an object.

/** The options and state of one inspection. Its numbers are plain values, as a limit may be Infinity. */
interface Inspection {
  depth: value;
  showHidden: value;
  showProxy: value;
  colors: value;
  customInspect: value;
  maxArrayLength: value;
  maxStringLength: value;
  breakLength: value;
  compact: value;
  sorted: value;
  getters: value;
  indentation: value;
  /** The level of the object that was opened last. */
  deepest: value;
  open: value;
  /** The objects that something inside them has led back to, in the order of their numbers. */
  circular: value;
}

const COLOR_SPECIAL = 36;
const COLOR_ABSENT = 90;
const COLOR_STRING = 32;
const COLOR_NUMBER = 33;
const COLOR_DATE = 35;
const COLOR_BOLD = 1;

function styled(how: Inspection, text: value, color: i32): value {
  return how.colors ? `\x1b[${color}m${text}\x1b[${color === COLOR_BOLD ? 22 : 39}m` : text;
}

function counted(count: value, noun: value): value {
  return `${count} ${noun}${count > 1 ? "s" : ""}`;
}

function escapedText(s: value, quote: i32): value {
  const text = flatten(s);
  const out = newBuilder();
  for (let at: i32 = 0; at < stringLength(text); at = afterCodePoint(text, at)) {
    const code = peekCodePoint(text, at);
    if (isSurrogateCode(code)) appendString(out, `\\u${hexText(code, 4, false)}`);
    else if (code === quote || code === 92) appendString(out, `\\${unitString(code)}`);
    else if (code >= 32 && (code < 127 || code >= 160)) appendCodePoint(out, code);
    else {
      const known = positionOfUnit("\b\t\n\f\r", code);
      appendString(out, known < 0 ? `\\x${hexText(code, 2, true)}` : `\\${unitString(unitAt("btnfr", known))}`);
    }
  }
  return finishBuilder(out);
}

/** A string between the first kind of quotes that it does not hold. */
function quotedText(text: value): value {
  let quote = "'";
  if (holdsText(text, "'")) {
    if (!holdsText(text, '"')) quote = '"';
    else if (!holdsText(text, "`") && !holdsText(text, "${")) quote = "`";
  }
  return `${quote}${escapedText(text, unitAt(quote, 0))}${quote}`;
}

/** A long string is shown a line at a time. */
function formatString(how: Inspection, whole: value): value {
  const excess = whole.length - how.maxStringLength;
  const text = excess > 0 ? substring(whole, 0, maxI32(how.maxStringLength, 0)) : whole;
  const long = text.length > 16 && text.length > how.breakLength - how.indentation - 4;
  const lines = newArray(0);
  let from: i32 = 0;
  do {
    const lineEnd: i32 = long ? findText(text, "\n", from) : -1;
    const to: i32 = lineEnd < 0 ? stringLength(text) : lineEnd + 1;
    arrayPush(lines, styled(how, quotedText(substring(text, from, to)), COLOR_STRING));
    from = to;
  } while (from < stringLength(text));
  const shown = joinTexts(lines, ` +\n${fillText(" ", how.indentation + 2)}`);
  return excess > 0 ? `${shown}... ${counted(excess, "more character")}` : shown;
}

function signedNumberText(x: f64): value {
  return x === 0 && highWord(x) < 0 ? "-0" : numberToString(x);
}

function primitiveColor(v: value): i32 {
  if (isNullish(v)) return isNull(v) ? COLOR_BOLD : COLOR_ABSENT;
  return isString(v) || isSymbol(v) ? COLOR_STRING : COLOR_NUMBER;
}

function formatPrimitive(how: Inspection, v: value): value {
  if (isString(v)) return formatString(how, v);
  if (isBigInt(v)) return styled(how, `${v}n`, COLOR_NUMBER);
  return styled(how, isNumber(v) ? signedNumberText(asNumber(v)) : stringOfValue(v), primitiveColor(v));
}

/** Arranges many short entries in columns. It gives them back as they are if that is of no use. */
function arrangeInColumns(how: Inspection, entries: value, array: value): value {
  const total = denseLength(entries);
  // The note about the items that are left out keeps a line to itself.
  const count: i32 = how.maxArrayLength < total ? total - 1 : total;
  let sum: f64 = 0;
  let widest: i32 = 0;
  for (let i: i32 = 0; i < count; i++) {
    const width = displayWidth(elementAt(entries, i)) + 2;
    sum += toF64(width);
    widest = maxI32(widest, width);
  }
  const cell = toF64(widest);
  const room: f64 = how.breakLength - how.indentation;
  if (cell * 3 >= room || (sum / cell <= 5 && cell > 8)) return entries;
  // Aim at a square, with characters 2.5 times as high as wide, and favour more columns for uneven entries.
  let biased: f64 = cell - 3 - sqrt(cell - sum / toF64(total));
  if (biased < 1) biased = 1;
  const square = mathRound(sqrt(2.5 * biased * toF64(count)) / biased);
  const columns = toI32(clampTo(clampTo(square, floor(room / cell)), clampTo(how.compact * 4, 15)));
  if (columns <= 1) return entries;

  let numeric = true;
  for (let i: i32 = 0; numeric && i < total; i++) numeric = isNumber(array[i]) || isBigInt(array[i]);
  const widths = newArray(0);
  for (let i: i32 = 0; i < count; i++) {
    if (i < columns) arrayPush(widths, 0);
    setElementAt(widths, i % columns, maxI32(elementAt(widths, i % columns), displayWidth(elementAt(entries, i))));
  }
  const rows = newArray(0);
  let row = "";
  for (let i: i32 = 0; i < count; i++) {
    const entry = elementAt(entries, i);
    const padding = fillText(" ", elementAt(widths, i % columns) - displayWidth(entry));
    row += numeric ? concat(padding, entry) : entry;
    if (i % columns < columns - 1 && i < count - 1) row += numeric ? ", " : `, ${padding}`;
    else {
      arrayPush(rows, row);
      row = "";
    }
  }
  if (count < total) arrayPush(rows, lastElement(entries));
  return rows;
}

function lengthWithoutColors(how: Inspection, s: value): i32 {
  if (!how.colors) return stringLength(s);
  const text = flatten(s);
  let length: i32 = 0;
  for (let at: i32 = 0; at < stringLength(text); at = maxI32(afterTerminalCode(text, at), at + 1)) {
    length += toI32(afterTerminalCode(text, at) === at);
  }
  return length;
}

function fitsOnOneLine(how: Inspection, entries: value, opening: value, baseLength: i32): boolean {
  let length: i32 = how.indentation + baseLength + 10;
  for (let i: i32 = 0; i < denseLength(entries); i++) {
    length += lengthWithoutColors(how, elementAt(entries, i)) + 2;
    if (holdsText(elementAt(entries, i), "\n")) return false;
  }
  return length <= how.breakLength && !holdsText(opening, "\n");
}

/** Puts the entries between brackets, on one line or several. `array` is their array, or undefined. */
function layOut(how: Inspection, entries: value, base: value, bracket: value, array: value, level: i32): value {
  const opening = base === "" ? bracket : `${base} ${bracket}`;
  const closing = isUndefined(array) ? "}" : "]";
  let lines = entries;
  if (how.compact >= 1) {
    if (!isUndefined(array) && denseLength(entries) > 6) lines = arrangeInColumns(how, entries, array);
    const innermost = how.deepest - level < how.compact;
    if (
      innermost &&
      lines === entries &&
      fitsOnOneLine(how, entries, base, stringLength(base) + stringLength(bracket))
    ) {
      return `${opening} ${joinTexts(entries, ", ")} ${closing}`;
    }
  }
  const margin = `\n${fillText(" ", how.indentation)}`;
  return `${opening}${margin}  ${joinTexts(lines, `,${margin}  `)}${margin}${closing}`;
}
