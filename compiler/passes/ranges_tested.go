package passes

import "unwind/compiler/ir"

// A guard learns that a double is an integer by converting it there and back, which is slow. Where the
// integer can be had in another way, the guard asks only that it fits in 32 bits.

// conversionTested returns the `ftoi` of which a guard asks that it has lost nothing, or nil.
func conversionTested(guard *ir.Instr) *ir.Instr {
	if !guard.Has(ir.Guard) || len(guard.Targets[0].Preds) != 1 {
		return nil
	}
	test := guard.Args[0]
	if test.Op != ir.OpIsExactly && test.Op != ir.OpFEq || test.Args[0].Op != ir.OpIToF {
		return nil
	}
	converted := test.Args[0].Args[0]
	if converted.Op != ir.OpFToI || converted.Type != ir.I32 || converted.Args[0] != test.Args[1] {
		return nil
	}
	return converted
}

// testedIntegers has, for each conversion, the integers that guards now test in its place.
type testedIntegers map[*ir.Instr][]testedInteger

type testedInteger struct {
	whole  *ir.Instr
	behind *ir.Block // the guard's first way
}

// ask has a guard test an i64, which must be the converted double's value whenever it fits in 32 bits.
func (t testedIntegers) ask(guard, converted, wide *ir.Instr) {
	whole := emitBeforeEnd(guard.Block, func(w *rewriter) *ir.Instr { return w.Emit(ir.OpTrunc, wide) })
	guard.Args[0] = emitBeforeEnd(guard.Block, func(w *rewriter) *ir.Instr { return fitsInt32(w, wide) })
	t[converted] = append(t[converted], testedInteger{whole, guard.Targets[0]})
}

func fitsInt32(w *rewriter, wide *ir.Instr) *ir.Instr {
	return w.Emit(ir.OpIEq, w.Typed(ir.OpSExt, ir.I64, w.Emit(ir.OpTrunc, wide)), wide)
}

// replaceConversions replaces only the uses behind a guard. Anywhere else the integer may not have fitted.
func (t testedIntegers) replaceConversions(f *ir.Func) {
	if len(t) == 0 {
		return
	}
	f.Prune()
	tree := ir.NewDomTree(f)
	for instr := range f.AllInstrs() {
		for i, arg := range instr.Args {
			where := instr.Block
			if instr.Op == ir.OpPhi {
				where = instr.From[i]
			}
			for _, tested := range t[arg] {
				if tree.Dominates(tested.behind, where) {
					instr.Args[i] = tested.whole
				}
			}
		}
	}
}
