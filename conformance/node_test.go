package conformance

import (
	"errors"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"unwind/compiler"
	"unwind/internal/oracle"
)

var update = flag.Bool("update", false, "write each program's .out and .exit from Node")

func underNode(t *testing.T, source compiler.Source) outcome {
	t.Helper()
	result := oracle.Run(t.Context(), t, source.Name, string(source.Text))
	if strings.Contains(result.Stderr, "\nSyntaxError") && result.Stdout == "" {
		t.Fatalf("Node rejects the program:\n%s", result.Stderr)
	}
	return outcome{result.Stdout, result.Status}
}

// Node's timers go by the real clock, so a busy machine can reorder them. Unwind gives the order of an
// idle one. A program with timers therefore gets several runs in which to print what is expected.
const runsWithTimers = 5

var usesTimers = regexp.MustCompile(`setTimeout|setInterval|timers/promises|AbortSignal\.timeout|unwind:task`)

func TestExpectedOutputIsNodes(t *testing.T) {
	for _, p := range programs(t) {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			got, stem := underNode(t, p.source), filepath.Join(folder, p.name)
			if !*update {
				for run := 1; run < runsWithTimers && got != p.want && usesTimers.Match(p.source.Text); run++ {
					t.Logf("run %d differs: %s", run, difference(p.want, got))
					got = underNode(t, p.source)
				}
				if got != p.want {
					t.Errorf("the files are not what Node gives: %s", difference(p.want, got))
				}
				return
			}
			err := errors.Join(os.WriteFile(stem+".out", []byte(got.stdout), 0o644), os.RemoveAll(stem+".exit"))
			if got.status != 0 {
				err = errors.Join(err, os.WriteFile(stem+".exit", []byte(strconv.Itoa(got.status)+"\n"), 0o644))
			}
			if err != nil {
				t.Fatal(err)
			}
		})
	}
}
