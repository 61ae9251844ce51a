package passes

import (
	"cmp"
	"math"
	"slices"

	"unwind/compiler/ir"
)

// Inline puts a copy of a small function's body in the place of a direct call of it. That saves the call,
// and lets the passes that follow see both sides of it.
//
// It also brings a throw and its handler into one function, and then nothing needs to be unwound:
//
//	call.direct @check, %n -> ok unwind catch          branch %bad -> fail, ok
//	catch: %e = catch                           =>     fail:   jump -> caught
//	                                                   caught: %e = phi [%error, fail], ...
//
// What can still throw in the copy gets the call's handler. Each of its positions remembers the call,
// so a stack trace lists the function as if it had been called.
func Inline(r *Run) {
	if r.Module.Runtime || r.Module.UsesTasks() {
		return
	}
	in := &inliner{Run: r, g: guessValues(r.Module), state: map[*ir.Func]visitState{}, sizes: map[*ir.Func]int{}, room: maxGrowthOfModule}
	in.keepsFrames = looksAtFrames(r.Module)
	in.chooseCalls()
	for _, f := range r.Module.Funcs {
		in.visit(f)
	}
}

// These are sizes as sizeOf counts them.
const (
	maxInlined        = 24
	maxInlinedInLoop  = 40
	maxSizeOfCaller   = 400
	maxGrowthOfModule = 900
)

type visitState int

const (
	unvisited visitState = iota
	visiting             // its callees are being visited, so a call of it is a recursion
	visited
)

type inliner struct {
	*Run
	g     *guesses
	worth map[*ir.Instr]bool // the hot calls, and whether each is among those that gain most for their size
	state map[*ir.Func]visitState
	sizes map[*ir.Func]int
	room  int

	keepsFrames bool
}

// looksAtFrames reports whether a script may read the `caller` or the `arguments` of a sloppy function.
// Those are found on the stack, where an inlined call leaves nothing.
func looksAtFrames(m *ir.Module) bool {
	if !slices.ContainsFunc(m.Funcs, func(f *ir.Func) bool { return f.Is(ir.Sloppy) }) {
		return false
	}
	namesFrame := func(arg *ir.Instr) bool {
		return arg.Op == ir.OpString && (arg.Text == "caller" || arg.Text == "arguments")
	}
	for _, f := range m.Funcs {
		for instr := range f.AllInstrs() {
			if slices.ContainsFunc(instr.Args, namesFrame) {
				return true
			}
		}
	}
	return false
}

// chooseCalls shares out the room. It leaves a third for the callees' own growth.
func (in *inliner) chooseCalls() {
	var calls []*ir.Instr
	gain := map[*ir.Instr]float64{}
	for _, f := range in.Module.Funcs {
		in.sizes[f] = sizeOf(f)
	}
	for _, f := range in.g.hotFuncs() {
		hot, loops := in.g.hotBlocks(f), ir.FindLoops(f)
		for instr := range f.AllInstrs() {
			if instr.Op == ir.OpCallDirect && hot[instr.Block] && !f.Is(ir.Forwards) {
				calls = append(calls, instr)
				gain[instr] = in.g.heat[f] * math.Pow(turnsOfALoop, float64(loops.Depth(instr.Block))) / float64(in.sizes[instr.Func])
			}
		}
	}
	slices.SortStableFunc(calls, func(a, b *ir.Instr) int { return cmp.Compare(gain[b], gain[a]) })
	in.worth = map[*ir.Instr]bool{}
	room := maxGrowthOfModule * 2 / 3
	for _, call := range calls {
		in.worth[call] = in.sizes[call.Func] <= room
		if in.worth[call] && in.sizes[call.Func] <= maxInlinedInLoop {
			room -= in.sizes[call.Func]
		}
	}
}

// visit deals with a function's callees first, so that what is copied has had its own calls inlined.
func (in *inliner) visit(f *ir.Func) {
	if in.state[f] != unvisited {
		return
	}
	in.state[f] = visiting
	hasHotCalls := false
	for instr := range f.AllInstrs() {
		if instr.Op == ir.OpCallDirect {
			in.visit(instr.Func)
			_, isHot := in.worth[instr]
			hasHotCalls = hasHotCalls || isHot
		}
	}
	if hasHotCalls {
		in.eachOf([]*ir.Func{f}, in.inlineCalls)
	}
	in.state[f] = visited
}

// sizeOf counts a function's JavaScript operations. Each stands for a quick way and a slow one, beside
// which a machine instruction is small.
func sizeOf(f *ir.Func) int {
	const instrsPerOperation = 16
	operations, others := 1, 0
	for instr := range f.AllInstrs() {
		if instr.Op.Is(ir.Throws) && instr.Op != ir.OpToNumber {
			operations++
		} else if !instr.Op.Is(ir.Terminator) && instr.Op != ir.OpPhi {
			others++
		}
	}
	return operations + others/instrsPerOperation
}

