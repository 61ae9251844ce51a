package passes

import (
	"slices"

	"unwind/compiler/ir"
)

// Roots tells the collector what each function still needs. Before an instruction that can collect,
// each word of the function's frame on the shadow stack holds a value that is live after it, or nothing.
//
//	%a = object i32 0             %a = object i32 0
//	%b = object i32 0       =>    root.set #0, %a
//	%c = array %a, %b             %b = object i32 0
//	                              root.clear #0
//	                              %c = array %a, %b
//
// Values that are never live together share a word. A callee looks after its own arguments.
func Roots(r *Run) {
	markNoCollect(r.Module)
	r.each(func(f *ir.Func) {
		p := &rooter{f: f, order: f.ReversePostorder(), after: ir.NewTable[[]*ir.Instr]("live values", f)}
		p.findLiveValues()
		if p.assignWords(); f.Roots > 0 {
			p.placeStores()
		}
	})
}

func markNoCollect(m *ir.Module) {
	for _, f := range m.Funcs {
		f.Attrs |= ir.NoCollect
	}
	callers := directCallers(m)
	var work queue[*ir.Func]
	work.push(m.Funcs...)
	work.drain(func(f *ir.Func) {
		if f.Is(ir.NoCollect) && collects(f) {
			f.Attrs &^= ir.NoCollect
			work.push(callers[f]...)
		}
	})
}

func collects(f *ir.Func) bool {
	for instr := range f.AllInstrs() {
		if instr.MayCollect() {
			return true
		}
	}
	return f.Is(ir.Collects) || f.ChecksDepth() // which may make a RangeError
}

func mayBeCell(value *ir.Instr) bool { return value.Type == ir.Value && value.Op != ir.OpBox }

type rooter struct {
	f     *ir.Func
	order []*ir.Block
	live  *ir.Liveness
	after *ir.Table[[]*ir.Instr] // what is live across each instruction that can collect
	dying [][]*ir.Instr          // by instruction: the values whose last use it is
	words []int                  // by value: its word plus one, or 0 if it needs none
}

func (p *rooter) findLiveValues() {
	restore := showVolatileSlots(p.f)
	p.live = ir.NewLiveness(p.f, mayBeCell)
	p.dying, p.words = make([][]*ir.Instr, p.f.NumInstrs), make([]int, p.f.NumInstrs)
	restore()
	isLive := make([]bool, p.f.NumInstrs)
	for _, b := range p.order {
		live := slices.Clone(p.live.Out[b.Num])
		for _, value := range live {
			isLive[value.Num] = true
		}
		for _, instr := range slices.Backward(b.Instrs) {
			if isLive[instr.Num] = false; instr.Op == ir.OpPhi {
				continue
			}
			if instr.MayCollect() {
				live = slices.DeleteFunc(live, func(value *ir.Instr) bool { return !isLive[value.Num] })
				p.after.Set(instr, slices.Clone(live))
				for _, value := range live {
					p.words[value.Num] = -1
				}
			}
			for value := range instr.Uses() {
				if mayBeCell(value) && !isLive[value.Num] {
					isLive[value.Num], live = true, append(live, value)
					p.dying[instr.Num] = append(p.dying[instr.Num], value)
				}
			}
		}
		for _, value := range live {
			isLive[value.Num] = false
		}
	}
}

// showVolatileSlots puts back, for a moment, the phis that sjlj has made into slots. The collector
// does not see those slots, so what is in one must stay live up to the edge to its handler.
func showVolatileSlots(f *ir.Func) (restore func()) {
	phis := map[*ir.Block]int{}
	if len(f.Slots) == 0 {
		return func() {}
	}
	for _, pad := range f.Blocks {
		for _, phic := range slices.Clone(pad.Instrs) {
			if phic.Op != ir.OpPhiC || phic.Type != ir.Value {
				continue
			}
			phi, held := f.NewInstr(ir.OpPhi, ir.Value, ir.Pos{}), map[*ir.Block]*ir.Instr{}
			for _, pred := range pad.Preds {
				if value := heldIn(phic.Slot, pred, held); value != nil {
					phi.From, phi.Args = append(phi.From, pred), append(phi.Args, value)
				}
			}
			pad.Insert(0, phi)
			phis[pad]++
		}
	}
	f.Renumber()
	return func() {
		for _, pad := range f.Blocks {
			pad.Instrs = pad.Instrs[phis[pad]:]
		}
	}
}

// heldIn returns what the last upsilon on the straight line up to the end of b wrote to a slot.
func heldIn(slot *ir.Slot, b *ir.Block, held map[*ir.Block]*ir.Instr) *ir.Instr {
	if b.Last().Handler() == nil {
		return nil
	}
	for at := b; held[b] == nil; at = at.Preds[0] {
		held[b] = held[at]
		for _, instr := range at.Instrs {
			if instr.Op == ir.OpUpsilon && instr.Slot == slot {
				held[b] = instr.Args[0]
			}
		}
		if len(at.Preds) != 1 {
			break
		}
	}
	return held[b]
}

