package diagnose

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"unwind/compiler"
	"unwind/sandbox"
)

func TestMain(m *testing.M) {
	sandbox.Main()
	os.Exit(m.Run())
}

func newPool(t *testing.T, runTime time.Duration) *sandbox.Pool {
	t.Helper()
	limits := sandbox.DefaultLimits()
	limits.Source, limits.Output, limits.CompileTime, limits.CompileMemory, limits.RunTime = 0, 0, 5*time.Minute, 4<<30, runTime
	pool := sandbox.NewPool(sandbox.Config{Limits: limits, Queue: 64, Debug: os.Stderr})
	t.Cleanup(pool.Close)
	return pool
}

func vmCheck(t *testing.T, pool *sandbox.Pool, source, inject string) CheckResponse {
	t.Helper()
	request := CheckRequest{Program: sandbox.Program{Source: source, Options: compiler.Options{Inject: inject}}, VMOnly: true}
	response, err := Check(t.Context(), pool, request, sandbox.Streams{})
	if err != nil {
		t.Fatal(err)
	}
	return response
}

func TestCheckFindsEachFaultOfTheGallery(t *testing.T) {
	pool := newPool(t, time.Minute)
	for _, injected := range compiler.Faults() {
		t.Run(injected.Name, func(t *testing.T) {
			source, err := os.ReadFile("../../testdata/faults/" + injected.Name + ".ts")
			if err != nil {
				t.Fatal(err)
			}
			if clean := vmCheck(t, pool, string(source), ""); clean.Status != sandbox.StatusOK {
				t.Errorf("without the fault: %s", clean.Message)
			}
			response := vmCheck(t, pool, string(source), injected.Name)
			fault := response.Fault
			if fault == nil || response.ExitStatus() != sandbox.ExitInternal {
				t.Fatalf("no fault found: %+v", response)
			}
			if fault.Pass != injected.Pass || fault.Function == "" || fault.Line == 0 {
				t.Errorf("want pass %s with a function and a line, got %v", injected.Pass, fault)
			}
			evidence := strings.Join(fault.Details, "\n")
			if injected.Name == "phi-dominance" && (!strings.Contains(evidence, "definition:") || !strings.Contains(evidence, "path:")) {
				t.Errorf("a dominance error shows no definition or path:\n%s", evidence)
			}
		})
	}
}

const breakInTry = `function search(limit: number) {
  for (let i = 0; i < limit; i++) {
    try {
      if (i === 1)
        break;
    } finally {
      console.log("leaving", i);
    }
  }
}
`

func TestCheckBlamesTheJumpThatSkipsItsFinally(t *testing.T) {
	fault := vmCheck(t, newPool(t, time.Minute), breakInTry+"search(3);\nconsole.log('end');\n", "skipped-finally").Fault
	if fault == nil || fault.Kind != "behaviour" || fault.Function != "search" || fault.Line != 5 {
		t.Fatalf("want the break in line 5 of search, got %v", fault)
	}
}

func TestCheckFindsAFaultThatMakesTheProgramEndless(t *testing.T) {
	const source = "let done = false;\nwhile (!done) for (;;) try { break; } finally { done = true; }\n"
	if fault := vmCheck(t, newPool(t, time.Minute), source, "skipped-finally").Fault; fault == nil || fault.Pass != "finally" {
		t.Fatalf("want a fault in finally, got %v", fault)
	}
}

func TestCheckBlamesNoPassForWhatTheProgramDoes(t *testing.T) {
	pool := newPool(t, 2*time.Second)
	for source, want := range map[string]string{
		"throw new Error('mine');":      sandbox.StatusOK,
		"process.exit(70);":             sandbox.StatusOK,
		"console.log(Math.random());":   sandbox.StatusOK,
		"let x = ;":                     sandbox.StatusRefused,
		"for (;;) {}":                   sandbox.StatusLimit,
		"for (;;) console.log('more');": sandbox.StatusLimit,
		"let n = 0; const leaf = () => n++; function f() { leaf(); f(); } try { f(); } catch { console.log(n); }": sandbox.StatusOK,
	} {
		if response := vmCheck(t, pool, source, ""); response.Status != want || response.Fault != nil {
			t.Errorf("%s: want %s, got %s: %s", source, want, response.Status, response.Message)
		}
	}
}

