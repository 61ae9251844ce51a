package vm

import (
	"fmt"
	"slices"

	"unwind/compiler/abi"
	"unwind/compiler/image"
	"unwind/compiler/ir"
)

// program is a module in bytecode, behind the runtime's functions if it is not the runtime.
type program struct {
	funcs   []function
	codes   []int32
	lists   [][]reg
	sites   []site
	runtime map[string]int32

	module *ir.Module
	image  *image.Image
	index  map[*ir.Func]int32
	chains map[*ir.Func][]*ir.Layout // before closures, the scopes around each function

	// What the translator must do because no pass has done it yet.
	findsRoots, testsPending, suspendsTasks bool

	traced bool // the machine stops before each instruction
	noted  bool // it also stops to tell a tracer of values and calls
	err    error
}

// strategies says what each exception strategy leaves for the VM to do.
var strategies = map[string]struct {
	// Something other than the program's own code carries an exception out of a call. The VM has no
	// such thing, so it tests for an exception in flight after each call.
	unwinds bool
}{
	ir.EHCheck: {},
	ir.EHSjLj:  {unwinds: true},
	ir.EHTable: {unwinds: true},
}

func translate(m *ir.Module, im *image.Image, rt *Runtime, traced, noted bool) (*program, error) {
	p := &program{
		module: m, image: im, index: map[*ir.Func]int32{}, runtime: map[string]int32{}, traced: traced, noted: noted,
		findsRoots:    !m.Holds(ir.Rooted),
		testsPending:  !m.Holds(ir.ExceptionsLowered) || strategies[m.Options.EH].unwinds,
		suspendsTasks: !m.Holds(ir.CoroutinesSplit) && m.UsesTasks(),
	}
	if rt != nil {
		p.funcs, p.codes, p.runtime = slices.Clone(rt.funcs), slices.Clone(rt.codes), rt.byName
	}
	for _, f := range m.Funcs {
		p.index[f] = int32(len(p.funcs))
		if rt == nil {
			p.runtime[f.Name] = p.index[f]
		}
		params := int32(3)
		if f.Is(ir.Direct) {
			params = int32(len(f.Params))
		}
		p.funcs = append(p.funcs, function{name: f.Name, user: !m.Runtime, params: params})
	}
	for _, f := range im.Codes {
		p.codes = append(p.codes, p.index[f])
	}
	if !m.Holds(ir.ClosuresConverted) {
		p.chains = scopeChains(m)
	}
	for _, f := range m.Funcs {
		(&translator{program: p, body: body{f: f}}).function()
	}
	if noted {
		p.noteCollections()
	}
	return p, p.err
}

// translator makes the bytecode of one function.
type translator struct {
	*program
	assembler
	body

	firstSlot reg
	line      uint64 // the current line, as it stands in the stack word

	leave   label // returns with an exception in flight
	handler label // before flatten, where an exception goes from here

	enclosing []*construct
	scopes    []scope
	buffers   jumpBuffers
	coroutine coroutine
}

func (t *translator) fail(format string, args ...any) {
	if t.err == nil {
		t.err = fmt.Errorf("the VM cannot translate @%s: %s", t.f.Name, fmt.Sprintf(format, args...))
	}
}

func (t *translator) function() {
	t.allocate()
	t.leave = t.newLabel()
	t.handler = t.leave
	t.enter(false)
	t.noteEntry(false)
	t.readArguments()
	for _, param := range t.f.Params {
		t.noteValue(param, t.regs[param.Num])
	}
	if t.module.Holds(ir.Flat) {
		t.findJumpBuffers()
		t.flatBlocks()
	} else {
		t.openScopes()
		t.sequence(t.f.Entry().Instrs)
		t.emit(opReturn, 0, 0, constant(abi.Undefined))
	}
	resumeEntry := t.resumeEntry()
	t.writeStubs()
	t.place(t.leave)
	t.emit(opReturn, 0, 0, constant(0))
	t.resolveLabels()

	roots := t.f.Roots
	if t.findsRoots {
		roots += t.fillLists()
	}
	for n := range t.code {
		if t.code[n].op == opEnter {
			t.code[n].imm += image.Weight(t.f, roots) << image.DepthShift
		}
	}
	f := &t.funcs[t.index[t.f]]
	f.code, f.size = t.code, t.placeOutgoing()
	if resumeEntry > 0 {
		resume := *f
		resume.entry = resumeEntry
		t.codes[t.coroutine.code] = int32(len(t.funcs))
		t.funcs = append(t.funcs, resume)
	}
}

// allocate gives every instruction and slot a register of its own.
func (t *translator) allocate() {
	t.reserve(max(t.funcs[t.index[t.f]].params, 3))
	t.allocateInstrs()
	for n, param := range t.f.Params {
		t.regs[param.Num] = firstArg + reg(n)
		if t.findsRoots || t.traced || !t.f.Is(ir.Direct) {
			t.regs[param.Num] = t.newReg(param.Type)
		}
	}
	t.firstSlot = reg(len(t.types))
	for _, slot := range t.f.Slots {
		t.newReg(slot.Type)
	}
}

func (t *translator) allocateInstrs() {
	t.regs, t.uses = make([]reg, t.f.NumInstrs), make([]int32, t.f.NumInstrs)
	for instr := range t.f.AllInstrs() {
		for _, arg := range instr.Args {
			if !arg.IsConstant() {
				t.uses[arg.Num]++
			}
		}
		t.regs[instr.Num] = t.discard
		if instr.Type != ir.Void && !t.isAlias(instr) {
			t.regs[instr.Num] = t.newReg(instr.Type)
		}
	}
}

