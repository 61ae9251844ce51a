package sandbox

import (
	"cmp"
	"context"
	"errors"
	"io"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

var (
	// ErrBusy means that the queue is full, or that the job waited in it too long.
	ErrBusy = errors.New("every worker is busy and the queue is full")
	// ErrWorkerLost means that something outside the pool killed the job's worker.
	ErrWorkerLost = errors.New("the worker process was killed from outside")
	// ErrClosed means that the pool has shut down.
	ErrClosed = errors.New("the workers have shut down")
)

// Config describes a pool.
type Config struct {
	Limits     Limits
	Workers    int           // jobs at once; DefaultWorkers if zero
	Spare      int           // workers that are started ahead of time and kept warm
	Queue      int           // jobs that may wait
	QueueWait  time.Duration // how long one may wait; no limit if zero
	Unconfined bool          // run native programs without confinement

	// Debug, if set, receives what workers print themselves, such as the trace of a crash.
	Debug io.Writer
	// Observe, if set, is told the fate of each job.
	Observe func(operation string, outcome Outcome)
}

// DefaultWorkers exceeds the number of processors, so that quick jobs pass while slow ones spin.
func DefaultWorkers() int { return max(4, 2*runtime.GOMAXPROCS(0)) }

const (
	// A worker beyond the spare ones ends after this long without a job.
	idleLifetime = 20 * time.Second
	upkeepPeriod = 2 * time.Second
	// A worker that a job has left larger than this is replaced.
	retireSize = 384 << 20
	// How often a job is tried when its workers are killed from outside.
	attempts = 3
)

// Pool runs jobs in worker processes. It is safe for concurrent use.
type Pool struct {
	config Config
	queue  *queue
	ctx    context.Context // ends on Close
	cancel context.CancelCauseFunc
	active sync.WaitGroup

	preparing atomic.Pointer[process] // the worker that builds a runtime for a client that has left
	started   atomic.Int64

	mu   sync.Mutex
	idle []*process // the one used last is at the end, and goes next: its caches are warmest
	busy int
}

// Stats is a snapshot of a pool.
type Stats struct {
	Idle, Busy, Waiting int
	Started             int // workers started so far
}

// NewPool starts a pool. The caller must close it.
func NewPool(config Config) *Pool {
	config.Workers = cmp.Or(config.Workers, DefaultWorkers())
	config.Spare = min(config.Spare, config.Workers)
	if config.Observe == nil {
		config.Observe = func(string, Outcome) {}
	}
	p := &Pool{config: config, queue: newQueue(config.Workers, config.Queue)}
	p.ctx, p.cancel = context.WithCancelCause(context.Background())
	adoptOrphans()
	p.active.Go(p.upkeep)
	return p
}

// Limits returns the limits of the pool's jobs.
func (p *Pool) Limits() Limits { return p.config.Limits }

// Stats counts the pool's workers and waiting jobs.
func (p *Pool) Stats() Stats {
	p.mu.Lock()
	defer p.mu.Unlock()
	return Stats{Idle: len(p.idle), Busy: p.busy, Waiting: p.queue.length(), Started: int(p.started.Load())}
}

// Close ends every job and worker, and returns when they and their files are gone.
func (p *Pool) Close() {
	p.mu.Lock()
	p.cancel(ErrClosed)
	p.mu.Unlock()
	p.active.Wait()
	for _, worker := range p.idle {
		worker.stop()
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = nil
}

// do waits for a turn and runs a task.
func (p *Pool) do(ctx context.Context, job *task) (ending, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(p.ctx, func() { cancel(ErrClosed) })()

	leave, err := p.awaitTurn(ctx)
	if err != nil {
		return ending{}, err
	}
	defer leave()
	for attempt := 1; ; attempt++ {
		end, err := p.attempt(ctx, job, true)
		if !errors.Is(err, ErrWorkerLost) || attempt == attempts || !rewind(job.streams) {
			return end, err
		}
	}
}

func (p *Pool) awaitTurn(ctx context.Context) (leave func(), err error) {
	if p.config.QueueWait > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, p.config.QueueWait, ErrBusy)
		defer cancel()
	}
	return p.queue.enter(ctx)
}

// attempt runs a task on an idle worker, if there is one and reuse allows, or on a new one.
func (p *Pool) attempt(ctx context.Context, job *task, reuse bool) (ending, error) {
	worker, err := p.take(reuse)
	if err != nil {
		return ending{}, err
	}
	defer func() { p.release(worker) }()
	if worker != nil && !worker.workspace.intact() {
		worker.stop()
		worker = nil
	}
	if worker == nil {
		p.started.Add(1)
		if worker, err = startProcess(p.config); err != nil {
			return ending{}, err
		}
	}
	// Building a runtime takes longer than a typist waits, so it would never be finished if every
	// abandoned job were killed. A pool that is kept warm lets one such job go on at a time.
	defer p.preparing.CompareAndSwap(worker, nil)
	return supervise(ctx, worker, job, func() bool {
		p.preparing.CompareAndSwap(nil, worker)
		return p.config.Spare > 0 && p.ctx.Err() == nil && p.preparing.Load() == worker
	})
}

// take counts a worker as busy. It returns nil if the caller has to start that worker.
func (p *Pool) take(reuse bool) (*process, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ctx.Err() != nil {
		return nil, ErrClosed
	}
	p.active.Add(1)
	p.busy++
	if !reuse || len(p.idle) == 0 {
		return nil, nil
	}
	worker := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	return worker, nil
}

func (p *Pool) release(worker *process) {
	defer p.active.Done()
	if worker != nil && !worker.stopped && usageOf(worker.pid()).resident > retireSize {
		worker.stop()
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.busy--
	if worker != nil && !worker.stopped {
		worker.idleSince = time.Now()
		p.idle = append(p.idle, worker)
	}
}

// upkeep keeps the number of idle workers at the spare number.
func (p *Pool) upkeep() {
	sweepWorkspaces()
	ticker := time.NewTicker(upkeepPeriod)
	defer ticker.Stop()
	for {
		for _, worker := range p.takeSurplus() {
			worker.stop()
		}
		for range p.config.Spare {
			if stats := p.Stats(); stats.Idle+stats.Busy < p.config.Spare {
				p.warmUp()
			}
		}
		select {
		case <-ticker.C:
		case <-p.ctx.Done():
			return
		}
	}
}

// takeSurplus removes the idle workers that have died or are no longer needed.
func (p *Pool) takeSurplus() (surplus []*process) {
	p.mu.Lock()
	defer p.mu.Unlock()
	remaining := len(p.idle)
	p.idle = slices.DeleteFunc(p.idle, func(worker *process) bool {
		broken := worker.hasDied() || !worker.workspace.intact()
		unwanted := broken || remaining > p.config.Spare && time.Since(worker.idleSince) > idleLifetime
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
func (p *Pool) warmUp() {
	request := RunRequest{Program: Program{Source: "console.log(1);"}, Target: p.DefaultTarget()}
	if job, err := Run.task(p, request, Streams{}); err == nil {
		_, _ = p.attempt(p.ctx, job, false)
	}
}
