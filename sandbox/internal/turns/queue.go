// Package turns decides whose job gets the next free worker.
//
// What a user is waiting for goes first, but a quarter of the turns are kept within reach of
// background work. Among equals, turns go round the addresses, and within an address round its
// tabs, so an address gains nothing by inventing tabs.
package turns

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"
)

// Class is how urgent a job is.
type Class int

// The classes, the most urgent first.
const (
	Interactive Class = iota // someone is watching for the answer
	Background               // someone asked, and knows that it takes a while
	Idle                     // nobody asked: it is done when a processor would otherwise rest
)

// Who says whose job it is. Jobs that name no tab count as one tab of their address.
type Who struct{ Address, Tab string }

// ErrFull means that a job was dropped to make room in the queue.
var ErrFull = errors.New("every worker is busy and the queue is full")

// Queue hands out a fixed number of turns. It is safe for concurrent use.
type Queue struct {
	turns, capacity int

	mu        sync.Mutex
	holding   []*Turn // oldest first
	waiting   []*Turn // likewise
	addresses map[string]*party
	tabs      map[Who]*party
	clock     int         // counts the turns that were given
	crowded   time.Time   // when an interactive job last had to wait
	late      time.Time   // when one last had waited for long
	calm      *time.Timer // looks at the queue again when the crowd has gone
}

// party is an address or a tab, for as long as it has a job.
type party struct {
	holding, waiting int
	served           int // the clock when it last got a turn, or else when it came
	missed           int // of a tab: interactive jobs that it gave up unserved, since it last had none waiting
}

// Turn is one job's place in the queue, and then its right to a worker.
type Turn struct {
	queue        *Queue
	who          Who
	class        Class
	address, tab *party
	since        time.Time
	granted      chan bool // false if it was dropped

	reserved  bool // It holds one of the turns that are kept for background work.
	evictable bool
	evicted   chan struct{}
	leaving   bool // evicted is closed
}

// New returns a queue in which so many jobs can wait when all its turns are taken.
func New(turns, capacity int) *Queue {
	return &Queue{turns: turns, capacity: capacity, addresses: map[string]*party{}, tabs: map[Who]*party{}}
}

// Enter waits for a turn, which the caller must leave.
func (q *Queue) Enter(ctx context.Context, who Who, class Class) (*Turn, error) {
	t := &Turn{queue: q, who: who, class: class, since: time.Now(), granted: make(chan bool, 1), evicted: make(chan struct{})}
	q.change(func() {
		t.address = join(q.addresses, who.Address, q.clock)
		t.tab = join(q.tabs, who, q.clock)
		q.waiting = append(q.waiting, t)
	})
	select {
	case granted := <-t.granted:
		if !granted {
			return nil, ErrFull
		}
		return t, nil
	case <-ctx.Done():
		t.Leave()
		return nil, context.Cause(ctx)
	}
}

// Leave gives up a turn, or a place in the queue.
func (t *Turn) Leave() { t.queue.change(func() { t.queue.remove(t) }) }

// Linger says that the job has lasted long, and could be stopped and done again later.
func (t *Turn) Linger() { t.queue.change(func() { t.evictable = true }) }

// Evicted is closed when a job that lingers should give way to a new one.
func (t *Turn) Evicted() <-chan struct{} { return t.evicted }

// change makes a change, and then all that follows from it.
func (q *Queue) change(apply func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	apply()
	for next := q.next(); next != nil; next = q.next() {
		q.grant(next)
	}
	if len(q.waiting) > q.capacity+q.free() {
		dropped := q.leastDeserving()
		q.remove(dropped)
		dropped.granted <- false
	}
	q.noteCrowd()
	if evicted := q.toEvict(); evicted != nil {
		evicted.leaving = true
		close(evicted.evicted)
	}
}

func (q *Queue) free() int { return q.turns - len(q.holding) }

// join counts one more waiting job for a party.
func join[Name comparable](parties map[Name]*party, name Name, clock int) *party {
	if parties[name] == nil {
		parties[name] = &party{served: clock}
	}
	parties[name].waiting++
	return parties[name]
}

func (q *Queue) grant(t *Turn) {
	t.reserved = t.class == Background && count(q.holding, inClass(Background)) < q.share(4)
	q.waiting = without(q.waiting, t)
	q.holding = append(q.holding, t)
	q.clock++
	for _, p := range []*party{t.address, t.tab} {
		p.waiting--
		p.holding++
		p.served = q.clock
	}
	if !slices.ContainsFunc(q.waiting, func(other *Turn) bool { return other.tab == t.tab && other.class == Interactive }) {
		t.tab.missed = 0
	}
	t.granted <- true
}

func (q *Queue) remove(t *Turn) {
	switch {
	case slices.Contains(q.holding, t):
		q.holding = without(q.holding, t)
		t.address.holding--
		t.tab.holding--
	case slices.Contains(q.waiting, t):
		q.waiting = without(q.waiting, t)
		t.address.waiting--
		t.tab.waiting--
		if t.class == Interactive && t.who.Tab != "" {
			t.tab.missed++
		}
	default:
		return // It was dropped just as its context ended.
	}
	if t.address.holding+t.address.waiting == 0 {
		delete(q.addresses, t.who.Address)
	}
	if t.tab.holding+t.tab.waiting == 0 {
		delete(q.tabs, t.who)
	}
}

// State is a snapshot of a queue.
type State struct {
	Waiting int
	// Room is how many more interactive jobs could start at once. It is negative if some wait.
	Room int
	// Late is set while, and shortly after, interactive jobs wait for long enough to be noticed.
	Late bool
}

// State describes the queue.
func (q *Queue) State() State {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.noteCrowd()
	return State{
		Waiting: len(q.waiting),
		Room:    q.free() - count(q.waiting, inClass(Interactive)),
		Late:    time.Since(q.late) < memory,
	}
}

func without(turns []*Turn, t *Turn) []*Turn {
	return slices.DeleteFunc(turns, func(other *Turn) bool { return other == t })
}

func inClass(class Class) func(*Turn) bool { return func(t *Turn) bool { return t.class == class } }

func count(turns []*Turn, holds func(*Turn) bool) (n int) {
	for _, t := range turns {
		if holds(t) {
			n++
		}
	}
	return n
}
