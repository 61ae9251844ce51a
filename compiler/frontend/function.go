package frontend

import (
	"cmp"

	ts "github.com/microsoft/typescript-go/unwindshim"

	"unwind/compiler/ir"
)

// naming is the name that an anonymous function or class takes from where it goes.
type naming struct {
	key    *ir.Instr // a string constant, or a computed key
	prefix string    // "get " or "set "
	owner  string    // what the IR's name for it starts with
}

// nameOf returns the naming that an assignment to a target gives.
func nameOf(target *ts.Node) naming {
	for isTypeWrapper(target) {
		target = target.Expression()
	}
	if target.Kind != ts.KindIdentifier {
		return naming{}
	}
	return naming{key: text(target.Text())}
}

func (n naming) isComputed() bool { return n.key != nil && n.key.Op != ir.OpString }

func (n naming) String() string {
	if n.key == nil || n.isComputed() {
		return ""
	}
	return n.prefix + n.key.Text
}

// named lowers an expression that gets a name if it is an anonymous function or class.
func (l *lowerer) named(node *ts.Node, name naming) *ir.Instr {
	if !isAnonymous(node) {
		return l.value(node)
	}
	node = unwrap(node)
	if node.Kind == ts.KindClassExpression {
		return l.class(node, name)
	}
	return l.closure(l.functions[node], name)
}

// closure makes a function object, and leaves the body to be lowered later.
func (l *lowerer) closure(fn *function, name naming) *ir.Instr {
	defer l.at(fn.node)()
	if own := fn.node.Name(); fn.kind == fnPlain && own != nil {
		name = nameOf(own)
	}
	hint := name.String()
	if name.key != nil && name.key.Op == ir.OpString && name.prefix != "" {
		hint = name.prefix[:3] + "." + name.key.Text
	}
	if hint == "" && name.owner == "" && l.fn.kind != fnModule {
		name.owner = l.f.Name + "."
	}
	fn.ir = l.module.NewFunc(name.owner + cmp.Or(hint, "fn"))
	fn.ir.JSName, fn.ir.Pos = name.String(), l.Pos
	if l.dialect == nil {
		fn.ir.Text = l.file.textRange(fn)
	}
	l.pending = append(l.pending, fn)
	closure := l.Emit(ir.OpClosure)
	closure.Func = fn.ir
	if name.isComputed() {
		l.emitText(ir.OpSetName, name.prefix, closure, name.key)
	}
	return closure
}

func (fn *function) attrs() (attrs ir.Attrs) {
	if fn.async {
		attrs |= ir.Async
	}
	if fn.generator {
		attrs |= ir.Generator
	}
	switch {
	case fn.kind == fnPlain && attrs == 0:
		return ir.Constructor
	case fn.kind == fnConstructor && fn.class.heritage != nil:
		return ir.Constructor | ir.Class | ir.Derived
	case fn.kind == fnConstructor:
		return ir.Constructor | ir.Class
	}
	return attrs
}

// function lowers the whole of the lowerer's function.
func (l *lowerer) function() {
	l.f.Attrs |= l.fn.attrs()
	if l.fn.sloppy {
		l.f.Attrs |= ir.Sloppy
	}
	l.Pos.EndLine, l.Pos.EndColumn = l.Pos.Line, l.Pos.Column+1
	switch l.fn.kind {
	case fnModule:
		l.topLevel()
	case fnInitializer:
		l.initializer()
	default:
		l.parametersAndBody()
	}
	l.toEnd()
	switch {
	case l.Block.Ended():
	case l.f.Result == ir.Void:
		l.Emit(ir.OpReturn)
	case l.f.Result == ir.Value && l.fn.kind != fnConstructor:
		l.Emit(ir.OpReturn, ir.Undefined())
	default:
		l.Emit(ir.OpUnreachable)
	}
}

// toEnd moves the position to the function's last character.
func (l *lowerer) toEnd() {
	end := l.fn.node.End()
	l.Pos = l.fn.file.span(end-1, end)
}

func (l *lowerer) topLevel() {
	if l.fn.async {
		l.Emit(ir.OpCoroStart, ir.Undefined())
	}
	if l.shell {
		l.Emit(ir.OpShell)
	}
	l.enter(l.fn.body, true, func() {
		if l.file.Script {
			l.startScript()
		}
		for _, l.file = range l.files {
			l.statements(present(l.file.tree.Statements.Nodes))
		}
	})
}

// arrival is what a function reads of its call, before anything can overwrite it.
type arrival struct {
	this, newTarget, callee *ir.Instr
	all                     *ir.Instr // an array of the arguments, if the function uses `arguments`
	params                  []*ts.Node
	args                    []*ir.Instr
}

