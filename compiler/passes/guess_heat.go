package passes

import (
	"cmp"
	"math"
	"slices"

	"unwind/compiler/ir"
)

// Speculation makes code larger and slower to compile, so it goes where the program is likely to spend
// its time. A function's heat is a guess at how often it is called.
const (
	turnsOfALoop = 8
	hotEnough    = 4
	hottest      = 1e9

	// These count the operations that could be speculated on. LLVM's time for a function grows faster
	// than its size, and a bundle of libraries has far more code than ever runs.
	maxHotInFunction = 500
	maxHotInModule   = 1800

	deepestCalls = 12
)

func (g *guesses) estimateHeat() {
	type edge struct {
		caller, callee *ir.Func
		turns          float64
	}
	var edges []edge
	called := map[*ir.Func]bool{}
	for _, f := range g.module.Funcs {
		loops := ir.FindLoops(f)
		for instr := range f.AllInstrs() {
			for _, callee := range g.funcs[f].callees[instr] {
				turns := math.Pow(turnsOfALoop, float64(loops.Depth(instr.Block)))
				if callee == f || instr.Op == ir.OpCall && g.of(instr.Args[0]).sorts&aBuiltin != 0 {
					turns *= turnsOfALoop // A recursion is a loop, and so is a built-in that calls back.
				}
				edges = append(edges, edge{f, callee, turns})
				called[callee] = called[callee] || callee != f
			}
		}
	}
	g.heat = map[*ir.Func]float64{}
	for range deepestCalls {
		next := map[*ir.Func]float64{}
		for _, f := range g.module.Funcs {
			if f.Name == ir.MainName {
				next[f] = 1
			} else if !called[f] {
				next[f] = hotEnough // Its callers were lost sight of, and may be anywhere.
			}
		}
		for _, e := range edges {
			next[e.callee] = min(next[e.callee]+g.heat[e.caller]*e.turns, hottest)
		}
		g.heat = next
	}
}

// hotBlocks returns the blocks of a function that are likely to run often.
func (g *guesses) hotBlocks(f *ir.Func) map[*ir.Block]bool {
	f.Renumber()
	loops, usual, hot := ir.FindLoops(f), f.UsualBlocks(), map[*ir.Block]bool{}
	for _, b := range loops.Order {
		throws := b.Last().Op == ir.OpThrow
		hot[b] = usual[b.Num] && !throws && (g.heat[f] >= hotEnough || loops.Depth(b) > 0)
	}
	return hot
}

// hotFuncs returns the functions that are worth speculating in, in the module's order. Each pass comes
// to the same ones, as the operations that it counts stay in the slow ways.
func (g *guesses) hotFuncs() []*ir.Func {
	if g.module.Runtime {
		return nil
	}
	size, weight := map[*ir.Func]int{}, map[*ir.Func]float64{}
	for _, f := range g.module.Funcs {
		loops, deepest := ir.FindLoops(f), 0
		for instr := range f.AllInstrs() {
			depth := loops.Depth(instr.Block)
			deepest = max(deepest, depth)
			if instr.Op.Is(ir.Throws) && !instr.Has(ir.CannotThrow) && (depth > 0 || g.heat[f] >= hotEnough) {
				size[f]++
			}
		}
		weight[f] = max(g.heat[f], 1) * math.Pow(turnsOfALoop, float64(deepest))
	}
	byWeight := slices.Clone(g.module.Funcs)
	slices.SortStableFunc(byWeight, func(a, b *ir.Func) int { return cmp.Compare(weight[b], weight[a]) })
	chosen, room := map[*ir.Func]bool{}, maxHotInModule
	for _, f := range byWeight {
		if weight[f] >= hotEnough && size[f] <= min(maxHotInFunction, room) {
			chosen[f] = true
			room -= size[f]
		}
	}
	return slices.DeleteFunc(slices.Clone(g.module.Funcs), func(f *ir.Func) bool { return !chosen[f] })
}
