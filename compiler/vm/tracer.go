package vm

import (
	"cmp"
	"slices"

	"unwind/compiler/ir"
)

// tracer watches a machine, which stops at each site to tell it.
//
// It never looks for a variable in the machine's registers, which a suspension does not keep. It notes
// each value as it is made, and keeps it with the call that made it.
type tracer struct {
	runtime *Runtime
	module  *ir.Module
	machine *machine
	program *program

	trace          *Trace
	stdout, stderr boundedText

	regs registers // the frame of the function that has stopped
	free registers // where the tracer's own calls of the runtime can have theirs

	active    []*activation
	calls     int
	frames    map[uint64]*call // the coroutine behind each frame cell that is alive
	suspended []*call
	envs      map[uint32]*environment // those that are alive, by address
	globals   []*held                 // what was last read from each
	written   map[*ir.Field]bool      // the globals that the program has stored to

	// version counts the moments at which the heap may have changed, and so a rendering be out of date.
	version   int
	lastInstr *ir.Instr

	debug  debugIndex
	queues cachedQueues
}

// call is one call of a function of the source. A coroutine's lasts through its suspensions.
type call struct {
	values map[*ir.Variable]*held
	noted  []*ir.Variable // the keys of values, in the order of their first notes
	envs   map[*ir.Layout]*environment

	guards   map[*guard]entered // before finally, how each cleanup was last entered
	cleanups []any              // those that are running, each a *guard or an *ir.Completion

	f        *ir.Func  // the ramp, and then the resume function
	owner    ir.Pos    // that of the variables that it declares
	scope    *ir.Scope // the last that it was seen in
	line     int
	last     *site
	point    *ir.Point // that of its last step
	lastStep int

	generator uint64 // the generator object, as long as the coroutine has not been started
}

// activation is a call while it is on the machine's stack.
type activation struct {
	*call
	function *ir.Func
	code     *function
	depth    int    // in the machine's frames
	visible  int    // how many activations up to this one a reader would count
	entry    string // the event of its first step, until that has been taken
}

func newTracer(rt *Runtime, module *ir.Module, maxSteps int) *tracer {
	return &tracer{
		runtime: rt, module: module, trace: &Trace{Limit: maxSteps}, debug: newDebugIndex(module),
		frames: map[uint64]*call{}, envs: map[uint32]*environment{}, written: map[*ir.Field]bool{},
		globals: make([]*held, len(module.Globals.Fields)),
	}
}

// stop is called at each site.
func (t *tracer) stop(at *site, r registers) error {
	t.regs = r
	t.free = r.from(t.program.funcs[at.function].size)
	t.dropReturned()
	if at.note != nil {
		at.note(t)
		return nil
	}
	if len(t.trace.Steps) >= t.trace.Limit {
		return errTraceFull
	}
	t.step(at)
	return nil
}

func (t *tracer) top() *activation { return t.active[len(t.active)-1] }

func (t *tracer) bits(o operand) uint64 {
	if o.load {
		return *t.machine.word(o.imm)
	}
	return *t.regs.at(o.reg) + o.imm
}

// dropReturned forgets the activations that are deeper than the function that is running.
func (t *tracer) dropReturned() {
	for len(t.active) > 0 && t.top().depth > t.machine.depth {
		t.active = t.active[:len(t.active)-1]
		t.lastInstr = nil // the runtime may have run between the callee and its caller
	}
}

// dropFinished forgets the activations that have returned, as a function is entered. One may have left
// its depth to the runtime, as the top level does to the event loop.
func (t *tracer) dropFinished() {
	for len(t.active) > 0 {
		top := t.top()
		if top.depth < t.machine.depth && top.code.has(t.machine.frames[top.depth].call) {
			return
		}
		t.active = t.active[:len(t.active)-1]
	}
}

// enterCall notes that a function has been called.
func (t *tracer) enterCall(f *ir.Func) {
	t.dropFinished()
	if !f.Is(ir.Forwards) { // It and its direct part are one call of the source.
		t.calls++
	}
	c := newCall(f)
	t.push(c, f, eventCall)
	t.findOuterEnvs(c)
}

