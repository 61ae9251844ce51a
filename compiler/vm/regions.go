package vm

import (
	"slices"

	"unwind/compiler/abi"
	"unwind/compiler/ir"
)

// exit is a way out other than a throw: a jump to a label in a construct, or with none a return.
type exit struct {
	within *construct
	to     label
}

// construct is an instruction with regions that encloses the code being translated.
type construct struct {
	owner  *ir.Instr
	starts []label // of its regions
	end    label
	guard  *guard // set while exits from here must first run a cleanup
}

// guard is a cleanup that exits go through. Each leaves its number and its value in registers.
type guard struct {
	entry       label
	code, value reg
	exits       []exit
	running     bool

	// For a trace.
	caught *ir.Instr // the catch that opens its region for an exception, if it has one
	outer  *guard    // the innermost guard whose cleanup it is in
}

// sequence translates the instructions of a region.
func (t *translator) sequence(instrs []*ir.Instr) {
	for n, instr := range instrs {
		t.begin(instr)
		switch {
		case instr.Op == ir.OpDefer:
			t.guarded(instr, instrs[n+1:], instr.Regions[0], instr.Regions[1])
			return
		case instr.Op == ir.OpCleanup:
			t.guarded(instr, instr.Regions[0].Instrs, instr.Regions[1], instr.Regions[2])
		case instr.Op == ir.OpTryFinally:
			t.guarded(instr, instr.Regions[0].Instrs, instr.Regions[1], nil)
		case instr.Op == ir.OpBreak || instr.Op == ir.OpContinue || instr.Op == ir.OpGoto:
			t.exit(t.destination(instr), constant(0))
		case instr.Op == ir.OpRenew:
			t.renew(instr.Layout)
		case len(instr.Regions) > 0 || instr.Op.Is(ir.Structured):
			c := t.open(instr)
			t.regions(c)
			t.close(c)
		case !t.finish(instr):
			t.instruction(instr)
		}
	}
}

func (t *translator) open(owner *ir.Instr) *construct {
	c := &construct{owner: owner, end: t.newLabel()}
	// A loop with no step still has a place for one.
	for range len(owner.Regions) + 1 {
		c.starts = append(c.starts, t.newLabel())
	}
	t.enclosing = append(t.enclosing, c)
	return c
}

func (t *translator) close(c *construct) {
	t.place(c.end)
	t.enclosing = t.enclosing[:len(t.enclosing)-1]
}

// region translates a construct's nth region, if it has one.
func (t *translator) region(c *construct, n int) {
	t.place(c.starts[n])
	if n < len(c.owner.Regions) {
		t.sequence(c.owner.Regions[n].Instrs)
	}
}

// alternatives translates regions of which at most one runs.
func (t *translator) alternatives(c *construct) {
	for n := range c.owner.Regions {
		t.jump(c.end)
		t.region(c, n)
	}
}

func (t *translator) regions(c *construct) {
	switch instr := c.owner; instr.Op {
	case ir.OpIf:
		t.jumpWhen(instr.Args[0], false, c.starts[1])
		t.region(c, 0)
		t.jump(c.end)
		t.region(c, 1)
	case ir.OpBlock:
		for n := range instr.Regions {
			t.region(c, n)
		}
	case ir.OpLoop:
		head := t.newLabel()
		t.place(head)
		t.emit(opPoll, 0, 0, constant(0))
		if t.traced {
			t.markStep(instr) // so that even an empty loop reaches the trace's limit
		}
		t.region(c, 0)
		t.region(c, 1)
		t.jump(head)
	case ir.OpTry:
		outer := t.handler
		t.handler = c.starts[1]
		t.region(c, 0)
		t.handler = outer
		t.jump(c.end)
		t.region(c, 1)
	case ir.OpDispatch:
		x := t.x(instr, 0)
		for n, value := range instr.Cases {
			t.jumpIf(opJumpEq, x, constant(uint64(uint32(value))), c.starts[n])
		}
		t.alternatives(c)
	case ir.OpScope:
		t.pushScope(instr.Layout)
		t.region(c, 0)
		t.scopes = t.scopes[:len(t.scopes)-1]
	case ir.OpYield, ir.OpYieldResult, ir.OpAwait:
		t.suspend(instr, c.starts[:len(instr.Regions)])
		t.alternatives(c)
	default:
		t.fail("`%s` has regions", instr.Op)
	}
}