func (l *lowerer) arrive() arrival {
	fn, a := l.fn, arrival{newTarget: ir.Undefined()}
	if fn.this != nil && fn.kind != fnConstructor {
		a.this = l.Emit(ir.OpThis).Named("this")
	}
	if fn.newTarget != nil && l.f.Is(ir.Constructor) {
		a.newTarget = l.Emit(ir.OpNewTarget).Named("new.target")
	}
	if fn.generator || fn.self != nil && fn.self.used || fn.arguments != nil && fn.hasSloppyArguments() {
		a.callee = l.Emit(ir.OpCallee).Named("callee")
	}
	if fn.arguments != nil {
		a.all = l.rest(0)
	}
	if fn.kind == fnInitializer || fn.kind == fnConstructor && fn.node == fn.class.node {
		return a
	}
	if a.params = parametersOf(fn.node); fn.kind == fnMachine {
		a.args = l.f.Params
		return a
	}
	counting := true
	for n, param := range a.params {
		if counting = counting && !isRest(param) && param.Initializer() == nil; counting {
			l.f.Length++
		}
		if isRest(param) {
			a.args = append(a.args, l.rest(n))
			continue
		}
		arg := l.f.NewParam("arg", ir.Value)
		if arg.Text = annotation(param); param.Name().Kind == ts.KindIdentifier {
			arg.Name = param.Name().Text()
		}
		a.args, l.f.Params = append(a.args, arg), append(l.f.Params, arg)
	}
	return a
}

func (l *lowerer) rest(from int) *ir.Instr {
	return l.Emit(ir.OpRest, ir.Int32(from), l.Emit(ir.OpArgCount))
}

// annotation returns the primitive type that a parameter claims. Only a function that nothing calls
// is typed by it.
func annotation(param *ts.Node) string {
	if param.Type() == nil || param.AsParameterDeclaration().QuestionToken != nil {
		return ""
	}
	return map[ts.Kind]string{
		ts.KindNumberKeyword: "number", ts.KindBooleanKeyword: "boolean", ts.KindStringKeyword: "string",
	}[param.Type().Kind]
}

// keepArrival moves what arrived, but for the arguments, to its variables.
func (l *lowerer) keepArrival(a arrival) {
	fn := l.fn
	if a.this != nil && fn.sloppy {
		l.write(fn.this, l.Emit(ir.OpSloppyThis, a.this))
	} else if a.this != nil {
		l.write(fn.this, a.this)
	}
	if fn.newTarget != nil && (fn.kind != fnConstructor || fn.newTarget.captured || fn.node != fn.class.node) {
		l.write(fn.newTarget, a.newTarget)
	}
	if fn.self != nil && fn.self.used {
		l.write(fn.self, a.callee)
	}
	if fn.arguments != nil {
		l.makeArguments(a)
	}
}

func (l *lowerer) parametersAndBody() {
	fn, a := l.fn, l.arrive()
	if fn.kind == fnConstructor {
		l.constructor(a)
		return
	}
	// An error in a parameter rejects an async function's promise, but a generator throws it at once.
	if fn.async && !fn.generator {
		l.Emit(ir.OpCoroStart, ir.Undefined())
	}
	l.enter(fn.params, true, func() {
		l.keepArrival(a)
		l.bindParameters(a)
		if fn.generator {
			l.Emit(ir.OpCoroStart, a.callee)
		}
		l.body()
	})
}

func (l *lowerer) bindParameters(a arrival) {
	for n, param := range a.params {
		restore := l.at(param)
		if l.fn.kind == fnMachine {
			l.uses[param.Name()].binding.typ = a.args[n].Type
		}
		l.bindElement(element{target: param.Name(), init: param.Initializer()}, true, func() *ir.Instr { return a.args[n] })
		restore()
	}
}

func (l *lowerer) body() {
	lower := func() {
		if body := l.fn.node.Body(); body.Kind == ts.KindBlock {
			l.statements(present(body.Statements()))
		} else {
			defer l.at(body)()
			l.returnExpression(body)
		}
	}
	if l.fn.body == l.fn.params {
		lower()
	} else {
		l.enter(l.fn.body, true, lower)
	}
}

func (l *lowerer) returnExpression(node *ts.Node) {
	if l.f.Result == ir.Void {
		l.discard(node)
		l.Emit(ir.OpReturn)
		return
	}
	value := ir.Undefined()
	if l.fn.kind == fnModule {
		l.discard(node) // Node ignores what a script returns
	} else if node != nil {
		if value = l.exprAs(node, l.f.Result); l.fn.async && l.fn.generator {
			value = l.await(value)
		}
	}
	if l.exit != nil {
		l.Store(l.returned, value)
		l.Goto(ir.OpBreak, l.exit)
	} else {
		l.Emit(ir.OpReturn, l.convert(value, l.f.Result))
	}
}
