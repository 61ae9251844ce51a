package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"unwind/sandbox"
	"unwind/sandbox/diagnose"
)

func reduceCommand() *cobra.Command {
	var request diagnose.CheckRequest
	cmd := &cobra.Command{
		Use:   "reduce FILE",
		Short: "Shrink a program while it fails check in the same way",
		Long: "Check a program, and shrink it by syntax while the same pass fails in the same way. The smaller\n" +
			"program goes to standard output, and progress and its fault to standard error. FILE is not changed.\n\n" +
			"LLVM IR, C and C++ are shrunk by llvm-reduce, and the result is LLVM IR.",
		Example: `  unwind reduce --inject skipped-finally program.ts > small.ts
  unwind reduce -O2 bug.cpp > small.ll`,
	}
	cmd.Flags().BoolVar(&request.VMOnly, "vm-only", false, vmOnlyUsage)
	cmd.Flags().StringVar(&request.Target, "target", "", targetUsage)
	return programCommand(cmd, func(in invocation) error {
		request.Program = in.program
		response, err := diagnose.Reduce(cmd.Context(), in.pool, request, in.streams())
		switch {
		case err != nil:
			return err
		case response.Status != sandbox.StatusOK:
			return in.conclude(response.Outcome)
		case response.Fault == nil:
			return sandbox.BadRequest("check finds no fault in this program, so there is nothing to reduce")
		case !response.Complete:
			fmt.Fprintln(cmd.ErrOrStderr(), "unwind: a limit ended the search; reduce the result to go on")
		}
		printFault(cmd.ErrOrStderr(), response.Fault, in.program)
		_, err = io.WriteString(cmd.OutOrStdout(), response.Source)
		return err
	})
}
