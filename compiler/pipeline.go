package compiler

import (
	"fmt"
	"runtime/debug"
	"strings"
	"time"

	"unwind/compiler/ir"
	"unwind/compiler/passes"
	"unwind/compiler/verify"
)

// Pass names one step of the pipeline.
type Pass struct {
	Name    string `json:"name"`
	Purpose string `json:"purpose"`
}

type step struct {
	Pass
	run func(*passes.Run)
}

// pipeline is the one table of passes. The first is the frontend, which has no IR to start from.
var pipeline = []step{
	{Pass{"build", "Turns the source into nested regions, with a slot for each variable."}, nil},
	{Pass{"closures", "Moves captured variables into environments."}, passes.Closures},
	{Pass{"cleanups", "Puts a cleanup region around what follows each using and each open iterator."}, passes.Cleanups},
	{Pass{"finally", "Routes every return, break, continue and throw through the cleanups that it leaves."}, passes.Finally},
	{Pass{"flatten", "Turns regions into a graph, with an unwind edge from each call in a try."}, passes.Flatten},
	{Pass{"ssa", "Replaces slots by values and phis."}, passes.SSA},
	{Pass{"types", "Unboxes numbers and booleans, and makes calls direct."}, passes.Types},
	{Pass{"nothrow", "Takes the unwind edge from calls that cannot throw."}, passes.NoThrow},
	{Pass{"simplify", "Folds constants, removes dead code, and merges blocks and identical landing pads."}, passes.Simplify},
	{Pass{"suspends", "Finds the functions that suspend a task, and classifies their returns."}, passes.Suspends},
	{Pass{"coroutines", "Turns each function that suspends into a state machine over a frame."}, passes.Coroutines},
	{Pass{"exceptions", "Lowers unwind edges by the chosen strategy: check, sjlj or table."}, passes.Exceptions},
	{Pass{"roots", "Puts the values that are live across an allocation on the shadow stack."}, passes.Roots},
}

// Passes returns the pipeline in order.
func Passes() []Pass {
	list := make([]Pass, len(pipeline))
	for n, each := range pipeline {
		list[n] = each.Pass
	}
	return list
}

// finish runs and verifies each pass that a module has not been through. If it keeps the stages,
// each pass works on a copy.
func (r *Result) finish(m *ir.Module, keepStages bool) {
	for _, next := range pipeline[len(m.Done):] {
		started := time.Now()
		if keepStages {
			m = m.Clone()
		}
		run := &passes.Run{Module: m}
		r.guard(next.Name, run, func() {
			if m.After("flatten") { // IR that was edited may have blocks that nothing reaches
				for _, f := range m.Funcs {
					f.Prune()
				}
			}
			next.run(run)
		})
		for _, note := range run.Notes {
			severity := SeverityInfo
			if note.Refusal {
				severity = SeverityError
			}
			r.report(severity, note.Pos, note.Message)
		}
		if r.Failure != nil || r.Refused() {
			return
		}
		if m.Done = append(m.Done, next.Name); !r.accept(m, started, keepStages || len(m.Done) == len(pipeline)) {
			return
		}
	}
}

// accept verifies what the module's last pass made, and records it as a stage if it is sound.
func (r *Result) accept(m *ir.Module, started time.Time, named bool) bool {
	pass := pipeline[len(m.Done)-1]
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
		r.Stages = append(r.Stages, Stage{pass.Name, pass.Purpose, m, time.Since(started)})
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
