package passes

import (
	"slices"

	"unwind/compiler/ir"
)

// makeCallsDirect changes each function that is only ever called, and its calls. Nothing can look
// at its closure, so the environment alone takes the closure's place.
//
//	%next = closure @next, %env
//	%x = call %next, undefined, 1    =>    %x = call.direct @next, %env, 1
//
// The variables that held the closure now hold the environment, and take it to each call.
func makeCallsDirect(m *ir.Module) {
	d := &directCalls{flow: newClosureFlow(m), callees: map[*ir.Instr]*ir.Func{}, signatures: map[*ir.Func]*directSignature{}}
	// The callees are found first, as the rewriting removes the closures by which flow knows them.
	d.findCallees(m)
	for _, f := range d.candidates(m) {
		d.signatures[f] = makeDirect(f)
	}
	fields := d.fieldsOfDirectFuncs(m)
	d.forgetVariables(m, fields)
	for _, f := range m.Funcs {
		d.rewriteFunc(f)
	}
	removeUnusedFields(m, fields)
}

type directCalls struct {
	flow       *closureFlow
	callees    map[*ir.Instr]*ir.Func        // for each call, the function that it calls, if that is known
	signatures map[*ir.Func]*directSignature // for each function that becomes direct
}

// directSignature says what a function takes once it is direct.
type directSignature struct {
	env, this *ir.Instr // the parameters that come first, each only if the function uses it
	declared  int       // how many parameters follow
}

func (d *directCalls) findCallees(m *ir.Module) {
	for _, f := range m.Funcs {
		for instr := range f.AllInstrs() {
			if instr.Op == ir.OpCall {
				d.callees[instr] = d.flow.callee(instr)
			}
		}
	}
}

// candidates returns the functions that can become direct.
func (d *directCalls) candidates(m *ir.Module) []*ir.Func {
	needsClosure := map[*ir.Func]bool{m.Func(ir.MainName): true} // the runtime calls the top level
	for _, f := range m.Funcs {
		for instr := range f.AllInstrs() {
			switch instr.Op {
			case ir.OpArgCount, ir.OpRest, ir.OpNewTarget: // a direct call passes none of these
				needsClosure[f] = true
			case ir.OpCallSpread: // the number of its arguments is not known
				needsClosure[d.flow.callee(instr)] = true
			}
		}
	}
	var candidates []*ir.Func
	for _, f := range m.Funcs {
		callersKnown := d.flow.escapes[f] == nil && !d.flow.started[f]
		// To call a class is an error, and a generator reads its closure's `prototype`.
		isPlain := !f.Is(ir.Direct | ir.Class | ir.Generator)
		if callersKnown && isPlain && !needsClosure[f] {
			candidates = append(candidates, f)
		}
	}
	return candidates
}

func readsOwnEnv(instr *ir.Instr) bool {
	return instr.Op == ir.OpEnv && instr.Args[0].Op == ir.OpCallee
}

// makeDirect gives a function parameters for what it took from its closure and its call.
func makeDirect(f *ir.Func) *directSignature {
	signature := &directSignature{declared: len(f.Params)}
	for instr := range f.AllInstrs() {
		if readsOwnEnv(instr) && signature.env == nil {
			signature.env = f.NewParam(instr.Name, ir.Value)
		}
		if instr.Op == ir.OpThis && signature.this == nil {
			signature.this = f.NewParam(instr.Name, ir.Value)
		}
	}
	f.Params = append(signature.leading(signature.env, signature.this), f.Params...)
	f.Attrs &^= ir.Constructor // `new` would have made it escape
	f.Attrs |= ir.Direct
	return signature
}

// leading returns those of an environment and a receiver that the function takes.
func (s *directSignature) leading(env, this *ir.Instr) (args []*ir.Instr) {
	if s.env != nil {
		args = append(args, env)
	}
	if s.this != nil {
		args = append(args, this)
	}
	return args
}

func (d *directCalls) rewriteFunc(f *ir.Func) {
	replacements := map[*ir.Instr]*ir.Instr{}
	for instr := range f.AllInstrs() {
		if callee := d.callees[instr]; d.signatures[callee] != nil {
			callDirectly(instr, callee, d.signatures[callee])
		} else if value := d.replacement(instr); value != nil {
			replacements[instr] = value
		}
	}
	removeInstrs(f, func(instr *ir.Instr) bool { return replacements[instr] != nil })
	f.ReplaceUses(replacements)
	f.Renumber()
}

// callDirectly passes exactly what the callee takes. Arguments beyond those have been evaluated, and
// can be dropped. Those that are missing are undefined.
func callDirectly(call *ir.Instr, callee *ir.Func, signature *directSignature) {
	closure, this, given := call.Args[0], call.Args[1], call.Args[2:]
	args := signature.leading(closure, this) // by then the closure will have been replaced by its environment
	for n := range signature.declared {
		args = append(args, argOrUndefined(given, n))
	}
	call.Op = ir.OpCallDirect
	call.Func = callee
	call.Args = args
	call.Text = "" // it was for the message "... is not a function"
}

func argOrUndefined(args []*ir.Instr, n int) *ir.Instr {
	if n < len(args) {
		return args[n]
	}
	return ir.Undefined()
}

// replacement returns what takes the place of an instruction that deals with the closure or the call
// of a function that has become direct. For any other it returns nil.
func (d *directCalls) replacement(instr *ir.Instr) *ir.Instr {
	if instr.Op == ir.OpClosure && d.signatures[instr.Func] != nil {
		return argOrUndefined(instr.Args, 0) // its environment, if it has one
	}
	own := d.signatures[instr.Block.Func]
	switch {
	case own == nil:
		return nil
	case instr.Op == ir.OpThis:
		return own.this
	case readsOwnEnv(instr), instr.Op == ir.OpCallee && own.env != nil:
		return own.env
	case instr.Op == ir.OpCallee:
		return ir.Undefined()
	}
	return nil
}

// fieldsOfDirectFuncs returns the fields that have held the closure of a function that is now direct.
func (d *directCalls) fieldsOfDirectFuncs(m *ir.Module) map[*ir.Field]bool {
	fields := map[*ir.Field]bool{}
	for _, layout := range m.AllLayouts() {
		for _, field := range layout.Fields {
			if d.signatures[d.flow.fields[field]] != nil {
				fields[field] = true
			}
		}
	}
	return fields
}

// forgetVariables takes from the debug information each variable that has held the closure of a
// function that is now direct. What it holds from now on is not what the source says.
func (d *directCalls) forgetVariables(m *ir.Module, fields map[*ir.Field]bool) {
	for field := range fields {
		field.Var = nil
	}
	for _, f := range m.Funcs {
		for instr := range f.AllInstrs() {
			if instr.Defines != nil && d.signatures[d.flow.function(instr)] != nil {
				instr.Defines = nil
			}
		}
	}
}

// removeUnusedFields removes each of the given fields whose loads have no use, with its loads and
// stores. That is so if the function has no environment to pass, and is never called too early.
func removeUnusedFields(m *ir.Module, unused map[*ir.Field]bool) {
	for _, f := range m.Funcs {
		for instr := range f.AllInstrs() {
			for _, arg := range instr.Args {
				delete(unused, arg.Field)
			}
		}
	}
	for _, f := range m.Funcs {
		removeInstrs(f, func(instr *ir.Instr) bool { return unused[instr.Field] })
		f.Renumber()
	}
	for _, layout := range m.AllLayouts() {
		layout.Fields = slices.DeleteFunc(layout.Fields, func(field *ir.Field) bool { return unused[field] })
	}
}