// assignWords gives each value the lowest word that is free where it is defined. In SSA form, with
// each block after its dominators, that never needs more words than there are values live at once.
func (p *rooter) assignWords() {
	var taken []bool
	define := func(value *ir.Instr) {
		if p.words[value.Num] != -1 {
			return
		}
		word := slices.Index(taken, false)
		if word < 0 {
			word, taken = len(taken), append(taken, false)
		}
		p.words[value.Num], taken[word] = word+1, true
	}
	mark := func(values []*ir.Instr, isTaken bool) {
		for _, value := range values {
			if word := p.words[value.Num]; word > 0 {
				taken[word-1] = isTaken
			}
		}
	}
	for _, param := range p.f.Params {
		define(param)
	}
	for _, b := range p.order {
		clear(taken)
		mark(p.live.In[b.Num], true)
		for _, instr := range b.Instrs {
			mark(p.dying[instr.Num], false)
			define(instr)
		}
	}
	p.f.Roots = len(taken)
}

// frameState is what each word is known to hold: a value, or one of the markers.
type frameState []*ir.Instr

// placeStores writes a word only where it may not be right already.
func (p *rooter) placeStores() {
	w := &frameWriter{rooter: p, unknown: ir.Undef(ir.Value), cleared: ir.Number(0), wanted: make(frameState, p.f.Roots)}
	rank := make([]int, p.f.NumBlocks)
	for n, b := range p.order {
		rank[b.Num] = n
	}
	w.opensLoop = func(b, succ *ir.Block) bool {
		return rank[b.Num] < rank[succ.Num] && slices.ContainsFunc(succ.Preds, func(pred *ir.Block) bool { return rank[pred.Num] >= rank[succ.Num] })
	}
	atStart := make([]frameState, p.f.NumBlocks)
	atStart[0] = slices.Repeat(frameState{w.unknown}, p.f.Roots)
	stale, state := make([]bool, p.f.NumBlocks), make(frameState, p.f.Roots)
	for stale[0] = true; slices.Contains(stale, true); {
		for _, b := range p.order {
			if !stale[b.Num] {
				continue
			}
			stale[b.Num] = false
			copy(state, atStart[b.Num])
			w.walk(b, state, false)
			for _, succ := range b.Succs() {
				stale[succ.Num] = w.meet(&atStart[succ.Num], state) || stale[succ.Num]
			}
		}
	}
	for _, b := range p.order {
		w.walk(b, atStart[b.Num], true)
	}
}

type frameWriter struct {
	*rooter
	unknown, cleared *ir.Instr
	wanted           frameState
	opensLoop        func(b, succ *ir.Block) bool
}

func (w *frameWriter) meet(into *frameState, state frameState) (changed bool) {
	if *into == nil {
		*into = slices.Clone(state)
		return true
	}
	for word, held := range *into {
		if held != state[word] && held != w.unknown {
			(*into)[word], changed = w.unknown, true
		}
	}
	return changed
}

// walk takes a state through a block, and appends the stores if it is told to.
func (w *frameWriter) walk(b *ir.Block, state frameState, emit bool) {
	builder, instrs := ir.Builder{Block: b}, b.Instrs
	ensure := func(word int, value *ir.Instr) {
		switch {
		case state[word] == value || !emit:
		case value == w.cleared:
			builder.Emit(ir.OpRootClear).Index = word
		default:
			builder.Emit(ir.OpRootSet, value).Index = word
		}
		state[word] = value
	}
	// What a loop needs all along is stored once, before it. The runtime's loops seldom collect.
	entersLoop := b.Last().Op == ir.OpJump && !w.f.Is(ir.Machine) && w.opensLoop(b, b.Succs()[0])
	if emit {
		b.Take()
	}
	for _, instr := range instrs {
		builder.Pos = instr.Pos
		if live, collects := w.after.Get(instr); collects {
			for word, value := range w.frameFor(live) {
				ensure(word, value)
			}
		} else if instr.Op == ir.OpJump && entersLoop {
			for _, value := range w.live.In[instr.Targets[0].Num] {
				if word := w.words[value.Num]; word > 0 {
					ensure(word-1, value)
				}
			}
		}
		// In a loop, the word may hold what this same instruction gave last time.
		if word := w.words[instr.Num]; word > 0 && state[word-1] == instr {
			state[word-1] = w.unknown
		}
		if emit {
			b.Append(instr)
		}
	}
}

func (w *frameWriter) frameFor(live []*ir.Instr) frameState {
	for word := range w.wanted {
		w.wanted[word] = w.cleared
	}
	for _, value := range live {
		w.wanted[w.words[value.Num]-1] = value
	}
	return w.wanted
}
