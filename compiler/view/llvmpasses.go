package view

import "strings"

var llvmPasses = map[string]string{
	"ADCE":                       "Removes every instruction that cannot be shown to be needed.",
	"AggressiveInstCombine":      "Rewrites patterns of instructions that are too costly to look for often.",
	"BDCE":                       "Removes instructions whose bits nothing reads.",
	"CorrelatedValuePropagation": "Uses what a branch has shown about a value to simplify its uses.",
	"ConstraintElimination":      "Removes comparisons that earlier ones decide.",
	"CoroSplit":                  "Splits a coroutine into its ramp, resume and destroy functions.",
	"DSE":                        "Removes stores that nothing reads.",
	"DeadArgumentElimination":    "Removes parameters and results that nothing uses.",
	"EarlyCSE":                   "Reuses a value or a load that was already computed.",
	"GVN":                        "Numbers values to remove redundant computations and loads.",
	"GlobalOpt":                  "Simplifies globals, and gives internal functions a faster calling convention.",
	"IPSCCP":                     "Propagates constants between functions.",
	"IndVarSimplify":             "Puts the counters of loops in a standard form.",
	"Inliner":                    "Replaces calls by the bodies of their callees.",
	"AlwaysInliner":              "Inlines the functions that ask for it.",
	"InstCombine":                "Rewrites short sequences of instructions into simpler ones.",
	"InstSimplify":               "Replaces instructions by values that already exist.",
	"JumpThreading":              "Sends an edge past a branch whose outcome it decides.",
	"LCSSA":                      "Gives each value that leaves a loop a phi at the exit.",
	"LICM":                       "Moves what does not change in a loop out of it.",
	"LoopRotate":                 "Moves a loop's test from its top to its bottom.",
	"LoopSimplify":               "Gives each loop one entry edge and one back edge.",
	"LoopUnroll":                 "Repeats a loop's body to run fewer tests.",
	"LowerExpectIntrinsic":       "Turns hints about likely branches into weights.",
	"PostOrderFunctionAttrs":     "Infers facts about functions, such as that they never unwind.",
	"Reassociate":                "Reorders sums and products so that constants meet.",
	"SCCP":                       "Propagates constants along the edges that can be taken.",
	"SROA":                       "Splits stack slots and turns them into SSA values, unless they are volatile.",
	"SimplifyCFG":                "Merges blocks, removes dead ones and turns small branches into selects.",
	"TailCallElim":               "Marks tail calls, and turns self-recursion into loops.",
}

// DescribeLLVMPass returns a short name and a one-line purpose for the pass with LLVM's class name.
func DescribeLLVMPass(class string) (title, purpose string) {
	title = strings.TrimSuffix(class, "Pass")
	if purpose, ok := llvmPasses[title]; ok {
		return title, purpose
	}
	return title, "One of the passes of LLVM's pipeline."
}
