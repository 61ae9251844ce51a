package passes

import (
	"slices"
	"sort"

	"unwind/compiler/ir"
)

// definition is a block in which a slot gets a value: by a store, by a phi, or both.
type definition struct {
	block  *ir.Block
	stored *ir.Instr   // the last value stored in the block, if any is
	isJoin bool        // different definitions meet at the start of the block
	phi    *ir.Instr   // for a join, once a load has needed it
	above  *definition // the nearest other definition that dominates it
}

// definitions knows where each slot of a function is defined. Once the joins count as definitions,
// the one that reaches a point is always the nearest that dominates it.
type definitions struct {
	tree      *ir.DomTree
	frontiers [][]*ir.Block   // by block
	ofSlot    [][]*definition // by slot
	complete  []bool          // by slot: its joins have been added, and its list is in preorder
}

func newDefinitions(f *ir.Func) *definitions {
	tree := ir.NewDomTree(f)
	return &definitions{
		tree: tree, frontiers: dominanceFrontiers(f, tree),
		ofSlot: make([][]*definition, len(f.Slots)), complete: make([]bool, len(f.Slots)),
	}
}

// dominanceFrontiers returns, for each block, where its dominance ends: the blocks that it does not
// strictly dominate, although it dominates one of their predecessors. There a path through it first
// meets a path around it.
//
// It works backwards from each join, up the dominator tree from each predecessor (Cooper, Harvey and
// Kennedy, "A Simple, Fast Dominance Algorithm").
func dominanceFrontiers(f *ir.Func, tree *ir.DomTree) [][]*ir.Block {
	frontiers := make([][]*ir.Block, f.NumBlocks)
	for _, join := range f.Blocks {
		for _, pred := range join.Preds {
			for runner := pred; runner != tree.Idom(join); runner = tree.Idom(runner) {
				frontier := frontiers[runner.Num]
				if len(frontier) > 0 && frontier[len(frontier)-1] == join {
					break // the walk from another predecessor has done the rest
				}
				frontiers[runner.Num] = append(frontier, join)
			}
		}
	}
	return frontiers
}

// noteStore must be called for the stores of one block after another, each block's in order.
func (ds *definitions) noteStore(store *ir.Instr) {
	d := ds.latestIn(store.Slot, store.Block)
	if d == nil {
		d = &definition{block: store.Block}
		ds.ofSlot[store.Slot.Num] = append(ds.ofSlot[store.Slot.Num], d)
	}
	d.stored = store.Args[0]
}

// storedSoFar returns the value of the last store to a slot in the block that is being noted, or nil.
func (ds *definitions) storedSoFar(slot *ir.Slot, b *ir.Block) *ir.Instr {
	if d := ds.latestIn(slot, b); d != nil {
		return d.stored
	}
	return nil
}

func (ds *definitions) latestIn(slot *ir.Slot, b *ir.Block) *definition {
	list := ds.ofSlot[slot.Num]
	if len(list) > 0 && list[len(list)-1].block == b {
		return list[len(list)-1]
	}
	return nil
}

// all returns a slot's definitions with its joins, in preorder of the dominator tree. They are
// worked out on first use, so a slot that never leaves its block costs nothing.
func (ds *definitions) all(slot *ir.Slot) []*definition {
	if ds.complete[slot.Num] {
		return ds.ofSlot[slot.Num]
	}
	list := ds.withJoins(ds.ofSlot[slot.Num])
	slices.SortFunc(list, func(a, b *definition) int { return ds.tree.Preorder(a.block) - ds.tree.Preorder(b.block) })
	for n := 1; n < len(list); n++ {
		list[n].above = ds.firstToDominate(list[n-1], list[n].block)
	}
	ds.ofSlot[slot.Num] = list
	ds.complete[slot.Num] = true
	return list
}

// withJoins adds the iterated dominance frontier of the stores. It is iterated because a phi is a
// definition too, and so the list grows while it is walked.
func (ds *definitions) withJoins(list []*definition) []*definition {
	in := make(map[*ir.Block]*definition, len(list))
	for _, d := range list {
		in[d.block] = d
	}
	for n := 0; n < len(list); n++ {
		for _, join := range ds.frontiers[list[n].block.Num] {
			if in[join] == nil {
				in[join] = &definition{block: join}
				list = append(list, in[join])
			}
			in[join].isJoin = true
		}
	}
	return list
}

// nearest returns the slot's definition in b or in its nearest dominator that has one, or nil.
//
// A dominator comes before b in preorder. So the answer is the last definition that is not after b,
// or else one of those that dominate that one.
func (ds *definitions) nearest(slot *ir.Slot, b *ir.Block) *definition {
	list := ds.all(slot)
	firstAfter := sort.Search(len(list), func(n int) bool { return ds.tree.Preorder(list[n].block) > ds.tree.Preorder(b) })
	if firstAfter == 0 {
		return nil
	}
	return ds.firstToDominate(list[firstAfter-1], b)
}

// firstToDominate returns d or the nearest definition above it that dominates b, or nil.
func (ds *definitions) firstToDominate(d *definition, b *ir.Block) *definition {
	for d != nil && !ds.tree.Dominates(d.block, b) {
		d = d.above
	}
	return d
}
