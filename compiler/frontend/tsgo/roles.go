package tsgo

import "github.com/microsoft/typescript-go/internal/ast"

// IsStatement reports whether a node is a statement or a declaration that stands as one.
func IsStatement(node *Node) bool { return ast.IsStatement(node) }

// IsExpression reports whether a node is an expression, and not the name of a declaration or property.
func IsExpression(node *Node) bool { return ast.IsExpressionNode(node) }

// HasOwnLabels reports whether a node is a function or a static block, which outer labels do not enter.
func HasOwnLabels(node *Node) bool { return ast.IsFunctionLikeOrClassStaticBlockDeclaration(node) }

// IsAssignmentTarget reports whether an expression is assigned to, alone or as part of a pattern.
func IsAssignmentTarget(node *Node) bool { return ast.IsAssignmentTarget(node) }
