package engine_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"unwind/compiler"
	"unwind/compiler/ir"
	"unwind/compiler/vm"
	"unwind/sandbox/engine"
)

var strategies = []string{ir.EHCheck, ir.EHSjLj, ir.EHTable}

func compile(t *testing.T, name, source string, options compiler.Options) *compiler.Result {
	t.Helper()
	result := compiler.Compile(compiler.Source{Name: name, Text: []byte(source)}, options)
	if result.Module() == nil {
		t.Fatalf("%s does not compile: %v %v", name, result.Diagnostics, result.Failure)
	}
	return result
}

type outcome struct {
	stdout, stderr string
	status         int
}

func run(t *testing.T, m *ir.Module, config engine.Config) outcome {
	t.Helper()
	var stdout, stderr strings.Builder
	config.Stdout, config.Stderr = &stdout, &stderr
	status, err := engine.Run(t.Context(), m, config)
	if err != nil {
		t.Fatalf("%v\n%s", err, &stderr)
	}
	return outcome{stdout.String(), stderr.String(), status}
}

// The expected output of each program in testdata is Node's.
func TestEveryEngineStrategyAndLevel(t *testing.T) {
	for _, name := range []string{"handlers", "depth"} {
		source, want := readProgram(t, name)
		for _, eh := range strategies {
			m := compile(t, name+".js", source, compiler.Options{EH: eh}).Module()
			for _, target := range engine.Targets() {
				for _, opt := range []int{0, 2} {
					t.Run(fmt.Sprintf("%s/%s/%s/O%d", name, eh, target, opt), func(t *testing.T) {
						if got := run(t, m, engine.Config{Target: target, Opt: opt}); got != (outcome{stdout: want}) {
							t.Errorf("got %+v\nwant %s", got, want)
						}
					})
				}
			}
		}
	}
}

func TestCopiedLoops(t *testing.T) {
	source, want := readProgram(t, "loops")
	for _, eh := range strategies {
		m := compile(t, "main.js", source, compiler.Options{EH: eh}).Module()
		for _, config := range []engine.Config{{Target: engine.Wasm, Opt: 2}, {Target: engine.X86, Opt: 2, GCStress: true}} {
			if got := run(t, m, config); got != (outcome{stdout: want}) {
				t.Errorf("%s on %s: got %+v\nwant %s", eh, config.Target, got, want)
			}
		}
	}
}

func TestEveryStageUnderGCStress(t *testing.T) {
	for _, name := range []string{"handlers", "suspensions"} {
		source, want := readProgram(t, name)
		for _, eh := range strategies {
			stages := compile(t, name+".js", source, compiler.Options{EH: eh}).Stages
			if eh != ir.EHCheck {
				stages = stages[len(stages)-2:]
			}
			for _, stage := range stages {
				t.Run(name+"/"+eh+"/"+stage.Name, func(t *testing.T) {
					if got := run(t, stage.Module, engine.Config{Target: engine.VM, GCStress: true}); got != (outcome{stdout: want}) {
						t.Errorf("got %+v\nwant %s", got, want)
					}
				})
			}
		}
	}
}

func TestBothWaysOfLinkingWasmAgree(t *testing.T) {
	source, want := readProgram(t, "handlers")
	for _, eh := range strategies {
		m := compile(t, "main.js", source+"throw new TypeError('last');", compiler.Options{EH: eh}).Module()
		split := run(t, m, engine.Config{Target: engine.Wasm})
		if whole := run(t, m, engine.Config{Target: engine.Wasm, SelfContained: true}); whole != split {
			t.Errorf("%s: self-contained %+v, split %+v", eh, whole, split)
		}
		if split.stdout != want || split.status != 1 || !strings.Contains(split.stderr, "TypeError: last") {
			t.Errorf("%s: got %+v", eh, split)
		}
	}
}

func TestLargeFramesOverflowIntoARangeError(t *testing.T) {
	var source strings.Builder
	source.WriteString("function wide(x) {\n")
	var names []string
	for n := range 400 {
		names = append(names, fmt.Sprint("v", n))
		fmt.Fprintf(&source, "const v%d = x[0];\n", n)
	}
	fmt.Fprintf(&source, "return [wide(x), %s];\n}\ntry { wide([{}]); } catch (e) { console.log(e.name); }", strings.Join(names, ", "))
	m := compile(t, "main.js", source.String(), compiler.Options{}).Module()
	for _, target := range engine.Targets() {
		if got := run(t, m, engine.Config{Target: target}); got != (outcome{stdout: "RangeError\n"}) {
			t.Errorf("%s: got %+v", target, got)
		}
	}
}

