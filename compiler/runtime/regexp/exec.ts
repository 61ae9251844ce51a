// RegExp objects, their patterns, and the results of a match.

/** What all RegExps of one source and flags share. It is the one slot of each. */
interface Pattern {
  source: value;
  flags: value;
  /** The name of each group, or undefined. */
  names: value;
  named: value;
  /** The tree, until the first match makes code of it. */
  tree: value;
  code: value;
  /** The case rings, if a reference may need them. */
  rings: value;
}

const regexpPrototype: value = newPrototype(objectPrototype);

/** The patterns of the program's literals, by their text. */
let literalPatterns: value = newTable(2, 0);
/** The last patterns that were made from strings, as a loop often makes the same one again. */
let recentPatterns: value = newTable(2, 0);
const MAX_RECENT_PATTERNS = 256;

function newPattern(source: value, flags: i32): Pattern {
  const tree = parsePattern(source, flags);
  return { source, flags, names: groupNames, named: hasNamedGroups, tree, code: undefined, rings: undefined };
}

function patternFrom(given: value, flagsGiven: value): Pattern {
  const source = isUndefined(given) ? "" : flatText(given);
  const letters = isUndefined(flagsGiven) ? "" : flatText(flagsGiven);
  const flags = parseFlags(letters);
  if (flags < 0) throwError(syntaxErrorPrototype, `Invalid flags supplied to RegExp constructor '${letters}'`);
  const key = flatten(concat(unitString(flags), source));
  const known = findEntry(recentPatterns, key);
  if (known !== 0) return loadValue(known, ENTRY_VALUE);
  const pattern = newPattern(source, flags);
  if (loadI32(recentPatterns, TABLE_USED) === MAX_RECENT_PATTERNS) recentPatterns = newTable(2, 0);
  recentPatterns = addEntry(recentPatterns, key, pattern, 0);
  return pattern;
}

const REGEXP_SIZE = OBJECT_SLOTS + 16;

function regexpShapeFor(prototype: value): value {
  return childShape(rootShape(prototype, KIND_REGEXP, OBJECT_SLOTS + 8, REGEXP_SIZE, 0), "lastIndex", WRITABLE);
}

const regexpShape: value = regexpShapeFor(regexpPrototype);

function newRegExp(shape: value, pattern: Pattern): value {
  const regexp = objectWithShape(shape, KIND_REGEXP, REGEXP_SIZE);
  setSlot(regexp, 0, pattern);
  setSlot(regexp, 1, 0); // This word is `lastIndex`.
  return regexp;
}

/** A RegExp with the same pattern and nothing else of another. @upcall */
function copyRegExp(regexp: value): value {
  return newRegExp(regexpShape, slotOf(regexp, 0));
}

/** `literal` is as written, with its slashes and flags. */
function opRegExp(literal: value): value {
  const text = flatText(literal);
  const known = findEntry(literalPatterns, text);
  if (known !== 0) return newRegExp(regexpShape, loadValue(known, ENTRY_VALUE));
  let end = stringLength(text) - 1;
  while (end > 0 && unitAt(text, end) !== 47) end--;
  const pattern = patternFrom(substring(text, 1, end), textFrom(text, end + 1));
  literalPatterns = addEntry(literalPatterns, text, pattern, 0);
  return newRegExp(regexpShape, pattern);
}

// The last match that succeeded. Results are made from it, and RegExp.$1 and the like read it.
let lastSubject: value = "";
/** RegExp.input, which a program may also set. */
let lastInput: value = "";
let lastGroupCount: i32 = 1;
/** The start and the end of each group as indices, which are negative for one that took no part. */
let lastBounds: value = newBytes(16 * GROUP_BYTES);

/** @inline */
function groupStart(group: i32): i32 {
  return loadI32(lastBounds, BYTES_DATA + group * GROUP_BYTES);
}

/** @inline */
function groupEnd(group: i32): i32 {
  return loadI32(lastBounds, BYTES_DATA + 4 + group * GROUP_BYTES);
}

function groupText(group: i32): value {
  return groupStart(group) < 0 ? undefined : substring(lastSubject, groupStart(group), groupEnd(group));
}

/** @cold */
function preparePattern(pattern: Pattern): void {
  const flags: i32 = pattern.flags;
  const code = translatePattern(pattern.tree, pattern.names, flags);
  for (let at: i32 = 0; at < draftEnd; at += loadI32(draftAt(at), STEP_SIZE)) {
    const ignoresCase = (loadI32(draftAt(at), STEP_B) & FLAG_IGNORE_CASE) !== 0;
    if (ignoresCase && loadI32(draftAt(at), STEP_OP) === DO_REFERENCE)
      pattern.rings = caseRings((flags & FLAGS_UNICODE) !== 0);
  }
  const bytes = denseLength(pattern.names) * GROUP_BYTES;
  if (bytes > loadI32(lastBounds, CELL_COUNT)) {
    const larger = newBytes(bytes);
    memCopy(address(larger) + BYTES_DATA, address(lastBounds) + BYTES_DATA, lastGroupCount * GROUP_BYTES);
    lastBounds = larger;
  }
  pattern.code = code;
  pattern.tree = undefined;
}

