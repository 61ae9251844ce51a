package frontend

import (
	ts "github.com/microsoft/typescript-go/unwindshim"

	"unwind/compiler/ir"
)

type bindingKind uint8

const (
	bindVar      bindingKind = iota // also an enum or a namespace: undefined until it is assigned
	bindLet                         // also a class
	bindConst                       // also `using`
	bindParam                       // also a catch clause's variable
	bindFunction                    // a declaration, which is hoisted
	bindImport
	bindNodeImport
	bindMember // an export of a namespace or a member of an enum: a property of the holder
	bindHidden // the compiler's own, such as `this` or the key of a private field
)

// binding is a variable.
type binding struct {
	name  string
	kind  bindingKind
	scope *scope
	node  *ts.Node // its declaration
	file  *sourceFile

	readyAt  int  // the source offset from which it is initialised
	used     bool // something reads or assigns it
	assigned bool // something but its declaration gives it a value
	captured bool // another function does
	checked  bool // some use may fall in its temporal dead zone

	holder   *binding // for a member
	exports  *exports // for a namespace or an enum
	imported string   // for an import: its name there, or the module's if it is the whole module
	module   string   // for an import from Node, where imported is empty for the whole module
	private  *private

	// Where it lives. The type is settled by the declaration or by the first use.
	typ   ir.Type
	slot  *ir.Slot
	field *ir.Field

	identity *ir.Variable // in the debug information
}

// hasDeadZone reports whether it is an error to use the variable before its declaration has run.
func (b *binding) hasDeadZone() bool {
	return b.kind == bindLet || b.kind == bindConst || b.kind == bindParam
}

// use is an identifier and what it means.
type use struct {
	binding *binding
	from    *function
	offset  int
	checked bool // the variable may not be initialised yet
}

// scope is the variables of a module, function, block, class or namespace.
type scope struct {
	parent *scope
	fn     *function
	names  map[string]*binding
	order  []*binding

	holdsVars bool // `var` declarations stop here
	global    bool // it runs once and lasts for ever, so what is captured needs no environment
	jumpedIn  bool // a switch: a later statement can run when an earlier one has not
	resources int  // how many `using` declarations it has
	awaits    bool // one of them is `await using`

	with *binding // in a `with` statement, its object

	layout *ir.Layout

	shared *ir.Scope // in the debug information, what closures see of it, once it is listed
	listed bool
}

func (s *scope) add(name string, kind bindingKind, node *ts.Node) *binding {
	b := &binding{name: name, kind: kind, scope: s, node: node, file: s.fn.file}
	if s.names == nil {
		s.names = map[string]*binding{}
	}
	s.names[name], s.order = b, append(s.order, b)
	return b
}

// hidden adds a variable that no identifier can name.
func (s *scope) hidden(name string) *binding {
	b := &binding{name: name, kind: bindHidden, scope: s, typ: ir.Value}
	s.order = append(s.order, b)
	return b
}

func (s *scope) lookup(name string) *binding {
	for ; s != nil; s = s.parent {
		if b := s.names[name]; b != nil {
			return b
		}
	}
	return nil
}

type functionKind uint8

const (
	fnModule functionKind = iota
	fnPlain
	fnArrow
	fnMethod
	fnConstructor
	fnInitializer // runs the field initialisers of a class, or its static ones and static blocks
	fnMachine
)

// function is a function in the source, or one that a class needs.
type function struct {
	kind   functionKind
	node   *ts.Node
	file   *sourceFile
	parent *function
	params *scope
	body   *scope // the same as params, unless a parameter has code of its own

	async, generator bool
	static, sloppy   bool
	returns          bool     // it has a return statement
	class            *class   // for a constructor or an initializer
	home             *binding // the object whose prototype `super` means
	this, newTarget  *binding
	self             *binding // the name of a function expression

	arguments          *binding // if the function uses that object
	argumentsMayChange bool     // it does more with the object than read it
	mapped             *binding // the object that holds the parameters, if `arguments` must follow them

	declared *binding // the variable of a declaration, which is hoisted
	earliest int      // the first offset in its parent at which it can be called

	ir *ir.Func
}

// receiver returns the function whose `this`, `super` and `new.target` this one sees.
func (fn *function) receiver() *function {
	for fn.kind == fnArrow {
		fn = fn.parent
	}
	return fn
}

// class is what the resolver knows about a class.
type class struct {
	node     *ts.Node
	scope    *scope
	heritage *ts.Node
	members  []*ts.Node

	self, prototype   *binding
	constructor       *function
	instance, statics *function // the initializers, if there is anything to initialise
	initializer       *binding  // holds the closure of instance
	brands            [2]*binding
	keys              map[*ts.Node]*binding // the computed key of each field
}

// private is a #name. The binding of a field holds its key, and that of a method its closure.
type private struct {
	brand          *binding // for a method or an accessor, the key that marks the objects that have it
	getter, setter *binding
	static         bool
}

func (p *private) isAccessor() bool { return p.getter != nil || p.setter != nil }
