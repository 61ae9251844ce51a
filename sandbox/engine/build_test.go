package engine_test

import (
	"bytes"
	"debug/elf"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"unwind/compiler"
	"unwind/compiler/backend"
	"unwind/compiler/ir"
	"unwind/internal/oracle"
	"unwind/sandbox/engine"
)

func readProgram(t *testing.T, name string) (source, output string) {
	t.Helper()
	return string(must(t)(os.ReadFile("testdata/" + name + ".js"))), string(must(t)(os.ReadFile("testdata/" + name + ".out")))
}

func must(t *testing.T) func([]byte, error) []byte {
	return func(data []byte, err error) []byte {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
}

func dataOf(artifact *backend.Artifact, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	return artifact.Data, nil
}

func TestTheWasmFileRunsUnderNode(t *testing.T) {
	source, want := readProgram(t, "handlers")
	for _, eh := range strategies {
		m := compile(t, "main.js", source, compiler.Options{EH: eh}).Module()
		path := filepath.Join(t.TempDir(), "program.wasm")
		module := must(t)(dataOf(backend.Build(t.Context(), m, backend.Options{Target: engine.Wasm, Opt: 2})))
		must(t)(nil, os.WriteFile(path, module, 0o600))
		if got := oracle.RunWASI(t, path); got != (oracle.Result{Stdout: want}) {
			t.Errorf("%s: got %+v", eh, got)
		}
	}
}

func TestBuildsAreReproducible(t *testing.T) {
	source, _ := readProgram(t, "suspensions")
	for _, target := range []string{engine.Wasm, engine.X86, engine.ARM} {
		build := func() []byte {
			m := compile(t, "main.js", source, compiler.Options{EH: ir.EHTable}).Module()
			return must(t)(dataOf(backend.Build(t.Context(), m, backend.Options{Target: target})))
		}
		if first, second := build(), build(); !bytes.Equal(first, second) {
			t.Errorf("%s: two builds differ", target)
		}
	}
}

// guarded makes one unknown call inside a try, on line 3, and cleans up on line 5.
const guarded = `export function guarded(f, g) {
  try {
    f();
  } finally {
    g();
  }
}
globalThis.keep = guarded;`

// listing returns the function guarded from the program's LLVM IR or assembly.
func listing(t *testing.T, eh, target string, assembly bool) (function string, all []byte) {
	t.Helper()
	m, emit := compile(t, "main.js", guarded, compiler.Options{EH: eh}).Module(), backend.LLVM
	pattern := `(?s)define [^\n]*@js\.guarded\(.*?\n}\n`
	if assembly {
		emit, pattern = backend.Assembly, `(?s)\njs\.guarded:.*?\.Lfunc_end\d+:`
	}
	all = must(t)(dataOf(emit(t.Context(), m, backend.Options{Target: target})))
	if function = string(regexp.MustCompile(pattern).Find(all)); function == "" {
		t.Fatalf("no function in\n%s", all)
	}
	return function, all
}

func TestEachStrategyUsesItsMechanism(t *testing.T) {
	for _, c := range []struct {
		eh, target  string
		assembly    bool
		has, hasNot []string
	}{
		{ir.EHTable, engine.X86, false, []string{"invoke ", "landingpad", "resume ", "@unwind.personality"}, []string{"setjmp"}},
		{ir.EHTable, engine.ARM, true, []string{".cfi_lsda", "_Unwind_Resume"}, nil},
		{ir.EHSjLj, engine.X86, false, []string{"@_setjmp", "@_longjmp", "volatile"}, []string{"invoke ", "landingpad"}},
		{ir.EHCheck, engine.X86, false, []string{"inttoptr (i64 65536 "}, []string{"invoke ", "setjmp"}},
	} {
		function, _ := listing(t, c.eh, c.target, c.assembly)
		for _, text := range slices.Concat(c.has, c.hasNot) {
			if strings.Contains(function, text) != slices.Contains(c.has, text) {
				t.Errorf("%s on %s is wrong about %q:\n%s", c.eh, c.target, text, function)
			}
		}
	}
}

func TestWasmUsesItsOwnExceptionInstructions(t *testing.T) {
	for _, eh := range strategies {
		_, all := listing(t, eh, engine.Wasm, true)
		for _, instruction := range []string{"\ttry_table", "(catch "} {
			if strings.Contains(string(all), instruction) != (eh != ir.EHCheck) {
				t.Errorf("%s is wrong about %q", eh, instruction)
			}
		}
	}
}

func TestTableTestsNothingOnThePathThatDoesNotThrow(t *testing.T) {
	branches := func(eh string) int {
		function, _ := listing(t, eh, engine.X86, true)
		return len(regexp.MustCompile(`\tj[a-ln-z]`).FindAllString(function, -1))
	}
	source := strings.NewReplacer("finally {", "catch {").Replace(guarded)
	m := compile(t, "main.js", source, compiler.Options{EH: ir.EHTable}).Module()
	assembly := must(t)(dataOf(backend.Assembly(t.Context(), m, backend.Options{Target: engine.X86})))
	_, afterCall, _ := strings.Cut(string(regexp.MustCompile(`(?s)\njs\.guarded:.*?\.Lfunc_end`).Find(assembly)), "rt.opCall")
	if afterCall == "" || regexp.MustCompile(`\t(j[a-ln-z]|cmp|test)`).MatchString(afterCall) {
		t.Errorf("there is a test after the call:\n%s", afterCall)
	}
	if check, table := branches(ir.EHCheck), branches(ir.EHTable); check <= table {
		t.Errorf("check has %d conditional branches, and table %d", check, table)
	}
}

func TestTheCallSiteTableIsInTheFileAndDecodes(t *testing.T) {
	for _, target := range []string{engine.X86, engine.ARM} {
		_, assembly := listing(t, ir.EHTable, target, true)
		var guardedCalls []backend.CallSite
		for _, table := range backend.CallSites(assembly) {
			for _, site := range table.Sites {
				if table.Func == "guarded" && site.Pad != "" {
					guardedCalls = append(guardedCalls, site)
				}
			}
		}
		if len(guardedCalls) != 1 || guardedCalls[0].Line != 3 {
			t.Errorf("%s: the calls with a pad are %+v", target, guardedCalls)
		}

		// libc brings a few tables of its own, so the section must be larger than under check.
		size := func(eh string) uint64 {
			m := compile(t, "main.js", guarded, compiler.Options{EH: eh}).Module()
			file, err := elf.NewFile(bytes.NewReader(must(t)(dataOf(backend.Build(t.Context(), m, backend.Options{Target: target})))))
			must(t)(nil, err)
			if section := file.Section(".gcc_except_table"); section != nil {
				return section.Size
			}
			return 0
		}
		if table, check := size(ir.EHTable), size(ir.EHCheck); table <= check {
			t.Errorf("%s: .gcc_except_table has %d bytes under table and %d under check", target, table, check)
		}
	}
}

func TestLLVMsPassesShowOnlyTheProgram(t *testing.T) {
	m := compile(t, "main.js", guarded, compiler.Options{}).Module()
	passes, err := backend.Passes(t.Context(), m, backend.Options{Target: engine.X86})
	must(t)(nil, err)
	var names []string
	for _, pass := range passes {
		if m.Func(pass.Func) == nil || !strings.HasPrefix(pass.Text, "define ") {
			t.Fatalf("%+v is not one of the program's functions", pass)
		}
		names = append(names, pass.Name)
	}
	if !slices.Contains(names, "InstCombinePass") {
		t.Errorf("the passes are %v", names)
	}
}
