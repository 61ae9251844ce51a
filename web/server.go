// Package web is the HTTP service: the page, the API, short links, and what keeps them safe
// in public. It keeps no state but its rate limits, so replicas need share only a database.
package web

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"time"

	"unwind/sandbox"
	"unwind/web/store"
)

// Config describes a server.
type Config struct {
	Version string
	Files   fs.FS // the bundled page
	Lessons fs.FS // a teacher's own lessons, if there are any
	Shares  *store.Store
	Workers sandbox.Config
	Log     *slog.Logger

	// Queue, if it has a URL, is where runners take the jobs. The server then has no workers.
	Queue sandbox.NATS

	// PublicHosts are the names under which the server is reached, besides loopback.
	// Links use the first.
	PublicHosts []*url.URL
	// TrustedProxies may name the client in X-Forwarded-For.
	TrustedProxies []netip.Prefix
	// Requests bounds each client's API calls, and NewShares the links that it makes.
	Requests, NewShares Rate
}

// Server is an http.Handler that owns a pool of workers.
type Server struct {
	http.Handler

	config    Config
	pool      *sandbox.Pool
	engines   *engineHealth
	metrics   *metrics
	newShares *limiter
}

// New returns a server, whose workers begin to warm up. The caller must close it.
func New(config Config) (*Server, error) {
	s := &Server{config: config, metrics: newMetrics(), newShares: newLimiter(config.NewShares)}
	config.Workers.Observe = s.observeJob
	var err error
	if config.Queue.URL == "" {
		s.pool = sandbox.NewPool(config.Workers)
	} else if s.pool, err = sandbox.NewRemotePool(config.Workers, config.Queue, config.Version, config.Log); err != nil {
		return nil, sandbox.BadRequest("%v", err)
	}
	s.engines = newEngineHealth(s.pool)
	s.metrics.watch(s.pool)
	if s.pool.Fleet() != nil {
		s.metrics.watchFleet(s.pool)
	}
	if s.Handler, err = s.routes(); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Close ends the workers.
func (s *Server) Close() { s.pool.Close() }

// Serve answers requests until the context ends, and then gives those in flight time to finish.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	const shutdownGrace = 20 * time.Second // Longer than a compile and a run at the default limits.
	go s.reportCondition(ctx)              // A database that hangs must not delay the first request.
	server := &http.Server{
		Handler:           s,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       30 * time.Second,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(s.config.Log.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	s.config.Log.Info("shutting down")
	grace, cancel := context.WithTimeout(context.Background(), shutdownGrace)
	defer cancel()
	if err := server.Shutdown(grace); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close()
}

// reportCondition logs what the server has to do without.
func (s *Server) reportCondition(ctx context.Context) {
	for _, target := range sandbox.Targets() {
		if err := s.pool.Available(target); err != nil && s.pool.Fleet() == nil {
			s.config.Log.Warn("an engine is unavailable", "target", target, "reason", err)
		}
	}
	if err := s.config.Shares.Check(ctx); err != nil {
		s.config.Log.Warn("short links will fail until the database answers", "reason", err)
	}
}
