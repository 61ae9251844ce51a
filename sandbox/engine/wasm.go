package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
	"github.com/tetratelabs/wazero/sys"

	"unwind/compiler/backend"
	"unwind/compiler/image"
	"unwind/compiler/ir"
	"unwind/internal/execution"
)

const wasmPageSize = 1 << 16

func newWazero(ctx context.Context, config wazero.RuntimeConfig) (wazero.Runtime, error) {
	config = config.WithDebugInfoEnabled(false).WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling)
	host := wazero.NewRuntimeWithConfig(ctx, config)
	if err := provideWASI(ctx, host); err != nil {
		return nil, err
	}
	return host, provideHop(ctx, host)
}

func inParallel(ctx context.Context) context.Context {
	return experimental.WithCompilationWorkers(ctx, runtime.GOMAXPROCS(0))
}

func (r *run) onWasm(ctx context.Context, m *ir.Module) (int, error) {
	return inNewMemory(ctx, func(ctx context.Context) (int, error) {
		if r.SelfContained || m.Options.HasDirectWasmExceptions() || !backend.CanSplit(m) {
			return r.selfContained(ctx, m)
		}
		return r.split(ctx, m.Options.EH, func() (*backend.SplitProgram, error) { return backend.Split(ctx, m, r.backendOptions()) })
	})
}

// ExecuteSplit is Execute on Wasm, for a program that has been compiled already with the given strategy.
func ExecuteSplit(ctx context.Context, program *backend.SplitProgram, eh string, c Config) (execution.Exit, error) {
	return supervised(ctx, c, func(ctx context.Context, r *run) (err error) {
		r.exit.Status, err = inNewMemory(ctx, func(ctx context.Context) (int, error) {
			return r.split(ctx, eh, func() (*backend.SplitProgram, error) { return new(*program), nil })
		})
		r.reason.Report(&r.exit, r.Stderr)
		return err
	})
}

func inNewMemory(ctx context.Context, run func(context.Context) (int, error)) (int, error) {
	memory, err := image.Reserve(image.MemoryEnd)
	if err != nil {
		return 0, err
	}
	defer memory.Free()
	return run(withMemory(ctx, memory))
}

func withMemory(ctx context.Context, memory *image.Memory) context.Context {
	return experimental.WithMemoryAllocator(ctx, experimental.MemoryAllocatorFunc(func(_, _ uint64) experimental.LinearMemory {
		return linearMemory{memory}
	}))
}

// linearMemory spares wazero from zeroing and copying memory as it grows.
type linearMemory struct{ *image.Memory }

func (m linearMemory) Reallocate(size uint64) []byte { return m.Grow(int(size)) }

// moduleConfig gives a module nothing of the host. Its output goes through writeVectors.
func moduleConfig() wazero.ModuleConfig {
	return wazero.NewModuleConfig().WithName("").WithStartFunctions()
}

func (r *run) selfContained(ctx context.Context, m *ir.Module) (int, error) {
	artifact, err := backend.Build(ctx, m, r.backendOptions())
	if err != nil {
		return 0, err
	}
	config := wazero.NewRuntimeConfig()
	if m.Options.HasDirectWasmExceptions() {
		config = wazero.NewRuntimeConfigInterpreter() // wazero's compiler gets a try_table in a larger function wrong.
		defer allowInterpreterStack()()
	}
	host, err := newWazero(ctx, config)
	if err != nil {
		return 0, err
	}
	defer host.Close(ctx)
	module, err := host.InstantiateWithConfig(inParallel(ctx), artifact.Data, moduleConfig())
	if err != nil {
		return 0, err
	}
	return r.start(ctx, module.ExportedFunction("_start"))
}

func (r *run) split(ctx context.Context, eh string, compile func() (*backend.SplitProgram, error)) (int, error) {
	// In a new process, wazero loads the runtime while llc compiles the program.
	var host *wasmHost
	var hostErr error
	var loading sync.WaitGroup
	loading.Go(func() { host, hostErr = compiledRuntime(ctx, cmp.Or(eh, ir.EHCheck)) })
	program, err := compile()
	if loading.Wait(); err != nil || hostErr != nil {
		return 0, cmp.Or(err, hostErr)
	}

	env, err := host.wazero.InstantiateModule(ctx, host.runtime, moduleConfig())
	if err != nil {
		return 0, err
	}
	defer env.Close(ctx)
	if r.Stoppable {
		program.Module = withStopChecks(program.Module)
		defer raiseStopFlagAtEnd(ctx, env.Memory())()
	}
	compiled, err := host.compile(ctx, program.Module)
	if err != nil {
		return 0, err
	}
	defer compiled.Close(ctx)
	linking := experimental.WithImportResolver(ctx, func(name string) api.Module {
		if name == backend.RuntimeModuleName {
			return env
		}
		return nil
	})
	module, err := host.wazero.InstantiateModule(linking, compiled, moduleConfig())
	if err != nil {
		return 0, err
	}
	defer module.Close(ctx)
	env.Memory().Grow(uint32(len(program.Data.Data)/wasmPageSize + 1))
	if !env.Memory().Write(program.Data.Address, program.Data.Data) {
		return 0, fmt.Errorf("there is no memory for the program's %d bytes of data", len(program.Data.Data))
	}
	return r.start(withStacks(ctx, env), module.ExportedFunction(program.Entry))
}

func (r *run) start(ctx context.Context, entry api.Function) (int, error) {
	r.started()
	_, err := entry.Call(context.WithValue(ctx, runKey{}, r))
	if exit, ok := errors.AsType[*sys.ExitError](err); ok {
		return int(exit.ExitCode()), nil
	}
	if err != nil {
		return 0, &Crash{Target: Wasm, Reason: err.Error()}
	}
	return 0, nil
}
