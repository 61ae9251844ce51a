package frontend

import (
	"strconv"

	ts "github.com/microsoft/typescript-go/unwindshim"

	"unwind/compiler/ir"
)

func has(node *ts.Node, flags ts.ModifierFlags) bool { return node.ModifierFlags()&flags != 0 }

// isTypeWrapper reports whether a node only says something about the type of its expression.
func isTypeWrapper(node *ts.Node) bool {
	switch node.Kind {
	case ts.KindAsExpression, ts.KindSatisfiesExpression, ts.KindNonNullExpression,
		ts.KindTypeAssertionExpression, ts.KindExpressionWithTypeArguments:
		return true
	}
	return false
}

// unwrap returns the expression inside any parentheses and casts.
func unwrap(node *ts.Node) *ts.Node {
	for node.Kind == ts.KindParenthesizedExpression || isTypeWrapper(node) {
		node = node.Expression()
	}
	return node
}

// erased reports whether a statement or a class member is there for the type checker alone.
func erased(node *ts.Node) bool {
	if node.Flags&ts.NodeFlagsReparsed != 0 && node.Kind != ts.KindModuleDeclaration || has(node, ts.ModifierFlagsAmbient) {
		return true
	}
	switch node.Kind {
	case ts.KindInterfaceDeclaration, ts.KindTypeAliasDeclaration, ts.KindIndexSignature,
		ts.KindSemicolonClassElement, ts.KindNamespaceExportDeclaration:
		return true
	case ts.KindFunctionDeclaration, ts.KindMethodDeclaration, ts.KindConstructor, ts.KindGetAccessor, ts.KindSetAccessor:
		return node.Body() == nil
	case ts.KindPropertyDeclaration:
		return has(node, ts.ModifierFlagsAbstract)
	case ts.KindModuleDeclaration:
		return !ts.IsInstantiated(node)
	case ts.KindImportDeclaration:
		return node.ImportClause() != nil && node.ImportClause().IsTypeOnly()
	case ts.KindImportEqualsDeclaration, ts.KindExportDeclaration:
		return node.IsTypeOnly()
	}
	return false
}

// present returns the nodes that are not erased.
func present(nodes []*ts.Node) []*ts.Node {
	kept := make([]*ts.Node, 0, len(nodes))
	for _, node := range nodes {
		if !erased(node) {
			kept = append(kept, node)
		}
	}
	return kept
}

// parametersOf returns a function's parameters, without the one that gives `this` a type.
func parametersOf(node *ts.Node) []*ts.Node {
	params := node.Parameters()
	if len(params) > 0 && params[0].Name().Kind == ts.KindIdentifier && params[0].Name().Text() == "this" {
		return params[1:]
	}
	return params
}

func isRest(param *ts.Node) bool { return param.AsParameterDeclaration().DotDotDotToken != nil }

func declarationsOf(list *ts.Node) []*ts.Node {
	return list.AsVariableDeclarationList().Declarations.Nodes
}

// boundNames returns the identifiers that a name or a binding pattern declares.
func boundNames(name *ts.Node) []*ts.Node {
	if name == nil {
		return nil
	}
	if name.Kind == ts.KindIdentifier {
		return []*ts.Node{name}
	}
	var names []*ts.Node
	for _, element := range name.Elements() {
		if element.Kind == ts.KindBindingElement {
			names = append(names, boundNames(element.Name())...)
		}
	}
	return names
}

func isPattern(node *ts.Node) bool {
	return isArrayPattern(node) || node.Kind == ts.KindObjectBindingPattern || node.Kind == ts.KindObjectLiteralExpression
}

func isArrayPattern(node *ts.Node) bool {
	return node.Kind == ts.KindArrayBindingPattern || node.Kind == ts.KindArrayLiteralExpression
}

func isAccess(node *ts.Node) bool {
	return node.Kind == ts.KindPropertyAccessExpression || node.Kind == ts.KindElementAccessExpression
}

func inOptionalChain(node *ts.Node) bool { return node.Flags&ts.NodeFlagsOptionalChain != 0 }

func isOperator(node *ts.Node, operator ts.Kind) bool {
	return node.Kind == ts.KindBinaryExpression && node.AsBinaryExpression().OperatorToken.Kind == operator
}

func isAssignment(operator ts.Kind) bool {
	return operator >= ts.KindFirstAssignment && operator <= ts.KindLastAssignment
}

func isStringLiteral(node *ts.Node) bool {
	return node.Kind == ts.KindStringLiteral || node.Kind == ts.KindNoSubstitutionTemplateLiteral
}

// isAnonymous reports whether an expression is a function or class that takes its name from where it goes.
func isAnonymous(node *ts.Node) bool {
	node = unwrap(node)
	return node.Kind == ts.KindArrowFunction ||
		(node.Kind == ts.KindFunctionExpression || node.Kind == ts.KindClassExpression) && node.Name() == nil
}

// staticKey returns the name in a.b or a["b"].
func staticKey(access *ts.Node) (string, bool) {
	if access.Kind == ts.KindPropertyAccessExpression {
		return access.Name().Text(), true
	}
	if key := access.AsElementAccessExpression().ArgumentExpression; isStringLiteral(key) {
		return key.Text(), true
	}
	return "", false
}

// text returns a string constant, with any surrogate pair in its one proper form.
func text(s string) *ir.Instr { return ir.String(ir.WTF8(ir.UTF16(s))) }

// isPlainKey reports whether a key is a constant name, and no array index.
func isPlainKey(key *ir.Instr) bool {
	_, err := strconv.ParseUint(key.Text, 10, 64)
	return key.Op == ir.OpString && err != nil
}

// describe returns an expression as an error message quotes it, which is how V8 does.
func describe(node *ts.Node) string {
	const longest = 12
	suffix := ""
	for range longest {
		switch node = unwrap(node); node.Kind {
		case ts.KindIdentifier, ts.KindNumericLiteral, ts.KindRegularExpressionLiteral:
			return node.Text() + suffix
		case ts.KindStringLiteral:
			return `"` + node.Text() + `"` + suffix
		case ts.KindThisKeyword:
			return "this" + suffix
		case ts.KindNullKeyword:
			return "null" + suffix
		case ts.KindCallExpression:
			suffix = "(...)" + suffix
		case ts.KindPropertyAccessExpression, ts.KindElementAccessExpression:
			suffix = describeKey(node) + suffix
		default:
			return "(intermediate value)" + suffix
		}
		node = node.Expression()
	}
	return "(intermediate value)" + suffix
}

func describeKey(access *ts.Node) string {
	optional := access.QuestionDotToken() != nil
	if key, ok := staticKey(access); ok && optional {
		return "?." + key
	} else if ok {
		return "." + key
	}
	key := "[" + describe(access.AsElementAccessExpression().ArgumentExpression) + "]"
	if optional {
		return "?." + key
	}
	return key
}
