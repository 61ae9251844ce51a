// What a RegExp does for String's match, matchAll, replace, search and split. The language defines
// these by properties that a program may replace. While it has replaced none, they take short cuts.

/** For each property that the short cuts rely on, its address and then its first value. */
const reliedOn: value = newArray(0);
let prototypeShape: ptr = 0;
let constructorShape: ptr = 0;

/** What an own property holds, which for an accessor is its pair. It leaves the address in `foundAt`. */
function ownWord(object: value, key: value): value {
  ownFlags(object, key);
  return loadValue(foundAt, 0);
}

function relyOn(object: value, key: value): void {
  const word = ownWord(object, key);
  arrayPush(reliedOn, foundAt);
  arrayPush(reliedOn, word);
}

/** Whether nothing that a method would read from a RegExp can run the program's code, or differ from its pattern. */
function isUntouchedRegExp(regexp: value): boolean {
  if (shapeOf(regexp) !== address(regexpShape) || !isNumber(slotOf(regexp, 1))) return false;
  if (shapeOf(regexpPrototype) !== prototypeShape || shapeOf(regexpConstructor) !== constructorShape) return false;
  const end = elementsOf(reliedOn) + (denseLength(reliedOn) << 3);
  for (let entry = elementsOf(reliedOn); entry < end; entry += 16) {
    if (!sameBits(loadValue(toI32(loadF64(entry, 0)), 0), loadValue(entry, 8))) return false;
  }
  return true;
}

/** The flags that a text of them mentions, whatever else it holds. */
function flagsMentioned(text: value): i32 {
  let flags: i32 = 0;
  for (let i: i32 = 0; i < 8; i++) if (holdsUnit(text, unitAt(FLAG_LETTERS, i))) flags |= 1 << i;
  return flags;
}

function nextIndex(text: value, index: f64, flags: i32): f64 {
  if ((flags & FLAGS_UNICODE) === 0 || index >= stringLength(text)) return index + 1;
  return afterCodePoint(text, toI32(index));
}

/** After an empty match, the next search must start further on. */
function skipEmptyMatch(regexp: value, text: value, flags: i32): void {
  regexp.lastIndex = nextIndex(text, toLength(regexp.lastIndex), flags);
}

/** Finds the first match of a global pattern, or the one after the last match. */
function findNextMatch(pattern: Pattern, text: value, flags: i32, first: boolean): boolean {
  let index: i32 = first ? 0 : groupEnd(0);
  if (!first && index === groupStart(0)) index = toI32(nextIndex(text, index, flags));
  return index <= stringLength(text) && findMatch(pattern, text, index, flags);
}

/** The results of all matches under the flag g, or only their texts. */
function allMatches(regexp: value, text: value, flags: i32, untouched: boolean, onlyTexts: boolean): value {
  const found = newArray(0);
  regexp.lastIndex = 0;
  if (untouched) {
    const pattern = slotOf(regexp, 0);
    while (findNextMatch(pattern, text, flags, denseLength(found) === 0)) {
      arrayPush(found, onlyTexts ? groupText(0) : matchResult(pattern));
    }
    return found;
  }
  for (let result = regexpExec(regexp, text); !isNull(result); result = regexpExec(regexp, text)) {
    const matched = toStringValue(result[0]);
    arrayPush(found, onlyTexts ? matched : result);
    if (stringLength(matched) === 0) skipEmptyMatch(regexp, text, flags);
  }
  return found;
}

function flagsOf(regexp: value, untouched: boolean): i32 {
  return untouched ? slotOf(regexp, 0).flags : flagsMentioned(flatText(regexp.flags));
}

/** Replaces all matches by a text that has no `$`, without making results. */
function replacePlainly(pattern: Pattern, text: value, flags: i32, replacement: value): value {
  if (!findNextMatch(pattern, text, flags, true)) return text;
  const out = newBuilder();
  let done: i32 = 0;
  do {
    appendSlice(out, text, done, groupStart(0));
    appendString(out, replacement);
    done = groupEnd(0);
  } while (findNextMatch(pattern, text, flags, false));
  appendSlice(out, text, done, stringLength(text));
  return finishBuilder(out);
}

