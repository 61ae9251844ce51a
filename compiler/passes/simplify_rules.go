package passes

import (
	"slices"

	"unwind/compiler/ir"
)

// This file has the peephole rules of the step simplify/fold. Each looks at one instruction and at
// where its operands come from.

// algebraicIdentity returns the existing value that an instruction gives back, if there is one.
func algebraicIdentity(instr *ir.Instr) *ir.Instr {
	switch instr.Op {
	case ir.OpIAdd, ir.OpISub, ir.OpIOr, ir.OpIXor, ir.OpIShl, ir.OpIShr, ir.OpUShr:
		// There is no such rule for doubles: -0 + 0 is 0.
		if right := instr.Args[1]; right.Op == ir.OpConst && right.Int() == 0 {
			return instr.Args[0]
		}
	case ir.OpNot, ir.OpBitcast:
		return undone(instr, instr.Op)
	case ir.OpBox:
		return undone(instr, ir.OpUnbox)
	case ir.OpUnbox, ir.OpToNumber, ir.OpToOperand, ir.OpTruthy:
		return undone(instr, ir.OpBox)
	case ir.OpToInt32:
		return asInt32(instr.Args[0])
	}
	return nil
}

// undone returns x if the instruction's operand is `inverse x`, and x has the type of the result.
func undone(instr *ir.Instr, inverse ir.Op) *ir.Instr {
	operand := instr.Args[0]
	if operand.Op == inverse && operand.Args[0].Type.Repr() == instr.Type.Repr() {
		return operand.Args[0]
	}
	return nil
}

// asInt32 returns the i32 that has the same low bits as a double, if the double was made from one
// or is a whole constant of at most 32 bits.
func asInt32(double *ir.Instr) *ir.Instr {
	switch double.Op {
	case ir.OpIToF, ir.OpUToF:
		if double.Args[0].Type == ir.I32 {
			return double.Args[0]
		}
	case ir.OpConst:
		x := double.Float()
		if x == float64(int64(x)) && -(1<<32) < x && x < 1<<32 {
			return ir.Fold(ir.OpToInt32, ir.I32, double)
		}
	}
	return nil
}

// narrowSum turns (a + b) | 0 on integers into integer arithmetic. Their sum as a double is exact, so
// its low bits are those of the sum that wraps. A product can need 64 bits, so it has no such rule.
func narrowSum(toInt32 *ir.Instr) bool {
	sum := toInt32.Args[0]
	var op ir.Op
	switch sum.Op {
	case ir.OpFAdd:
		op = ir.OpIAdd
	case ir.OpFSub:
		op = ir.OpISub
	default:
		return false
	}
	a, b := asInt32(sum.Args[0]), asInt32(sum.Args[1])
	if a == nil || b == nil {
		return false
	}
	toInt32.Become(op, a, b)
	return true
}

func becomeJump(instr *ir.Instr, target *ir.Block) {
	instr.Become(ir.OpJump)
	instr.Targets = []*ir.Block{target}
}

// targetFor returns where a branch goes if its condition is the given constant.
func targetFor(branch, constant *ir.Instr) *ir.Block {
	if constant.Bits != 0 {
		return branch.Targets[0]
	}
	return branch.Targets[1]
}

// foldBranch makes a jump of a branch on a constant, and swaps the targets of a branch on a `not`.
func foldBranch(branch *ir.Instr) bool {
	condition := branch.Args[0]
	switch {
	case branch.Has(ir.Guard) && !ir.SameValue(condition, ir.Bool(false)):
		return false // Its ways cannot be swapped, and one that always holds marks a place for later guards.
	case condition.IsConstant():
		becomeJump(branch, targetFor(branch, condition))
		return true
	case condition.Op == ir.OpNot:
		branch.Args[0] = condition.Args[0]
		slices.Reverse(branch.Targets)
		return true
	}
	return false
}

// foldSwitch drops the cases that a constant, or a phi of constants, never has. That is how the
// dispatch after a finally block loses its case for an exception, once nothing in the try can throw.
func foldSwitch(instr *ir.Instr) bool {
	possible := instr.Args
	if possible[0].Op == ir.OpPhi {
		possible = possible[0].Args
	}
	// Target 0 is the default, and target n+1 is that of case n.
	taken := make([]bool, len(instr.Targets))
	for _, value := range possible {
		if !value.IsConstant() {
			return false
		}
		taken[slices.Index(instr.Cases, int(value.Int()))+1] = true
	}

	var targets []*ir.Block
	var cases []int
	for n, target := range instr.Targets {
		if !taken[n] {
			continue
		}
		if len(targets) > 0 { // the first that is left becomes the default
			cases = append(cases, instr.Cases[n-1])
		}
		targets = append(targets, target)
	}
	if len(targets) == 1 {
		becomeJump(instr, targets[0])
		return true
	}
	instr.Targets = targets
	instr.Cases = cases
	return slices.Contains(taken, false)
}
