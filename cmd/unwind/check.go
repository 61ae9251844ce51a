package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"unwind/sandbox"
	"unwind/sandbox/diagnose"
)

const (
	vmOnlyUsage = "leave out the engines that need LLVM"
	targetUsage = "for LLVM IR, C and C++ that names no triple: only this target (default: x86-64 and aarch64)"
)

func checkCommand() *cobra.Command {
	var request diagnose.CheckRequest
	var task taskFlags
	cmd := &cobra.Command{
		Use:   "check FILE",
		Short: "Look for a compiler bug, and name the pass, function and line at fault",
		Long: "Verify, reparse and recompile every stage, run the VM after every pass, and run every engine\n" +
			"with every strategy. The exit status is 70 if there is a fault, and 0 if there is none.\n\n" +
			"For LLVM IR, C and C++, verify after each of LLVM's passes, compare the output at -O0 with that of\n" +
			"the chosen pipeline, and bisect a difference to the first pass that makes it.\n\n" +
			"With --against, compare what FILE does with what a task does: 70 if they differ, and 0 if not.",
		Example: `  unwind check program.ts
  unwind check --inject skipped-finally testdata/faults/skipped-finally.ts
  unwind check lowered.uir --against task.ts --stage finally --input 'console.log(f(7))'`,
	}
	cmd.Flags().BoolVar(&request.VMOnly, "vm-only", false, vmOnlyUsage)
	cmd.Flags().StringVar(&request.Target, "target", "", targetUsage)
	task.register(cmd)
	return programCommand(cmd, func(in invocation) (err error) {
		request.Program = in.program
		request.Against, err = task.resolve(in)
		if err != nil {
			return err
		}
		response, err := diagnose.Check(cmd.Context(), in.pool, request, in.streams())
		switch {
		case err != nil:
			return err
		case response.Fault != nil:
			printFault(cmd.OutOrStdout(), response.Fault, in.program)
			return exitStatus(sandbox.ExitInternal)
		case response.Status == sandbox.StatusOK && request.Against != nil:
			fmt.Fprintln(cmd.OutOrStdout(), "it behaves as the task does")
		case response.Status == sandbox.StatusOK:
			fmt.Fprintln(cmd.OutOrStdout(), summary(response.Steps))
		}
		return in.conclude(response.Outcome)
	})
}

func summary(steps []diagnose.Step) string {
	open := 0
	for _, step := range steps {
		if step.Result != "ok" {
			open++
		}
	}
	if open > 0 {
		return fmt.Sprintf("no fault found, but %d of %d steps were skipped or inconclusive", open, len(steps))
	}
	return fmt.Sprintf("no fault found in %d steps", len(steps))
}

func printFault(w io.Writer, fault *diagnose.Fault, program sandbox.Program) {
	fmt.Fprintln(w, fault)
	for _, line := range fault.Details {
		fmt.Fprintln(w, " ", line)
	}
	options := fault.Options
	flags := fmt.Sprintf("--eh %s --finally %s %s", options.EH, options.Finally, options.Flags(options.Opt))
	if options.WasmEH != "" {
		flags += " --wasm-eh " + options.WasmEH
	}
	if options.Shell {
		flags += " --shell"
	}
	if options.Skip != "" {
		flags += " --skip " + options.Skip
	}
	if options.Inject != "" {
		flags += " --inject " + options.Inject
	}
	if program.Language() != "" {
		flags = options.Flags(options.Opt)
	}
	fmt.Fprintf(w, "  %-11s %s\n", "options:", flags)
	if len(fault.Commands) > 0 {
		fmt.Fprintln(w, "With LLVM's tools alone:")
	}
	for _, line := range fault.Commands {
		fmt.Fprintln(w, " ", line)
	}
}
