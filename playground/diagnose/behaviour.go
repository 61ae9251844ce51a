package diagnose

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"

	"unwind/compiler"
	"unwind/compiler/ir"
	"unwind/playground"
)

const (
	// keptOutput bounds what is kept of each stream. A run that writes more is stopped.
	keptOutput = 16 << 20
	// A run may take patience times as long as the reference, plus a grace, before it counts as endless.
	patience   = 20
	checkGrace = 3 * time.Second
)

// behaviour is what one run did.
type behaviour struct {
	stdout, stderr string
	status         int
	reason         string // why the runtime ended the run, if it did
	failure        error  // why it did not exit
	elapsed        time.Duration
	overflowed     bool // the VM saw a stack overflow, even one that the program caught
}

// capture keeps output up to a limit.
type capture struct {
	mu   sync.Mutex
	text bytes.Buffer
}

var errTooMuchOutput = &playground.LimitError{Limit: playground.LimitOutput, Message: "output limit: the program wrote too much to compare"}

func (c *capture) Write(text []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.text.Len()+len(text) > keptOutput {
		return 0, errTooMuchOutput
	}
	return c.text.Write(text)
}

// observe runs a module with fresh time limits. A timeout of zero leaves it to the job's own.
func observe(job *playground.Job, module *ir.Module, engine string, timeout time.Duration) behaviour {
	job.Renew()
	var stdout, stderr capture
	var b behaviour
	started := time.Now()
	exit, err := job.Run(module, playground.Execution{
		Target: engine, Stdout: &stdout, Stderr: &stderr, Timeout: timeout, OnOverflow: func() { b.overflowed = true },
	})
	b.status, b.reason, b.failure = exit.Status, exit.Reason, err
	b.stdout, b.stderr, b.elapsed = stdout.text.String(), stderr.text.String(), time.Since(started)
	return b
}

func (b behaviour) equals(other behaviour) bool {
	return b.failure == nil && other.failure == nil && b.stdout == other.stdout && b.stderr == other.stderr && b.status == other.status
}

func (b behaviour) limited() bool { return errors.As(b.failure, new(*playground.LimitError)) }

// inconclusive reports whether two runs may differ without a fault, because stages and engines need
// not agree on how deep the stack gets or how much the heap holds.
func inconclusive(want, got behaviour) bool {
	return want.overflowed || got.overflowed || want.outOfMemory() || got.outOfMemory()
}

func (b behaviour) outOfMemory() bool {
	return b.status == playground.ExitLimit && b.reason != ""
}

// timeoutAfter returns how long another run may take, given this one.
func (b behaviour) timeoutAfter(grace time.Duration, limits playground.Limits) time.Duration {
	timeout := patience*b.elapsed + grace
	if limits.RunTime > 0 {
		// The job's own limit would kill the worker, and the findings with it.
		return min(timeout, limits.RunTime*9/10)
	}
	return timeout
}

// contrast adds the first difference between two runs to a fault.
func (f *Fault) contrast(want, got behaviour) {
	switch {
	case got.limited():
		f.Message = "the program no longer ends"
	case got.failure != nil:
		f.Message = "the program faults: " + got.failure.Error()
	case want.stdout != got.stdout:
		f.ContrastText("standard output", want.stdout, got.stdout)
	case want.status != got.status:
		f.Message = fmt.Sprintf("the exit status is %d, and should be %d", got.status, want.status)
	default:
		f.ContrastText("standard error", want.stderr, got.stderr)
	}
	f.symptom = withoutNumbers(firstLines(f.Message, 2)) // The second line of a trap names its function.
}

// ContrastText makes the first line in which two outputs differ the fault's message and evidence.
func (f *Fault) ContrastText(stream, want, got string) {
	same := commonPrefix(want, got)
	start := strings.LastIndexByte(want[:same], '\n') + 1
	f.Message = fmt.Sprintf("line %d of %s differs", strings.Count(want[:same], "\n")+1, stream)
	const context = 60
	start = max(start, same-context)
	f.detail("expected", quotedLine(want[start:]))
	f.detail("got", quotedLine(got[start:]))
}

func commonPrefix(a, b string) int {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

func quotedLine(rest string) string {
	if rest == "" {
		return "nothing more"
	}
	line, _, _ := strings.Cut(rest, "\n")
	return strconv.Quote(line)
}

// behaviourFault explains a stage that does not do what the one before it did.
func behaviourFault(result *compiler.Result, stage int, want, got behaviour) *Fault {
	fault := &Fault{Kind: kindBehaviour, Pass: result.Stages[stage].Name, Options: result.Options}
	fault.contrast(want, got)
	return fault
}

// engineFault explains an engine that does not do what the VM did with the same IR.
func engineFault(options compiler.Options, engine string, want, got behaviour) *Fault {
	fault := &Fault{Kind: kindEngine, Pass: backendPass, Options: options, Target: engine}
	if crash, ok := errors.AsType[*playground.LLVMFault](got.failure); ok {
		fault.Tool, fault.Pass, fault.Function = crash.Tool, crash.Pass, crash.Function
		fault.Message, fault.symptom = crash.Message, crash.Symptom()
		return fault
	}
	fault.contrast(want, got)
	fault.Message = fmt.Sprintf("on %s with --eh %s, %s", engine, cmp.Or(options.EH, ir.EHCheck), fault.Message)
	return fault
}
