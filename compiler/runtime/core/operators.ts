// JavaScript's operators on values of any type.

import {
  boundTarget,
  call1,
  compareStrings,
  concat,
  defaultHasInstance,
  describe,
  FUNCTION_INSTANCE_SHAPE,
  hasFlag,
  isCallable,
  isNull,
  isNullish,
  isObject,
  isString,
  isSymbol,
  OBJECT_BOUND,
  opGet,
  opToInt32,
  opTruthy,
  ownValue,
  prototypeOf,
  SHAPE_PROTOTYPE,
  stringsEqual,
  symHasInstance,
  throwTypeError,
  toNumber,
  toPrimitive,
  toStringValue,
} from "./index.ts";

/** @inline */
export function opAdd(a: value, b: value): value {
  if (isNumber(a) && isNumber(b)) return asNumber(a) + asNumber(b);
  return addSlowly(a, b);
}

function addSlowly(a: value, b: value): value {
  if (isString(a) && isString(b)) return concat(a, b);
  const left = toPrimitive(a, "default");
  const right = toPrimitive(b, "default");
  if (isString(left) || isString(right)) return concat(toStringValue(left), toStringValue(right));
  return toNumber(left) + toNumber(right);
}

/** @inline */
export function opSub(a: value, b: value): value {
  return toNumber(a) - toNumber(b);
}

/** @inline */
export function opMul(a: value, b: value): value {
  return toNumber(a) * toNumber(b);
}

/** @inline */
export function opDiv(a: value, b: value): value {
  return toNumber(a) / toNumber(b);
}

/** @inline */
export function opRem(a: value, b: value): value {
  return opFRem(toNumber(a), toNumber(b));
}

/** @inline */
export function opPow(a: value, b: value): value {
  return opFPow(toNumber(a), toNumber(b));
}

/** @inline */
export function opNeg(a: value): value {
  return -toNumber(a);
}

/** @inline */
export function opInc(a: value): value {
  return toNumber(a) + 1;
}

/** @inline */
export function opDec(a: value): value {
  return toNumber(a) - 1;
}

/** @inline */
function bitsOperand(v: value): i32 {
  return opToInt32(toNumber(v));
}

/** @inline */
export function opAnd(a: value, b: value): value {
  return bitsOperand(a) & bitsOperand(b);
}

/** @inline */
export function opOr(a: value, b: value): value {
  return bitsOperand(a) | bitsOperand(b);
}

/** @inline */
export function opXor(a: value, b: value): value {
  return bitsOperand(a) ^ bitsOperand(b);
}

/** @inline */
export function opShl(a: value, b: value): value {
  return bitsOperand(a) << bitsOperand(b);
}

/** @inline */
export function opShr(a: value, b: value): value {
  return bitsOperand(a) >> bitsOperand(b);
}

/** @inline */
export function opUshr(a: value, b: value): value {
  return unsignedToF64(bitsOperand(a) >>> bitsOperand(b));
}

/** @inline */
export function opLt(a: value, b: value): boolean {
  return isNumber(a) && isNumber(b) ? asNumber(a) < asNumber(b) : compareSlowly(a, b) < 0;
}

/** @inline */
export function opLe(a: value, b: value): boolean {
  return isNumber(a) && isNumber(b) ? asNumber(a) <= asNumber(b) : compareSlowly(a, b) <= 0;
}

/** @inline */
export function opGt(a: value, b: value): boolean {
  return isNumber(a) && isNumber(b) ? asNumber(a) > asNumber(b) : compareSlowly(a, b) > 0;
}

/** @inline */
export function opGe(a: value, b: value): boolean {
  return isNumber(a) && isNumber(b) ? asNumber(a) >= asNumber(b) : compareSlowly(a, b) >= 0;
}

/** Below, at or above zero as `a` is to `b`, or NaN if they have no order. @cold */
function compareSlowly(a: value, b: value): f64 {
  const left = toPrimitive(a, "number");
  const right = toPrimitive(b, "number");
  if (isString(left) && isString(right)) return compareStrings(left, right);
  const x = toNumber(left);
  const y = toNumber(right);
  if (x === y) return 0;
  return x - y;
}

/** @inline */
export function opEq(a: value, b: value): boolean {
  if (isNumber(a)) return asNumber(a) === asNumber(b);
  return sameBits(a, b) || (isString(a) && isString(b) && stringsEqual(a, b));
}

export function opLooseEq(a: value, b: value): boolean {
  if (isNullish(a) || isNullish(b)) return isNullish(a) && isNullish(b);
  if (isObject(a) && isObject(b)) return sameBits(a, b);
  const left = toPrimitive(a, "default");
  const right = toPrimitive(b, "default");
  if (isNullish(left) || isNullish(right)) return false;
  if (isSymbol(left) || isSymbol(right)) return sameBits(left, right);
  if (isString(left) && isString(right)) return stringsEqual(left, right);
  return toNumber(left) === toNumber(right);
}

export function sameValue(a: value, b: value): boolean {
  return sameBits(a, b) || (isString(a) && isString(b) && stringsEqual(a, b));
}

export function sameValueZero(a: value, b: value): boolean {
  return sameBits(a, b) || opEq(a, b);
}

export function opInstanceOf(v: value, f: value, site: ptr): boolean {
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
export function ordinaryHasInstance(f: value, v: value): boolean {
  if (!isCallable(f)) return false;
  if (hasFlag(f, OBJECT_BOUND)) return v instanceof ownValue(f, boundTarget);
  if (!isObject(v)) return false;
  const instances = loadI32(f, FUNCTION_INSTANCE_SHAPE);
  const prototype = instances !== 0 ? loadValue(instances, SHAPE_PROTOTYPE) : f.prototype;
  if (!isObject(prototype)) {
    throwTypeError(`Function has non-object prototype '${describe(prototype)}' in instanceof check`);
  }
  for (let ancestor = prototypeOf(v); !isNull(ancestor); ancestor = prototypeOf(ancestor)) {
    if (sameBits(ancestor, prototype)) return true;
  }
  return false;
}
