package sandbox

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"strings"
)

// RunRequest asks for a program to be run.
type RunRequest struct {
	Program
	Target   string `json:"target,omitempty" enum:"vm,wasm,x86-64,aarch64" doc:"The default is wasm, or vm on a host without LLVM."`
	After    string `json:"after,omitempty" doc:"Run the IR as it stands after this pass, on the VM."`
	GCStress bool   `json:"gcStress,omitempty" doc:"Collect garbage at every allocation."`
}

// Validate implements Request.
func (r RunRequest) Validate() error {
	if r.After != "" && cmp.Or(r.Target, TargetVM) != TargetVM {
		return errors.New("only the vm target can run the IR after a chosen pass")
	}
	return cmp.Or(r.Program.Validate(), CheckTarget(r.Target), checkChoice("after", r.After, PassNames()))
}

// RunResponse is a program's fate and its output so far.
type RunResponse struct {
	Outcome
	Target   string `json:"target"`
	Stdout   string `json:"stdout"`
	Stderr   string `json:"stderr"`
	ExitCode int    `json:"exitCode" doc:"As the command line would exit: the program's own status, or 65, 70 or 124."`
}

// Run compiles and runs a program. Its output goes to the streams; see [RunCaptured].
var Run = Define("run", func(job *Job, request RunRequest) (RunResponse, error) {
	result, outcome := job.Compile(request.Program)
	module, err := moduleAfter(result, request.After, &outcome)
	response := RunResponse{Outcome: outcome}
	if module == nil {
		return response, err
	}
	job.Checkpoint(response)
	stderr := &lastLineWriter{w: job.Stderr()}
	response.ExitCode, err = job.Execute(module, Execution{
		Target: request.Target, GCStress: request.GCStress, Stdout: job.Stdout(), Stderr: stderr,
	})
	if err == nil {
		response.settle(stderr.lastLine())
	}
	return response, err
})

// settle tells the program's own exit from the runtime's, which ends a run that meets a missing
// built-in or its memory limit after a last line that says so.
func (r *RunResponse) settle(lastLine string) {
	r.Status = StatusExited
	message, byRuntime := strings.CutPrefix(lastLine, messagePrefix)
	switch {
	case byRuntime && r.ExitCode == ExitRefused:
		r.Status, r.Message = StatusRefused, message
	case byRuntime && r.ExitCode == ExitLimit:
		r.Status, r.Message, r.Limit = StatusLimit, message, LimitMemory
	}
}

// messagePrefix starts a line of standard error that is Unwind's and not the program's.
const messagePrefix = "unwind: "

// RunStreamed runs a program as the command line does. The output goes to the streams, and
// standard error ends with the reason if the program did not end by itself.
func RunStreamed(ctx context.Context, pool *Pool, request RunRequest, streams Streams) (RunResponse, error) {
	if request.Target == "" {
		request.Target = pool.DefaultTarget()
		if request.After != "" {
			request.Target = TargetVM
		}
	}
	response, err := Run.Stream(ctx, pool, request, streams)
	if err != nil {
		return response, err
	}
	response.Target = request.Target
	if runtimeSaidWhy := response.ExitCode != 0; !runtimeSaidWhy {
		response.ExitCode = response.ExitStatus()
		if streams.Stderr != nil {
			response.Explain(streams.Stderr)
		}
	}
	return response, nil
}

// RunCaptured runs a program, and returns its output in the response.
func RunCaptured(ctx context.Context, pool *Pool, request RunRequest) (RunResponse, error) {
	var stdout, stderr, notes bytes.Buffer
	response, err := RunStreamed(ctx, pool, request, Streams{&stdout, &stderr, &notes})
	response.Stdout, response.Stderr = stdout.String(), stderr.String()
	if response.hasErrors() {
		response.Stderr = notes.String()
	}
	return response, err
}

// lastLineWriter passes text on, and remembers how it ends.
type lastLineWriter struct {
	w    io.Writer
	tail []byte
}

func (l *lastLineWriter) Write(text []byte) (int, error) {
	const kept = 1 << 10
	l.tail = append(l.tail, text[max(0, len(text)-kept):]...)
	l.tail = l.tail[max(0, len(l.tail)-kept):]
	return l.w.Write(text)
}

func (l *lastLineWriter) lastLine() string {
	text := bytes.TrimSuffix(l.tail, []byte("\n"))
	return string(text[bytes.LastIndexByte(text, '\n')+1:])
}