func newCall(f *ir.Func) *call {
	return &call{
		f: f, owner: f.Pos, line: int(f.Pos.Line), lastStep: -1,
		values: map[*ir.Variable]*held{}, envs: map[*ir.Layout]*environment{}, guards: map[*guard]entered{},
	}
}

// enterResumption notes that a coroutine goes on from its frame.
func (t *tracer) enterResumption(f *ir.Func) {
	t.dropFinished()
	c := t.frames[*t.regs.at(frameArg)]
	if c == nil { // only edited IR can resume what is no frame
		c = newCall(f)
	}
	t.suspended = slices.DeleteFunc(t.suspended, func(waiting *call) bool { return waiting == c })
	c.generator = 0
	if c.last != nil && c.last.instr.Op == ir.OpSuspend {
		t.define(c, c.last.instr, ir.Value, *t.regs.at(sentArg))
	}

	// An async function or a task is started from inside its own call. That is no resumption to a reader.
	event := eventResume
	if len(t.active) > 0 && t.top().call == c {
		event = ""
		if starter := t.top(); starter.function != f {
			// The ramp has steps of its own still to take, which must not move the coroutine's place.
			starter.call = new(*c)
			event = eventCall
		}
	}
	t.push(c, f, event)
}

func (t *tracer) push(c *call, f *ir.Func, event string) {
	a := &activation{
		call: c, function: f, code: &t.program.funcs[t.program.index[f]],
		depth: t.machine.depth, visible: 1, entry: event,
	}
	if len(t.active) > 0 {
		a.visible = t.top().visible + int(bit(!a.continues(t.top())))
	}
	c.f = f
	t.active = append(t.active, a)
	t.lastInstr = nil
}

// continues reports whether the VM runs as a second activation what to a reader is the first going on.
func (a *activation) continues(below *activation) bool {
	return a.call == below.call && a.function == below.function
}

// suspend notes that the running call waits in a frame cell.
func (t *tracer) suspend(frame uint64) {
	t.dropReturned() // a task suspends as soon as its callee has returned a hole
	t.frames[frame] = t.top().call
	t.suspended = append(t.suspended, t.top().call)
}

func (t *tracer) step(at *site) {
	a, instr := t.top(), at.instr
	if t.lastInstr == nil || mayChangeHeap(t.lastInstr) {
		t.version++
	}
	t.lastInstr = instr

	quiet := isQuiet(instr)
	if !quiet {
		a.line = ownLine(instr.Pos)
	}
	step := Step{
		Func: instr.Block.Func.Name, Block: instr.Block.ID, BlockNum: instr.Block.Num, Instr: instr.ID, Num: instr.Num,
		Line: a.line, Quiet: quiet, From: a.cameFrom(instr), Previous: a.lastStep, Calls: t.calls,
		Stack: t.stack(), Depth: a.visible, Queues: t.waitingWork(), Exception: t.exception(at),
		Stdout: t.stdout.Len(), Stderr: t.stderr.Len(),
	}
	step.Suspended, step.MoreSuspended = t.suspendedFrames()
	point := a.pointAt(instr)
	a.point = point
	step.Vars, step.MoreVars = t.variables(a.call, point)
	step.Completion, step.CompletionUnknown = t.completion(a.call, at, point)
	step.EntersCleanup = a.followCleanups(at, point)

	step.Event = cmp.Or(eventOf(instr), pick(step.EntersCleanup, eventCleanup, ""), a.entry)
	if a.entry == eventResume {
		step.Event = eventResume
	}
	a.entry = ""
	a.last = at
	a.lastStep = len(t.trace.Steps)
	t.record(step)

	if instr.Op == ir.OpSuspend || instr.Op == ir.OpCoroCreate {
		t.suspend(t.bits(at.operands[0]))
	}
}

