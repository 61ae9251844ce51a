package replay

import (
	"slices"
	"strings"

	"unwind/compiler/image"
	"unwind/compiler/llvm"
	"unwind/internal/probe"
)

// teller reads the records in order.
type teller struct {
	Unwinding
	code    *code
	records []probe.Record // those not yet read
	flights []*flight      // the exceptions on their way, the latest last
}

// frame is a recorded frame.
type frame struct {
	returnAddress, stackPointer uint64
	registers                   []uint64
}

// flight is one exception on its way.
type flight struct {
	throw  int
	frames []frame
	next   map[string]int // by phase, the first frame that it has not reached
	landed int            // the frame whose cleanup is running, or -1
}

// holding returns the index of the frame that holds an address of the stack, or -1 if none that was
// recorded is known to. A frame reaches up to where its caller's starts.
func (f *flight) holding(address uint64) int {
	above := slices.IndexFunc(f.frames, func(each frame) bool { return each.stackPointer > address })
	if last := len(f.frames) - 1; above < 0 && last >= 0 && f.frames[last].stackPointer == address {
		return last
	}
	return max(above-1, -1)
}

func (t *teller) tell() {
	for len(t.records) > 0 {
		record := t.records[0]
		t.records = t.records[1:]
		switch record.Kind {
		case probe.KindRaise:
			t.begin(t.stack())
		case probe.KindVerdict:
			t.verdict(record.Words[0], record.Words[1], record.Words[2], record.Words[3])
		case probe.KindJump:
			t.jump()
		case probe.KindTest:
			t.test(t.stack())
		case probe.KindTake:
			t.take(t.stack())
		case probe.KindUncaught:
			t.uncaught()
		case probe.KindFull:
			t.Truncated = true
		}
	}
}

// following takes the next records, as long as they are of one kind.
func (t *teller) following(kind probe.Kind) []probe.Record {
	count := 0
	for count < len(t.records) && t.records[count].Kind == kind {
		count++
	}
	taken := t.records[:count]
	t.records = t.records[count:]
	return taken
}

// stack reads a list of frames, without the probe's own and those that started the runtime.
func (t *teller) stack() (frames []frame) {
	for _, record := range t.following(probe.KindFrame) {
		symbol := t.code.place(record.Words[0]).Symbol
		if symbol == llvm.EntrySymbol || strings.HasPrefix(symbol, "__libc_start") {
			break
		}
		if !strings.HasPrefix(symbol, "probe.") && !strings.HasPrefix(symbol, "__wrap_") {
			frames = append(frames, frame{record.Words[0], record.Words[1], record.Words[2:]})
		}
	}
	return frames
}

func (t *teller) begin(frames []frame) *flight {
	throw := Throw{Frames: []UnwindFrame{}, Cut: true}
	for _, each := range frames {
		place := t.code.place(each.returnAddress)
		throw.Frames = append(throw.Frames, UnwindFrame{CodePlace: place, StackPointer: hex(each.stackPointer)})
		throw.Cut = place.Symbol != llvm.RuntimeSymbol(image.Start) && len(frames) >= t.fewestCut()
		if throw.Line == 0 {
			throw.Line = place.Line
		}
	}
	f := &flight{throw: len(t.Throws), frames: frames, next: map[string]int{}, landed: -1}
	t.Throws, t.flights = append(t.Throws, throw), append(t.flights, f)
	return f
}

// fewestCut returns how many frames a stack must have to be taken for a part of one. Unwind's own
// stacks all start in one function, so the number does not matter. Others may start anywhere.
func (t *teller) fewestCut() int {
	if t.code.name == nil {
		return 0
	}
	const probesOwn = 2
	return probe.MaxFrames - probesOwn
}

// uncaught follows a search that came to the end of the stack.
func (t *teller) uncaught() {
	if f := t.latest(); f != nil {
		t.passUpTo(f, PhaseSearch, -1)
		t.Throws[f.throw].Uncaught = true
		t.flights = t.flights[:len(t.flights)-1]
	}
}

func (t *teller) latest() *flight {
	if len(t.flights) == 0 {
		return nil
	}
	return t.flights[len(t.flights)-1]
}

