package verify

import "unwind/compiler/ir"

func (c *checker) ownsInstr(i *ir.Instr) bool {
	return i.Num >= 0 && i.Num < len(c.instrs) && c.instrs[i.Num] == i
}

func (c *checker) ownsBlock(b *ir.Block) bool {
	return b.Num >= 0 && b.Num < len(c.blocks) && c.blocks[b.Num] == b
}

// checkOwnership checks that all that the function names is its own, or its module's.
func (c *checker) checkOwnership() {
	for _, b := range c.blocks {
		if b.Func != c.f || !c.ownsBlock(b) {
			c.report(Problem{Block: b}, "the block %s belongs to @%s, or is listed twice", b.Name, b.Func.Name)
		}
		for _, instr := range b.Instrs {
			if instr.Block != b || !c.ownsInstr(instr) {
				c.report(Problem{Block: b, Use: instr}, "an instruction of %s is also somewhere else", b.Name)
			}
			c.checkReferences(instr)
			c.checkImmediates(instr)
		}
	}
}

func (c *checker) checkReferences(instr *ir.Instr) {
	for _, arg := range instr.Args {
		switch {
		case arg.IsConstant() || c.ownsInstr(arg):
		case arg.Block != nil && arg.Block.Func != c.f:
			c.report(Problem{Use: instr, Def: arg}, "%s belongs to another function, @%s", arg.Ref(), arg.Block.Func.Name)
		default:
			c.report(Problem{Use: instr, Def: arg}, "%s is used, but has been removed", arg.Ref())
		}
	}
	for _, blocks := range [...][]*ir.Block{instr.Targets, instr.From} {
		for _, b := range blocks {
			if b.Func != c.f {
				c.report(Problem{Use: instr, Def: b.Parent}, "the block %s belongs to another function, @%s", b.Name, b.Func.Name)
			} else if !c.ownsBlock(b) {
				c.fail(instr, "the block %s is named, but has been removed", b.Name)
			}
		}
	}
	for _, region := range instr.Regions {
		if region.Parent != instr {
			c.fail(instr, "the region %s belongs to another instruction", region.Name)
		}
	}
}

func (c *checker) checkImmediates(instr *ir.Instr) {
	op := instr.Op
	if op.Has(ir.ImmSlot) != (instr.Slot != nil) || op.Has(ir.ImmField) != (instr.Field != nil) ||
		op.Has(ir.ImmLayout) != (instr.Layout != nil) || op.Has(ir.ImmFunc) != (instr.Func != nil) {
		c.fail(instr, "`%s` has the wrong immediates", op)
		return
	}
	if slot := instr.Slot; slot != nil {
		if slot.Func != c.f {
			c.fail(instr, "the slot $%s belongs to another function, @%s", slot.Name, slot.Func.Name)
		} else if slot.Num >= len(c.f.Slots) || c.f.Slots[slot.Num] != slot {
			c.fail(instr, "the slot $%s is named, but has been removed", slot.Name)
		}
	}
	if field := instr.Field; field != nil {
		l := field.Layout
		if !c.layouts[l] || field.Index >= len(l.Fields) || l.Fields[field.Index] != field {
			c.fail(instr, "the field %s is not in the module", field.Name)
		} else if (l == c.module.Globals) != (op == ir.OpGlobalLoad || op == ir.OpGlobalStore) {
			c.fail(instr, "`%s` cannot reach a field of @%s", op, l.Name)
		}
	}
	if instr.Layout != nil && (!c.layouts[instr.Layout] || instr.Layout == c.module.Globals) {
		c.fail(instr, "@%s is not the layout of an environment or a frame in the module", instr.Layout.Name)
	}
	if instr.Func != nil && !c.funcs[instr.Func] {
		c.fail(instr, "the function @%s is not in the module", instr.Func.Name)
	}
}
