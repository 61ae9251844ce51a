// A BigInt is a sign and a magnitude in 32-bit limbs, least first, of which the last is not zero.
//
// Its cell is that of a flat string: two units to a limb, and one more unit, of zero, if it is negative.
// So BigInts are compared and hashed by the code for strings, and zero is empty and false, as "" is.

const MAX_BIGINT_BITS = 0x4000_0000;
const LIMB_MASK = 0xffff_ffff;

/** @inline */
function limbCount(n: value): i32 {
  return stringLength(n) >> 1;
}

/** @inline */
function isNegative(n: value): boolean {
  return (stringLength(n) & 1) !== 0;
}

/** @inline */
function limbAt(n: value, index: i32): i64 {
  return zeroExtend(loadI32(n, STRING_UNITS + (index << 2)));
}

/** @inline */
function limbOrZero(n: value, index: i32): i64 {
  return unsignedLess(index, limbCount(n)) ? limbAt(n, index) : toI64(0);
}

/** Writes the low half of a number. @inline */
function setLimb(n: value, index: i32, limb: i64): void {
  storeI32(n, STRING_UNITS + (index << 2), toI32(limb));
}

function checkBigIntBits(bits: f64): void {
  if (bits > MAX_BIGINT_BITS) throwRangeError("Maximum BigInt size exceeded");
}

/** Makes limbs of zero, for `finishBigInt`. */
function newLimbs(count: i32): value {
  // The compiler has taken such a program's arithmetic to be on numbers.
  if ((loadI32(PROGRAM_DATA, DESC_FLAGS) & DESC_FLAG_BIG_INTS) === 0) {
    refuse("A BigInt in a program that does not mention BigInt");
  }
  checkBigIntBits(toF64(count - 2) * 32);
  const n = newString(2 * count + 1);
  for (let i: i32 = 0; i < count; i++) setLimb(n, i, 0);
  setUnit(n, 2 * count, 0);
  return makeValue(TAG_BIG_INT, address(n));
}

function finishBigInt(n: value, negative: boolean): value {
  let count = limbCount(n);
  while (count > 0 && limbAt(n, count - 1) === 0) count--;
  storeI32(n, CELL_COUNT, 2 * count + toI32(negative && count > 0));
  return n;
}

function withSign(n: value, negative: boolean): value {
  if (isNegative(n) === negative) return n;
  const copy = newLimbs(limbCount(n));
  memCopy(unitsOf(copy), unitsOf(n), limbCount(n) << 2);
  return finishBigInt(copy, negative);
}

/** @upcall */
function bigintOfI64(bits: i64, signed: boolean): value {
  const negative = signed && bits < 0;
  const magnitude: i64 = negative ? -bits : bits;
  const n = newLimbs(2);
  setLimb(n, 0, magnitude);
  setLimb(n, 1, magnitude >>> 32);
  return finishBigInt(n, negative);
}

/** A BigInt modulo 2 ** 64. */
function bigintToI64(n: value): i64 {
  const magnitude = limbOrZero(n, 0) | (limbOrZero(n, 1) << 32);
  return isNegative(n) ? -magnitude : magnitude;
}

function bitLength(n: value): i32 {
  const count = limbCount(n);
  return count === 0 ? 0 : 32 * count - leadingZeros(toI32(limbAt(n, count - 1)));
}

/** The 32 bits of a magnitude from a position up, which may be negative. @inline */
function bitsFrom(n: value, position: i32): i64 {
  const pair = limbOrZero(n, position >> 5) | (limbOrZero(n, (position >> 5) + 1) << 32);
  return (pair >>> toI64(position & 31)) & LIMB_MASK;
}

function hasBitsBelow(n: value, position: i32): boolean {
  for (let i: i32 = 0; i < minI32(position >> 5, limbCount(n)); i++) if (limbAt(n, i) !== 0) return true;
  return (limbOrZero(n, position >> 5) & ((toI64(1) << toI64(position & 31)) - 1)) !== 0;
}

/** So many limbs of a magnitude times 2 ** shift. They are not finished. */
function shiftedLimbs(n: value, shift: i32, count: i32): value {
  const shifted = newLimbs(count);
  for (let i: i32 = maxI32(0, shift >> 5); i < count; i++) setLimb(shifted, i, bitsFrom(n, 32 * i - shift));
  return shifted;
}

function compareMagnitudes(a: value, b: value): i32 {
  if (limbCount(a) !== limbCount(b)) return limbCount(a) - limbCount(b);
  for (let i = limbCount(a) - 1; i >= 0; i--) {
    if (limbAt(a, i) !== limbAt(b, i)) return limbAt(a, i) < limbAt(b, i) ? -1 : 1;
  }
  return 0;
}

/** Adds a magnitude times a limb to the limbs of `sum` from an index on, and writes the carry after them. */
function addProduct(sum: value, index: i32, n: value, factor: i64): void {
  let to = unitsOf(sum) + (index << 2);
  let carry: i64 = 0;
  const end = unitsOf(n) + (limbCount(n) << 2);
  for (let from = unitsOf(n); from < end; from += 4) {
    carry += zeroExtend(loadI32(from, 0)) * factor + zeroExtend(loadI32(to, 0));
    storeI32(to, 0, toI32(carry));
    carry >>>= 32;
    to += 4;
  }
  storeI32(to, 0, toI32(carry));
}

/** Subtracts a magnitude times a limb from the limbs of `rest` from an index on. It gives what it had to borrow. */
function subtractProduct(rest: value, index: i32, n: value, factor: i64): i64 {
  let to = unitsOf(rest) + (index << 2);
  let borrow: i64 = 0;
  const end = unitsOf(n) + (limbCount(n) << 2);
  for (let from = unitsOf(n); from < end; from += 4) {
    const taken = zeroExtend(loadI32(from, 0)) * factor + borrow;
    const left = zeroExtend(loadI32(to, 0)) - (taken & LIMB_MASK);
    storeI32(to, 0, toI32(left));
    borrow = (taken >>> 32) - (left >> 32);
    to += 4;
  }
  return borrow;
}

/** Divides so many limbs in place by one limb, and gives the remainder. */
function divideLimbs(n: value, count: i32, divisor: i64): i64 {
  let rest: i64 = 0;
  for (let i = count - 1; i >= 0; i--) {
    const part = (rest << 32) | limbAt(n, i);
    const quotient = unsignedDiv(part, divisor);
    setLimb(n, i, quotient);
    rest = part - quotient * divisor;
  }
  return rest;
}
