package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"unwind/internal/replay"
	"unwind/internal/target"
	"unwind/playground"
	"unwind/sandbox"
)

func unwindingCommand() *cobra.Command {
	var request playground.UnwindingRequest
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "unwinding FILE",
		Short: "Run a program natively, and show what the unwinder did at each throw",
		Long: "Run a program natively, and show what the real unwinder did with each frame at each throw.\n" +
			"The strategy is table, unless --eh names another. The program's own output is left out.",
		Example: `  unwind unwinding program.ts
  unwind unwinding program.ts --target aarch64 -O2 --json`,
	}
	cmd.Flags().StringVar(&request.Target, "target", "", "x86-64 or aarch64 (default: this machine's)")
	cmd.Flags().BoolVar(&request.Runtime, "runtime", false, "also show the runtime's frames")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON, with the stacks, registers and assembly too")
	complete(cmd, "target", target.Native()...)
	return programCommand(cmd, func(in invocation) error {
		request.Program = in.program
		// A link's strategy is the one that its page showed, which is seldom meant here.
		if !cmd.Flags().Changed("eh") {
			request.Options.EH = ""
		}
		response, err := sandbox.Unwinding.Stream(cmd.Context(), in.pool, request, in.streams())
		switch {
		case err != nil || response.ExitStatus() != 0 && len(response.Throws) == 0:
		case asJSON:
			err = printJSON(cmd.OutOrStdout(), response)
		default:
			err = printUnwinding(cmd.OutOrStdout(), response.Unwinding)
		}
		if err != nil {
			return err
		}
		return in.conclude(response.Outcome)
	})
}

func printJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

func printUnwinding(w io.Writer, story replay.Unwinding) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	if len(story.Throws) == 0 {
		fmt.Fprintln(table, "Nothing was thrown.")
	}
	current := -1
	for _, step := range story.Steps {
		if step.Throw != current {
			fmt.Fprintln(table, throwHeading(story, step.Throw, step.Throw < current))
			current = step.Throw
		}
		fmt.Fprintln(table, "  "+strings.Join(stepCells(step), "\t"))
	}
	if story.Truncated {
		fmt.Fprintln(table, "The recording is full, so the run was ended here.")
	}
	return table.Flush()
}

func throwHeading(story replay.Unwinding, index int, again bool) string {
	heading := fmt.Sprint("throw ", index+1)
	if line := story.Throws[index].Line; line > 0 {
		heading += fmt.Sprint(", from line ", line)
	}
	if story.Throws[index].Cut {
		heading += fmt.Sprintf(" (only its innermost %d frames were recorded)", len(story.Throws[index].Frames))
	}
	if story.Throws[index].Uncaught {
		heading += ", which nothing catches"
	}
	if again {
		heading += ", goes on"
	}
	return heading
}

func stepCells(step replay.UnwindStep) []string {
	cells := []string{step.Phase, fmt.Sprintf("%s+%#x", step.Function, step.Offset), "", step.Verdict}
	if step.Line > 0 {
		cells[2] = fmt.Sprint("line ", step.Line)
	}
	if step.CFI == nil {
		return cells
	}
	rule := "CFA=" + step.CFI.CFA
	for _, restored := range step.CFI.Restores {
		rule += " " + restored.Register + "=" + restored.From
	}
	return append(cells, rule, describeSite(step))
}

func describeSite(step replay.UnwindStep) string {
	site := step.Site
	switch {
	case !step.Asked:
		return "no personality routine"
	case site == nil:
		return "no call site matches"
	case site.Pad == 0:
		return fmt.Sprintf("site %#x..%#x: %s", site.Start, site.End, site.Meaning)
	}
	return fmt.Sprintf("site %#x..%#x: pad %#x, action %d, %s", site.Start, site.End, site.Pad, site.Action, site.Meaning)
}
