// Case, width and normalization. scripts/unicode-tables.mts writes the tables, which are searched as text.

/** Rows of first, last, step and what `first` maps to. The others map in step with it. */
const UPPER_TABLE: value = embed("unicode/upper.txt");
const LOWER_TABLE: value = embed("unicode/lower.txt");
/** Rows of a character and the two that compose it. */
const PAIR_TABLE: value = embed("unicode/pairs.txt");
/** Rows of the first character of a range and its properties. */
const PROPERTY_TABLE: value = embed("unicode/properties.txt");

const PROPERTY_WIDTH = 3;
const PROPERTY_CASED = 4;
const PROPERTY_CASE_IGNORABLE = 8;
/** The character decomposes in a way that the table of pairs does not hold. */
const PROPERTY_IRREGULAR = 16;
/** The bits from here on order combining marks. */
const PROPERTY_CLASS_SHIFT = 5;

/** A number of the row that starts at a position, or -1 if the row is shorter. */
function tableField(table: value, row: i32, field: i32): i32 {
  let at: i32 = row;
  for (let skipped: i32 = 0; skipped < field; at++) {
    if (unitAt(table, at) === 10) return -1;
    if (unitAt(table, at) === 32) skipped++;
  }
  let n: i32 = 0;
  for (; unitAt(table, at) > 32; at++) n = n * 16 + digitValue(unitAt(table, at));
  return n;
}

function nextTableRow(table: value, row: i32): i32 {
  let at: i32 = row;
  while (unitAt(table, at) !== 10) at++;
  return at + 1;
}

/** The last row that starts with at most the given code point, or else the first. */
function tableRow(table: value, code: i32): i32 {
  let found: i32 = 0;
  let low: i32 = 0;
  let high: i32 = stringLength(table);
  while (low < high) {
    let row: i32 = (low + high) >> 1;
    while (row > low && unitAt(table, row - 1) !== 10) row--;
    if (tableField(table, row, 0) > code) high = row;
    else {
      found = row;
      low = nextTableRow(table, row);
    }
  }
  return found;
}

function propertiesOfCode(code: i32): i32 {
  return tableField(PROPERTY_TABLE, tableRow(PROPERTY_TABLE, code), 1);
}

function isBelowCode(text: value, limit: i32): boolean {
  for (let i: i32 = 0; i < stringLength(text); i++) if (unitAt(text, i) >= limit) return false;
  return true;
}

/** Whether the nearest character in one direction that case does not ignore is cased. */
function hasCasedNeighbour(text: value, from: i32, step: i32): boolean {
  for (let at: i32 = from + step; peekUnit(text, at) >= 0; at += step) {
    if (peekCodePoint(text, at - 1) > 0xffff) continue;
    const properties = propertiesOfCode(peekCodePoint(text, at));
    if ((properties & PROPERTY_CASE_IGNORABLE) === 0) return (properties & PROPERTY_CASED) !== 0;
  }
  return false;
}

function changeCase(text: value, upper: boolean): value {
  const length = stringLength(text);
  if (isBelowCode(text, 128)) {
    const first: i32 = upper ? 97 : 65;
    const changed = newString(length);
    for (let i: i32 = 0; i < length; i++) {
      setUnit(changed, i, unitAt(text, i) ^ (toI32(unsignedLess(unitAt(text, i) - first, 26)) << 5));
    }
    return changed;
  }
  const table = upper ? UPPER_TABLE : LOWER_TABLE;
  const out = newBuilder();
  for (let at: i32 = 0; at < length; at = afterCodePoint(text, at)) {
    const code = peekCodePoint(text, at);
    const row = tableRow(table, code);
    const offset = code - tableField(table, row, 0);
    if (!upper && code === 0x3a3 && hasCasedNeighbour(text, at, -1) && !hasCasedNeighbour(text, at, 1)) {
      appendUnit(out, 0x3c2);
    } else if (code > tableField(table, row, 1) || offset % tableField(table, row, 2) !== 0) {
      appendCodePoint(out, code);
    } else {
      for (let n: i32 = 3; tableField(table, row, n) >= 0; n++)
        appendCodePoint(out, tableField(table, row, n) + offset);
    }
  }
  return finishBuilder(out);
}

/** Where a colour code or the like that starts at a position ends, or that position if there is none. */
function afterTerminalCode(text: value, from: i32): i32 {
  if (!matchesAt(text, "\x1b[", from)) return from;
  let at: i32 = from + 2;
  while (holdsUnit("0123456789;:?", peekUnit(text, at))) at++;
  return digitValue(peekUnit(text, at)) < 36 ? at + 1 : from;
}

