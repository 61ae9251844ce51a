// JavaScript's conversions.

/** `hint` is "default", "number" or "string". */
function toPrimitive(v: value, hint: value): value {
  if (!isObject(v)) return v;
  const exotic = opGet(v, symToPrimitive, PRIMITIVE_CACHE);
  if (isNullish(exotic)) return ordinaryToPrimitive(v, sameBits(hint, "string"));
  return checkPrimitive(call1(exotic, v, hint));
}

function ordinaryToPrimitive(object: value, textFirst: boolean): value {
  const first = tryConversion(object, textFirst ? object.toString : object.valueOf);
  return isObject(first) ? checkPrimitive(tryConversion(object, textFirst ? object.valueOf : object.toString)) : first;
}

function checkPrimitive(result: value): value {
  if (isObject(result)) throwTypeError("Cannot convert object to primitive value");
  return result;
}

function tryConversion(object: value, method: value): value {
  return isCallable(method) ? call0(method, object) : object;
}

/** @inline */
function toNumber(v: value): f64 {
  return isNumber(v) ? asNumber(v) : convertToNumber(v);
}

/** @inline */
function opToNumber(v: value): f64 {
  return isNumber(v) ? asNumber(v) : convertToNumber(v);
}

/** @cold */
function convertToNumber(v: value): f64 {
  const primitive = toPrimitive(v, "number");
  if (isNumber(primitive)) return asNumber(primitive);
  if (isString(primitive)) return stringToNumber(flatten(primitive));
  if (isSymbol(primitive)) throwTypeError("Cannot convert a Symbol value to a number");
  if (isBigInt(primitive)) throwTypeError("Cannot convert a BigInt value to a number");
  if (isUndefined(primitive)) return f64FromBits(0x7ff8_0000_0000_0000);
  // The payloads of `null`, `false` and `true` are their numbers.
  return toF64(address(primitive));
}

/** A number or a BigInt. @inline */
function opToNumeric(v: value): value {
  return isNumber(v) ? v : convertToNumeric(v);
}

/** @cold */
function convertToNumeric(v: value): value {
  const primitive = toPrimitive(v, "number");
  return isBigInt(primitive) ? primitive : toNumber(primitive);
}

/** A whole number or an infinity, and zero without a sign for NaN. */
function toInteger(v: value): f64 {
  const x = trunc(toNumber(v));
  if (x > 0 || x < 0) return x;
  return 0;
}

const TWO_TO_32 = 4294967296;
const FITS_I64 = 9e18;

/** @inline */
function opToInt32(x: f64): i32 {
  return abs(x) < FITS_I64 ? toI32(toI64(x)) : hugeToInt32(x);
}

/** @cold */
function hugeToInt32(x: f64): i32 {
  // From here up every double is a multiple of 2^32. NaN fails the test too.
  if (!(abs(x) < 1e26)) return 0;
  return toI32(toI64(x - floor(x / TWO_TO_32) * TWO_TO_32));
}

/** @inline */
function toStringValue(v: value): value {
  return isString(v) ? v : convertToString(v);
}

/** @inline */
function opToString(v: value): value {
  return isString(v) ? v : convertToString(v);
}

function convertToString(v: value): value {
  const primitive = toPrimitive(v, "string");
  if (isSymbol(primitive)) throwTypeError("Cannot convert a Symbol value to a string");
  return primitiveToString(primitive);
}

/** Converts any primitive but a symbol. */
function primitiveToString(v: value): value {
  if (isString(v)) return v;
  if (isNumber(v)) {
    const whole = toI32(asNumber(v));
    return toF64(whole) === asNumber(v) ? integerToString(whole) : numberToString(asNumber(v));
  }
  if (isBigInt(v)) return bigintToString(v, 10);
  if (isBoolean(v)) return address(v) !== 0 ? "true" : "false";
  return isNull(v) ? "null" : "undefined";
}

function toObject(v: value): value {
  if (isObject(v)) return v;
  if (isNullish(v)) throwTypeError("Cannot convert undefined or null to object");
  return wrapPrimitive(v, lookupStart(v));
}

function wrapPrimitive(primitive: value, prototype: value): value {
  let kind: i32 = KIND_NUMBER;
  if (isString(primitive)) kind = KIND_STRING;
  else if (isSymbol(primitive)) kind = KIND_SYMBOL;
  else if (isBigInt(primitive)) kind = KIND_BIG_INT;
  else if (isBoolean(primitive)) kind = KIND_BOOLEAN;
  const wrapper = newInstance(kind, prototype, 1);
  setSlot(wrapper, 0, primitive);
  if (kind === KIND_STRING) addProperty(wrapper, "length", stringLength(primitive), 0);
  return wrapper;
}

/** @inline */
function opTruthy(v: value): boolean {
  if (isNumber(v)) return abs(asNumber(v)) > 0;
  // Of the other values, only `undefined`, `null` and `false` have no payload.
  return hasUnits(v) ? stringLength(v) !== 0 : address(v) !== 0;
}

/** @inline */
function opNullish(v: value): boolean {
  return isNullish(v);
}

/** @inline */
function opTypeof(v: value): value {
  if (isNumber(v)) return "number";
  if (isString(v)) return "string";
  if (isObject(v)) return kindOf(v) === KIND_FUNCTION ? "function" : "object";
  if (isBoolean(v)) return "boolean";
  if (isSymbol(v)) return "symbol";
  if (isBigInt(v)) return "bigint";
  return isNull(v) ? "object" : "undefined";
}
