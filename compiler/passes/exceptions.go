package passes

import (
	"cmp"

	"unwind/compiler/ir"
)

// Exceptions lowers throws and unwind edges by the module's strategy. The result is the same for
// every target, and still has an edge to each handler, so that roots sees what a handler needs.
func Exceptions(r *Run) {
	lower := lowerings[cmp.Or(r.Module.Options.EH, ir.EHCheck)]
	r.each(r.orFault("exceptions", lower))
}

// lowerings has the lowering of each strategy. Each is in a file of its own.
var lowerings = map[string]func(*ir.Func){
	ir.EHCheck: lowerToChecks,
	ir.EHSjLj:  lowerToSetjmp,
	ir.EHTable: lowerToTables,
}
