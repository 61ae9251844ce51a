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
func lowerToSetjmp(r *Run, f *ir.Func) {
	var pads []*ir.Block
	buffers := map[*ir.Block]int{}
	for _, b := range f.Blocks {
		if pad := b.Pad(); pad != nil && pad.Op == ir.OpCatch {
			buffers[b], pads, pad.Op = len(pads), append(pads, b), ir.OpLanded
		}
		if last := b.Last(); last.Op == ir.OpThrow {
			last.Op = ir.OpLongjmp
		}
	}
	if len(pads) == 0 {
		return
	}
	r.routeTokens(f, pads)
	tree := ir.NewDomTree(f)
	filledIn := make([][]*ir.Block, f.NumBlocks)
	for _, pad := range pads {
		above := tree.Idom(pad).Num
		filledIn[above] = append(filledIn[above], pad)
		phisToSlots(pad)
	}
	rewrite(f, func(w *rewriter, instr *ir.Instr) {
		if instr.EndsBlock() || instr.Op == ir.OpUpsilon {
			for _, pad := range filledIn[w.original.Num] {
				next := w.newBlock("setjmp.ok")
				setjmp := w.Goto(ir.OpSetjmp, next, pad)
				setjmp.Index, setjmp.Pos = buffers[pad], pad.Pad().Pos
				w.start(next)
			}
			filledIn[w.original.Num] = nil
		}
		w.Block.Append(instr)
	})
	armHandlers(f, buffers)
}

// previousInvoke returns the block before b, if b is its normal successor and both have one handler.
func previousInvoke(b *ir.Block) *ir.Block {
	if len(b.Preds) == 1 && b.Pad() == nil && b.Preds[0].Last().Handler() == b.Last().Handler() {
		return b.Preds[0]
	}
	return nil
}

// phisToSlots writes each operand of a handler's phis before the instruction whose edge carries it,
// unless the one just before has left the same value there.
func phisToSlots(pad *ir.Block) {
	f, phis := pad.Func, slices.Clone(pad.Phis())
	for _, phi := range phis {
		slot, incoming := f.NewSlot(phi.Name, phi.Type), make(map[*ir.Block]*ir.Instr, len(phi.From))
		for n, pred := range phi.From {
			incoming[pred] = phi.Args[n]
		}
		for n, pred := range phi.From {
			if before := previousInvoke(pred); before == nil || !ir.SameValue(incoming[before], phi.Args[n]) {
				upsilon := f.NewInstr(ir.OpUpsilon, ir.Void, pred.Last().Pos, phi.Args[n])
				upsilon.Slot = slot
				pred.InsertBeforeEnd(upsilon)
			}
		}
		phi.Become(ir.OpPhiC)
		phi.Slot = slot
	}
	pad.Instrs[0] = pad.Instrs[len(phis)]
	copy(pad.Instrs[1:], phis)
}

// The armed buffer at a point is its number, or one of these.
const (
	armedByCaller = -1
	armedUnknown  = -2
	armedUnseen   = -3
)

// armHandlers makes sure that the right buffer is armed at each instruction that can throw, and the
// caller's at each return. It arms only where that is not so already.
func armHandlers(f *ir.Func, buffers map[*ir.Block]int) {
	needs := func(instr *ir.Instr, armed int) int {
		switch {
		case instr.Handler() != nil:
			return buffers[instr.Handler()]
		case instr.MayThrow() || instr.Op == ir.OpReturn || instr.Op == ir.OpSuspend:
			return armedByCaller
		}
		return armed
	}
	atStart := slices.Repeat([]int{armedUnseen}, f.NumBlocks)
	atStart[0] = armedByCaller
	var work queue[*ir.Block]
	work.push(f.Entry())
	work.drain(func(b *ir.Block) {
		armed := atStart[b.Num]
		for _, instr := range b.Instrs {
			armed = needs(instr, armed)
		}
		for _, succ := range b.Succs() {
			met := armed
			if old := atStart[succ.Num]; succ.Pad() != nil || old != armedUnseen && old != armed {
				met = armedUnknown
			}
			if met != atStart[succ.Num] {
				atStart[succ.Num] = met
				work.push(succ)
			}
		}
	})
	for _, b := range f.Blocks {
		builder, armed := ir.Builder{Block: b}, atStart[b.Num]
		for _, instr := range b.Take() {
			builder.Pos = instr.Pos
			if wanted := needs(instr, armed); wanted != armed && wanted == armedByCaller {
				builder.Emit(ir.OpDisarm)
			} else if wanted != armed {
				builder.Emit(ir.OpArm).Index = wanted
			}
			armed = needs(instr, armed)
			b.Append(instr)
		}
	}
}