/** How many columns a terminal gives a string. */
function displayWidth(s: value): i32 {
  const text = flatten(s);
  let width: i32 = 0;
  for (let at: i32 = 0; at < stringLength(text); at = afterCodePoint(text, at)) {
    const code = peekCodePoint(text, at);
    if (code === 27) at = maxI32(afterTerminalCode(text, at) - 1, at);
    else width += code < 127 ? toI32(code >= 32) : propertiesOfCode(code) & PROPERTY_WIDTH;
  }
  return width;
}

function codePointName(code: i32): value {
  return `U+${hexText(code, code > 0xffff ? 6 : 4, true)}`;
}

function combiningClass(code: i32): i32 {
  return code < 0x300 ? 0 : propertiesOfCode(code) >> PROPERTY_CLASS_SHIFT;
}

/**
 * Appends the canonical decomposition of a character to a list, and keeps the marks in order.
 * It gives false for a character that the tables do not cover.
 * @recursive
 */
function decomposeInto(list: value, code: i32): boolean {
  const syllable = code - 0xac00;
  if (unsignedLess(syllable, 11172)) {
    arrayPush(list, 0x1100 + syllable / 588);
    arrayPush(list, 0x1161 + (syllable % 588) / 28);
    if (syllable % 28 !== 0) arrayPush(list, 0x11a7 + (syllable % 28));
    return true;
  }
  const row = tableRow(PAIR_TABLE, code);
  if (tableField(PAIR_TABLE, row, 0) === code) {
    return decomposeInto(list, tableField(PAIR_TABLE, row, 1)) && decomposeInto(list, tableField(PAIR_TABLE, row, 2));
  }
  const order = combiningClass(code);
  let at: i32 = denseLength(list);
  arrayPush(list, code);
  for (; order > 0 && at > 0 && combiningClass(elementAt(list, at - 1)) > order; at--) {
    setElementAt(list, at, elementAt(list, at - 1));
  }
  setElementAt(list, at, code);
  return (propertiesOfCode(code) & PROPERTY_IRREGULAR) === 0;
}

/** The character that two compose, or -1. */
function composePair(first: i32, second: i32): i32 {
  if (second < 0x300) return -1;
  if (unsignedLess(first - 0x1100, 19) && unsignedLess(second - 0x1161, 21)) {
    return 0xac00 + (first - 0x1100) * 588 + (second - 0x1161) * 28;
  }
  if (unsignedLess(first - 0xac00, 11172) && (first - 0xac00) % 28 === 0 && unsignedLess(second - 0x11a8, 27)) {
    return first + second - 0x11a7;
  }
  const at = findText(PAIR_TABLE, ` ${radixText(first, 16)} ${radixText(second, 16)}\n`, 0);
  let row: i32 = at;
  while (row > 0 && unitAt(PAIR_TABLE, row - 1) !== 10) row--;
  return at < 0 ? at : tableField(PAIR_TABLE, row, 0);
}

function composeList(list: value): value {
  const composed = newArray(0);
  let starter: i32 = -1;
  for (let i: i32 = 0; i < denseLength(list); i++) {
    const code: i32 = elementAt(list, i);
    const adjacent = starter === denseLength(composed) - 1;
    const open = starter >= 0 && (adjacent || combiningClass(lastElement(composed)) < combiningClass(code));
    const pair: i32 = open ? composePair(elementAt(composed, starter), code) : -1;
    if (pair >= 0) setElementAt(composed, starter, pair);
    else {
      if (combiningClass(code) === 0) starter = denseLength(composed);
      arrayPush(composed, code);
    }
  }
  return composed;
}

function normalizeText(text: value, form: value): value {
  if (form !== "NFC" && form !== "NFD" && form !== "NFKC" && form !== "NFKD") {
    throwRangeError("The normalization form should be one of NFC, NFD, NFKC, NFKD.");
  }
  if (isBelowCode(text, form === "NFC" ? 0x300 : 0xa0)) return text;
  let list = newArray(0);
  for (let at: i32 = 0; at < stringLength(text); at = afterCodePoint(text, at)) {
    const code = peekCodePoint(text, at);
    // These ranges have no compatibility forms.
    const canonical = stringLength(form) === 3 || code < 0xa0 || (code >= 0xc0 && code < 0x132);
    if (!canonical || !decomposeInto(list, code)) refuse(`normalize("${form}") of ${codePointName(code)}`);
  }
  if (form === "NFC" || form === "NFKC") list = composeList(list);
  const out = newBuilder();
  for (let i: i32 = 0; i < denseLength(list); i++) appendCodePoint(out, elementAt(list, i));
  return finishBuilder(out);
}
