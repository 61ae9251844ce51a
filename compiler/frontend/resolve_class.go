package frontend

import ts "github.com/microsoft/typescript-go/unwindshim"

func isStatic(member *ts.Node) bool {
	return member.Kind == ts.KindClassStaticBlockDeclaration || has(member, ts.ModifierFlagsStatic)
}

func isPrivate(member *ts.Node) bool {
	return member.Name() != nil && member.Name().Kind == ts.KindPrivateIdentifier
}

// parameterProperties returns the parameters of a constructor that also declare fields.
func parameterProperties(constructor *ts.Node) []*ts.Node {
	var properties []*ts.Node
	if constructor.Kind == ts.KindConstructor {
		for _, param := range parametersOf(constructor) {
			if has(param, ts.ModifierFlagsParameterPropertyModifier) && param.Name().Kind == ts.KindIdentifier {
				properties = append(properties, param)
			}
		}
	}
	return properties
}

func heritageOf(node *ts.Node) *ts.Node {
	if clauses := node.ClassLikeData().HeritageClauses; clauses != nil {
		for _, clause := range clauses.Nodes {
			if c := clause.AsHeritageClause(); c.Token == ts.KindExtendsKeyword && len(c.Types.Nodes) > 0 {
				return c.Types.Nodes[0].Expression()
			}
		}
	}
	return nil
}

func (r *resolver) visitClass(node *ts.Node) {
	c := &class{node: node, heritage: heritageOf(node), members: present(node.Members()), keys: map[*ts.Node]*binding{}}
	r.classes[node] = c
	if node.Kind == ts.KindClassDeclaration {
		r.bindNames(node.Name())
	}
	global := r.scope.global && node.Kind == ts.KindClassDeclaration
	r.within(node, func(s *scope) {
		c.scope, s.global = s, global
		if node.Name() != nil {
			c.self = s.add(node.Name().Text(), bindConst, node)
			c.self.readyAt = node.End()
		} else {
			c.self = s.hidden("class")
		}
		c.prototype = s.hidden(c.self.name + ".prototype")
		r.visit(c.heritage)
		r.planMembers(c)
		for _, member := range c.members {
			if r.allowed(member) {
				r.visitMember(c, member)
			}
		}
		r.visitConstructor(c)
	})
}

// planMembers declares the private names and makes the functions that the class needs.
func (r *resolver) planMembers(c *class) {
	constructor, hasInstanceWork := c.node, false
	for _, member := range c.members {
		if isPrivate(member) {
			r.declarePrivate(c, member)
		}
		switch isField := member.Kind == ts.KindPropertyDeclaration; {
		case member.Kind == ts.KindConstructor:
			constructor = member
			hasInstanceWork = hasInstanceWork || len(parameterProperties(member)) > 0
		case !isStatic(member):
			hasInstanceWork = hasInstanceWork || isField || isPrivate(member)
		case c.statics == nil && (isField || member.Kind == ts.KindClassStaticBlockDeclaration):
			c.statics = r.newFunction(fnInitializer, c.node, c.self)
			c.statics.class, c.statics.static = c, true
			r.inFunction(c.statics, r.useThis)
		}
	}
	c.constructor = r.newFunction(fnConstructor, constructor, c.prototype)
	c.constructor.class = c
	if hasInstanceWork {
		c.instance = r.newFunction(fnInitializer, c.node, c.prototype)
		c.instance.class, c.initializer = c, c.scope.hidden(c.self.name+".fields")
		r.inFunction(c.instance, func() {
			r.useThis()
			r.touch(c.brands[0])
		})
	}
}

func (r *resolver) declarePrivate(c *class, member *ts.Node) {
	name, static := member.Name().Text(), isStatic(member)
	b, fresh := c.scope.names[name], false
	if b == nil {
		b, fresh = c.scope.add(name, bindHidden, member), true
		b.name, b.private = name[1:], &private{static: static}
	}
	p := b.private
	completesPair := p.isAccessor() && p.static == static
	switch {
	case member.Kind == ts.KindGetAccessor && p.getter == nil && (fresh || completesPair):
		p.getter = c.scope.hidden("get." + b.name)
	case member.Kind == ts.KindSetAccessor && p.setter == nil && (fresh || completesPair):
		p.setter = c.scope.hidden("set." + b.name)
	case !fresh:
		r.redeclared(member.Name())
	}
	if member.Kind != ts.KindPropertyDeclaration {
		brand := &c.brands[0]
		if static {
			brand = &c.brands[1]
		}
		if *brand == nil {
			*brand = c.scope.hidden(c.self.name + ".brand")
		}
		p.brand = *brand
	}
}

func (r *resolver) visitMember(c *class, member *ts.Node) {
	home, initializer := c.prototype, c.instance
	if isStatic(member) {
		home, initializer = c.self, c.statics
	}
	r.visitKey(member.Name())
	switch member.Kind {
	case ts.KindConstructor:
	case ts.KindClassStaticBlockDeclaration:
		r.inFunction(initializer, func() {
			block := member.AsClassStaticBlockDeclaration().Body
			r.within(block, func(s *scope) {
				s.holdsVars = true
				r.visitStatements(block.Statements())
			})
		})
	case ts.KindPropertyDeclaration:
		if member.Name().Kind == ts.KindComputedPropertyName {
			c.keys[member] = c.scope.hidden("key")
		}
		r.inFunction(initializer, func() {
			if r.touch(c.keys[member]); isPrivate(member) {
				r.touch(c.scope.names[member.Name().Text()])
			}
			r.visit(member.Initializer())
		})
	default:
		r.visitFunction(member, home)
	}
}

func (r *resolver) visitConstructor(c *class) {
	r.inFunction(c.constructor, func() {
		r.useThis()
		r.useNewTarget()
		r.touch(c.initializer)
		if c.heritage != nil {
			r.touch(c.self)
		}
	})
	if c.constructor.node != c.node {
		r.visitBody(c.constructor)
	}
}
