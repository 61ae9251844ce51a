package vm

import (
	"unwind/compiler/abi"
	"unwind/compiler/ir"
)

// This file is the translator's side of a trace: the places at which the machine stops.

// site is one opStep. It is a step, which comes just before an instruction, or else a note, which tells
// the tracer of something that has just happened.
type site struct {
	function int32 // the one whose code it is in
	note     func(*tracer)

	instr    *ir.Instr
	operands []operand
	cleanup  *guard // before finally, the innermost one that is running
}

func (t *translator) addSite(s site) {
	s.function = t.index[t.f]
	t.emit(opStep, 0, 0, constant(uint64(len(t.sites))))
	t.sites = append(t.sites, s)
}

func (t *translator) markStep(instr *ir.Instr) {
	s := site{instr: instr, operands: t.operands(instr.Args), cleanup: t.runningGuard()}
	// The exception is not pending until it has been caught.
	if s.cleanup != nil && s.cleanup.caught == instr {
		s.cleanup = s.cleanup.outer
	}
	t.addSite(s)
}

func (t *translator) note(note func(*tracer)) {
	if t.noted {
		t.addSite(site{note: note})
	}
}

func (t *translator) noteEntry(resumes bool) {
	f := t.f
	if resumes || f.Is(ir.Resume) {
		t.note(func(tr *tracer) { tr.enterResumption(f) })
	} else {
		t.note(func(tr *tracer) { tr.enterCall(f) })
	}
}

// noteValue tells the tracer of a value that has just come to be in a register, if it may be shown.
func (t *translator) noteValue(value *ir.Instr, in reg) {
	if !t.noted || value.Defines == nil && !standsForItself(value) {
		return
	}
	t.note(func(tr *tracer) { tr.define(tr.top().call, value, value.Type, *tr.regs.at(in)) })
}

// noteArrivals comes at the start of a flat block. Its phis have their values then, and so have its
// phics, although they come after the op that opens a handler.
func (t *translator) noteArrivals(b *ir.Block) {
	for _, instr := range b.Instrs {
		switch instr.Op {
		case ir.OpPhi:
			t.noteValue(instr, t.regs[instr.Num])
		case ir.OpPhiC:
			t.noteValue(instr, t.slot(instr.Slot))
		}
	}
}

// noteEffects comes after the code of an instruction that has gone on normally.
func (t *translator) noteEffects(instr *ir.Instr) {
	if !t.noted || instr.Op == ir.OpPhi || instr.Op == ir.OpPhiC {
		return
	}
	result := t.regs[instr.Num]
	t.noteValue(instr, result)
	switch instr.Op {
	case ir.OpStore, ir.OpUpsilon:
		slot := t.slot(instr.Slot)
		t.note(func(tr *tracer) { tr.store(instr, *tr.regs.at(slot)) })
	case ir.OpGlobalStore:
		t.note(func(tr *tracer) { tr.written[instr.Field] = true })
	case ir.OpEnvNew, ir.OpEnvCopy:
		if instr.Pos.Inlined == nil {
			t.noteEnv(instr.Layout, result)
		} else {
			t.note(func(tr *tracer) { tr.newInlinedEnv(instr.Layout, *tr.regs.at(result)) })
		}
	case ir.OpEnv: // A direct part has its closure as a parameter, where its entry did not look.
		if instr.Pos.Inlined == nil {
			t.note(func(tr *tracer) { tr.adoptOuterEnvs(tr.top().call, *tr.regs.at(result)) })
		}
	case ir.OpFrameNew:
		t.note(func(tr *tracer) { tr.frames[*tr.regs.at(result)] = tr.top().call })
	case ir.OpCoroCreate:
		t.noteGenerator(result)
	}
}

func (t *translator) noteEnv(layout *ir.Layout, env reg) {
	t.note(func(tr *tracer) { tr.newEnv(layout, *tr.regs.at(env)) })
}

func (t *translator) noteGenerator(generator reg) {
	if t.f.Is(ir.Generator) {
		t.note(func(tr *tracer) { tr.top().generator = *tr.regs.at(generator) })
	}
}

// noteCleanup comes at the start of a guard's cleanup, before the pass finally has run.
func (t *translator) noteCleanup(g *guard, owner *ir.Instr) {
	result := t.f.Result
	t.note(func(tr *tracer) {
		code := int(*tr.regs.at(g.code))
		if code == abi.CompletionNormal && owner.Point != nil {
			tr.top().guards[g] = normalOrReturn(owner.Point.ThenReturns)
			return
		}
		carried := pick(code == abi.CompletionReturn && result != ir.Void, result, ir.Value)
		tr.top().guards[g] = entered{code, &held{t: carried, bits: *tr.regs.at(g.value)}}
	})
}

// noteHandler comes at the start of the region that a guard has for an exception.
func (t *translator) noteHandler(g *guard) {
	t.note(func(tr *tracer) {
		tr.top().guards[g] = entered{abi.CompletionThrow, &held{t: ir.Value, bits: tr.machine.exception()}}
	})
}

// collectFunc is the runtime's function that does a whole collection.
const collectFunc = "collect"

// noteCollections wraps the runtime's collector in a function that tells the tracer when it has run.
func (p *program) noteCollections() {
	wrapper, found := p.runtime[collectFunc]
	if !found {
		return
	}
	p.funcs = append(p.funcs, p.funcs[wrapper])
	var a assembler
	a.reserve(0)
	a.emit(opCall, a.discard, int32(len(p.funcs)-1), constant(0))
	a.emit(opStep, 0, 0, constant(uint64(len(p.sites))))
	a.emit(opReturn, 0, 0, constant(0))
	p.sites = append(p.sites, site{function: wrapper, note: (*tracer).collected})
	size := a.placeOutgoing()
	p.funcs[wrapper] = function{name: collectFunc, code: a.code, size: size}
}
