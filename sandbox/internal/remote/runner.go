package remote

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"io"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
)

// Service is what a runner does with its jobs.
type Service struct {
	Name, Build, Version string
	// Do does one job, and should return soon after the context ends.
	Do func(ctx context.Context, job []byte, reply io.Writer)
	// Room says how many more jobs could start at once.
	Room func() int
	// Describe fills in the counts of workers and jobs.
	Describe func(*Presence)
}

// Runner is a runner's end. It takes no job until it is given routes.
type Runner struct {
	service Service
	id      string
	conn    *nats.Conn
	ctx     context.Context // ends on Close
	cancel  context.CancelFunc

	mu       sync.Mutex
	routes   map[string]*nats.Subscription
	jobs     map[string]*job
	draining bool
}

// Listen returns a runner, which the caller must close. It does not need NATS to be there yet.
func Listen(access Access, service Service, log *slog.Logger) (*Runner, error) {
	r := &Runner{
		service: service, id: newID(),
		routes: map[string]*nats.Subscription{}, jobs: map[string]*job{},
	}
	r.ctx, r.cancel = context.WithCancel(context.Background())
	if service.Name == "" {
		r.service.Name = r.id
	}
	var err error
	if r.conn, err = access.connect("unwind runner "+r.service.Name, log, r.announce); err != nil {
		return nil, err
	}
	_, err = r.conn.Subscribe(jobSubject(r.id, ">"), r.receive)
	if err == nil {
		_, err = r.conn.Subscribe(rollCallSubject, func(*nats.Msg) { r.announce(r.conn) })
	}
	if err != nil {
		r.conn.Close()
		return nil, err
	}
	go r.keepAnnouncing()
	return r, nil
}

func newID() string { return strings.ToLower(rand.Text()[:12]) }

// Name returns the name under which servers show the runner.
func (r *Runner) Name() string { return r.service.Name }

// Take makes these the routes on which the runner takes jobs, unless it is draining.
func (r *Runner) Take(routes []string) error {
	defer r.announce(r.conn)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.draining {
		routes = nil
	}
	for route, subscription := range r.routes {
		if !slices.Contains(routes, route) {
			_ = subscription.Drain() // It answers the offers that are on their way, or the connection is gone.
			delete(r.routes, route)
		}
	}
	for _, route := range routes {
		if r.routes[route] != nil {
			continue
		}
		subscription, err := r.conn.QueueSubscribe(offerSubject(r.service.Build, route), queueGroup, r.consider)
		if err != nil {
			return err
		}
		r.routes[route] = subscription
	}
	return nil
}

// Drain takes no more jobs, and waits until servers have read the replies to those that it has,
// or until the context ends.
func (r *Runner) Drain(ctx context.Context) {
	r.mu.Lock()
	r.draining = true
	jobs := slices.Collect(maps.Values(r.jobs))
	r.mu.Unlock()
	_ = r.Take(nil) // Only a new route can fail.
	for _, j := range jobs {
		select {
		case <-j.ctx.Done():
		case <-ctx.Done():
		}
	}
}

// Close says goodbye, and ends the connection.
func (r *Runner) Close() {
	r.cancel()
	r.announce(r.conn)
	_ = r.conn.FlushTimeout(time.Second) // Without a goodbye, servers forget it a little later.
	r.conn.Close()
}

func (r *Runner) keepAnnouncing() {
	for ticker := time.Tick(presencePeriod); ; {
		select {
		case <-ticker:
			r.announce(r.conn)
		case <-r.ctx.Done():
			return
		}
	}
}

func (r *Runner) announce(conn *nats.Conn) {
	p := Presence{ID: r.id, Name: r.service.Name, Build: r.service.Build, Version: r.service.Version}
	r.service.Describe(&p)
	// The lock also keeps announcements in order.
	r.mu.Lock()
	defer r.mu.Unlock()
	p.Routes, p.Draining = slices.Sorted(maps.Keys(r.routes)), r.draining
	p.Gone = r.ctx.Err() != nil
	encoded, _ := json.Marshal(p)              // It holds only strings and numbers.
	_ = conn.Publish(presenceSubject, encoded) // Another follows.
}

// consider answers an offer.
func (r *Runner) consider(message *nats.Msg) {
	var o offer
	var answer acceptance
	if json.Unmarshal(message.Data, &o) == nil && o.Avoid != r.id && (o.Insist || r.service.Room() > 0) {
		answer = r.accept()
	}
	encoded, _ := json.Marshal(answer) // It holds only strings.
	_ = message.Respond(encoded)       // If the server never hears, the job becomes an orphan.
}

func (r *Runner) accept() acceptance {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.draining {
		return acceptance{}
	}
	id, j := newID(), newJob()
	r.jobs[id] = j
	context.AfterFunc(j.ctx, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.jobs, id)
	})
	return acceptance{Runner: r.id, Name: r.service.Name, Job: id}
}

// receive handles a verb. It must not wait, because all jobs' verbs come through it in turn.
func (r *Runner) receive(message *nats.Msg) {
	id, verb, _ := strings.Cut(strings.TrimPrefix(message.Subject, jobSubject(r.id, "")), ".")
	r.mu.Lock()
	j := r.jobs[id]
	r.mu.Unlock()
	// An answer that cannot be sent is one that the server misses, and it then gives the job up.
	if j == nil || j.ctx.Err() != nil {
		_ = message.Respond([]byte{answerUnknown})
		return
	}
	j.orphaned.Reset(orphanTime)
	j.request = append(j.request, message.Data...)
	switch verb {
	case verbPut:
		_ = message.Respond([]byte{answerMore})
	case verbStart:
		go j.run(r.service.Do, j.request)
		fallthrough
	case verbNext:
		go func() {
			answer := j.next(chunkSize(r.conn))
			if message.Respond(answer) != nil || answer[0] == answerEnd {
				j.forget()
			}
		}()
	case verbCancel:
		j.forget()
	}
}
