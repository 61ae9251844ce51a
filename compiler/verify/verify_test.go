package verify_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"unwind/compiler"
)

var update = flag.Bool("update", false, "rewrite the expected errors in testdata/*.uir that no longer hold")

const marker = " ; error: "

// A test is IR with "; error: TEXT" on each line that must be refused, and on no other.
func TestFiles(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.uir")
	if len(paths) == 0 {
		t.Fatal("there are no tests")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) { checkFile(t, path) })
	}
}

func checkFile(t *testing.T, path string) {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	r := compiler.Compile(compiler.Source{Name: path, Text: text}, compiler.Options{})
	if !r.Refused() || r.Failure != nil {
		t.Fatalf("it was not refused: %v", r.Failure)
	}
	messages := map[int]string{}
	for _, d := range r.Diagnostics {
		messages[d.Line] += d.Message + "\n"
	}
	lines := strings.Split(r.Text, "\n")
	for n, line := range lines {
		code, want, isExpected := strings.Cut(line, marker)
		got := messages[n+1]
		switch {
		case isExpected == (got != "") && strings.Contains(got, want):
		case !*update:
			t.Errorf("line %d: got %q, want %q", n+1, got, want)
		case got == "":
			lines[n] = code
		default:
			first, _, _ := strings.Cut(got, "\n")
			lines[n] = code + marker + first
		}
	}
	if *update {
		if err := os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}
