package passes

import "unwind/compiler/ir"

// A phi at a gate, or at the header of an outer loop, cannot become an integer: the general version comes
// back there, and may bring anything. So a guard that wants it as one converts it there and back, however
// plainly the fast version counts. A twin is a second phi that carries the integer beside the double.
//
//	%i: f64 = phi [0, entry], [%x, slow]       %i: f64 = phi [0, entry], [%x, slow]
//	%k: i32 = ftoi %i                    =>    %t: i64 = phi [0, entry], [%x as an integer, slow]
//	guard is.exactly (itof %k), %i             %k: i32 = trunc %t
//	                                           guard ieq (sext %k), %t
//
// If a twin fits in 32 bits, it is its double exactly. If it does not, it says nothing, and the guard fails.
type twinner struct {
	*narrower
	usual    []bool
	counting map[*ir.Instr]bool // the phis that get only integers while no guard fails
	twins    map[*ir.Instr]*ir.Instr
	unfilled []*ir.Instr // the phis whose twins have no operands yet
}

// unfit is added to a twin that must say nothing. It takes every integer of 32 bits out of that range.
const unfit = 1 << 40

// addTwins lets each guard that converts a counter test its twin instead.
func (n *narrower) addTwins(f *ir.Func) {
	f.Prune()
	t := &twinner{narrower: n, usual: f.UsualBlocks(), counting: map[*ir.Instr]bool{}, twins: map[*ir.Instr]*ir.Instr{}}
	t.findCounting(f)
	tested := testedIntegers{}
	for _, b := range f.Blocks {
		guard := b.Last()
		converted := conversionTested(guard)
		if converted == nil || !t.counts(converted.Args[0]) {
			continue
		}
		n.did(guard, "The counter is not converted: its integer is carried beside it.")
		twin := emitBeforeEnd(b, func(w *rewriter) *ir.Instr { return t.twinOf(w, converted.Args[0]) })
		tested.ask(guard, converted, twin)
	}
	t.fillTwins()
	tested.replaceConversions(f)
}

// findCounting starts from all phis and drops those that get something else, so that one can rest on itself.
func (t *twinner) findCounting(f *ir.Func) {
	var phis []*ir.Instr
	for instr := range f.AllInstrs() {
		if instr.Op == ir.OpPhi && t.usual[instr.Block.Num] && (instr.Type == ir.F64 || instr.Type == ir.Value) {
			t.counting[instr] = true
			phis = append(phis, instr)
		}
	}
	for changed := true; changed; {
		changed = false
		for _, phi := range phis {
			for i, arg := range phi.Args {
				// The result of a block's last instruction cannot be converted in that block.
				isTooLate := arg == phi.From[i].Last()
				if t.counting[phi] && (isTooLate || t.usual[phi.From[i].Num] && !t.counts(arg)) {
					t.counting[phi] = false
					changed = true
				}
			}
		}
	}
}

// unwrapped looks through boxing, which leaves a double's bits as they are.
func unwrapped(value *ir.Instr) *ir.Instr {
	for value.Op == ir.OpBox && value.Args[0].Type != ir.I1 || value.Op == ir.OpUnbox && value.Type == ir.F64 {
		value = value.Args[0]
	}
	return value
}

// evidentInteger is integerOf for a double in any form.
func (t *twinner) evidentInteger(value *ir.Instr) (integer, bool) {
	if value.Type == ir.I32 {
		return integer{value: value, span: anyInt32}, true
	}
	if value.Op == ir.OpConst && value.Type == ir.Value && !isKnownNumber(value) {
		return integer{}, false
	}
	return t.integerOf(value)
}

// stepOf returns the whole constant that an instruction adds to its first operand.
func stepOf(value *ir.Instr) (int64, bool) {
	if value.Op != ir.OpFAdd && value.Op != ir.OpFSub || value.Args[1].Op != ir.OpConst || !isInt32(value.Args[1].Float()) {
		return 0, false
	}
	if value.Op == ir.OpFSub {
		return -int64(value.Args[1].Float()), true
	}
	return int64(value.Args[1].Float()), true
}

// counts reports whether a value has a twin that costs no conversion while no guard fails.
func (t *twinner) counts(value *ir.Instr) bool {
	value = unwrapped(value)
	if _, isStep := stepOf(value); isStep {
		return t.counting[unwrapped(value.Args[0])]
	}
	_, known := t.evidentInteger(value)
	return known || t.counting[value]
}

// twinOf emits the twin of a value that counts. That of a phi gets its operands later, from fillTwins.
func (t *twinner) twinOf(w *rewriter, value *ir.Instr) *ir.Instr {
	value = unwrapped(value)
	if whole, known := t.evidentInteger(value); known {
		return whole.wide(w)
	}
	if step, isStep := stepOf(value); isStep {
		// A twin moves only while it fits, or one that says nothing could come back into range.
		before := t.twinOf(w, value.Args[0])
		return addIf(w, fitsInt32(w, before), before, step)
	}
	if t.twins[value] == nil {
		t.twins[value] = w.f.NewInstr(ir.OpPhi, ir.I64, value.Pos).Named("twin")
		t.unfilled = append(t.unfilled, value)
		value.Block.Insert(0, t.twins[value])
	}
	return t.twins[value]
}

// fillTwins gives each twin its operands, which may call for more twins. Only the general version converts.
func (t *twinner) fillTwins() {
	for ; len(t.unfilled) > 0; t.unfilled = t.unfilled[1:] {
		phi := t.unfilled[0]
		for i, from := range phi.From {
			emit := convertToTwin
			if t.usual[from.Num] {
				emit = t.twinOf
			}
			operand := emitBeforeEnd(from, func(w *rewriter) *ir.Instr { return emit(w, phi.Args[i]) })
			addIncoming(t.twins[phi], from, operand)
		}
	}
}

// convertToTwin makes the twin of any value. Any but a number is a NaN when it is read as a double.
func convertToTwin(w *rewriter, value *ir.Instr) *ir.Instr {
	if value.Op == ir.OpUndef {
		return ir.Int(ir.I64, unfit)
	}
	if value.Type == ir.Value {
		value = w.asDouble(value)
	}
	whole := w.Typed(ir.OpFToI, ir.I32, value)
	isInexact := w.Emit(ir.OpNot, w.Emit(ir.OpIsExactly, w.Emit(ir.OpIToF, whole), value))
	return addIf(w, isInexact, w.Fold(ir.OpSExt, ir.I64, whole), unfit)
}

// addIf adds a constant to an i64 if a condition holds, with no branch.
func addIf(w *rewriter, condition, value *ir.Instr, addend int64) *ir.Instr {
	oneOrZero := w.Fold(ir.OpZExt, ir.I64, w.Fold(ir.OpZExt, ir.I32, condition))
	return w.Emit(ir.OpIAdd, value, w.Emit(ir.OpIMul, oneOrZero, ir.Int(ir.I64, addend)))
}
