// Unsigned integers of up to 8,000 bits, for exact conversion between doubles and decimal digits.
// Each is a count followed by 32-bit limbs, least first, in scratch memory that no program code interrupts.

const BIG_BYTES = 1024;
const numberScratch: value = newBytes(8 * BIG_BYTES);

/** One of the eight areas of scratch memory. */
function scratchArea(n: i32): ptr {
  return address(numberScratch) + BYTES_DATA + n * BIG_BYTES;
}

function bigLimb(big: ptr, i: i32): i64 {
  return i > loadI32(big, 0) ? toI64(0) : zeroExtend(loadI32(big, 4 * i));
}

function bigAppend(big: ptr, top: i64): void {
  for (let rest: i64 = top; rest !== 0; rest >>>= 32) {
    storeI32(big, 0, loadI32(big, 0) + 1);
    storeI32(big, 4 * loadI32(big, 0), toI32(rest));
  }
}

function bigSet(big: ptr, n: i64): void {
  storeI32(big, 0, 0);
  bigAppend(big, n);
}

function bigMultiplyAdd(big: ptr, factor: i32, addend: i32): void {
  let carry: i64 = addend;
  for (let i: i32 = 1; i <= loadI32(big, 0); i++) {
    carry += zeroExtend(loadI32(big, 4 * i)) * toI64(factor);
    storeI32(big, 4 * i, toI32(carry));
    carry >>>= 32;
  }
  bigAppend(big, carry);
}

/** Multiplies by 2 ** twos * 10 ** tens. A negative power counts as zero. */
function bigScale(big: ptr, twos: i32, tens: i32): void {
  for (let n: i32 = twos; n > 0; n -= 30) bigMultiplyAdd(big, toI32(twoTo(n < 30 ? n : 30)), 0);
  for (let n: i32 = tens; n > 0; n -= 9) bigMultiplyAdd(big, toI32(tenTo(n < 9 ? n : 9)), 0);
}

/** 10 ** n, which is exact up to n = 22. */
function tenTo(n: i32): f64 {
  let power: f64 = 1;
  for (let i: i32 = 0; i < n; i++) power *= 10;
  return power;
}

function bigBitLength(big: ptr): i32 {
  const count = loadI32(big, 0);
  return count === 0 ? count : 32 * count - leadingZeros(loadI32(big, 4 * count));
}

function bigCompare(a: ptr, b: ptr): i32 {
  if (loadI32(a, 0) !== loadI32(b, 0)) return loadI32(a, 0) - loadI32(b, 0);
  for (let at: i32 = 4 * loadI32(a, 0); at > 0; at -= 4) {
    if (loadI32(a, at) !== loadI32(b, at)) return unsignedLess(loadI32(a, at), loadI32(b, at)) ? -1 : 1;
  }
  return 0;
}

/** Sets `sum` to a + sign * b, which must not be negative. */
function bigAdd(sum: ptr, a: ptr, sign: i32, b: ptr): void {
  const count: i32 = 1 + maxI32(loadI32(a, 0), loadI32(b, 0));
  let carry: i64 = 0;
  let used: i32 = 0;
  for (let i: i32 = 1; i <= count; i++) {
    carry += bigLimb(a, i) + toI64(sign) * bigLimb(b, i);
    storeI32(sum, 4 * i, toI32(carry));
    if (toI32(carry) !== 0) used = i;
    carry >>= 32;
  }
  storeI32(sum, 0, used);
}

/** Leaves the remainder in `rest` and returns the quotient, which must be small. */
function bigDivide(rest: ptr, divisor: ptr): i32 {
  let quotient: i32 = 0;
  for (; bigCompare(rest, divisor) >= 0; quotient++) bigAdd(rest, rest, -1, divisor);
  return quotient;
}

/** The double nearest to a positive ratio. It spoils both operands. */
function bigRatio(top: ptr, bottom: ptr): f64 {
  let exponent: i32 = bigBitLength(top) - bigBitLength(bottom);
  bigScale(top, -exponent, 0);
  bigScale(bottom, exponent, 0);
  if (bigCompare(top, bottom) < 0) {
    bigMultiplyAdd(top, 2, 0);
    exponent--;
  }
  const bits: i32 = exponent < -1022 ? exponent + 1075 : 53;
  if (bits < 0) return 0;
  let quotient: i64 = 0;
  for (let i: i32 = 0; i < bits; i++) {
    quotient = quotient * 2 + toI64(bigDivide(top, bottom));
    bigMultiplyAdd(top, 2, 0);
  }
  if (bigCompare(top, bottom) + (toI32(quotient) & 1) > 0) quotient += 1;
  return scaleByTwo(toF64(quotient), exponent - bits + 1);
}
