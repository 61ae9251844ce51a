package passes

import (
	"slices"

	"unwind/compiler/ir"
)

// demand is why a loop would like a value as an integer.
type demand int

const (
	noDemand     demand = iota
	forBits             // a bitwise operator or a remainder takes it
	forIndex            // it goes into an index
	asWholeIndex        // it is an index, and so had better not be negative
)

// findDemands walks back from each conversion to an integer, through the arithmetic that feeds it. It
// returns the values at which that ends: the header's phis, and those from outside the loop.
func (l *gatedLoop) findDemands() (order []*ir.Instr, demands map[*ir.Instr]demand) {
	demands = map[*ir.Instr]demand{}
	var want func(value *ir.Instr, why demand)
	want = func(value *ir.Instr, why demand) {
		if value.IsConstant() || demands[value] >= why {
			return
		}
		isEnd := l.isInvariant(value) || value.Op == ir.OpPhi && value.Block == l.Header
		if isEnd && demands[value] == noDemand {
			order = append(order, value)
		}
		demands[value] = why
		if l.isInvariant(value) || !isWholeArithmetic(value) {
			return
		}
		for n, arg := range value.Args {
			if value.Op != ir.OpPhi || value.From[n] != l.gate {
				want(arg, min(why, forIndex))
			}
		}
	}
	for _, b := range l.blocks {
		for _, instr := range b.Instrs {
			switch instr.Op {
			case ir.OpFToI, ir.OpULt:
				want(instr.Args[0], asWholeIndex)
			case ir.OpToInt32, ir.OpFRem:
				want(instr.Args[0], forBits)
			}
		}
	}
	return order, demands
}

// isWholeArithmetic reports whether an instruction gives an integer if its operands are integers.
func isWholeArithmetic(instr *ir.Instr) bool {
	switch instr.Op {
	case ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFRem, ir.OpPhi:
		return instr.Type == ir.F64
	}
	return false
}

// stepsOf says how a phi changes on the way round, if all that happens to it is that whole constants are added.
func (l *gatedLoop) stepsOf(phi *ir.Instr) (counts, onlyUp bool) {
	counts, onlyUp = true, true
	seen := map[*ir.Instr]bool{phi: true}
	var walk func(value *ir.Instr)
	walk = func(value *ir.Instr) {
		if seen[value] {
			return
		}
		seen[value] = true
		isStep := value.Op == ir.OpFAdd || value.Op == ir.OpFSub || value.Op == ir.OpIAdd
		switch {
		case isStep && value.Args[1].Op == ir.OpConst && (value.Type != ir.F64 || isInt32(value.Args[1].Float())):
			isPositive := value.Type == ir.F64 && value.Args[1].Float() > 0 || value.Type != ir.F64 && value.Args[1].Int() > 0
			onlyUp = onlyUp && isPositive == (value.Op != ir.OpFSub)
			walk(value.Args[0])
		case value.Op == ir.OpPhi && !l.isInvariant(value) && value.Block != l.Header:
			for _, arg := range value.Args {
				walk(arg)
			}
		default:
			counts, onlyUp = false, false
		}
	}
	for n, arg := range phi.Args {
		if phi.From[n] != l.gate {
			walk(arg)
		}
	}
	return counts, onlyUp
}

// assumeIntegers has the gate test the values that the loop wants as integers. Within the loop, each is
// then the conversion of an i32.
func (n *narrower) assumeIntegers(l *gatedLoop) {
	order, demands := l.findDemands()
	replacements := map[*ir.Instr]*ir.Instr{}
	for _, value := range order {
		if _, known := n.integerOf(value); known {
			continue
		}
		if l.isInvariant(value) {
			if value.Type == ir.F64 && demands[value] >= forIndex {
				var whole *ir.Instr
				l.gate, whole = requireInt32(l.gate, value, false)
				replacements[value] = emitBeforeEnd(l.gate, func(w *rewriter) *ir.Instr { return w.Emit(ir.OpIToF, whole) })
			}
			continue
		}
		counts, onlyUp := l.stepsOf(value)
		natural := onlyUp && demands[value] != forIndex
		if value.Type == ir.I32 && natural || value.Type == ir.F64 && (counts || demands[value] >= forIndex) {
			n.narrowCounter(l, value, natural)
		}
	}
	for _, b := range l.blocks {
		for _, instr := range b.Instrs {
			if instr.Op != ir.OpPhi {
				replaceOperands(instr, replacements)
			}
		}
	}
}

