//go:build !js

package llvmsource_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"unwind/compiler"
	"unwind/compiler/llvm"
	"unwind/compiler/toolchain"
	"unwind/internal/llvmopts"
	"unwind/internal/target"
	"unwind/playground"
	"unwind/sandbox"
)

// clangsOwn builds a file with clang alone, and runs it.
func clangsOwn(t *testing.T, name, engine, level string) (stdout, stderr string, status int) {
	executable := filepath.Join(t.TempDir(), "program")
	driver := []string{"clang++", "-std=c++20"}
	if strings.HasSuffix(name, ".c") {
		driver = []string{"clang", "-lm"}
	}
	tool(t, driver[0], slices.Concat(toolchain.Find().Sysroot(engine).ClangFlags(),
		[]string{"--target=" + llvm.Triple(engine), level, "-static", "-fuse-ld=lld", pathOf(name), driver[1], "-o", executable})...)
	cmd := exec.Command(executable)
	if emulator := toolchain.Find().Emulator(engine); emulator != "" {
		cmd = exec.Command(emulator, executable)
	}
	var out, errs strings.Builder
	cmd.Dir, cmd.Stdout, cmd.Stderr = t.TempDir(), &out, &errs
	_ = cmd.Run() // Its status is what is compared.
	status = cmd.ProcessState.ExitCode()
	if wait := cmd.ProcessState.Sys().(syscall.WaitStatus); wait.Signaled() {
		status = 128 + int(wait.Signal())
	}
	stderr, _, _ = strings.Cut(errs.String(), "qemu: uncaught")
	return out.String(), stderr, status
}

func TestProgramsPrintWhatClangsOwnBuildPrints(t *testing.T) {
	levels := []compiler.Options{{}, {Opt: 2}, {Opt: 1}, {Opt: 3}, choosing(0, llvmopts.Choices{OptSize: true})}
	for n, name := range []string{"back-edge.ll", "destructors.cpp", "terminate.cpp", "generator.cpp", "jumps.c"} {
		for m, engine := range target.Native() {
			chosen := []compiler.Options{levels[(2*n+m)%len(levels)]}
			if name == "back-edge.ll" {
				chosen = levels[:2]
			}
			for _, options := range chosen {
				level := "-O" + options.Level(options.Opt)
				t.Run(name+"/"+engine+level, func(t *testing.T) {
					t.Parallel()
					stdout, stderr, status := clangsOwn(t, name, engine, level)
					got := run(t, file(name, options), engine)
					if stdout == "" || got.Stdout != stdout || got.Stderr != stderr || got.ExitCode != status || got.Status != playground.StatusExited {
						t.Errorf("got %+v\nwant %q, %q, %d", got, stdout, stderr, status)
					}
				})
			}
		}
	}
}

const wasiProgram = `
@text = constant [3 x i8] c"hi\0A"
@vector = constant { ptr, i32 } { ptr @text, i32 3 }
@written = global i32 0
declare i32 @write(i32, ptr, i32, ptr) "wasm-import-module"="wasi_snapshot_preview1" "wasm-import-name"="fd_write"
define i32 @main() {
  call i32 @write(i32 1, ptr @vector, i32 1, ptr @written)
  ret i32 7
}`

func TestWasmRunsWhatItsImportsAllow(t *testing.T) {
	t.Parallel()
	if got := run(t, playground.Program{Source: wasiProgram}, target.Wasm); got.Stdout != "hi\n" || got.ExitCode != 7 {
		t.Errorf("%+v", got)
	}
	if got := run(t, playground.Program{Source: "int main(int count, char **) { return 5 + count; }", Filename: "a.cpp"}, target.Wasm); got.ExitCode != 5 {
		t.Errorf("%+v", got)
	}
	if got := run(t, playground.Program{Source: "int main() { __builtin_trap(); }", Filename: "a.c"}, target.Wasm); got.Signal != "a trap: unreachable" {
		t.Errorf("%+v", got)
	}
	if got := run(t, file("wasm-catch.ll", compiler.Options{Opt: 2}), ""); got.ExitCode != 42 {
		t.Errorf("%+v", got)
	}
	for missing, program := range map[string]playground.Program{
		"printf":            file("back-edge.ll", compiler.Options{}),
		"fd_write from env": {Source: strings.Replace(wasiProgram, "wasi_snapshot_preview1", "env", 1)},
	} {
		got := run(t, program, target.Wasm)
		contains(t, got.Status+got.Message, playground.StatusRefused, missing)
	}
}

func TestWhatCannotRunIsRefusedByName(t *testing.T) {
	t.Parallel()
	const main = "define i32 @main() {\n  ret i32 0\n}\n"
	for _, each := range []struct{ source, engine, want string }{
		{"define void @f() {\n  ret void\n}\n", "", "no function main"},
		{"target triple = \"x86_64-pc-windows-msvc\"\n" + main, "", "x86_64-pc-windows-msvc can be shown, but not run"},
		{"target triple = \"x86_64-pc-linux-gnu\"\n" + main, target.ARM, "is for x86_64-pc-linux-gnu, and not for aarch64"},
		{main, target.VM, "the VM runs only Unwind's own IR"},
		{"declare i32 @absent()\ndefine i32 @main() {\n  %a = call i32 @absent()\n  ret i32 %a\n}\n", "", "nothing defines absent"},
	} {
		got := run(t, playground.Program{Source: each.source}, each.engine)
		contains(t, fmt.Sprint(got.ExitCode, got.Stderr), "65", each.want)
	}
	if got := run(t, playground.Program{Source: "target triple = \"aarch64-linux-gnu\"\n" + main}, ""); got.Target != target.ARM || got.Status != playground.StatusExited {
		t.Errorf("its own triple is not the default: %+v", got)
	}
}

