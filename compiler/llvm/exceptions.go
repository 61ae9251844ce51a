package llvm

import (
	"slices"

	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"unwind/compiler/abi"
	"unwind/compiler/ir"
)

// Under every strategy the thrown value travels at abi.ExnValue, where the collector sees it.
// The strategies differ in how control gets to the handler.

// padType is what the unwinder hands a landing pad: its exception object and a selector.
var padType = types.NewStruct(types.I8Ptr, types.I32)

// exception emits the instructions of the three strategies, and reports whether this was one.
func (fe *funcEmitter) exception(instr *ir.Instr) bool {
	switch instr.Op {
	case ir.OpExnSet:
		fe.putInFlight(instr)
		fe.setPending(1)
	case ir.OpExnPending:
		if fe.threw == nil {
			fe.threw = fe.pending()
		}
		fe.set(instr, fe.threw)
	case ir.OpPropagate:
		fe.returnZero()
	case ir.OpExnTake, ir.OpLandingPad, ir.OpLanded:
		fe.catch(instr)
	case ir.OpRaise, ir.OpResumeUnwind, ir.OpLongjmp:
		fe.putInFlight(instr)
		fe.throw(instr)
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
	return fe.b.NewICmp(enum.IPredNE, fe.load(fe.fixed(abi.ExnPending, types.I32), exceptionArea), i32(0))
}

func (fe *funcEmitter) setPending(flag int64) {
	fe.threw = nil
	fe.store(i32(flag), fe.fixed(abi.ExnPending, types.I32), exceptionArea)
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
	if instr.Op == ir.OpExnTake || fe.wasm() {
		fe.setPending(0)
	} else if instr.Op == ir.OpLandingPad {
		fe.b.NewLandingPad(padType).Cleanup = true
		fe.fn.Personality = fe.external("unwind.personality", types.I32, nil)
	}
	inFlight := fe.fixed(abi.ExnValue, types.I64)
	fe.set(instr, fe.load(inFlight, exceptionArea))
	fe.store(i64(0), inFlight, exceptionArea)
}

// callInPlace emits a call and the edge to its handler, and goes on where it has returned.
func (fe *funcEmitter) callInPlace(instr *ir.Instr, callee value.Value, args []value.Value) value.Value {
	fe.threw = nil
	pad := instr.Handler()
	if pad == nil || fe.strategy() == ir.EHSjLj && !fe.wasm() {
		call := fe.b.NewCall(callee, args...)
		if mustInline(instr) {
			call.FuncAttrs = append(call.FuncAttrs, enum.FuncAttrAlwaysInline)
		}
		return call
	}
	var result value.Value
	returned := fe.newBlock("returned")
	if fe.wasm() {
		result = fe.callWrapped(callee, args)
		fe.rarely(fe.b.NewCondBr(fe.pending(), fe.edge(pad), returned), 0)
	} else {
		result = fe.b.NewInvoke(callee, args, returned, fe.edge(pad))
	}
	fe.moveTo(returned)
	return result
}

func (fe *funcEmitter) throw(instr *ir.Instr) {
	pad, object := instr.Handler(), fe.fixed(exceptionAddress, types.I8)
	switch {
	case fe.wasm() && pad != nil:
		// Only a wrapper may catch, and a throw within one function needs none.
		fe.b.NewBr(fe.edge(pad))
		return
	case instr.Op == ir.OpLongjmp:
		fe.longjmp()
	case fe.wasm():
		fe.callExternal(fe.b, "llvm.wasm.throw", types.Void, []value.Value{i32(0), object})
	case instr.Op == ir.OpResumeUnwind && pad == nil && caughtHere(instr.Args[0]):
		fe.b.NewResume(constant.NewStruct(padType, object, i32(0)))
		return
	default:
		args := []value.Value{object, fe.external("unwind.stop", types.I32, nil), constant.NewNull(types.I8Ptr)}
		unwinder := fe.external("_Unwind_ForcedUnwind", types.Void, typesOf(args), enum.FuncAttrNoReturn)
		if pad == nil {
			fe.b.NewCall(unwinder, args...)
			break
		}
		never := fe.newBlock("raise.returned")
		fe.b.NewInvoke(unwinder, args, never, fe.edge(pad))
		fe.moveTo(never)
	}
	fe.b.NewUnreachable()
}

// caughtHere reports whether a value can only have come from a landing pad of this activation.
// LLVM takes a `resume` that no pad leads to for unreachable, and in a coroutine the exception
// may have been caught before a suspension.
func caughtHere(v *ir.Instr) bool {
	seen := map[*ir.Instr]bool{}
	var elsewhere func(v *ir.Instr) bool
	elsewhere = func(v *ir.Instr) bool {
		if seen[v] || v.Op == ir.OpLandingPad || v.Op == ir.OpUndef || v.IsValue(abi.Hole) {
			return false
		}
		seen[v] = true
		return v.Op != ir.OpPhi || slices.ContainsFunc(v.Args, elsewhere)
	}
	return !v.IsConstant() && !elsewhere(v)
}
