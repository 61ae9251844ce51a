package frontend

import (
	"fmt"
	"slices"
	"strings"

	ts "github.com/microsoft/typescript-go/unwindshim"

	"unwind/compiler/frontend/pattern"
)

// unsupportedSyntax names the forms that are outside the language.
var unsupportedSyntax = map[ts.Kind]string{
	ts.KindExternalModuleReference: "'import ... = require()'",
	ts.KindJsxElement:              "JSX",
	ts.KindJsxSelfClosingElement:   "JSX",
	ts.KindJsxFragment:             "JSX",
}

func (r *resolver) unsupported(node *ts.Node, feature string) {
	r.refuse(node, "%s is not supported.", feature)
}

// warn notes a mention of something that the runtime refuses.
func (r *resolver) warn(node *ts.Node, feature string) {
	d := r.file.errorAt(node, "%s is not supported. The run is refused if it comes to use it.", feature)
	d.Warning = true
	r.warnings = append(r.warnings, d)
}

// allowed refuses a node that is outside the language or is an early error that TypeScript's own
// checks leave to us. It reports whether the walk may go into the node.
func (r *resolver) allowed(node *ts.Node) bool {
	before := len(r.errors)
	if feature, found := unsupportedSyntax[node.Kind]; found {
		r.unsupported(node, feature)
	}
	if decorators := node.Decorators(); len(decorators) > 0 {
		r.unsupported(decorators[0], "A decorator")
	}
	if r.file.Script {
		r.checkScriptStatement(node)
	}
	r.checkStatement(node)
	r.checkExpression(node)
	r.checkMember(node)
	r.checkSpelling(node)
	return len(r.errors) == before
}

// reservedWords cannot be names in strict code.
var reservedWords = []string{"implements", "interface", "let", "package", "private", "protected", "public", "static", "yield"}

func (r *resolver) checkName(name *ts.Node) {
	generator, awaits := r.fn.generator, r.fn.async || r.fn.kind == fnInitializer
	if owner := name.Parent; owner.Kind == ts.KindFunctionExpression { // its name is inside it
		generator, awaits = owner.BodyData().AsteriskToken != nil, has(owner, ts.ModifierFlagsAsync)
	}
	word := name.Text()
	reserved := slices.Contains(reservedWords, word) && !r.file.isSloppy(name)
	if reserved || word == "yield" && generator || word == "await" && (awaits || !r.file.Script) {
		r.refuse(name, "'%s' is a reserved word, and cannot be a name here.", word)
	}
}

func (r *resolver) checkStatement(node *ts.Node) {
	switch node.Kind {
	case ts.KindReturnStatement:
		if r.fn.kind == fnModule && !r.file.Script || r.fn.kind == fnInitializer {
			r.refuse(node, "'return' is only allowed in a function.")
		}
	case ts.KindFunctionDeclaration, ts.KindClassDeclaration, ts.KindEnumDeclaration:
		isExcused := r.file.isSloppyFunction(node) && standsAlone(node)
		if !isListed(node) && !isExcused {
			r.refuse(node, "A declaration is only allowed at the top level or in a block.")
		}
	case ts.KindVariableDeclarationList:
		r.checkDeclarations(node)
	case ts.KindForInStatement, ts.KindForOfStatement:
		if head := node.Initializer(); head.Kind != ts.KindVariableDeclarationList {
			r.checkTarget(head, true)
		}
		if node.AsForInOrOfStatement().AwaitModifier != nil {
			r.checkAwait(node, "'for await'")
		} else if node.Kind == ts.KindForOfStatement && r.file.textOf(node.Initializer()) == "async" {
			r.refuse(node.Initializer(), "'for (async of' is not allowed, as it could start an arrow function.")
		}
	case ts.KindLabeledStatement:
		r.checkLabel(node)
	case ts.KindExportDeclaration:
		r.checkExport(node)
	case ts.KindExportAssignment:
		if node.AsExportAssignment().IsExportEquals {
			r.unsupported(node, "'export ='")
		}
	}
}

// isListed reports whether a statement is one of a list, and not the body of another.
func isListed(statement *ts.Node) bool {
	switch statement.Parent.Kind {
	case ts.KindSourceFile, ts.KindBlock, ts.KindModuleBlock, ts.KindCaseClause, ts.KindDefaultClause:
		return true
	}
	return false
}

