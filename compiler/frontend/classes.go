package frontend

import (
	"cmp"
	"strings"

	ts "github.com/microsoft/typescript-go/unwindshim"

	"unwind/compiler/ir"
)

// class lowers a class and gives its constructor.
func (l *lowerer) class(node *ts.Node, name naming) *ir.Instr {
	defer l.at(node)()
	c := l.classes[node]
	if node.Name() != nil {
		name = nameOf(node.Name())
	}
	title := cmp.Or(name.String(), "class")
	return l.enterFor(c.scope, func() *ir.Instr {
		l.makePrivateKeys(c, title)
		parent := ir.Hole()
		if c.heritage != nil {
			parent = l.value(c.heritage)
		}
		constructor := l.closure(c.constructor, naming{key: ir.String(title)}).Named(title)
		constructor.Func.JSName = name.String()
		if c.heritage != nil {
			if head, _, _ := strings.Cut(l.file.textOf(c.heritage), "{"); strings.Contains(head, "(") {
				constructor.Func.Attrs |= ir.Mixin
			}
		}
		prototype := l.Emit(ir.OpClass, constructor, parent).Named(title + ".prototype")
		if name.isComputed() {
			l.Emit(ir.OpSetName, constructor, name.key)
		}
		if c.prototype.used {
			l.write(c.prototype, prototype)
		}
		for _, member := range c.members {
			if isStatic(member) {
				l.classMember(c, member, constructor, title)
			} else {
				l.classMember(c, member, prototype, title)
			}
		}
		l.finishClass(c, constructor, title)
		return constructor
	})
}

func (l *lowerer) makePrivateKeys(c *class, title string) {
	for _, b := range c.scope.order {
		if b.private != nil && b.private.brand == nil {
			l.write(b, l.Emit(ir.OpPrivateName, text("#"+b.name)))
		} else if b == c.brands[0] || b == c.brands[1] {
			l.write(b, l.Emit(ir.OpPrivateName, text(title)))
		}
	}
}

func (l *lowerer) classMember(c *class, member *ts.Node, home *ir.Instr, title string) {
	defer l.at(member)()
	if key := c.keys[member]; key != nil {
		l.write(key, l.key(member.Name()))
	}
	fn := l.functions[member]
	if fn == nil || fn.kind != fnMethod {
		return
	}
	key := l.key(member.Name())
	op, prefix := accessorOf(member)
	closure := l.closure(fn, naming{key, prefix, title + "."})
	switch b := c.scope.names[key.Text]; {
	case isPrivate(member) && op == ir.OpGetter:
		l.write(b.private.getter, closure)
	case isPrivate(member) && op == ir.OpSetter:
		l.write(b.private.setter, closure)
	case isPrivate(member):
		l.write(b, closure)
	case op == ir.OpMethod:
		l.Emit(op, home, key, closure)
	default:
		l.Emit(op, home, key, closure, ir.Bool(false))
	}
}

func (l *lowerer) finishClass(c *class, constructor *ir.Instr, title string) {
	if c.instance != nil {
		l.write(c.initializer, l.closure(c.instance, naming{key: ir.String("fields"), owner: title + "."}))
	}
	if c.self.used {
		l.write(c.self, constructor)
	}
	if brand := c.brands[1]; brand != nil {
		l.Emit(ir.OpPrivateDefine, constructor, l.read(brand), ir.Undefined())
	}
	if c.statics != nil {
		l.Emit(ir.OpCall, l.closure(c.statics, naming{key: ir.String("static"), owner: title + "."}), constructor)
	}
}

