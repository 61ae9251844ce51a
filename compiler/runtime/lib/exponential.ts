// Exponentials, logarithms and hyperbolic functions. The reductions, the coefficients and the order of
// operations are those of Sun's fdlibm, which V8 also follows, so that the last bit agrees with Node's.

const LN2_HIGH: f64 = 0.6931471803691238;
const LN2_LOW: f64 = 1.9082149292705877e-10;
const LN2_WHOLE: f64 = 0.6931471805599453;
const EXP_OVERFLOW: f64 = 709.782712893384;

/** The multiple of log(2) that brings x nearest to zero. */
function nearestPowerOfTwo(x: f64): i32 {
  const size = highMagnitude(x);
  if (size <= 0x3fd62e42) return 0;
  if (size < 0x3ff0a2b2) return x < 0 ? -1 : 1;
  return toI32(1.4426950408889634 * x + withSignOf(0.5, x));
}

function mathExp(x: f64): f64 {
  if (!(x <= EXP_OVERFLOW)) return x * F64_INFINITY;
  if (x < -745.1332191019411) return 0;
  if (x === 1) return 2.718281828459045;
  if (highMagnitude(x) < 0x3e300000) return 1 + x;
  const k = nearestPowerOfTwo(x);
  const high = x - toF64(k) * LN2_HIGH;
  const low = toF64(k) * LN2_LOW;
  const r = high - low;
  const t = r * r;
  const tail = 6.613756321437934e-5 + t * (-1.6533902205465252e-6 + t * 4.1381367970572385e-8);
  const c = r - t * (0.16666666666666602 + t * (-0.0027777777777015593 + t * tail));
  if (k === 0) return 1 - ((r * c) / (c - 2) - r);
  return scaleByTwo(1 - (low - (r * c) / (2 - c) - high), k);
}

function mathExpm1(x: f64): f64 {
  if (!(x <= EXP_OVERFLOW)) return x * F64_INFINITY;
  if (x < 0 && highMagnitude(x) >= 0x4043687a) return -1;
  if (highMagnitude(x) < 0x3c900000) return x;
  const k = nearestPowerOfTwo(x);
  const high = x - toF64(k) * LN2_HIGH;
  const low = toF64(k) * LN2_LOW;
  const r = high - low;
  const c = high - r - low;
  const half = 0.5 * r;
  const h = r * half;
  const tail = -7.93650757867488e-5 + h * (4.008217827329362e-6 + h * -2.0109921818362437e-7);
  const r1 = 1 + h * (-0.03333333333333313 + h * (0.0015873015872548146 + h * tail));
  const t = 3 - r1 * half;
  const first = h * ((r1 - t) / (6 - r * t));
  if (k === 0) return r - (r * first - h);
  const e = r * (first - c) - c - h;
  if (k === -1) return 0.5 * (r - e) - 0.5;
  if (k === 1) return r < -0.25 ? -2 * (e - (r + 0.5)) : 1 + 2 * (r - e);
  if (k <= -2 || k > 56) return scaleByTwo(1 - (e - r), k) - 1;
  return scaleByTwo(k < 20 ? 1 - twoTo(-k) - (e - r) : r - (e + twoTo(-k)) + 1, k);
}

/** The series that follows 2s in log((1 + s) / (1 - s)), divided by s. */
function logSeries(s: f64): f64 {
  const z = s * s;
  const w = z * z;
  const even = w * (0.3999999999940942 + w * (0.22222198432149784 + w * 0.15313837699209373));
  const tail = 0.2857142874366239 + w * (0.1818357216161805 + w * 0.14798198605116586);
  return z * (0.6666666666666735 + w * tail) + even;
}

/** The k for which a positive x / 2 ** k lies between the square roots of one half and two. */
function logExponent(x: f64): i32 {
  return x < F64_MIN_NORMAL ? ((highWord(x * TWO_TO_54) - 0x3fe6a09c) >> 20) - 54 : (highWord(x) - 0x3fe6a09c) >> 20;
}

/** The logarithm of what is not both positive and finite. */
function logOfExtreme(x: f64): f64 {
  if (x === 0) return -F64_INFINITY;
  return x < 0 ? F64_NAN : x;
}

function mathLog(x: f64): f64 {
  if (!(x > 0 && x < F64_INFINITY)) return logOfExtreme(x);
  const k = toF64(logExponent(x));
  const m = scaleByTwo(x, -toI32(k));
  const fraction = highWord(m) & 0xfffff;
  const f = m - 1;
  if (((fraction + 2) & 0xfffff) < 3) return k * LN2_HIGH - (f * f * (0.5 - f * (1 / 3)) - k * LN2_LOW - f);
  const s = f / (2 + f);
  if (fraction < 0x6147a || fraction > 0x6b851) return k * LN2_HIGH - (s * (f - logSeries(s)) - k * LN2_LOW - f);
  const square = 0.5 * f * f;
  return k * LN2_HIGH - (square - (s * (square + logSeries(s)) + k * LN2_LOW) - f);
}

function mathLog2(x: f64): f64 {
  if (!(x > 0 && x < F64_INFINITY)) return logOfExtreme(x);
  const k = toF64(logExponent(x));
  const f = scaleByTwo(x, -toI32(k)) - 1;
  const s = f / (2 + f);
  const square = 0.5 * f * f;
  const high = fromHighWord(highWord(f - square));
  const low = f - high - square + s * (square + logSeries(s));
  const head = high * 1.4426950407214463;
  const sum = k + head;
  return (low + high) * 1.6751713164886512e-10 + low * 1.4426950407214463 + (k - sum + head) + sum;
}

