// Package engine runs a compiled program on one of the four engines: the VM, Wasm in wazero, or a
// static executable for x86-64 or AArch64.
package engine

import (
	"cmp"
	"context"
	"io"
	"syscall"
	"time"

	"unwind/compiler/backend"
	"unwind/compiler/ir"
	"unwind/compiler/toolchain"
	"unwind/compiler/vm"
	"unwind/internal/execution"
	"unwind/internal/probe"
	"unwind/internal/target"
)

// The engines.
const (
	VM   = target.VM
	Wasm = target.Wasm
	X86  = target.X86
	ARM  = target.ARM
)

// Targets returns the names of the engines.
func Targets() []string { return target.All() }

// Config says how to run a program.
type Config = execution.Config

// Crash is a Wasm trap, or the death of a native program by a signal.
type Crash struct {
	Target string
	Reason string

	signal syscall.Signal // 0 for a trap
}

func (c *Crash) Error() string { return "the program crashed on " + c.Target + ": " + c.Reason }

// Available returns nil if the engine can run here, and otherwise says why not.
func Available(target string) error {
	if target == VM {
		return nil
	}
	return toolchain.Find().CanRun(target)
}

// Warm builds or loads the runtime that an engine needs for a strategy. It is nearly free when
// that has been done.
func Warm(ctx context.Context, target, eh string) error {
	if err := Available(target); err != nil {
		return err
	}
	var err error
	switch eh = cmp.Or(eh, ir.EHCheck); target {
	case VM:
		_, err = backend.VMRuntime(ctx)
	case Wasm:
		_, err = compiledRuntime(ctx, eh)
	default:
		err = backend.Warm(ctx, target, eh)
	}
	return err
}

// Prepare does the part of Warm that can take long. A run on Wasm does the rest while llc is at work.
func Prepare(ctx context.Context, target, eh string) error {
	if target != Wasm || Available(target) != nil {
		return Warm(ctx, target, eh)
	}
	_, err := fetchedRuntime(ctx, cmp.Or(eh, ir.EHCheck))
	return err
}

// Run is Execute for a caller that wants only the exit status.
func Run(ctx context.Context, m *ir.Module, c Config) (int, error) {
	exit, err := Execute(ctx, m, c)
	return exit.Status, err
}

// Execute runs a program. The VM takes a module of any stage, and the other engines the last.
//
// When the context ends, the VM and native programs stop with its cause, and at the timeout with
// context.DeadlineExceeded. So does Wasm if it is Stoppable; otherwise, kill the process.
func Execute(ctx context.Context, m *ir.Module, c Config) (execution.Exit, error) {
	return supervised(ctx, c, func(ctx context.Context, r *run) (err error) {
		switch c.Target {
		case VM:
			r.exit, err = r.onVM(ctx, m)
			return err
		case Wasm:
			r.exit.Status, err = r.onWasm(ctx, m)
		default:
			r.exit.Status, err = r.native(ctx, m)
		}
		r.reason.Report(&r.exit, r.Stderr)
		return err
	})
}

// supervised gives a run its timeout, and its error the cause of a stop.
func supervised(ctx context.Context, c Config, do func(context.Context, *run) error) (execution.Exit, error) {
	if err := Available(c.Target); err != nil {
		return execution.Exit{}, err
	}
	c.Stdout, c.Stderr = cmp.Or(c.Stdout, io.Discard), cmp.Or(c.Stderr, io.Discard)
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	r := &run{Config: c, stop: stop}
	defer r.disarm()

	err := do(ctx, r)
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return r.exit, err
}

// run is one run on its way.
type run struct {
	Config
	stop   context.CancelCauseFunc
	timer  *time.Timer
	exit   execution.Exit
	reason execution.Reasons
}

// started marks the program's first instruction. The timeout counts from here, so that it leaves
// out the time that the tools took.
func (r *run) started() {
	if r.Started != nil {
		r.Started()
	}
	if r.Timeout > 0 {
		r.timer = time.AfterFunc(r.Timeout, func() { r.stop(context.DeadlineExceeded) })
	}
}

func (r *run) disarm() {
	if r.timer != nil {
		r.timer.Stop()
	}
}

func (r *run) onVM(ctx context.Context, m *ir.Module) (execution.Exit, error) {
	rt, err := backend.VMRuntime(ctx)
	if err != nil {
		return execution.Exit{}, err
	}
	c := r.Config
	c.Started = r.started
	return c.OnVM(ctx, rt, m)
}

func (r *run) backendOptions() backend.Options {
	return backend.Options{Target: r.Target, Opt: r.Opt, Settings: r.Settings(), Probe: r.Probe, NoLines: r.Probe != probe.Throws, Jail: r.Jail}
}

// Trace runs a module of any stage on the VM for at most so many steps, and records each.
func Trace(ctx context.Context, m *ir.Module, maxSteps int) (*vm.Trace, error) {
	rt, err := backend.VMRuntime(ctx)
	if err != nil {
		return nil, err
	}
	return rt.Trace(ctx, m, maxSteps)
}
