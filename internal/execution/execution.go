// Package execution describes one run of a program: its settings, and how it ended. An operation
// fills in a [Config], and the host and the engine read that same value.
package execution

import (
	"context"
	"io"
	"os/exec"
	"time"

	"unwind/compiler/image"
	"unwind/compiler/ir"
	"unwind/compiler/vm"
	"unwind/internal/probe"
)

// Config says how to run a program. The exception strategy is the module's own.
type Config struct {
	Target         string
	GCStress       bool
	RealClock      bool
	Stdout, Stderr io.Writer // get output as it is made; nil discards

	// Timeout, if set, ends a run at its time limit and leaves the host alive. Wasm ignores it,
	// unless it is Stoppable.
	Timeout time.Duration

	// OnStep and OnOverflow watch a run on the VM, as in vm.Observer.
	OnStep     func(*ir.Instr)
	OnOverflow func()

	// TraceSteps, if set, has the VM record each step, and stop after this many.
	TraceSteps int

	// Probe, if set, links a probe into a native program. Stdout then gets the probe's records.
	Probe probe.Mode
	// Records, if set, gets what a program that is not Unwind's writes to abi.ReasonDescriptor.
	Records io.Writer
	// Repeats is how many more times to run a native executable once it is built, while it is quick.
	Repeats int

	// An operation leaves the rest to its host, which knows the limits and the machine.

	Opt         int
	MemoryLimit int64 // bytes of heap; 0 means image.DefaultMemoryLimit

	// Started, if set, is called just before the program's first instruction.
	Started func()

	// Command, if set, makes the command that runs a native executable, so that it can confine
	// it. The emulator is "" on the host's own architecture.
	Command func(ctx context.Context, emulator, executable string) (*exec.Cmd, error)

	// Jail, if set, confines LLVM's tools when the module has a user's pipeline or flags for them.
	Jail interface {
		Run(cmd *exec.Cmd, programs, readable []string) error
	}

	// Stoppable makes Wasm stop when its context or Timeout ends, at the cost of a load and a branch
	// in each of the program's loops and functions. A self-contained module still runs on.
	Stoppable bool

	// SelfContained makes the Wasm engine run the module that backend.Build gives, which is
	// slower than running the program's own code against a runtime that is already compiled.
	SelfContained bool
}

// Settings returns the part of the configuration that the runtime reads from the program's data.
func (c Config) Settings() image.Settings {
	return image.Settings{GCStress: c.GCStress, RealClock: c.RealClock, MemoryLimit: c.MemoryLimit, Supervised: true}
}

// Exit is how a run ended.
type Exit struct {
	Status int
	// Reason is set if the runtime ended the run, at a missing built-in or at the memory limit. It
	// does not come from standard error, where a program could write the same words.
	Reason           string
	Signal           string    // what ended a program in LLVM IR, C or C++ that did not exit
	ReadVirtualClock bool      // so any time that the program printed is not a measurement
	Trace            *vm.Trace // if Config.TraceSteps asked for one

	// With a probe, the executable that ran, since the records hold its addresses. With the probe
	// for throws, also the assembly of the program's own functions in it.
	Executable, Assembly []byte
	CodeSize             int // the bytes of machine code in those functions
}
