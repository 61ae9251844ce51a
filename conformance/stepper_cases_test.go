package conformance

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"unwind/compiler"
	"unwind/compiler/ir"
	"unwind/compiler/vm"
)

func stepperCase(t *testing.T, name string) compiler.Source {
	t.Helper()
	text, err := os.ReadFile("../testdata/stepper/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return compiler.Source{Name: name, Text: text}
}

func script(text string) compiler.Source { return compiler.Source{Name: "main.js", Text: []byte(text)} }

// printing returns the step that prints a line of the output.
func printing(t *testing.T, trace *vm.Trace, line string) vm.Step {
	t.Helper()
	for n, next := range trace.Steps[1:] {
		if trace.Stdout[trace.Steps[n].Stdout:next.Stdout] == line+"\n" {
			return trace.Steps[n]
		}
	}
	t.Fatalf("no step prints %q of %q", line, trace.Stdout)
	return vm.Step{}
}

// summary puts a step's state on one line.
func summary(step vm.Step) string {
	var parts []string
	for _, v := range step.Vars {
		parts = append(parts, v.Name+"="+map[vm.Negated]string{false: v.Value, true: "?"}[v.Unknown])
	}
	parts = append(parts, "pending:"+step.Completion, fmt.Sprint("suspended:", len(step.Suspended)))
	for _, queue := range step.Queues {
		parts = append(parts, queue.Name+":"+strings.ReplaceAll(strings.Join(queue.Entries, ", "), ".resume", ""))
	}
	return "| " + strings.Join(parts, " | ") + " |"
}

func TestWhatTheStepperShowsWhereALineIsPrinted(t *testing.T) {
	for _, c := range []struct {
		source  compiler.Source
		printed string
		shown   []string
	}{
		{stepperCase(t, "constant-assigned-in-try.ts"), "middle finally failed", []string{`| n=1 | state="failed" | pending:throw Error: boom |`}},
		{
			script("const r = /a+/gi, n = -(2n ** 63n), big = 2n ** 99n, b = Int8Array.of(1, -2), d = b.buffer;\nconsole.log('made');\nconsole.log(r, n, big, b, d);"),
			"made", []string{"| r=/a+/gi | n=-9223372036854775808n | big=…n (100 bits) | b=Int8Array(2) [1, -2] | d=ArrayBuffer(2) |"},
		},
		{stepperCase(t, "captured-variable.ts"), "still open 0", []string{"| open=0 |"}},
		{stepperCase(t, "nested-finally.ts"), "inner", []string{`| pending:return "r1" |`}},
		{stepperCase(t, "nested-finally.ts"), "outer", []string{`| pending:return "r1" |`}},
		{stepperCase(t, "names-like-slots.ts"), "mine 6", []string{`| completion=1 | result="mine" | exception=6 | pending:return "r1" |`}},
		{stepperCase(t, "names-like-slots.ts"), "nested", []string{"| pending:normal |"}},
		{stepperCase(t, "names-like-slots.ts"), "after nested", []string{`| pending:return "r1" |`}},
		{stepperCase(t, "names-like-slots.ts"), "2", []string{"| completion=2 | i=1 | pending: |"}},
		{stepperCase(t, "unstarted-generator.ts"), "closed at 1", []string{"| limit=5 | i=1 | pending:return undefined |"}},
		{stepperCase(t, "unstarted-generator.ts"), "end", []string{"| suspended:0 |"}},
		{
			script("async function* g() {}\nconst it = g();\nit.return();\nconsole.log('closed');"),
			"closed", []string{"| suspended:0 |"},
		},
		{ // An unset variable is not listed, neither as zero nor with the last iteration's value.
			script("function f() { console.log(round); }\nlet round = 0;\nfor (; round < 2; round++) { f(); let late = 5; }\nlet last = 1;\nconst g = () => last;"),
			"1", []string{"| round=1 | pending: |"},
		},
		{ // Variables that the code no longer needs outlast a suspension.
			script("async function f(a) {\n  const b = await 1, c = await 2;\n  await 3;\n  console.log('on');\n}\nf(7);"),
			"on", []string{"| a=7 | b=1 | c=2 | pending: |"},
		},
		{ // A task's callers get their own variables back.
			script(`import { go, pause } from "unwind:task";
				function inner(a) { pause(); Object(a); }
				function outer(b) { inner(1); console.log("task"); }
				go(outer, 2);`),
			"task", []string{"| b=2 | pending: |"},
		},
		{ // What the collector has freed is still shown, and watching it has not kept it alive.
			script(`import { gc } from "unwind:gc";
				function f() {
				  const box = { list: [1] };
				  let n = 2;
				  globalThis.count = () => n;
				  globalThis.count = globalThis.ref = new WeakRef(box);
				  return { then(go) { setTimeout(go); }, box };
				}
				const { box } = f();
				const text = "a" + box.list;
				await new Promise((go) => setTimeout(go));
				gc();
				const noise = Array.from({ length: 50 }).map(Object);
				console.log(globalThis.ref.deref());`),
			"undefined", []string{`| box={list: […]} | text="a1" |`},
		},
		{
			script(`function a() {} function b() {}
				async function w() { await 0; }
				setTimeout(a, 20); setTimeout(b, 10); clearTimeout(setTimeout(a, 5)); setImmediate(a);
				w(); Promise.resolve().then(a); process.nextTick(b); console.log("first");`),
			"first", []string{
				"| ticks:call [Function b] | microtasks:resume @w on line 2, call [Function a] |",
				"| timers:call [Function b] at 10 ms, call [Function a] at 20 ms | immediates:call [Function a] |",
			},
		},
		{ // What is left of a batch that is being run is still waiting.
			script(`function a() {} process.nextTick(() => console.log("tick")); process.nextTick(a);`),
			"tick", []string{"| ticks:call [Function a] |"},
		},
		{
			script(`function a() {} setImmediate(() => console.log("immediate")); setImmediate(a);`),
			"immediate", []string{"| immediates:call [Function a] |"},
		},
	} {
		t.Run(c.printed, func(t *testing.T) {
			t.Parallel()
			everyStage(t, c.source, func(stage string, m *ir.Module) {
				got := summary(printing(t, traceOf(t, m), c.printed))
				for _, want := range c.shown {
					if !strings.Contains(got, want) {
						t.Errorf("after %s: got %s, want %s", stage, got, want)
					}
				}
			})
		})
	}
}

func TestTheStepperVisitsTheLinesThatRun(t *testing.T) {
	source := script(`async function f(n) {
  try {
    if (n === 0) return n;
    using r = { [Symbol.dispose]: Object };
    if (n === 1) return console.log(n);
  } finally {
    await console.log("finally"); Object();
  }
}
f(1);`)
	everyStage(t, source, func(stage string, m *ir.Module) {
		var lines, cleanups []int
		for _, step := range traceOf(t, m).Steps {
			if step.Line == 0 || step.Event == "resume" && step.Line < 7 {
				t.Errorf("after %s, a step with the event %q is on line %d", stage, step.Event, step.Line)
			}
			if step.Event == "suspend" && step.Completion != "return undefined" {
				t.Errorf("after %s, %q is pending at the suspension", stage, step.Completion)
			}
			if step.Event == "resume" && !strings.HasPrefix(summary(step), "| n=1 | pending:return undefined |") {
				t.Errorf("after %s, the call is resumed with %s", stage, summary(step))
			}
			if step.EntersCleanup {
				cleanups = append(cleanups, step.Line)
			}
			// The lines of the function's head and of the braces come and go with the passes.
			if !step.Quiet && step.Line > 2 && step.Line < 8 {
				lines = append(lines, step.Line)
			}
		}
		if lines = slices.Compact(lines); !slices.Equal(lines, []int{3, 4, 5, 4, 7}) || !slices.Equal(cleanups, []int{4, 7}) {
			t.Errorf("after %s, the lines are %v, and the cleanups are on %v", stage, lines, cleanups)
		}
	})
}

// The pass cleanups moves such a return to after the cleanup, but in the source it is pending there.
func TestALastReturnIsPendingWhileAUsingIsDisposed(t *testing.T) {
	everyStage(t, script("function f() { using a = null, b = null; return 'done'; }\nf();"), func(stage string, m *ir.Module) {
		var pending []string
		for _, step := range traceOf(t, m).Steps {
			if step.EntersCleanup {
				pending = append(pending, step.Completion)
			}
		}
		if !slices.Equal(pending, []string{`return "done"`, `return "done"`}) {
			t.Errorf("after %s: %q", stage, pending)
		}
	})
}

func TestTheStepperSaysWhatItLeavesOut(t *testing.T) {
	var text strings.Builder
	for n := range 200 {
		fmt.Fprintf(&text, "using r%d = null;\n", n)
	}
	text.WriteString("function down(n) { if (n) down(n - 1); else console.log('deep'); }\ndown(40);\nconsole.log('many');")
	for _, stage := range compile(t, script(text.String()), compiler.Options{}).Stages {
		trace := traceOf(t, stage.Module)
		if deep := printing(t, trace, "deep"); deep.Depth != 42 || len(deep.Stack) != 32 {
			t.Errorf("after %s, %d frames of %d are listed", stage.Name, len(deep.Stack), deep.Depth)
		}
		if many := printing(t, trace, "many"); !many.MoreVars || many.Vars[len(many.Vars)-1].Name != "r199" {
			t.Errorf("after %s: %s", stage.Name, summary(many))
		}
	}
}

// IR text has no debug information, so nothing in it may be shown as one of the source's variables.
func TestTheStepperShowsIRTextAsItIs(t *testing.T) {
	source := stepperCase(t, "constant-assigned-in-try.ts")
	for _, stage := range compile(t, source, compiler.Options{}).Stages {
		read := compile(t, compiler.Source{Name: "main.uir", Text: []byte(ir.Print(stage.Module))}, compiler.Options{}).Stages[0].Module
		step := printing(t, traceOf(t, read), "middle finally failed")
		if slices.ContainsFunc(step.Vars, func(v vm.Var) bool { return !strings.ContainsAny(v.Name[:1], "$%@") }) {
			t.Errorf("after %s: %s", stage.Name, summary(step))
		}
		if !read.Holds(ir.InSSA) && !strings.Contains(summary(step), `| $state="failed" |`) {
			t.Errorf("after %s, the slot is missing from %s", stage.Name, summary(step))
		}
		if step.Completion != "" && step.Completion != "throw Error: boom" {
			t.Errorf("after %s, %s is pending", stage.Name, step.Completion)
		}
	}
}
