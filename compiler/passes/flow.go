package passes

import "unwind/compiler/ir"

// closureFlow follows closures through variables, to learn which function a call calls and which
// functions go where they cannot be followed. The types and suspends passes both start from it.
type closureFlow struct {
	// What a phi or a field holds: the closures of one function, or anything. If it has no entry,
	// it holds nothing but holes.
	phis     map[*ir.Instr]*ir.Func
	fields   map[*ir.Field]*ir.Func
	anything *ir.Func

	escapes map[*ir.Func]*ir.Instr // the first use of it that is no call
	started map[*ir.Func]bool      // it is given to go
}

func isFieldLoad(instr *ir.Instr) bool {
	return instr.Op == ir.OpGlobalLoad || instr.Op == ir.OpEnvLoad
}

func isFieldStore(instr *ir.Instr) bool {
	return instr.Op == ir.OpGlobalStore || instr.Op == ir.OpEnvStore
}

func lastArg(instr *ir.Instr) *ir.Instr { return instr.Args[len(instr.Args)-1] }

func newClosureFlow(m *ir.Module) *closureFlow {
	c := &closureFlow{
		phis: map[*ir.Instr]*ir.Func{}, fields: map[*ir.Field]*ir.Func{}, anything: &ir.Func{},
		escapes: map[*ir.Func]*ir.Instr{}, started: map[*ir.Func]bool{},
	}
	var carriers []*ir.Instr
	onlyStarted := map[*ir.Instr]bool{} // the phis of go(a ? f : g)
	for _, field := range m.Globals.Fields {
		if field.Init != ir.DefaultInit(ir.Value) {
			c.fields[field] = c.anything
		}
	}
	for _, f := range m.Funcs {
		for instr := range f.AllInstrs() {
			if instr.Op == ir.OpPhi || isFieldStore(instr) {
				carriers = append(carriers, instr)
			}
			for n, arg := range instr.Args {
				if so, seen := onlyStarted[arg]; arg.Op == ir.OpPhi && (so || !seen) {
					onlyStarted[arg] = instr.Op == ir.OpGo && n == 0
				}
			}
		}
	}
	for c.propagate(carriers) {
	}
	for _, f := range m.Funcs {
		for instr := range f.AllInstrs() {
			for n, arg := range instr.Args {
				switch used := c.function(arg); {
				case used == nil || c.follows(instr, n, used):
				case instr.Op == ir.OpGo && n == 0 || onlyStarted[instr]:
					c.started[used] = true
				case c.escapes[used] == nil:
					c.escapes[used] = instr
				}
			}
		}
	}
	return c
}

func (c *closureFlow) propagate(carriers []*ir.Instr) (changed bool) {
	join := func(old *ir.Func, value *ir.Instr) *ir.Func {
		next := c.held(value)
		if next == nil || next == old || old == c.anything {
			return old
		}
		if changed = true; old == nil {
			return next
		}
		return c.anything
	}
	for _, instr := range carriers {
		if instr.Op != ir.OpPhi {
			c.fields[instr.Field] = join(c.fields[instr.Field], lastArg(instr))
			continue
		}
		for _, arg := range instr.Args {
			c.phis[instr] = join(c.phis[instr], arg)
		}
	}
	return changed
}

func (c *closureFlow) held(value *ir.Instr) *ir.Func {
	switch {
	case value.Op == ir.OpClosure:
		return value.Func
	case value.Op == ir.OpCallee:
		return value.Block.Func
	case value.Op == ir.OpPhi:
		return c.phis[value]
	case isFieldLoad(value):
		return c.fields[value.Field]
	case value.Op == ir.OpUndef || ir.SameValue(value, ir.Hole()):
		return nil
	}
	return c.anything
}

// function returns the one function whose closure the value is, or nil.
func (c *closureFlow) function(value *ir.Instr) *ir.Func {
	if f := c.held(value); f != c.anything {
		return f
	}
	return nil
}

// follows reports whether all that an instruction does with a closure is known.
func (c *closureFlow) follows(instr *ir.Instr, operand int, f *ir.Func) bool {
	switch {
	case instr.Op == ir.OpCall || instr.Op == ir.OpCallSpread:
		return operand == 0
	case instr.Op == ir.OpPhi:
		return c.phis[instr] == f
	case isFieldStore(instr):
		return operand == len(instr.Args)-1 && c.fields[instr.Field] == f
	}
	return instr.Op == ir.OpCheckInit || instr.Op == ir.OpEnv
}

// callee returns the function that an instruction calls, or nil if it is no call or that is unknown.
func (c *closureFlow) callee(instr *ir.Instr) *ir.Func {
	switch instr.Op {
	case ir.OpCallDirect:
		return instr.Func
	case ir.OpCall, ir.OpCallSpread:
		return c.function(instr.Args[0])
	}
	return nil
}
