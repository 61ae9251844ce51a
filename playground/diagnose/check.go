package diagnose

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"unwind/compiler"
	"unwind/compiler/ir"
	"unwind/internal/target"
	"unwind/playground"
)

// CheckRequest asks for a program to be checked.
type CheckRequest struct {
	playground.Program
	VMOnly  bool   `json:"vmOnly,omitempty" doc:"Leave out the engines that need LLVM."`
	Target  string `json:"target,omitempty" enum:"@targets" doc:"For LLVM IR, C and C++ that names no triple: check only this target, and not both native ones."`
	Against *Task  `json:"against,omitempty" doc:"For check: hold the program to this task, and do not look for a bug in the compiler."`
}

// Validate implements playground.Request.
func (r CheckRequest) Validate() error {
	if r.Against == nil {
		return cmp.Or(r.Program.Validate(), playground.CheckTarget(r.Target))
	}
	return cmp.Or(r.Program.Validate(), r.Against.validate())
}

// CheckResponse has the status internal-error or llvm-fault if there is a fault, and ok if there is none.
type CheckResponse struct {
	playground.Outcome
	Steps []Step `json:"steps"`
	Fault *Fault `json:"fault,omitempty"`
}

// Step is one part of a check.
type Step struct {
	Name   string `json:"name"`
	Result string `json:"result" enum:"ok,fault,inconclusive,skipped"`
	Note   string `json:"note,omitempty"`
}

// The results of a step.
const (
	resultOK           = "ok"
	resultFault        = "fault"
	resultInconclusive = "inconclusive"
	resultSkipped      = "skipped"
)

// budgetShares is how many compiles and runs, each at its limit, a whole check or reduction may last.
const budgetShares = 4

// Check verifies, reparses and recompiles a program, runs it on the VM after every pass, and runs
// it on every engine with every strategy. It stops at the first fault. Progress goes to the notes.
//
// Against a task, it only compares what the program and the task do on the VM.
func Check(job *playground.Job, request CheckRequest) (CheckResponse, error) {
	result, outcome := job.Compile(request.Program)
	if result.Refused() && result.Invalid == nil {
		return CheckResponse{Outcome: outcome}, nil
	}
	c := &checker{job: job, program: request.Program, deadline: DeadlineFor(job.Limits())}
	c.response.Outcome = playground.Outcome{Status: playground.StatusOK, Diagnostics: outcome.Diagnostics, Options: outcome.Options}
	var fault *Fault
	var err error
	if request.Against != nil {
		fault, err = c.checkAgainst(request.Against, result)
	} else {
		fault = c.firstFault(result, request.VMOnly)
	}
	if fault != nil {
		fault.quoteSource(result.Text)
		fault.RecordIn(&c.response.Outcome)
		c.response.Fault = fault
	}
	return c.response, err
}

// Interrupted implements playground.Salvageable. A fault in a checkpoint is what the check would
// find if an engine never came back, so it stands only if the run's time is what ran out.
func (r *CheckResponse) Interrupted() {
	if r.Fault == nil || r.Status != playground.StatusLimit {
		return
	}
	if r.Limit == playground.LimitRunTime {
		r.Fault.RecordIn(&r.Outcome)
	} else {
		r.Fault = nil
	}
}

// checker is the state of one check.
type checker struct {
	job      *playground.Job
	program  playground.Program
	deadline time.Time // zero for none
	response CheckResponse

	reference behaviour // what the first stage does
}

// DeadlineFor returns when a check or a reduction that starts now must end, or zero if never.
func DeadlineFor(limits playground.Limits) time.Time {
	if limits.CompileTime == 0 || limits.RunTime == 0 {
		return time.Time{}
	}
	return time.Now().Add(budgetShares * (limits.CompileTime + limits.RunTime))
}

func passed(deadline time.Time) bool { return !deadline.IsZero() && time.Now().After(deadline) }

// firstFault goes from the cheapest steps to the dearest.
func (c *checker) firstFault(result *compiler.Result, vmOnly bool) *Fault {
	compiles := []*compiler.Result{result}
	for _, options := range otherOptions(result) {
		c.job.Renew()
		compiles = append(compiles, compile(c.withOptions(options)))
	}
	for _, compiled := range compiles {
		if fault := c.checkText(compiled, compiled == result); fault != nil {
			return fault
		}
	}
	c.reference = observe(c.job, result.Stages[0].Module, target.VM, c.job.Limits().RunTime*9/10)
	if c.reference.limited() {
		c.record("run", resultInconclusive, c.reference.failure.Error())
		c.response.Fail(c.reference.failure)
		return nil
	}
	if c.reference.failure != nil {
		return c.conclude("run", behaviourFault(result, 0, c.reference, c.reference), "")
	}
	for _, compiled := range compiles {
		if fault := c.checkStages(compiled, result); fault != nil {
			return fault
		}
	}
	for _, compiled := range compiles {
		if vmOnly || compiled.Options.Finally != result.Options.Finally {
			continue
		}
		for _, engine := range target.Compiled() {
			if fault := c.checkEngine(compiled, engine); fault != nil {
				return fault
			}
		}
	}
	return nil
}

func (c *checker) withOptions(options compiler.Options) playground.Program {
	program := c.program
	program.Options = options.Explicit()
	return program
}