func (in *inliner) inlineCalls(f *ir.Func) {
	loops := ir.FindLoops(f)
	var throws []*ir.Instr
	changed := false
	rewrite(f, func(w *rewriter, instr *ir.Instr) {
		if _, isHot := in.worth[instr]; !isHot {
			w.Block.Append(instr)
			return
		}
		name := sourceName(instr.Func)
		if obstacle := in.obstacle(f, instr, loops.Depth(w.original) > 0); obstacle != "" {
			in.missed(instr, "%s is not inlined: %s.", name, obstacle)
			w.Block.Append(instr)
			return
		}
		in.did(instr, "%s is inlined.", name)
		in.sizes[f] += in.sizes[instr.Func]
		in.room -= in.sizes[instr.Func]
		throws = append(throws, copyBody(w, instr)...)
		changed = true
	})
	if changed {
		in.turnThrowsIntoJumps(f, throws)
		tidy(f)
		in.sizes[f] = sizeOf(f)
	}
}

func (in *inliner) obstacle(caller *ir.Func, call *ir.Instr, inLoop bool) string {
	callee, most := call.Func, maxInlined
	if inLoop {
		most = maxInlinedInLoop
	}
	switch {
	case in.state[callee] != visited || callsItself(callee):
		return "it is recursive"
	case callee.Is(ir.Async | ir.Generator):
		return "it is a coroutine"
	case in.keepsFrames:
		return "the script may ask for a function's caller or arguments"
	case hasTokens(callee):
		return "it preserves a value"
	case in.sizes[callee] > most:
		return "it is too large"
	case !in.worth[call] || in.sizes[caller]+in.sizes[callee] > maxSizeOfCaller || in.sizes[callee] > in.room:
		return "the code has grown enough"
	}
	return ""
}

func callsItself(f *ir.Func) bool {
	for instr := range f.AllInstrs() {
		if instr.Op == ir.OpCallDirect && instr.Func == f {
			return true
		}
	}
	return false
}

func hasTokens(f *ir.Func) bool {
	for instr := range f.AllInstrs() {
		if instr.Type == ir.Token {
			return true
		}
	}
	return false
}

// turnThrowsIntoJumps splits each handler that a copied throw leads to, so that the throw can join it after
// its `catch`. A handler that passes its exception on is left alone, as that keeps the line of the throw.
func (in *inliner) turnThrowsIntoJumps(f *ir.Func, throws []*ir.Instr) {
	rethrown := map[*ir.Instr]bool{}
	for instr := range f.AllInstrs() {
		for _, arg := range instr.Args {
			if instr.Op == ir.OpPhi || instr.Has(ir.Rethrow) {
				rethrown[arg] = true
			}
		}
	}
	// What follows a callee that always throws is gone, and that may be another copy.
	throws = slices.DeleteFunc(throws, func(throw *ir.Instr) bool { return !slices.Contains(f.Blocks, throw.Block) })
	joins := map[*ir.Block]*ir.Block{}
	for _, throw := range throws {
		handler := throw.Handler()
		if handler == nil || joins[handler] == nil && rethrown[handler.Pad()] {
			continue
		}
		if joins[handler] == nil {
			joins[handler] = splitAfterPad(f, handler)
		}
		if throw.Has(ir.Rethrow) {
			in.did(throw, "The throw that passes the exception on from here is a jump to its handler.")
		} else {
			in.did(throw, "This throw is a jump to its handler.")
		}
		for _, phi := range joins[handler].Phis() {
			if inHandler := phi.Args[0]; inHandler.Op == ir.OpPhi {
				addIncoming(phi, throw.Block, inHandler.Incoming(throw.Block))
			} else {
				addIncoming(phi, throw.Block, throw.Args[0])
			}
		}
		becomeJump(throw, joins[handler])
	}
	f.Prune()
}

// splitAfterPad moves all of a handler to a new block, in which its `catch` has become a phi too. The
// handler is left with copies of its phis and its `catch`, which it hands on.
func splitAfterPad(f *ir.Func, handler *ir.Block) *ir.Block {
	join, opening := f.NewBlock("caught"), afterPad(handler)
	join.Append(handler.Take()...)
	for _, instr := range join.Instrs[:opening] {
		copied := copyInstr(f, instr, map[*ir.Instr]*ir.Instr{})
		copied.From = instr.From
		handler.Append(copied)
		instr.Become(ir.OpPhi)
		addIncoming(instr, handler, copied)
	}
	(&ir.Builder{Block: handler}).Goto(ir.OpJump, join)
	renamePred(join.Succs(), handler, join)
	f.Blocks = slices.Insert(f.Blocks, slices.Index(f.Blocks, handler)+1, join)
	return join
}

// renamePred tells the phis of some blocks that an edge now starts elsewhere.
func renamePred(succs []*ir.Block, old, now *ir.Block) {
	for _, succ := range succs {
		for _, phi := range succ.Phis() {
			if n := slices.Index(phi.From, old); n >= 0 {
				phi.From[n] = now
			}
		}
		if n := slices.Index(succ.Preds, old); n >= 0 {
			succ.Preds[n] = now
		}
	}
}
