package conformance

import (
	"strings"
	"testing"

	"unwind/compiler/ir"
	"unwind/sandbox/engine"
)

// isHeavy reports whether a program does so much that it is run only once on the VM, and not under
// stress. Such a program says so in its first line.
func (p program) isHeavy() bool { return strings.HasPrefix(string(p.source.Text), "// Heavy:") }

func TestEveryStageOnTheVM(t *testing.T) {
	for _, p := range programs(t) {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			for _, options := range someVariants(p.pick()) {
				result := compile(t, p.source, options)
				for number, stage := range result.Stages {
					if !p.isHeavy() || number == p.pick()%len(result.Stages) {
						expect(t, stage.Module, engine.Config{Target: engine.VM}, p.want)
					}
					checkRoundTrip(t, stage.Module)
				}
			}
		})
	}
}

func checkRoundTrip(t *testing.T, m *ir.Module) {
	t.Helper()
	text := ir.Print(m)
	parsed, err := ir.Parse(text)
	if err != nil {
		t.Fatalf("after %v: %v", m.Done, err)
	}
	if again := ir.Print(parsed); again != text {
		t.Errorf("after %v, the text does not read back: %s", m.Done, difference(outcome{again, 0}, outcome{text, 0}))
	}
}

// TestCompiledEngines gives each program two targets, and spreads the options over the programs.
// TestUnderCollectorStress gives it the third.
func TestCompiledEngines(t *testing.T) {
	for _, p := range programs(t) {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			targets := []string{engine.Wasm, engine.ARM}
			if *sweep {
				targets = append(targets, engine.X86)
			}
			for number, target := range targets {
				for _, options := range someVariants(p.pick() + number) {
					expect(t, compile(t, p.source, options).Module(), engine.Config{Target: target, Stoppable: p.pick()%2 == 0}, p.want)
				}
			}
		})
	}
}

func TestUnderCollectorStress(t *testing.T) {
	for _, p := range programs(t) {
		if p.isHeavy() {
			continue
		}
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			targets := []string{engine.X86}
			if *sweep {
				targets = engine.Targets()
			}
			for _, options := range someVariants(p.pick() + 3) {
				if *sweep && (options.Opt != 0 || options.Finally != "dispatch") {
					continue
				}
				for _, target := range targets {
					expect(t, compile(t, p.source, options).Module(), engine.Config{Target: target, GCStress: true}, p.want)
				}
			}
		})
	}
}
