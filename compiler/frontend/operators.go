package frontend

import (
	ts "github.com/microsoft/typescript-go/unwindshim"

	"unwind/compiler/abi"
	"unwind/compiler/ir"
)

// operator is a binary operator: its op on values and, for the dialect, on integers.
type operator struct {
	onValues, onInts ir.Op
	negated          bool
}

var operators = map[ts.Kind]operator{
	ts.KindPlusToken:                              {onValues: ir.OpAdd, onInts: ir.OpIAdd},
	ts.KindMinusToken:                             {onValues: ir.OpSub, onInts: ir.OpISub},
	ts.KindAsteriskToken:                          {onValues: ir.OpMul, onInts: ir.OpIMul},
	ts.KindSlashToken:                             {onValues: ir.OpDiv, onInts: ir.OpIDiv},
	ts.KindPercentToken:                           {onValues: ir.OpRem, onInts: ir.OpIRem},
	ts.KindAsteriskAsteriskToken:                  {onValues: ir.OpPow},
	ts.KindAmpersandToken:                         {onValues: ir.OpAnd, onInts: ir.OpIAnd},
	ts.KindBarToken:                               {onValues: ir.OpOr, onInts: ir.OpIOr},
	ts.KindCaretToken:                             {onValues: ir.OpXor, onInts: ir.OpIXor},
	ts.KindLessThanLessThanToken:                  {onValues: ir.OpShl, onInts: ir.OpIShl},
	ts.KindGreaterThanGreaterThanToken:            {onValues: ir.OpShr, onInts: ir.OpIShr},
	ts.KindGreaterThanGreaterThanGreaterThanToken: {onValues: ir.OpUshr, onInts: ir.OpUShr},
	ts.KindLessThanToken:                          {onValues: ir.OpLt, onInts: ir.OpILt},
	ts.KindLessThanEqualsToken:                    {onValues: ir.OpLe, onInts: ir.OpILe},
	ts.KindGreaterThanToken:                       {onValues: ir.OpGt, onInts: ir.OpIGt},
	ts.KindGreaterThanEqualsToken:                 {onValues: ir.OpGe, onInts: ir.OpIGe},
	ts.KindEqualsEqualsToken:                      {onValues: ir.OpLooseEq, onInts: ir.OpIEq},
	ts.KindExclamationEqualsToken:                 {ir.OpLooseEq, ir.OpIEq, true},
	ts.KindEqualsEqualsEqualsToken:                {onValues: ir.OpEq, onInts: ir.OpIEq},
	ts.KindExclamationEqualsEqualsToken:           {ir.OpEq, ir.OpIEq, true},
	ts.KindInstanceOfKeyword:                      {onValues: ir.OpInstanceOf},
	ts.KindInKeyword:                              {onValues: ir.OpIn},
}

// compounds gives the operator inside each compound assignment.
var compounds = map[ts.Kind]ts.Kind{
	ts.KindPlusEqualsToken:                              ts.KindPlusToken,
	ts.KindMinusEqualsToken:                             ts.KindMinusToken,
	ts.KindAsteriskEqualsToken:                          ts.KindAsteriskToken,
	ts.KindSlashEqualsToken:                             ts.KindSlashToken,
	ts.KindPercentEqualsToken:                           ts.KindPercentToken,
	ts.KindAsteriskAsteriskEqualsToken:                  ts.KindAsteriskAsteriskToken,
	ts.KindAmpersandEqualsToken:                         ts.KindAmpersandToken,
	ts.KindBarEqualsToken:                               ts.KindBarToken,
	ts.KindCaretEqualsToken:                             ts.KindCaretToken,
	ts.KindLessThanLessThanEqualsToken:                  ts.KindLessThanLessThanToken,
	ts.KindGreaterThanGreaterThanEqualsToken:            ts.KindGreaterThanGreaterThanToken,
	ts.KindGreaterThanGreaterThanGreaterThanEqualsToken: ts.KindGreaterThanGreaterThanGreaterThanToken,
	ts.KindAmpersandAmpersandEqualsToken:                ts.KindAmpersandAmpersandToken,
	ts.KindBarBarEqualsToken:                            ts.KindBarBarToken,
	ts.KindQuestionQuestionEqualsToken:                  ts.KindQuestionQuestionToken,
}

func isLogical(token ts.Kind) bool {
	return token == ts.KindAmpersandAmpersandToken || token == ts.KindBarBarToken || token == ts.KindQuestionQuestionToken
}

