package compiler

import (
	"slices"
	"strings"
	"testing"

	"unwind/compiler/ir"
	"unwind/compiler/passes"
)

const sample = `
function square(x: number) { return x * x; }
let total = 0;
for (let i = 0; i < 3 && total < 100; i++) {
  try { total += Math.sqrt(square(i)); console.log(i); } finally { console.log(total); }
}`

func sampleSource() Source { return Source{Name: "main.ts", Text: []byte(sample)} }

func textOf(m *ir.Module) Source { return Source{Name: "stage.uir", Text: []byte(ir.Print(m))} }

func stageNames(r *Result) string {
	var names []string
	for _, stage := range r.Stages {
		names = append(names, stage.Name)
	}
	return strings.Join(names, " ")
}

func extraPass(needs, before ir.Facts) Row {
	return Row{Pass: Pass{Name: "extra", Optional: true}, Needs: needs, Before: before, Run: func(*passes.Run) {}}
}

func TestAnUnsoundTableIsRefused(t *testing.T) {
	named := func(name string, optional bool) Row {
		return Row{Pass: Pass{Name: name, Optional: optional}, Run: func(*passes.Run) {}}
	}
	for want, row := range map[string]Row{
		"extra must come after suspends": extraPass(ir.TasksMarked, 0),
		"extra must come before flatten": extraPass(0, ir.Flat),
		`"types" is taken`:               named("types", true),
		"is not one word":                named("a,b", true),
		"be optional or give a fact":     named("extra", false),
		"must give the facts":            named("roots", true),
	} {
		if _, err := Standard().Insert("ssa", row); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestSavedTextOpensWithANewPassAnywhere(t *testing.T) {
	saved := mustCompile(t, sampleSource(), Options{Opt: 2})
	for at, pass := range Passes() {
		longer, err := Standard().Insert(pass.Name, extraPass(ir.Built, 0))
		if err != nil {
			t.Fatal(err)
		}
		for n, stage := range saved.Stages {
			r := longer.Compile(textOf(stage.Module), Options{})
			if r.Module() == nil || !r.Module().Holds(ir.Rooted) || r.Module().After("extra") != (n <= at) {
				t.Errorf("text after %s with a new pass after %s: %s %+v", stage.Name, pass.Name, stageNames(r), r.Diagnostics)
			}
		}
	}
	if len(Passes()) != len(saved.Stages) {
		t.Error("Insert has changed the standard pipeline")
	}
}

func TestThePassesLine(t *testing.T) {
	const early = "build closures cleanups finally flatten ssa"
	for line, want := range map[string]string{
		early + " simplify":            "simplify suspends coroutines exceptions roots",
		early + " simplify types":      "types suspends coroutines exceptions roots",
		early + " suspends":            "suspends coroutines exceptions roots",
		early + " types/infer":         "types/infer types nothrow simplify suspends coroutines exceptions roots",
		"":                             "must be listed",
		"build ssa":                    "ssa must come after flatten",
		early + " ssa":                 "ssa is listed twice",
		early + " suspends types":      "types must come before suspends",
		early + " unroll":              `there is no pass "unroll"`,
		early + " types/guess":         `there is no pass "types/guess"`,
		early + " types/infer nothrow": "it must come last",
	} {
		r := compileText("main.uir", "unwind-ir 1\npasses "+line+"\nfunc @module() -> value {\nentry:\n  return 1\n}")
		if r.Refused() && (r.Diagnostics[0].Line != 2 || !strings.Contains(r.Diagnostics[0].Message, want)) || !r.Refused() && stageNames(r) != want {
			t.Errorf("%s: got %s %+v, want %s", line, stageNames(r), r.Diagnostics, want)
		}
	}
}

func TestSkipIsNormalised(t *testing.T) {
	for skip, want := range map[string]string{"simplify, types,types,": "types,simplify", None: "", " ": ""} {
		if got, err := (Options{Skip: skip}).Normalize(); err != nil || got.Skip != want {
			t.Errorf("%q: got %q, %v", skip, got.Skip, err)
		}
	}
	for skip, want := range map[string]string{
		"flatten": "ssa needs it", "types,ssa": "suspends needs it", "roots": "the back end needs it", "build": "closures needs it",
		"typos": "no such pass; the optional passes are types, nothrow, simplify", "types/infer": "no such pass",
	} {
		if _, err := (Options{Skip: skip}).Normalize(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", skip, err, want)
		}
	}
}

func TestTextRemembersWhatIsSkipped(t *testing.T) {
	r := mustCompile(t, sampleSource(), Options{Skip: "simplify,types"})
	if r.Stage("types") != nil || r.Stage("types/infer") != nil || r.Stage("simplify") != nil || r.Stage("nothrow") == nil {
		t.Fatal(stageNames(r))
	}
	for _, stage := range r.Stages {
		again := mustCompile(t, textOf(stage.Module), Options{})
		if again.Options != r.Options || !slices.Equal(again.Module().Done, r.Module().Done) {
			t.Errorf("after %s: %+v, %s", stage.Name, again.Options, stageNames(again))
		}
	}
}

func TestGivenOptionsTakeThePlaceOfTheHeaders(t *testing.T) {
	header := Options{EH: "sjlj", Finally: "duplicate", Opt: 2, Skip: "types,simplify", Inject: "map-order"}
	defaults := Options{EH: "check", Finally: "dispatch"}
	saved := mustCompile(t, sampleSource(), header)
	for _, c := range []struct {
		after       string
		given, want Options
	}{
		{"build", Options{}, header},
		{"build", defaults.Explicit(), defaults},
		{"build", defaults, Options{EH: "check", Finally: "dispatch", Opt: 2, Skip: "types,simplify", Inject: "map-order"}},
		{"ssa", Options{Skip: "nothrow", Inject: "phi-dominance"}, Options{EH: "sjlj", Finally: "duplicate", Opt: 2, Skip: "nothrow", Inject: "map-order"}},
		// What the text has been through cannot be chosen again.
		{"nothrow", Options{Skip: "nothrow"}, Options{EH: "sjlj", Finally: "duplicate", Opt: 2, Skip: "types", Inject: "map-order"}},
		{"nothrow", defaults.Explicit(), Options{EH: "check", Finally: "duplicate", Skip: "types"}},
		{"roots", defaults.Explicit(), Options{EH: "sjlj", Finally: "duplicate", Skip: "types,simplify", Inject: "map-order"}},
	} {
		r := mustCompile(t, textOf(saved.Stage(c.after).Module), c.given)
		if r.Options != c.want || optionsOf(r.Module()) != c.want {
			t.Errorf("%+v after %s: got %+v, want %+v", c.given, c.after, r.Options, c.want)
		}
		if uses := strings.Contains(ir.Print(r.Module()), "setjmp"); uses != (c.want.EH == "sjlj") {
			t.Errorf("%+v after %s: the code does not use the strategy that the result names", c.given, c.after)
		}
	}
}

func TestStepsAddUpToTheirPass(t *testing.T) {
	r := mustCompile(t, sampleSource(), Options{})
	code := func(m *ir.Module) string {
		_, after, _ := strings.Cut(ir.Print(m), "\n\n")
		return after
	}
	for _, pass := range Passes() {
		stages, failure := r.Steps(pass.Name)
		if failure != nil || len(stages) != len(pass.Steps()) {
			t.Fatalf("%s has %d steps: %v", pass.Name, len(stages), failure)
		}
		if n := len(stages); n > 0 && code(stages[n-1].Module) != code(r.Stage(pass.Name).Module) {
			t.Errorf("the last step of %s gives\n%s", pass.Name, code(stages[n-1].Module))
		}
		for _, stage := range stages {
			again := mustCompile(t, textOf(stage.Module), Options{})
			if again.Stages[0].Name != stage.Name || withoutNumbers(again.Module()) != withoutNumbers(r.Module()) {
				t.Errorf("the text of %s ends as\n%s", stage.Name, ir.Print(again.Module()))
			}
		}
	}
	if text := ir.Print(r.Stage("types/infer").Module); !strings.Contains(text, "; %x: number, returns number") {
		t.Errorf("the analysis does not say what it found:\n%s", text)
	}
}

func TestEveryPassHasItsSource(t *testing.T) {
	for _, name := range StageNames() {
		files := PassSource(name)
		if len(files) == 0 || slices.ContainsFunc(files, func(file SourceFile) bool { return !strings.Contains(file.Text, "package ") }) {
			t.Errorf("%s has %d files, or one that is not Go", name, len(files))
		}
	}
	if got := PassSource("types/infer")[0].Path; got != "compiler/passes/types_infer.go" {
		t.Errorf("the step's source starts with %s", got)
	}
	if PassSource("../go.mod") != nil || PassSource("types/guess") != nil {
		t.Error("what is no pass has a source")
	}
}
