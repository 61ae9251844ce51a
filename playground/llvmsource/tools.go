package llvmsource

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"unwind/internal/llvmopts"
	"unwind/internal/llvmtext"
	"unwind/internal/target"
	"unwind/playground"
)

// This file takes a unit through opt, llc and the linker.

const optimizedFile = "program.opt.ll"

// plan is what opt and llc are told, beside their files.
type plan struct {
	opt []string // nil if it does not run; otherwise its pipeline comes first
	llc []string
}

// with returns the plan with more flags for one tool.
func (p plan) with(tool string, flags ...string) plan {
	if tool == opt {
		return plan{slices.Concat(p.opt, flags), p.llc}
	}
	return plan{p.opt, slices.Concat(p.llc, flags)}
}

// plan returns the chosen plan. It leaves all else to LLVM's defaults, or else a bug in those could
// not be shown.
func (u *unit) plan() (plan, error) { return u.planFor(u.options.Opt, u.options.Choices) }

func (u *unit) planFor(level int, choices llvmopts.Choices) (p plan, err error) {
	forOpt, forLLC := u.tripleFlag(), slices.Concat([]string{fmt.Sprint("-O", level)}, u.tripleFlag(), u.wasmFlags())
	if u.strategy != "" {
		if forOpt, forLLC, err = u.host.OwnFlags(u.options.LLVM, u.machine.Target, u.strategy, level); err != nil {
			return p, err
		}
	}
	pipeline := choices.OptFlag(level)
	// llc cannot compile a coroutine, and C expects always_inline to be obeyed at every level.
	if pipeline == "" && (strings.Contains(u.printed, "@llvm.coro.") || u.language != llvmopts.IR && u.strategy == "" && strings.Contains(u.printed, " alwaysinline ")) {
		pipeline = "-passes=default<O0>"
	}
	if pipeline != "" {
		p.opt = append([]string{pipeline}, forOpt...)
	}
	p.llc = slices.Concat(forLLC, strings.Fields(choices.LLCFlags))
	return p, nil
}

// catchesOnWasm reports whether the unit has landing pads or throws that need Wasm's exceptions.
func (u *unit) catchesOnWasm() bool {
	has := func(text string) bool { return strings.Contains(u.printed, text) }
	return strings.HasPrefix(u.machine.Triple, "wasm") && (has("catchswitch within") || has("cleanuppad within") || has("@llvm.wasm.throw"))
}

// wasmFlags turn those on. Without them llc drops every handler, and says nothing.
func (u *unit) wasmFlags() []string {
	if !u.catchesOnWasm() {
		return nil
	}
	flags := []string{"-exception-model=wasm", "-mattr=+exception-handling", "-wasm-enable-eh"}
	const llvmWithTryTable = 20
	if u.major >= llvmWithTryTable && !strings.Contains(u.options.LLCFlags, "-wasm-use-legacy-eh") {
		flags = append(flags, "-wasm-use-legacy-eh=false") // wazero has only the new instructions.
	}
	return flags
}

// call runs opt or llc on one file. It returns what the tool printed even if it failed.
func (u *unit) call(tool string, args []string, input File, output string, more ...File) (Result, error) {
	call := Call{LLVM: u.options.LLVM, Tool: tool, Args: append(slices.Clone(args), input.Name), Files: append(more, input), Output: output}
	if output != "" {
		call.Args = append(call.Args, "-o", output)
	}
	result, err := u.host.Call(call)
	if fault, ok := errors.AsType[*playground.LLVMFault](result.Failure); ok {
		u.locate(fault, call)
	}
	return result, cmp.Or(err, result.Failure)
}

// locate names a fault's function. If the tool did not say which pass it was in, it is run again
// and made to say each as it starts it.
func (u *unit) locate(fault *playground.LLVMFault, call Call) {
	if fault.Pass == call.Tool {
		call.Args = append([]string{llvmtext.LogFlag(call.Tool)}, call.Args...)
		logged, _ := u.host.Call(call) // Without it, the fault is only less exact.
		if pass, over := llvmtext.LastPass(logged.Printed); pass != "" && logged.Failure != nil {
			fault.Pass = pass
			if u.defines(over) {
				fault.Symbol = over
			}
		}
	}
	if fault.Symbol != "" {
		fault.Function = u.names.Function(fault.Symbol)
	}
}

func (u *unit) input() File { return File{u.irFile(), u.text} }

// optimize returns the file that llc is given, and what making it took.
func (u *unit) optimize(p plan) (File, Result, error) {
	if p.opt == nil {
		return u.input(), Result{}, nil
	}
	result, err := u.call(opt, append(slices.Clone(p.opt), "-S"), u.input(), optimizedFile)
	return File{optimizedFile, string(result.Output)}, result, err
}

// generate runs opt if the plan has it, and then llc.
func (u *unit) generate(p plan, output string, more ...File) (Result, error) {
	input, _, err := u.optimize(p)
	if err != nil {
		return Result{}, err
	}
	return u.call(llc, p.llc, input, output, more...)
}

func (u *unit) assembly(p plan) (Result, error) { return u.generate(p, "program.s") }

func (u *unit) object(p plan) ([]byte, error) {
	result, err := u.generate(p.with(llc, "-filetype=obj"), "program.o")
	return result.Output, err
}

// whyNotRunnable returns the reason that no executable can be made of the unit, or nil.
func (u *unit) whyNotRunnable() error {
	switch {
	case u.machine.Target == "":
		return playground.Refuse("code for %s can be shown, but not run here", u.machine.Triple)
	case u.strategy == "" && u.mainSymbol() == "" && (u.machine.Target != target.Wasm || !u.defines("_start")):
		return playground.Refuse("there is no function main, so there is nothing to run")
	}
	return nil
}

// mainSymbol returns the name that main has, if there is one. For Wasm, clang renames one with parameters.
func (u *unit) mainSymbol() string {
	for _, symbol := range []string{"main", "__main_argc_argv"} {
		if u.defines(symbol) {
			return symbol
		}
	}
	return ""
}

// link makes an executable. The linking need only say what is special about it.
func (u *unit) link(p plan, linking Linking) (*playground.Artifact, error) {
	if err := u.whyNotRunnable(); err != nil && !linking.Alone {
		return nil, err
	}
	object, err := u.object(p)
	if err != nil {
		return nil, err
	}
	linking.Target, linking.Object, linking.Strategy = u.machine.Target, object, u.strategy
	if !u.defines("_start") {
		linking.Main = u.mainSymbol()
	}
	made, err := u.host.Link(linking)
	if errors.As(err, new(*playground.RefusalError)) && u.strategy == "" {
		if linking.Target == target.Wasm {
			return nil, playground.Refuse("%v. On Wasm a program has no library, and can import only WASI's functions", err)
		}
		return nil, playground.Refuse("%v. A program is linked only with libc, libm and libstdc++", err)
	}
	return made, err
}

// start runs what link has made.
func (u *unit) start(made *playground.Artifact, how playground.Execution) (playground.Exit, error) {
	how.Target = u.machine.Target
	return u.host.Start(Executable{Data: made.Data, Own: u.strategy != "", Catches: u.catchesOnWasm()}, how)
}
