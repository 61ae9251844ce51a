package passes

import "unwind/compiler/ir"

// lowerToChecks makes a throw set a flag and return. Every call that can throw tests the flag.
//
//	%x = call %f -> call.ok unwind catch.pad   =>   %x = call %f
//	                                                %threw: i1 = exn.pending
//	                                                branch %threw -> catch.pad, call.ok
//
// Nothing is left but ordinary branches, so it needs no help from the target. The price is a test
// after every call, also when nothing is ever thrown.
func lowerToChecks(f *ir.Func) {
	// An exception with no handler here goes to this block, which returns with the flag still set.
	// If nothing leads to it, the rewriter removes it.
	propagate := f.NewBlock("propagate")
	propagate.Append(f.NewInstr(ir.OpPropagate, ir.Void, ir.Pos{}))
	f.Blocks = append(f.Blocks, propagate)

	rewrite(f, func(w *rewriter, instr *ir.Instr) {
		w.Block.Append(instr)
		switch {
		case instr.Op == ir.OpCatch:
			instr.Op = ir.OpExnTake
		case instr.Op == ir.OpThrow:
			setFlagAndLeave(w, instr)
		case instr.MayThrow():
			testFlagAfter(w, instr, propagate)
		}
	})
}

// setFlagAndLeave lowers a throw. The flag is known to be set, so there is nothing to test.
func setFlagAndLeave(w *rewriter, throw *ir.Instr) {
	handler := throw.Handler()
	throw.Op = ir.OpExnSet
	throw.Targets = nil
	if handler != nil {
		w.Goto(ir.OpJump, handler)
	} else {
		w.Emit(ir.OpPropagate)
	}
}

// testFlagAfter follows an instruction that can throw with a branch on the flag.
func testFlagAfter(w *rewriter, instr *ir.Instr, propagate *ir.Block) {
	if handler := instr.Handler(); handler != nil {
		// It ends its block already, so the branch takes over its two edges.
		threw := w.Emit(ir.OpExnPending).Named("threw")
		w.Branch(threw, handler, instr.Targets[0])
		instr.Targets = nil
		return
	}
	ok := w.newBlock(okName(instr))
	threw := w.Emit(ir.OpExnPending).Named("threw")
	w.Branch(threw, propagate, ok)
	w.start(ok)
}
