package compiler

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"unwind/compiler/ir"
)

func eachFile(t *testing.T, pattern string, test func(t *testing.T, source Source)) {
	t.Helper()
	paths, _ := filepath.Glob("../testdata/" + pattern)
	if len(paths) == 0 {
		t.Fatal("no file matches " + pattern)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			test(t, Source{Name: filepath.Base(path), Text: text})
		})
	}
}

func mustCompile(t *testing.T, source Source, options Options) *Result {
	t.Helper()
	r := Compile(source, options)
	if r.Module() == nil {
		t.Fatalf("%v %+v", r.Failure, r.Diagnostics)
	}
	return r
}

var numbers = regexp.MustCompile(`[.%]\d+| +`)

func withoutNumbers(m *ir.Module) string { return numbers.ReplaceAllString(ir.Print(m), "") }

// Text of any stage goes on to the same end as the source, apart from the numbers in names.
func TestIRTextGoesOnThroughThePasses(t *testing.T) {
	for _, pattern := range []string{"faults/*.ts", "programs/tasks-*.ts", "programs/coro-app-*.ts"} {
		eachFile(t, pattern, func(t *testing.T, source Source) {
			r := mustCompile(t, source, Options{EH: ir.EHSjLj, Finally: "duplicate"})
			want := withoutNumbers(r.Module())
			for _, stage := range r.Stages {
				again := mustCompile(t, Source{Name: "stage.uir", Text: []byte(ir.Print(stage.Module))}, Options{})
				if again.Options != r.Options || withoutNumbers(again.Module()) != want {
					t.Errorf("the text after %s ends as\n%s\nand the source as\n%s", stage.Name, ir.Print(again.Module()), ir.Print(r.Module()))
					return
				}
			}
		})
	}
}

func TestEachFaultIsInThePassThatItNames(t *testing.T) {
	for _, fault := range Faults() {
		eachFile(t, "faults/"+fault.Name+".ts", func(t *testing.T, source Source) {
			sound := mustCompile(t, source, Options{EH: ir.EHSjLj})
			for range 50 { // map-order may give the right order by chance
				r := Compile(source, Options{EH: ir.EHSjLj, Inject: fault.Name})
				if pass := firstChange(sound, r); pass == fault.Pass {
					return
				} else if pass != "" {
					t.Fatalf("the first change is in %s: %v", pass, r.Failure)
				}
			}
			t.Fatal("the fault changes nothing")
		})
	}
}

func firstChange(sound, faulty *Result) string {
	for n, stage := range faulty.Stages {
		_, a, _ := strings.Cut(ir.Print(stage.Module), "\npasses")
		if _, b, _ := strings.Cut(ir.Print(sound.Stages[n].Module), "\npasses"); a != b {
			return stage.Name
		}
	}
	if faulty.Failure != nil && len(faulty.Failure.Problems) > 0 {
		return faulty.Failure.Pass
	}
	return ""
}

// FuzzIRInput checks that IR is either refused, or goes through every later pass.
func FuzzIRInput(f *testing.F) {
	paths, _ := filepath.Glob("passes/testdata/*.uir")
	for _, path := range paths {
		text, _ := os.ReadFile(path)
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		if r := Compile(Source{Name: "fuzz.uir", Text: text}, Options{}); r.Failure != nil {
			t.Fatal(r.Failure)
		}
	})
}

// These are the shapes of the programs in which other compilers had the faults. Where a fault needs more
// than that, its page in the gallery says what, and the second program has it.
func TestTheShapesThatFaultsNeed(t *testing.T) {
	const (
		preserving = `import { preserve } from "unwind:gc"; function f(a) { using _ = preserve(a); try { %s } catch {} } f("");`
		looping    = `function f() { let i = 0; while (true) { i = i + 1; if (i === 3) break; continue; } %s return i; } f();`
		tasks      = `import { go, pause } from "unwind:task";
			function a() { pause(); } function b() { a(); console.log("b"); } function c() { b(); return 1; } go(c);`
	)
	for _, c := range []struct{ fault, text, pass string }{
		{"token-through-phic", fmt.Sprintf(preserving, ""), ""},
		{"token-through-phic", fmt.Sprintf(preserving, "console.log(a);"), "exceptions"},
		{"phi-dominance", fmt.Sprintf(looping, ""), ""},
		{"phi-dominance", fmt.Sprintf(looping, "i = i * 2;"), "ssa"},
		{"map-order", tasks, "coroutines"},
	} {
		source := Source{Name: "main.js", Text: []byte(c.text)}
		sound, pass := mustCompile(t, source, Options{EH: ir.EHSjLj}), ""
		for n := 0; n < 20 && pass == ""; n++ { // map-order may give the right order by chance
			pass = firstChange(sound, Compile(source, Options{EH: ir.EHSjLj, Inject: c.fault}))
		}
		if pass != c.pass {
			t.Errorf("%s first changes the pass %q, not %q, of %s", c.fault, pass, c.pass, c.text)
		}
	}
}

func TestDuplicateSaysWhereItGoesBackToDispatch(t *testing.T) {
	text := "function f(a) {\n" + strings.Repeat("try { if (a()) return; } finally {\n", 7) + "a();" + strings.Repeat("}", 8)
	r := mustCompile(t, Source{Name: "main.js", Text: []byte(text)}, Options{Finally: ir.FinallyDuplicate})
	if len(r.Diagnostics) != 1 || r.Diagnostics[0].Severity != SeverityInfo || !strings.Contains(r.Diagnostics[0].Message, "use dispatch") {
		t.Errorf("got %+v", r.Diagnostics)
	}
}

func TestMapOrderShufflesWhatIsSaved(t *testing.T) {
	source := Source{Name: "main.js", Text: []byte("async function f(a, b, c) { await 0; return [a, b, c]; } f([], [], []);")}
	stores, orders := regexp.MustCompile(`frame.store \S+`), map[string]bool{}
	for range 30 {
		resume := mustCompile(t, source, Options{Inject: "map-order"}).Module().Func("f.resume")
		orders[fmt.Sprint(stores.FindAllString(ir.PrintFunc(resume), -1))] = true
	}
	if len(orders) < 2 {
		t.Errorf("the stores always come as %v", orders)
	}
}
