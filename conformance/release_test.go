package conformance

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"unwind/compiler"
	"unwind/compiler/ir"
	"unwind/compiler/passes"
	"unwind/internal/target"
	"unwind/sandbox/engine"
)

const releases = "../testdata/release"

func readSource(t *testing.T, path string) compiler.Source {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return compiler.Source{Name: filepath.Base(path), Text: text}
}

// eachReleasedText runs a test for the IR text of every stage and strategy that a release printed.
func eachReleasedText(t *testing.T, test func(t *testing.T, p program)) {
	want := underNode(t, readSource(t, releases+"/program.ts"))
	paths, _ := filepath.Glob(releases + "/*/ir/*.uir")
	if len(paths) < 3*13 {
		t.Fatalf("there are only %d texts", len(paths))
	}
	for _, path := range paths {
		name := strings.TrimPrefix(path, releases+"/")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, program{name, readSource(t, path), want})
		})
	}
}

func TestReleasedIRRuns(t *testing.T) {
	eachReleasedText(t, func(t *testing.T, p program) {
		result := compile(t, p.source, compiler.Options{})
		eh, pass, _ := strings.Cut(strings.TrimSuffix(p.source.Name, ".uir"), "-")
		if result.Options.EH != eh || result.Stages[0].Name != pass {
			t.Errorf("it opens after %s with %+v", result.Stages[0].Name, result.Options)
		}
		expect(t, result.Stages[0].Module, engine.Config{Target: target.VM}, p.want)
		// Text that is already lowered leans most on the runtime and the back end, so it runs everywhere.
		targets := []string{target.VM}
		if *sweep || result.Stages[0].Module.Holds(ir.ExceptionsLowered) {
			targets = target.All()
		}
		for _, each := range targets {
			expect(t, result.Module(), engine.Config{Target: each}, p.want)
		}
	})
}

func TestReleasedIRRunsWhenPassesAreAdded(t *testing.T) {
	pipeline := compiler.Standard()
	for _, pass := range compiler.Passes() {
		added := compiler.Row{Pass: compiler.Pass{Name: "after_" + pass.Name, Optional: true}, Run: func(*passes.Run) {}}
		var err error
		if pipeline, err = pipeline.Insert(pass.Name, added); err != nil {
			t.Fatal(err)
		}
	}
	eachReleasedText(t, func(t *testing.T, p program) {
		result := pipeline.Compile(p.source, compiler.Options{})
		if result.Module() == nil {
			t.Fatal(result.Diagnostics, result.Failure)
		}
		if result.Stage("after_"+result.Stages[0].Name) == nil {
			t.Errorf("the new pass did not run: %v", result.Module().Done)
		}
		expect(t, result.Module(), engine.Config{Target: target.VM}, p.want)
	})
}
