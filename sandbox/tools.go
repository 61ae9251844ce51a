package sandbox

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"syscall"
	"time"

	"unwind/compiler/backend"
	"unwind/compiler/ir"
	"unwind/compiler/toolchain"
	"unwind/playground"
	"unwind/playground/llvmsource"
	"unwind/sandbox/confine"
	"unwind/sandbox/engine"
)

// This file makes localHost an llvmsource.Host: it runs LLVM's tools on a visitor's own text.

var _ llvmsource.Host = (*localHost)(nil)

func (h *localHost) jail() toolchain.Jail {
	if h.order.Unconfined {
		return nil
	}
	return confine.Tools{}
}

func (h *localHost) Release(major int) (string, error) {
	tools, err := toolchain.Find().Choose(major)
	if err == nil {
		err = tools.Has(toolchain.Opt)
	}
	if err != nil {
		return "", h.outside(err)
	}
	if err := confine.Available(); err != nil && !h.order.Unconfined {
		return "", &UnavailableError{Message: "LLVM's tools are not given a user's text, because they cannot be confined: " + err.Error()}
	}
	return tools.Release(), nil
}

func (h *localHost) OwnFlags(major int, target, eh string, level int) (opt, llc []string, err error) {
	tools, err := toolchain.Find().Choose(major)
	if err == nil {
		opt, llc, err = backend.Flags(tools, target, eh, level)
	}
	return opt, llc, h.outside(err)
}

// newToolJob returns a folder in which the tools of one LLVM run confined. The caller must close it.
func (h *localHost) newToolJob(major int) (*toolchain.Job, error) {
	tools, err := toolchain.Find().Choose(major)
	if err != nil {
		return nil, err
	}
	job, err := tools.NewJob()
	job.Jail = h.jail()
	return job, err
}

func (h *localHost) Call(call llvmsource.Call) (llvmsource.Result, error) {
	key := sha256.Sum256(fmt.Appendf(nil, "%t %#v", h.order.Unconfined, call))
	if result, known := h.results.find(key); known {
		return result, nil
	}
	result, err := h.call(call)
	if err == nil && result.Failure == nil {
		h.results.keep(key, result)
	}
	return result, h.outside(err)
}

func (h *localHost) call(call llvmsource.Call) (result llvmsource.Result, _ error) {
	job, err := h.newToolJob(call.LLVM)
	if err != nil {
		return result, err
	}
	defer job.Close()
	for _, file := range call.Files {
		if err := job.Write(file.Name, []byte(file.Text)); err != nil {
			return result, err
		}
	}
	args := call.Args
	if call.Tool == toolchain.Clang {
		args = slices.Concat([]string{"--no-default-config"}, toolchain.Find().Sysroot(call.Headers).ClangFlags(), args)
	}
	started := time.Now()
	printed, err := job.Run(h.ctx, call.Tool, args...)
	result.Printed, result.Elapsed = string(printed), time.Since(started)
	if failed, ok := errors.AsType[*toolchain.ToolError](err); ok {
		result.Failure = h.explain(failed)
		return result, nil
	}
	if err == nil && call.Output != "" {
		result.Output, err = job.Read(call.Output)
	}
	return result, err
}

// explain gives the failure of a tool the type that says whose fault it is.
func (h *localHost) explain(failed *toolchain.ToolError) error {
	signal := ""
	switch failed.Signal() {
	case 0:
	case syscall.SIGKILL: // No bug does that.
		return failed
	case syscall.SIGXFSZ:
		return &LimitError{Limit: LimitDump, Message: fmt.Sprintf("dump size limit: %s wrote more than %v", failed.Tool, Size(confine.LargestToolFile))}
	default:
		signal = failed.Signal().String()
	}
	return playground.ToolFailure(failed.Tool, string(failed.Stderr), signal)
}

// blame explains a tool's failure on LLVM IR that Unwind wrote. Unless the user has had a hand in the
// pipeline or the flags, a refusal of that is our own error.
func (h *localHost) blame(module *ir.Module, err error) error {
	failed, ok := errors.AsType[*toolchain.ToolError](err)
	if !ok {
		return err
	}
	explained := h.explain(failed)
	if module.Options.Passes != "" || module.Options.LLCFlags != "" || errors.As(explained, new(*playground.LLVMFault)) {
		return explained
	}
	return err
}

func (h *localHost) Link(l llvmsource.Linking) (*playground.Artifact, error) {
	if l.Strategy != "" {
		if err := h.prepare(backend.Warm, l.Target, &ir.Module{Options: ir.Options{EH: l.Strategy}}); err != nil {
			return nil, err
		}
	}
	made, err := backend.Link(h.ctx, backend.Linking{
		Target: l.Target, Object: l.Object, Strategy: l.Strategy, Main: l.Main,
		Probe: l.Probe, Personalities: l.Personalities, Alone: l.Alone, Jail: h.jail(),
	})
	if failed, ok := errors.AsType[*toolchain.ToolError](err); ok {
		err = h.explain(failed)
	}
	if err != nil {
		return nil, h.outside(err)
	}
	return &playground.Artifact{Name: made.Name, Data: made.Data, Commands: made.Commands}, nil
}

func (h *localHost) CodeSize(object []byte) int { return backend.CodeSize(object) }

func (h *localHost) Start(executable llvmsource.Executable, how Execution) (playground.Exit, error) {
	if err := available(how.Target, h.order.Unconfined); err != nil {
		return playground.Exit{}, h.outside(err)
	}
	return h.execute(how, func(how Execution) (playground.Exit, error) {
		exit, err := engine.ExecuteFile(h.ctx, engine.File(executable), how)
		if unfit, ok := errors.AsType[*engine.UnfitError](err); ok {
			err = playground.Refuse("%s", unfit.Reason)
		}
		return exit, err
	})
}

func (h *localHost) Shrink(major int, text string, args []string, try func(text string) (keep, more bool)) error {
	job, err := h.newToolJob(major)
	if err != nil {
		return h.outside(err)
	}
	defer job.Close()
	ctx, stop := context.WithCancel(h.ctx)
	defer stop() // A job that is stopped leaves from inside try.
	err = job.Reduce(ctx, []byte(text), args, func(text []byte) (keep, more bool) { return try(string(text)) })
	if failed, ok := errors.AsType[*toolchain.ToolError](err); ok {
		err = h.explain(failed)
	}
	return h.outside(err)
}

// toolResults holds a worker's latest results of tools. A page asks for several views and a run of
// one program, and each starts with the same call of clang, which can take seconds.
type toolResults struct{ kept []keptResult } // oldest first

type keptResult struct {
	key [sha256.Size]byte
	llvmsource.Result
}

// Together these bound what is kept to 48 MiB.
const resultsKept, largestResult = 12, 4 << 20

func (r *toolResults) find(key [sha256.Size]byte) (llvmsource.Result, bool) {
	n := slices.IndexFunc(r.kept, func(each keptResult) bool { return each.key == key })
	if n < 0 {
		return llvmsource.Result{}, false
	}
	found := r.kept[n]
	r.kept = append(slices.Delete(r.kept, n, n+1), found)
	return found.Result, true
}

func (r *toolResults) keep(key [sha256.Size]byte, result llvmsource.Result) {
	if len(result.Output)+len(result.Printed) <= largestResult {
		r.kept = append(slices.Delete(r.kept, 0, max(0, len(r.kept)+1-resultsKept)), keptResult{key, result})
	}
}
