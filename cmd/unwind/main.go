// Command unwind is the compiler playground's one binary: the server, its workers, and the
// command line.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"unwind/sandbox"
)

// version is set by the Makefile.
var version = "development"

func main() {
	sandbox.Main()
	// Workers must be stopped and their files removed, so these signals do not end the process.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop) // A second signal does.
	os.Exit(execute(ctx))
}

// newRoot returns the command tree.
//
// To add a command, write a file like build.go and list its constructor here. programCommand gives
// it the FILE argument, the compiler's flags, the limits and a pool of workers.
func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "unwind",
		Short: "A compiler playground: TypeScript, pass by pass, to Wasm, x86-64 and AArch64",
		Example: `  unwind serve
  unwind run program.ts --target x86-64 --eh table
  unwind ir program.ts --after finally`,
		Version:       version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(
		serveCommand(),
		runnerCommand(),
		runCommand(),
		irCommand(),
		buildCommand(),
		unwindingCommand(),
		costCommand(),
		checkCommand(),
		reduceCommand(),
		gradeCommand(),
		exportCommand(),
		passesCommand(),
		doctorCommand(),
		warmCommand(),
		openAPICommand(),
	)
	return root
}

// exitStatus ends a command that has already said all there is to say.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

// The statuses with which a shell reports these signals.
const (
	exitInterrupted = 128 + int(syscall.SIGINT)
	exitBrokenPipe  = 128 + int(syscall.SIGPIPE)
)

// execute runs the command line, reports any error, and returns the exit status.
func execute(ctx context.Context) int {
	root, started := newRoot(), false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		started = err == nil
		return err
	}
	cmd, err := root.ExecuteContextC(ctx)
	if status, ok := errors.AsType[exitStatus](err); ok || err == nil {
		return int(status)
	}
	switch {
	case ctx.Err() != nil:
		return exitInterrupted
	case errors.Is(err, syscall.EPIPE):
		return exitBrokenPipe
	}
	fmt.Fprintln(os.Stderr, "unwind:", err)
	if !started {
		fmt.Fprintf(os.Stderr, "Run '%s --help' for usage.\n", cmd.CommandPath())
		return sandbox.ExitUsage
	}
	return statusFor(err)
}

func statusFor(err error) int {
	switch {
	case errors.As(err, new(*sandbox.RequestError)):
		return sandbox.ExitUsage
	case errors.As(err, new(*sandbox.UnavailableError)):
		return sandbox.ExitUnavailable
	case errors.As(err, new(*sandbox.LimitError)):
		return sandbox.ExitLimit
	}
	return sandbox.ExitInternal
}
