// String's methods that look for another string.

/** Whether a value is a RegExp or claims to be one. */
function actsAsRegExp(v: value): boolean {
  if (!isObject(v)) return false;
  const claim = v[symMatch];
  return isUndefined(claim) ? kindOf(v) === KIND_REGEXP : opTruthy(claim);
}

/** The string to look for, where the standard forbids a regular expression or an object that claims to be one. */
function plainPattern(pattern: value, method: value): value {
  if (actsAsRegExp(pattern)) {
    throwTypeError(`First argument to String.prototype.${method} must not be a regular expression`);
  }
  return flatText(pattern);
}

/** The method by which a pattern object does the work itself, or undefined. */
function patternMethod(self: value, pattern: value, symbol: value, method: value): value {
  if (isNullish(self)) thisText(self, method);
  return isObject(pattern) ? getMethod(pattern, symbol) : undefined;
}

/**
 * Appends a replacement with its `$` codes filled in. `captures` has the text of the match at a
 * position and then those of its groups, and `named` is an object or undefined.
 */
function appendSubstitution(
  out: value,
  template: value,
  text: value,
  position: i32,
  captures: value,
  named: value,
): void {
  const matched = elementAt(captures, 0);
  for (let i: i32 = 0; i < stringLength(template); i++) {
    const next: i32 = unitAt(template, i) === 36 ? peekUnit(template, i + 1) : -1;
    let group: i32 = isDigitUnit(next) ? next - 48 : 0;
    let last = i + 1;
    if (isDigitUnit(next) && isDigitUnit(peekUnit(template, i + 2))) {
      const longer = 10 * group + unitAt(template, i + 2) - 48;
      if (longer < denseLength(captures)) {
        group = longer;
        last++;
      }
    }
    if (next === 60 && !isUndefined(named)) last = findText(template, ">", i);

    if (next === 36) appendUnit(out, 36);
    else if (next === 38) appendString(out, matched);
    else if (next === 96) appendSlice(out, text, 0, position);
    else if (next === 39) appendSlice(out, text, position + stringLength(matched), stringLength(text));
    else if (group > 0 && group < denseLength(captures)) appendString(out, elementAt(captures, group) ?? "");
    else if (next === 60 && last > i + 1) {
      const capture = named[substring(template, i + 2, last)];
      if (!isUndefined(capture)) appendString(out, toStringValue(capture));
    } else {
      appendUnit(out, unitAt(template, i));
      continue;
    }
    i = last;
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
  const captures = [wanted];
  while (at >= 0) {
    appendSlice(out, text, done, at);
    done = at + stringLength(wanted);
    if (isUndefined(template)) appendString(out, toStringValue(call3(replacement, undefined, wanted, at, text)));
    else appendSubstitution(out, template, text, at, captures, undefined);
    at = all ? findText(text, wanted, maxI32(done, at + 1)) : -1;
  }
  appendString(out, textFrom(text, done));
  return finishBuilder(out);
}

function splitLimit(limit: value): f64 {
  return isUndefined(limit) ? F64_INFINITY : unsignedToF64(opToInt32(limit));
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
  split(separator: value, limit: value): value {
    const method = patternMethod(this, separator, symSplit, "split");
    if (!isUndefined(method)) return call2(method, separator, this, limit);
    const text = flatText(this);
    const count = splitLimit(limit);
    if (isUndefined(separator)) return count === 0 ? [] : [text];
    return splitText(text, flatText(separator), count);
  },
  startsWith(pattern: value, start: value = undefined): value {
    const text = thisText(this, "startsWith");
    return matchesAt(text, plainPattern(pattern, "startsWith"), clampedPosition(text, start, 0));
  },
});