const typeScript = `function f(n: number) {
  try { if (n > 0) throw new Error("@exn.value"); } finally { console.log("finally"); }
}
try { f(1); } catch (error) { console.log(String(error)); }`

func TestOwnLLVMIRFromAnyRowLinksWithTheRuntime(t *testing.T) {
	t.Parallel()
	for _, each := range []struct{ eh, engine string }{{"table", target.X86}, {"check", target.Wasm}} {
		program := playground.Program{Source: typeScript, Options: compiler.Options{EH: each.eh, Opt: 2}}
		rows := must(sandbox.ViewBackend.Call(t.Context(), pool, playground.BackendRequest{Program: program, Target: each.engine})).Stages
		texts := map[string]bool{}
		for _, stage := range []string{"llvm", rows[1].Name, "opt"} {
			text := viewOf(t, playground.ViewRequest{Program: program, Stage: stage, Target: each.engine, File: true}).Text
			texts[text] = true
			got := run(t, playground.Program{Source: text, Filename: "edited.ll"}, "")
			if got.Stdout != "finally\nError: @exn.value\n" || got.Target != each.engine {
				t.Errorf("%v, %s: %+v", each, stage, got)
			}
		}
		if len(texts) != 3 {
			t.Errorf("%v: two rows gave the same module", each)
		}
	}
}

func TestTypeScriptTakesEveryLevelPipelineAndVersion(t *testing.T) {
	t.Parallel()
	all := []compiler.Options{
		{Opt: 1}, {Opt: 3}, choosing(0, llvmopts.Choices{OptSize: true}),
		choosing(0, llvmopts.Choices{Passes: "sroa,simplifycfg", LLCFlags: "-fast-isel=false"}),
	}
	for _, version := range pool.LLVM() {
		all = append(all, choosing(2, llvmopts.Choices{LLVM: version.Major}))
		got := viewOf(t, playground.ViewRequest{Program: file("back-edge.ll", all[len(all)-1]), Stage: "asm"})
		if got.Machine.LLVM != version.Release {
			t.Errorf("LLVM %d is %s", version.Major, got.Machine.LLVM)
		}
	}
	for _, options := range all {
		if got := run(t, playground.Program{Source: typeScript, Options: options}, target.Wasm); got.Stdout != "finally\nError: @exn.value\n" {
			t.Errorf("%+v: %+v", options, got)
		}
	}
	for want, choices := range map[string]llvmopts.Choices{
		"LLVM 7 is not installed": {LLVM: 7}, "unknown pass name 'nonesuch'": {Passes: "nonesuch"}, "nonesuch": {LLCFlags: "-regalloc=nonesuch"},
	} {
		for _, source := range []string{typeScript, wasiProgram} {
			request := playground.RunRequest{Program: playground.Program{Source: source, Options: choosing(0, choices)}, Target: target.Wasm}
			_, err := sandbox.RunCaptured(t.Context(), pool, request)
			contains(t, fmt.Sprint(err), want)
		}
	}
}

func stepsOf(t *testing.T, program playground.Program, engine string) (string, playground.UnwindingResponse) {
	response := must(sandbox.Unwinding.Call(t.Context(), pool, playground.UnwindingRequest{Program: program, Target: engine}))
	var steps strings.Builder
	for _, step := range response.Steps {
		fmt.Fprintf(&steps, "%d %s %s:%d %s\n", step.Throw, step.Phase, step.Function, step.Line, step.Verdict)
	}
	return steps.String(), response
}

func TestTheUnwinderIsWatchedInCPlusPlus(t *testing.T) {
	t.Parallel()
	for _, engine := range target.Native() {
		steps, response := stepsOf(t, file("destructors.cpp", compiler.Options{}), engine)
		contains(t, steps, "0 search holder:20 found\n", "1 cleanup holder:23 land\n",
			"2 search thrower:13 continue\n2 search holder:20 continue\n2 search main:30 found\n", "3 search std::vector::at:0 continue\n")
		contains(t, response.Steps[len(response.Steps)-1].Site.Meaning, "std::out_of_range, then catch type 2: std::exception, then catch type 1: null")
	}
	steps, response := stepsOf(t, playground.Program{Source: "struct G { ~G() {} };\nint main() { G g; throw 1; }", Filename: "a.cpp"}, "")
	if steps != "0 search main:2 continue\n" || !response.Throws[0].Uncaught || response.Throws[0].Cut {
		t.Errorf("%s%+v", steps, response.Throws)
	}
	steps, _ = stepsOf(t, file("back-edge.ll", compiler.Options{}), "")
	contains(t, steps, "0 search main:28 found\n", "2 cleanup main:38 land\n")
}
