package vm

import (
	"context"
	"errors"
	"slices"
	"strings"

	"unwind/compiler/ir"
)

// Trace is the record of a run, one step for each of the program's own instructions.
type Trace struct {
	Steps     []Step `json:"steps"`
	Stdout    string `json:"stdout"`
	Stderr    string `json:"stderr"`
	Status    int    `json:"status"`
	Truncated bool   `json:"truncated"` // the run was stopped at the limit on steps or on output
	Limit     int    `json:"limit"`
}

// Step is the state just before an instruction runs. Steps share the slices that did not change.
type Step struct {
	Func     string `json:"func"`
	Block    int    `json:"block"` // the ID of the block or region
	Instr    int    `json:"instr"` // the ID of the instruction
	Num      int    `json:"num"`
	BlockNum int    `json:"blockNum"`
	Line     int    `json:"line"`
	Event    string `json:"event,omitempty"`
	From     int    `json:"from"` // the number of the block that control just came from, or -1

	Stack      []Frame `json:"stack"` // outermost first, and at most the innermost maxListed
	Vars       []Var   `json:"vars"`
	Exception  string  `json:"exception,omitempty"`
	Completion string  `json:"completion,omitempty"` // what the running cleanup will go on with
	Suspended  []Frame `json:"suspended,omitempty"`
	Stdout     int     `json:"stdout"` // bytes written so far
	Stderr     int     `json:"stderr"`
}

// Frame is a call that is active or suspended.
type Frame struct {
	Func string `json:"func"`
	Line int    `json:"line"`
}

// Var is a variable and a short rendering of its value.
type Var struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// The events of a step.
const (
	eventCall    = "call"
	eventReturn  = "return"
	eventThrow   = "throw"
	eventHandler = "handler"
	eventCleanup = "cleanup"
	eventSuspend = "suspend"
	eventResume  = "resume"
)

const (
	maxListed      = 32 // frames, variables or globals in one step
	maxTraceOutput = 1 << 20
)

var errTraceFull = errors.New("the trace is full")

// Trace runs a verified module of any stage for at most so many steps, and records them.
func (rt *Runtime) Trace(ctx context.Context, module *ir.Module, maxSteps int) (*Trace, error) {
	t := &tracer{runtime: rt, trace: &Trace{Limit: maxSteps}}
	status, err := rt.run(ctx, module, Config{Stdout: &t.stdout, Stderr: &t.stderr}, t)
	t.trace.Truncated = errors.Is(err, errTraceFull)
	if err != nil && !t.trace.Truncated {
		return nil, err
	}
	t.trace.Status, t.trace.Stdout, t.trace.Stderr = status, t.stdout.String(), t.stderr.String()
	return t.trace, nil
}

// boundedText ends the run when too much is written to it.
type boundedText struct{ strings.Builder }

func (b *boundedText) Write(data []byte) (int, error) {
	if b.Len()+len(data) > maxTraceOutput {
		return 0, errTraceFull
	}
	return b.Builder.Write(data)
}

// tracer watches a machine.
type tracer struct {
	runtime *Runtime
	machine *machine
	program *program

	trace          *Trace
	stdout, stderr boundedText
	calls          []*activation
	suspended      []suspension
}

// activation is a call of one of the program's functions.
type activation struct {
	depth int // in the machine's frames
	code  *function
	entry string // the event of its first step
	last  *site
	vars  []variable
}

// suspension is a coroutine's frame cell while it waits.
type suspension struct {
	cell uint64
	at   Frame
}

func (t *tracer) step(pc *instr, r registers) error {
	at, depth := &t.program.sites[pc.imm], t.machine.depth
	t.calls = slices.DeleteFunc(t.calls, func(call *activation) bool {
		return call.depth > depth || call.depth == depth && at.instr == nil
	})
	if at.instr == nil {
		// A call that has ended may have left its depth to the runtime, as the top level does to the event loop.
		for n := len(t.calls) - 1; n >= 0 && t.machine.functionAt(t.machine.frames[t.calls[n].depth].call) != t.calls[n].code; n-- {
			t.calls = t.calls[:n]
		}
		t.calls = append(t.calls, &activation{depth: depth, code: t.machine.functionAt(pc), entry: at.event})
		return nil
	}
	if len(t.trace.Steps) >= t.trace.Limit {
		return errTraceFull
	}
	call, block := t.calls[len(t.calls)-1], at.instr.Block
	step := Step{
		Func: block.Func.Name, Block: block.ID, BlockNum: block.Num, Instr: at.instr.ID, Num: at.instr.Num,
		Line: int(at.instr.Pos.Line), Event: at.event, From: -1, Stdout: t.stdout.Len(), Stderr: t.stderr.Len(),
	}
	switch last := call.last; {
	case last == nil && (at.event == "" || call.entry == eventResume):
		step.Event = call.entry
	case last != nil && (last.instr.Block != block || last.instr.EndsBlock()):
		step.From = last.instr.Block.Num
	}
	view := frameView{t, at, r}
	step.Vars, step.Exception, step.Completion = view.variables(call), view.exception(), view.completion()
	call.last = at
	if at.instr.Op == ir.OpFrameState {
		t.noteFrame(view.bits(at.operands[0]), false)
	}
	step.Stack, step.Suspended = t.frames()
	if op := at.instr.Op; op == ir.OpSuspend || op == ir.OpCoroCreate || op == ir.OpTaskPush {
		t.noteFrame(view.bits(at.operands[0]), true)
	}
	t.record(step)
	return nil
}

func (t *tracer) record(step Step) {
	if n := len(t.trace.Steps); n > 0 {
		before := t.trace.Steps[n-1]
		step.Vars, step.Stack = shared(before.Vars, step.Vars), shared(before.Stack, step.Stack)
		step.Suspended = shared(before.Suspended, step.Suspended)
	}
	t.trace.Steps = append(t.trace.Steps, step)
}

func shared[T comparable](before, now []T) []T { return pick(slices.Equal(before, now), before, now) }

func (a *activation) frame() Frame {
	return Frame{a.last.instr.Block.Func.Name, int(a.last.instr.Pos.Line)}
}

func (t *tracer) frames() (stack, suspended []Frame) {
	for _, call := range t.calls[max(len(t.calls)-maxListed, 0):] {
		if call.last != nil {
			stack = append(stack, call.frame())
		}
	}
	for _, s := range t.suspended[:min(len(t.suspended), maxListed)] {
		suspended = append(suspended, s.at)
	}
	return stack, suspended
}

// noteFrame records that the running function suspends into a frame cell, or resumes from it.
func (t *tracer) noteFrame(cell uint64, suspends bool) {
	t.suspended = slices.DeleteFunc(t.suspended, func(s suspension) bool { return s.cell == cell })
	for _, call := range slices.Backward(t.calls) {
		if suspends && call.depth == t.machine.depth && call.last != nil {
			t.suspended = append(t.suspended, suspension{cell, call.frame()})
			return
		}
	}
}
