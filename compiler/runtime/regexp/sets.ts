// Sets of characters. A set is an array of the code points at which membership changes, in rising
// order: [97, 123] is the letters from a to z.

const CODE_POINTS = 0x11_0000;

// A way to combine two sets has a bit for each case in which a character is in the result: 2 for
// one that only the first set has, 4 for only the second, and 8 for both.
const SET_INTERSECTION = 8;
const SET_DIFFERENCE = 2;
const SET_EITHER = 6;

function integerAt(list: value, index: i32): i32 {
  return toI32(asNumber(elementAt(list, index)));
}

function rangeSet(first: i32, last: i32): value {
  return [first, last + 1];
}

/** The set of the ranges in a text, which has the first and the last character of each. */
function setOfText(text: value): value {
  const set = newArray(stringLength(text));
  for (let i: i32 = 0; i < stringLength(text); i++) arrayPush(set, unitAt(text, i) + (i & 1));
  return set;
}

function boundAt(set: value, index: i32): i32 {
  return index < denseLength(set) ? integerAt(set, index) : CODE_POINTS + 1;
}

function combineSets(a: value, b: value, how: i32): value {
  const set = newArray(0);
  let i: i32 = 0;
  let j: i32 = 0;
  while (i < denseLength(a) || j < denseLength(b)) {
    const code = minI32(boundAt(a, i), boundAt(b, j));
    if (boundAt(a, i) === code) i++;
    if (boundAt(b, j) === code) j++;
    // An odd number of bounds behind us means that we are inside.
    const inside = (how >> ((i & 1) + 2 * (j & 1))) & 1;
    if (inside !== (denseLength(set) & 1)) arrayPush(set, code);
  }
  return set;
}

function complementOf(set: value): value {
  return combineSets([0, CODE_POINTS], set, SET_DIFFERENCE);
}

/** How many numbers of a rising list are at most the given one. */
function countUpTo(list: value, code: i32): i32 {
  let low: i32 = 0;
  let high = denseLength(list);
  while (low < high) {
    const middle = (low + high) >> 1;
    if (integerAt(list, middle) <= code) low = middle + 1;
    else high = middle;
  }
  return low;
}

function setHas(set: value, code: i32): boolean {
  return (countUpTo(set, code) & 1) !== 0;
}

/** Adds a set to a pile of ranges in any order, which is quicker than one union after another. */
function pileSet(pile: value, set: value): void {
  for (let i: i32 = 0; i < denseLength(set); i += 2) {
    arrayPush(pile, toF64(integerAt(set, i)) * TWO_TO_32 + integerAt(set, i + 1));
  }
}

function setOfPile(pile: value): value {
  sortNumbers(elementsOf(pile), denseLength(pile));
  const set = newArray(0);
  let reached: i32 = -1;
  for (let i: i32 = 0; i < denseLength(pile); i++) {
    const range = toI64(asNumber(elementAt(pile, i)));
    if (toI32(range >> 32) > reached) arrayPush(set, toI32(range >> 32));
    else dropLastElement(set);
    reached = maxI32(reached, toI32(range));
    arrayPush(set, reached);
  }
  return set;
}

const digitSet: value = setOfText("09");
const wordSet: value = setOfText("09AZ__az");
const lineBreakSet: value = setOfText("\n\n\r\r\u2028\u2029");
const spaceSet: value = setOfText(
  "\t\r  \u00a0\u00a0\u1680\u1680\u2000\u200a\u2028\u2029\u202f\u202f\u205f\u205f\u3000\u3000\ufeff\ufeff",
);
