package verify

import (
	"errors"
	"fmt"
	"slices"

	"unwind/compiler/ir"
)

// Runtime checks that the lowered runtime has a function for each op that needs one, with the op's
// signature, and that none throws or collects where the op says that it cannot.
func Runtime(m *ir.Module) error {
	funcs := map[string]*ir.Func{}
	for _, f := range m.Funcs {
		funcs[f.Name] = f
	}
	var all []error
	for op := range ir.NumOps {
		info := op.Info()
		if info.Runtime == "" {
			continue
		}
		switch f, params := funcs[info.Runtime], runtimeParams(op); {
		case f == nil || !f.Is(ir.Machine):
			all = append(all, fmt.Errorf("the runtime has no function %s for `%s`", info.Runtime, op))
		case f.Result.String() != info.Result || !slices.EqualFunc(f.Params, params, func(p *ir.Instr, t string) bool { return p.Type.Repr().String() == t }):
			all = append(all, fmt.Errorf("%s must take %v and give %s", info.Runtime, params, info.Result))
		case !op.Is(ir.Throws) && !f.Is(ir.NoThrow):
			all = append(all, fmt.Errorf("%s can throw, but `%s` cannot", info.Runtime, op))
		case !op.Is(ir.Allocates) && !f.Is(ir.NoCollect):
			all = append(all, fmt.Errorf("%s can collect, but `%s` cannot", info.Runtime, op))
		}
	}
	return errors.Join(all...)
}

// runtimeParams returns the types of the parameters that OpInfo describes.
func runtimeParams(op ir.Op) (params []string) {
	addIf := func(wanted bool) {
		if wanted {
			params = append(params, "i32")
		}
	}
	addIf(op.Has(ir.ImmFunc))
	addIf(op.Has(ir.ImmIndex))
	addIf(op.Has(ir.ImmLayout))
	params = append(params, op.Info().Operands...)
	addIf(op.Info().Variadic != "")
	addIf(op.Has(ir.ImmText))
	addIf(op == ir.OpHasShape) // its text goes as a range of two numbers
	addIf(op.Is(ir.Cached))
	return params
}
