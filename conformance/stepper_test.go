package conformance

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"unwind/compiler"
	"unwind/compiler/ir"
	"unwind/compiler/vm"
	"unwind/internal/generate"
	"unwind/internal/oracle"
	"unwind/sandbox/engine"
)

const steppedLimit = 20_000

func traceOf(t *testing.T, m *ir.Module) *vm.Trace {
	t.Helper()
	trace, err := engine.Trace(t.Context(), m, steppedLimit)
	if err != nil {
		t.Fatalf("after %v: %v", m.Done, err)
	}
	return trace
}

// everyStage calls visit for each stage that the strategies and the finally styles give, once each.
func everyStage(t *testing.T, source compiler.Source, visit func(name string, m *ir.Module)) {
	t.Helper()
	for _, style := range ir.FinallyStyles() {
		for n, eh := range ir.Strategies() {
			for _, stage := range compile(t, source, compiler.Options{EH: eh, Finally: style}).Stages {
				isNew := stage.Module.Holds(ir.ExceptionsLowered) || n == 0 && (style == ir.FinallyDispatch || stage.Module.Holds(ir.ExitsRouted))
				if isNew {
					visit(fmt.Sprint(stage.Name, " ", eh, " ", style), stage.Module)
				}
			}
		}
	}
	visit("roots with optional passes skipped", compile(t, source, compiler.Options{EH: ir.EHSjLj, Skip: "types,nothrow,simplify"}).Module())
}

// everyStageAndLevel also has the stages of -O2, which know less of the variables.
func everyStageAndLevel(t *testing.T, source compiler.Source, visit func(name string, m *ir.Module)) {
	t.Helper()
	everyStage(t, source, visit)
	result := compile(t, source, compiler.Options{Opt: 2})
	for _, pass := range append(optimisations(), "roots") {
		visit(pass+" at -O2", result.Stage(pass).Module)
	}
	visit("roots at -O2 with one version", compile(t, source, compiler.Options{Opt: 2, Skip: "versions"}).Module())
}

// printedState is what a generated program's twin prints under Node.
type printedState struct {
	Line      int
	Pending   string
	Printed   string
	Variables map[string]json.RawMessage
}

func TestTheStepperShowsWhatGeneratedProgramsPrint(t *testing.T) {
	seeds := 10
	if *sweep {
		seeds = 500
	}
	for seed := 1; seed <= seeds; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			program, twin := generate.Stepped(seed)
			node := oracle.Run(t.Context(), t, "twin.js", twin)
			var states []printedState
			for line := range strings.Lines(node.Stdout) {
				var state printedState
				if err := json.Unmarshal([]byte(line), &state); err != nil {
					t.Fatal(err)
				}
				states = append(states, state)
			}
			if len(states) == 0 || node.Status != 0 {
				t.Fatalf("under Node: %s\n%s", node.Stderr, twin)
			}
			everyStageAndLevel(t, compiler.Source{Name: "main.js", Text: []byte(program)}, func(stage string, m *ir.Module) {
				if problem := compareWithPrinted(traceOf(t, m), states, m); problem != "" {
					t.Fatalf("after %s: %s\n%s", stage, problem, program)
				}
			})
		})
	}
}

// compareWithPrinted holds every step of each line that prints to the state that Node had there.
func compareWithPrinted(trace *vm.Trace, states []printedState, m *ir.Module) string {
	printed := 0
	for n, step := range trace.Steps[1:] {
		if step.Stdout == trace.Steps[n].Stdout {
			continue
		}
		if printed < len(states) && isInlined(m, trace.Steps[n]) {
			printed++ // The stepper shows the call, and the caller's variables.
			continue
		}
		if printed == len(states) || trace.Steps[n].Line != states[printed].Line {
			return fmt.Sprintf("print number %d is shown on line %d", printed, trace.Steps[n].Line)
		}
		want := states[printed]
		printed++
		for at := n; at >= 0 && trace.Steps[at].Line == want.Line && trace.Steps[at].Stdout == trace.Steps[n].Stdout && !trace.Steps[at].Quiet; at-- {
			if problem := compareStep(trace.Steps[at], want, m); problem != "" {
				return fmt.Sprintf("on line %d, %s", want.Line, problem)
			}
		}
	}
	if printed != len(states) && !trace.Truncated {
		return fmt.Sprintf("%d lines are printed, and under Node %d", printed, len(states))
	}
	return ""
}

func isInlined(m *ir.Module, step vm.Step) bool {
	for instr := range m.Func(step.Func).AllInstrs() {
		if instr.Num == step.Num {
			return instr.Pos.Inlined != nil
		}
	}
	return false
}

