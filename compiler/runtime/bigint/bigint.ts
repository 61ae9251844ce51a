// BigInts to and from numbers and text, and the BigInt function.

/** The nearest double. @upcall */
function bigintToNumber(n: value): f64 {
  const dropped = maxI32(0, bitLength(n) - 62);
  // Of the bits that are dropped, rounding needs to know only whether there are any.
  const top = bitsFrom(n, dropped) | (bitsFrom(n, dropped + 32) << 32) | toI64(toI32(hasBitsBelow(n, dropped)));
  const size = toF64(top) * twoTo(minI32(dropped, 1000));
  return isNegative(n) ? -size : size;
}

/** The number must be whole. */
function bigintOfNumber(x: f64): value {
  if (abs(x) < FITS_I64) return bigintOfI64(toI64(x), true);
  const power = (highMagnitude(x) >> 20) - 1075;
  return shiftBigInt(bigintOfI64(toI64(x / twoTo(power)), true), power);
}

/** The BigInt that a flat string spells, or undefined. */
function parseBigInt(given: value): value {
  const text = trimText(given, true, true);
  const prefixed = prefixRadix(text, 0);
  const radix: i32 = prefixed === 0 ? 10 : prefixed;
  let at: i32 = prefixed === 0 ? toI32(holdsUnit("+-", peekUnit(text, 0))) : 2;
  if (at > 0 && at === stringLength(text)) return undefined;
  const n = newLimbs((stringLength(text) >> 3) + 1);
  let used: i32 = 0;
  while (at < stringLength(text)) {
    // Take as many digits as fit in a limb, and then multiply and add once.
    let carry: i64 = 0;
    let scale: i64 = 1;
    for (; at < stringLength(text) && scale * radix <= LIMB_MASK; at++) {
      if (digitValue(unitAt(text, at)) >= radix) return undefined;
      carry = carry * radix + digitValue(unitAt(text, at));
      scale *= radix;
    }
    for (let i: i32 = 0; i < used; i++) {
      carry += limbAt(n, i) * scale;
      setLimb(n, i, carry);
      carry >>>= 32;
    }
    if (carry !== 0) setLimb(n, used++, carry);
  }
  return finishBigInt(n, peekUnit(text, 0) === 45);
}

/** @upcall */
function bigintToString(n: value, radix: i32): value {
  if (limbCount(n) === 0) return "0";
  const bitsPerDigit = 31 - leadingZeros(radix);
  const room = bitLength(n) / bitsPerDigit + 34;
  checkStringLength(room);
  const text = newString(room);
  let at = room;
  const digits = "0123456789abcdefghijklmnopqrstuvwxyz";
  if (radix === 1 << bitsPerDigit) {
    for (let bit: i32 = 0; bit < bitLength(n); bit += bitsPerDigit) {
      setUnit(text, --at, unitAt(digits, toI32(bitsFrom(n, bit)) & (radix - 1)));
    }
  } else {
    let scale: i64 = radix;
    while (scale * radix <= LIMB_MASK) scale *= radix;
    const rest = shiftedLimbs(n, 0, limbCount(n));
    for (let count = limbCount(n); count > 0; count -= toI32(limbAt(rest, count - 1) === 0)) {
      let part = divideLimbs(rest, count, scale);
      for (let left = scale; left > 1; left /= radix) {
        setUnit(text, --at, unitAt(digits, toI32(part % radix)));
        part /= radix;
      }
    }
    while (unitAt(text, at) === 48) at++;
  }
  if (isNegative(n)) setUnit(text, --at, 45);
  return substring(text, at, room);
}

function toBigInt(v: value): value {
  const primitive = toPrimitive(v, "number");
  if (isBigInt(primitive)) return primitive;
  if (isBoolean(primitive)) return bigintOfI64(address(primitive), false);
  const n = isString(primitive) ? parseBigInt(flatten(primitive)) : undefined;
  if (!isUndefined(n)) return n;
  throwError(
    isString(primitive) ? syntaxErrorPrototype : typeErrorPrototype,
    `Cannot convert ${describe(primitive)} to a BigInt`,
  );
}

/** The values of the program's literals, by their digits. */
let literalBigInts: value = newTable(2, 0);

function opBigInt(digits: value): value {
  const text = flatText(digits);
  const known = findEntry(literalBigInts, text);
  if (known !== 0) return loadValue(known, ENTRY_VALUE);
  const n = toBigInt(text);
  literalBigInts = addEntry(literalBigInts, text, n, 0);
  return n;
}

/** A size or a position, or -1 if it is out of range. */
function toIndex(v: value): f64 {
  const index = toInteger(v);
  return index < 0 || index > LARGEST_SAFE ? -1 : index;
}

function wrapToBits(width: value, v: value, signed: boolean): value {
  const bits = toIndex(width);
  if (bits < 0) throwRangeError("Invalid value: not (convertible to) a safe integer");
  return wrapBigInt(toBigInt(v), bits, signed);
}

const bigintConstructor: value = defineConstructor(
  "BigInt",
  function (v: value): value {
    if (!isUndefined(new.target)) throwTypeError("BigInt is not a constructor");
    const primitive = toPrimitive(v, "number");
    if (!isNumber(primitive)) return toBigInt(primitive);
    if (isWholeNumber(primitive)) return bigintOfNumber(asNumber(primitive));
    throwRangeError(`The number ${primitive} cannot be converted to a BigInt because it is not an integer`);
  },
  bigintPrototype,
);

defineMethods(bigintConstructor, {
  asUintN: (width: value, v: value) => wrapToBits(width, v, false),
  asIntN: (width: value, v: value) => wrapToBits(width, v, true),
});

defineMethods(bigintPrototype, {
  toLocaleString(locale: value = undefined, options: value = undefined): value {
    return localeNumberText(thisPrimitive(this, KIND_BIG_INT, "BigInt", "toLocaleString"), locale, options);
  },
  toString(base: value = 10): value {
    const n = thisPrimitive(this, KIND_BIG_INT, "BigInt", "toString");
    const radix = toInteger(base);
    if (radix < 2 || radix > 36) throwRangeError("toString() radix argument must be between 2 and 36");
    return bigintToString(n, toI32(radix));
  },
  valueOf(): value {
    return thisPrimitive(this, KIND_BIG_INT, "BigInt", "valueOf");
  },
});
defineTag(bigintPrototype, "BigInt");

defineValues(processObject.hrtime, { bigint: () => bigintOfNumber(floor(readClock() * 1e6)) }, PLAIN);
