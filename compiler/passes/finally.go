package passes

import (
	"slices"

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
// That note is what the JavaScript specification calls a completion.
//
// The style `duplicate` gives each way out a copy of its own, which needs no note. In both, a jump
// out of the finally block itself just never reaches what was pending, and so overrides it.
func Finally(r *Run) {
	route := func(f *ir.Func) { newRouter(r, f).routeRegion(f.Entry(), nil) }
	r.eachOf(topLevelLast(r.Module), r.orFault("finally", route))
}

// topLevelLast returns the functions in the order of the source, where each is defined before the
// top level runs.
func topLevelLast(m *ir.Module) []*ir.Func {
	main := m.Func(ir.MainName)
	others := slices.DeleteFunc(slices.Clone(m.Funcs), func(f *ir.Func) bool { return f == main })
	return append(others, main)
}

// guard is one try.finally or cleanup, while the code that it protects is being routed.
type guard struct {
	outer *guard    // the next one that an exit would have to go through
	block *ir.Instr // the `block` that takes its place
	code  *ir.Block // what must run on the way out
	size  int       // the instructions in code, if it may be copied

	routes     map[exitKind]*route
	dispatched []*route // those that share the one original of the code
	jumps      int      // how many of the routes are for a break, a continue or a goto

	// The pending completion: which way out was taken, and the value that it carries. Each slot is
	// made when it is first needed. They are the guard's own, as its code may hold other guards.
	completion, result, exception *ir.Slot

	pending *ir.Completion // the same, as debug information
}

// router routes the exits of one function.
type router struct {
	run    *Run
	f      *ir.Func
	around *ir.Table[*guard] // the innermost guard around each block and loop

	duplicates bool // the style is duplicate, and the limit has not been reached
	budget     int  // how many more instructions may be copied

	guardLeftBy func(exit *ir.Instr, inside *guard) *guard // innermostGuardLeftBy
}

func newRouter(r *Run, f *ir.Func) *router {
	p := &router{
		run: r, f: f, around: ir.NewTable[*guard]("cleanup", f),
		duplicates: r.Module.Options.Finally == ir.FinallyDuplicate, budget: DuplicateLimit,
	}
	p.guardLeftBy = p.innermostGuardLeftBy
	return p
}

// routeRegion routes the exits of a region, given the innermost guard that protects it.
func (p *router) routeRegion(region *ir.Block, inside *guard) {
	for _, instr := range region.Take() {
		switch instr.Op {
		case ir.OpTryFinally, ir.OpCleanup:
			p.lowerGuard(region, instr, inside)
			continue
		case ir.OpReturn, ir.OpBreak, ir.OpContinue, ir.OpGoto:
			p.routeExit(region, instr, inside)
			continue
		}
		// A throw needs no routing. It goes to the handler that lowerGuard puts around the code.
		region.Append(instr)
		if instr.Op == ir.OpBlock || instr.Op == ir.OpLoop {
			p.around.Set(instr, inside)
		}
		for _, inner := range instr.Regions {
			p.routeRegion(inner, inside)
		}
	}
}

// innermostGuardLeftBy returns the first guard whose code an exit must run, or nil. A return leaves
// every guard. A jump leaves none if its target is inside the same guard as the jump itself.
func (p *router) innermostGuardLeftBy(exit *ir.Instr, inside *guard) *guard {
	if exit.Op == ir.OpReturn {
		return inside
	}
	aroundTarget, _ := p.around.Get(exit.Targets[0].Parent)
	if aroundTarget == inside {
		return nil
	}
	return inside
}

// routeExit ends a region with a return or a jump, by way of the first guard that it leaves. After
// that guard's code the exit is made again, and so comes back here for the next guard.
func (p *router) routeExit(region *ir.Block, exit *ir.Instr, inside *guard) {
	g := p.guardLeftBy(exit, inside)
	if g == nil {
		region.Append(exit)
		return
	}
	b := ir.BuilderAt(region, exit)
	kind := exitKind{op: exit.Op}
	if exit.Op != ir.OpReturn {
		kind.target = exit.Targets[0]
	} else if len(exit.Args) > 0 {
		// The result is fixed now: the guard's code cannot change it by assigning to a variable.
		if g.result == nil {
			g.result = p.f.NewSlot("result", p.f.Result)
			g.result.Var = g.pending.Result
		}
		b.Store(g.result, exit.Args[0])
	}
	jump := p.enterGuard(b, g, kind)
	jump.ID = exit.ID // so that the page links the two
}

// lowerGuard appends the block that takes the place of a try.finally or a cleanup.
func (p *router) lowerGuard(region *ir.Block, instr *ir.Instr, outer *guard) {
	body, code := instr.Regions[0], instr.Regions[1]
	var onException *ir.Block // a cleanup has code of its own for an exception
	if instr.Op == ir.OpCleanup {
		onException = instr.Regions[2]
	}
	g := &guard{outer: outer, block: instr, code: code, routes: map[exitKind]*route{}, pending: newPending(instr)}

	// The guard does not protect its own code. That is routed first, so that its copies are too.
	p.routeRegion(code, outer)
	replacePending(code, nil, g.pending)
	if p.duplicates {
		g.size = countInstrs(code)
	}

	instr.Become(ir.OpBlock)
	b := ir.BuilderAt(instr.AddRegion("protected"), instr)
	try := b.Emit(ir.OpTry)
	try.Adopt(body)
	p.routeRegion(body, g)

	if onException != nil {
		try.Adopt(onException)
		p.routeRegion(onException, outer)
		markHandler(onException)
	} else {
		p.routeException(try.AddRegion("finally.pad"), g)
	}
	if !body.Ended() {
		b.Pos = ir.Pos{}
		p.enterGuard(b, g, normalExit)
	}
	p.placeSharedCode(g)

	clearPending(region, g)
	region.Append(instr)
}

func countInstrs(region *ir.Block) int {
	count := 0
	for range region.AllInstrs() {
		count++
	}
	return count
}

// routeException fills the handler of a try.finally, which keeps the exception for later.
func (p *router) routeException(pad *ir.Block, g *guard) {
	b := ir.BuilderAt(pad, g.block)
	g.exception = p.f.NewSlot("exception", ir.Value)
	g.exception.Var = g.pending.Exception
	caught := b.Emit(ir.OpCatch).Named("exception")
	b.Store(g.exception, caught)
	p.enterGuard(b, g, exitKind{op: ir.OpThrow})
}

// clearPending marks a guard's slots as holding nothing before it starts. Not every route writes
// them, so in a loop they would seem to hold what they did last time round, and keep that alive.
func clearPending(region *ir.Block, g *guard) {
	b := ir.Builder{Block: region}
	for _, slot := range []*ir.Slot{g.result, g.exception} {
		if slot != nil {
			b.Store(slot, ir.Undef(slot.Type))
		}
	}
}
