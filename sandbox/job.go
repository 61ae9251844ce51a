package sandbox

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"

	"unwind/compiler"
)

// Job is a handler's link to the pool that supervises it.
type Job struct {
	order   order
	cache   *compileCache
	mu      sync.Mutex // Standard output and error may be written at once.
	replies io.Writer
}

// Limits returns the job's limits. The pool enforces them; a handler may use them to stop early.
func (j *Job) Limits() Limits { return j.order.Limits }

// Stdout returns a writer to the caller's Streams.Stdout. It counts against the output limit.
func (j *Job) Stdout() io.Writer { return frameWriter{j, frameStdout} }

// Stderr returns a writer to the caller's Streams.Stderr. It counts against the output limit.
func (j *Job) Stderr() io.Writer { return frameWriter{j, frameStderr} }

// Notes returns a writer to the caller's Streams.Notes, for progress.
func (j *Job) Notes() io.Writer { return frameWriter{j, frameNote} }

// Renew starts the time limits again, for a handler that compiles and runs several times.
func (j *Job) Renew() { j.send(frameRenew, nil) }

// Checkpoint records the response so far. If the worker is then killed or crashes,
// the caller gets this response, with the status that says why.
func (j *Job) Checkpoint(response Response) {
	if encoded, err := json.Marshal(response); err == nil && j.Limits().Dump.Allows(len(encoded)) {
		j.send(framePartial, encoded)
	}
}

// Compile runs every pass over a program, and writes its diagnostics to the notes. The outcome's
// status is StatusOK unless the program was refused or a pass failed. A worker remembers its last
// compile, because a page asks for several views of one program; nothing may change the result.
func (j *Job) Compile(program Program) (*compiler.Result, Outcome) {
	result := j.cache.compile(program, j.Limits().Nesting)
	if j.order.WantsNotes {
		j.noteDiagnostics(result)
	}
	return result, outcomeOf(result)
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

func (j *Job) enter(p phase) { j.send(framePhase, []byte{byte(p)}) }

// send writes at once and from the caller's goroutine. Wasm cannot be preempted, so a looping
// program can stop every other goroutine of the worker at the next collection.
func (j *Job) send(kind frameKind, payload []byte) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if err := writeFrame(j.replies, kind, payload); err != nil {
		fmt.Fprintln(os.Stderr, "worker:", err)
		os.Exit(ExitInternal) // Nobody is left to work for.
	}
}

type frameWriter struct {
	job  *Job
	kind frameKind
}

func (w frameWriter) Write(text []byte) (int, error) {
	for chunk := range slices.Chunk(text, outputChunk) {
		w.job.send(w.kind, chunk)
	}
	return len(text), nil
}

// compileCache holds one compile.
type compileCache struct {
	program Program
	result  *compiler.Result
}

func (c *compileCache) compile(program Program, nesting int) *compiler.Result {
	program.Filename = cmp.Or(program.Filename, DefaultFilename)
	if c.result == nil || c.program != program {
		c.result = nil // The old stages need not outlive the new compile's first collection.
		source := compiler.Source{Name: program.Filename, Text: []byte(program.Source), MaxNesting: nesting}
		c.result = compiler.Compile(source, program.Options)
		c.program = program
	}
	return c.result
}
