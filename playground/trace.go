package playground

import (
	"cmp"
	"fmt"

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
	At       int    `json:"at" doc:"The instruction, as the index of a line in the stage's listing."`
	Line     int    `json:"line" doc:"The source line that is running, or 0 if the IR has no positions."`
	Quiet    bool   `json:"quiet,omitempty" doc:"The instruction only arranges control, so line is the one that ran last."`
	Event    string `json:"event,omitempty" enum:"call,return,throw,handler,cleanup,suspend,resume"`
	Previous int    `json:"previous" doc:"The index of the last step of the same call, even across a suspension, or -1."`

	Origin int `json:"origin,omitempty" doc:"The identity of the instruction, if the first stage has it too. With calls and the output, it finds the same moment in a trace of another stage."`
	Calls  int `json:"calls" doc:"How many calls have begun."`

	Stack         int   `json:"stack" doc:"An index into frames: the innermost active calls, outermost first."`
	Depth         int   `json:"depth" doc:"How many calls are active, which may be more than stack lists."`
	Suspended     int   `json:"suspended" doc:"An index into frames."`
	MoreSuspended bool  `json:"moreSuspended,omitempty" doc:"There are more suspended calls than are listed."`
	Queues        []int `json:"queues,omitempty" doc:"Indices into queues."`
	Variables     []int `json:"variables,omitempty" doc:"Indices into variables: those that are in scope and initialised, the function's own first."`
	MoreVariables bool  `json:"moreVariables,omitempty" doc:"There are more variables in scope than are listed."`

	Exception         string `json:"exception,omitempty"`
	EntersCleanup     bool   `json:"entersCleanup,omitempty" doc:"It is the first step of a cleanup, even if event says something else."`
	Completion        string `json:"completion,omitempty" doc:"What the running cleanup will go on with: normal, jump, or return or throw and a value."`
	CompletionUnknown bool   `json:"completionUnknown,omitempty" doc:"This stage has not kept the completion's value or, if completion is empty, any of it."`

	Stdout int `json:"stdout,omitempty" doc:"Bytes written so far."`
	Stderr int `json:"stderr,omitempty"`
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
	Queues    []vm.Queue     `json:"queues,omitempty"`
	DebugInfo bool           `json:"debugInfo,omitempty" doc:"The variables are the source's. IR text has no debug information, so for it they are its slots and values."`
	Stdout    string         `json:"stdout"`
	Stderr    string         `json:"stderr"`
	ExitCode  int            `json:"exitCode"`
	Truncated bool           `json:"truncated,omitempty" doc:"The run was stopped at the limit on steps or on output."`
	StepLimit int            `json:"stepLimit"`
}

// Trace runs one stage on the VM, and records each of the program's own instructions.
func Trace(job *Job, request TraceRequest) (TraceResponse, error) {
	result, outcome := job.Compile(request.reaching(request.After))
	module, err := moduleAfter(result, request.After, &outcome)
	response := TraceResponse{Outcome: outcome, StepLimit: maxTraceSteps}
	if module == nil {
		return response, err
	}
	exit, err := job.Run(module, Execution{Target: target.VM, TraceSteps: maxTraceSteps})
	if err == nil {
		response.fill(module, exit.Trace, identitiesIn(result.Stages[0].Module))
	}
	return response, err
}

// identitiesIn returns the IDs of a module's instructions. Those of the first stage mean the same under
// any options, while a later pass may give one ID to different instructions.
func identitiesIn(module *ir.Module) map[int]bool {
	ids := map[int]bool{}
	for _, f := range module.Funcs {
		for instr := range f.AllInstrs() {
			ids[instr.ID] = true
		}
	}
	return ids
}

func (r *TraceResponse) fill(module *ir.Module, trace *vm.Trace, original map[int]bool) {
	r.Stdout, r.Stderr, r.ExitCode, r.Truncated = trace.Stdout, trace.Stderr, trace.Status, trace.Truncated
	r.DebugInfo = module.Debug
	type instruction struct {
		function string
		number   int
	}
	lines := map[instruction]int{}
	for n, line := range ir.Lines(module) {
		if line.Instr != nil {
			lines[instruction{line.Func.Name, line.Instr.Num}] = n
		}
	}
	stacks, variables, queues := map[string]int{}, map[vm.Var]int{}, map[string]int{}
	stack := func(frames []vm.Frame) int {
		return intern(stacks, fmt.Sprint(frames), &r.Frames, func() []TraceFrame {
			converted := make([]TraceFrame, len(frames))
			for n, frame := range frames {
				converted[n] = TraceFrame{frame.Func, frame.Line}
			}
			return converted
		})
	}
	for _, step := range trace.Steps {
		packed := TraceStep{
			At: lines[instruction{step.Func, step.Num}], Line: step.Line, Quiet: step.Quiet, Event: step.Event,
			Previous: step.Previous, Calls: step.Calls,
			Stack: stack(step.Stack), Depth: step.Depth, Suspended: stack(step.Suspended),
			MoreSuspended: step.MoreSuspended, MoreVariables: step.MoreVars,
			Exception: step.Exception, EntersCleanup: step.EntersCleanup,
			Completion: step.Completion, CompletionUnknown: step.CompletionUnknown,
			Stdout: step.Stdout, Stderr: step.Stderr,
		}
		if original[step.Instr] {
			packed.Origin = step.Instr
		}
		for _, variable := range step.Vars {
			packed.Variables = append(packed.Variables, intern(variables, variable, &r.Variables, func() vm.Var { return variable }))
		}
		for _, queue := range step.Queues {
			packed.Queues = append(packed.Queues, intern(queues, fmt.Sprintf("%#v", queue), &r.Queues, func() vm.Queue { return queue }))
		}
		r.Steps = append(r.Steps, packed)
	}
}

// intern returns the index of a key's entry in a table, and appends the entry if it is new.
func intern[Key comparable, Entry any](indices map[Key]int, key Key, table *[]Entry, entry func() Entry) int {
	index, ok := indices[key]
	if !ok {
		index = len(*table)
		indices[key] = index
		*table = append(*table, entry())
	}
	return index
}
