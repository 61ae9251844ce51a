package frontend

import (
	"strings"
	"unicode/utf8"

	ts "github.com/microsoft/typescript-go/unwindshim"

	"unwind/compiler/ir"
)

// A function's text, as toString gives it, is that of the JavaScript that Node runs. For TypeScript
// that is the source with blanks in place of the types, so that no position moves.

// textRange returns where a function's text is, in UTF-16 code units.
func (f *sourceFile) textRange(fn *function) ir.Range {
	node := fn.node
	if fn.class != nil {
		node = fn.class.node
	}
	start := ts.Start(f.Text, node)
	for _, modifier := range node.ModifierNodes() {
		if f.textOf(modifier) != "async" {
			start = ts.Next(f.Text, modifier.End())
		}
	}
	return ir.Range{Start: f.units[start], End: f.units[node.End()]}
}

type stripper struct {
	*sourceFile
	blanked []byte
}

func stripTypes(f *sourceFile) string {
	s := stripper{f, []byte(f.Text)}
	f.tree.AsNode().ForEachChild(s.visit)
	return string(s.blanked)
}

// blanks has, by the length of a character in UTF-8, what takes its place.
var blanks = [...]string{1: " ", 2: "\u00A0", 3: "\u2002", 4: " \uFEFF"}

func (s stripper) blank(start, end int) {
	for offset, r := range s.Text[start:end] {
		if r != '\n' {
			copy(s.blanked[start+offset:], blanks[utf8.RuneLen(r)])
		}
	}
}

func (s stripper) blankNode(node *ts.Node) { s.blank(ts.Start(s.Text, node), node.End()) }

// after returns the end of the one-character token that comes next.
func (s stripper) after(offset int) int { return ts.Next(s.Text, offset) + 1 }

// blankAngles blanks a list of type parameters or type arguments with its brackets.
func (s stripper) blankAngles(list *ts.NodeList) {
	if list != nil {
		s.blank(list.Pos()-1, s.after(list.End()))
	}
}

// separate puts a semicolon at the start of what is blanked, if the next line could continue the last.
func (s stripper) separate(start, end int, continuations string) {
	next := ts.Next(s.Text, end)
	if next < len(s.Text) && strings.Contains(s.Text[end:next], "\n") && strings.IndexByte(continuations, s.Text[next]) >= 0 {
		s.blanked[start] = ';'
	}
}

func (s stripper) visit(node *ts.Node) bool {
	start := ts.Start(s.Text, node)
	switch {
	case node.Kind == ts.KindSemicolonClassElement || node.Flags&ts.NodeFlagsReparsed != 0:
		return false
	case erased(node):
		s.blankNode(node)
		if ts.IsStatement(node) && node.Pos() > 0 && s.Text[node.Pos()-1] != ';' {
			s.separate(start, node.End(), "([`+-/")
		}
		return false
	case ts.IsTypeSyntax(node):
		s.blankNode(node)
		return false
	case node.Kind == ts.KindParameter && s.textOf(node.Name()) == "this":
		s.blankNode(node)
		if end := s.after(node.End()); s.Text[end-1] == ',' {
			s.blank(node.End(), end)
		}
		return false
	}
	node.ForEachChild(s.visit)
	s.blankAround(node, start)
	return false
}

// blankAround blanks the punctuation and the words that a node has for the sake of its types.
func (s stripper) blankAround(node *ts.Node, start int) {
	parameters, arguments, annotation := ts.TypesOf(node)
	s.blankAngles(parameters)
	s.blankAngles(arguments)
	switch node.Kind {
	case ts.KindAsExpression, ts.KindSatisfiesExpression, ts.KindNonNullExpression:
		s.blank(node.Expression().End(), node.End())
		if node.Kind != ts.KindNonNullExpression {
			s.separate(ts.Next(s.Text, node.Expression().End()), node.End(), "([`")
		}
	case ts.KindTypeAssertionExpression:
		s.blank(start, node.Expression().Pos())
	case ts.KindArrowFunction:
		if annotation != nil {
			s.blankArrowResult(node, annotation)
		}
	default:
		if annotation != nil {
			s.blank(annotation.Pos()-1, annotation.End())
		}
	}
	// Without its modifiers, a member with a computed key could continue the field before it.
	isMember := node.Kind == ts.KindPropertyDeclaration || node.Kind == ts.KindMethodDeclaration
	if isMember && s.blanked[start] == ' ' && !isStatic(node) && node.Name().Kind == ts.KindComputedPropertyName {
		s.blanked[start] = ';'
	}
}

// blankArrowResult keeps the closing parenthesis on the line of the arrow, as the grammar requires.
func (s stripper) blankArrowResult(arrow, result *ts.Node) {
	closing := s.after(arrow.ParameterList().End()) - 1
	s.blank(result.Pos()-1, result.End())
	if strings.Contains(s.Text[closing:result.End()], "\n") {
		s.blanked[closing] = ' '
		s.blanked[result.End()-1] = ')'
	}
}
