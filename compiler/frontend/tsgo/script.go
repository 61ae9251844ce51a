package tsgo

import (
	"bytes"
	"strings"

	"github.com/microsoft/typescript-go/internal/ast"
	"github.com/microsoft/typescript-go/internal/astnav"
)

// The codes of the messages about old forms of numbers and escapes.
const (
	octalLiteral  = 1121
	octalEscape   = 1487
	decimalEscape = 1488
	leadingZero   = 1489
)

// IsOnlyForStrictCode reports whether a message is about something that sloppy code may do.
func IsOnlyForStrictCode(file *SourceFile, m Message) bool {
	switch m.Code {
	case 1100, 1101, 1102, 1214, 1215, octalLiteral, leadingZero: // eval and arguments, with, delete, reserved words
		return true
	case octalEscape, decimalEscape: // which no template may have
		return astnav.GetTokenAtPosition(file, m.Start).Kind == KindStringLiteral
	case 1189: // for (var name = 0 in object)
		name := astnav.GetTokenAtPosition(file, m.Start)
		return name.Kind == KindIdentifier && name.Parent.Parent.Flags&NodeFlagsBlockScoped == 0
	}
	return false
}

// HasModuleSyntax reports whether a file has an import, an export or import.meta.
func HasModuleSyntax(file *SourceFile) bool { return file.ExternalModuleIndicator != file.AsNode() }

// findHTMLComments finds the lines that start with <!-- or -->, which in a script are comments.
func (r *respelling) findHTMLComments(messages []Message) {
	for _, m := range messages {
		start := bytes.LastIndexByte(r.text[:min(m.Start, len(r.text))], '\n') + 1
		line := strings.TrimLeft(r.original[start:], " \t")
		if strings.HasPrefix(line, "<!--") || strings.HasPrefix(line, "-->") {
			copy(r.text[len(r.text)-len(line):], "//")
		}
	}
}

// findLetAsName finds each `let` that the parser has taken for a keyword where no declaration can be:
// alone at the start of a loop, or as the body of a statement, with a line break after it.
func (r *respelling) findLetAsName(node *Node) bool {
	if node.Kind == KindVariableDeclarationList && node.Flags&NodeFlagsBlockScoped == ast.NodeFlagsLet {
		start := Start(r.original, node)
		end := start + len("let")
		next := skipTrivia(r.original, end)
		isBody := node.Parent.Kind == KindVariableStatement && !node.Parent.Parent.CanHaveStatements()
		endsLine := strings.Contains(r.original[end:next], "\n") && !strings.HasPrefix(r.original[next:], "[")
		declaresNothing := len(node.AsVariableDeclarationList().Declarations.Nodes) == 0
		if isBody && endsLine || declaresNothing && node.Parent.Kind != KindForOfStatement {
			r.replace(start, "let", "Let")
		}
	}
	return node.ForEachChild(r.findLetAsName)
}

// Next returns the offset of the first token at or after an offset.
func Next(text string, offset int) int { return skipTrivia(text, offset) }

// IsTypeSyntax reports whether a node is a type, or a word or a mark that only TypeScript has.
func IsTypeSyntax(node *Node) bool {
	switch node.Kind {
	case ast.KindPublicKeyword, ast.KindPrivateKeyword, ast.KindProtectedKeyword, ast.KindReadonlyKeyword,
		ast.KindOverrideKeyword, ast.KindAbstractKeyword, KindTypeParameter, KindExclamationToken:
		return true
	case ast.KindQuestionToken:
		return node.Parent.Kind != KindConditionalExpression
	case KindHeritageClause:
		return node.AsHeritageClause().Token != KindExtendsKeyword
	case KindExpressionWithTypeArguments, KindNullKeyword:
		return false
	}
	return IsType(node)
}

// TypesOf returns a node's type parameters, its type arguments and its annotation. Each may be nil.
func TypesOf(node *Node) (parameters, arguments *NodeList, annotation *Node) {
	switch node.Kind {
	case KindCallExpression, KindNewExpression, KindTaggedTemplateExpression, KindExpressionWithTypeArguments:
		return nil, node.TypeArgumentList(), nil
	case KindClassDeclaration, KindClassExpression:
		return node.TypeParameterList(), nil, nil
	case KindVariableDeclaration, KindParameter, KindPropertyDeclaration:
		return nil, nil, node.Type()
	}
	if data := node.FunctionLikeData(); data != nil {
		return data.TypeParameters, nil, data.Type
	}
	return nil, nil, nil
}
