// Package backend takes fully lowered IR the rest of the way: to LLVM IR, assembly, a WASI command
// or a static executable. It builds the runtime once for each target and strategy, and keeps it in
// a cache on disk.
package backend

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"

	"unwind/compiler/image"
	"unwind/compiler/ir"
	"unwind/compiler/llvm"
	"unwind/compiler/toolchain"
	"unwind/internal/llvmopts"
	"unwind/internal/llvmtext"
	"unwind/internal/probe"
)

// Options are the choices that the passes have not already made. The strategy is the module's.
type Options struct {
	Target   string
	Opt      int            // from 0 to 3. The other choices for LLVM's tools are the module's.
	NoLines  bool           // leave out source positions, which only readers need
	Settings image.Settings // what the runtime is told about the run
	Readable bool           // respell LLVM IR for people, as llvm.Readable does
	Probe    probe.Mode     // on a native target, what to link in to watch the run
	Jail     toolchain.Jail // for the tools, if the module has a user's pipeline or flags for them

	// Deprecated: Set Settings.GCStress.
	GCStress bool
	// Deprecated: Set Settings.MemoryLimit.
	MemoryLimit int64
}

func (o Options) settings() image.Settings {
	settings := o.Settings
	settings.GCStress = settings.GCStress || o.GCStress
	settings.MemoryLimit = cmp.Or(settings.MemoryLimit, o.MemoryLimit)
	return settings
}

// Artifact is a file, and the commands that made it from program.ll.
type Artifact struct {
	Name     string
	Data     []byte
	Commands []string
	CodeSize int // from Build: the bytes of machine code in the program's own functions
}

// unit is a program on its way through LLVM.
type unit struct {
	machine
	opt      int
	choices  llvmopts.Choices
	jail     toolchain.Jail
	probe    probe.Mode
	readable bool
	text     []byte
	image    *image.Image

	skipsLoopRepair bool
	isGigantic      bool
}

// longText is the length of LLVM IR from which the compiler's garbage is given back before the tools
// start, as the two share one limit on memory.
const longText = 4 << 20

func newUnit(ctx context.Context, m *ir.Module, o Options, omitData bool) (*unit, error) {
	if err := toolchain.CheckTarget(o.Target); err != nil {
		return nil, err
	}
	tools, err := toolchain.Find().Choose(m.Options.LLVM)
	if err != nil {
		return nil, err
	}
	u := &unit{
		machine: machine{variant{o.Target, cmp.Or(m.Options.EH, ir.EHCheck)}, tools},
		opt:     o.Opt, choices: m.Options.Choices, probe: o.Probe, readable: o.Readable,
	}
	if u.choices.Passes != "" || u.choices.LLCFlags != "" {
		u.jail = o.Jail
	}
	face, err := u.runtimeInterface(ctx)
	if err != nil {
		return nil, err
	}
	if u.image, err = image.New(m, face.Library.NumCodes, o.settings()); err != nil {
		return nil, err
	}
	text, err := llvm.Program(m, u.image, face.Library, llvm.Options{
		Target: o.Target, Optimized: o.Opt > 0, Lines: !o.NoLines, OmitData: omitData, Probe: o.Probe,
		RealClock: o.Settings.RealClock, Spare: u.choices.Passes == "",
	})
	u.text = []byte(text + llvmtext.StrategyNote(u.eh))
	u.skipsLoopRepair = err == nil && o.Target == toolchain.Wasm && maySkipLoopRepair(m)
	u.isGigantic = hasGiganticFunction(m)
	if len(text) > longText {
		debug.FreeOSMemory()
	}
	return u, err
}

// LLVM returns the program's LLVM IR as Unwind emits it. It needs no tools.
func LLVM(ctx context.Context, m *ir.Module, o Options) (*Artifact, error) {
	u, err := newUnit(ctx, m, o, false)
	if err != nil {
		return nil, err
	}
	return &Artifact{Name: "program.ll", Data: u.shown(u.text)}, nil
}

// shown returns LLVM IR as the caller asked for it.
func (u *unit) shown(text []byte) []byte {
	if !u.readable {
		return text
	}
	return []byte(llvm.Readable(string(text), u.image))
}

// produce emits a program, has tools turn it into the named file, and returns that.
func produce(ctx context.Context, m *ir.Module, o Options, name string, run func(*unit, *toolchain.Job) error) (*Artifact, error) {
	tools := toolchain.Find()
	if err := tools.CanBuild(o.Target); err != nil {
		return nil, err
	}
	u, err := newUnit(ctx, m, o, false)
	if err != nil {
		return nil, err
	}
	job, err := tools.NewJob()
	if err != nil {
		return nil, err
	}
	defer job.Close()
	job.Jail = u.jail
	if err := run(u, job); err != nil {
		return nil, err
	}
	data, err := job.Read(name)
	return &Artifact{Name: name, Data: data, Commands: job.Commands}, err
}

// OptimizedLLVM returns the LLVM IR that llc is given: after opt if that runs, and otherwise as emitted.
func OptimizedLLVM(ctx context.Context, m *ir.Module, o Options) (*Artifact, error) {
	if m.Options.OptFlag(o.Opt) == "" {
		return LLVM(ctx, m, o)
	}
	const name = "program.opt.ll"
	return produce(ctx, m, o, name, func(u *unit, job *toolchain.Job) error {
		if _, err := u.optimize(ctx, job, "-S", "-o", name); err != nil {
			return err
		}
		text, err := job.Read(name)
		if err != nil {
			return err
		}
		return job.Write(name, u.shown(text))
	})
}

func (u *unit) optimize(ctx context.Context, job *toolchain.Job, args ...string) ([]byte, error) {
	if err := job.Write("program.ll", u.text); err != nil {
		return nil, err
	}
	return job.RunOf(ctx, u.tools, toolchain.Opt, append(append(u.recipe().opt, "program.ll"), args...)...)
}

// Assembly returns the program's assembly, without the runtime's.
func Assembly(ctx context.Context, m *ir.Module, o Options) (*Artifact, error) {
	return produce(ctx, m, o, "program.s", func(u *unit, job *toolchain.Job) error {
		return u.recipe().compile(ctx, job, "program", u.text, assemblyFile)
	})
}

// Build returns a file that runs outside Unwind: a WASI command, or a static executable for Linux.
// The same module and options always give the same bytes.
func Build(ctx context.Context, m *ir.Module, o Options) (*Artifact, error) {
	name, size := "program-"+o.Target, 0
	if o.Target == toolchain.Wasm {
		name = "program.wasm"
	}
	artifact, err := produce(ctx, m, o, name, func(u *unit, job *toolchain.Job) error {
		objects, err := u.objects(ctx)
		if err != nil {
			return err
		}
		if err := objects.writeTo(job); err != nil {
			return err
		}
		if err := u.recipe().compile(ctx, job, "program", u.text, objectFile); err != nil {
			return err
		}
		object, err := job.Read("program.o")
		if err != nil {
			return err
		}
		if size = CodeSize(object); u.target != toolchain.Wasm {
			return u.linkNative(ctx, job, name)
		}
		if data := wasmSectionSize(object, wasmData) + wasmSectionSize(objects.Runtime, wasmData); data > wasmDataRoom {
			return &image.LimitError{Reason: fmt.Sprintf("a Wasm file has room for %d bytes of source and constants, and it needs %d", wasmDataRoom, data)}
		}
		return linkWasm(ctx, job, name, "program.o")
	})
	if err != nil {
		return nil, err
	}
	artifact.CodeSize = size
	return artifact, nil
}
