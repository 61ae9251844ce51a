package engine

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"sync"
	"syscall"

	"unwind/compiler/backend"
	"unwind/compiler/ir"
	"unwind/compiler/toolchain"
)

func (r *run) native(ctx context.Context, m *ir.Module) (int, error) {
	executable, err := backend.Build(ctx, m, r.backendOptions())
	if err != nil {
		return 0, err
	}
	tools := toolchain.Find()
	job, err := tools.NewJob()
	if err != nil {
		return 0, err
	}
	defer job.Close()
	path := job.Path(executable.Name)
	// A child forked meanwhile would hold the file open for writing, and then it could not be run.
	syscall.ForkLock.RLock()
	err = os.WriteFile(path, executable.Data, 0o700)
	syscall.ForkLock.RUnlock()
	if err != nil {
		return 0, err
	}
	if r.Command == nil {
		r.Command = unconfined
	}
	cmd, err := r.Command(ctx, tools.Emulator(r.Target), path)
	if err != nil {
		return 0, err
	}
	cmd.Stdout, cmd.Stderr = r.Stdout, r.Stderr
	heard, err := r.listenForReason(cmd)
	if err != nil {
		return 0, err
	}
	r.started()
	err = cmd.Run()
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
	return 0, &Crash{r.Target, exit.String()}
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
		_, _ = io.Copy(&r.reason, ours) // Neither end can fail.
	})
	return func() {
		theirs.Close()
		reading.Wait()
	}, nil
}

func unconfined(ctx context.Context, emulator, executable string) (*exec.Cmd, error) {
	if emulator != "" {
		return exec.CommandContext(ctx, emulator, executable), nil
	}
	return exec.CommandContext(ctx, executable), nil
}
