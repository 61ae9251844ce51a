package passes

import (
	"maps"
	"slices"

	"unwind/compiler/ir"
)

// This file is the gallery: bugs that real compilers have had, each as the small change to one of
// our passes that would cause it. A pass asks here for the one step that a fault replaces.

func (r *Run) injects(fault string) bool { return r.Module.Options.Inject == fault }

// extentOfOneCall is result-in-region: the cleanup region is put around the first call alone, as if
// only the call needed it, and the uses of its result stay outside.
func extentOfOneCall(rest []*ir.Instr) int {
	for n, instr := range rest {
		if instr.Op != ir.OpCall && instr.Op != ir.OpNew && instr.Op != ir.OpCallSpread {
			continue
		}
		if slices.ContainsFunc(rest[n+1:], func(later *ir.Instr) bool { return slices.Contains(later.Args, instr) }) {
			return n + 1
		}
	}
	return guardedExtent(rest)
}

func (r *Run) finallyFault() func(crossing) crossing {
	switch {
	case r.injects("stale-side-table"):
		return staleReturns()
	case r.injects("skipped-finally"):
		return breaksGoStraight
	}
	return func(sound crossing) crossing { return sound }
}

// staleReturns is stale-side-table: the note of which guard returns go through outlives its
// function, so a return that has no guard of its own finds the one of an earlier function.
func staleReturns() func(crossing) crossing {
	var entry *guard
	return func(sound crossing) crossing {
		stale := entry
		return func(exit *ir.Instr, inside *guard) *guard {
			g := sound(exit, inside)
			switch {
			case exit.Op != ir.OpReturn:
			case g != nil:
				entry = g
			default:
				g = stale
			}
			return g
		}
	}
}

// breaksGoStraight is skipped-finally: a break is taken for a jump that leaves nothing.
func breaksGoStraight(sound crossing) crossing {
	return func(exit *ir.Instr, inside *guard) *guard {
		if exit.Op == ir.OpBreak {
			return nil
		}
		return sound(exit, inside)
	}
}

func (r *Run) ssaFault() func(*promoter) endLookup {
	switch {
	case r.injects("block-id-collision"):
		return keyedByBlockNumber()
	case r.injects("phi-dominance"):
		return pastJumpOnlyBlocks
	}
	return func(p *promoter) endLookup { return p.valueAtEnd }
}

// keyedByBlockNumber is block-id-collision: the values at the ends of blocks are kept for the whole
// module under the block's number, so a function finds those of the one before it.
func keyedByBlockNumber() func(*promoter) endLookup {
	ends := map[int]*ir.Instr{}
	return func(p *promoter) endLookup {
		earlier := maps.Clone(ends)
		var last *ir.Instr
		for _, b := range p.f.Blocks {
			for _, instr := range b.Instrs {
				if instr.Op == ir.OpStore && !instr.Args[0].IsConstant() && instr.Args[0].Op != ir.OpLoad {
					last = instr.Args[0]
				}
			}
			if last != nil {
				ends[b.Num] = last
			}
		}
		return func(slot *ir.Slot, b *ir.Block) *ir.Instr {
			if value := earlier[b.Num]; value != nil {
				return value
			}
			return p.valueAtEnd(slot, b)
		}
	}
}

// pastJumpOnlyBlocks is phi-dominance: a block that holds only a break or a continue is skipped as
// empty, but in the wrong direction, so its value is taken from the block that it jumps to.
func pastJumpOnlyBlocks(p *promoter) endLookup {
	skipped := map[*ir.Block]bool{}
	for _, b := range p.f.Blocks {
		jump := b.Instrs[0]
		skipped[b] = jump.Op == ir.OpJump && jump.Pos.Line > 0 && ir.Stem(b.Name) != "loop.exit"
	}
	return func(slot *ir.Slot, b *ir.Block) *ir.Instr {
		if skipped[b] {
			b = b.Succs()[0]
		}
		return p.valueAtEnd(slot, b)
	}
}

// inMapOrder is map-order: a list is kept as a set, and walked in whatever order Go's map gives.
func inMapOrder[T comparable](r *Run, list []T) []T {
	if !r.injects("map-order") {
		return list
	}
	set := make(map[T]bool, 64+len(list))
	for _, item := range list {
		set[item] = true
	}
	return slices.Collect(maps.Keys(set))
}

// routeTokens is token-through-phic: a token that a handler uses is treated like a variable that
// has changed in the try, and gets a phi, which then becomes a phic.
func (r *Run) routeTokens(f *ir.Func, pads []*ir.Block) {
	if !r.injects("token-through-phic") {
		return
	}
	live := ir.NewLiveness(f, func(value *ir.Instr) bool { return value.Type == ir.Token })
	for _, pad := range pads {
		for _, token := range live.In[pad.Num] {
			phi := f.NewInstr(ir.OpPhi, ir.Token, token.Pos, slices.Repeat([]*ir.Instr{token}, len(pad.Preds))...)
			phi.From = slices.Clone(pad.Preds)
			for _, instr := range pad.Instrs {
				if instr.Op == ir.OpPreserveEnd && instr.Args[0] == token {
					instr.Args[0] = phi
				}
			}
			pad.Insert(0, phi.Named(token.Name))
		}
	}
}
