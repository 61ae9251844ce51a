package passes

import (
	"slices"

	"unwind/compiler/ir"
)

// removeTrivialPhis replaces each phi that has only one value to choose from, apart from itself, and
// reports whether there was one. The word is from Braun et al., "Simple and Efficient Construction of
// Static Single Assignment Form".
//
//	loop: %x.1 = phi [%x, entry], [%x.1, body]   =>   loop: %y = inc %x
//	      %y = inc %x.1
func removeTrivialPhis(f *ir.Func) bool {
	replacements := map[*ir.Instr]*ir.Instr{}
	// To replace one phi can make another trivial, even an earlier one.
	for changed := true; changed; {
		changed = false
		for _, b := range f.Blocks {
			before := len(replacements)
			for _, phi := range b.Phis() {
				if only := onlyOperand(phi, replacements); only != nil {
					replacements[phi] = only
				}
			}
			if len(replacements) > before {
				b.Instrs = slices.DeleteFunc(b.Instrs, func(instr *ir.Instr) bool { return replacements[instr] != nil })
				changed = true
			}
		}
	}
	f.ReplaceUses(replacements)
	return len(replacements) > 0
}

// onlyOperand returns the one value that a phi can give, or nil if there are several.
func onlyOperand(phi *ir.Instr, replacements map[*ir.Instr]*ir.Instr) *ir.Instr {
	var only *ir.Instr
	for n, arg := range phi.Args {
		value := ir.Resolve(replacements, arg)
		if value == phi {
			// A phi can name itself only on a back edge. Anywhere else that is a fault in an earlier
			// pass, and the phi must stay for the verifier to report it.
			isBackEdge := phi.From[n].Num >= phi.Block.Num
			if arg == phi && !isBackEdge {
				return nil
			}
			continue
		}
		if only != nil && !ir.SameValue(only, value) {
			return nil
		}
		only = value
	}
	return only
}
