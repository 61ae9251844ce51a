package passes

import (
	"cmp"
	"slices"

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

// taskResults is what the class of a return depends on: what the function that is called before it gives.
type taskResults struct {
	flow       *closureFlow
	canReturn  map[*ir.Func]bool
	givesValue map[*ir.Func]bool // it can return something other than undefined
}

// findTaskResults is optimistic. It starts from "no task ever returns", and learns otherwise from each
// return that can be reached. So tasks that only call each other are seen never to return.
func findTaskResults(tasks []*ir.Func, flow *closureFlow) *taskResults {
	t := &taskResults{flow: flow, canReturn: map[*ir.Func]bool{}, givesValue: map[*ir.Func]bool{}}
	for changed := true; changed; {
		changed = false
		for _, f := range tasks {
			for _, ret := range t.reachableReturns(f) {
				if !t.canReturn[f] {
					t.canReturn[f] = true
					changed = true
				}
				if !t.givesValue[f] && !t.isAlwaysVoid(ret.Args[0]) {
					t.givesValue[f] = true
					changed = true
				}
			}
		}
	}
	return t
}

// reachableReturns returns those that control can get to, given the tasks known so far to return.
func (t *taskResults) reachableReturns(f *ir.Func) (returns []*ir.Instr) {
	for _, b := range reachable(f.Entry(), t.edgesTaken) {
		if b.Last().Op == ir.OpReturn && !slices.ContainsFunc(b.Instrs, t.neverReturns) {
			returns = append(returns, b.Last())
		}
	}
	return returns
}

// edgesTaken returns a block's successors. After a call that never returns, only its handler is one.
func (t *taskResults) edgesTaken(b *ir.Block) []*ir.Block {
	n := slices.IndexFunc(b.Instrs, t.neverReturns)
	if n < 0 {
		return b.Succs()
	}
	if handler := b.Instrs[n].Handler(); handler != nil {
		return []*ir.Block{handler}
	}
	return nil
}

func (t *taskResults) neverReturns(call *ir.Instr) bool {
	return call.Has(ir.Suspends) && !isPause(call) && !t.canReturn[t.flow.callee(call)]
}

// isVoid reports whether a value is undefined, or the result of a suspending call that gives that.
func (t *taskResults) isVoid(value *ir.Instr) bool {
	if value.IsValue(abi.Undefined) || isPause(value) {
		return true
	}
	callee := t.flow.callee(value)
	return value.Has(ir.Suspends) && callee != nil && !t.givesValue[callee]
}

// isAlwaysVoid is isVoid, but it looks through one phi. To go no deeper needs no care for cycles.
func (t *taskResults) isAlwaysVoid(value *ir.Instr) bool {
	if value.Op != ir.OpPhi {
		return t.isVoid(value)
	}
	return !slices.ContainsFunc(value.Args, func(arg *ir.Instr) bool { return !t.isVoid(arg) })
}

func (t *taskResults) classifyReturns(f *ir.Func) {
	for _, b := range f.Blocks {
		t.cutAfterEndlessCall(b)
		exposeTailCall(b)
	}
	f.Prune()
	removeTrivialPhis(f)
	for _, b := range f.Blocks {
		if ret := b.Last(); ret.Op == ir.OpReturn {
			ret.Text = t.classOf(tailCall(b), ret.Args[0])
		}
	}
}

// tailCall returns the suspending call that comes right before a block's return, or nil. A call
// with a handler ends its block, so one under a pending cleanup is never in tail position.
func tailCall(b *ir.Block) *ir.Instr {
	n := len(b.Instrs)
	if n > 1 && b.Last().Op == ir.OpReturn && b.Instrs[n-2].Has(ir.Suspends) {
		return b.Instrs[n-2]
	}
	return nil
}

// classOf returns the class of a return of the value, after the given tail call or after none.
func (t *taskResults) classOf(call, value *ir.Instr) string {
	isUndefined := value.IsValue(abi.Undefined)
	switch {
	case call == nil && isUndefined:
		return returnVoid
	case call == nil:
		return returnNormal
	case t.neverReturns(call):
		return returnDeadTail
	case t.isVoid(call) && (isUndefined || value == call):
		return returnVoidTail
	case value == call:
		return returnTail
	case isUndefined:
		return returnDroppedTail
	case t.isVoid(call):
		return returnEarlierVoid
	}
	return returnEarlierResult
}

// cutAfterEndlessCall ends a block at a call that never returns, which makes that a tail call. A call
// with a handler stays as it is, since our frame must be there to catch what it throws.
func (t *taskResults) cutAfterEndlessCall(b *ir.Block) {
	n := slices.IndexFunc(b.Instrs, t.neverReturns)
	if n < 0 || b.Instrs[n].Handler() != nil {
		return
	}
	call := b.Instrs[n]
	b.Instrs = b.Instrs[:n+1]
	ir.BuilderAt(b, call).Emit(ir.OpReturn, call)
}

// exposeTailCall puts a return right after a block's last suspending call, if nothing that matters
// lies between the call and a return.
//
//	%r = call.direct @step suspends            %b = box %n
//	%b = box %n                          =>    %r = call.direct @step suspends
//	jump -> end   ; end: return %b             return %b
func exposeTailCall(b *ir.Block) {
	at := len(b.Instrs) - 2
	for at >= 0 && b.Instrs[at].Op.Is(ir.Pure) {
		at--
	}
	if at < 0 || !b.Instrs[at].Has(ir.Suspends) {
		return
	}
	// What is pure can as well come before the call, unless it needs the call's result.
	call, pure := b.Instrs[at], slices.Clone(b.Instrs[at+1:len(b.Instrs)-1])
	usesResult := func(instr *ir.Instr) bool { return slices.Contains(instr.Args, call) }
	ret, value := returnAfter(b)
	if ret == nil || slices.ContainsFunc(pure, usesResult) {
		return
	}

	b.Instrs = append(b.Instrs[:at], pure...)
	builder := ir.Builder{Block: b, Pos: ret.Pos, Point: withoutBindings(ret.Point)}
	if value.Type != ir.Value {
		value = builder.Fold(ir.OpBox, ir.Value, value)
	}
	b.Append(call)
	copied := builder.Emit(ir.OpReturn, value)
	copied.ID = ret.ID // so that the page links the two
}

// maxJumpsToReturn bounds returnAfter, which would otherwise follow an empty loop for ever.
const maxJumpsToReturn = 8

// returnAfter returns the return that a block's end leads to by jumps alone, and what it would
// return, perhaps still unboxed. If there is no such return, both are nil.
func returnAfter(b *ir.Block) (ret, value *ir.Instr) {
	onThisPath := map[*ir.Instr]*ir.Instr{} // what each phi and box on the way stands for
	resolve := func(value *ir.Instr) *ir.Instr { return cmp.Or(onThisPath[value], value) }
	for range maxJumpsToReturn {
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
				onThisPath[instr] = resolve(instr.Incoming(b))
			case ir.OpBox:
				onThisPath[instr] = resolve(instr.Args[0])
			default:
				return nil, nil
			}
		}
		b = next
	}
	return nil, nil
}

// withoutBindings returns a point for an instruction that has been taken off the paths that its
// bindings are about.
func withoutBindings(point *ir.Point) *ir.Point {
	if point == nil {
		return nil
	}
	unbound := *point
	unbound.Bindings = nil
	return &unbound
}
