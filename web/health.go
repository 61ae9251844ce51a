package web

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"unwind/sandbox"
)

const (
	// probePatience is a little less than the second that a load balancer waits.
	probePatience = 800 * time.Millisecond
	// firstPatience is for a server that knows nothing yet, and may be building its runtimes.
	firstPatience = time.Minute
	// probeLifetime is how long a verdict on the engines stands, so that asking cannot be a load.
	probeLifetime = 3 * time.Second
)

type health struct {
	Status   string               `json:"status"`
	Database string               `json:"database"`
	Engines  map[string]string    `json:"engines,omitempty"`
	Queue    string               `json:"queue,omitempty"`
	Runners  []sandbox.RunnerInfo `json:"runners,omitzero"`
}

// What /readyz says of an engine, unless it gives the reason for a failure.
const (
	engineOK      = "ok"
	engineMissing = "not installed" // which is the operator's choice, and no fault
	engineUntried = "starting"
)

// liveness succeeds even without the database: the server still compiles, so restarting it would
// make things worse.
func (s *Server) liveness(w http.ResponseWriter, r *http.Request) {
	writeJSON(w, http.StatusOK, "application/json", s.databaseHealth(r.Context()))
}

// readiness succeeds if the database answers and each installed engine runs a program.
func (s *Server) readiness(w http.ResponseWriter, r *http.Request) {
	database := make(chan health, 1)
	go func() { database <- s.databaseHealth(r.Context()) }()
	engines := s.engines.verdicts(r.Context())
	report := <-database
	report.Engines = engines
	report.Queue, report.Runners = s.fleet()
	isFault := func(verdict string) bool { return verdict != engineOK && verdict != engineMissing }
	if slices.ContainsFunc(slices.Collect(maps.Values(engines)), isFault) {
		report.Status = "degraded"
	}
	status := http.StatusOK
	if report.Status != "ok" {
		status = http.StatusServiceUnavailable
	}
	writeJSON(w, status, "application/json", report)
}

func (s *Server) databaseHealth(ctx context.Context) health {
	ctx, cancel := context.WithTimeout(ctx, probePatience)
	defer cancel()
	if s.config.Shares.Check(ctx) != nil {
		return health{Status: "degraded", Database: "unavailable"}
	}
	return health{Status: "ok", Database: "ok"}
}

// engineHealth tries the engines when it is asked, one round at a time.
type engineHealth struct {
	pool   *sandbox.Pool
	rounds singleflight.Group

	mu     sync.Mutex
	latest map[string]string
	tried  time.Time // when the last round ended
}

func newEngineHealth(pool *sandbox.Pool) *engineHealth {
	h := &engineHealth{pool: pool, latest: map[string]string{}}
	for _, target := range sandbox.Targets() {
		h.latest[target] = engineUntried
	}
	return h
}

// verdicts starts a round if the last is old. If that takes long, the last one's verdicts stand.
func (h *engineHealth) verdicts(ctx context.Context) map[string]string {
	latest, tried := h.snapshot()
	if err := h.pool.Available(sandbox.TargetVM); errors.Is(err, sandbox.ErrNoRunner) {
		for target := range latest {
			latest[target] = "failed: " + err.Error()
		}
		return latest
	}
	if time.Since(tried) < probeLifetime {
		return latest
	}
	patience := probePatience
	if tried.IsZero() {
		patience = firstPatience
	}
	select {
	case <-h.rounds.DoChan("", h.round):
	case <-time.After(patience):
	case <-ctx.Done():
	}
	latest, _ = h.snapshot()
	return latest
}

func (h *engineHealth) snapshot() (map[string]string, time.Time) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return maps.Clone(h.latest), h.tried
}

func (h *engineHealth) round() (any, error) {
	// As a client of its own, the round does not wait behind a class. Closing the pool ends it.
	ctx := sandbox.WithClient(context.Background(), "health")
	for _, target := range sandbox.Targets() {
		if errors.As(h.pool.Available(target), new(*sandbox.UnavailableError)) {
			h.record(target, engineMissing)
			continue
		}
		switch err := h.pool.Probe(ctx, target); {
		case err == nil:
			h.record(target, engineOK)
		case !errors.Is(err, sandbox.ErrBusy): // A full queue says nothing about the engine.
			h.record(target, "failed: "+err.Error())
		}
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.tried = time.Now()
	return nil, nil
}

func (h *engineHealth) record(target, verdict string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.latest[target] = verdict
}
