package sandbox

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"regexp"
	"time"

	"unwind/compiler/backend"
	"unwind/compiler/image"
	"unwind/compiler/ir"
	"unwind/compiler/llvm"
	"unwind/compiler/toolchain"
	"unwind/sandbox/confine"
	"unwind/sandbox/engine"
)

// Nothing in a worker is cancelled: the pool kills it instead.
var forever = context.Background()

// Execution says how to run a module.
type Execution struct {
	Target         string
	GCStress       bool
	Stdout, Stderr io.Writer

	// Timeout, if set, ends a run with a LimitError and leaves the worker alive. Wasm ignores it.
	Timeout time.Duration
	// OnStep and OnOverflow watch a run on the VM, as in engine.Config.
	OnStep     func(*ir.Instr)
	OnOverflow func()
}

// Prepare builds or loads the runtime that a module needs on a target. The time is not charged
// to the job, so a handler calls it before it uses the backend.
// Missing tools are left for the backend to report, since LLVM IR needs none.
func (j *Job) Prepare(target string, module *ir.Module) error {
	if toolchain.Find().CanBuild(target) != nil {
		return nil
	}
	return j.uncharged(backend.Warm, target, module)
}

func (j *Job) uncharged(warm func(ctx context.Context, target, eh string) error, target string, module *ir.Module) error {
	j.enter(phasePrepare)
	defer j.enter(phaseCompile)
	return warm(forever, target, cmp.Or(module.Options.EH, ir.EHCheck))
}

// Execute runs a module under the job's limits, and returns its exit status.
func (j *Job) Execute(module *ir.Module, how Execution) (int, error) {
	if err := available(how.Target, j.order.Unconfined); err != nil {
		return 0, err
	}
	if err := j.uncharged(engine.Warm, how.Target, module); err != nil {
		return 0, err
	}
	ctx, stop := context.WithCancel(forever)
	defer stop()
	config := engine.Config{
		Target: how.Target, Opt: module.Options.Opt, GCStress: how.GCStress, MemoryLimit: int64(j.Limits().Memory),
		Stdout: how.Stdout, Stderr: how.Stderr, OnStep: how.OnStep, OnOverflow: how.OnOverflow,
		Started: func() {
			j.enter(phaseRun)
			if how.Timeout > 0 {
				timer := time.AfterFunc(how.Timeout, stop)
				context.AfterFunc(ctx, func() { timer.Stop() })
			}
		},
	}
	if !j.order.Unconfined {
		config.Command = confine.Command
	}
	defer j.enter(phaseCompile)
	status, err := engine.Run(ctx, module, config)
	if errors.Is(err, context.Canceled) {
		err = j.Limits().Exceeded(LimitRunTime)
	}
	return status, err
}

// lower returns a module, or one function of it, as LLVM IR or assembly.
func (j *Job) lower(module *ir.Module, only *ir.Func, form, target string) (string, error) {
	produce := backend.Assembly
	if form == FormLLVM {
		produce = backend.OptimizedLLVM
	}
	text, err := j.produce(produce, module, target)
	if err != nil || only == nil {
		return string(text), err
	}
	return excerpt(string(text), only.Name)
}

// excerpt cuts one function out of LLVM IR, or out of assembly, where llc marks each in comments.
func excerpt(text, name string) (string, error) {
	symbol := regexp.QuoteMeta(llvm.Symbol(name))
	function := regexp.MustCompile(`(?m)^define .*@"?` + symbol + `"?\((?s:.*?)^}\n|^.*-- Begin function ` + symbol + `$(?s:.*?)-- End function\n`)
	if found := function.FindString(text); found != "" {
		return found, nil
	}
	return "", BadRequest("LLVM has inlined or removed the function %q; try -O0", name)
}

func (j *Job) link(module *ir.Module, target string) ([]byte, error) {
	return j.produce(backend.Build, module, target)
}

type producer func(context.Context, *ir.Module, backend.Options) (*backend.Artifact, error)

func (j *Job) produce(produce producer, module *ir.Module, target string) ([]byte, error) {
	if err := j.Prepare(target, module); err != nil {
		return nil, err
	}
	artifact, err := produce(forever, module, backend.Options{Target: target, Opt: module.Options.Opt})
	if err != nil {
		return nil, err
	}
	return artifact.Data, nil
}

// classify turns the errors of the compiler's packages into this package's.
func classify(err error) error {
	if missing, ok := errors.AsType[*toolchain.MissingError](err); ok {
		return &UnavailableError{missing.Error()}
	}
	if limit, ok := errors.AsType[*image.LimitError](err); ok {
		return &LimitError{LimitMemory, limit.Error()}
	}
	return err
}

// confineWorker leaves a worker its tools, its temporary directory and the runtime's cache.
func confineWorker() error {
	cache := backend.CacheDir()
	_ = os.MkdirAll(cache, 0o700) // Without a cache, the backend says so or does without.
	return confine.Worker(toolchain.Find().Dirs(), []string{os.TempDir(), cache})
}
