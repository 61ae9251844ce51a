package sandbox

import (
	"context"
	"slices"
	"sync"
)

type clientKey struct{}

// WithClient names who a job is for, so that the queue can be fair among clients.
func WithClient(ctx context.Context, client string) context.Context {
	return context.WithValue(ctx, clientKey{}, client)
}

// queue hands out a fixed number of turns. A free turn goes to the waiting client that holds the
// fewest, and a full queue drops a job of the client with the most waiting, so one client's flood
// of endless loops delays another by at most one job.
type queue struct {
	mu       sync.Mutex
	free     int
	capacity int
	held     map[string]int
	waiting  []*waiter // oldest first
}

type waiter struct {
	client  string
	granted chan bool // false if it was dropped
}

func newQueue(turns, capacity int) *queue {
	return &queue{free: turns, capacity: capacity, held: map[string]int{}}
}

// enter waits for a turn, and returns the function that gives it back.
func (q *queue) enter(ctx context.Context) (leave func(), err error) {
	client, _ := ctx.Value(clientKey{}).(string)
	w := &waiter{client, make(chan bool, 1)}
	q.mu.Lock()
	q.waiting = append(q.waiting, w)
	q.dispatch()
	q.mu.Unlock()

	leave = func() { q.leave(client) }
	select {
	case granted := <-w.granted:
		if !granted {
			return nil, ErrBusy
		}
		return leave, nil
	case <-ctx.Done():
		if !q.withdraw(w) && <-w.granted {
			leave()
		}
		return nil, context.Cause(ctx)
	}
}

func (q *queue) leave(client string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.free++
	if q.held[client]--; q.held[client] == 0 {
		delete(q.held, client)
	}
	q.dispatch()
}

// withdraw removes a waiter, and reports whether it was still waiting.
func (q *queue) withdraw(w *waiter) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.remove(w)
}

func (q *queue) remove(w *waiter) bool {
	i := slices.Index(q.waiting, w)
	if i >= 0 {
		q.waiting = slices.Delete(q.waiting, i, i+1)
	}
	return i >= 0
}

func (q *queue) dispatch() {
	for q.free > 0 && len(q.waiting) > 0 {
		next := slices.MinFunc(q.waiting, func(a, b *waiter) int { return q.held[a.client] - q.held[b.client] })
		q.remove(next)
		q.free--
		q.held[next.client]++
		next.granted <- true
	}
	if len(q.waiting) > q.capacity {
		dropped := q.newestOfGreediest()
		q.remove(dropped)
		dropped.granted <- false
	}
}

func (q *queue) newestOfGreediest() (chosen *waiter) {
	counts, most := map[string]int{}, 0
	for _, w := range q.waiting {
		if counts[w.client]++; counts[w.client] >= most {
			chosen, most = w, counts[w.client]
		}
	}
	return chosen
}

func (q *queue) length() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return len(q.waiting)
}
