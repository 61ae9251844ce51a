// The parser of patterns, which makes a tree. No program code runs meanwhile, so its state is global.
// compiler/frontend/pattern checks literals by the same grammar, with the same messages.

/** The flags, in the order of their bits. */
const FLAG_LETTERS = "dgimsuvy";
const FLAG_INDICES = 1;
const FLAG_GLOBAL = 2;
const FLAG_IGNORE_CASE = 4;
const FLAG_MULTILINE = 8;
const FLAG_DOT_ALL = 16;
const FLAG_SETS = 64;
const FLAG_STICKY = 128;
/** The bits of u and v, either of which makes a character a code point. */
const FLAGS_UNICODE = 96;

const MAX_GROUPS = 32767;
const NO_MAXIMUM = 0x7fff_ffff;

// The kinds of node, with what `body` and `detail` are in each.
/** One character of the set in `body`. */
const NODE_SET = 0;
/** `body` is a list of nodes. */
const NODE_SEQUENCE = 1;
const NODE_CHOICE = 2;
/** `detail` is the group's number. */
const NODE_GROUP = 3;
/** `detail` is a Repetition. */
const NODE_REPEAT = 4;
/** `detail` has the LOOK_ bits. */
const NODE_LOOK = 5;
/** `body` is a group's number or name, and `detail` the flags in force. */
const NODE_REFERENCE = 6;
/** `body` is the instruction that tests it, and `detail` the flags in force. */
const NODE_ASSERTION = 7;

const LOOK_BEHIND = 1;
const LOOK_NEGATED = 2;

interface PatternNode {
  kind: value;
  body: value;
  detail: value;
}

interface Repetition {
  min: value;
  max: value;
  greedy: value;
  /** The groups inside, which each round clears, are from the first up to the other. */
  firstGroup: value;
  endGroup: value;
}

let parsedText: value;
let parsedAt: i32 = 0;
/** The flags of the whole pattern, and those in force, which a group may change. */
let givenFlags: i32 = 0;
let activeFlags: i32 = 0;
let groupsInAll: i32 = 0;
let hasNamedGroups: boolean = false;
/** The name of each group so far, or undefined. The whole match is group 0. */
let groupNames: value;
/** The names of the groups that can take part in a match together with the place being parsed. */
let visibleNames: value;
let referredNames: value;

function newNode(kind: i32, body: value, detail: value): PatternNode {
  return { kind, body, detail };
}

/** The bits of a text of flags, or -1 if it is not valid. */
function parseFlags(text: value): i32 {
  let flags: i32 = 0;
  for (let i: i32 = 0; i < stringLength(text); i++) {
    const position = positionOfUnit(FLAG_LETTERS, unitAt(text, i));
    if (position < 0 || (flags & (1 << position)) !== 0) return -1;
    flags |= 1 << position;
  }
  return (flags & FLAGS_UNICODE) === FLAGS_UNICODE ? -1 : flags;
}

function flagsText(flags: i32): value {
  let text = "";
  for (let i: i32 = 0; i < 8; i++)
    if ((flags & (1 << i)) !== 0) text = concat(text, unitString(unitAt(FLAG_LETTERS, i)));
  return text;
}

/** @cold */
function throwBadPattern(reason: value): never {
  throwError(syntaxErrorPrototype, `Invalid regular expression: /${parsedText}/${flagsText(givenFlags)}: ${reason}`);
}

function inMode(flags: i32): boolean {
  return (activeFlags & flags) !== 0;
}

function unitAhead(distance: i32): i32 {
  return peekUnit(parsedText, parsedAt + distance);
}

/** Whether the next unit is one of those in a text. */
function comesOneOf(units: value): boolean {
  return holdsUnit(units, unitAhead(0));
}

function comes(text: value): boolean {
  return matchesAt(parsedText, text, parsedAt);
}

function eat(text: value): boolean {
  if (!comes(text)) return false;
  parsedAt += stringLength(text);
  return true;
}

function takeCharacter(unicode: boolean): i32 {
  const code: i32 = unicode ? peekCodePoint(parsedText, parsedAt) : unitAhead(0);
  parsedAt += code > 0xffff ? 2 : 1;
  return code;
}

