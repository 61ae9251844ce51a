package llvmsource

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"time"

	"unwind/internal/llvmtext"
)

// LLVM numbers each run of a pass that only improves code, and -opt-bisect-limit=N leaves out all
// those after the Nth. So a binary search finds a run without which the program is right, and with
// which it is wrong.

// bisection is the search for that run.
type bisection struct {
	*unit
	reference plan
	want      behaviour
	timeout   time.Duration
	deadline  time.Time
}

// caveat goes with every difference in behaviour, as nothing here can rule it out.
const caveat = "Undefined behaviour in the input can also cause this, and so can a bug at -O0."

func limited(p plan, tool string, runs int) plan {
	return p.with(tool, fmt.Sprint("-opt-bisect-limit=", runs))
}

// differs reports whether a plan's program does not do what the reference's does. One that cannot
// be built shows nothing.
func (b bisection) differs(p plan) bool {
	got, err := b.observe(p, b.timeout)
	return err == nil && !got.equals(b.want)
}

// suspect returns the tool that makes a plan's program differ, and a plan in which only that tool can.
func (b bisection) suspect(p plan) (string, plan) {
	if onlyOpt := (plan{p.opt, b.reference.llc}); p.opt != nil && b.differs(onlyOpt) {
		return opt, onlyOpt
	}
	return llc, p
}

// runs lists the runs of a tool's passes that can be left out.
func (b bisection) runs(p plan, tool string) []llvmtext.Bisected {
	const none = 1 << 30
	var result Result
	if tool == opt {
		_, result, _ = b.optimize(limited(p, opt, none)) // The same plan has just been built.
	} else {
		result, _ = b.assembly(limited(p, llc, none))
	}
	return llvmtext.Bisection(result.Printed)
}

// find explains why a plan's program does what it does.
func (b bisection) find(chosen plan, got behaviour) *finding {
	tool, p := b.suspect(chosen)
	runs, late := b.runs(p, tool), false
	guilty := sort.Search(len(runs)+1, func(count int) bool {
		late = late || passed(b.deadline)
		return late || b.differs(limited(p, tool, count))
	})
	fault := b.newFault("behaviour", tool, tool, "")
	symptom := contrast(fault, b.want, got)
	note := func(label, text string) {
		fault.Details = append(fault.Details, fmt.Sprintf("%-11s %s", label+":", text))
	}
	fault.Stage = map[string]string{opt: stageOpt, llc: stageMachine}[tool]
	good, bad := b.reference, chosen
	switch {
	case late:
		note("bisection", "the time for one check ran out before it found the pass")
	case guilty > len(runs):
		note("bisection", "the difference does not show every time")
	case guilty == 0:
		note("bisection", "it differs even without every pass that can be left out, so the cause is one that must run, such as instruction selection or register allocation")
	default:
		run := runs[guilty-1]
		good, bad = limited(p, tool, guilty-1), limited(p, tool, guilty)
		fault.Pass = run.Pass
		if b.defines(run.Symbol) {
			fault.Function = b.names.Function(run.Symbol)
		}
		if tool == opt {
			fault.Stage = cmp.Or(b.lastOptStage(bad, run.Symbol), fault.Stage)
		} else {
			fault.Stage = cmp.Or(b.lastMachineStage(bad, run.Symbol, run.Pass), fault.Stage)
		}
		note("bisection", fmt.Sprintf("it behaves as at -O0 with the first %d of %s's %d runs of a pass, and not with the next", guilty-1, tool, len(runs)))
	}
	note("caution", caveat)
	fault.Commands = slices.Concat(fault.Commands, b.runCommands(good, "good"), b.runCommands(bad, "bad"))
	return &finding{Fault: fault, unit: b.unit, symptom: symptom, want: b.want}
}

// blames reports whether the search would end at a run of one pass. That takes fewer builds than
// the search itself, as it tries only the counts on each side of those runs.
func (b bisection) blames(chosen plan, tool, pass string) bool {
	suspect, p := b.suspect(chosen)
	if suspect != tool {
		return false
	}
	if pass == tool {
		return b.differs(limited(p, tool, 0))
	}
	var counts []int
	for n, run := range b.runs(p, tool) {
		if run.Pass == pass {
			counts = append(counts, n+1)
		}
	}
	first := sort.Search(len(counts), func(n int) bool { return b.differs(limited(p, tool, counts[n])) })
	return first < len(counts) && !b.differs(limited(p, tool, counts[first]-1))
}
