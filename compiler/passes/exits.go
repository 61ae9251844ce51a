package passes

import (
	"slices"

	"unwind/compiler/ir"
)

// Exits lets guards share their way out. Until the fast version does something that can be seen, a guard
// that fails may as well leave by the way of an earlier one, and have the general version start again there.
//
//	branch %a guard -> b1, slow.1          branch %a guard -> b1, slow.1
//	b1: %x = field.load #0, %p       =>    b1: %x = field.load #0, %p
//	branch %b guard -> b2, slow.2          branch %b guard -> b2, slow.1
//
// The general version then has fewer ways in, and so fewer phis. LLVM calls this widening a guard.
// Guards with one way out may also be asked in any order, which exits_implied.go makes use of.
func Exits(r *Run) {
	r.each(func(f *ir.Func) {
		if f.FirstGuard() == nil {
			return
		}
		r.shareExits(f)
		for _, s := range stretchesOf(f) {
			r.dropHoleTests(s)
			r.testResults(s)
		}
		f.Prune()
		tidy(f)
	})
}

func (r *Run) shareExits(f *ir.Func) {
	f.Prune()
	// For each block: the first guard since anything could be seen, as control leaves it.
	openAtEnd := map[*ir.Block]*ir.Instr{}
	for _, b := range f.ReversePostorder() {
		open := openOnEveryEdge(b, openAtEnd)
		if slices.ContainsFunc(b.Instrs, canBeSeen) {
			open = nil
		}
		switch last := b.Last(); {
		case !last.Has(ir.Guard):
		case open == nil:
			open = last
		case last.Targets[1] != open.Targets[1] && last.Targets[0] != open.Targets[1]:
			r.did(last, "A guard leaves by the way of an earlier one: nothing between them can be seen.")
			leaveAs(last, open)
		default:
			open = last // It may pass other values along the same way.
		}
		openAtEnd[b] = open
	}
	f.Prune()
}

// openOnEveryEdge returns the guard that has held on all the ways to a block, or nil. A loop's header has
// none, as its back edge is not yet known.
func openOnEveryEdge(b *ir.Block, openAtEnd map[*ir.Block]*ir.Instr) *ir.Instr {
	var open *ir.Instr
	for n, pred := range b.Preds {
		hasFailed := pred.Last().Has(ir.Guard) && pred.Last().Targets[1] == b
		if hasFailed || n > 0 && openAtEnd[pred] != open {
			return nil
		}
		open = openAtEnd[pred]
	}
	return open
}

// canBeSeen reports whether it would matter if an instruction ran twice.
func canBeSeen(instr *ir.Instr) bool {
	isHarmless := instr.Op.Is(ir.Removable) && !instr.MayThrow() && !instr.Op.Is(ir.Pad)
	return !isHarmless && instr.Op != ir.OpBranch && instr.Op != ir.OpJump
}

// leaveAs gives a guard the slow way of an earlier one, with the values that go along it.
func leaveAs(guard, earlier *ir.Instr) {
	guard.Targets[1] = earlier.Targets[1]
	for _, phi := range earlier.Targets[1].Phis() {
		addIncoming(phi, guard.Block, phi.Incoming(earlier.Block))
	}
}