/** Looks for a pattern in a flat string, and makes what it finds the last match. */
function findMatch(pattern: Pattern, text: value, index: i32, flags: i32): boolean {
  if (isUndefined(pattern.code)) preparePattern(pattern);
  const { code, names, rings } = pattern;
  if (!isUndefined(rings)) {
    ringCodes = rings.codes;
    ringNext = rings.next;
  }
  const registers = searchCode(address(code) + BYTES_DATA, text, index, flags);
  if (registers === 0) return false;
  lastSubject = text;
  lastInput = text;
  lastGroupCount = denseLength(names);
  for (let at: i32 = 0; at < lastGroupCount * GROUP_BYTES; at += 4) {
    storeI32(lastBounds, BYTES_DATA + at, (loadI32(registers, at) - subjectStart) >> 1);
  }
  return true;
}

function toLength(v: value): f64 {
  return clampTo(toInteger(v), LARGEST_SAFE);
}

/** Matches as `exec` does, with `lastIndex`, but makes no result. */
function advanceRegExp(regexp: value, text: value): boolean {
  const given = regexp.lastIndex;
  const index: f64 = sameBits(given, 0) ? 0 : toLength(given);
  const pattern: Pattern = slotOf(regexp, 0);
  const flags: i32 = pattern.flags;
  if ((flags & (FLAG_GLOBAL | FLAG_STICKY)) === 0) return findMatch(pattern, text, 0, flags);
  const found = index <= stringLength(text) && findMatch(pattern, text, toI32(index), flags);
  regexp.lastIndex = found ? groupEnd(0) : 0;
  return found;
}

/** The `groups` of a result, from its elements. */
function namedGroups(pattern: Pattern, elements: value): value {
  if (!pattern.named) return undefined;
  const groups = newObject(null);
  for (let group: i32 = 1; group < lastGroupCount; group++) {
    const name = elementAt(pattern.names, group);
    if (!isUndefined(name) && isUndefined(ownValue(groups, name)))
      defineOwn(groups, name, elementAt(elements, group), PLAIN);
  }
  return groups;
}

const matchShape: value = childShape(
  childShape(childShape(arrayShape, "index", PLAIN), "input", PLAIN),
  "groups",
  PLAIN,
);

/** The array that `exec` gives for the last match. */
function matchResult(pattern: Pattern): value {
  const result = newArray(lastGroupCount);
  for (let group: i32 = 0; group < lastGroupCount; group++) arrayPush(result, groupText(group));
  const groups = namedGroups(pattern, result);
  // An array keeps its other properties in its overflow, so these three can be added at once.
  const properties = rawVector(3);
  setVectorAt(properties, 0, groupStart(0));
  setVectorAt(properties, 1, lastSubject);
  setVectorAt(properties, 2, groups);
  storeI32(result, OBJECT_OVERFLOW, address(properties));
  storeI32(result, OBJECT_SHAPE, address(matchShape));
  if ((pattern.flags & FLAG_INDICES) !== 0) addProperty(result, "indices", matchIndices(pattern), PLAIN);
  return result;
}

function matchIndices(pattern: Pattern): value {
  const indices = newArray(lastGroupCount);
  for (let group: i32 = 0; group < lastGroupCount; group++) {
    arrayPush(indices, groupStart(group) < 0 ? undefined : [groupStart(group), groupEnd(group)]);
  }
  addProperty(indices, "groups", namedGroups(pattern, indices), PLAIN);
  return indices;
}

function builtinExec(regexp: value, text: value): value {
  return advanceRegExp(regexp, text) ? matchResult(slotOf(regexp, 0)) : null;
}

/** Matches by an object's `exec`, which has been read already. */
function execWith(exec: value, regexp: value, text: value): value {
  if (sameBits(exec, originalExec) || !isCallable(exec)) {
    checkReceiver(regexp, KIND_REGEXP, "RegExp.prototype.exec");
    return builtinExec(regexp, text);
  }
  const result = call1(exec, regexp, text);
  if (!isObject(result) && !isNull(result))
    throwTypeError("RegExp exec method returned something other than an Object or null");
  return result;
}

/** Matches against a flat string as the language's own methods do, so a program may replace `exec`. */
function regexpExec(regexp: value, text: value): value {
  return execWith(regexp.exec, regexp, text);
}
