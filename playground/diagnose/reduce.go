package diagnose

import (
	"fmt"
	"strings"
	"time"

	"unwind/compiler"
	"unwind/internal/shrink"
	"unwind/internal/target"
	"unwind/playground"
)

// ReduceResponse holds the smallest program found. Its status is ok if there was a fault to keep.
type ReduceResponse struct {
	playground.Outcome
	Source   string `json:"source"`
	Filename string `json:"filename,omitempty" doc:"Set if the smaller program is in another language: C and C++ are reduced as LLVM IR."`
	Fault    *Fault `json:"fault,omitempty" doc:"The fault as the smaller program shows it. It is absent if the check found none."`
	Tries    int    `json:"tries" doc:"How many smaller programs were tried."`
	Complete bool   `json:"complete" doc:"False if time ran out while the program could still shrink."`
}

// reduceGrace is short, because cutting a program often makes it endless.
const reduceGrace = 250 * time.Millisecond

// Reduce checks a program, and then shrinks it while it shows the same finding.
// Progress goes to the notes.
func Reduce(job *playground.Job, request CheckRequest) (ReduceResponse, error) {
	if request.Against != nil {
		return ReduceResponse{}, playground.BadRequest("only check can hold a program to a task")
	}
	checked, err := Check(job, request)
	if checked.Fault == nil {
		return ReduceResponse{Outcome: checked.Outcome, Source: request.Source, Complete: true}, err
	}
	request.Options = checked.Fault.Options.Explicit()
	return reduce(job, request.Program, checked.Fault), nil
}

// Interrupted implements playground.Salvageable. One try has cost the job its life, and the best
// program before it still stands.
func (r *ReduceResponse) Interrupted() {
	if r.Fault != nil && r.Source != "" {
		r.Status, r.Message, r.Limit = playground.StatusOK, "", ""
	}
}

// reducer is the state of one reduction.
type reducer struct {
	job     *playground.Job
	program playground.Program
	fault   *Fault
	// before is the first program's run before the fault. A smaller one must exit as it did, so that
	// the result is no heap of undefined names.
	before *behaviour
}

func reduce(job *playground.Job, program playground.Program, fault *Fault) ReduceResponse {
	original := compile(program)
	program.Source = original.Text
	r := &reducer{job: job, program: program, fault: fault}
	if len(original.Stages) > 0 {
		before := observe(job, original.Stages[0].Module, target.VM, job.Limits().RunTime*9/10)
		r.before = &before
	}
	best := ReduceResponse{Outcome: playground.Outcome{Status: playground.StatusOK}, Source: program.Source, Fault: fault}
	job.Checkpoint(best)
	deadline, reported := DeadlineFor(job.Limits()), time.Now()
	fmt.Fprintf(job.Notes(), "reducing %d lines while pass %s stays at fault\n", lineCount(best.Source), fault.Pass)

	_, best.Complete = shrink.Program(program.Filename, program.Source, func(source string) shrink.Verdict {
		if passed(deadline) {
			return shrink.Stop
		}
		best.Tries++
		found := r.faultOf(source, false)
		if !fault.sameAs(found) {
			return shrink.Reject
		}
		best.Source, best.Fault = source, found
		job.Checkpoint(best)
		if time.Since(reported) > 250*time.Millisecond {
			fmt.Fprintf(job.Notes(), "%d lines, %d bytes after %d tries\n", lineCount(source), len(source), best.Tries)
			reported = time.Now()
		}
		return shrink.Accept
	})
	if found := r.faultOf(best.Source, true); fault.sameAs(found) {
		found.quoteSource(best.Source)
		best.Fault = found
	}
	fmt.Fprintf(job.Notes(), "reduced to %d lines in %d tries\n", lineCount(best.Source), best.Tries)
	return best
}

func lineCount(source string) int { return strings.Count(strings.TrimSuffix(source, "\n"), "\n") + 1 }

// faultOf repeats only the step of the check that found the fault.
func (r *reducer) faultOf(source string, locate bool) *Fault {
	r.job.Renew()
	program := r.program
	program.Source = source
	result := compile(program)
	if fault := compileFault(result); fault != nil || result.Refused() {
		return fault
	}
	switch r.fault.Kind {
	case kindReparse:
		return reparseFault(result)
	case kindDeterminism:
		fault, _ := determinismFault(r.job, program, result)
		return fault
	case kindBehaviour, kindEngine:
		return r.runFault(result, locate)
	}
	return nil
}

func (r *reducer) runFault(result *compiler.Result, locate bool) *Fault {
	timeout := r.before.timeoutAfter(reduceGrace, r.job.Limits())
	stage := len(result.Stages)
	for n := range result.Stages {
		if result.Stages[n].Name == r.fault.Pass {
			stage = n
		}
	}
	good := result.Stages[max(stage-1, 0)].Module
	want := observe(r.job, good, target.VM, timeout)
	if stage == 0 && want.failure != nil && !want.limited() {
		return behaviourFault(result, 0, want, want)
	}
	if want.failure != nil || want.status != r.before.status {
		return nil
	}
	bad, engine := result.Module(), r.fault.Target
	if r.fault.Kind == kindBehaviour {
		bad, engine = result.Stages[min(stage, len(result.Stages)-1)].Module, target.VM
	}
	got := observe(r.job, bad, engine, timeout)
	if got.equals(want) || inconclusive(want, got) {
		return nil
	}
	if r.fault.Kind == kindEngine {
		fault := engineFault(result.Options, engine, want, got)
		if locate {
			fault.locateOutput(r.job, good, want, got)
		}
		return fault
	}
	fault := behaviourFault(result, stage, want, got)
	if locate {
		fault.locateDivergence(r.job, good, bad, want, got)
	}
	return fault
}
