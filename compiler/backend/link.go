package backend

import (
	"bytes"
	"context"
	"debug/elf"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"unwind/compiler/llvm"
	"unwind/compiler/toolchain"
	"unwind/internal/probe"
)

// This file links an object file that was made from a user's LLVM IR, C or C++.

// Linking says what an object file is, and what to make of it.
type Linking struct {
	Target string
	Object []byte
	// Strategy is set if the object is from Unwind's own LLVM IR, and names the runtime that it needs.
	Strategy string
	// Main is the function that starts a program on Wasm, unless the object has a _start of its own.
	Main string
	// Probe links in a record of each throw, and of each call of the Personalities.
	Probe         bool
	Personalities []string
	// Alone gives each symbol that the object lacks an empty body, and links in nothing else. The
	// result has the object's real unwind tables, but cannot be run.
	Alone bool
	Jail  toolchain.Jail
}

// Flags returns those that opt and llc need, beside a pipeline, for Unwind's own LLVM IR.
func Flags(tools *toolchain.Toolchain, target, eh string, level int) (opt, llc []string, err error) {
	m := machine{variant{target, eh}, tools}
	return m.machineFlags(), m.llcFlags(level), m.supported()
}

// Link makes a static executable or a WASI command. Unwind's own programs get the runtime, and
// others the C and C++ libraries on a native target, and no library on Wasm.
func Link(ctx context.Context, l Linking) (*Artifact, error) {
	tools := toolchain.Find()
	if err := tools.CanBuild(l.Target); err != nil {
		return nil, err
	}
	job, err := tools.NewJob()
	if err != nil {
		return nil, err
	}
	defer job.Close()
	job.Jail = l.Jail
	if err := job.Write("program.o", l.Object); err != nil {
		return nil, err
	}
	name := "program-" + l.Target
	if l.Target == toolchain.Wasm {
		name = "program.wasm"
	}
	switch {
	case l.Alone:
		err = l.alone(ctx, job, name)
	case l.Strategy != "":
		err = l.withRuntime(ctx, job, name)
	case l.Target == toolchain.Wasm:
		err = l.asCommand(ctx, job, name)
	default:
		err = l.withLibraries(ctx, job, name)
	}
	if err != nil {
		return nil, err
	}
	data, err := job.Read(name)
	return &Artifact{Name: name, Data: data, Commands: job.Commands, CodeSize: CodeSize(l.Object)}, err
}

// helper compiles a few lines of our own LLVM IR to NAME.o.
func (l Linking) helper(ctx context.Context, job *toolchain.Job, name, text string) error {
	text = fmt.Sprintf("target triple = %q\n%s", llvm.Triple(l.Target), text)
	return variant{target: l.Target}.byDefault().plainly().compile(ctx, job, name, []byte(text), objectFile)
}

func (l Linking) withRuntime(ctx context.Context, job *toolchain.Job, output string) error {
	u := &unit{machine: variant{l.Target, l.Strategy}.byDefault()}
	if l.Probe {
		u.probe = probe.Throws
	}
	objects, err := u.objects(ctx)
	if err != nil {
		return err
	}
	if err := objects.writeTo(job); err != nil {
		return err
	}
	if l.Target == toolchain.Wasm {
		return linkWasm(ctx, job, output, "program.o")
	}
	return u.linkNative(ctx, job, output)
}

func (l Linking) withLibraries(ctx context.Context, job *toolchain.Job, output string) error {
	root := toolchain.Find().Sysroot(l.Target)
	// The source could otherwise name more files to link, with #pragma comment(lib).
	inputs := slices.Concat(root.LinkerFlags(), []string{"--no-dependent-libraries", "program.o"})
	if l.Probe {
		// A cleanup in the C++ library is asked about too, whichever routine the program has.
		routines := slices.Compact(slices.Sorted(slices.Values(append(l.Personalities, "__gxx_personality_v0"))))
		text, wrapped, err := llvm.LibraryProbe(l.Target, routines)
		if err != nil {
			return err
		}
		args, err := variant{target: l.Target}.compileProbe(ctx, job, text, wrapped)
		if err != nil {
			return err
		}
		inputs = append(inputs, args...)
	}
	library := root.Libstdcxx()
	if library != "" {
		inputs = append(inputs, library)
	}
	err := linkStatic(ctx, job, l.Target, output, append(inputs, filepath.Join(root.Libc, "libm.a")))
	if err != nil && library == "" && (strings.Contains(err.Error(), "__cxa_") || strings.Contains(err.Error(), "__gxx_")) {
		return &toolchain.UnavailableError{Reason: "this machine has no libstdc++ for " + l.Target + ". " + toolchain.ClangAdvice}
	}
	return err
}

// wasmStart calls main as a C library would.
const wasmStart = `declare void @proc_exit(i32) noreturn "wasm-import-module"="wasi_snapshot_preview1" "wasm-import-name"="proc_exit"
declare i32 @%[1]s(i32, ptr)
@arguments = internal global [1 x ptr] zeroinitializer
define void @_start() {
  %%status = call i32 @%[1]s(i32 0, ptr @arguments)
  %%byte = and i32 %%status, 255
  call void @proc_exit(i32 %%byte)
  unreachable
}
`

// wasmTags defines the tag that C++ throws with, which llc leaves to a library from LLVM 22 on.
const wasmTags = `module asm ".weak __cpp_exception"
module asm ".tagtype __cpp_exception i32"
module asm "__cpp_exception:"
`

func (l Linking) asCommand(ctx context.Context, job *toolchain.Job, output string) error {
	text := wasmTags
	if l.Main != "" {
		text += fmt.Sprintf(wasmStart, l.Main)
	}
	if err := l.helper(ctx, job, "start", text); err != nil {
		return err
	}
	_, err := job.Run(ctx, toolchain.WasmLD, "--stack-first", "-z", "stack-size=1048576", "program.o", "start.o", "-o", output)
	return err
}

func (l Linking) alone(ctx context.Context, job *toolchain.Job, output string) error {
	file, err := elf.NewFile(bytes.NewReader(l.Object))
	if err != nil {
		return err
	}
	symbols, _ := file.Symbols() // An empty module has none.
	var stubs strings.Builder
	for _, symbol := range symbols {
		if symbol.Section != elf.SHN_UNDEF || symbol.Name == "" || symbol.Name == "_GLOBAL_OFFSET_TABLE_" {
			continue
		}
		name := ""
		for _, c := range []byte(symbol.Name) {
			name += fmt.Sprintf(`\%02X`, c)
		}
		if elf.ST_TYPE(symbol.Info) == elf.STT_TLS {
			fmt.Fprintf(&stubs, "@\"%s\" = thread_local global i8 0, align 64\n", name)
		} else {
			fmt.Fprintf(&stubs, "define void @\"%s\"() nounwind align 64 { ret void }\n", name)
		}
	}
	if err := l.helper(ctx, job, "stubs", stubs.String()); err != nil {
		return err
	}
	_, err = job.Run(ctx, toolchain.LLD, "-static", "--no-dependent-libraries", "--entry=0", "program.o", "stubs.o", "-o", output)
	return err
}
