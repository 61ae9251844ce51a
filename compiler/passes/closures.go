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
// A function that captures nothing gets no environment, so it keeps nothing alive.
func Closures(r *Run) {
	n := &nesting{run: r, around: map[*ir.Func]*scopeChain{}, reach: map[*ir.Func]int{}}
	n.visit(r.Module.Func(ir.MainName), nil)
	r.each(func(f *ir.Func) { n.visit(f, n.around[f]) })
	if len(r.Notes) > 0 {
		return
	}
	r.each(func(f *ir.Func) {
		c := &converter{nesting: n, f: f, places: map[*ir.Layout]envPlace{}}
		c.region(f.Entry(), n.around[f])
		f.Entry().Insert(0, c.prologue...)
	})
}

// scopeChain is a scope and all those around it, in its function and beyond.
type scopeChain struct {
	layout *ir.Layout
	outer  *scopeChain
	length int
}

func (s *scopeChain) depth() int {
	if s == nil {
		return 0
	}
	return s.length
}

func (s *scopeChain) inner(layout *ir.Layout) *scopeChain {
	return &scopeChain{layout, s, s.depth() + 1}
}

// nesting is which scopes lie around each function, and which of them it needs.
type nesting struct {
	run    *Run
	around map[*ir.Func]*scopeChain
	reach  map[*ir.Func]int // the depth of the outermost scope that it or a function inside it uses
}

const noReach = 1 << 30

func (n *nesting) captures(f *ir.Func) bool { return n.reach[f] <= n.around[f].depth() }

func (n *nesting) visit(f *ir.Func, around *scopeChain) {
	if _, seen := n.reach[f]; !seen {
		n.around[f], n.reach[f] = around, noReach
		n.scan(f, f.Entry(), around)
	}
}

func (n *nesting) scan(f *ir.Func, region *ir.Block, chain *scopeChain) {
	for _, instr := range region.Instrs {
		inside := chain
		switch instr.Op {
		case ir.OpScope:
			inside = chain.inner(instr.Layout)
		case ir.OpClosure:
			if n.visit(instr.Func, chain); n.around[instr.Func] != chain && n.captures(instr.Func) {
				n.run.refuse(instr.Pos, "The closures of @%s must all be made in one scope.", instr.Func.Name)
			}
			n.reach[f] = min(n.reach[f], n.reach[instr.Func])
		case ir.OpRenew:
			if chain == n.around[f] || chain.layout != instr.Layout {
				n.run.refuse(instr.Pos, "`%s` in @%s does not name the innermost scope.", instr, f.Name)
			}
		case ir.OpSharedLoad, ir.OpSharedStore:
			owner := chain
			for owner != nil && owner.layout != instr.Field.Layout {
				owner = owner.outer
			}
			if n.reach[f] = min(n.reach[f], owner.depth()); owner == nil {
				n.run.refuse(instr.Pos, "`%s` in @%s is outside the scope of its variable.", instr, f.Name)
			}
		}
		for _, inner := range instr.Regions {
			n.scan(f, inner, inside)
		}
	}
}

// envPlace is where a function has an environment: in a value or, if a loop renews it, in a slot.
type envPlace struct {
	value *ir.Instr
	slot  *ir.Slot
}

type converter struct {
	*nesting
	f        *ir.Func
	places   map[*ir.Layout]envPlace
	prologue []*ir.Instr // follows the links from the closure's own environment outwards
	reached  *scopeChain // how far it has got
}

// env returns the environment of a scope that is around the code.
func (c *converter) env(b *ir.Builder, layout *ir.Layout) *ir.Instr {
	for c.places[layout] == (envPlace{}) {
		c.followLink()
	}
	if place := c.places[layout]; place.slot != nil {
		return b.Load(place.slot).Named("env")
	}
	return c.places[layout].value
}

func (c *converter) followLink() {
	op := ir.OpEnvParent
	if c.reached == nil {
		c.prologue = append(c.prologue, c.f.NewInstr(ir.OpCallee, ir.Value, ir.Pos{}).Named("callee"))
		op, c.reached = ir.OpEnv, c.around[c.f]
	} else {
		c.reached = c.reached.outer
	}
	env := c.f.NewInstr(op, ir.Value, ir.Pos{}, c.prologue[len(c.prologue)-1]).Named("env")
	c.prologue, c.places[c.reached.layout] = append(c.prologue, env), envPlace{value: env}
}

func (c *converter) region(region *ir.Block, chain *scopeChain) {
	c.convert(&ir.Builder{Block: region}, region.Take(), chain)
}

func (c *converter) convert(b *ir.Builder, instrs []*ir.Instr, chain *scopeChain) {
	for _, instr := range instrs {
		if b.Block.Ended() {
			return
		}
		switch b.Pos = instr.Pos; instr.Op {
		case ir.OpScope:
			c.scope(b, instr, chain)
			continue
		case ir.OpRenew:
			renewed := b.Emit(ir.OpEnvCopy, c.env(b, instr.Layout)).Named("env")
			renewed.Layout = instr.Layout
			b.Store(c.places[instr.Layout].slot, renewed)
			continue
		case ir.OpSharedLoad:
			instr.Op, instr.Args = ir.OpEnvLoad, []*ir.Instr{c.env(b, instr.Field.Layout)}
		case ir.OpSharedStore:
			instr.Op, instr.Args = ir.OpEnvStore, []*ir.Instr{c.env(b, instr.Field.Layout), instr.Args[0]}
		case ir.OpClosure:
			if c.captures(instr.Func) {
				instr.Args = []*ir.Instr{c.env(b, chain.layout)}
			}
		}
		b.Block.Append(instr)
		for _, inner := range instr.Regions {
			c.region(inner, chain)
		}
	}
}

func (c *converter) scope(b *ir.Builder, scope *ir.Instr, chain *scopeChain) {
	layout, body, parent := scope.Layout, scope.Regions[0], ir.Undefined()
	if chain != c.around[c.f] || c.captures(c.f) {
		parent = c.env(b, chain.layout)
	}
	env := b.Emit(ir.OpEnvNew, parent).Named("env")
	env.Layout, c.places[layout] = layout, envPlace{value: env}
	for instr := range body.AllInstrs() {
		if instr.Op == ir.OpRenew && instr.Layout == layout {
			c.places[layout] = envPlace{slot: c.f.NewSlot("env", ir.Value)}
			b.Store(c.places[layout].slot, env)
			break
		}
	}
	// The region is still needed only to mark where a defer in it ends.
	if !slices.ContainsFunc(body.Instrs, isDefer) {
		c.convert(b, body.Instrs, chain.inner(layout))
		return
	}
	scope.Op, scope.Layout = ir.OpBlock, nil
	b.Block.Append(scope)
	c.region(body, chain.inner(layout))
}
