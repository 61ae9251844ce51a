package playground

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"unwind/compiler"
	"unwind/compiler/ir"
	"unwind/internal/target"
)

// CompileRequest asks for a program's diagnostics and stages.
type CompileRequest struct {
	Program
	Brief bool `json:"brief,omitempty" doc:"Leave out each stage's IR text."`
}

// CompileResponse holds the stages that were reached, even after a failure.
type CompileResponse struct {
	Outcome
	Stages []Stage `json:"stages"`
}

// Stage is the program after one pass.
type Stage struct {
	Name         string  `json:"name"`
	Purpose      string  `json:"purpose"`
	Milliseconds float64 `json:"milliseconds"`
	Instructions int     `json:"instructions"`
	IR           string  `json:"ir,omitempty"`
}

// Compile runs every pass, and returns the IR after each.
func Compile(job *Job, request CompileRequest) (CompileResponse, error) {
	result, outcome := job.Compile(request.Program)
	response := CompileResponse{Outcome: outcome}
	for _, stage := range result.Stages {
		response.Stages = append(response.Stages, Stage{
			Name:         stage.Name,
			Purpose:      stage.Purpose,
			Milliseconds: milliseconds(stage.Elapsed),
			Instructions: countInstructions(stage.Module),
		})
	}
	if request.Brief {
		return response, nil
	}
	size := 0
	for i, stage := range result.Stages {
		text := ir.Print(stage.Module)
		// The quarter is room for JSON's escapes, so that the stages that fit are still sent.
		size += len(text) + len(text)/4
		if !job.Limits().Dump.Allows(size) {
			return response, job.Limits().Exceeded(LimitDump)
		}
		response.Stages[i].IR = text
	}
	return response, nil
}

func countInstructions(module *ir.Module) (count int) {
	for _, f := range module.Funcs {
		for range f.AllInstrs() {
			count++
		}
	}
	return count
}

// PassNames returns the names of the passes, in order.
func PassNames() (names []string) {
	for _, pass := range compiler.Passes() {
		names = append(names, pass.Name)
	}
	return names
}

// reaching returns the program at a level at which the named pass runs, unless a level has been chosen.
func (p Program) reaching(pass string) Program {
	if !p.Options.OptGiven && p.Options.Opt == 0 {
		p.Options.Opt = levelOf(pass)
	}
	return p
}

// levelOf returns the lowest level at which a pass or a step runs.
func levelOf(stage string) int {
	for _, pass := range compiler.Passes() {
		if pass.Name == passOf(stage) {
			return pass.Level
		}
	}
	return 0
}

// moduleAfter returns the program after the named pass, or after the last if none is named.
// A stage that came before a failed pass is sound, so asking for one clears the failure.
// The module is nil if the outcome says why there is none.
func moduleAfter(result *compiler.Result, pass string, outcome *Outcome) (*ir.Module, error) {
	if pass == "" || result.Refused() {
		return result.Module(), nil
	}
	stage := result.Stage(pass)
	if stage == nil {
		stage = beforeSkipped(result, pass)
	}
	if stage != nil {
		*outcome = Outcome{Status: StatusOK, Diagnostics: outcome.Diagnostics, Options: outcome.Options}
		return stage.Module, nil
	}
	if _, failure := result.Step(pass); failure != nil {
		outcome.failIn(failure)
	}
	if outcome.Failure != nil {
		return nil, nil
	}
	return nil, BadRequest("this IR has already been through the pass after %q, so that stage no longer exists", pass)
}

// beforeSkipped returns the stage that stands for a pass or step that was skipped, or that needs a higher
// level: the one that it would have been given. It returns nil for any other pass.
func beforeSkipped(result *compiler.Result, name string) (before *compiler.Stage) {
	if !result.Options.Skips(passOf(name)) && result.Options.Opt >= levelOf(name) {
		return nil
	}
	order := compiler.StageNames()
	for n, stage := range result.Stages {
		if slices.Index(order, stage.Name) < slices.Index(order, name) {
			before = &result.Stages[n]
		}
	}
	if result.Failure != nil && slices.Index(order, result.Failure.Pass) < slices.Index(order, name) {
		return nil
	}
	return before
}

// passOf returns the pass that the name of a pass or of one of its steps belongs to.
func passOf(stage string) string {
	pass, _, _ := strings.Cut(stage, "/")
	return pass
}

// CheckTarget reports a name that is neither an engine's nor empty.
func CheckTarget(name string) error { return checkChoice("target", name, target.All()) }

// checkChoice accepts one of the allowed values, or the empty one that stands for the default.
func checkChoice(field, value string, allowed []string) error {
	if value == "" || slices.Contains(allowed, value) {
		return nil
	}
	return fmt.Errorf("%s must be one of %s, not %.100q", field, strings.Join(allowed, ", "), value)
}

// findFunc returns the named function. The name may be written as in the IR, with its @.
func findFunc(module *ir.Module, name string) (*ir.Func, error) {
	if f := cmp.Or(module.Func(name), module.Func(strings.TrimPrefix(name, "@"))); f != nil {
		return f, nil
	}
	var names []string
	for _, f := range module.Funcs {
		names = append(names, f.Name)
	}
	return nil, BadRequest("there is no function %.100q at this stage; there are: %.2000s", name, strings.Join(names, ", "))
}
