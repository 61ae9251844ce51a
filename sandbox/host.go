package sandbox

import (
	"context"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"unwind/compiler/backend"
	"unwind/compiler/toolchain"
	"unwind/sandbox/confine"
)

// DescribeHost writes which tools were found and runs a small program on each engine, with advice on
// what is missing. It reports whether every engine can run.
func DescribeHost(w io.Writer) (complete bool) { return DescribeHostContext(context.Background(), w) }

// DescribeHostContext is [DescribeHost], which gives up on the engines when the context ends.
func DescribeHostContext(ctx context.Context, w io.Writer) (complete bool) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	toolsMissing := false
	fmt.Fprintln(table, "Tools")
	for _, item := range toolchain.Find().Report() {
		where := item.Path
		if item.Missing {
			where, toolsMissing = "MISSING: "+item.Purpose, true
		}
		fmt.Fprintf(table, "  %s\t%s\n", item.Name, where)
	}
	for _, each := range installedLLVM() {
		clang := "with clang, for C and C++"
		if !each.Clang {
			clang = "without clang, so no C or C++; `scripts/install.sh clang` installs the newest"
		}
		fmt.Fprintf(table, "  --llvm %d\t%s, %s\n", each.Major, each.Release, clang)
	}
	fmt.Fprintf(table, "  confinement\t%s\n", verdict(confine.Available(), "Landlock and seccomp"))
	fmt.Fprintf(table, "  runtime cache\t%s\n", backend.CacheDir())
	table.Flush() // The engines can take a while, if their runtimes have to be built.

	pool := NewPool(Config{Limits: DefaultLimits(), Workers: 1})
	defer pool.Close()
	complete = true
	fmt.Fprintln(w, "\nEngines")
	for _, target := range Targets() {
		err := pool.Probe(ctx, target)
		complete = complete && err == nil
		fmt.Fprintf(w, "  %-8s %s\n", target, verdict(err, "ready"))
	}
	if toolsMissing {
		fmt.Fprintf(w, "\n%s\n", toolchain.Advice)
	}
	return complete
}

func verdict(err error, otherwise string) string {
	if err == nil {
		return otherwise
	}
	reason, _, _ := strings.Cut(strings.Replace(err.Error(), toolchain.Advice, "", 1), "\n")
	return "UNAVAILABLE: " + reason
}