/** What `\1` and `\k` mean depends on the groups of the whole pattern, so they are counted first. */
function countGroups(): void {
  let classes: i32 = 0;
  groupsInAll = 0;
  hasNamedGroups = false;
  for (parsedAt = 0; parsedAt < stringLength(parsedText); parsedAt++) {
    const unit = unitAhead(0);
    if (unit === 92) parsedAt++;
    else if (unit === 91) classes = inMode(FLAG_SETS) ? classes + 1 : 1;
    else if (unit === 93) classes = maxI32(0, classes - 1);
    else if (unit === 40 && classes === 0) {
      const named = comes("(?<") && !comes("(?<=") && !comes("(?<!");
      hasNamedGroups ||= named;
      groupsInAll += toI32(named || !comes("(?"));
    }
  }
}

/** Parses a flat string, and leaves its groups in `groupNames`. */
function parsePattern(text: value, flags: i32): PatternNode {
  parsedText = text;
  givenFlags = flags;
  activeFlags = flags;
  countGroups();
  parsedAt = 0;
  groupNames = [undefined];
  visibleNames = [];
  referredNames = [];
  const tree = parseChoice();
  if (comes(")")) throwBadPattern("Unmatched ')'");
  for (let i: i32 = 0; i < denseLength(referredNames); i++) {
    if (positionInList(groupNames, elementAt(referredNames, i)) < 0)
      throwBadPattern("Invalid named capture referenced");
  }
  return tree;
}

function appendFrom(to: value, from: value, start: i32): void {
  for (let i = start; i < denseLength(from); i++) arrayPush(to, elementAt(from, i));
}

function listNode(kind: i32, nodes: value): PatternNode {
  return denseLength(nodes) === 1 ? elementAt(nodes, 0) : newNode(kind, nodes, 0);
}

/** @recursive */
function parseChoice(): PatternNode {
  const choices = newArray(0);
  const outerNames = denseLength(visibleNames);
  const innerNames = newArray(0);
  do {
    const terms = newArray(0);
    while (unitAhead(0) >= 0 && !comesOneOf("|)")) arrayPush(terms, parseTerm());
    arrayPush(choices, listNode(NODE_SEQUENCE, terms));
    // Another alternative may use these names again.
    appendFrom(innerNames, visibleNames, outerNames);
    resizeArray(visibleNames, outerNames);
  } while (eat("|"));
  appendFrom(visibleNames, innerNames, 0);
  return listNode(NODE_CHOICE, choices);
}

function parseTerm(): PatternNode {
  if (comesOneOf("^$\\")) {
    if (eat("^")) return newNode(NODE_ASSERTION, inMode(FLAG_MULTILINE) ? DO_LINE_START : DO_START, 0);
    if (eat("$")) return newNode(NODE_ASSERTION, inMode(FLAG_MULTILINE) ? DO_LINE_END : DO_END, 0);
    if (eat("\\b")) return newNode(NODE_ASSERTION, DO_BOUNDARY, activeFlags);
    if (eat("\\B")) return newNode(NODE_ASSERTION, DO_NO_BOUNDARY, activeFlags);
  }
  const firstGroup = denseLength(groupNames);
  const repeatable =
    !comes("(?") || !(comes("(?<=") || comes("(?<!") || (inMode(FLAGS_UNICODE) && (comes("(?=") || comes("(?!"))));
  const atom = parseAtom();
  if (!comesOneOf("*+?{")) return atom;
  const repetition: Repetition = {
    min: 0,
    max: NO_MAXIMUM,
    greedy: true,
    firstGroup,
    endGroup: denseLength(groupNames),
  };
  if (eat("+")) repetition.min = 1;
  else if (eat("?")) repetition.max = 1;
  else if (!eat("*") && !parseCounts(repetition)) {
    if (inMode(FLAGS_UNICODE)) throwBadPattern("Incomplete quantifier");
    return atom;
  }
  if (repetition.max < repetition.min) throwBadPattern("numbers out of order in {} quantifier");
  if (!repeatable) throwBadPattern("Invalid quantifier");
  repetition.greedy = !eat("?");
  return newNode(NODE_REPEAT, atom, repetition);
}

