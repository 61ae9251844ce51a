package llvmsource

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"unwind/internal/llvmopts"
	"unwind/internal/target"
	"unwind/playground"
	"unwind/playground/diagnose"
)

// finding is a fault of LLVM, and what it takes to know it again in a smaller program.
type finding struct {
	*diagnose.Fault
	unit    *unit
	symptom string
	// flags are those for the fault's tool without which it does not fail: its verifier's.
	flags []string
	want  behaviour // at -O0, for a difference in behaviour
}

// checker is the state of one check.
type checker struct {
	job      *playground.Job
	deadline time.Time
	response diagnose.CheckResponse
}

// Check is diagnose.Check for every language. For LLVM IR, C and C++ it runs LLVM's verifiers after
// each pass, and compares the chosen pipeline with -O0. For TypeScript it does that once Unwind's own
// check has found that the fault comes after its last pass, or if the pipeline or the flags are the user's.
func Check(job *playground.Job, request diagnose.CheckRequest) (diagnose.CheckResponse, error) {
	response, _, err := check(job, request)
	return response, err
}

func check(job *playground.Job, request diagnose.CheckRequest) (_ diagnose.CheckResponse, found *finding, err error) {
	c := &checker{job: job, deadline: diagnose.DeadlineFor(job.Limits())}
	if request.Language() == "" || request.Against != nil {
		found, err = c.checkTypeScript(request)
	} else {
		found, err = c.checkTargets(request)
	}
	if found != nil {
		c.response.Fault = found.Fault
		found.RecordIn(&c.response.Outcome)
	}
	return c.response, found, err
}

func (c *checker) checkTypeScript(request diagnose.CheckRequest) (_ *finding, err error) {
	c.response, err = diagnose.Check(c.job, request)
	fault := c.response.Fault
	program, engine := request.Program, hostTarget()
	isCustom := program.Options.Passes != "" || program.Options.LLCFlags != ""
	switch {
	case err != nil || request.Against != nil || request.VMOnly:
		return nil, err
	case fault != nil && fault.Target != "":
		program.Options, engine = fault.Options.Explicit(), fault.Target
	case c.response.Status != playground.StatusOK || !isCustom:
		return nil, nil
	}
	c.job.Renew()
	result, _ := c.job.Compile(program)
	if result.Module() == nil {
		return nil, nil
	}
	// The fault stands as it is unless LLVM can be shown to have it.
	u, err := fromTypeScript(c.job, result, engine, false)
	if err != nil {
		return nil, nil
	}
	found, _ := c.checkUnit(u)
	return found, nil
}

func (c *checker) checkTargets(request diagnose.CheckRequest) (*finding, error) {
	targets := target.Native()
	if request.Target != "" || machineOf(request.Program, "").Fixed {
		targets = []string{request.Target}
	}
	for n, engine := range targets {
		c.job.Renew()
		u, err := read(c.job, request.Program, engine)
		if u == nil {
			return nil, err
		}
		if n > 0 && u.source.Refused() {
			c.record(engine, "skipped", "the program does not compile for this target")
			continue
		}
		if n == 0 {
			c.response.Outcome = c.job.Report(u.source)
		}
		if crash, ok := errors.AsType[*playground.LLVMFault](err); ok {
			c.record(engine+" "+crash.Tool, "fault", crash.Message)
			return u.crashFinding(crash, plan{}, nil), nil
		}
		if err != nil || u.source.Refused() {
			return nil, err
		}
		if found, err := c.checkUnit(u); found != nil || err != nil {
			return found, err
		}
	}
	return nil, nil
}

func (c *checker) record(name, result, note string) {
	c.response.Steps = append(c.response.Steps, diagnose.Step{Name: name, Result: result, Note: note})
	checkpoint := c.response
	checkpoint.Fault = nil // One in a checkpoint would stand for an engine that never came back.
	c.job.Checkpoint(checkpoint)
	fmt.Fprintln(c.job.Notes(), strings.TrimSpace(fmt.Sprintf("%-12s %-42s %s", result, name, note)))
}

func passed(deadline time.Time) bool { return !deadline.IsZero() && time.Now().After(deadline) }

// stress runs the tools as far as one of them, which gets more flags.
func (u *unit) stress(p plan, tool string, flags []string) (err error) {
	u.job.Renew()
	if tool == opt {
		_, _, err = u.optimize(p.with(opt, flags...))
	} else {
		_, err = u.assembly(p.with(llc, flags...))
	}
	return err
}

func (c *checker) checkUnit(u *unit) (*finding, error) {
	p, err := u.plan()
	if err != nil {
		return nil, err
	}
	machine := cmp.Or(u.machine.Target, u.machine.Triple)
	for _, step := range []struct{ tool, flag string }{{opt, "-verify-each"}, {llc, "-verify-machineinstrs"}, {llc, "-filetype=obj"}} {
		name := strings.Join([]string{machine, step.tool, step.flag}, " ")
		if step.tool == opt && p.opt == nil || step.flag == "-filetype=obj" && u.machine.Target == "" {
			continue
		}
		err := u.stress(p, step.tool, []string{step.flag})
		if crash, ok := errors.AsType[*playground.LLVMFault](err); ok {
			c.record(name, "fault", "pass "+crash.Pass)
			return u.crashFinding(crash, p, []string{step.flag}), nil
		}
		if err != nil {
			return nil, err
		}
		c.record(name, "ok", "")
	}
	return c.compare(u, p, machine+" against -O0")
}

