package passes

import "unwind/compiler/ir"

// bindVariables keeps the debug information true once the slots are gone. Each store to a variable's
// slot, and each join of such stores, becomes a binding, and each instruction's point gets those that
// dominate it. No phi is made for this, so at a join that has none the variable is no longer known.
func (s *ssaBuilder) bindVariables() {
	joins := s.joinBindings()
	atEnd := make([]*ir.Binding, s.f.NumBlocks)
	for _, b := range s.f.ReversePostorder() {
		var bindings *ir.Binding
		if idom := s.tree.Idom(b); idom != nil {
			bindings = atEnd[idom.Num]
		}
		for _, join := range joins[b.Num] {
			join.Earlier = bindings
			bindings = join
		}
		atEnd[b.Num] = bindInBlock(b, bindings)
	}
}

// joinBindings returns, by block, a binding for each variable whose definitions meet there.
func (s *ssaBuilder) joinBindings() [][]*ir.Binding {
	joins := make([][]*ir.Binding, s.f.NumBlocks)
	for _, slot := range s.f.Slots {
		// A lone store, as of a const, holds wherever it dominates. Its joins need not be found.
		if slot.Var == nil || len(s.ofSlot[slot.Num]) <= 1 {
			continue
		}
		for _, d := range s.all(slot) {
			if d.isJoin {
				joins[d.block.Num] = append(joins[d.block.Num], newBinding(slot.Var, d.phi, nil))
			}
		}
	}
	return joins
}

// bindInBlock gives a block's instructions their bindings, and returns those at its end.
func bindInBlock(b *ir.Block, bindings *ir.Binding) *ir.Binding {
	var old, bound *ir.Point // instructions in a row mostly share a point, and can go on doing so
	for _, instr := range b.Instrs {
		if instr.Op == ir.OpStore && instr.Slot.Var != nil {
			bindings = newBinding(instr.Slot.Var, instr.Args[0], bindings)
			old = nil
		}
		if instr.Point == nil || instr.Op == ir.OpStore || instr.Op == ir.OpLoad {
			continue
		}
		if instr.Point != old {
			old = instr.Point
			bound = new(*old)
			bound.Bindings = bindings
		}
		instr.Point = bound
	}
	return bindings
}

// newBinding binds a variable to a value, which is nil if it is not known.
func newBinding(v *ir.Variable, value *ir.Instr, earlier *ir.Binding) *ir.Binding {
	binding := &ir.Binding{Var: v, Earlier: earlier}
	switch {
	case value == nil:
	case value.IsConstant():
		binding.Constant = value
	default:
		binding.Label = value.NewLabel()
	}
	return binding
}
