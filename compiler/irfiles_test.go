package compiler

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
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

var directive = regexp.MustCompile(`(?m)^; (?:(next|never|count (\d+)): (.*)|after (\w+))$`)

// A pass test is IR whose comments say what the next pass must make of it:
//
//	; next: TEXT       TEXT comes after what the last such line matched
//	; never: TEXT      TEXT is nowhere
//	; count N: TEXT    TEXT is there N times
//	; after PASS       the lines that follow are about a later pass
func TestPasses(t *testing.T) {
	eachFile(t, "passes/*.uir", func(t *testing.T, source Source) {
		r := mustCompile(t, source, Options{})
		whole := ir.Print(r.Stages[1].Module)
		rest, directives := whole, directive.FindAllStringSubmatch(r.Text, -1)
		if len(directives) == 0 {
			t.Fatal("the file checks nothing")
		}
		for _, d := range directives {
			ok := true
			switch count, _ := strconv.Atoi(d[2]); {
			case d[4] != "":
				whole = ir.Print(r.Stage(d[4]).Module)
				rest = whole
			case d[1] == "next":
				_, rest, ok = strings.Cut(rest, d[3])
			default:
				ok = strings.Count(whole, d[3]) == count
			}
			if !ok {
				t.Fatalf("%s\ndoes not hold in\n%s", d[0], whole)
			}
		}
	})
}

// A verifier test has "; error: TEXT" on each line that must be refused, and on no other.
func TestVerifier(t *testing.T) {
	eachFile(t, "verifier/*.uir", func(t *testing.T, source Source) {
		r := Compile(source, Options{})
		if !r.Refused() || r.Failure != nil {
			t.Fatalf("it was not refused: %v", r.Failure)
		}
		got := map[int]string{}
		for _, d := range r.Diagnostics {
			got[d.Line] += d.Message
		}
		for n, line := range strings.Split(r.Text, "\n") {
			_, want, expected := strings.Cut(line, "; error: ")
			if expected != (got[n+1] != "") || !strings.Contains(got[n+1], want) {
				t.Errorf("line %d: got %q, want %q", n+1, got[n+1], want)
			}
		}
	})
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
	paths, _ := filepath.Glob("../testdata/passes/*.uir")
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
