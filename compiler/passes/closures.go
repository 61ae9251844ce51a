package passes

import (
	"slices"

	"unwind/compiler/ir"
)

// Closures moves captured variables into environments: heap cells that closures point to, each
// linked to the one around it.
//
//	scope @counter.env {                        %env = env.new @counter.env, undefined
//	  shared.store @counter.env[n], 0     =>    env.store @counter.env[n], %env, 0
//	  %next = closure @next                     %next = closure @next, %env
//	}
//
// This is closure conversion with linked environments. A variable is shared, not copied, since
// JavaScript lets a closure assign to it.
//
// A function that captures nothing gets no environment, so it keeps nothing alive.
func Closures(r *Run) {
	captures := analyzeCaptures(r)
	if r.refused() {
		return
	}
	r.each(func(f *ir.Func) {
		c := &closureConverter{captures: captures, f: f, places: map[*ir.Layout]envPlace{}}
		c.convertRegion(f.Entry(), captures.around[f])
		f.Entry().Insert(0, c.prologue...)
	})
}

// envPlace is where a function has an environment: in a value or, if a loop renews it, in a slot.
type envPlace struct {
	value *ir.Instr
	slot  *ir.Slot
}

// closureConverter does the closure conversion of one function.
type closureConverter struct {
	captures *captureAnalysis
	f        *ir.Func
	places   map[*ir.Layout]envPlace // the environments that the function has at hand

	// The prologue follows the links from the closure's own environment outwards. It stands at the
	// start of the function, so its values can be used anywhere, and no link is followed twice.
	prologue []*ir.Instr
	reached  *scopeChain // the scope whose environment its last instruction gives
}

func (c *closureConverter) convertRegion(region *ir.Block, chain *scopeChain) {
	c.convertInto(&ir.Builder{Block: region}, region.Take(), chain)
}

// convertInto converts instructions that stand inside the given scopes, and appends them.
func (c *closureConverter) convertInto(b *ir.Builder, instrs []*ir.Instr, chain *scopeChain) {
	for _, instr := range instrs {
		if b.Block.Ended() {
			return // a scope that was dissolved has ended with a jump, so the rest is dead
		}
		b.At(instr)
		switch instr.Op {
		case ir.OpScope:
			c.convertScope(b, instr, chain)
		case ir.OpRenew:
			c.convertRenew(b, instr.Layout)
		default:
			c.passEnvironment(b, instr, chain)
			b.Block.Append(instr)
			for _, inner := range instr.Regions {
				c.convertRegion(inner, chain)
			}
		}
	}
}

// passEnvironment makes an environment the first operand of an instruction that needs one.
func (c *closureConverter) passEnvironment(b *ir.Builder, instr *ir.Instr, chain *scopeChain) {
	switch {
	case instr.Op == ir.OpSharedLoad:
		instr.Op = ir.OpEnvLoad
		instr.Args = []*ir.Instr{c.env(b, instr.Field.Layout)}
	case instr.Op == ir.OpSharedStore:
		instr.Op = ir.OpEnvStore
		instr.Args = []*ir.Instr{c.env(b, instr.Field.Layout), instr.Args[0]}
	case instr.Op == ir.OpClosure && c.captures.needsEnv(instr.Func):
		instr.Args = []*ir.Instr{c.env(b, chain.layout)}
	}
}

// convertScope makes a scope's environment, and converts the code inside the scope.
func (c *closureConverter) convertScope(b *ir.Builder, scope *ir.Instr, chain *scopeChain) {
	layout, body := scope.Layout, scope.Regions[0]

	// The outermost scope of a function that captures nothing has no environment to link to.
	parent := ir.Undefined()
	if chain != c.captures.around[c.f] || c.captures.needsEnv(c.f) {
		parent = c.env(b, chain.layout)
	}
	env := b.Emit(ir.OpEnvNew, parent).Named("env")
	env.Layout = layout

	if renews(body, layout) {
		slot := c.f.NewSlot("env", ir.Value)
		b.Store(slot, env)
		c.places[layout] = envPlace{slot: slot}
	} else {
		c.places[layout] = envPlace{value: env}
	}

	// A defer guards the rest of its region, so a scope that has one must stay a region. Any other
	// dissolves into the code around it.
	if slices.ContainsFunc(body.Instrs, isDefer) {
		scope.Op = ir.OpBlock
		scope.Layout = nil
		b.Block.Append(scope)
		c.convertRegion(body, chain.inner(layout))
	} else {
		c.convertInto(b, body.Instrs, chain.inner(layout))
	}
}

func renews(body *ir.Block, layout *ir.Layout) bool {
	for instr := range body.AllInstrs() {
		if instr.Op == ir.OpRenew && instr.Layout == layout {
			return true
		}
	}
	return false
}

// convertRenew gives the next iteration of a loop its own copy of the loop's variables. The closures
// that earlier iterations made keep the old environment, and so the values that they saw.
func (c *closureConverter) convertRenew(b *ir.Builder, layout *ir.Layout) {
	renewed := b.Emit(ir.OpEnvCopy, c.env(b, layout)).Named("env")
	renewed.Layout = layout
	b.Store(c.places[layout].slot, renewed)
}

// env returns the environment of a scope that is around the code.
func (c *closureConverter) env(b *ir.Builder, layout *ir.Layout) *ir.Instr {
	// A scope that has no place is in an enclosing function. The analysis has checked that it is on
	// the chain, so the links lead to it.
	for c.places[layout] == (envPlace{}) {
		c.followLink()
	}
	place := c.places[layout]
	if place.slot != nil {
		return b.Load(place.slot).Named("env")
	}
	return place.value
}

// followLink lengthens the prologue, so that it reaches one scope farther out.
func (c *closureConverter) followLink() {
	var env *ir.Instr
	if c.reached == nil {
		callee := c.addToPrologue(ir.OpCallee, "callee")
		env = c.addToPrologue(ir.OpEnv, "env", callee)
		c.reached = c.captures.around[c.f]
	} else {
		env = c.addToPrologue(ir.OpEnvParent, "env", c.prologue[len(c.prologue)-1])
		c.reached = c.reached.outer
	}
	c.places[c.reached.layout] = envPlace{value: env}
}

func (c *closureConverter) addToPrologue(op ir.Op, name string, args ...*ir.Instr) *ir.Instr {
	instr := c.f.NewInstr(op, ir.Value, ir.Pos{}, args...).Named(name)
	c.prologue = append(c.prologue, instr)
	return instr
}
