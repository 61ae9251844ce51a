package ir

import "slices"

// Loop is a natural loop: a header, and the blocks that reach a back edge to it without passing it.
type Loop struct {
	Header  *Block
	Latches []*Block // where the back edges start
	Outer   *Loop
	Depth   int // 1 for a loop that is in no other
	HasLoop bool
}

// Loops are those of a numbered flat function.
type Loops struct {
	Tree      *DomTree
	Order     []*Block // the reachable blocks, in reverse postorder
	All       []*Loop  // each before those that it is in
	innermost []*Loop
}

// FindLoops finds the loops of a numbered flat function. A cycle with two entries is not one.
func FindLoops(f *Func) *Loops {
	loops := &Loops{Tree: NewDomTree(f), Order: f.ReversePostorder(), innermost: make([]*Loop, f.NumBlocks)}
	// Backwards, an inner loop's header comes before an outer one's.
	for _, b := range slices.Backward(loops.Order) {
		l := &Loop{Header: b}
		for _, pred := range b.Preds {
			if loops.Tree.Reachable(pred) && loops.Tree.Dominates(b, pred) {
				l.Latches = append(l.Latches, pred)
			}
		}
		if len(l.Latches) > 0 {
			loops.claimBlocks(l)
			loops.All = append(loops.All, l)
		}
	}
	for _, l := range slices.Backward(loops.All) {
		l.Depth = 1
		if l.Outer != nil {
			l.Depth += l.Outer.Depth
		}
	}
	return loops
}

// claimBlocks walks back from the latches. It steps over an inner loop, whose blocks are already claimed.
func (loops *Loops) claimBlocks(l *Loop) {
	loops.innermost[l.Header.Num] = l
	for work := slices.Clone(l.Latches); len(work) > 0; work = work[1:] {
		b := work[0]
		inner := loops.innermost[b.Num]
		if inner == nil && loops.Tree.Reachable(b) {
			loops.innermost[b.Num] = l
			work = append(work, b.Preds...)
			continue
		}
		for inner != nil && inner.Outer != nil {
			inner = inner.Outer
		}
		if inner != nil && inner != l {
			inner.Outer = l
			l.HasLoop = true
			work = append(work, inner.Header.Preds...)
		}
	}
}

// Innermost returns the smallest loop that a block is in, or nil. So it does for a block that is new.
func (loops *Loops) Innermost(b *Block) *Loop {
	if b.Num < 0 {
		return nil
	}
	return loops.innermost[b.Num]
}

// Headed returns the loop whose header a block is, or nil.
func (loops *Loops) Headed(b *Block) *Loop {
	if l := loops.Innermost(b); l != nil && l.Header == b {
		return l
	}
	return nil
}

// Depth returns how many loops a block is in.
func (loops *Loops) Depth(b *Block) int {
	if l := loops.Innermost(b); l != nil {
		return l.Depth
	}
	return 0
}

// FirstGuard returns the first guard in the listing of a flat function, or nil.
func (f *Func) FirstGuard() *Instr {
	for _, b := range f.Blocks {
		if b.Last().Has(Guard) {
			return b.Last()
		}
	}
	return nil
}

// UsualBlocks says, by number, which blocks of a numbered flat function can run while no guard fails.
func (f *Func) UsualBlocks() []bool {
	usual := make([]bool, f.NumBlocks)
	usual[f.Entry().Num] = true
	for work := []*Block{f.Entry()}; len(work) > 0; work = work[1:] {
		succs := work[0].Succs()
		if len(succs) == 2 && work[0].Last().Has(Guard) {
			succs = succs[:1]
		}
		for _, succ := range succs {
			if !usual[succ.Num] {
				usual[succ.Num] = true
				work = append(work, succ)
			}
		}
	}
	return usual
}
