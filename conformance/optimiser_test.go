package conformance

import (
	"context"
	"flag"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"unwind/compiler"
	"unwind/compiler/ir"
	"unwind/internal/generate"
	"unwind/internal/oracle"
	"unwind/sandbox"
	"unwind/sandbox/engine"
)

var (
	hotOnVM      = flag.Int("hot", 120, "how many programs for the optimiser run on the VM, after each of its passes")
	hotOnEngines = flag.Int("hot-everywhere", 12, "how many run on every compiled engine, with the strategies taking turns")
	keepIn       = flag.String("keep", "", "a folder for the programs for the optimiser that fail")
)

// Node runs many programs in one file. We compile few together, as the optimiser has a budget for a module.
const (
	hotUnderNode = 120
	hotTogether  = 8
)

// hotBatch is some programs for the optimiser, and what Node prints for them.
type hotBatch struct {
	number int
	name   string
	seeds  []int
	want   []string // a line for each seed
}

// eachHotBatch makes every third file that Node runs a script, in which a failed assignment is silent.
func eachHotBatch(t *testing.T, count, together int, visit func(hotBatch)) {
	var all []int
	for n := range count {
		all = append(all, *firstSeed+n)
	}
	number := 0
	for seeds := range slices.Chunk(all, hotUnderNode) {
		name := []string{"hot.js", "hot.js", "hot.cjs"}[seeds[0]/hotUnderNode%3]
		ctx, stop := context.WithTimeout(t.Context(), time.Minute)
		result := oracle.Run(ctx, t, name, generate.Hot(seeds))
		stop()
		want := slices.Collect(strings.Lines(result.Stdout))
		if result.Status != 0 || len(want) != len(seeds) {
			t.Fatalf("under Node, the seeds from %d gave %d lines and %.900s", seeds[0], len(want), result.Stderr)
		}
		for n := 0; n < len(seeds); n += together {
			end := min(n+together, len(seeds))
			visit(hotBatch{number, name, seeds[n:end], want[n:end]})
			number++
		}
		t.Logf("up to seed %d", seeds[len(seeds)-1])
	}
}

func (b hotBatch) compile(t *testing.T, skip string) *compiler.Result {
	options := compiler.Options{Opt: 2, EH: strategies[b.number%3], Finally: lowerings[b.number%2], Skip: skip}
	result := compiler.Compile(compiler.Source{Name: b.name, Text: []byte(generate.Hot(b.seeds))}, options)
	if result.Module() == nil {
		b.fail(t, b.seeds, fmt.Sprintf("with %+v it does not compile: %v %v", options, result.Failure, result.Refused()))
		return nil
	}
	return result
}

// agrees runs a module, and reports the first program that prints something else than under Node.
func (b hotBatch) agrees(t *testing.T, m *ir.Module, config engine.Config) bool {
	var stdout, stderr strings.Builder
	config.Opt, config.Stdout, config.Stderr = 2, &stdout, &stderr
	config.Timeout = 30 * time.Second
	_, err := engine.Run(t.Context(), m, config)
	got := append(slices.Collect(strings.Lines(stdout.String())), "")
	for n, want := range b.want {
		if got[n] != want {
			b.fail(t, b.seeds[n:n+1], fmt.Sprintf("on %s after %s, with %+v and stress %v: %v %.300s\nNode:   %sUnwind: %s", config.Target,
				m.Done[len(m.Done)-1], m.Options, config.GCStress, err, stderr.String(), want, got[n]))
			return false
		}
	}
	return true
}

