// Command test262 runs the language/ and built-ins/ tests of a checkout of tc39/test262, and prints
// how many pass: test262 [flags] CHECKOUT.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"unwind/sandbox/engine"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "test262:", err)
		os.Exit(1)
	}
}

func run() error {
	j := &judge{config: engine.Config{Timeout: timeLimit, Stoppable: true}}
	only := flag.String("only", "", "a regular expression that a test's path must match")
	sample := flag.Int("sample", 0, "run only this many, evenly spaced")
	jobs := flag.Int("jobs", runtime.NumCPU(), "how many to run at once")
	failures := flag.String("failures", "", "a file in which to list the failures")
	flag.StringVar(&j.node, "node", os.Getenv("UNWIND_NODE"), "Node 26, to leave out the tests that it fails too")
	flag.StringVar(&j.config.Target, "target", engine.VM, "the engine")
	flag.BoolVar(&j.config.GCStress, "gc-stress", false, "collect at every allocation")
	flag.StringVar(&j.options.EH, "eh", "", "the exception strategy")
	flag.IntVar(&j.options.Opt, "O", 0, "0 or 2")
	flag.Parse()
	if flag.NArg() != 1 {
		return errors.New("name a checkout of tc39/test262, as in `make test262 SUITE=../test262`")
	}
	j.suite = os.DirFS(flag.Arg(0))
	j.config.Opt = j.options.Opt

	pattern, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	tests, err := load(j.suite, pattern)
	if err != nil {
		return err
	}
	if len(tests) == 0 {
		return errors.New("no test matches")
	}
	if err := engine.Warm(context.Background(), j.config.Target, j.options.EH); err != nil {
		return err
	}
	tests = evenly(tests, *sample)
	verdicts, err := j.tryAll(tests, *jobs)
	if err != nil {
		return err
	}
	list := report(tests, verdicts)
	if *failures == "" {
		return nil
	}
	return os.WriteFile(*failures, []byte(list), 0o600)
}

func evenly(tests []*test, count int) []*test {
	if count <= 0 || count >= len(tests) {
		return tests
	}
	chosen := make([]*test, count)
	for n := range chosen {
		chosen[n] = tests[n*len(tests)/count]
	}
	return chosen
}

func (j *judge) tryAll(tests []*test, jobs int) ([]verdict, error) {
	verdicts := make([]verdict, len(tests))
	var group errgroup.Group
	group.SetLimit(jobs)
	for n, t := range tests {
		if n > 0 && n%2000 == 0 {
			fmt.Fprintf(os.Stderr, "%d of %d\n", n, len(tests))
		}
		group.Go(func() (err error) {
			verdicts[n], err = j.try(t)
			return err
		})
	}
	return verdicts, group.Wait()
}

// report prints the failures of each folder and the pass rate, and returns a line for each failure.
func report(tests []*test, verdicts []verdict) string {
	var list strings.Builder
	var passed, counted int
	inFolder, failedIn := map[string]int{}, map[string]int{}
	for n, v := range verdicts {
		if v.nodeFails {
			continue
		}
		folder := strings.Join(strings.Split(tests[n].name, "/")[:2], "/")
		counted++
		inFolder[folder]++
		if v.passed {
			passed++
			continue
		}
		failedIn[folder]++
		fmt.Fprintf(&list, "%s\texit %d\t%s\n", tests[n].name, v.status, v.cause())
	}
	for _, folder := range slices.Sorted(maps.Keys(failedIn)) {
		fmt.Printf("%5d of %5d fail  %s\n", failedIn[folder], inFolder[folder], folder)
	}
	rate := 100 * float64(passed) / float64(counted)
	fmt.Printf("%d of %d pass (%.1f%%); Node fails %d more\n", passed, counted, rate, len(tests)-counted)
	return list.String()
}
