package frontend

import (
	"slices"

	ts "github.com/microsoft/typescript-go/unwindshim"

	"unwind/compiler/ir"
)

// Enums and namespaces are containers: objects that one or more declarations fill, in the way that
// the TypeScript compiler's output does. Inside any of those declarations, the name of a member or
// an exported variable means that property of the object.

// exports is what all the declarations of one container export.
type exports struct {
	names  []string
	nested map[string]*exports
}

// bodyOf returns the statements of a namespace. In namespace A.B, the one statement of A is B.
func bodyOf(namespace *ts.Node) []*ts.Node {
	if body := namespace.Body(); body.Kind == ts.KindModuleBlock {
		return present(body.Statements())
	}
	return []*ts.Node{namespace.Body()}
}

func isExported(node *ts.Node) bool {
	return node.Parent.Kind == ts.KindModuleDeclaration || node.Parent.Kind == ts.KindModuleBlock && has(node, ts.ModifierFlagsExport)
}

func (r *resolver) isExportedMember(node *ts.Node) bool { return r.holder != nil && isExported(node) }

func (e *exports) child(name string) *exports {
	if e.nested == nil {
		e.nested = map[string]*exports{}
	}
	if e.nested[name] == nil {
		e.nested[name] = &exports{}
	}
	return e.nested[name]
}

func (e *exports) collect(container *ts.Node) {
	if container.Kind == ts.KindEnumDeclaration {
		for _, member := range container.Members() {
			if member.Name().Kind != ts.KindComputedPropertyName {
				e.names = append(e.names, member.Name().Text())
			}
		}
		return
	}
	for _, node := range bodyOf(container) {
		switch {
		case !isExported(node):
		case node.Kind == ts.KindVariableStatement:
			for _, declaration := range declarationsOf(node.AsVariableStatement().DeclarationList) {
				for _, name := range boundNames(declaration.Name()) {
					e.names = append(e.names, name.Text())
				}
			}
		case node.Name() != nil:
			e.names = append(e.names, node.Name().Text())
			if node.Kind == ts.KindModuleDeclaration || node.Kind == ts.KindEnumDeclaration {
				e.child(node.Name().Text()).collect(node)
			}
		}
	}
}

// declareContainer declares a container, unless it adds to a function, class or container of its name.
func (r *resolver) declareContainer(node *ts.Node) {
	b := r.scope.names[node.Name().Text()]
	if b == nil || b.kind == bindMember {
		b = r.declare(node.Name(), bindVar, node)
	} else if b.node == nil || b.node.Kind == ts.KindVariableDeclaration {
		r.redeclared(node.Name())
	}
	if r.isExportedMember(node) {
		b.exports = r.holder.exports.child(b.name)
		return
	}
	if b.exports == nil {
		b.exports = &exports{}
	}
	b.exports.collect(node)
}

func (r *resolver) visitContainer(node *ts.Node) {
	r.visitName(node.Name())
	variable, global, outer := r.scope.lookup(node.Name().Text()), r.scope.global, r.holder
	if variable == nil || variable.exports == nil {
		r.refuse(node, "A namespace is only allowed at the top level or in another namespace.")
		return
	}
	r.within(node, func(s *scope) {
		s.global, s.holdsVars = global, true
		holder := s.hidden(variable.name)
		holder.exports = variable.exports
		for _, name := range variable.exports.names {
			s.add(name, bindMember, node).holder = holder
		}
		if node.Kind == ts.KindModuleDeclaration {
			r.holder = holder
			r.visitStatements(bodyOf(node))
			r.holder = outer
			return
		}
		for _, member := range node.Members() {
			r.visit(member.Initializer())
		}
	})
}

// isHoistedEnum reports whether a statement is a const enum that needs nothing from outside. The
// TypeScript compiler inlines its members, so they can be used before the declaration.
func (l *lowerer) isHoistedEnum(node *ts.Node) bool {
	var usesOutside func(*ts.Node) bool
	usesOutside = func(inner *ts.Node) bool {
		u := l.uses[inner]
		return u != nil && u.binding.scope != l.scopes[node] || inner.ForEachChild(usesOutside)
	}
	return node.Kind == ts.KindEnumDeclaration && has(node, ts.ModifierFlagsConst) && !slices.ContainsFunc(node.Members(), usesOutside)
}

// container lowers to E = E || {}, and then the declaration's members.
func (l *lowerer) container(node *ts.Node) {
	variable := l.reference(node.Name())
	place := variable
	if isExported(node) {
		place = l.property(l.read(l.holder), text(node.Name().Text()))
	}
	old := place.get()
	object := l.choose(l.truth(old), func() *ir.Instr { return old }, func() *ir.Instr {
		fresh := l.Emit(ir.OpObject, ir.Int32(0))
		place.set(fresh)
		return fresh
	})
	if isExported(node) {
		variable.set(object)
	}
	s, outer := l.scopes[node], l.holder
	l.enter(s, false, func() {
		l.holder = s.order[0]
		if l.write(l.holder, object); node.Kind == ts.KindModuleDeclaration {
			l.statements(bodyOf(node))
		} else {
			l.enumMembers(node, object)
		}
	})
	l.holder = outer
}

func (l *lowerer) enumMembers(node *ts.Node, object *ir.Instr) {
	value := ir.Number(-1)
	for _, member := range node.Members() {
		l.Pos = l.file.pos(member)
		key := l.key(member.Name())
		if init := member.Initializer(); init != nil {
			value = l.value(init)
		} else {
			value = l.Fold(ir.OpAdd, ir.Value, value, ir.Number(1))
		}
		l.property(object, key).set(value)
		reverse := func() { l.Emit(ir.OpSetKey, object, value, key) }
		if value.Op == ir.OpConst {
			reverse()
		} else if value.Op != ir.OpString {
			l.when(l.not(l.Emit(ir.OpEq, l.Emit(ir.OpTypeof, value), ir.String("string"))), reverse)
		}
	}
}

// export copies a function or a class to the namespace that exports it.
func (l *lowerer) export(node *ts.Node) {
	if l.holder != nil && isExported(node) && node.Name() != nil {
		l.property(l.read(l.holder), text(node.Name().Text())).set(l.read(l.uses[node.Name()].binding))
	}
}

// alias lowers import A = B.C. One that nothing uses may name a type, and is dropped.
func (l *lowerer) alias(node *ts.Node) {
	var entity func(*ts.Node) *ir.Instr
	entity = func(name *ts.Node) *ir.Instr {
		if name.Kind == ts.KindIdentifier {
			return l.value(name)
		}
		return l.property(entity(name.AsQualifiedName().Left), text(name.AsQualifiedName().Right.Text())).get()
	}
	if b := l.uses[node.Name()].binding; b.used || b.kind == bindMember {
		l.write(b, entity(node.AsImportEqualsDeclaration().ModuleReference))
	}
}
