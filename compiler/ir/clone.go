package ir

import (
	"maps"
	"slices"
)

// Clone returns a copy of a settled, valid module that shares nothing with it but constants and
// debug information.
func (m *Module) Clone() *Module {
	clone := *m
	clone.symbols = nil
	clone.Remarks = nil
	clone.Folded = maps.Clone(m.Folded)
	clone.Done = slices.Clone(m.Done)
	c := moduleCloner{
		funcs:   make(map[*Func]*Func, len(m.Funcs)),
		layouts: make(map[*Layout]*Layout, len(m.Layouts)+1),
	}
	clone.Globals = c.layout(m.Globals)
	clone.Layouts = mapped(m.Layouts, c.layout)
	clone.Funcs = mapped(m.Funcs, func(f *Func) *Func {
		copied := *f
		copied.Module = &clone
		c.funcs[f] = &copied
		return &copied
	})
	for _, f := range m.Funcs {
		c.body(f, c.funcs[f])
	}
	return &clone
}

func mapped[T any](list []T, convert func(T) T) []T {
	if len(list) == 0 {
		return nil
	}
	result := make([]T, len(list))
	for n, each := range list {
		result[n] = convert(each)
	}
	return result
}

type moduleCloner struct {
	funcs   map[*Func]*Func
	layouts map[*Layout]*Layout
}

func (c moduleCloner) layout(l *Layout) *Layout {
	clone := &Layout{Name: l.Name}
	clone.Fields = mapped(l.Fields, func(field *Field) *Field {
		copied := *field
		copied.Layout = clone
		return &copied
	})
	c.layouts[l] = clone
	return clone
}

func (c moduleCloner) body(f, clone *Func) {
	instrs, blocks := make([]Instr, f.NumInstrs), make([]Block, f.NumBlocks)
	block := func(b *Block) *Block { return &blocks[b.Num] }
	value := func(i *Instr) *Instr {
		if i == nil || i.IsConstant() {
			return i
		}
		return &instrs[i.Num]
	}
	clone.Slots = mapped(f.Slots, func(slot *Slot) *Slot {
		copied := *slot
		copied.Func = clone
		return &copied
	})
	instr := func(i *Instr) *Instr {
		copied := value(i)
		*copied = *i
		copied.Block, copied.Args = block(i.Block), mapped(i.Args, value)
		copied.Targets, copied.Regions, copied.From = mapped(i.Targets, block), mapped(i.Regions, block), mapped(i.From, block)
		copied.Cases = slices.Clone(i.Cases)
		if i.Slot != nil {
			copied.Slot = clone.Slots[i.Slot.Num]
		}
		if i.Field != nil {
			copied.Field = c.layouts[i.Field.Layout].Fields[i.Field.Index]
		}
		if i.Layout != nil || i.Func != nil {
			copied.Layout, copied.Func = c.layouts[i.Layout], c.funcs[i.Func]
		}
		return copied
	}
	clone.Params, clone.Blocks = mapped(f.Params, instr), mapped(f.Blocks, block)
	for b := range f.AllBlocks() {
		copied := block(b)
		*copied = *b
		copied.Func, copied.Parent = clone, value(b.Parent)
		copied.Instrs, copied.Preds = mapped(b.Instrs, instr), mapped(b.Preds, block)
	}
}

// CopyRegion returns a copy of a region, for the same function. The copy uses the same slots, the
// same values from outside and the same outer targets.
func CopyRegion(region *Block) *Block {
	values, blocks := map[*Instr]*Instr{}, map[*Block]*Block{}
	region.walk(func(b *Block) bool {
		blocks[b] = b.Func.NewBlock(b.Name)
		return true
	})
	region.walk(func(b *Block) bool {
		for _, instr := range b.Instrs {
			copied := *instr
			copied.settled, copied.Regions = "", nil
			copied.Args = mapped(instr.Args, func(arg *Instr) *Instr { return copyOf(values, arg) })
			copied.Targets = mapped(instr.Targets, func(target *Block) *Block { return copyOf(blocks, target) })
			copied.Adopt(mapped(instr.Regions, func(r *Block) *Block { return blocks[r] })...)
			values[instr] = &copied
			blocks[b].Append(&copied)
		}
		return true
	})
	return blocks[region]
}

func copyOf[T comparable](copies map[T]T, original T) T {
	if copied, ok := copies[original]; ok {
		return copied
	}
	return original
}
