//go:build !linux

package confine

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"syscall"
)

// Available says why this host cannot confine native programs, or returns nil if it can.
func Available() error { return errors.New("confinement needs Linux") }

// Self returns a command that starts the running binary again.
func Self(ctx context.Context, args ...string) *exec.Cmd {
	path, err := os.Executable()
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{}
	if err != nil {
		cmd.Err = err
	}
	return cmd
}

// Worker does nothing on this system.
func Worker(_, _ []string) error { return nil }

// Run fails on this system.
func (Tools) Run(*exec.Cmd, []string, []string) error { return Available() }

func launch(string, string, []string, func()) error { return Available() }

func librariesOf(string) ([]string, error) { return nil, Available() }
