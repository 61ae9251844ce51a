// The operators on BigInts, by the methods of school.

/** The sum of one BigInt and the magnitude of another, which is given a sign. */
function addBigInts(a: value, b: value, negative: boolean): value {
  const swapped = compareMagnitudes(a, b) < 0;
  const large = swapped ? b : a;
  const small = swapped ? a : b;
  const sign: i64 = isNegative(a) === negative ? 1 : -1;
  const count = limbCount(large);
  const sum = newLimbs(count + 1);
  let carry: i64 = 0;
  for (let i: i32 = 0; i < count; i++) {
    carry += limbAt(large, i) + sign * limbOrZero(small, i);
    setLimb(sum, i, carry);
    carry >>= 32;
  }
  setLimb(sum, count, carry);
  return finishBigInt(sum, swapped ? negative : isNegative(a));
}

function stepBigInt(n: value, down: boolean): value {
  return addBigInts(n, bigintOfI64(1, false), down);
}

function multiplyBigInts(a: value, b: value): value {
  const long = limbCount(a) < limbCount(b) ? b : a;
  const short = limbCount(a) < limbCount(b) ? a : b;
  const product = newLimbs(limbCount(a) + limbCount(b));
  for (let i: i32 = 0; i < limbCount(short); i++) {
    if (limbAt(short, i) !== 0) addProduct(product, i, long, limbAt(short, i));
  }
  return finishBigInt(product, isNegative(a) !== isNegative(b));
}

/** Long division, as in Knuth's algorithm D (The Art of Computer Programming, 4.3.1). */
function divideBigInts(a: value, b: value, wantsRest: boolean): value {
  const length = limbCount(b);
  if (length === 0) throwRangeError("Division by zero");
  if (compareMagnitudes(a, b) < 0) return wantsRest ? a : bigintOfI64(0, false);
  const negative = isNegative(a) !== (isNegative(b) && !wantsRest);
  if (length === 1) {
    const limbs = shiftedLimbs(a, 0, limbCount(a));
    const left = divideLimbs(limbs, limbCount(a), limbAt(b, 0));
    return wantsRest ? bigintOfI64(negative ? -left : left, true) : finishBigInt(limbs, negative);
  }
  // With the divisor's top bit set, a guess from the top limbs is never too small, and at most 2 too large.
  const shift = 32 * length - bitLength(b);
  const divisor = shiftedLimbs(b, shift, length);
  const rest = shiftedLimbs(a, shift, limbCount(a) + 1);
  const quotient = newLimbs(limbCount(a) - length + 1);
  for (let i = limbCount(a) - length; i >= 0; i--) {
    let top = limbAt(rest, i + length);
    let guess = unsignedDiv((top << 32) | limbAt(rest, i + length - 1), limbAt(divisor, length - 1));
    if (guess > LIMB_MASK) guess = LIMB_MASK;
    top -= subtractProduct(rest, i, divisor, guess);
    for (; top < 0; guess--) {
      addProduct(rest, i, divisor, 1);
      top += limbAt(rest, i + length);
    }
    setLimb(rest, i + length, 0);
    setLimb(quotient, i, guess);
  }
  return finishBigInt(wantsRest ? shiftedLimbs(rest, -shift, length) : quotient, negative);
}

function raiseBigInt(base: value, exponent: value): value {
  if (isNegative(exponent)) throwRangeError("Exponent must be positive");
  // The powers of 0, 1 and -1 stay small whatever the exponent.
  if (bitLength(base) > 1) checkBigIntBits(toF64(bitLength(base) - 1) * bigintToNumber(exponent) + 1);
  let power = bigintOfI64(1, false);
  for (let bit = bitLength(exponent) - 1; bit >= 0; bit--) {
    power = multiplyBigInts(power, power);
    if ((bitsFrom(exponent, bit) & 1) !== 0) power = multiplyBigInts(power, base);
  }
  return power;
}

/** Multiplies by a power of two. A negative power rounds down. */
function shiftBigInt(n: value, power: f64): value {
  if (limbCount(n) === 0) return n;
  checkBigIntBits(power + bitLength(n));
  const shift: i32 = power < -bitLength(n) ? -bitLength(n) : toI32(power);
  const shifted = finishBigInt(shiftedLimbs(n, shift, (bitLength(n) + shift + 31) >> 5), isNegative(n));
  return shift < 0 && isNegative(n) && hasBitsBelow(n, -shift) ? stepBigInt(shifted, true) : shifted;
}