/** A number, which stops growing at NO_MAXIMUM, or -1 if no digit comes. */
function parseDecimal(): i32 {
  if (!isDigitUnit(unitAhead(0))) return -1;
  let n: f64 = 0;
  while (isDigitUnit(unitAhead(0))) n = clampTo(n * 10 + (takeCharacter(false) - 48), NO_MAXIMUM);
  return toI32(n);
}

/** Takes `{2}`, `{2,}` or `{2,5}`, or nothing if none of them comes. */
function parseCounts(repetition: value): boolean {
  const start = parsedAt++;
  const min = parseDecimal();
  const max: i32 = eat(",") ? parseDecimal() : min;
  if (min < 0 || !eat("}")) {
    parsedAt = start;
    return false;
  }
  repetition.min = min;
  repetition.max = max < 0 ? NO_MAXIMUM : max;
  return true;
}

/** What a set matches under the flags in force. */
function casedSet(set: value): value {
  return inMode(FLAG_IGNORE_CASE) ? withOtherCases(set, inMode(FLAGS_UNICODE)) : set;
}

function characterNode(code: i32): PatternNode {
  return newNode(NODE_SET, casedSet(rangeSet(code, code)), 0);
}

function parseAtom(): PatternNode {
  if (comesOneOf(".([\\*+?{}]")) {
    if (eat(".")) return newNode(NODE_SET, complementOf(inMode(FLAG_DOT_ALL) ? [] : lineBreakSet), 0);
    if (eat("(")) return parseGroup();
    if (eat("[")) return classNode(parseClass());
    if (eat("\\")) return parseAtomEscape();
    if (comesOneOf("*+?") || (comes("{") && parseCounts({ min: 0, max: 0 }))) throwBadPattern("Nothing to repeat");
    if (inMode(FLAGS_UNICODE)) throwBadPattern("Lone quantifier brackets");
  }
  return characterNode(takeCharacter(inMode(FLAGS_UNICODE)));
}

function parseGroup(): PatternNode {
  const outerFlags = activeFlags;
  let node: value;
  if (eat("?=")) node = newNode(NODE_LOOK, undefined, 0);
  else if (eat("?!")) node = newNode(NODE_LOOK, undefined, LOOK_NEGATED);
  else if (eat("?<=")) node = newNode(NODE_LOOK, undefined, LOOK_BEHIND);
  else if (eat("?<!")) node = newNode(NODE_LOOK, undefined, LOOK_BEHIND | LOOK_NEGATED);
  else if (eat("?<")) node = newGroupNode(parseGroupName());
  else if (eat("?")) parseModifiers();
  else node = newGroupNode(undefined);
  const body = parseChoice();
  if (!eat(")")) throwBadPattern("Unterminated group");
  activeFlags = outerFlags;
  if (isUndefined(node)) return body;
  node.body = body;
  return node;
}

function newGroupNode(name: value): PatternNode {
  if (denseLength(groupNames) > MAX_GROUPS) throwBadPattern("Too many captures");
  if (!isUndefined(name)) {
    if (positionInList(visibleNames, name) >= 0) throwBadPattern("Duplicate capture group name");
    arrayPush(visibleNames, name);
  }
  arrayPush(groupNames, name);
  return newNode(NODE_GROUP, undefined, denseLength(groupNames) - 1);
}

/** Takes what lies between `(?` and a group's body, such as `i-m:` or only the colon. */
function parseModifiers(): void {
  let seen: i32 = 0;
  let removing = false;
  while (!eat(":")) {
    if (eat("-")) {
      if (removing) throwBadPattern("Multiple dashes in flag group");
      removing = true;
      continue;
    }
    if (!comesOneOf("ims")) throwBadPattern("Invalid group");
    const flag = 1 << positionOfUnit(FLAG_LETTERS, takeCharacter(false));
    if ((seen & flag) !== 0) throwBadPattern("Repeated flag in flag group");
    seen |= flag;
    activeFlags = removing ? activeFlags & ~flag : activeFlags | flag;
  }
  if (removing && seen === 0) throwBadPattern("Invalid flag group");
}

function isNameCharacter(code: i32, first: boolean): boolean {
  if (code < 128) return code === 36 || (setHas(wordSet, code) && !(first && isDigitUnit(code)));
  return setHas(propertySet(first ? "ID_Start" : "ID_Continue"), code);
}

