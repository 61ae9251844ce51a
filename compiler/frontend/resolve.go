package frontend

import ts "github.com/microsoft/typescript-go/unwindshim"

// resolver walks the whole tree once, dead code included.
type resolver struct {
	*unit
	file    *sourceFile
	scope   *scope
	fn      *function
	holder  *binding // in the body of a namespace, the variable that holds its object
	allUses []*use
}

func (u *unit) resolve(files []*sourceFile) {
	u.files = files
	u.main = &function{kind: fnModule, file: files[0], node: files[0].tree.AsNode()}
	top := &scope{fn: u.main, holdsVars: true, global: true}
	u.main.params, u.main.body = top, top
	r := &resolver{unit: u, scope: top, fn: u.main}
	if files[0].Script {
		u.main.sloppy = !files[0].saysUseStrict(files[0].tree.Statements.Nodes)
		for _, name := range scriptParameters {
			top.add(name, bindParam, nil)
		}
	}
	for _, r.file = range files {
		r.declareAll(present(r.file.tree.Statements.Nodes))
	}
	for _, r.file = range files {
		r.visitAll(present(r.file.tree.Statements.Nodes))
	}
	if u.dialect == nil {
		r.checkExports(r.file.tree.Statements.Nodes)
		if r.file.JavaScript {
			r.checkJavaScript(r.file.tree.AsNode())
		}
		markDeadZones(r.allUses)
		if !r.file.Script {
			u.module.Hints = r.scriptHints()
		}
	}
}

func (r *resolver) refuse(node *ts.Node, format string, args ...any) {
	r.errors = append(r.errors, r.file.errorAt(node, format, args...))
}

// within runs body in a new scope, which belongs to node.
func (r *resolver) within(node *ts.Node, body func(*scope)) {
	s := &scope{parent: r.scope, fn: r.fn}
	r.scopes[node], r.scope = s, s
	body(s)
	r.scope = s.parent
}

func (r *resolver) visitAll(nodes []*ts.Node) {
	for _, node := range nodes {
		r.visit(node)
	}
}

func (r *resolver) visitChildren(node *ts.Node) {
	node.ForEachChild(func(child *ts.Node) bool {
		r.visit(child)
		return false
	})
}

func (r *resolver) visitStatements(statements []*ts.Node) {
	statements = present(statements)
	r.declareAll(statements)
	r.visitAll(statements)
}

func (r *resolver) visit(node *ts.Node) {
	if node == nil || erased(node) || !r.allowed(node) {
		return
	}
	switch node.Kind {
	case ts.KindBlock:
		r.within(node, func(*scope) { r.visitStatements(node.Statements()) })
	case ts.KindCaseBlock:
		r.visitCases(node)
	case ts.KindForStatement, ts.KindForInStatement, ts.KindForOfStatement:
		r.visitFor(node)
	case ts.KindCatchClause:
		r.visitCatch(node)
	case ts.KindVariableDeclarationList:
		r.visitDeclarations(node)
	case ts.KindLabeledStatement:
		r.visit(node.Statement())
	case ts.KindReturnStatement:
		r.fn.returns = true
		r.visit(node.Expression())
	case ts.KindWithStatement:
		r.visitWith(node)
	case ts.KindFunctionDeclaration:
		r.visitDeclaredFunction(node)
	case ts.KindFunctionExpression, ts.KindArrowFunction:
		r.visitFunction(node, nil)
	case ts.KindClassDeclaration, ts.KindClassExpression:
		r.visitClass(node)
	case ts.KindEnumDeclaration, ts.KindModuleDeclaration:
		r.visitContainer(node)
	case ts.KindImportEqualsDeclaration:
		r.bindNames(node.Name())
		r.visit(node.AsImportEqualsDeclaration().ModuleReference)
	case ts.KindBreakStatement, ts.KindContinueStatement, ts.KindImportDeclaration, ts.KindExportDeclaration:
	default:
		r.visitExpression(node)
	}
}

func (r *resolver) visitExpression(node *ts.Node) {
	switch node.Kind {
	case ts.KindIdentifier, ts.KindPrivateIdentifier:
		r.visitName(node)
	case ts.KindThisKeyword:
		r.useThis()
		if r.file.isSloppy(node) { // where it may be the global object
			r.module.BigInts = true
		}
	case ts.KindSuperKeyword:
		r.visitSuper(node)
	case ts.KindMetaProperty:
		if !isImportMeta(node) {
			r.useNewTarget()
		}
	case ts.KindQualifiedName:
		r.visit(node.AsQualifiedName().Left)
	case ts.KindPropertyAccessExpression:
		if r.visit(node.Expression()); node.Name().Kind == ts.KindPrivateIdentifier {
			r.visit(node.Name())
		}
	case ts.KindObjectLiteralExpression:
		r.visitObject(node)
	case ts.KindCallExpression:
		if r.importedName(node.Expression()) == "" {
			r.visit(node.Expression())
		} else {
			r.visitImportedCall(node)
		}
		r.visitAll(node.Arguments())
	default:
		if isTypeWrapper(node) {
			r.visit(node.Expression())
		} else if !ts.IsType(node) {
			r.visitChildren(node)
		}
	}
}

