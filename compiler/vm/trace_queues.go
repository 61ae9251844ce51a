package vm

import (
	"cmp"
	"fmt"
	"slices"

	"unwind/compiler/abi"
	"unwind/compiler/ir"
)

// Queue is work that waits for the program's stack to empty.
type Queue struct {
	Name    string   `json:"name" enum:"ticks,microtasks,timers,immediates"`
	Entries []string `json:"entries" doc:"The first few, in the order in which they will run."`
	More    bool     `json:"more,omitempty"`
}

var queueNames = [...]string{
	abi.QueueTicks: "ticks", abi.QueueMicrotasks: "microtasks", abi.QueueTimers: "timers", abi.QueueImmediates: "immediates",
}

// The timers are a binary heap, in which the nth to ring is never deeper than level n. So the first
// maxQueuedListed to ring are among the first maxQueuedRead entries.
const (
	maxQueuedListed = 8
	maxQueuedRead   = 1<<maxQueuedListed - 1
	queueBuffer     = describeBuffer + 4096
)

type cachedQueues struct {
	version int
	queues  []Queue
}

// queued is one entry of the runtime's list.
type queued struct {
	subject     uint64
	time, order float64
}

// waitingWork returns the queues that are not empty.
func (t *tracer) waitingWork() []Queue {
	if t.queues.version == t.version {
		return t.queues.queues
	}
	var entries [len(queueNames)][]queued
	end := t.ask("listQueues", queueBuffer, maxQueuedRead)
	for at := uint64(queueBuffer); at < end; at += abi.QueuedSize {
		in := uint32(t.word(at, abi.QueuedIn)) % uint32(len(entries))
		entry := queued{t.word(at, abi.QueuedSubject), float(t.word(at, abi.QueuedTime)), float(t.word(at, abi.QueuedOrder))}
		entries[in] = append(entries[in], entry)
	}
	var queues []Queue
	for in, list := range entries {
		if queue := t.describeQueue(in, list); len(queue.Entries) > 0 || queue.More {
			queues = append(queues, queue)
		}
	}
	t.queues = cachedQueues{t.version, queues}
	return queues
}

func (t *tracer) describeQueue(in int, list []queued) Queue {
	queue := Queue{Name: queueNames[in], Entries: []string{}}
	if in == abi.QueueTimers {
		slices.SortFunc(list, func(a, b queued) int { return cmp.Or(cmp.Compare(a.time, b.time), cmp.Compare(a.order, b.order)) })
	}
	if len(list) >= maxQueuedRead { // the rest has not been read, so the order is sure only this far
		list = list[:maxQueuedListed]
		queue.More = true
	}
	list = slices.DeleteFunc(list, func(entry queued) bool { return entry.subject == abi.Hole }) // it was cancelled
	if len(list) > maxQueuedListed {
		list = list[:maxQueuedListed]
		queue.More = true
	}
	for _, entry := range list {
		text := t.describeWork(entry.subject)
		if in == abi.QueueTimers {
			text += " at " + formatNumber(entry.time) + " ms"
		}
		queue.Entries = append(queue.Entries, text)
	}
	return queue
}

func (t *tracer) describeWork(subject uint64) string {
	if c := t.frames[subject]; c != nil {
		return fmt.Sprintf("resume @%s on line %d", c.f.Name, c.line)
	}
	if tagOf(subject) == abi.TagObject {
		return "call " + t.render(ir.Value, subject)
	}
	return "pass a result on"
}
