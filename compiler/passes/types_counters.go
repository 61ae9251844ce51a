package passes

import (
	"math"
	"slices"

	"unwind/compiler/ir"
)

// This file is a small range analysis. In JavaScript i + 1 can leave the range of an i32, so a counter
// would have to be a double. But after i < n on two i32, i is not the largest, and i + 1 is an i32 too.

// maxGuardDistance is how many dominators up staysInt32 looks, so that its cost stays constant.
const maxGuardDistance = 64

// staysInt32 reports whether a step of a counter cannot overflow, because a comparison on the way
// to it has left room.
func (known *funcKinds) staysInt32(instr *ir.Instr) bool {
	counter, step := unconverted(instr.Args[0]), counterStep(instr)
	if step == 0 || known.of(counter) != kindInt32 {
		return false
	}
	if known.tree == nil {
		known.tree = ir.NewDomTree(instr.Block.Func)
	}
	b := instr.Block
	for range maxGuardDistance {
		idom := known.tree.Idom(b)
		if idom == nil {
			break
		}
		// If a branch is the only way into b, its outcome is known in all that b dominates. In SSA
		// form the counter cannot have changed since.
		if branch := idom.Last(); branch.Op == ir.OpBranch && len(b.Preds) == 1 {
			outcome := b == branch.Targets[0]
			if known.room(counter, step > 0, branch.Args[0], outcome) >= math.Abs(step) {
				return true
			}
		}
		b = idom
	}
	return false
}

// counterStep returns the constant by which an instruction moves its first operand, or 0.
func counterStep(instr *ir.Instr) float64 {
	amount := lastArg(instr)
	switch {
	case instr.Op == ir.OpInc:
		return 1
	case instr.Op == ir.OpDec:
		return -1
	case amount.Op != ir.OpConst || kindsOfConstant(amount) != kindInt32:
		return 0
	case instr.Op == ir.OpSub:
		return -amount.Float()
	}
	return amount.Float()
}

// unconverted returns the operand of a unary plus, which is what i++ steps.
func unconverted(value *ir.Instr) *ir.Instr {
	if value.Op == ir.OpToNumeric {
		return value.Args[0]
	}
	if value.Op == ir.OpBox && value.Args[0].Op == ir.OpToNumber {
		return value.Args[0].Args[0]
	}
	return value
}

// room returns how far a counter can go up or down and stay an i32, given a condition's outcome.
func (known *funcKinds) room(counter *ir.Instr, upwards bool, condition *ir.Instr, outcome bool) float64 {
	if condition.Op == ir.OpNot {
		return known.room(counter, upwards, condition.Args[0], !outcome)
	}
	limit, found := boundOn(counter, condition, outcome)
	if !found || limit.isUpper != upwards || !kindInt32.includes(known.of(limit.value)) {
		return 0
	}

	// The counter can move as far as the bound, and then as far as the bound is from the end of the
	// range. The second is known only for a constant.
	room := 0.0
	if limit.isStrict {
		room = 1
	}
	switch {
	case limit.value.Op != ir.OpConst:
		return room
	case upwards:
		return room + math.MaxInt32 - limit.value.Float()
	}
	return room + limit.value.Float() - math.MinInt32
}

// bound is a value that a counter is known not to pass.
type bound struct {
	value    *ir.Instr
	isUpper  bool
	isStrict bool // the counter does not reach it either
}

// boundOn returns what the outcome of a condition says about a counter, if it compares the counter.
func boundOn(counter, condition *ir.Instr, outcome bool) (limit bound, found bool) {
	op := condition.Op
	if intComparisons[op] == ir.OpInvalid || !slices.Contains(condition.Args, counter) {
		return bound{}, false
	}
	limit = bound{value: condition.Args[1], isUpper: op == ir.OpLt || op == ir.OpLe, isStrict: op == ir.OpLt || op == ir.OpGt}
	if limit.value == counter { // n > i is i < n
		limit.value = condition.Args[0]
		limit.isUpper = !limit.isUpper
	}
	if !outcome { // not i < n is i >= n, since an i32 is never NaN
		limit.isUpper = !limit.isUpper
		limit.isStrict = !limit.isStrict
	}
	return limit, true
}
