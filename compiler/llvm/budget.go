package llvm

import (
	"slices"

	"unwind/compiler/ir"
)

// Each fast path that is inlined costs opt and llc milliseconds, and llc's time for Wasm grows with the
// square of a function's blocks. These bound what a program gets.
const (
	maxSplitInModule   = 800
	maxSplitInFunction = 200
	maxSplitWhereRare  = 40 // of those in the module, in code that runs only after a guard has failed
)

// chooseSplits picks the operations that get their fast paths: those in loops first, then the rest, and
// last those behind a guard's slow way. What the top level runs only once gets none.
func (e *emitter) chooseSplits() {
	e.split = map[*ir.Instr]bool{}
	if !e.Optimized {
		return
	}
	var looping, straight, rare []*ir.Block
	for _, f := range e.source.Funcs {
		if e.spared[f] {
			continue
		}
		loops, usual := ir.FindLoops(f), f.UsualBlocks()
		for _, b := range f.Blocks {
			switch inLoop := loops.Innermost(b) != nil; {
			case inLoop && usual[b.Num]:
				looping = append(looping, b)
			case inLoop:
				rare = append(rare, b)
			case usual[b.Num] && !isTopLevel(f):
				straight = append(straight, b)
			}
		}
	}
	taken := map[*ir.Func]int{}
	take := func(blocks []*ir.Block, most int) {
		for _, b := range blocks {
			for _, instr := range b.Instrs {
				if e.library.Split[instr.Op.Info().Runtime] && len(e.split) < most && taken[b.Func] < maxSplitInFunction {
					e.split[instr] = true
					taken[b.Func]++
				}
			}
		}
	}
	take(slices.Concat(looping, straight), maxSplitInModule)
	take(rare, min(len(e.split)+maxSplitWhereRare, maxSplitInModule))
}