// crashFinding describes a tool's failure when it was given a plan and some flags.
func (u *unit) crashFinding(crash *playground.LLVMFault, p plan, flags []string) *finding {
	fault := u.newFault("crash", crash.Tool, crash.Pass, crash.Function)
	fault.Message, fault.Stage = crash.Message, stageLLVM
	if crash.Verifier {
		fault.Kind = "verifier"
	}
	p = p.with(crash.Tool, flags...)
	switch crash.Tool {
	case opt:
		if u.text != "" {
			fault.Stage = cmp.Or(u.lastOptStage(p, crash.Symbol), stageLLVM)
		}
		fault.Commands = append(fault.Commands, u.compileCommands(plan{opt: append([]string{}, p.opt...)}, "")...)
	case llc:
		fault.Stage = cmp.Or(u.lastMachineStage(p, crash.Symbol, ""), stageOpt)
		fault.Commands = append(fault.Commands, u.compileCommands(p, "program.out")...)
	}
	return &finding{Fault: fault, unit: u, symptom: crash.Symptom(), flags: flags}
}

func (u *unit) newFault(kind, tool, pass, function string) *diagnose.Fault {
	return &diagnose.Fault{
		Kind: kind, Tool: tool, Pass: pass, Function: function, Options: u.options, Target: u.machine.Target, Commands: u.firstCommands(),
	}
}

// lastOptStage returns the last change that opt makes to a function, or to any, before it ends or fails.
func (u *unit) lastOptStage(p plan, symbol string) string {
	marked := u.mark()
	run, _ := marked.optRun(p, marked.watched)
	for _, change := range slices.Backward(run.Changes) {
		if change.Symbol == symbol || !u.defines(symbol) {
			return change.Stage
		}
	}
	return ""
}

// lastMachineStage is the same for llc, and if a title is given, among the passes that have it.
func (u *unit) lastMachineStage(p plan, symbol, title string) string {
	run, _ := u.mark().machineRun(p)
	for _, change := range slices.Backward(run.changes) {
		if (change.Symbol == symbol || !u.defines(symbol)) && cmp.Or(title, change.Title) == change.Title {
			return change.stage
		}
	}
	return ""
}

// machineFlag matches the flags of llc that say what machine the code is for, and not how to make it.
var machineFlag = regexp.MustCompile(`^--?(mcpu|mattr|relocation-model|code-model|float-abi|target-abi|exception-model|wasm-enable|wasm-use)`)

// reference returns the plan that the chosen one is held to: -O0, for the same machine.
func (u *unit) reference() (plan, error) {
	flags := slices.DeleteFunc(strings.Fields(u.options.LLCFlags), func(flag string) bool { return !machineFlag.MatchString(flag) })
	return u.planFor(0, llvmopts.Choices{LLCFlags: strings.Join(flags, " ")})
}

// checkGrace is what any run may take before it counts as endless.
const checkGrace = time.Second

// compare runs the unit as built by the reference and by a plan, and bisects any difference.
func (c *checker) compare(u *unit, p plan, name string) (*finding, error) {
	skip := func(result, note string) (*finding, error) {
		c.record(name, result, note)
		return nil, nil
	}
	reference, err := u.reference()
	switch {
	case err != nil:
		return nil, err
	case u.whyNotRunnable() != nil:
		return skip("skipped", u.whyNotRunnable().Error())
	case slices.Equal(p.opt, reference.opt) && slices.Equal(p.llc, reference.llc):
		return skip("skipped", "-O0 is what was chosen; choose a level, a pipeline or flags to compare with it")
	case passed(c.deadline):
		return skip("skipped", "the time for one check is used up")
	}
	want, err := u.observe(reference, 0)
	if err != nil {
		return skip("skipped", "at -O0, "+err.Error())
	}
	if want.ending == endless {
		return skip("inconclusive", "at -O0 the program does not end within the limits")
	}
	timeout := want.patience(checkGrace)
	got, err := u.observe(p, timeout)
	if err != nil {
		return skip("skipped", err.Error())
	}
	if got.equals(want) {
		return skip("ok", "")
	}
	if again, err := u.observe(reference, 0); err != nil || !again.equals(want) {
		return skip("inconclusive", "two runs at -O0 differ, so the program reads a clock, an address or memory that it never wrote")
	}
	if limit := c.job.Limits().RunTime; got.ending == endless && limit > 0 && timeout > limit {
		return skip("inconclusive", "the program runs too near the time limit")
	}
	fmt.Fprintln(c.job.Notes(), "the output differs from that at -O0; looking for the first pass that changes it")
	found := bisection{u, reference, want, timeout, c.deadline}.find(p, got)
	c.record(name, "fault", "pass "+found.Pass)
	return found, nil
}
