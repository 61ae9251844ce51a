package conformance

import (
	"bytes"
	"flag"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"unwind/compiler"
	"unwind/compiler/ir"
	"unwind/sandbox"
	"unwind/sandbox/engine"
)

var sweep = flag.Bool("sweep", false, "run every program with every combination of options")

func TestMain(m *testing.M) {
	sandbox.Main()
	os.Exit(m.Run())
}

const folder = "../testdata/programs"

type outcome struct {
	stdout string
	status int
}

type program struct {
	name   string
	source compiler.Source
	want   outcome
}

func programs(t *testing.T) []program {
	t.Helper()
	paths, _ := filepath.Glob(folder + "/*.*[tj]s")
	if len(paths) == 0 {
		t.Fatal("there are no programs in " + folder)
	}
	var list []program
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		stem := strings.TrimSuffix(path, filepath.Ext(path))
		stdout, _ := os.ReadFile(stem + ".out") // TestExpectedOutputIsNodes finds one that is missing
		exit, _ := os.ReadFile(stem + ".exit")
		status, _ := strconv.Atoi(strings.TrimSpace(string(exit)))
		list = append(list, program{filepath.Base(stem), compiler.Source{Name: filepath.Base(path), Text: text}, outcome{string(stdout), status}})
	}
	return list
}

// pick returns the number that chooses a program's options. It comes from the name alone, so that
// a new program does not change what the others are tested with.
func (p program) pick() int { return int(crc32.ChecksumIEEE([]byte(p.name)) >> 1) }

// variants returns the twelve combinations of strategy, finally style and optimisation level.
func variants() []compiler.Options {
	var all []compiler.Options
	for _, opt := range []int{0, 2} {
		for _, finally := range []string{"dispatch", "duplicate"} {
			for _, eh := range []string{ir.EHCheck, ir.EHSjLj, ir.EHTable} {
				all = append(all, compiler.Options{EH: eh, Finally: finally, Opt: opt})
			}
		}
	}
	return all
}

// someVariants returns all the variants in a sweep, and otherwise one, which n picks. Only one in
// five is at -O2, where LLVM takes ten times as long.
func someVariants(n int) []compiler.Options {
	all := variants()
	if *sweep {
		return all
	}
	if n%5 == 0 {
		all = all[6:]
	}
	return all[n%6:][:1]
}

func compile(t *testing.T, source compiler.Source, options compiler.Options) *compiler.Result {
	t.Helper()
	result := compiler.Compile(source, options)
	if result.Failure != nil {
		t.Fatalf("%+v: %v", options, result.Failure)
	}
	if result.Refused() {
		t.Fatalf("%+v: refused: %+v", options, result.Diagnostics)
	}
	return result
}

func expect(t *testing.T, m *ir.Module, config engine.Config, want outcome) {
	t.Helper()
	var stdout, stderr bytes.Buffer
	config.Stdout, config.Stderr, config.Opt = &stdout, &stderr, m.Options.Opt
	status, err := engine.Run(t.Context(), m, config)
	if got := (outcome{stdout.String(), status}); err != nil || got != want {
		t.Errorf("%s after %s, %+v, stress %v: %s\nerror: %v\nstandard error: %.500s",
			config.Target, m.Done[len(m.Done)-1], m.Options, config.GCStress, difference(got, want), err, stderr.String())
	}
}

func difference(got, want outcome) string {
	a, b := strings.Split(got.stdout+"\n", "\n"), strings.Split(want.stdout+"\n", "\n")
	for n := range min(len(a), len(b)) {
		if a[n] != b[n] {
			return fmt.Sprintf("line %d is %q, and under Node %q", n+1, a[n], b[n])
		}
	}
	return fmt.Sprintf("%d lines and status %d, and under Node %d and %d", len(a)-2, got.status, len(b)-2, want.status)
}
