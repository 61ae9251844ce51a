package passes

import (
	"unwind/compiler/abi"
	"unwind/compiler/ir"
)

// intrinsic is a built-in function whose work is a few instructions. A guard sees that the callee is
// the real one, so a program may still replace it.
type intrinsic struct {
	number   int
	args     int
	receiver sorts // for a method
	quick    func(a *attempt)
}

var intrinsics = map[string]intrinsic{
	"push":       {abi.IntrinsicPush, 1, anArray, pushElement},
	"pop":        {abi.IntrinsicPop, 0, anArray, popElement},
	"charCodeAt": {abi.IntrinsicCharCodeAt, 1, aString, func(a *attempt) { a.giveAs(a.requireUnit(a.arg(1), a.arg(2))) }},
	"charAt":     {abi.IntrinsicCharAt, 1, aString, func(a *attempt) { a.give(a.Emit(ir.OpUnitString, a.requireUnit(a.arg(1), a.arg(2)))) }},
	"Math.floor": {abi.IntrinsicFloor, 1, 0, applying(ir.OpFFloor)},
	"Math.ceil":  {abi.IntrinsicCeil, 1, 0, applying(ir.OpFCeil)},
	"Math.trunc": {abi.IntrinsicTrunc, 1, 0, applying(ir.OpFTrunc)},
	"Math.sqrt":  {abi.IntrinsicSqrt, 1, 0, applying(ir.OpFSqrt)},
	"Math.abs":   {abi.IntrinsicAbs, 1, 0, applying(ir.OpFAbs)},
	"Math.min":   {abi.IntrinsicMin, 2, 0, applying(ir.OpFMin)},
	"Math.max":   {abi.IntrinsicMax, 2, 0, applying(ir.OpFMax)},
	"Math.imul":  {abi.IntrinsicImul, 2, 0, applying(ir.OpIMul)},
}

// intrinsic returns the quick way of a call that is expected to be one of an intrinsic, or nil.
func (c *caller) intrinsic(call *ir.Instr) func(*attempt) {
	callee, name := c.g.of(call.Args[0]), methodName(call)
	if len(callee.origins) == 1 && callee.origins[0].builtin != "" {
		name = callee.origins[0].builtin
	}
	known, found := intrinsics[name]
	fits := found && len(call.Args)-2 == known.args && callee.atMost(aBuiltin)
	if !fits || known.receiver != 0 && !c.g.of(call.Args[1]).atMost(known.receiver) {
		return nil
	}
	c.did(call, "%s is done in place, if it is still the built-in one.", name)
	return func(a *attempt) {
		a.require(a.emitWith(ir.OpIsIntrinsic, known.number, "", a.arg(0)))
		known.quick(a)
	}
}

func applying(op ir.Op) func(*attempt) {
	return func(a *attempt) {
		var operands []*ir.Instr
		for _, arg := range a.original.Args[2:] {
			operand := a.requireNumber(arg)
			if op.Info().Result == "int" {
				operand = a.Fold(ir.OpToInt32, ir.I32, operand)
			}
			operands = append(operands, operand)
		}
		a.giveAs(a.Emit(op, operands...))
	}
}

func pushElement(a *attempt) {
	array := a.arg(1)
	a.require(a.Emit(ir.OpCanGrow, array))
	a.Emit(ir.OpArrayPush, array, a.arg(2))
	a.giveAs(a.Emit(ir.OpArrayLength, array))
}

func popElement(a *attempt) {
	array := a.arg(1)
	a.require(a.Emit(ir.OpCanGrow, array))
	length := a.Emit(ir.OpArrayLength, array)
	a.when(a.Emit(ir.OpIEq, length, ir.Int32(0)), func() { a.give(ir.Undefined()) })
	last := a.requirePresent(a.Emit(ir.OpElementLoad, array, a.Emit(ir.OpISub, length, ir.Int32(1))))
	a.Emit(ir.OpArrayShorten, array)
	a.give(last)
}
