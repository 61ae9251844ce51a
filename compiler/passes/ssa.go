package passes

import "unwind/compiler/ir"

// SSA replaces slots by values. Where different stores reach a block, a phi picks by the edge taken.
//
//	entry: store $i, 0                    entry: jump loop
//	loop:  %1 = load $i             =>    loop:  %i = phi [0, entry], [%i.1, loop]
//	       %i.1 = inc %1                         %i.1 = inc %i
//	       store $i, %i.1
//
// A slot may need a phi in the iterated dominance frontier of its stores (Cytron et al.,
// "Efficiently Computing Static Single Assignment Form and the Control Dependence Graph"). The phi
// is made only when a load asks for it, so there are no dead ones: the form is pruned.
func SSA(r *Run) {
	r.each(r.orFault("ssa", constructSSA))
}

func constructSSA(f *ir.Func) { newSSABuilder(f).build() }

// promoteSlots is constructSSA for a later pass that has made slots for its own ends. They hold none of
// the source's variables, so the debug information stays as it is.
func promoteSlots(f *ir.Func) {
	s := newSSABuilder(f)
	s.ownSlots = true
	s.build()
}

// ssaBuilder replaces each load of one function by the definition that reaches it.
type ssaBuilder struct {
	*definitions
	f            *ir.Func
	replacements map[*ir.Instr]*ir.Instr // for each load, the value that it would have read
	phis         []newPhi
	ownSlots     bool

	valueAtEnd func(*ir.Slot, *ir.Block) *ir.Instr // reachingEnd
}

// newPhi is a phi that has been asked for, and is not in its block yet.
type newPhi struct {
	*ir.Instr
	slot *ir.Slot
}

func newSSABuilder(f *ir.Func) *ssaBuilder {
	f.Prune() // dominance means nothing for a block that the entry does not reach
	s := &ssaBuilder{definitions: newDefinitions(f), f: f, replacements: map[*ir.Instr]*ir.Instr{}}
	s.valueAtEnd = s.reachingEnd
	return s
}

func (s *ssaBuilder) build() {
	// All stores must be known before any load can be traced to another block.
	var exposed []*ir.Instr
	for _, b := range s.f.Blocks {
		exposed = append(exposed, s.scanBlock(b)...)
	}
	for _, load := range exposed {
		value := s.reachingStart(load.Slot, load.Block)
		nameAfterLoad(value, load)
		s.replacements[load] = value
	}
	s.fillPhis()
	if s.f.Module.Debug && !s.ownSlots && !s.f.Is(ir.Resume) { // which has its bindings from before it was split off
		s.bindVariables()
	}

	removeInstrs(s.f, func(instr *ir.Instr) bool { return instr.Op == ir.OpLoad || instr.Op == ir.OpStore })
	for _, phi := range s.phis {
		phi.Block.Insert(len(phi.Block.Phis()), phi.Instr)
	}
	s.f.Slots = nil
	s.f.ReplaceUses(s.replacements)

	// Stores of one and the same value can meet too, and their phi has nothing to choose.
	removeTrivialPhis(s.f)
}

// scanBlock notes a block's stores, and resolves each load that follows a store in the same block.
// It returns the other loads, which are upward exposed: their value comes from before the block.
func (s *ssaBuilder) scanBlock(b *ir.Block) (exposed []*ir.Instr) {
	for _, instr := range b.Instrs {
		switch instr.Op {
		case ir.OpStore:
			s.noteStore(instr)
		case ir.OpLoad:
			if stored := s.storedSoFar(instr.Slot, b); stored != nil {
				s.replacements[instr] = stored
			} else {
				exposed = append(exposed, instr)
			}
		}
	}
	return exposed
}

// reachingStart returns what a slot holds at the start of a block. Unless definitions meet there,
// every path brings the same one, and so it is the one that leaves the immediate dominator.
func (s *ssaBuilder) reachingStart(slot *ir.Slot, b *ir.Block) *ir.Instr {
	if d := s.nearest(slot, b); d != nil && d.block == b && d.isJoin {
		return s.phiFor(slot, d)
	}
	if idom := s.tree.Idom(b); idom != nil {
		return s.valueAtEnd(slot, idom)
	}
	return initialValue(slot)
}

// reachingEnd returns what a slot holds at the end of a block.
func (s *ssaBuilder) reachingEnd(slot *ir.Slot, b *ir.Block) *ir.Instr {
	d := s.nearest(slot, b)
	switch {
	case d == nil:
		return initialValue(slot)
	case d.stored != nil: // a store comes after its block's phi, and so hides it
		return d.stored
	}
	return s.phiFor(slot, d)
}

// initialValue returns what a slot holds before any store.
func initialValue(slot *ir.Slot) *ir.Instr {
	if slot.Type == ir.Value {
		return ir.Hole()
	}
	return ir.Undef(slot.Type)
}

// phiFor returns the phi of a join. It gets its operands later: in a loop one of them leads back to
// this very phi, and looking for it now would never end.
func (s *ssaBuilder) phiFor(slot *ir.Slot, join *definition) *ir.Instr {
	if join.phi == nil {
		join.phi = s.f.NewInstr(ir.OpPhi, slot.Type, ir.Pos{}).Named(slot.Name)
		join.phi.Block = join.block
		s.phis = append(s.phis, newPhi{join.phi, slot})
	}
	return join.phi
}

// fillPhis gives each phi, for each edge, what its slot holds at the end of that predecessor. That
// may ask for more phis, so the list grows while it is walked.
func (s *ssaBuilder) fillPhis() {
	for n := 0; n < len(s.phis); n++ {
		phi := s.phis[n]
		for _, pred := range phi.Block.Preds {
			addIncoming(phi.Instr, pred, s.valueAtEnd(phi.slot, pred))
		}
	}
}

// nameAfterLoad lets the phi of a temporary, as in `const x = a ? b : c`, be called %x.
func nameAfterLoad(value, load *ir.Instr) {
	if value.Op == ir.OpPhi && ir.Stem(value.Name) == "tmp" && ir.Stem(load.Name) != "" {
		value.Named(load.Name)
	}
}
