package engine_test

import (
	"slices"
	"testing"

	"unwind/compiler"
	"unwind/compiler/vm"
	"unwind/sandbox/engine"
)

func trace(t *testing.T, stage compiler.Stage, maxSteps int) *vm.Trace {
	t.Helper()
	trace, err := engine.Trace(t.Context(), stage.Module, maxSteps)
	if err != nil {
		t.Fatalf("after %s: %v", stage.Name, err)
	}
	return trace
}

func TestATraceShowsUnwindingAtEveryStage(t *testing.T) {
	const source = `function fail(word) {
  throw new Error(word);
}
function guarded(items) {
  try {
    if (items.length > 1) fail("boom");
    return 1;
  } finally {
    console.log(items.length);
  }
}
try { guarded([1, 2]); } catch {}`
	for _, stage := range compile(t, "main.js", source, compiler.Options{}).Stages {
		got := trace(t, stage, 1000)
		expect := func(what string, holds func(vm.Step) bool) {
			if !slices.ContainsFunc(got.Steps, holds) {
				t.Errorf("after %s, no step shows %s", stage.Name, what)
			}
		}
		expect("the throw", func(s vm.Step) bool {
			return s.Event == "throw" && s.Line == 2 && s.Exception == "Error: boom" &&
				slices.Equal(s.Stack, []vm.Frame{{Func: "module", Line: 12}, {Func: "guarded", Line: 6}, {Func: "fail", Line: 2}})
		})
		expect("the cleanup", func(s vm.Step) bool { return s.Event == "cleanup" && s.Func == "guarded" })
		expect("the pending throw", func(s vm.Step) bool { return s.Line == 9 && s.Completion == "throw Error: boom" })
		expect("the array", func(s vm.Step) bool { return slices.Contains(s.Vars, vm.Var{Name: "items", Value: "[1, 2]"}) })
		expect("the last handler", func(s vm.Step) bool {
			return s.Event == "handler" && s.Func == "module" && s.Stdout == 2 && s.From >= 0
		})
		if got.Stdout != "2\n" || got.Status != 0 || got.Truncated {
			t.Errorf("after %s: output %q, status %d", stage.Name, got.Stdout, got.Status)
		}
	}
}

func TestATraceShowsSuspendedFrames(t *testing.T) {
	const source = "async function wait() {\n  await null;\n  console.log(2);\n}\nwait();\nconsole.log(1);"
	for _, stage := range compile(t, "main.js", source, compiler.Options{}).Stages {
		steps := trace(t, stage, 1000).Steps
		waiting := slices.IndexFunc(steps, func(s vm.Step) bool { return s.Line == 6 && len(s.Suspended) == 1 && s.Suspended[0].Line == 2 })
		resumed := slices.ContainsFunc(steps[waiting+1:], func(s vm.Step) bool { return s.Event == "resume" })
		if waiting < 0 || !resumed || len(steps[len(steps)-1].Suspended) != 0 {
			t.Errorf("after %s: suspended at step %d, resumed: %v", stage.Name, waiting, resumed)
		}
	}
}

func TestALongTraceIsCut(t *testing.T) {
	for _, stage := range compile(t, "main.js", "for (;;) {}", compiler.Options{}).Stages {
		if got := trace(t, stage, 50); !got.Truncated || len(got.Steps) != 50 {
			t.Errorf("after %s: %d steps, truncated: %v", stage.Name, len(got.Steps), got.Truncated)
		}
	}
}
