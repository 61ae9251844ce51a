package passes

import (
	"slices"
	"sort"

	"unwind/compiler/ir"
)

// SSA replaces slots by values. Where different stores reach a block, a phi picks by the edge taken.
//
//	entry: store $i, 0                    entry: jump loop
//	loop:  %1 = load $i             =>    loop:  %i = phi [0, entry], [%i.1, loop]
//	       %i.1 = inc %1                         %i.1 = inc %i
//	       store $i, %i.1
//
// A slot may need a phi in the iterated dominance frontier of its stores (Cytron et al.,
// "Efficiently Computing Static Single Assignment Form and the Control Dependence Graph"). The phi
// is made only when a load asks for it, so there are no dead ones.
func SSA(r *Run) {
	faulty := r.ssaFault()
	r.each(func(f *ir.Func) {
		p := newPromoter(f)
		p.endValue = faulty(p)
		p.promote()
	})
}

// definition is a block that stores to a slot, or where two of its values meet.
type definition struct {
	block  *ir.Block
	stored *ir.Instr // the last value stored in the block
	meets  bool
	phi    *ir.Instr
	above  *definition // the nearest that dominates it
}

// endLookup returns what a slot holds at the end of a block.
type endLookup func(*ir.Slot, *ir.Block) *ir.Instr

type promoter struct {
	f            *ir.Func
	tree         *ir.DomTree
	frontiers    [][]*ir.Block
	definitions  [][]*definition // by slot, in preorder of the dominator tree once it is prepared
	prepared     []bool
	replacements map[*ir.Instr]*ir.Instr
	phis         []*ir.Instr // each has its Slot until it is filled
	endValue     endLookup
}

func newPromoter(f *ir.Func) *promoter {
	f.Prune()
	p := &promoter{
		f: f, tree: ir.NewDomTree(f), frontiers: make([][]*ir.Block, f.NumBlocks),
		definitions: make([][]*definition, len(f.Slots)), prepared: make([]bool, len(f.Slots)),
		replacements: map[*ir.Instr]*ir.Instr{},
	}
	p.endValue = p.valueAtEnd
	for _, join := range f.Blocks {
		for _, b := range join.Preds {
			for ; b != p.tree.Idom(join); b = p.tree.Idom(b) {
				frontier := p.frontiers[b.Num]
				if len(frontier) > 0 && frontier[len(frontier)-1] == join {
					break
				}
				p.frontiers[b.Num] = append(frontier, join)
			}
		}
	}
	return p
}

func (p *promoter) promote() {
	var exposed []*ir.Instr
	for _, b := range p.f.Blocks {
		exposed = p.forwardStores(b, exposed)
	}
	for _, load := range exposed {
		value := p.valueAtStart(load.Slot, load.Block)
		if value.Op == ir.OpPhi && ir.Stem(value.Name) == "tmp" && ir.Stem(load.Name) != "" {
			value.Named(load.Name)
		}
		p.replacements[load] = value
	}
	for n := 0; n < len(p.phis); n++ {
		phi := p.phis[n]
		for _, pred := range phi.Block.Preds {
			phi.From, phi.Args = append(phi.From, pred), append(phi.Args, p.endValue(phi.Slot, pred))
		}
	}
	for _, phi := range p.phis {
		phi.Slot = nil
		phi.Block.Insert(len(phi.Block.Phis()), phi)
	}
	p.f.Slots = nil
	p.f.ReplaceUses(p.replacements)
	removeTrivialPhis(p.f)
}

// forwardStores removes a block's loads and stores, and lists the loads that need another block's value.
func (p *promoter) forwardStores(b *ir.Block, exposed []*ir.Instr) []*ir.Instr {
	b.Instrs = slices.DeleteFunc(b.Instrs, func(instr *ir.Instr) bool {
		if instr.Op != ir.OpLoad && instr.Op != ir.OpStore {
			return false
		}
		list := &p.definitions[instr.Slot.Num]
		switch own := len(*list) > 0 && (*list)[len(*list)-1].block == b; {
		case instr.Op == ir.OpStore && own:
			(*list)[len(*list)-1].stored = instr.Args[0]
		case instr.Op == ir.OpStore:
			*list = append(*list, &definition{block: b, stored: instr.Args[0]})
		case own:
			p.replacements[instr] = (*list)[len(*list)-1].stored
		default:
			exposed = append(exposed, instr)
		}
		return true
	})
	return exposed
}

// prepare adds the places where a slot's values meet, and links each definition to the one above it.
func (p *promoter) prepare(slot *ir.Slot) []*definition {
	list := p.definitions[slot.Num]
	if p.prepared[slot.Num] {
		return list
	}
	in := make(map[*ir.Block]*definition, len(list))
	for _, d := range list {
		in[d.block] = d
	}
	for n := 0; n < len(list); n++ {
		for _, join := range p.frontiers[list[n].block.Num] {
			if in[join] == nil {
				in[join] = &definition{block: join}
				list = append(list, in[join])
			}
			in[join].meets = true
		}
	}
	slices.SortFunc(list, func(a, b *definition) int { return p.tree.Preorder(a.block) - p.tree.Preorder(b.block) })
	for n := 1; n < len(list); n++ {
		list[n].above = p.climb(list[n-1], list[n].block)
	}
	p.definitions[slot.Num], p.prepared[slot.Num] = list, true
	return list
}

func (p *promoter) climb(d *definition, b *ir.Block) *definition {
	for d != nil && !p.tree.Dominates(d.block, b) {
		d = d.above
	}
	return d
}

// nearest returns the slot's definition in b or in its nearest dominator that has one.
func (p *promoter) nearest(slot *ir.Slot, b *ir.Block) *definition {
	list := p.prepare(slot)
	n := sort.Search(len(list), func(n int) bool { return p.tree.Preorder(list[n].block) > p.tree.Preorder(b) })
	if n == 0 {
		return nil
	}
	return p.climb(list[n-1], b)
}

func (p *promoter) valueAtEnd(slot *ir.Slot, b *ir.Block) *ir.Instr {
	switch d := p.nearest(slot, b); {
	case d == nil:
		return initialValue(slot)
	case d.stored != nil:
		return d.stored
	default:
		return p.phi(slot, d)
	}
}

func (p *promoter) valueAtStart(slot *ir.Slot, b *ir.Block) *ir.Instr {
	if d := p.nearest(slot, b); d != nil && d.block == b && d.meets {
		return p.phi(slot, d)
	}
	if above := p.tree.Idom(b); above != nil {
		return p.endValue(slot, above)
	}
	return initialValue(slot)
}

func initialValue(slot *ir.Slot) *ir.Instr {
	if slot.Type == ir.Value {
		return ir.Hole()
	}
	return ir.Undef(slot.Type)
}

func (p *promoter) phi(slot *ir.Slot, d *definition) *ir.Instr {
	if d.phi == nil {
		d.phi = p.f.NewInstr(ir.OpPhi, slot.Type, ir.Pos{}).Named(slot.Name)
		d.phi.Block, d.phi.Slot, p.phis = d.block, slot, append(p.phis, d.phi)
	}
	return d.phi
}
