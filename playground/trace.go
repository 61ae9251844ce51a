package playground

import (
	"cmp"
	"fmt"
	"slices"

	"unwind/compiler"
	"unwind/compiler/ir"
	"unwind/compiler/vm"
	"unwind/internal/target"
)

// maxTraceSteps is where a trace is cut.
const maxTraceSteps = 10_000

// TraceRequest asks for a record of a run on the VM.
type TraceRequest struct {
	Program
	After string `json:"after,omitempty" doc:"The stage to run. The default is the last."`
}

// Validate implements Request.
func (r TraceRequest) Validate() error {
	return cmp.Or(r.Program.Validate(), checkChoice("after", r.After, compiler.StageNames()))
}

// TraceStep is the state just before one instruction runs.
type TraceStep struct {
	At         int    `json:"at" doc:"The instruction, as the index of a line in the stage's listing."`
	Event      string `json:"event,omitempty" enum:"call,return,throw,handler,cleanup,suspend,resume"`
	Stack      int    `json:"stack" doc:"An index into frames: the active calls, outermost first."`
	Suspended  int    `json:"suspended" doc:"An index into frames."`
	Variables  []int  `json:"variables,omitempty" doc:"Indices into variables."`
	Exception  string `json:"exception,omitempty"`
	Completion string `json:"completion,omitempty" doc:"What the running cleanup will go on with."`
	Stdout     int    `json:"stdout,omitempty" doc:"Bytes written so far."`
	Stderr     int    `json:"stderr,omitempty"`
}

// TraceFrame is a call that is active or suspended.
type TraceFrame struct {
	Function string `json:"function"`
	Line     int    `json:"line"`
}

// TraceResponse holds the steps. What many steps share stands once, in a table.
type TraceResponse struct {
	Outcome
	Steps     []TraceStep    `json:"steps"`
	Frames    [][]TraceFrame `json:"frames"`
	Variables []vm.Var       `json:"variables"`
	Stdout    string         `json:"stdout"`
	Stderr    string         `json:"stderr"`
	ExitCode  int            `json:"exitCode"`
	Truncated bool           `json:"truncated,omitempty" doc:"The run was stopped at the limit on steps or on output."`
	StepLimit int            `json:"stepLimit"`
}

// Trace runs one stage on the VM, and records each of the program's own instructions.
func Trace(job *Job, request TraceRequest) (TraceResponse, error) {
	result, outcome := job.Compile(request.Program)
	module, err := moduleAfter(result, request.After, &outcome)
	response := TraceResponse{Outcome: outcome, StepLimit: maxTraceSteps}
	if module == nil {
		return response, err
	}
	exit, err := job.Run(module, Execution{Target: target.VM, TraceSteps: maxTraceSteps})
	if err == nil {
		response.fill(module, exit.Trace)
	}
	return response, err
}

func (r *TraceResponse) fill(module *ir.Module, trace *vm.Trace) {
	r.Stdout, r.Stderr, r.ExitCode, r.Truncated = trace.Stdout, trace.Stderr, trace.Status, trace.Truncated
	type instruction struct {
		function string
		number   int
	}
	listing, lines := ir.Lines(module), map[instruction]int{}
	for n, line := range listing {
		if line.Instr != nil {
			lines[instruction{line.Func.Name, line.Instr.Num}] = n
		}
	}
	stacks, variables := map[string]int{}, map[vm.Var]int{}
	stack := func(frames []vm.Frame) int {
		return intern(stacks, fmt.Sprint(frames), &r.Frames, func() []TraceFrame {
			converted := make([]TraceFrame, len(frames))
			for n, frame := range frames {
				converted[n] = TraceFrame{frame.Func, frame.Line}
			}
			return converted
		})
	}
	var starting starts
	for _, step := range trace.Steps {
		at := lines[instruction{step.Func, step.Num}]
		starting.hide(&step, listing[at].Instr.Op)
		packed := TraceStep{
			At: at, Event: step.Event, Stack: stack(step.Stack), Suspended: stack(step.Suspended),
			Exception: step.Exception, Completion: step.Completion, Stdout: step.Stdout, Stderr: step.Stderr,
		}
		for _, variable := range step.Vars {
			packed.Variables = append(packed.Variables, intern(variables, variable, &r.Variables, func() vm.Var { return variable }))
		}
		r.Steps = append(r.Steps, packed)
	}
}

// starts holds the depths of the calls that are at their coro.start. The VM runs an async
// function's body as a second call from there, which to a reader is the same one going on.
type starts struct {
	depths []int
	just   bool
}

func (s *starts) hide(step *vm.Step, op ir.Op) {
	depth := len(step.Stack)
	s.depths = slices.DeleteFunc(s.depths, func(start int) bool { return start >= depth })
	for _, start := range slices.Backward(s.depths) {
		if start >= len(step.Stack) || step.Stack[start-1].Func != step.Stack[start].Func {
			continue
		}
		if s.just && start == depth-1 && step.Event == "resume" {
			step.Event = ""
		}
		step.Stack = slices.Concat(step.Stack[:start-1], step.Stack[start:])
	}
	if s.just = op == ir.OpCoroStart; s.just {
		s.depths = append(s.depths, depth)
	}
}

// intern returns the index of a key's entry in a table, and appends the entry if it is new.
func intern[Key comparable, Entry any](indices map[Key]int, key Key, table *[]Entry, entry func() Entry) int {
	index, ok := indices[key]
	if !ok {
		index = len(*table)
		indices[key], *table = index, append(*table, entry())
	}
	return index
}
