//go:build !js

package llvmsource_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"unwind/compiler"
	"unwind/internal/llvmopts"
	"unwind/playground"
	"unwind/sandbox"
	"unwind/sandbox/diagnose"
)

func check(t *testing.T, program playground.Program) diagnose.CheckResponse {
	return must(diagnose.Check(t.Context(), pool, diagnose.CheckRequest{Program: program}, sandbox.Streams{}))
}

// replay runs a fault's commands in a shell, with LLVM's tools and the program's file alone.
func replay(t *testing.T, program playground.Program, commands []string) string {
	cmd := exec.Command("sh", "-c", strings.Join(commands, "\n"))
	cmd.Dir, cmd.Env = t.TempDir(), []string{"LLVM_DISABLE_SYMBOLIZATION=1", "PATH=" + toolsFolder() + ":" + os.Getenv("PATH")}
	must(0, os.WriteFile(filepath.Join(cmd.Dir, program.Filename), []byte(program.Source), 0o600))
	output, _ := cmd.CombinedOutput() // What it prints is what is checked.
	return regexp.MustCompile(`(?m)^BISECT: .*\n`).ReplaceAllString(string(output), "")
}

func TestACrashIsAFindingThatReduceKeeps(t *testing.T) {
	t.Parallel()
	program := file("unselectable.ll", compiler.Options{})
	viewed := must(sandbox.View.Call(t.Context(), pool, playground.ViewRequest{Program: program, Stage: "asm"}))
	contains(t, viewed.Status+viewed.Message, "llvm-fault", "llc's pass X86 DAG->DAG Instruction Selection, function @mix", "Cannot select")

	reduced := must(diagnose.Reduce(t.Context(), pool, diagnose.CheckRequest{Program: program}, sandbox.Streams{}))
	if !reduced.Complete || strings.Count(reduced.Source, "\n") > 12 || strings.Contains(reduced.Source, "@sum") {
		t.Errorf("%+v", reduced)
	}
	small := playground.Program{Source: reduced.Source, Filename: reduced.Filename}
	fault := check(t, small).Fault
	contains(t, fault.Kind+fault.Error(), "crash", "Instruction Selection", "llvm.x86.aesni.aesenc")
	contains(t, replay(t, small, fault.Commands), "LLVM ERROR: Cannot select")
}

func TestCheckVerifiesAfterEachPass(t *testing.T) {
	t.Parallel()
	// opt has this pass for its own tests.
	options := choosing(0, llvmopts.Choices{Passes: "function(sroa,trigger-verifier-error)"})
	for _, program := range []playground.Program{file("back-edge.ll", options), {Source: typeScript, Options: options}} {
		got := check(t, program)
		if got.Fault == nil || got.Status != playground.StatusLLVMFault || got.ExitStatus() != playground.ExitInternal {
			t.Fatalf("%+v", got)
		}
		contains(t, strings.ToLower(strings.ReplaceAll(fmt.Sprint(got.Fault.Kind, got.Fault), "-", "")), "verifier", "opt's pass triggerverifiererror", "terminator")
	}
}

// undefined adds past the largest int, so every LLVM may, and does, fold its comparison.
const undefined = `@format = constant [4 x i8] c"%d\0A\00"
declare i32 @printf(ptr, ...)
define i1 @grows(i32 %n) noinline {
  %next = add nsw i32 %n, 1
  %more = icmp sgt i32 %next, %n
  ret i1 %more
}
define i32 @main() {
  %more = call i1 @grows(i32 2147483647)
  %wide = zext i1 %more to i32
  call i32 (ptr, ...) @printf(ptr @format, i32 %wide)
  ret i32 0
}
define void @unrelated() {
  ret void
}
`

func TestADifferenceIsBisectedAndReduced(t *testing.T) {
	t.Parallel()
	program := playground.Program{Source: undefined, Filename: "a.ll", Options: choosing(0, llvmopts.Choices{Passes: "sroa,dce,instsimplify,simplifycfg"})}
	fault := check(t, program).Fault
	contains(t, strings.ToLower(fault.Error()), "opt's pass instsimplify", "function @grows: line 1 of standard output differs")
	contains(t, fault.Stage+strings.Join(fault.Details, "\n"), "opt/InstSimplify/grows", `expected:   "0"`, "Undefined behaviour in the input")
	if output := replay(t, program, fault.Commands); output != "0\n1\n" {
		t.Errorf("the commands print %q", output)
	}
	reduced := must(diagnose.Reduce(t.Context(), pool, diagnose.CheckRequest{Program: program}, sandbox.Streams{}))
	if reduced.Fault.Pass != fault.Pass || reduced.Fault.Message != fault.Message || strings.Contains(reduced.Source, "unrelated") {
		t.Errorf("%+v", reduced)
	}
	if got := check(t, file("back-edge.ll", compiler.Options{Opt: 2})); got.Fault != nil || len(got.Steps) != 8 {
		t.Errorf("%+v", got)
	}
}