func compareStep(step vm.Step, want printedState, m *ir.Module) string {
	inSSA := m.Holds(ir.InSSA)
	for name, value := range want.Variables {
		n := slices.IndexFunc(step.Vars, func(v vm.Var) bool { return v.Name == name })
		isPrinted := slices.Contains(strings.Fields(want.Printed), name)
		switch {
		case n < 0 && !isPrinted && (name == "shared" || !strings.HasPrefix(step.Func, "main")):
			// A closure is not given the outer variables that it never uses.
		case n < 0:
			return name + " is missing"
		case bool(step.Vars[n].Unknown) && (!inSSA || isPrinted && !m.After("versions")): // That pass gives up the variables.
			return name + " is not known"
		case !bool(step.Vars[n].Unknown) && step.Vars[n].Value != string(value):
			return fmt.Sprintf("%s is shown as %s, and is %s", name, step.Vars[n].Value, value)
		}
	}
	kind, _, _ := strings.Cut(want.Pending, " ")
	isPartly := step.CompletionUnknown && inSSA && want.Pending != "" && (step.Completion == "" || step.Completion == kind)
	if !isPartly && (step.Completion != want.Pending || step.CompletionUnknown) {
		return fmt.Sprintf("the completion is shown as %q (unknown: %v), and is %q", step.Completion, step.CompletionUnknown, want.Pending)
	}
	return ""
}

// TestTheStepperAgreesWithItselfAtEveryStage looks at every step, where the test above looks at those
// that print. What a later stage shows at a visit to an instruction must be what build shows there.
func TestTheStepperAgreesWithItselfAtEveryStage(t *testing.T) {
	var sources []compiler.Source
	for _, p := range programs(t) {
		if !p.isHeavy() && (*sweep || p.lot()%32 == 0) {
			sources = append(sources, p.source)
		}
	}
	for seed := range map[bool]int{false: 4, true: 200}[*sweep] {
		program, _ := generate.Stepped(1000 + seed)
		sources = append(sources, compiler.Source{Name: fmt.Sprint("stepped", seed, ".js"), Text: []byte(program)})
	}
	for seed := range map[bool]int{false: 4, true: 200}[*sweep] {
		sources = append(sources, compiler.Source{Name: fmt.Sprint("hot", seed, ".js"), Text: []byte(generate.Hot([]int{seed}))})
	}
	for _, source := range sources {
		t.Run(source.Name, func(t *testing.T) {
			t.Parallel()
			var built *vm.Trace
			var builtFrom *ir.Module
			everyStageAndLevel(t, source, func(stage string, m *ir.Module) {
				trace := traceOf(t, m)
				if built == nil {
					built, builtFrom = trace, m
				}
				countsCalls := !m.After("inline")
				if !countsCalls && (built.Truncated || trace.Truncated) {
					return // Nothing says how far the two have both come.
				}
				first := visitsOf(builtFrom, built, countsCalls)
				for at, steps := range visitsOf(m, trace, countsCalls) {
					if !m.Holds(ir.InSSA) && slices.ContainsFunc(steps, hasUnknown) {
						t.Fatalf("after %s, something is not known on line %d", stage, steps[0].Line)
					}
					if len(steps) != len(first[at]) {
						continue // a pass has taken the instruction off some paths
					}
					if !countsCalls && first[at][0].Event == "suspend" {
						continue // its identity passes to where it resumes, which only the count of calls tells apart
					}
					if !countsCalls && steps[0].Event == "return" && first[at][0].Event != "return" {
						continue // likewise a coroutine's start, which becomes the return of its ramp
					}
					for n, step := range steps {
						if problem := contradiction(first[at][n], step); problem != "" {
							t.Fatalf("after %s, in @%s on line %d: %s", stage, step.Func, step.Line, problem)
						}
					}
				}
			})
		})
	}
}

func hasUnknown(step vm.Step) bool {
	return step.CompletionUnknown || slices.ContainsFunc(step.Vars, func(v vm.Var) bool { return bool(v.Unknown) })
}

// visit is an instruction, between one call or output and the next. Where types makes one instruction of
// two, it has the ID of the second and the position of the first, so both must agree.
type visit struct {
	instr         int
	pos           ir.Pos
	calls, output int
}

func visitsOf(m *ir.Module, trace *vm.Trace, countsCalls bool) map[visit][]vm.Step {
	positions := map[int]ir.Pos{}
	for _, f := range m.Funcs {
		for instr := range f.AllInstrs() {
			positions[instr.ID] = instr.Pos
		}
	}
	visits := map[visit][]vm.Step{}
	for _, step := range trace.Steps {
		if trace.Truncated && step.Calls == trace.Steps[len(trace.Steps)-1].Calls {
			break
		}
		at := visit{step.Instr, positions[step.Instr], step.Calls, step.Stdout + step.Stderr}
		if !countsCalls {
			at.calls = 0
		}
		visits[at] = append(visits[at], step)
	}
	return visits
}

func contradiction(first, later vm.Step) string {
	for _, v := range later.Vars {
		n := slices.IndexFunc(first.Vars, func(other vm.Var) bool { return other.Name == v.Name })
		if !v.Unknown && (n < 0 || first.Vars[n] != v) {
			return fmt.Sprintf("%s is %s, where build shows %v", v.Name, v.Value, first.Vars)
		}
	}
	isPartly := later.CompletionUnknown && strings.HasPrefix(first.Completion, later.Completion)
	if !isPartly && later.Completion != first.Completion {
		return fmt.Sprintf("the completion is %q, where build shows %q", later.Completion, first.Completion)
	}
	return ""
}
