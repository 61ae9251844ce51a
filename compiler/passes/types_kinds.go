package passes

import (
	"math"

	"unwind/compiler/abi"
	"unwind/compiler/ir"
)

// kinds is a set of the things that a value can be. It is empty for a value that is never made.
// These sets are the lattice of the inference, and their union is its join.
type kinds uint16

const (
	kindInt32  kinds = 1 << iota // a number that an i32 holds exactly, so not -0
	kindDouble                   // any other number
	kindBoolean
	kindUndefined
	kindNull
	kindBigInt
	kindString
	kindSymbol
	kindObject
	kindHole // a variable before its declaration has run
	kindCell // something of the compiler's own, such as an environment

	kindNumber    = kindInt32 | kindDouble
	kindNullish   = kindUndefined | kindNull
	kindPrimitive = kindNumber | kindBoolean | kindNullish | kindString // those that convert without throwing
	kindAny       = kindCell<<1 - 1
)

// includes reports whether the set has all of the others.
func (k kinds) includes(others kinds) bool { return k&others == others }

// isMade reports whether an operator can ever be given the value. A hole does not count, as a check
// has thrown before any operator could see one.
func (k kinds) isMade() bool { return k&^kindHole != 0 }

// only reports whether the value is made, and is always among the given kinds.
func (k kinds) only(allowed kinds) bool { return k.isMade() && (allowed | kindHole).includes(k) }

// repr returns the smallest type that holds all of the kinds.
func (k kinds) repr() ir.Type {
	switch {
	case k == kindInt32:
		return ir.I32
	case k == kindBoolean:
		return ir.I1
	case k != 0 && kindNumber.includes(k):
		return ir.F64
	}
	return ir.Value
}

func isInt32(x float64) bool { return x == float64(int32(x)) && (x != 0 || !math.Signbit(x)) }

func kindsOfConstant(c *ir.Instr) kinds {
	switch {
	case c.Op == ir.OpUndef:
		return 0
	case c.Op == ir.OpString:
		return kindString
	case c.Type != ir.Value && c.Type != ir.F64:
		return kindsOfType(c.Type)
	case isInt32(c.Float()):
		return kindInt32
	case abi.IsNumber(c.Bits):
		return kindDouble
	}
	switch c.Bits {
	case abi.Undefined:
		return kindUndefined
	case abi.Null:
		return kindNull
	case abi.True, abi.False:
		return kindBoolean
	case abi.Hole:
		return kindHole
	}
	return kindAny
}

func kindsOfType(t ir.Type) kinds {
	switch t.Repr() {
	case ir.I1:
		return kindBoolean
	case ir.I32:
		return kindInt32
	case ir.F64:
		return kindNumber
	}
	return kindAny
}

func kindsOfAnnotation(annotation string) kinds {
	switch annotation {
	case "number":
		return kindNumber
	case "boolean":
		return kindBoolean
	case "string":
		return kindString
	}
	return kindAny
}

// kindsOfOp returns what an op gives whatever its operands are. Arithmetic gives a number
// if it gives anything, until withBigInts says otherwise.
func kindsOfOp(op ir.Op) kinds {
	switch op {
	case ir.OpMul, ir.OpDiv, ir.OpRem, ir.OpPow, ir.OpNeg, ir.OpUshr, ir.OpToNumeric:
		return kindNumber
	case ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpShl, ir.OpShr, ir.OpComplement:
		return kindInt32
	case ir.OpBigInt:
		return kindBigInt
	case ir.OpTypeof, ir.OpToString, ir.OpConcat:
		return kindString
	case ir.OpObject, ir.OpArray, ir.OpRegExp, ir.OpData, ir.OpRest, ir.OpArguments, ir.OpClosure, ir.OpNew, ir.OpNewSpread, ir.OpCreateThis, ir.OpObjectRest, ir.OpIterRest:
		return kindObject
	}
	return kindAny
}
