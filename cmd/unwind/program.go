package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"unwind/compiler"
	"unwind/compiler/ir"
	"unwind/sandbox"
	"unwind/web/repro"
)

// invocation is what a command that compiles has to work with.
type invocation struct {
	cmd     *cobra.Command
	pool    *sandbox.Pool
	program sandbox.Program
	repro   repro.Document // zero unless FILE was a repro
}

// streams sends a job's output to the terminal. Only the program writes to standard output.
func (in invocation) streams() sandbox.Streams {
	return sandbox.Streams{Stdout: in.cmd.OutOrStdout(), Stderr: in.cmd.ErrOrStderr(), Notes: in.cmd.ErrOrStderr()}
}

// conclude reports an outcome, and returns the error that gives its exit status.
func (in invocation) conclude(outcome sandbox.Outcome) error {
	outcome.Explain(in.cmd.ErrOrStderr())
	return exitStatus(outcome.ExitStatus())
}

// localLimits are wider than a server's, because the machine is the user's own.
func localLimits() sandbox.Limits {
	return sandbox.Limits{
		Source:        16 << 20,
		CompileTime:   time.Minute,
		CompileMemory: 4 << 30,
		RunTime:       time.Minute,
		Memory:        sandbox.DefaultLimits().Memory,
	}
}

// programCommand completes a command that compiles its one argument.
func programCommand(cmd *cobra.Command, run func(invocation) error) *cobra.Command {
	var options compiler.Options
	var filename string
	workers := sandbox.Config{Limits: localLimits(), Queue: 1 << 10, Debug: os.Stderr}

	flags := cmd.Flags()
	flags.StringVar(&options.EH, "eh", "", "how exceptions are lowered: check (default), sjlj or table")
	flags.StringVar(&options.Finally, "finally", "", "how finally is lowered: dispatch (default) or duplicate")
	flags.StringVar(&options.WasmEH, "wasm-eh", "", "where a try_table stands on Wasm: wrapped (default), or direct, which implies --eh table")
	flags.VarP(level{&options}, "opt", "O", "LLVM's optimisation level: -O0 (default), -O1, -O2, -O3 or -Os")
	flags.StringVar(&options.Passes, "passes", "", "give opt this `pipeline` in place of the level's, as in sroa,instcombine")
	flags.StringVar(&options.LLCFlags, "llc-flags", "", "more `flags` for llc, from its allow-list")
	flags.StringVar(&options.ClangFlags, "clang-flags", "", "more `flags` for clang, from its allow-list")
	flags.IntVar(&options.LLVM, "llvm", 0, "use the installed LLVM of this major `version` (default: the newest)")
	flags.StringVar(&options.Skip, "skip", "", "leave out these optional `passes`: "+strings.Join(optionalPasses(), ","))
	flags.StringVar(&options.Inject, "inject", "", "put this `fault` from the gallery into its pass")
	flags.BoolVar(&options.Shell, "shell", false, "add the globals print and alert, which Node lacks")
	flags.StringVar(&filename, "filename", "", "the `name` to compile FILE under, whose extension chooses the language")
	flags.BoolVar(&workers.Unconfined, "unconfined", false, "run native programs with your own rights")
	addLimitFlags(flags, &workers.Limits)
	complete(cmd, "eh", ir.Strategies()...)
	complete(cmd, "wasm-eh", ir.WasmEHStyles()...)
	complete(cmd, "finally", ir.FinallyStyles()...)
	complete(cmd, "skip", optionalPasses()...)
	complete(cmd, "opt", "0", "1", "2", "3", "s")
	complete(cmd, "inject", faultNames()...)

	cmd.Long = cmp.Or(cmd.Long, cmd.Short+".") + "\n\n" +
		"FILE is TypeScript (.ts), JavaScript (.js), either as a script (.cts, .cjs),\n" +
		"the IR of any stage (.uir), LLVM IR (.ll), C (.c), C++ (.cpp), a repro file,\n" +
		"a link that carries its program, or - for standard input."
	cmd.Args = func(_ *cobra.Command, args []string) error {
		if len(args) != 1 {
			return fmt.Errorf("expected one FILE, and got %d", len(args))
		}
		return checkLimits(workers.Limits)
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		document, err := readProgram(args[0], cmd.InOrStdin(), workers.Limits)
		if err != nil {
			return err
		}
		in := invocation{cmd: cmd, program: document.Program}
		if document.Format != 0 {
			in.repro = document
		}
		in.program.Filename = cmp.Or(filename, in.program.Filename)
		in.program.Options = overridden(in.program.Options, options, flags.Changed)
		in.pool = sandbox.NewPool(workers)
		defer in.pool.Close()
		return run(in)
	}
	return cmd
}

