package vm

import (
	"slices"

	"unwind/compiler/abi"
	"unwind/compiler/ir"
)

// flatBlocks translates a function after flatten.
func (t *translator) flatBlocks() {
	t.blocks = make([]label, t.f.NumBlocks)
	for n := range t.blocks {
		t.blocks[n] = t.newLabel()
	}
	for n, b := range t.f.Blocks {
		t.place(t.blocks[b.Num])
		if !t.module.Runtime && slices.ContainsFunc(b.Preds, func(pred *ir.Block) bool { return pred.Num >= b.Num }) {
			t.emit(opPoll, 0, 0, constant(0))
		}
		t.noteArrivals(b)
		var next *ir.Block
		if n+1 < len(t.f.Blocks) {
			next = t.f.Blocks[n+1]
		}
		for _, instr := range b.Instrs {
			t.begin(instr)
			t.flatInstruction(instr, next)
		}
	}
}

func (t *translator) flatInstruction(instr *ir.Instr, next *ir.Block) {
	from := instr.Block
	if t.depth > 0 && (instr.Op == ir.OpReturn || instr.Op == ir.OpPropagate) {
		t.setResult(instr)
		t.jump(t.end)
		return
	}
	switch instr.Op {
	case ir.OpJump, ir.OpSetjmp:
	case ir.OpBranch:
		yes, no, when := instr.Targets[0], instr.Targets[1], true
		if yes == next {
			yes, no, when = no, yes, false
		}
		t.jumpWhen(instr.Args[0], when, t.edge(from, yes))
		t.follow(from, no)
		return
	case ir.OpSwitch:
		x := t.x(instr, 0)
		for n, value := range instr.Cases {
			t.jumpIf(opJumpEq, x, constant(uint64(uint32(value))), t.edge(from, instr.Targets[n+1]))
		}
	case ir.OpPropagate:
		t.emit(opReturn, 0, 0, constant(0))
	case ir.OpSuspend:
		t.recordAwait(instr)
		t.emit(opStore32, t.inRegister(constant(uint64(instr.Index))), t.x(instr, 0), constant(abi.FrameState))
		t.checkDisarmed()
		t.emit(opReturn, 0, 0, t.y(instr, 1))
	case ir.OpYield, ir.OpYieldResult, ir.OpAwait:
		var continuations []label
		for _, target := range instr.Targets[1:] {
			continuations = append(continuations, t.edge(from, target))
		}
		t.suspend(instr, continuations)
	default:
		if t.finish(instr) {
			return
		}
		t.instruction(instr)
	}
	if len(instr.Targets) > 0 {
		t.follow(from, instr.Targets[0])
	}
}

// branches gives the jumps that a comparison fuses into: if it is false, and if it is true.
var branches = map[opcode][2]opcode{
	opEq: {opJumpNe, opJumpEq}, opNe: {opJumpEq, opJumpNe}, opULt: {opJumpUGe, opJumpULt},
	opLt32: {opJumpGe32, opJumpLt32}, opLe32: {opJumpGt32, opJumpLe32},
	opGt32: {opJumpLe32, opJumpGt32}, opGe32: {opJumpLt32, opJumpGe32},
}

// jumpWhen jumps if the condition has the given truth.
func (t *translator) jumpWhen(condition *ir.Instr, when bool, to label) {
	x := t.inRegister(t.operand(condition))
	if last := t.last(); last != nil && last.a == x && !condition.IsConstant() && condition.Op != ir.OpParam && t.uses[condition.Num] == 1 {
		fused, ok := branches[last.op]
		if condition.Op == ir.OpExnPending && last.op == opLoad32 {
			fused, ok = [2]opcode{opJumpClear, opJumpPending}, true
		}
		if ok {
			last.op, last.a = fused[bit(when)], int32(to)
			return
		}
	}
	t.jumpIf(pick(when, opJumpNe, opJumpEq), x, constant(0), to)
}

// edge returns a label that leads along an edge.
func (t *translator) edge(from, to *ir.Block) label {
	if len(to.Phis()) == 0 {
		return t.blocks[to.Num]
	}
	stub := t.newLabel()
	t.outOfLine(stub, func() { t.follow(from, to) })
	return stub
}

// follow sets the phis of an edge's target, all at once, and goes there.
func (t *translator) follow(from, to *ir.Block) {
	phis := to.Phis()
	sources := make([]operand, len(phis))
	written := map[reg]bool{}
	for n, phi := range phis {
		sources[n] = t.operand(phi.Incoming(from))
		if written[sources[n].reg] {
			saved := t.newReg(ir.Void)
			t.move(saved, sources[n])
			sources[n] = operand{reg: saved}
		}
		written[t.regs[phi.Num]] = true
	}
	for n, phi := range phis {
		t.move(t.regs[phi.Num], sources[n])
	}
	t.jump(t.blocks[to.Num])
}

// jumpBuffers is the state of the strategy sjlj in one function.
type jumpBuffers struct {
	armed reg                 // one more than the armed buffer's number, or 0 for the caller's
	ofPad map[*ir.Block][]int // the buffers that lead to each pad
}

func (t *translator) findJumpBuffers() {
	t.buffers.armed = t.discard
	for _, b := range t.f.Blocks {
		if last := b.Last(); last.Op == ir.OpSetjmp {
			if t.buffers.ofPad == nil {
				t.buffers = jumpBuffers{t.newReg(ir.Void), map[*ir.Block][]int{}}
				t.move(t.buffers.armed, constant(0))
			}
			t.buffers.ofPad[last.Targets[1]] = append(t.buffers.ofPad[last.Targets[1]], last.Index)
		}
	}
}

// unwindTarget returns where an exception from the instruction goes. Under sjlj, native code goes
// wherever the armed buffer leads, so the VM stops if that is not where the graph says.
func (t *translator) unwindTarget(instr *ir.Instr) label {
	target, pad := t.handler, instr.Handler()
	if pad != nil {
		target = t.edge(instr.Block, pad)
	}
	if t.buffers.ofPad == nil {
		return target
	}
	stub := t.newLabel()
	t.outOfLine(stub, func() {
		if pad == nil {
			t.jumpIf(opJumpEq, t.buffers.armed, constant(0), target)
		}
		for _, buffer := range t.buffers.ofPad[pad] {
			t.jumpIf(opJumpEq, t.buffers.armed, constant(uint64(buffer+1)), target)
		}
		t.emit(opTrap, 0, 0, constant(trapWrongHandler))
	})
	return stub
}

func (t *translator) checkDisarmed() {
	if t.buffers.ofPad != nil {
		armed := t.newLabel()
		t.jumpIf(opJumpNe, t.buffers.armed, constant(0), armed)
		t.outOfLine(armed, func() { t.emit(opTrap, 0, 0, constant(trapStillArmed)) })
	}
}
