package llvm

import (
	"slices"

	ll "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"unwind/compiler/abi"
	"unwind/compiler/ir"
)

// On Wasm a wrapper costs microseconds, and every call in a for...of has a handler, if only to close
// the iterator. Such a handler needs no wrapper. The call puts its iterations on a list instead, and
// takes them off when it returns. If it throws they stay, and the next wrapper that catches closes
// them before its own handler runs. Nothing else could have run in between, so the order is the same.

// closeAbandoned is the runtime's function that closes the iterations on the list, down to a given one.
const closeAbandoned = "closeAbandonedIterations"

// onlyCloses returns the iterations that the handler of a block's last call closes, innermost first, if
// that is all that happens before the exception leaves the function. Otherwise it returns nil.
func onlyCloses(caller *ir.Block) (iterations []*ir.Instr) {
	chain := rethrowingChain(caller.Last().Handler())
	// At -O2 both versions of a loop share a handler, so a phi says which iteration it closes.
	arriving := map[*ir.Instr]*ir.Instr{}
	from := caller
	for _, handler := range chain {
		for _, instr := range handler.Instrs[:len(handler.Instrs)-1] {
			switch {
			case instr.Op == ir.OpPhi:
				arriving[instr] = instr.Incoming(from)
			case instr.Op == ir.OpPhiC:
				arriving[instr] = lastUpsilon(from, instr.Slot)
			case instr.Op == ir.OpIterAbort:
				iteration := ir.Resolve(arriving, instr.Args[0])
				if slices.Contains(chain, iteration.Block) || iteration.IsConstant() {
					return nil
				}
				iterations = append(iterations, iteration)
			case !instr.Op.Is(ir.Pad) && !slices.Contains(withoutEffect, instr.Op):
				return nil
			}
		}
		from = handler
	}
	return iterations
}

// rethrowingChain returns a handler and those after it, if each passes its exception on to the next.
func rethrowingChain(handler *ir.Block) (chain []*ir.Block) {
	for ; handler != nil; handler = handler.Last().Handler() {
		last := handler.Last()
		passesOn := last.Op.Is(ir.Terminator) && last.Has(ir.Rethrow) && last.Args[0] == handler.Pad()
		if !passesOn || slices.Contains(chain, handler) {
			return nil
		}
		chain = append(chain, handler)
	}
	return chain
}

// lastUpsilon returns what a slot holds at the end of a block, or nil if that depends on the way there.
func lastUpsilon(b *ir.Block, slot *ir.Slot) *ir.Instr {
	for ; ; b = b.Preds[0] {
		for _, instr := range slices.Backward(b.Instrs) {
			if instr.Op == ir.OpUpsilon && instr.Slot == slot {
				return instr.Args[0]
			}
		}
		if len(b.Preds) != 1 {
			return nil
		}
	}
}

// withoutEffect are the instructions whose work is lost anyway once the function has been left.
var withoutEffect = []ir.Op{ir.OpUpsilon, ir.OpArm, ir.OpDisarm, ir.OpRootSet, ir.OpRootClear}

func (e *emitter) openIterations() value.Value { return e.fixed(abi.OpenIterations, types.I64) }

// callListingIterations emits a plain call, during which the iterations are on the list.
func (fe *funcEmitter) callListingIterations(callee value.Value, args []value.Value, iterations []*ir.Instr) value.Value {
	before := fe.named(fe.load(fe.openIterations(), anyArea), "outer.iteration")
	head, links := before, []value.Value{}
	for _, iteration := range slices.Backward(iterations) {
		link := fe.field(iteration, abi.IterationOuter, types.I64)
		fe.store(head, link, anyArea)
		head, links = fe.value(iteration), append(links, link)
	}
	fe.store(head, fe.openIterations(), anyArea)
	result := fe.b.NewCall(callee, args...)
	fe.store(before, fe.openIterations(), anyArea)
	for _, link := range links { // so that an iteration keeps no other alive
		fe.store(i64(0), link, anyArea)
	}
	return result
}

// closeAbandonedSince follows a wrapper's hop, and returns the block in which to go on. The list can
// differ from what it was before the hop only if an exception has been caught.
func (e *emitter) closeAbandonedSince(b *ll.Block, before value.Value) *ll.Block {
	wrapper := b.Parent
	abandoned, done := wrapper.NewBlock("abandoned"), wrapper.NewBlock("done")
	b.NewCondBr(b.NewICmp(enum.IPredNE, b.NewLoad(types.I64, e.openIterations()), before), abandoned, done)
	abandoned.NewCall(e.runtimeFunc(closeAbandoned, 1), wrapper.Params[0], before)
	abandoned.NewBr(done)
	return done
}
