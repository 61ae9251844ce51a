package llvm

import (
	"slices"

	ll "github.com/llir/llvm/ir"

	"unwind/compiler/ir"
)

// LLVM gives registers to, and lays out first, the code that it expects to run most. It takes a branch with
// no weights to go both ways alike. So every branch on the way to a slow path needs them, the ones inside
// an inlined test too: eight without would have it expect a loop's fast version one time in 256.

// likelyFunc is the runtime's function that marks a condition as nearly always true.
const likelyFunc = "likely"

// rareTarget returns the index of the target that a branch hardly ever takes, if there is one.
func (fe *funcEmitter) rareTarget(branch *ir.Instr) (n int, known bool) {
	switch condition := branch.Args[0]; {
	case condition.Op == ir.OpExnPending:
		return 0, true
	case branch.Has(ir.Guard), isLikely(condition):
		return 1, true
	case fe.path != nil:
		n = slices.IndexFunc(branch.Targets, fe.splitter.givesUpIn)
		return n, n >= 0
	}
	return 0, false
}

func isLikely(condition *ir.Instr) bool {
	return condition.Op == ir.OpCallDirect && condition.Func.Module.Runtime && condition.Func.Name == likelyFunc
}

// givesUpIn reports whether a fast path that comes to a block gives up there.
func (s *splitter) givesUpIn(b *ir.Block) bool {
	return slices.ContainsFunc(b.Instrs, func(instr *ir.Instr) bool { return s.roleOf(instr) == givesUp })
}

// rarely marks the nth target of a branch as unlikely.
func (e *emitter) rarely(branch *ll.TermCondBr, n int) {
	if e.Optimized {
		branch.Metadata = append(branch.Metadata, e.notes.unlikely[n])
	}
}
