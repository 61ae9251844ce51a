package sandbox

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"io"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"unwind/sandbox/internal/turns"
)

// results answers identical jobs once: it remembers the latest answers, and lets a job wait for
// its twin that is under way. A class that opens one lesson costs little more than one student.
type results struct {
	capacity Size
	hits     atomic.Int64

	mu       sync.Mutex
	kept     *simplelru.LRU[jobKey, *result]
	size     Size
	underWay map[flightKey]*flight
}

type jobKey [sha256.Size]byte

// result is all that a job gave its caller.
type result struct {
	ending
	streams [3]bytes.Buffer
}

// flightKey has the class, because an urgent job must not wait for a twin that is not.
type flightKey struct {
	jobKey
	class turns.Class
}

type flight struct {
	address  string
	landed   chan struct{}
	finished bool // It had an answer, though perhaps not one to keep.
}

const (
	// strangerPatience bounds the wait for another address's twin, which may be stuck behind that
	// address's own flood.
	strangerPatience = 2 * time.Second
	// No answer may take more than one part in so many of the capacity.
	largestShare = 16
	// entryOverhead is a generous size for what an entry needs beside its text.
	entryOverhead = 512
)

func newResults(capacity Size) *results {
	r := &results{capacity: capacity, underWay: map[flightKey]*flight{}}
	r.kept, _ = simplelru.NewLRU(math.MaxInt, func(_ jobKey, old *result) { r.size -= old.size() }) // The count is valid.
	return r
}

func (t *task) key() jobKey {
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(t.order) // Its request was encoded once already.
	hash.Write(t.source)
	return jobKey(hash.Sum(nil))
}

// answer gives a job's ending, from memory or else by calling do.
func (r *results) answer(ctx context.Context, job *task, do func(context.Context, *task) (ending, error)) (ending, error) {
	if r.capacity == 0 || !job.repeatable || !job.canRewind() {
		return do(ctx, job)
	}
	key := flightKey{job.key(), job.class}
	for {
		known, f, leads := r.lookUp(key, job.who.Address)
		if known != nil {
			r.hits.Add(1)
			end := known.ending
			end.remembered = true
			return end, known.replay(job)
		}
		if leads {
			defer r.land(key, f)
			end, err := r.fetch(ctx, key.jobKey, job, do)
			f.finished = err == nil
			return end, err
		}
		var impatient <-chan time.Time
		if f.address != job.who.Address {
			impatient = time.After(strangerPatience)
		}
		select {
		case <-f.landed:
			if !f.finished || r.has(key.jobKey) {
				continue
			}
			// The twin hit a limit, say. Its followers must not now take turns to do the same.
		case <-impatient:
		case <-ctx.Done():
			return ending{}, context.Cause(ctx)
		}
		return r.fetch(ctx, key.jobKey, job, do)
	}
}

// lookUp returns the answer, or else the job's flight, which the caller leads if there was none.
func (r *results) lookUp(key flightKey, address string) (known *result, f *flight, leads bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if known, ok := r.kept.Get(key.jobKey); ok {
		return known, nil, false
	}
	if f := r.underWay[key]; f != nil {
		return nil, f, false
	}
	r.underWay[key] = &flight{address: address, landed: make(chan struct{})}
	return nil, r.underWay[key], true
}

func (r *results) has(key jobKey) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.kept.Contains(key)
}

func (r *results) land(key flightKey, f *flight) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.underWay, key)
	close(f.landed)
}

// fetch does a job with streams of its own, and keeps the answer if it may.
func (r *results) fetch(ctx context.Context, key jobKey, job *task, do func(context.Context, *task) (ending, error)) (_ ending, err error) {
	made, captured := new(result), *job
	captured.streams = Streams{Stdout: &made.streams[0], Stderr: &made.streams[1], Notes: &made.streams[2]}
	if made.ending, err = do(ctx, &captured); err != nil {
		return ending{}, err
	}
	if made.repeatable && made.size() <= r.capacity/largestShare {
		r.keep(key, made)
	}
	return made.ending, made.replay(job)
}

func (r *results) keep(key jobKey, made *result) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.kept.Remove(key)
	r.kept.Add(key, made)
	r.size += made.size()
	for r.size > r.capacity {
		r.kept.RemoveOldest()
	}
}

func (r *results) bytes() Size {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.size
}

func (r *result) size() Size {
	size := entryOverhead + cap(r.response)
	for n := range r.streams {
		size += r.streams[n].Cap()
	}
	return Size(size)
}

func (r *result) replay(job *task) error {
	for n, w := range job.writers() {
		if err := forward(w, r.streams[n].Bytes()); err != nil {
			return err
		}
	}
	return nil
}

func forward(w io.Writer, text []byte) error {
	if w == nil || len(text) == 0 {
		return nil
	}
	_, err := w.Write(text)
	return err
}
