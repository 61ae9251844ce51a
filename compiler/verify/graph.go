package verify

import (
	"slices"

	"unwind/compiler/ir"
)

// checkGraph checks a flat function: its edges, its phis, and then dominance.
func (c *checker) checkGraph() {
	before := c.count
	if entry := c.f.Entry(); len(entry.Preds) > 0 || len(entry.Phis()) > 0 || entry.Pad() != nil {
		c.report(Problem{Block: entry}, "nothing may lead to the entry block")
	}
	marks := make([]*ir.Instr, len(c.blocks))
	for _, b := range c.f.Blocks {
		if !b.Ended() {
			c.report(Problem{Block: b, Use: b.Last()}, "control can run off the end of %s", b.Name)
			continue
		}
		phis := len(b.Phis())
		for n, instr := range b.Instrs {
			c.require(len(instr.Regions) == 0, instr, "has no regions after flatten")
			c.require(instr.Op != ir.OpPhi || n < phis, instr, "must come at the start of its block")
			c.require(!instr.Op.Is(ir.Pad) || n == phis, instr, "must come right after the phis of its block")
		}
		c.checkEdges(b.Last(), marks)
		for _, phi := range b.Phis() {
			c.checkPhi(phi, marks)
		}
	}
	if c.count == before {
		c.checkDominance()
	}
}

func targetCount(instr *ir.Instr) int {
	switch instr.Op {
	case ir.OpJump:
		return 1
	case ir.OpBranch, ir.OpAwait, ir.OpSetjmp:
		return 2
	case ir.OpYield, ir.OpYieldResult:
		return 3
	case ir.OpSwitch:
		return len(instr.Cases) + 1
	}
	switch {
	case len(instr.Targets) == 0 || !instr.MayThrow() || instr.Op == ir.OpResumeUnwind:
		return 0
	case instr.Op.Is(ir.Terminator):
		return 1
	}
	return 2
}

func (c *checker) checkEdges(last *ir.Instr, marks []*ir.Instr) {
	if want := targetCount(last); len(last.Targets) != want {
		c.fail(last, "this `%s` must have %d targets, not %d", last.Op, want, len(last.Targets))
		return
	}
	c.checkCases(last)
	if last.Handler() != nil && !c.stage.unwindEdges {
		c.fail(last, "the strategy %s leaves no unwind edge", c.module.Options.EH)
	}
	for n, target := range last.Targets {
		if marks[target.Num] == last {
			c.fail(last, "two edges lead to %s", target.Name)
		}
		marks[target.Num] = last
		pad := target.Pad()
		switch {
		case target == last.Handler() || last.Op == ir.OpSetjmp && n == 1:
			if pad == nil || pad.Op == ir.OpResumed {
				c.fail(last, "an unwind edge leads to %s, which is no handler", target.Name)
			}
		case last.Op.Is(ir.Suspension) && n > 0:
			if pad == nil || pad.Op != ir.OpResumed || len(target.Preds) > 1 {
				c.fail(last, "the continuation %s must open with `resumed` and have no other edge", target.Name)
			}
		case pad != nil && pad.Op != ir.OpExnTake:
			c.fail(last, "a normal edge leads to %s, which opens with `%s`", target.Name, pad.Op)
		case !last.Op.Is(ir.Terminator) && len(target.Preds) > 1:
			c.fail(last, "the normal successor %s must have no other edge", target.Name)
		}
	}
}

// checkPhi checks that a phi has exactly one operand for each predecessor.
func (c *checker) checkPhi(phi *ir.Instr, marks []*ir.Instr) {
	if pad := phi.Block.Pad(); pad != nil && pad.Op == ir.OpLanded {
		c.fail(phi, "a longjmp cannot set a phi: it needs a `phic`")
	}
	if len(phi.From) != len(phi.Args) {
		c.fail(phi, "a phi needs one block for each operand")
		return
	}
	for _, from := range phi.From {
		if marks[from.Num] == phi {
			c.fail(phi, "the phi has two operands for %s", from.Name)
			return
		}
		marks[from.Num] = phi
	}
	for _, pred := range phi.Block.Preds {
		if marks[pred.Num] != phi {
			c.fail(phi, "the phi has no operand for the edge from %s", pred.Name)
		}
		marks[pred.Num] = nil
	}
	for _, from := range phi.From {
		if marks[from.Num] == phi {
			c.fail(phi, "the phi has an operand for %s, which does not lead to %s", from.Name, phi.Block.Name)
		}
	}
}

func (c *checker) checkDominance() {
	tree := ir.NewDomTree(c.f)
	for _, use := range c.instrs[len(c.f.Params):] {
		for n, def := range use.Args {
			at := use.Block
			if use.Op == ir.OpPhi {
				at = use.From[n]
			}
			if def.IsConstant() || def.Op == ir.OpParam || !tree.Reachable(at) || available(tree, def, use, at) {
				continue
			}
			p := Problem{Use: use, Def: def}
			if c.count < maxProblems {
				p.Path = c.pathAvoiding(def, use, at)
			}
			c.report(p, "%s does not dominate its use", def.Ref())
		}
	}
}

// available reports whether def has run whenever use needs it in the block at. The result of an
// instruction that ends its block exists only on its first edge.
func available(tree *ir.DomTree, def, use *ir.Instr, at *ir.Block) bool {
	switch {
	case !tree.Reachable(def.Block):
		return false
	case def.Block != at && len(def.Targets) > 0:
		return tree.Dominates(def.Targets[0], at)
	case def.Block != at:
		return tree.Dominates(def.Block, at)
	case use.Op == ir.OpPhi:
		return len(def.Targets) == 0 || def.Targets[0] == use.Block
	}
	return def.Num < use.Num
}

// pathAvoiding returns a shortest path from the entry to a use on which def gives no value.
func (c *checker) pathAvoiding(def, use *ir.Instr, at *ir.Block) []*ir.Block {
	cameFrom := map[*ir.Block]*ir.Block{c.f.Entry(): nil}
	for queue := []*ir.Block{c.f.Entry()}; len(queue) > 0; queue = queue[1:] {
		b := queue[0]
		for n, succ := range b.Succs() {
			defines := b == def.Block && (len(def.Targets) == 0 || n == 0)
			if _, seen := cameFrom[succ]; !seen && !defines {
				cameFrom[succ] = b
				queue = append(queue, succ)
			}
		}
	}
	var path []*ir.Block
	if use.Op == ir.OpPhi {
		path = append(path, use.Block)
	}
	for b := at; b != nil; b = cameFrom[b] {
		path = append(path, b)
	}
	slices.Reverse(path)
	return path
}
