// Unicode properties, and which characters are equal but for case. A table is unpacked when a
// pattern first needs it. scripts/pattern-tables.mts writes them.

/** Rows of a kind of property (gc, sc, is or strings) and the names of one. The compiler reads them too. */
const PROPERTY_NAMES: value = embed("unicode/names.txt");
/** Rows of a key, the keys of the rows that it builds on, and packed numbers. */
const PACKED_ROWS: value = embed("unicode/sets.txt");

const unpackedRows: value = newObject(null);

/** The words of the line that has a position. */
function wordsOfLine(text: value, at: i32): value {
  let start = at;
  while (start > 0 && unitAt(text, start - 1) !== 10) start--;
  return splitText(substring(text, start, nextTableRow(text, at) - 1), " ", F64_INFINITY);
}

function packedRow(key: value): value {
  return wordsOfLine(PACKED_ROWS, findText(PACKED_ROWS, `\n${key} `, 0) + 1);
}

/** Numbers are in base 46, lowest digit first. The last digit is from "#" up, and the others from "Q". */
function numbersOfRow(row: value): value {
  const text = lastElement(row);
  const numbers = newArray(0);
  let n: i32 = 0;
  let weight: i32 = 1;
  for (let i: i32 = 0; i < stringLength(text); i++) {
    const digit = unitAt(text, i) - 35;
    n += (digit % 46) * weight;
    weight *= 46;
    if (digit >= 46) continue;
    arrayPush(numbers, n);
    n = 0;
    weight = 1;
  }
  return numbers;
}

/** A number with a sign has it in its lowest bit. */
function signedAt(numbers: value, index: i32): i32 {
  return (integerAt(numbers, index) >> 1) ^ -(integerAt(numbers, index) & 1);
}

/**
 * The numbers of a set's row are the gaps between its bounds. Each row that it builds on then flips
 * that row's characters.
 * @recursive
 */
function propertySet(key: value): value {
  if (unpackedRows[key]) return unpackedRows[key];
  const row = packedRow(key);
  let set = numbersOfRow(row);
  for (let i: i32 = 1; i < denseLength(set); i++) setElementAt(set, i, integerAt(set, i - 1) + integerAt(set, i));
  for (let i: i32 = 1; i < denseLength(row) - 1; i++)
    set = combineSets(set, propertySet(elementAt(row, i)), SET_EITHER);
  unpackedRows[key] = set;
  return set;
}

/**
 * Adds the sequences of a property of strings to a class. Each is how many code points it shares
 * with the one before, its length, and how each other code point differs from the last in that place.
 * @recursive
 */
function addSequences(members: ClassMembers, key: value): void {
  const row = packedRow(key);
  for (let i: i32 = 1; i < denseLength(row) - 1; i++) addSequences(members, elementAt(row, i));
  const numbers = numbersOfRow(row);
  const codes = newArray(0);
  for (let at: i32 = 0; at < denseLength(numbers); ) {
    const shared = integerAt(numbers, at++);
    const length = integerAt(numbers, at++);
    while (denseLength(codes) < length) arrayPush(codes, 0);
    for (let i = shared; i < length; i++) setElementAt(codes, i, integerAt(codes, i) + signedAt(numbers, at++));
    addClassString(members, codes, length);
  }
}

/** The row of names.txt that has a name, or undefined. */
function propertyNamed(name: value): value {
  if (name === "" || holdsText(name, " ") || holdsText(name, "\n")) return undefined;
  const at = maxI32(findText(PROPERTY_NAMES, ` ${name} `, 0), findText(PROPERTY_NAMES, ` ${name}\n`, 0));
  return at < 0 ? undefined : wordsOfLine(PROPERTY_NAMES, at);
}

/** The characters that are equal but for case form rings. `codes` has them all, and `next` where each leads. */
interface CaseRings {
  codes: value;
  next: value;
}

/**
 * The numbers are runs of characters: the gap from the last run's start, a count, and the step to
 * the next in the ring. A step of one changes its sign each time, as such letters come in pairs.
 */
function caseRings(unicode: boolean): CaseRings {
  const key = unicode ? "/iu" : "/i";
  if (unpackedRows[key]) return unpackedRows[key];
  const numbers = numbersOfRow(packedRow(key));
  const codes = newArray(0);
  const next = newArray(0);
  let first: i32 = 0;
  for (let at: i32 = 0; at < denseLength(numbers); at += 3) {
    first += integerAt(numbers, at);
    let step = signedAt(numbers, at + 2);
    for (let code = first; code < first + integerAt(numbers, at + 1); code++) {
      arrayPush(codes, code);
      arrayPush(next, code + step);
      if (step === 1 || step === -1) step = -step;
    }
  }
  unpackedRows[key] = { codes, next };
  return unpackedRows[key];
}

function nextInRing(codes: value, next: value, code: i32): i32 {
  const index = countUpTo(codes, code) - 1;
  return index >= 0 && integerAt(codes, index) === code ? integerAt(next, index) : code;
}

/** The least character of a ring, which stands for them all. */
function leastInRing(codes: value, next: value, code: i32): i32 {
  let least = code;
  for (let other = nextInRing(codes, next, code); other !== code; other = nextInRing(codes, next, other)) {
    least = minI32(least, other);
  }
  return least;
}

/** A set with all that equals its members but for case. */
function withOtherCases(set: value, unicode: boolean): value {
  const { codes, next } = caseRings(unicode);
  const pile = newArray(0);
  pileSet(pile, set);
  for (let i: i32 = 0; i < denseLength(set); i += 2) {
    const end = countUpTo(codes, integerAt(set, i + 1) - 1);
    for (let at = countUpTo(codes, integerAt(set, i) - 1); at < end; at++) {
      // A member that the ring leads to takes its own turn, so the walk may stop there.
      for (let other = integerAt(next, at); !setHas(set, other); other = nextInRing(codes, next, other)) {
        pileSet(pile, rangeSet(other, other));
      }
    }
  }
  return setOfPile(pile);
}
