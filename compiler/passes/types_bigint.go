package passes

import "unwind/compiler/ir"

// In a module that can make a BigInt, arithmetic gives one if all its operands are. If just one of
// them cannot be, the result is still a number or an exception, so x & 255 stays an i32.

// mayBeBigInt reports whether an operator may find a BigInt in a value. An object may convert to one.
func (known *funcKinds) mayBeBigInt(value *ir.Instr) bool {
	return known.bigInts && known.of(value)&(kindBigInt|kindObject) != 0
}

// mayGiveBigInt reports whether all the operands of an operator may be BigInts.
func (known *funcKinds) mayGiveBigInt(instr *ir.Instr) bool {
	return known.mayBeBigInt(instr.Args[0]) && known.mayBeBigInt(lastArg(instr))
}

func isArithmetic(instr *ir.Instr) bool {
	switch instr.Op {
	case ir.OpInc, ir.OpDec, ir.OpComplement, ir.OpToNumeric:
		return true
	}
	return instr.Op.Numeric() != ir.OpInvalid && instr.Type == ir.Value
}

// withBigInts returns the kinds of an operator's result, given those that it has without BigInts.
func (known *funcKinds) withBigInts(instr *ir.Instr, without kinds) kinds {
	if !known.bigInts || !isArithmetic(instr) {
		return without
	}
	a, b := known.of(instr.Args[0]), known.of(lastArg(instr))
	switch {
	case !a.isMade() || !b.isMade():
		return 0
	case a.only(kindBigInt) && b.only(kindBigInt):
		return kindBigInt
	case known.mayGiveBigInt(instr):
		return without | kindBigInt
	}
	return without
}
