package passes

import (
	"cmp"
	"slices"

	"unwind/compiler/abi"
	"unwind/compiler/ir"
)

// Coroutines splits each function that suspends in two. The ramp makes a frame. The resume function
// is a state machine over it, which at each suspension saves what is live there, and no more.
//
//	%sent = yield %i -> next, ...          frame.store @count.frame[i], %frame, %i
//	next: %i.1 = inc %i              =>    suspend #5, %frame, %i
//	                                     resume.1:                        ; from the switch at the entry
//	                                       %i.2 = frame.take @count.frame[i], %frame
//	                                       switch %mode -> next, ...
//
// A saved value gets a second definition where it is taken back, so it goes through a slot, and SSA
// construction is run again.
func Coroutines(r *Run) {
	m := r.Module
	tasks := callersFirst(m)
	for _, r.Func = range tasks {
		lowerTaskCalls(r.Func)
	}
	funcs, resumes := slices.Clone(m.Funcs), map[*ir.Func]*ir.Func{}
	others := slices.DeleteFunc(slices.Clone(funcs), func(f *ir.Func) bool { return f.Is(ir.Task) || !f.Is(ir.Async|ir.Generator) })
	for _, r.Func = range inMapOrder(r, append(tasks, others...)) {
		if start := splitAtStart(r.Func); start != nil {
			resumes[r.Func] = (&splitter{run: r, ramp: r.Func, start: start}).split()
		}
	}
	m.Funcs = m.Funcs[:0]
	for _, f := range funcs {
		if m.Funcs = append(m.Funcs, f); resumes[f] != nil {
			m.Funcs = append(m.Funcs, resumes[f])
		}
	}
}

// splitAtStart makes coro.start end its block, as the first suspension, and returns it.
func splitAtStart(f *ir.Func) (start *ir.Instr) {
	removeTrivialPhis(f)
	rewrite(f, func(w *rewriter, instr *ir.Instr) {
		if w.Block.Append(instr); instr.Op == ir.OpCoroStart && start == nil {
			body := w.newBlock("start")
			if start = instr; len(instr.Targets) == 0 {
				instr.Targets = []*ir.Block{body}
				w.start(body)
			}
			instr.Targets = instr.Targets[:1]
		}
	})
	return start
}

// suspension is one place where the coroutine stops, and what it needs when it goes on.
type suspension struct {
	instr  *ir.Instr
	saved  []*ir.Instr
	fields []*ir.Field
	resume *ir.Block
}

type splitter struct {
	run          *Run
	ramp, resume *ir.Func
	start        *ir.Instr
	layout       *ir.Layout
	points       []*suspension
	slots        map[*ir.Instr]*ir.Slot

	frame, sent, mode *ir.Instr
}

func (s *splitter) split() *ir.Func {
	m := s.run.Module
	renewTokens(s.ramp)
	s.layout = m.NewLayout(s.ramp.Name + ".frame")
	s.resume = m.NewFunc(s.ramp.Name + ".resume")
	s.resume.Attrs, s.resume.Pos = ir.Direct|ir.Resume, s.ramp.Pos
	s.frame, s.sent, s.mode = s.resume.NewParam("frame", ir.Value), s.resume.NewParam("sent", ir.Value), s.resume.NewParam("mode", ir.I32)
	s.resume.Params = []*ir.Instr{s.frame, s.sent, s.mode}

	s.planFrame()
	s.moveBody()
	s.routeThroughSlots()
	entry := ir.Builder{Block: s.resume.Entry()}
	dispatch := entry.Emit(ir.OpSwitch, entry.Emit(ir.OpFrameState, s.frame).Named("state"))
	replacements := map[*ir.Instr]*ir.Instr{}
	for n, point := range s.points {
		state := n<<2 | s.kindOf(point.instr)
		s.lowerResumption(point, replacements)
		if dispatch.Targets = append(dispatch.Targets, point.resume); n == 0 {
			s.lowerStart(point)
		} else {
			dispatch.Cases = append(dispatch.Cases, state)
			s.lowerSuspension(point, state)
		}
	}
	s.placeResumeBlocks()
	s.resume.ReplaceUses(replacements)
	newPromoter(s.resume).promote()
	for mergeBlocks(s.resume) {
	}
	s.ramp.Prune()
	return s.resume
}

func (s *splitter) kindOf(instr *ir.Instr) int {
	switch instr.Op {
	case ir.OpYield:
		return abi.SuspendYield
	case ir.OpYieldResult:
		return abi.SuspendDelegate
	}
	return abi.SuspendAwait
}

// planFrame finds what is live across each suspension. The values of one variable share a field.
func (s *splitter) planFrame() {
	s.points = []*suspension{{instr: s.start}}
	for _, b := range s.ramp.Blocks {
		if b.Last().Op.Is(ir.Suspension) {
			s.points = append(s.points, &suspension{instr: b.Last()})
		}
	}
	type fieldKey struct {
		name string
		t    ir.Type
	}
	fields := map[fieldKey][]*ir.Field{}
	live := ir.NewLiveness(s.ramp, func(*ir.Instr) bool { return true })
	for _, point := range s.points {
		taken := map[fieldKey]int{}
		for _, value := range inMapOrder(s.run, live.Out[point.instr.Block.Num]) {
			if value == point.instr {
				continue
			}
			key := fieldKey{cmp.Or(ir.Stem(value.Name), "tmp"), value.Type}
			if taken[key] == len(fields[key]) {
				fields[key] = append(fields[key], s.layout.Add(key.name, key.t))
			}
			point.saved, point.fields = append(point.saved, value), append(point.fields, fields[key][taken[key]])
			taken[key]++
		}
	}
}

