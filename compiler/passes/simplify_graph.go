package passes

import (
	"slices"
	"strings"

	"unwind/compiler/ir"
)

// This file has the steps of Simplify that change the graph. Each leaves the function pruned and
// numbered, which the next relies on.

// threadBranches is jump threading. It undoes the temporary of a && b: where a block only branches
// on its phi, a predecessor that gives the phi a constant goes straight to the right target.
//
//	left: branch %a -> right, join                      left: branch %a -> right, else
//	join: %t = phi [i1 false, left], [%b, right]   =>   join: %t = phi [%b, right]
//	      branch %t -> then, else                             branch %t -> then, else
func threadBranches(f *ir.Func) bool {
	uses := countUsesOfPhis(f)
	changed := false
	for _, b := range f.Blocks {
		phi, branch := b.Instrs[0], b.Last()
		onlyBranchesOnPhi := len(b.Instrs) == 2 && phi.Op == ir.OpPhi && branch.Op == ir.OpBranch && branch.Args[0] == phi
		// Any other use of the phi would have no value on the path that goes round it. And to go round
		// a loop's header would give the loop a second entry, or thread it for ever.
		if !onlyBranchesOnPhi || uses[phi.Num] != 1 || hasBackEdge(b) {
			continue
		}
		for n, pred := range phi.From {
			if phi.Args[n].Op != ir.OpConst {
				continue
			}
			target := targetFor(branch, phi.Args[n])
			if canBypass(pred, b, target) {
				bypass(pred, b, target)
				phi.Defines = nil // a variable that it stood for has no value on that path
				changed = true
			}
		}
	}
	if changed {
		f.Prune()
	}
	return changed
}

func countUsesOfPhis(f *ir.Func) []int {
	uses := make([]int, f.NumInstrs)
	for instr := range f.AllInstrs() {
		for _, arg := range instr.Args {
			if arg.Op == ir.OpPhi {
				uses[arg.Num]++
			}
		}
	}
	return uses
}

// hasBackEdge relies on the order of the listing, in which only the edge of a loop goes up.
func hasBackEdge(b *ir.Block) bool {
	return slices.ContainsFunc(b.Preds, func(pred *ir.Block) bool { return pred.Num >= b.Num })
}

// skipEmptyBlocks leads the edges into a block that only jumps straight to where it jumps.
func skipEmptyBlocks(f *ir.Func) bool {
	isEmpty := func(b *ir.Block) bool { return b.Instrs[0].Op == ir.OpJump }
	changed := false
	// Of a chain of empty blocks the last goes first, so walking backwards removes it all at once. An
	// empty loop has no last block, and stays.
	for _, b := range slices.Backward(f.Blocks) {
		if !isEmpty(b) || isEmpty(b.Succs()[0]) {
			continue
		}
		succ := b.Succs()[0]
		for _, pred := range b.Preds {
			if canBypass(pred, b, succ) {
				bypass(pred, b, succ)
				changed = true
			}
		}
	}
	if changed {
		f.Prune()
	}
	return changed
}

// canBypass reports whether the edge from pred to b can go straight on to b's successor.
func canBypass(pred, b, succ *ir.Block) bool {
	last := pred.Last()
	// The normal successor of a call or of a suspension must have no other edge, so theirs stay.
	isPlain := last.Op == ir.OpJump || last.Op == ir.OpBranch || last.Op == ir.OpSwitch
	if !isPlain || succ == b || !slices.Contains(last.Targets, b) {
		return false
	}
	// No block may have two edges to one place, as a phi could not tell them apart. A branch whose
	// two ways differ in nothing can become a jump instead.
	if slices.Contains(last.Targets, succ) {
		return last.Op == ir.OpBranch && len(succ.Phis()) == 0
	}
	return true
}

func bypass(pred, b, succ *ir.Block) {
	last := pred.Last()
	if slices.Contains(last.Targets, succ) {
		becomeJump(last, succ)
		return
	}
	last.Targets[slices.Index(last.Targets, b)] = succ
	succ.Preds = append(succ.Preds, pred)
	for _, phi := range succ.Phis() {
		addIncoming(phi, pred, phi.Incoming(b)) // the new edge brings what the way through b did
	}
}

// mergeBlocks appends a block to its only predecessor, if that can go nowhere else.
func mergeBlocks(f *ir.Func) bool {
	endsAs := map[*ir.Block]*ir.Block{} // the block whose edges each has taken over, for the phis
	absorbed := make([]bool, f.NumBlocks)
	// In reverse postorder the head of a chain comes first, and absorbs all of it.
	for _, b := range f.ReversePostorder() {
		if absorbed[b.Num] {
			continue
		}
		for canAbsorbSuccessor(b) {
			next := b.Succs()[0]
			if isFillerName(b.Name) && !isFillerName(next.Name) {
				b.Name = next.Name
			}
			removeLast(b)
			b.Append(next.Take()...)
			endsAs[b] = next
			absorbed[next.Num] = true
		}
	}
	if len(endsAs) == 0 {
		return false
	}
	f.Rewire(endsAs)
	return true
}

// canAbsorbSuccessor leaves a block with phis for later. They are trivial, and so will go.
func canAbsorbSuccessor(b *ir.Block) bool {
	if b.Last().Op != ir.OpJump {
		return false
	}
	next := b.Succs()[0]
	return len(next.Preds) == 1 && len(next.Phis()) == 0
}

// isFillerName reports whether a block's name says only what came before it.
func isFillerName(name string) bool {
	return strings.HasSuffix(ir.Stem(name), ".ok") || strings.HasSuffix(ir.Stem(name), ".end")
}
