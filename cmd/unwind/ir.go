package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"unwind/compiler"
	"unwind/sandbox"
)

func irCommand() *cobra.Command {
	var request sandbox.EmitRequest
	cmd := &cobra.Command{
		Use:   "ir FILE",
		Short: "Print a program's IR, control-flow graphs, LLVM IR, assembly or unwind tables",
		Example: `  unwind ir program.ts --after finally
  unwind ir program.ts --after ssa > program.uir
  unwind ir program.ts --after inline --remarks
  unwind ir program.ts --after flatten --emit dot --func main | dot -Tsvg > main.svg
  unwind ir program.ts --emit asm --target aarch64 -O2
  unwind ir program.ts --emit tables --eh table
  unwind ir program.ts --emit wat --wasm-eh direct
  unwind ir bug.ll --emit mir -O2 --func main
  unwind ir program.cpp --emit llvm --passes 'sroa,simplifycfg' --llvm 19`,
	}
	cmd.Flags().StringVar(&request.After, "after", "", "print the program after this `pass`, or step such as types/infer (default: the last)")
	cmd.Flags().StringVar(&request.Emit, "emit", sandbox.FormIR, "what to print: ir, dot, llvm, mir, asm, wat or tables")
	cmd.Flags().StringVar(&request.Target, "target", "", "for llvm, mir and asm: wasm (default), x86-64 or aarch64; for tables: x86-64 (default) or aarch64")
	cmd.Flags().StringVar(&request.Func, "func", "", "print only the function with this `name`")
	cmd.Flags().BoolVar(&request.Remarks, "remarks", false, "print what the passes of -O2 did on each line, or why they could not")
	complete(cmd, "after", compiler.StageNames()...)
	complete(cmd, "emit", sandbox.Forms()...)
	complete(cmd, "target", sandbox.CompiledTargets()...)
	return programCommand(cmd, func(in invocation) error {
		request.Program = in.program
		response, err := sandbox.Emit.Stream(cmd.Context(), in.pool, request, in.streams())
		if err != nil {
			return err
		}
		if _, err := fmt.Fprint(cmd.OutOrStdout(), response.Text); err != nil {
			return err
		}
		return in.conclude(response.Outcome)
	})
}

func passesCommand() *cobra.Command {
	var steps bool
	cmd := &cobra.Command{
		Use:     "passes",
		Short:   "List the passes, in order",
		Example: `  for pass in $(unwind passes); do unwind run program.ts --after "$pass"; done`,
		Args:    cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) {
			names := sandbox.PassNames()
			if steps {
				names = compiler.StageNames()
			}
			for _, name := range names {
				fmt.Fprintln(cmd.OutOrStdout(), name)
			}
		},
	}
	cmd.Flags().BoolVar(&steps, "steps", false, "also list the steps of the passes that have them")
	return cmd
}
