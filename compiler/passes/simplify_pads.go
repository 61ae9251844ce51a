package passes

import (
	"fmt"
	"strings"

	"unwind/compiler/ir"
)

// mergePads makes one of landing pads that do the same, and removes those that only throw again.
func mergePads(f *ir.Func) bool {
	first, changed := map[string]*ir.Block{}, false
	for _, pad := range f.Blocks {
		if pad.Instrs[0].Op != ir.OpCatch {
			continue
		}
		var replacement *ir.Block
		if last := pad.Last(); len(pad.Instrs) > 2 || !last.Has(ir.Rethrow) || last.Args[0] != pad.Instrs[0] || last.Handler() != nil {
			key, ok := describePad(pad)
			if replacement = first[key]; !ok || replacement == nil {
				first[key] = pad
				continue
			}
		}
		for _, pred := range pad.Preds {
			switch last := pred.Last(); {
			case replacement != nil:
				last.Targets[len(last.Targets)-1] = replacement
			case last.Op.Is(ir.Terminator):
				last.Targets = nil
			default:
				dropUnwindEdge(pred)
			}
		}
		changed = true
	}
	return pruneIf(f, changed)
}

// describePad returns a text that is the same for pads that do the same. A pad that gives a value
// to another block has none: each of its successors must be a join that has no phis.
func describePad(pad *ir.Block) (string, bool) {
	var text strings.Builder
	for _, succ := range pad.Succs() {
		if len(succ.Preds) < 2 || len(succ.Phis()) > 0 {
			return "", false
		}
		fmt.Fprint(&text, succ.Num, ";")
	}
	for _, instr := range pad.Instrs {
		fmt.Fprintf(&text, "\n%d %d %d %d %p %p %p %q %v:", instr.Op, instr.Type, instr.Flags, instr.Index, instr.Func, instr.Layout, instr.Field, instr.Text, instr.Cases)
		if instr.MayThrow() && !instr.Has(ir.Rethrow) { // the line of a throw is seen
			fmt.Fprint(&text, instr.Pos.Line)
		}
		for _, arg := range instr.Args {
			switch {
			case arg.IsConstant():
				fmt.Fprint(&text, " ", arg.Ref())
			case arg.Block == pad:
				fmt.Fprint(&text, " own ", arg.Num-pad.Instrs[0].Num)
			default:
				fmt.Fprint(&text, " outer ", arg.Num)
			}
		}
	}
	return text.String(), true
}
