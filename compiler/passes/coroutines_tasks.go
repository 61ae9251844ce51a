package passes

import (
	"slices"

	"unwind/compiler/ir"
)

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
	isTailCall := map[*ir.Instr]bool{}
	callBefore := map[*ir.Instr]*ir.Instr{} // for a return, its tail call
	for _, b := range f.Blocks {
		if call := tailCall(b); call != nil {
			isTailCall[call] = true
			callBefore[b.Last()] = call
		}
	}
	needsFrame := false
	rewrite(f, func(w *rewriter, instr *ir.Instr) {
		switch {
		case callBefore[instr] != nil:
			lowerTailReturn(w, callBefore[instr], instr)
		case instr.Has(ir.Suspends) && !isTailCall[instr]:
			lowerWaitingCall(w, instr)
			needsFrame = true
		default:
			w.Block.Append(instr)
		}
	})
	if needsFrame {
		insertStart(f)
	}
}

// tasksCallersFirst returns the functions that suspend a task, those farthest from pause and sleep first.
func tasksCallersFirst(m *ir.Module) []*ir.Func {
	tasks := slices.DeleteFunc(slices.Clone(m.Funcs), func(f *ir.Func) bool { return !f.Is(ir.Task) })
	slices.SortStableFunc(tasks, func(a, b *ir.Func) int { return len(b.Chain) - len(a.Chain) })
	return tasks
}

// insertStart makes a function a coroutine. What reads the call, such as `this`, must stay in the
// ramp, as the resume function has no such call.
func insertStart(f *ir.Func) {
	at := 0
	for n, instr := range f.Entry().Instrs {
		if instr.Op.Is(ir.Entry) {
			at = n + 1
		}
	}
	f.Entry().Insert(at, f.NewInstr(ir.OpCoroStart, ir.Void, ir.Pos{}, ir.Undefined()))
}

// branchIfSuspended tests whether a call has given a hole, which no JavaScript value is.
func branchIfSuspended(w *rewriter, call *ir.Instr, yes, no *ir.Block) {
	suspended := w.Emit(ir.OpSame, call, ir.Hole()).Named("suspended")
	w.Branch(suspended, yes, no)
}

// lowerTailReturn lets the callee's result stand for ours. Where ours is another value, the runtime
// is told to deliver that in its place.
func lowerTailReturn(w *rewriter, call, ret *ir.Instr) {
	if ret.Args[0] == call || ret.Text == returnVoidTail {
		ret.Args[0] = call
		w.Block.Append(ret)
		return
	}
	suspended := w.newBlock("tail.suspended")
	done := w.newBlock("tail.done")
	branchIfSuspended(w, call, suspended, done)

	w.start(suspended)
	w.Emit(ir.OpTaskResult, ret.Args[0])
	w.Emit(ir.OpReturn, ir.Hole())

	w.start(done)
	w.Block.Append(ret)
}

// lowerWaitingCall emits a copy of a suspending call and the wait for it. The original, which has the
// uses, becomes the phi of the two ways in which the result can come: at once, or on resumption.
func lowerWaitingCall(w *rewriter, original *ir.Instr) {
	handler, targets := original.Handler(), original.Targets
	call := new(*original).Named(original.Name)
	call.Targets = nil
	w.Block.Append(call)
	w.unwindTo(handler)

	result := original
	result.Become(ir.OpPhi)
	done := w.newBlock("call.done")
	if !isPause(call) { // pause and sleep always suspend, so they need no test
		suspend := w.newBlock("suspend")
		branchIfSuspended(w, call, suspend, done)
		addIncoming(result, w.Block, call)
		w.start(suspend)
	}
	sent := awaitCallee(w, handler)
	addIncoming(result, w.Block, sent)
	w.Goto(ir.OpJump, done)

	w.start(done)
	done.Append(result)
	if len(targets) > 0 {
		w.Goto(ir.OpJump, targets[0])
	}
}

// awaitCallee suspends until the callee has finished, and returns its result. If the callee throws
// after it has suspended, its caller's frame is no longer on the stack. So the runtime resumes the
// caller with the exception, which is thrown again here.
func awaitCallee(w *rewriter, handler *ir.Block) *ir.Instr {
	returned := w.newBlock("await.next")
	threw := w.newBlock("await.throw")
	await := w.Emit(ir.OpAwait, ir.Hole())
	await.Targets = []*ir.Block{returned, threw}

	w.start(threw)
	exception := w.Emit(ir.OpResumed)
	throw := w.Rethrow(exception)
	if handler != nil {
		throw.Targets = []*ir.Block{handler}
	}

	w.start(returned)
	return await
}
