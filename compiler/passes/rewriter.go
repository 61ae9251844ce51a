package passes

import (
	"slices"

	"unwind/compiler/ir"
)

// rewriter rebuilds a flat function an instruction at a time, for a pass that may split blocks.
// It keeps the phis right: a new block's edges carry what those of its original did.
type rewriter struct {
	ir.Builder
	f        *ir.Func
	original *ir.Block
	heirs    map[*ir.Block]*ir.Block
	parts    [][]*ir.Block // what each block has become
}

// rewrite calls visit for each instruction. Visit must append it, or whatever takes its place.
func rewrite(f *ir.Func, visit func(w *rewriter, instr *ir.Instr)) {
	f.Renumber()
	rewriteInOrder(f, f.Blocks, visit)
}

// rewriteInOrder visits the blocks of a numbered function in the given order. The listing keeps its own.
func rewriteInOrder(f *ir.Func, order []*ir.Block, visit func(w *rewriter, instr *ir.Instr)) {
	w := &rewriter{f: f, heirs: map[*ir.Block]*ir.Block{}, parts: make([][]*ir.Block, f.NumBlocks)}
	for _, w.original = range order {
		w.start(w.original)
		for _, instr := range w.original.Take() {
			w.Pos = instr.Pos
			visit(w, instr)
		}
	}
	f.Blocks = slices.Concat(w.parts...)
	f.Rewire(w.heirs)
}

// newBlock returns a block that start must place.
func (w *rewriter) newBlock(name string) *ir.Block {
	b := w.f.NewBlock(name)
	w.heirs[b] = w.original
	return b
}

// start places a block and goes on in it.
func (w *rewriter) start(b *ir.Block) {
	w.Block, w.parts[w.original.Num] = b, append(w.parts[w.original.Num], b)
}

// unwindTo gives the instruction that was just appended an edge to a handler, if there is one.
func (w *rewriter) unwindTo(handler *ir.Block) {
	if last := w.Block.Last(); handler != nil {
		next := w.newBlock(okName(last))
		last.Targets = []*ir.Block{next, handler}
		w.start(next)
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
	if last := b.Last(); len(last.Targets) > 0 {
		builder := ir.Builder{Block: b}
		builder.Goto(ir.OpJump, last.Targets[0])
		last.Targets = nil
	}
}

// afterPad returns the index of the first instruction of a block after its phis and its pad op.
func afterPad(b *ir.Block) int {
	if b.Pad() != nil {
		return len(b.Phis()) + 1
	}
	return len(b.Phis())
}

// skip leaves an instruction out, but not the way to what came after it.
func (w *rewriter) skip(instr *ir.Instr) {
	if len(instr.Targets) > 0 {
		w.Goto(ir.OpJump, instr.Targets[0])
	}
}
