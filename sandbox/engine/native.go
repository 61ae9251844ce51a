package engine

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"syscall"

	"unwind/compiler/backend"
	"unwind/compiler/ir"
	"unwind/compiler/toolchain"
)

func runNative(ctx context.Context, m *ir.Module, c Config) (int, error) {
	executable, err := backend.Build(ctx, m, c.backendOptions())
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
	if c.Command == nil {
		c.Command = unconfined
	}
	cmd, err := c.Command(ctx, tools.Emulator(c.Target), path)
	if err != nil {
		return 0, err
	}
	cmd.Stdout, cmd.Stderr = c.Stdout, c.Stderr
	c.Started()
	err = cmd.Run()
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
	return 0, &Crash{c.Target, exit.String()}
}

func unconfined(ctx context.Context, emulator, executable string) (*exec.Cmd, error) {
	if emulator != "" {
		return exec.CommandContext(ctx, emulator, executable), nil
	}
	return exec.CommandContext(ctx, executable), nil
}
