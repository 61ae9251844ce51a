package passes

import (
	"slices"

	"unwind/compiler/ir"
)

// removeDeadCode keeps what has an effect, and what that needs.
//
// It marks and sweeps, where it might have counted uses. The phi and the step of a counter that
// nothing reads use each other, so their counts would never fall to zero.
func removeDeadCode(f *ir.Func) bool {
	f.Renumber()
	live := make([]bool, f.NumInstrs)
	var work []*ir.Instr
	mark := func(instr *ir.Instr) {
		if !instr.IsConstant() && !live[instr.Num] {
			live[instr.Num] = true
			work = append(work, instr)
		}
	}
	for instr := range f.AllInstrs() {
		if hasEffect(instr) {
			mark(instr)
		}
	}
	for len(work) > 0 {
		instr := work[len(work)-1]
		work = work[:len(work)-1]
		for _, arg := range instr.Args {
			mark(arg)
		}
	}

	// The parameters have the first numbers. They stay, used or not.
	if !slices.Contains(live[len(f.Params):], false) {
		return false
	}
	removeInstrs(f, func(instr *ir.Instr) bool { return !live[instr.Num] })
	f.Renumber()
	return true
}

// hasEffect reports whether an instruction must run even if nothing uses its result.
func hasEffect(instr *ir.Instr) bool {
	if instr.Op == ir.OpBuiltin || mathMember(instr) != "" {
		return instr.MayThrow() // if it cannot, types has shown that it reads a plain property
	}
	return !instr.Op.Is(ir.Removable)
}
