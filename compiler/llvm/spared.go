package llvm

import (
	"cmp"
	"slices"

	ll "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/enum"

	"unwind/compiler/ir"
)

// The time that opt and llc take to optimise a function grows faster than its size. So a function that
// is too large for what it could gain is spared: it is emitted as at -O0 and marked `optnone`, which
// both tools pass over. These are the sizes, in instructions, from which that happens.
const (
	hugeIfRunOnce = 1500  // a top level without a loop
	hugeIfPlain   = 6000  // a function in which no pass has speculated
	hugeIfGuarded = 15000 // any function
)

func isSpared(f *ir.Func) bool {
	switch {
	case f.NumInstrs < hugeIfRunOnce:
		return false
	case f.NumInstrs >= hugeIfGuarded:
		return true
	case f.FirstGuard() != nil:
		return false
	}
	return f.NumInstrs >= hugeIfPlain || isTopLevel(f) && !hasLoop(f)
}

// maxOptimised is how many of a module's instructions get LLVM's optimiser. A bundle of libraries has
// far more code than ever runs, and each thousand takes a fifth of a second.
const maxOptimised = 40000

// chooseSpared spares the huge functions, and those for which the module's budget leaves no room.
func (e *emitter) chooseSpared() {
	e.spared = map[*ir.Func]bool{}
	if !e.Optimized || !e.Spare {
		return
	}
	// Guards and loops are the signs of hot code. Among equals, more small functions fit than large ones.
	rank := map[*ir.Func]int{}
	for _, f := range e.source.Funcs {
		switch {
		case f.FirstGuard() != nil:
		case hasLoop(f):
			rank[f] = 1
		default:
			rank[f] = 2
		}
	}
	room := maxOptimised
	byPromise := func(a, b *ir.Func) int { return cmp.Or(rank[a]-rank[b], a.NumInstrs-b.NumInstrs) }
	for _, f := range slices.SortedStableFunc(slices.Values(e.source.Funcs), byPromise) {
		e.spared[f] = isSpared(f) || f.NumInstrs > room && f.FirstGuard() == nil
		if !e.spared[f] {
			room -= f.NumInstrs
		}
	}
}

func isTopLevel(f *ir.Func) bool { return f.Name == ir.MainName || f.Name == ir.MainName+".resume" }

func hasLoop(f *ir.Func) bool {
	loops := ir.FindLoops(f)
	return slices.ContainsFunc(f.Blocks, func(b *ir.Block) bool { return loops.Innermost(b) != nil })
}

func (e *emitter) emitSpared(f *ir.Func, fn *ll.Func) {
	e.Optimized = false
	e.emitBody(f, fn, nil)
	e.Optimized = true

	fn.FuncAttrs = append(fn.FuncAttrs, enum.FuncAttrNoInline, enum.FuncAttrOptNone)
	// opt inlines what is marked alwaysinline even here, unless the call itself forbids that.
	for _, b := range fn.Blocks {
		for _, inst := range b.Insts {
			if call, isCall := inst.(*ll.InstCall); isCall {
				call.FuncAttrs = append(call.FuncAttrs, enum.FuncAttrNoInline)
			}
		}
		if invoke, isInvoke := b.Term.(*ll.TermInvoke); isInvoke {
			invoke.FuncAttrs = append(invoke.FuncAttrs, enum.FuncAttrNoInline)
		}
	}
}
