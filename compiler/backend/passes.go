package backend

import (
	"context"
	"strings"

	"unwind/compiler/ir"
	"unwind/compiler/llvm"
	"unwind/compiler/toolchain"
	"unwind/internal/llvmtext"
)

// Pass is one of the program's functions after one of LLVM's passes changed it.
type Pass struct {
	Name string // LLVM's name for the pass
	Func string // the function's name in Unwind's IR
	Text string // without metadata
}

// Passes returns each change that opt -O2 makes to one of the program's functions, in order.
func Passes(ctx context.Context, m *ir.Module, o Options) ([]Pass, error) {
	dumps, err := PassDumps(ctx, m, o)
	if err != nil {
		return nil, err
	}
	var passes []Pass
	for change := range llvmtext.Changes(string(dumps.Data)) {
		if name, ours := llvm.FuncName(change.Symbol); ours {
			passes = append(passes, Pass{change.Pass, name, change.Bare()})
		}
	}
	return passes, nil
}

// PassDumps runs opt, at -O2 if the options would not run it, and returns the program's functions as
// opt printed them before its first pass, and after each pass that changed one.
func PassDumps(ctx context.Context, m *ir.Module, o Options) (*Artifact, error) {
	if m.Options.OptFlag(o.Opt) == "" {
		o.Opt = 2
	}
	var symbols []string
	for _, f := range m.Funcs {
		symbols = append(symbols, llvm.Symbol(f.Name))
	}
	var dumps []byte
	_, err := produce(ctx, m, o, "program.ll", func(u *unit, job *toolchain.Job) error {
		// There may be more names than a command line holds.
		if err := job.Write("functions", []byte("-filter-print-funcs="+strings.Join(symbols, ","))); err != nil {
			return err
		}
		var err error
		flags := llvmtext.DumpFlags(u.tools.Major(), u.choices.OptFlag(u.opt))
		dumps, err = u.optimize(ctx, job, append(flags, "@functions")...)
		dumps = u.shown(dumps)
		return err
	})
	return &Artifact{Name: "passes.txt", Data: dumps}, err
}
