package sandbox

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"slices"
	"sync"
	"time"

	"unwind/sandbox/internal/remote"
)

// RunnerConfig describes a runner.
type RunnerConfig struct {
	Queue   NATS
	Version string
	Name    string   // as servers show it; random if empty
	Targets []string // whose jobs it takes; if none, all that the machine has
	Workers Config   // Each job brings its server's limits, and is always confined.
	Log     *slog.Logger
}

const (
	// drainTime is longer than a compile and a run at the default limits.
	drainTime = 20 * time.Second
	// handBackTime is for telling servers of the jobs that draining did not finish.
	handBackTime = time.Second
	probePeriod  = 30 * time.Second
)

// Runner does the jobs of remote pools, on workers of its own.
type Runner struct {
	config  RunnerConfig
	workers *workers
	link    *remote.Runner
}

// NewRunner starts a runner, which takes jobs as soon as NATS is there. The caller must call Serve.
func NewRunner(config RunnerConfig) (*Runner, error) {
	for _, name := range config.Targets {
		if !slices.Contains(Targets(), name) {
			return nil, BadRequest("there is no target %q; choose from %v", name, Targets())
		}
		if err := available(name, false); err != nil {
			return nil, err
		}
	}
	if len(config.Targets) == 0 {
		config.Targets = slices.DeleteFunc(Targets(), func(name string) bool { return available(name, false) != nil })
	}
	config.Workers.Unconfined, config.Workers.Limits = false, DefaultLimits() // These limits are for its probes.
	r := &Runner{config: config, workers: newWorkers(config.Workers)}
	var err error
	r.link, err = remote.Listen(remote.Access(config.Queue), remote.Service{
		Name: config.Name, Build: buildName(config.Version), Version: config.Version,
		Do: r.do, Room: func() int { return r.workers.queue.State().Room }, Describe: r.describe,
	}, config.Log)
	if err != nil {
		r.workers.close()
		return nil, BadRequest("%v", err)
	}
	r.take(config.Targets)
	return r, nil
}

// Name returns the name under which servers show the runner.
func (r *Runner) Name() string { return r.link.Name() }

// Targets returns the targets whose jobs the runner takes while their engines work.
func (r *Runner) Targets() []string { return slices.Clone(r.config.Targets) }

// Serve returns when the context has ended and the runner has drained. A job that has not
// finished by then goes back to its server, for another runner.
func (r *Runner) Serve(ctx context.Context) {
	var probing sync.WaitGroup
	probing.Go(func() { r.keepProbing(ctx) })
	<-ctx.Done()
	r.config.Log.Info("draining")
	r.drainFor(drainTime)
	r.workers.close()
	r.drainFor(handBackTime)
	r.link.Close()
	probing.Wait()
}

func (r *Runner) drainFor(patience time.Duration) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	r.link.Drain(ctx)
}

func (r *Runner) do(ctx context.Context, encoded []byte, reply io.Writer) {
	job, err := decodeTask(encoded, reply)
	var end ending
	if err == nil {
		end, err = r.workers.do(ctx, job)
	}
	encodeEnding(reply, end, err)
}

func (r *Runner) describe(p *remote.Presence) {
	p.LLVM = installedLLVM()
	stats := r.workers.stats()
	p.Workers, p.Started, p.Late = r.workers.config.Workers, stats.Started, stats.Late
	p.Idle, p.Busy, p.Waiting = stats.Idle, stats.Busy, stats.Waiting
}

// keepProbing leaves to other runners the targets that do not really work here.
func (r *Runner) keepProbing(ctx context.Context) {
	pool := newPool(r.config.Workers, r.workers)
	for ctx.Err() == nil {
		working := r.Targets()
		for _, name := range r.config.Targets {
			err := pool.Probe(WithClient(ctx, "health"), name)
			if err != nil && !errors.Is(err, ErrBusy) && ctx.Err() == nil {
				r.config.Log.Error("an engine does not work, so its jobs are not taken", "target", name, "reason", err)
				working = slices.DeleteFunc(working, func(other string) bool { return other == name })
			}
		}
		r.take(working)
		select {
		case <-time.After(probePeriod):
		case <-ctx.Done():
		}
	}
}

func (r *Runner) take(targets []string) {
	var routes []string
	for _, name := range targets {
		routes = append(routes, routeOf(name))
	}
	if routes != nil {
		routes = append(routes, routeAny)
	}
	if err := r.link.Take(routes); err != nil {
		r.config.Log.Error("NATS refused a subscription", "reason", err)
	}
}
