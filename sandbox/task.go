package sandbox

import (
	"io"

	"github.com/cespare/xxhash/v2"

	"unwind/sandbox/internal/turns"
)

// task is a job as the pool sees it.
type task struct {
	order
	source     []byte
	sourceHash uint64
	streams    Streams

	who        turns.Who
	class      turns.Class
	target     string // the engine or the tools that it needs, if its request names them
	repeatable bool   // its operation is, and so its answer may be
}

func newTask(o order, source []byte, streams Streams) *task {
	return &task{order: o, source: source, sourceHash: xxhash.Sum64(source), streams: streams}
}

// frameLimit is the size of the largest frame that the job may send, or 0 for any.
func (t *task) frameLimit() Size {
	if t.Limits.Dump == 0 {
		return 0
	}
	return t.Limits.Dump + outputChunk
}

// ending is how a job ended: with its response, or with a cause and perhaps part of a response.
type ending struct {
	response   []byte
	cause      error
	repeatable bool // The same job would end the same way.
	remembered bool // No worker was asked.

	runner    string // "" for the pool's own workers
	execution string // of the job's target, on the machine that did it
}

// rewindable is a stream that can take back what was written to it, as a bytes.Buffer can.
// Only a job whose streams all can is ever done again.
type rewindable interface{ Reset() }

func (t *task) writers() []io.Writer {
	return []io.Writer{t.streams.Stdout, t.streams.Stderr, t.streams.Notes}
}

func (t *task) canRewind() bool {
	for _, w := range t.writers() {
		if _, ok := w.(rewindable); w != nil && !ok {
			return false
		}
	}
	return true
}

func (t *task) rewind() {
	for _, w := range t.writers() {
		if stream, ok := w.(rewindable); ok {
			stream.Reset()
		}
	}
}
