package passes

import (
	"slices"

	"unwind/compiler/ir"
)

// liveSet is a set of values for a walk backwards through a block. It keeps them in the order in
// which they were added, so that the output never depends on the order of a map.
type liveSet struct {
	has   []bool      // by value
	added []*ir.Instr // some of these may have been removed since
}

func (s *liveSet) reset(values []*ir.Instr) {
	for _, value := range s.added {
		s.remove(value)
	}
	s.added = s.added[:0]
	for _, value := range values {
		s.add(value)
	}
}

func (s *liveSet) add(value *ir.Instr) {
	s.has[value.Num] = true
	s.added = append(s.added, value)
}

func (s *liveSet) remove(value *ir.Instr) { s.has[value.Num] = false }

// values returns a new list of the members. The walk removes a value at its definition, above which
// it has no use, so none is added again and listed twice.
func (s *liveSet) values() []*ir.Instr {
	s.added = slices.DeleteFunc(s.added, func(value *ir.Instr) bool { return !s.has[value.Num] })
	return slices.Clone(s.added)
}

// showVolatileSlots puts back, for a moment, the phis that sjlj has made into slots. The collector
// does not see those slots, so what is in one must stay live up to the edge to its handler. That is
// just how liveness treats the operand of a phi.
//
// Restore takes the phis out, but does not renumber: the liveness that was found keeps its meaning.
func showVolatileSlots(f *ir.Func) (restore func()) {
	if len(f.Slots) == 0 {
		return func() {}
	}
	added := map[*ir.Block]int{}
	for _, pad := range f.Blocks {
		for _, instr := range slices.Clone(pad.Instrs) {
			if instr.Op == ir.OpPhiC && instr.Type == ir.Value {
				pad.Insert(0, phiOfSlot(instr.Slot, pad))
				added[pad]++
			}
		}
	}
	f.Renumber()
	return func() {
		for _, pad := range f.Blocks {
			pad.Instrs = pad.Instrs[added[pad]:]
		}
	}
}

// phiOfSlot returns a phi of what a volatile slot holds on each unwind edge to a handler.
func phiOfSlot(slot *ir.Slot, pad *ir.Block) *ir.Instr {
	phi := pad.Func.NewInstr(ir.OpPhi, ir.Value, ir.Pos{})
	heldAtEnd := map[*ir.Block]*ir.Instr{}
	for _, pred := range pad.Preds {
		if pred.Last().Handler() == nil {
			continue // the edge from the setjmp, which carries no value
		}
		if value := lastUpsilon(slot, pred, heldAtEnd); value != nil {
			heldAtEnd[pred] = value
			addIncoming(phi, pred, value)
		}
	}
	return phi
}

// lastUpsilon returns what was last written to a slot on the straight line up to the end of b, or
// nil. The answers for earlier blocks keep a long row of calls from being walked again for each.
func lastUpsilon(slot *ir.Slot, b *ir.Block, heldAtEnd map[*ir.Block]*ir.Instr) *ir.Instr {
	for {
		for _, instr := range slices.Backward(b.Instrs) {
			if instr.Op == ir.OpUpsilon && instr.Slot == slot {
				return instr.Args[0]
			}
		}
		if heldAtEnd[b] != nil || len(b.Preds) != 1 {
			return heldAtEnd[b]
		}
		b = b.Preds[0]
	}
}