func TestCheckRunsEveryEngineWithEveryStrategy(t *testing.T) {
	request := CheckRequest{Program: sandbox.Program{Source: breakInTry + "search(3);\nthrow new Error('out');\n"}}
	response, err := Check(t.Context(), newPool(t, time.Minute), request, sandbox.Streams{})
	if err != nil || response.Status != sandbox.StatusOK {
		t.Fatal(err, response.Message)
	}
	for _, target := range sandbox.CompiledTargets() {
		for _, eh := range []string{"check", "sjlj", "table"} {
			if want := (Step{Name: target + " --eh " + eh + " -O0", Result: "ok"}); !slices.Contains(response.Steps, want) {
				t.Errorf("no step %v in %v", want, response.Steps)
			}
		}
	}
}

func TestReduceKeepsTheFaultAndLittleElse(t *testing.T) {
	var source strings.Builder
	for n := range 20 {
		if n == 9 {
			source.WriteString(breakInTry)
		}
		fmt.Fprintf(&source, "// Sums up to a limit.\nfunction sum%d(limit: number): number {\n  let total = %[1]d;\n"+
			"  for (let i = 0; i < limit; i++) total += i;\n  return total;\n}\nconsole.log(sum%[1]d(3));\n", n)
	}
	source.WriteString("search(sum4(1));\n")
	pool := newPool(t, time.Minute)
	var progress bytes.Buffer
	request := CheckRequest{Program: sandbox.Program{Source: source.String(), Options: compiler.Options{Inject: "skipped-finally"}}}
	response, err := Reduce(t.Context(), pool, request, sandbox.Streams{Notes: &progress})
	if err != nil || response.Status != sandbox.StatusOK || !response.Complete {
		t.Fatal(err, response.Message)
	}
	if strings.Count(response.Source, "\n") > 10 || !strings.Contains(progress.String(), "reduced to") {
		t.Errorf("reduced only to:\n%s\n%s", response.Source, &progress)
	}
	if fault := vmCheck(t, pool, response.Source, "skipped-finally").Fault; fault == nil || fault.Pass != "finally" {
		t.Errorf("the fault is gone from:\n%s", response.Source)
	}
	if clean := vmCheck(t, pool, response.Source, ""); clean.Status != sandbox.StatusOK {
		t.Errorf("the smaller program fails by itself: %s", clean.Message)
	}
}

func readFault(t *testing.T, name string) string {
	t.Helper()
	source, err := os.ReadFile("../../testdata/faults/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(source)
}

// Deleting a line of lowered IR easily makes another trap, or breaks another rule.
func TestReduceKeepsTheFindingItself(t *testing.T) {
	pool, armed := newPool(t, time.Minute), readFault(t, "buffer-left-armed.uir")
	for _, c := range []struct{ name, source, inject, finding string }{
		{"a trap", armed, "", "returned with its own jump buffer still armed"},
		{"invalid IR", strings.Replace(armed, "return %result", "return %2", 1), "", "%2"},
		{"two functions", readFault(t, "stale-side-table.ts"), "stale-side-table", "another function"},
	} {
		before := vmCheck(t, pool, c.source, c.inject).Fault
		if before == nil || !strings.Contains(before.Message, c.finding) {
			t.Fatalf("%s: the check finds %v", c.name, before)
		}
		request := CheckRequest{Program: sandbox.Program{Source: c.source, Options: compiler.Options{Inject: c.inject}}, VMOnly: true}
		response, err := Reduce(t.Context(), pool, request, sandbox.Streams{})
		if err != nil || response.Status != sandbox.StatusOK || len(response.Source) >= len(c.source) {
			t.Fatalf("%s: %v, %+v", c.name, err, response)
		}
		firstLine := func(f *Fault) string { return f.Function + ": " + strings.Split(f.Message, "\n")[0] }
		if after := vmCheck(t, pool, response.Source, c.inject).Fault; after == nil || firstLine(after) != firstLine(before) {
			t.Errorf("%s: %v became %v in:\n%s", c.name, before, after, response.Source)
		}
	}
}

func TestCheckTriesEachStrategyOnceWhateverTheHeaderSays(t *testing.T) {
	const source = "unwind-ir 1\noptions eh=sjlj finally=duplicate opt=0\npasses build\n" +
		"func @module() -> value {\nentry:\n  return undefined\n}\n"
	var verified []string
	for _, step := range vmCheck(t, newPool(t, time.Minute), source, "").Steps {
		if options, ok := strings.CutPrefix(step.Name, "verify --eh "); ok {
			verified = append(verified, strings.Replace(options, "--finally ", "", 1))
		}
	}
	if want := []string{"sjlj duplicate", "check duplicate", "table duplicate", "sjlj dispatch"}; !slices.Equal(verified, want) {
		t.Errorf("it verified %q, not %q", verified, want)
	}
}
