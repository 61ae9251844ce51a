package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"unwind/sandbox/internal/remote"
)

var (
	// ErrNoRunner means that a job found no runner, or lost its way to one. It may soon succeed.
	ErrNoRunner = errors.New("no runner is available")
	// ErrDeadly means that two runners died while they had a job, so that no other is given it.
	ErrDeadly = errors.New("two runners were lost while they had this very job, so it will not be tried for ten minutes")
)

const (
	deadlyTime = 10 * time.Minute
	deadlyJobs = 10_000
	// mostDeaths is how many runners a job may be the end of.
	mostDeaths = 2
	// mostCalls also counts those that are lost to NATS, or to a runner that has to shut down.
	mostCalls = 4
)

// NATS says how servers and runners reach each other.
type NATS struct {
	URL         string // one or more, with commas; it may hold a user and password, or a token
	Credentials string // a .creds file
	CA          string // a file of certificates that are trusted in place of the system's
	Cert, Key   string // files for a client's certificate
}

// NewRemotePool returns a pool that has no workers, and gives its jobs to runners of the same
// version and source. Of the configuration, the limits, Observe and Results apply.
// Neither NATS nor any runner need be there yet. The caller must close the pool.
func NewRemotePool(config Config, queue NATS, version string, log *slog.Logger) (*Pool, error) {
	r := &runners{build: buildName(version)}
	var err error
	if r.client, err = remote.Dial(remote.Access(queue), r.build, log); err != nil {
		return nil, err
	}
	r.ctx, r.cancel = context.WithCancel(context.Background())
	r.deadly, _ = lru.New[jobKey, time.Time](deadlyJobs) // The size is valid.
	config.Spare = 1                                     // A runner keeps its workers.
	return newPool(config, r), nil
}

// runners is the executor that gives jobs to other processes, through NATS. A job waits for its
// turn at its runner, where the jobs of all servers meet.
type runners struct {
	client *remote.Client
	build  string
	deadly *lru.Cache[jobKey, time.Time] // when each killed its second runner
	ctx    context.Context               // ends on close
	cancel context.CancelFunc
}

func (r *runners) do(ctx context.Context, job *task) (ending, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(r.ctx, func() { cancel(ErrClosed) })()
	if since, found := r.deadly.Get(job.key()); found && time.Since(since) < deadlyTime {
		return ending{}, ErrDeadly
	}
	encoded, err := encodeTask(job)
	if err != nil {
		return ending{}, err
	}
	avoid, deaths := "", 0
	for calls := 1; ; calls++ {
		call, err := r.client.Call(ctx, job.routes(), avoid, encoded)
		if err != nil {
			return ending{}, cmp.Or(context.Cause(ctx), r.explain(err))
		}
		end, err := decodeReply(call, job)
		call.Close()
		end.runner = call.Name
		switch {
		case ctx.Err() != nil:
			return end, err
		case errors.Is(err, remote.ErrRunnerLost):
			avoid = call.Runner
			deaths++
		case !errors.Is(err, remote.ErrInterrupted) && !errors.Is(err, ErrClosed):
			return end, err
		}
		if deaths == mostDeaths {
			r.deadly.Add(job.key(), time.Now())
			return ending{}, ErrDeadly
		}
		if calls == mostCalls || !job.canRewind() {
			return ending{}, r.explain(err)
		}
		job.rewind()
	}
}

// explain adds what an operator would first want to know.
func (r *runners) explain(cause error) error {
	isOurs := func(p remote.Presence) bool { return p.Build == r.build }
	if all := r.client.Runners(); len(all) > 0 && !slices.ContainsFunc(all, isOurs) {
		return fmt.Errorf("%w: those that are there have another build than this server", ErrNoRunner)
	}
	return fmt.Errorf("%w: %s", ErrNoRunner, cause.Error())
}

func (r *runners) available(target string) error {
	switch {
	case !r.client.Connected():
		return r.explain(remote.ErrNoQueue)
	case len(r.client.Serving(routeAny)) == 0:
		return r.explain(errors.New("none has reported to this server"))
	case slices.ContainsFunc(routesTo(target), func(route string) bool { return len(r.client.Serving(route)) > 0 }):
		return nil
	}
	return &UnavailableError{Message: "none of this server's runners takes the " + target + " engine"}
}

func (r *runners) stats() (sum Stats) {
	for _, p := range r.client.Runners() {
		if p.Build == r.build {
			sum.Idle += p.Idle
			sum.Busy += p.Busy
			sum.Waiting += p.Waiting
			sum.Started += p.Started
			sum.Late = sum.Late || p.Late
		}
	}
	return sum
}

func (r *runners) close() {
	r.cancel()
	r.client.Close()
}
