package verify

import (
	"slices"

	"unwind/compiler/ir"
)

// regionShapes gives, for each op with regions, how many it may have, and the op that must open
// each from a certain one on. Such a region is closed if control cannot run off its end.
var regionShapes = map[ir.Op]struct {
	least, most, padsFrom int
	pad                   ir.Op
	closed                bool
}{
	ir.OpIf:          {least: 1, most: 2},
	ir.OpBlock:       {least: 1, most: 1 << 30},
	ir.OpDispatch:    {least: 1, most: 1 << 30},
	ir.OpLoop:        {least: 1, most: 2},
	ir.OpScope:       {least: 1, most: 1},
	ir.OpTryFinally:  {least: 2, most: 2},
	ir.OpTry:         {2, 2, 1, ir.OpCatch, false},
	ir.OpDefer:       {2, 2, 1, ir.OpCatch, true},
	ir.OpCleanup:     {3, 3, 2, ir.OpCatch, true},
	ir.OpYield:       {2, 2, 0, ir.OpResumed, true},
	ir.OpYieldResult: {2, 2, 0, ir.OpResumed, true},
	ir.OpAwait:       {1, 1, 0, ir.OpResumed, true},
}

// regionChecker walks structured IR in order.
type regionChecker struct {
	*checker
	visible []bool      // by instruction: it is defined, in a region that is still open
	inside  []*ir.Block // by instruction: the region of it that the walk is in
}

func (c *checker) checkRegions() {
	entry := c.f.Entry()
	if len(c.f.Blocks) > 1 {
		c.report(Problem{Block: c.f.Blocks[1]}, "before flatten, a function is one block")
		return
	}
	if !entry.Ended() {
		c.report(Problem{Block: entry, Use: entry.Last()}, "control can run off the end of @%s", c.f.Name)
	}
	r := regionChecker{c, make([]bool, len(c.instrs)), make([]*ir.Block, len(c.instrs))}
	for _, param := range c.f.Params {
		r.visible[param.Num] = true
	}
	r.checkRegion(entry, ir.OpInvalid)
}

func (c regionChecker) checkRegion(region *ir.Block, pad ir.Op) {
	if pad != ir.OpInvalid && (len(region.Instrs) == 0 || region.Instrs[0].Op != pad) {
		c.report(Problem{Block: region, Use: region.Parent}, "the region %s must open with `%s`", region.Name, pad)
	}
	for n, instr := range region.Instrs {
		if instr.Op.Is(ir.Pad) && (n > 0 || instr.Op != pad) {
			c.fail(instr, "`%s` can only open a handler or a continuation", instr.Op)
		}
		for _, arg := range instr.Args {
			if !arg.IsConstant() && !c.visible[arg.Num] {
				c.outOfScope(instr, arg)
			}
		}
		c.checkJump(instr)
		c.checkInner(instr)
		c.visible[instr.Num] = true
	}
	for _, instr := range region.Instrs {
		c.visible[instr.Num] = false
	}
}

func (c regionChecker) outOfScope(use, def *ir.Instr) {
	p := Problem{Use: use, Def: def}
	if def.Num >= use.Num || def.Block.Parent == nil {
		c.report(p, "%s is used before it is defined", def.Ref())
	} else {
		c.report(p, "%s is defined inside the region %s and used outside it", def.Ref(), def.Block.Name)
	}
}

func (c regionChecker) checkInner(instr *ir.Instr) {
	if len(instr.Regions) == 0 && !instr.Op.Is(ir.Structured|ir.Suspension) {
		return
	}
	shape := regionShapes[instr.Op]
	if n := len(instr.Regions); n < shape.least || n > shape.most || instr.Op == ir.OpDispatch && n != len(instr.Cases) {
		c.fail(instr, "`%s` cannot have %d regions", instr.Op, n)
		return
	}
	c.checkCases(instr)
	for n, region := range instr.Regions {
		pad := ir.OpInvalid
		if n >= shape.padsFrom {
			pad = shape.pad
		}
		if pad != ir.OpInvalid && shape.closed && !region.Ended() {
			c.report(Problem{Block: region, Use: instr}, "control can run off the end of the region %s", region.Name)
		}
		c.inside[instr.Num] = region
		c.checkRegion(region, pad)
	}
	c.inside[instr.Num] = nil
}

func (c *checker) checkCases(instr *ir.Instr) {
	if len(instr.Cases) > 1 && len(slices.Compact(slices.Sorted(slices.Values(instr.Cases)))) < len(instr.Cases) {
		c.fail(instr, "`%s` has the same case twice", instr.Op)
	}
}

func (c regionChecker) checkJump(instr *ir.Instr) {
	if instr.Op != ir.OpBreak && instr.Op != ir.OpContinue && instr.Op != ir.OpGoto {
		c.require(len(instr.Targets) == 0, instr, "has no targets before flatten")
		return
	}
	if len(instr.Targets) != 1 || instr.Targets[0].Parent == nil || c.inside[instr.Targets[0].Parent.Num] == nil {
		c.fail(instr, "`%s` must name one region of an instruction that encloses it", instr.Op)
		return
	}
	target := instr.Targets[0]
	owner, current := target.Parent, c.inside[target.Parent.Num]
	switch instr.Op {
	case ir.OpBreak:
		c.require(owner.Op == ir.OpBlock || owner.Op == ir.OpLoop, instr, "can only leave a `block` or a `loop`")
	case ir.OpContinue:
		c.require(owner.Op == ir.OpLoop && target == owner.Regions[0] && target == current, instr, "must name the loop body that it is in")
	default:
		c.require(owner.Op == ir.OpBlock && target.Num > current.Num, instr, "can only go forward, to a region of a `block`")
	}
}
