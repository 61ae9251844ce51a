package passes

import (
	"math/bits"
	"slices"

	"unwind/compiler/ir"
)

// To list N live values at each of N safepoints takes N² steps. So in a function that would have such
// lists, each long-lived value is pinned: it has a word of its own, which is set where it is defined and
// cleared at its last use. One that dies on an edge, with no last use, is kept until the function returns.
const (
	maxLiveAtEnds = 200_000 // values that are live at the end of a block, added up over all blocks
	checkpointGap = 32      // a value counts as long-lived if it is live at one of every so many blocks
)

// pinnedRoots is the values that have a word of their own.
type pinnedRoots struct {
	values      []*ir.Instr
	index       map[*ir.Instr]int
	clearBefore map[*ir.Instr][]int // for an instruction, the pinned values whose last use it is
}

func (pinned *pinnedRoots) has(value *ir.Instr) bool {
	_, found := pinned.index[value]
	return found
}

func findPinnedRoots(f *ir.Func) *pinnedRoots {
	pinned := &pinnedRoots{}
	if f.NumBlocks*f.NumInstrs <= maxLiveAtEnds {
		return pinned
	}
	flow := newBatchFlow(f)
	pinned.values = longLivedValues(f, flow)
	pinned.index, pinned.clearBefore = map[*ir.Instr]int{}, map[*ir.Instr][]int{}
	for n, value := range pinned.values {
		pinned.index[value] = n
	}
	for batch := range slices.Chunk(pinned.values, batchSize) {
		flow.solveLiveness(batch)
		for _, b := range flow.order {
			for _, value := range membersOf(flow.used[b.Num]&^flow.liveOut[b.Num], batch) {
				if user := lastUser(value, b); user != nil {
					pinned.clearBefore[user] = append(pinned.clearBefore[user], pinned.index[value])
				}
			}
		}
	}
	return pinned
}

// longLivedValues returns none if the function's lists of live values are short enough as they are.
func longLivedValues(f *ir.Func, flow *batchFlow) (values []*ir.Instr) {
	preserved := map[*ir.Instr]bool{} // a token keeps these past their last use
	for instr := range f.AllInstrs() {
		if instr.Op == ir.OpPreserveBegin {
			for _, kept := range instr.Args {
				preserved[kept] = true
			}
		}
	}
	candidates := slices.DeleteFunc(slices.Clone(flow.values), func(value *ir.Instr) bool { return !mayBeCell(value) || preserved[value] })
	liveAtEnds := 0
	for batch := range slices.Chunk(candidates, batchSize) {
		flow.solveLiveness(batch)
		var atCheckpoints valueSet
		for n, b := range flow.order {
			liveAtEnds += bits.OnesCount64(flow.liveOut[b.Num])
			if n%checkpointGap == 0 {
				atCheckpoints |= flow.liveOut[b.Num]
			}
		}
		values = append(values, membersOf(atCheckpoints, batch)...)
	}
	if liveAtEnds <= maxLiveAtEnds {
		return nil
	}
	return values
}

// lastUser returns the last instruction of a block that uses a value, or nil if a phi uses it after that.
func lastUser(value *ir.Instr, b *ir.Block) *ir.Instr {
	for _, succ := range b.Succs() {
		if slices.ContainsFunc(succ.Phis(), func(phi *ir.Instr) bool { return slices.Contains(phi.Args, value) }) {
			return nil
		}
	}
	for _, instr := range slices.Backward(b.Instrs) {
		if slices.Contains(instr.Args, value) {
			return instr
		}
	}
	return nil
}

// place gives the pinned values the words after all others, and writes those.
func (pinned *pinnedRoots) place(f *ir.Func) {
	if len(pinned.values) == 0 {
		return
	}
	first := f.Roots
	f.Roots += len(pinned.values)
	for _, b := range f.Blocks {
		builder := ir.Builder{Block: b}
		opening := afterPad(b)
		instrs := b.Take()
		var unstored []*ir.Instr
		if b == f.Entry() {
			for n := range pinned.values { // Another call has left its own values there.
				builder.Emit(ir.OpRootClear).Index = first + n
			}
			unstored = slices.Clone(f.Params)
		} else if last := b.Preds[0].Last(); last.Targets[0] == b {
			unstored = append(unstored, last) // Nothing can follow it in its own block.
		}
		for n, instr := range instrs {
			builder.At(instr)
			if n >= opening {
				for _, value := range slices.DeleteFunc(unstored, func(value *ir.Instr) bool { return !pinned.has(value) }) {
					builder.Emit(ir.OpRootSet, value).Index = first + pinned.index[value]
				}
				unstored = nil
			}
			for _, index := range pinned.clearBefore[instr] {
				builder.Emit(ir.OpRootClear).Index = first + index
			}
			b.Append(instr)
			unstored = append(unstored, instr)
		}
	}
}
