package passes

import (
	"math"
	"slices"

	"unwind/compiler/ir"
)

// narrowArithmetic goes through a function with each value before its uses. A double that can be computed
// as an integer becomes the conversion of that, so its uses can see it, and the conversion goes if none needs it.
func (n *narrower) narrowArithmetic(f *ir.Func) (changed bool) {
	n.loose = map[*ir.Instr]integer{}
	replacements := map[*ir.Instr]*ir.Instr{}
	order := f.ReversePostorder()
	for _, b := range order {
		for _, phi := range slices.Clone(b.Phis()) {
			for i, arg := range phi.Args {
				phi.Args[i] = ir.Resolve(replacements, arg)
			}
			changed = n.narrowPhi(phi) || changed
		}
		w := &rewriter{Builder: ir.Builder{Block: b}, f: f}
		for _, instr := range b.Take() {
			for i, arg := range instr.Args {
				instr.Args[i] = ir.Resolve(replacements, arg)
			}
			w.At(instr)
			result := n.narrow(w, instr)
			if result == nil {
				b.Append(instr)
				continue
			}
			replacements[instr] = result
			changed = true
		}
	}
	f.ReplaceUses(replacements)
	f.Renumber()
	return changed
}

// narrowPhi makes an integer of a phi that gets only integers.
func (n *narrower) narrowPhi(phi *ir.Instr) bool {
	if phi.Type != ir.F64 {
		return false
	}
	var operands []integer
	all := span{math.Inf(1), math.Inf(-1)}
	for _, arg := range phi.Args {
		operand, known := n.integerOf(arg)
		if !known {
			return false
		}
		operands = append(operands, operand)
		all = span{min(all.low, operand.low), max(all.high, operand.high)}
	}
	narrow := phi.Block.Func.NewInstr(ir.OpPhi, ir.I64, phi.Pos).Named(phi.Name)
	for i, operand := range operands {
		addIncoming(narrow, phi.From[i], emitBeforeEnd(phi.From[i], operand.wide))
	}
	n.spans[narrow] = all
	replacePhi(phi, narrow, ir.OpIToF)
	return true
}

var integerOps = map[ir.Op]ir.Op{
	ir.OpFAdd: ir.OpIAdd, ir.OpFSub: ir.OpISub, ir.OpFMul: ir.OpIMul, ir.OpFRem: ir.OpURem,
	ir.OpFEq: ir.OpIEq, ir.OpFLt: ir.OpILt, ir.OpFLe: ir.OpILe, ir.OpFGt: ir.OpIGt, ir.OpFGe: ir.OpIGe,
}

// narrow emits what takes an instruction's place and returns that, or returns nil.
func (n *narrower) narrow(w *rewriter, instr *ir.Instr) *ir.Instr {
	if len(instr.Args) == 0 || instr.Op == ir.OpPhi {
		return nil
	}
	first := instr.Args[0]
	if instr.Op == ir.OpUnbox && instr.Type == ir.F64 && isKnownNumber(first) {
		return w.asDouble(first)
	}
	if first.Type != ir.F64 {
		return nil
	}
	if quotient := n.wholeQuotient(w, instr); quotient != nil {
		return quotient
	}
	a, aKnown := n.looseIntegerOf(first)
	b, bKnown := n.looseIntegerOf(lastArg(instr))
	_, aStrict := n.integerOf(first)
	switch op := instr.Op; {
	case !aKnown || !bKnown:
	case op == ir.OpToInt32 || op == ir.OpFToI && instr.Type == ir.I32: // Out of range, ftoi may give anything.
		low := a.low32(w)
		if a.within(anyInt32) && !low.IsConstant() && !a.unsigned {
			n.spans[low] = a.span
		}
		return low
	case (op == ir.OpFFloor || op == ir.OpFCeil || op == ir.OpFTrunc) && aStrict:
		return first
	case op == ir.OpIsExactly && aStrict && n.loose[lastArg(instr)].value == nil:
		return compareIntegers(w, ir.OpIEq, a, b)
	case instr.Type == ir.I1 && integerOps[op] != ir.OpInvalid:
		return compareIntegers(w, integerOps[op], a, b)
	case integerOps[op] != ir.OpInvalid:
		return n.compute(w, instr, a, b)
	}
	return nil
}

