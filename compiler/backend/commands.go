package backend

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"unwind/compiler/abi"
	"unwind/compiler/image"
	"unwind/compiler/ir"
	"unwind/compiler/llvm"
	"unwind/compiler/toolchain"
)

// machineFlags are what opt and llc must agree on.
func (v variant) machineFlags() []string {
	switch {
	case v.target == toolchain.X86:
		return []string{"-mcpu=x86-64-v2"} // SSE4.1 rounds doubles without libm
	case v.target == toolchain.Wasm && v.eh != ir.EHCheck:
		return []string{"-mattr=+exception-handling"}
	}
	return nil
}

func (v variant) optFlags() []string {
	flags := append([]string{"-O2"}, v.machineFlags()...)
	if v.target == toolchain.Wasm {
		flags = append(flags, "-disable-builtin=strlen", "-disable-builtin=wcslen") // there is no libc
	}
	return flags
}

func (v variant) llcFlags(opt int) []string {
	flags := append([]string{fmt.Sprintf("-O%d", opt)}, v.machineFlags()...)
	if v.target == toolchain.ARM && opt == 0 {
		// GlobalISel, the default here, can read a call's result in a landing pad from a dead register.
		flags = append(flags, "-global-isel=false")
	}
	if v.target != toolchain.Wasm || v.eh == ir.EHCheck {
		return flags
	}
	// With -mattr alone catches vanish silently, and wazero rejects the legacy instructions.
	enable := map[string]string{ir.EHTable: "-wasm-enable-eh", ir.EHSjLj: "-wasm-enable-sjlj"}[v.eh]
	return append(flags, "-exception-model=wasm", enable, "-wasm-use-legacy-eh=false")
}

// fileType is a kind of output of llc.
type fileType struct{ flag, extension string }

var (
	objectFile   = fileType{"-filetype=obj", ".o"}
	assemblyFile = fileType{"-filetype=asm", ".s"}
)

// compile takes LLVM IR through opt, if it is to be optimised, and llc.
func (v variant) compile(ctx context.Context, job *toolchain.Job, name string, text []byte, opt int, output fileType) error {
	input := name + ".ll"
	if err := job.Write(input, text); err != nil {
		return err
	}
	if opt > 0 {
		if _, err := job.Run(ctx, toolchain.Opt, append(v.optFlags(), input, "-o", name+".bc")...); err != nil {
			return err
		}
		input = name + ".bc"
	}
	_, err := job.Run(ctx, toolchain.LLC, append(v.llcFlags(opt), output.flag, input, "-o", name+output.extension)...)
	return err
}

func (o *runtimeObjects) writeTo(job *toolchain.Job) error {
	return errors.Join(job.Write("runtime.o", o.Runtime), job.Write("support.o", o.Support))
}

// linkNative links above the memory that the program maps for itself.
func (v variant) linkNative(ctx context.Context, job *toolchain.Job, output string) error {
	root := toolchain.Find().Sysroot(v.target)
	libc := func(name string) string { return filepath.Join(root.Libc, name) }
	libgcc := func(name string) string { return filepath.Join(root.Libgcc, name) }
	_, err := job.Run(ctx, toolchain.LLD, "-static", "--eh-frame-hdr", fmt.Sprintf("--image-base=%#x", image.MemoryEnd),
		libc("crt1.o"), libc("crti.o"), libgcc("crtbeginT.o"), "program.o", "runtime.o", "support.o",
		"--start-group", libgcc("libgcc.a"), libgcc("libgcc_eh.a"), libc("libc.a"), "--end-group",
		libgcc("crtend.o"), libc("crtn.o"), "-o", output)
	return err
}

// wasmStackSize bounds Wasm's stack in linear memory. Only sjlj uses it, for slots and jump
// buffers, and image.Weight keeps those to 64 bytes and padding for each level of depth.
const wasmStackSize = 80 * abi.MaxDepth

// wasmDataRoom is what remains for the snapshot and the program's data in a self-contained module.
const wasmDataRoom = abi.Args - llvm.WasmDataStart - wasmStackSize

func linkWasm(ctx context.Context, job *toolchain.Job, output string, args ...string) error {
	_, err := job.Run(ctx, toolchain.WasmLD, slices.Concat([]string{
		"--no-stack-first", fmt.Sprintf("--global-base=%d", llvm.WasmDataStart), "-z", fmt.Sprintf("stack-size=%d", wasmStackSize),
		fmt.Sprintf("--initial-memory=%d", abi.ProgramData), fmt.Sprintf("--max-memory=%d", image.MemoryEnd),
	}, args, []string{"runtime.o", "support.o", "-o", output})...)
	return err
}
