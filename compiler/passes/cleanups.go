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
	extent := guardedExtent
	if r.injects("result-in-region") {
		extent = extentOfOneCall
	}
	r.each(func(f *ir.Func) { nestCleanups(f.Entry(), extent) })
}

func isDefer(instr *ir.Instr) bool { return instr.Op == ir.OpDefer }

// guardedExtent returns how many of the instructions after a defer go into its region: all but a
// last return of a constant, which can as well come after the cleanup.
func guardedExtent(rest []*ir.Instr) int {
	n := len(rest)
	if n > 0 && rest[n-1].Op == ir.OpReturn && (len(rest[n-1].Args) == 0 || rest[n-1].Args[0].IsConstant()) {
		return n - 1
	}
	return n
}

func nestCleanups(region *ir.Block, extent func([]*ir.Instr) int) {
	mustEnd := region.Ended() && (region.Parent == nil || region.Pad() != nil)
	// From the last to the first, so that each later cleanup ends up inside the earlier ones.
	for n, instr := range slices.Backward(region.Instrs) {
		for _, inner := range instr.Regions {
			nestCleanups(inner, extent)
		}
		if !isDefer(instr) {
			continue
		}
		end := n + 1 + extent(region.Instrs[n+1:])
		guarded := region.Func.NewBlock("guarded")
		guarded.Append(region.Instrs[n+1 : end]...)
		region.Instrs = slices.Delete(region.Instrs, n+1, end)
		cleanup := instr.Regions
		instr.Op, instr.Regions = ir.OpCleanup, nil
		instr.Adopt(guarded, cleanup[0], cleanup[1])
	}
	if mustEnd && !region.Ended() {
		region.Append(region.Func.NewInstr(ir.OpUnreachable, ir.Void, ir.Pos{}))
	}
}
