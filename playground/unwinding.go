package playground

import (
	"cmp"
	"runtime"
	"slices"

	"unwind/compiler/ir"
	"unwind/internal/probe"
	"unwind/internal/replay"
	"unwind/internal/target"
)

// ownTarget returns the native target that this processor runs without an emulator, or nothing.
func ownTarget() string {
	return map[string]string{"amd64": target.X86, "arm64": target.ARM}[runtime.GOARCH]
}

// nativeTarget returns the target that was asked for, or else the one that needs no emulator.
func nativeTarget(asked string) string { return cmp.Or(asked, ownTarget(), target.X86) }

// UnwindingRequest asks what happens at each throw of a real, native run. The strategy is table
// unless the options name another.
type UnwindingRequest struct {
	Program
	Target  string `json:"target,omitempty" enum:"@native" doc:"The default is the host's own."`
	Runtime bool   `json:"runtime,omitempty" doc:"Also give the steps for the runtime's frames."`
}

// Validate implements Request.
func (r UnwindingRequest) Validate() error {
	return cmp.Or(r.Program.Validate(), checkChoice("target", r.Target, target.Native()))
}

// UnwindingResponse holds the recording. After a limit or a refusal, it has the throws until then.
type UnwindingResponse struct {
	Outcome
	Target string `json:"target"`
	replay.Unwinding
}

// Unwinding runs a program with a probe around the real unwinder, and tells what it saw. The
// program's own output is discarded.
func Unwinding(job *Job, request UnwindingRequest) (UnwindingResponse, error) {
	request.Options.EH = cmp.Or(request.Options.EH, ir.EHTable)
	result, outcome := job.Compile(request.Program)
	response := UnwindingResponse{Outcome: outcome, Target: nativeTarget(request.Target)}
	module := result.Module()
	if module == nil {
		return response, nil
	}
	job.Checkpoint(response)
	var recording probe.Recording
	exit, err := job.Run(module, Execution{Target: response.Target, Probe: probe.Throws, Stdout: &recording})
	if err != nil {
		return response, err
	}
	response.Settle(exit)
	response.Unwinding, err = replay.Of(replay.Run{
		Module: module, Target: response.Target, Executable: exit.Executable, Assembly: exit.Assembly, Records: recording.Records(),
	})
	if !request.Runtime {
		response.Steps = slices.DeleteFunc(response.Steps, func(step replay.UnwindStep) bool { return step.Runtime })
	}
	return response, err
}
