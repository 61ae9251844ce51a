// Circular functions and their inverses, by the reductions and coefficients of Sun's fdlibm.

const HALF_PI: f64 = 1.5707963267948966;
const HALF_PI_REST: f64 = 6.123233995736766e-17;

/** The fraction of 2 / pi in hexadecimal, as far as the largest double needs it. */
const TWO_OVER_PI =
  "a2f9836e4e441529fc2757d1f534ddc0db6295993c439041fe5163abdebbc561b7246e3a424dd2e006492eea09d1921cfe1deb1cb129" +
  "a73ee88235f52ebb4484e99c7026b45f7e413991d639835339f49c845f8bbdf9283b1ff897ffde05980fef2f118b5a0a6d1f6d367ecf" +
  "27cb09b74f463f669e5fea2d7527bac7ebe5f17b3d0739f78a5292ea6bfb5fb11f8d5d0856033046fc7b6babf0cfbc209af4361da9e3";

/** Leaves x modulo pi / 2 in the accumulator, and returns the quadrant. */
function reduceAngle(x: f64): i32 {
  const size = abs(x);
  if (highWord(size) <= 0x3fe921fb) {
    wideSet(x, 0);
    return 0;
  }
  let quadrant: i32 = highWord(size) <= 0x413921fb ? reduceNearAngle(size) : reduceFarAngle(size, 0);
  if (quadrant < 0) quadrant = reduceFarAngle(size, -1);
  if (x > 0) return quadrant & 3;
  wideSet(-wideHigh, -wideLow);
  return -quadrant & 3;
}

/** Subtracts pi / 2 in pieces of 33 bits, and takes another piece while too many bits cancel. */
function reduceNearAngle(x: f64): i32 {
  const n = trunc(x * 0.6366197723675814 + 0.5);
  let r: f64 = x - n * 1.5707963267341256;
  let w: f64 = n * 6.077100506506192e-11;
  if (binaryExponent(x) - binaryExponent(r - w) > 16) {
    const second = n * 6.077100506303966e-11;
    w = n * 2.0222662487959506e-21 - (r - (r - second) - second);
    r -= second;
    if (binaryExponent(x) - binaryExponent(r - w) > 49) {
      const third = n * 2.0222662487111665e-21;
      w = n * 8.4784276603689e-32 - (r - (r - third) - third);
      r -= third;
    }
  }
  wideSet(r, -w);
  return toI32(n);
}

/** The same in base 2 ** 24. */
const twoOverPiDigits: value = newArray(0);
for (let at: i32 = 0; at < stringLength(TWO_OVER_PI); at += 6) {
  arrayPush(twoOverPiDigits, readHex(flatten(TWO_OVER_PI), at, 6));
}

/** The digit of 2 / pi that weighs 2 ** (-24 * place). */
function twoOverPiDigit(place: i32): i64 {
  if (place <= 0) return 0;
  return toI64(asNumber(elementAt(twoOverPiDigits, place - 1)));
}

/**
 * Multiplies by 2 / pi in base 2 ** 24 and keeps only the digits near the point (Payne and Hanek).
 * A `complement` of all ones measures down from the next quadrant. Without it, a fraction above one
 * half gives -1.
 */
function reduceFarAngle(x: f64, complement: i32): i32 {
  const top = (binaryExponent(x) + 52) / 24;
  let sum: i64 = 0;
  wideSet(0, 0);
  for (let place: i32 = 8; place >= 0; place--) {
    let rest: f64 = scaleByTwo(x, -24 * top);
    sum >>= 24;
    for (let i: i32 = 0; i < 4; i++) {
      sum += toI64(rest) * twoOverPiDigit(place + top - i);
      rest = (rest - trunc(rest)) * 16777216;
    }
    if (place > 0) {
      wideAdd(toF64((toI32(sum) ^ complement) & 0xffffff), 0);
      wideMultiply(1 / 16777216, 0);
    }
  }
  if (complement === 0 && wideHigh > 0.5) return -1;
  wideMultiply(HALF_PI, HALF_PI_REST);
  if (complement === 0) return toI32(sum) & 3;
  wideSet(-wideHigh, -wideLow);
  return (toI32(sum) + 1) & 3;
}

function sineNearZero(x: f64, low: f64): f64 {
  const z = x * x;
  const v = z * x;
  const tail = 2.7557313707070068e-6 + z * (-2.5050760253406863e-8 + z * 1.58969099521155e-10);
  const r = 0.00833333333332249 + z * (-0.0001984126982985795 + z * tail);
  if (low === 0) return x + v * (-0.16666666666666632 + z * r);
  return x - (z * (0.5 * low - v * r) - low - v * -0.16666666666666632);
}

function cosineNearZero(x: f64, low: f64): f64 {
  const z = x * x;
  const tail = -2.7557314351390663e-7 + z * (2.087572321298175e-9 + z * -1.1359647557788195e-11);
  const r = z * (0.0416666666666666 + z * (-0.001388888888887411 + z * (2.480158728947673e-5 + z * tail)));
  const high = highMagnitude(x);
  let exact: f64 = 0;
  if (high >= 0x3fd33333) exact = high > 0x3fe90000 ? 0.28125 : fromHighWord(high - 0x200000);
  return 1 - exact - (0.5 * z - exact - (z * r - x * low));
}

/** The sine of x plus so many quarter turns. */
function shiftedSine(x: f64, quarters: i32): f64 {
  if (!isFiniteFloat(x)) return F64_NAN;
  const quadrant = reduceAngle(x) + quarters;
  const y: f64 = (quadrant & 1) === 0 ? sineNearZero(wideHigh, wideLow) : cosineNearZero(wideHigh, wideLow);
  return (quadrant & 2) === 0 ? y : -y;
}

