package web

import (
	"cmp"
	"log/slog"
	"net/http"
	"strconv"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"unwind/sandbox"
)

// Logs and metrics hold only names that the server chose. A path can hold a share's id, and a
// message can quote the source, so neither is recorded.
type metrics struct {
	registry *prometheus.Registry
	requests *prometheus.CounterVec
	latency  *prometheus.HistogramVec
	jobs     *prometheus.CounterVec
}

func newMetrics() *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	factory := promauto.With(registry)
	return &metrics{
		registry: registry,
		requests: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "unwind_http_requests_total", Help: "Requests answered.",
		}, []string{"route", "code"}),
		latency: factory.NewHistogramVec(prometheus.HistogramOpts{
			Name: "unwind_http_request_duration_seconds", Help: "Time to answer a request.",
		}, []string{"route"}),
		jobs: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "unwind_jobs_total", Help: "Jobs that workers finished, by the program's fate.",
		}, []string{"operation", "status", "limit"}),
	}
}

func (m *metrics) watch(pool *sandbox.Pool) {
	factory := promauto.With(m.registry)
	gauge := func(name, help string, read func(sandbox.Stats) int) {
		factory.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(read(pool.Stats())) })
	}
	gauge("unwind_workers_idle", "Workers waiting for a job.", func(s sandbox.Stats) int { return s.Idle })
	gauge("unwind_workers_busy", "Workers doing a job.", func(s sandbox.Stats) int { return s.Busy })
	gauge("unwind_queue_length", "Jobs waiting for a worker.", func(s sandbox.Stats) int { return s.Waiting })
	gauge("unwind_result_cache_bytes", "Size of the answers that are remembered.", func(s sandbox.Stats) int { return int(s.ResultsBytes) })
	factory.NewCounterFunc(prometheus.CounterOpts{Name: "unwind_result_cache_hits_total", Help: "Jobs answered without a worker."},
		func() float64 { return float64(pool.Stats().Remembered) })
	factory.NewCounterFunc(prometheus.CounterOpts{Name: "unwind_workers_started_total", Help: "Worker processes started."},
		func() float64 { return float64(pool.Stats().Started) })
}

// watchFleet adds the metrics of a server that has runners. The counts of workers are then their sums.
func (m *metrics) watchFleet(pool *sandbox.Pool) {
	factory := promauto.With(m.registry)
	countRunners := func(name, help string, labels prometheus.Labels, counts func(sandbox.RunnerInfo) bool) {
		factory.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help, ConstLabels: labels}, func() (count float64) {
			for _, runner := range pool.Fleet().Runners {
				if counts(runner) {
					count++
				}
			}
			return count
		})
	}
	for _, state := range sandbox.RunnerStates() {
		countRunners("unwind_runners", "Runners that the server hears from.", prometheus.Labels{"state": state},
			func(runner sandbox.RunnerInfo) bool { return runner.State == state })
	}
	for _, target := range sandbox.Targets() {
		countRunners("unwind_target_runners", "Ready runners that take a target.", prometheus.Labels{"target": target},
			func(runner sandbox.RunnerInfo) bool { return runner.Takes(target) })
	}
	factory.NewGaugeFunc(prometheus.GaugeOpts{Name: "unwind_queue_connected", Help: "1 while the server reaches NATS."}, func() float64 {
		if pool.Fleet().Connected {
			return 1
		}
		return 0
	})
}

func (m *metrics) handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{DisableCompression: true}) // The router compresses.
}

func (s *Server) observeJob(operation string, outcome sandbox.Outcome) {
	s.metrics.jobs.WithLabelValues(operation, outcome.Status, outcome.Limit).Inc()
	if outcome.Status == sandbox.StatusInternalError {
		s.config.Log.Warn("a job ended with an internal error", "operation", operation,
			"pass", cmp.Or(outcome.Failure, &sandbox.Failure{}).Pass)
	}
}

func (s *Server) observe(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		start := time.Now()
		allowTimeToWrite(w)
		recorder := middleware.NewWrapResponseWriter(w, r.ProtoMajor)
		next.ServeHTTP(recorder, r)

		route, elapsed := cmp.Or(chi.RouteContext(r.Context()).RoutePattern(), "other"), time.Since(start)
		status := cmp.Or(recorder.Status(), http.StatusOK)
		s.metrics.requests.WithLabelValues(route, strconv.Itoa(status)).Inc()
		s.metrics.latency.WithLabelValues(route).Observe(elapsed.Seconds())
		level := slog.LevelInfo
		if r.Method == http.MethodGet && status < http.StatusBadRequest {
			level = slog.LevelDebug
		}
		s.config.Log.Log(r.Context(), level, "request", "method", r.Method, "route", route, "status", status,
			"bytes", recorder.BytesWritten(), "duration", elapsed.Round(time.Microsecond), "client", s.client(r))
	})
}
