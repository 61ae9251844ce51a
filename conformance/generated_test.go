package conformance

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"unwind/compiler"
	"unwind/internal/generate"
	"unwind/internal/oracle"
	"unwind/internal/shrink"
	"unwind/sandbox"
	"unwind/sandbox/engine"
)

var (
	firstSeed = flag.Int("seed", 1, "the seed of the first generated program")
	onVM      = flag.Int("programs", 150, "how many generated programs run on the VM")
	onEngines = flag.Int("everywhere", 3, "how many run on every engine, strategy and optimisation level")
)

// batches says how many programs share a module, so that starting Node, llc and the linker costs
// little, and how large each is. LLVM at -O2 takes thirty times as long over a line as the VM does.
type batches struct{ count, batchSize, programSize int }

var (
	strategies = []string{"check", "sjlj", "table"}
	lowerings  = []string{"dispatch", "duplicate"}
)

// generatedUnderNode returns what Node 26 prints for a module, and whether it ran without an error.
func generatedUnderNode(t *testing.T, source string, limit time.Duration) (string, error) {
	t.Helper()
	ctx, stop := context.WithTimeout(t.Context(), limit)
	defer stop()
	result := oracle.Run(ctx, t, "generated.js", source)
	if result.Status != 0 {
		return result.Stdout, fmt.Errorf("exit status %d: %.500s", result.Status, result.Stderr)
	}
	return result.Stdout, nil
}

func underUnwind(t *testing.T, pool *sandbox.Pool, source string, how sandbox.RunRequest) sandbox.RunResponse {
	t.Helper()
	how.Source, how.Filename = source, "generated.js"
	response, err := sandbox.RunCaptured(t.Context(), pool, how)
	if err != nil {
		t.Fatal(err)
	}
	return response
}

// inThisProcess spares a sweep the cost of workers, which only a program that fails needs.
func inThisProcess(t *testing.T, result *compiler.Result, how sandbox.RunRequest) (string, error) {
	module := result.Module()
	if module == nil {
		return "", errors.New(fmt.Sprint("it does not compile: ", result.Diagnostics, result.Failure))
	}
	if how.After != "" {
		module = result.Stage(how.After).Module
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var stdout strings.Builder
	status, err := engine.Run(ctx, module, engine.Config{
		Target: how.Target, Opt: how.Options.Opt, Stdout: &stdout, Started: func() { time.AfterFunc(time.Minute, stop) },
	})
	if err == nil && status != 0 {
		err = fmt.Errorf("exit status %d", status)
	}
	return stdout.String(), err
}

// compareBatches runs so many programs, each batch in the ways that are given for its number.
func compareBatches(t *testing.T, s batches, ways func(batch int) []sandbox.RunRequest) {
	for batch := 0; batch*s.batchSize < s.count; batch++ {
		var seeds []int
		for n := batch * s.batchSize; n < min(s.count, (batch+1)*s.batchSize); n++ {
			seeds = append(seeds, *firstSeed+n)
		}
		source := generate.Batch(seeds, s.programSize)
		want, err := generatedUnderNode(t, source, 2*time.Minute)
		if err != nil || strings.Count(want, "\n") != len(seeds) {
			t.Fatalf("under Node, the seeds from %d gave: %v", seeds[0], err)
		}
		var result *compiler.Result
		for _, how := range ways(batch) {
			if result == nil || result.Options != how.Options {
				result = compiler.Compile(compiler.Source{Name: "generated.js", Text: []byte(source)}, how.Options)
			}
			if got, err := inThisProcess(t, result, how); got != want || err != nil {
				t.Errorf("seeds from %d differ on %s after %q with %+v: %v", seeds[0], how.Target, how.After, how.Options, err)
				t.Fatal(smallestFailure(t, seeds, s.programSize, how))
			}
		}
		if done := batch*s.batchSize + len(seeds); done == s.count || done%(s.count/10+1) < s.batchSize {
			t.Logf("%d programs agree", done)
		}
	}
}

// smallestFailure finds one program of a batch that fails alone, and shrinks it for a minute.
func smallestFailure(t *testing.T, seeds []int, size int, how sandbox.RunRequest) string {
	pool := sandbox.NewPool(sandbox.Config{Limits: sandbox.Limits{RunTime: 2 * time.Second}, Debug: os.Stderr})
	defer pool.Close()
	status := ""
	differs := func(source string) bool {
		want, err := generatedUnderNode(t, source, 3*time.Second) // A smaller program may be endless.
		if err != nil {
			return false
		}
		got := underUnwind(t, pool, source, how)
		failed := (got.Stdout != want || got.ExitCode != 0) && got.Status == cmp.Or(status, got.Status)
		if failed {
			status = got.Status
		}
		return failed
	}
	for _, seed := range seeds {
		source := generate.Batch([]int{seed}, size)
		if !differs(source) {
			continue
		}
		deadline := time.Now().Add(time.Minute)
		source, _ = shrink.Program("generated.js", source, func(candidate string) shrink.Verdict {
			switch {
			case time.Now().After(deadline):
				return shrink.Stop
			case differs(candidate):
				return shrink.Accept
			}
			return shrink.Reject
		})
		want, _ := generatedUnderNode(t, source, time.Minute)
		got := underUnwind(t, pool, source, how)
		return fmt.Sprintf("seed %d shrinks to:\n%s\nNode:   %s\nUnwind: %s%s", seed, source, want, got.Stdout, got.Stderr)
	}
	return "no program of the batch fails alone"
}

func way(target, eh, lowering string, opt int) sandbox.RunRequest {
	return sandbox.RunRequest{Target: target, Program: sandbox.Program{Options: compiler.Options{EH: eh, Finally: lowering, Opt: opt}}}
}

// Each batch runs after the last pass and after one other, and the options take turns.
func TestGeneratedProgramsOnTheVM(t *testing.T) {
	passes := sandbox.PassNames()
	compareBatches(t, batches{*onVM, 25, 16}, func(batch int) []sandbox.RunRequest {
		last := way(sandbox.TargetVM, strategies[batch%3], lowerings[batch%2], 0)
		earlier := last
		earlier.After = passes[batch*5%len(passes)]
		if slices.Contains(optimisations(), earlier.After) {
			earlier.Options.Opt = 2
		}
		return []sandbox.RunRequest{last, earlier}
	})
}

func TestGeneratedProgramsEverywhere(t *testing.T) {
	compareBatches(t, batches{*onEngines, 50, 3}, func(batch int) (ways []sandbox.RunRequest) {
		for _, eh := range strategies {
			ways = append(ways, way(sandbox.TargetVM, eh, lowerings[batch%2], 0))
			for _, opt := range []int{0, 2} {
				for _, target := range sandbox.CompiledTargets() {
					ways = append(ways, way(target, eh, lowerings[batch%2], opt))
				}
			}
		}
		for _, opt := range []int{0, 2} {
			direct := way(sandbox.TargetWasm, "table", lowerings[batch%2], opt)
			direct.Options.WasmEH = "direct"
			ways = append(ways, direct)
		}
		return ways
	})
}
