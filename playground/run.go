package playground

import (
	"cmp"
	"errors"
	"io"

	"unwind/compiler"
	"unwind/internal/target"
)

// RunRequest asks for a program to be run.
type RunRequest struct {
	Program
	Target   string `json:"target,omitempty" enum:"@engines" doc:"The default is wasm, or vm on a host without LLVM."`
	After    string `json:"after,omitempty" doc:"Run the IR as it stands after this pass, on the VM."`
	GCStress bool   `json:"gcStress,omitempty" doc:"Collect garbage at every allocation."`
	Clock    string `json:"clock,omitempty" enum:"virtual,real" doc:"The default is virtual, which makes every run the same. Timers do not wait under either."`
}

// The clocks that a program can read.
const (
	ClockVirtual = "virtual"
	ClockReal    = "real"
)

// Clocks returns the values of RunRequest.Clock.
func Clocks() []string { return []string{ClockVirtual, ClockReal} }

// Varies reports whether the same request may give another response.
func (r RunRequest) Varies() bool { return r.Clock == ClockReal || r.Language() != "" }

// Validate implements Request.
func (r RunRequest) Validate() error {
	if r.After != "" && cmp.Or(r.Target, target.VM) != target.VM {
		return errors.New("only the vm target can run the IR after a chosen pass")
	}
	return cmp.Or(r.Program.Validate(), CheckTarget(r.Target), checkChoice("after", r.After, compiler.StageNames()),
		checkChoice("clock", r.Clock, Clocks()))
}

// RunResponse is a program's fate and its output so far.
type RunResponse struct {
	Outcome
	Target   string `json:"target" enum:"@engines"`
	Stdout   string `json:"stdout"`
	Stderr   string `json:"stderr"`
	Line     int    `json:"line,omitempty" doc:"Where a run that hit the limit on time or on output was, as the message says."`
	ExitCode int    `json:"exitCode" doc:"As the command line would exit: the program's own status, or 65, 70 or 124."`

	Execution string `json:"execution,omitempty" enum:"native,emulated" doc:"For x86-64 and aarch64: whether a real processor or qemu ran it."`
	Runner    string `json:"runner,omitempty" doc:"The runner that did the job, on a server that has runners."`

	Signal string `json:"signal,omitempty" doc:"For LLVM IR, C and C++: the signal or the trap that ended the program. exitCode is then as a shell would give it."`

	VirtualClock bool `json:"virtualClock,omitempty" doc:"The program read the virtual clock, so a time in its output is not a measurement."`
}

// Run compiles and runs a program. Its output goes to the streams.
func Run(job *Job, request RunRequest) (RunResponse, error) {
	result, outcome := job.Compile(request.reaching(request.After))
	module, err := moduleAfter(result, request.After, &outcome)
	job.noteLevel(result, request.After)
	response := RunResponse{Outcome: outcome}
	if module == nil {
		return response, err
	}
	job.Checkpoint(response)
	exit, err := job.Run(module, Execution{
		Target: request.Target, GCStress: request.GCStress, RealClock: request.Clock == ClockReal,
		Stdout: job.Stdout(), Stderr: job.Stderr(),
	})
	if err == nil {
		response.ExitCode, response.VirtualClock = exit.Status, exit.ReadVirtualClock
		response.Settle(exit)
	}
	return response, err
}

// Conclude completes the response to a request as the command line would end. A job that reaches a
// limit is killed, so this is done outside it. If the program did not end by itself, the reason goes
// to stderr, with the line that whereabouts finds in a job of its own.
func (r *RunResponse) Conclude(request RunRequest, stderr io.Writer, whereabouts func() (WhereaboutsResponse, error)) {
	r.Target = request.Target
	if r.Limit == LimitRunTime || r.Limit == LimitOutput {
		// The limit stands whether or not its line can be found.
		if where, err := whereabouts(); err == nil && where.Line > 0 {
			r.Line = where.Line
			r.Message += " (" + where.Note + ")"
		}
	}
	if runtimeSaidWhy := r.ExitCode != 0; !runtimeSaidWhy {
		r.ExitCode = r.ExitStatus()
		r.Explain(cmp.Or(stderr, io.Discard))
	}
}

// Capture puts what a job wrote into its response. For a refused program, that is the diagnostics.
func (r *RunResponse) Capture(stdout, stderr, notes string) {
	r.Stdout, r.Stderr = stdout, stderr
	if r.HasErrors() {
		r.Stderr = notes
	}
}

// Settle tells the program's own exit from one that the runtime made for it.
func (o *Outcome) Settle(exit Exit) {
	switch {
	case exit.Reason == "":
		o.Status = StatusExited
	case exit.Status == ExitLimit:
		o.Status, o.Message, o.Limit = StatusLimit, exit.Reason, LimitMemory
	default:
		o.Status, o.Message = StatusRefused, exit.Reason
	}
}
