package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"unwind/compiler"
	"unwind/compiler/ir"
	"unwind/sandbox"
)

func doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Say which tools were found, and try a small program on each engine",
		Long: "Say which tools were found, which are missing and how to get them, and try a small program on\n" +
			"each engine. The exit status is 69 if an engine cannot run it.",
		Example: "  unwind doctor",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			fmt.Fprintf(cmd.OutOrStdout(), "unwind %s\n\n", version)
			if !sandbox.DescribeHostContext(cmd.Context(), cmd.OutOrStdout()) {
				return exitStatus(sandbox.ExitUnavailable)
			}
			return nil
		},
	}
}

func warmCommand() *cobra.Command {
	var targets, strategies []string
	cmd := &cobra.Command{
		Use:   "warm",
		Short: "Build the runtime ahead of time",
		Long: "Build the runtime ahead of time. It is built once for each target and strategy, and cached;\n" +
			"otherwise the first program that needs one waits for it. Targets without their tools are skipped.",
		Example: "  unwind warm\n  unwind warm --target wasm,x86-64,aarch64 --eh check,sjlj,table",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			pool := sandbox.NewPool(sandbox.Config{Debug: cmd.ErrOrStderr()})
			defer pool.Close()
			for _, target := range targets {
				for _, eh := range strategies {
					if err := warm(cmd, pool, target, eh); err != nil {
						return err
					}
				}
			}
			return nil
		},
	}
	cmd.Flags().StringSliceVar(&targets, "target", []string{sandbox.TargetVM, sandbox.TargetWasm}, "the engines")
	cmd.Flags().StringSliceVar(&strategies, "eh", []string{"check"}, "the exception strategies")
	complete(cmd, "target", sandbox.Targets()...)
	complete(cmd, "eh", ir.Strategies()...)
	return cmd
}

// warm runs an empty program, which builds all that any program on that engine needs.
func warm(cmd *cobra.Command, pool *sandbox.Pool, target, eh string) error {
	out, start := cmd.ErrOrStderr(), time.Now()
	fmt.Fprintf(out, "Preparing the runtime for %s with %s: ", target, eh)
	program := sandbox.Program{Options: compiler.Options{EH: eh}}
	response, err := sandbox.RunCaptured(cmd.Context(), pool, sandbox.RunRequest{Program: program, Target: target})
	if errors.As(err, new(*sandbox.UnavailableError)) {
		fmt.Fprintln(out, "skipped:", err)
		return nil
	}
	if err == nil && response.ExitCode != 0 {
		err = errors.New(response.Stderr)
	}
	if err != nil {
		fmt.Fprintln(out, "failed")
		return err
	}
	fmt.Fprintln(out, time.Since(start).Round(10*time.Millisecond))
	return nil
}
