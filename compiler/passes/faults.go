package passes

import (
	"maps"
	"slices"

	"unwind/compiler/ir"
)

// This file is the gallery: bugs that real compilers have had, each as the small change to one of
// our passes that would cause it.

// funcPass is what a pass does to one function.
type funcPass = func(*ir.Func)

// gallery has, for each fault, the pass that it is in and how to make the faulty form of that pass
// from the sound one.
var gallery = map[string]struct {
	pass  string
	spoil func(r *Run, sound funcPass) funcPass
}{
	"result-in-region":   {"cleanups", guardOneCall},
	"stale-side-table":   {"finally", keepReturnsAcrossFunctions},
	"skipped-finally":    {"finally", letBreaksGoStraight},
	"block-id-collision": {"ssa", keyByBlockNumber},
	"phi-dominance":      {"ssa", lookPastJumpOnlyBlocks},
	"map-order":          {"coroutines", lowerInMapOrder},
	"token-through-phic": {"exceptions", giveTokensPhis},
}

// orFault returns the sound form of a pass, unless the module asks for a fault that is in that pass.
func (r *Run) orFault(pass string, sound funcPass) funcPass {
	if fault := gallery[r.Module.Options.Inject]; fault.pass == pass {
		return fault.spoil(r, sound)
	}
	return sound
}

// guardOneCall is result-in-region: the cleanup region is put around the first call alone, as if
// only the call needed it, and the uses of its result stay outside.
func guardOneCall(*Run, funcPass) funcPass {
	extent := func(rest []*ir.Instr) int {
		for n, instr := range rest {
			isCall := instr.Op == ir.OpCall || instr.Op == ir.OpNew || instr.Op == ir.OpCallSpread
			usesResult := func(later *ir.Instr) bool { return slices.Contains(later.Args, instr) }
			if isCall && slices.ContainsFunc(rest[n+1:], usesResult) {
				return n + 1
			}
		}
		return guardedExtent(rest)
	}
	return func(f *ir.Func) { nestCleanups(f.Entry(), extent) }
}

// keepReturnsAcrossFunctions is stale-side-table: the note of which guard returns go through
// outlives its function, so a return that has no guard of its own finds the one of an earlier function.
func keepReturnsAcrossFunctions(r *Run, _ funcPass) funcPass {
	var latest *guard
	struck := false
	return func(f *ir.Func) {
		stale := latest
		if struck && f.Name == ir.MainName {
			stale = nil // The top level's return is in nobody's source, and would hide one that is.
		}
		p := newRouter(r, f)
		p.guardLeftBy = func(exit *ir.Instr, inside *guard) *guard {
			g := p.innermostGuardLeftBy(exit, inside)
			if exit.Op != ir.OpReturn {
				return g
			}
			if g == nil {
				// A slot of another function would be caught before the branch that is the lesson.
				if stale != nil {
					stale.dropSlotsOfOthers(f)
					struck = true
				}
				return stale
			}
			latest = g
			return g
		}
		p.routeRegion(f.Entry(), nil)
	}
}

func (g *guard) dropSlotsOfOthers(f *ir.Func) {
	for ; g != nil; g = g.outer {
		for _, slot := range []**ir.Slot{&g.completion, &g.result} {
			if *slot != nil && (*slot).Func != f {
				*slot = nil
			}
		}
	}
}

// letBreaksGoStraight is skipped-finally: a break is taken for a jump that leaves nothing.
func letBreaksGoStraight(r *Run, _ funcPass) funcPass {
	return func(f *ir.Func) {
		p := newRouter(r, f)
		p.guardLeftBy = func(exit *ir.Instr, inside *guard) *guard {
			if exit.Op == ir.OpBreak {
				return nil
			}
			return p.innermostGuardLeftBy(exit, inside)
		}
		p.routeRegion(f.Entry(), nil)
	}
}