// narrowCounter makes an i32 of a header's phi. Each edge tests that its value is one, and for a natural
// counter that it is not negative. On the way round that is the test for overflow.
func (n *narrower) narrowCounter(l *gatedLoop, phi *ir.Instr, natural bool) {
	narrow := l.f.NewInstr(ir.OpPhi, ir.I32, phi.Pos).Named(phi.Name)
	var wholes []*ir.Instr
	for i, from := range slices.Clone(phi.From) {
		rest, whole := requireInt32(from, phi.Args[i], natural)
		if from == l.gate {
			l.gate = rest
		}
		wholes = append(wholes, whole)
	}
	if phi.Type == ir.I32 {
		n.spans[phi] = anyIndex
		return
	}
	narrow.Args, narrow.From = wholes, slices.Clone(phi.From)
	if natural {
		n.spans[narrow] = anyIndex
	}
	if step := phi.Incoming(l.Header.Preds[len(l.Header.Preds)-1]); step != nil && !step.IsConstant() {
		n.did(step, "The counter is an integer, with a check for overflow.")
	}
	replacePhi(phi, narrow, ir.OpIToF)
}

// requireInt32 adds guards to a block that ends in one. It returns the block that they lead to, and the integer.
func requireInt32(b *ir.Block, value *ir.Instr, natural bool) (*ir.Block, *ir.Instr) {
	whole, at := value, b.Last()
	if value.Type == ir.F64 {
		whole = emitBeforeEnd(b, func(w *rewriter) *ir.Instr { return w.Typed(ir.OpFToI, ir.I32, value) })
		b = guardBefore(b, emitBeforeEnd(b, func(w *rewriter) *ir.Instr { return w.Emit(ir.OpIsExactly, w.Emit(ir.OpIToF, whole), value) }), at)
	}
	if natural {
		b = guardBefore(b, emitBeforeEnd(b, func(w *rewriter) *ir.Instr { return w.Emit(ir.OpIGe, whole, ir.Int32(0)) }), at)
	}
	return b, whole
}

// dropProvedBounds removes the guard `index < limit` where the loop has just tested the index against the
// array's length. The gate then tests that length against the limit, once.
func (n *narrower) dropProvedBounds(l *gatedLoop) {
	for _, b := range l.blocks {
		guard := b.Last()
		if !guard.Has(ir.Guard) || guard.Args[0].Op != ir.OpULt || guard.Targets[0] == l.Header {
			continue
		}
		index, limit := guard.Args[0].Args[0], guard.Args[0].Args[1]
		bound := n.boundOf(l, b, index)
		if bound == nil || !l.isInvariant(bound) || !l.isInvariant(limit) || bound != limit && !isLengthOf(bound, limit) {
			continue
		}
		if bound != limit {
			fits := emitBeforeEnd(l.gate, func(w *rewriter) *ir.Instr { return w.Emit(ir.OpNot, w.Emit(ir.OpULt, limit, bound)) })
			l.gate = guardBefore(l.gate, fits, guard)
		}
		n.did(guard, "The bounds check is gone: the loop's condition has made it.")
		becomeJump(guard, guard.Targets[0])
	}
}

func isLengthOf(length, capacity *ir.Instr) bool {
	return length.Op == ir.OpArrayLength && capacity.Op == ir.OpCapacity && length.Args[0] == capacity.Args[0]
}

// boundOf returns what a branch on the way to a block has shown an index to be below, as unsigned numbers.
func (n *narrower) boundOf(l *gatedLoop, b *ir.Block, index *ir.Instr) *ir.Instr {
	s, _ := n.spanOf(index)
	for ; b != l.Header; b = l.loops.Tree.Idom(b) {
		branch := l.loops.Tree.Idom(b).Last()
		if len(b.Preds) != 1 || branch.Op != ir.OpBranch || branch.Targets[0] != b || branch.Has(ir.Guard) {
			continue
		}
		test := branch.Args[0]
		if (test.Op == ir.OpULt || test.Op == ir.OpILt && s.low >= 0) && test.Args[0] == index {
			return test.Args[1]
		}
	}
	return nil
}
