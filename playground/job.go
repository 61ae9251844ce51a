package playground

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"unwind/compiler"
	"unwind/compiler/ir"
)

// Job is what an operation has to work with while it answers one request.
type Job struct {
	Host
	limits  Limits
	streams Streams
	last    *LastCompile
}

// Streams receive what a job writes as it goes. A nil writer discards.
type Streams struct {
	Stdout, Stderr io.Writer
	Notes          io.Writer // diagnostics with their carets, and progress
}

// NewJob returns a job. A host gives all its jobs the same LastCompile.
func NewJob(host Host, limits Limits, streams Streams, last *LastCompile) *Job {
	return &Job{host, limits, streams, last}
}

// Limits returns the job's limits. The host enforces them; an operation may use them to stop early.
func (j *Job) Limits() Limits { return j.limits }

// Stdout returns a writer to the caller's Streams.Stdout. It counts against the output limit.
func (j *Job) Stdout() io.Writer { return cmp.Or(j.streams.Stdout, io.Discard) }

// Stderr returns a writer to the caller's Streams.Stderr. It counts against the output limit.
func (j *Job) Stderr() io.Writer { return cmp.Or(j.streams.Stderr, io.Discard) }

// Notes returns a writer to the caller's Streams.Notes, for progress.
func (j *Job) Notes() io.Writer { return cmp.Or(j.streams.Notes, io.Discard) }

// Execute is Run for a caller that wants only the exit status.
func (j *Job) Execute(module *ir.Module, how Execution) (int, error) {
	exit, err := j.Run(module, how)
	return exit.Status, err
}

// Prepare builds the runtime that a module needs on a target, at no cost to the job's time.
// Run and Lower do so by themselves.
func (j *Job) Prepare(target string, module *ir.Module) error {
	_, err := j.Lower(module, ProductRuntime, target)
	return err
}

// Compile runs every pass over a program, and writes its diagnostics to the notes. The outcome's
// status is StatusOK unless the program was refused or a pass failed. A host remembers its last
// compile, because a page asks for several views of one program; nothing may change the result.
func (j *Job) Compile(program Program) (*compiler.Result, Outcome) {
	if language := program.Language(); language != "" {
		message := fmt.Sprintf("%s goes straight to LLVM's tools. So Unwind's own passes, VM and strategies cannot take it, nor can a site that has no server.", language)
		refusal := compiler.Diagnostic{Severity: compiler.SeverityError, Message: message, Line: 1, Column: 1, EndLine: 1, EndColumn: 2}
		result := &compiler.Result{Filename: cmp.Or(program.Filename, DefaultFilename), Diagnostics: []compiler.Diagnostic{refusal}}
		return result, j.Report(result)
	}
	result := j.last.compile(program, j.Limits().Nesting)
	return result, j.Report(result)
}

// Report writes a compile's diagnostics to the notes, and returns its outcome.
func (j *Job) Report(result *compiler.Result) Outcome {
	if j.streams.Notes != nil {
		j.noteDiagnostics(result)
	}
	return compileOutcome(result)
}

// noteLevel says so if a pass that was asked for does not run at the level that was chosen.
func (j *Job) noteLevel(result *compiler.Result, pass string) {
	if level := levelOf(pass); result.Options.Opt < level && !result.Refused() {
		fmt.Fprintf(j.Notes(), "note: %s runs only from -O%d, so this is the program as it was before that pass\n", pass, level)
	}
}

// noteDiagnostics renders no more than a reader would scroll through, and prefers errors.
func (j *Job) noteDiagnostics(result *compiler.Result) {
	const most = 50
	shown := result.Diagnostics
	if len(shown) > most && result.Refused() {
		shown = slices.DeleteFunc(slices.Clone(shown), func(d compiler.Diagnostic) bool { return d.Severity != compiler.SeverityError })
	}
	shown = shown[:min(len(shown), most)]
	for _, d := range shown {
		fmt.Fprint(j.Notes(), result.Render(d))
	}
	if hidden := len(result.Diagnostics) - len(shown); hidden > 0 {
		fmt.Fprintf(j.Notes(), "%s: %d more diagnostics are not shown\n", result.Filename, hidden)
	}
}

// CompilesKept is how many compiles of small programs a LastCompile holds. On a busy host, other
// people's requests come between a page's view of a program and its run.
const CompilesKept = 8

// smallSource is the size up to which a compile's stages take little memory.
const smallSource = 8 << 10

// LastCompile holds the latest compile, and a few small ones before it. The zero value is ready to use.
type LastCompile struct{ kept []keptCompile } // oldest first

type keptCompile struct {
	program Program
	result  *compiler.Result
}

func (c *LastCompile) compile(program Program, nesting int) *compiler.Result {
	program.Filename = cmp.Or(program.Filename, DefaultFilename)
	for _, kept := range c.kept {
		if kept.program == program {
			return kept.result
		}
	}
	// The old stages need not outlive the new compile's first collection.
	c.kept = slices.DeleteFunc(c.kept, func(kept keptCompile) bool { return len(kept.program.Source) > smallSource })
	c.kept = slices.Delete(c.kept, 0, max(0, len(c.kept)+1-CompilesKept))
	source := compiler.Source{Name: program.Filename, Text: []byte(program.Source), MaxNesting: nesting}
	result := compiler.Compile(source, program.Options)
	c.kept = append(c.kept, keptCompile{program, result})
	return result
}
