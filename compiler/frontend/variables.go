package frontend

import (
	"slices"

	ts "github.com/microsoft/typescript-go/unwindshim"

	"unwind/compiler/ir"
)

// A variable that only its own function uses is a slot. One that closures capture is a field: of
// the globals if its scope runs once, and otherwise of the layout of a `scope` region.

func (b *binding) isShared() bool { return b.captured && !b.scope.global && b.kind != bindMember }

func (s *scope) needsEnvironment() bool { return slices.ContainsFunc(s.order, (*binding).isShared) }

// enter runs body in a scope. A `using` guards the rest of its region, so its scope needs a region
// of its own, unless it ends where the current one does.
func (l *lowerer) enter(s *scope, endsRegion bool, body func()) {
	run := func() {
		defer l.openScope(s)()
		outer := l.disposal
		l.startVariables(s)
		l.disposal = disposalOf(s)
		body()
		l.disposal = outer
	}
	switch {
	case s.needsEnvironment():
		owner := l.Emit(ir.OpScope)
		owner.Layout = l.layoutOf(s)
		l.region(owner, "scope", run)
	case s.resources > 0 && !endsRegion:
		l.block("scope", run)
	default:
		run()
	}
}

// enterFor is enter for an expression.
func (l *lowerer) enterFor(s *scope, body func() *ir.Instr) (result *ir.Instr) {
	if !s.needsEnvironment() {
		l.enter(s, false, func() { result = body() })
		return result
	}
	slot := l.f.NewSlot("tmp", ir.Value)
	l.enter(s, false, func() { l.Store(slot, body()) })
	return l.Load(slot)
}

func (l *lowerer) layoutOf(s *scope) *ir.Layout {
	if s.layout == nil {
		s.layout = l.module.NewLayout(l.f.Name + ".env")
		for _, b := range s.order {
			if b.isShared() {
				b.field = s.layout.Add(b.name, ir.Value)
				b.field.Var = l.identity(b)
			}
		}
	}
	return s.layout
}

func (l *lowerer) startVariables(s *scope) {
	for _, b := range s.order {
		switch {
		case b.kind == bindVar && b.used:
			value := ir.Undefined()
			if param := l.fn.params.names[b.name]; s == l.fn.body && param != nil && param.kind == bindParam {
				value = l.read(param)
			} else if b.name == "arguments" && s != l.fn.params && l.fn.arguments != nil {
				value = l.read(l.fn.arguments)
			}
			l.write(b, value)
		case b.kind == bindImport && b.used:
			l.write(b, l.importedValue(b))
		case b.kind == bindNodeImport:
			l.write(b, l.nodeImport(b))
		case b.checked && !b.captured && l.loops > 0:
			l.store(b, ir.Hole())
		}
	}
}

// place settles a variable's type and gives it somewhere to live.
func (l *lowerer) place(b *binding) {
	if b.typ == ir.Void {
		b.typ = l.declaredType(b, ir.Value)
	}
	switch {
	case b.field != nil:
		b.field.Type = b.typ
	case b.captured:
		b.field = l.module.Globals.Add(b.name, b.typ)
		b.field.Init = l.globalStart(b)
		b.field.Var = l.identity(b)
	case b.slot == nil:
		b.slot = l.f.NewSlot(b.name, b.typ)
		b.slot.Var = l.identity(b)
	}
}

// read reads a variable, with no check of its dead zone.
func (l *lowerer) read(b *binding) *ir.Instr {
	if b.kind == bindMember {
		return l.property(l.read(b.holder), text(b.name)).get()
	}
	if constant := l.constantOf(b); constant != nil {
		return constant
	}
	switch l.place(b); {
	case b.slot != nil:
		return l.Load(b.slot)
	case b.scope.global:
		return l.Access(ir.OpGlobalLoad, b.field).Named(b.name)
	}
	return l.Access(ir.OpSharedLoad, b.field).Named(b.name)
}

// write initialises a variable.
func (l *lowerer) write(b *binding, value *ir.Instr) {
	l.store(b, value)
	l.bringIntoScope(b)
}

