// The instructions that a program gets for `a[i]` and `a.length` if it mentions a typed array. They
// mean what the plain ones do, but have typed arrays on their fast path, which would slow other programs.

/** @inline */
function opGetTyped(v: value, key: value): value {
  const x = asNumber(key);
  const index = toI32(x);
  if (toF64(index) !== x) return getKeySlowly(v, key);
  return hasQuickElement(v, index) ? quickElement(v, index) : opGetIndex(v, index);
}

/** @inline */
function opSetTyped(target: value, key: value, v: value, strict: boolean): void {
  const x = asNumber(key);
  const index = toI32(x);
  if (toF64(index) !== x) setKeySlowly(target, key, v, strict);
  else if (hasQuickElement(target, index) && isNumber(v)) setQuickElement(target, index, asNumber(v));
  else assignIndex(target, index, v, strict);
}

const lengthAccessor: value = ownWord(typedPrototype, "length");

/** The site remembers a shape that inherits the built-in getter, and where that getter was found. @inline */
function opLengthTyped(v: value, site: ptr): value {
  if (!hasKind(v, KIND_TYPED_ARRAY)) return opLength(v, site);
  const known = shapeOf(v) === loadI32(site, SITE_SHAPE) && loadI32(site, SITE_EXTRA) === PLACE_GETTER;
  if (known && isLengthAccessor(loadI32(site, SITE_OFFSET)) && hasQuickElement(v, 0)) return loadI32(v, VIEW_QUICK);
  return readTypedLength(v, site);
}

/** @inline */
function isLengthAccessor(word: ptr): boolean {
  return sameBits(loadValue(word, 0), lengthAccessor);
}

/** @cold */
function readTypedLength(array: value, site: ptr): value {
  if (inheritedFlags(array, "length") < 0 || !isLengthAccessor(foundAt)) return getProperty(array, "length");
  if (watchPrototypes(array)) fillSite(site, shapeOf(array), foundAt, PLACE_GETTER);
  return typedLength(array);
}
