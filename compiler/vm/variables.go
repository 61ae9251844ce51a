package vm

import (
	"slices"
	"strconv"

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

// The names that the pass finally gives to a pending completion, and to what each kind carries.
const completionName = "completion"

var carriedNames = map[uint64]string{abi.CompletionThrow: "exception", abi.CompletionReturn: "result"}

// liveNamed returns the last live register that holds the variable, or zeroReg.
func (v frameView) liveNamed(name string) reg {
	for _, r := range slices.Backward(v.at.live) {
		if v.at.owner.names[r] == name && name != "" {
			return r
		}
	}
	return zeroReg
}

// completion says how the innermost running cleanup was entered.
func (v frameView) completion() string {
	code := v.liveNamed(completionName)
	carried := v.liveNamed(carriedNames[*v.regs.at(code)])
	if g := v.at.cleanup; g != nil {
		code, carried = g.code, g.value
	}
	if v.at.owner.types[code] != ir.I32 {
		return ""
	}
	kind := *v.regs.at(code)
	name := [...]string{"normal", "throw", "return", "jump"}[min(kind, abi.CompletionJump)]
	if carriedNames[kind] != "" && slices.Contains(v.at.live, carried) {
		return name + " " + v.register(carried)
	}
	return name
}
