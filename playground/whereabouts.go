package playground

import (
	"errors"
	"fmt"
	"time"

	"unwind/compiler/ir"
	"unwind/internal/target"
)

// whereaboutsTime is long enough for the VM to get into a loop that does not end.
const whereaboutsTime = 300 * time.Millisecond

// WhereaboutsResponse says where a program that does not end is. Without a line it is not known.
type WhereaboutsResponse struct {
	Outcome
	Line int    `json:"line,omitempty"`
	Note string `json:"note,omitempty"`
}

// Whereabouts finds the line of a program that ran into the limit on time or on output. Compiled
// code keeps its line nowhere that outlasts being killed, so the VM runs it again, for a moment.
func Whereabouts(job *Job, request RunRequest) (WhereaboutsResponse, error) {
	result, outcome := job.Compile(request.reaching(request.After))
	module, err := moduleAfter(result, request.After, &outcome)
	response := WhereaboutsResponse{Outcome: outcome}
	if module == nil {
		return response, err
	}
	if result.Options.Inject == "" { // The passes may leave a loop nothing that has a line.
		module = result.Stages[0].Module
	}
	line, stepsSince, output := 0, 0, &allowance{limits: job.Limits()}
	_, err = job.Run(module, Execution{
		Target: target.VM, Timeout: whereaboutsTime, Stdout: output, Stderr: output,
		OnStep: func(instr *ir.Instr) {
			stepsSince++
			if instr.Pos.Line > 0 {
				line, stepsSince = int(instr.Pos.Line), 0
			}
		},
	})
	limit, stopped := errors.AsType[*LimitError](err)
	const longAgo = 1000 // The program has left that line for code that has none.
	if !stopped || line == 0 || stepsSince > longAgo {
		return response, nil
	}
	response.Line, response.Note = line, fmt.Sprintf("line %d", line)
	if limit.Limit == LimitRunTime {
		response.Note = fmt.Sprintf("run again on the VM, it is at line %d after %v", line, whereaboutsTime)
	}
	return response, nil
}

// allowance drops output, and fails when there has been more than the limit allows.
type allowance struct {
	limits  Limits
	written int
}

func (a *allowance) Write(text []byte) (int, error) {
	a.written += len(text)
	if !a.limits.Output.Allows(a.written) {
		return 0, a.limits.Exceeded(LimitOutput)
	}
	return len(text), nil
}
