package llvm

import (
	"slices"

	ll "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"unwind/compiler/ir"
)

// With --wasm-eh direct, a program's own functions hold their try_tables, as those of C++ do. LLVM
// IR says that with the funclet instructions that were made for Windows:
//
//	catchswitch, catchpad, catchret   =>   try_table (catch $tag ...)
//	cleanuppad, cleanupret            =>   try_table (catch_all_ref ...) and throw_ref
//
// wazero's compiler gets these wrong, so Unwind runs them on wazero's interpreter. The runtime keeps
// its wrappers, which throw and catch the same tag.
var directWasm = mechanism{
	unwinds: true,
	call:    (*funcEmitter).invokeDirectly, land: (*funcEmitter).enterFunclet, throw: outOfFunction((*funcEmitter).leaveDirectly),
	catch: (*emitter).catchWithTable,
}

// isFunclet reports whether a handler can be a cleanup funclet. LLVM lets nothing but an invoke lead
// into one, and nothing but unwinding lead out, so it must share no code with any other path.
func isFunclet(handler *ir.Block) bool {
	last := handler.Last()
	return last.Op == ir.OpResumeUnwind && handler.Pad() != nil && onlyPad(last) == handler.Pad() &&
		!slices.ContainsFunc(handler.Preds, func(pred *ir.Block) bool { return pred.Last().Op == ir.OpRaise })
}

func (fe *funcEmitter) invokeDirectly(callee value.Value, args []value.Value, handler *ir.Block) value.Value {
	fe.fn.Personality = fe.wasmPersonality()
	from, returned := fe.b, fe.newBlock("returned")
	var unwindTo *ll.Block
	if isFunclet(handler) {
		unwindTo = fe.edge(handler)
	} else {
		unwindTo = fe.catchFor(handler)
	}
	result := from.NewInvoke(callee, args, returned, unwindTo)
	fe.moveTo(returned)
	return result
}

// catchFor makes a catch for one invoke alone, which leaves its funclet at once for the handler. A
// catch that several shared would need phis, and LLVM's win-eh-prepare miscompiles chains of those.
func (fe *funcEmitter) catchFor(handler *ir.Block) *ll.Block {
	dispatch, catch, caught := fe.newBlock("catch.dispatch"), fe.newBlock("catch.start"), fe.newBlock("caught")
	fe.moveTo(dispatch)
	fe.moveTo(catch)
	fe.catchEverything(dispatch, catch, caught)
	fe.moveTo(caught)
	caught.NewBr(fe.edge(handler))
	return dispatch
}

// wasmPersonality is the name by which LLVM picks Wasm's exception model. Nothing calls it, since
// every catch takes every exception.
func (e *emitter) wasmPersonality() *ll.Func {
	return e.external("__gxx_wasm_personality_v0", types.I32, nil)
}

func (e *emitter) catchEverything(dispatch, catch, caught *ll.Block) {
	pad := catch.NewCatchPad(dispatch.NewCatchSwitch(constant.None, []*ll.Block{catch}, nil), constant.NewNull(types.I8Ptr))
	e.callExternal(catch, "llvm.wasm.get.exception", types.I8Ptr, []value.Value{pad})
	catch.NewCatchRet(pad, caught)
}

func (fe *funcEmitter) enterFunclet(pad *ir.Instr) {
	if isFunclet(pad.Block) {
		fe.funclet = fe.b.NewCleanupPad(constant.None)
		fe.named(fe.funclet, "cleanup")
	}
}

func (fe *funcEmitter) leaveDirectly(throw *ir.Instr) {
	if !isFunclet(throw.Block) {
		fe.throwTag(throw)
		return
	}
	fe.b.NewCleanupRet(fe.funclet, nil)
	// LLVM takes a call in a funclet for unreachable unless it says whose it is.
	for _, b := range fe.parts[throw.Block.Num] {
		for _, inst := range b.Insts {
			if call, ok := inst.(*ll.InstCall); ok {
				call.OperandBundles = []*ll.OperandBundle{ll.NewOperandBundle("funclet", fe.funclet)}
			}
		}
	}
}
