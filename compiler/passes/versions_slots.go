package passes

import "unwind/compiler/ir"

// demoteValues takes a function out of SSA form: each value that is used outside its block, and each
// phi, gets a slot. A value will have two definitions, and the debug information could name only one,
// so it no longer says which variable any of them is.
func demoteValues(f *ir.Func) {
	d := &demoter{f: f, slots: map[*ir.Instr]*ir.Slot{}, incoming: map[*ir.Instr]*ir.Slot{}}
	for instr := range f.AllInstrs() {
		instr.Defines = nil
		for _, arg := range instr.Args {
			crosses := arg.Block != instr.Block || instr.Op == ir.OpPhi
			if crosses && !arg.IsConstant() && arg.Op != ir.OpParam && d.slots[arg] == nil {
				d.slots[arg] = f.NewSlot(arg.Name, arg.Type)
			}
		}
		if instr.Op == ir.OpPhi {
			d.incoming[instr] = f.NewSlot(instr.Name, instr.Type)
		}
	}
	for _, b := range f.Blocks {
		d.feedPhis(b)
	}
	for _, b := range f.Blocks {
		d.demoteBlock(b)
	}
}

type demoter struct {
	f     *ir.Func
	slots map[*ir.Instr]*ir.Slot
	// A phi has a second slot, which its edges write. With only one, an edge that is not taken would
	// overwrite it, and two phis could not swap their values.
	incoming map[*ir.Instr]*ir.Slot
}

func (d *demoter) feedPhis(b *ir.Block) {
	for _, phi := range b.Phis() {
		for n, pred := range phi.From {
			store := d.f.NewInstr(ir.OpStore, ir.Void, ir.Pos{}, phi.Args[n])
			store.Slot = d.incoming[phi]
			pred.InsertBeforeEnd(store)
		}
	}
}

func (d *demoter) demoteBlock(b *ir.Block) {
	builder := &ir.Builder{Block: b}
	pad := b.Pad()
	instrs := b.Take()
	keep := func(value *ir.Instr) {
		if slot := d.slots[value]; slot != nil {
			builder.Store(slot, value)
		}
	}
	if pad != nil { // It must open the block, now that the phis are loads.
		b.Append(pad)
		keep(pad)
	}
	// The result of an instruction that ends its block is there only in its normal successor.
	if len(b.Preds) == 1 && b.Preds[0].Last().Type != ir.Void && b.Preds[0].Succs()[0] == b {
		keep(b.Preds[0].Last())
	}
	for _, instr := range instrs {
		if instr == pad {
			continue
		}
		if instr.Op == ir.OpPhi {
			instr.Become(ir.OpLoad)
			instr.Slot = d.incoming[instr]
		}
		for n, arg := range instr.Args {
			if slot := d.slots[arg]; slot != nil && arg.Block != b {
				instr.Args[n] = builder.Load(slot)
			}
		}
		b.Append(instr)
		if !instr.EndsBlock() {
			keep(instr)
		}
	}
}