// moveBody gives the resume function all the blocks that come after the start.
func (s *splitter) moveBody() {
	for work := slices.Clone(s.start.Targets); len(work) > 0; work = work[1:] {
		if b := work[0]; b.Func != s.resume {
			b.Func, work = s.resume, append(work, b.Succs()...)
		}
	}
	s.ramp.Blocks = slices.DeleteFunc(s.ramp.Blocks, func(b *ir.Block) bool {
		if b.Func == s.resume {
			s.resume.Blocks = append(s.resume.Blocks, b)
		}
		return b.Func == s.resume
	})
}

// routeThroughSlots stores each saved value to a slot where it is defined, and loads it at each use.
func (s *splitter) routeThroughSlots() {
	s.slots = map[*ir.Instr]*ir.Slot{}
	for _, point := range s.points {
		for _, value := range point.saved {
			if s.slots[value] == nil {
				s.slots[value] = s.resume.NewSlot(value.Name, value.Type)
			}
		}
	}
	for _, b := range s.resume.Blocks[1:] {
		builder, opening := ir.Builder{Block: b}, afterPad(b)
		var unstored []*ir.Instr
		if last := b.Preds[0].Last(); last.Type != ir.Void && last.Targets[0] == b {
			unstored = append(unstored, last)
		}
		for n, instr := range b.Take() {
			for ; n >= opening && len(unstored) > 0; unstored = unstored[1:] {
				if slot := s.slots[unstored[0]]; slot != nil {
					builder.Store(slot, unstored[0])
				}
			}
			for n, arg := range instr.Args {
				if slot := s.slots[arg]; slot != nil && instr.Op != ir.OpPhi {
					instr.Args[n] = builder.Load(slot)
				}
			}
			b.Append(instr)
			unstored = append(unstored, instr)
		}
	}
	for _, b := range s.resume.Blocks[1:] {
		for _, phi := range b.Phis() {
			for n, pred := range phi.From {
				if slot := s.slots[phi.Args[n]]; slot != nil {
					phi.Args[n] = s.resume.NewInstr(ir.OpLoad, slot.Type, ir.Pos{})
					phi.Args[n].Slot = slot
					pred.InsertBeforeEnd(phi.Args[n])
				}
			}
		}
	}
}

// lowerResumption makes the block that takes the saved values back and picks the continuation.
func (s *splitter) lowerResumption(point *suspension, replacements map[*ir.Instr]*ir.Instr) {
	targets := point.instr.Targets
	point.resume = s.resume.NewBlock("resume")
	b := ir.Builder{Block: point.resume, Pos: point.instr.Pos}
	for n, value := range point.saved {
		b.Store(s.slots[value], b.Access(ir.OpFrameTake, point.fields[n], s.frame).Named(value.Name))
	}
	if len(targets) == 1 {
		point.resume.Name = "start"
		b.Goto(ir.OpJump, targets[0])
		return
	}
	choice := b.Emit(ir.OpSwitch, s.mode)
	choice.Targets, choice.Cases = targets, []int{abi.ResumeThrow, abi.ResumeReturn}[:len(targets)-1]
	replacements[point.instr] = s.sent
	for _, continuation := range targets[1:] {
		replacements[continuation.Instrs[0]], continuation.Instrs = s.sent, continuation.Instrs[1:]
	}
}

// replaceEnd removes a suspension from its block, and returns a builder for what takes its place.
func replaceEnd(instr *ir.Instr) *ir.Builder {
	instr.Block.Instrs = instr.Block.Instrs[:len(instr.Block.Instrs)-1]
	return &ir.Builder{Block: instr.Block, Pos: instr.Pos}
}

func (s *splitter) lowerStart(point *suspension) {
	b := replaceEnd(point.instr)
	frame := b.Emit(ir.OpFrameNew).Named("frame")
	frame.Func, frame.Layout = s.resume, s.layout
	for n, value := range point.saved {
		b.Access(ir.OpFrameStore, point.fields[n], frame, value)
	}
	var result *ir.Instr
	if s.ramp.Is(ir.Task) {
		result = b.Typed(ir.OpCallDirect, ir.Value, frame, ir.Undefined(), ir.Int32(abi.ResumeNext))
		result.Func = s.resume
	} else {
		result = b.Emit(ir.OpCoroCreate, frame, point.instr.Args[0], ir.Int32(s.ramp.InfoFlags()))
	}
	b.Emit(ir.OpReturn, result).ID = point.instr.ID
}

func (s *splitter) lowerSuspension(point *suspension, state int) {
	b := replaceEnd(point.instr)
	for n, value := range point.saved {
		b.Access(ir.OpFrameStore, point.fields[n], s.frame, b.Load(s.slots[value]))
	}
	if s.ramp.Is(ir.Task) {
		b.Emit(ir.OpTaskPush, s.frame)
	}
	suspend := b.Emit(ir.OpSuspend, s.frame, point.instr.Args[0])
	suspend.Index, suspend.ID = state, point.instr.ID
}

// placeResumeBlocks lists each resumption right after its suspension.
func (s *splitter) placeResumeBlocks() {
	after := map[*ir.Block]*ir.Block{s.resume.Entry(): s.points[0].resume}
	for _, point := range s.points[1:] {
		after[point.instr.Block] = point.resume
	}
	blocks := s.resume.Blocks
	s.resume.Blocks = nil
	for _, b := range blocks {
		if s.resume.Blocks = append(s.resume.Blocks, b); after[b] != nil {
			s.resume.Blocks = append(s.resume.Blocks, after[b])
		}
	}
}
