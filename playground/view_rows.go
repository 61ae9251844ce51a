package playground

import (
	"cmp"
	"slices"
	"time"

	"unwind/compiler"
	"unwind/compiler/ir"
	"unwind/compiler/verify"
)

// row is a stage of Unwind's own pipeline that can be viewed.
type row struct {
	compiler.Stage
	input    *ir.Module // what it was made from, unless it is the first
	skipped  bool
	problems []verify.Problem // what the verifier found, if it rejected the stage
}

// rowsOf returns a compile's stages in order. A skipped pass has a row too, the steps of each open
// pass come before that pass, and IR that the verifier rejected comes last.
func rowsOf(result *compiler.Result, open []string) (rows []row) {
	if result.Refused() && result.Invalid == nil {
		return nil
	}
	failure := cmp.Or(result.Invalid, result.Failure)
	var latest *ir.Module
	for _, pass := range compiler.Passes() {
		if failure != nil && passOf(failure.Pass) == pass.Name {
			if failure.Module != nil {
				rejected := compiler.Stage{Name: failure.Pass, Purpose: pass.Purpose, Module: failure.Module}
				rows = append(rows, row{Stage: rejected, problems: failure.Problems})
			}
			break
		}
		if latest != nil && result.Options.Skips(pass.Name) && result.Options.Opt >= pass.Level {
			rows = append(rows, row{Stage: compiler.Stage{Name: pass.Name, Purpose: pass.Purpose, Module: latest}, skipped: true})
		}
		// IR text that was saved at a step has two stages of one pass: that step, and the whole.
		for _, stage := range result.Stages {
			if passOf(stage.Name) != pass.Name {
				continue
			}
			if slices.Contains(open, stage.Name) {
				rows = append(rows, stepRows(result, stage.Name, latest)...)
			}
			rows = append(rows, row{Stage: stage, input: latest})
			latest = stage.Module
		}
	}
	return rows
}

func stepRows(result *compiler.Result, pass string, input *ir.Module) (rows []row) {
	steps, _ := result.Steps(pass) // One that fails has no row, and --after says why.
	for _, step := range steps {
		rows = append(rows, row{Stage: step, input: input})
		input = step.Module
	}
	return rows
}

// passOfStep returns the pass that a stage is a step of, or nothing if it is no step.
func passOfStep(stage string) string {
	if pass := passOf(stage); pass != stage {
		return pass
	}
	return ""
}

// nearest returns the named row. IR as input starts late and a failed compile ends early, so
// failing that it returns the first or the last.
func nearest(rows []row, name string) row {
	order := compiler.StageNames()
	wanted := slices.Index(order, name)
	for n, each := range rows {
		if n > 0 && levelOf(name) > 0 && slices.Index(order, each.Name) > wanted {
			return rows[n-1] // The pass does not run at this level, and so leaves the program as it was.
		}
		if wanted >= 0 && slices.Index(order, each.Name) >= wanted {
			return each
		}
	}
	return rows[len(rows)-1]
}

func summarize(rows []row) []StageSummary {
	summaries := make([]StageSummary, len(rows))
	for n, each := range rows {
		summaries[n] = StageSummary{
			Name: each.Name, Purpose: each.Purpose, Milliseconds: milliseconds(each.Elapsed),
			Instructions: countInstructions(each.Module), Skipped: each.skipped, Rejected: len(each.problems) > 0,
		}
		if each.input != nil && summaries[n].Instructions == countInstructions(each.input) {
			summaries[n].Unchanged = slices.EqualFunc(each.input.Funcs, each.Module.Funcs, printTheSame)
		}
	}
	return summaries
}

func printTheSame(a, b *ir.Func) bool {
	return a == b || slices.EqualFunc(a.Lines(), b.Lines(), func(x, y ir.Line) bool { return x.Text == y.Text })
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }
