// The parts of a double, and arithmetic on a pair of doubles that carries about 106 bits.

const F64_NAN: f64 = 0 / 0;
const F64_INFINITY: f64 = 1 / 0;
const F64_MIN_NORMAL: f64 = 2.2250738585072014e-308;
const TWO_TO_54: f64 = 18014398509481984;
const LARGEST_SAFE: f64 = 9007199254740991;

function highWord(x: f64): i32 {
  return toI32(f64Bits(x) >>> 32);
}

/** The high word without its sign, which orders doubles by magnitude. */
function highMagnitude(x: f64): i32 {
  return highWord(x) & 0x7fffffff;
}

function fromHighWord(high: i32): f64 {
  return f64FromBits(zeroExtend(high) << 32);
}

function withHighWord(x: f64, high: i32): f64 {
  return f64FromBits((zeroExtend(high) << 32) | zeroExtend(toI32(f64Bits(x))));
}

function isNaNFloat(x: f64): boolean {
  return !(abs(x) <= F64_INFINITY);
}

function isFiniteFloat(x: f64): boolean {
  return abs(x) < F64_INFINITY;
}

/** The magnitude of `x` with the sign of `sign`. */
function withSignOf(x: f64, sign: f64): f64 {
  return highWord(sign) < 0 ? -abs(x) : abs(x);
}

/** The integer m for which a finite |x| is m * 2 ** binaryExponent(x). */
function significandOf(x: f64): i64 {
  const fraction = (f64Bits(x) << 12) >>> 12;
  return highMagnitude(x) < 0x100000 ? fraction : fraction | 0x10000000000000;
}

function binaryExponent(x: f64): i32 {
  const biased = highMagnitude(x) >> 20;
  return biased === 0 ? -1074 : biased - 1075;
}

/** 2 ** n for n from -1022 to 1023. */
function twoTo(n: i32): f64 {
  return fromHighWord((n + 1023) << 20);
}

/** x * 2 ** n for |n| up to 2044. */
function scaleByTwo(x: f64, n: i32): f64 {
  const half = n >> 1;
  return x * twoTo(half) * twoTo(n - half);
}

// The accumulator stands for wideHigh + wideLow (Dekker, 1971).
let wideHigh: f64 = 0;
let wideLow: f64 = 0;

/** Sets the accumulator. `low` must not be larger than `high`. */
function wideSet(high: f64, low: f64): void {
  wideHigh = high + low;
  wideLow = low - (wideHigh - high);
}

function wideAdd(high: f64, low: f64): void {
  const sum = wideHigh + high;
  const part = sum - wideHigh;
  wideSet(sum, wideHigh - (sum - part) + (high - part) + (wideLow + low));
}

function upperHalf(x: f64): f64 {
  const split = x * 134217729;
  return split - (split - x);
}

/** What rounding took from a * b. */
function productError(a: f64, b: f64): f64 {
  const a1 = upperHalf(a);
  const b1 = upperHalf(b);
  return a1 * b1 - a * b + a1 * (b - b1) + (a - a1) * b1 + (a - a1) * (b - b1);
}

function wideMultiply(high: f64, low: f64): void {
  wideSet(wideHigh * high, productError(wideHigh, high) + (wideHigh * low + wideLow * high));
}

function wideDivide(high: f64, low: f64): void {
  const q = wideHigh / high;
  wideSet(q, (wideHigh - q * high - productError(q, high) + wideLow - q * low) / high);
}
