package frontend

import (
	"fmt"
	"strings"

	ts "github.com/microsoft/typescript-go/unwindshim"
)

// MaxNesting is, by default, how deeply brackets may nest, and how deeply the forms that need none.
const MaxNesting = 500

func (f *sourceFile) tooDeep(offset int) Diagnostic {
	return Diagnostic{
		File: f.Name, Pos: f.span(offset, offset+1), Limit: true,
		Message: fmt.Sprintf("The source passes the nesting limit: it is nested more than %d deep.", f.MaxNesting),
	}
}

// deepBracket returns the offset of the first bracket past the limit, or -1. It runs before the
// parser, for which deep brackets cost seconds and hundreds of megabytes.
func deepBracket(text string, limit int) int {
	var open []byte // '`' for the text of a template, and otherwise the bracket
	for n := 0; n < len(text); n++ {
		c, inTemplate := text[n], len(open) > 0 && open[len(open)-1] == '`'
		switch {
		case c == '\\':
			n++
		case inTemplate && c == '`':
			open = open[:len(open)-1]
		case inTemplate && (c != '{' || text[n-1] != '$'):
		case c == '"' || c == '\'':
			n = endOfString(text, n)
		case strings.HasPrefix(text[n:], "//"):
			n = endOf(text, n, "\n")
		case strings.HasPrefix(text[n:], "/*"):
			n = endOf(text, n+2, "*/")
		case c == '/' && expectsOperand(text[:n]):
			n = endOfPattern(text, n)
		case c == '(' || c == '[' || c == '{' || c == '`':
			if open = append(open, c); len(open) > limit {
				return n
			}
		case (c == ')' || c == ']' || c == '}') && len(open) > 0:
			open = open[:len(open)-1]
		}
	}
	return -1
}

// endOf returns the offset of the last byte of the next closing, or the end of the text.
func endOf(text string, from int, closing string) int {
	if n := strings.Index(text[from:], closing); n >= 0 {
		return from + n + len(closing) - 1
	}
	return len(text)
}

func endOfString(text string, start int) int {
	n := start + 1
	for ; n < len(text) && text[n] != text[start] && text[n] != '\n'; n++ {
		if text[n] == '\\' {
			n++
		}
	}
	return n
}

// expectsOperand guesses from the text before a slash that it opens a regular expression.
func expectsOperand(before string) bool {
	before = strings.TrimRight(before, " \t\n")
	if strings.HasSuffix(before, "++") || strings.HasSuffix(before, "--") {
		return false
	}
	return before == "" || strings.IndexByte("(,=:[!&|?{};+-*%<>~^", before[len(before)-1]) >= 0 || strings.HasSuffix(before, "return")
}

func endOfPattern(text string, start int) int {
	n, inClass := start+1, false
	for ; n < len(text) && (inClass || text[n] != '/') && text[n] != '\n'; n++ {
		switch text[n] {
		case '\\':
			n++
		case '[', ']':
			inClass = text[n] == '['
		}
	}
	return n
}

// deepNode returns the first node past the limit among the forms that nest without brackets. A
// chain such as a + b + c, a.b().c() or else if reads as flat, and does not count.
func deepNode(node *ts.Node, room int) (found *ts.Node) {
	if room < 0 {
		return node
	}
	node.ForEachChild(func(child *ts.Node) bool {
		if nestsIn(child, node) {
			found = deepNode(child, room-1)
		} else {
			found = deepNode(child, room)
		}
		return found != nil
	})
	return found
}

func nestsIn(child, parent *ts.Node) bool {
	switch child.Kind {
	case ts.KindBlock, ts.KindParenthesizedExpression, ts.KindArrayLiteralExpression, ts.KindObjectLiteralExpression:
		return false // deepBracket has counted it
	}
	switch parent.Kind {
	case ts.KindPrefixUnaryExpression, ts.KindTypeOfExpression, ts.KindVoidExpression, ts.KindDeleteExpression,
		ts.KindAwaitExpression, ts.KindYieldExpression, ts.KindNewExpression, ts.KindArrowFunction,
		ts.KindConditionalExpression, ts.KindLabeledStatement, ts.KindWhileStatement, ts.KindDoStatement, ts.KindWithStatement,
		ts.KindForStatement, ts.KindForInStatement, ts.KindForOfStatement, ts.KindTypeReference,
		ts.KindTypeOperator, ts.KindFunctionType, ts.KindArrayType, ts.KindConditionalType, ts.KindModuleDeclaration:
		return true
	case ts.KindIfStatement:
		return child == parent.AsIfStatement().ThenStatement
	case ts.KindBinaryExpression:
		return child == parent.AsBinaryExpression().Right
	}
	return false
}
