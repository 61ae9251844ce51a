package passes

import "unwind/compiler/ir"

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
		case instr.Op == ir.OpThrow && continuesUnwinding(instr):
			instr.Op = ir.OpResumeUnwind
		case instr.Op == ir.OpThrow:
			instr.Op = ir.OpRaise
		}
	}
}

// continuesUnwinding reports whether a throw only hands an exception that landed here on to the
// caller, as at the end of a cleanup. `resume` always leaves the function, so a throw that has a
// handler here must be raised anew.
func continuesUnwinding(throw *ir.Instr) bool {
	if !throw.Has(ir.Rethrow) || throw.Handler() != nil {
		return false
	}
	// The walk may or may not have come to the handler yet, so its op can be either. A phi is where
	// the ways into a finally block meet.
	source := throw.Args[0].Op
	return source == ir.OpCatch || source == ir.OpLandingPad || source == ir.OpPhi
}