// destination finds where a break, continue or goto leads.
func (t *translator) destination(jump *ir.Instr) exit {
	region := jump.Targets[0]
	for _, c := range slices.Backward(t.enclosing) {
		switch {
		case c.owner != region.Parent:
		case jump.Op == ir.OpBreak:
			return exit{c, c.end}
		case jump.Op == ir.OpContinue:
			return exit{c, c.starts[1]}
		default:
			return exit{c, c.starts[slices.Index(c.owner.Regions, region)]}
		}
	}
	t.fail("`%s` names a region that it is not in", jump.Op)
	return exit{}
}

// exit leaves by way of the innermost cleanup on the way, which then takes the exit again.
func (t *translator) exit(e exit, value operand) {
	for _, c := range slices.Backward(t.enclosing) {
		if g := c.guard; g != nil && !g.running {
			n := slices.Index(g.exits, e)
			if n < 0 {
				n = len(g.exits)
				g.exits = append(g.exits, e)
			}
			t.move(g.code, constant(exitCode(e, n)))
			t.move(g.value, value)
			t.jump(g.entry)
			return
		}
		if c == e.within {
			break
		}
	}
	if e.within == nil {
		t.emit(opReturn, 0, 0, value)
	} else {
		t.jump(e.to)
	}
}

// runningGuard returns the innermost guard whose cleanup is being translated, or nil.
func (t *translator) runningGuard() *guard {
	for _, c := range slices.Backward(t.enclosing) {
		if c.guard != nil && c.guard.running {
			return c.guard
		}
	}
	return nil
}

func exitCode(e exit, n int) uint64 {
	return uint64(pick(e.within == nil, abi.CompletionReturn, abi.CompletionJump+n))
}

// guarded translates a body and its cleanup. An exception goes to the region onThrow, or if that
// is nil runs the cleanup like any other exit.
func (t *translator) guarded(owner *ir.Instr, body []*ir.Instr, cleanup, onThrow *ir.Block) {
	c := t.open(owner)
	// A machine result is zero-extended, so the collector takes it for a number.
	g := &guard{entry: t.newLabel(), code: t.newReg(ir.I32), value: t.newReg(ir.Value)}
	g.outer = t.runningGuard()
	outer, pad := t.handler, t.newLabel()
	c.guard, t.handler = g, pad
	t.sequence(body)
	g.running, t.handler = true, outer
	t.move(g.code, constant(abi.CompletionNormal))
	t.move(g.value, constant(0))
	t.jump(g.entry)

	t.place(pad)
	if onThrow != nil {
		g.caught = onThrow.Instrs[0]
		t.noteHandler(g)
		t.sequence(onThrow.Instrs)
		t.jump(c.end)
	} else {
		t.move(g.code, constant(abi.CompletionThrow))
		t.emit(opCatch, g.value, 0, constant(0))
	}

	t.place(g.entry)
	t.noteCleanup(g, owner)
	t.sequence(cleanup.Instrs)
	onCompletion := func(code uint64, leave func()) {
		next := t.newLabel()
		t.jumpIf(opJumpNe, g.code, constant(code), next)
		leave()
		t.place(next)
	}
	if onThrow == nil {
		onCompletion(abi.CompletionThrow, func() {
			t.emit(opRethrow, 0, g.value, constant(0))
			t.jump(outer)
		})
	}
	for n, e := range g.exits {
		onCompletion(exitCode(e, n), func() { t.exit(e, operand{reg: g.value}) })
	}
	t.close(c)
}
