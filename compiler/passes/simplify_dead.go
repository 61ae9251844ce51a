package passes

import (
	"slices"

	"unwind/compiler/ir"
)

// removeDeadCode keeps what has an effect, and what that needs.
func removeDeadCode(f *ir.Func) bool {
	f.Renumber()
	needed := make([]bool, f.NumInstrs)
	var work []*ir.Instr
	for instr := range f.AllInstrs() {
		readsBuiltin := instr.Op == ir.OpBuiltin || mathMember(instr) != ""
		if !instr.Op.Is(ir.Removable) && (!readsBuiltin || instr.MayThrow()) {
			needed[instr.Num], work = true, append(work, instr)
		}
	}
	for len(work) > 0 {
		instr := work[len(work)-1]
		work = work[:len(work)-1]
		for _, arg := range instr.Args {
			if !arg.IsConstant() && !needed[arg.Num] {
				needed[arg.Num], work = true, append(work, arg)
			}
		}
	}
	if !slices.Contains(needed[len(f.Params):], false) {
		return false
	}
	for _, b := range f.Blocks {
		b.Instrs = slices.DeleteFunc(b.Instrs, func(instr *ir.Instr) bool { return !needed[instr.Num] })
	}
	f.Renumber()
	return true
}