function mathLog10(x: f64): f64 {
  if (!(x > 0 && x < F64_INFINITY)) return logOfExtreme(x);
  let k: i32 = x < F64_MIN_NORMAL ? (highWord(x * TWO_TO_54) >> 20) - 1077 : (highWord(x) >> 20) - 1023;
  if (k < 0) k++;
  const rest = toF64(k) * 3.694239077158931e-13 + 0.4342944819032518 * mathLog(scaleByTwo(x, -k));
  return rest + toF64(k) * 0.30102999566361177;
}

function mathLog1p(x: f64): f64 {
  if (!(x > -1 && x < F64_INFINITY)) return logOfExtreme(x + 1);
  if (highMagnitude(x) < 0x3e200000) return highMagnitude(x) < 0x3c900000 ? x : x - x * x * 0.5;
  let k: f64 = 0;
  let f: f64 = x;
  let lost: f64 = 0;
  if (highMagnitude(x) >= (x > 0 ? 0x3fda827a : 0x3fd2bec5)) {
    const u: f64 = x <= LARGEST_SAFE ? 1 + x : x;
    if (x <= LARGEST_SAFE) lost = (u >= 2 ? 1 - (u - x) : x - (u - 1)) / u;
    const twos = (highWord(u) - 0x3fe6a09e) >> 20;
    k = toF64(twos);
    f = scaleByTwo(u, -twos) - 1;
    const square = 0.5 * f * f;
    if (((highWord(f + 1) + 3) & 0xfffff) < 4) {
      return k * LN2_HIGH - (square * (1 - (2 / 3) * f) - (k * LN2_LOW + lost) - f);
    }
  }
  const square = 0.5 * f * f;
  const s = f / (2 + f);
  const z = s * s;
  const last = 0.1818357216161805 + z * (0.15313837699209373 + z * 0.14798198605116586);
  const middle = 0.2857142874366239 + z * (0.22222198432149784 + z * last);
  const series = z * (0.6666666666666735 + z * (0.3999999999940942 + z * middle));
  if (k === 0) return f - (square - s * (square + series));
  return k * LN2_HIGH - (square - (s * (square + series) + (k * LN2_LOW + lost)) - f);
}

/** exp(x) / 2, which is finite a little further than exp(x). */
function halfExponential(x: f64): f64 {
  if (highMagnitude(x) < 0x40862e42) return 0.5 * mathExp(x);
  const root = mathExp(0.5 * x);
  return 0.5 * root * root;
}

function mathSinh(x: f64): f64 {
  const size = abs(x);
  if (highMagnitude(x) < 0x3e300000) return x;
  if (size >= 22) return withSignOf(halfExponential(size), x);
  const t = mathExpm1(size);
  return withSignOf(0.5, x) * (size < 1 ? 2 * t - (t * t) / (t + 1) : t + t / (t + 1));
}

function mathCosh(x: f64): f64 {
  const size = abs(x);
  if (size >= 22) return halfExponential(size);
  if (highMagnitude(x) < 0x3fd62e43) {
    const t = mathExpm1(size);
    const w = 1 + t;
    return 1 + (t * t) / (w + w);
  }
  const t = mathExp(size);
  return 0.5 * t + 0.5 / t;
}

function mathTanh(x: f64): f64 {
  const size = abs(x);
  if (highMagnitude(x) < 0x3e300000) return x;
  if (size >= 22) return withSignOf(1, x);
  if (size >= 1) return withSignOf(1 - 2 / (mathExpm1(2 * size) + 2), x);
  const t = mathExpm1(-2 * size);
  return withSignOf(-t / (t + 2), x);
}

function mathAsinh(x: f64): f64 {
  const size = abs(x);
  const high = highMagnitude(x);
  if (high < 0x3e300000) return x;
  if (high > 0x41b00000) return withSignOf(mathLog(size) + LN2_WHOLE, x);
  if (high > 0x40000000) return withSignOf(mathLog(2 * size + 1 / (sqrt(x * x + 1) + size)), x);
  return withSignOf(mathLog1p(size + (x * x) / (1 + sqrt(1 + x * x))), x);
}

function mathAcosh(x: f64): f64 {
  if (!(x >= 1)) return F64_NAN;
  if (highWord(x) >= 0x41b00000) return mathLog(x) + LN2_WHOLE;
  if (highWord(x) > 0x40000000) return mathLog(2 * x - 1 / (x + sqrt(x * x - 1)));
  const t = x - 1;
  return mathLog1p(t + sqrt(2 * t + t * t));
}

function mathAtanh(x: f64): f64 {
  const size = abs(x);
  if (size > 1) return F64_NAN;
  if (highMagnitude(x) < 0x3e300000) return x;
  const twice = size + size;
  return withSignOf(0.5 * mathLog1p(size < 0.5 ? twice + (twice * size) / (1 - size) : twice / (1 - size)), x);
}

function mathCbrt(x: f64): f64 {
  if (x === 0 || !isFiniteFloat(x)) return x;
  const guess: i32 =
    abs(x) < F64_MIN_NORMAL ? highMagnitude(x * TWO_TO_54) / 3 + 696219795 : highMagnitude(x) / 3 + 715094163;
  let t: f64 = withSignOf(fromHighWord(guess), x);
  const r = t * t * (t / x);
  const head = 1.87595182427177 + r * (-1.8849797954337717 + r * 1.6214297201053545);
  t *= head + r * r * r * (-0.758397934778766 + r * 0.14599619288661245);
  // Rounding to 23 bits makes the square exact for one step of Newton's method.
  t = f64FromBits(((f64Bits(t) + 0x80000000) >>> 30) << 30);
  const q = x / (t * t);
  return t + t * ((q - t) / (t + t + q));
}
