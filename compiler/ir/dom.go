package ir

import "slices"

// depthFirst walks a numbered flat function from its entry. It follows the last successor first,
// so that reverse postorder lists the first successor first.
func (f *Func) depthFirst(enter func(b, parent *Block), leave func(*Block)) {
	type visit struct {
		block *Block
		rest  []*Block
	}
	seen := make([]bool, f.NumBlocks)
	seen[f.Entry().Num] = true
	enter(f.Entry(), nil)
	for stack := []visit{{f.Entry(), f.Entry().Succs()}}; len(stack) > 0; {
		top := &stack[len(stack)-1]
		if len(top.rest) == 0 {
			leave(top.block)
			stack = stack[:len(stack)-1]
			continue
		}
		succ := top.rest[len(top.rest)-1]
		top.rest = top.rest[:len(top.rest)-1]
		if succ.Func == f && !seen[succ.Num] {
			seen[succ.Num] = true
			enter(succ, top.block)
			stack = append(stack, visit{succ, succ.Succs()})
		}
	}
}

// ReversePostorder returns the reachable blocks of a numbered flat function, each before its
// successors except along the back edges of loops.
func (f *Func) ReversePostorder() []*Block {
	order := make([]*Block, 0, len(f.Blocks))
	f.depthFirst(func(_, _ *Block) {}, func(b *Block) { order = append(order, b) })
	slices.Reverse(order)
	return order
}

// DomTree is the dominator tree of a numbered flat function.
type DomTree struct {
	idom        []*Block
	children    [][]*Block
	first, size []int // each subtree is a range of preorder numbers; an unreachable block has size 0
}

// NewDomTree computes dominators by the Semi-NCA algorithm (Georgiadis, "Linear-Time Algorithms
// for Dominators and Related Problems"), which stays fast when one pad has thousands of edges.
func NewDomTree(f *Func) *DomTree {
	var order []*Block
	var parent []int
	index := slices.Repeat([]int{-1}, f.NumBlocks)
	f.depthFirst(func(b, from *Block) {
		index[b.Num] = len(order)
		order = append(order, b)
		parent = append(parent, 0)
		if from != nil {
			parent[index[b.Num]] = index[from.Num]
		}
	}, func(*Block) {})

	semi := semidominators(order, parent, index)
	idom := parent
	t := &DomTree{
		idom: make([]*Block, f.NumBlocks), children: make([][]*Block, f.NumBlocks),
		first: make([]int, f.NumBlocks), size: make([]int, f.NumBlocks),
	}
	for n := 1; n < len(order); n++ {
		for idom[n] > semi[n] {
			idom[n] = idom[idom[n]]
		}
		t.idom[order[n].Num] = order[idom[n]]
	}
	for _, b := range f.Blocks {
		if above := t.idom[b.Num]; above != nil {
			t.children[above.Num] = append(t.children[above.Num], b)
		}
	}
	for _, b := range slices.Backward(order) {
		t.size[b.Num]++
		if above := t.idom[b.Num]; above != nil {
			t.size[above.Num] += t.size[b.Num]
		}
	}
	for _, b := range order {
		next := t.first[b.Num] + 1
		for _, child := range t.children[b.Num] {
			t.first[child.Num] = next
			next += t.size[child.Num]
		}
	}
	return t
}

// semidominators works on depth-first numbers, with path compression.
func semidominators(order []*Block, parent, index []int) []int {
	semi, least, ancestor := make([]int, len(order)), make([]int, len(order)), slices.Clone(parent)
	for n := range order {
		semi[n], least[n] = n, n
	}
	var path []int
	for n := len(order) - 1; n > 0; n-- {
		for _, pred := range order[n].Preds {
			from := index[pred.Num]
			if from < 0 {
				continue
			}
			path = path[:0]
			for v := from; v > n && ancestor[v] > n; v = ancestor[v] {
				path = append(path, v)
			}
			for _, v := range slices.Backward(path) {
				least[v] = min(least[v], least[ancestor[v]])
				ancestor[v] = ancestor[ancestor[v]]
			}
			semi[n] = min(semi[n], least[from])
		}
		least[n] = semi[n]
	}
	return semi
}

// Idom returns a block's immediate dominator, or nil for the entry and for an unreachable block.
func (t *DomTree) Idom(b *Block) *Block { return t.idom[b.Num] }

// Children returns the blocks that b immediately dominates, in the order of the listing.
func (t *DomTree) Children(b *Block) []*Block { return t.children[b.Num] }

// Reachable reports whether there is a path from the entry to b.
func (t *DomTree) Reachable(b *Block) bool { return t.size[b.Num] > 0 }

// Dominates reports whether every path from the entry to b goes through a. A block dominates itself.
func (t *DomTree) Dominates(a, b *Block) bool {
	return t.first[a.Num] <= t.first[b.Num] && t.first[b.Num] < t.first[a.Num]+t.size[a.Num]
}

// Preorder returns a block's number in a walk of the tree that visits each block before its children.
func (t *DomTree) Preorder(b *Block) int { return t.first[b.Num] }
