package passes

import "unwind/compiler/ir"

// Iterators takes apart the iteration of a for...of or a pattern over what is guessed to be an array.
// The record of the iteration never leaves the function, so its one changing field can be a variable:
// this is escape analysis for an object that the compiler knows inside out.
//
//	%it = iter.open %list          %it = iter.open.at %list            ; the array itself
//	loop:                     =>   loop: %i = phi [0, entry], [%i.1, loop]
//	%x = iter.next %it             %x = element.load %it, %i           ; behind guards
//
// The quick way cannot throw, so it has no edge to the handler that closes the iterator. A loop whose
// body cannot throw either is left with no handler but in its general version.
func Iterators(r *Run) {
	g := guessValues(r.Module)
	r.eachOf(g.hotFuncs(), func(f *ir.Func) {
		indexes := r.chooseIterations(g, f)
		if len(indexes) == 0 {
			return
		}
		rewrite(f, func(w *rewriter, instr *ir.Instr) {
			record := instr
			if instr.Op != ir.OpIterOpen && len(instr.Args) > 0 {
				record = instr.Args[0]
			}
			if index := indexes[record]; index != nil {
				iterateInPlace(w, instr, index)
			} else {
				w.Block.Append(instr)
			}
		})
		promoteSlots(f)
	})
}

// chooseIterations gives a slot for its index to each iteration that can be taken apart.
func (r *Run) chooseIterations(g *guesses, f *ir.Func) map[*ir.Instr]*ir.Slot {
	obstacles := map[*ir.Instr]string{}
	for instr := range f.AllInstrs() {
		for _, arg := range instr.Args {
			if arg.Op == ir.OpIterOpen && !stepsOrCloses(instr.Op) {
				obstacles[arg] = "it is used by `" + instr.Op.String() + "`"
			}
		}
		// On Wasm, those strategies have a way round a handler that only closes an iteration.
		if handler := instr.Handler(); handler != nil && isCall(instr) && r.Module.Options.EH != ir.EHCheck {
			for _, closing := range handler.Instrs {
				if closing.Op == ir.OpIterAbort {
					obstacles[closing.Args[0]] = "the loop calls a function, and " + r.Module.Options.EH + " needs the record to close it"
				}
			}
		}
	}
	hot, indexes := g.hotBlocks(f), map[*ir.Instr]*ir.Slot{}
	loops := ir.FindLoops(f)
	for instr := range f.AllInstrs() {
		if instr.Op == ir.OpIterNext && loops.Depth(instr.Block) > 0 && instr.Args[0].Op == ir.OpIterOpen {
			hot[instr.Args[0].Block] = true
		}
	}
	for instr := range f.AllInstrs() {
		switch {
		case instr.Op != ir.OpIterOpen || !hot[instr.Block]:
		case !g.of(instr.Args[0]).holds(anArray):
			r.missed(instr, "The iterator stays: what it goes over is not expected to be an array.")
		case obstacles[instr] != "":
			r.missed(instr, "The iterator stays: %s.", obstacles[instr])
		default:
			r.did(instr, "No iterator is made if this is a plain array.")
			indexes[instr] = f.NewSlot("index", ir.I32)
		}
	}
	return indexes
}

func isCall(instr *ir.Instr) bool {
	return instr.Op == ir.OpCall || instr.Op == ir.OpCallDirect || instr.Op == ir.OpNew
}

func stepsOrCloses(op ir.Op) bool {
	return op == ir.OpIterNext || op == ir.OpIterTake || op == ir.OpIterClose || op == ir.OpIterAbort
}

// finished is the index of an iteration that has ended or thrown, and so must not be closed.
var finished = ir.Int32(-1)

func iterateInPlace(w *rewriter, instr *ir.Instr, index *ir.Slot) {
	switch instr.Op {
	case ir.OpIterOpen:
		w.Store(index, ir.Int32(0))
		instr.Op = ir.OpIterOpenAt
		w.speculate(instr, func(a *attempt) {
			a.require(a.Emit(ir.OpIteratesPlainly, a.arg(0)))
			a.give(a.arg(0))
		})
	case ir.OpIterAbort:
		instr.Op, instr.Args = ir.OpIterAbortAt, append(instr.Args, w.Load(index))
		w.Block.Append(instr)
	case ir.OpIterClose:
		instr.Op, instr.Args = ir.OpIterCloseAt, append(instr.Args, w.Load(index))
		w.speculate(instr, func(a *attempt) {
			a.require(a.Emit(ir.OpClosesSilently, a.arg(0), a.arg(1)))
			a.give(nil)
		})
	default:
		stepInPlace(w, instr, index)
	}
}

// stepInPlace turns `iter.next`, which gives a hole at the end, or `iter.take`, which gives undefined.
func stepInPlace(w *rewriter, instr *ir.Instr, index *ir.Slot) {
	atEnd := ir.Hole()
	if instr.Op == ir.OpIterTake {
		atEnd = ir.Undefined()
	}
	iteration, at, targets := instr.Args[0], w.Load(index), instr.Targets
	a := &attempt{rewriter: w, result: instr, slow: w.newBlock("slow"), join: w.newBlock("join")}
	handler, ended := instr.Handler(), w.newBlock("ended")
	instr.Become(ir.OpPhi)
	advance := func(element *ir.Instr) {
		w.Store(index, w.Emit(ir.OpIAdd, at, ir.Int32(1)))
		a.give(element)
	}
	endUnless := func(condition *ir.Instr) {
		next := w.newBlock("more")
		w.Branch(condition, next, ended)
		w.start(next)
	}

	w.Store(index, finished)
	a.require(w.Emit(ir.OpIsObject, iteration))
	endUnless(w.Emit(ir.OpULt, at, w.Emit(ir.OpArrayLength, iteration)))
	a.require(w.Emit(ir.OpULt, at, w.Emit(ir.OpCapacity, iteration)))
	advance(a.requirePresent(w.Emit(ir.OpElementLoad, iteration, at)))

	w.start(a.slow)
	element := w.Emit(ir.OpIterNextAt, iteration, at)
	w.unwindTo(handler)
	endUnless(w.Emit(ir.OpNot, w.Emit(ir.OpSame, element, ir.Hole())))
	advance(element)

	w.start(ended)
	a.give(atEnd)
	w.start(a.join)
	w.Block.Append(instr)
	if len(targets) > 0 {
		w.Goto(ir.OpJump, targets[0])
	}
}
