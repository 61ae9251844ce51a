package passes

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"unwind/compiler/abi"
	"unwind/compiler/ir"
)

// The classes of a return in a function that suspends, after TinyGo's lowering of goroutines. The
// call in a tail class needs no frame: when it is resumed, its result goes straight to our caller.
const (
	returnVoid          = "void"
	returnNormal        = "normal"
	returnTail          = "tail call"
	returnVoidTail      = "void tail call"
	returnDroppedTail   = "tail call, result dropped"
	returnDeadTail      = "tail call that never returns"
	returnEarlierVoid   = "earlier value after a void call"
	returnEarlierResult = "earlier value after a call with a result"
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
	if !slices.ContainsFunc(r.Module.Funcs, func(f *ir.Func) bool { return firstSuspension(f) != nil }) {
		return
	}
	s := &suspender{run: r, flow: newClosureFlow(r.Module), void: map[*ir.Func]bool{}, returns: map[*ir.Func]bool{}}
	if s.findTasks(); len(r.Notes) > 0 {
		return
	}
	s.findResults()
	for _, r.Func = range s.tasks {
		s.classify(r.Func)
	}
}

func isPause(instr *ir.Instr) bool { return instr.Op == ir.OpPause || instr.Op == ir.OpSleep }

func firstSuspension(f *ir.Func) *ir.Instr {
	for instr := range f.AllInstrs() {
		if isPause(instr) {
			return instr
		}
	}
	return nil
}

type suspender struct {
	run           *Run
	flow          *closureFlow
	tasks         []*ir.Func
	void, returns map[*ir.Func]bool
}

// longestChain is how many calls of a chain are kept: the first ones, and the last.
const longestChain = 16

func title(f *ir.Func) string {
	if f.Name == ir.MainName {
		return "the top level"
	}
	return f.Name
}

// findTasks walks up the call graph breadth first, so each chain is a shortest one.
func (s *suspender) findTasks() {
	calls := map[*ir.Func][]*ir.Instr{}
	add := func(call *ir.Instr, callee string, chain []string) {
		f := call.Block.Func
		if call.Flags |= ir.Suspends; f.Is(ir.Task) {
			return
		}
		f.Chain = append([]string{fmt.Sprintf("%s calls %s on line %d", title(f), callee, call.Pos.Line)}, chain...)
		if len(f.Chain) > longestChain {
			f.Chain = slices.Replace(f.Chain, longestChain-2, longestChain, "and so on")
		}
		f.Attrs, s.tasks = f.Attrs|ir.Task, append(s.tasks, f)
		s.checkUse(f, call)
	}
	for _, f := range s.run.Module.Funcs {
		for instr := range f.AllInstrs() {
			if callee := s.flow.callee(instr); callee != nil {
				calls[callee] = append(calls[callee], instr)
			} else if isPause(instr) {
				add(instr, strings.TrimPrefix(instr.Op.String(), "task."), nil)
			}
		}
	}
	for n := 0; n < len(s.tasks); n++ {
		for _, call := range calls[s.tasks[n]] {
			if callee := s.tasks[n]; !callee.Is(ir.Async | ir.Generator) {
				add(call, title(callee), callee.Chain)
			}
		}
	}
}

func (s *suspender) checkUse(f *ir.Func, call *ir.Instr) {
	chain := strings.Join(f.Chain, ", ")
	if f.Is(ir.Async | ir.Generator) {
		s.run.refuse(call.Pos, "Suspending a task inside an async function or a generator is not supported. Start the task with go(). Here %s.", chain)
	} else if use := s.flow.escapes[f]; use != nil {
		s.run.refuse(cmp.Or(use.Pos, f.Pos), "%s suspends, so it can only be called by name or given to go(), and not used as a value. It suspends because %s.", title(f), chain)
	}
}

// callersFirst returns the functions that suspend, those farthest from pause and sleep first.
func callersFirst(m *ir.Module) []*ir.Func {
	tasks := slices.DeleteFunc(slices.Clone(m.Funcs), func(f *ir.Func) bool { return !f.Is(ir.Task) })
	slices.SortStableFunc(tasks, func(a, b *ir.Func) int { return len(b.Chain) - len(a.Chain) })
	return tasks
}

// findResults learns which tasks only ever give undefined, and which can return at all.
func (s *suspender) findResults() {
	for _, f := range s.tasks {
		s.void[f] = true
	}
	for changed := true; changed; {
		changed = false
		for _, f := range s.tasks {
			void, returns := true, false
			s.walkLive(f, func(b *ir.Block) {
				if last := b.Last(); last.Op == ir.OpReturn {
					void, returns = void && s.isVoid(last.Args[0], true), true
				}
			})
			changed = changed || s.void[f] && !void || !s.returns[f] && returns
			s.void[f], s.returns[f] = s.void[f] && void, s.returns[f] || returns
		}
	}
}

