package engine

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"

	"unwind/compiler/backend"
	"unwind/compiler/ir"
	"unwind/compiler/toolchain"
	"unwind/internal/execution"
	"unwind/internal/probe"
	"unwind/sandbox/confine"
)

func (r *run) native(ctx context.Context, m *ir.Module) (int, error) {
	executable, err := backend.Build(ctx, m, r.backendOptions())
	if err != nil {
		return 0, err
	}
	if err := r.keepForProbe(ctx, m, executable); err != nil {
		return 0, err
	}
	return r.nativeFile(ctx, executable)
}

func (r *run) nativeFile(ctx context.Context, executable *backend.Artifact) (int, error) {
	job, err := toolchain.Find().NewJob()
	if err != nil {
		return 0, err
	}
	defer job.Close()
	if err := job.WriteExecutable(executable.Name, executable.Data); err != nil {
		return 0, err
	}
	if r.Command == nil {
		r.Command = unconfined
	}
	r.started()
	began := time.Now()
	for done := 0; ; done++ {
		status, err := r.launch(ctx, job.Path(executable.Name))
		if err != nil || done >= r.Repeats || time.Since(began) > repeatBudget {
			return status, err
		}
		r.reason = execution.Reasons{}
	}
}

// repeatBudget is the time after which an executable is not run again.
const repeatBudget = 1500 * time.Millisecond

// keepForProbe notes what the reader of a probe's records will need.
func (r *run) keepForProbe(ctx context.Context, m *ir.Module, executable *backend.Artifact) error {
	if r.Probe != "" {
		r.exit.Executable, r.exit.CodeSize = executable.Data, executable.CodeSize
	}
	if r.Probe != probe.Throws {
		return nil
	}
	assembly, err := backend.Assembly(ctx, m, r.backendOptions())
	if err == nil {
		r.exit.Assembly = assembly.Data
	}
	return err
}

func (r *run) launch(ctx context.Context, path string) (int, error) {
	cmd, err := r.Command(ctx, toolchain.Find().Emulator(r.Target), path)
	if err != nil {
		return 0, r.launchFailed(ctx, err)
	}
	cmd.Stdout, cmd.Stderr = r.Stdout, r.Stderr
	heard, err := r.listenForReason(cmd)
	if err != nil {
		return 0, err
	}
	if err := confine.Start(cmd); err != nil {
		heard()
		return 0, r.launchFailed(ctx, err)
	}
	err = cmd.Wait()
	heard()
	if ctx.Err() != nil {
		return 0, ctx.Err()
	}
	exit, failed := errors.AsType[*exec.ExitError](err)
	switch {
	case !failed:
		return 0, err
	case exit.Exited():
		return exit.ExitCode(), nil
	}
	status, _ := exit.Sys().(syscall.WaitStatus)
	return 0, &Crash{r.Target, exit.String(), status.Signal()}
}

// listenForReason gives a command a pipe as abi.ReasonDescriptor. Once the command has ended, heard
// waits until all that it wrote there has been read.
func (r *run) listenForReason(cmd *exec.Cmd) (heard func(), err error) {
	ours, theirs, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	cmd.ExtraFiles = []*os.File{theirs} // The first of these follows standard error.
	var reading sync.WaitGroup
	reading.Go(func() {
		defer ours.Close()
		_, _ = io.Copy(cmp.Or[io.Writer](r.Records, &r.reason), ours) // Neither end can fail.
	})
	return func() {
		theirs.Close()
		reading.Wait()
	}, nil
}

// launchFailed blames the host, since the program has not run.
func (r *run) launchFailed(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return &toolchain.UnavailableError{Reason: "the " + r.Target + " program could not be started: " + err.Error()}
}

func unconfined(ctx context.Context, emulator, executable string) (*exec.Cmd, error) {
	if emulator != "" {
		return exec.CommandContext(ctx, emulator, executable), nil
	}
	return exec.CommandContext(ctx, executable), nil
}
