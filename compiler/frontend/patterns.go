package frontend

import (
	ts "github.com/microsoft/typescript-go/unwindshim"

	"unwind/compiler/ir"
)

// element is one part of a pattern, whether it declares or assigns. An elision has no target.
type element struct {
	key, target, init *ts.Node
	rest              bool
	invalid           *ts.Node // what makes a literal no pattern
}

func elementsOf(pattern *ts.Node) []element {
	var nodes *ts.NodeList
	if pattern.Kind == ts.KindObjectLiteralExpression {
		nodes = pattern.PropertyList()
	} else {
		nodes = pattern.ElementList()
	}
	elements := make([]element, len(nodes.Nodes))
	for n, node := range nodes.Nodes {
		e := elementOf(node)
		if e.key == nil && !e.rest && !isArrayPattern(pattern) {
			e.key = e.target
		}
		if e.rest && (n < len(elements)-1 || nodes.HasTrailingComma() || isPattern(e.target) && !isArrayPattern(pattern)) {
			e.invalid = node
		}
		elements[n] = e
	}
	return elements
}

func elementOf(node *ts.Node) element {
	switch node.Kind {
	case ts.KindOmittedExpression:
		return element{}
	case ts.KindBindingElement:
		return element{key: node.PropertyName(), target: node.Name(), init: node.Initializer(), rest: node.AsBindingElement().DotDotDotToken != nil}
	case ts.KindSpreadElement, ts.KindSpreadAssignment:
		return element{target: node.Expression(), rest: true}
	case ts.KindShorthandPropertyAssignment:
		return element{target: node.Name(), init: node.AsShorthandPropertyAssignment().ObjectAssignmentInitializer}
	case ts.KindPropertyAssignment:
		e := elementOf(node.Initializer())
		e.key = node.Name()
		return e
	case ts.KindMethodDeclaration, ts.KindGetAccessor, ts.KindSetAccessor:
		return element{invalid: node}
	}
	if isOperator(node, ts.KindEqualsToken) {
		return element{target: node.AsBinaryExpression().Left, init: node.AsBinaryExpression().Right}
	}
	return element{target: node}
}

// bind gives a value to a name, a property or a pattern, which it declares or assigns.
func (l *lowerer) bind(target *ts.Node, value *ir.Instr, declares bool) {
	l.bindElement(element{target: target}, declares, func() *ir.Instr { return value })
}

// bindElement keeps JavaScript's order: the target, the value, and then the default.
func (l *lowerer) bindElement(e element, declares bool, fetch func() *ir.Instr) {
	defer l.at(e.target)()
	var set func(*ir.Instr)
	switch {
	case isPattern(e.target):
		set = func(value *ir.Instr) { l.destructure(e.target, value, "object", declares) }
	case declares && l.withs[e.target] == nil:
		set = func(value *ir.Instr) { l.write(l.uses[e.target].binding, value) }
	default:
		set = l.reference(e.target).set
	}
	value := fetch()
	if e.init == nil {
		set(value)
		return
	}
	set(l.choose(l.Emit(ir.OpSame, value, ir.Undefined()),
		func() *ir.Instr { return l.named(e.init, nameOf(e.target)) }, func() *ir.Instr { return value }))
}

func (l *lowerer) destructure(pattern *ts.Node, source *ir.Instr, written string, declares bool) {
	defer l.at(pattern)()
	if !isArrayPattern(pattern) {
		l.destructureObject(elementsOf(pattern), source, declares)
		return
	}
	l.iterate(source, written, func(iterator *ir.Instr) {
		for _, e := range elementsOf(pattern) {
			switch {
			case e.target == nil:
				l.Emit(ir.OpIterSkip, iterator)
			case e.rest:
				l.bindElement(e, declares, func() *ir.Instr { return l.Emit(ir.OpIterRest, iterator) })
			default:
				l.bindElement(e, declares, func() *ir.Instr { return l.Emit(ir.OpIterTake, iterator) })
			}
		}
	})
}

func (l *lowerer) destructureObject(elements []element, source *ir.Instr, declares bool) {
	// Where the first thing to happen is a plain read, that read does the check.
	if len(elements) == 0 || !declares || elements[0].rest || elements[0].key.Kind == ts.KindComputedPropertyName {
		l.Emit(ir.OpCheckObject, source)
	}
	var keys []*ir.Instr
	for _, e := range elements {
		if e.rest {
			l.bindElement(e, declares, func() *ir.Instr { return l.Emit(ir.OpObjectRest, source, l.Emit(ir.OpArray, keys...)) })
			break
		}
		key := l.key(e.key)
		keys = append(keys, key)
		l.bindElement(e, declares, l.property(source, key).get)
	}
}
