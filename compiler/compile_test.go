package compiler

import (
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
