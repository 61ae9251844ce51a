// JavaScript's operators on values of any type.

const OPERATOR_ADD = 0;
const OPERATOR_SUB = 1;
const OPERATOR_MUL = 2;
const OPERATOR_DIV = 3;
const OPERATOR_REM = 4;
const OPERATOR_POW = 5;
const OPERATOR_AND = 6;
const OPERATOR_OR = 7;
const OPERATOR_XOR = 8;
const OPERATOR_SHL = 9;
const OPERATOR_SHR = 10;
const OPERATOR_USHR = 11;
const OPERATOR_NEG = 12;
const OPERATOR_NOT = 13;
const OPERATOR_INC = 14;
const OPERATOR_DEC = 15;

/** @inline */
function opAdd(a: value, b: value): value {
  if (isNumber(a) && isNumber(b)) return asNumber(a) + asNumber(b);
  return addSlowly(a, b);
}

function addSlowly(a: value, b: value): value {
  if (isString(a) && isString(b)) return concat(a, b);
  const left = toPrimitive(a, "default");
  const right = toPrimitive(b, "default");
  if (isString(left) || isString(right)) return concat(toStringValue(left), toStringValue(right));
  return operateSlowly(OPERATOR_ADD, left, right);
}

/** @inline */
function opSub(a: value, b: value): value {
  return isNumber(a) && isNumber(b) ? asNumber(a) - asNumber(b) : operateSlowly(OPERATOR_SUB, a, b);
}

/** @inline */
function opMul(a: value, b: value): value {
  return isNumber(a) && isNumber(b) ? asNumber(a) * asNumber(b) : operateSlowly(OPERATOR_MUL, a, b);
}

/** @inline */
function opDiv(a: value, b: value): value {
  return isNumber(a) && isNumber(b) ? asNumber(a) / asNumber(b) : operateSlowly(OPERATOR_DIV, a, b);
}

/** @inline */
function opRem(a: value, b: value): value {
  return isNumber(a) && isNumber(b) ? opFRem(asNumber(a), asNumber(b)) : operateSlowly(OPERATOR_REM, a, b);
}

/** @inline */
function opPow(a: value, b: value): value {
  return isNumber(a) && isNumber(b) ? opFPow(asNumber(a), asNumber(b)) : operateSlowly(OPERATOR_POW, a, b);
}

/** @inline */
function opNeg(a: value): value {
  return isNumber(a) ? -asNumber(a) : operateSlowly(OPERATOR_NEG, a, hole);
}

/** @inline */
function opInc(a: value): value {
  return isNumber(a) ? asNumber(a) + 1 : operateSlowly(OPERATOR_INC, a, hole);
}

/** @inline */
function opDec(a: value): value {
  return isNumber(a) ? asNumber(a) - 1 : operateSlowly(OPERATOR_DEC, a, hole);
}

/** @inline */
function bitsOperand(number: value): i32 {
  return opToInt32(asNumber(number));
}

/** @inline */
function opComplement(a: value): value {
  return isNumber(a) ? ~bitsOperand(a) : operateSlowly(OPERATOR_NOT, a, hole);
}

/** @inline */
function opAnd(a: value, b: value): value {
  return isNumber(a) && isNumber(b) ? bitsOperand(a) & bitsOperand(b) : operateSlowly(OPERATOR_AND, a, b);
}

/** @inline */
function opOr(a: value, b: value): value {
  return isNumber(a) && isNumber(b) ? bitsOperand(a) | bitsOperand(b) : operateSlowly(OPERATOR_OR, a, b);
}

/** @inline */
function opXor(a: value, b: value): value {
  return isNumber(a) && isNumber(b) ? bitsOperand(a) ^ bitsOperand(b) : operateSlowly(OPERATOR_XOR, a, b);
}

/** @inline */
function opShl(a: value, b: value): value {
  return isNumber(a) && isNumber(b) ? bitsOperand(a) << bitsOperand(b) : operateSlowly(OPERATOR_SHL, a, b);
}

/** @inline */
function opShr(a: value, b: value): value {
  return isNumber(a) && isNumber(b) ? bitsOperand(a) >> bitsOperand(b) : operateSlowly(OPERATOR_SHR, a, b);
}

/** @inline */
function opUshr(a: value, b: value): value {
  return isNumber(a) && isNumber(b)
    ? unsignedToF64(bitsOperand(a) >>> bitsOperand(b))
    : operateSlowly(OPERATOR_USHR, a, b);
}

/** Converts the operands, of which a hole is none, and applies an operator to what they become. @cold */
function operateSlowly(operator: i32, a: value, b: value): value {
  const left = isBigInt(a) ? a : opToNumeric(a);
  const right = isHole(b) ? left : isBigInt(b) ? b : opToNumeric(b);
  if (isBigInt(left) !== isBigInt(right)) throwMixedOperands();
  if (isBigInt(left)) return operateOnBigInts(operator, left, right);
  const x = asNumber(left);
  const y = asNumber(right);
  if (operator === OPERATOR_ADD) return x + y;
  if (operator === OPERATOR_SUB) return x - y;
  if (operator === OPERATOR_MUL) return x * y;
  if (operator === OPERATOR_DIV) return x / y;
  if (operator === OPERATOR_REM) return opFRem(x, y);
  if (operator === OPERATOR_POW) return opFPow(x, y);
  if (operator === OPERATOR_NEG) return -x;
  if (operator === OPERATOR_INC) return x + 1;
  if (operator === OPERATOR_DEC) return x - 1;
  const i = opToInt32(x);
  const j = opToInt32(y);
  if (operator === OPERATOR_NOT) return ~i;
  if (operator === OPERATOR_AND) return i & j;
  if (operator === OPERATOR_OR) return i | j;
  if (operator === OPERATOR_XOR) return i ^ j;
  if (operator === OPERATOR_SHL) return i << j;
  return operator === OPERATOR_SHR ? toF64(i >> j) : unsignedToF64(i >>> j);
}

