package frontend

import (
	"math/big"
	"slices"
	"strings"

	ts "github.com/microsoft/typescript-go/unwindshim"

	"unwind/compiler/ir"
)

// Arithmetic may give a BigInt only in a program that can make one. This file decides which programs
// those are. Should it miss a way, the runtime refuses to make the BigInt, so no result is wrong.

// bigIntMakers are the globals that make BigInts.
var bigIntMakers = []string{"BigInt", "BigInt64Array", "BigUint64Array", "DataView"}

// leadsToBigInts reports whether an expression, whose value is the global of the given name, is used
// in a way that can reach a maker of BigInts.
func leadsToBigInts(node *ts.Node, name string) bool {
	if !slices.Contains([]string{"globalThis", "global", "process"}, name) {
		return slices.Contains(bigIntMakers, name)
	}
	access := node.Parent
	if !isAccess(access) || access.Expression() != node {
		return true
	}
	key, known := staticKey(access)
	isCalled := access.Parent.Kind == ts.KindCallExpression && access.Parent.Expression() == access
	switch {
	case !known:
		return true
	case name == "process":
		return key == "hrtime" && !isCalled // for process.hrtime.bigint
	}
	return isCalled || leadsToBigInts(access, key) // a method gets the global object as its `this`
}

// bigIntDigits returns the value of a literal in decimal.
func bigIntDigits(literal *ts.Node) string {
	n, _ := new(big.Int).SetString(strings.TrimSuffix(literal.Text(), "n"), 0)
	return n.String()
}

// toNumeric converts the operand of a postfix ++ or --, whose old value is the result.
func (l *lowerer) toNumeric(v *ir.Instr) *ir.Instr {
	if l.module.BigInts {
		return l.Emit(ir.OpToNumeric, l.box(v))
	}
	return l.toNumber(v)
}