// walkLive visits the blocks whose end can be reached, given the tasks known so far to return.
func (s *suspender) walkLive(f *ir.Func, visit func(*ir.Block)) {
	seen := map[*ir.Block]bool{}
	for work := []*ir.Block{f.Entry()}; len(work) > 0; work = work[1:] {
		b, succs := work[0], work[0].Succs()
		if n := slices.IndexFunc(b.Instrs, s.neverReturns); n < 0 {
			visit(b)
		} else {
			succs = b.Instrs[n].Targets[min(len(b.Instrs[n].Targets), 1):]
		}
		for _, succ := range succs {
			if !seen[succ] {
				seen[succ], work = true, append(work, succ)
			}
		}
	}
}

func (s *suspender) neverReturns(call *ir.Instr) bool {
	return call.Has(ir.Suspends) && !isPause(call) && !s.returns[s.flow.callee(call)]
}

func (s *suspender) isVoid(value *ir.Instr, throughPhi bool) bool {
	if value.Op == ir.OpPhi && throughPhi {
		return !slices.ContainsFunc(value.Args, func(arg *ir.Instr) bool { return !s.isVoid(arg, false) })
	}
	return value.IsValue(abi.Undefined) || isPause(value) || value.Has(ir.Suspends) && s.void[s.flow.callee(value)]
}

func (s *suspender) classify(f *ir.Func) {
	for _, b := range f.Blocks {
		s.exposeTailCall(b)
	}
	f.Prune()
	removeTrivialPhis(f)
	for _, b := range f.Blocks {
		if ret := b.Last(); ret.Op == ir.OpReturn {
			ret.Text = s.classOf(tailCall(b), ret.Args[0])
		}
	}
}

// tailCall returns the suspending call that comes right before a block's return, or nil. A call
// with a handler ends its block, so one under a pending cleanup is never in tail position.
func tailCall(b *ir.Block) *ir.Instr {
	if n := len(b.Instrs); n > 1 && b.Last().Op == ir.OpReturn && b.Instrs[n-2].Has(ir.Suspends) {
		return b.Instrs[n-2]
	}
	return nil
}

func (s *suspender) classOf(call, value *ir.Instr) string {
	switch undefined := value.IsValue(abi.Undefined); {
	case call == nil && undefined:
		return returnVoid
	case call == nil:
		return returnNormal
	case s.neverReturns(call):
		return returnDeadTail
	case s.isVoid(call, false) && (undefined || value == call):
		return returnVoidTail
	case value == call:
		return returnTail
	case undefined:
		return returnDroppedTail
	case s.isVoid(call, false):
		return returnEarlierVoid
	}
	return returnEarlierResult
}

// exposeTailCall puts a return right after a block's last suspending call, if nothing that matters
// lies between the call and a return.
func (s *suspender) exposeTailCall(b *ir.Block) {
	if n := slices.IndexFunc(b.Instrs, s.neverReturns); n >= 0 && len(b.Instrs[n].Targets) == 0 {
		call := b.Instrs[n]
		b.Instrs = b.Instrs[:n+1]
		(&ir.Builder{Block: b, Pos: call.Pos}).Emit(ir.OpReturn, call)
		return
	}
	n := len(b.Instrs) - 2
	for n >= 0 && b.Instrs[n].Op.Is(ir.Pure) {
		n--
	}
	if n < 0 || !b.Instrs[n].Has(ir.Suspends) {
		return
	}
	call, between := b.Instrs[n], slices.Clone(b.Instrs[n+1:len(b.Instrs)-1])
	ret, value := returnAfter(b)
	if ret == nil || slices.ContainsFunc(between, func(pure *ir.Instr) bool { return slices.Contains(pure.Args, call) }) {
		return
	}
	b.Instrs = append(b.Instrs[:n], between...)
	builder := ir.Builder{Block: b, Pos: ret.Pos}
	if value.Type != ir.Value {
		value = builder.Fold(ir.OpBox, ir.Value, value)
	}
	b.Append(call)
	builder.Emit(ir.OpReturn, value).ID = ret.ID
}

// returnAfter returns the return that a block's end leads to by jumps alone, and what it would
// return, perhaps still unboxed.
func returnAfter(b *ir.Block) (ret, value *ir.Instr) {
	const farthest = 8
	known := map[*ir.Instr]*ir.Instr{}
	resolve := func(value *ir.Instr) *ir.Instr { return cmp.Or(known[value], value) }
	for range farthest {
		last := b.Last()
		if last.Op == ir.OpReturn {
			return last, resolve(last.Args[0])
		}
		if last.Op != ir.OpJump {
			break
		}
		next := last.Targets[0]
		for _, instr := range next.Instrs[:len(next.Instrs)-1] {
			switch instr.Op {
			case ir.OpPhi:
				known[instr] = resolve(instr.Incoming(b))
			case ir.OpBox:
				known[instr] = resolve(instr.Args[0])
			default:
				return nil, nil
			}
		}
		b = next
	}
	return nil, nil
}
