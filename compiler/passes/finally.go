package passes

import (
	"unwind/compiler/abi"
	"unwind/compiler/ir"
)

// DuplicateLimit is how many instructions the duplicate style may copy in one function.
const DuplicateLimit = 2000

// Finally routes every way out of a `try.finally` or a `cleanup` through the code that must run
// first. The style `dispatch` keeps one copy of that code, and notes what is to happen after it:
//
//	try.finally {               block {
//	try:                        protected:
//	  return %x                   try { store $result, %x; store $completion, 2; goto finally }
//	finally:             =>       catch %e { store $exception, %e; store $completion, 1; goto finally }
//	  ...                       finally:
//	}                             ...
//	                            finally.dispatch:
//	                              dispatch $completion { 1: throw $exception; 2: return $result }
//	                            }
//
// The style `duplicate` gives each way out a copy of its own, which needs no note. In both, a jump
// out of the finally block itself just never reaches what was pending, and so overrides it.
func Finally(r *Run) {
	faulty := r.finallyFault()
	lower := func(f *ir.Func) {
		p := &router{run: r, f: f, table: ir.NewTable[*guard]("cleanup", f)}
		if r.Module.Options.Finally == ir.FinallyDuplicate {
			p.duplicates, p.budget = true, DuplicateLimit
		}
		p.crossed = faulty(p.firstCrossed)
		p.region(f.Entry(), nil)
	}
	// The top level comes last, as its functions are defined before it runs.
	main := r.Module.Func(ir.MainName)
	r.each(func(f *ir.Func) {
		if f != main {
			lower(f)
		}
	})
	r.Func = main
	lower(main)
}

// guard is one try.finally or cleanup, while the code that it protects is being routed.
type guard struct {
	outer *guard
	block *ir.Instr // takes its place
	code  *ir.Block // what must run
	size  int

	routes                        map[exitKey]*route
	dispatched                    []*route // those that share the one original of the code
	jumps                         int
	completion, result, exception *ir.Slot
}

// exitKey is a way out: an op and, for a jump, where it goes. OpInvalid is running off the end.
type exitKey struct {
	op     ir.Op
	target *ir.Block
}

// route is how one way out goes through a guard's code.
type route struct {
	entry  *ir.Block // a copy of the code, or the original
	code   int       // its completion
	onward *ir.Block // for a dispatched route, what comes after the code
}

// crossing finds the innermost guard that an exit leaves, given the one that it is inside.
type crossing func(exit *ir.Instr, inside *guard) *guard

type router struct {
	run        *Run
	f          *ir.Func
	table      *ir.Table[*guard] // the guard around each block and loop
	crossed    crossing
	duplicates bool
	budget     int
}

func (p *router) firstCrossed(exit *ir.Instr, inside *guard) *guard {
	if exit.Op != ir.OpReturn {
		if around, _ := p.table.Get(exit.Targets[0].Parent); around == inside {
			return nil
		}
	}
	return inside
}

func (p *router) region(region *ir.Block, inside *guard) {
	for _, instr := range region.Take() {
		switch instr.Op {
		case ir.OpTryFinally, ir.OpCleanup:
			p.lowerGuard(region, instr, inside)
		case ir.OpReturn, ir.OpBreak, ir.OpContinue, ir.OpGoto:
			p.exit(region, instr, inside)
		default:
			if region.Append(instr); instr.Op == ir.OpBlock || instr.Op == ir.OpLoop {
				p.table.Set(instr, inside)
			}
			for _, inner := range instr.Regions {
				p.region(inner, inside)
			}
		}
	}
}

// exit ends a region with a return or a jump, by way of the first guard that it leaves.
func (p *router) exit(region *ir.Block, exit *ir.Instr, inside *guard) {
	g := p.crossed(exit, inside)
	if g == nil {
		region.Append(exit)
		return
	}
	b, key := &ir.Builder{Block: region, Pos: exit.Pos}, exitKey{op: exit.Op}
	if len(exit.Targets) > 0 {
		key.target = exit.Targets[0]
	} else if len(exit.Args) > 0 {
		b.Store(p.slot(&g.result, "result", p.f.Result), exit.Args[0])
	}
	b.Goto(ir.OpGoto, p.enter(b, g, key)).ID = exit.ID
}

func (p *router) slot(slot **ir.Slot, name string, t ir.Type) *ir.Slot {
	if *slot == nil || (*slot).Func != p.f {
		*slot = p.f.NewSlot(name, t)
	}
	return *slot
}

// enter notes the completion, if the route needs it, and returns the region to go to.
func (p *router) enter(b *ir.Builder, g *guard, key exitKey) *ir.Block {
	way := g.routes[key]
	if way == nil {
		way = p.newRoute(g, key, b.Pos)
		g.routes[key] = way
	}
	// Running off the end is routed last, so it knows whether it is the only way that dispatches.
	if way.onward != nil && (key.op != ir.OpInvalid || len(g.dispatched) > 1) {
		b.Store(p.slot(&g.completion, "completion", ir.I32), ir.Int32(way.code))
	}
	return way.entry
}

