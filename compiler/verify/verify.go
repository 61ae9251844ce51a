// Package verify checks the invariants of each stage of the IR. It runs after every pass.
package verify

import (
	"fmt"

	"unwind/compiler/ir"
)

// maxProblems bounds a report, since one fault in a pass can break every function.
const maxProblems = 20

// Module returns what is wrong with a numbered module, for the stage that it says it is at.
func Module(m *ir.Module) []Problem {
	c := &checker{
		module: m, stage: stageOf(m),
		funcs: make(map[*ir.Func]bool, len(m.Funcs)), layouts: map[*ir.Layout]bool{m.Globals: true},
	}
	for _, f := range m.Funcs {
		c.funcs[f] = true
	}
	for _, l := range m.Layouts {
		c.layouts[l] = true
	}
	if main := m.Func(ir.MainName); main == nil || main.Is(ir.Direct) {
		c.report(Problem{Func: main}, "the top level must be a function @%s that is not direct", ir.MainName)
	}
	for _, l := range m.AllLayouts() {
		for _, field := range l.Fields {
			if !storable(field.Type) {
				c.report(Problem{}, "the field %s of @%s cannot hold a %s", field.Name, l.Name, field.Type)
			}
		}
	}
	for _, f := range m.Funcs {
		c.checkFunc(f)
	}
	return c.problems
}

type checker struct {
	module   *ir.Module
	stage    stage
	funcs    map[*ir.Func]bool
	layouts  map[*ir.Layout]bool
	problems []Problem
	count    int

	f      *ir.Func
	instrs []*ir.Instr // those of f, by number
	blocks []*ir.Block
}

func (c *checker) report(p Problem, format string, args ...any) {
	c.count++
	if c.count > maxProblems {
		return
	}
	p.Message = fmt.Sprintf(format, args...)
	if p.Func == nil {
		p.Func = c.f
	}
	if p.Block == nil && p.Use != nil {
		p.Block = p.Use.Block
	}
	c.problems = append(c.problems, p)
}

func (c *checker) fail(use *ir.Instr, format string, args ...any) {
	c.report(Problem{Use: use}, format, args...)
}

// checkFunc goes from the checks that need nothing to those that rely on the earlier ones.
func (c *checker) checkFunc(f *ir.Func) {
	c.f = f
	c.instrs = append(c.instrs[:0], f.Params...)
	c.blocks = c.blocks[:0]
	for b := range f.AllBlocks() {
		c.blocks = append(c.blocks, b)
	}
	for instr := range f.AllInstrs() {
		c.instrs = append(c.instrs, instr)
	}
	shape := c.checkRegions
	if c.stage.Has(ir.Flat) {
		shape = c.checkGraph
	}
	before := c.count
	for _, check := range []func(){c.checkOwnership, c.checkInstrs, shape} {
		check()
		if c.count > before {
			return
		}
	}
}

func (c *checker) checkInstrs() {
	c.checkSignature()
	for _, b := range c.blocks {
		for n, instr := range b.Instrs {
			if instr.EndsBlock() && n < len(b.Instrs)-1 {
				c.fail(instr, "`%s` must be the last instruction of %s", instr.Op, b.Name)
			}
			if why := c.stage.misplaced[instr.Op]; why != "" {
				c.fail(instr, "`%s` %s", instr.Op, why)
			} else {
				c.checkTypes(instr)
			}
		}
	}
	c.checkEntry()
}

func (c *checker) checkSignature() {
	f := c.f
	for _, slot := range f.Slots {
		if !storable(slot.Type) && (slot.Type != ir.Token || !c.isUsed(slot)) {
			c.report(Problem{}, "the slot $%s cannot hold a %s", slot.Name, slot.Type)
		}
	}
	for _, param := range f.Params {
		if !storable(param.Type) || param.Type != ir.Value && !f.Is(ir.Direct) {
			c.report(Problem{}, "the parameter %s of @%s cannot be a %s", param.Ref(), f.Name, param.Type)
		}
	}
	if f.Result == ir.Token || f.Result != ir.Value && (f.HasCode() || f.Is(ir.Generator|ir.Async)) {
		c.report(Problem{}, "@%s cannot return a %s", f.Name, f.Result)
	}
	if f.Is(ir.Resume) && (!f.Is(ir.Direct) || len(f.Params) != 3 ||
		f.Params[0].Type != ir.Value || f.Params[1].Type != ir.Value || f.Params[2].Type != ir.I32) {
		c.report(Problem{}, "a resume function is direct and takes a value, a value and an i32")
	}
}

// isUsed reports whether an instruction names the slot, which then makes a better report.
func (c *checker) isUsed(slot *ir.Slot) bool {
	for _, instr := range c.instrs {
		if instr.Slot == slot {
			return true
		}
	}
	return false
}

// checkEntry checks that the call's arguments are read before anything can overwrite them, and that
// a coroutine starts before it suspends.
func (c *checker) checkEntry() {
	open, started := true, false
	for _, instr := range c.instrs[len(c.f.Params):] {
		started = started || instr.Op == ir.OpCoroStart
		c.require(started || !instr.Op.Is(ir.Suspension), instr, "must come after `coro.start`")
		switch {
		case !instr.Op.Is(ir.Entry):
			open = open && !instr.Op.Is(ir.Allocates|ir.Structured) && !instr.EndsBlock()
		case c.f.Is(ir.Direct):
			c.fail(instr, "a direct function has no `%s`", instr.Op)
		case !open:
			c.fail(instr, "`%s` must come at the start of the function", instr.Op)
		}
	}
}

func storable(t ir.Type) bool { return t != ir.Void && t != ir.Token }
