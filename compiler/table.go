package compiler

import (
	"unwind/compiler/ir"
	"unwind/compiler/passes"
)

// standard is the one table of passes. It is checked when the program starts.
var standard = mustBeSound([]Row{
	{
		// The frontend has no IR to start from, so Compile calls it.
		Pass:  Pass{Name: "build", Purpose: "Turns the source into nested regions, with a slot for each variable."},
		Gives: ir.Built,
		Files: []string{"frontend/frontend.go", "frontend/*.go"},
	},
	{
		Pass:  Pass{Name: "closures", Purpose: "Moves captured variables into environments."},
		Needs: ir.Built,
		Gives: ir.ClosuresConverted,
		Run:   passes.Closures,
	},
	{
		Pass:  Pass{Name: "cleanups", Purpose: "Puts a cleanup region around what follows each using and each open iterator."},
		Needs: ir.ClosuresConverted,
		Gives: ir.CleanupsNested,
		Run:   passes.Cleanups,
	},
	{
		Pass:  Pass{Name: "finally", Purpose: "Routes every return, break, continue and throw through the cleanups that it leaves."},
		Needs: ir.CleanupsNested,
		Gives: ir.ExitsRouted,
		Run:   passes.Finally,
	},
	{
		Pass:  Pass{Name: "flatten", Purpose: "Turns regions into a graph, with an unwind edge from each call in a try."},
		Needs: ir.ClosuresConverted | ir.ExitsRouted,
		Gives: ir.Flat,
		Run:   passes.Flatten,
	},
	{
		Pass:  Pass{Name: "ssa", Purpose: "Replaces slots by values and phis."},
		Needs: ir.Flat,
		Gives: ir.InSSA,
		Run:   passes.SSA,
		Files: []string{"passes/simplify_phis.go"},
	},
	{
		Pass:   Pass{Name: "types", Purpose: "Unboxes numbers and booleans, and makes calls direct.", Optional: true},
		Needs:  ir.InSSA,
		Before: ir.TasksMarked,
		Run:    passes.Types,
		Steps:  passes.TypesSteps(),
		Files:  []string{"passes/flow.go"},
	},
	{
		Pass:   Pass{Name: "nothrow", Purpose: "Takes the unwind edge from calls that cannot throw.", Optional: true},
		Needs:  ir.InSSA,
		Before: ir.TasksMarked,
		Run:    passes.NoThrow,
	},
	{
		Pass:   Pass{Name: "simplify", Purpose: "Folds constants, removes dead code, and merges blocks and identical landing pads.", Optional: true},
		Needs:  ir.InSSA,
		Before: ir.TasksMarked,
		Run:    passes.Simplify,
		Steps:  passes.SimplifySteps(),
	},
	optimisation("iterators", "Keeps the index of a loop over an array in a variable, so that no iterator is made.", passes.Iterators, "passes/speculate.go"),
	optimisation("shapes", "Guesses each object's properties, and makes an access a guard and a load.", passes.Shapes, "passes/speculate.go", "passes/guess*.go"),
	optimisation("elements", "Guesses which values are arrays and strings, and reaches their elements behind guards.", passes.Elements, "passes/speculate.go"),
	optimisation("numbers", "Guesses which operands are numbers, and does their arithmetic behind guards.", passes.Numbers, "passes/speculate.go"),
	optimisation("calls", "Guesses which function a call calls, and calls it directly behind a guard.", passes.Calls, "passes/speculate.go"),
	optimisation("inline", "Puts the bodies of small functions in place of their calls.", passes.Inline),
	optimisation("versions", "Makes a fast and a general version of the code, so that a guard that fails does not come back.", passes.Versions),
	optimisation("guards", "Removes each guard that another implies, and moves guards out of loops.", passes.Guards),
	optimisation("ranges", "Does arithmetic on integers where their ranges allow it, and drops the bounds checks that are proved.", passes.Ranges),
	optimisation("escape", "Keeps the properties of an object that nothing else can see in variables, and does not make it.", passes.Escape),
	optimisation("exits", "Lets guards share a way out, and drops those that a later one implies.", passes.Exits),
	{
		Pass:  Pass{Name: "suspends", Purpose: "Finds the functions that suspend a task, and classifies their returns."},
		Needs: ir.InSSA,
		Gives: ir.TasksMarked,
		Run:   passes.Suspends,
		Files: []string{"passes/flow.go"},
	},
	{
		Pass:  Pass{Name: "coroutines", Purpose: "Turns each function that suspends into a state machine over a frame."},
		Needs: ir.InSSA | ir.TasksMarked,
		Gives: ir.CoroutinesSplit,
		Run:   passes.Coroutines,
	},
	{
		Pass:  Pass{Name: "exceptions", Purpose: "Lowers unwind edges by the chosen strategy: check, sjlj or table."},
		Needs: ir.InSSA | ir.CoroutinesSplit,
		Gives: ir.ExceptionsLowered,
		Run:   passes.Exceptions,
	},
	{
		Pass:  Pass{Name: "roots", Purpose: "Puts the values that are live across an allocation on the shadow stack."},
		Needs: ir.InSSA | ir.ExceptionsLowered,
		Gives: ir.Rooted,
		Run:   passes.Roots,
	},
})

// optimisation is the row of a pass that runs only at -O2.
func optimisation(name, purpose string, run func(*passes.Run), files ...string) Row {
	return Row{
		Pass:  Pass{Name: name, Purpose: purpose, Optional: true, Level: 2},
		Needs: ir.InSSA, Before: ir.TasksMarked, Run: run, Files: files,
	}
}

// backEndNeeds is what must hold after the last pass, for LLVM IR to be written.
const backEndNeeds = ir.Rooted
