package llvmsource

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"unwind/internal/llvmopts"
	"unwind/internal/llvmtext"
	"unwind/playground"
	"unwind/playground/diagnose"
)

// reducedFile is the name of what a reduction makes.
const reducedFile = "reduced.ll"

// Reduce is diagnose.Reduce for every language. LLVM IR, C and C++ are reduced by llvm-reduce, so
// the result is LLVM IR.
func Reduce(job *playground.Job, request diagnose.CheckRequest) (diagnose.ReduceResponse, error) {
	if request.Language() == "" || request.Against != nil {
		return diagnose.Reduce(job, request)
	}
	checked, found, err := check(job, request)
	response := diagnose.ReduceResponse{Outcome: checked.Outcome, Source: request.Source, Complete: true}
	if found == nil {
		return response, err
	}
	if found.unit.text == "" {
		return response, playground.BadRequest("%v. llvm-reduce works on LLVM IR that LLVM can read, and there is none yet", found.Fault)
	}
	r := &reducer{finding: found, job: job, verdicts: map[string]bool{}, deadline: diagnose.DeadlineFor(job.Limits())}
	r.options = playground.Program{Filename: reducedFile, Options: found.unit.options}
	r.options.Options.ClangFlags = ""
	return r.reduce()
}

// reduceGrace is short, because cutting a program often makes it endless.
const reduceGrace = 250 * time.Millisecond

// rewrites are those steps of llvm-reduce that do more than remove. One that optimises may make the
// very mistake that is being looked for, and one that swaps operands soon makes nonsense of pointers.
const rewrites = "ir-passes,simplify-instructions,operands-skip,operands-to-args,opcodes"

// reducer is the state of one reduction.
type reducer struct {
	*finding
	job      *playground.Job
	options  playground.Program // all of a smaller program but its source
	deadline time.Time
	verdicts map[string]bool // llvm-reduce often tries a text again
	best     diagnose.ReduceResponse
	reported time.Time
}

func lineCount(text string) int { return strings.Count(strings.TrimSpace(text), "\n") + 1 }

func (r *reducer) reduce() (diagnose.ReduceResponse, error) {
	r.best = diagnose.ReduceResponse{
		Outcome: playground.Outcome{Status: playground.StatusOK}, Source: r.unit.printed, Filename: reducedFile, Fault: r.Fault,
	}
	r.job.Checkpoint(r.best)
	fmt.Fprintf(r.job.Notes(), "reducing %d lines of LLVM IR while pass %s stays at fault\n", lineCount(r.best.Source), r.Pass)
	// Debug information is half of what clang writes, and llvm-reduce would take it out node by node.
	if stripped, err := r.unit.call(opt, []string{"-S", "-strip-debug"}, File{reducedFile, r.best.Source}, optimizedFile); err == nil {
		r.try(string(stripped.Output))
	}
	r.best.Complete = true
	var args []string
	if r.Kind == "behaviour" {
		args = []string{"--skip-delta-passes=" + rewrites}
	}
	err := r.unit.host.Shrink(r.unit.options.LLVM, r.best.Source, args, r.try)
	if errors.As(err, new(*playground.UnavailableError)) {
		return r.best, err
	}
	if err != nil { // llvm-reduce has bugs too. What it had found by then stands.
		r.best.Complete = false
		fmt.Fprintln(r.job.Notes(), "llvm-reduce gave up:", err)
	}
	r.conclude()
	fmt.Fprintf(r.job.Notes(), "reduced to %d lines in %d tries\n", lineCount(r.best.Source), r.best.Tries)
	return r.best, nil
}

// try is llvm-reduce's test. That keeps each text that passes, so the latest is the best.
func (r *reducer) try(text string) (keep, more bool) {
	if passed(r.deadline) {
		r.best.Complete = false
		return false, false
	}
	text = tidy(text)
	keep, known := r.verdicts[text]
	if !known {
		r.best.Tries++
		keep = r.shows(text)
		r.verdicts[text] = keep
	}
	if !keep {
		return false, true
	}
	r.best.Source = text
	checkpoint := r.best
	checkpoint.Complete = false
	r.job.Checkpoint(checkpoint)
	if time.Since(r.reported) > 250*time.Millisecond {
		fmt.Fprintf(r.job.Notes(), "%d lines, %d bytes after %d tries\n", lineCount(text), len(text), r.best.Tries)
		r.reported = time.Now()
	}
	return true, true
}

var (
	remark    = regexp.MustCompile(`(?m)^(?:; .*|source_filename = .*)\n| +; (?:preds = .*|No predecessors!)$`)
	undefined = regexp.MustCompile(`\b(?:undef|poison)\b`)
)

// tidy leaves out what LLVM prints only for readers, so that a report is as short as it can be.
func tidy(text string) string { return strings.TrimSpace(remark.ReplaceAllString(text, "")) + "\n" }

// unitOf returns the unit of a smaller text, which LLVM has printed and so need not read first.
func (r *reducer) unitOf(text string) *unit {
	u := *r.unit
	u.language, u.filename, u.symbols, u.strategy = llvmopts.IR, reducedFile, nil, ""
	u.machine.Fixed = llvmtext.Triple(text) != ""
	u.accept(text, text)
	return &u
}

// shows reports whether a text has the same finding: the same pass failing in the same way.
func (r *reducer) shows(text string) bool {
	u := r.unitOf(text)
	p, err := u.plan()
	if err != nil || !u.machine.Fixed {
		return false // Without its triple, the result would not show it to whoever opens it.
	}
	if r.Kind != "behaviour" {
		crash, ok := errors.AsType[*playground.LLVMFault](u.stress(p, r.Tool, r.flags))
		return ok && crash.Tool == r.Tool && crash.Pass == r.Pass && crash.Symptom() == r.symptom
	}
	// Cutting a program is the easiest way to give it undefined behaviour. This stops the plainest cases.
	if len(undefined.FindAllString(text, -1)) > len(undefined.FindAllString(r.unit.printed, -1)) {
		return false
	}
	reference, err := u.reference()
	if err != nil {
		return false
	}
	timeout := r.want.patience(reduceGrace)
	want, err := u.observe(reference, timeout)
	if err != nil || want.ending != r.want.ending {
		return false
	}
	got, err := u.observe(p, timeout)
	if err != nil || got.equals(want) || contrast(new(diagnose.Fault), want, got) != r.symptom {
		return false
	}
	return bisection{u, reference, want, timeout, r.deadline}.blames(p, r.Tool, r.Pass)
}

// conclude checks the smallest program as anyone would who is given it, so that the fault is as it shows there.
func (r *reducer) conclude() {
	program := r.options
	program.Source = r.best.Source
	quiet := playground.NewJob(silent{r.job.Host, r.unit.host}, r.job.Limits(), playground.Streams{}, nil)
	if _, found, _ := check(quiet, diagnose.CheckRequest{Program: program}); found != nil {
		r.best.Fault = found.Fault
	}
	if r.Kind == "behaviour" {
		r.best.Fault.Details = append(r.best.Fault.Details, "reduction:  Cutting a program can itself make its behaviour undefined, so read the result before you report it.")
	}
}

// silent is a host that keeps the checkpoint that it has.
type silent struct {
	playground.Host
	tools
}

type tools = Host

func (silent) Checkpoint(playground.Response) {}
