package vm

import (
	"slices"

	"unwind/compiler/ir"
)

// The runtime is written as many tiny functions, and calls would take most of the VM's time. So
// the translator copies those into their callers. It never does this to a program's functions.

const (
	tinySize       = 16
	maxInlineDepth = 4
)

// body is the state of translating one function's instructions, perhaps in the middle of another's.
type body struct {
	f      *ir.Func
	regs   []reg // by instruction number
	uses   []int32
	blocks []label
	stubs  []func() // code that goes out of line

	// In a copy: how deep it is, its parameters, and where its returns lead.
	depth  int
	params []operand
	result reg
	end    label
}

func (t *translator) worthInlining(f *ir.Func) bool {
	return t.module.Runtime && t.depth < maxInlineDepth && f.Roots == 0 && len(f.Slots) == 0 && !f.ChecksDepth() &&
		!f.Is(ir.Cold) && (f.Is(ir.Inline) || f.NumInstrs <= tinySize)
}

func (t *translator) inline(call *ir.Instr) {
	outer, firstReg := t.body, len(t.types)
	t.body = body{f: call.Func, depth: t.depth + 1, params: t.operands(call.Args), result: t.regs[call.Num], end: t.newLabel()}
	t.allocateInstrs()
	if entry := t.f.Entry(); entry.Last().Op == ir.OpReturn {
		// With no label in the way, a comparison that is returned can fuse with the caller's branch.
		last := len(entry.Instrs) - 1
		if last > 0 && slices.Contains(entry.Last().Args, entry.Instrs[last-1]) {
			t.regs[entry.Instrs[last-1].Num] = t.result
		}
		for _, instr := range entry.Instrs[:last] {
			t.instruction(instr)
		}
		t.setResult(entry.Last())
	} else {
		t.flatBlocks()
		t.writeStubs()
		t.place(t.end)
	}
	t.mostRegs = max(t.mostRegs, len(t.types))
	t.body, t.types = outer, t.types[:firstReg]
}

func (t *translator) setResult(ret *ir.Instr) {
	if len(ret.Args) > 0 {
		t.move(t.result, t.y(ret, 0))
	}
}
