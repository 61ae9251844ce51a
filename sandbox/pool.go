package sandbox

import (
	"context"
	"errors"
	"io"
	"runtime"
	"time"

	"unwind/sandbox/internal/turns"
)

var (
	// ErrBusy means that the queue is full, or that the job waited in it too long.
	ErrBusy = turns.ErrFull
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
	// Observe, if set, is told the fate of each job that a worker did.
	Observe func(operation string, outcome Outcome)

	// Results is how many bytes of answers are remembered, for operations that are Repeatable.
	Results Size
}

// keepsWorkers tells a service, for which a warm worker is worth some trouble, from one command.
func (c Config) keepsWorkers() bool { return c.Spare > 0 || c.QueueWait > 0 }

// DefaultWorkers exceeds the number of processors, so that quick jobs pass while slow ones spin.
func DefaultWorkers() int { return max(4, 2*runtime.GOMAXPROCS(0)) }

// Pool runs jobs in worker processes. It is safe for concurrent use.
type Pool struct {
	config   Config
	results  *results
	executor executor
}

// executor is where a pool's jobs are done: on workers of its own, or by runners.
type executor interface {
	do(ctx context.Context, job *task) (ending, error)
	available(target string) error
	stats() Stats
	close()
}

// Stats is a snapshot of a pool.
type Stats struct {
	Idle, Busy, Waiting int
	Started             int // workers started so far

	Late         bool // Jobs that users are watching for have lately had to wait for long.
	Remembered   int  // jobs answered from memory so far
	ResultsBytes Size
}

// NewPool starts a pool with workers of its own. The caller must close it.
func NewPool(config Config) *Pool { return newPool(config, newWorkers(config)) }

func newPool(config Config, e executor) *Pool {
	if config.Observe == nil {
		config.Observe = func(string, Outcome) {}
	}
	return &Pool{config: config, results: newResults(config.Results), executor: e}
}

// Limits returns the limits of the pool's jobs.
func (p *Pool) Limits() Limits { return p.config.Limits }

// Stats counts the pool's workers and waiting jobs.
func (p *Pool) Stats() Stats {
	stats := p.executor.stats()
	stats.Remembered, stats.ResultsBytes = int(p.results.hits.Load()), p.results.bytes()
	return stats
}

// Close ends every job and worker, and returns when they and their files are gone.
func (p *Pool) Close() { p.executor.close() }
