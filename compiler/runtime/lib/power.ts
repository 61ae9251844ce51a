// The operators % and ** on doubles.

const LN2_NEAREST: f64 = 0.6931471805599453;
const LN2_REST: f64 = 2.3190468138462996e-17;

/** @inline @upcall */
function opFRem(x: f64, y: f64): f64 {
  if (x > 0 && x < 2147483648 && y >= 1 && y < 2147483648) {
    const a = toI32(x);
    const b = toI32(y);
    if (toF64(a) === x && toF64(b) === y) return toF64(unsignedRem(a, b));
  }
  return exactRemainder(x, y);
}

/** Long division of the significands, as many bits at a time as an i64 has room for. */
function exactRemainder(x: f64, y: f64): f64 {
  if (!isFiniteFloat(x) || !(abs(y) > 0)) return F64_NAN;
  if (abs(x) < abs(y)) return x;
  if (abs(x) <= LARGEST_SAFE && trunc(x) === x && trunc(y) === y) {
    return withSignOf(toF64(unsignedRem(toI64(abs(x)), toI64(abs(y)))), x);
  }
  const divisor = significandOf(y);
  let rest: i64 = unsignedRem(significandOf(x), divisor);
  for (let gap: i32 = binaryExponent(x) - binaryExponent(y); gap > 0; gap -= 11) {
    const step: i32 = gap < 11 ? gap : 11;
    rest = unsignedRem(rest << toI64(step), divisor);
  }
  return withSignOf(scaleByTwo(toF64(rest), binaryExponent(y)), x);
}

/** Node takes ** from the C library, which all but rounds correctly, so this works in extra precision. @upcall */
function opFPow(x: f64, y: f64): f64 {
  if (y === 2) return x * x;
  if (y === 0) return 1;
  if (isNaNFloat(x) || isNaNFloat(y)) return F64_NAN;
  const size = abs(x);
  if (!isFiniteFloat(y) && size === 1) return F64_NAN;
  const whole = trunc(y) === y;
  if (x < 0 && !whole && isFiniteFloat(x)) return F64_NAN;
  const result = positivePower(size, y);
  return whole && trunc(y / 2) !== y / 2 ? withSignOf(result, x) : result;
}

function positivePower(x: f64, y: f64): f64 {
  if (x === 1) return 1;
  if (x === 0 || x === F64_INFINITY || abs(y) > 1e20) return x > 1 === y > 0 ? F64_INFINITY : 0;
  if (y === 0.5) return sqrt(x);
  if (x === 2 && trunc(y) === y && abs(y) < 1023) return twoTo(toI32(y));
  // The second test keeps the power far from overflow and underflow.
  if (trunc(y) === y && abs(y) * (abs(toF64(binaryExponent(x) + 52)) + 1) < 900) return integerPower(x, toI32(y));
  wideLogarithm(x);
  wideMultiply(y, 0);
  if (abs(wideHigh) > 760) return wideHigh > 0 ? F64_INFINITY : 0;
  const twos = floor(wideHigh / LN2_NEAREST + 0.5);
  wideAdd(-twos * LN2_NEAREST, -productError(twos, LN2_NEAREST));
  wideAdd(-twos * LN2_REST, 0);
  wideExponential();
  return scaleByTwo(wideHigh, toI32(twos));
}

function integerPower(x: f64, n: i32): f64 {
  const count: i32 = n < 0 ? -n : n;
  wideSet(x, 0);
  for (let bit: i32 = 30 - leadingZeros(count); bit >= 0; bit--) {
    wideMultiply(wideHigh, wideLow);
    if (((count >> bit) & 1) !== 0) wideMultiply(x, 0);
  }
  if (n < 0) {
    const high = wideHigh;
    const low = wideLow;
    wideSet(1, 0);
    wideDivide(high, low);
  }
  // A power such as 10 ** 23 lies just halfway between two doubles, and there the C library mostly goes up.
  return wideLow > 0 ? wideHigh + wideLow * 1.0000000001 : wideHigh;
}

/** Sets the accumulator to log(x), from the series of 2 atanh((m - 1) / (m + 1)) for x = m * 2 ** k. */
function wideLogarithm(x: f64): void {
  const normal: f64 = x < F64_MIN_NORMAL ? x * TWO_TO_54 : x;
  let k: i32 = (highWord(normal) - 0x3fe6a09e) >> 20;
  const m = withHighWord(normal, highWord(normal) - (k << 20));
  if (x < F64_MIN_NORMAL) k -= 54;
  wideSet(m - 1, 0);
  wideDivide(m + 1, m - (m + 1 - 1));
  const sHigh = wideHigh;
  const sLow = wideLow;
  wideMultiply(sHigh, sLow);
  const zHigh = wideHigh;
  const zLow = wideLow;
  // The terms are scaled by 105, so that the first four have exact coefficients.
  let tail: f64 = 0;
  for (let n: f64 = 31; n > 7; n -= 2) tail = (tail + 105 / n) * zHigh;
  wideSet(15, tail);
  for (let n: f64 = 5; n > 0; n -= 2) {
    wideMultiply(zHigh, zLow);
    wideAdd(105 / n, 0);
  }
  wideMultiply(sHigh, sLow);
  wideDivide(52.5, 0);
  const twos = toF64(k);
  wideAdd(twos * LN2_NEAREST, productError(twos, LN2_NEAREST) + twos * LN2_REST);
}

/** Replaces a small accumulator by its exponential, from the Taylor series scaled by 5!. */
function wideExponential(): void {
  const high = wideHigh;
  const low = wideLow;
  let tail: f64 = 0;
  for (let n: f64 = 18; n > 5; n -= 1) tail = ((tail + 1) * high) / n;
  wideSet(1, tail);
  let coefficient: f64 = 1;
  for (let n: f64 = 5; n > 0; n -= 1) {
    coefficient *= n;
    wideMultiply(high, low);
    wideAdd(coefficient, 0);
  }
  wideDivide(120, 0);
}