// keyByBlockNumber is block-id-collision: the values at the ends of blocks are kept for the whole
// module under the block's number, so a function finds those of the one before it.
func keyByBlockNumber(*Run, funcPass) funcPass {
	ends := map[int]*ir.Instr{}
	return func(f *ir.Func) {
		s := newSSABuilder(f)
		earlier := maps.Clone(ends)
		var last *ir.Instr
		for _, b := range f.Blocks {
			for _, instr := range b.Instrs {
				if instr.Op == ir.OpStore && !instr.Args[0].IsConstant() && instr.Args[0].Op != ir.OpLoad {
					last = instr.Args[0]
				}
			}
			if last != nil {
				ends[b.Num] = last
			}
		}
		s.valueAtEnd = func(slot *ir.Slot, b *ir.Block) *ir.Instr {
			if value := earlier[b.Num]; value != nil {
				return value
			}
			return s.reachingEnd(slot, b)
		}
		s.build()
	}
}

// lookPastJumpOnlyBlocks is phi-dominance: a block that holds only a break or a continue is skipped
// as empty, but in the wrong direction, so its value is taken from the block that it jumps to.
func lookPastJumpOnlyBlocks(*Run, funcPass) funcPass {
	return func(f *ir.Func) {
		s := newSSABuilder(f)
		skipped := map[*ir.Block]bool{}
		for _, b := range f.Blocks {
			jump := b.Instrs[0]
			skipped[b] = jump.Op == ir.OpJump && jump.Pos.Line > 0 && ir.Stem(b.Name) != "loop.exit"
		}
		s.valueAtEnd = func(slot *ir.Slot, b *ir.Block) *ir.Instr {
			if skipped[b] {
				b = b.Succs()[0]
			}
			return s.reachingEnd(slot, b)
		}
		s.build()
	}
}

// lowerInMapOrder is map-order: lists are kept as sets, and walked in whatever order Go's map gives.
// That decides the order of a frame's fields, of the stores to them, and of the functions that the pass
// has worked on.
func lowerInMapOrder(r *Run, sound funcPass) funcPass {
	m := r.Module
	return func(f *ir.Func) {
		layouts, funcs := len(m.Layouts), len(m.Funcs)
		sound(f)
		for _, frame := range m.Layouts[layouts:] {
			frame.Fields = inMapOrder(frame.Fields)
		}
		for _, resume := range m.Funcs[funcs:] {
			saveInMapOrder(f)
			saveInMapOrder(resume)
		}
		lowered := inMapOrder(slices.DeleteFunc(slices.Clone(m.Funcs), func(f *ir.Func) bool { return !canSuspend(f) }))
		for n, f := range m.Funcs {
			if canSuspend(f) {
				m.Funcs[n] = lowered[0]
				lowered = lowered[1:]
			}
		}
	}
}

// saveInMapOrder shuffles the stores to the frame in each block. They stand together at its end.
func saveInMapOrder(f *ir.Func) {
	for _, b := range f.Blocks {
		start := slices.IndexFunc(b.Instrs, func(instr *ir.Instr) bool { return instr.Op == ir.OpFrameStore })
		if start < 0 {
			continue
		}
		end := start
		for b.Instrs[end].Op == ir.OpFrameStore {
			end++
		}
		copy(b.Instrs[start:end], inMapOrder(b.Instrs[start:end]))
	}
}

func inMapOrder[T comparable](list []T) []T {
	set := make(map[T]bool, 64+len(list)) // a small map would only be rotated
	for _, item := range list {
		set[item] = true
	}
	return slices.Collect(maps.Keys(set))
}

// giveTokensPhis is token-through-phic: a token that a handler uses is treated like a variable that
// has changed in the try, and gets a phi, which sjlj then turns into a phic.
func giveTokensPhis(r *Run, sound funcPass) funcPass {
	if r.Module.Options.EH != ir.EHSjLj {
		return sound
	}
	return func(f *ir.Func) {
		live := ir.NewLiveness(f, isToken)
		for _, b := range f.Blocks {
			if b.Pad() == nil {
				continue
			}
			for _, token := range live.In[b.Num] {
				giveTokenAPhi(token, b)
			}
		}
		sound(f)
	}
}

func giveTokenAPhi(token *ir.Instr, pad *ir.Block) {
	phi := pad.Func.NewInstr(ir.OpPhi, ir.Token, token.Pos).Named(token.Name)
	for _, pred := range pad.Preds {
		addIncoming(phi, pred, token)
	}
	for _, instr := range pad.Instrs {
		if instr.Op == ir.OpPreserveEnd && instr.Args[0] == token {
			instr.Args[0] = phi
		}
	}
	pad.Insert(0, phi)
}