func (p *router) newRoute(g *guard, key exitKey, pos ir.Pos) *route {
	way, name := &route{}, key.op.String()
	switch key.op {
	case ir.OpInvalid:
		way.code, name = abi.CompletionNormal, "normal"
	case ir.OpThrow:
		way.code = abi.CompletionThrow
	case ir.OpReturn:
		way.code = abi.CompletionReturn
	default:
		way.code = abi.CompletionJump + g.jumps
		g.jumps++
	}
	if p.mayCopy(g) {
		way.entry = ir.CopyRegion(g.code)
		g.block.Adopt(way.entry)
		p.goOn(way.entry, g, key, pos)
		return way
	}
	way.entry, way.onward = g.code, p.f.NewBlock("then."+name)
	g.dispatched = append(g.dispatched, way)
	if key.op != ir.OpInvalid && !g.code.Ended() {
		p.goOn(way.onward, g, key, pos)
	}
	return way
}

func (p *router) mayCopy(g *guard) bool {
	if p.duplicates && p.budget < g.size {
		p.duplicates = false
		p.run.note(g.block.Pos, "Copying this would pass the limit of %d copied instructions in @%s, so it and the rest use dispatch.",
			DuplicateLimit, p.f.Name)
	}
	p.budget -= g.size
	return p.duplicates
}

// goOn ends a region with what was pending while the guard's code ran.
func (p *router) goOn(region *ir.Block, g *guard, key exitKey, pos ir.Pos) {
	b := &ir.Builder{Block: region, Pos: pos}
	exit := p.f.NewInstr(key.op, ir.Void, pos)
	switch {
	case region.Ended():
		return
	case key.op == ir.OpInvalid:
		b.Goto(ir.OpBreak, g.block.Regions[0]).Pos = ir.Pos{}
		return
	case key.op == ir.OpThrow:
		b.Rethrow(b.Load(g.exception))
		return
	case key.target != nil:
		exit.Targets = []*ir.Block{key.target}
	case g.result != nil:
		exit.Args = []*ir.Instr{b.Load(g.result)}
	}
	p.exit(region, exit, g.outer)
}

func (p *router) lowerGuard(region *ir.Block, instr *ir.Instr, outer *guard) {
	parts, isCleanup := instr.Regions, instr.Op == ir.OpCleanup
	g := &guard{outer: outer, block: instr, code: parts[1], routes: map[exitKey]*route{}}
	p.region(g.code, outer)
	if p.duplicates {
		for range g.code.AllInstrs() {
			g.size++
		}
	}
	instr.Become(ir.OpBlock)
	b := &ir.Builder{Block: instr.AddRegion("protected"), Pos: instr.Pos}
	try := b.Emit(ir.OpTry)
	try.Adopt(parts[0])
	p.region(parts[0], g)
	if isCleanup { // it has code of its own for an exception
		try.Adopt(parts[2])
		p.region(parts[2], outer)
	} else {
		b.In(try.AddRegion("finally.pad"), func() {
			b.Store(p.slot(&g.exception, "exception", ir.Value), b.Emit(ir.OpCatch).Named("exception"))
			b.Goto(ir.OpGoto, p.enter(b, g, exitKey{op: ir.OpThrow}))
		})
	}
	if b.Pos = (ir.Pos{}); !parts[0].Ended() {
		b.Goto(ir.OpGoto, p.enter(b, g, exitKey{}))
	}
	p.dispatch(g)

	// Without these, a slot would seem to hold what it did in a loop's last iteration, and keep it alive.
	b.Block = region
	for _, slot := range []*ir.Slot{g.result, g.exception} {
		if slot != nil {
			b.Store(slot, ir.Undef(slot.Type))
		}
	}
	region.Append(instr)
}

// dispatch places the one original of a guard's code, and after it the choice of what comes next.
func (p *router) dispatch(g *guard) {
	if len(g.dispatched) == 0 {
		return
	}
	if g.block.Adopt(g.code); g.code.Ended() {
		return
	}
	if len(g.dispatched) == 1 {
		g.code.Append(g.dispatched[0].onward.Instrs...)
		return
	}
	b := &ir.Builder{Block: g.block.AddRegion("finally.dispatch"), Pos: g.block.Pos}
	b.Pos.Line, b.Pos.Column = b.Pos.EndLine, max(b.Pos.EndColumn-1, 0)
	dispatch := b.Emit(ir.OpDispatch, b.Load(g.completion).Named("completion"))
	for _, way := range g.dispatched {
		dispatch.Cases = append(dispatch.Cases, way.code)
		dispatch.Adopt(way.onward)
	}
}