/** Takes limbs to their two's complement, or back. */
function negateLimbs(n: value): void {
  let carry: i64 = 0;
  for (let i: i32 = 0; i < limbCount(n); i++) {
    carry -= limbAt(n, i);
    setLimb(n, i, carry);
    carry >>= 32;
  }
}

/** The low limbs of a BigInt in two's complement. */
function complementLimbs(n: value, count: i32): value {
  const limbs = newLimbs(count);
  memCopy(unitsOf(limbs), unitsOf(n), minI32(count, limbCount(n)) << 2);
  if (isNegative(n)) negateLimbs(limbs);
  return limbs;
}

/** The BigInt of limbs in two's complement. */
function finishComplement(limbs: value): value {
  const negative = toI32(limbAt(limbs, limbCount(limbs) - 1)) < 0;
  if (negative) negateLimbs(limbs);
  return finishBigInt(limbs, negative);
}

function combineBits(operator: i32, a: value, b: value): value {
  const count = maxI32(limbCount(a), limbCount(b)) + 1;
  const result = complementLimbs(a, count);
  const other = isNegative(b) ? complementLimbs(b, count) : b;
  for (let i: i32 = 0; i < count; i++) {
    const x = limbAt(result, i);
    const y = limbOrZero(other, i);
    setLimb(result, i, operator === OPERATOR_AND ? x & y : operator === OPERATOR_OR ? x | y : x ^ y);
  }
  return finishComplement(result);
}

/** BigInt.asIntN and asUintN. */
function wrapBigInt(n: value, bits: f64, signed: boolean): value {
  if (bits > bitLength(n) && (signed || !isNegative(n))) return n;
  checkBigIntBits(bits);
  const top = toI32(bits) >> 5;
  const limbs = complementLimbs(n, top + 1);
  const kept = (toI64(1) << toI64(toI32(bits) & 31)) - 1;
  const negative = signed && (bitsFrom(limbs, toI32(bits) - 1) & 1) !== 0;
  setLimb(limbs, top, negative ? limbAt(limbs, top) | ~kept : limbAt(limbs, top) & kept);
  return finishComplement(limbs);
}

/** Applies an operator to BigInts. One that takes one operand ignores the second. @upcall */
function operateOnBigInts(operator: i32, a: value, b: value): value {
  if (operator === OPERATOR_ADD) return addBigInts(a, b, isNegative(b));
  if (operator === OPERATOR_SUB) return addBigInts(a, b, !isNegative(b));
  if (operator === OPERATOR_MUL) return multiplyBigInts(a, b);
  if (operator === OPERATOR_DIV || operator === OPERATOR_REM) return divideBigInts(a, b, operator === OPERATOR_REM);
  if (operator === OPERATOR_POW) return raiseBigInt(a, b);
  if (operator === OPERATOR_INC || operator === OPERATOR_DEC) return stepBigInt(a, operator === OPERATOR_DEC);
  if (operator === OPERATOR_NEG) return withSign(a, !isNegative(a));
  if (operator === OPERATOR_NOT) return addBigInts(bigintOfI64(-1, true), a, !isNegative(a));
  if (operator === OPERATOR_SHL) return shiftBigInt(a, bigintToNumber(b));
  if (operator === OPERATOR_SHR) return shiftBigInt(a, -bigintToNumber(b));
  if (operator === OPERATOR_USHR) throwTypeError("BigInts have no unsigned right shift, use >> instead");
  return combineBits(operator, a, b);
}

/** Below, at or above zero as a BigInt is to another primitive, or NaN if they have no order. @upcall */
function compareBigInt(n: value, primitive: value): f64 {
  let other = isString(primitive) ? parseBigInt(flatten(primitive)) : primitive;
  let fraction: f64 = 0;
  if (!isBigInt(other)) {
    const x = toNumber(other);
    if (!isFiniteFloat(x)) return -x;
    other = bigintOfNumber(floor(x));
    fraction = x - floor(x);
  }
  const order: i32 = isNegative(n) === isNegative(other) ? compareMagnitudes(n, other) : 1;
  if (order === 0) return -fraction;
  return isNegative(n) ? -order : order;
}
