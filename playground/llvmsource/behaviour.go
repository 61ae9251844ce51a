package llvmsource

import (
	"bytes"
	"errors"
	"fmt"
	"sync"
	"time"

	"unwind/playground"
	"unwind/playground/diagnose"
)

// behaviour is what one run did.
type behaviour struct {
	stdout, stderr string
	ending         string // such as "exits with 0"
	exited         bool   // by itself, and not by a signal or at a limit
	elapsed        time.Duration
}

const endless = "does not end"

// keptOutput bounds each stream. A run that writes more counts as endless.
const keptOutput = 16 << 20

type capture struct {
	mu   sync.Mutex
	text bytes.Buffer
	full bool
}

func (c *capture) Write(text []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.full = c.full || c.text.Len()+len(text) > keptOutput; c.full {
		return 0, errors.New("too much output")
	}
	return c.text.Write(text)
}

// observe builds the unit by a plan and runs it, with fresh time limits. An error means that it
// could not be built or started.
func (u *unit) observe(p plan, timeout time.Duration) (behaviour, error) {
	u.job.Renew()
	made, err := u.link(p, Linking{})
	if err != nil {
		return behaviour{}, err
	}
	if limit := u.job.Limits().RunTime * 9 / 10; limit > 0 && (timeout == 0 || timeout > limit) {
		timeout = limit // The job's own limit would kill the worker, and the findings with it.
	}
	var stdout, stderr capture
	started := time.Now()
	exit, err := u.start(made, playground.Execution{Stdout: &stdout, Stderr: &stderr, Timeout: timeout})
	b := behaviour{stdout: stdout.text.String(), stderr: stderr.text.String(), elapsed: time.Since(started)}
	switch {
	case stdout.full || stderr.full || errors.As(err, new(*playground.LimitError)):
		return behaviour{ending: endless, elapsed: b.elapsed}, nil // How far it got depends on the machine.
	case exit.Signal != "":
		b.ending = "is ended by " + exit.Signal
	default:
		b.ending, b.exited = fmt.Sprint("exits with ", exit.Status), true
	}
	return b, err
}

func (b behaviour) equals(other behaviour) bool {
	return b.stdout == other.stdout && b.stderr == other.stderr && b.ending == other.ending
}

// patience returns how long another run may take, given this one, before it counts as endless.
func (b behaviour) patience(grace time.Duration) time.Duration { return 20*b.elapsed + grace }

// contrast describes the first difference between two runs. It returns what a smaller program must
// show too: how the runs end, and what should have been printed where they part.
func contrast(fault *diagnose.Fault, want, got behaviour) (symptom string) {
	switch {
	case want.stdout != got.stdout && (got.exited || want.ending == got.ending):
		fault.ContrastText("standard output", want.stdout, got.stdout)
		return "standard output " + want.ending + fault.Details[0]
	case want.ending != got.ending:
		fault.Message = fmt.Sprintf("the program %s, and at -O0 it %s", got.ending, want.ending)
		return fault.Message
	}
	fault.ContrastText("standard error", want.stderr, got.stderr)
	return "standard error " + want.ending + fault.Details[0]
}
