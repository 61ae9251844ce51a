package ir

import "iter"

// Liveness says which values are needed at the edges of each block of a numbered flat function.
// The lists are indexed by Block.Num and sorted by Instr.Num. A phi is not live into its own block,
// and its operand is live out of that edge's predecessor only.
type Liveness struct {
	In, Out [][]*Instr
}

// Uses yields the values that an instruction needs. To use a token is to use what it preserves.
func (i *Instr) Uses() iter.Seq[*Instr] {
	return func(yield func(*Instr) bool) {
		for _, arg := range i.Args {
			if !arg.IsConstant() && !yield(arg) {
				return
			}
			if arg.Op != OpPreserveBegin {
				continue
			}
			for _, kept := range arg.Args {
				if !kept.IsConstant() && !yield(kept) {
					return
				}
			}
		}
	}
}

// NewLiveness computes the liveness of the values that track accepts. It walks from each use up
// to the definition, so its cost is the size of its answer.
func NewLiveness(f *Func, track func(*Instr) bool) *Liveness {
	type use struct {
		block *Block
		atEnd bool
	}
	uses := make([][]use, f.NumInstrs)
	values := make([]*Instr, f.NumInstrs)
	for instr := range f.AllInstrs() {
		if instr.Op == OpPhi {
			for n, arg := range instr.Args {
				if !arg.IsConstant() && track(arg) {
					values[arg.Num] = arg
					uses[arg.Num] = append(uses[arg.Num], use{instr.From[n], true})
				}
			}
			continue
		}
		for arg := range instr.Uses() {
			if (arg.Block != instr.Block || arg.Op == OpParam) && track(arg) {
				values[arg.Num] = arg
				uses[arg.Num] = append(uses[arg.Num], use{instr.Block, false})
			}
		}
	}

	live := &Liveness{In: make([][]*Instr, f.NumBlocks), Out: make([][]*Instr, f.NumBlocks)}
	for num, value := range values {
		for work := uses[num]; len(work) > 0; {
			b, atEnd := work[len(work)-1].block, work[len(work)-1].atEnd
			work = work[:len(work)-1]
			if atEnd {
				if endsWith(live.Out[b.Num], value) {
					continue
				}
				live.Out[b.Num] = append(live.Out[b.Num], value)
			}
			isDefinedHere := b == value.Block && value.Op != OpParam
			if isDefinedHere || endsWith(live.In[b.Num], value) {
				continue
			}
			live.In[b.Num] = append(live.In[b.Num], value)
			for _, pred := range b.Preds {
				work = append(work, use{pred, true})
			}
		}
	}
	return live
}

// endsWith says whether a list has the value already. One value is finished before the next is
// begun, so only the last place need be looked at.
func endsWith(list []*Instr, value *Instr) bool { return len(list) > 0 && list[len(list)-1] == value }