// step adds a step for one frame, and returns it so that the caller can say more.
func (t *teller) step(f *flight, phase string, index int, returnAddress uint64, verdict string) *UnwindStep {
	step := UnwindStep{Phase: phase, CodePlace: t.code.place(returnAddress), Verdict: verdict, Throw: f.throw, Frame: index}
	if phase == PhaseSearch || phase == PhaseCleanup {
		var caller *frame
		if index+1 < len(f.frames) {
			caller = &f.frames[index+1]
		}
		step.CFI, step.Site = t.code.rule(returnAddress, caller), t.code.site(returnAddress)
	}
	f.next[phase] = index + 1
	t.Steps = append(t.Steps, step)
	return &t.Steps[len(t.Steps)-1]
}

// passUpTo adds the frames that a phase went through without a record of their own. An end of -1 is
// beyond all that were recorded.
func (t *teller) passUpTo(f *flight, phase string, end int) {
	if end < 0 {
		end = len(f.frames)
	}
	for index := f.next[phase]; index < end; index++ {
		t.step(f, phase, index, f.frames[index].returnAddress, VerdictContinue)
	}
}

// The unwinder's own numbers: _UA_SEARCH_PHASE, _UA_HANDLER_FRAME and the _URC_ codes.
const (
	actionSearch       = 1
	actionHandlerFrame = 4
)

var verdicts = map[uint64]string{6: VerdictFound, 7: VerdictLand, 8: VerdictContinue}

// verdict follows one call of the personality routine.
func (t *teller) verdict(actions, stackPointer, returnAddress, result uint64) {
	f := t.latest()
	// A resume comes from the frame of its cleanup. Any later exception that is still in a cleanup of
	// its own was dropped there, by a jump or by another throw.
	for f != nil && f.landed >= 0 && f.holding(stackPointer) != f.landed {
		t.flights = t.flights[:len(t.flights)-1]
		f = t.latest()
	}
	if f == nil {
		return
	}
	phase, index := PhaseCleanup, f.holding(stackPointer)
	if actions&actionSearch != 0 {
		phase = PhaseSearch
	}
	resumed := f.landed >= 0
	f.landed = -1
	t.passUpTo(f, phase, index)
	if index >= 0 {
		step := t.step(f, phase, index, returnAddress, verdicts[result])
		step.Asked, step.Resumed, step.Handles = true, resumed, actions&actionHandlerFrame != 0
	}
	if verdicts[result] != VerdictLand {
		return
	}
	f.landed = index
	// Past the recorded frames there is nothing more to tell of it.
	if actions&actionHandlerFrame != 0 || index < 0 {
		t.flights = t.flights[:len(t.flights)-1]
	}
}

// jump follows a longjmp, which goes straight to the frame that holds the first of the buffers.
func (t *teller) jump() {
	buffers := t.following(probe.KindBuffer)
	f := t.begin(t.stack())
	t.flights = nil
	for n, buffer := range buffers {
		index := f.holding(buffer.Words[0])
		if index < 0 {
			return
		}
		shown := &t.Throws[f.throw].Frames[index]
		shown.Buffer = "outer"
		if n == 0 {
			shown.Buffer = "armed"
			t.step(f, PhaseJump, index, f.frames[index].returnAddress, VerdictLand)
		}
	}
}

// test follows a test that found the flag set, in the first of the given frames.
func (t *teller) test(frames []frame) {
	if len(frames) == 0 {
		return
	}
	f := t.latest()
	if f == nil || !f.isHeadingFor(frames[0]) {
		f = t.begin(frames) // The runtime threw it, and has returned already.
	}
	index := f.holding(frames[0].stackPointer)
	t.passUpTo(f, PhaseReturn, index)
	if index >= 0 {
		t.step(f, PhaseReturn, index, f.frames[index].returnAddress, VerdictContinue).Asked = true
	}
}

// isHeadingFor reports whether a frame is one that the exception has yet to return to.
func (f *flight) isHeadingFor(at frame) bool {
	if len(f.frames) > 0 && at.stackPointer > f.frames[len(f.frames)-1].stackPointer {
		return true
	}
	return f.holding(at.stackPointer) >= f.next[PhaseReturn]
}

// take follows a handler's taking the exception, which is in the frame of the last test or the throw.
func (t *teller) take(frames []frame) {
	f := t.latest()
	t.flights = nil
	if f == nil || len(frames) == 0 {
		return
	}
	switch index := f.holding(frames[0].stackPointer); {
	case index < 0:
	case index < f.next[PhaseReturn]:
		t.Steps[len(t.Steps)-1].Verdict = VerdictLand
	default:
		t.step(f, PhaseReturn, index, f.frames[index].returnAddress, VerdictLand)
	}
}
