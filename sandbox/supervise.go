package sandbox

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"syscall"
	"time"

	"unwind/sandbox/internal/turns"
)

const (
	// watchPeriod is how often a job's time and memory are checked.
	watchPeriod = 15 * time.Millisecond
	// abandonGrace lets a job whose client has left finish, if it is about to. An editor abandons
	// a request on most keystrokes, and a tool that is stopped has to be loaded again.
	abandonGrace = 150 * time.Millisecond
	// stopGrace is how long a worker may take to give up a job. Only then is it killed, which costs
	// a cold start: the compiler cannot be stopped, nor can a long loop in Wasm's runtime.
	stopGrace = 500 * time.Millisecond
	// A job that has run or compiled for this long gives way to new ones.
	longRun, longCompile = 150 * time.Millisecond, 2 * time.Second
)

// errGaveWay means that a job was stopped for others' sake, and should be done again.
var errGaveWay = errors.New("the job gave way to others")

// supervisor holds one job to its limits.
type supervisor struct {
	*task
	worker *process
	turn   *turns.Turn // nil if the job should never give way
	// mayFinishPreparing decides whether a runtime is built to its end for a client that has left.
	mayFinishPreparing func() bool

	phase    phase
	since    time.Time // when spent was last brought up to date
	spent    [phaseCount]time.Duration
	measured time.Time // when memory last was
	lingers  bool
	written  int

	end       ending
	abandoned error // why the job is given up, though it hit no limit
	killed    bool
	overdue   <-chan time.Time // set once the worker has been told to stop
}

// supervise runs the task on the worker, which is fit for another job afterwards unless it is stopped.
func (s *supervisor) supervise(ctx context.Context) (ending, error) {
	if err := s.worker.begin(s.task); err != nil {
		return ending{}, err
	}
	s.since, s.measured = time.Now(), time.Now()
	watch := time.NewTicker(watchPeriod)
	defer watch.Stop()
	left := ctx.Done()
	var abandon <-chan time.Time
	var evicted <-chan struct{}
	for {
		select {
		case f, open := <-s.worker.frames:
			if !open {
				return s.afterDeath()
			}
			if done, err := s.receive(f); done {
				return s.end, err
			}
		case <-watch.C:
			s.enforce(s.overLimit())
			if s.turn != nil && !s.lingers && (s.spent[phaseRun] > longRun || s.spent[phaseCompile] > longCompile) {
				s.lingers, evicted = true, s.turn.Evicted()
				s.turn.Linger()
			}
		case <-evicted:
			evicted = nil
			s.giveUp(errGaveWay)
		case <-left:
			left, abandon = nil, time.After(abandonGrace)
		case <-abandon:
			if s.phase == phasePrepare && s.mayFinishPreparing() {
				abandon = time.After(abandonGrace)
				continue
			}
			s.giveUp(context.Cause(ctx))
		case <-s.overdue:
			s.kill()
		}
	}
}

// enforce ends the job for a limit, if there is one. The output that the worker had already sent
// is still read.
func (s *supervisor) enforce(limit *LimitError) {
	if limit == nil {
		return
	}
	if s.overdue == nil {
		s.end.cause = limit
		s.askToStop()
	}
	if limit.Limit != LimitRunTime && limit.Limit != LimitOutput {
		s.kill() // Memory cannot wait, and the compiler would not listen.
	}
}

func (s *supervisor) giveUp(why error) {
	if s.overdue == nil {
		s.abandoned = why
		s.askToStop()
	}
}

func (s *supervisor) askToStop() {
	s.overdue = time.After(stopGrace)
	if !s.Stoppable {
		s.kill()
		return
	}
	_ = writeFrame(s.worker.orders, frameStop, nil) // If the worker has died, its pipe closes.
}

func (s *supervisor) kill() {
	s.killed = true
	s.worker.kill()
}

func (s *supervisor) receive(f frame) (done bool, err error) {
	switch f.kind {
	case frameStdout:
		err = s.output(s.streams.Stdout, f.payload)
	case frameStderr:
		err = s.output(s.streams.Stderr, f.payload)
	case frameNote:
		err = forward(s.streams.Notes, f.payload)
	case framePhase:
		s.account()
		if len(f.payload) == 1 && phase(f.payload[0]) < phaseCount {
			s.phase = phase(f.payload[0])
		}
	case frameRenew:
		s.since, s.spent = time.Now(), [phaseCount]time.Duration{}
	case framePartial:
		if s.overdue == nil {
			s.end.response = f.payload
		}
	case frameResult, frameRepeatable, frameError, frameStopped:
		return s.finish(f)
	}
	if err != nil {
		s.worker.stop()
	}
	return err != nil, err
}

func (s *supervisor) finish(f frame) (done bool, err error) {
	if s.killed {
		return false, nil // Too late: the worker is dying.
	}
	if s.end.cause != nil || f.kind == frameStopped {
		return true, s.abandoned
	}
	if !s.worker.workspace.intact() {
		// Whatever the job says may be only the loss of its files, so another worker does it again.
		s.worker.stop()
		return true, ErrWorkerLost
	}
	if f.kind != frameError {
		s.end.response, s.end.repeatable = f.payload, f.kind == frameRepeatable
		return true, nil
	}
	var wire wireError
	if err := json.Unmarshal(f.payload, &wire); err != nil {
		return true, err
	}
	return true, wire.unwrap()
}

func (s *supervisor) output(w io.Writer, text []byte) error {
	if !s.Limits.Output.Allows(s.written + len(text)) {
		text = text[:int(s.Limits.Output)-s.written]
		s.enforce(s.Limits.Exceeded(LimitOutput))
	}
	s.written += len(text)
	return forward(w, text)
}

// afterDeath explains why the worker's pipe closed before the job ended.
func (s *supervisor) afterDeath() (ending, error) {
	s.worker.stop()
	if s.overdue != nil {
		return s.end, s.abandoned
	}
	state, printed := s.worker.cmd.ProcessState, s.worker.printed.head
	status, _ := state.Sys().(syscall.WaitStatus)
	switch {
	case bytes.Contains(printed, []byte("goroutine stack exceeds")):
		s.end.cause = s.Limits.Exceeded(LimitNesting)
	case status.Signaled():
		return ending{}, ErrWorkerLost // Go turns a fault of its own into an exit status.
	default:
		reason, _, _ := bytes.Cut(bytes.TrimSpace(printed), []byte("\n"))
		s.end.cause = fmt.Errorf("internal error: the worker crashed (%v): %s", state, reason)
	}
	return s.end, nil
}
