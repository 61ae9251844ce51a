package passes

import (
	"unwind/compiler/abi"
	"unwind/compiler/ir"
)

// exitKind is a way out of a guard: an op and, for a jump, where it goes. All exits of one kind do
// the same after the guard's code, so they share a route.
type exitKind struct {
	op     ir.Op
	target *ir.Block
}

// normalExit is running off the end of the protected code.
var normalExit = exitKind{op: ir.OpInvalid}

// route is how one kind of exit goes through a guard's code.
type route struct {
	completion int       // the number that stands for it
	entry      *ir.Block // a copy of the code, or the original
	onward     *ir.Block // if it shares the original, what it does after that
}

// enterGuard ends a region with a jump to the guard's code, and returns the jump.
func (p *router) enterGuard(b *ir.Builder, g *guard, kind exitKind) *ir.Instr {
	way := g.routes[kind]
	if way == nil {
		way = p.newRoute(g, kind, b.Pos)
		g.routes[kind] = way
	}
	// Shared code must be told which route it is on, unless there is just one. Only the normal exit
	// can be sure of that, as it is routed last.
	isShared := way.onward != nil
	isAlone := kind == normalExit && len(g.dispatched) == 1
	if isShared && !isAlone {
		if g.completion == nil {
			g.completion = p.f.NewSlot("completion", ir.I32)
			g.completion.Var = g.pending.CodeVar
		}
		b.Store(g.completion, ir.Int32(way.completion))
	}
	return b.Goto(ir.OpGoto, way.entry)
}

func (p *router) newRoute(g *guard, kind exitKind, pos ir.Pos) *route {
	way := &route{completion: g.newCompletion(kind)}
	if p.duplicates && p.budget < g.size {
		p.duplicates = false
		p.run.note(g.block.Pos, "Copying this would pass the limit of %d copied instructions in @%s, so it and the rest use dispatch.",
			DuplicateLimit, p.f.Name)
	}

	if p.duplicates {
		// A copy is on one route only, so the exit can simply follow it.
		p.budget -= g.size
		way.entry = ir.CopyRegion(g.code)
		g.block.Adopt(way.entry)
		markCopy(way, g)
		if !way.entry.Ended() {
			p.resumeExit(way.entry, g, kind, pos)
		}
		return way
	}

	way.entry = g.code
	way.onward = p.f.NewBlock("then." + kind.name())
	g.dispatched = append(g.dispatched, way)
	// After the dispatch comes the end of the guard's block, which is where the normal exit goes
	// anyway. And if the code never runs to its end, no exit is resumed.
	if kind != normalExit && !g.code.Ended() {
		p.resumeExit(way.onward, g, kind, pos)
	}
	return way
}

// newCompletion returns the number for a kind of exit. Each target of a jump has one of its own.
func (g *guard) newCompletion(kind exitKind) int {
	switch kind.op {
	case normalExit.op:
		return abi.CompletionNormal
	case ir.OpThrow:
		return abi.CompletionThrow
	case ir.OpReturn:
		return abi.CompletionReturn
	}
	g.jumps++
	return abi.CompletionJump + g.jumps - 1
}

func (kind exitKind) name() string {
	if kind == normalExit {
		return "normal"
	}
	return kind.op.String()
}

// resumeExit ends a region with the exit that was pending while the guard's code ran.
func (p *router) resumeExit(region *ir.Block, g *guard, kind exitKind, pos ir.Pos) {
	b := &ir.Builder{Block: region, Pos: pos, Point: afterGuard(g)}
	switch kind.op {
	case normalExit.op:
		b.Goto(ir.OpBreak, g.block.Regions[0]) // past the other copies
		return
	case ir.OpThrow:
		b.Rethrow(b.Load(g.exception))
		return
	}
	exit := p.f.NewInstr(kind.op, ir.Void, pos)
	exit.Point = b.Point
	if kind.target != nil {
		exit.Targets = []*ir.Block{kind.target}
	} else if g.result != nil {
		exit.Args = []*ir.Instr{b.Load(g.result)}
	}
	p.routeExit(region, exit, g.outer)
}

// placeSharedCode places the one original of a guard's code, and after it the choice of what comes next.
func (p *router) placeSharedCode(g *guard) {
	if len(g.dispatched) == 0 {
		return // every route has a copy
	}
	g.block.Adopt(g.code)
	if g.completion == nil {
		g.pending.CodeVar = nil // only the normal exit comes here
	}
	if g.code.Ended() {
		return // its own exit overrides whatever was pending
	}
	if len(g.dispatched) == 1 {
		g.code.Append(g.dispatched[0].onward.Instrs...)
		return
	}
	b := ir.BuilderAt(g.block.AddRegion("finally.dispatch"), g.block)
	b.Pos = lastCharacter(b.Pos)
	completion := b.Load(g.completion).Named("completion")
	dispatch := b.Emit(ir.OpDispatch, completion)
	replacePending(b.Block, nil, g.pending)
	for _, way := range g.dispatched {
		dispatch.Cases = append(dispatch.Cases, way.completion)
		dispatch.Adopt(way.onward)
	}
}

// lastCharacter returns the end of a range, which for a finally block is its closing brace.
func lastCharacter(pos ir.Pos) ir.Pos {
	pos.Line = pos.EndLine
	pos.Column = max(pos.EndColumn-1, 0)
	return pos
}
