// The part of the parser that reads character classes: `[a-z]`, `\d`, `\p{Letter}`, and under the
// flag v their unions, intersections and differences, which may hold strings.

interface ClassMembers {
  /** A pile of ranges while the class is being read, and then a set. */
  set: value;
  /** The members that are not one character long. */
  strings: value;
  /** Whether its syntax allows it to hold strings, which forbids negating it. */
  mayHoldStrings: value;
}

/** What reading a member of a class gives, in place of a character, once it has added a whole set. */
const ADDED_SET = -1;

function newClassMembers(): ClassMembers {
  return { set: [], strings: [], mayHoldStrings: false };
}

function finishClass(members: ClassMembers, negated: boolean): ClassMembers {
  if (negated && members.mayHoldStrings) throwBadPattern("Negated character class may contain strings");
  const set = casedSet(setOfPile(members.set));
  members.set = negated ? complementOf(set) : set;
  return members;
}

/** Adds a finished class to one that is being read. */
function addClass(members: ClassMembers, other: ClassMembers): void {
  pileSet(members.set, other.set);
  appendFrom(members.strings, other.strings, 0);
  members.mayHoldStrings ||= other.mayHoldStrings;
}

/** Adds the string of the first code points of a list. */
function addClassString(members: ClassMembers, codes: value, length: i32): void {
  if (length === 1) {
    pileSet(members.set, rangeSet(integerAt(codes, 0), integerAt(codes, 0)));
    return;
  }
  // Each code point takes two units, so that lone surrogates stay apart and lengths compare rightly.
  const text = newString(2 * length);
  for (let i: i32 = 0; i < length; i++) {
    const cases = casedSet(rangeSet(integerAt(codes, i), integerAt(codes, i)));
    storeI32(text, STRING_UNITS + 4 * i, integerAt(cases, 0));
  }
  arrayPush(members.strings, text);
  members.mayHoldStrings = true;
}

/** A class tries its longest strings first, then its characters, and the empty string last. */
function classNode(members: ClassMembers): PatternNode {
  const strings = members.strings;
  const choices = newArray(0);
  let longest: i32 = 2;
  for (let i: i32 = 0; i < denseLength(strings); i++) longest = maxI32(longest, stringLength(elementAt(strings, i)));
  for (let length = longest; length >= 0; length -= 2) {
    if (length === 2) arrayPush(choices, newNode(NODE_SET, members.set, 0));
    for (let i: i32 = 0; i < denseLength(strings); i++) {
      const text = elementAt(strings, i);
      if (stringLength(text) !== length) continue;
      const characters = newArray(0);
      for (let at: i32 = 0; at < length; at += 2) arrayPush(characters, characterNode(loadI32(unitsOf(text), 2 * at)));
      arrayPush(choices, newNode(NODE_SEQUENCE, characters, 0));
    }
  }
  return listNode(NODE_CHOICE, choices);
}

/** Whether what follows a backslash stands for a set. */
function comesClassEscape(): boolean {
  return comesOneOf(inMode(FLAGS_UNICODE) ? "dDsSwWpP" : "dDsSwW");
}

function parseClassEscape(members: ClassMembers, complaint: value): void {
  const letter = takeCharacter(false);
  const negated = letter < 97;
  let set = digitSet;
  if (holdsUnit("sS", letter)) set = spaceSet;
  else if (holdsUnit("wW", letter)) set = casedSet(wordSet);
  else if (holdsUnit("pP", letter)) set = parseProperty(members, negated, complaint);
  pileSet(members.set, negated ? complementOf(set) : set);
}

/** Takes `{Name}` or `{Name=Value}` and gives its set. A property of strings is added to the class instead. */
function parseProperty(members: ClassMembers, negated: boolean, complaint: value): value {
  const end = findText(parsedText, "}", parsedAt);
  if (!eat("{") || end < 0) throwBadPattern(complaint);
  const parts = splitText(substring(parsedText, parsedAt, end), "=", F64_INFINITY);
  parsedAt = end + 1;
  const row = propertyNamed(lastElement(parts));
  if (isUndefined(row) || denseLength(parts) > 2) throwBadPattern(complaint);
  const kind = elementAt(row, 0);
  let key = elementAt(row, 1);
  let valid = kind !== "sc";
  if (denseLength(parts) === 2) {
    const name = elementAt(parts, 0);
    const extended = name === "scx" || name === "Script_Extensions";
    if (kind === "sc") valid = extended || name === "sc" || name === "Script";
    else valid = kind === "gc" && (name === "gc" || name === "General_Category");
    if (extended) key = concat("+", key);
  }
  if (!valid || (kind === "strings" && (negated || !inMode(FLAG_SETS)))) throwBadPattern(complaint);
  // Under u the other cases are added after negating, and under v before.
  if (kind !== "strings") return inMode(FLAG_SETS) ? casedSet(propertySet(key)) : propertySet(key);
  addSequences(members, key);
  return [];
}