function mathSin(x: f64): f64 {
  return highMagnitude(x) < 0x3e400000 ? x : shiftedSine(x, 0);
}

function mathCos(x: f64): f64 {
  return shiftedSine(x, 1);
}

function mathTan(angle: f64): f64 {
  if (highMagnitude(angle) < 0x3e300000) return angle;
  if (!isFiniteFloat(angle)) return F64_NAN;
  const inverse = (reduceAngle(angle) & 1) !== 0;
  const sign = withSignOf(1, wideHigh);
  const folded = highMagnitude(wideHigh) >= 0x3fe59428;
  const x: f64 = folded ? HALF_PI / 2 - sign * wideHigh + (HALF_PI_REST / 2 - sign * wideLow) : wideHigh;
  const low: f64 = folded ? 0 : wideLow;
  const z = x * x;
  const w = z * z;
  const evenTail = 0.0005880412408202641 + w * (7.817944429395571e-5 + w * -1.8558637485527546e-5);
  const even = 0.13333333333320124 + w * (0.021869488294859542 + w * (0.0035920791075913124 + w * evenTail));
  const oddTail = 0.0002464631348184699 + w * (7.140724913826082e-5 + w * 2.590730518636337e-5);
  const odd = 0.05396825397622605 + w * (0.0088632398235993 + w * (0.0014562094543252903 + w * oddTail));
  const r = low + z * (z * x * (even + z * odd) + low) + 0.3333333333333341 * (z * x);
  const sum = x + r;
  if (folded) {
    const one: f64 = inverse ? -1 : 1;
    return sign * (one - 2 * (x - ((sum * sum) / (sum + one) - r)));
  }
  if (!inverse) return sum;
  const head = fromHighWord(highWord(sum));
  const t = fromHighWord(highWord(-1 / sum));
  return t + (-1 / sum) * (1 + t * head + t * (r - (head - x)));
}

/** (asin(x) - x) / x, where z is the square of x. */
function arcsineRatio(z: f64): f64 {
  const tail = -0.04005553450067941 + z * (0.0007915349942898145 + z * 3.479331075960212e-5);
  const p = z * (0.16666666666666666 + z * (-0.3255658186224009 + z * (0.20121253213486293 + z * tail)));
  const q = 2.0209457602335057 + z * (-0.6882839716054533 + z * 0.07703815055590194);
  return p / (1 + z * (-2.403394911734414 + z * q));
}

function mathAsin(x: f64): f64 {
  if (highMagnitude(x) < 0x3e400000) return x;
  if (abs(x) < 0.5) return x + x * arcsineRatio(x * x);
  const z = (1 - abs(x)) * 0.5;
  const s = sqrt(z);
  const r = arcsineRatio(z);
  if (highMagnitude(x) >= 0x3fef3333) return withSignOf(HALF_PI - (2 * (s + s * r) - HALF_PI_REST), x);
  const head = fromHighWord(highWord(s));
  const p = 2 * s * r - (HALF_PI_REST - 2 * ((z - head * head) / (s + head)));
  return withSignOf(HALF_PI / 2 - (p - (HALF_PI / 2 - 2 * head)), x);
}

function mathAcos(x: f64): f64 {
  if (x === 1) return 0;
  if (abs(x) < 0.5) return HALF_PI - (x - (HALF_PI_REST - x * arcsineRatio(x * x)));
  const z = (1 - abs(x)) * 0.5;
  const s = sqrt(z);
  if (x < 0) return 2 * HALF_PI - 2 * (s + (arcsineRatio(z) * s - HALF_PI_REST));
  const head = fromHighWord(highWord(s));
  return 2 * (head + (arcsineRatio(z) * s + (z - head * head) / (s + head)));
}

/** high + low + atan(x), for a small x. */
function arctangentFrom(high: f64, low: f64, x: f64): f64 {
  const z = x * x;
  const w = z * z;
  const oddTail = 0.06661073137387531 + w * (0.049768779946159324 + w * 0.016285820115365782);
  const odd = 0.3333333333333293 + w * (0.14285714272503466 + w * (0.09090887133436507 + w * oddTail));
  const evenTail = -0.0769187620504483 + w * (-0.058335701337905735 + w * -0.036531572744216916);
  const even = -0.19999999999876483 + w * (-0.11111110405462356 + w * evenTail);
  return high - (x * (z * odd + w * even) - low - x);
}

function positiveArctangent(x: f64): f64 {
  if (x < 0.4375) return arctangentFrom(0, 0, x);
  if (x < 0.6875) return arctangentFrom(0.4636476090008061, 2.2698777452961687e-17, (2 * x - 1) / (2 + x));
  if (x < 1.1875) return arctangentFrom(HALF_PI / 2, HALF_PI_REST / 2, (x - 1) / (x + 1));
  if (x < 2.4375) return arctangentFrom(0.982793723247329, 1.3903311031230998e-17, (x - 1.5) / (1 + 1.5 * x));
  return arctangentFrom(HALF_PI, HALF_PI_REST, -1 / x);
}

function mathAtan(x: f64): f64 {
  return withSignOf(positiveArctangent(abs(x)), x);
}

function mathAtan2(y: f64, x: f64): f64 {
  if (isNaNFloat(x) || isNaNFloat(y)) return F64_NAN;
  let ratio: f64 = abs(y / x);
  if (y === 0) ratio = 0;
  else if (abs(x) === abs(y)) ratio = 1;
  if (ratio > twoTo(60)) return withSignOf(HALF_PI, y);
  const angle = positiveArctangent(ratio);
  return withSignOf(highWord(x) < 0 ? 2 * HALF_PI - (angle - 2 * HALF_PI_REST) : angle, y);
}