func (l *lowerer) binary(e *ts.BinaryExpression) *ir.Instr {
	switch token := e.OperatorToken.Kind; {
	case token == ts.KindCommaToken:
		l.discard(e.Left)
		return l.expr(e.Right)
	case isLogical(token):
		return l.shortCircuit(token, l.expr(e.Left), l.lazily(e.Right))
	case token == ts.KindEqualsToken && isPattern(e.Left):
		value := l.value(e.Right)
		l.destructure(e.Left, value, describe(e.Right), false)
		return value
	case isAssignment(token):
		return l.assign(e)
	case token == ts.KindInKeyword && e.Left.Kind == ts.KindPrivateIdentifier:
		return l.Emit(ir.OpPrivateHas, l.value(e.Right), l.privateKey(l.uses[e.Left].binding))
	default:
		left := l.expr(e.Left)
		return l.operate(token, left, l.expr(e.Right))
	}
}

func (l *lowerer) shortCircuit(token ts.Kind, left *ir.Instr, right func() *ir.Instr) *ir.Instr {
	keep := func() *ir.Instr { return left }
	switch token {
	case ts.KindAmpersandAmpersandToken:
		return l.choose(l.truth(left), right, keep)
	case ts.KindBarBarToken:
		return l.choose(l.truth(left), keep, right)
	}
	return l.choose(l.Emit(ir.OpNullish, l.box(left)), right, keep)
}

func (l *lowerer) assign(e *ts.BinaryExpression) *ir.Instr {
	target := l.reference(e.Left)
	store := func(value *ir.Instr) *ir.Instr {
		target.set(value)
		return value
	}
	plain := func() *ir.Instr {
		if b := target.variable; b != nil && b.typ != ir.Void && b.typ != ir.Value {
			return store(l.exprAs(e.Right, b.typ))
		}
		return store(l.named(e.Right, nameOf(e.Left)))
	}
	switch token, compound := compounds[e.OperatorToken.Kind]; {
	case !compound:
		return plain()
	case isLogical(token):
		return l.shortCircuit(token, target.get(), plain)
	default:
		old := target.get()
		return store(l.operate(token, old, l.expr(e.Right)))
	}
}

// operate applies a binary operator to operands that have been evaluated.
func (l *lowerer) operate(token ts.Kind, a, b *ir.Instr) *ir.Instr {
	op := operators[token]
	result := l.machineOperation(op, a, b)
	if result == nil {
		result = l.valueOperation(op.onValues, l.box(a), l.box(b))
	}
	if op.negated {
		return l.not(result)
	}
	return result
}

func (l *lowerer) valueOperation(op ir.Op, a, b *ir.Instr) *ir.Instr {
	if op == ir.OpEq || op == ir.OpLooseEq {
		if a.IsConstant() {
			a, b = b, a
		}
		switch {
		case op == ir.OpEq && b.Op == ir.OpConst && !abi.IsNumber(b.Bits):
			op = ir.OpSame
		case b.IsValue(abi.Null) || b.IsValue(abi.Undefined):
			return l.Emit(ir.OpNullish, a)
		}
	}
	return l.Emit(op, a, b)
}

func (l *lowerer) prefix(e *ts.PrefixUnaryExpression) *ir.Instr {
	switch e.Operator {
	case ts.KindExclamationToken:
		return l.not(l.condition(e.Operand))
	case ts.KindPlusPlusToken, ts.KindMinusMinusToken:
		return l.update(e.Operator, e.Operand, false)
	}
	switch v := l.expr(e.Operand); {
	case e.Operator == ts.KindTildeToken && l.module.BigInts && !v.IsConstant():
		return l.Emit(ir.OpComplement, l.box(v))
	case e.Operator == ts.KindTildeToken:
		return l.operate(ts.KindCaretToken, v, ir.Number(-1))
	case e.Operator == ts.KindPlusToken && isMachineNumber(v):
		return v
	case e.Operator == ts.KindPlusToken:
		return l.toNumber(v)
	case v.Type.IsInt():
		return l.Fold(ir.OpISub, v.Type, ir.Int(v.Type, 0), v)
	case v.Type == ir.F64:
		return l.Fold(ir.OpFNeg, ir.F64, v)
	default:
		return l.Fold(ir.OpNeg, ir.Value, l.box(v))
	}
}

func (l *lowerer) toNumber(v *ir.Instr) *ir.Instr { return l.box(l.convert(l.box(v), ir.F64)) }

// update lowers ++ or --, and gives the old value or the new.
func (l *lowerer) update(token ts.Kind, operand *ts.Node, giveOld bool) *ir.Instr {
	target := l.reference(operand)
	old := target.get()
	op, step := ir.OpInc, ts.KindPlusToken
	if token == ts.KindMinusMinusToken {
		op, step = ir.OpDec, ts.KindMinusToken
	}
	var updated *ir.Instr
	if isMachineNumber(old) {
		updated = l.operate(step, old, ir.Number(1))
	} else {
		if giveOld {
			old = l.toNumeric(old)
		}
		updated = l.Emit(op, l.box(old))
	}
	if target.set(updated); giveOld {
		return old
	}
	return updated
}
