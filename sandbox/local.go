package sandbox

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"unwind/compiler/backend"
	"unwind/compiler/image"
	"unwind/compiler/ir"
	"unwind/compiler/toolchain"
	"unwind/playground"
	"unwind/sandbox/confine"
	"unwind/sandbox/engine"
)

// localHost is the playground.Host of one job in a worker. It has this machine's engines and
// tools, and a pipe to the pool that supervises it.
type localHost struct {
	order    order
	ctx      context.Context // ends when the pool stops the job
	troubled atomic.Bool     // A tool or an engine has failed, which the response may only mention.
	mu       sync.Mutex      // Standard output and error may be written at once.
	replies  io.Writer
	results  *toolResults
}

func (h *localHost) job(last *playground.LastCompile) *Job {
	streams := Streams{Stdout: frameWriter{h, frameStdout}, Stderr: frameWriter{h, frameStderr}}
	if h.order.WantsNotes {
		streams.Notes = frameWriter{h, frameNote}
	}
	return playground.NewJob(h, h.order.Limits, streams, last)
}

func (h *localHost) Renew() {
	h.quitIfStopped()
	h.send(frameRenew, nil)
}

// quitIfStopped ends the job's goroutine, so that no operation has to tell a stop from a fault.
func (h *localHost) quitIfStopped() {
	if h.ctx.Err() != nil {
		runtime.Goexit()
	}
}

// outside notes the error of a tool or an engine, and gives it playground's type.
func (h *localHost) outside(err error) error {
	h.quitIfStopped()
	if err != nil {
		h.troubled.Store(true)
	}
	return classify(err)
}

func (h *localHost) Checkpoint(response Response) {
	if encoded, err := json.Marshal(response); err == nil && h.order.Limits.Dump.Allows(len(encoded)) {
		h.send(framePartial, encoded)
	}
}

func (h *localHost) Run(module *ir.Module, how Execution) (playground.Exit, error) {
	if err := available(how.Target, h.order.Unconfined); err != nil {
		return playground.Exit{}, h.outside(err)
	}
	if err := h.prepare(engine.Prepare, how.Target, module); err != nil {
		return playground.Exit{}, err
	}
	how.Opt = module.Options.Opt
	return h.execute(how, func(how Execution) (playground.Exit, error) {
		exit, err := engine.Execute(h.ctx, module, how)
		return exit, h.blame(module, err)
	})
}

// execute completes a run's settings from the job's, and counts its time as the program's.
func (h *localHost) execute(how Execution, execute func(Execution) (playground.Exit, error)) (playground.Exit, error) {
	how.MemoryLimit = int64(h.order.Limits.Memory)
	how.Stoppable = h.order.Stoppable
	how.Started = func() {
		if how.Stoppable && how.Target == TargetWasm {
			awaitCollection()
		}
		h.enter(phaseRun)
	}
	if !h.order.Unconfined {
		how.Command, how.Jail = confine.Command, confine.Tools{}
	}
	defer h.enter(phaseCompile)
	exit, err := execute(how)
	if errors.Is(err, context.DeadlineExceeded) {
		err = h.order.Limits.Exceeded(LimitRunTime)
	}
	return exit, h.outside(err)
}

// awaitCollection lets a collection that has begun finish. It ends by stopping every goroutine, and
// a loop in Wasm never stops, so the rest would stay stopped, and deaf to the pool.
func awaitCollection() { debug.SetGCPercent(debug.SetGCPercent(-1)) }

// maker is how the backend makes one product, and how much of the runtime that needs. A listing
// needs only the runtime's interface, and so does not wait for llc to compile all of it.
type maker struct {
	warm func(ctx context.Context, target, eh string) error
	make func(context.Context, *ir.Module, backend.Options) (*backend.Artifact, error)
}

var makers = map[playground.Product]maker{
	playground.ProductRuntime:    {backend.Warm, nil},
	playground.ProductLLVM:       {backend.WarmInterface, backend.LLVM},
	playground.ProductOptimized:  {backend.WarmInterface, backend.OptimizedLLVM},
	playground.ProductPassDumps:  {backend.WarmInterface, backend.PassDumps},
	playground.ProductAssembly:   {backend.WarmInterface, backend.Assembly},
	playground.ProductExecutable: {backend.Warm, backend.Build},
	playground.ProductExactLLVM:  {backend.WarmInterface, backend.OptimizedLLVM},
}

func (h *localHost) Lower(module *ir.Module, product playground.Product, target string) (*playground.Artifact, error) {
	maker := makers[product]
	if product == playground.ProductRuntime && toolchain.Find().CanBuild(target) != nil {
		return &playground.Artifact{}, nil // What is asked for next may need no tools, or will name them.
	}
	if err := h.prepare(maker.warm, target, module); err != nil || maker.make == nil {
		return &playground.Artifact{}, err
	}
	started := time.Now()
	options := backend.Options{Target: target, Opt: module.Options.Opt, Readable: product != playground.ProductExactLLVM, Jail: h.jail()}
	made, err := maker.make(h.ctx, module, options)
	if err != nil {
		return nil, h.outside(h.blame(module, err))
	}
	return &playground.Artifact{
		Name: made.Name, Data: made.Data, Commands: made.Commands, CodeSize: made.CodeSize, Elapsed: time.Since(started),
	}, nil
}

// prepare builds or loads the runtime. That is not the program's doing, so the job is not charged.
func (h *localHost) prepare(warm func(ctx context.Context, target, eh string) error, target string, module *ir.Module) error {
	h.enter(phasePrepare)
	defer h.enter(phaseCompile)
	// Other jobs will need it too, so a stop does not end it.
	return h.outside(warm(context.WithoutCancel(h.ctx), target, cmp.Or(module.Options.EH, ir.EHCheck)))
}

// classify turns the errors of the compiler's packages into those of playground.
func classify(err error) error {
	if missing, ok := errors.AsType[*toolchain.MissingError](err); ok {
		return &UnavailableError{Message: missing.Error()}
	}
	if host, ok := errors.AsType[*toolchain.UnavailableError](err); ok {
		return &UnavailableError{Message: host.Reason}
	}
	if limit, ok := errors.AsType[*image.LimitError](err); ok {
		return &LimitError{Limit: LimitMemory, Message: limit.Error()}
	}
	return err
}

func (h *localHost) enter(p phase) { h.send(framePhase, []byte{byte(p)}) }

// send writes at once and from the caller's goroutine. Wasm cannot be preempted, so a looping
// program can stop every other goroutine of the worker at the next collection.
func (h *localHost) send(kind frameKind, payload []byte) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if err := writeFrame(h.replies, kind, payload); err != nil {
		fmt.Fprintln(os.Stderr, "worker:", err)
		os.Exit(ExitInternal) // Nobody is left to work for.
	}
}

type frameWriter struct {
	host *localHost
	kind frameKind
}

func (w frameWriter) Write(text []byte) (int, error) {
	for chunk := range slices.Chunk(text, outputChunk) {
		w.host.send(w.kind, chunk)
	}
	return len(text), nil
}
