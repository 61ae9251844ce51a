package conformance

import (
	"hash/crc32"
	"strings"
	"testing"

	"unwind/compiler"
	"unwind/sandbox/engine"
)

// skipChoices returns every set of the optional passes of -O0 but the empty one. The last is all of them.
func skipChoices() []string {
	choices := []string{""}
	for _, pass := range compiler.Passes() {
		if !pass.Optional || pass.Level > 0 {
			continue
		}
		for _, earlier := range choices {
			choices = append(choices, strings.TrimPrefix(earlier+","+pass.Name, ","))
		}
	}
	return choices[1:]
}

// lot is a number that depends on the program's name alone, for spreading choices over programs.
func (p program) lot() int { return int(crc32.ChecksumIEEE([]byte(p.name)) >> 1) }

// TestWithOptionalPassesSkipped runs each program on the VM with all of them skipped. One program in
// three also runs with some set skipped on some engine. A sweep runs every set on every engine.
func TestWithOptionalPassesSkipped(t *testing.T) {
	choices, targets := skipChoices(), engine.Targets()
	for _, p := range programs(t) {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			run := func(skip string, config engine.Config) {
				options := variants()[p.lot()%6]
				options.Skip = skip
				expect(t, compile(t, p.source, options).Module(), config, p.want)
			}
			if !*sweep {
				run(choices[len(choices)-1], engine.Config{Target: engine.VM})
				if p.lot()/1000%3 == 0 {
					run(choices[p.lot()/6%len(choices)], engine.Config{Target: targets[p.lot()/60%len(targets)]})
				}
				return
			}
			for _, skip := range choices {
				for _, target := range targets {
					run(skip, engine.Config{Target: target, GCStress: target == engine.X86 && !p.isHeavy()})
				}
			}
		})
	}
}

// TestWithOptimisationsSkipped runs each program on the VM without the passes of -O2 that its name picks,
// as none of them may rely on another. A sweep also leaves out each alone.
func TestWithOptimisationsSkipped(t *testing.T) {
	for _, p := range programs(t) {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			skips := []string{someOptimisations(p.lot())}
			if *sweep {
				skips = append(skips, optimisations()...)
			}
			for _, skip := range skips {
				options := variants()[6+p.lot()%6]
				options.Skip = skip
				expect(t, compile(t, p.source, options).Module(), engine.Config{Target: engine.VM}, p.want)
			}
		})
	}
}

// someOptimisations returns about a quarter of the passes of -O2, as Options.Skip takes them.
func someOptimisations(lot int) string {
	var names []string
	for n, pass := range optimisations() {
		if lot>>(2*n)&3 == 0 {
			names = append(names, pass)
		}
	}
	return strings.Join(names, ",")
}

// TestEveryStepOnTheVM runs each program after one step of a pass, or in a sweep after every step.
func TestEveryStepOnTheVM(t *testing.T) {
	var steps []compiler.Step
	for _, pass := range compiler.Passes() {
		steps = append(steps, pass.Steps()...)
	}
	for _, p := range programs(t) {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			result := compile(t, p.source, compiler.Options{})
			for n, step := range steps {
				if !*sweep && (n != p.lot()%len(steps) || p.isHeavy()) {
					continue
				}
				stage, failure := result.Step(step.Name)
				if failure != nil {
					t.Fatal(failure)
				}
				expect(t, stage.Module, engine.Config{Target: engine.VM}, p.want)
			}
		})
	}
}
