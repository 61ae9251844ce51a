package frontend

import (
	ts "github.com/microsoft/typescript-go/unwindshim"

	"unwind/compiler/ir"
)

// argumentsOr returns what the name `arguments` means, given the declaration of it that is in scope.
func (r *resolver) argumentsOr(declared *binding, node *ts.Node) *binding {
	fn := r.fn.receiver()
	switch fn.kind {
	case fnModule:
		return declared
	case fnInitializer:
		r.refuse(node, "'arguments' is not allowed in a field's initialiser or a static block.")
	}
	if fn.arguments == nil {
		fn.arguments = fn.params.hidden("arguments")
	}
	return fn.arguments
}

func (l *lowerer) makeArguments(a arrival) {
	l.write(l.fn.arguments, l.Emit(ir.OpArguments, a.all, ir.Undefined()))
}
