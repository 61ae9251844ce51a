package compiler

// Fault is a bug that Options.Inject can put into a pass.
type Fault struct {
	Name    string `json:"name"`
	Pass    string `json:"pass"`
	Summary string `json:"summary"`
	SeenIn  string `json:"seenIn"`
}

// Faults returns the gallery.
func Faults() []Fault {
	return []Fault{
		{"stale-side-table", "finally", "The cleanup table is not cleared between functions, so a return inherits an entry and branches into another function's finally.", "TypeScriptCompiler"},
		{"result-in-region", "cleanups", "A call's result is defined inside its cleanup region and used outside.", "ClangIR"},
		{"token-through-phic", "exceptions", "Under sjlj, a preserve token is routed through a phic.", "Julia"},
		{"map-order", "coroutines", "Coroutine lowering walks a map, so two compiles differ.", "TinyGo"},
		{"block-id-collision", "ssa", "SSA construction keys end-of-block values by block number alone, so functions collide.", "Hakorune"},
		{"phi-dominance", "ssa", "In a loop with break and continue, a phi takes its input from the wrong side of a jump-only block.", "Hakorune"},
		{"skipped-finally", "finally", "A break bypasses finally. The IR is valid, and only running it shows the bug.", "many compilers"},
	}
}