// mayChangeHeap reports whether anything that a step shows of the heap can change between an
// instruction and the next step.
func mayChangeHeap(instr *ir.Instr) bool {
	switch instr.Op {
	case ir.OpReturn, ir.OpPropagate, ir.OpSuspend, ir.OpTaskPush: // the runtime has its turn next
		return true
	case ir.OpIterAbort, ir.OpDisposeAbort: // these call a method, and catch what it throws
		return true
	case ir.OpIterAbortAt, ir.OpFieldStore, ir.OpElementStore, ir.OpArrayPush, ir.OpArrayExtend, ir.OpArrayShorten,
		ir.OpTypedStore, ir.OpTypedStoreFloat: // guards have taken from these the need to throw
		return true
	}
	// Anything else that can change an object of the program's can also throw.
	return instr.Op.Is(ir.Throws | ir.Suspension)
}

// ownLine returns the line that is running in a function. For code that was inlined, it is that of the call.
func ownLine(pos ir.Pos) int {
	line := pos.Line
	for call := pos.Inlined; call != nil; call = call.Outer {
		line = call.Line
	}
	return int(line)
}

// isQuiet reports whether an instruction's position says nothing about the line that is running. That
// of a try.finally, for one, is its finally block, although the try block runs first.
func isQuiet(instr *ir.Instr) bool {
	switch instr.Op {
	case ir.OpTry, ir.OpTryFinally, ir.OpBlock, ir.OpScope, ir.OpDefer, ir.OpCleanup, ir.OpSetjmp:
		return true
	}
	return instr.Pos.Line == 0 || instr.Point != nil && instr.Point.Borrowed && instr.Pos.Inlined == nil
}

func eventOf(instr *ir.Instr) string {
	switch instr.Op {
	case ir.OpThrow, ir.OpExnSet, ir.OpRaise, ir.OpResumeUnwind, ir.OpLongjmp:
		return eventThrow
	case ir.OpCatch, ir.OpExnTake, ir.OpLandingPad, ir.OpLanded:
		return eventHandler
	case ir.OpYield, ir.OpYieldResult, ir.OpAwait, ir.OpSuspend, ir.OpPause, ir.OpSleep:
		return eventSuspend
	case ir.OpReturn, ir.OpPropagate:
		return eventReturn
	}
	return ""
}

// cameFrom returns the number of the block that control has just left for the instruction's, or -1.
func (a *activation) cameFrom(instr *ir.Instr) int {
	if a.last == nil || a.entry != "" {
		return -1
	}
	if last := a.last.instr; last.Block != instr.Block || last.EndsBlock() {
		return last.Block.Num
	}
	return -1
}

func (t *tracer) exception(at *site) string {
	switch {
	case eventOf(at.instr) == eventThrow:
		return t.render(ir.Value, t.bits(at.operands[0]))
	case *t.machine.pending() != 0:
		return t.render(ir.Value, t.machine.exception())
	}
	return ""
}

func (t *tracer) stack() (stack []Frame) {
	for n := len(t.active) - 1; n >= 0 && len(stack) < maxFramesListed; n-- {
		a := t.active[n]
		if n+1 == len(t.active) || !t.active[n+1].continues(a) {
			stack = append(stack, Frame{a.function.Name, a.line})
		}
	}
	slices.Reverse(stack)
	return stack
}

func (t *tracer) suspendedFrames() (frames []Frame, more bool) {
	for n := 0; n < len(t.suspended); {
		c := t.suspended[n]
		if t.wasClosed(c) {
			t.suspended = slices.Delete(t.suspended, n, n+1)
			continue
		}
		if len(frames) == maxFramesListed {
			return frames, true
		}
		frames = append(frames, Frame{c.f.Name, c.line})
		n++
	}
	return frames, false
}

func (t *tracer) record(step Step) {
	if n := len(t.trace.Steps); n > 0 {
		before := t.trace.Steps[n-1]
		step.Vars = shared(before.Vars, step.Vars)
		step.Stack = shared(before.Stack, step.Stack)
		step.Suspended = shared(before.Suspended, step.Suspended)
	}
	t.trace.Steps = append(t.trace.Steps, step)
}

func shared[T comparable](before, now []T) []T { return pick(slices.Equal(before, now), before, now) }
