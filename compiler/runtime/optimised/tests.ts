// What a guard can ask about a value.

/**
 * Tells LLVM which way a branch on a condition goes. It takes any other branch to go both ways alike, so
 * a few tests in a row would have it believe that the fast version is hardly ever reached.
 * @inline
 */
function likely(condition: boolean): boolean {
  return condition;
}

/** @inline */
function hasExpectedKind(v: value, kind: i32): boolean {
  return likely(isObject(v)) && loadU8(v, CELL_KIND) === kind;
}

/** @inline */
function opIsNumber(v: value): boolean {
  return isNumber(v);
}

/** @inline */
function opIsObject(v: value): boolean {
  return isObject(v);
}

/** @inline */
function opIsArray(v: value): boolean {
  return hasExpectedKind(v, KIND_ARRAY);
}

/** @inline */
function opIsString(v: value): boolean {
  return isString(v);
}

/** @inline */
function opIsClosure(info: ptr, v: value): boolean {
  return likely(hasExpectedKind(v, KIND_FUNCTION)) && loadI32(v, FUNCTION_INFO) === info;
}

/** Such a function has its number as its CELL_STATE. @inline */
function opIsIntrinsic(number: i32, v: value): boolean {
  return likely(hasExpectedKind(v, KIND_FUNCTION)) && loadU8(v, CELL_STATE) === number;
}

storeU8(arrayPrototype.push, CELL_STATE, INTRINSIC_PUSH);
storeU8(arrayPrototype.pop, CELL_STATE, INTRINSIC_POP);
storeU8(stringPrototype.charCodeAt, CELL_STATE, INTRINSIC_CHAR_CODE_AT);
storeU8(stringPrototype.charAt, CELL_STATE, INTRINSIC_CHAR_AT);
storeU8(Math.floor, CELL_STATE, INTRINSIC_FLOOR);
storeU8(Math.ceil, CELL_STATE, INTRINSIC_CEIL);
storeU8(Math.trunc, CELL_STATE, INTRINSIC_TRUNC);
storeU8(Math.sqrt, CELL_STATE, INTRINSIC_SQRT);
storeU8(Math.abs, CELL_STATE, INTRINSIC_ABS);
storeU8(Math.min, CELL_STATE, INTRINSIC_MIN);
storeU8(Math.max, CELL_STATE, INTRINSIC_MAX);
storeU8(Math.imul, CELL_STATE, INTRINSIC_IMUL);

/** @inline */
function opFMin(a: f64, b: f64): f64 {
  if (a < b) return a;
  if (b < a) return b;
  // Of two zeros the negative one is the lesser, and its sign bit survives an `or`.
  return a === b ? f64FromBits(f64Bits(a) | f64Bits(b)) : F64_NAN;
}

/** @inline */
function opFMax(a: f64, b: f64): f64 {
  if (a > b) return a;
  if (b > a) return b;
  return a === b ? f64FromBits(f64Bits(a) & f64Bits(b)) : F64_NAN;
}

/** @inline */
function opIsExactly(a: f64, b: f64): boolean {
  return f64Bits(a) === f64Bits(b);
}
