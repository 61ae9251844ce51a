package vm

import (
	"slices"
	"strconv"
	"strings"

	"unwind/compiler/abi"
	"unwind/compiler/ir"
)

// variable is the last that was seen of one. Only a live register can be rendered, since the
// collector may have freed what a dead one points to, so a dead variable keeps its last text.
type variable struct {
	Var
	reg reg
}

// frameView reads the frame of a function that stands at a step.
type frameView struct {
	*tracer
	at   *site
	regs registers
}

func (v frameView) bits(o operand) uint64 {
	if o.load {
		return *v.machine.word(o.imm)
	}
	return *v.regs.at(o.reg) + o.imm
}

func (v frameView) render(t ir.Type, bits uint64) string {
	switch t.Repr() {
	case ir.I1:
		return strconv.FormatBool(bits != 0)
	case ir.I32:
		return strconv.Itoa(int(int32(bits)))
	case ir.I64:
		return strconv.FormatInt(int64(bits), 10)
	case ir.F64:
		return formatNumber(float(bits))
	}
	free := v.regs.from(v.program.funcs[v.program.index[v.at.owner.f]].size)
	return v.runtime.describe(v.machine, free, bits)
}

func (v frameView) register(r reg) string { return v.render(v.at.owner.types[r], *v.regs.at(r)) }

func (a *activation) find(name string) *variable {
	n := slices.IndexFunc(a.vars, func(known variable) bool { return known.Name == name })
	if n < 0 {
		n, a.vars = len(a.vars), append(a.vars, variable{Var: Var{Name: name}})
	}
	return &a.vars[n]
}

// variables brings a call's variables up to date, and returns them and the globals.
func (v frameView) variables(call *activation) []Var {
	names := v.at.owner.names
	v.noteWrite(call)
	for _, r := range v.at.live {
		if names[r] == "" || *v.regs.at(r) == abi.Hole {
			continue
		}
		// Of several live values of one variable, the one that was made last stands for it.
		if known := call.find(names[r]); known.reg == r || !slices.Contains(v.at.live, known.reg) {
			known.reg, known.Value = r, v.register(r)
		}
	}
	vars := make([]Var, 0, len(call.vars))
	for _, known := range call.vars[max(len(call.vars)-maxListed, 0):] {
		vars = append(vars, known.Var)
	}
	globals := v.program.module.Globals.Fields
	for _, field := range globals[:min(len(globals), maxListed)] {
		bits := *v.machine.word(uint64(v.program.image.Global(field)))
		if bits != abi.Hole && !slices.ContainsFunc(vars, func(local Var) bool { return local.Name == field.Name }) {
			vars = append(vars, Var{field.Name, v.render(field.Type, bits)})
		}
	}
	return vars
}

// noteWrite records the variable that the call's last instruction wrote, or read from an environment.
func (v frameView) noteWrite(call *activation) {
	last := call.last
	if last == nil || v.at.event == eventHandler || *v.machine.pending() != 0 {
		return
	}
	name, t, bits, r := v.at.owner.names[last.result], last.instr.Type, *v.regs.at(last.result), last.result
	switch instr := last.instr; instr.Op {
	case ir.OpStore, ir.OpUpsilon:
		r = v.at.owner.slot(instr.Slot)
		name, t, bits = v.at.owner.names[r], instr.Slot.Type, *v.regs.at(r)
	case ir.OpEnvLoad, ir.OpSharedLoad:
		name = ir.Stem(instr.Field.Name)
	case ir.OpEnvStore, ir.OpSharedStore:
		name, t, bits = ir.Stem(instr.Field.Name), instr.Field.Type, v.bits(last.operands[len(last.operands)-1])
	case ir.OpGlobalLoad:
		return
	}
	if name != "" && bits != abi.Hole {
		known := call.find(name)
		known.reg, known.Value = r, v.render(t, bits)
	}
}

func (v frameView) exception() string {
	switch {
	case v.at.event == eventThrow:
		return v.render(ir.Value, v.bits(v.at.operands[0]))
	case *v.machine.pending() != 0:
		return v.render(ir.Value, *v.machine.word(abi.ExnValue))
	}
	return ""
}

// The stems of the names that the pass finally gives to a pending completion and to what it carries.
const (
	completionName = "completion"
	carriedName    = "pending"
)

// completion says how the innermost running cleanup was entered.
func (v frameView) completion() string {
	var code, carried reg
	if g := v.at.cleanup; g != nil {
		code, carried = g.code, g.value
	}
	for _, r := range v.at.live {
		if name := v.at.owner.names[r]; v.at.cleanup != nil {
			break
		} else if name == completionName && v.at.owner.types[r] == ir.I32 {
			code = r
		} else if strings.HasPrefix(name, carriedName) && *v.regs.at(r) != abi.Hole {
			carried = r
		}
	}
	if code == zeroReg {
		return ""
	}
	kind := *v.regs.at(code)
	name := [...]string{"normal", "throw", "return", "jump"}[min(kind, abi.CompletionJump)]
	if (kind == abi.CompletionThrow || kind == abi.CompletionReturn) && slices.Contains(v.at.live, carried) {
		return name + " " + v.register(carried)
	}
	return name
}
