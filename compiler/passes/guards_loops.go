package passes

import (
	"maps"
	"slices"

	"unwind/compiler/ir"
)

// gatedLoop is the fast version of an innermost loop, as `versions` has left it: each edge to its header
// is the first way of a guard, so that a pass can ask for more on the way in and on the way round.
type gatedLoop struct {
	*ir.Loop
	f      *ir.Func
	loops  *ir.Loops
	blocks []*ir.Block // in reverse postorder
	gate   *ir.Block   // the last block before the header
}

func gatedLoops(f *ir.Func) (found []*gatedLoop) {
	f.Prune()
	loops := ir.FindLoops(f)
	byLoop := map[*ir.Loop]*gatedLoop{}
	for _, l := range loops.All {
		isGuarded := func(pred *ir.Block) bool { return pred.Last().Has(ir.Guard) && pred.Succs()[0] == l.Header }
		entries := slices.DeleteFunc(slices.Clone(l.Header.Preds), func(pred *ir.Block) bool { return slices.Contains(l.Latches, pred) })
		if !l.HasLoop && len(entries) == 1 && !slices.ContainsFunc(l.Header.Preds, func(pred *ir.Block) bool { return !isGuarded(pred) }) {
			byLoop[l] = &gatedLoop{Loop: l, f: f, loops: loops, gate: entries[0]}
			found = append(found, byLoop[l])
		}
	}
	for _, b := range loops.Order {
		if l := byLoop[loops.Innermost(b)]; l != nil {
			l.blocks = append(l.blocks, b)
		}
	}
	return found
}

// isInvariant reports whether a value is made outside the loop.
func (l *gatedLoop) isInvariant(value *ir.Instr) bool {
	return value.IsConstant() || l.loops.Innermost(value.Block) != l.Loop
}

// alwaysPasses reports whether every iteration that goes round again runs a block.
func (l *gatedLoop) alwaysPasses(b *ir.Block) bool {
	return !slices.ContainsFunc(l.Latches, func(latch *ir.Block) bool { return !l.loops.Tree.Dominates(b, latch) })
}

// guardBefore adds a guard before the one that ends a block, with the same slow way. It returns the new
// block, which the old guard now ends.
func guardBefore(b *ir.Block, condition *ir.Instr, at *ir.Instr) *ir.Block {
	f, last := b.Func, b.Last()
	rest := f.NewBlock(b.Name)
	builder := removeLast(b)
	builder.Pos = at.Pos
	rest.Append(last)
	renamePred(last.Targets, b, rest)
	slow := last.Targets[1]
	builder.Branch(condition, rest, slow).Flags = ir.Guard
	rest.Preds = []*ir.Block{b}
	slow.Preds = append(slow.Preds, b)
	for _, phi := range slow.Phis() {
		addIncoming(phi, b, phi.Incoming(rest))
	}
	f.Blocks = slices.Insert(f.Blocks, slices.Index(f.Blocks, b)+1, rest)
	return rest
}

func (r *Run) hoistFromLoops(f *ir.Func) {
	for _, l := range gatedLoops(f) {
		r.hoist(l)
	}
	f.Prune()
}

// hoist moves to the gate what is the same in every iteration. It goes in order, so a load moves only
// behind the guards that make it safe. To ask a guard early is never wrong, as its slow way is always
// right, but one that the loop might not have come to could keep it from ever being fast.
func (r *Run) hoist(l *gatedLoop) {
	var written []place
	for _, b := range l.blocks {
		for _, instr := range b.Instrs {
			written = withPlaces(written, placesWritten(instr))
		}
	}
	anyCall := slices.Contains(written, everywhere)
	for _, b := range l.blocks {
		if !l.alwaysPasses(b) {
			continue
		}
		for _, instr := range slices.Clone(b.Instrs) {
			varies := slices.ContainsFunc(instr.Args, func(arg *ir.Instr) bool { return !l.isInvariant(arg) })
			switch read := placeRead(instr); {
			case varies:
			case instr.Has(ir.Guard) && !instr.Args[0].IsConstant() && instr.Targets[0] != l.Header:
				r.did(instr, "A guard is asked once, before the loop.")
				l.gate = guardBefore(l.gate, instr.Args[0], instr)
				becomeJump(instr, instr.Targets[0])
			case instr.Op == ir.OpBranch:
				return // What follows may rely on its outcome.
			case !isNumbered(instr) || anyCall && needsGuard(instr):
			case read == nowhere || !slices.Contains(written, read):
				b.Instrs = slices.DeleteFunc(b.Instrs, func(other *ir.Instr) bool { return other == instr })
				instr.Point, instr.Defines = nil, nil
				l.gate.InsertBeforeEnd(instr)
			}
		}
	}
}

