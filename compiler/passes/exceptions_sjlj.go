package passes

import (
	"slices"

	"unwind/compiler/ir"
)

// lowerToSetjmp gives each handler a jump buffer, filled where all paths to the handler pass.
//
//	try:  %n.1 = inc %n                    entry: setjmp #0 -> try, catch.pad
//	      call %f -> ok unwind pad         try:   %n.1 = inc %n
//	pad:  %n.2 = phi [%n.1, try] ...  =>          upsilon $n, %n.1
//	      %e = catch                              handler.arm #0
//	                                              call %f -> ok unwind pad
//	                                       pad:   %e = landed
//	                                              %n.2 = phic $n
//
// A longjmp puts the registers back as they were at the setjmp, so a phi cannot work. As in Julia,
// a variable that changes goes through a volatile slot. One that does not stays in SSA form.
func lowerToSetjmp(f *ir.Func) {
	var pads []*ir.Block
	buffers := map[*ir.Block]int{} // the number of each handler's jump buffer
	for _, b := range f.Blocks {
		if pad := b.Pad(); pad != nil && pad.Op == ir.OpCatch {
			pad.Op = ir.OpLanded
			buffers[b] = len(pads)
			pads = append(pads, b)
		}
		if last := b.Last(); last.Op == ir.OpThrow {
			last.Op = ir.OpLongjmp
		}
	}
	if len(pads) == 0 {
		return // the caller's buffer stays armed throughout
	}
	for _, pad := range pads {
		phisToSlots(pad)
	}
	insertSetjmps(f, pads, buffers)
	armHandlers(f, buffers)
}

// phisToSlots replaces each phi of a handler by a volatile slot: an upsilon writes the operand
// before the instruction whose edge would have carried it, and a phic reads it in the handler.
func phisToSlots(pad *ir.Block) {
	phis := slices.Clone(pad.Phis())
	for _, phi := range phis {
		slot := pad.Func.NewSlot(phi.Name, phi.Type)
		insertUpsilons(phi, slot)
		phi.Become(ir.OpPhiC)
		phi.Slot = slot
	}
	// Only phis may come before the op that opens a handler, so `landed` moves to the front.
	landed := pad.Instrs[len(phis)]
	pad.Instrs[0] = landed
	copy(pad.Instrs[1:], phis)
}

func insertUpsilons(phi *ir.Instr, slot *ir.Slot) {
	incoming := make(map[*ir.Block]*ir.Instr, len(phi.From))
	for n, pred := range phi.From {
		incoming[pred] = phi.Args[n]
	}
	for _, pred := range phi.From {
		// In a row of calls the variable seldom changes, and then the slot is right already.
		before := previousInvoke(pred)
		if before != nil && ir.SameValue(incoming[before], incoming[pred]) {
			continue
		}
		upsilon := slot.Func.NewInstr(ir.OpUpsilon, ir.Void, ir.Pos{}, incoming[pred]).At(pred.Last())
		upsilon.Slot = slot
		pred.InsertBeforeEnd(upsilon)
	}
}

// previousInvoke returns the block before b, if b is its normal successor and both have one handler.
func previousInvoke(b *ir.Block) *ir.Block {
	if len(b.Preds) == 1 && b.Pad() == nil && b.Preds[0].Last().Handler() == b.Last().Handler() {
		return b.Preds[0]
	}
	return nil
}

// insertSetjmps fills each handler's buffer at the end of its immediate dominator. Every path to the
// handler passes there, so the buffer is full before anything can throw to it. And every value that
// the handler uses without a phi has been defined by then, so the longjmp brings it back.
func insertSetjmps(f *ir.Func, pads []*ir.Block, buffers map[*ir.Block]int) {
	tree := ir.NewDomTree(f)
	unfilled := make([][]*ir.Block, f.NumBlocks) // by block: the handlers whose buffers it must fill
	for _, pad := range pads {
		above := tree.Idom(pad).Num
		unfilled[above] = append(unfilled[above], pad)
	}
	rewrite(f, func(w *rewriter, instr *ir.Instr) {
		// The upsilons stay right before the instruction that they were written for.
		if instr.EndsBlock() || instr.Op == ir.OpUpsilon {
			for _, pad := range unfilled[w.original.Num] {
				next := w.newBlock("setjmp.ok")
				setjmp := w.Goto(ir.OpSetjmp, next, pad)
				setjmp.Index = buffers[pad]
				setjmp.Pos = pad.Pad().Pos
				w.start(next)
			}
			unfilled[w.original.Num] = nil
		}
		w.Block.Append(instr)
	})
}

// The buffer that is armed at a point is given by its number, or is one of these.
const (
	armedByCaller = -1
	armedUnknown  = -2 // it depends on the path
	armedUnseen   = -3 // the analysis has found no path to the point yet
)

// armHandlers makes sure that the right buffer is armed at each instruction that can throw, and the
// caller's at each return. It arms only where that is not so already.
func armHandlers(f *ir.Func, buffers map[*ir.Block]int) {
	armedIn := findArmedBuffers(f, buffers)
	for _, b := range f.Blocks {
		builder := ir.Builder{Block: b}
		armed := armedIn[b.Num]
		for _, instr := range b.Take() {
			builder.At(instr)
			needed := bufferFor(instr, armed, buffers)
			if needed != armed {
				arm(&builder, needed)
				armed = needed
			}
			b.Append(instr)
		}
	}
}

func arm(b *ir.Builder, buffer int) {
	if buffer == armedByCaller {
		b.Emit(ir.OpDisarm)
	} else {
		b.Emit(ir.OpArm).Index = buffer
	}
}

// bufferFor returns the buffer that must be armed while an instruction runs. If any will do, that
// is the one that is armed before it.
func bufferFor(instr *ir.Instr, armed int, buffers map[*ir.Block]int) int {
	switch {
	case instr.Handler() != nil:
		return buffers[instr.Handler()]
	case instr.MayThrow():
		return armedByCaller
	case instr.Op == ir.OpReturn || instr.Op == ir.OpSuspend:
		return armedByCaller // our buffers go with our frame, so none may stay armed
	}
	return armed
}

// findArmedBuffers is a forward dataflow analysis. It returns the buffer that is armed at the start
// of each block. A block goes from unseen to one buffer to unknown and never back, so it ends.
func findArmedBuffers(f *ir.Func, buffers map[*ir.Block]int) []int {
	armedIn := slices.Repeat([]int{armedUnseen}, f.NumBlocks)
	armedIn[f.Entry().Num] = armedByCaller
	var work worklist[*ir.Block]
	work.push(f.Entry())
	work.drain(func(b *ir.Block) {
		armedOut := armedIn[b.Num]
		for _, instr := range b.Instrs {
			armedOut = bufferFor(instr, armedOut, buffers)
		}
		for _, succ := range b.Succs() {
			met := meetArmed(armedIn[succ.Num], armedOut)
			if succ.Pad() != nil {
				met = armedUnknown // the frames that a longjmp has left never disarmed theirs
			}
			if met != armedIn[succ.Num] {
				armedIn[succ.Num] = met
				work.push(succ)
			}
		}
	})
	return armedIn
}

// meetArmed returns what is known where one more path joins those seen so far.
func meetArmed(known, arriving int) int {
	if known == armedUnseen || known == arriving {
		return arriving
	}
	return armedUnknown
}