// initializer lowers the function that gives an instance, or the class itself, its fields.
func (l *lowerer) initializer() {
	c, a := l.fn.class, l.arrive()
	l.enter(l.fn.params, true, func() {
		if l.keepArrival(a); !l.fn.static {
			if brand := c.brands[0]; brand != nil {
				l.Emit(ir.OpPrivateDefine, a.this, l.read(brand), ir.Undefined())
			}
			for _, param := range parameterProperties(c.constructor.node) {
				l.define(a.this, text(param.Name().Text()), ir.Undefined())
			}
		}
		for _, member := range c.members {
			switch {
			case isStatic(member) != l.fn.static || l.Block.Ended():
			case member.Kind == ts.KindClassStaticBlockDeclaration:
				l.statement(member.AsClassStaticBlockDeclaration().Body, false)
			case member.Kind == ts.KindPropertyDeclaration:
				l.field(c, member, a.this)
			}
		}
	})
}

func (l *lowerer) field(c *class, member *ts.Node, this *ir.Instr) {
	defer l.at(member)()
	var key *ir.Instr
	if computed := c.keys[member]; computed != nil {
		key = l.read(computed)
	} else {
		key = l.key(member.Name())
	}
	value := ir.Undefined()
	if init := member.Initializer(); init != nil {
		value = l.named(init, naming{key: key})
	}
	if isPrivate(member) {
		l.Emit(ir.OpPrivateDefine, this, l.read(c.scope.names[key.Text]), value)
	} else {
		l.define(this, key, value)
	}
}

// constructor lowers a class's constructor. What it gives is settled only after its body has been
// left, finally blocks and all, so a return in the body is a break.
func (l *lowerer) constructor(a arrival) {
	fn, c := l.fn, l.fn.class
	derived, written := c.heritage != nil, fn.node != c.node
	var forwarded *ir.Instr
	if derived && !written {
		forwarded = l.rest(0)
	}
	l.emitText(ir.OpCheckNew, l.f.JSName, a.newTarget)
	if !written && derived {
		this := l.emitText(ir.OpNewSpread, "super", l.Emit(ir.OpPrototypeOf, l.read(c.self)), a.newTarget, forwarded).Named("this")
		l.Emit(ir.OpReturn, l.initializeFields(c, this))
		return
	}
	l.enter(fn.params, true, func() {
		if l.keepArrival(a); !derived {
			l.write(fn.this, l.initializeFields(c, l.Emit(ir.OpCreateThis, a.newTarget).Named("this")))
		}
		l.bindParameters(a)
		if !derived {
			l.assignParameterProperties(fn)
		}
		if written {
			l.constructorBody()
		}
		l.toEnd()
		switch {
		case l.Block.Ended():
		case l.returned != nil:
			l.Emit(ir.OpReturn, l.Emit(ir.OpConstructed, l.Load(l.returned), l.read(fn.this), ir.Bool(derived)))
		default:
			l.Emit(ir.OpReturn, l.this())
		}
	})
}

func (l *lowerer) constructorBody() {
	if !l.fn.returns && l.fn.body.resources == 0 {
		l.body()
		return
	}
	l.returned = l.f.NewSlot("returned", ir.Value)
	l.block("body", func() {
		l.exit = l.Block
		if l.body(); !l.Block.Ended() {
			l.Store(l.returned, ir.Undefined())
		}
	})
}

func (l *lowerer) initializeFields(c *class, this *ir.Instr) *ir.Instr {
	if c.initializer != nil {
		l.Emit(ir.OpCall, l.read(c.initializer), this)
	}
	return this
}

func (l *lowerer) assignParameterProperties(constructor *function) {
	for _, param := range parameterProperties(constructor.node) {
		restore, name := l.at(param), param.Name().Text()
		l.property(l.read(constructor.this), text(name)).set(l.read(constructor.params.names[name]))
		restore()
	}
}

func (l *lowerer) superCall(args []*ts.Node) *ir.Instr {
	fn := l.fn.receiver()
	parent := l.Emit(ir.OpPrototypeOf, l.read(fn.class.self)).Named("super")
	this := l.invoke(ir.OpNew, "super", parent, l.read(fn.newTarget), args)
	l.Emit(ir.OpCheckSuper, l.read(fn.this))
	l.write(fn.this, this)
	l.initializeFields(fn.class, this)
	l.assignParameterProperties(fn)
	return this
}
