package main

import (
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"unwind/compiler/toolchain"

	"unwind/internal/oracle"
)

const (
	example = `function attempt(): number {
  try { throw new Error("lost"); } catch { return 1; } finally { console.log("finally"); }
}
function other() {}
other();
console.log(attempt());
process.exit(3);
`
	exampleOutput = "finally\n1\n"
)

func TestWrongUsage(t *testing.T) {
	file := writeFile(t, "example.ts", example)
	for line, want := range map[string]string{
		"frobnicate":                         "unknown command",
		"run":                                "expected one FILE",
		"run FILE --colour":                  "unknown flag",
		"run missing.ts":                     "missing.ts: no such file",
		"run .":                              "is a directory",
		"run FILE --eh dwarf":                "check, sjlj, table",
		"run FILE -O4":                       "from 0 to 3",
		"run FILE --target mips":             "vm, wasm, x86-64, aarch64",
		"run FILE --inject typo":             "skipped-finally",
		"run FILE --after lunch":             "build, closures",
		"run FILE --after ssa --target wasm": "only the vm",
		"run FILE --timeout -1s":             "negative",
		"ir FILE --emit svg":                 "ir, dot, llvm, mir, asm",
		"ir FILE --func missing":             "attempt",
		"build FILE --target wasm":           `"output" not set`,
		"build FILE --target vm -o out":      "wasm, x86-64, aarch64",
		"build FILE --target wasm -o FILE":   "overwrite the source",
		"serve --database mysql://db":        "postgres://",
		"serve --max-source lots":            "not a size",
	} {
		t.Run(line, func(t *testing.T) {
			finish(t, unwind(strings.Fields(strings.ReplaceAll(line, "FILE", file))...)).expect(t, 64, "", want)
		})
	}
}

func TestRunExitStatuses(t *testing.T) {
	for _, c := range []struct {
		name, source, flags string
		status              int
		stdout, stderr      string
	}{
		{"the program's own", example, "", 3, exampleOutput, ""},
		{"after a pass", example, "--after finally", 3, exampleOutput, ""},
		{"uncaught", "throw new RangeError('boom');", "", 1, "", "RangeError: boom"},
		{"a warning", "const n: number = 'a'; console.log(n);", "", 0, "a\n", "main.ts:1:7: warning"},
		{"refused", "console.log(1);\nlet a = 010;", "", 65, "", "  let a = 010;\n          ^~~\n"},
		{"timeout", "console.log(1); for (;;);", "--timeout 1s", 124, "1\n", "run time limit"},
		{"too deep", "console.log([[1]]);", "--max-nesting 2", 124, "", "more than 2 deep"},
		{"too much source", "console.log(1);", "--max-source 10", 124, "", "source size limit"},
	} {
		t.Run(c.name, func(t *testing.T) {
			cmd := unwind(append([]string{"run", "-"}, strings.Fields(c.flags)...)...)
			cmd.Stdin = strings.NewReader(c.source)
			finish(t, cmd).expect(t, c.status, c.stdout, c.stderr)
		})
	}
}

func TestRunOpensVersion1Repros(t *testing.T) {
	link, err := os.ReadFile("../../web/repro/testdata/v1.link")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"../../web/repro/testdata/v1.unwind.json", strings.TrimSpace(string(link))} {
		finish(t, unwind("run", name)).expect(t, 0, "finally\nrésultat\n", "")
	}
	finish(t, unwind("run", writeFile(t, "cut.json", `{"unwindRepro": 1, "sou`))).expect(t, 65, "", "not a repro")
}

func TestIRFormsAndRoundTrip(t *testing.T) {
	file := writeFile(t, "example.ts", example)
	text := finish(t, unwind("ir", file, "--after", "ssa")).stdout
	finish(t, unwind("run", writeFile(t, "example.uir", text), "--target", "vm")).expect(t, 3, exampleOutput, "")
	piped := unwind("run", "-", "--target", "vm")
	piped.Stdin = strings.NewReader(text)
	finish(t, piped).expect(t, 3, exampleOutput, "")

	for form, want := range map[string]string{"ir": "func ", "dot": "digraph", "llvm": "define ", "asm": "end_function"} {
		whole := finish(t, unwind("ir", file, "--emit", form))
		one := finish(t, unwind("ir", file, "--emit", form, "--func", "attempt"))
		if !strings.Contains(one.stdout, want) || !strings.Contains(one.stdout, "attempt") ||
			strings.Contains(one.stdout, "other") || !strings.Contains(whole.stdout, "other") {
			t.Errorf("--emit %s --func attempt: %+v", form, one)
		}
	}
}