func (b hotBatch) fail(t *testing.T, seeds []int, how string) {
	t.Errorf("seeds %v of %s, in the batch from %d: %s", seeds, b.name, b.seeds[0], how)
	if *keepIn != "" {
		path := filepath.Join(*keepIn, fmt.Sprint(seeds[0], filepath.Ext(b.name)))
		if err := os.WriteFile(path, []byte(generate.Hot(seeds)), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// One batch in eight also runs with a collection at every allocation.
func TestHotProgramsAfterEachOptimisation(t *testing.T) {
	worked := map[string]int{}
	eachHotBatch(t, *hotOnVM, hotTogether, func(b hotBatch) {
		result := b.compile(t, "")
		if result == nil {
			return
		}
		for _, pass := range optimisations() {
			stage := result.Stage(pass)
			for _, remark := range stage.Remarks() {
				if !remark.Missed {
					worked[pass]++
				}
			}
			if !b.agrees(t, stage.Module, engine.Config{Target: engine.VM}) {
				return
			}
		}
		b.agrees(t, result.Module(), engine.Config{Target: engine.VM, GCStress: b.number%8 == 7})
	})
	for _, pass := range optimisations() {
		t.Logf("%s did its work on %d lines", pass, worked[pass])
		if worked[pass] == 0 {
			t.Errorf("no program gave %s anything to do", pass)
		}
	}
}

// No pass may rely on another, nor on the optional passes before them.
func TestHotProgramsWithPassesSkipped(t *testing.T) {
	eachHotBatch(t, *hotOnVM/3, 4, func(b hotBatch) {
		lot := int(crc32.ChecksumIEEE(fmt.Append(nil, b.seeds)) >> 1)
		skip := someOptimisations(lot) + []string{"", "", ",types", ",nothrow", ",simplify"}[b.number%5]
		if result := b.compile(t, skip); result != nil {
			b.agrees(t, result.Module(), engine.Config{Target: engine.VM})
		}
	})
}

// The other tests give only some of the programs -O2, as LLVM is slow there. The VM is not.
func TestEveryProgramOptimisedOnTheVM(t *testing.T) {
	for _, p := range programs(t) {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			for n, finally := range lowerings {
				m := compile(t, p.source, compiler.Options{Opt: 2, Finally: finally, EH: strategies[(p.pick()+n)%3]}).Module()
				if !p.isHeavy() {
					expect(t, m, engine.Config{Target: engine.VM}, p.want)
				}
			}
		})
	}
}

func TestProgramsWrittenForTheOptimiser(t *testing.T) {
	for _, p := range programs(t) {
		if !strings.HasPrefix(p.name, "optimised-") {
			continue
		}
		result := compile(t, p.source, compiler.Options{Opt: 2})
		for _, pass := range optimisations() {
			expect(t, result.Stage(pass).Module, engine.Config{Target: engine.VM}, p.want)
		}
		for _, target := range engine.Targets() {
			expect(t, result.Module(), engine.Config{Target: target}, p.want)
		}
	}
}

func TestOptimisedTextIsReadBack(t *testing.T) {
	eachHotBatch(t, 16, hotTogether, func(b hotBatch) {
		result := b.compile(t, "")
		if result == nil {
			return
		}
		for _, pass := range optimisations() {
			text := ir.Print(result.Stage(pass).Module)
			again := compile(t, compiler.Source{Name: "hot.uir", Text: []byte(text)}, compiler.Options{})
			if ir.Print(again.Stages[0].Module) != text {
				t.Errorf("the text after %s changes when it is read and printed", pass)
			}
			b.agrees(t, again.Module(), engine.Config{Target: engine.VM})
		}
	})
}

func TestHotProgramsEverywhere(t *testing.T) {
	eachHotBatch(t, *hotOnEngines, 4, func(b hotBatch) {
		result := b.compile(t, "")
		if result == nil {
			return
		}
		for _, target := range sandbox.CompiledTargets() {
			b.agrees(t, result.Module(), engine.Config{Target: target, GCStress: b.number%4 == 1})
		}
	})
}

// optimisations returns the passes that run only at -O2.
func optimisations() (names []string) {
	for _, pass := range compiler.Passes() {
		if pass.Level > 0 {
			names = append(names, pass.Name)
		}
	}
	return names
}
