// The Math object.

/** The state of SplitMix64. Every run starts from the same seed. */
let randomState: i64 = 0;

function nextRandom(): f64 {
  randomState -= 0x61c8864680b583eb;
  let z: i64 = (randomState ^ (randomState >>> 30)) * -0x40a7b892e31b1a47;
  z = (z ^ (z >>> 27)) * -0x6b2fb644ecceee15;
  return toF64((z ^ (z >>> 31)) >>> 11) / 9007199254740992;
}

function mathRound(x: f64): f64 {
  const up = ceil(x);
  return up - 0.5 > x ? up - 1 : up;
}

function largerFloat(a: f64, b: f64): f64 {
  if (a === b) return highWord(a) < 0 ? b : a;
  return a > b || isNaNFloat(a) ? a : b;
}

/** The largest of a list, or with a sign of -1 the smallest. */
function extremeOf(list: value, sign: f64): f64 {
  let best: f64 = -F64_INFINITY;
  for (let i: i32 = 0; i < denseLength(list); i++) best = largerFloat(best, sign * toNumber(elementAt(list, i)));
  return sign * best;
}

/** Scales by the largest operand and sums with Kahan's compensation, as V8 does. */
function hypotenuse(list: value): f64 {
  let largest: f64 = 0;
  let invalid = false;
  for (let i: i32 = 0; i < denseLength(list); i++) {
    const size = abs(toNumber(elementAt(list, i)));
    setElementAt(list, i, size);
    if (isNaNFloat(size)) invalid = true;
    else if (size > largest) largest = size;
  }
  if (largest === F64_INFINITY) return largest;
  if (invalid) return F64_NAN;
  if (largest === 0) return 0;
  let sum: f64 = 0;
  let lost: f64 = 0;
  for (let i: i32 = 0; i < denseLength(list); i++) {
    const ratio = asNumber(elementAt(list, i)) / largest;
    const term = ratio * ratio - lost;
    lost = sum + term - sum - term;
    sum += term;
  }
  return sqrt(sum) * largest;
}

function roundToFloat16(x: f64): f64 {
  if (!(abs(x) < 65520)) return x * F64_INFINITY;
  // Adding this pushes out every bit that a half-precision number lacks.
  const pusher = twoTo(maxI32(binaryExponent(x) + 52, -14) + 42);
  return withSignOf(abs(x) + pusher - pusher, x);
}

const mathObject: value = defineNamespace("Math", {
  abs: (x: value) => abs(toNumber(x)),
  acos: (x: value) => mathAcos(x),
  acosh: (x: value) => mathAcosh(x),
  asin: (x: value) => mathAsin(x),
  asinh: (x: value) => mathAsinh(x),
  atan: (x: value) => mathAtan(x),
  atanh: (x: value) => mathAtanh(x),
  atan2: (y: value, x: value) => mathAtan2(toNumber(y), toNumber(x)),
  ceil: (x: value) => ceil(toNumber(x)),
  cbrt: (x: value) => mathCbrt(x),
  expm1: (x: value) => mathExpm1(x),
  clz32: (x: value) => leadingZeros(opToInt32(x)),
  cos: (x: value) => mathCos(x),
  cosh: (x: value) => mathCosh(x),
  exp: (x: value) => mathExp(x),
  floor: (x: value) => floor(toNumber(x)),
  f16round: (x: value) => roundToFloat16(x),
  fround: (x: value) => roundToFloat32(toNumber(x)),
  hypot: (_a: value, _b: value) => hypotenuse(opRest(0, argumentCount())),
  imul: (a: value, b: value) => opToInt32(a) * opToInt32(b),
  log: (x: value) => mathLog(x),
  log1p: (x: value) => mathLog1p(x),
  log2: (x: value) => mathLog2(x),
  log10: (x: value) => mathLog10(x),
  max(a: value, b: value): value {
    if (argumentCount() === 2) return largerFloat(toNumber(a), toNumber(b));
    return extremeOf(opRest(0, argumentCount()), 1);
  },
  min(a: value, b: value): value {
    if (argumentCount() === 2) return -largerFloat(-toNumber(a), -toNumber(b));
    return extremeOf(opRest(0, argumentCount()), -1);
  },
  pow: (x: value, y: value) => opFPow(toNumber(x), toNumber(y)),
  random: () => nextRandom(),
  round: (x: value) => mathRound(x),
  sign(v: value): value {
    const x = toNumber(v);
    return abs(x) > 0 ? withSignOf(1, x) : x;
  },
  sin: (x: value) => mathSin(x),
  sinh: (x: value) => mathSinh(x),
  sqrt: (x: value) => sqrt(toNumber(x)),
  tan: (x: value) => mathTan(x),
  tanh: (x: value) => mathTanh(x),
  trunc: (x: value) => trunc(toNumber(x)),
});

defineValues(
  mathObject,
  {
    E: 2.718281828459045,
    LN10: 2.302585092994046,
    LN2: 0.6931471805599453,
    LOG10E: 0.4342944819032518,
    LOG2E: 1.4426950408889634,
    PI: 3.141592653589793,
    SQRT1_2: 0.7071067811865476,
    SQRT2: 1.4142135623730951,
  },
  0,
);