func TestBuiltFilesRunWithoutUnwind(t *testing.T) {
	file := writeFile(t, "example.ts", example)
	build := func(t *testing.T, target string) string {
		out := filepath.Join(t.TempDir(), "out")
		finish(t, unwind("build", file, "--target", target, "-o", out)).expect(t, 0, "", "")
		return out
	}
	t.Run("wasm", func(t *testing.T) {
		if got := oracle.RunWASI(t, build(t, "wasm")); got != (oracle.Result{Stdout: exampleOutput, Status: 3}) {
			t.Errorf("under Node: %+v", got)
		}
	})
	for target, machine := range map[string]elf.Machine{"x86-64": elf.EM_X86_64, "aarch64": elf.EM_AARCH64} {
		t.Run(target, func(t *testing.T) {
			out := build(t, target)
			executable, err := elf.Open(out)
			if err != nil {
				t.Fatal(err)
			}
			defer executable.Close()
			if executable.Machine != machine {
				t.Errorf("built for %v", executable.Machine)
			}
			cmd := exec.Command(out)
			if emulator := toolchain.Find().Emulator(target); emulator != "" {
				cmd = exec.Command(emulator, out)
			}
			finish(t, cmd).expect(t, 3, exampleOutput, "")
		})
	}
}

func TestWithoutLLVM(t *testing.T) {
	file := writeFile(t, "example.ts", example)
	bare := func(args ...string) result {
		cmd := unwind(args...)
		cmd.Env = append(cmd.Env, "UNWIND_TOOLCHAIN=none")
		return finish(t, cmd)
	}
	bare("run", file).expect(t, 69, "", "--target vm")
	bare("run", file, "--target", "vm").expect(t, 3, exampleOutput, "")
	if doctor := bare("doctor"); doctor.status != 69 || !strings.Contains(doctor.stdout, "MISSING") {
		t.Errorf("doctor: %+v", doctor)
	}

	s := startServer(t, "UNWIND_TOOLCHAIN=none")
	if _, reply, err := s.call("/run", map[string]any{"source": example}); reply["target"] != "vm" || reply["stdout"] != exampleOutput {
		t.Errorf("with no target: %v, %v", reply, err)
	}
	if status, reply, err := s.call("/run", map[string]any{"source": example, "target": "wasm"}); status != 422 {
		t.Errorf("asking for wasm: %d %v, %v", status, reply, err)
	}
}

func TestInformationalCommands(t *testing.T) {
	for line, want := range map[string]string{
		"passes": "build\nclosures\ncleanups\nfinally\n", "--version": "unwind version", "run --help": "Examples:",
		"completion bash": "bash completion", "__complete run --eh s": "sjlj", "doctor": "ready",
	} {
		if r := finish(t, unwind(strings.Fields(line)...)); r.status != 0 || !strings.Contains(r.stdout, want) {
			t.Errorf("unwind %s: %+v", line, r)
		}
	}
}

func TestSkippingPassesAndOpeningThem(t *testing.T) {
	file := writeFile(t, "example.ts", example)
	finish(t, unwind("run", file, "--target", "vm", "--skip", "simplify,types,nothrow")).expect(t, 3, exampleOutput, "")
	finish(t, unwind("run", file, "--skip", "types", "--after", "types")).expect(t, 3, exampleOutput, "")
	finish(t, unwind("run", file, "--after", "types/infer")).expect(t, 3, exampleOutput, "")
	finish(t, unwind("run", file, "--skip", "flatten")).expect(t, 64, "", "cannot skip flatten: ssa needs it")
	finish(t, unwind("run", file, "--skip", "typo")).expect(t, 64, "", "no such pass")
}

func TestTheOptimisersPassesAndRemarks(t *testing.T) {
	file := writeFile(t, "hot.js", "function one() { return 1; }\nfor (let i = 0; i < 2; i++) console.log(one());\n")
	for flags, want := range map[string]string{
		"--after inline":              "opt=2",
		"--after inline --remarks":    "hot.js:2:41: remark: one is inlined. [inline]\n",
		"--remarks":                   "[versions]\n",
		"--after versions --emit dot": "class=guard",
	} {
		if got := finish(t, unwind(append([]string{"ir", file}, strings.Fields(flags)...)...)); got.status != 0 || !strings.Contains(got.stdout, want) {
			t.Errorf("%s: got %+v, want %q", flags, got, want)
		}
	}
	finish(t, unwind("ir", file, "--remarks", "--emit", "dot")).expect(t, 64, "", "remarks")
	finish(t, unwind("run", file, "--after", "escape")).expect(t, 0, "1\n1\n", "")
	finish(t, unwind("run", file, "--after", "escape", "-O0")).expect(t, 0, "1\n1\n", "escape runs only from -O2")
}

func TestAFlagWithItsDefaultValueOverridesAHeader(t *testing.T) {
	flags := []string{"--eh", "sjlj", "--finally", "duplicate", "-O2", "--skip", "types", "--inject", "map-order"}
	saved := finish(t, unwind(append([]string{"ir", writeFile(t, "example.ts", example), "--after", "build"}, flags...)...))
	file := writeFile(t, "example.uir", saved.stdout)
	defaults := []string{"ir", file, "--eh", "check", "--finally", "dispatch", "-O0", "--skip", "", "--inject", ""}
	if got := finish(t, unwind(defaults...)); !strings.Contains(got.stdout, "options eh=check finally=dispatch opt=0\n") {
		t.Errorf("with the flags: %.200s%s", got.stdout, got.stderr)
	}
	if got := finish(t, unwind("ir", file)); !strings.Contains(got.stdout, "options eh=sjlj finally=duplicate opt=2 ") {
		t.Errorf("without them: %.200s%s", got.stdout, got.stderr)
	}
}
