// String's methods that look for another string.

/** The string to look for, where the standard forbids a regular expression or an object that claims to be one. */
function plainPattern(pattern: value, method: value): value {
  if (isObject(pattern) && pattern[symMatch]) {
    throwTypeError(`First argument to String.prototype.${method} must not be a regular expression`);
  }
  return flatText(pattern);
}

/** The method by which a pattern object does the work itself, or undefined. */
function patternMethod(self: value, pattern: value, symbol: value, method: value): value {
  if (isNullish(self)) thisText(self, method);
  return isObject(pattern) ? getMethod(pattern, symbol) : undefined;
}

/** Appends a replacement with its `$` codes filled in for the match between two positions. */
function appendSubstitution(out: value, template: value, text: value, from: i32, to: i32): void {
  for (let i: i32 = 0; i < stringLength(template); i++) {
    const code: i32 = unitAt(template, i) === 36 ? positionOfUnit("$&`'", peekUnit(template, i + 1)) : -1;
    if (code <= 0) appendUnit(out, unitAt(template, i));
    else if (code === 1) appendString(out, substring(text, from, to));
    else appendString(out, code === 2 ? substring(text, 0, from) : textFrom(text, to));
    if (code >= 0) i++;
  }
}

function replaceMatches(self: value, pattern: value, replacement: value, all: boolean): value {
  const method = patternMethod(self, pattern, symReplace, all ? "replaceAll" : "replace");
  if (!isUndefined(method)) return call2(method, pattern, self, replacement);
  const text = flatText(self);
  const wanted = flatText(pattern);
  const template = isCallable(replacement) ? undefined : flatText(replacement);
  const out = newBuilder();
  let done: i32 = 0;
  let at: i32 = findText(text, wanted, 0);
  if (at < 0) return text;
  while (at >= 0) {
    appendString(out, substring(text, done, at));
    done = at + stringLength(wanted);
    if (isUndefined(template)) appendString(out, toStringValue(call3(replacement, undefined, wanted, at, text)));
    else appendSubstitution(out, template, text, at, done);
    at = all ? findText(text, wanted, maxI32(done, at + 1)) : -1;
  }
  appendString(out, textFrom(text, done));
  return finishBuilder(out);
}

defineMethods(stringPrototype, {
  endsWith(pattern: value, end: value = undefined): value {
    const text = thisText(this, "endsWith");
    const part = plainPattern(pattern, "endsWith");
    return matchesAt(text, part, clampedPosition(text, end, stringLength(text)) - stringLength(part));
  },
  includes(pattern: value, start: value = undefined): value {
    const text = thisText(this, "includes");
    return findText(text, plainPattern(pattern, "includes"), clampedPosition(text, start, 0)) >= 0;
  },
  indexOf(pattern: value, start: value = undefined): value {
    const text = thisText(this, "indexOf");
    return findText(text, flatText(pattern), clampedPosition(text, start, 0));
  },
  lastIndexOf(pattern: value, start: value = undefined): value {
    const text = thisText(this, "lastIndexOf");
    const part = flatText(pattern);
    const position = toNumber(start);
    let at: i32 = clampedPosition(text, isNaNFloat(position) ? undefined : position, stringLength(text));
    while (at >= 0 && !matchesAt(text, part, at)) at--;
    return at;
  },
  replace(pattern: value, replacement: value): value {
    return replaceMatches(this, pattern, replacement, false);
  },
  replaceAll(pattern: value, replacement: value): value {
    if (!isNullish(this) && isObject(pattern) && pattern[symMatch] && !holdsText(`${pattern.flags}`, "g")) {
      throwTypeError("replaceAll must be called with a global RegExp");
    }
    return replaceMatches(this, pattern, replacement, true);
  },
  split(separator: value, limit: value): value {
    const method = patternMethod(this, separator, symSplit, "split");
    if (!isUndefined(method)) return call2(method, separator, this, limit);
    const text = flatText(this);
    const count: f64 = isUndefined(limit) ? F64_INFINITY : unsignedToF64(opToInt32(limit));
    if (isUndefined(separator)) return count === 0 ? [] : [text];
    return splitText(text, flatText(separator), count);
  },
  startsWith(pattern: value, start: value = undefined): value {
    const text = thisText(this, "startsWith");
    return matchesAt(text, plainPattern(pattern, "startsWith"), clampedPosition(text, start, 0));
  },
});
