// Package engine runs a compiled program on one of the four engines: the VM, Wasm in wazero, or a
// static executable for x86-64 or AArch64.
package engine

import (
	"cmp"
	"context"
	"io"
	"os/exec"

	"unwind/compiler/backend"
	"unwind/compiler/image"
	"unwind/compiler/ir"
	"unwind/compiler/toolchain"
	"unwind/compiler/vm"
)

// The engines.
const (
	VM   = "vm"
	Wasm = toolchain.Wasm
	X86  = toolchain.X86
	ARM  = toolchain.ARM
)

// Targets returns the names of the engines.
func Targets() []string { return []string{VM, Wasm, X86, ARM} }

// Config says how to run a program. The exception strategy is the module's own.
type Config struct {
	Target         string
	Opt            int
	GCStress       bool
	MemoryLimit    int64     // bytes of heap; 0 means image.DefaultMemoryLimit
	Stdout, Stderr io.Writer // get output as it is made; nil discards

	// Started, if set, is called just before the program's first instruction.
	Started func()

	// Command, if set, makes the command that runs a native executable, so that it can confine
	// it. The emulator is "" on the host's own architecture.
	Command func(ctx context.Context, emulator, executable string) (*exec.Cmd, error)

	// OnStep and OnOverflow watch a run on the VM, as in vm.Observer.
	OnStep     func(*ir.Instr)
	OnOverflow func()

	// SelfContained makes the Wasm engine run the module that backend.Build gives, which is
	// slower than running the program's own code against a runtime that is already compiled.
	SelfContained bool
}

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

// Run runs a program and returns its exit status. The VM takes a module of any stage, and the
// other engines the last. When the context ends, the VM and native programs stop with its error,
// but Wasm runs on: checking would slow wazero's loops many times over, so kill the process.
func Run(ctx context.Context, m *ir.Module, c Config) (int, error) {
	if err := Available(c.Target); err != nil {
		return 0, err
	}
	if c.Stdout == nil {
		c.Stdout = io.Discard
	}
	if c.Stderr == nil {
		c.Stderr = io.Discard
	}
	if c.Started == nil {
		c.Started = func() {}
	}
	switch c.Target {
	case VM:
		rt, err := backend.VMRuntime(ctx)
		if err != nil {
			return 0, err
		}
		return rt.Run(ctx, m, vm.Config{
			Settings: image.Settings{GCStress: c.GCStress, MemoryLimit: c.MemoryLimit},
			Observer: vm.Observer{OnStep: c.OnStep, OnOverflow: c.OnOverflow},
			Stdout:   c.Stdout, Stderr: c.Stderr, Started: c.Started,
		})
	case Wasm:
		return runWasm(ctx, m, c)
	}
	return runNative(ctx, m, c)
}

func (c Config) backendOptions() backend.Options {
	return backend.Options{Target: c.Target, Opt: c.Opt, GCStress: c.GCStress, MemoryLimit: c.MemoryLimit, NoLines: true}
}

// Trace runs a module of any stage on the VM for at most so many steps, and records each.
func Trace(ctx context.Context, m *ir.Module, maxSteps int) (*vm.Trace, error) {
	rt, err := backend.VMRuntime(ctx)
	if err != nil {
		return nil, err
	}
	return rt.Trace(ctx, m, maxSteps)
}
