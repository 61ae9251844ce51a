package llvm

import (
	"slices"

	"unwind/compiler/ir"
)

// Each fast path that is inlined costs opt and llc several milliseconds, and llc's time for Wasm
// grows with the square of a function's blocks. These bound what a program gets.
const (
	maxSplitInModule   = 600
	maxSplitInFunction = 200
)

// chooseSplits picks the operations that get their fast paths: those in loops first, and then the
// rest, except at the top level, which runs only once.
func (e *emitter) chooseSplits() {
	e.split = map[*ir.Instr]bool{}
	if !e.Optimized {
		return
	}
	taken := map[*ir.Func]int{}
	take := func(b *ir.Block) {
		for _, instr := range b.Instrs {
			if e.library.Split[instr.Op.Info().Runtime] && len(e.split) < maxSplitInModule && taken[b.Func] < maxSplitInFunction {
				e.split[instr] = true
				taken[b.Func]++
			}
		}
	}
	var straight []*ir.Block
	for _, f := range e.source.Funcs {
		order := f.ReversePostorder()
		rank := make([]int, f.NumBlocks)
		for n, b := range order {
			rank[b.Num] = n
		}
		// A loop lies between its header and the last block that goes back there.
		loopEnd := -1
		for n, b := range order {
			if len(b.Preds) > 0 {
				last := slices.MaxFunc(b.Preds, func(x, y *ir.Block) int { return rank[x.Num] - rank[y.Num] })
				loopEnd = max(loopEnd, rank[last.Num])
			}
			if n <= loopEnd {
				take(b)
			} else if f.Name != ir.MainName {
				straight = append(straight, b)
			}
		}
	}
	for _, b := range straight {
		take(b)
	}
}
