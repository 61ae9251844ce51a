package frontend

import ts "github.com/microsoft/typescript-go/unwindshim"

// Role says what may stand in a node's place.
type Role int

// The roles.
const (
	RoleOther Role = iota
	RoleStatement
	RoleBlock // its children are statements
	RoleExpression
)

// Syntax is a node of the syntax tree, as much of it as a tool needs that edits the text.
type Syntax struct {
	Role       Role
	Start, End int // in bytes
	Children   []*Syntax
}

// Outline returns the syntax tree of a source, or nil if it has a syntax error.
func Outline(source Source) *Syntax {
	file, errors := parse(source)
	if len(errors) > 0 {
		return nil
	}
	return outline(source.Text, file.tree.AsNode())
}

func outline(text string, node *ts.Node) *Syntax {
	syntax := &Syntax{Start: ts.Start(text, node), End: node.End()}
	switch {
	case node.Kind == ts.KindBlock:
		syntax.Role = RoleBlock
	case ts.IsStatement(node):
		syntax.Role = RoleStatement
	case ts.IsExpression(node):
		syntax.Role = RoleExpression
	}
	node.ForEachChild(func(child *ts.Node) bool {
		if inner := outline(text, child); inner.Start < inner.End {
			syntax.Children = append(syntax.Children, inner)
		}
		return false
	})
	return syntax
}
