// Package confine starts native executables that nobody trusts.
//
// A confined program can compute, map memory, write to the standard output and error that it was
// given, and exit. It has no files, network or environment, and cannot start or signal processes.
// The restrictions are Landlock and seccomp, which need no privileges and no namespaces, so they
// also hold in an ordinary container.
//
// Go cannot run code between fork and exec, so the running binary starts a copy of itself, which
// restricts itself and then executes the program. Every binary that uses this package must
// therefore call [Main] first.
package confine

import (
	"context"
	"os"
	"os/exec"
)

const (
	launcherArgument = "__confine"

	// LaunchFailed is the exit status when the restrictions could not be applied.
	// The program has not run, and standard error says why. A program can exit so too:
	// use [Start] to tell the two apart.
	LaunchFailed = 69

	// LargestToolFile bounds each file that [Tools] lets a tool write. A few bytes of assembly can ask for an
	// object file of any size.
	LargestToolFile = 256 << 20
)

// Tools confines LLVM's tools. It is a toolchain.Jail.
type Tools struct{}

// Main turns the process into the launcher if it was started as one, and otherwise returns.
func Main() {
	if len(os.Args) < 4 || os.Args[1] != launcherArgument {
		return
	}
	report := openReport()
	err := launch(os.Args[2], os.Args[3], os.Args[4:], report.ready)
	report.fail(err)
	os.Exit(LaunchFailed)
}

// Command returns a command that runs a static executable under confinement.
// The emulator is the path of qemu-user, or empty to run on the host's own processor.
// The caller remains responsible for wall-clock time and resident memory.
func Command(ctx context.Context, emulator, executable string) (*exec.Cmd, error) {
	if err := Available(); err != nil {
		return nil, err
	}
	args := []string{launcherArgument, emulator, executable}
	if emulator != "" {
		libraries, err := librariesOf(emulator)
		if err != nil {
			return nil, err
		}
		args = append(args, libraries...)
	}
	cmd := Self(ctx, args...)
	cmd.Env = []string{}
	return cmd, nil
}
