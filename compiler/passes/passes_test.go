package passes_test

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"unwind/compiler"
	"unwind/compiler/ir"
)

var update = flag.Bool("update", false, "rewrite each testdata/*.golden from what the pass makes now")

var directive = regexp.MustCompile(`(?m)^; (?:(next|never|count (\d+)): (.*)|after (\S+))$`)

// A test is IR that stands just before a pass or a step. Its comments say what that must make of it:
//
//	; next: TEXT       TEXT comes after what the last such line matched
//	; never: TEXT      TEXT is nowhere
//	; count N: TEXT    TEXT is there N times
//	; after STAGE      the lines that follow are about this pass or step, and not the next pass
//
// Those say what matters, and -update leaves them alone. The .golden file beside the test has the whole
// of each listing, so that any other change is seen too.
func TestFiles(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.uir")
	tested := map[string]bool{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		r := compiler.Compile(compiler.Source{Name: path, Text: text}, compiler.Options{})
		if r.Module() == nil {
			t.Fatalf("%s: %v %+v", path, r.Failure, r.Diagnostics)
		}
		sections := sectionsOf(r)
		for _, s := range sections {
			tested[s.stage] = true
		}
		t.Run(filepath.Base(path), func(t *testing.T) { checkFile(t, r, sections, strings.TrimSuffix(path, ".uir")+".golden") })
	}
	for _, name := range compiler.StageNames()[1:] {
		if !tested[name] {
			t.Errorf("no file tests %s", name)
		}
	}
}

// section is the directives that are about one stage.
type section struct {
	stage      string
	directives [][]string
}

func sectionsOf(r *compiler.Result) []section {
	sections := []section{{stage: r.Stages[1].Name}}
	for _, d := range directive.FindAllStringSubmatch(r.Text, -1) {
		if d[4] != "" {
			sections = append(sections, section{stage: d[4]})
		} else {
			last := &sections[len(sections)-1]
			last.directives = append(last.directives, d)
		}
	}
	return slices.DeleteFunc(sections, func(s section) bool { return len(s.directives) == 0 })
}

func checkFile(t *testing.T, r *compiler.Result, sections []section, golden string) {
	if len(sections) == 0 {
		t.Fatal("the file checks nothing")
	}
	var listings []string
	for _, s := range sections {
		stage := r.Stage(s.stage)
		if stage == nil {
			t.Fatalf("there is no stage %s", s.stage)
		}
		listing := ir.Print(stage.Module)
		checkDirectives(t, s.directives, listing)
		listings = append(listings, listing)
	}
	got := strings.Join(listings, "\n")
	if *update {
		if err := os.WriteFile(golden, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if want, _ := os.ReadFile(golden); got != string(want) {
		t.Errorf("the IR differs from %s; if it should, run with -update and read the diff. It is now:\n%s", golden, got)
	}
}

func checkDirectives(t *testing.T, directives [][]string, listing string) {
	rest := listing
	for _, d := range directives {
		count, _ := strconv.Atoi(d[2])
		holds := strings.Count(listing, d[3]) == count
		if d[1] == "next" {
			_, rest, holds = strings.Cut(rest, d[3])
		}
		if !holds {
			t.Fatalf("%s\ndoes not hold in\n%s", d[0], listing)
		}
	}
}
