package vm

import (
	"unwind/compiler/abi"
	"unwind/compiler/ir"
)

// coroutine is the state of a function that suspends before the pass coroutines has run. The VM
// moves its live registers to one of the runtime's frame cells, and gives it a second entry that
// brings them back, so the runtime drives it as it would a state machine.
type coroutine struct {
	code        int // the code id of the second entry
	frame, sent reg
	points      []label  // where each suspension goes on
	sizes       []int    // the instructions that pass the frame's number of fields
	entry       [2]int32 // the range of the second entry's code
}

// The machine arguments of the second entry.
const (
	frameArg = firstArg + iota
	sentArg
	modeArg
)

func maySuspendTask(instr *ir.Instr) bool {
	switch instr.Op {
	case ir.OpPause, ir.OpSleep, ir.OpCall, ir.OpCallSpread, ir.OpCallDirect:
		return instr.Type == ir.Value
	}
	return false
}

func (t *translator) ensureCoroutine() *coroutine {
	c := &t.coroutine
	if c.frame == zeroReg {
		c.code, c.frame, c.sent = len(t.codes), t.newReg(ir.Value), t.newReg(ir.Value)
		t.codes = append(t.codes, 0)
	}
	return c
}

// sent returns the register that holds what the coroutine was last resumed with.
func (t *translator) sent() reg { return t.ensureCoroutine().sent }

func (t *translator) newFrame() {
	c := t.ensureCoroutine()
	size := t.newReg(ir.Void)
	c.sizes = append(c.sizes, len(t.code))
	t.emit(opMove, size, 0, constant(0))
	t.callRuntime(ir.OpFrameNew, c.frame, constant(uint64(c.code)), operand{reg: size})
}

// save moves the live registers to the frame. The code that follows must return, and then call
// restore with the label.
func (t *translator) save(kind uint64) label {
	c, point := t.ensureCoroutine(), t.newLabel()
	t.emit(opStore32, t.inRegister(constant(uint64(len(c.points))<<2|kind)), c.frame, constant(abi.FrameState))
	t.emit(opSave, int32(point), c.frame, constant(0))
	c.points = append(c.points, point)
	return point
}

func (t *translator) restore(point label) {
	t.place(point)
	t.emit(opRestore, 0, frameArg, constant(0))
	t.move(t.coroutine.frame, operand{reg: frameArg})
	t.move(t.coroutine.sent, operand{reg: sentArg})
}

func (t *translator) takeState(to, frame reg) {
	t.emit(opLoad32, to, frame, constant(abi.FrameState))
	t.emit(opStore32, zeroReg, frame, constant(abi.FrameState))
}

// startCoroutine returns the generator or the promise to the caller.
func (t *translator) startCoroutine(instr *ir.Instr) {
	t.newFrame()
	point := t.save(abi.SuspendDone)
	t.callRuntime(ir.OpCoroCreate, t.discard,
		operand{reg: t.coroutine.frame}, t.y(instr, 0), constant(uint64(t.f.InfoFlags())))
	t.jumpIf(opJumpPending, 0, constant(0), t.unwindTarget(instr))
	t.noteGenerator(t.discard)
	t.emit(opReturn, 0, 0, operand{reg: t.discard})
	t.restore(point)
}

var suspendKinds = map[ir.Op]uint64{
	ir.OpYield: abi.SuspendYield, ir.OpYieldResult: abi.SuspendDelegate, ir.OpAwait: abi.SuspendAwait,
}

// recordAwait tells the runtime where an async function waits, for the stack traces of what it awaits.
func (t *translator) recordAwait(instr *ir.Instr) {
	if record := t.image.AwaitRecord(t.f, instr.Pos); record != 0 {
		t.emit(opStore64, t.inRegister(constant(record)), zeroReg, constant(abi.LastAwait))
	}
}

// suspend yields or awaits. The continuations are those for a throw and, if any, a return.
func (t *translator) suspend(instr *ir.Instr, continuations []label) {
	t.recordAwait(instr)
	point := t.save(suspendKinds[instr.Op])
	t.emit(opReturn, 0, 0, t.y(instr, 0))
	t.restore(point)
	for n, continuation := range continuations {
		t.jumpIf(opJumpEq, modeArg, constant(uint64(abi.ResumeThrow+n)), continuation)
	}
	t.move(t.regs[instr.Num], operand{reg: t.coroutine.sent})
	t.noteEffects(instr)
}

// suspendTaskOnHole joins the suspending task if a call gave a hole.
func (t *translator) suspendTaskOnHole(instr *ir.Instr) {
	if t.f.Is(ir.Generator | ir.Async) {
		return
	}
	result, done, normal := t.regs[instr.Num], t.newLabel(), t.newLabel()
	t.jumpIf(opJumpNe, result, constant(abi.Hole), done)
	t.newFrame()
	point := t.save(abi.SuspendAwait)
	t.callRuntime(ir.OpTaskPush, t.discard, operand{reg: t.coroutine.frame})
	t.emit(opReturn, 0, 0, constant(abi.Hole))
	t.restore(point)
	t.jumpIf(opJumpNe, modeArg, constant(abi.ResumeThrow), normal)
	t.emit(opRethrow, 0, t.coroutine.sent, constant(0))
	t.jump(t.unwindTarget(instr))
	t.place(normal)
	t.move(result, operand{reg: t.coroutine.sent})
	t.place(done)
}

// resumeEntry emits the second entry and returns where it is, or 0 if the function needs none.
func (t *translator) resumeEntry() int32 {
	if len(t.coroutine.points) == 0 {
		return 0
	}
	entry, state := t.newLabel(), t.newReg(ir.Void)
	t.place(entry)
	t.takeState(state, frameArg)
	t.enter(true)
	t.noteEntry(true)
	t.emit(opUShr32, state, state, constant(2))
	for n, point := range t.coroutine.points {
		t.jumpIf(opJumpEq, state, constant(uint64(n)), point)
	}
	t.emit(opTrap, 0, 0, constant(trapUnreachable))
	t.coroutine.entry = [2]int32{t.labels[entry], int32(len(t.code))}
	return t.labels[entry]
}
