package engine

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"syscall"

	"github.com/tetratelabs/wazero"
	wasi "github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
	"golang.org/x/sys/unix"

	"unwind/compiler/backend"
	"unwind/compiler/image"
	"unwind/internal/execution"
)

// File is an executable that was made from a user's LLVM IR, C or C++.
type File struct {
	Data []byte
	// Own means that it has Unwind's runtime, which says why it ends a run.
	Own bool
	// Catches means that it has Wasm's try_table, which only wazero's interpreter gets right.
	Catches bool
}

// UnfitError means that wazero cannot load a module: it has an import or an instruction too many.
type UnfitError struct{ Reason string }

func (e *UnfitError) Error() string { return e.Reason }

// ExecuteFile is Execute for such a file. A crash is the program's own business, so it is an exit,
// with the status that a shell would give.
func ExecuteFile(ctx context.Context, file File, c Config) (execution.Exit, error) {
	return supervised(ctx, c, func(ctx context.Context, r *run) (err error) {
		if !file.Own {
			r.Records = cmp.Or(r.Records, io.Discard)
		}
		if c.Target == Wasm {
			r.exit.Status, err = r.wasmFile(ctx, file)
		} else {
			r.Stderr = withoutObituary{r.Stderr}
			r.exit.Status, err = r.nativeFile(ctx, &backend.Artifact{Name: "program", Data: file.Data})
		}
		if file.Own {
			r.reason.Report(&r.exit, r.Stderr)
		}
		crash, crashed := errors.AsType[*Crash](err)
		if !crashed {
			return cmp.Or(err, ctx.Err()) // wazero reports a stop as an exit.
		}
		const bySignal = 128
		r.exit.Status, r.exit.Signal = bySignal+int(cmp.Or(crash.signal, syscall.SIGABRT)), unix.SignalName(crash.signal)
		if c.Target == Wasm {
			reason, _, _ := strings.Cut(strings.TrimPrefix(crash.Reason, "wasm error: "), "\n")
			r.exit.Signal = "a trap: " + reason
		}
		return nil
	})
}

// withoutObituary drops the line that qemu adds, in one write, when a signal ends its program.
type withoutObituary struct{ io.Writer }

var obituary = regexp.MustCompile(`qemu: uncaught target signal \d+ \(.*\) - core dumped\n$`)

func (w withoutObituary) Write(text []byte) (int, error) {
	kept := text
	if bytes.HasSuffix(text, []byte("core dumped\n")) {
		kept = obituary.ReplaceAll(text, nil)
	}
	_, err := w.Writer.Write(kept)
	return len(text), err
}

func (r *run) wasmFile(ctx context.Context, file File) (int, error) {
	config := wazero.NewRuntimeConfig()
	if file.Catches {
		config = wazero.NewRuntimeConfigInterpreter()
		defer allowInterpreterStack()()
	}
	if file.Own {
		memory, err := image.Reserve(image.MemoryEnd)
		if err != nil {
			return 0, err
		}
		defer memory.Free()
		ctx = withMemory(ctx, memory)
	} else {
		const allPages = 1 << 16
		config = config.WithMemoryLimitPages(uint32(min(cmp.Or(r.MemoryLimit, image.DefaultMemoryLimit)/wasmPageSize, allPages)))
	}
	host, err := newWazero(ctx, config.WithCloseOnContextDone(true))
	if err != nil {
		return 0, err
	}
	defer host.Close(ctx)
	compiled, err := host.CompileModule(inParallel(ctx), file.Data)
	if err != nil {
		return 0, &UnfitError{fmt.Sprintf("wazero cannot load the module: %.300v", err)}
	}
	for _, imported := range compiled.ImportedFunctions() {
		from, name, _ := imported.Import()
		if provider := host.Module(from); provider == nil || provider.ExportedFunctionDefinitions()[name] == nil {
			return 0, &UnfitError{fmt.Sprintf("the program imports %.100s from %.100s, and on Wasm there is only %s", name, from, wasi.ModuleName)}
		}
	}
	module, err := host.InstantiateModule(ctx, compiled, moduleConfig())
	if err != nil {
		return 0, &UnfitError{fmt.Sprintf("wazero cannot start the module: %.300v", err)}
	}
	return r.start(ctx, module.ExportedFunction("_start"))
}