// standsAlone reports whether a statement is the body of an `if`, or is in a list but for its labels.
func standsAlone(statement *ts.Node) bool {
	labelled := statement
	for labelled.Parent.Kind == ts.KindLabeledStatement {
		labelled = labelled.Parent
	}
	return statement.Parent.Kind == ts.KindIfStatement || isListed(labelled)
}

func (r *resolver) checkDeclarations(list *ts.Node) {
	if isAwaitUsing(list) {
		r.checkAwait(list, "'await using'")
	}
	statement := list.Parent
	switch {
	case statement.Kind != ts.KindVariableStatement || isVar(list):
	case !isListed(statement):
		r.refuse(list, "A declaration is only allowed at the top level or in a block.")
	case isUsing(list) && r.scope.jumpedIn:
		r.refuse(list, "A 'using' declaration in a switch needs a block around it.")
	}
}

// checkAwait also notes that the top level is async.
func (r *resolver) checkAwait(node *ts.Node, form string) {
	if r.fn.kind == fnModule && !r.file.Script {
		r.fn.async = true
	} else if !r.fn.async {
		r.refuse(node, "%s is only allowed in an async function or at the top level of a module.", form)
	}
}

func (r *resolver) checkExpression(node *ts.Node) {
	switch node.Kind {
	case ts.KindRegularExpressionLiteral:
		if fault := pattern.Check(r.file.textOf(node)); fault != "" {
			r.refuse(node, "%s.", fault)
		}
	case ts.KindBigIntLiteral:
		r.module.BigInts = true
	case ts.KindAwaitExpression:
		r.checkAwait(node, "'await'")
	case ts.KindYieldExpression:
		if !r.fn.generator {
			r.refuse(node, "'yield' is only allowed in a generator.")
		}
	case ts.KindMetaProperty:
		r.checkMetaProperty(node)
	case ts.KindImportKeyword:
		r.checkImportCall(node)
	case ts.KindBinaryExpression:
		if e := node.AsBinaryExpression(); isAssignment(e.OperatorToken.Kind) {
			r.checkTarget(e.Left, e.OperatorToken.Kind == ts.KindEqualsToken)
		}
	case ts.KindPostfixUnaryExpression:
		r.checkTarget(node.AsPostfixUnaryExpression().Operand, false)
	case ts.KindPrefixUnaryExpression:
		if e := node.AsPrefixUnaryExpression(); e.Operator == ts.KindPlusPlusToken || e.Operator == ts.KindMinusMinusToken {
			r.checkTarget(e.Operand, false)
		}
	case ts.KindDeleteExpression:
		if unwrap(node.Expression()).Kind == ts.KindIdentifier && !r.file.isSloppy(node) {
			r.refuse(node, "A variable cannot be deleted.")
		}
	case ts.KindIdentifier:
		r.checkName(node)
	case ts.KindClassExpression, ts.KindFunctionExpression:
		if node.Name() != nil {
			r.checkName(node.Name())
		}
	case ts.KindPropertyAccessExpression, ts.KindElementAccessExpression:
		if r.dialect == nil {
			r.checkAccess(node)
		}
	}
}

func isImportMeta(node *ts.Node) bool {
	return node.AsMetaProperty().KeywordToken == ts.KindImportKeyword
}

func (r *resolver) checkMetaProperty(node *ts.Node) {
	switch {
	case !isImportMeta(node) && r.fn.receiver().kind == fnModule && !r.file.Script:
		r.refuse(node, "'new.target' is only allowed in a function.")
	case isImportMeta(node) && node.Name().Text() != "meta":
		r.refuse(node, "'import.%s' is not part of JavaScript.", node.Name().Text())
	case isImportMeta(node) && r.file.Script:
		r.refuse(node, "'import.meta' is only allowed in a module.")
	}
}

func (r *resolver) checkImportCall(keyword *ts.Node) {
	call := keyword.Parent
	if call.Kind != ts.KindCallExpression || call.Expression() != keyword || inOptionalChain(call) {
		r.refuse(keyword, "'import' must be called here.")
		return
	}
	args := call.Arguments()
	if len(args) == 0 || len(args) > 2 || hasSpread(args) {
		r.refuse(call, "import() takes one or two arguments, and no spread.")
	} else {
		r.warnOfModule(call)
	}
}

// warnOfModule warns of an import() or a require() that names a module which the runtime lacks.
func (r *resolver) warnOfModule(call *ts.Node) {
	if args := call.Arguments(); len(args) > 0 && isStringLiteral(args[0]) && !isNodeModule(args[0].Text()) {
		r.warn(call, fmt.Sprintf("%s(%q)", r.file.textOf(call.Expression()), args[0].Text()))
	}
}

