package frontend

import (
	"slices"

	ts "github.com/microsoft/typescript-go/unwindshim"
)

// newFunction makes a function, and the scope of its parameters, inside the current scope.
func (r *resolver) newFunction(kind functionKind, node *ts.Node, home *binding) *function {
	fn := &function{kind: kind, node: node, file: r.file, parent: r.fn, home: home, earliest: node.Pos()}
	fn.sloppy = r.file.isSloppy(node)
	fn.params = &scope{parent: r.scope, fn: fn, holdsVars: true}
	fn.body = fn.params
	return fn
}

func (r *resolver) inFunction(fn *function, body func()) {
	outer, holder := r.scope, r.holder
	r.scope, r.fn, r.holder = fn.params, fn, nil
	body()
	r.scope, r.fn, r.holder = outer, fn.parent, holder
}

// visitDeclaredFunction gives a function that is the body of an `if` the block that it lacks.
func (r *resolver) visitDeclaredFunction(node *ts.Node) {
	visit := func() {
		r.visitFunction(node, nil)
		if r.exposed[node] != nil {
			r.visitName(node.Name())
		}
	}
	if node.Parent.Kind != ts.KindIfStatement {
		visit()
		return
	}
	r.within(node, func(*scope) {
		r.declare(node.Name(), bindFunction, node)
		visit()
	})
}

func (r *resolver) visitFunction(node *ts.Node, home *binding) {
	kind := fnPlain
	switch {
	case home != nil:
		kind = fnMethod
	case node.Kind == ts.KindArrowFunction:
		kind = fnArrow
	case node.Kind == ts.KindFunctionDeclaration && r.dialect != nil && r.scope.parent == nil:
		kind = fnMachine
	}
	fn := r.newFunction(kind, node, home)
	if node.Kind == ts.KindFunctionDeclaration && node.Name() != nil {
		r.bindNames(node.Name())
		fn.declared = r.scope.lookup(node.Name().Text())
		if r.isExportedMember(node) {
			r.visitName(node.Name())
		}
	}
	r.visitBody(fn)
}

func (r *resolver) visitBody(fn *function) {
	node := fn.node
	if node.Body() == nil {
		r.refuse(node, "A method needs a body.")
		return
	}
	r.functions[node] = fn
	fn.async, fn.generator = has(node, ts.ModifierFlagsAsync), node.BodyData().AsteriskToken != nil
	params := parametersOf(node)
	hasCode := slices.ContainsFunc(params, func(param *ts.Node) bool {
		return param.Initializer() != nil || param.Name().Kind != ts.KindIdentifier
	})
	r.inFunction(fn, func() {
		for _, param := range params {
			for _, name := range boundNames(param.Name()) {
				r.declare(name, bindParam, param)
			}
		}
		var statements []*ts.Node
		if node.Body().Kind == ts.KindBlock {
			statements = present(node.Body().Statements())
		}
		if !hasCode {
			r.declareAll(statements)
		}
		if name := node.Name(); node.Kind == ts.KindFunctionExpression && name != nil && r.scope.names[name.Text()] == nil {
			fn.self = r.scope.add(name.Text(), bindConst, node)
		}
		for _, param := range params {
			r.allowed(param)
			r.bindNames(param.Name())
			r.visit(param.Initializer())
		}
		if hasCode {
			fn.body = &scope{parent: fn.params, fn: fn, holdsVars: true}
			r.scope = fn.body
			r.declareAll(statements)
			r.checkShadowing(fn.body)
		}
		if r.visitAll(statements); node.Body().Kind != ts.KindBlock {
			r.visit(node.Body())
		}
	})
	r.mapParameters(fn)
}

func (r *resolver) useThis() {
	fn := r.fn.receiver()
	if fn.kind == fnModule && !r.file.Script {
		return
	}
	if fn.this == nil {
		fn.this = fn.params.hidden("this")
	}
	r.touch(fn.this)
}

func (r *resolver) useNewTarget() {
	fn := r.fn.receiver()
	if fn.newTarget == nil {
		fn.newTarget = fn.params.hidden("new.target")
	}
	r.touch(fn.newTarget)
}

func (r *resolver) visitSuper(node *ts.Node) {
	fn, parent := r.fn.receiver(), node.Parent
	r.useThis()
	switch {
	case parent.Kind == ts.KindCallExpression && parent.Expression() == node && !inOptionalChain(parent):
		if fn.kind != fnConstructor || fn.class.heritage == nil {
			r.refuse(node, "'super()' is only allowed in the constructor of a class that extends another.")
			return
		}
		r.useNewTarget()
		r.touch(fn.class.self)
		r.touch(fn.class.initializer)
		for _, param := range parameterProperties(fn.node) {
			r.touch(fn.params.names[param.Name().Text()])
		}
	case fn.home == nil || !isAccess(parent) || parent.Expression() != node || inOptionalChain(parent):
		r.refuse(node, "'super' is only allowed as 'super.name' in a method, or as 'super()' in a constructor.")
	default:
		r.touch(fn.home)
	}
}
