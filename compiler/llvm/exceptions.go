package llvm

import (
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"unwind/compiler/abi"
	"unwind/compiler/ir"
)

// exception emits the instructions of the strategies, and reports whether this was one.
func (fe *funcEmitter) exception(instr *ir.Instr) bool {
	switch instr.Op {
	case ir.OpExnSet:
		fe.putInFlight(instr)
		fe.setPending(1)
		fe.tell("throw")
	case ir.OpExnPending:
		if fe.threw == nil {
			fe.threw = fe.pending()
		}
		fe.set(instr, fe.threw)
	case ir.OpPropagate:
		fe.tell("propagate")
		fe.returnZero()
	case ir.OpExnTake, ir.OpLandingPad, ir.OpLanded:
		fe.catch(instr)
	case ir.OpRaise, ir.OpResumeUnwind, ir.OpLongjmp:
		fe.putInFlight(instr)
		fe.how.throw(fe, instr)
	case ir.OpSetjmp:
		fe.setjmp(instr)
	case ir.OpArm, ir.OpDisarm:
		fe.arm(instr)
	default:
		return false
	}
	return true
}

func (fe *funcEmitter) pending() value.Value {
	isSet := fe.b.NewICmp(enum.IPredNE, fe.load(fe.fixed(abi.ExnPending, types.I32), exceptionArea), i32(0))
	fe.tell("test", isSet)
	return isSet
}

func (fe *funcEmitter) setPending(flag int64) {
	fe.threw = nil
	fe.store(i32(flag), fe.fixed(abi.ExnPending, types.I32), exceptionArea)
}

func (fe *funcEmitter) clearFlag(*ir.Instr) {
	fe.tell("take")
	fe.setPending(0)
}

func (fe *funcEmitter) putInFlight(instr *ir.Instr) {
	thrown := fe.value(instr.Args[0])
	fe.store(thrown, fe.fixed(abi.ExnValue, types.I64), exceptionArea)
	if !instr.Has(ir.Rethrow) && instr.Op != ir.OpResumeUnwind {
		fe.store(thrown, fe.fixed(abi.ExnOrigin, types.I64), exceptionArea)
		fe.store(fe.currentLine(instr), fe.fixed(abi.ExnLine, types.I32), exceptionArea)
	}
}

func (fe *funcEmitter) catch(instr *ir.Instr) {
	if fe.how.land != nil {
		fe.how.land(fe, instr)
	}
	inFlight := fe.fixed(abi.ExnValue, types.I64)
	fe.set(instr, fe.load(inFlight, exceptionArea))
	fe.store(i64(0), inFlight, exceptionArea)
}

// callInPlace emits a call and the edge to its handler, and goes on where it has returned.
func (fe *funcEmitter) callInPlace(instr *ir.Instr, callee value.Value, args []value.Value) value.Value {
	fe.threw = nil
	if instr.Handler() != nil && fe.how.call != nil {
		return fe.how.call(fe, callee, args, instr.Handler())
	}
	call := fe.b.NewCall(callee, args...)
	if mustInline(instr) {
		call.FuncAttrs = append(call.FuncAttrs, enum.FuncAttrAlwaysInline)
	}
	if fe.usual != nil && !fe.usual[instr.Block.Num] {
		call.FuncAttrs = append(call.FuncAttrs, enum.FuncAttrNoInline) // The general version is kept small.
	}
	return call
}