func TestTooManyHandlersOnWasmAreARangeError(t *testing.T) {
	const source = `
		let deepest = 0;
		function nest(n) { deepest = n; try { nest(n + 1); } finally { n = 0; } }
		function guarded(n) { try { return nest(n); } catch (e) { return e.name; } }
		function count(n) { try { return n === 0 ? 0 : 1 + count(n - 1); } catch { return NaN; } }
		console.log(count(1000), guarded(0), deepest >= 1000);`
	for _, eh := range []string{ir.EHSjLj, ir.EHTable} {
		m := compile(t, "main.js", source, compiler.Options{EH: eh}).Module()
		if got := run(t, m, engine.Config{Target: engine.Wasm}); got != (outcome{stdout: "1000 RangeError true\n"}) {
			t.Errorf("%s: got %+v", eh, got)
		}
	}
}

func TestAnExitPassesThroughHandlersOnWasm(t *testing.T) {
	const source = "const all = [() => process.exit(7)]; try { all.forEach((f) => { try { f(); } finally { console.log(1); } }); } catch {}"
	for _, eh := range []string{ir.EHSjLj, ir.EHTable} {
		m := compile(t, "main.js", source, compiler.Options{EH: eh}).Module()
		if got := run(t, m, engine.Config{Target: engine.Wasm}); got != (outcome{status: 7}) {
			t.Errorf("%s: got %+v", eh, got)
		}
	}
}

func TestMemoryLimit(t *testing.T) {
	m := compile(t, "main.js", "const all = []; for (;;) all.push(new Array(1000).fill(0));", compiler.Options{}).Module()
	for _, target := range engine.Targets() {
		got := run(t, m, engine.Config{Target: target, MemoryLimit: 8 << 20})
		if got.status != 124 || !strings.Contains(got.stderr, "memory limit") {
			t.Errorf("%s: got %+v", target, got)
		}
	}
}

func TestTheContextStopsAnEndlessRun(t *testing.T) {
	result := compile(t, "main.js", "for (;;) {}", compiler.Options{})
	for _, c := range []struct {
		target string
		m      *ir.Module
	}{{engine.VM, result.Stages[0].Module}, {engine.VM, result.Module()}, {engine.X86, result.Module()}} {
		ctx, cancel := context.WithCancel(t.Context())
		_, err := engine.Run(ctx, c.m, engine.Config{Target: c.target, Started: func() { time.AfterFunc(20*time.Millisecond, cancel) }})
		if cancel(); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", c.target, err)
		}
	}
}

func parse(t *testing.T, eh, body string) *ir.Module {
	t.Helper()
	var passes []string
	for _, pass := range compiler.Passes() {
		passes = append(passes, pass.Name)
	}
	m, err := ir.Parse(fmt.Sprintf("unwind-ir 1\nsource \"t.ts\"\noptions eh=%s finally=dispatch opt=0\npasses %s\n%s",
		eh, strings.Join(passes, " "), body))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestAWildAccessIsReportedByEveryEngine(t *testing.T) {
	m := parse(t, ir.EHCheck, `
func @module() -> value {
entry:
  call.direct @poke  !7:1-7:5
  return undefined
}
func @poke() -> void direct nothrow {
entry:
  mem.store #4, i32 2147483000, i32 0, i32 1
  return
}`)
	_, err := engine.Run(t.Context(), m, engine.Config{Target: engine.VM})
	trap, ok := errors.AsType[*vm.Trap](err)
	if !ok || !strings.Contains(trap.Reason, "out of bounds") || trap.Stack[0] != "in @poke" || trap.Stack[1] != "in @module, line 7" {
		t.Errorf("the VM gave %v", err)
	}
	for _, target := range []string{engine.Wasm, engine.X86} {
		_, err := engine.Run(t.Context(), m, engine.Config{Target: target})
		if _, ok := errors.AsType[*engine.Crash](err); !ok {
			t.Errorf("%s gave %v", target, err)
		}
	}
}

func TestTheVMNoticesAHandlerThatIsNotArmed(t *testing.T) {
	m := parse(t, ir.EHSjLj, `
func @module() -> value {
entry:
  setjmp #0 -> body, pad
body:
  longjmp 1 unwind pad
pad:
  %error = landed
  return undefined
}`)
	_, err := engine.Run(t.Context(), m, engine.Config{Target: engine.VM})
	if trap, ok := errors.AsType[*vm.Trap](err); !ok || !strings.Contains(trap.Reason, "longjmp") {
		t.Errorf("got %v", err)
	}
}
