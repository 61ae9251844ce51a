package sandbox

import (
	"slices"
	"time"

	"unwind/playground"
	"unwind/sandbox/internal/turns"
)

// This file chooses the worker for a job that has its turn. A page asks for a view of a program and
// then for a run, and the second is a quarter cheaper on the worker that compiled the first.

// heirPatience is how long a job waits for that worker, which is about two small jobs.
const heirPatience = 100 * time.Millisecond

// take counts a worker as busy. It returns nil if the caller has to start that worker.
func (w *workers) take(job *task, reuse bool) (*process, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.ctx.Err() != nil {
		return nil, ErrClosed
	}
	w.active.Add(1)
	w.busy++
	if !reuse {
		return nil, nil
	}
	if !slices.ContainsFunc(w.idle, job.wasCompiledBy) {
		if worker := w.inherit(job); worker != nil {
			return worker, nil
		}
	}
	if len(w.idle) == 0 {
		return nil, nil
	}
	n := slices.IndexFunc(w.idle, job.wasCompiledBy)
	if n < 0 {
		n = len(w.idle) - 1 // Its caches are the warmest.
	}
	worker := w.idle[n]
	w.idle = slices.Delete(w.idle, n, n+1)
	return worker, nil
}

func (t *task) wasCompiledBy(worker *process) bool {
	return slices.Contains(worker.recent, t.sourceHash)
}

// inherit waits a little for a busy worker that has compiled the job's program. It does so only
// when the processors have work anyway. The caller holds the lock, which is let go meanwhile.
func (w *workers) inherit(job *task) *process {
	if len(w.heirs) < max(2, w.config.Workers/2) {
		return nil
	}
	for worker, waiting := range w.heirs {
		if waiting != nil || !job.wasCompiledBy(worker) {
			continue
		}
		heir := make(chan *process, 1)
		w.heirs[worker] = heir
		w.mu.Unlock()
		select {
		case inherited := <-heir:
			w.mu.Lock()
			return inherited
		case <-time.After(heirPatience):
			w.mu.Lock()
		}
		if w.heirs[worker] != heir {
			return <-heir // It came just too late for the select.
		}
		delete(w.heirs, worker) // Its job is slow, so no other should wait for it.
		return nil
	}
	return nil
}

// entrust records that a worker has a job.
func (w *workers) entrust(worker *process, job *task) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !job.wasCompiledBy(worker) {
		worker.recent = append(worker.recent[max(0, len(worker.recent)+1-playground.CompilesKept):], job.sourceHash)
	}
	if job.class == turns.Interactive {
		w.heirs[worker] = nil
	}
}

// release gives a worker to its heir, or makes it idle.
func (w *workers) release(worker *process) {
	defer w.active.Done()
	if worker != nil && !worker.stopped && usageOf(worker.pid()).resident > retireSize {
		worker.stop()
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.busy--
	heir := w.heirs[worker]
	delete(w.heirs, worker)
	if worker != nil && worker.stopped {
		worker = nil
	}
	switch {
	case heir != nil:
		heir <- worker
	case worker != nil:
		worker.idleSince = time.Now()
		w.idle = append(w.idle, worker)
	}
}
