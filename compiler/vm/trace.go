package vm

import (
	"context"
	"encoding/json"
	"errors"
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
	Event    string `json:"event,omitempty"`
	From     int    `json:"from"`     // the number of the block that control just came from, or -1
	Previous int    `json:"previous"` // the index of this call's last step, even if it has been suspended since, or -1
	Calls    int    `json:"calls"`    // how many calls have begun, which is the same at every stage

	// Line is the source line that is running. An instruction that only arranges control is Quiet: it
	// does not say which line that is, so its Line is the one that ran last.
	Line  int  `json:"line"`
	Quiet bool `json:"quiet,omitempty"`

	Stack     []Frame `json:"stack"`               // outermost first, and at most the innermost maxFramesListed
	Depth     int     `json:"depth"`               // how many calls are active, listed or not
	Suspended []Frame `json:"suspended,omitempty"` // at most the first maxFramesListed
	Queues    []Queue `json:"queues,omitempty"`    // those that are not empty
	Vars      []Var   `json:"vars"`                // the function's own first, and at most maxVarsListed

	MoreSuspended bool `json:"moreSuspended,omitempty"`
	MoreVars      bool `json:"moreVars,omitempty"`

	Exception     string `json:"exception,omitempty"`
	EntersCleanup bool   `json:"entersCleanup,omitempty"` // also if Event has something else to say

	// Completion is what the running cleanup will go on with: normal, jump, or return or throw and a
	// value. If CompletionUnknown is set, the value is missing, or all of it is.
	Completion        string `json:"completion,omitempty"`
	CompletionUnknown bool   `json:"completionUnknown,omitempty"`

	Stdout int `json:"stdout"` // bytes written so far
	Stderr int `json:"stderr"`
}

// Frame is a call that is active or suspended.
type Frame struct {
	Func string `json:"func"`
	Line int    `json:"line"`
}

// Var is a variable and a short rendering of its value. IR that has no debug information has no
// variables, so there it is a slot, a value or a global, under the name that it has in the listing.
type Var struct {
	Name    string  `json:"name"`
	Value   string  `json:"value"`
	Unknown Negated `json:"known" doc:"False if this stage has not kept the value, which is then empty."`
	Outer   bool    `json:"outer,omitempty" doc:"It is declared outside the running function."`
}

// Negated is a truth value that JSON has the other way round.
type Negated bool

// MarshalJSON implements json.Marshaler.
func (n Negated) MarshalJSON() ([]byte, error) { return json.Marshal(!bool(n)) }

// UnmarshalJSON implements json.Unmarshaler.
func (n *Negated) UnmarshalJSON(data []byte) error {
	var opposite bool
	err := json.Unmarshal(data, &opposite)
	*n = Negated(!opposite)
	return err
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

// What one step lists is bounded, so that a trace costs no more than its length.
const (
	maxFramesListed = 32
	maxVarsListed   = 64
	maxTraceOutput  = 1 << 20
)

var errTraceFull = errors.New("the trace is full")

// Trace runs a verified module of any stage for at most so many steps, and records them.
func (rt *Runtime) Trace(ctx context.Context, module *ir.Module, maxSteps int) (*Trace, error) {
	t := newTracer(rt, module, maxSteps)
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