// isAlias reports whether an instruction leaves its operand's bits alone, and so needs no code.
// Where the translator finds the roots, a register must keep one type.
func (t *translator) isAlias(instr *ir.Instr) bool {
	same := instr.Op == ir.OpBitcast || instr.Op == ir.OpZExt || instr.Op == ir.OpUnbox && instr.Type == ir.F64
	return same && !t.findsRoots && !t.traced && !instr.Args[0].IsConstant()
}

// enter moves the stack word past this frame, checks the depth and records the call.
func (t *translator) enter(resumed bool) {
	size := constant(uint64(8 * image.FrameWords(t.f)))
	if t.f.ChecksDepth() {
		tooDeep := t.newLabel()
		t.emit(opEnter, int32(tooDeep), 0, size)
		t.outOfLine(tooDeep, func() {
			t.emit(opTooDeep, 0, 0, constant(0))
			// The frame's roots are not written yet, so the collector must not see them.
			t.emit(opSub64, wordReg, wordReg, size)
			t.emit(opCall, t.discard, t.runtimeFunc(image.StackOverflow, 0), constant(0))
			t.jump(t.leave)
		})
	} else if size.imm > 0 {
		t.emit(opAdd64, wordReg, wordReg, size)
	}
	if image.IsRecorded(t.f) {
		const lastWord = 1<<64 - 8
		t.emit(opAnd, t.discard, wordReg, constant(image.MaxLine<<image.LineShift))
		t.emit(opOr, t.discard, t.discard, constant(t.image.CallRecord(t.f, resumed)))
		t.emit(opStore64, t.discard, wordReg, constant(lastWord))
	}
	if !t.module.Runtime {
		t.emit(opAnd, wordReg, wordReg, constant(^uint64(image.MaxLine<<image.LineShift)))
		t.emit(opPoll, 0, 0, constant(0))
		t.line = image.LineBits(t.f.Pos)
	}
}

// The machine arguments of a function that is not direct.
const (
	calleeArg = firstArg + iota
	thisArg
	countArg
)

func (t *translator) readArguments() {
	for n, param := range t.f.Params {
		if t.f.Is(ir.Direct) {
			t.move(t.regs[param.Num], operand{reg: firstArg + reg(n)})
		} else {
			t.emit(opParam, t.regs[param.Num], countArg, constant(uint64(n)))
		}
	}
	for _, instr := range t.f.Entry().Instrs {
		switch instr.Op {
		case ir.OpCallee:
			t.move(t.regs[instr.Num], operand{reg: calleeArg})
		case ir.OpThis:
			t.move(t.regs[instr.Num], operand{reg: thisArg})
		case ir.OpArgCount:
			t.move(t.regs[instr.Num], operand{reg: countArg})
		}
	}
	for _, slot := range t.f.Slots {
		initial := uint64(0)
		if slot.Type == ir.Value {
			initial = abi.Hole
		}
		t.move(t.slot(slot), constant(initial))
	}
}

func (t *translator) slot(slot *ir.Slot) reg { return t.firstSlot + reg(slot.Num) }

func (t *translator) outOfLine(at label, write func()) {
	line := t.line
	t.stubs = append(t.stubs, func() {
		t.line = line
		t.place(at)
		write()
	})
}

// writeStubs emits the code that was put out of line, which may itself add more.
func (t *translator) writeStubs() {
	for n := 0; n < len(t.stubs); n++ {
		t.stubs[n]()
	}
}

func (t *translator) operand(v *ir.Instr) operand {
	switch {
	case v.Op == ir.OpString:
		return operand{imm: uint64(t.image.String(v.Text)), load: true}
	case v.IsConstant():
		return constant(v.Bits)
	case v.Op == ir.OpParam && t.depth > 0:
		return t.params[v.Num]
	case t.isAlias(v):
		return t.operand(v.Args[0])
	}
	return operand{reg: t.regs[v.Num]}
}

func (t *translator) operands(values []*ir.Instr) []operand {
	all := make([]operand, len(values))
	for n, v := range values {
		all[n] = t.operand(v)
	}
	return all
}

// x returns a register that holds an instruction's nth operand.
func (t *translator) x(instr *ir.Instr, n int) reg { return t.inRegister(t.operand(instr.Args[n])) }

// y returns an instruction's nth operand.
func (t *translator) y(instr *ir.Instr, n int) operand { return t.operand(instr.Args[n]) }

func (t *translator) runtimeFunc(name string, args int) int32 {
	n, ok := t.runtime[name]
	if !ok {
		t.fail("the runtime has no function @%s", name)
	} else if params := int(t.funcs[n].params); params != args {
		t.fail("the runtime's @%s takes %d arguments, not %d", name, params, args)
	}
	return n
}

// call emits a call of a function, or with opCallCode of the code id in a register.
func (t *translator) call(op opcode, result reg, callee int32, collects bool, args ...operand) {
	for n, arg := range args {
		t.move(t.outgoing(n), arg)
	}
	if collects && t.findsRoots {
		t.emit(opRoots, 0, wordReg, constant(0))
	}
	t.emit(op, result, callee, constant(t.line))
}

// callRuntime calls the runtime function of an op that the translator uses on its own account.
func (t *translator) callRuntime(op ir.Op, result reg, args ...operand) {
	t.call(opCall, result, t.runtimeFunc(op.Info().Runtime, len(args)), op.Is(ir.Allocates), args...)
}
