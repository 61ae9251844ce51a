package backend

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"unwind/compiler/abi"
	"unwind/compiler/image"
	"unwind/compiler/ir"
	"unwind/compiler/llvm"
	"unwind/compiler/toolchain"
)

// machine is a variant, and the LLVM that compiles for it. A program may have another LLVM than the
// runtime and the linker, which always have the default one.
type machine struct {
	variant
	tools *toolchain.Toolchain
}

func (v variant) byDefault() machine { return machine{v, toolchain.Find()} }

// machineFlags are what opt and llc must agree on.
func (v machine) machineFlags() []string {
	switch v.target {
	case toolchain.X86:
		return []string{"-mcpu=x86-64-v2"} // SSE4.1 rounds doubles without libm
	case toolchain.Wasm:
		return v.wasmFeatures()
	}
	return nil
}

// recipe is the flags of opt, if it is to run, and of llc.
type recipe struct {
	machine
	opt, llc []string
}

func (u *unit) recipe() recipe {
	r := recipe{u.machine, nil, u.llcFlags(u.opt)}
	if u.isGigantic {
		r.llc = u.llcFlags(0)
	}
	if pipeline := u.choices.OptFlag(u.opt); pipeline != "" {
		r.opt = append([]string{pipeline}, u.machineFlags()...)
	} else if u.skipsLoopRepair {
		r.llc = append(r.llc, "-wasm-disable-fix-irreducible-control-flow-pass")
	}
	r.llc = append(r.llc, strings.Fields(u.choices.LLCFlags)...)
	return r
}

// plainly is the recipe for small helpers.
func (v machine) plainly() recipe { return recipe{v, nil, v.llcFlags(0)} }

// giganticBlocks is where llc takes seconds over a function even if that is marked `optnone`. Its
// quadratic passes over registers are left out only by -O0, and that holds for a whole module.
const giganticBlocks = 12000

func hasGiganticFunction(m *ir.Module) bool {
	return slices.ContainsFunc(m.Funcs, func(f *ir.Func) bool { return len(f.Blocks) >= giganticBlocks })
}

// manyBlocks is where the time that llc takes to look for loops with several entries begins to show.
const manyBlocks = 200

// maySkipLoopRepair reports whether a program for Wasm is worth sparing that search, which is
// quadratic, and has no such loop. Mostly it is coroutines that have them.
func maySkipLoopRepair(m *ir.Module) bool {
	return slices.ContainsFunc(m.Funcs, func(f *ir.Func) bool { return len(f.Blocks) >= manyBlocks }) &&
		!slices.ContainsFunc(m.Funcs, isIrreducible)
}

func isIrreducible(f *ir.Func) bool {
	tree, seen := ir.NewDomTree(f), make([]bool, f.NumBlocks)
	for _, b := range f.ReversePostorder() {
		seen[b.Num] = true
		if slices.ContainsFunc(b.Succs(), func(succ *ir.Block) bool { return seen[succ.Num] && !tree.Dominates(succ, b) }) {
			return true
		}
	}
	return false
}

// runtimePasses are the part of -O2 that the runtime gains from, in a quarter of the time.
const runtimePasses = "function(simplifycfg,early-cse)," +
	"cgscc(inline,function-attrs,function(instsimplify,simplifycfg,early-cse<memssa>,jump-threading,simplifycfg))," +
	"globaldce,deadargelim,globalopt," +
	"function(instcombine<no-verify-fixpoint>,loop-mssa(loop-rotate,licm),gvn,simplifycfg,tailcallelim)"

// runtimeLevel is llc's level for the runtime. Those who are changing it can ask for a quick build.
func runtimeLevel() int {
	if os.Getenv("UNWIND_TOOLCHAIN_QUICK") != "" {
		return 0
	}
	return 2
}

// runtimeRecipe inlines little beyond what package llvm asks for: each call that is inlined makes
// llc, wazero's start and every link slower.
func (v variant) runtimeRecipe() recipe {
	passes := runtimePasses
	if runtimeLevel() == 0 {
		passes = "globaldce"
	}
	flags := []string{"-passes=" + passes, "-inline-threshold=30", "-inlinehint-threshold=60"}
	m := v.byDefault()
	return recipe{m, append(flags, m.machineFlags()...), m.llcFlags(runtimeLevel())}
}

