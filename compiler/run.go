package compiler

import (
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"unwind/compiler/ir"
	"unwind/compiler/passes"
	"unwind/compiler/verify"
)

// finish runs and verifies each of the passes that is not skipped. If it keeps the stages, each
// pass works on a copy.
func (r *Result) finish(m *ir.Module, rows []Row, keepStages bool) {
	for n, row := range rows {
		if r.Options.Skips(row.Name) || m.After(row.Name) || r.Options.Opt < row.Level {
			continue
		}
		started := time.Now()
		if keepStages {
			m = m.Clone()
		}
		remarks := r.apply(row.Name, m, row.workLeft(m))
		if r.Failure != nil || r.Refused() {
			return
		}
		if !r.accept(row.Pass, m, started, keepStages || n == len(rows)-1) {
			return
		}
		r.Stages[len(r.Stages)-1].remarks = &remarks
	}
}

// workLeft returns the whole of a pass or, for a module that stands at one of its steps, the rest.
func (row Row) workLeft(m *ir.Module) func(*passes.Run) {
	done := row.stepsDone(m)
	if done == 0 {
		return row.Run
	}
	return func(run *passes.Run) {
		for _, step := range row.Steps[done:] {
			step.Run(run)
		}
	}
}

// apply does the work of a pass or a step to a module, and notes in the module that it is done.
func (r *Result) apply(name string, m *ir.Module, work func(*passes.Run)) []passes.Remark {
	run := &passes.Run{Module: m}
	r.guard(name, run, func() {
		if m.Holds(ir.Flat) { // IR that was edited may have blocks that nothing reaches
			for _, f := range m.Funcs {
				f.Prune()
			}
		}
		work(run)
	})
	for _, note := range run.Notes {
		severity := SeverityInfo
		if note.Refusal {
			severity = SeverityError
		}
		r.report(severity, note.Pos, note.Message)
	}
	m.Done = slices.DeleteFunc(m.Done, func(earlier string) bool { return passOf(earlier) == passOf(name) })
	m.Done = append(m.Done, name)
	return run.Remarks()
}

// accept verifies what a pass has made, and records it as a stage if it is sound. Only a module
// that will be printed needs to be named.
func (r *Result) accept(pass Pass, m *ir.Module, started time.Time, named bool) bool {
	r.guard(pass.Name, &passes.Run{}, func() {
		if named {
			m.Settle()
		} else {
			m.Renumber()
		}
		if problems := verify.Module(m); len(problems) > 0 {
			m.Settle()
			r.Failure = rejection(pass.Name, m, verify.Module(m))
		}
	})
	if r.Failure == nil {
		r.Stages = append(r.Stages, Stage{Name: pass.Name, Purpose: pass.Purpose, Module: m, Elapsed: time.Since(started)})
	}
	return r.Failure == nil
}

func rejection(pass string, m *ir.Module, problems []verify.Problem) *Failure {
	first := problems[0]
	failure := &Failure{Pass: pass, Line: first.Line(), Message: first.String(), Problems: problems, Module: m}
	if first.Func != nil {
		failure.Func = first.Func.Name
	}
	return failure
}

// guard turns a crash into a failure that names the pass and the function that it was working on.
func (r *Result) guard(pass string, run *passes.Run, body func()) {
	defer func() {
		fault := recover()
		if fault == nil {
			return
		}
		r.Failure = &Failure{Pass: pass, Message: fmt.Sprint(fault)}
		if run.Func != nil {
			r.Failure.Func, r.Failure.Line = run.Func.Name, int(run.Func.Pos.Line)
		}
		if internal, ok := fault.(*ir.InternalError); ok {
			r.Failure.Line = int(internal.Instr.Pos.Line)
		} else {
			r.Failure.Message += "\n" + crashSite()
		}
	}()
	body()
}

// crashSite returns the innermost few frames of the stack that is panicking.
func crashSite() string {
	const frames = 6
	_, below, _ := strings.Cut(string(debug.Stack()), "\npanic(")
	lines := strings.Split(below, "\n")
	return strings.Join(lines[min(2, len(lines)):min(2+2*frames, len(lines))], "\n")
}
