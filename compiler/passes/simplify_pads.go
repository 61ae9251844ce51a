package passes

import (
	"fmt"
	"strings"

	"unwind/compiler/ir"
)

// mergePads makes one of landing pads that do the same, and removes those that only throw again.
//
//	call %f -> ok unwind pad
//	pad: %e = catch              =>    call %f
//	     throw %e again
func mergePads(f *ir.Func) bool {
	firstWith := map[string]*ir.Block{} // by fingerprint
	changed := false
	for _, pad := range f.Blocks {
		if pad.Instrs[0].Op != ir.OpCatch {
			continue // it is no pad, or its phis make it depend on the edge taken
		}
		if onlyRethrows(pad) {
			removeEdgesTo(pad)
			changed = true
			continue
		}
		if !keepsItsValues(pad) {
			continue
		}
		key := fingerprint(pad)
		if twin := firstWith[key]; twin != nil {
			redirectEdges(pad, twin)
			mergeDebugInfo(pad, twin)
			changed = true
		} else {
			firstWith[key] = pad
		}
	}
	if changed {
		f.Prune()
	}
	return changed
}

// onlyRethrows reports whether a pad does just what would happen if there were no handler.
func onlyRethrows(pad *ir.Block) bool {
	caught, last := pad.Instrs[0], pad.Last()
	return len(pad.Instrs) == 2 && last.Has(ir.Rethrow) && last.Args[0] == caught && last.Handler() == nil
}

func removeEdgesTo(pad *ir.Block) {
	for _, pred := range pad.Preds {
		if pred.Last().Op.Is(ir.Terminator) {
			pred.Last().Targets = nil // a throw, which has no other edge
		} else {
			dropUnwindEdge(pred)
		}
	}
}

func redirectEdges(pad, twin *ir.Block) {
	for _, pred := range pad.Preds {
		targets := pred.Last().Targets
		targets[len(targets)-1] = twin // the unwind edge is the last
	}
}

// mergeDebugInfo leaves the twin with only the debug information that is true of both pads.
func mergeDebugInfo(pad, twin *ir.Block) {
	for n, kept := range twin.Instrs {
		gone := pad.Instrs[n]
		twin.Func.PassLabels(map[*ir.Instr]*ir.Instr{gone: kept})
		if kept.Point == nil || gone.Point == nil {
			kept.Point = nil
			continue
		}
		merged := &ir.Point{
			Scope:    kept.Point.Scope.Common(gone.Point.Scope),
			Borrowed: kept.Point.Borrowed || gone.Point.Borrowed || kept.Pos.Line != gone.Pos.Line,
		}
		if isPendingThrow(kept.Point.Pending) && isPendingThrow(gone.Point.Pending) {
			merged.Pending = kept.Point.Pending
		}
		kept.Point = merged
	}
}

// isPendingThrow reports whether a completion is a throw of what the pad itself has caught.
func isPendingThrow(pending *ir.Completion) bool {
	return pending != nil && pending.CodeVar == nil && pending.Result == nil
}

// keepsItsValues reports whether no other block can use a value of the pad, so that the pad can go.
// That is so if each successor is a join with no phis, which the pad does not dominate.
func keepsItsValues(pad *ir.Block) bool {
	for _, succ := range pad.Succs() {
		if len(succ.Preds) < 2 || len(succ.Phis()) > 0 {
			return false
		}
	}
	return true
}

// fingerprint returns a text that is the same for two pads just if they do the same.
func fingerprint(pad *ir.Block) string {
	var text strings.Builder
	for _, succ := range pad.Succs() {
		fmt.Fprint(&text, succ.Num, ";")
	}
	for _, instr := range pad.Instrs {
		fmt.Fprintf(&text, "\n%d %d %d %d %p %p %p %q %v:",
			instr.Op, instr.Type, instr.Flags, instr.Index, instr.Func, instr.Layout, instr.Field, instr.Text, instr.Cases)
		if instr.MayThrow() && !instr.Has(ir.Rethrow) { // an uncaught exception prints its line
			fmt.Fprint(&text, instr.Pos.Line)
		}
		for _, arg := range instr.Args {
			switch {
			case arg.IsConstant():
				fmt.Fprint(&text, " ", arg.Ref())
			case arg.Block == pad: // each pad has its own, so they are compared by their place in it
				fmt.Fprint(&text, " own ", arg.Num-pad.Instrs[0].Num)
			default:
				fmt.Fprint(&text, " outer ", arg.Num)
			}
		}
	}
	return text.String()
}
