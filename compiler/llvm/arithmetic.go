package llvm

import (
	ll "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"unwind/compiler/abi"
	"unwind/compiler/ir"
)

var intPredicates = map[ir.Op]enum.IPred{
	ir.OpIEq: enum.IPredEQ, ir.OpINe: enum.IPredNE, ir.OpSame: enum.IPredEQ, ir.OpULt: enum.IPredULT,
	ir.OpILt: enum.IPredSLT, ir.OpILe: enum.IPredSLE, ir.OpIGt: enum.IPredSGT, ir.OpIGe: enum.IPredSGE,
}

var floatPredicates = map[ir.Op]enum.FPred{
	ir.OpFEq: enum.FPredOEQ, ir.OpFLt: enum.FPredOLT, ir.OpFLe: enum.FPredOLE,
	ir.OpFGt: enum.FPredOGT, ir.OpFGe: enum.FPredOGE,
}

var floatIntrinsics = map[ir.Op]string{
	ir.OpFAbs: "llvm.fabs.f64", ir.OpFSqrt: "llvm.sqrt.f64",
	ir.OpFFloor: "llvm.floor.f64", ir.OpFCeil: "llvm.ceil.f64", ir.OpFTrunc: "llvm.trunc.f64",
}

// arithmetic emits machine arithmetic, and returns nil for any other instruction.
func (fe *funcEmitter) arithmetic(instr *ir.Instr) value.Value {
	switch args := fe.valuesOf(instr.Args); len(args) {
	case 1:
		return fe.unary(instr, args[0])
	case 2:
		return fe.binary(instr.Op, args[0], args[1])
	}
	return nil
}

func (fe *funcEmitter) binary(op ir.Op, x, y value.Value) value.Value {
	b := fe.b
	if predicate, ok := intPredicates[op]; ok {
		return b.NewICmp(predicate, x, y)
	}
	if predicate, ok := floatPredicates[op]; ok {
		return b.NewFCmp(predicate, x, y)
	}
	switch op {
	case ir.OpIAdd:
		return b.NewAdd(x, y)
	case ir.OpISub:
		return b.NewSub(x, y)
	case ir.OpIMul:
		return b.NewMul(x, y)
	case ir.OpIDiv:
		return b.NewSDiv(x, y)
	case ir.OpIRem:
		return b.NewSRem(x, y)
	case ir.OpUDiv:
		return b.NewUDiv(x, y)
	case ir.OpURem:
		return b.NewURem(x, y)
	case ir.OpIAnd:
		return b.NewAnd(x, y)
	case ir.OpIOr:
		return b.NewOr(x, y)
	case ir.OpIXor:
		return b.NewXor(x, y)
	case ir.OpIShl:
		return b.NewShl(x, fe.shiftCount(y))
	case ir.OpIShr:
		return b.NewAShr(x, fe.shiftCount(y))
	case ir.OpUShr:
		return b.NewLShr(x, fe.shiftCount(y))
	case ir.OpFAdd:
		return b.NewFAdd(x, y)
	case ir.OpFSub:
		return b.NewFSub(x, y)
	case ir.OpFMul:
		return b.NewFMul(x, y)
	case ir.OpFDiv:
		return b.NewFDiv(x, y)
	}
	return nil
}

// shiftCount takes a count modulo the width, since LLVM makes a larger one poison.
func (fe *funcEmitter) shiftCount(count value.Value) value.Value {
	t := count.Type().(*types.IntType)
	mask := int64(t.BitSize - 1)
	if known, ok := count.(*constant.Int); ok {
		return constant.NewInt(t, known.X.Int64()&mask)
	}
	return fe.b.NewAnd(count, constant.NewInt(t, mask))
}

func (fe *funcEmitter) unary(instr *ir.Instr, x value.Value) value.Value {
	b, to := fe.b, llvmType(instr.Type)
	if name, ok := floatIntrinsics[instr.Op]; ok {
		return fe.callExternal(b, name, to, []value.Value{x})
	}
	switch instr.Op {
	case ir.OpBox:
		return fe.box(x)
	case ir.OpUnbox, ir.OpZExt, ir.OpTrunc, ir.OpBitcast:
		return fe.convert(x, to)
	case ir.OpNot:
		return b.NewXor(x, constant.True)
	case ir.OpClz:
		return fe.callExternal(b, "llvm.ctlz."+to.String(), to, []value.Value{x, constant.False})
	case ir.OpFNeg:
		return b.NewFNeg(x)
	case ir.OpFRound32:
		return b.NewFPExt(b.NewFPTrunc(x, types.Float), to)
	case ir.OpFToI:
		return fe.toInteger(x, to)
	case ir.OpIToF:
		return b.NewSIToFP(x, to)
	case ir.OpUToF:
		return b.NewUIToFP(x, to)
	case ir.OpSExt:
		return b.NewSExt(x, to)
	}
	return nil
}

// toInteger cuts a double. Out of range LLVM's result is poison, which freeze makes some integer.
func (fe *funcEmitter) toInteger(x value.Value, to types.Type) value.Value {
	frozen := ll.NewInstFreeze(fe.b.NewFPToSI(x, to))
	fe.b.Insts = append(fe.b.Insts, frozen)
	return frozen
}

func (fe *funcEmitter) box(x value.Value) value.Value {
	switch b := fe.b; {
	case x.Type().Equal(types.I1):
		return b.NewOr(b.NewZExt(x, types.I64), word(abi.False))
	case x.Type().Equal(types.Double):
		boxed := b.NewSelect(b.NewFCmp(enum.FPredUNO, x, x), word(abi.NaN), b.NewBitCast(x, types.I64))
		if fe.Optimized {
			boxed.Metadata = ll.Metadata{fe.notes.unlikely[0]} // a branch, then, and off the critical path
		}
		return boxed
	default:
		return b.NewBitCast(b.NewSIToFP(x, types.Double), types.I64)
	}
}
