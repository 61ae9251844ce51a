package compiler

import (
	"slices"
	"strings"
	"time"

	"unwind/compiler/ir"
	"unwind/compiler/passes"
)

// Step is one part of a pass that can be opened.
type Step struct {
	Name    string `json:"name"` // the pass's name, a slash, and its own: types/infer
	Purpose string `json:"purpose"`
	File    string `json:"file"` // the one of the pass's Files that has its code
}

// Steps returns the steps of a standard pass in order, or nothing if it is all one step.
func (p Pass) Steps() (steps []Step) {
	n := standard.index(p.Name)
	if n < 0 {
		return nil
	}
	for _, step := range standard.rows[n].Steps {
		steps = append(steps, Step{stepName(p.Name, step), step.Purpose, sourceRoot + "passes/" + step.File})
	}
	return steps
}

// StageNames returns the name of every stage that a compile of source can give, in order. Each
// pass comes after its steps, as its stage is that of the last of them.
func StageNames() (names []string) {
	for _, pass := range Passes() {
		for _, step := range pass.Steps() {
			names = append(names, step.Name)
		}
		names = append(names, pass.Name)
	}
	return names
}

func stepName(pass string, step passes.Step) string { return pass + "/" + step.Name }

// passOf returns the pass that the name of a pass or of a step belongs to.
func passOf(name string) string {
	pass, _, _ := strings.Cut(name, "/")
	return pass
}

// stepIndex returns the number of the step with the given full name, or -1.
func (row Row) stepIndex(name string) int {
	return slices.IndexFunc(row.Steps, func(step passes.Step) bool { return stepName(row.Name, step) == name })
}

// stepsDone returns how many of the pass's steps a module has been through. It is 0 unless the
// module was read from the text of a step.
func (row Row) stepsDone(m *ir.Module) int { return row.stepIndex(m.Done[len(m.Done)-1]) + 1 }

// Step computes the program after one step of a pass, such as types/infer. An ordinary compile
// keeps no such stage, so this runs the pass again as far as that step. Both results are nil if
// there is no such step, or if this compile did not run it.
func (r *Result) Step(name string) (*Stage, *Failure) {
	input := r.inputOf(passOf(name))
	if input == nil {
		return nil, nil
	}
	row := r.pipeline.rows[r.pipeline.index(passOf(name))]
	first, last := row.stepsDone(input), row.stepIndex(name)
	if last < first {
		return nil, nil
	}
	m := input.Clone()
	again := &Result{Options: r.Options}
	var started time.Time
	again.apply(name, m, func(run *passes.Run) {
		for n := first; n <= last; n++ {
			started = time.Now()
			run.Explains = n == last
			row.Steps[n].Run(run)
		}
	})
	if again.Failure != nil || !again.accept(Pass{Name: name, Purpose: row.Steps[last].Purpose}, m, started, true) {
		return nil, again.Failure
	}
	return &again.Stages[0], nil
}

// Steps computes the program after each step of a pass that this compile ran. If a step fails, it
// returns the stages before it with the failure.
func (r *Result) Steps(pass string) (stages []Stage, failure *Failure) {
	if r.inputOf(pass) == nil {
		return nil, nil
	}
	for _, step := range r.pipeline.rows[r.pipeline.index(pass)].Steps {
		stage, failure := r.Step(stepName(pass, step))
		if failure != nil {
			return stages, failure
		}
		if stage != nil {
			stages = append(stages, *stage)
		}
	}
	return stages, nil
}

// inputOf returns the module that this compile gave to the named pass, or nil if it did not run it.
func (r *Result) inputOf(pass string) *ir.Module {
	if r.pipeline == nil || len(r.Stages) == 0 {
		return nil
	}
	for n, stage := range r.Stages[1:] {
		if stage.Name == pass {
			return r.Stages[n].Module
		}
	}
	if r.Failure != nil && r.Failure.Pass == pass {
		return r.Stages[len(r.Stages)-1].Module
	}
	return nil
}
