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
// The collector cannot read the machine's own stack, least of all in Wasm, so the program keeps this
// second one for it (Henderson, "Accurate Garbage Collection in an Uncooperative Environment").
// Values that are never live together share a word. A callee looks after its own arguments.
func Roots(r *Run) {
	markNoCollect(r.Module)
	r.each(func(f *ir.Func) {
		p := &rootPlan{f: f, order: f.ReversePostorder(), liveAcross: ir.NewTable[[]*ir.Instr]("live values", f)}
		p.findLiveValues()
		p.assignWords()
		if f.Roots > 0 {
			placeStores(p)
		}
		p.pinned.place(f)
	})
}

// markNoCollect finds the functions during which the collector cannot run, as a call of one needs no
// roots. It is optimistic: all are marked, and then each that is seen to collect loses its mark.
func markNoCollect(m *ir.Module) {
	for _, f := range m.Funcs {
		f.Attrs |= ir.NoCollect
	}
	callers := directCallers(m)
	var work worklist[*ir.Func]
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

// mayBeCell reports whether a value can point into the heap. What `box` makes is a number or a boolean.
func mayBeCell(value *ir.Instr) bool { return value.Type == ir.Value && value.Op != ir.OpBox }

// rootPlan says which values of a function need a word on the shadow stack, and which word each gets.
// A safepoint is an instruction during which the collector can run.
type rootPlan struct {
	f          *ir.Func
	order      []*ir.Block // reverse postorder
	pinned     *pinnedRoots
	live       *ir.Liveness           // of the values that are not pinned
	liveAcross *ir.Table[[]*ir.Instr] // for each safepoint, the values that are still needed after it
	lastUses   [][]*ir.Instr          // by instruction: the values whose last use it is
	isRoot     []bool                 // by value: it is live across some safepoint
	words      []int                  // by value: its word, or noWord
}

const noWord = -1

func (p *rootPlan) tracks(value *ir.Instr) bool { return mayBeCell(value) && !p.pinned.has(value) }

func (p *rootPlan) findLiveValues() {
	restore := showVolatileSlots(p.f)
	p.pinned = findPinnedRoots(p.f)
	p.live = ir.NewLiveness(p.f, p.tracks)
	p.lastUses = make([][]*ir.Instr, p.f.NumInstrs)
	p.isRoot = make([]bool, p.f.NumInstrs)
	restore()

	live := &liveSet{has: make([]bool, len(p.isRoot))}
	for _, b := range p.order {
		p.scanBackwards(b, live)
	}
}

// scanBackwards takes the values that are live at the end of a block up through its instructions.
func (p *rootPlan) scanBackwards(b *ir.Block, live *liveSet) {
	live.reset(p.live.Out[b.Num])
	for _, instr := range slices.Backward(b.Instrs) {
		live.remove(instr) // its result does not exist until it has finished
		if instr.Op == ir.OpPhi {
			continue // its operands are used on the edges, not in this block
		}
		// This comes before the operands are added: one that dies here is the callee's to protect.
		if instr.MayCollect() {
			values := live.values()
			p.liveAcross.Set(instr, values)
			for _, value := range values {
				p.isRoot[value.Num] = true
			}
		}
		for value := range instr.Uses() {
			if p.tracks(value) && !live.has[value.Num] {
				live.add(value)
				p.lastUses[instr.Num] = append(p.lastUses[instr.Num], value)
			}
		}
	}
}

// assignWords is register allocation, with words for registers and no limit on their number. Each
// root gets the lowest word that is free where it is defined.
//
// In SSA form, with each block after its dominators, that greedy choice never needs more words than
// there are roots live at once (Hack, Grund and Goos, "Register Allocation for Programs in SSA-Form").
func (p *rootPlan) assignWords() {
	p.words = slices.Repeat([]int{noWord}, len(p.isRoot))
	var taken []bool // by word
	assign := func(value *ir.Instr) {
		if !p.isRoot[value.Num] {
			return
		}
		if !slices.Contains(taken, false) {
			taken = append(taken, false)
		}
		word := slices.Index(taken, false)
		p.words[value.Num] = word
		taken[word] = true
	}
	setTaken := func(values []*ir.Instr, isTaken bool) {
		for _, value := range values {
			if word := p.words[value.Num]; word != noWord {
				taken[word] = isTaken
			}
		}
	}

	for _, param := range p.f.Params {
		assign(param)
	}
	for _, b := range p.order {
		// What is live into a block was defined in a dominator, so it has its word already.
		clear(taken)
		setTaken(p.live.In[b.Num], true)
		for _, instr := range b.Instrs {
			setTaken(p.lastUses[instr.Num], false)
			assign(instr)
		}
	}
	p.f.Roots = len(taken)
}
