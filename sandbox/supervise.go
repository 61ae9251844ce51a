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

	"unwind/playground"
)

const (
	// watchPeriod is how often a job's time and memory are checked.
	watchPeriod = 15 * time.Millisecond
	// prepareTime bounds building the runtime, which takes seconds the first time.
	prepareTime = 15 * time.Minute
	// abandonGrace lets a job whose client has left finish, if it is about to. An editor abandons
	// a request on most keystrokes, and a warm worker costs more than this to replace.
	abandonGrace = 150 * time.Millisecond
	// nativeOverhead is a native program's memory beside its heap: code, stack and qemu.
	nativeOverhead = 192 << 20
)

// task is a job as the pool sees it.
type task struct {
	order, source []byte
	limits        Limits
	streams       Streams
}

// ending is how a job ended: with its response, or with a cause and perhaps part of a response.
type ending struct {
	response []byte
	cause    error
}

type usage struct {
	resident Size
	threads  int
}

// supervisor holds one job to its limits.
type supervisor struct {
	*task
	worker  *process
	phase   phase
	since   time.Time // when spent was last brought up to date
	spent   [phaseCount]time.Duration
	written int
	end     ending
}

// supervise runs a task on a worker. It stops the worker unless the job ends by itself.
// If the context ends while the runtime is being built, mayFinishPreparing decides whether to wait.
func supervise(ctx context.Context, worker *process, job *task, mayFinishPreparing func() bool) (ending, error) {
	if errors.Join(writeFrame(worker.orders, frameOrder, job.order), writeFrame(worker.orders, frameSource, job.source)) != nil {
		worker.kill() // It has died, and the loop below finds out how.
	}
	s := &supervisor{task: job, worker: worker, since: time.Now()}
	watch := time.NewTicker(watchPeriod)
	defer watch.Stop()
	left := ctx.Done()
	var abandon <-chan time.Time
	for {
		select {
		case f, open := <-worker.frames:
			if !open {
				return s.afterDeath()
			}
			if done, err := s.receive(f); done {
				return s.end, err
			}
		case <-watch.C:
			s.enforce(s.overLimit())
		case <-left:
			left, abandon = nil, time.After(abandonGrace)
		case <-abandon:
			if s.phase == phasePrepare && mayFinishPreparing() {
				abandon = time.After(abandonGrace)
				continue
			}
			worker.stop()
			return ending{}, context.Cause(ctx)
		}
	}
}

// enforce kills the worker for a limit, if there is one. The job ends when the output that the
// worker had already sent is read.
func (s *supervisor) enforce(limit *LimitError) {
	if limit != nil && s.end.cause == nil {
		s.end.cause = limit
		s.worker.kill()
	}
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
		s.end.response = f.payload
	case frameResult, frameError:
		return s.finish(f)
	}
	if err != nil {
		s.worker.stop()
	}
	return err != nil, err
}

func (s *supervisor) finish(f frame) (done bool, err error) {
	if s.end.cause != nil {
		return false, nil // Too late: the worker is dying.
	}
	if !s.worker.workspace.intact() {
		// Whatever the job says may be only the loss of its files, so another worker does it again.
		s.worker.stop()
		return true, ErrWorkerLost
	}
	if f.kind == frameResult {
		s.end.response = f.payload
		return true, nil
	}
	var wire wireError
	if err := json.Unmarshal(f.payload, &wire); err != nil {
		return true, err
	}
	return true, wire.unwrap()
}

func (s *supervisor) output(w io.Writer, text []byte) error {
	if !s.limits.Output.Allows(s.written + len(text)) {
		text = text[:int(s.limits.Output)-s.written]
		s.enforce(s.limits.Exceeded(LimitOutput))
	}
	s.written += len(text)
	return forward(w, text)
}

func forward(w io.Writer, text []byte) error {
	if w == nil {
		return nil
	}
	_, err := w.Write(text)
	return err
}

func (s *supervisor) account() {
	now := time.Now()
	s.spent[s.phase] += now.Sub(s.since)
	s.since = now
}

func (s *supervisor) overLimit() *LimitError {
	s.account()
	over := func(limit time.Duration) bool { return limit > 0 && s.spent[s.phase] > limit }
	switch {
	case s.phase == phasePrepare && over(prepareTime):
		return &LimitError{Limit: LimitCompileTime, Message: fmt.Sprintf("compile time limit: building the runtime took longer than %v", prepareTime)}
	case s.phase == phaseCompile && over(s.limits.CompileTime):
		return s.limits.Exceeded(LimitCompileTime)
	case s.phase == phaseRun && over(s.limits.RunTime):
		return s.limits.Exceeded(LimitRunTime)
	case s.phase == phasePrepare:
		return nil
	}
	return s.overMemory()
}

// overMemory is the cap that does not trust the runtime, which pasted IR can bypass.
func (s *supervisor) overMemory() *LimitError {
	running, heap := s.phase == phaseRun, s.limits.Memory
	total := usageOf(s.worker.pid()).resident
	for _, pid := range followersOf(s.worker.pid()) {
		used := usageOf(pid)
		total += used.resident
		if running && heap != 0 && used.resident > heap+nativeOverhead {
			return s.limits.Exceeded(LimitMemory)
		}
		if running && used.threads > playground.MaxProgramThreads {
			return s.limits.Exceeded(LimitThreads)
		}
	}
	switch allowance := s.limits.CompileMemory; {
	case allowance == 0:
	case !running && total > allowance:
		return s.limits.Exceeded(LimitCompileMemory)
	case running && heap != 0 && total > allowance+heap:
		return s.limits.Exceeded(LimitMemory)
	}
	return nil
}

// afterDeath explains why the worker's pipe closed before the job ended.
func (s *supervisor) afterDeath() (ending, error) {
	s.worker.stop()
	if s.end.cause != nil {
		return s.end, nil
	}
	state, printed := s.worker.cmd.ProcessState, s.worker.printed.head
	status, _ := state.Sys().(syscall.WaitStatus)
	switch {
	case bytes.Contains(printed, []byte("goroutine stack exceeds")):
		s.end.cause = s.limits.Exceeded(LimitNesting)
	case status.Signaled():
		return ending{}, ErrWorkerLost // Go turns a fault of its own into an exit status.
	default:
		reason, _, _ := bytes.Cut(bytes.TrimSpace(printed), []byte("\n"))
		s.end.cause = fmt.Errorf("internal error: the worker crashed (%v): %s", state, reason)
	}
	return s.end, nil
}
