package frontend

import (
	"slices"

	ts "github.com/microsoft/typescript-go/unwindshim"

	"unwind/compiler/abi"
)

// HintScript is the Hint of an error that the file would not have if it were a script.
const HintScript = "script"

// hintAtScript marks the first error of a module that builds as a script.
func hintAtScript(source Source, missing map[string]bool, errors []Diagnostic) {
	source.Script = true
	if module, _ := build(source, missing); module != nil {
		errors[0].Hint = HintScript
		errors[0].Message += " This file is a module. As a script (.cjs or .cts) it would be accepted."
	}
}

// scriptHints says, for each line of a module, which of its errors at run time a script would not
// have. It is empty for a file that cannot be a script.
func (r *resolver) scriptHints() []byte {
	f := r.file
	if r.main.async || ts.HasModuleSyntax(f.tree) {
		return nil
	}
	hints, inBlocks := make([]byte, len(f.lineStarts)), map[string]bool{}
	for node := range r.functions {
		if node.Kind == ts.KindFunctionDeclaration && node.Name() != nil && r.functions[node].declared != nil {
			declared := r.functions[node].declared
			inBlocks[declared.name] = inBlocks[declared.name] || !declared.scope.holdsVars
		}
	}
	var visit func(*ts.Node) bool
	visit = func(node *ts.Node) bool {
		if hint := r.hintFor(node, inBlocks); hint != 0 {
			line, _ := f.place(node.End() - 1)
			hints[line-1] |= hint
		}
		return node.ForEachChild(visit)
	}
	visit(f.tree.AsNode())
	return hints
}

func (r *resolver) hintFor(node *ts.Node, inBlocks map[string]bool) byte {
	isName := node.Kind == ts.KindIdentifier
	if !isName && !isAccess(node) && node.Kind != ts.KindThisKeyword {
		return 0
	}
	sloppy := r.file.wouldBeSloppy(node.End() - 1)
	switch {
	case isName && !r.globals[node]:
	case isName && (slices.Contains(scriptParameters, node.Text()) || node.Text() == "arguments"):
		return abi.HintUndeclared
	case isName && sloppy && (inBlocks[node.Text()] || isPlainlyAssigned(node)):
		return abi.HintUndeclared
	case isName || !sloppy:
	case node.Kind == ts.KindThisKeyword && isAccess(node.Parent):
		return abi.HintThis
	case ts.IsAssignmentTarget(node) || node.Parent.Kind == ts.KindDeleteExpression:
		return abi.HintWrite
	}
	return 0
}

// isPlainlyAssigned reports whether a name is written without being read first.
func isPlainlyAssigned(name *ts.Node) bool {
	switch parent := name.Parent; parent.Kind {
	case ts.KindPrefixUnaryExpression, ts.KindPostfixUnaryExpression:
		return false
	case ts.KindBinaryExpression:
		return isOperator(parent, ts.KindEqualsToken) && ts.IsAssignmentTarget(name)
	}
	return ts.IsAssignmentTarget(name)
}
