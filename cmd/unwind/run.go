package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"unwind/compiler"
	"unwind/playground"
	"unwind/playground/llvmsource"
	"unwind/sandbox"
)

func runCommand() *cobra.Command {
	var request sandbox.RunRequest
	cmd := &cobra.Command{
		Use:   "run FILE",
		Short: "Compile a program and run it",
		Example: `  unwind run program.ts
  unwind run program.ts --target aarch64 --eh table -O2
  unwind run program.ts --after ssa
  unwind run program.cpp -O2
  echo 'console.log(6 * 7)' | unwind run - --timeout 1s`,
	}
	cmd.Flags().StringVar(&request.Target, "target", "", "the engine: vm, wasm (default), x86-64 or aarch64; for LLVM IR, C and C++ the default is native")
	cmd.Flags().StringVar(&request.After, "after", "", "run the IR after this `pass`, on the VM")
	cmd.Flags().BoolVar(&request.GCStress, "gc-stress", false, "collect garbage at every allocation")
	cmd.Flags().StringVar(&request.Clock, "clock", "", "what the program's clock shows: virtual (default) or real")
	complete(cmd, "clock", playground.Clocks()...)
	complete(cmd, "target", sandbox.Targets()...)
	complete(cmd, "after", compiler.StageNames()...)
	return programCommand(cmd, func(in invocation) error {
		request.Program = in.program
		if request.After == "" {
			request.Target = cmp.Or(request.Target, in.repro.Target, llvmsource.DefaultTarget(in.program), sandbox.TargetWasm)
		}
		response, err := sandbox.RunStreamed(cmd.Context(), in.pool, request, in.streams())
		if errors.As(err, new(*sandbox.UnavailableError)) && in.program.Language() == "" && in.program.Options.LLVM == 0 {
			return fmt.Errorf("%w\n'unwind doctor' says more, and --target vm needs nothing", err)
		}
		if err != nil {
			return err
		}
		if response.VirtualClock && request.Clock == "" && response.ExitStatus() == 0 {
			fmt.Fprintln(cmd.ErrOrStderr(), "note: the program read the virtual clock, so its times are not measurements; --clock real gives those")
		}
		if response.Signal != "" {
			fmt.Fprintln(cmd.ErrOrStderr(), "unwind: the program was ended by", response.Signal)
		}
		return exitStatus(response.ExitCode)
	})
}
