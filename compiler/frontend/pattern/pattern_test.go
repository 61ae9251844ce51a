package pattern_test

import (
	"os"
	"strings"
	"testing"

	"unwind/compiler/frontend/pattern"
)

// Each line of the file is a literal, a tab, and the end of the message that Node 26 gives for it.
func TestLiteralsAreJudgedAsNodeJudgesThem(t *testing.T) {
	cases, err := os.ReadFile("testdata/literals.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(cases)) {
		literal, want, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		if got := pattern.Check(literal); (got == "") != (want == "") || !strings.HasSuffix(got, want) {
			t.Errorf("%s: got %q, want %q", literal, got, want)
		}
	}
}
