package vm

import "unwind/compiler/ir"

type site struct {
	instr *ir.Instr
	live  []reg
}

type tracer struct{}

func (t *translator) markStep(instr *ir.Instr) {
	t.emit(opStep, 0, 0, constant(uint64(len(t.sites))))
	t.sites = append(t.sites, site{instr: instr})
}

func (t *tracer) attach(*machine, *program) {}

func (t *tracer) step(*instr, registers) error { return nil }