/** Takes a name and the `>` after it, and gives it as a key. */
function parseGroupName(): value {
  const name = newBuilder();
  do {
    const escaped = eat("\\u");
    const code: i32 = escaped ? parseUnicodeEscape(true) : takeCharacter(true);
    if (escaped && code < 0) throwBadPattern("Invalid Unicode escape");
    if (!isNameCharacter(code, builderLength(name) === 0)) throwBadPattern("Invalid capture group name");
    appendCodePoint(name, code);
  } while (!eat(">"));
  return intern(finishBuilder(name));
}

function parseAtomEscape(): PatternNode {
  const start = parsedAt;
  if (comesOneOf("123456789")) {
    const group = parseDecimal();
    if (group <= groupsInAll) return newNode(NODE_REFERENCE, group, activeFlags);
    if (inMode(FLAGS_UNICODE)) throwBadPattern("Invalid escape");
    parsedAt = start;
  } else if ((hasNamedGroups || inMode(FLAGS_UNICODE)) && eat("k")) {
    if (!eat("<")) throwBadPattern("Invalid named reference");
    arrayPush(referredNames, parseGroupName());
    return newNode(NODE_REFERENCE, lastElement(referredNames), activeFlags);
  } else if (comesClassEscape()) {
    const members = newClassMembers();
    parseClassEscape(members, "Invalid property name");
    return classNode(finishClass(members, false));
  }
  return characterNode(parseCharacterEscape(false));
}

/** Takes so many hexadecimal digits, or nothing, which gives -1. */
function parseHex(digits: i32): i32 {
  const code = readHex(parsedText, parsedAt, digits);
  if (code >= 0) parsedAt += digits;
  return code;
}

/** Takes what follows `\u`, or gives -1. */
function parseUnicodeEscape(unicode: boolean): i32 {
  if (unicode && eat("{")) {
    let point = parseHex(1);
    while (point < CODE_POINTS && digitValue(unitAhead(0)) < 16) point = point * 16 + parseHex(1);
    return point < CODE_POINTS && eat("}") ? point : -1;
  }
  const code = parseHex(4);
  const low: i32 = unicode && comes("\\u") ? readHex(parsedText, parsedAt + 2, 4) : -1;
  if (!isSurrogatePair(code, low)) return code;
  parsedAt += 6;
  return 0x1_0000 + ((code & 0x3ff) << 10) + (low & 0x3ff);
}

/** Takes what follows a backslash, where that stands for one character. */
function parseCharacterEscape(inClass: boolean): i32 {
  const unicode = inMode(FLAGS_UNICODE);
  const unit = takeCharacter(false);
  if (unit < 0) throwBadPattern("\\ at end of pattern");
  if (holdsUnit("tnvfr", unit)) return 9 + positionOfUnit("tnvfr", unit);
  if (inClass && unit === 98) return 8;
  if (unit === 99) {
    const letter = unsignedLess((unitAhead(0) | 32) - 97, 26);
    if (letter || (inClass && !unicode && comesOneOf("0123456789_"))) return takeCharacter(false) & 31;
    if (unicode) throwBadPattern("Invalid Unicode escape");
    // The backslash stands for itself, and so will the c.
    parsedAt--;
    return 92;
  }
  if (unsignedLess(unit - 48, 8)) {
    if (unicode && (unit !== 48 || isDigitUnit(unitAhead(0)))) throwBadPattern("Invalid decimal escape");
    let octal = unit - 48;
    for (let n: i32 = 1; n < 3 && octal < 32 && comesOneOf("01234567"); n++) octal = octal * 8 + parseHex(1);
    return octal;
  }
  if (unit === 120 || unit === 117) {
    const code: i32 = unit === 120 ? parseHex(2) : parseUnicodeEscape(unicode);
    if (code >= 0) return code;
    if (unicode && unit === 117) throwBadPattern("Invalid Unicode escape");
  }
  const punctuation = inMode(FLAG_SETS) ? "&-!#%,:;<=>@`~" : "-";
  const allowed = holdsUnit("^$\\.*+?()[]{}|/", unit) || (inClass && holdsUnit(punctuation, unit));
  if (unicode ? !allowed : unit === 107 && hasNamedGroups) throwBadPattern("Invalid escape");
  return unit;
}