// needsGuard reports whether an instruction reads memory.
func needsGuard(instr *ir.Instr) bool {
	return placeRead(instr) != nowhere || instr.Op == ir.OpEnv || instr.Op == ir.OpEnvParent
}

// unboxPhis gives the type f64 to each phi that only ever gets boxed numbers. It starts from all of them,
// and drops those that are seen to get something else, so that a loop's phi can rest on itself.
func unboxPhis(f *ir.Func) {
	numeric := map[*ir.Instr]bool{}
	var phis []*ir.Instr
	for instr := range f.AllInstrs() {
		if instr.Op == ir.OpPhi && instr.Type == ir.Value {
			numeric[instr] = true
			phis = append(phis, instr)
		}
	}
	requireNumbersAtGates(f, numeric, phis)
	dropOthers(numeric, phis, nil)

	doubles := map[*ir.Instr]*ir.Instr{}
	for _, phi := range phis {
		if numeric[phi] {
			doubles[phi] = f.NewInstr(ir.OpPhi, ir.F64, phi.Pos).Named(phi.Name)
		}
	}
	for _, phi := range phis {
		for n := 0; numeric[phi] && n < len(phi.Args); n++ {
			double := doubles[phi.Args[n]]
			if double == nil {
				double = emitBeforeEnd(phi.From[n], func(w *rewriter) *ir.Instr { return w.asDouble(phi.Args[n]) })
			}
			addIncoming(doubles[phi], phi.From[n], double)
		}
	}
	for _, phi := range phis {
		if numeric[phi] {
			replacePhi(phi, doubles[phi], ir.OpBox)
		}
	}
	f.Prune()
}

// dropOthers takes from the set each phi that gets something other than a number. It passes over the
// edges from the excused blocks.
func dropOthers(numeric map[*ir.Instr]bool, phis []*ir.Instr, excused map[*ir.Block]bool) {
	for changed := true; changed; {
		changed = false
		for _, phi := range phis {
			for n, arg := range phi.Args {
				if numeric[phi] && !numeric[arg] && !isKnownNumber(arg) && !excused[phi.From[n]] {
					numeric[phi] = false
					changed = true
				}
			}
		}
	}
}

// requireNumbersAtGates has a gate test each value for which the loop itself only ever makes numbers, and
// which the loop tests too.
func requireNumbersAtGates(f *ir.Func, all map[*ir.Instr]bool, phis []*ir.Instr) {
	loops, numeric, gates := gatedLoops(f), maps.Clone(all), map[*ir.Block]bool{}
	for _, l := range loops {
		gates[l.gate] = true
	}
	dropOthers(numeric, phis, gates)
	tested := map[*ir.Instr]bool{}
	for instr := range f.AllInstrs() {
		if instr.Op == ir.OpIsNumber || instr.Op == ir.OpUnbox {
			tested[instr.Args[0]] = true
		}
	}
	for _, l := range loops {
		for _, phi := range l.Header.Phis() {
			first := phi.Incoming(l.gate)
			if !numeric[phi] || !tested[phi] || isKnownNumber(first) {
				continue
			}
			l.gate = guardBefore(l.gate, emitBeforeEnd(l.gate, func(w *rewriter) *ir.Instr { return w.Emit(ir.OpIsNumber, first) }), phi)
			phi.Args[slices.Index(phi.From, l.gate)] = emitBeforeEnd(l.gate, func(w *rewriter) *ir.Instr { return w.Emit(ir.OpBox, w.asDouble(first)) })
		}
	}
}

// emitBeforeEnd lets emit add instructions before a block's last one.
func emitBeforeEnd(b *ir.Block, emit func(w *rewriter) *ir.Instr) *ir.Instr {
	last := b.Last()
	w := &rewriter{Builder: *removeLast(b), f: b.Func}
	w.Point = nil
	value := emit(w)
	b.Append(last)
	return value
}

// replacePhi puts a phi of a narrower type in the place of one, which becomes its conversion.
func replacePhi(phi, narrow *ir.Instr, conversion ir.Op) {
	b := phi.Block
	narrow.Block = b
	b.Instrs[slices.Index(b.Instrs, phi)] = narrow
	phi.Become(conversion, narrow)
	b.Insert(afterPad(b), phi)
}
