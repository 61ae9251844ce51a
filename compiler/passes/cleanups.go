package passes

import (
	"slices"

	"unwind/compiler/ir"
)

// Cleanups gives each `defer` a region: all that follows it in its own. That is where a resource
// must be disposed, or an iterator closed, on the way out.
//
//	defer { dispose %file }             cleanup {
//	%text = call %read            =>    guarded:
//	store $text, %text                    %text = call %read
//	                                      store $text, %text
//	                                    cleanup: dispose %file
//	                                    }
//
// A result and all its uses end up in the same region, so none is needed outside it.
func Cleanups(r *Run) {
	r.each(r.orFault("cleanups", func(f *ir.Func) { nestCleanups(f.Entry(), guardedExtent) }))
}

func isDefer(instr *ir.Instr) bool { return instr.Op == ir.OpDefer }

// guardedExtent returns how many of the instructions after a defer go into its region: all but a
// last return of a constant, which can as well come after the cleanup.
func guardedExtent(rest []*ir.Instr) int {
	if len(rest) > 0 && returnsConstant(rest[len(rest)-1]) {
		return len(rest) - 1
	}
	return len(rest)
}

func returnsConstant(instr *ir.Instr) bool {
	return instr.Op == ir.OpReturn && (len(instr.Args) == 0 || instr.Args[0].IsConstant())
}

func nestCleanups(region *ir.Block, extent func(rest []*ir.Instr) int) {
	// Control may not run off the end of a function, nor off that of some handlers.
	mustEnd := region.Ended() && (region.Parent == nil || region.Pad() != nil)

	// From the last to the first, so that each later cleanup ends up inside the earlier ones.
	for n, instr := range slices.Backward(region.Instrs) {
		for _, inner := range instr.Regions {
			nestCleanups(inner, extent)
		}
		if isDefer(instr) {
			end := n + 1 + extent(region.Instrs[n+1:])
			becomeCleanup(instr, region.Instrs[n+1:end])
			noteMovedReturn(instr, region.Instrs[end:])
			region.Instrs = slices.Delete(region.Instrs, n+1, end)
		}
	}

	// What ended the region has moved into a cleanup. Control still never gets here, but only this says so.
	if mustEnd && !region.Ended() {
		region.Append(region.Func.NewInstr(ir.OpUnreachable, ir.Void, ir.Pos{}))
	}
}

// becomeCleanup turns a defer into a cleanup that guards the given instructions.
func becomeCleanup(instr *ir.Instr, guarded []*ir.Instr) {
	onExit, onException := instr.Regions[0], instr.Regions[1]
	instr.Op = ir.OpCleanup
	instr.Regions = nil
	instr.AddRegion("guarded").Append(guarded...)
	instr.Adopt(onExit, onException)
}

// noteMovedReturn tells the debug information of a return that has been left outside a cleanup's region.
func noteMovedReturn(cleanup *ir.Instr, outside []*ir.Instr) {
	if cleanup.Point != nil && len(outside) == 1 && returnsConstant(outside[0]) {
		cleanup.Point = new(*cleanup.Point)
		cleanup.Point.ThenReturns = argOrUndefined(outside[0].Args, 0)
	}
}
