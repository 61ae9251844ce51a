package passes

import (
	"slices"
	"strings"

	"unwind/compiler/ir"
)

// sourceName returns a function's name without the suffix of a direct part.
func sourceName(f *ir.Func) string { return strings.TrimSuffix(f.Name, ".direct") }

// copyInstr returns a new instruction like the given one, and notes it among the copies. Those of its
// operands that have been copied already are replaced by their copies. It defines no variable.
func copyInstr(f *ir.Func, instr *ir.Instr, copies map[*ir.Instr]*ir.Instr) *ir.Instr {
	copied := f.NewInstr(instr.Op, instr.Type, instr.Pos, slices.Clone(instr.Args)...).Named(instr.Name)
	copied.Flags, copied.Point, copied.Index, copied.Text = instr.Flags, instr.Point, instr.Index, instr.Text
	copied.Slot, copied.Field, copied.Layout, copied.Func = instr.Slot, instr.Field, instr.Layout, instr.Func
	copied.Cases = slices.Clone(instr.Cases)
	replaceOperands(copied, copies)
	copies[instr] = copied
	return copied
}

func replaceOperands(instr *ir.Instr, copies map[*ir.Instr]*ir.Instr) {
	for n, arg := range instr.Args {
		if copied := copies[arg]; copied != nil {
			instr.Args[n] = copied
		}
	}
}

// bodyCopier copies one function into one of its callers.
type bodyCopier struct {
	*rewriter
	call    *ir.Instr
	handler *ir.Block
	point   *ir.Point

	values       map[*ir.Instr]*ir.Instr
	starts, ends map[*ir.Block]*ir.Block // a block is split wherever it gets an unwind edge
	inlinings    map[*ir.Inlining]*ir.Inlining
}

// copyBody appends the body of a call's callee, and goes on where its returns meet. The call becomes the
// phi of their values. It returns the copied throws that now have a handler.
func copyBody(w *rewriter, call *ir.Instr) (throws []*ir.Instr) {
	callee, targets := call.Func, call.Targets
	c := &bodyCopier{
		rewriter: w, call: call, handler: call.Handler(), point: borrowed(call.Point),
		values: map[*ir.Instr]*ir.Instr{}, starts: map[*ir.Block]*ir.Block{}, ends: map[*ir.Block]*ir.Block{},
		inlinings: map[*ir.Inlining]*ir.Inlining{nil: {Callee: callee.Name, Line: call.Pos.Line, Outer: call.Pos.Inlined}},
	}
	for n, param := range callee.Params {
		c.values[param] = call.Args[n]
	}
	for _, b := range callee.Blocks {
		c.starts[b] = w.newBlock(b.Name)
	}
	c.starts[callee.Entry()].Name = sourceName(callee)
	returned := w.newBlock("call.end")
	call.Become(ir.OpPhi)
	w.Goto(ir.OpJump, c.starts[callee.Entry()])

	var copies []*ir.Instr
	for _, b := range callee.Blocks {
		w.start(c.starts[b])
		for _, instr := range b.Instrs {
			copies = append(copies, c.copy(instr, returned))
		}
		c.ends[b] = w.Block
	}
	// An operand may be defined in a later block of the listing, so all are replaced at the end.
	for _, copied := range append(copies, call) {
		replaceOperands(copied, c.values)
		if copied.Op == ir.OpThrow && c.handler != nil && copied.Handler() == c.handler {
			throws = append(throws, copied)
		}
	}
	for _, copied := range copies {
		for n, from := range copied.From {
			copied.From[n] = c.ends[from]
		}
	}

	w.start(returned)
	w.At(call)
	if call.Type != ir.Void {
		w.Block.Append(call)
	}
	if len(targets) > 0 {
		w.Goto(ir.OpJump, targets[0])
	}
	return throws
}

// borrowed returns the point of a call as that of its callee's instructions. A stepper then shows the
// caller's variables there, and does not take the callee's lines for the caller's.
func borrowed(point *ir.Point) *ir.Point {
	if point == nil {
		return nil
	}
	copied := *point
	copied.Borrowed = true
	return &copied
}

func (c *bodyCopier) copy(instr *ir.Instr, returned *ir.Block) *ir.Instr {
	copied := copyInstr(c.f, instr, c.values)
	copied.Point, copied.From = c.point, slices.Clone(instr.From)
	if copied.Pos.Line == 0 {
		copied.Pos = instr.Block.Func.Pos
	}
	copied.Pos.Inlined = c.inlining(instr.Pos.Inlined)
	c.Block.Append(copied)
	for _, target := range instr.Targets {
		copied.Targets = append(copied.Targets, c.starts[target])
	}
	switch {
	case instr.Op == ir.OpReturn:
		if c.call.Type != ir.Void {
			addIncoming(c.call, c.Block, instr.Args[0])
		}
		becomeJump(copied, returned)
	case !instr.MayThrow() || instr.Handler() != nil || c.handler == nil:
	case instr.Op == ir.OpThrow:
		copied.Targets = []*ir.Block{c.handler}
	default:
		c.unwindTo(c.handler)
	}
	return copied
}

// inlining returns a chain of calls within the callee, with the call that is being replaced at its end.
func (c *bodyCopier) inlining(within *ir.Inlining) *ir.Inlining {
	if c.inlinings[within] == nil {
		c.inlinings[within] = &ir.Inlining{Callee: within.Callee, Line: within.Line, Outer: c.inlining(within.Outer)}
	}
	return c.inlinings[within]
}
