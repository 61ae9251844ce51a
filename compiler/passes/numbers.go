package passes

import (
	"slices"

	"unwind/compiler/ir"
)

// Numbers speculates that an operator's operands are numbers, where `types` could not prove it. Mostly
// they come out of objects and arrays, into which that pass does not look.
//
//	%s = add %a, %b     =>     guard that %a and %b are numbers
//	                           %1: f64 = fadd (unbox %a), (unbox %b)
//	                           %s = box %1
//
// The box and the unbox of the next operator cancel out once `versions` has taken the slow way from
// between them.
func Numbers(r *Run) {
	g := guessValues(r.Module)
	r.speculateWhereHot(g, func(w *rewriter, instr *ir.Instr) bool {
		switch {
		case instr.Op == ir.OpEq:
			return compareStrictly(g, w, instr)
		case intComparisons[instr.Op] != ir.OpInvalid && slices.ContainsFunc(instr.Args, isCharacter):
			r.did(instr, "This compares two code units, if the string has just one.")
			w.speculate(instr, onCharacters)
			return true
		case !convertsToNumber(instr.Op) && !isOperator(instr.Op):
			return false
		case !expectsNumbers(g, instr):
			if instr.Op != ir.OpAdd || g.of(instr).sorts != aString {
				r.missed(instr, "An operand of `%s` is not expected to be always a number.", instr.Op)
			}
			return false
		}
		r.did(instr, "This is done on doubles, if the operands are numbers.")
		w.speculate(instr, onNumbers)
		return true
	})
}

func convertsToNumber(op ir.Op) bool {
	return op == ir.OpToNumber || op == ir.OpToOperand || op == ir.OpToNumeric
}

// expectsNumbers asks for evidence where an operator has a meaning for strings too.
func expectsNumbers(g *guesses, instr *ir.Instr) bool {
	a, b := g.of(instr.Args[0]), g.of(lastArg(instr))
	// An object is hardly ever an operand, so where a guess has both, the number is meant.
	isNumber := func(x *guess) bool { return x.sorts&(aNumber|aString|aBigInt|aBoolean) == aNumber }
	switch instr.Op {
	case ir.OpAdd, ir.OpLt, ir.OpLe, ir.OpGt, ir.OpGe:
		return isNumber(a) && isNumber(b)
	case ir.OpLooseEq:
		return a.sorts == aNumber && b.sorts == aNumber
	}
	isLikely := func(x *guess) bool { return x.atMost(0) || x.sorts&(aNumber|aBigInt|aBoolean) == aNumber }
	return isLikely(a) && isLikely(b)
}

// isCharacter reports whether a value is a string constant of one unit.
func isCharacter(value *ir.Instr) bool {
	return value.Op == ir.OpString && len(ir.UTF16(value.Text)) == 1
}

// onCharacters orders a string against a character, as in `c >= "0"`, if it has one unit too.
func onCharacters(a *attempt) {
	units := make([]*ir.Instr, 2)
	for n, text := range a.original.Args {
		if isCharacter(text) {
			units[n] = ir.Int32(int(ir.UTF16(text.Text)[0]))
			continue
		}
		units[n] = a.requireUnit(text, ir.Int32(0))
		a.require(a.Emit(ir.OpIEq, a.Emit(ir.OpStringLength, text), ir.Int32(1)))
	}
	a.give(a.Emit(intComparisons[a.original.Op], units...))
}

// typeTests are the names that `typeof` gives, of those which one instruction tests for.
var typeTests = map[string]ir.Op{"number": ir.OpIsNumber, "string": ir.OpIsString}

func onNumbers(a *attempt) {
	op := a.original.Op
	operands := make([]*ir.Instr, len(a.original.Args))
	for n, arg := range a.original.Args {
		operands[n] = a.requireNumber(arg)
		if op.IsBitwise() {
			operands[n] = a.Fold(ir.OpToInt32, ir.I32, operands[n])
		}
	}
	switch op {
	case ir.OpToNumber, ir.OpToOperand, ir.OpToNumeric:
		a.giveAs(operands[0])
	case ir.OpComplement:
		a.giveAs(a.Emit(ir.OpIXor, a.Fold(ir.OpToInt32, ir.I32, operands[0]), ir.Int32(-1)))
	case ir.OpInc, ir.OpDec:
		a.giveAs(a.Emit(ir.OpFAdd, operands[0], ir.Float(counterStep(a.original))))
	case ir.OpUshr:
		a.giveAs(a.Emit(ir.OpUToF, a.Emit(ir.OpUShr, operands...)))
	default:
		a.giveAs(a.Emit(op.Numeric(), operands...))
	}
}

// compareStrictly needs to know about one side only. Any value but a number is a NaN when it is read as
// a double, and so equals no number. And an object equals only its own bits.
func compareStrictly(g *guesses, w *rewriter, instr *ir.Instr) bool {
	left, right := instr.Args[0], instr.Args[1]
	if left.Op == ir.OpTypeof && right.Op == ir.OpString {
		instr.Op = ir.OpSame // Both are interned.
		if test, found := typeTests[right.Text]; found {
			instr.Become(test, left.Args[0])
		}
		w.Block.Append(instr)
		return true
	}
	if isKnownNumber(left) || isKnownNumber(right) {
		instr.Become(ir.OpFEq, w.asDouble(left), w.asDouble(right))
		w.Block.Append(instr)
		return true
	}
	const objects = anObject | anArray | aFunction | aCollection | aTypedArray
	for _, side := range []*ir.Instr{left, right} {
		switch guessed := g.of(side); {
		case guessed.sorts == aNumber:
			w.speculate(instr, func(a *attempt) {
				a.requireNumber(side)
				a.give(a.Emit(ir.OpFEq, a.asDouble(left), a.asDouble(right)))
			})
			return true
		case guessed.mostly(objects) && guessed.sorts&aNullish == 0:
			w.speculate(instr, func(a *attempt) {
				a.require(a.Emit(ir.OpIsObject, side))
				a.give(a.Emit(ir.OpSame, left, right))
			})
			return true
		}
	}
	return false
}
