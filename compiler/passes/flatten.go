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
		p := &flattener{f: f, reached: map[*ir.Block]bool{entry: true}, exits: ir.NewTable[loopExits]("exit", f)}
		f.Blocks = nil
		p.region(entry, nil)
		for _, b := range f.Blocks {
			b.Parent = nil
		}
	})
}

// loopExits is where break goes for a block or a loop, and where continue goes for a loop.
type loopExits struct{ end, step *ir.Block }

type flattener struct {
	f       *ir.Func
	current *ir.Block // nil where control cannot be
	handler *ir.Block
	reached map[*ir.Block]bool
	exits   *ir.Table[loopExits]
}

// start goes on in a block, if anything leads to it.
func (p *flattener) start(b *ir.Block) {
	if p.current = nil; p.reached[b] {
		p.current, p.f.Blocks = b, append(p.f.Blocks, b)
	}
}

// end appends an instruction as the last of the current block.
func (p *flattener) end(instr *ir.Instr, targets ...*ir.Block) {
	instr.Targets, instr.Regions = targets, nil
	for _, target := range targets {
		p.reached[target] = true
	}
	p.current.Append(instr)
	p.current = nil
}

func (p *flattener) jump(to *ir.Block) {
	if p.current != nil && to != nil {
		p.end(p.f.NewInstr(ir.OpJump, ir.Void, ir.Pos{}), to)
	}
}

// region makes a region a block, with more after it as needed, and then goes to next.
func (p *flattener) region(region, next *ir.Block) {
	p.start(region)
	for _, instr := range region.Take() {
		if p.current != nil {
			p.instr(instr)
		}
	}
	p.jump(next)
}

func (p *flattener) instr(instr *ir.Instr) {
	switch {
	case instr.Op == ir.OpBreak || instr.Op == ir.OpContinue || instr.Op == ir.OpGoto:
		p.leave(instr)
	case len(instr.Regions) > 0:
		end := p.f.NewBlock(endName(instr))
		p.regions(instr, instr.Regions, end)
		p.start(end)
	case !instr.MayThrow() || p.handler == nil:
		if p.current.Append(instr); instr.EndsBlock() {
			p.current = nil
		}
	case instr.Op.Is(ir.Terminator):
		p.end(instr, p.handler)
	default:
		ok := p.f.NewBlock(okName(instr))
		p.end(instr, ok, p.handler)
		p.start(ok)
	}
}

func endName(instr *ir.Instr) string {
	switch first := ir.Stem(instr.Regions[0].Name); {
	case instr.Op.Is(ir.Suspension):
		return instr.Op.String() + ".next"
	case first == "loop.exit":
		return "loop.body"
	case instr.Op == ir.OpIf || instr.Op == ir.OpDispatch:
		return instr.Op.String() + ".end"
	default:
		return first + ".end"
	}
}

func (p *flattener) leave(instr *ir.Instr) {
	target := instr.Targets[0]
	if exits, _ := p.exits.Get(target.Parent); instr.Op == ir.OpBreak {
		target = exits.end
	} else if instr.Op == ir.OpContinue {
		target = exits.step
	}
	instr.Op = ir.OpJump
	p.end(instr, target)
}

// regions lays out an instruction's regions, after which control comes to end.
func (p *flattener) regions(instr *ir.Instr, regions []*ir.Block, end *ir.Block) {
	switch instr.Op {
	case ir.OpBlock, ir.OpLoop:
		after := append(slices.Clone(regions[1:]), end)
		if instr.Op == ir.OpLoop {
			after[len(after)-1] = regions[0]
		}
		p.exits.Set(instr, loopExits{end, after[0]})
		p.jump(regions[0])
		for n, region := range regions {
			p.region(region, after[n])
		}
		return
	case ir.OpTry:
		outer := p.handler
		p.jump(regions[0])
		p.handler = regions[1]
		p.region(regions[0], end)
		p.handler, regions = outer, regions[1:]
	case ir.OpIf:
		instr.Op = ir.OpBranch
		p.end(instr, append(slices.Clone(regions), end)[:2]...)
	case ir.OpDispatch: // its last case needs no test
		last := len(regions) - 1
		instr.Op, instr.Cases = ir.OpSwitch, instr.Cases[:last]
		p.end(instr, append([]*ir.Block{regions[last]}, regions[:last]...)...)
	default: // a suspension
		p.end(instr, append([]*ir.Block{end}, regions...)...)
	}
	for _, region := range regions {
		p.region(region, end)
	}
}
