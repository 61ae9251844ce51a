package passes

import (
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
// construction is run again. Where that would be too much code, values stay in the frame instead, as
// coroutines_resident.go explains.
func Coroutines(r *Run) {
	// First each task becomes an ordinary coroutine, so that one lowering serves all kinds.
	tasks := tasksCallersFirst(r.Module)
	r.eachOf(tasks, lowerTaskCalls)

	others := slices.DeleteFunc(slices.Clone(r.Module.Funcs), func(f *ir.Func) bool { return f.Is(ir.Task) || !canSuspend(f) })
	resumes := map[*ir.Func]*ir.Func{}
	r.eachOf(slices.Concat(tasks, others), r.orFault("coroutines", func(f *ir.Func) { resumes[f] = splitCoroutine(f) }))
	listAfterRamps(r.Module, resumes)
}

func canSuspend(f *ir.Func) bool { return f.Is(ir.Task | ir.Async | ir.Generator) }

// listAfterRamps moves each resume function from the end of the module to right after its ramp.
func listAfterRamps(m *ir.Module, resumes map[*ir.Func]*ir.Func) {
	var listed []*ir.Func
	isListed := map[*ir.Func]bool{}
	for _, f := range m.Funcs {
		if isListed[f] {
			continue
		}
		listed = append(listed, f)
		if resume := resumes[f]; resume != nil {
			listed = append(listed, resume)
			isListed[resume] = true
		}
	}
	m.Funcs = listed
}

// suspension is one place where the coroutine stops, and what it needs when it goes on.
type suspension struct {
	instr      *ir.Instr
	saved      []savedValue
	resident   []savedValue // for the start: what the ramp stores, and the resumption leaves in the frame
	resumption *ir.Block    // where the resume function's switch leads for it
}

// splitter splits one coroutine.
type splitter struct {
	ramp, resume *ir.Func
	layout       *ir.Layout    // the frame's
	points       []*suspension // the first is coro.start, where the ramp ends
	slots        map[*ir.Instr]*ir.Slot
	replacements map[*ir.Instr]*ir.Instr

	frame, sent, mode *ir.Instr // the parameters of the resume function
}

// splitCoroutine makes a function a ramp, and returns its resume function. A task whose suspending
// calls are all tail calls never stops in its own code, so it stays whole and the result is nil.
func splitCoroutine(f *ir.Func) *ir.Func {
	removeTrivialPhis(f) // each would be one more value to save
	start := endBlockAtStart(f)
	if start == nil {
		return nil
	}
	renewTokens(f)

	s := newSplitter(f, start)
	residents := s.planResidents()
	if residents == nil {
		s.planFrame()
	}
	s.moveBody()
	s.demoteToSlots()
	if residents != nil {
		s.keepInFrame(residents)
	}
	s.lowerPoints()
	s.placeResumptions()
	s.resume.ReplaceUses(s.replacements)
	constructSSA(s.resume)
	for merged := true; merged; {
		merged = mergeBlocks(s.resume)
	}
	s.ramp.Prune()
	return s.resume
}

// endBlockAtStart makes coro.start end its block, as the other suspensions do, and returns it.
func endBlockAtStart(f *ir.Func) (start *ir.Instr) {
	rewrite(f, func(w *rewriter, instr *ir.Instr) {
		w.Block.Append(instr)
		if instr.Op != ir.OpCoroStart || start != nil {
			return
		}
		start = instr
		body := w.newBlock("start")
		if len(start.Targets) > 0 {
			start.Targets = start.Targets[:1] // it ends its block already; the ramp keeps no handler
		} else {
			start.Targets = []*ir.Block{body}
			w.start(body)
		}
	})
	return start
}

func newSplitter(ramp *ir.Func, start *ir.Instr) *splitter {
	s := &splitter{
		ramp: ramp, points: []*suspension{{instr: start}},
		slots: map[*ir.Instr]*ir.Slot{}, replacements: map[*ir.Instr]*ir.Instr{},
	}
	for _, b := range ramp.Blocks {
		if b.Last().Op.Is(ir.Suspension) {
			s.points = append(s.points, &suspension{instr: b.Last()})
		}
	}
	s.layout = ramp.Module.NewLayout(ramp.Name + ".frame")
	s.resume = ramp.Module.NewFunc(ramp.Name + ".resume")
	s.resume.Attrs = ir.Direct | ir.Resume
	s.resume.Pos = ramp.Pos
	s.frame = s.resume.NewParam("frame", ir.Value)
	s.sent = s.resume.NewParam("sent", ir.Value)
	s.mode = s.resume.NewParam("mode", ir.I32)
	s.resume.Params = []*ir.Instr{s.frame, s.sent, s.mode}
	return s
}

// moveBody gives the resume function all the blocks that come after the start.
func (s *splitter) moveBody() {
	for _, b := range reachable(s.points[0].instr.Targets[0], (*ir.Block).Succs) {
		b.Func = s.resume
	}
	blocks := s.ramp.Blocks
	s.ramp.Blocks = nil
	for _, b := range blocks {
		b.Func.Blocks = append(b.Func.Blocks, b)
	}
}

// lowerPoints cuts the graph at each suspension, and leads to the other side from a switch at the entry.
func (s *splitter) lowerPoints() {
	entry := ir.Builder{Block: s.resume.Entry()}
	state := entry.Emit(ir.OpFrameState, s.frame).Named("state")
	dispatch := entry.Emit(ir.OpSwitch, state)
	for n, point := range s.points {
		s.buildResumption(point)
		dispatch.Targets = append(dispatch.Targets, point.resumption)
		if n == 0 { // the start is the switch's default, so it needs no number
			s.lowerStart(point)
			continue
		}
		number := stateNumber(n, point.instr)
		dispatch.Cases = append(dispatch.Cases, number)
		s.lowerSuspension(point, number)
	}
}

// stateNumber returns the state of a frame that waits at its nth point. The runtime reads the two low
// bits, to learn whether the value that it is handed is yielded or awaited.
func stateNumber(n int, instr *ir.Instr) int {
	kind := abi.SuspendAwait
	switch instr.Op {
	case ir.OpYield:
		kind = abi.SuspendYield
	case ir.OpYieldResult:
		kind = abi.SuspendDelegate
	}
	return n<<2 | kind
}

// buildResumption makes the block that takes the saved values back and picks the continuation.
func (s *splitter) buildResumption(point *suspension) {
	point.resumption = s.resume.NewBlock("resume")
	b := ir.BuilderAt(point.resumption, point.instr)
	for _, saved := range point.saved {
		taken := b.Access(ir.OpFrameTake, saved.field, s.frame).Named(saved.value.Name)
		b.Store(s.slots[saved.value], taken)
	}

	continuations := point.instr.Targets
	if len(continuations) == 1 { // only the start has but one
		point.resumption.Name = "start"
		b.Goto(ir.OpJump, continuations[0])
		return
	}
	choice := b.Emit(ir.OpSwitch, s.mode)
	choice.Targets = continuations
	choice.Cases = []int{abi.ResumeThrow, abi.ResumeReturn}[:len(continuations)-1]

	// Whichever way it goes on, the value is the one that the resume function was sent.
	s.replacements[point.instr] = s.sent
	for _, continuation := range continuations[1:] {
		resumed := continuation.Instrs[0]
		s.replacements[resumed] = s.sent
		continuation.Instrs = continuation.Instrs[1:]
		s.resume.PassLabels(map[*ir.Instr]*ir.Instr{resumed: point.instr})
	}
}

// lowerStart ends the ramp: it makes the frame, and gives it to whatever will drive the coroutine.
func (s *splitter) lowerStart(point *suspension) {
	b := removeLast(point.instr.Block)
	frame := b.Emit(ir.OpFrameNew).Named("frame")
	frame.Func = s.resume
	frame.Layout = s.layout
	for _, saved := range slices.Concat(point.saved, point.resident) {
		b.Access(ir.OpFrameStore, saved.field, frame, saved.value)
	}

	var result *ir.Instr
	if s.ramp.Is(ir.Task) { // to its caller it is a plain function, so it runs at once
		result = b.Typed(ir.OpCallDirect, ir.Value, frame, ir.Undefined(), ir.Int32(abi.ResumeNext))
		result.Func = s.resume
	} else {
		callee := point.instr.Args[0]
		result = b.Emit(ir.OpCoroCreate, frame, callee, ir.Int32(s.ramp.InfoFlags()))
	}
	ret := b.Emit(ir.OpReturn, result)
	ret.ID = point.instr.ID // so that the page links the two
}

// lowerSuspension saves what is live, notes where to go on, and returns to whoever resumed.
func (s *splitter) lowerSuspension(point *suspension, state int) {
	b := removeLast(point.instr.Block)
	for _, saved := range point.saved {
		value := b.Load(s.slots[saved.value])
		b.Access(ir.OpFrameStore, saved.field, s.frame, value)
	}
	if s.ramp.Is(ir.Task) {
		b.Emit(ir.OpTaskPush, s.frame)
	}
	suspend := b.Emit(ir.OpSuspend, s.frame, point.instr.Args[0])
	suspend.Index = state
	suspend.ID = point.instr.ID
	suspend.Defines = point.instr.Defines // to a debugger, its result is what the coroutine is next sent
}

// placeResumptions lists each resumption right after its suspension, where a reader looks for it.
func (s *splitter) placeResumptions() {
	after := map[*ir.Block]*ir.Block{s.resume.Entry(): s.points[0].resumption}
	for _, point := range s.points[1:] {
		after[point.instr.Block] = point.resumption
	}
	var blocks []*ir.Block
	for _, b := range s.resume.Blocks {
		blocks = append(blocks, b)
		if after[b] != nil {
			blocks = append(blocks, after[b])
		}
	}
	s.resume.Blocks = blocks
}
