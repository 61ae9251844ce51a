package passes

import (
	"slices"

	"unwind/compiler/abi"
	"unwind/compiler/ir"
)

// A pattern that takes apart an array literal, as in the swap [a, b] = [b, a], iterates over it like
// any other. Where the program cannot have changed how arrays iterate, the array and its iteration
// go, and each element is used in place. This is scalar replacement.
//
//	%list = array %b, %a
//	%it = iter.open %list
//	%a.1 = iter.take %it      =>    (%a.1 is %b, and %b.1 is %a)
//	%b.1 = iter.take %it
//	iter.close %it

// literalIterations returns each iter.open whose operand is an array that nothing else sees, and
// whose result is only taken from and closed.
func literalIterations(f *ir.Func) []*ir.Instr {
	var opens []*ir.Instr
	uses, escapes := map[*ir.Instr]int{}, map[*ir.Instr]bool{}
	for instr := range f.AllInstrs() {
		if instr.Op == ir.OpIterOpen && instr.Args[0].Op == ir.OpArray {
			opens = append(opens, instr)
		}
		for _, arg := range instr.Args {
			if arg.Op == ir.OpArray {
				uses[arg]++
			}
			if arg.Op == ir.OpIterOpen && !stepsIteration(instr) && !endsIteration(instr) {
				escapes[arg] = true
			}
		}
	}
	return slices.DeleteFunc(opens, func(open *ir.Instr) bool { return uses[open.Args[0]] > 1 || escapes[open] })
}

func stepsIteration(instr *ir.Instr) bool {
	return instr.Op == ir.OpIterTake || instr.Op == ir.OpIterSkip
}

func endsIteration(instr *ir.Instr) bool {
	return instr.Op == ir.OpIterClose || instr.Op == ir.OpIterAbort
}

// elementsTaken follows every path from an iter.open to the end of its iteration, and returns the
// element that each step gets. It returns false if some step can get more than one, as in a loop.
func elementsTaken(open *ir.Instr) (map[*ir.Instr]*ir.Instr, bool) {
	type place struct {
		block        *ir.Block
		start, taken int
	}
	positions, seen := map[*ir.Instr]int{}, map[place]bool{}
	work := []place{{open.Block, slices.Index(open.Block.Instrs, open) + 1, 0}}
paths:
	for ; len(work) > 0; work = work[1:] {
		at := work[0]
		if seen[at] {
			continue
		}
		seen[at] = true
		for _, instr := range at.block.Instrs[at.start:] {
			switch {
			case instr == open || endsIteration(instr) && instr.Args[0] == open:
				continue paths
			case stepsIteration(instr) && instr.Args[0] == open:
				if earlier, visited := positions[instr]; visited && earlier != at.taken {
					return nil, false
				}
				positions[instr] = at.taken
				at.taken++
			}
		}
		for _, succ := range at.block.Succs() {
			// If the iter.open itself throws, there is no iteration.
			if at.block.Last() != open || succ != open.Handler() {
				work = append(work, place{succ, 0, at.taken})
			}
		}
	}
	elements, taken := open.Args[0].Args, map[*ir.Instr]*ir.Instr{}
	for step, position := range positions {
		taken[step] = ir.Undefined()
		if position < len(elements) && !elements[position].IsValue(abi.Hole) {
			taken[step] = elements[position]
		}
	}
	return taken, true
}

// replaceLiteralIterations may be used only if arrays iterate in the built-in way.
func replaceLiteralIterations(f *ir.Func) {
	gone, replacements := map[*ir.Instr]bool{}, map[*ir.Instr]*ir.Instr{}
	for _, open := range literalIterations(f) {
		taken, ok := elementsTaken(open)
		if !ok {
			continue
		}
		gone[open] = true
		gone[open.Args[0]] = true
		for step, element := range taken {
			replacements[step] = element
		}
	}
	if len(gone) == 0 {
		return
	}
	rewrite(f, func(w *rewriter, instr *ir.Instr) {
		usesIteration := (stepsIteration(instr) || endsIteration(instr)) && gone[instr.Args[0]]
		if !gone[instr] && !usesIteration {
			w.Block.Append(instr)
			return
		}
		if instr.Op == ir.OpIterTake && replacements[instr] == nil {
			replacements[instr] = ir.Undefined() // it comes after the end of the iteration
		}
		w.skip(instr)
	})
	f.ReplaceUses(replacements)
}
