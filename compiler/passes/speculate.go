package passes

import (
	"slices"

	"unwind/compiler/ir"
)

// To speculate is to put a quick way beside an operation, for operands of the kind that it is guessed
// to get. Guards test the guess, and if one fails the operation runs as it always did.
//
//	                            branch %ok guard -> fast, slow
//	%x = get %p, "x"     =>     fast: %1 = field.load #0, %p
//	                            slow: %2 = get %p, "x"
//	                            join: %x = phi [%1, fast], [%2, slow]
//
// So a wrong guess costs time, and can never change a result. The quick way must do nothing that can be
// seen until its last guard has passed, as the slow way starts from the beginning.
type attempt struct {
	*rewriter
	original *ir.Instr // a copy of the operation, for the slow way
	result   *ir.Instr // the phi
	slow     *ir.Block
	join     *ir.Block
}

// speculate calls quick to emit the quick ways, each of which ends with give. It appends the slow way
// itself, and goes on where they join. The operation becomes the phi, and so keeps its uses.
func (w *rewriter) speculate(instr *ir.Instr, quick func(a *attempt)) {
	w.speculateOnRun(instr, nil, quick)
}

// speculateOnRun is speculate for an operation and some that follow it, of which it is the first operand.
func (w *rewriter) speculateOnRun(instr *ir.Instr, following []*ir.Instr, quick func(a *attempt)) {
	original := *instr
	original.Num, original.Defines = -1, nil
	original.Named(instr.Name)
	targets := instr.Targets
	a := &attempt{rewriter: w, original: &original, result: instr, slow: w.newBlock("slow"), join: w.newBlock("join")}
	instr.Become(ir.OpPhi)
	quick(a)

	w.start(a.slow)
	w.Block.Append(&original)
	if len(targets) > 0 {
		w.unwindTo(original.Handler())
	}
	for _, next := range following {
		next.Args[0] = &original
		w.Block.Append(next)
	}
	a.give(&original)

	w.start(a.join)
	if instr.Type != ir.Void {
		w.Block.Append(instr)
	}
	if len(targets) > 0 {
		w.Goto(ir.OpJump, targets[0])
	}
}

// arg returns an operand of the operation.
func (a *attempt) arg(n int) *ir.Instr { return a.original.Args[n] }

// require goes on only if a condition holds.
func (a *attempt) require(condition *ir.Instr) {
	next := a.newBlock("fast")
	a.Branch(condition, next, a.slow).Flags = ir.Guard
	a.start(next)
}

// requirePresent goes on only if a value is no hole, and returns it.
func (a *attempt) requirePresent(value *ir.Instr) *ir.Instr {
	a.require(a.Emit(ir.OpNot, a.Emit(ir.OpSame, value, ir.Hole())))
	return value
}

// requireNumber goes on only if a value is a number, and returns that.
func (a *attempt) requireNumber(value *ir.Instr) *ir.Instr {
	if !isKnownNumber(value) {
		a.require(a.Emit(ir.OpIsNumber, value))
	}
	return a.asDouble(value)
}

// requireIndex goes on only if a key is an integer of 32 bits, and returns that. Any value but a number
// is a NaN when it is read as a double, and so fails the comparison.
func (a *attempt) requireIndex(key *ir.Instr) *ir.Instr {
	if key.Type == ir.I32 {
		return key
	}
	if key.Op == ir.OpBox && key.Args[0].Type == ir.I32 {
		return key.Args[0]
	}
	if key.Op == ir.OpConst && isInt32(key.Float()) {
		return ir.Int32(int(key.Float()))
	}
	double := a.asDouble(key)
	index := a.Typed(ir.OpFToI, ir.I32, double).Named("index")
	a.require(a.Emit(ir.OpFEq, a.Emit(ir.OpIToF, index), double))
	return index
}

// when emits a way of its own for the case that a condition holds, and goes on with the other case.
func (a *attempt) when(condition *ir.Instr, way func()) {
	yes, no := a.newBlock("case"), a.newBlock("other")
	a.Branch(condition, yes, no)
	a.start(yes)
	way()
	a.start(no)
}

// give ends a way with its result, which is nil if the operation has none.
func (a *attempt) give(value *ir.Instr) {
	if a.result.Type != ir.Void {
		addIncoming(a.result, a.Block, value)
	}
	a.Goto(ir.OpJump, a.join)
}

// giveAs gives a number or a truth value in the type that the operation's result has.
func (a *attempt) giveAs(value *ir.Instr) {
	if a.result.Type == ir.Value && value.Type != ir.Value {
		value = a.Fold(ir.OpBox, ir.Value, value)
	}
	a.give(value)
}

func isKnownNumber(value *ir.Instr) bool {
	if value.IsConstant() {
		return kindsOfConstant(value).only(kindNumber)
	}
	return value.Op == ir.OpBox && value.Args[0].Type != ir.I1
}

// asDouble reads a value's bits as a double.
func (w *rewriter) asDouble(value *ir.Instr) *ir.Instr {
	switch {
	case value.Op == ir.OpBox && value.Args[0].Type == ir.F64:
		return value.Args[0]
	case value.Op == ir.OpBox && value.Args[0].Type == ir.I32:
		return w.Emit(ir.OpIToF, value.Args[0])
	}
	return w.Fold(ir.OpUnbox, ir.F64, value)
}

// emitWith appends an op that has an index or a text.
func (w *rewriter) emitWith(op ir.Op, index int, text string, args ...*ir.Instr) *ir.Instr {
	instr := w.Emit(op, args...)
	instr.Index, instr.Text = index, text
	return instr
}

// written looks through the phi of a speculation for the operation that was there before, if it is one
// of the given ops. Any other value it returns as it is.
func written(value *ir.Instr, ops ...ir.Op) *ir.Instr {
	if value.Op == ir.OpPhi && len(value.Args) > 0 && slices.Contains(ops, lastArg(value).Op) {
		return lastArg(value)
	}
	return value
}

// speculateWhereHot lets a pass replace the operations that are likely to run often. Visit reports
// whether it has appended something in an instruction's place.
func (r *Run) speculateWhereHot(g *guesses, visit func(w *rewriter, instr *ir.Instr) bool) {
	r.eachOf(g.hotFuncs(), func(f *ir.Func) {
		hot := g.hotBlocks(f)
		rewriteInOrder(f, f.Blocks, func(w *rewriter, instr *ir.Instr) {
			if !hot[w.original] || !visit(w, instr) {
				w.Block.Append(instr)
			}
		})
	})
}

// tidy is the part of Simplify that the optimisations need after their work.
func tidy(f *ir.Func) {
	for changed := true; changed; {
		changed = false
		for _, step := range []func(*ir.Func) bool{foldInstrs, removeTrivialPhis, removeDeadCode, threadBranches, mergeBlocks} {
			stepChanged := step(f)
			changed = changed || stepChanged
		}
	}
}
