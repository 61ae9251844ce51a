package passes

import "unwind/compiler/ir"

// This file has the rules of the step types/unbox: what each JavaScript operation comes to once the
// kinds of its operands are known. A rule emits that and returns its result, or emits nothing and
// returns nil.

// checkAlwaysPasses reports whether an instruction is a check that the kinds have made needless.
func (u *unboxer) checkAlwaysPasses(instr *ir.Instr) bool {
	switch instr.Op {
	case ir.OpCheckInit:
		checked := u.known.of(instr.Args[0])
		return checked != 0 && !checked.includes(kindHole)
	case ir.OpCheckObject:
		return u.is(instr.Args[0], kindObject|kindString)
	}
	return false
}

func (u *unboxer) specialize(instr *ir.Instr) *ir.Instr {
	if len(instr.Args) == 0 {
		return nil
	}
	a, b := instr.Args[0], lastArg(instr)
	switch instr.Op {
	case ir.OpBox: // each use will box it, if it must
		return u.current(a)
	case ir.OpToNumber, ir.OpToNumeric, ir.OpToInt32, ir.OpToString, ir.OpToKey:
		return u.needlessConversion(instr, a)
	case ir.OpTruthy:
		return u.truthy(a)
	case ir.OpNullish:
		return u.nullish(a)
	case ir.OpEq, ir.OpLooseEq, ir.OpSame:
		return u.equality(instr.Op, a, b)
	case ir.OpLt, ir.OpLe, ir.OpGt, ir.OpGe:
		return u.comparison(instr, a, b)
	}
	return u.arithmetic(instr, a, b)
}

// needlessConversion returns the operand of a conversion to what it already is.
func (u *unboxer) needlessConversion(instr, a *ir.Instr) *ir.Instr {
	switch {
	case (instr.Op == ir.OpToNumber || instr.Op == ir.OpToNumeric) && u.is(a, kindNumber):
		return u.as(a, u.known.of(instr).repr())
	case instr.Op == ir.OpToInt32 && u.is(a, kindInt32):
		return u.as(a, ir.I32)
	case instr.Op == ir.OpToString && u.is(a, kindString):
		return u.current(a)
	case instr.Op == ir.OpToKey && u.is(a, kindAny&^kindObject): // only an object's conversion can be seen
		return u.current(a)
	}
	return nil
}

func (u *unboxer) truthy(a *ir.Instr) *ir.Instr {
	switch {
	case u.is(a, kindBoolean):
		return u.as(a, ir.I1)
	case u.is(a, kindInt32):
		return u.Emit(ir.OpINe, u.as(a, ir.I32), ir.Int32(0))
	case u.is(a, kindNumber): // |x| > 0 is false for NaN too, where x != 0 would be true
		size := u.Emit(ir.OpFAbs, u.as(a, ir.F64))
		return u.Emit(ir.OpFGt, size, ir.Float(0))
	case u.is(a, kindObject):
		return ir.Bool(true)
	case u.is(a, kindNullish):
		return ir.Bool(false)
	}
	return nil
}

func (u *unboxer) nullish(a *ir.Instr) *ir.Instr {
	switch {
	case u.is(a, kindNullish):
		return ir.Bool(true)
	case u.is(a, kindAny&^kindNullish):
		return ir.Bool(false)
	}
	return nil
}

func (u *unboxer) equality(op ir.Op, a, b *ir.Instr) *ir.Instr {
	x, y := u.known.of(a), u.known.of(b)
	if op != ir.OpSame { // which compares bits, and so differs on NaN and -0
		if x.only(kindInt32) && y.only(kindInt32) {
			return u.binary(ir.OpIEq, a, b, ir.I32)
		}
		if x.only(kindNumber) && y.only(kindNumber) {
			return u.binary(ir.OpFEq, a, b, ir.F64)
		}
	}
	if op == ir.OpLooseEq || x == 0 || y == 0 {
		return nil // == converts between kinds, and of a value that is never made nothing is known
	}

	// Values of different kinds differ, except that 0 and -0 are equal and of two kinds.
	bothMayBeNumbers := x&kindNumber != 0 && y&kindNumber != 0
	if x&y == 0 && !bothMayBeNumbers {
		return ir.Bool(false)
	}
	// A value of one of these kinds is equal only to its own bits.
	const byIdentity = kindBoolean | kindNullish | kindSymbol | kindObject
	if op == ir.OpEq && (x.only(byIdentity) || y.only(byIdentity)) {
		return u.binary(ir.OpSame, a, b, ir.Value)
	}
	return nil
}

