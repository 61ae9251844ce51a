package vm

import (
	"slices"
	"strings"

	"unwind/compiler/ir"
)

// site is what the tracer knows of one opStep. One with no instruction marks a function's entry.
type site struct {
	instr    *ir.Instr
	event    string
	operands []operand
	result   reg
	live     []reg
	cleanup  *guard // before finally, the innermost one that is running
	owner    *translator
}

func (t *translator) markEntry(event string) {
	if !t.traced {
		return
	}
	if t.names == nil {
		t.nameRegisters()
	}
	t.addSite(site{event: pick(t.f.Is(ir.Resume), eventResume, event)})
}

func (t *translator) markStep(instr *ir.Instr) {
	s := site{instr: instr, event: eventOf(instr), operands: t.operands(instr.Args), result: t.regs[instr.Num], owner: t}
	for _, c := range t.enclosing {
		if c.guard != nil && c.guard.running {
			s.cleanup = c.guard
		}
	}
	t.addSite(s)
}

func (t *translator) addSite(s site) {
	t.emit(opStep, 0, 0, constant(uint64(len(t.sites))))
	t.sites = append(t.sites, s)
}

// nameRegisters finds the registers that hold variables: slots, and after ssa the named values.
func (t *translator) nameRegisters() {
	t.names = map[reg]string{}
	name := func(r reg, name string) {
		if stem := ir.Stem(name); stem != "" {
			t.names[r] = stem
		}
	}
	for _, slot := range t.f.Slots {
		name(t.slot(slot), slot.Name)
	}
	for _, param := range t.f.Params {
		name(t.regs[param.Num], param.Name)
	}
	for instr := range t.f.AllInstrs() {
		if t.module.Holds(ir.InSSA) && instr.Type != ir.Void && instr.Type != ir.Token {
			name(t.regs[instr.Num], instr.Name)
		}
	}
}

func eventOf(instr *ir.Instr) string {
	switch instr.Op {
	case ir.OpThrow, ir.OpExnSet, ir.OpRaise, ir.OpResumeUnwind, ir.OpLongjmp:
		return eventThrow
	case ir.OpCatch, ir.OpExnTake, ir.OpLandingPad, ir.OpLanded:
		return eventHandler
	case ir.OpYield, ir.OpYieldResult, ir.OpAwait, ir.OpSuspend, ir.OpPause, ir.OpSleep:
		return eventSuspend
	}
	if b := instr.Block; instr == b.Instrs[len(b.Phis())] && opensCleanup(b) {
		return eventCleanup
	}
	return pick(instr.Op == ir.OpReturn || instr.Op == ir.OpPropagate, eventReturn, "")
}

// opensCleanup reports whether a block starts a finally block or a disposal. Once regions are gone,
// only its name says so.
func opensCleanup(b *ir.Block) bool {
	if owner := b.Parent; owner != nil && slices.Contains([]ir.Op{ir.OpTryFinally, ir.OpCleanup, ir.OpDefer}, owner.Op) {
		return owner.Op == ir.OpDefer || b != owner.Regions[0]
	}
	stem := ir.Stem(b.Name)
	return stem == "finally" || stem == "cleanup" || strings.HasPrefix(stem, "finally.body")
}