// store assigns to a variable, with no checks.
func (l *lowerer) store(b *binding, value *ir.Instr) {
	if b.kind == bindMember {
		l.property(l.read(b.holder), text(b.name)).set(value)
		return
	}
	l.place(b)
	if value = l.convert(value, b.typ); !value.IsConstant() && value.Name == "" {
		value.Name = b.name
	}
	switch {
	case b.slot != nil:
		l.Store(b.slot, value)
	case b.scope.global:
		l.Access(ir.OpGlobalStore, b.field, value)
	default:
		l.Access(ir.OpSharedStore, b.field, value)
	}
}

func (l *lowerer) readChecked(b *binding, checked bool) *ir.Instr {
	value := l.read(b)
	if checked {
		l.emitText(ir.OpCheckInit, b.name, value)
	}
	return value
}

// variable returns the reference that an identifier is.
func (l *lowerer) variable(name *ts.Node) reference {
	if l.withs[name] != nil {
		return l.withReference(name, l.declaredVariable(name))
	}
	return l.declaredVariable(name)
}

// declaredVariable is variable, as if there were no `with`.
func (l *lowerer) declaredVariable(name *ts.Node) reference {
	u := l.uses[name]
	if u == nil {
		return l.global(name)
	}
	b := u.binding
	if l.machineFunction(b) != nil {
		l.refuse(name, "The machine function %s cannot be used as a value.", b.name)
	}
	return reference{
		get: func() *ir.Instr { return l.readChecked(b, u.checked) },
		set: func(value *ir.Instr) {
			if u.checked {
				l.readChecked(b, true)
			}
			switch {
			case b == b.scope.fn.self && l.file.isSloppy(name): // a function's own name stays as it is
			case b.kind == bindConst || b.kind == bindImport || b.kind == bindNodeImport:
				l.throwError(ir.OpTypeError, "Assignment to constant variable.")
			default:
				l.store(b, value)
			}
		},
		variable: b,
	}
}

func (l *lowerer) global(name *ts.Node) reference {
	key := text(name.Text())
	return reference{
		get: func() *ir.Instr {
			if constant := l.predefined(key.Text); constant != nil {
				return constant
			}
			return l.Emit(ir.OpBuiltin, key).Named(key.Text)
		},
		set: func(value *ir.Instr) {
			if l.file.isSloppy(name) {
				l.Emit(ir.OpSetSloppy, l.globalObject(), key, l.box(value))
			} else {
				l.Emit(ir.OpBuiltinSet, key, l.box(value))
			}
		},
	}
}

// this reads `this`, which in a derived constructor is a hole until super() returns.
func (l *lowerer) this() *ir.Instr {
	fn := l.fn.receiver()
	if fn.this == nil {
		return ir.Undefined()
	}
	return l.readChecked(fn.this, fn.kind == fnConstructor && fn.class.heritage != nil)
}

func (l *lowerer) declarations(list *ts.Node) {
	for _, declaration := range declarationsOf(list) {
		restore := l.at(declaration)
		switch name, init := declaration.Name(), declaration.Initializer(); {
		case l.dialect != nil && name.Kind == ts.KindIdentifier && !isUsing(list) && !isVar(list):
			l.declareTyped(l.uses[name].binding, init)
		case init == nil && isVar(list):
		case init == nil:
			l.write(l.uses[name].binding, ir.Undefined())
		case isUsing(list) && l.importedCall(init) == "preserve":
			l.preserve(l.uses[name].binding, init.Arguments())
		case isUsing(list):
			l.acquire(l.uses[name].binding, l.named(init, nameOf(name)), isAwaitUsing(list))
		case isPattern(name):
			l.destructure(name, l.value(init), describe(init), true)
		case l.withs[name] != nil:
			l.variable(name).set(l.named(init, nameOf(name)))
		default:
			l.write(l.uses[name].binding, l.named(init, nameOf(name)))
		}
		restore()
	}
}
