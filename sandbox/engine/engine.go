// Package engine runs a compiled program on one of the four engines: the VM, Wasm in wazero, or a
// static executable for x86-64 or AArch64.
package engine

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"unwind/compiler/abi"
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

// Run is Execute for a caller that wants only the exit status.
func Run(ctx context.Context, m *ir.Module, c Config) (int, error) {
	exit, err := Execute(ctx, m, c)
	return exit.Status, err
}

// Execute runs a program. The VM takes a module of any stage, and the other engines the last.
//
// When the context ends, the VM and native programs stop with its cause, and at the timeout with
// context.DeadlineExceeded. So does Wasm if it is Stoppable; otherwise, kill the process.
func Execute(ctx context.Context, m *ir.Module, c Config) (_ execution.Exit, err error) {
	if err := Available(c.Target); err != nil {
		return execution.Exit{}, err
	}
	c.Stdout, c.Stderr = cmp.Or(c.Stdout, io.Discard), cmp.Or(c.Stderr, io.Discard)
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	r := &run{Config: c, stop: stop}
	defer r.disarm()

	switch {
	case c.TraceSteps > 0:
		r.started()
		r.exit.Trace, err = Trace(ctx, m, c.TraceSteps)
	case c.Target == VM:
		r.exit.Status, err = r.onVM(ctx, m)
	case c.Target == Wasm:
		r.exit.Status, err = r.onWasm(ctx, m)
	default:
		r.exit.Status, err = r.native(ctx, m)
	}
	if err != nil && ctx.Err() != nil {
		return r.exit, context.Cause(ctx)
	}
	r.exit.Reason = r.passOnReason()
	return r.exit, err
}

// run is one run on its way.
type run struct {
	Config
	stop   context.CancelCauseFunc
	timer  *time.Timer
	exit   execution.Exit
	reason reasonBuffer // what the runtime wrote to abi.ReasonDescriptor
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

// passOnReason returns why the runtime ended the run, if it did. The words also go to standard
// error, where a program that runs outside Unwind writes them itself.
func (r *run) passOnReason() string {
	line, noted := strings.CutPrefix(r.reason.text.String(), string(rune(abi.NoteVirtualClock)))
	r.exit.ReadVirtualClock = noted
	if line != "" {
		fmt.Fprint(r.Stderr, line)
	}
	return strings.TrimPrefix(strings.TrimSpace(line), "unwind: ")
}

// reasonBuffer keeps the start of what is written to it. Pasted IR may write without end.
type reasonBuffer struct{ text bytes.Buffer }

func (b *reasonBuffer) Write(text []byte) (int, error) {
	const capacity = 4 << 10
	b.text.Write(text[:min(len(text), capacity-b.text.Len())])
	return len(text), nil
}

func (r *run) onVM(ctx context.Context, m *ir.Module) (int, error) {
	rt, err := backend.VMRuntime(ctx)
	if err != nil {
		return 0, err
	}
	return rt.Run(ctx, m, vm.Config{
		Settings: r.Settings(), Observer: vm.Observer{OnStep: r.OnStep, OnOverflow: r.OnOverflow},
		Stdout: r.Stdout, Stderr: r.Stderr, Reasons: &r.reason, Started: r.started,
	})
}

func (r *run) backendOptions() backend.Options {
	return backend.Options{Target: r.Target, Opt: r.Opt, Settings: r.Settings(), Probe: r.Probe, NoLines: r.Probe != probe.Throws}
}

// Trace runs a module of any stage on the VM for at most so many steps, and records each.
func Trace(ctx context.Context, m *ir.Module, maxSteps int) (*vm.Trace, error) {
	rt, err := backend.VMRuntime(ctx)
	if err != nil {
		return nil, err
	}
	return rt.Trace(ctx, m, maxSteps)
}
