package passes

import (
	"math/bits"
	"slices"

	"unwind/compiler/ir"
)

// valueSet has a bit for each value of a batch.
type valueSet = uint64

const batchSize = 64

func membersOf(set valueSet, batch []*ir.Instr) (members []*ir.Instr) {
	for ; set != 0; set &= set - 1 {
		members = append(members, batch[bits.TrailingZeros64(set)])
	}
	return members
}

// batchFlow solves dataflow problems for 64 values at a time. It needs a few words for each block,
// where ir.Liveness lists every value that is live there.
type batchFlow struct {
	order  []*ir.Block   // reverse postorder
	values []*ir.Instr   // those that are used outside the block that defines them
	users  [][]*ir.Block // by value. A phi's operand is used in the block that it comes from.

	defined, used, liveOut []valueSet // by block, for the last batch
}

func newBatchFlow(f *ir.Func) *batchFlow {
	flow := &batchFlow{
		order: f.ReversePostorder(), users: make([][]*ir.Block, f.NumInstrs),
		defined: make([]valueSet, f.NumBlocks), used: make([]valueSet, f.NumBlocks), liveOut: make([]valueSet, f.NumBlocks),
	}
	escapes := make([]*ir.Instr, f.NumInstrs)
	for instr := range f.AllInstrs() {
		for n, arg := range instr.Args {
			if arg.IsConstant() {
				continue
			}
			user := instr.Block
			if instr.Op == ir.OpPhi {
				user = instr.From[n]
			}
			flow.users[arg.Num] = append(flow.users[arg.Num], user)
			if user != flow.homeOf(arg) {
				escapes[arg.Num] = arg
			}
		}
	}
	flow.values = slices.DeleteFunc(escapes, func(value *ir.Instr) bool { return value == nil })
	return flow
}

// homeOf returns the first block in which a value exists.
func (flow *batchFlow) homeOf(value *ir.Instr) *ir.Block {
	switch {
	case value.Op == ir.OpParam:
		return flow.order[0]
	case len(value.Targets) > 0:
		return value.Targets[0]
	}
	return value.Block
}

func (flow *batchFlow) solveLiveness(batch []*ir.Instr) {
	clear(flow.defined)
	clear(flow.used)
	clear(flow.liveOut)
	for bit, value := range batch {
		flow.defined[flow.homeOf(value).Num] |= 1 << bit
		for _, user := range flow.users[value.Num] {
			flow.used[user.Num] |= 1 << bit
		}
	}
	for changed := true; changed; {
		changed = false
		for _, b := range slices.Backward(flow.order) {
			liveIn := (flow.used[b.Num] | flow.liveOut[b.Num]) &^ flow.defined[b.Num]
			for _, pred := range b.Preds {
				changed = changed || liveIn&^flow.liveOut[pred.Num] != 0
				flow.liveOut[pred.Num] |= liveIn
			}
		}
	}
}

// solveLingering returns, for the end of each block, the dead values that may still be in their fields.
// A last use clears its own value, and the end of a block for which clears is true clears all.
func (flow *batchFlow) solveLingering(clears func(*ir.Block) bool) []valueSet {
	held := make([]valueSet, len(flow.liveOut)) // by block: what its successors may find in the frame
	lingering := make([]valueSet, len(flow.liveOut))
	for changed := true; changed; {
		changed = false
		for _, b := range flow.order {
			arriving := flow.defined[b.Num]
			for _, pred := range b.Preds {
				arriving |= held[pred.Num]
			}
			lingering[b.Num] = arriving &^ flow.liveOut[b.Num] &^ flow.used[b.Num]
			leaving := flow.liveOut[b.Num]
			if !clears(b) {
				leaving |= lingering[b.Num]
			}
			changed = changed || leaving != held[b.Num]
			held[b.Num] = leaving
		}
	}
	return lingering
}