// overridden returns a repro's options, but for those given as flags. A flag counts even if its
// value is the default, and so it also takes the place of an option in the header of IR text.
func overridden(saved, flags compiler.Options, given func(flag string) bool) compiler.Options {
	saved.EH, saved.Finally = cmp.Or(flags.EH, saved.EH), cmp.Or(flags.Finally, saved.Finally)
	saved.WasmEH = cmp.Or(flags.WasmEH, saved.WasmEH)
	if given("opt") {
		saved.Opt, saved.OptSize, saved.OptGiven = flags.Opt, flags.OptSize, true
	}
	if given("passes") {
		saved.Passes = flags.Passes
	}
	if given("llc-flags") {
		saved.LLCFlags = flags.LLCFlags
	}
	if given("clang-flags") {
		saved.ClangFlags = flags.ClangFlags
	}
	if given("llvm") {
		saved.LLVM = flags.LLVM
	}
	if given("shell") {
		saved.Shell = flags.Shell
	}
	if given("inject") {
		saved.Inject = cmp.Or(flags.Inject, compiler.None)
	}
	if given("skip") {
		saved.Skip = cmp.Or(flags.Skip, compiler.None)
	}
	return saved
}

// readProgram reads FILE. A plain source file becomes a document with no format.
func readProgram(name string, stdin io.Reader, limits sandbox.Limits) (repro.Document, error) {
	if strings.HasPrefix(name, "http://") || strings.HasPrefix(name, "https://") {
		document, err := repro.ParseLink(name)
		return document, refusal("the link", err)
	}
	text, err := readFile(name, stdin, limits.Source)
	if err != nil {
		return repro.Document{}, sandbox.BadRequest("%v", err)
	}
	if !limits.Source.Allows(len(text)) {
		return repro.Document{}, limits.Exceeded(sandbox.LimitSource)
	}
	document, err := repro.Parse(text)
	if !errors.Is(err, repro.ErrNotRepro) || strings.EqualFold(filepath.Ext(name), ".json") {
		return document, refusal(name, err)
	}
	if name == "-" {
		name = sandbox.DefaultFilename
	}
	return repro.Document{Program: sandbox.Program{Source: string(text), Filename: name}}, nil
}

// readFile reads no more than it takes to know that a file is past the limit.
func readFile(name string, stdin io.Reader, limit sandbox.Size) ([]byte, error) {
	reader := stdin
	if name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		reader = file
	}
	if limit != 0 {
		reader = io.LimitReader(reader, int64(limit)+1)
	}
	return io.ReadAll(reader)
}

// refusal reports a repro that cannot be read, as a source with a syntax error would be.
func refusal(name string, err error) error {
	if err == nil {
		return nil
	}
	fmt.Fprintf(os.Stderr, "unwind: %s: %v\n", name, err)
	return exitStatus(sandbox.ExitRefused)
}

func faultNames() (names []string) {
	for _, fault := range compiler.Faults() {
		names = append(names, fault.Name)
	}
	return names
}

func optionalPasses() (names []string) {
	for _, pass := range compiler.Passes() {
		if pass.Optional {
			names = append(names, pass.Name)
		}
	}
	return names
}
