// localeCompare in Unicode's root order, for the Latin, Greek and Cyrillic letters and everyday signs.
// A weight holds the letter from bit 12, the accent in bits 4 to 11 and the case in bits 0 to 3.

/** Rows of a character and its weights. */
const COLLATION_TABLE: value = embed("unicode/collation.txt");
/** Locales that keep the root order for what the table holds. */
const ROOT_ORDER_LOCALES = " en en-US en-us en-GB de de-DE fr fr-FR it it-IT nl nl-NL pt pt-BR pt-PT ";
/** A weight from here on stands for a character that has none, which is the rest of it. */
const UNKNOWN_WEIGHT = 0x40000000;
const PLAIN_WEIGHT = 0x11;

function appendTableWeights(weights: value, code: i32): boolean {
  const row = tableRow(COLLATION_TABLE, code);
  if (tableField(COLLATION_TABLE, row, 0) !== code) return false;
  for (let n: i32 = 1; tableField(COLLATION_TABLE, row, n) >= 0; n++) {
    arrayPush(weights, tableField(COLLATION_TABLE, row, n));
  }
  return true;
}

/** The weight of each printable ASCII character, from the space on. */
const asciiWeights: value = newArray(95);
for (let code: i32 = 32; code < 127; code++) appendTableWeights(asciiWeights, code);

/** A run of digits weighs its length and then each digit, without leading zeros. It returns where the run ends. */
function appendNumberWeights(weights: value, text: value, from: i32): i32 {
  let start: i32 = from;
  while (peekUnit(text, start) === 48 && isDigitUnit(peekUnit(text, start + 1))) start++;
  let end: i32 = start;
  while (isDigitUnit(peekUnit(text, end))) end++;
  arrayPush(weights, elementAt(asciiWeights, 16));
  arrayPush(weights, (minI32(end - start, 0xffff) << 12) | PLAIN_WEIGHT);
  for (let at: i32 = start; at < end; at++) arrayPush(weights, elementAt(asciiWeights, unitAt(text, at) - 32));
  return end;
}

function hasCombiningAccent(text: value): boolean {
  for (let i: i32 = 0; i < stringLength(text); i++) if (unsignedLess(unitAt(text, i) - 0x300, 0x70)) return true;
  return false;
}

function collationWeights(given: value, numeric: boolean): value {
  // Accents that are written in another order must weigh the same.
  const text = hasCombiningAccent(given) ? flatten(normalizeText(given, "NFC")) : given;
  const weights = newArray(stringLength(text));
  for (let at: i32 = 0; at < stringLength(text); at = afterCodePoint(text, at)) {
    const code = peekCodePoint(text, at);
    if (numeric && isDigitUnit(code)) at = appendNumberWeights(weights, text, at) - 1;
    else if (code >= 32 && code < 127) arrayPush(weights, elementAt(asciiWeights, code - 32));
    else if (!appendTableWeights(weights, code)) {
      const parts = newArray(0);
      let known = decomposeInto(parts, code);
      for (let i: i32 = 0; known && i < denseLength(parts); i++)
        known = appendTableWeights(weights, elementAt(parts, i));
      if (!known) arrayPush(weights, UNKNOWN_WEIGHT + code);
    }
  }
  return weights;
}

/** The next position at which a list has a weight with some of the given bits. */
function nextWeighty(weights: value, from: i32, mask: i32): i32 {
  let at: i32 = from;
  while (at < denseLength(weights) && (weightAt(weights, at) & mask) === 0) at++;
  return at;
}

function weightAt(weights: value, at: i32): i32 {
  return at < denseLength(weights) ? toI32(asNumber(elementAt(weights, at))) : 0;
}

/** Compares one level. A character without a weight matters only where the strings first differ. */
function compareWeights(a: value, b: value, mask: i32): i32 {
  let i: i32 = -1;
  let j: i32 = -1;
  for (;;) {
    i = nextWeighty(a, i + 1, mask);
    j = nextWeighty(b, j + 1, mask);
    const left = weightAt(a, i);
    const right = weightAt(b, j);
    const larger = maxI32(left, right);
    if (larger === 0) return 0;
    if (larger >= UNKNOWN_WEIGHT && left !== right)
      refuse(`localeCompare of ${codePointName(larger - UNKNOWN_WEIGHT)}`);
    if ((left & mask) !== (right & mask)) return (left & mask) < (right & mask) ? -1 : 1;
  }
}

function collate(left: value, right: value, locale: value, given: value): i32 {
  checkLocale(locale, ROOT_ORDER_LOCALES, "localeCompare");
  const { numeric, sensitivity = "variant" } = checkedOptions(given, " numeric sensitivity ", "localeCompare");
  const accents = sensitivity === "variant" || sensitivity === "accent";
  if (!accents && sensitivity !== "base") refuse(`localeCompare with the sensitivity ${describeQuoted(sensitivity)}`);
  const a = collationWeights(left, numeric);
  const b = collationWeights(right, numeric);
  let order: i32 = compareWeights(a, b, 0x7ffff000);
  if (order === 0 && accents) order = compareWeights(a, b, 0xff0);
  return order === 0 && sensitivity === "variant" ? compareWeights(a, b, 0xf) : order;
}
