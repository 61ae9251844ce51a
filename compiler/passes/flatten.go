package passes

import (
	"slices"

	"unwind/compiler/ir"
)

// Flatten turns regions into a plain graph of blocks. Inside a `try`, an instruction that can throw
// ends its block, with one edge for going on and one to the handler.
//
//	try {                            try:
//	try:                               %x = call %f -> call.ok unwind catch.pad
//	  %x = call %f             =>    call.ok:
//	  return %x                        return %x
//	catch.pad:                       catch.pad:
//	  %e = catch                       %e = catch
//	}
//
// Every edge but a loop's goes forward, so code that no edge has reached yet is dead, and is left out.
func Flatten(r *Run) {
	r.each(func(f *ir.Func) {
		entry := f.Entry()
		p := &flattener{f: f, reached: map[*ir.Block]bool{entry: true}, jumps: ir.NewTable[jumpTargets]("exit", f)}
		f.Blocks = nil
		p.layOutRegion(entry, nil)

		// Each region has become a block. Its parent was needed until now, to find where a break goes.
		for _, b := range f.Blocks {
			b.Parent = nil
		}
		givePointsToJumps(f)
	})
}

// givePointsToJumps gives each new jump the debug information of where it leads. Going backwards
// follows a chain of jumps, and the second round serves those that lead to the back edge of a loop.
func givePointsToJumps(f *ir.Func) {
	for range 2 {
		for _, b := range slices.Backward(f.Blocks) {
			if jump := b.Last(); jump.Op == ir.OpJump && jump.Point == nil {
				jump.Point = jump.Targets[0].StartPoint()
			}
		}
	}
}

// jumpTargets is where the jumps go that name a block or a loop.
type jumpTargets struct{ onBreak, onContinue *ir.Block }

// flattener walks the regions in the order of the listing, and appends blocks as it goes.
type flattener struct {
	f       *ir.Func
	current *ir.Block          // the block that is being filled, or nil where control cannot be
	handler *ir.Block          // that of the innermost try, or nil outside any
	reached map[*ir.Block]bool // an edge leads to it
	jumps   *ir.Table[jumpTargets]
}

// start goes on in a block, if anything leads to it.
func (p *flattener) start(b *ir.Block) {
	if !p.reached[b] {
		p.current = nil
		return
	}
	p.f.Blocks = append(p.f.Blocks, b)
	p.current = b
}

// terminate ends the current block with an instruction that has edges to the targets.
func (p *flattener) terminate(instr *ir.Instr, targets ...*ir.Block) {
	instr.Regions = nil
	instr.Targets = targets
	for _, target := range targets {
		p.reached[target] = true
	}
	p.current.Append(instr)
	p.current = nil
}

// fallInto ends the current block with a jump, unless it has ended already.
func (p *flattener) fallInto(next *ir.Block) {
	if p.current != nil && next != nil {
		p.terminate(p.f.NewInstr(ir.OpJump, ir.Void, ir.Pos{}), next)
	}
}

// layOutRegion makes a region a block, with more after it as needed, and then goes to next.
func (p *flattener) layOutRegion(region, next *ir.Block) {
	p.start(region)
	for _, instr := range region.Take() {
		if p.current != nil {
			p.layOut(instr)
		}
	}
	p.fallInto(next)
}

func (p *flattener) layOut(instr *ir.Instr) {
	unwinds := instr.MayThrow() && p.handler != nil
	switch {
	case instr.Op == ir.OpBreak || instr.Op == ir.OpContinue || instr.Op == ir.OpGoto:
		target := p.targetOf(instr)
		instr.Op = ir.OpJump
		p.terminate(instr, target)
	case len(instr.Regions) > 0:
		end := p.f.NewBlock(endName(instr))
		p.layOutConstruct(instr, end)
		p.start(end)
	case unwinds && instr.Op.Is(ir.Terminator): // a throw, which has no way on
		p.terminate(instr, p.handler)
	case unwinds:
		ok := p.f.NewBlock(okName(instr))
		p.terminate(instr, ok, p.handler)
		p.start(ok)
	case instr.EndsBlock():
		p.terminate(instr)
	default:
		p.current.Append(instr)
	}
}

// targetOf returns the block that a structured jump goes to. The jump is inside the construct that it
// names, so that construct's entry in the table has been made.
func (p *flattener) targetOf(jump *ir.Instr) *ir.Block {
	region := jump.Targets[0]
	targets, _ := p.jumps.Get(region.Parent)
	switch jump.Op {
	case ir.OpBreak:
		return targets.onBreak
	case ir.OpContinue:
		return targets.onContinue
	}
	return region
}

// layOutConstruct lays out the regions of an instruction, after which control comes to end.
func (p *flattener) layOutConstruct(instr *ir.Instr, end *ir.Block) {
	switch instr.Op {
	case ir.OpBlock:
		p.layOutSequence(instr, end, end)
	case ir.OpLoop:
		p.layOutSequence(instr, instr.Regions[0], end) // the back edge
	case ir.OpTry:
		p.layOutTry(instr.Regions[0], instr.Regions[1], end)
	default:
		p.layOutChoice(instr, end)
	}
}

// layOutSequence lays out regions of which each runs on into the next, and the last into afterLast.
func (p *flattener) layOutSequence(instr *ir.Instr, afterLast, end *ir.Block) {
	next := append(slices.Clone(instr.Regions[1:]), afterLast)
	p.jumps.Set(instr, jumpTargets{onBreak: end, onContinue: next[0]})
	p.fallInto(instr.Regions[0])
	for n, region := range instr.Regions {
		p.layOutRegion(region, next[n])
	}
}

// layOutTry leaves no instruction for the try itself: it is only the unwind edges of its body.
func (p *flattener) layOutTry(body, handler, end *ir.Block) {
	outer := p.handler
	p.fallInto(body)
	p.handler = handler
	p.layOutRegion(body, end)

	p.handler = outer // what the handler throws is not its own to catch
	p.layOutRegion(handler, end)
}

// layOutChoice turns an instruction that runs at most one of its regions into one with an edge to each.
func (p *flattener) layOutChoice(instr *ir.Instr, end *ir.Block) {
	regions := instr.Regions
	switch instr.Op {
	case ir.OpIf:
		otherwise := end
		if len(regions) == 2 {
			otherwise = regions[1]
		}
		instr.Op = ir.OpBranch
		p.terminate(instr, regions[0], otherwise)
	case ir.OpDispatch:
		// One of the cases always holds, so the last needs no test. It becomes the switch's default.
		last := len(regions) - 1
		instr.Op = ir.OpSwitch
		instr.Cases = instr.Cases[:last]
		p.terminate(instr, slices.Concat(regions[last:], regions[:last])...)
	default:
		// A suspension goes straight on if it is resumed with a value. Its regions are the other ways.
		p.terminate(instr, slices.Concat([]*ir.Block{end}, regions)...)
	}
	for _, region := range regions {
		p.layOutRegion(region, end)
	}
}

// endName names the block that comes after a construct.
func endName(instr *ir.Instr) string {
	first := ir.Stem(instr.Regions[0].Name)
	switch {
	case instr.Op.Is(ir.Suspension):
		return instr.Op.String() + ".next"
	case first == "loop.exit": // the test at the top of a loop
		return "loop.body"
	case instr.Op == ir.OpIf || instr.Op == ir.OpDispatch:
		return instr.Op.String() + ".end"
	}
	return first + ".end"
}
