package passes

import "unwind/compiler/ir"

// lowerToTables keeps the graph as it is. The edges become entries in the function's call-site
// table, which the unwinder reads, so the path that does not throw has no code for them at all.
//
//	%x = call %f -> call.ok unwind pad   =>   %x = invoke call %f -> call.ok unwind pad
//	pad: %e = catch                           pad: %e = landingpad cleanup
//	     dispose.abort ...                         dispose.abort ...
//	     throw %e again                            resume %e
//
// The unwinder works in two phases, as the Itanium C++ ABI describes. It first searches for a frame
// that will catch, and then runs the cleanups of the frames in between. So each pad must say which
// it is. A cleanup is one whose exception can go on to the caller, and every other pad is a catch.
func lowerToTables(f *ir.Func) {
	markCleanups(f)
	for instr := range f.AllInstrs() {
		switch {
		case instr.Op == ir.OpCatch:
			instr.Op = ir.OpLandingPad
		case instr.Op != ir.OpThrow:
		case instr.Handler() == nil && instr.CaughtBy() != nil:
			instr.Op = ir.OpResumeUnwind
		default:
			instr.Op = ir.OpRaise
		}
	}
}

// markCleanups works backward from each throw that passes an exception out of the function: the pad
// that caught it is a cleanup, and so is any pad that passes its own exception on to that one.
//
// A finally block that always returns or throws has no such throw. One that suspends has, but its
// exception comes back from the coroutine's frame, long after the unwinder has finished. So both
// are catches, and the second throws afresh.
func markCleanups(f *ir.Func) {
	passedTo := map[*ir.Block][]*ir.Instr{} // by handler, or by nil for the caller: the pads that pass to it
	for _, b := range f.Blocks {
		if throw := b.Last(); throw.Op == ir.OpThrow {
			passedTo[throw.Handler()] = append(passedTo[throw.Handler()], throw.CaughtBy()...)
		}
	}
	for work := passedTo[nil]; len(work) > 0; work = work[1:] {
		if pad := work[0]; !pad.Has(ir.Cleanup) {
			pad.Flags |= ir.Cleanup
			work = append(work, passedTo[pad.Block]...)
		}
	}
}
