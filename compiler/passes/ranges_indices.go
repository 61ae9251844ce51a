package passes

import (
	"slices"

	"unwind/compiler/ir"
)

// The index in `grid[row * width + column]` is made of integers, but their ranges cannot show that it is
// exact: two numbers of 32 bits can multiply past 2^53. An index has a guard anyway, which can also ask
// that each operand on the way to it is small.
//
//	%p: f64 = fmul (itof %row), (itof %width)       %p: i64 = imul %row, %width
//	%s: f64 = fadd %p, (itof %column)         =>    guard that %p fits in 32 bits
//	%k: i32 = ftoi %s                               %s: i64 = iadd %p, %column
//	guard feq (itof %k), %s                         guard that %s fits in 32 bits
//
// The doubles might have given -0, which is the same index as 0.

// mostIndexLevels bounds the depth of an index's arithmetic. Four dimensions take six levels.
const mostIndexLevels = 6

// computeIndices does on integers each index that is a sum or a product of them.
func (n *narrower) computeIndices(f *ir.Func) {
	f.Prune()
	tested := testedIntegers{}
	for _, b := range slices.Clone(f.Blocks) {
		guard := b.Last()
		converted := conversionTested(guard)
		if converted == nil || guard.Args[0].Op != ir.OpFEq || !n.isIndexArithmetic(converted.Args[0], mostIndexLevels) {
			continue
		}
		n.did(guard, "The index is computed on integers, with checks for overflow.")
		tested.ask(guard, converted, n.computeChecked(guard, converted.Args[0]))
	}
	tested.replaceConversions(f)
}

// isIndexArithmetic reports whether a double is made of integers by sums, differences and products alone.
func (n *narrower) isIndexArithmetic(double *ir.Instr, levels int) bool {
	if _, known := n.integerOf(double); known {
		return true
	}
	isStep := double.Op == ir.OpFAdd || double.Op == ir.OpFSub || double.Op == ir.OpFMul
	return isStep && levels > 0 && n.isIndexArithmetic(double.Args[0], levels-1) && n.isIndexArithmetic(double.Args[1], levels-1)
}

// computeChecked emits such arithmetic before a guard. The i64 is the double's value if it fits in 32 bits.
func (n *narrower) computeChecked(guard, double *ir.Instr) *ir.Instr {
	if whole, known := n.integerOf(double); known {
		return emitBeforeEnd(guard.Block, whole.wide)
	}
	var operands []*ir.Instr
	for _, arg := range double.Args {
		operand := n.computeChecked(guard, arg)
		operands = append(operands, operand)
		if whole, known := n.integerOf(arg); !known || !whole.within(anyInt32) {
			fits := emitBeforeEnd(guard.Block, func(w *rewriter) *ir.Instr { return fitsInt32(w, operand) })
			guardBefore(guard.Block, fits, guard)
		}
	}
	return emitBeforeEnd(guard.Block, func(w *rewriter) *ir.Instr { return w.Emit(integerOps[double.Op], operands...) })
}
