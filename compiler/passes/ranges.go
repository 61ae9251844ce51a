package passes

import (
	"math"
	"slices"

	"unwind/compiler/ir"
)

// Ranges does arithmetic on integers, where JavaScript has only doubles. A double holds every integer up
// to 2^53 exactly, so while a result stays in that range the two give the same, and the range of a
// result follows from those of its operands.
//
//	%1: f64 = itof %i                    %1: i64 = sext %i
//	%2: f64 = fadd %1, f64 1      =>     %2: i64 = iadd %1, i64 1
//	%k: i32 = ftoi %2                    %k: i32 = trunc %2
//
// That a loop's counter starts as an integer is a guess, which its gate tests, and that it does not
// overflow is tested on the way round. A bounds check goes if the loop's own condition has made it.
func Ranges(r *Run) {
	r.each(func(f *ir.Func) {
		if r.Module.Runtime {
			return
		}
		n := &narrower{Run: r, spans: map[*ir.Instr]span{}}
		for _, l := range gatedLoops(f) {
			n.assumeIntegers(l)
		}
		f.Prune()
		changed := n.narrowArithmetic(f)
		if f.FirstGuard() == nil {
			if changed {
				tidy(f)
			}
			return
		}
		r.numberValues(f)
		for _, l := range gatedLoops(f) {
			n.dropProvedBounds(l)
		}
		n.computeIndices(f)
		r.hoistFromLoops(f)
		n.addTwins(f)
		closeGates(f)
	})
}

// closeGates removes the empty guards, for which no later pass has a use.
func closeGates(f *ir.Func) {
	for _, b := range f.Blocks {
		if last := b.Last(); last.Has(ir.Guard) && ir.SameValue(last.Args[0], ir.Bool(true)) {
			becomeJump(last, last.Targets[0])
		}
	}
	f.Prune()
	tidy(f)
}

// span is a range of integers, with both ends.
type span struct{ low, high float64 }

const maxExact = 1 << 53

var (
	anyInt32  = span{math.MinInt32, math.MaxInt32}
	anyIndex  = span{0, math.MaxInt32}
	anyUint32 = span{0, math.MaxUint32}
)

func (s span) within(outer span) bool { return outer.low <= s.low && s.high <= outer.high }

// isExact leaves out the ends, which a bound that was itself rounded could have come to.
func (s span) isExact() bool { return -maxExact < s.low && s.high < maxExact }

func (s span) times(t span) span {
	corners := []float64{s.low * t.low, s.low * t.high, s.high * t.low, s.high * t.high}
	return span{slices.Min(corners), slices.Max(corners)}
}

// integer is a double that is known to be a whole number, and not -0.
type integer struct {
	value    *ir.Instr // an i32 or an i64
	unsigned bool      // for an i32
	span
}

type narrower struct {
	*Run
	spans map[*ir.Instr]span // of the integers that this pass has made
	// A product of zero and a negative number is -0. Such a double has an integer too, for the uses that
	// cannot tell the two zeros apart.
	loose map[*ir.Instr]integer
}

// spanOf returns the range of an integer, taken as signed.
func (n *narrower) spanOf(value *ir.Instr) (span, bool) {
	if known, found := n.spans[value]; found {
		return known, true
	}
	if value.Op == ir.OpConst {
		s := span{float64(value.Int()), float64(value.Int())}
		return s, s.isExact()
	}
	if value.Type != ir.I32 {
		return span{}, false
	}
	s := anyInt32
	switch right := value.Args[max(len(value.Args)-1, 0):]; {
	case value.Op == ir.OpIAnd && right[0].Op == ir.OpConst && right[0].Int() >= 0:
		s = span{0, float64(right[0].Int())}
	case value.Op == ir.OpUShr && right[0].Op == ir.OpConst && right[0].Int()&31 != 0:
		s = span{0, float64(uint32(math.MaxUint32) >> (right[0].Int() & 31))}
	case value.Op == ir.OpIShr && right[0].Op == ir.OpConst:
		s = span{float64(int32(math.MinInt32) >> (right[0].Int() & 31)), float64(int32(math.MaxInt32) >> (right[0].Int() & 31))}
	case value.Op == ir.OpStringUnit:
		s = span{-1, math.MaxUint16}
	case value.Op == ir.OpTypedLoad:
		s = spanOfElements(value.Index)
	case value.Op == ir.OpStringLength || value.Op == ir.OpTypedCount || value.Op == ir.OpClz:
		s = anyIndex
	}
	return s, true
}

// integerOf returns the integer that a double is, if that is known.
func (n *narrower) integerOf(double *ir.Instr) (integer, bool) {
	switch {
	case double.Op == ir.OpConst:
		x := double.Float()
		s := span{x, x}
		if x != math.Trunc(x) || !s.isExact() || x == 0 && math.Signbit(x) {
			return integer{}, false
		}
		return integer{value: ir.Int(ir.I64, int64(x)), span: s}, true
	case double.Op == ir.OpIToF:
		s, known := n.spanOf(double.Args[0])
		return integer{value: double.Args[0], span: s}, known
	case double.Op == ir.OpUToF && double.Args[0].Type == ir.I32:
		s, _ := n.spanOf(double.Args[0])
		if s.low < 0 {
			s = anyUint32
		}
		return integer{value: double.Args[0], unsigned: true, span: s}, true
	}
	return integer{}, false
}

// looseIntegerOf is integerOf for a use that takes -0 as 0.
func (n *narrower) looseIntegerOf(double *ir.Instr) (integer, bool) {
	if i, found := n.loose[double]; found {
		return i, true
	}
	return n.integerOf(double)
}

func (i integer) wide(w *rewriter) *ir.Instr {
	switch {
	case i.value.Type == ir.I64:
		return i.value
	case i.unsigned:
		return w.Fold(ir.OpZExt, ir.I64, i.value)
	}
	return w.Fold(ir.OpSExt, ir.I64, i.value)
}

// low32 returns its low 32 bits.
func (i integer) low32(w *rewriter) *ir.Instr {
	if i.value.Type == ir.I32 {
		return i.value
	}
	if i.value.Op == ir.OpConst {
		return ir.Int(ir.I32, i.value.Int())
	}
	return w.Emit(ir.OpTrunc, i.value)
}
