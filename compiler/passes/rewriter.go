package passes

import (
	"slices"

	"unwind/compiler/ir"
)

// rewriter rebuilds a flat function an instruction at a time, for a pass that may split blocks.
//
// A phi names the block that each of its operands comes from. When that block is split, the edge
// leaves from one of the new parts, so the rewriter remembers where each part came from and mends
// the phis at the end.
type rewriter struct {
	ir.Builder
	f         *ir.Func
	original  *ir.Block               // the block that is being rebuilt
	splitFrom map[*ir.Block]*ir.Block // the original of each new block
	parts     [][]*ir.Block           // by original block: what it has become, in order
}

// rewrite calls visit for each instruction. Visit must append it, or whatever takes its place.
func rewrite(f *ir.Func, visit func(w *rewriter, instr *ir.Instr)) {
	f.Renumber()
	rewriteInOrder(f, f.Blocks, visit)
}

// rewriteInOrder visits the blocks of a numbered function in the given order. The listing keeps its own.
func rewriteInOrder(f *ir.Func, order []*ir.Block, visit func(w *rewriter, instr *ir.Instr)) {
	w := &rewriter{f: f, splitFrom: map[*ir.Block]*ir.Block{}, parts: make([][]*ir.Block, f.NumBlocks)}
	for _, b := range order {
		w.original = b
		w.start(b)
		for _, instr := range b.Take() {
			w.At(instr)
			visit(w, instr)
		}
	}
	f.Blocks = slices.Concat(w.parts...)
	f.Rewire(w.splitFrom)
}

// newBlock returns a block that start must place.
func (w *rewriter) newBlock(name string) *ir.Block {
	b := w.f.NewBlock(name)
	w.splitFrom[b] = w.original
	return b
}

// start places a block and goes on in it.
func (w *rewriter) start(b *ir.Block) {
	w.parts[w.original.Num] = append(w.parts[w.original.Num], b)
	w.Block = b
}

// unwindTo gives the instruction that was just appended an edge to a handler, if there is one. Such
// an instruction ends its block, so the rewriter goes on in a new one.
func (w *rewriter) unwindTo(handler *ir.Block) {
	if handler == nil {
		return
	}
	last := w.Block.Last()
	next := w.newBlock(okName(last))
	last.Targets = []*ir.Block{next, handler}
	w.start(next)
}

// skip leaves an instruction out. If it ended its block, a jump to its normal successor does so now.
func (w *rewriter) skip(instr *ir.Instr) {
	if len(instr.Targets) > 0 {
		w.Goto(ir.OpJump, instr.Targets[0])
	}
}

// okName names the block in which control goes on when an instruction has not thrown.
func okName(instr *ir.Instr) string {
	if instr.Op == ir.OpCallDirect {
		return "call.ok"
	}
	return instr.Op.String() + ".ok"
}

// dropUnwindEdge follows a block's last instruction, which no longer throws, with a plain jump.
func dropUnwindEdge(b *ir.Block) {
	last := b.Last()
	if len(last.Targets) == 0 {
		return
	}
	builder := ir.Builder{Block: b, Point: last.Targets[0].StartPoint()}
	builder.Goto(ir.OpJump, last.Targets[0])
	last.Targets = nil
}

// afterPad returns the index of the first instruction of a block after its phis and its pad op.
// Those must open the block, so this is the earliest place for anything new.
func afterPad(b *ir.Block) int {
	if b.Pad() != nil {
		return len(b.Phis()) + 1
	}
	return len(b.Phis())
}

// removeLast takes a block's last instruction out, and returns a builder for what takes its place.
func removeLast(b *ir.Block) *ir.Builder {
	last := b.Last()
	b.Instrs = b.Instrs[:len(b.Instrs)-1]
	return ir.BuilderAt(b, last)
}

// removeInstrs removes the instructions of a flat function that unwanted accepts.
func removeInstrs(f *ir.Func, unwanted func(*ir.Instr) bool) {
	for _, b := range f.Blocks {
		b.Instrs = slices.DeleteFunc(b.Instrs, unwanted)
	}
}

func lastArg(instr *ir.Instr) *ir.Instr { return instr.Args[len(instr.Args)-1] }

// addIncoming gives a phi an operand for the edge from pred.
func addIncoming(phi *ir.Instr, pred *ir.Block, value *ir.Instr) {
	phi.From = append(phi.From, pred)
	phi.Args = append(phi.Args, value)
}
