package ir

import (
	"math"
	"math/bits"

	"unwind/compiler/abi"
)

// Fold returns the constant that an op of result type t gives for its operands, or nil if they are
// not all constant or the op is not one that folds.
func Fold(op Op, t Type, args ...*Instr) *Instr {
	if len(args) == 0 || len(args) > 2 {
		return nil
	}
	a, b := args[0], args[len(args)-1]
	switch {
	case a.Op == OpString && b.Op == OpString:
		return foldStrings(op, a.Text, b.Text)
	case a.Op != OpConst || b.Op != OpConst:
		return nil
	case a.Type == Value:
		return foldValues(op, t, a, b)
	case a.Type == F64:
		return foldFloats(op, t, a.Float(), b.Float())
	}
	return foldInts(op, t, a, b)
}

func foldStrings(op Op, a, b string) *Instr {
	switch op {
	case OpEq, OpLooseEq:
		return Bool(WTF8(UTF16(a)) == WTF8(UTF16(b)))
	case OpTruthy:
		return Bool(a != "")
	case OpToString, OpToKey:
		return String(a)
	}
	return nil
}

// numericOps gives the machine op behind each JavaScript operator, once its operands are numbers.
var numericOps = map[Op]Op{
	OpAdd: OpFAdd, OpSub: OpFSub, OpMul: OpFMul, OpDiv: OpFDiv, OpRem: OpFRem, OpPow: OpFPow, OpNeg: OpFNeg,
	OpLt: OpFLt, OpLe: OpFLe, OpGt: OpFGt, OpGe: OpFGe, OpEq: OpFEq, OpLooseEq: OpFEq,
	OpAnd: OpIAnd, OpOr: OpIOr, OpXor: OpIXor, OpShl: OpIShl, OpShr: OpIShr, OpUshr: OpUShr,
}

// Numeric returns the op that does the work of a JavaScript operator on numbers: an f64 op, or an
// i32 op for a bitwise operator. It is OpInvalid for other ops.
func (op Op) Numeric() Op { return numericOps[op] }

// IsBitwise reports whether the op is a JavaScript operator that works on 32-bit integers.
func (op Op) IsBitwise() bool { return op >= OpAnd && op <= OpUshr }

func foldValues(op Op, t Type, a, b *Instr) *Instr {
	numbers := abi.IsNumber(a.Bits) && abi.IsNumber(b.Bits)
	switch {
	case op == OpSame:
		return Bool(a.Bits == b.Bits)
	case op == OpNullish:
		return Bool(a.Bits == abi.Null || a.Bits == abi.Undefined)
	case op == OpBitcast:
		return Const(t, a.Bits)
	case op == OpTrunc, op == OpUnbox && t == I1:
		return Const(t, a.Bits&math.MaxUint32)
	case op == OpTruthy && a.Bits>>32 < abi.TagBase+abi.TagHole:
		return Bool(a.Bits == abi.True || a.Float() != 0 && !math.IsNaN(a.Float()))
	case !numbers:
		return nil
	case op == OpToNumber, op == OpUnbox:
		return Float(a.Float())
	case op.IsBitwise():
		result := foldInts(op.Numeric(), I32, Int(I32, toInt32(a.Float())), Int(I32, toInt32(b.Float())))
		if op == OpUshr {
			return Number(float64(result.Bits))
		}
		return Number(float64(result.Int()))
	}
	result := foldFloats(op.Numeric(), t, a.Float(), b.Float())
	if result != nil && result.Type == F64 {
		return Number(result.Float())
	}
	return result
}

func toInt32(x float64) int64 {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return 0
	}
	return int64(int32(int64(math.Mod(x, 1<<32))))
}

func foldFloats(op Op, t Type, a, b float64) *Instr {
	switch op {
	case OpFAdd:
		return Float(a + b)
	case OpFSub:
		return Float(a - b)
	case OpFMul:
		return Float(a * b)
	case OpFDiv:
		return Float(a / b)
	case OpFRem:
		return Float(math.Mod(a, b))
	case OpFPow: // only where the result is exact, so that it is the runtime's too
		if a == 2 && b == math.Trunc(b) && math.Abs(b) < 1000 {
			return Float(math.Ldexp(1, int(b)))
		}
	case OpFNeg:
		return Float(-a)
	case OpFEq:
		return Bool(a == b)
	case OpFLt:
		return Bool(a < b)
	case OpFLe:
		return Bool(a <= b)
	case OpFGt:
		return Bool(a > b)
	case OpFGe:
		return Bool(a >= b)
	case OpToInt32:
		return Int(I32, toInt32(a))
	case OpBox:
		return Number(a)
	case OpBitcast:
		return Const(t, math.Float64bits(a))
	}
	return nil
}

func foldInts(op Op, t Type, a, b *Instr) *Instr {
	x, y, width := a.Int(), b.Int(), 32
	if a.Type == I64 {
		width = 64
	}
	shift := b.Bits % uint64(width)
	switch op {
	case OpIAdd:
		return Int(t, x+y)
	case OpISub:
		return Int(t, x-y)
	case OpIMul:
		return Int(t, x*y)
	case OpIDiv:
		if y != 0 {
			return Int(t, x/y)
		}
	case OpIRem:
		if y != 0 {
			return Int(t, x%y)
		}
	case OpIAnd:
		return Int(t, x&y)
	case OpIOr:
		return Int(t, x|y)
	case OpIXor:
		return Int(t, x^y)
	case OpIShl:
		return Int(t, x<<shift)
	case OpIShr:
		return Int(t, x>>shift)
	case OpUShr:
		return Int(t, int64(a.Bits>>shift))
	case OpClz:
		return Int(t, int64(width-bits.Len64(a.Bits)))
	case OpIEq, OpINe:
		return Bool((x == y) == (op == OpIEq))
	case OpILt, OpIGe:
		return Bool((x < y) == (op == OpILt))
	case OpIGt, OpILe:
		return Bool((x > y) == (op == OpIGt))
	case OpULt:
		return Bool(a.Bits < b.Bits)
	}
	return convertInt(op, t, a)
}

func convertInt(op Op, t Type, a *Instr) *Instr {
	switch op {
	case OpNot:
		return Bool(a.Bits == 0)
	case OpIToF:
		return Float(float64(a.Int()))
	case OpUToF:
		return Float(float64(a.Bits))
	case OpSExt, OpTrunc:
		return Int(t, a.Int())
	case OpZExt:
		return Const(t, a.Bits)
	case OpBitcast:
		if t != F64 || !math.IsNaN(a.Float()) { // the text form has only one NaN
			return Const(t, a.Bits)
		}
	case OpBox:
		if a.Type == I1 {
			return Boolean(a.Bits != 0)
		}
		return Number(float64(a.Int()))
	}
	return nil
}