// binary emits an op on two operands whose kinds fit the type.
func (u *unboxer) binary(op ir.Op, a, b *ir.Instr, t ir.Type) *ir.Instr {
	left := u.as(a, t)
	right := u.as(b, t)
	return u.Emit(op, left, right)
}

var intComparisons = map[ir.Op]ir.Op{ir.OpLt: ir.OpILt, ir.OpLe: ir.OpILe, ir.OpGt: ir.OpIGt, ir.OpGe: ir.OpIGe}

func (u *unboxer) comparison(instr, a, b *ir.Instr) *ir.Instr {
	switch {
	case u.is(a, kindInt32) && u.is(b, kindInt32):
		return u.binary(intComparisons[instr.Op], a, b, ir.I32)
	case u.known.mayBeBigInt(a) || u.known.mayBeBigInt(b):
		return nil // it is compared exactly, and not as a double
	case u.is(a, kindNumber) || u.is(b, kindNumber): // only two strings are compared as text
		return u.onDoubles(instr, a, b)
	}
	return nil
}

// arithmetic unboxes an operator that is sure to work on numbers. An operand that may be something
// else is converted first, and only that conversion can throw.
func (u *unboxer) arithmetic(instr, a, b *ir.Instr) *ir.Instr {
	op := instr.Op
	isStep := op == ir.OpInc || op == ir.OpDec
	switch {
	case !isArithmetic(instr) || u.known.mayGiveBigInt(instr):
		return nil
	case op == ir.OpComplement:
		return u.Emit(ir.OpIXor, u.toInt32(instr, a), ir.Int32(-1))
	case op == ir.OpAdd && !u.is(instr, kindNumber):
		return nil // it may join strings
	case op.IsBitwise():
		return u.bitwise(instr, a, b)
	case u.is(instr, kindInt32): // a counter that cannot overflow
		return u.Emit(ir.OpIAdd, u.as(a, ir.I32), ir.Int32(int(counterStep(instr))))
	case isStep:
		return u.Emit(ir.OpFAdd, u.toDouble(instr, a), ir.Float(counterStep(instr)))
	case op == ir.OpNeg:
		return u.Emit(ir.OpFNeg, u.toDouble(instr, a))
	}
	return u.onDoubles(instr, a, b)
}

// onDoubles converts the left operand first. A conversion may call valueOf, so the order can be seen.
func (u *unboxer) onDoubles(instr, a, b *ir.Instr) *ir.Instr {
	left := u.toDouble(instr, a)
	right := u.toDouble(instr, b)
	return u.Emit(instr.Op.Numeric(), left, right)
}

func (u *unboxer) bitwise(instr, a, b *ir.Instr) *ir.Instr {
	left := u.toInt32(instr, a)
	right := u.toInt32(instr, b)
	result := u.Emit(instr.Op.Numeric(), left, right)
	if instr.Op == ir.OpUshr { // its result is unsigned, and so may not fit an i32
		return u.Emit(ir.OpUToF, result)
	}
	return result
}

// toInt32 returns an operand of an instruction as a bitwise operator takes it.
func (u *unboxer) toInt32(instr, operand *ir.Instr) *ir.Instr {
	if u.is(operand, kindInt32) {
		return u.as(operand, ir.I32)
	}
	return u.Fold(ir.OpToInt32, ir.I32, u.toDouble(instr, operand))
}

// toDouble returns an operand of an instruction as a double. If the conversion can throw, it takes
// over the instruction's handler.
func (u *unboxer) toDouble(instr, operand *ir.Instr) *ir.Instr {
	if k := u.known.of(operand); k == 0 || k.only(kindNumber) {
		return u.as(operand, ir.F64)
	}
	conversion := ir.OpToNumber
	if u.known.mayBeBigInt(operand) {
		conversion = ir.OpToOperand
	}
	converted := u.Emit(conversion, u.as(operand, ir.Value))
	if u.is(operand, kindPrimitive) || !instr.MayThrow() {
		converted.Flags = ir.CannotThrow
	} else {
		u.unwindTo(instr.Handler())
	}
	return converted
}
