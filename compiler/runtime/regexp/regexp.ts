// The RegExp constructor, its statics, and the members of its prototype that have names.

const regexpConstructor: value = defineConstructor(
  "RegExp",
  function (given: value, flagsGiven: value): value {
    const acts = actsAsRegExp(given);
    const keepsFlags = isUndefined(flagsGiven);
    if (isUndefined(new.target) && acts && keepsFlags && given.constructor === regexpConstructor) return given;
    let source = given;
    let flags = flagsGiven;
    if (hasKind(given, KIND_REGEXP)) {
      source = slotOf(given, 0).source;
      if (keepsFlags) flags = flagsText(slotOf(given, 0).flags);
    } else if (acts) {
      source = given.source;
      if (keepsFlags) flags = given.flags;
    }
    const shape = regexpShapeFor(prototypeFor(new.target, regexpPrototype));
    return newRegExp(shape, patternFrom(source, flags));
  },
  regexpPrototype,
);

function lastGroupText(group: i32): value {
  return (group < lastGroupCount ? groupText(group) : undefined) ?? "";
}

/** Defines RegExp.$1 or the like under each of its names. Only `input` can be set. */
function defineLegacyStatic(names: value, read: value): void {
  for (const name of splitText(names, " ", F64_INFINITY)) {
    const get = (): value => read();
    const set = (v: value): void => {
      if (names === "input $_") lastInput = toStringValue(v);
    };
    setFunctionName(get, `get ${name}`);
    setFunctionName(set, `set ${name}`);
    defineAccessor(regexpConstructor, toKey(name), get, set, CONFIGURABLE);
  }
}

defineLegacyStatic("input $_", () => lastInput);
defineLegacyStatic("lastMatch $&", () => lastGroupText(0));
defineLegacyStatic("lastParen $+", () => lastGroupText(maxI32(1, lastGroupCount - 1)));
defineLegacyStatic("leftContext $`", () => substring(lastSubject, 0, groupStart(0)));
defineLegacyStatic("rightContext $'", () => textFrom(lastSubject, groupEnd(0)));
for (let group = 1; group <= 9; group++) defineLegacyStatic(`$${group}`, () => lastGroupText(group));

function escapedCharacter(code: i32, first: boolean): value {
  if (holdsUnit("^$\\.*+?()[]{}|/", code)) return `\\${unitString(code)}`;
  if (unsignedLess(code - 9, 5)) return `\\${unitString(unitAt("tnvfr", code - 9))}`;
  // A first letter or digit could join an escape that stands before it.
  const unsafe = (first && digitValue(code) < 36) || holdsUnit(",-=<>#&!%:;@~'`\"", code);
  if (!unsafe && !isSpaceUnit(code) && !isSurrogateCode(code)) return undefined;
  return code > 255 ? `\\u${hexText(code, 4, false)}` : `\\x${hexText(code, 2, false)}`;
}

defineMethods(regexpConstructor, {
  escape(given: value): value {
    if (!isString(given)) throwTypeError("input argument must be a string");
    const text = flatten(given);
    const out = newBuilder();
    for (let at: i32 = 0; at < stringLength(text); at = afterCodePoint(text, at)) {
      const escaped = escapedCharacter(peekCodePoint(text, at), at === 0);
      if (isUndefined(escaped)) appendCodePoint(out, peekCodePoint(text, at));
      else appendString(out, escaped);
    }
    return finishBuilder(out);
  },
});
defineSpecies(regexpConstructor);

/** A source as it would stand in a literal. */
function escapedSource(source: value): value {
  if (stringLength(source) === 0) return "(?:)";
  const out = newBuilder();
  let inClass = false;
  let escaped = false;
  for (let i: i32 = 0; i < stringLength(source); i++) {
    const unit = unitAt(source, i);
    const lineBreak = positionOfUnit("\n\r\u2028\u2029", unit);
    if (!escaped && (lineBreak >= 0 || (unit === 47 && !inClass))) appendUnit(out, 92);
    if (lineBreak < 0) appendUnit(out, unit);
    else appendString(out, elementAt(["n", "r", "u2028", "u2029"], lineBreak));
    if (!escaped && (unit === 91 || unit === 93)) inClass = unit === 91;
    escaped = !escaped && unit === 92;
  }
  return finishBuilder(out);
}

/** The pattern behind a getter's receiver, or undefined for RegExp.prototype itself. */
function thisPattern(self: value, getter: value): value {
  if (hasKind(self, KIND_REGEXP)) return slotOf(self, 0);
  if (sameBits(self, regexpPrototype)) return undefined;
  const what = isObject(self) || getter !== "flags" ? "non-RegExp object" : `non-object ${describe(self)}`;
  throwTypeError(`RegExp.prototype.${getter} getter called on ${what}`);
}

/** The properties that stand for the flags, in the order of their bits. */
const flagProperties: value = [
  "hasIndices",
  "global",
  "ignoreCase",
  "multiline",
  "dotAll",
  "unicode",
  "unicodeSets",
  "sticky",
];

function requireObjectReceiver(self: value, method: value): void {
  if (!isObject(self)) throwIncompatible(self, `RegExp.prototype.${method}`);
}

/** @upcall */
function regexpToString(regexp: value): value {
  return `/${regexp.source}/${regexp.flags}`;
}

defineMethods(regexpPrototype, {
  exec(subject: value): value {
    checkReceiver(this, KIND_REGEXP, "RegExp.prototype.exec");
    return builtinExec(this, flatText(subject));
  },
  get flags(): value {
    if (!isObject(this)) thisPattern(this, "flags");
    if (isUntouchedRegExp(this)) return flagsText(slotOf(this, 0).flags);
    let flags: i32 = 0;
    for (let i: i32 = 0; i < 8; i++) if (this[elementAt(flagProperties, i)]) flags |= 1 << i;
    return flagsText(flags);
  },
  get source(): value {
    return escapedSource(thisPattern(this, "source")?.source ?? "");
  },
  compile(source: value, flags: value): value {
    checkReceiver(this, KIND_REGEXP, "RegExp.prototype.compile");
    const copied = hasKind(source, KIND_REGEXP);
    if (copied && !isUndefined(flags)) throwTypeError("Cannot supply flags when constructing one RegExp from another");
    const pattern = copied ? slotOf(source, 0) : patternFrom(source, flags);
    setSlot(this, 0, pattern);
    this.lastIndex = 0;
    return this;
  },
  toString(): value {
    requireObjectReceiver(this, "toString");
    return regexpToString(this);
  },
  test(subject: value): value {
    requireObjectReceiver(this, "test");
    const text = flatText(subject);
    const exec = this.exec;
    if (sameBits(exec, originalExec) && kindOf(this) === KIND_REGEXP) return advanceRegExp(this, text);
    return !isNull(execWith(exec, this, text));
  },
});

const originalExec: value = regexpPrototype.exec;

for (let bit = 0; bit < 8; bit++) {
  const name = flagProperties[bit];
  defineMethods(regexpPrototype, {
    get [name](): value {
      const pattern = thisPattern(this, name);
      return pattern && (pattern.flags & (1 << bit)) !== 0;
    },
  });
}
