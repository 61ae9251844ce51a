package sandbox

import (
	"strings"
	"testing"
	"time"
)

func TestOnlyTheRuntimeCanRefuseOrReachALimit(t *testing.T) {
	pool := NewPool(Config{Limits: Limits{Memory: 8 << 20}})
	defer pool.Close()
	for _, c := range []struct {
		name, source, status, message string
		exitCode                      int
	}{
		{"imitated refusal", `console.error("unwind: Proxy is not supported (line 1)"); process.exit(65);`, StatusExited, "", ExitRefused},
		{"imitated limit", `console.error("unwind: the program reached its memory limit"); process.exit(124);`, StatusExited, "", ExitLimit},
		{"refusal after half a line", "process.stderr.write('so');\nIntl.Locale;", StatusRefused, "Intl is not supported (line 2)", ExitRefused},
		{"limit", "const all = [];\nfor (;;) all.push({ all });", StatusLimit, "the program reached its memory limit (line 2)", ExitLimit},
	} {
		for _, target := range Targets() {
			got, err := RunCaptured(t.Context(), pool, RunRequest{Program: Program{Source: c.source, Filename: "main.js"}, Target: target})
			if err != nil || got.Status != c.status || got.Message != c.message || got.ExitCode != c.exitCode {
				t.Errorf("%s on %s: got %+v, %v", c.name, target, got, err)
			}
			if strings.Count(got.Stderr, "unwind: ") != 1 || !strings.HasSuffix(got.Stderr, c.message+"\n") {
				t.Errorf("%s on %s: standard error is %q", c.name, target, got.Stderr)
			}
		}
	}
}

func TestARunThatIsStoppedSaysWhere(t *testing.T) {
	pool := NewPool(Config{Limits: Limits{RunTime: time.Second, Output: 100}})
	defer pool.Close()
	for source, limit := range map[string]string{
		"let n = 0;\nfor (;;) n++;":                 LimitRunTime,
		"let n = 0;\nfor (;;) console.log('more');": LimitOutput,
	} {
		got, err := RunCaptured(t.Context(), pool, RunRequest{Program: Program{Source: source}, Target: TargetWasm})
		if err != nil || got.Limit != limit || got.Line != 2 || !strings.Contains(got.Stderr, "line 2") {
			t.Errorf("%q: got %+v, %v", source, got, err)
		}
	}
}
