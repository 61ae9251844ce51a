// The decimal digits of a double that is finite and not negative. Each function leaves the number as
// 0.DIGITS * 10 ** decimalPoint. Zero has no digits and a point of 1.

let digitCount: i32 = 0;
let decimalPoint: i32 = 0;

function decimalDigit(i: i32): i32 {
  return i >= 0 && i < digitCount ? loadU8(scratchArea(4), i) : 0;
}

function pushDigit(digit: i32): void {
  storeU8(scratchArea(4), digitCount, digit);
  digitCount++;
}

function dropTrailingZeros(): void {
  while (digitCount > 0 && decimalDigit(digitCount - 1) === 0) digitCount--;
  if (digitCount === 0) decimalPoint = 1;
}

function setIntegerDigits(n: i64): void {
  digitCount = 0;
  for (let rest: i64 = n; rest > 0; rest /= 10) digitCount++;
  let rest: i64 = n;
  for (let i: i32 = digitCount - 1; i >= 0; i--) {
    storeU8(scratchArea(4), i, toI32(rest % 10));
    rest /= 10;
  }
  decimalPoint = digitCount;
}

/** The fewest digits that read back as x, and of those the nearest. */
function shortestDigits(x: f64): void {
  if (x <= LARGEST_SAFE && trunc(x) === x) setIntegerDigits(toI64(x));
  else if (!tryFifteenDigits(x)) {
    if (x > 0.03125 && x < 1e15) shortestInOneWord(x);
    else shortestInBignums(x);
  }
  dropTrailingZeros();
}

/** No two decimals of 15 digits are the same double, so one that reads back as x is the answer. */
function tryFifteenDigits(x: f64): boolean {
  if (x < 1e-8 || x >= 1e15) return false;
  let scale: f64 = 1;
  let places: i32 = 0;
  for (; places < 22 && x * scale < 1e14; places++) scale *= 10;
  const scaled = floor(x * scale + 0.5);
  if (scaled / scale !== x) return false;
  setIntegerDigits(toI64(scaled));
  decimalPoint -= places;
  return true;
}

/** The method of `shortestInBignums`, for a fraction that fits in an i64 with room to multiply by ten. */
function shortestInOneWord(x: f64): void {
  const shift = toI64(1 - binaryExponent(x));
  const one = toI64(1) << shift;
  let rest: i64 = (significandOf(x) * 2) & (one - 1);
  let margin: i64 = 1;
  setIntegerDigits(toI64(x));
  for (;;) {
    const digit = toI32((rest * 10) >> shift);
    rest = (rest * 10) & (one - 1);
    margin *= 10;
    const down = rest < margin;
    const up = rest + margin > one;
    if (down || up) {
      pushDigit(digit + toI32(up && (!down || rest * 2 + toI64(digit & 1) > one)));
      return;
    }
    if (digit === 0 && digitCount === 0) decimalPoint--;
    else pushDigit(digit);
  }
}

/** Sets rest / unit to x / 10 ** decimalPoint, for a guess of the point that may be one too small. */
function startRatio(x: f64, rest: ptr, unit: ptr): void {
  const exponent = binaryExponent(x);
  const bits = 63 - toI32(leadingZeros(significandOf(x))) + exponent;
  decimalPoint = toI32(floor(toF64(bits) * 0.30102999566398114)) + 1;
  digitCount = 0;
  bigSet(rest, significandOf(x) * 4);
  bigScale(rest, exponent, -decimalPoint);
  bigSet(unit, 4);
  bigScale(unit, -exponent, decimalPoint);
}

/** Makes digits until what is left lies within half the gap to a neighbouring double (Steele and White, 1990). */
function shortestInBignums(x: f64): void {
  const rest = scratchArea(0);
  const unit = scratchArea(1);
  const margin = scratchArea(2);
  const sum = scratchArea(3);
  startRatio(x, rest, unit);
  // The gap below a power of two is half of that above.
  const lopsided = significandOf(x) === 0x10000000000000 && x > F64_MIN_NORMAL;
  const above: i32 = lopsided ? 2 : 1;
  const even = 1 - (toI32(significandOf(x)) & 1);
  bigSet(margin, toI64(3 - above));
  bigScale(margin, binaryExponent(x), -decimalPoint);
  decimalPoint++;
  for (;;) {
    const digit = bigDivide(rest, unit);
    const down = bigCompare(rest, margin) < even;
    bigAdd(sum, rest, above, margin);
    const up = bigCompare(sum, unit) + even > 0;
    if (down || up) {
      bigAdd(sum, rest, 1, rest);
      pushDigit(digit + toI32(up && (!down || bigCompare(sum, unit) + (digit & 1) > 0)));
      return;
    }
    if (digit === 0 && digitCount === 0) decimalPoint--;
    else pushDigit(digit);
    bigMultiplyAdd(rest, 10, 0);
    bigMultiplyAdd(margin, 10, 0);
  }
}

/** The exact value rounded half up, to so many digits after the point if `fixed`, and else in all. */
function roundedDigits(x: f64, count: i32, fixed: boolean): void {
  const rest = scratchArea(0);
  const unit = scratchArea(1);
  startRatio(x, rest, unit);
  if (bigCompare(rest, unit) >= 0) {
    bigMultiplyAdd(unit, 10, 0);
    decimalPoint++;
  }
  const wanted: i32 = fixed ? decimalPoint + count : count;
  while (digitCount <= wanted && bigBitLength(rest) > 0) {
    bigMultiplyAdd(rest, 10, 0);
    pushDigit(bigDivide(rest, unit));
  }
  roundDigits(wanted);
}

/** Keeps so many digits, rounding half up. */
function roundDigits(count: i32): void {
  const up = decimalDigit(count) >= 5;
  if (count < digitCount) digitCount = count < 0 ? 0 : count;
  if (up) {
    while (decimalDigit(digitCount - 1) === 9) digitCount--;
    const last = decimalDigit(digitCount - 1);
    if (digitCount === 0) decimalPoint++;
    else digitCount--;
    pushDigit(last + 1);
  }
  dropTrailingZeros();
}

/** Multiplies the digits by a power of ten. */
function shiftDecimalPoint(places: i32): void {
  if (digitCount > 0) decimalPoint += places;
}
