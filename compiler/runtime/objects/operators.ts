// JavaScript's operators on values of any type.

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
  return toNumber(left) + toNumber(right);
}

/** @inline */
function opSub(a: value, b: value): value {
  return toNumber(a) - toNumber(b);
}

/** @inline */
function opMul(a: value, b: value): value {
  return toNumber(a) * toNumber(b);
}

/** @inline */
function opDiv(a: value, b: value): value {
  return toNumber(a) / toNumber(b);
}

/** @inline */
function opNeg(a: value): value {
  return -toNumber(a);
}

/** @inline */
function opInc(a: value): value {
  return toNumber(a) + 1;
}

/** @inline */
function opDec(a: value): value {
  return toNumber(a) - 1;
}

/** @inline */
function bitsOperand(v: value): i32 {
  return opToInt32(toNumber(v));
}

/** @inline */
function opAnd(a: value, b: value): value {
  return bitsOperand(a) & bitsOperand(b);
}

/** @inline */
function opOr(a: value, b: value): value {
  return bitsOperand(a) | bitsOperand(b);
}

/** @inline */
function opXor(a: value, b: value): value {
  return bitsOperand(a) ^ bitsOperand(b);
}

/** @inline */
function opShl(a: value, b: value): value {
  return bitsOperand(a) << bitsOperand(b);
}

/** @inline */
function opShr(a: value, b: value): value {
  return bitsOperand(a) >> bitsOperand(b);
}

/** @inline */
function opUshr(a: value, b: value): value {
  return unsignedToF64(bitsOperand(a) >>> bitsOperand(b));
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
  const left = toPrimitive(a, "number");
  const right = toPrimitive(b, "number");
  if (isString(left) && isString(right)) return compareStrings(left, right);
  const x = toNumber(left);
  const y = toNumber(right);
  if (x === y) return 0;
  return x - y;
}

/** @inline */
function opEq(a: value, b: value): boolean {
  if (isNumber(a)) return asNumber(a) === asNumber(b);
  return sameBits(a, b) || (isString(a) && isString(b) && stringsEqual(a, b));
}

function opLooseEq(a: value, b: value): boolean {
  if (isNullish(a) || isNullish(b)) return isNullish(a) && isNullish(b);
  if (isObject(a) && isObject(b)) return sameBits(a, b);
  const left = toPrimitive(a, "default");
  const right = toPrimitive(b, "default");
  if (isNullish(left) || isNullish(right)) return false;
  if (isSymbol(left) || isSymbol(right)) return sameBits(left, right);
  if (isString(left) && isString(right)) return stringsEqual(left, right);
  return toNumber(left) === toNumber(right);
}

function sameValue(a: value, b: value): boolean {
  return sameBits(a, b) || (isString(a) && isString(b) && stringsEqual(a, b));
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
