package passes

import "unwind/compiler/ir"

// lowerTaskCalls makes a task's suspensions explicit. A call that suspends gives a hole, and then
// the caller must suspend too, which from here on is the same as an await.
//
//	%x = call.direct @step suspends   =>   %x.1 = call.direct @step
//	                                       branch (%x.1 is a hole) -> suspend, call.done
//	                                     suspend:   %x.2 = await hole
//	                                     call.done: %x = phi %x.1, %x.2
//
// A tail call just returns the hole, so a function that has only those gets no frame.
func lowerTaskCalls(f *ir.Func) {
	partners := map[*ir.Instr]*ir.Instr{} // a tail call's return, and the other way round
	for _, b := range f.Blocks {
		if call := tailCall(b); call != nil {
			partners[call], partners[b.Last()] = b.Last(), call
		}
	}
	waits := false
	rewrite(f, func(w *rewriter, instr *ir.Instr) {
		switch {
		case instr.Op == ir.OpReturn && partners[instr] != nil:
			lowerTailReturn(w, partners[instr], instr)
		case instr.Has(ir.Suspends) && partners[instr] == nil:
			waits = true
			waitFor(w, instr)
		default:
			w.Block.Append(instr)
		}
	})
	if waits {
		entry, at := f.Entry(), 0
		for n, instr := range entry.Instrs {
			if instr.Op.Is(ir.Entry) {
				at = n + 1
			}
		}
		entry.Insert(at, f.NewInstr(ir.OpCoroStart, ir.Void, ir.Pos{}, ir.Undefined()))
	}
}

// lowerTailReturn lets the callee's result stand for ours. Where ours is another value, the runtime
// is told to deliver that in its place.
func lowerTailReturn(w *rewriter, call, ret *ir.Instr) {
	if ret.Args[0] == call || ret.Text == returnVoidTail {
		ret.Args[0] = call
		w.Block.Append(ret)
		return
	}
	suspended, done := w.newBlock("tail.suspended"), w.newBlock("tail.done")
	w.Branch(w.Emit(ir.OpSame, call, ir.Hole()).Named("suspended"), suspended, done)
	w.start(suspended)
	w.Emit(ir.OpTaskResult, ret.Args[0])
	w.Emit(ir.OpReturn, ir.Hole())
	w.start(done)
	w.Block.Append(ret)
}

// waitFor emits a copy of a suspending call and the wait for it. The original, which has the uses,
// becomes the phi of the two ways in which the result can come.
func waitFor(w *rewriter, original *ir.Instr) {
	call, handler := *original, original.Handler()
	call.Targets = nil
	w.Block.Append(call.Named(original.Name))
	w.unwindTo(handler)

	done := w.newBlock("call.done")
	var from []*ir.Block
	var results []*ir.Instr
	if !isPause(&call) { // which always suspends
		suspend := w.newBlock("suspend")
		w.Branch(w.Emit(ir.OpSame, &call, ir.Hole()).Named("suspended"), suspend, done)
		from, results = append(from, w.Block), append(results, &call)
		w.start(suspend)
	}
	resumed, failed := w.newBlock("await.next"), w.newBlock("await.throw")
	await := w.Emit(ir.OpAwait, ir.Hole())
	await.Targets = []*ir.Block{resumed, failed}
	w.start(failed)
	if throw := w.Rethrow(w.Emit(ir.OpResumed)); handler != nil {
		throw.Targets = []*ir.Block{handler}
	}
	w.start(resumed)
	w.Goto(ir.OpJump, done)

	w.start(done)
	targets := original.Targets
	original.Become(ir.OpPhi, append(results, await)...)
	original.From = append(from, resumed)
	if done.Append(original); len(targets) > 0 {
		w.Goto(ir.OpJump, targets[0])
	}
}
