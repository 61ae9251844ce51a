package frontend

import (
	"slices"
	"sort"
	"strings"

	ts "github.com/microsoft/typescript-go/unwindshim"

	"unwind/compiler/ir"
)

// A script is what Node makes of a .cjs file: the body of a function, and sloppy except where it
// says "use strict" or is part of a class.

// scriptParameters are that function's parameters, in the order in which `script.start` gives them.
var scriptParameters = []string{"exports", "require", "module", "__filename", "__dirname"}

func (f *sourceFile) saysUseStrict(statements []*ts.Node) bool {
	for _, node := range statements {
		if node.Kind != ts.KindExpressionStatement || node.Expression().Kind != ts.KindStringLiteral {
			break
		}
		if written := f.textOf(node.Expression()); written[1:max(len(written)-1, 1)] == "use strict" {
			return true
		}
	}
	return false
}

// findStrictCode lists, in order, the outermost parts of a tree that would be strict in a script.
func (f *sourceFile) findStrictCode(node *ts.Node) bool {
	start, isStrict := node.Pos(), node.Kind == ts.KindClassDeclaration || node.Kind == ts.KindClassExpression
	if node.Kind == ts.KindSourceFile {
		isStrict = f.saysUseStrict(node.Statements())
	} else if ts.HasOwnLabels(node) && node.Body() != nil && node.Body().Kind == ts.KindBlock {
		isStrict = f.saysUseStrict(node.Body().Statements())
	}
	if !isStrict {
		return node.ForEachChild(f.findStrictCode)
	}
	// A method's key belongs to the code around it.
	if node.Parent != nil && node.Parent.Kind == ts.KindObjectLiteralExpression {
		f.findStrictCode(node.Name())
		start = node.Name().End()
	}
	f.strict = append(f.strict, span{start, node.End()})
	return false
}

// wouldBeSloppy reports whether the code at an offset is sloppy if the file is a script.
func (f *sourceFile) wouldBeSloppy(offset int) bool {
	n := sort.Search(len(f.strict), func(n int) bool { return f.strict[n].end > offset })
	return n == len(f.strict) || f.strict[n].start > offset
}

func (f *sourceFile) isSloppyAt(offset int) bool { return f.Script && f.wouldBeSloppy(offset) }

// isSloppy judges a node by its last character, which for a function is part of the function.
func (f *sourceFile) isSloppy(node *ts.Node) bool { return f.isSloppyAt(node.End() - 1) }

// withoutStrictErrors drops what TypeScript, to which all code is strict, has said of sloppy code.
func (f *sourceFile) withoutStrictErrors(messages []ts.Message) []ts.Message {
	return slices.DeleteFunc(messages, func(m ts.Message) bool {
		return f.isSloppyAt(m.Start) && ts.IsOnlyForStrictCode(f.tree, m)
	})
}

// missesScriptParameter reports whether a type error only says that `require` or the like is not declared.
func (f *sourceFile) missesScriptParameter(m ts.Message) bool {
	return f.Script && strings.HasPrefix(m.Text, "Cannot find name") && slices.Contains(scriptParameters, f.Text[m.Start:m.End])
}

// isSloppyFunction reports whether a statement declares a function that has sloppy mode's freedoms:
// to be declared twice, to stand after a label or an `if`, and to be seen outside its block.
func (f *sourceFile) isSloppyFunction(node *ts.Node) bool {
	return node.Kind == ts.KindFunctionDeclaration && node.Name() != nil && f.isInSloppyBody(node) &&
		!has(node, ts.ModifierFlagsAsync) && node.BodyData().AsteriskToken == nil
}

// isInSloppyBody reports whether the function around a node, or else the top level, is sloppy.
func (f *sourceFile) isInSloppyBody(node *ts.Node) bool {
	for outer := node.Parent; outer != nil && f.Script; outer = outer.Parent {
		if ts.HasOwnLabels(outer) {
			return f.isSloppy(outer)
		}
	}
	return f.Script && !f.saysUseStrict(f.tree.Statements.Nodes)
}

// unlabelled returns the statement after any labels.
func unlabelled(node *ts.Node) *ts.Node {
	for node.Kind == ts.KindLabeledStatement {
		node = node.Statement()
	}
	return node
}