/** Replaces the matches of a list of results, by a function or by a flat template. */
function replaceResults(results: value, text: value, replacement: value): value {
  const out = newBuilder();
  let done: i32 = 0;
  for (let i: i32 = 0; i < denseLength(results); i++) {
    const result = elementAt(results, i);
    const count = lengthOf(result);
    const captures = newArray(toI32(clampTo(count, MAX_GROUPS)) + 3);
    arrayPush(captures, toStringValue(result[0]));
    const position = toI32(clampTo(toInteger(result.index), stringLength(text)));
    for (let group: i32 = 1; toF64(group) < count; group++) {
      const capture = result[group];
      arrayPush(captures, isUndefined(capture) ? capture : toStringValue(capture));
    }
    const groups = result.groups;
    // A replaced `exec` may go backward. Such a match is worked out, and then left out.
    const target = position >= done ? out : newBuilder();
    appendSlice(target, text, done, position);
    if (position >= done) done = position + stringLength(elementAt(captures, 0));
    if (isString(replacement)) {
      appendSubstitution(
        target,
        replacement,
        text,
        position,
        captures,
        isUndefined(groups) ? groups : toObject(groups),
      );
      continue;
    }
    arrayPush(captures, position);
    arrayPush(captures, text);
    if (!isUndefined(groups)) arrayPush(captures, groups);
    appendString(target, toStringValue(apply(replacement, undefined, captures)));
  }
  appendSlice(out, text, done, stringLength(text));
  return finishBuilder(out);
}

/** Splits at an untouched RegExp, which can search ahead where the language tries each position in turn. */
function splitPlainly(pattern: Pattern, text: value, limit: f64): value {
  const flags: i32 = pattern.flags & ~FLAG_STICKY;
  const length = stringLength(text);
  const parts = newArray(0);
  if (length === 0) return findMatch(pattern, text, 0, flags) ? parts : [text];
  let done: i32 = 0;
  for (let at: i32 = 0; at < length && findMatch(pattern, text, at, flags) && groupStart(0) < length; ) {
    if (groupEnd(0) === done) {
      at = toI32(nextIndex(text, at, flags));
      continue;
    }
    for (let group: i32 = 0; group < lastGroupCount; group++) {
      arrayPush(parts, group === 0 ? substring(text, done, groupStart(0)) : groupText(group));
      if (arrayLength(parts) === limit) return parts;
    }
    done = groupEnd(0);
    at = done;
  }
  arrayPush(parts, textFrom(text, done));
  return parts;
}

function splitBySticky(splitter: value, text: value, flags: i32, limit: f64): value {
  const length = stringLength(text);
  const parts = newArray(0);
  if (length === 0) return isNull(regexpExec(splitter, text)) ? [text] : parts;
  let done: i32 = 0;
  for (let at: i32 = 0; at < length; ) {
    splitter.lastIndex = at;
    const result = regexpExec(splitter, text);
    const end: i32 = isNull(result) ? done : toI32(clampTo(toLength(splitter.lastIndex), length));
    if (end === done) {
      at = toI32(nextIndex(text, at, flags));
      continue;
    }
    arrayPush(parts, substring(text, done, at));
    const count: f64 = arrayLength(parts) < limit ? lengthOf(result) : 0;
    for (let group: f64 = 1; group < count && arrayLength(parts) < limit; group++) arrayPush(parts, result[group]);
    if (arrayLength(parts) === limit) return parts;
    done = end;
    at = end;
  }
  arrayPush(parts, textFrom(text, done));
  return parts;
}

// The slots of what `matchAll` gives. The RegExp is undefined once it is done.
const MATCHES_REGEXP = 0;
const MATCHES_TEXT = 1;
const MATCHES_FLAGS = 2;

const matchesPrototype: value = newPrototype(iteratorPrototype);
defineMethods(matchesPrototype, {
  next(): value {
    checkReceiver(this, KIND_REGEXP_ITERATOR, "%RegExpStringIterator%.prototype.next");
    const regexp = slotOf(this, MATCHES_REGEXP);
    const text = slotOf(this, MATCHES_TEXT);
    const flags: i32 = slotOf(this, MATCHES_FLAGS);
    const result = isUndefined(regexp) ? null : regexpExec(regexp, text);
    if (isNull(result) || (flags & FLAG_GLOBAL) === 0) setSlot(this, MATCHES_REGEXP, undefined);
    else if (stringLength(toStringValue(result[0])) === 0) skipEmptyMatch(regexp, text, flags);
    return stepResult(result ?? hole);
  },
});
defineTag(matchesPrototype, "RegExp String Iterator");