func compareIntegers(w *rewriter, op ir.Op, a, b integer) *ir.Instr {
	isSigned32 := func(i integer) bool { return i.within(anyInt32) && (i.value.Type == ir.I32 || i.value.IsConstant()) }
	switch {
	case op == ir.OpIEq && a.value == b.value && a.unsigned == b.unsigned:
		return ir.Bool(true)
	case op == ir.OpIEq && a.value.Op == ir.OpTrunc && a.value.Args[0] == b.value && b.within(anyInt32):
		return ir.Bool(true)
	case isSigned32(a) && isSigned32(b):
		return w.Emit(op, a.low32(w), b.low32(w))
	case op == ir.OpILt && a.within(anyIndex) && a.value.Type == ir.I32 && b.unsigned:
		return w.Emit(ir.OpULt, a.value, b.value)
	}
	return w.Emit(op, a.wide(w), b.wide(w))
}

// compute does a sum, a difference, a product or a remainder on integers, if the result is exact.
func (n *narrower) compute(w *rewriter, instr *ir.Instr, a, b integer) *ir.Instr {
	_, aStrict := n.integerOf(instr.Args[0])
	_, bStrict := n.integerOf(instr.Args[1])
	var result span
	strict := aStrict // Only a first operand of -0 can make a sum, a difference or a remainder -0.
	switch instr.Op {
	case ir.OpFAdd:
		result, strict = span{a.low + b.low, a.high + b.high}, aStrict || bStrict
	case ir.OpFSub:
		result = span{a.low - b.high, a.high - b.low}
	case ir.OpFMul:
		result = a.times(b.span)
		strict = aStrict && bStrict && (a.low >= 0 && b.low >= 0 || a.low > 0 || b.low > 0)
	default:
		if b.low <= 0 {
			return nil
		}
		result = span{0, min(a.high, b.high-1)}
		if a.low < 0 { // The remainder has the sign of the dividend, even if it is zero.
			result, strict = span{1 - b.high, b.high - 1}, false
		}
	}
	if !result.isExact() {
		n.missed(instr, "This stays a double: as an integer it could pass 2^53, where a double rounds.")
		return nil
	}
	op := integerOps[instr.Op]
	if op == ir.OpURem && a.low < 0 {
		op = ir.OpIRem
	}
	value := w.Emit(op, a.wide(w), b.wide(w)).Named(instr.Name)
	n.spans[value] = result
	if !strict {
		n.loose[instr] = integer{value: value, span: result}
		return nil
	}
	n.did(instr, "This is done on integers.")
	return w.Emit(ir.OpIToF, value)
}

// wholeQuotient divides integers where the fraction is dropped at once. Both are below 2^32, so the
// double nearest their quotient cannot round up to the next integer.
func (n *narrower) wholeQuotient(w *rewriter, instr *ir.Instr) *ir.Instr {
	division := instr.Args[0]
	if division.Op != ir.OpFDiv || instr.Op != ir.OpFFloor && instr.Op != ir.OpFTrunc && instr.Op != ir.OpToInt32 {
		return nil
	}
	a, aKnown := n.integerOf(division.Args[0])
	b, bKnown := n.integerOf(division.Args[1])
	if !aKnown || !bKnown || !a.within(anyUint32) || !b.value.IsConstant() || !b.within(span{1, math.MaxUint32}) {
		return nil
	}
	n.did(instr, "This is a division of integers.")
	quotient := w.Emit(ir.OpUDiv, a.wide(w), b.wide(w))
	n.spans[quotient] = span{0, math.Floor(a.high / b.low)}
	if instr.Op == ir.OpToInt32 {
		return w.Emit(ir.OpTrunc, quotient)
	}
	return w.Emit(ir.OpIToF, quotient)
}