// otherOptions returns each strategy and each lowering of finally that a compile did not use.
// IR text may be past the pass in question, and then there is no choice left.
func otherOptions(result *compiler.Result) (others []compiler.Options) {
	open := func(decided ir.Facts) bool { return len(result.Stages) > 0 && !result.Stages[0].Module.Holds(decided) }
	for _, eh := range ir.Strategies() {
		if options := result.Options; eh != options.EH && open(ir.ExceptionsLowered) {
			options.EH = eh
			others = append(others, options)
		}
	}
	for _, lowering := range ir.FinallyStyles() {
		if options := result.Options; lowering != options.Finally && open(ir.ExitsRouted) {
			options.Finally = lowering
			others = append(others, options)
		}
	}
	return others
}

func label(step string, options compiler.Options) string {
	return fmt.Sprintf("%s --eh %s --finally %s", step, options.EH, options.Finally)
}

// checkText does all that needs no run. Only the requested options get the many recompiles.
func (c *checker) checkText(result *compiler.Result, requested bool) *Fault {
	if result.Refused() && result.Invalid == nil {
		c.record(label("verify", result.Options), resultSkipped, "these options refuse the program")
		return nil
	}
	stages := fmt.Sprint(len(result.Stages), " stages")
	if fault := c.conclude(label("verify", result.Options), compileFault(result), stages); fault != nil {
		return fault
	}
	if fault := c.conclude(label("reparse", result.Options), reparseFault(result), stages); fault != nil {
		return fault
	}
	var fault *Fault
	var compiles int
	if requested {
		fault, compiles = determinismFault(c.job, c.program, result)
	} else {
		fault, compiles = recompile(c.job, c.withOptions(result.Options), result, sourceCompiles)
	}
	return c.conclude(label("recompile", result.Options), fault, fmt.Sprint(compiles, " compiles"))
}

// body returns a module's text without the header that names its options.
func body(module *ir.Module) string {
	var text strings.Builder
	for _, f := range module.Funcs {
		text.WriteString(ir.PrintFunc(f))
	}
	return text.String()
}

// checkStages runs the VM after every pass, but for those stages that the requested compile shares.
func (c *checker) checkStages(result, requested *compiler.Result) *Fault {
	name, note, runs := label("vm", result.Options), "", 0
	for n := 1; n < len(result.Stages); n++ {
		module := result.Stages[n].Module
		if result != requested && !module.Holds(ir.ExceptionsLowered) && body(module) == body(requested.Stages[n].Module) {
			continue
		}
		if passed(c.deadline) {
			c.record(name, resultSkipped, "the time for one check is used up")
			return nil
		}
		got := observe(c.job, module, target.VM, c.reference.timeoutAfter(checkGrace, c.job.Limits()))
		if runs++; got.equals(c.reference) {
			continue
		}
		if note = c.doubt(got); note == "" {
			fault := behaviourFault(result, n, c.reference, got)
			fault.locateDivergence(c.job, result.Stages[n-1].Module, module, c.reference, got)
			return c.conclude(name, fault, "")
		}
	}
	if note != "" {
		c.record(name, resultInconclusive, note)
		return nil
	}
	return c.conclude(name, nil, fmt.Sprint(runs, " stages"))
}

func (c *checker) checkEngine(result *compiler.Result, engine string) *Fault {
	name := fmt.Sprintf("%s --eh %s -O%s", engine, result.Options.EH, result.Options.Level(result.Options.Opt))
	if passed(c.deadline) || result.Module() == nil {
		c.record(name, resultSkipped, "the time for one check is used up")
		return nil
	}
	endless := c.response
	endless.Fault = engineFault(result.Options, engine, c.reference, behaviour{failure: c.job.Limits().Exceeded(playground.LimitRunTime)})
	c.job.Checkpoint(endless)
	got := observe(c.job, result.Module(), engine, 0)
	if unavailable, ok := errors.AsType[*playground.UnavailableError](got.failure); ok {
		c.record(name, resultSkipped, unavailable.Message)
		return nil
	}
	if errors.As(got.failure, new(*playground.RequestError)) || errors.As(got.failure, new(*playground.RefusalError)) {
		c.record(name, resultSkipped, got.failure.Error()) // The user's pipeline or flags are at fault.
		return nil
	}
	if got.equals(c.reference) {
		return c.conclude(name, nil, "")
	}
	if note := c.doubt(got); note != "" {
		c.record(name, resultInconclusive, note)
		return nil
	}
	fault := engineFault(result.Options, engine, c.reference, got)
	fault.locateOutput(c.job, result.Module(), c.reference, got)
	return c.conclude(name, fault, "")
}

// doubt says why a run that differs from the reference may still be right, or nothing if it is wrong.
func (c *checker) doubt(got behaviour) string {
	switch {
	case inconclusive(c.reference, got):
		return "the program runs out of stack or memory, and stages may differ in where"
	case got.limited() && c.reference.timeoutAfter(0, c.job.Limits()) < patience*c.reference.elapsed:
		return "the program runs too near the time limit"
	}
	return ""
}

func (c *checker) conclude(name string, fault *Fault, note string) *Fault {
	if fault != nil {
		c.record(name, resultFault, "pass "+fault.Pass)
	} else {
		c.record(name, resultOK, note)
	}
	return fault
}

func (c *checker) record(name, result, note string) {
	c.response.Steps = append(c.response.Steps, Step{name, result, note})
	c.job.Checkpoint(c.response)
	fmt.Fprintln(c.job.Notes(), strings.TrimSpace(fmt.Sprintf("%-12s %-42s %s", result, name, note)))
}
