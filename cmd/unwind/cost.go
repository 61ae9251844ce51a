package main

import (
	"fmt"
	"io"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"unwind/internal/target"
	"unwind/playground"
	"unwind/sandbox"
)

func costCommand() *cobra.Command {
	var request playground.CostRequest
	var asJSON, withCurves bool
	cmd := &cobra.Command{
		Use:   "cost FILE",
		Short: "Measure and count what each exception strategy costs a program",
		Long: "Time a program in native code under each exception strategy, and count what the strategy does\n" +
			"in the program's own functions. The program's own output is discarded.",
		Example: `  unwind cost program.ts -O2
  unwind cost program.ts --curves
  unwind cost program.ts --target aarch64 --json`,
	}
	cmd.Flags().StringVar(&request.Target, "target", "", "x86-64 or aarch64 (default: this machine's)")
	cmd.Flags().BoolVar(&withCurves, "curves", false, "also time a built-in program by the depth and the rarity of its throws")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	complete(cmd, "target", target.Native()...)
	return programCommand(cmd, func(in invocation) (err error) {
		request.Program = in.program
		var report costReport
		if report.CostResponse, err = sandbox.Cost.Stream(cmd.Context(), in.pool, request, in.streams()); err != nil {
			return err
		}
		if len(report.Strategies) == 0 {
			return in.conclude(report.Outcome)
		}
		if withCurves && report.ExitStatus() == 0 {
			curves, err := sandbox.Curves.Stream(cmd.Context(), in.pool, playground.CurvesRequest{}, in.streams())
			if err != nil {
				return err
			}
			if curves.ExitStatus() != 0 {
				return in.conclude(curves.Outcome)
			}
			report.Curves = curves.Curves
		}
		if asJSON {
			err = printJSON(cmd.OutOrStdout(), report)
		} else {
			err = report.print(cmd.OutOrStdout())
		}
		if err != nil {
			return err
		}
		return in.conclude(report.Outcome)
	})
}

type costReport struct {
	playground.CostResponse
	Curves []playground.Curve `json:"curves,omitempty"`
}

func (r costReport) print(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 3, ' ', tabwriter.AlignRight)
	row := func(title string, cell func(playground.StrategyCost) any) {
		fmt.Fprintf(table, "%s\t", title)
		for _, cost := range r.Strategies {
			fmt.Fprintf(table, "%v\t", cell(cost))
		}
		fmt.Fprintln(table)
	}
	row(r.Target, func(c playground.StrategyCost) any { return c.EH })
	if !r.Emulated {
		row("median time", func(c playground.StrategyCost) any { return duration(c.Nanoseconds) })
		row("fastest", func(c playground.StrategyCost) any { return duration(c.Fastest) })
		row("slowest", func(c playground.StrategyCost) any { return duration(c.Slowest) })
		row("timed runs", func(c playground.StrategyCost) any { return c.Runs })
	}
	row("flag tests", func(c playground.StrategyCost) any { return c.Counts.FlagTests })
	row("setjmps", func(c playground.StrategyCost) any { return c.Counts.Setjmps })
	row("volatile stores", func(c playground.StrategyCost) any { return c.Counts.VolatileStores })
	row("frames searched", func(c playground.StrategyCost) any { return c.Counts.FramesSearched })
	row("frames unwound", func(c playground.StrategyCost) any { return c.Counts.FramesUnwound })
	row("bytes of code", func(c playground.StrategyCost) any { return c.CodeBytes })
	row("bytes of tables", func(c playground.StrategyCost) any { return c.TableBytes })
	if r.Emulated {
		fmt.Fprintf(table, "\nThere are no times, because %s runs under qemu here.\n", r.Target)
	}
	if len(r.Curves) > 0 {
		fmt.Fprintln(table, "\nNanoseconds for one call of the built-in program:")
		r.printCurve(table, "frames unwound", func(c playground.Curve) []playground.CurvePoint { return c.ByDepth })
		r.printCurve(table, "calls per throw", func(c playground.Curve) []playground.CurvePoint { return c.ByRarity })
	}
	return table.Flush()
}

func (r costReport) printCurve(table io.Writer, title string, points func(playground.Curve) []playground.CurvePoint) {
	fmt.Fprintf(table, "\n%s\t", title)
	for _, curve := range r.Curves {
		fmt.Fprintf(table, "%s\t", curve.EH)
	}
	for n, point := range points(r.Curves[0]) {
		fmt.Fprintf(table, "\n%d\t", point.X)
		for _, curve := range r.Curves {
			fmt.Fprintf(table, "%.1f\t", points(curve)[n].Nanoseconds)
		}
	}
	fmt.Fprintln(table)
}

func duration(nanoseconds int64) time.Duration {
	return time.Duration(nanoseconds).Round(time.Microsecond)
}
