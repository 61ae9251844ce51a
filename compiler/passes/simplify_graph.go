package passes

import (
	"slices"
	"strings"

	"unwind/compiler/ir"
)

// The steps of Simplify that change the graph. Each leaves the function pruned and numbered.

func becomeJump(instr *ir.Instr, target *ir.Block) {
	instr.Become(ir.OpJump)
	instr.Targets = []*ir.Block{target}
}

func pruneIf(f *ir.Func, changed bool) bool {
	if changed {
		f.Prune()
	}
	return changed
}

// foldBranch removes the edges of an instruction that cannot be taken, and a `not` before a branch.
func foldBranch(instr *ir.Instr) bool {
	switch {
	case instr.Op == ir.OpSwitch:
		return foldSwitch(instr)
	case instr.Op != ir.OpBranch:
		return false
	case instr.Args[0].IsConstant():
		becomeJump(instr, instr.Targets[1-instr.Args[0].Bits])
		return true
	case instr.Args[0].Op == ir.OpNot:
		instr.Args[0] = instr.Args[0].Args[0]
		slices.Reverse(instr.Targets)
		return true
	}
	return false
}

// foldSwitch drops the cases that a constant, or a phi of constants, never has.
func foldSwitch(instr *ir.Instr) bool {
	values := instr.Args
	if values[0].Op == ir.OpPhi {
		values = values[0].Args
	}
	if slices.ContainsFunc(values, func(value *ir.Instr) bool { return !value.IsConstant() }) {
		return false
	}
	taken := make([]bool, len(instr.Targets))
	for _, value := range values {
		taken[slices.Index(instr.Cases, int(value.Int()))+1] = true
	}
	var targets []*ir.Block
	var cases []int
	for n, target := range instr.Targets {
		if taken[n] && len(targets) > 0 { // the first that is left becomes the default
			cases = append(cases, instr.Cases[n-1])
		}
		if taken[n] {
			targets = append(targets, target)
		}
	}
	if len(targets) == 1 {
		becomeJump(instr, targets[0])
		return true
	}
	instr.Targets, instr.Cases = targets, cases
	return slices.Contains(taken, false)
}

// mergeBlocks appends a block to its only predecessor, if that can go nowhere else.
func mergeBlocks(f *ir.Func) bool {
	heirs, merged := map[*ir.Block]*ir.Block{}, make([]bool, f.NumBlocks)
	for _, b := range f.ReversePostorder() {
		for !merged[b.Num] && b.Last().Op == ir.OpJump {
			next := b.Succs()[0]
			if len(next.Preds) > 1 || len(next.Phis()) > 0 {
				break
			}
			if isFillerName(b.Name) && !isFillerName(next.Name) {
				b.Name = next.Name
			}
			b.Instrs = b.Instrs[:len(b.Instrs)-1]
			b.Append(next.Take()...)
			heirs[b], merged[next.Num] = next, true
		}
	}
	if len(heirs) > 0 {
		f.Rewire(heirs)
	}
	return len(heirs) > 0
}

// isFillerName reports whether a block's name says only what came before it.
func isFillerName(name string) bool {
	return strings.HasSuffix(ir.Stem(name), ".ok") || strings.HasSuffix(ir.Stem(name), ".end")
}

// bypass sends the edge from pred to b straight on to b's successor, if the graph allows it.
func bypass(pred, b, succ *ir.Block) bool {
	last := pred.Last()
	n := slices.Index(last.Targets, b)
	switch {
	case n < 0 || succ == b || last.Op != ir.OpJump && last.Op != ir.OpBranch && last.Op != ir.OpSwitch:
		return false
	case !slices.Contains(last.Targets, succ):
		last.Targets[n], succ.Preds = succ, append(succ.Preds, pred)
		for _, phi := range succ.Phis() {
			phi.From, phi.Args = append(phi.From, pred), append(phi.Args, phi.Incoming(b))
		}
		return true
	case last.Op == ir.OpBranch && len(succ.Phis()) == 0:
		becomeJump(last, succ)
		return true
	}
	return false
}

func skipEmptyBlocks(f *ir.Func) bool {
	isEmpty := func(b *ir.Block) bool { return b.Instrs[0].Op == ir.OpJump }
	changed := false
	for _, b := range slices.Backward(f.Blocks) {
		// An empty successor goes first. In a cycle of empty blocks, none does.
		if !isEmpty(b) || isEmpty(b.Succs()[0]) {
			continue
		}
		for _, pred := range b.Preds {
			changed = bypass(pred, b, b.Succs()[0]) || changed
		}
	}
	return pruneIf(f, changed)
}

// threadBranches undoes the temporary of a && b: where a block only branches on its phi, a
// predecessor that gives it a constant goes straight to the right target.
func threadBranches(f *ir.Func) bool {
	uses := make([]int, f.NumInstrs)
	for instr := range f.AllInstrs() {
		for _, arg := range instr.Args {
			if arg.Op == ir.OpPhi {
				uses[arg.Num]++
			}
		}
	}
	changed := false
	for _, b := range f.Blocks {
		phi, branch := b.Instrs[0], b.Last()
		if len(b.Instrs) != 2 || phi.Op != ir.OpPhi || branch.Op != ir.OpBranch || branch.Args[0] != phi || uses[phi.Num] != 1 {
			continue
		}
		for n, pred := range phi.From {
			// Only forward, so that a loop is never entered in two places, nor threaded for ever.
			if value := phi.Args[n]; value.Op == ir.OpConst && !slices.ContainsFunc(b.Preds, func(p *ir.Block) bool { return p.Num >= b.Num }) {
				changed = bypass(pred, b, branch.Targets[1-value.Bits]) || changed
			}
		}
	}
	return pruneIf(f, changed)
}