func (r *resolver) checkMember(node *ts.Node) {
	switch node.Kind {
	case ts.KindObjectLiteralExpression:
		setters := slices.DeleteFunc(slices.Clone(node.Properties()), func(p *ts.Node) bool { return !setsPrototype(p) })
		if len(setters) > 1 && !ts.IsAssignmentTarget(node) {
			r.refuse(setters[1].Name(), "An object literal can set '__proto__' only once.")
		}
	case ts.KindPropertyDeclaration, ts.KindMethodDeclaration, ts.KindGetAccessor, ts.KindSetAccessor:
		if has(node, ts.ModifierFlagsAccessor) {
			r.unsupported(node, "An 'accessor' field")
		}
		isConstructor := node.Name().Kind != ts.KindComputedPropertyName && node.Name().Text() == "constructor"
		isStaticMethod := isStatic(node) && node.Kind != ts.KindPropertyDeclaration
		if isConstructor && !isStaticMethod && node.Parent.Kind != ts.KindObjectLiteralExpression {
			r.refuse(node.Name(), "A constructor cannot be a field, an accessor or a generator.")
		}
		if isStatic(node) && node.Name().Kind != ts.KindComputedPropertyName && node.Name().Text() == "prototype" {
			r.refuse(node.Name(), "A class cannot have a static member named 'prototype'.")
		}
	}
}

// checkTarget refuses what cannot be assigned to.
func (r *resolver) checkTarget(node *ts.Node, patterns bool) {
	if patterns && isPattern(node) {
		for _, element := range elementsOf(node) {
			if element.invalid != nil {
				r.refuse(element.invalid, "This cannot be part of a destructuring assignment.")
			} else if element.target != nil {
				r.checkTarget(element.target, true)
			}
		}
	} else if target := unwrap(node); target.Kind != ts.KindIdentifier && (!isAccess(target) || inOptionalChain(target)) {
		r.refuse(node, "Only a variable or a property can be assigned to.")
	} else if target.Kind == ts.KindIdentifier && !r.file.isSloppy(target) && (target.Text() == "eval" || target.Text() == "arguments") {
		r.refuse(node, "Strict code cannot assign to '%s'.", target.Text())
	}
}

// checkGlobal warns of a name that nothing declares, if Node has it and we do not.
func (r *resolver) checkGlobal(node *ts.Node) {
	name, parent := node.Text(), node.Parent
	called := (parent.Kind == ts.KindCallExpression || parent.Kind == ts.KindNewExpression) && parent.Expression() == node
	switch {
	case node.Kind == ts.KindPrivateIdentifier:
		r.refuse(node, "The private name '%s' is not declared in an enclosing class.", name)
	case r.dialect != nil:
	case name == "eval" || name == "Function" && called || r.missing[name]:
		r.warn(node, name)
	}
}

func (r *resolver) checkAccess(node *ts.Node) {
	key, known := staticKey(node)
	if !known {
		return
	}
	object := unwrap(node.Expression())
	if object.Kind == ts.KindSuperKeyword && node.Kind == ts.KindPropertyAccessExpression && isPrivate(node) {
		r.refuse(node, "A private member cannot be reached through 'super'.")
	}
	if path := r.builtinPath(object) + "." + key; r.missing[strings.TrimPrefix(path, "globalThis.")] {
		r.warn(node, strings.TrimPrefix(path, "globalThis."))
	}
}

// builtinPath returns the dotted name of the built-in in which a property of the expression is
// looked up, where the source shows it.
func (r *resolver) builtinPath(node *ts.Node) string {
	const longest = 3
	suffix := ""
	for range longest {
		switch node = unwrap(node); {
		case node.Kind == ts.KindIdentifier && r.scope.lookup(node.Text()) == nil:
			return node.Text() + suffix
		case suffix == "" && (isStringLiteral(node) || node.Kind == ts.KindTemplateExpression):
			return "String.prototype"
		case suffix == "" && node.Kind == ts.KindArrayLiteralExpression:
			return "Array.prototype"
		case suffix == "" && node.Kind == ts.KindNumericLiteral:
			return "Number.prototype"
		case node.Kind != ts.KindPropertyAccessExpression:
			return ""
		}
		suffix, node = "."+node.Name().Text()+suffix, node.Expression()
	}
	return ""
}
