// Number, Boolean and the global functions on numbers.

function thisNumber(self: value, method: value): f64 {
  return asNumber(thisPrimitive(self, KIND_NUMBER, "Number", method));
}

function isWholeNumber(v: value): boolean {
  return isNumber(v) && isFiniteFloat(asNumber(v)) && trunc(asNumber(v)) === asNumber(v);
}

const numberConstructor: value = defineConstructor(
  "Number",
  function (v: value): value {
    const numeric = argumentCount() === 0 ? 0 : opToNumeric(v);
    return primitiveOrWrapper(isBigInt(numeric) ? bigintToNumber(numeric) : numeric, new.target, numberPrototype);
  },
  numberPrototype,
);

defineMethods(numberConstructor, {
  isFinite: (v: value) => isNumber(v) && isFiniteFloat(asNumber(v)),
  isInteger: (v: value) => isWholeNumber(v),
  isNaN: (v: value) => isNumber(v) && isNaNFloat(asNumber(v)),
  isSafeInteger: (v: value) => isWholeNumber(v) && abs(asNumber(v)) <= LARGEST_SAFE,
  parseFloat: (text: value) => parseLeadingFloat(text),
  parseInt: (text: value, radix: value) => parseLeadingInteger(text, radix),
});

defineValues(
  numberConstructor,
  {
    MAX_VALUE: 1.7976931348623157e308,
    MIN_VALUE: 5e-324,
    NaN: F64_NAN,
    NEGATIVE_INFINITY: -F64_INFINITY,
    POSITIVE_INFINITY: F64_INFINITY,
    MAX_SAFE_INTEGER: LARGEST_SAFE,
    MIN_SAFE_INTEGER: -LARGEST_SAFE,
    EPSILON: twoTo(-52),
  },
  0,
);

defineMethods(globalObject, {
  parseFloat: numberConstructor.parseFloat,
  parseInt: numberConstructor.parseInt,
  isFinite: (v: value) => isFiniteFloat(toNumber(v)),
  isNaN: (v: value) => isNaNFloat(toNumber(v)),
});

function fixedText(x: f64, places: i32): value {
  if (!(abs(x) < 1e21)) return numberToString(x);
  roundedDigits(abs(x), places, true);
  return positionalText(x < 0, 1, places, false);
}

defineMethods(numberPrototype, {
  toExponential(digits: value): value {
    const x = thisNumber(this, "toExponential");
    const places = toInteger(digits);
    if (!isFiniteFloat(x)) return numberToString(x);
    if (places < 0 || places > 100) throwRangeError("toExponential() argument must be between 0 and 100");
    if (isUndefined(digits)) shortestDigits(abs(x));
    else roundedDigits(abs(x), toI32(places) + 1, false);
    return exponentialText(x < 0, isUndefined(digits) ? digitCount : toI32(places) + 1);
  },
  toFixed(digits: value): value {
    const x = thisNumber(this, "toFixed");
    const places = toInteger(digits);
    if (places < 0 || places > 100) throwRangeError("toFixed() digits argument must be between 0 and 100");
    return fixedText(x, toI32(places));
  },
  toPrecision(digits: value): value {
    const x = thisNumber(this, "toPrecision");
    const wanted = toInteger(digits);
    if (isUndefined(digits) || !isFiniteFloat(x)) return numberToString(x);
    if (wanted < 1 || wanted > 100) throwRangeError("toPrecision() argument must be between 1 and 100");
    const count = toI32(wanted);
    roundedDigits(abs(x), count, false);
    if (decimalPoint < -5 || decimalPoint > count) return exponentialText(x < 0, count);
    return positionalText(x < 0, 1, count - decimalPoint, false);
  },
  toString(base: value): value {
    const x = thisNumber(this, "toString");
    const radix: f64 = isUndefined(base) ? 10 : toInteger(base);
    if (radix < 2 || radix > 36) throwRangeError("toString() radix argument must be between 2 and 36");
    return radix === 10 || !isFiniteFloat(x) ? numberToString(x) : radixText(x, toI32(radix));
  },
  valueOf(): value {
    return thisNumber(this, "valueOf");
  },
  toLocaleString(locale: value = undefined, options: value = undefined): value {
    return localeNumberText(thisNumber(this, "toLocaleString"), locale, options);
  },
});

defineConstructor(
  "Boolean",
  function (v: value): value {
    return primitiveOrWrapper(opTruthy(v), new.target, booleanPrototype);
  },
  booleanPrototype,
);

defineMethods(booleanPrototype, {
  toString(): value {
    return thisPrimitive(this, KIND_BOOLEAN, "Boolean", "toString") ? "true" : "false";
  },
  valueOf(): value {
    return thisPrimitive(this, KIND_BOOLEAN, "Boolean", "valueOf");
  },
});
