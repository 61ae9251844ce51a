package passes

import "unwind/compiler/ir"

// Simplify folds constants, removes dead code, and merges blocks and identical landing pads.
//
//	%n: i1 = not %c                       branch %c -> loop.body, loop.end
//	branch %n -> loop.exit, loop.body  =>
//	loop.exit: jump -> loop.end
//
// Each step can open the way for another, so they repeat until none has anything to do: a fixed
// point. No step undoes the work of another, so that point is reached.
func Simplify(r *Run) {
	r.each(func(f *ir.Func) {
		for changed := true; changed; {
			changed = false
			for _, step := range simplifications {
				stepChanged := step.apply(f)
				changed = changed || stepChanged
			}
		}
	})
}

// simplifications are the steps of one round. Each reports whether it changed the function.
var simplifications = []struct {
	name, purpose, file string
	apply               func(*ir.Func) bool
}{
	{"fold", "Replaces each instruction whose result is known, and each branch whose way is known.", "simplify_fold.go", foldInstrs},
	{"phis", "Replaces each phi that has only one value to choose from.", "simplify_phis.go", removeTrivialPhis},
	{"dead", "Removes each instruction that has no effect and whose result nothing needs.", "simplify_dead.go", removeDeadCode},
	{"thread", "Sends an edge that already knows the outcome of the next branch straight to its target.", "simplify_graph.go", threadBranches},
	{"empty", "Leads edges past the blocks that only jump.", "simplify_graph.go", skipEmptyBlocks},
	{"blocks", "Joins a block to its only predecessor, if that can go nowhere else.", "simplify_graph.go", mergeBlocks},
	{"pads", "Makes one of landing pads that do the same, and removes those that only throw again.", "simplify_pads.go", mergePads},
}

// SimplifySteps returns the steps of Simplify: those of its first round, and then all other rounds.
func SimplifySteps() []Step {
	var steps []Step
	for _, step := range simplifications {
		once := func(r *Run) { r.each(func(f *ir.Func) { step.apply(f) }) }
		steps = append(steps, Step{step.name, step.purpose, step.file, once})
	}
	return append(steps, Step{"repeat", "Repeats those steps until none has anything to do.", "simplify.go", Simplify})
}
