package frontend

import ts "github.com/microsoft/typescript-go/unwindshim"

// declare adds a name to the current scope, and reports a clash with an earlier declaration.
func (r *resolver) declare(name *ts.Node, kind bindingKind, node *ts.Node) *binding {
	r.checkName(name)
	if kind == bindNodeImport {
		r.checkTarget(name, false)
	}
	s := r.scope
	old := s.names[name.Text()]
	if old == nil || old.kind == bindMember {
		b := s.add(name.Text(), kind, node)
		b.file, b.readyAt = r.file, node.End()
		return b
	}
	// At the top of a function, and only there, a function declaration is like a var.
	likeVar := func(kind bindingKind) bool {
		return kind == bindVar || kind == bindFunction && s.holdsVars && (s.parent != nil || r.file.Script)
	}
	old.assigned = true
	if kind == bindFunction && old.kind == kind && r.file.isSloppyFunction(node) && r.file.isSloppyFunction(old.node) {
		return old
	}
	if kind == bindParam && r.fn.mayRepeatParameters() && node.Kind == ts.KindParameter {
		return old
	}
	if !likeVar(kind) || !likeVar(old.kind) && old.kind != bindParam || r.dialect != nil && s.parent == nil {
		r.redeclared(name)
	}
	return old
}

func (fn *function) mayRepeatParameters() bool {
	return fn.kind == fnPlain && fn.sloppy && hasSimpleParameters(fn.node)
}

func (r *resolver) redeclared(name *ts.Node) {
	r.refuse(name, "The name '%s' has already been declared.", name.Text())
}

// declareAll declares what a list of statements does, before any of them is walked.
func (r *resolver) declareAll(statements []*ts.Node) {
	for _, node := range statements {
		switch node = unlabelled(node); node.Kind {
		case ts.KindVariableStatement:
			if !r.isExportedMember(node) {
				r.declareLexical(node.AsVariableStatement().DeclarationList)
			}
		case ts.KindFunctionDeclaration:
			if node.Name() != nil {
				r.declare(node.Name(), bindFunction, node)
			}
		case ts.KindClassDeclaration:
			if node.Name() != nil {
				r.declare(node.Name(), bindLet, node)
			}
		case ts.KindEnumDeclaration, ts.KindModuleDeclaration:
			r.declareContainer(node)
		case ts.KindImportDeclaration:
			r.declareImports(node)
		case ts.KindImportEqualsDeclaration:
			if !r.isExportedMember(node) {
				r.declare(node.Name(), bindVar, node)
			}
		}
	}
	if r.scope.holdsVars {
		for _, node := range statements {
			r.hoistVars(node)
		}
	}
	if r.scope.holdsVars && r.fn.sloppy {
		for _, node := range statements {
			if holdsStatements(unlabelled(node)) {
				r.exposeFunctions(node, nil)
			}
		}
	}
}

func isVar(list *ts.Node) bool { return list.Flags&ts.NodeFlagsBlockScoped == 0 }

func isUsing(list *ts.Node) bool { return list.Flags&ts.NodeFlagsUsing != 0 }

func isAwaitUsing(list *ts.Node) bool {
	return list.Flags&ts.NodeFlagsBlockScoped == ts.NodeFlagsAwaitUsing
}

func (r *resolver) declareLexical(list *ts.Node) {
	if isVar(list) {
		return
	}
	kind := bindConst
	if list.Flags&ts.NodeFlagsLet != 0 {
		kind = bindLet
	}
	for _, declaration := range declarationsOf(list) {
		for _, name := range boundNames(declaration.Name()) {
			r.declare(name, kind, declaration)
		}
		if isUsing(list) {
			r.scope.resources++
			r.scope.awaits = r.scope.awaits || isAwaitUsing(list)
		}
	}
}

// hoistVars declares the `var`s of a statement, wherever they are in it.
func (r *resolver) hoistVars(node *ts.Node) bool {
	switch node.Kind {
	case ts.KindVariableDeclarationList:
		if isVar(node) {
			for _, declaration := range declarationsOf(node) {
				for _, name := range boundNames(declaration.Name()) {
					r.declare(name, bindVar, declaration)
				}
			}
		}
	case ts.KindVariableStatement:
		if !erased(node) && !r.isExportedMember(node) {
			node.ForEachChild(r.hoistVars)
		}
	default:
		if holdsStatements(node) {
			node.ForEachChild(r.hoistVars)
		}
	}
	return false
}

// holdsStatements reports whether a node has statements of the same function in it.
func holdsStatements(node *ts.Node) bool {
	switch node.Kind {
	case ts.KindBlock, ts.KindIfStatement, ts.KindSwitchStatement, ts.KindCaseBlock, ts.KindCaseClause,
		ts.KindDefaultClause, ts.KindTryStatement, ts.KindCatchClause, ts.KindLabeledStatement, ts.KindWithStatement:
		return true
	}
	return isLoop(node)
}

// checkVar reports a `var` that is hoisted past another declaration of its name. A catch clause's
// plain variable is the one that it may pass.
func (r *resolver) checkVar(name *ts.Node) {
	for s := r.scope; !s.holdsVars; s = s.parent {
		if b := s.names[name.Text()]; b != nil && (b.kind != bindParam || b.node.Name().Kind != ts.KindIdentifier) {
			r.redeclared(name)
		}
	}
}

// checkShadowing reports a lexical declaration that has the name of a parameter just outside it.
func (r *resolver) checkShadowing(body *scope) {
	for _, b := range body.order {
		param := body.parent.names[b.name]
		if param != nil && param.kind == bindParam && b.kind != bindVar && (b.kind != bindFunction || !body.holdsVars) {
			r.refuse(b.node, "The name '%s' has already been declared.", b.name)
		}
	}
}
