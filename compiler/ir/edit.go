package ir

import "slices"

func (m *Module) nextID() int {
	m.lastID++
	return m.lastID
}

// NewFunc adds a function with an empty entry block. Its name is the hint, made unique.
func (m *Module) NewFunc(hint string) *Func {
	f := &Func{Module: m, Name: m.symbol(hint), Result: Value}
	f.Blocks = []*Block{f.NewBlock("entry")}
	m.Funcs = append(m.Funcs, f)
	return f
}

// NewLayout adds a layout. Its name is the hint, made unique.
func (m *Module) NewLayout(hint string) *Layout {
	l := &Layout{Name: m.symbol(hint)}
	m.Layouts = append(m.Layouts, l)
	return l
}

// NewBlock returns a block or region that the caller must put in its place.
func (f *Func) NewBlock(name string) *Block {
	return &Block{ID: f.Module.nextID(), Num: -1, Name: name, Func: f}
}

// NewSlot adds a slot.
func (f *Func) NewSlot(name string, t Type) *Slot {
	slot := &Slot{Func: f, Num: len(f.Slots), Name: name, Type: t}
	f.Slots = append(f.Slots, slot)
	return slot
}

// NewParam returns a parameter that the caller must put in Params.
func (f *Func) NewParam(name string, t Type) *Instr {
	param := f.NewInstr(OpParam, t, f.Pos)
	param.Name, param.Block = name, f.Entry()
	return param
}

// NewInstr returns an instruction that is in no block yet.
func (f *Func) NewInstr(op Op, t Type, pos Pos, args ...*Instr) *Instr {
	return &Instr{ID: f.Module.nextID(), Num: -1, Op: op, Type: t, Pos: pos, Args: args}
}

// Named gives the instruction a name, which Func.Settle will make unique, and returns it.
func (i *Instr) Named(name string) *Instr {
	i.Name, i.settled = name, ""
	return i
}

// TakeName gives the instruction the very name of one that it replaces.
func (i *Instr) TakeName(old *Instr) { i.Name, i.settled = old.Name, old.settled }

// Become turns the instruction into another in place, so that it keeps its identity and its uses.
func (i *Instr) Become(op Op, args ...*Instr) {
	*i = Instr{
		ID: i.ID, Num: i.Num, Op: op, Type: i.Type, Name: i.Name, Block: i.Block, Pos: i.Pos,
		Point: i.Point, Defines: i.Defines, Args: args, settled: i.settled,
	}
}

// AddRegion gives the instruction one more region.
func (i *Instr) AddRegion(name string) *Block {
	region := i.Block.Func.NewBlock(name)
	i.Adopt(region)
	return region
}

// Adopt makes existing blocks the instruction's next regions.
func (i *Instr) Adopt(regions ...*Block) {
	for _, region := range regions {
		region.Parent = i
	}
	i.Regions = append(i.Regions, regions...)
}

// Append moves instructions to the end of the block.
func (b *Block) Append(instrs ...*Instr) {
	for _, instr := range instrs {
		instr.Block = b
	}
	b.Instrs = append(b.Instrs, instrs...)
}

// Insert puts instructions before the one at the given index.
func (b *Block) Insert(at int, instrs ...*Instr) {
	for _, instr := range instrs {
		instr.Block = b
	}
	b.Instrs = slices.Insert(b.Instrs, at, instrs...)
}

// InsertBeforeEnd puts instructions before the block's last one.
func (b *Block) InsertBeforeEnd(instrs ...*Instr) { b.Insert(len(b.Instrs)-1, instrs...) }

// Take empties the block and returns what it held, so that a pass can append it all again.
func (b *Block) Take() []*Instr {
	instrs := b.Instrs
	b.Instrs = make([]*Instr, 0, len(instrs))
	return instrs
}

// Ended reports whether the block's last instruction ends it.
func (b *Block) Ended() bool { return len(b.Instrs) > 0 && b.Last().EndsBlock() }

// Pad returns the instruction that makes the block a handler or a continuation, or nil.
func (b *Block) Pad() *Instr {
	if n := len(b.Phis()); n < len(b.Instrs) && b.Instrs[n].Op.Is(Pad) {
		return b.Instrs[n]
	}
	return nil
}

// ReplaceUses rewrites every operand that the map has a replacement for, following chains. The
// debug information follows too, except in a resume function: there a value such as the parameter
// `sent` changes at each resumption, while the source's variables keep what they had.
func (f *Func) ReplaceUses(replacements map[*Instr]*Instr) {
	if len(replacements) == 0 {
		return
	}
	for instr := range f.AllInstrs() {
		for n, arg := range instr.Args {
			instr.Args[n] = Resolve(replacements, arg)
		}
	}
	if !f.Is(Resume) {
		f.PassLabels(replacements)
	}
}

// Resolve follows a chain of replacements to its end, and shortens it.
func Resolve(replacements map[*Instr]*Instr, value *Instr) *Instr {
	end := value
	for next := replacements[end]; next != nil; next = replacements[end] {
		end = next
	}
	for value != end {
		next := replacements[value]
		replacements[value] = end
		value = next
	}
	return end
}

// Prune removes the blocks that the entry does not reach and the phi operands of edges that are
// gone, and renumbers the function.
func (f *Func) Prune() { f.Rewire(nil) }

// Rewire is Prune for a pass that has split or merged blocks. A phi that has no operand for a
// predecessor gives it the operand of the block that standsFor names for it.
func (f *Func) Rewire(standsFor map[*Block]*Block) {
	f.Renumber()
	if order := f.ReversePostorder(); len(order) < len(f.Blocks) {
		reached := make([]bool, f.NumBlocks)
		for _, b := range order {
			reached[b.Num] = true
		}
		f.Blocks = slices.DeleteFunc(f.Blocks, func(b *Block) bool { return !reached[b.Num] })
		f.Renumber()
	}
	for _, b := range f.Blocks {
		for _, phi := range b.Phis() {
			if !slices.Equal(phi.From, b.Preds) {
				phi.matchPreds(standsFor)
			}
		}
	}
}

// matchPreds gives a phi one operand for each predecessor of its block, in their order.
func (i *Instr) matchPreds(standsFor map[*Block]*Block) {
	incoming := make(map[*Block]*Instr, len(i.From))
	for n, from := range i.From {
		incoming[from] = i.Args[n]
	}
	i.From = slices.Clone(i.Block.Preds)
	i.Args = make([]*Instr, len(i.From))
	for n, from := range i.From {
		for incoming[from] == nil && standsFor[from] != nil {
			from = standsFor[from]
		}
		i.Args[n] = incoming[from]
		if i.Args[n] == nil {
			panic(&InternalError{i, "a phi has no operand for the new edge from " + i.From[n].Name})
		}
	}
}
