package llvm

import (
	"slices"

	ll "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"unwind/compiler/ir"
)

// The strategy table on a native target is what C++ and Rust do. A throw calls libgcc's
// _Unwind_RaiseException, which first searches the stack for a frame whose landing pad has a catch
// clause, and then walks it again to run each cleanup on the way. support/native-table.ll has the
// personality routine that it asks about each frame.

// padType is what the unwinder hands a landing pad: its exception object and a selector.
var padType = types.NewStruct(types.I8Ptr, types.I32)

// padState is what a function's emitter knows of its landing pads.
type padState struct {
	landings map[*ir.Block]*landing
	results  map[*ir.Instr]value.Value // of each pad's landingpad instruction
	saved    value.Value               // a variable for that result, if a resume can come from several pads
}

// landing is the unwinder's own way into a handler that a cleanup also branches to. LLVM lets only
// an invoke lead to a landingpad.
type landing struct {
	block *ll.Block
	phis  []*ll.InstPhi // one for each of the handler's
}

// isUnwinding reports whether a throw passes on an exception for which a cleanup of this same
// activation has interrupted the unwinder. Only then can the unwinder be resumed. Otherwise, as in
// IR that was lowered when every pad was a catch, the throw has to start it afresh.
func isUnwinding(throw *ir.Instr) bool {
	pads := throw.CaughtBy()
	return len(pads) > 0 && !slices.ContainsFunc(pads, func(pad *ir.Instr) bool { return !pad.Has(ir.Cleanup) })
}

// branchesToHandler reports whether a throw needs no unwinder, since it only passes an exception on
// to an outer handler of its own function. A cleanup can be entered so only from another cleanup,
// because its resume needs the unwinder's exception object.
func branchesToHandler(throw *ir.Instr) bool {
	if throw.Op != ir.OpRaise || throw.Handler() == nil || throw.CaughtBy() == nil {
		return false
	}
	return !throw.Handler().Pad().Has(ir.Cleanup) || isUnwinding(throw)
}

// onlyPad returns the one landingpad that every path to a resume has passed, or nil.
func onlyPad(resume *ir.Instr) *ir.Instr {
	pad := resume.Args[0]
	for pad.Op == ir.OpDisposeAbort {
		pad = pad.Args[2]
	}
	if pad.Op != ir.OpLandingPad || slices.ContainsFunc(pad.Block.Preds, endsInBranchToHandler) {
		return nil
	}
	return pad
}

func endsInBranchToHandler(b *ir.Block) bool { return branchesToHandler(b.Last()) }

func (fe *funcEmitter) preparePads() {
	fe.pads = padState{landings: map[*ir.Block]*landing{}, results: map[*ir.Instr]value.Value{}}
	for _, b := range fe.f.Blocks {
		last := b.Last()
		if branchesToHandler(last) {
			fe.pads.landings[last.Handler()] = &landing{}
		}
		// One variable serves all the cleanups of an activation: their exceptions are bound for the
		// same frame, and so share one exception object.
		if last.Op == ir.OpResumeUnwind && isUnwinding(last) && onlyPad(last) == nil && fe.pads.saved == nil {
			fe.pads.saved = fe.local(padType, "unwinding.saved")
		}
	}
}

func (fe *funcEmitter) landingPad(pad *ir.Instr) {
	if fe.pads.landings[pad.Block] == nil {
		fe.emitLandingPad(fe.b, pad)
	}
}

func (fe *funcEmitter) emitLandingPad(b *ll.Block, pad *ir.Instr) {
	fe.fn.Personality = fe.external("unwind.personality", types.I32, nil)
	result := b.NewLandingPad(padType)
	if !pad.Has(ir.Cleanup) {
		// A null type matches every exception, as in C++'s catch (...).
		result.Clauses = []*ll.Clause{ll.NewClause(enum.ClauseTypeCatch, constant.NewNull(types.I8Ptr))}
		return
	}
	result.Cleanup = true
	fe.pads.results[pad] = fe.named(result, "unwinding")
	if fe.pads.saved != nil {
		b.NewStore(result, fe.pads.saved)
	}
}

// unwindEdge is edge for the unwind edge of an invoke.
func (fe *funcEmitter) unwindEdge(handler *ir.Block) *ll.Block {
	l := fe.pads.landings[handler]
	if l == nil {
		return fe.edge(handler)
	}
	if l.block == nil {
		fe.emitLanding(l, handler)
	}
	for n, phi := range handler.Phis() {
		l.phis[n].Incs = append(l.phis[n].Incs, ll.NewIncoming(fe.value(phi.Incoming(fe.current)), fe.b))
	}
	return l.block
}

func (fe *funcEmitter) emitLanding(l *landing, handler *ir.Block) {
	l.block = fe.newBlock(handler.Name + ".landing")
	fe.parts[handler.Num] = slices.Insert(fe.parts[handler.Num], 0, l.block)
	for _, phi := range handler.Phis() {
		own, handlers := &ll.InstPhi{Typ: llvmType(phi.Type)}, fe.values[phi.Num].(*ll.InstPhi)
		l.phis = append(l.phis, own)
		l.block.Insts = append(l.block.Insts, own)
		handlers.Incs = append(handlers.Incs, ll.NewIncoming(own, l.block))
	}
	fe.emitLandingPad(l.block, handler.Pad())
	l.block.NewBr(fe.blocks[handler.Num])
	fe.locateBlock(l.block, handler.Pad().Pos)
}

func (fe *funcEmitter) invoke(callee value.Value, args []value.Value, handler *ir.Block) value.Value {
	returned := fe.newBlock("returned")
	result := fe.b.NewInvoke(callee, args, returned, fe.unwindEdge(handler))
	fe.moveTo(returned)
	return result
}

func (fe *funcEmitter) raise(throw *ir.Instr) {
	switch {
	case branchesToHandler(throw):
		fe.b.NewBr(fe.edge(throw.Handler()))
	case throw.Op == ir.OpResumeUnwind && isUnwinding(throw):
		fe.resume(throw)
	default:
		// It returns only if nothing catches, and the runtime's `start` catches everything.
		args := []value.Value{fe.fixed(exceptionAddress, types.I8)}
		unwinder := fe.external("_Unwind_RaiseException", types.Void, typesOf(args), enum.FuncAttrNoReturn)
		if throw.Handler() == nil {
			fe.b.NewCall(unwinder, args...)
		} else {
			fe.invoke(unwinder, args, throw.Handler())
		}
		fe.b.NewUnreachable()
	}
}

func (fe *funcEmitter) resume(throw *ir.Instr) {
	if pad := onlyPad(throw); pad != nil {
		fe.b.NewResume(fe.pads.results[pad])
	} else {
		fe.b.NewResume(fe.b.NewLoad(padType, fe.pads.saved))
	}
}
