package passes

import "unwind/compiler/ir"

// closureFlow follows closures through variables, to learn which function a call calls and which
// functions escape: go where they cannot be followed. The passes types and suspends both start from it.
//
// It is flow-insensitive: a field holds whatever is stored in it anywhere, at any time. What a phi or
// a field holds climbs a lattice of three levels, and never comes down:
//
//	nil (only holes)   <   one function (its closures)   <   anything
type closureFlow struct {
	phis     map[*ir.Instr]*ir.Func
	fields   map[*ir.Field]*ir.Func
	anything *ir.Func // the top of the lattice; it is no real function

	escapes map[*ir.Func]*ir.Instr // the first use of it that is no call
	started map[*ir.Func]bool      // it is given to go
}

func isFieldLoad(instr *ir.Instr) bool {
	return instr.Op == ir.OpGlobalLoad || instr.Op == ir.OpEnvLoad
}

func isFieldStore(instr *ir.Instr) bool {
	return instr.Op == ir.OpGlobalStore || instr.Op == ir.OpEnvStore
}

func newClosureFlow(m *ir.Module) *closureFlow {
	c := &closureFlow{
		phis: map[*ir.Instr]*ir.Func{}, fields: map[*ir.Field]*ir.Func{}, anything: &ir.Func{},
		escapes: map[*ir.Func]*ir.Instr{}, started: map[*ir.Func]bool{},
	}
	c.propagate(m)
	for _, f := range m.Funcs {
		c.findEscapes(f)
	}
	return c
}

// propagate finds what each phi and each field holds.
func (c *closureFlow) propagate(m *ir.Module) {
	for _, field := range m.Globals.Fields {
		if field.Init != ir.DefaultInit(ir.Value) {
			c.fields[field] = c.anything
		}
	}
	var phis, stores []*ir.Instr
	for _, f := range m.Funcs {
		for instr := range f.AllInstrs() {
			if instr.Op == ir.OpPhi {
				phis = append(phis, instr)
			} else if isFieldStore(instr) {
				stores = append(stores, instr)
			}
		}
	}

	for changed := true; changed; {
		changed = false
		for _, phi := range phis {
			old := c.phis[phi]
			for _, arg := range phi.Args {
				c.phis[phi] = c.join(c.phis[phi], c.held(arg))
			}
			changed = changed || c.phis[phi] != old
		}
		for _, store := range stores {
			old := c.fields[store.Field]
			c.fields[store.Field] = c.join(old, c.held(lastArg(store)))
			changed = changed || c.fields[store.Field] != old
		}
	}
}

// join returns the lowest point of the lattice that covers both.
func (c *closureFlow) join(a, b *ir.Func) *ir.Func {
	switch {
	case a == nil:
		return b
	case b == nil || a == b:
		return a
	}
	return c.anything
}

// held returns a value's point in the lattice.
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
		return nil // a check throws before a hole can be called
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

// findEscapes looks at each use that a function makes of a known closure.
func (c *closureFlow) findEscapes(f *ir.Func) {
	onlyStarted := phisOnlyStarted(f)
	for instr := range f.AllInstrs() {
		for n, arg := range instr.Args {
			used := c.function(arg)
			if used == nil || c.follows(instr, n, used) {
				continue
			}
			if startsTask(instr, n) || onlyStarted[instr] {
				c.started[used] = true
			} else if c.escapes[used] == nil {
				c.escapes[used] = instr
			}
		}
	}
}

func startsTask(instr *ir.Instr, operand int) bool { return instr.Op == ir.OpGo && operand == 0 }

// phisOnlyStarted finds the phis like that of go(a ? f : g). Which function such a phi holds is not
// known, but all that happens to it is.
func phisOnlyStarted(f *ir.Func) map[*ir.Instr]bool {
	only := map[*ir.Instr]bool{}
	for instr := range f.AllInstrs() {
		for n, arg := range instr.Args {
			if arg.Op != ir.OpPhi {
				continue
			}
			soFar, seen := only[arg]
			only[arg] = (soFar || !seen) && startsTask(instr, n)
		}
	}
	return only
}

// follows reports whether all that an instruction does with a closure of f is known. A phi or a
// field that may also hold something else loses track of it.
func (c *closureFlow) follows(instr *ir.Instr, operand int, f *ir.Func) bool {
	switch {
	case instr.Op == ir.OpCall || instr.Op == ir.OpCallSpread:
		return operand == 0 // it is called, and not passed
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