/**
 * Takes a class after its `[`.
 * @recursive
 */
function parseClass(): ClassMembers {
  const negated = eat("^");
  if (inMode(FLAG_SETS)) return finishClass(parseSetExpression(), negated);
  const members = newClassMembers();
  while (!eat("]")) {
    const first = parseClassAtom(members);
    if (!comes("-") || comes("-]")) {
      addRange(members, first, first);
      continue;
    }
    parsedAt++;
    const last = parseClassAtom(members);
    if (first !== ADDED_SET && last !== ADDED_SET) {
      addRange(members, first, last);
      continue;
    }
    if (inMode(FLAGS_UNICODE)) throwBadPattern("Invalid character class");
    // Next to a set, the dash stands for itself.
    addRange(members, first, first);
    addRange(members, 45, 45);
    addRange(members, last, last);
  }
  return finishClass(members, negated);
}

function addRange(members: ClassMembers, first: i32, last: i32): void {
  if (first > last) throwBadPattern("Range out of order in character class");
  if (first !== ADDED_SET) pileSet(members.set, rangeSet(first, last));
}

function parseClassAtom(members: ClassMembers): i32 {
  if (!comes("\\")) return parseClassCharacter();
  parsedAt++;
  if (!comesClassEscape()) return parseCharacterEscape(true);
  parseClassEscape(members, "Invalid property name in character class");
  return ADDED_SET;
}

function parseClassCharacter(): i32 {
  if (unitAhead(0) < 0) throwBadPattern("Unterminated character class");
  if (eat("\\")) return parseCharacterEscape(true);
  if (inMode(FLAG_SETS)) {
    if (comesOneOf("()[]{}/-|")) throwBadPattern("Invalid character in character class");
    if (unitAhead(0) === unitAhead(1) && comesOneOf("&!#$%*+,.:;<=>?@^`~")) throwBadSetOperation();
  }
  return takeCharacter(inMode(FLAGS_UNICODE));
}

function throwBadSetOperation(): never {
  throwBadPattern("Invalid set operation in character class");
}

function parseSetOperand(members: ClassMembers): i32 {
  if (eat("[")) addClass(members, parseClass());
  else if (eat("\\q")) parseClassStrings(members);
  else return parseClassAtom(members);
  return ADDED_SET;
}

function parseClassStrings(members: ClassMembers): void {
  if (!eat("{")) throwBadPattern("Invalid escape");
  do {
    const codes = newArray(0);
    while (!comesOneOf("|}")) arrayPush(codes, parseClassCharacter());
    addClassString(members, codes, denseLength(codes));
  } while (takeCharacter(false) !== 125);
}

/** Takes the inside of a class under the flag v, and its `]`. */
function parseSetExpression(): ClassMembers {
  const members = newClassMembers();
  for (let count: i32 = 0; !eat("]"); count++) {
    if (count > 0 && comes("--")) throwBadSetOperation();
    const first = parseSetOperand(members);
    let last = first;
    if (count === 0 && (comes("--") || comes("&&"))) {
      addRange(members, first, first);
      return parseSetOperations(finishClass(members, false), comes("&&"));
    }
    if (!comes("--") && eat("-")) {
      if (first === ADDED_SET) throwBadPattern("Invalid character class");
      last = parseSetOperand(members);
      if (last === ADDED_SET) throwBadPattern("Invalid character class");
    }
    addRange(members, first, last);
  }
  return members;
}

/** Takes the rest of `[a&&b&&c]` or `[a--b--c]`. */
function parseSetOperations(left: ClassMembers, intersect: boolean): ClassMembers {
  while (!eat("]")) {
    if (unitAhead(0) < 0) throwBadPattern("Unterminated character class");
    if (!eat(intersect ? "&&" : "--")) throwBadSetOperation();
    if (intersect && comes("&")) throwBadPattern("Invalid character in character class");
    const right = newClassMembers();
    const code = parseSetOperand(right);
    addRange(right, code, code);
    finishClass(right, false);
    left.set = combineSets(left.set, right.set, intersect ? SET_INTERSECTION : SET_DIFFERENCE);
    const kept = newArray(0);
    for (let i: i32 = 0; i < denseLength(left.strings); i++) {
      const text = elementAt(left.strings, i);
      if (positionInList(right.strings, text) >= 0 === intersect) arrayPush(kept, text);
    }
    left.strings = kept;
    if (intersect) left.mayHoldStrings &&= right.mayHoldStrings;
  }
  const members = newClassMembers();
  addClass(members, left);
  return members;
}
