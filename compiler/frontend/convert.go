package frontend

import (
	"math"

	ts "github.com/microsoft/typescript-go/unwindshim"

	"unwind/compiler/abi"
	"unwind/compiler/ir"
)

// In a program, an expression is a value or, for a comparison, an i1. In the runtime's dialect it
// may have any type, and a boxed number constant is a literal that takes the type it is needed in.

func isLiteral(v *ir.Instr) bool {
	return v.Op == ir.OpConst && v.Type == ir.Value && abi.IsNumber(v.Bits)
}

// literalFits reports whether a literal can have an integer type, read as signed or unsigned.
func literalFits(v *ir.Instr, t ir.Type) bool {
	x := v.Float()
	if t == ir.I64 {
		return x == math.Trunc(x) && x >= -(1<<63) && x < 1<<64
	}
	return x == math.Trunc(x) && x >= math.MinInt32 && x <= math.MaxUint32
}

func isSmallLiteral(v *ir.Instr) bool {
	return isLiteral(v) && ir.Number(float64(int32(v.Float()))).Bits == v.Bits
}

func (l *lowerer) value(node *ts.Node) *ir.Instr { return l.exprAs(node, ir.Value) }

func (l *lowerer) values(nodes []*ts.Node) []*ir.Instr {
	const most = 65535
	if len(nodes) > most {
		l.refuse(nodes[most], "A call cannot have more than %d arguments.", most)
	}
	values := make([]*ir.Instr, len(nodes))
	for n, node := range nodes {
		values[n] = l.value(node)
	}
	return values
}

// exprAs lowers an expression that is needed in the given type.
func (l *lowerer) exprAs(node *ts.Node, t ir.Type) *ir.Instr {
	node = unwrap(node)
	defer l.at(node)()
	switch {
	case node.Kind == ts.KindConditionalExpression:
		e := node.AsConditionalExpression()
		arm := func(node *ts.Node) func() *ir.Instr { return func() *ir.Instr { return l.exprAs(node, t) } }
		return l.convert(l.choose(l.condition(e.Condition), arm(e.WhenTrue), arm(e.WhenFalse)), t)
	case t == ir.I1 && isOperator(node, ts.KindAmpersandAmpersandToken):
		e := node.AsBinaryExpression()
		return l.choose(l.condition(e.Left), func() *ir.Instr { return l.condition(e.Right) }, func() *ir.Instr { return ir.Bool(false) })
	case t == ir.I1 && isOperator(node, ts.KindBarBarToken):
		e := node.AsBinaryExpression()
		return l.choose(l.condition(e.Left), func() *ir.Instr { return ir.Bool(true) }, func() *ir.Instr { return l.condition(e.Right) })
	}
	return l.convert(l.expr(node), t)
}

func (l *lowerer) condition(node *ts.Node) *ir.Instr { return l.exprAs(node, ir.I1) }

func (l *lowerer) truth(v *ir.Instr) *ir.Instr { return l.convert(v, ir.I1) }

func (l *lowerer) box(v *ir.Instr) *ir.Instr { return l.convert(v, ir.Value) }

func (l *lowerer) convert(v *ir.Instr, to ir.Type) *ir.Instr {
	switch from := v.Type.Repr(); {
	case from == to.Repr():
		return v
	case from == ir.Void && to == ir.Value:
		return ir.Undefined()
	case v.Op == ir.OpUndef:
		return ir.Undef(to)
	case from == ir.Void:
	case to == ir.I1 && from.IsInt():
		return l.Fold(ir.OpINe, ir.I1, v, ir.Int(from, 0))
	case to == ir.I1:
		return l.Fold(ir.OpTruthy, ir.I1, l.box(v))
	case to == ir.Value && from != ir.I64:
		return l.Fold(ir.OpBox, ir.Value, v)
	case isLiteral(v) && to.IsInt():
		if literalFits(v, to) && v.Float() < 0 {
			return ir.Int(to, int64(v.Float()))
		} else if literalFits(v, to) {
			return ir.Int(to, int64(uint64(v.Float())))
		}
	case from == ir.Value && to == ir.F64:
		return l.Fold(ir.OpToNumber, ir.F64, v)
	case from == ir.Value && to.Repr() == ir.I32:
		return l.Emit(ir.OpToInt32, l.convert(v, ir.F64))
	case from == ir.I32 && to == ir.I64:
		return l.Fold(ir.OpSExt, ir.I64, v)
	case from == ir.I32 && to == ir.F64:
		return l.Fold(ir.OpIToF, ir.F64, v)
	}
	l.refuseHere("There is no implicit conversion from %s to %s.", v.Type, to)
	return nil
}

// commonType returns the type that holds both of two values.
func (l *lowerer) commonType(a, b *ir.Instr) ir.Type {
	if isLiteral(a) || a.Op == ir.OpUndef {
		a, b = b, a
	}
	x, y := a.Type.Repr(), b.Type.Repr()
	switch {
	case x == ir.Void || y == ir.Void:
		return ir.Value
	case l.fn.kind == fnMachine && isSmallLiteral(a) && isSmallLiteral(b):
		return ir.I32
	case x == y || b.Op == ir.OpUndef:
		return a.Type
	case isLiteral(b) && x.IsInt() && literalFits(b, x):
		return a.Type
	case isLiteral(b) && (x == ir.I32 || x == ir.F64):
		return ir.F64
	case x == ir.I32 && (y == ir.I64 || y == ir.F64):
		return y
	case y == ir.I32 && (x == ir.I64 || x == ir.F64):
		return x
	}
	return ir.Value
}
