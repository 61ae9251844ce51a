package passes

import "unwind/compiler/ir"

// Exceptions lowers throws and unwind edges by the module's strategy. The result is the same for
// every target, and still has an edge to each handler, so that roots sees what a handler needs.
func Exceptions(r *Run) {
	r.each(func(f *ir.Func) {
		switch r.Module.Options.EH {
		case ir.EHTable:
			lowerToTables(f)
		case ir.EHSjLj:
			lowerToSetjmp(r, f)
		default:
			lowerToChecks(f)
		}
	})
}

// lowerToChecks makes a throw set a flag and return. Every call that can throw tests the flag.
//
//	%x = call %f -> call.ok unwind catch.pad   =>   %x = call %f
//	                                                %threw: i1 = exn.pending
//	                                                branch %threw -> catch.pad, call.ok
func lowerToChecks(f *ir.Func) {
	// Without a handler, the edge leads to a block that returns. It goes if nothing needs it.
	propagate := f.NewBlock("propagate")
	propagate.Append(f.NewInstr(ir.OpPropagate, ir.Void, ir.Pos{}))
	f.Blocks = append(f.Blocks, propagate)
	rewrite(f, func(w *rewriter, instr *ir.Instr) {
		switch w.Block.Append(instr); {
		case instr.Op == ir.OpCatch:
			instr.Op = ir.OpExnTake
		case instr.Op == ir.OpThrow:
			handler := instr.Handler()
			if instr.Op, instr.Targets = ir.OpExnSet, nil; handler != nil {
				w.Goto(ir.OpJump, handler)
			} else {
				w.Emit(ir.OpPropagate)
			}
		case instr.MayThrow() && len(instr.Targets) > 0:
			w.Branch(w.Emit(ir.OpExnPending).Named("threw"), instr.Handler(), instr.Targets[0])
			instr.Targets = nil
		case instr.MayThrow():
			ok := w.newBlock(okName(instr))
			w.Branch(w.Emit(ir.OpExnPending).Named("threw"), propagate, ok)
			w.start(ok)
		}
	})
}

// lowerToTables keeps the graph as it is. The edges become entries in the function's call-site
// table, which the unwinder reads, so the path that does not throw has no code for them at all.
//
//	%x = call %f -> call.ok unwind catch.pad   =>   %x = invoke call %f -> call.ok unwind catch.pad
//	catch.pad: %e = catch                           catch.pad: %e = landingpad
func lowerToTables(f *ir.Func) {
	for instr := range f.AllInstrs() {
		switch {
		case instr.Op == ir.OpCatch:
			instr.Op = ir.OpLandingPad
		case instr.Op != ir.OpThrow:
		case instr.Has(ir.Rethrow) && instr.Handler() == nil && wasCaught(instr.Args[0]):
			instr.Op = ir.OpResumeUnwind
		default:
			instr.Op = ir.OpRaise
		}
	}
}

func wasCaught(exception *ir.Instr) bool {
	return exception.Op == ir.OpCatch || exception.Op == ir.OpLandingPad || exception.Op == ir.OpPhi
}
