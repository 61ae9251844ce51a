package remote

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/nats-io/nats.go"
)

var (
	// ErrNoQueue means that there is no connection to NATS.
	ErrNoQueue = errors.New("the server cannot reach its queue")
	// ErrNoRunner means that no runner took a job.
	ErrNoRunner = errors.New("no runner is taking such jobs")
)

const (
	// absenceTime is how long a job waits for a runner to appear, as they do soon after NATS restarts.
	absenceTime = 1500 * time.Millisecond
	// An offer that is not answered in offerTime is made again, as its runner may be frozen.
	offerTime = 250 * time.Millisecond
	// politeOffers is how many runners are asked whether they have a free worker, at most.
	politeOffers = 3
	retryPause   = 50 * time.Millisecond
)

// Client is a server's end. It is safe for concurrent use.
type Client struct {
	conn   *nats.Conn
	build  string
	roster roster
}

// Dial returns a client for runners of one build. It does not need NATS to be there yet.
func Dial(access Access, build string, log *slog.Logger) (*Client, error) {
	c := &Client{build: build, roster: roster{runners: map[string]sighting{}}}
	callRoll := func(conn *nats.Conn) { _ = conn.Publish(rollCallSubject, nil) } // Runners speak up soon anyway.
	var err error
	if c.conn, err = access.connect("unwind serve", log, callRoll); err != nil {
		return nil, err
	}
	if _, err := c.conn.Subscribe(presenceSubject, c.roster.hear); err != nil {
		c.conn.Close()
		return nil, err
	}
	callRoll(c.conn)
	return c, nil
}

// Close ends the connection, and so every call.
func (c *Client) Close() { c.conn.Close() }

// Connected reports whether NATS can be reached.
func (c *Client) Connected() bool { return c.conn.IsConnected() }

// Runners lists the runners of every build.
func (c *Client) Runners() []Presence {
	if !c.Connected() {
		return nil
	}
	return c.roster.list()
}

// Serving lists the runners of the client's build that take a route.
func (c *Client) Serving(route string) []Presence {
	return slices.DeleteFunc(c.Runners(), func(p Presence) bool { return p.Build != c.build || !slices.Contains(p.Routes, route) })
}

// Call gives a job to a runner on the first of the routes that has one, other than the runner to avoid.
// The caller reads the reply from the call, and must close it.
func (c *Client) Call(ctx context.Context, routes []string, avoid string, job []byte) (*Call, error) {
	// One inbox gets the answers to all offers, so that a slow runner's is still of use.
	inbox, err := c.conn.SubscribeSync(c.conn.NewInbox())
	if err != nil {
		return nil, ErrNoQueue
	}
	defer inbox.Unsubscribe() //nolint:errcheck // It fails only with the connection.
	s := &search{Client: c, answers: inbox, avoid: avoid, deadline: time.Now().Add(absenceTime)}
	for ctx.Err() == nil && time.Now().Before(s.deadline) {
		if accepted := s.round(routes); accepted.Job != "" {
			return newCall(ctx, c.conn, accepted, job), nil
		}
		time.Sleep(retryPause)
	}
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case !answers(c.conn):
		return nil, ErrNoQueue
	}
	return nil, ErrNoRunner
}

// search is one job's search for a runner.
type search struct {
	*Client
	answers  *nats.Subscription
	avoid    string
	deadline time.Time
	extended bool
}

// round goes down the routes until one has runners. NATS picks among them at random, so several
// are asked for a free worker before one is made to queue the job. The next route gets a look in
// only if all of them are far behind.
func (s *search) round(routes []string) acceptance {
	for n, route := range routes {
		runners := s.Serving(route)
		asks := slices.Repeat([]string{route}, min(politeOffers, 2*max(0, len(runners)-1)))
		allLate := len(runners) > 0 && !slices.ContainsFunc(runners, func(p Presence) bool { return !p.Late })
		if allLate && n+1 < len(routes) {
			asks = append(asks, routes[n+1])
		}
		for _, ask := range asks {
			if accepted, _ := s.offer(ask, false); accepted.Job != "" {
				return accepted
			}
		}
		accepted, served := s.offer(route, true)
		others := slices.ContainsFunc(runners, func(p Presence) bool { return p.ID != s.avoid })
		if accepted.Job != "" || served && others {
			return accepted
		}
	}
	return acceptance{}
}

// offer makes one offer, and reports whether the route has any runner.
func (s *search) offer(route string, insist bool) (accepted acceptance, served bool) {
	encoded, _ := json.Marshal(offer{insist, s.avoid}) // It holds a string and a boolean.
	if s.conn.PublishRequest(offerSubject(s.build, route), s.answers.Subject, encoded) != nil {
		return acceptance{}, false
	}
	answer, err := s.answers.NextMsg(offerTime)
	if errors.Is(err, nats.ErrTimeout) {
		if !s.extended { // Someone is there, and may only be slow.
			s.extended, s.deadline = true, time.Now().Add(answerTime)
		}
		return acceptance{}, true
	}
	if err != nil || json.Unmarshal(answer.Data, &accepted) != nil {
		return acceptance{}, false
	}
	return accepted, true
}
