package passes

import (
	"slices"

	"unwind/compiler/ir"
)

// removeTrivialPhis replaces each phi that has only one value to choose from, and reports whether
// there was one.
func removeTrivialPhis(f *ir.Func) bool {
	replacements := map[*ir.Instr]*ir.Instr{}
	for before := -1; before < len(replacements); {
		before = len(replacements)
		for _, b := range f.Blocks {
			if len(b.Phis()) == 0 {
				continue
			}
			b.Instrs = slices.DeleteFunc(b.Instrs, func(instr *ir.Instr) bool {
				only := onlyOperand(instr, replacements)
				if only != nil {
					replacements[instr] = only
				}
				return only != nil
			})
		}
	}
	f.ReplaceUses(replacements)
	return len(replacements) > 0
}

func onlyOperand(phi *ir.Instr, replacements map[*ir.Instr]*ir.Instr) (only *ir.Instr) {
	if phi.Op != ir.OpPhi {
		return nil
	}
	for n, arg := range phi.Args {
		// A phi can stand for itself only on a back edge. Anywhere else it is a fault to be reported.
		if arg = ir.Resolve(replacements, arg); arg == phi && (phi.Args[n] != phi || phi.From[n].Num >= phi.Block.Num) {
			continue
		}
		if arg == phi || only != nil && !ir.SameValue(only, arg) {
			return nil
		}
		only = arg
	}
	return only
}
