package main

import (
	"strings"
	"testing"

	"unwind/compiler/toolchain"
	"unwind/internal/target"
	"unwind/playground"
)

const oneLineWithUsing = "export function f(open, g) { using r = open(); return g(r); }\nf(() => null, console.log);\n"

func TestOneLineWithUsingIsShownInAScreenOfLLVM(t *testing.T) {
	s := startServer(t)
	length := func(details bool) int {
		_, reply, err := s.call("/view", map[string]any{
			"source": oneLineWithUsing, "options": map[string]any{"eh": "table"}, "stage": "llvm", "target": target.X86, "details": details,
		})
		if err != nil {
			t.Fatal(err)
		}
		for _, each := range reply["listing"].(map[string]any)["functions"].([]any) {
			if f := each.(map[string]any); f["name"] == "f" {
				return int(f["end"].(float64) - f["start"].(float64))
			}
		}
		return 0
	}
	if folded, whole := length(false), length(true); folded == 0 || folded > 25 || whole <= folded {
		t.Errorf("it has %d lines, and %d when unfolded", folded, whole)
	}
}

func TestReadableLLVMIsStillLLVM(t *testing.T) {
	file := writeFile(t, "main.ts", throughUsing)
	for _, machine := range target.Compiled() {
		for _, eh := range []string{"check", "sjlj", "table"} {
			text := printed(t, "ir", file, "--emit", "llvm", "--target", machine, "--eh", eh)
			if _, err := toolchain.Find().Pipe(t.Context(), "opt", []string{"-passes=verify", "-disable-output"}, []byte(text)); err != nil {
				t.Errorf("%s, %s: %v", machine, eh, err)
			}
			if !strings.Contains(text, "ptr @exn.value") || strings.Contains(text, "i64*") {
				t.Errorf("%s, %s: an address has no symbol, or a pointer has a type:\n%s", machine, eh, text)
			}
		}
	}
}

func TestEverySymbolOfOursHasItsSource(t *testing.T) {
	for _, symbol := range playground.Symbols() {
		source, found := playground.SourceOf(symbol.Name)
		if found != symbol.HasSource || found && !strings.Contains(strings.Split(source.Text, "\n")[source.Line-1], strings.TrimPrefix(symbol.Name, "rt.")) {
			t.Errorf("%s: found %v, at %s:%d", symbol.Name, found, source.Path, source.Line)
		}
	}
}

func TestDirectWasmHasItsHandlersInTheFunction(t *testing.T) {
	file := writeFile(t, "main.ts", throughUsing)
	holder := printed(t, "ir", file, "--emit", "wat", "--wasm-eh", "direct", "--func", "holder")
	for _, want := range []string{"try_table", "(catch_all_ref $", "throw_ref"} {
		if !strings.Contains(holder, want) {
			t.Errorf("no %s in\n%s", want, holder)
		}
	}
	if wrapped := printed(t, "ir", file, "--emit", "wat", "--eh", "table", "--func", "holder"); strings.Contains(wrapped, "try_table") {
		t.Errorf("wrapped is not the default:\n%s", wrapped)
	}
}
