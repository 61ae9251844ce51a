package frontend

import (
	ts "github.com/microsoft/typescript-go/unwindshim"

	"unwind/compiler/ir"
)

// reference is a variable or a property whose object and key have been evaluated.
type reference struct {
	get      func() *ir.Instr
	set      func(*ir.Instr)
	receiver *ir.Instr // what `this` is if a property is called
	variable *binding
}

func (l *lowerer) reference(node *ts.Node) reference {
	node = unwrap(node)
	switch {
	case node.Kind == ts.KindIdentifier:
		return l.variable(node)
	case node.Expression().Kind == ts.KindSuperKeyword:
		return l.superProperty(node)
	}
	object := l.objectOf(node)
	if node.Kind == ts.KindPropertyAccessExpression && node.Name().Kind == ts.KindPrivateIdentifier {
		return l.privateMember(object, l.uses[node.Name()].binding)
	}
	if node.Kind == ts.KindElementAccessExpression && l.dialect != nil {
		return l.property(object, l.expr(node.AsElementAccessExpression().ArgumentExpression))
	}
	return l.propertyAt(node, object, l.keyOf(node))
}

func (l *lowerer) keyOf(access *ts.Node) *ir.Instr {
	if key, known := staticKey(access); known {
		return text(key)
	}
	return l.value(access.AsElementAccessExpression().ArgumentExpression)
}

// sloppyOps has the op that sloppy code uses in place of each that throws when it fails.
var sloppyOps = map[ir.Op]ir.Op{
	ir.OpSet: ir.OpSetSloppy, ir.OpSetKey: ir.OpSetKeySloppy, ir.OpSuperSet: ir.OpSuperSetSloppy, ir.OpDelete: ir.OpDeleteSloppy,
}

// opAt returns the form of an op that suits the strictness of a node, which may be nil.
func (l *lowerer) opAt(node *ts.Node, op ir.Op) ir.Op {
	if node != nil && l.file.isSloppy(node) {
		return sloppyOps[op]
	}
	return op
}

func (l *lowerer) property(object, key *ir.Instr) reference { return l.propertyAt(nil, object, key) }

func (l *lowerer) propertyAt(node *ts.Node, object, key *ir.Instr) reference {
	get, set := ir.OpGetKey, ir.OpSetKey
	switch {
	case isPlainKey(key):
		get, set = ir.OpGet, ir.OpSet
	case key.Type.Repr() == ir.I32:
		get, set = ir.OpGetIndex, ir.OpSetIndex
	default:
		key = l.box(key)
	}
	return reference{
		get: func() *ir.Instr {
			if get == ir.OpGet && key.Text == "length" {
				return l.Emit(ir.OpLength, object)
			}
			return l.Emit(get, object, key)
		},
		set:      func(value *ir.Instr) { l.Emit(l.opAt(node, set), object, key, l.box(value)) },
		receiver: object,
	}
}

// define makes an own property, as a literal or a class field does.
func (l *lowerer) define(object, key, value *ir.Instr) {
	if isPlainKey(key) {
		l.Emit(ir.OpDefine, object, key, value)
	} else {
		l.Emit(ir.OpDefineKey, object, key, value)
	}
}

func (l *lowerer) superProperty(node *ts.Node) reference {
	this := l.this()
	key, home := l.keyOf(node), l.read(l.fn.receiver().home)
	return reference{
		get:      func() *ir.Instr { return l.Emit(ir.OpSuperGet, home, key, this) },
		set:      func(value *ir.Instr) { l.Emit(l.opAt(node, ir.OpSuperSet), home, key, this, l.box(value)) },
		receiver: this,
	}
}

// privateKey returns the key that an object has if it has the private member.
func (l *lowerer) privateKey(b *binding) *ir.Instr {
	if b.private.brand != nil {
		return l.read(b.private.brand)
	}
	return l.read(b)
}

func (l *lowerer) privateMember(object *ir.Instr, b *binding) reference {
	p, name := b.private, "#"+b.name
	get := func() *ir.Instr {
		field := l.Emit(ir.OpPrivateGet, object, l.privateKey(b))
		switch {
		case p.brand == nil:
			return field
		case !p.isAccessor():
			return l.read(b)
		case p.getter != nil:
			return l.emitText(ir.OpCall, name, l.read(p.getter), object)
		}
		l.throwError(ir.OpTypeError, "'"+name+"' was defined without a getter")
		return ir.Undefined()
	}
	set := func(value *ir.Instr) {
		if p.brand == nil {
			l.Emit(ir.OpPrivateSet, object, l.privateKey(b), l.box(value))
			return
		}
		switch l.Emit(ir.OpPrivateGet, object, l.privateKey(b)); {
		case p.setter != nil:
			l.emitText(ir.OpCall, name, l.read(p.setter), object, l.box(value))
		case p.isAccessor():
			l.throwError(ir.OpTypeError, "'"+name+"' was defined without a setter")
		default:
			l.throwError(ir.OpTypeError, "Private method '"+name+"' is not writable")
		}
	}
	return reference{get: get, set: set, receiver: object}
}