// checkScriptStatement refuses what only a module may have.
func (r *resolver) checkScriptStatement(node *ts.Node) {
	switch {
	case node.Kind == ts.KindImportDeclaration:
		r.refuse(node, "A script cannot have an import statement. Use require(), or make the file a module (.js or .ts).")
	case node.Parent.Kind != ts.KindSourceFile:
	case node.Kind == ts.KindExportDeclaration || node.Kind == ts.KindExportAssignment || has(node, ts.ModifierFlagsExport):
		r.refuse(node, "A script cannot have an export. Use module.exports, or make the file a module (.js or .ts).")
	}
}

// exposeFunctions gives each sloppy function that is declared in a block under a node a `var` too,
// unless a let, a const, a class or a parameter of its name is in the way. Annex B of the
// specification describes this. `blocked` holds the names that the blocks passed so far declare.
func (r *resolver) exposeFunctions(node *ts.Node, blocked []string) {
	if r.file.isSloppyFunction(node) && !erased(node) && !slices.Contains(blocked, node.Name().Text()) {
		r.exposeFunction(node)
	}
	if !holdsStatements(node) {
		return
	}
	blocked = append(slices.Clip(blocked), r.lexicalNames(node)...)
	node.ForEachChild(func(child *ts.Node) bool {
		r.exposeFunctions(child, blocked)
		return false
	})
}

func (r *resolver) exposeFunction(node *ts.Node) {
	name := node.Name().Text()
	if param := r.fn.params.names[name]; param != nil && param.kind == bindParam {
		return
	}
	variable := r.scope.names[name]
	if variable == nil {
		variable = r.scope.add(name, bindVar, node)
	}
	if variable.kind == bindVar || variable.kind == bindFunction {
		variable.used, r.exposed[node] = true, variable
	}
}

// lexicalNames returns the names that a block, a switch, a loop or a catch clause keeps a `var` from having.
func (r *resolver) lexicalNames(owner *ts.Node) (names []string) {
	var visit func(*ts.Node) bool
	visit = func(node *ts.Node) bool {
		var declared []*ts.Node
		switch node.Kind {
		case ts.KindCaseClause, ts.KindDefaultClause, ts.KindVariableStatement:
			node.ForEachChild(visit)
		case ts.KindVariableDeclarationList:
			if !isVar(node) {
				node.ForEachChild(visit)
			}
		case ts.KindVariableDeclaration:
			if node.Parent.Kind != ts.KindCatchClause || isPattern(node.Name()) {
				declared = boundNames(node.Name())
			}
		case ts.KindClassDeclaration, ts.KindFunctionDeclaration:
			if !r.file.isSloppyFunction(node) {
				declared = boundNames(node.Name())
			}
		}
		for _, name := range declared {
			names = append(names, name.Text())
		}
		return false
	}
	owner.ForEachChild(visit)
	return names
}

// startScript gives the top level what Node passes to it.
func (l *lowerer) startScript() {
	fn, list := l.fn, l.Emit(ir.OpScriptStart)
	for n, name := range scriptParameters {
		if b := fn.params.names[name]; b.used {
			l.write(b, l.Emit(ir.OpGetIndex, list, ir.Int32(n)))
		}
	}
	if fn.this != nil {
		l.write(fn.this, l.Emit(ir.OpGetIndex, list, ir.Int32(0)))
	}
	if fn.newTarget != nil {
		l.write(fn.newTarget, ir.Undefined())
	}
	if fn.arguments != nil {
		l.makeArguments(arrival{all: list})
	}
}

// globalObject gives the global object, which is what sloppy code has for an undefined `this`.
func (l *lowerer) globalObject() *ir.Instr { return l.Emit(ir.OpSloppyThis, ir.Undefined()) }

// deleteVariable lowers `delete x`, which can remove only a property of the global object.
func (l *lowerer) deleteVariable(name *ts.Node) *ir.Instr {
	if l.uses[name] != nil {
		return ir.Bool(false)
	}
	return l.Emit(ir.OpDeleteSloppy, l.globalObject(), text(name.Text()))
}
