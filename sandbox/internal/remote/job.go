package remote

import (
	"bytes"
	"context"
	"io"
	"sync"
	"time"
)

// gatherTime is how long a part of a reply waits for the rest. Most jobs then take one message.
const gatherTime = 30 * time.Millisecond

// job is a runner's record of one job, from its acceptance until its server has read the reply.
type job struct {
	ctx      context.Context
	forget   context.CancelFunc
	orphaned *time.Timer
	request  []byte

	mu      sync.Mutex
	reply   bytes.Buffer  // what the server has yet to read; the job's limits bound it
	written chan struct{} // holds a token when reply has grown
	done    chan struct{} // closed when reply will grow no more
}

func newJob() *job {
	j := &job{written: make(chan struct{}, 1), done: make(chan struct{})}
	j.ctx, j.forget = context.WithCancel(context.Background())
	j.orphaned = time.AfterFunc(orphanTime, j.forget)
	return j
}

func (j *job) run(do func(context.Context, []byte, io.Writer), request []byte) {
	defer close(j.done)
	do(j.ctx, request, j)
}

func (j *job) Write(text []byte) (int, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.noteUnread()
	return j.reply.Write(text)
}

func (j *job) noteUnread() {
	select {
	case j.written <- struct{}{}:
	default:
	}
}

// next waits a little for more of the reply, and returns the answer that carries it.
func (j *job) next(size int) []byte {
	select {
	case <-j.written:
		j.awaitEnd(gatherTime)
	case <-j.done:
	case <-time.After(pollTime):
	}
	// The end is looked for first, so that nothing can be written between the last chunk and it.
	ended := j.awaitEnd(0)
	j.mu.Lock()
	defer j.mu.Unlock()
	answer := append([]byte{answerMore}, j.reply.Next(size)...)
	if j.reply.Len() > 0 {
		j.noteUnread()
	} else if ended {
		answer[0] = answerEnd
	}
	return answer
}

func (j *job) awaitEnd(patience time.Duration) (ended bool) {
	select {
	case <-j.done:
	case <-time.After(patience):
	}
	select {
	case <-j.done:
		return true
	default:
		return false
	}
}
