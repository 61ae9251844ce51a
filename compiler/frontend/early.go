package frontend

import (
	"sort"
	"strings"

	ts "github.com/microsoft/typescript-go/unwindshim"
)

// The early errors that come from TypeScript's checker are sorted here from what is only about
// types, and those that it gets wrong or lacks are found here.

// span is a range of bytes.
type span struct{ start, end int }

// erasedSpans appends, in order, the parts of a tree that are there for the type checker alone.
func erasedSpans(node *ts.Node, spans []span) []span {
	if isOnlyForTypes(node) {
		return append(spans, span{node.Pos(), node.End()})
	}
	node.ForEachChild(func(child *ts.Node) bool {
		spans = erasedSpans(child, spans)
		return false
	})
	return spans
}

func isOnlyForTypes(node *ts.Node) bool {
	switch node.Kind {
	case ts.KindTypeParameter:
		return true
	case ts.KindHeritageClause:
		return node.AsHeritageClause().Token != ts.KindExtendsKeyword
	case ts.KindImportSpecifier, ts.KindExportSpecifier:
		return node.IsTypeOnly()
	case ts.KindExpressionWithTypeArguments, ts.KindNullKeyword, ts.KindSemicolonClassElement:
		return false
	case ts.KindMethodDeclaration, ts.KindGetAccessor, ts.KindSetAccessor:
		// Only a class has overloads. In an object literal, a method without a body is an error.
		return erased(node) && node.Parent.Kind != ts.KindObjectLiteralExpression
	}
	return erased(node) || ts.IsType(node)
}

// splitEarlyErrors moves those of the checker's early errors that lie in a type to the type errors.
func splitEarlyErrors(file *sourceFile, early, typeErrors []ts.Message) (refusals, warnings []ts.Message) {
	if len(early) == 0 || file.JavaScript {
		return early, typeErrors
	}
	spans := erasedSpans(file.tree.AsNode(), nil)
	for _, message := range early {
		n := sort.Search(len(spans), func(n int) bool { return spans[n].end > message.Start })
		if n < len(spans) && spans[n].start <= message.Start {
			typeErrors = append(typeErrors, message)
		} else {
			refusals = append(refusals, message)
		}
	}
	return refusals, typeErrors
}

// checkLabel refuses a label inside a statement that has it already. A function or a class's static
// block starts afresh.
func (r *resolver) checkLabel(node *ts.Node) {
	label := node.Label()
	r.checkName(label)
	for outer := node.Parent; outer != nil && !ts.HasOwnLabels(outer); outer = outer.Parent {
		if outer.Kind == ts.KindLabeledStatement && outer.Label().Text() == label.Text() {
			r.refuse(label, "The label '%s' is already in use here.", label.Text())
			return
		}
	}
}

// checkSpelling refuses what the tree allows and the grammar does not, because of how it is written.
func (r *resolver) checkSpelling(node *ts.Node) {
	switch node.Kind {
	case ts.KindThrowStatement:
		if thrown := node.Expression(); thrown.Pos() == thrown.End() {
			r.refuse(node, "'throw' needs its value on the same line.")
		}
	case ts.KindMetaProperty:
		if r.file.textOf(node.Name()) != node.Name().Text() {
			r.refuse(node.Name(), "'%s' cannot be written with an escape here.", node.Name().Text())
		}
	case ts.KindBinaryExpression:
		operator := node.AsBinaryExpression().OperatorToken
		if operator.Kind == ts.KindLessThanToken && strings.HasPrefix(r.file.Text[operator.End():], "!--") {
			r.refuse(operator, "'<!--' would start an HTML comment, which only a script can have, at the start of a line.")
		}
	}
}

// checkJavaScript refuses the forms of TypeScript that its parser lets through in a JavaScript file.
func (r *resolver) checkJavaScript(node *ts.Node) bool {
	isThis := node.Kind == ts.KindParameter && node.Name().Kind == ts.KindIdentifier && node.Name().Text() == "this"
	isAssertion := node.Kind == ts.KindExclamationToken
	if isThis || isAssertion || node.Kind == ts.KindNamespaceExportDeclaration {
		r.refuse(node, "'%s' is TypeScript here, and this file is JavaScript.", r.file.textOf(node))
	}
	return node.ForEachChild(r.checkJavaScript)
}
