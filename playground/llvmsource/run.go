package llvmsource

import (
	"cmp"
	"slices"

	"unwind/compiler/ir"
	"unwind/internal/llvmtext"
	"unwind/internal/probe"
	"unwind/internal/replay"
	"unwind/internal/target"
	"unwind/playground"
)

// loadFor is load for an operation that needs the very target that it asks for. It also gives the plan.
func loadFor(job *playground.Job, program playground.Program, engine string) (*unit, plan, playground.Outcome, error) {
	u, outcome, err := load(job, program, engine)
	if u == nil {
		return nil, plan{}, outcome, err
	}
	if u.machine.Target == "" {
		return nil, plan{}, outcome, u.whyNotRunnable()
	}
	p, err := u.plan()
	if err := cmp.Or(u.insistOn(engine), err); err != nil {
		return nil, p, outcome, err
	}
	return u, p, outcome, nil
}

// Run is playground.Run for every language.
func Run(job *playground.Job, request playground.RunRequest) (playground.RunResponse, error) {
	if request.Language() == "" {
		return playground.Run(job, request)
	}
	u, p, outcome, err := loadFor(job, request.Program, request.Target)
	response := playground.RunResponse{Outcome: outcome}
	if u == nil {
		return response, err
	}
	job.Checkpoint(response)
	made, err := u.link(p, Linking{})
	if err != nil {
		return response, err
	}
	exit, err := u.start(made, playground.Execution{Stdout: job.Stdout(), Stderr: job.Stderr()})
	if err == nil {
		response.ExitCode, response.Signal, response.VirtualClock = exit.Status, exit.Signal, exit.ReadVirtualClock
		response.Settle(exit)
	}
	return response, err
}

// Build is playground.Build for every language.
func Build(job *playground.Job, request playground.BuildRequest) (playground.BuildResponse, error) {
	file, err := Download(job, playground.DownloadRequest{BuildRequest: request})
	return playground.BuildResponse{Outcome: file.Outcome, Executable: file.Data}, err
}

// Download is playground.Download for every language.
func Download(job *playground.Job, request playground.DownloadRequest) (playground.DownloadResponse, error) {
	if request.Language() == "" {
		return playground.Download(job, request)
	}
	if request.LLVM {
		return downloadLLVM(job, request)
	}
	u, p, outcome, err := loadFor(job, request.Program, request.Target)
	response := playground.DownloadResponse{Outcome: outcome}
	if u == nil {
		return response, err
	}
	made, err := u.link(p, Linking{})
	if err == nil {
		response.Name, response.Data = made.Name, made.Data
		response.Commands = slices.Concat(u.firstCommands(), u.compileCommands(p.with(llc, "-filetype=obj"), "program.o"), made.Commands)
	}
	return response, err
}

func downloadLLVM(job *playground.Job, request playground.DownloadRequest) (playground.DownloadResponse, error) {
	u, outcome, err := load(job, request.Program, request.Target)
	response := playground.DownloadResponse{Outcome: outcome}
	if u == nil {
		return response, err
	}
	p, err := u.plan()
	if err != nil {
		return response, err
	}
	file, _, err := u.optimize(p)
	if err == nil {
		response.Name, response.Data = file.Name, []byte(file.Text)
		response.Commands = append(u.firstCommands(), u.compileCommands(plan{opt: p.opt}, "")...)
	}
	return response, err
}

// Unwinding is playground.Unwinding for every language.
func Unwinding(job *playground.Job, request playground.UnwindingRequest) (playground.UnwindingResponse, error) {
	if request.Language() == "" {
		return playground.Unwinding(job, request)
	}
	u, p, outcome, err := loadFor(job, request.Program, request.Target)
	response := playground.UnwindingResponse{Outcome: outcome, Target: cmp.Or(request.Target, DefaultTarget(request.Program))}
	switch {
	case u == nil:
		return response, err
	case u.machine.Target == target.Wasm:
		return response, playground.Refuse("this program is for Wasm, whose unwinder is hidden in its engine")
	case u.strategy == ir.EHCheck:
		return response, playground.Refuse("this LLVM IR was made with the strategy check, so no library call shows its throws")
	}
	job.Checkpoint(response)
	exit, story, err := u.mark().recordThrows(p)
	if err != nil {
		return response, err
	}
	response.Settle(exit)
	response.Unwinding = story
	if !request.Runtime {
		response.Steps = slices.DeleteFunc(response.Steps, func(step replay.UnwindStep) bool { return step.Runtime })
	}
	return response, nil
}

func (u *unit) recordThrows(p plan) (exit playground.Exit, story replay.Unwinding, err error) {
	made, err := u.link(p, Linking{Probe: true, Personalities: llvmtext.Personalities(u.printed)})
	if err != nil {
		return exit, story, err
	}
	assembly, err := u.assembly(p)
	if err != nil {
		return exit, story, err
	}
	var recording probe.Recording
	how := playground.Execution{Records: &recording}
	if u.strategy != "" {
		how = playground.Execution{Stdout: &recording}
	}
	if exit, err = u.start(made, how); err != nil {
		return exit, story, err
	}
	story, err = replay.Of(replay.Run{
		Target: u.machine.Target, Executable: made.Data, Assembly: assembly.Output, Records: recording.Records(),
		Name: u.names.short, Demangle: u.names.Demangle,
	})
	return exit, story, err
}
