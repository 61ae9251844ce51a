package vm

import "unwind/compiler/ir"

// operand is a register plus a constant or, for a string constant, the word at a constant address.
type operand struct {
	reg  reg
	imm  uint64
	load bool
}

func constant(bits uint64) operand { return operand{imm: bits} }

// label names a place in the code. Until resolveLabels, a jump holds one in place of a distance.
type label int32

// numScratch is enough for the three operands of one instruction.
const numScratch = 3

// assembler collects the code and the registers of one function.
type assembler struct {
	code     []instr
	labels   []int32
	labelled int       // the length of the code when a label was last placed
	types    []ir.Type // by register; Void for those that liveness ignores

	discard, firstScratch, nextScratch reg
	mostRegs                           int // the most that there have been, where some were used again
	maxOutgoing                        int
}

// reserve sets aside the fixed registers of a function with so many machine arguments.
func (a *assembler) reserve(args int32) {
	a.discard = firstArg + args
	a.firstScratch = a.discard + 1
	a.types = make([]ir.Type, a.firstScratch+numScratch)
}

func (a *assembler) newReg(t ir.Type) reg {
	a.types = append(a.types, t)
	return reg(len(a.types) - 1)
}

// outgoing stands for a callee's nth argument, until placeOutgoing knows the frame's size.
func (a *assembler) outgoing(n int) reg {
	a.maxOutgoing = max(a.maxOutgoing, n+1)
	return -(firstArg + reg(n))
}

// placeOutgoing puts callees' frames behind this one, and returns the registers that both need.
func (a *assembler) placeOutgoing() int32 {
	size := reg(max(len(a.types), a.mostRegs))
	for n := range a.code {
		switch in := &a.code[n]; {
		case in.op == opCall || in.op == opCallCode:
			in.c = size
		case in.op.writes() && in.a < 0:
			in.a = size - in.a
		}
	}
	return size + firstArg + reg(a.maxOutgoing)
}

func (a *assembler) emit(op opcode, first, x reg, y operand) {
	if y.load {
		y = operand{reg: a.inRegister(y)}
	}
	a.code = append(a.code, instr{op: op, a: first, b: x, c: y.reg, imm: y.imm})
}

func (a *assembler) move(to reg, from operand) {
	if from.load {
		a.emit(opLoad64, to, zeroReg, constant(from.imm))
	} else if from != (operand{reg: to}) {
		a.emit(opMove, to, 0, from)
	}
}

// inRegister returns a register that holds the operand for the next instruction.
func (a *assembler) inRegister(o operand) reg {
	if o.imm == 0 {
		return o.reg
	}
	a.nextScratch = (a.nextScratch + 1) % numScratch
	a.move(a.firstScratch+a.nextScratch, o)
	return a.firstScratch + a.nextScratch
}

func (a *assembler) newLabel() label {
	a.labels = append(a.labels, -1)
	return label(len(a.labels) - 1)
}

// place binds a label to the next instruction, and drops a jump to it from the one before.
func (a *assembler) place(l label) {
	if last := a.last(); last != nil && last.op == opJump && last.a == int32(l) {
		a.code = a.code[:len(a.code)-1]
	}
	a.labels[l], a.labelled = int32(len(a.code)), len(a.code)
}

// last returns the instruction just emitted, unless control can also get past it by a label.
func (a *assembler) last() *instr {
	if len(a.code) == a.labelled {
		return nil
	}
	return &a.code[len(a.code)-1]
}

func (a *assembler) jump(to label) { a.emit(opJump, int32(to), 0, constant(0)) }

func (a *assembler) jumpIf(op opcode, x reg, y operand, to label) { a.emit(op, int32(to), x, y) }

func (a *assembler) resolveLabels() {
	for n := range a.code {
		if in := &a.code[n]; in.op.jumps() {
			in.a = a.labels[in.a] - int32(n)
		}
	}
}
