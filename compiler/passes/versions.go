package passes

import (
	"slices"

	"unwind/compiler/ir"
)

// Versions makes a guard that fails stay failed. So far each slow way joins its fast one again, and
// after the join nothing is known: the next operation must ask the same question anew.
//
//	guard %ok -> fast, slow              guard %ok -> fast, slow.1
//	fast: ...  slow: ...                 fast: ...                     ; the fast version
//	join: guard %ok -> ...        =>     join: guard %ok -> ..., slow.2
//	                                     slow.1: ...  slow.2: ...      ; the general version, with no guards
//
// The pass copies the function. One copy keeps the fast ways, and a guard that fails there leaves for
// the other, which keeps the slow ways. A JIT would go back to its interpreter at that point: the general
// version is that interpreter, compiled ahead of time.
//
// The two meet again at each loop's header, so one odd value costs one iteration. An innermost loop
// also gets a way round that stays in the fast version, and an empty guard on the way into it, to which
// `guards` and `ranges` add what they want to know once for all iterations.
func Versions(r *Run) {
	r.each(func(f *ir.Func) {
		if guard := f.FirstGuard(); guard != nil && hasTokens(f) {
			r.missed(guard, "The function keeps one version, as the token of a `preserve` cannot pass from one to the other.")
		} else if guard != nil {
			r.makeVersions(f)
		}
	})
}

type versioner struct {
	f       *ir.Func
	order   []*ir.Block             // in reverse postorder
	shared  map[*ir.Block]bool      // both versions lead here, and it goes on as the fast one
	general map[*ir.Block]*ir.Block // the copy of each other block
}

func (r *Run) makeVersions(f *ir.Func) {
	removeTrivialPhis(f)
	isolateSuspensions(f)
	loops := ir.FindLoops(f)
	// With every value in a slot, an edge can lead anywhere. SSA construction then finds the phis.
	demoteValues(f)

	v := &versioner{f: f, order: loops.Order, shared: map[*ir.Block]bool{f.Entry(): true}, general: map[*ir.Block]*ir.Block{}}
	mixed := map[*ir.Loop]bool{} // the general version comes back in the middle of it
	guarded := map[*ir.Loop]*ir.Instr{}
	for _, b := range f.Blocks {
		l, resumes := loops.Innermost(b), slices.ContainsFunc(b.Instrs, suspends) || isContinuation(b)
		v.shared[b] = v.shared[b] || b.Pad() != nil || resumes
		if resumes {
			mixed[l] = true
		}
		if b.Last().Has(ir.Guard) {
			guarded[loops.Innermost(b)] = b.Last()
		}
	}
	var own []*ir.Loop
	for _, l := range loops.All {
		if l.HasLoop || mixed[l] || guarded[l] == nil {
			v.shared[l.Header] = true
		} else {
			own = append(own, l)
			r.did(guarded[l], "The loop has a fast version, which it leaves only if a guard fails.")
		}
	}
	v.copyBlocks()
	for _, b := range v.order {
		if b.Pad() != nil && slices.Contains(own, loops.Innermost(b)) {
			v.goOnInGeneral(b)
		}
	}
	f.ComputePreds()
	for _, l := range own {
		v.addGate(l)
	}
	r.did(f.FirstGuard(), "From its first guard that fails, the function goes on in a general version.")

	f.Prune()
	listUsualFirst(f)
	promoteSlots(f)
	tidy(f)
}

func suspends(instr *ir.Instr) bool { return instr.Op.Is(ir.Suspension) || instr.Op == ir.OpCoroStart }

func isContinuation(b *ir.Block) bool {
	return slices.ContainsFunc(b.Preds, func(pred *ir.Block) bool { return pred.Last().Op.Is(ir.Suspension) })
}

// goOnInGeneral has a handler finish its iteration in the general version, as a guard that fails does.
// Both versions throw to it, so if it went on in the fast one, that loop could assume nothing.
func (v *versioner) goOnInGeneral(handler *ir.Block) {
	last := handler.Last()
	if last.Has(ir.Guard) {
		becomeJump(last, last.Targets[1])
		return
	}
	for n, target := range last.Targets {
		last.Targets[n] = v.general[target]
	}
}

// isolateSuspensions gives each suspension a block of its own, which both versions will share. Otherwise
// a coroutine would have twice as many places to resume at.
func isolateSuspensions(f *ir.Func) {
	rewrite(f, func(w *rewriter, instr *ir.Instr) {
		if suspends(instr) && w.Block != f.Entry() {
			own := w.newBlock("suspend")
			w.Goto(ir.OpJump, own)
			w.start(own)
		}
		w.Block.Append(instr)
	})
}

// copyBlocks makes the general version, and leads the guards of the fast one there.
func (v *versioner) copyBlocks() {
	originals := v.f.Blocks
	for _, b := range originals {
		v.general[b] = b
		if !v.shared[b] {
			v.general[b] = v.f.NewBlock(b.Name)
			v.f.Blocks = append(v.f.Blocks, v.general[b])
		}
	}
	// A value is used in its own block, or if it ends that, in the next. This order meets it first.
	copies := map[*ir.Instr]*ir.Instr{}
	for _, b := range v.order {
		if !v.shared[b] {
			v.copyBlock(b, copies)
		}
	}
	for _, b := range originals {
		if last := b.Last(); last.Has(ir.Guard) {
			last.Targets[1] = v.general[last.Targets[1]]
		}
	}
}

func (v *versioner) copyBlock(b *ir.Block, copies map[*ir.Instr]*ir.Instr) {
	for _, instr := range b.Instrs {
		copied := copyInstr(v.f, instr, copies)
		copied.ID = instr.ID
		for _, target := range instr.Targets {
			copied.Targets = append(copied.Targets, v.general[target])
		}
		if copied.Has(ir.Guard) {
			becomeJump(copied, copied.Targets[1])
		}
		v.general[b].Append(copied)
	}
}

// addGate puts a shared block before a loop's header, which chooses between the two versions. Each back
// edge of the fast version may go straight to its own header.
func (v *versioner) addGate(l *ir.Loop) {
	fast, general := l.Header, v.general[l.Header]
	gate := v.f.NewBlock(fast.Name + ".gate")
	for _, pred := range slices.Concat(fast.Preds, general.Preds) {
		next := gate
		if slices.Contains(l.Latches, pred) && !v.shared[pred] {
			next = v.f.NewBlock(fast.Name + ".again")
			emptyGuard(next, fast, gate)
			v.f.Blocks = append(v.f.Blocks, next)
		}
		targets := pred.Last().Targets
		targets[slices.IndexFunc(targets, func(b *ir.Block) bool { return b == fast || b == general })] = next
	}
	emptyGuard(gate, fast, general)
	v.f.Blocks = append(v.f.Blocks, gate)
}

func emptyGuard(in, fast, slow *ir.Block) {
	(&ir.Builder{Block: in}).Branch(ir.Bool(true), fast, slow).Flags = ir.Guard
}

// listUsualFirst orders the listing: the fast version from top to bottom, and then the general one.
func listUsualFirst(f *ir.Func) {
	usual := f.UsualBlocks()
	var first, then []*ir.Block
	for _, b := range f.ReversePostorder() {
		if usual[b.Num] {
			first = append(first, b)
		} else {
			then = append(then, b)
		}
	}
	f.Blocks = append(first, then...)
	f.Renumber()
}