func (v machine) llcFlags(opt int) []string {
	flags := append([]string{fmt.Sprintf("-O%d", opt)}, v.machineFlags()...)
	if v.target == toolchain.X86 && opt > 0 {
		// Tags would fill the registers as 64-bit masks, where a shift and a comparison need none.
		flags = append(flags, "-disable-constant-hoisting")
	}
	if v.target == toolchain.ARM && opt == 0 {
		// GlobalISel, the default here, can read a call's result in a landing pad from a dead register.
		flags = append(flags, "-global-isel=false")
	}
	if !v.usesWasmExceptions() {
		return flags
	}
	// With -mattr alone catches vanish silently, and wazero rejects the legacy instructions.
	return append(flags, "-exception-model=wasm", llvm.WasmExceptionFlag(v.eh), "-wasm-use-legacy-eh=false")
}

// fileType is a kind of output of llc.
type fileType struct{ flag, extension string }

var (
	objectFile   = fileType{"-filetype=obj", ".o"}
	assemblyFile = fileType{"-filetype=asm", ".s"}
)

// compile takes LLVM IR through opt, if it is to be optimised, and llc.
func (r recipe) compile(ctx context.Context, job *toolchain.Job, name string, text []byte, output fileType) error {
	if err := r.supported(); err != nil {
		return err
	}
	input := name + ".ll"
	if err := job.Write(input, text); err != nil {
		return err
	}
	if r.opt != nil {
		if _, err := job.RunOf(ctx, r.tools, toolchain.Opt, append(r.opt, input, "-o", name+".bc")...); err != nil {
			return err
		}
		input = name + ".bc"
	}
	_, err := job.RunOf(ctx, r.tools, toolchain.LLC, append(r.llc, output.flag, input, "-o", name+output.extension)...)
	return err
}

// pipe makes an object file for Wasm, and records no commands.
func (r recipe) pipe(ctx context.Context, text []byte) (object []byte, err error) {
	if err := r.supported(); err != nil {
		return nil, err
	}
	if r.opt != nil {
		if text, err = toolchain.Find().Pipe(ctx, toolchain.Opt, r.opt, text); err != nil {
			return nil, err
		}
	}
	return toolchain.Find().CompileWasm(ctx, r.llc, text)
}

func (o *runtimeObjects) writeTo(job *toolchain.Job) error {
	return errors.Join(job.Write("runtime.o", o.Runtime), job.Write("support.o", o.Support))
}

// linkNative links above the memory that the program maps for itself.
func (u *unit) linkNative(ctx context.Context, job *toolchain.Job, output string) error {
	probe, err := u.probeArguments(ctx, job)
	if err != nil {
		return err
	}
	base := fmt.Sprintf("--image-base=%#x", image.MemoryEnd)
	return linkStatic(ctx, job, u.target, output, slices.Concat([]string{base, "program.o"}, probe, []string{"runtime.o", "support.o"}))
}

// linkStatic links some inputs with the C library and the unwinder.
//
// A static link usually takes crtbeginT.o, which registers .eh_frame with the unwinder. That sorts every
// record at the first throw, and decodes one at each step of a search. With crtbegin.o the unwinder
// searches .eh_frame_hdr, the linker's sorted index, as it does in a dynamic program.
func linkStatic(ctx context.Context, job *toolchain.Job, target, output string, inputs []string) error {
	root := toolchain.Find().Sysroot(target)
	libc := func(name string) string { return filepath.Join(root.Libc, name) }
	libgcc := func(name string) string { return filepath.Join(root.Libgcc, name) }
	_, err := job.Run(ctx, toolchain.LLD, slices.Concat([]string{
		"-static", "--eh-frame-hdr", libc("crt1.o"), libc("crti.o"), libgcc("crtbegin.o"),
	}, inputs, []string{
		"--start-group", libgcc("libgcc.a"), libgcc("libgcc_eh.a"), libc("libc.a"), "--end-group",
		libgcc("crtend.o"), libc("crtn.o"), "-o", output,
	})...)
	return err
}

// wasmStackSize bounds Wasm's stack in linear memory. Only sjlj uses it, for slots and jump
// buffers, and image.Weight keeps those to 64 bytes and padding for each level of depth.
const wasmStackSize = 80 * abi.MaxDepth

// wasmDataRoom is what remains for the snapshot and the program's data in a self-contained module.
const wasmDataRoom = abi.Args - llvm.WasmDataStart - wasmStackSize

func linkWasm(ctx context.Context, job *toolchain.Job, output string, args ...string) error {
	_, err := job.Run(ctx, toolchain.WasmLD, slices.Concat(dataFirstFlags(), []string{
		fmt.Sprintf("--global-base=%d", llvm.WasmDataStart), "-z", fmt.Sprintf("stack-size=%d", wasmStackSize),
		fmt.Sprintf("--initial-memory=%d", abi.ProgramData), fmt.Sprintf("--max-memory=%d", image.MemoryEnd),
	}, args, []string{"runtime.o", "support.o", "-o", output})...)
	return err
}
