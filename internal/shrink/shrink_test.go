package shrink

import (
	"strings"
	"testing"
)

func TestProgramKeepsOnlyWhatTheTestNeeds(t *testing.T) {
	for _, c := range []struct{ source, needed, want string }{
		{"// a comment\n\nlet a = 1;\nif (a) {\n  for (;;) {\n    keep(1, [2, 3]);\n  }\n} else other();\n", "keep(", "keep();\n"},
		{"class A extends B {\n  x: number = 1;\n  m(p: string) {}\n  get kept() { return 1; }\n}\n", "get kept", "class A {\n  get kept() {}\n}\n"},
		{"try {\n  a();\n} catch (e) {\n  b();\n} finally {\n  c();\n}\n", "finally", "try {} finally {}\n"},
		{"log(`é${f(a ? kept : b)}`);", "kept", "kept;"},
	} {
		got, complete := Program("main.ts", c.source, func(candidate string) Verdict {
			if strings.Contains(candidate, c.needed) {
				return Accept
			}
			return Reject
		})
		if squeeze := func(s string) string { return strings.Join(strings.Fields(strings.ReplaceAll(s, ";", "")), "") }; !complete || len(squeeze(got)) > len(squeeze(c.want)) {
			t.Errorf("%q shrinks to %q, want %q", c.source, got, c.want)
		}
	}
}

func TestProgramStopsWhenTold(t *testing.T) {
	const source = "a();\nb();\n"
	tries := 0
	got, complete := Program("main.js", source, func(string) Verdict {
		tries++
		return Stop
	})
	if got != source || complete || tries != 1 {
		t.Errorf("got %q, complete %v after %d tries", got, complete, tries)
	}
}
