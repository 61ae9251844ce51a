package frontend

import (
	ts "github.com/microsoft/typescript-go/unwindshim"

	"unwind/compiler/ir"
)

// Inside `with (o)`, a name means a property of o if o has one, and otherwise what it would outside.
// As in V8, each read and each write asks afresh.
//
//	with (o) x;    =>    %has: i1 = with.has %o, "x"
//	                     if %has { get %o, "x" } else { load $x }

func (r *resolver) visitWith(node *ts.Node) {
	r.visit(node.Expression())
	r.within(node, func(s *scope) {
		s.with = s.hidden("with")
		r.visit(node.Statement())
	})
}

// noteWiths records the objects that stand between a name and its variable, which may be nil.
func (r *resolver) noteWiths(name *ts.Node, b *binding) {
	for s := r.scope; s != nil && (b == nil || s != b.scope); s = s.parent {
		if s.with != nil {
			r.touch(s.with)
			r.withs[name] = append(r.withs[name], s.with)
		}
	}
}

func (l *lowerer) withStatement(node *ts.Node) {
	s, object := l.scopes[node], l.Emit(ir.OpToObject, l.value(node.Expression()))
	l.enter(s, false, func() {
		l.write(s.with, object)
		l.statement(node.Statement(), false)
	})
}

// throughWiths lowers a use of a name: `found` for the first object that has it, or else `otherwise`.
func (l *lowerer) throughWiths(name *ts.Node, found func(object *ir.Instr) *ir.Instr, otherwise func() *ir.Instr) *ir.Instr {
	var try func(withs []*binding) *ir.Instr
	try = func(withs []*binding) *ir.Instr {
		if len(withs) == 0 {
			return otherwise()
		}
		object := l.read(withs[0])
		return l.choose(l.Emit(ir.OpWithHas, object, text(name.Text())),
			func() *ir.Instr { return found(object) }, func() *ir.Instr { return try(withs[1:]) })
	}
	return try(l.withs[name])
}

// readThroughWiths reads a name, with `otherwise` for the case that no object has it.
func (l *lowerer) readThroughWiths(name *ts.Node, otherwise func() *ir.Instr) *ir.Instr {
	return l.throughWiths(name, func(object *ir.Instr) *ir.Instr { return l.property(object, text(name.Text())).get() }, otherwise)
}

// withReference puts the enclosing `with` statements in front of a variable.
func (l *lowerer) withReference(name *ts.Node, variable reference) reference {
	return reference{
		get: func() *ir.Instr { return l.readThroughWiths(name, variable.get) },
		set: func(value *ir.Instr) {
			l.throughWiths(name, func(object *ir.Instr) *ir.Instr {
				l.propertyAt(name, object, text(name.Text())).set(value)
				return ir.Undefined()
			}, func() *ir.Instr {
				variable.set(value)
				return ir.Undefined()
			})
		},
	}
}

// withCallee reads a name that is about to be called. The object that has it is the receiver.
func (l *lowerer) withCallee(name *ts.Node) (fn, this *ir.Instr) {
	receiver := l.f.NewSlot("receiver", ir.Value)
	l.Store(receiver, ir.Undefined())
	fn = l.throughWiths(name, func(object *ir.Instr) *ir.Instr {
		l.Store(receiver, object)
		return l.property(object, text(name.Text())).get()
	}, l.declaredVariable(name).get)
	return fn, l.Load(receiver)
}
