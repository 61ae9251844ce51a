package sandbox

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"sync"
	"syscall"
	"time"

	"unwind/compiler/backend"
	"unwind/compiler/toolchain"
	"unwind/playground"
	"unwind/sandbox/confine"
)

const (
	workerArgument = "__worker"
	// The pipes are not the standard streams, so that a stray print cannot corrupt a frame.
	ordersDescriptor, repliesDescriptor = 3, 4

	// maxStack makes runaway recursion in the compiler fail well inside the memory limit.
	maxStack = 256 << 20
	// gcPercent trades memory for latency during a job; an idle worker gives the memory back.
	gcPercent = 300
	trimDelay = 3 * time.Second
)

// Main turns the process into a worker, the launcher of a confined program or the test of
// llvm-reduce, if it was started as one. Otherwise it returns.
func Main() {
	confine.Main()
	toolchain.Main()
	if len(os.Args) != 2 || os.Args[1] != workerArgument {
		return
	}
	if err := work(); !errors.Is(err, io.EOF) {
		fmt.Fprintln(os.Stderr, "worker:", err)
		os.Exit(ExitInternal)
	}
	os.Exit(0)
}

// work serves jobs, one at a time, until the pool closes its pipe.
func work() error {
	syscall.CloseOnExec(ordersDescriptor)
	syscall.CloseOnExec(repliesDescriptor)
	// Waiting in Go's poller is cheaper than in a system call, which the scheduler has to watch.
	if err := syscall.SetNonblock(ordersDescriptor, true); err != nil {
		return err
	}
	orders := bufio.NewReader(os.NewFile(ordersDescriptor, "orders"))
	w := &worker{replies: os.NewFile(repliesDescriptor, "replies"), trim: time.AfterFunc(trimDelay, debug.FreeOSMemory)}
	debug.SetMaxStack(maxStack)
	debug.SetGCPercent(gcPercent)
	// A Wasm program never yields its processor, and this goroutine must still hear frameStop.
	runtime.GOMAXPROCS(max(2, runtime.GOMAXPROCS(0)))
	if err := confineWorker(); err != nil {
		return err
	}
	for {
		f, err := readFrame(orders, 0)
		if err == nil {
			err = w.receive(f)
		}
		if err != nil {
			return err
		}
	}
}

// worker is what a worker process keeps between jobs.
type worker struct {
	replies io.Writer
	last    playground.LastCompile
	results toolResults
	trim    *time.Timer

	order order
	stop  context.CancelFunc // of the latest job
}

func (w *worker) receive(f frame) error {
	switch f.kind {
	case frameOrder:
		w.trim.Stop()
		w.order = order{}
		return json.Unmarshal(f.payload, &w.order)
	case frameSource:
		host := &localHost{order: w.order, replies: w.replies, results: &w.results}
		host.ctx, w.stop = context.WithCancel(context.Background())
		go w.do(host, string(f.payload))
	case frameStop:
		w.stop()
	}
	return nil
}

// do does one job. The pool sends no other until it has the frame that ends this one.
func (w *worker) do(host *localHost, source string) {
	if limit := host.order.Limits.CompileMemory; limit != 0 {
		debug.SetMemoryLimit(int64(limit) * 3 / 4) // Garbage must not count against a program.
	}
	// A job that is stopped ends its goroutine wherever it is, so it runs in one of its own.
	last := frame{kind: frameStopped}
	var job sync.WaitGroup
	job.Go(func() {
		last = host.conclude(handlers[host.order.Operation](host.job(&w.last), host.order.Request, source))
	})
	job.Wait()
	w.trim.Reset(trimDelay)
	host.send(last.kind, last.payload)
}

// conclude makes the frame that ends a job from its handler's results.
func (h *localHost) conclude(response any, err error) frame {
	if wire, ok := asWireError(classify(err)); ok {
		encoded, _ := json.Marshal(wire) // It holds only strings.
		return frame{frameError, encoded}
	}
	outcome := playground.OutcomeOf(response)
	if err != nil {
		outcome.Fail(err)
	}
	playground.FillLists(response)
	encoded, err := json.Marshal(response)
	if err == nil && !h.order.Limits.Dump.Allows(len(encoded)) {
		err = h.order.Limits.Exceeded(LimitDump)
	}
	if err != nil {
		outcome = new(Outcome)
		outcome.Fail(err)
		encoded, _ = json.Marshal(outcome) // Likewise.
	}
	if h.troubled.Load() || !isRepeatable(outcome) {
		return frame{frameResult, encoded}
	}
	return frame{frameRepeatable, encoded}
}

// isRepeatable leaves out limits and crashes, which may be the machine's doing, and the faults of
// the gallery, one of which is that two compiles differ.
func isRepeatable(outcome *Outcome) bool {
	injected := outcome.Options != nil && outcome.Options.Inject != ""
	return outcome.Status != StatusLimit && outcome.Status != StatusInternalError && !injected
}

// confineWorker leaves a worker its tools, its temporary directory and the runtime's cache.
func confineWorker() error {
	return confine.Worker(toolchain.Find().Dirs(), []string{os.TempDir(), backend.CacheDir()})
}
