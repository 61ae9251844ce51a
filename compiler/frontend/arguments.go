package frontend

import (
	"slices"

	ts "github.com/microsoft/typescript-go/unwindshim"

	"unwind/compiler/ir"
)

// argumentsOr returns what the name `arguments` means, given the declaration of it that is in scope.
// Only sloppy code can have one.
func (r *resolver) argumentsOr(declared *binding, node *ts.Node) *binding {
	fn := r.fn.receiver()
	isOwn := declared != nil && declared.scope.fn.receiver() == fn && declared != fn.self
	// A `var` of the function itself starts as the object. Any other declaration hides the object.
	startsAsObject := isOwn && declared.kind == bindVar && declared.scope == fn.body
	switch {
	case isOwn && !startsAsObject, fn.kind == fnModule && !r.file.Script:
		return declared
	case fn.kind == fnInitializer:
		r.refuse(node, "'arguments' is not allowed in a field's initialiser or a static block.")
	}
	if fn.arguments == nil {
		fn.arguments = fn.params.hidden("arguments")
	}
	fn.argumentsMayChange = fn.argumentsMayChange || !onlyReads(node)
	if startsAsObject {
		return declared
	}
	return fn.arguments
}

// onlyReads reports whether all that happens to an object is that it is spread, or a property is read.
func onlyReads(object *ts.Node) bool {
	use := object.Parent
	if use.Kind == ts.KindSpreadElement {
		return true
	}
	if !isAccess(use) || use.Expression() != object || ts.IsAssignmentTarget(use) {
		return false
	}
	switch outer := use.Parent; outer.Kind {
	case ts.KindCallExpression:
		return outer.Expression() != use
	case ts.KindDeleteExpression, ts.KindTaggedTemplateExpression, ts.KindParenthesizedExpression:
		return false
	default:
		return !isTypeWrapper(outer)
	}
}

func hasSimpleParameters(node *ts.Node) bool {
	return !slices.ContainsFunc(parametersOf(node), func(param *ts.Node) bool {
		return isRest(param) || param.Initializer() != nil || param.Name().Kind != ts.KindIdentifier
	})
}

// mapParameters moves the parameters of a sloppy function to an object that `arguments` shares, if a
// change to either could show in the other.
func (r *resolver) mapParameters(fn *function) {
	if fn.arguments == nil || !fn.hasSloppyArguments() {
		return
	}
	params := slices.DeleteFunc(slices.Clone(fn.params.order), func(b *binding) bool { return b.kind != bindParam })
	isAssigned := slices.ContainsFunc(params, func(b *binding) bool { return b.assigned })
	if len(params) == 0 || !isAssigned && !fn.argumentsMayChange {
		return
	}
	fn.mapped = fn.params.hidden("parameters")
	for _, b := range params {
		b.kind, b.holder = bindMember, fn.mapped
		fn.mapped.captured = fn.mapped.captured || b.captured
	}
}

// hasSloppyArguments reports whether the function's `arguments` has a `callee`, and follows the parameters.
func (fn *function) hasSloppyArguments() bool {
	return fn.sloppy && fn.kind != fnModule && hasSimpleParameters(fn.node)
}

func (l *lowerer) makeArguments(a arrival) {
	fn, callee := l.fn, ir.Undefined()
	if fn.hasSloppyArguments() {
		callee = a.callee
	}
	object := l.Emit(ir.OpArguments, a.all, callee)
	l.write(fn.arguments, object)
	if variable := fn.params.names["arguments"]; variable != nil && variable.kind == bindVar {
		l.write(variable, object)
	}
	if fn.mapped == nil {
		return
	}
	// Of several parameters with one name, only the last is mapped.
	names, last := make([]*ir.Instr, len(a.params)), map[string]int{}
	for n, param := range a.params {
		last[param.Name().Text()] = n
	}
	for n, param := range a.params {
		names[n] = ir.Hole()
		if name := param.Name().Text(); last[name] == n {
			names[n] = text(name)
		}
	}
	l.write(fn.mapped, l.Emit(ir.OpArgumentsMap, object, l.Emit(ir.OpArray, names...)))
}
