package sandbox

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"unwind/sandbox/internal/turns"
)

const (
	// A worker beyond the spare ones ends after this long without a job.
	idleLifetime = 20 * time.Second
	upkeepPeriod = 2 * time.Second
	// A worker that a job has left larger than this is replaced.
	retireSize = 384 << 20
	// How often a job is tried when its workers are killed from outside.
	attempts = 3
)

// workers is the executor that does jobs in processes on this machine.
type workers struct {
	config Config
	queue  *turns.Queue
	ctx    context.Context // ends on close
	cancel context.CancelCauseFunc
	active sync.WaitGroup

	preparing atomic.Pointer[process] // the worker that builds a runtime for a client that has left
	started   atomic.Int64

	mu   sync.Mutex
	idle []*process // the one used last is at the end
	busy int
	// heirs has the workers that do interactive jobs, each with the job that is waiting for it, if any.
	heirs map[*process]chan *process
}

func newWorkers(config Config) *workers {
	config.Workers = cmp.Or(config.Workers, DefaultWorkers())
	config.Spare = min(config.Spare, config.Workers)
	w := &workers{config: config, queue: turns.New(config.Workers, config.Queue), heirs: map[*process]chan *process{}}
	w.ctx, w.cancel = context.WithCancelCause(context.Background())
	adoptOrphans()
	w.active.Go(w.upkeep)
	return w
}

func (w *workers) available(target string) error { return available(target, w.config.Unconfined) }

func (w *workers) stats() Stats {
	queue := w.queue.State()
	w.mu.Lock()
	defer w.mu.Unlock()
	return Stats{Idle: len(w.idle), Busy: w.busy, Waiting: queue.Waiting, Late: queue.Late, Started: int(w.started.Load())}
}

func (w *workers) close() {
	w.mu.Lock()
	w.cancel(ErrClosed)
	w.mu.Unlock()
	w.active.Wait()
	w.mu.Lock()
	idle := w.idle
	w.idle = nil
	w.mu.Unlock()
	for _, worker := range idle {
		worker.stop()
	}
}

// do runs a task to its end. One that gives way starts again as background work: runs are
// reproducible, so only time is lost.
func (w *workers) do(ctx context.Context, job *task) (ending, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(w.ctx, func() { cancel(ErrClosed) })()
	for class := job.class; ; class = max(class, turns.Background) {
		end, err := w.doInTurn(ctx, job, class)
		if !errors.Is(err, errGaveWay) {
			end.execution = executionOf(job.target)
			return end, err
		}
		job.rewind()
	}
}

func (w *workers) doInTurn(ctx context.Context, job *task, class turns.Class) (ending, error) {
	turn, err := w.awaitTurn(ctx, job.who, class)
	if err != nil {
		return ending{}, err
	}
	defer turn.Leave()
	s := supervisor{task: job}
	// Background work has a share of its own, and too much to lose by starting again.
	if job.canRewind() && job.class != turns.Background {
		s.turn = turn
	}
	for attempt := 1; ; attempt++ {
		end, err := w.attempt(ctx, s, true)
		if !errors.Is(err, ErrWorkerLost) || attempt == attempts || !job.canRewind() {
			return end, err
		}
		job.rewind()
	}
}

func (w *workers) awaitTurn(ctx context.Context, who turns.Who, class turns.Class) (*turns.Turn, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if w.config.QueueWait > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, w.config.QueueWait, ErrBusy)
		defer cancel()
	}
	return w.queue.Enter(ctx, who, class)
}

// attempt supervises a task on an idle worker, if there is one and reuse allows, or on a new one.
func (w *workers) attempt(ctx context.Context, s supervisor, reuse bool) (ending, error) {
	worker, err := w.take(s.task, reuse)
	if err != nil {
		return ending{}, err
	}
	defer func() { w.release(worker) }()
	if worker != nil && !worker.workspace.intact() {
		worker.stop()
		worker = nil
	}
	if worker == nil {
		w.started.Add(1)
		if worker, err = startProcess(w.config); err != nil {
			return ending{}, err
		}
	}
	// Building a runtime takes longer than a typist waits, so it would never be finished if every
	// abandoned job were killed. A pool that is kept warm lets one such job go on at a time.
	defer w.preparing.CompareAndSwap(worker, nil)
	w.entrust(worker, s.task)
	s.worker = worker
	s.mayFinishPreparing = func() bool {
		w.preparing.CompareAndSwap(nil, worker)
		return w.config.Spare > 0 && w.ctx.Err() == nil && w.preparing.Load() == worker
	}
	return s.supervise(ctx)
}

// upkeep keeps the number of idle workers at the spare number.
func (w *workers) upkeep() {
	sweepWorkspaces()
	ticker := time.NewTicker(upkeepPeriod)
	defer ticker.Stop()
	for {
		for _, worker := range w.takeSurplus() {
			worker.stop()
		}
		for range w.config.Spare {
			if stats := w.stats(); stats.Idle+stats.Busy < w.config.Spare {
				w.warmUp()
			}
		}
		select {
		case <-ticker.C:
		case <-w.ctx.Done():
			return
		}
	}
}

// takeSurplus removes the idle workers that are broken or no longer needed.
func (w *workers) takeSurplus() (surplus []*process) {
	w.mu.Lock()
	defer w.mu.Unlock()
	remaining := len(w.idle)
	w.idle = slices.DeleteFunc(w.idle, func(worker *process) bool {
		broken := worker.hasDied() || !worker.workspace.intact()
		unwanted := broken || remaining > w.config.Spare && time.Since(worker.idleSince) > idleLifetime
		if unwanted {
			surplus = append(surplus, worker)
			remaining--
		}
		return unwanted
	})
	return surplus
}

// warmUp starts a worker and has it run a small program, which loads the TypeScript library and
// the runtime. A failure is left for a real job to meet and report.
func (w *workers) warmUp() {
	pool := &Pool{config: w.config, executor: w}
	request := RunRequest{Program: Program{Source: "console.log(1);"}, Target: pool.DefaultTarget()}
	if job, err := Run.task(w.ctx, pool, request, Streams{}); err == nil {
		_, _ = w.attempt(w.ctx, supervisor{task: job}, false)
	}
}