defineMethods(regexpPrototype, {
  [symMatch](subject: value): value {
    requireObjectReceiver(this, "@@match");
    const text = flatText(subject);
    const untouched = isUntouchedRegExp(this);
    const flags = flagsOf(this, untouched);
    if ((flags & FLAG_GLOBAL) === 0) return regexpExec(this, text);
    const texts = allMatches(this, text, flags, untouched, true);
    return denseLength(texts) === 0 ? null : texts;
  },
  [symMatchAll](subject: value): value {
    requireObjectReceiver(this, "@@matchAll");
    const text = flatText(subject);
    const maker = speciesConstructor(this, regexpConstructor);
    const letters = flatText(this.flags);
    const matcher = new maker(this, letters);
    matcher.lastIndex = toLength(this.lastIndex);
    const matches = newInstance(KIND_REGEXP_ITERATOR, matchesPrototype, 3);
    setSlot(matches, MATCHES_REGEXP, matcher);
    setSlot(matches, MATCHES_TEXT, text);
    setSlot(matches, MATCHES_FLAGS, flagsMentioned(letters));
    return matches;
  },
  [symReplace](subject: value, given: value): value {
    requireObjectReceiver(this, "@@replace");
    const text = flatText(subject);
    const replacement = isCallable(given) ? given : flatText(given);
    const untouched = isUntouchedRegExp(this);
    const flags = flagsOf(this, untouched);
    if ((flags & FLAG_GLOBAL) === 0) {
      const result = regexpExec(this, text);
      return isNull(result) ? text : replaceResults([result], text, replacement);
    }
    if (untouched && isString(replacement) && !holdsUnit(replacement, 36)) {
      this.lastIndex = 0;
      return replacePlainly(slotOf(this, 0), text, flags, replacement);
    }
    const results = allMatches(this, text, flags, untouched, false);
    return denseLength(results) === 0 ? text : replaceResults(results, text, replacement);
  },
  [symSearch](subject: value): value {
    requireObjectReceiver(this, "@@search");
    const text = flatText(subject);
    const before = this.lastIndex;
    if (!sameBits(before, 0)) this.lastIndex = 0;
    const result = regexpExec(this, text);
    if (!sameValue(this.lastIndex, before)) this.lastIndex = before;
    return isNull(result) ? -1 : result.index;
  },
  [symSplit](subject: value, most: value): value {
    requireObjectReceiver(this, "@@split");
    const text = flatText(subject);
    if (!isObject(most) && isUntouchedRegExp(this)) {
      return splitLimit(most) === 0 ? [] : splitPlainly(slotOf(this, 0), text, splitLimit(most));
    }
    const maker = speciesConstructor(this, regexpConstructor);
    const letters = flatText(this.flags);
    const splitter = new maker(this, holdsText(letters, "y") ? letters : concat(letters, "y"));
    const limit = splitLimit(most);
    return limit === 0 ? [] : splitBySticky(splitter, text, flagsMentioned(letters), limit);
  },
});

for (const key of [...flagProperties, "flags", "exec", "constructor", symMatch]) relyOn(regexpPrototype, key);
relyOn(regexpConstructor, symSpecies);
prototypeShape = shapeOf(regexpPrototype);
constructorShape = shapeOf(regexpConstructor);

/** Hands a string to a pattern's own method, or else to that of a RegExp made from the pattern. */
function askPattern(self: value, pattern: value, symbol: value, name: value, flags: value): value {
  const method = patternMethod(self, pattern, symbol, name);
  if (!isUndefined(method)) return call1(method, pattern, self);
  const text = flatText(self);
  const regexp = newRegExp(regexpShape, patternFrom(pattern, flags));
  return call1(regexp[symbol], regexp, text);
}

/** matchAll and replaceAll take a RegExp only if it has the flag g. */
function requireGlobal(self: value, pattern: value, method: value): void {
  if (isNullish(self) || !actsAsRegExp(pattern)) return;
  const flags = pattern.flags;
  if (isNullish(flags))
    throwTypeError(`The .flags property of the argument to String.prototype.${method} cannot be null or undefined`);
  if (holdsText(toStringValue(flags), "g")) return;
  throwTypeError(`String.prototype.${method} called with a non-global RegExp argument`);
}

defineMethods(stringPrototype, {
  match(pattern: value): value {
    return askPattern(this, pattern, symMatch, "match", "");
  },
  matchAll(pattern: value): value {
    requireGlobal(this, pattern, "matchAll");
    return askPattern(this, pattern, symMatchAll, "matchAll", "g");
  },
  replaceAll(pattern: value, replacement: value): value {
    requireGlobal(this, pattern, "replaceAll");
    return replaceMatches(this, pattern, replacement, true);
  },
  search(pattern: value): value {
    return askPattern(this, pattern, symSearch, "search", "");
  },
});