// touch records that the current function uses a variable.
func (r *resolver) touch(b *binding) {
	if b == nil {
		return
	}
	b.used = true
	b.captured = b.captured || b.scope.fn != r.fn
	r.touch(b.holder)
	if p := b.private; p != nil {
		r.touch(p.brand)
		r.touch(p.getter)
		r.touch(p.setter)
	}
}

func (r *resolver) visitName(node *ts.Node) {
	b := r.scope.lookup(node.Text())
	if node.Text() == "arguments" {
		b = r.argumentsOr(b, node)
	}
	if r.file.Script && node.Kind == ts.KindIdentifier {
		r.noteWiths(node, b)
	}
	if b == nil {
		r.globals[node] = true
		r.checkGlobal(node)
		if r.dialect == nil && leadsToBigInts(node, node.Text()) {
			r.module.BigInts = true
		}
		return
	}
	b.assigned = b.assigned || b.kind == bindParam && ts.IsAssignmentTarget(node)
	isCallee := node.Parent.Kind == ts.KindCallExpression && node.Parent.Expression() == node
	if isCallee && b.name == "require" && b.node == nil { // a script's own
		r.warnOfModule(node.Parent)
	}
	if b.kind == bindImport {
		r.checkImportedValue(node, b)
	}
	if r.dialect != nil {
		r.checkDirection(node, b)
	}
	r.touch(b)
	r.uses[node] = &use{binding: b, from: r.fn, offset: node.Pos()}
	r.allUses = append(r.allUses, r.uses[node])
}

// bindNames resolves the names that a declaration initialises, and walks the code in its pattern.
func (r *resolver) bindNames(name *ts.Node) {
	if name == nil {
		return
	}
	if name.Kind == ts.KindIdentifier {
		if b := r.scope.lookup(name.Text()); b != nil {
			if r.file.Script {
				r.noteWiths(name, b)
			}
			r.touch(b.holder)
			r.uses[name] = &use{binding: b, from: r.fn}
		}
		return
	}
	for _, element := range name.Elements() {
		if element.Kind == ts.KindBindingElement {
			r.visitKey(element.PropertyName())
			r.bindNames(element.Name())
			r.visit(element.Initializer())
		}
	}
}

func (r *resolver) visitKey(key *ts.Node) {
	if key != nil && key.Kind == ts.KindComputedPropertyName {
		r.visit(key.Expression())
	} else if key != nil && key.Kind == ts.KindPrivateIdentifier && r.classes[key.Parent.Parent] == nil {
		r.refuse(key, "A private name cannot be a key here.")
	} else if key != nil && key.Kind != ts.KindIdentifier {
		r.allowed(key)
	}
}

func (r *resolver) visitDeclarations(list *ts.Node) {
	for _, declaration := range declarationsOf(list) {
		if isVar(list) {
			for _, name := range boundNames(declaration.Name()) {
				r.checkVar(name)
			}
		}
		r.bindNames(declaration.Name())
		r.visit(declaration.Initializer())
	}
}

func (r *resolver) visitCases(block *ts.Node) {
	r.within(block, func(s *scope) {
		s.jumpedIn = true
		for _, clause := range block.AsCaseBlock().Clauses.Nodes {
			r.declareAll(present(clause.Statements()))
		}
		r.visitChildren(block)
	})
}

func (r *resolver) visitFor(node *ts.Node) {
	r.within(node, func(s *scope) {
		if head := node.Initializer(); head != nil && head.Kind == ts.KindVariableDeclarationList {
			r.declareLexical(head)
		}
		if node.Kind != ts.KindForStatement {
			for _, b := range s.order {
				b.readyAt = node.Expression().End()
			}
		}
		r.visitChildren(node)
	})
}

func (r *resolver) visitCatch(node *ts.Node) {
	clause := node.AsCatchClause()
	r.within(node, func(*scope) {
		if variable := clause.VariableDeclaration; variable != nil {
			for _, name := range boundNames(variable.Name()) {
				r.declare(name, bindParam, variable)
			}
			r.bindNames(variable.Name())
		}
		r.visit(clause.Block)
		r.checkShadowing(r.scopes[clause.Block])
	})
}

// visitObject gives an object literal a scope, in case its methods need their home for `super`.
func (r *resolver) visitObject(node *ts.Node) {
	r.within(node, func(s *scope) {
		home := s.hidden("home")
		for _, property := range node.Properties() {
			if !r.allowed(property) {
				continue
			}
			switch property.Kind {
			case ts.KindSpreadAssignment:
				r.visit(property.Expression())
			case ts.KindShorthandPropertyAssignment:
				r.visit(property.Name())
				r.visit(property.AsShorthandPropertyAssignment().ObjectAssignmentInitializer)
			case ts.KindPropertyAssignment:
				r.visitKey(property.Name())
				r.visit(property.Initializer())
			default:
				r.visitKey(property.Name())
				r.visitFunction(property, home)
			}
		}
	})
}