/** @cold */
function throwMixedOperands(): never {
  throwTypeError("Cannot mix BigInt and other types, use explicit conversions");
}

/** @inline */
function opToOperand(v: value): f64 {
  return isNumber(v) ? asNumber(v) : convertToOperand(v);
}

/** @cold */
function convertToOperand(v: value): f64 {
  const numeric = convertToNumeric(v);
  if (isBigInt(numeric)) throwMixedOperands();
  return asNumber(numeric);
}

/** @inline */
function opLt(a: value, b: value): boolean {
  return isNumber(a) && isNumber(b) ? asNumber(a) < asNumber(b) : compareSlowly(a, b) < 0;
}

/** @inline */
function opLe(a: value, b: value): boolean {
  return isNumber(a) && isNumber(b) ? asNumber(a) <= asNumber(b) : compareSlowly(a, b) <= 0;
}

/** @inline */
function opGt(a: value, b: value): boolean {
  return isNumber(a) && isNumber(b) ? asNumber(a) > asNumber(b) : compareSlowly(a, b) > 0;
}

/** @inline */
function opGe(a: value, b: value): boolean {
  return isNumber(a) && isNumber(b) ? asNumber(a) >= asNumber(b) : compareSlowly(a, b) >= 0;
}

/** Below, at or above zero as `a` is to `b`, or NaN if they have no order. @cold */
function compareSlowly(a: value, b: value): f64 {
  if (isString(a) && isString(b)) return compareStrings(a, b);
  const left = toPrimitive(a, "number");
  const right = toPrimitive(b, "number");
  if (isString(left) && isString(right)) return compareStrings(left, right);
  if (isBigInt(left)) return compareBigInt(left, right);
  if (isBigInt(right)) return -compareBigInt(right, left);
  const x = toNumber(left);
  const y = toNumber(right);
  if (x === y) return 0;
  return x - y;
}

/** @inline */
function opEq(a: value, b: value): boolean {
  if (isNumber(a)) return asNumber(a) === asNumber(b);
  return sameBits(a, b) || (hasUnits(a) && tagOf(a) === tagOf(b) && !plainlyDiffer(a, b) && stringsEqual(a, b));
}

function opLooseEq(a: value, b: value): boolean {
  if (isNullish(a) || isNullish(b)) return isNullish(a) && isNullish(b);
  if (isNumber(a) && isNumber(b)) return asNumber(a) === asNumber(b);
  if (isObject(a) && isObject(b)) return sameBits(a, b);
  const left = toPrimitive(a, "default");
  const right = toPrimitive(b, "default");
  if (isNullish(left) || isNullish(right)) return false;
  if (isSymbol(left) || isSymbol(right)) return sameBits(left, right);
  if (isString(left) && isString(right)) return stringsEqual(left, right);
  if (isBigInt(left) || isBigInt(right)) return compareSlowly(left, right) === 0;
  return toNumber(left) === toNumber(right);
}

function sameValue(a: value, b: value): boolean {
  return sameBits(a, b) || (hasUnits(a) && tagOf(a) === tagOf(b) && stringsEqual(a, b));
}

function sameValueZero(a: value, b: value): boolean {
  return sameBits(a, b) || opEq(a, b);
}

function opInstanceOf(v: value, f: value, site: ptr): boolean {
  if (!isObject(f)) throwTypeError("Right-hand side of 'instanceof' is not an object");
  const test = opGet(f, symHasInstance, site);
  if (isNullish(test)) {
    if (!isCallable(f)) throwTypeError("Right-hand side of 'instanceof' is not callable");
  } else if (!sameBits(test, defaultHasInstance)) {
    return opTruthy(call1(test, f, v));
  }
  return ordinaryHasInstance(f, v);
}

/** @recursive */
function ordinaryHasInstance(f: value, v: value): boolean {
  if (!isCallable(f)) return false;
  if (hasFlag(f, OBJECT_BOUND)) return v instanceof ownValue(f, boundTarget);
  if (!isObject(v)) return false;
  const instances = loadI32(f, FUNCTION_INSTANCE_SHAPE);
  const prototype = instances !== 0 ? loadValue(instances, SHAPE_PROTOTYPE) : f.prototype;
  if (!isObject(prototype)) {
    throwTypeError(`Function has non-object prototype '${describe(prototype)}' in instanceof check`);
  }
  let last = v;
  for (let ancestor = prototypeOf(v); !isNull(ancestor); ancestor = prototypeOf(ancestor)) {
    if (sameBits(ancestor, prototype)) return true;
    last = ancestor;
  }
  // The chain of shapes ends at a proxy, which must be asked.
  return isExotic(last) && inheritsFrom(last, prototype);
}
