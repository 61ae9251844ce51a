package sandbox

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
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

// Main turns the process into a worker, or into the launcher of a confined program, if it was
// started as one. Otherwise it returns.
func Main() {
	confine.Main()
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
	orders := bufio.NewReader(os.NewFile(ordersDescriptor, "orders"))
	replies := os.NewFile(repliesDescriptor, "replies")
	debug.SetMaxStack(maxStack)
	debug.SetGCPercent(gcPercent)
	if err := confineWorker(); err != nil {
		return err
	}
	trim := time.AfterFunc(trimDelay, debug.FreeOSMemory)
	last := new(playground.LastCompile)
	for {
		head, err := readFrame(orders, 0)
		if err != nil {
			return err
		}
		trim.Stop()
		source, err := readFrame(orders, 0)
		if err != nil {
			return err
		}
		host := &localHost{replies: replies}
		if err := json.Unmarshal(head.payload, &host.order); err != nil {
			return err
		}
		if limit := host.order.Limits.CompileMemory; limit != 0 {
			debug.SetMemoryLimit(int64(limit) * 3 / 4) // Garbage must not count against a program.
		}
		host.reply(handlers[host.order.Operation](host.job(last), host.order.Request, string(source.payload)))
		trim.Reset(trimDelay)
	}
}

// reply ends a job with a handler's results.
func (h *localHost) reply(response any, err error) {
	if wire, ok := asWireError(classify(err)); ok {
		encoded, _ := json.Marshal(wire) // It holds only strings.
		h.send(frameError, encoded)
		return
	}
	if err != nil {
		playground.OutcomeOf(response).Fail(err)
	}
	encoded, err := json.Marshal(response)
	if err == nil && !h.order.Limits.Dump.Allows(len(encoded)) {
		err = h.order.Limits.Exceeded(LimitDump)
	}
	if err != nil {
		var outcome Outcome
		outcome.Fail(err)
		encoded, _ = json.Marshal(outcome) // Likewise.
	}
	h.send(frameResult, encoded)
}

// confineWorker leaves a worker its tools, its temporary directory and the runtime's cache.
func confineWorker() error {
	return confine.Worker(toolchain.Find().Dirs(), []string{os.TempDir(), backend.CacheDir()})
}
