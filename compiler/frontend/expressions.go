package frontend

import (
	"math"
	"strconv"
	"strings"

	ts "github.com/microsoft/typescript-go/unwindshim"

	"unwind/compiler/ir"
)

// expr lowers an expression to whatever type it has.
func (l *lowerer) expr(node *ts.Node) *ir.Instr {
	node = unwrap(node)
	defer l.at(node)()
	if inOptionalChain(node) {
		return l.chain(ir.Undefined(), func() *ir.Instr { return l.link(node) })
	}
	switch node.Kind {
	case ts.KindIdentifier:
		return l.variable(node).get()
	case ts.KindThisKeyword:
		return l.this()
	case ts.KindMetaProperty:
		if isImportMeta(node) {
			return l.Emit(ir.OpImportMeta)
		}
		return l.read(l.fn.receiver().newTarget)
	case ts.KindPropertyAccessExpression, ts.KindElementAccessExpression, ts.KindCallExpression:
		return l.link(node)
	case ts.KindNewExpression:
		constructor := l.value(node.Expression())
		return l.invoke(ir.OpNew, describe(node.Expression()), constructor, constructor, node.Arguments())
	case ts.KindFunctionExpression, ts.KindArrowFunction:
		return l.closure(l.functions[node], naming{})
	case ts.KindClassExpression:
		return l.class(node, naming{})
	case ts.KindBinaryExpression:
		return l.binary(node.AsBinaryExpression())
	case ts.KindConditionalExpression:
		e := node.AsConditionalExpression()
		return l.choose(l.condition(e.Condition), l.lazily(e.WhenTrue), l.lazily(e.WhenFalse))
	case ts.KindPrefixUnaryExpression:
		return l.prefix(node.AsPrefixUnaryExpression())
	case ts.KindPostfixUnaryExpression:
		return l.update(node.AsPostfixUnaryExpression().Operator, node.AsPostfixUnaryExpression().Operand, true)
	case ts.KindTypeOfExpression:
		return l.typeOf(unwrap(node.Expression()))
	case ts.KindVoidExpression:
		l.discard(node.Expression())
		return ir.Undefined()
	case ts.KindDeleteExpression:
		return l.delete(unwrap(node.Expression()))
	case ts.KindAwaitExpression:
		return l.await(l.value(node.Expression()))
	case ts.KindYieldExpression:
		return l.yield(node)
	}
	return l.literal(node)
}

func (l *lowerer) lazily(node *ts.Node) func() *ir.Instr {
	return func() *ir.Instr { return l.expr(node) }
}

// discard lowers an expression, which may be absent, for its effects alone.
func (l *lowerer) discard(node *ts.Node) {
	if node == nil {
		return
	}
	node = unwrap(node)
	defer l.at(node)()
	switch {
	case node.Kind == ts.KindPostfixUnaryExpression:
		l.update(node.AsPostfixUnaryExpression().Operator, node.AsPostfixUnaryExpression().Operand, false)
	case isOperator(node, ts.KindCommaToken):
		l.discard(node.AsBinaryExpression().Left)
		l.discard(node.AsBinaryExpression().Right)
	default:
		l.expr(node)
	}
}

func (l *lowerer) literal(node *ts.Node) *ir.Instr {
	switch node.Kind {
	case ts.KindNumericLiteral:
		return l.number(node)
	case ts.KindStringLiteral, ts.KindNoSubstitutionTemplateLiteral:
		return text(node.Text())
	case ts.KindTrueKeyword, ts.KindFalseKeyword:
		if l.dialect != nil {
			return ir.Bool(node.Kind == ts.KindTrueKeyword)
		}
		return ir.Boolean(node.Kind == ts.KindTrueKeyword)
	case ts.KindNullKeyword:
		return ir.Null()
	case ts.KindBigIntLiteral:
		return l.Emit(ir.OpBigInt, ir.String(bigIntDigits(node)))
	case ts.KindRegularExpressionLiteral:
		return l.Emit(ir.OpRegExp, text(l.file.textOf(node)))
	case ts.KindArrayLiteralExpression, ts.KindObjectLiteralExpression:
		return l.compound(node)
	case ts.KindTemplateExpression:
		return l.template(node.AsTemplateExpression())
	case ts.KindTaggedTemplateExpression:
		return l.taggedTemplate(node.AsTaggedTemplateExpression())
	}
	l.refuse(node, "This expression (%s) is not supported here.", node.Kind)
	return nil
}

func (l *lowerer) number(node *ts.Node) *ir.Instr {
	if written := l.file.textOf(node); l.dialect != nil && strings.HasPrefix(written, "0x") {
		if n, err := strconv.ParseUint(written, 0, 64); err == nil && n > 1<<53 {
			return ir.Const(ir.I64, n)
		}
	}
	// The scanner has written the number in decimal. One that is too large is Infinity, with an error.
	x, _ := strconv.ParseFloat(node.Text(), 64)
	return ir.Number(x)
}

// predefined returns the global constant of the given name, or nil.
func (l *lowerer) predefined(name string) *ir.Instr {
	switch name {
	case "undefined":
		return ir.Undefined()
	case "NaN":
		return ir.Number(math.NaN())
	case "Infinity":
		return ir.Number(math.Inf(1))
	}
	return l.dialect.predefined(name)
}

func (l *lowerer) typeOf(operand *ts.Node) *ir.Instr {
	if operand.Kind == ts.KindIdentifier && l.uses[operand] == nil {
		find := func() *ir.Instr { return l.Emit(ir.OpBuiltinFind, text(operand.Text())) }
		return l.Emit(ir.OpTypeof, l.readThroughWiths(operand, find))
	}
	return l.Emit(ir.OpTypeof, l.value(operand))
}

func (l *lowerer) delete(operand *ts.Node) *ir.Instr {
	remove := func() *ir.Instr {
		object := l.objectOf(operand)
		return l.Emit(l.opAt(operand, ir.OpDelete), object, l.keyOf(operand))
	}
	switch {
	case operand.Kind == ts.KindIdentifier:
		return l.throughWiths(operand, func(object *ir.Instr) *ir.Instr {
			return l.Emit(ir.OpDeleteSloppy, object, text(operand.Text()))
		}, func() *ir.Instr { return l.deleteVariable(operand) })
	case !isAccess(operand):
		l.discard(operand)
	case operand.Expression().Kind == ts.KindSuperKeyword:
		l.this()
		l.keyOf(operand)
		l.throwError(ir.OpReferenceError, "Unsupported reference to 'super'")
	case inOptionalChain(operand):
		return l.chain(ir.Boolean(true), remove)
	default:
		return remove()
	}
	return ir.Boolean(true)
}
