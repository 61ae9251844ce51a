package passes

import (
	"slices"

	"unwind/compiler/ir"
)

// frameState is what each word of a function's frame is known to hold: a value, or one of the markers.
type frameState []*ir.Instr

// storePlacer writes the frame before each safepoint, but leaves out each store whose word is right
// already. Which those are is a forward dataflow problem, like that of available expressions.
type storePlacer struct {
	*rootPlan
	rank []int // by block: its place in reverse postorder

	unknown *ir.Instr  // marks a word whose content depends on the path, or is left from another call
	cleared *ir.Instr  // marks a word that holds nothing
	wanted  frameState // room for wantedAt's answer
}

// storeFunc is told of each store that must come before an instruction.
type storeFunc func(word int, value *ir.Instr)

func placeStores(plan *rootPlan) {
	p := &storePlacer{
		rootPlan: plan, rank: make([]int, plan.f.NumBlocks),
		unknown: ir.Undef(ir.Value), cleared: ir.Number(0), wanted: make(frameState, plan.f.Roots),
	}
	for n, b := range p.order {
		p.rank[b.Num] = n
	}
	atStart := p.solve()
	for _, b := range p.order {
		p.insertStores(b, atStart[b.Num])
	}
}

// solve returns the state at the start of each block. It sweeps the blocks whose start has changed
// until none has. A word can only go from known to unknown, so that ends.
func (p *storePlacer) solve() []frameState {
	entry := p.f.Entry()
	atStart := make([]frameState, p.f.NumBlocks)
	atStart[entry.Num] = slices.Repeat(frameState{p.unknown}, p.f.Roots)
	pending := make([]bool, p.f.NumBlocks)
	pending[entry.Num] = true

	state := make(frameState, p.f.Roots)
	for slices.Contains(pending, true) {
		for _, b := range p.order {
			if !pending[b.Num] {
				continue
			}
			pending[b.Num] = false
			copy(state, atStart[b.Num])
			for _, instr := range b.Instrs {
				p.transfer(instr, state, func(int, *ir.Instr) {})
			}
			for _, succ := range b.Succs() {
				changed := p.meet(&atStart[succ.Num], state)
				pending[succ.Num] = pending[succ.Num] || changed
			}
		}
	}
	return atStart
}

// meet adds one more path to those into a block: a word stays known only if all of them agree.
func (p *storePlacer) meet(known *frameState, arriving frameState) (changed bool) {
	if *known == nil {
		*known = slices.Clone(arriving)
		return true
	}
	for word, held := range *known {
		if held != arriving[word] && held != p.unknown {
			(*known)[word] = p.unknown
			changed = true
		}
	}
	return changed
}

func (p *storePlacer) insertStores(b *ir.Block, state frameState) {
	builder := ir.Builder{Block: b}
	store := func(word int, value *ir.Instr) {
		if value == p.cleared {
			builder.Emit(ir.OpRootClear).Index = word
		} else {
			builder.Emit(ir.OpRootSet, value).Index = word
		}
	}
	for _, instr := range b.Take() {
		builder.At(instr)
		p.transfer(instr, state, store)
		b.Append(instr)
	}
}

// transfer takes a state past an instruction and the stores that it needs.
func (p *storePlacer) transfer(instr *ir.Instr, state frameState, store storeFunc) {
	ensure := func(word int, value *ir.Instr) {
		if state[word] != value {
			store(word, value)
			state[word] = value
		}
	}
	if live, isSafepoint := p.liveAcross.Get(instr); isSafepoint {
		for word, value := range p.wantedAt(live) {
			ensure(word, value)
		}
	}
	// What a loop needs all along is stored once, before it. The runtime's loops seldom collect, so
	// there that would be wasted.
	if p.entersLoop(instr) && !p.f.Is(ir.Machine) {
		for _, value := range p.live.In[instr.Targets[0].Num] {
			if word := p.words[value.Num]; word != noWord {
				ensure(word, value)
			}
		}
	}
	// In a loop, the word may hold what this same instruction gave last time, which is another value.
	if word := p.words[instr.Num]; word != noWord && state[word] == instr {
		state[word] = p.unknown
	}
}

// wantedAt returns what the frame must hold at a safepoint. A word that no live value has is cleared,
// since what it held would be kept alive or, if that has been freed, followed by the collector.
func (p *storePlacer) wantedAt(live []*ir.Instr) frameState {
	for word := range p.wanted {
		p.wanted[word] = p.cleared
	}
	for _, value := range live {
		p.wanted[p.words[value.Num]] = value
	}
	return p.wanted
}

// entersLoop reports whether an instruction jumps forward to a block that a back edge leads to.
func (p *storePlacer) entersLoop(instr *ir.Instr) bool {
	if instr.Op != ir.OpJump {
		return false
	}
	header := instr.Targets[0]
	isBackEdge := func(from *ir.Block) bool { return p.rank[from.Num] >= p.rank[header.Num] }
	return !isBackEdge(instr.Block) && slices.ContainsFunc(header.Preds, isBackEdge)
}
