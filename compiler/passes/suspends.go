package passes

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"unwind/compiler/ir"
)

// Suspends finds the plain functions that call pause or sleep, directly or not, and marks them,
// their suspending calls and the class of each of their returns.
//
//	func @worker() {                      func @worker() task via "worker calls step" via "step calls pause" {
//	  %x = call.direct @step        =>      %x = call.direct @step suspends
//	  return %x                             return %x ("tail call")
//
// Every caller of such a function must be ready for it to suspend, so all its callers must be known.
func Suspends(r *Run) {
	if !slices.ContainsFunc(r.Module.Funcs, callsPause) {
		return
	}
	flow := newClosureFlow(r.Module)
	finder := &taskFinder{run: r, flow: flow}
	finder.findTasks()
	if r.refused() {
		return
	}
	results := findTaskResults(finder.tasks, flow)
	r.eachOf(finder.tasks, results.classifyReturns)
}

func isPause(instr *ir.Instr) bool { return instr.Op == ir.OpPause || instr.Op == ir.OpSleep }

func callsPause(f *ir.Func) bool {
	for instr := range f.AllInstrs() {
		if isPause(instr) {
			return true
		}
	}
	return false
}

type taskFinder struct {
	run   *Run
	flow  *closureFlow
	tasks []*ir.Func // in the order in which they were found
}

// findTasks walks up the call graph from pause and sleep. It goes breadth first, so that the chain of
// calls that explains each task is a shortest one.
func (t *taskFinder) findTasks() {
	callsOf := map[*ir.Func][]*ir.Instr{}
	for _, f := range t.run.Module.Funcs {
		for instr := range f.AllInstrs() {
			if callee := t.flow.callee(instr); callee != nil {
				callsOf[callee] = append(callsOf[callee], instr)
			} else if isPause(instr) {
				t.markCall(instr, strings.TrimPrefix(instr.Op.String(), "task."), nil)
			}
		}
	}
	// The list of tasks is also the queue, so it grows while it is walked.
	for n := 0; n < len(t.tasks); n++ {
		callee := t.tasks[n]
		if callee.Is(ir.Async | ir.Generator) {
			continue // it has been refused, and its callers have done nothing wrong
		}
		for _, call := range callsOf[callee] {
			t.markCall(call, title(callee), callee.Chain)
		}
	}
}

// longestChain is how many calls of a chain are kept: the first ones, and the last.
const longestChain = 16

// markCall notes that a call suspends, and that the function which makes it does so too.
func (t *taskFinder) markCall(call *ir.Instr, callee string, calleeChain []string) {
	call.Flags |= ir.Suspends
	f := call.Block.Func
	if f.Is(ir.Task) {
		return
	}
	f.Attrs |= ir.Task
	t.tasks = append(t.tasks, f)

	link := fmt.Sprintf("%s calls %s on line %d", title(f), callee, call.Pos.Line)
	f.Chain = append([]string{link}, calleeChain...)
	if len(f.Chain) > longestChain {
		f.Chain = slices.Replace(f.Chain, longestChain-2, longestChain, "and so on")
	}
	t.checkCallersAreReady(f, call)
}

// checkCallersAreReady refuses a task that the runtime could call, as that would not expect it to suspend.
func (t *taskFinder) checkCallersAreReady(f *ir.Func, call *ir.Instr) {
	chain := strings.Join(f.Chain, ", ")
	if f.Is(ir.Async | ir.Generator) {
		t.run.refuse(call.Pos, "Suspending a task inside an async function or a generator is not supported. Start the task with go(). Here %s.", chain)
	} else if use := t.flow.escapes[f]; use != nil {
		t.run.refuse(cmp.Or(use.Pos, f.Pos), "%s suspends, so it can only be called by name or given to go(), and not used as a value. It suspends because %s.", title(f), chain)
	}
}

func title(f *ir.Func) string {
	if f.Name == ir.MainName {
		return "the top level"
	}
	return f.Name
}
