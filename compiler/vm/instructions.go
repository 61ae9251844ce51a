package vm

import (
	"math/bits"

	"unwind/compiler/abi"
	"unwind/compiler/image"
	"unwind/compiler/ir"
)

// arithmetic gives the opcodes of the ops that are one instruction: for 32-bit operands, then for
// others. Those of one operand take it as y.
var arithmetic = map[ir.Op][2]opcode{
	ir.OpIAdd: {opAdd32, opAdd64}, ir.OpISub: {opSub32, opSub64}, ir.OpIMul: {opMul32, opMul64},
	ir.OpIDiv: {opDiv32, opDiv64}, ir.OpIRem: {opRem32, opRem64},
	ir.OpUDiv: {opUDiv, opUDiv}, ir.OpURem: {opURem, opURem},
	ir.OpIAnd: {opAnd, opAnd}, ir.OpIOr: {opOr, opOr}, ir.OpIXor: {opXor, opXor},
	ir.OpIShl: {opShl32, opShl64}, ir.OpIShr: {opShr32, opShr64}, ir.OpUShr: {opUShr32, opUShr64},
	ir.OpClz: {opClz32, opClz64}, ir.OpSExt: {opSExt, opSExt},
	ir.OpIEq: {opEq, opEq}, ir.OpINe: {opNe, opNe}, ir.OpULt: {opULt, opULt}, ir.OpSame: {opEq, opEq},
	ir.OpILt: {opLt32, opLt64}, ir.OpILe: {opLe32, opLe64},
	ir.OpIToF: {opI32ToF, opI64ToF}, ir.OpUToF: {opUToF, opUToF},
	ir.OpFAdd: {1: opFAdd}, ir.OpFSub: {1: opFSub}, ir.OpFMul: {1: opFMul}, ir.OpFDiv: {1: opFDiv},
	ir.OpFSqrt: {1: opFSqrt}, ir.OpFFloor: {1: opFFloor}, ir.OpFCeil: {1: opFCeil},
	ir.OpFTrunc: {1: opFTrunc}, ir.OpFRound32: {1: opFRound32},
	ir.OpFEq: {1: opFEq}, ir.OpFLt: {1: opFLt}, ir.OpFLe: {1: opFLe},
	ir.OpZExt: {opMove, opMove}, ir.OpBitcast: {opMove, opMove}, ir.OpHostGrow: {opGrow, opGrow},
}

// mirrored gives the comparisons that are others with their operands exchanged.
var mirrored = map[ir.Op]ir.Op{ir.OpIGt: ir.OpILt, ir.OpIGe: ir.OpILe, ir.OpFGt: ir.OpFLt, ir.OpFGe: ir.OpFLe}

const signBit = 1 << 63

// begin starts the code of an IR instruction.
func (t *translator) begin(instr *ir.Instr) {
	if !t.module.Runtime {
		t.line = t.image.LineBits(instr.Pos)
		if t.line == 0 {
			t.line = image.LineBits(t.f.Pos)
		}
	}
	if t.traced && instr.Op != ir.OpPhi {
		t.markStep(instr)
	}
}

// instruction translates an instruction that has no regions and goes on to the next, unless it throws.
func (t *translator) instruction(instr *ir.Instr) {
	switch {
	case t.isAlias(instr):
	case instr.Op.Info().Runtime != "":
		t.runtimeOp(instr)
		t.afterCall(instr)
	case instr.Op == ir.OpCallDirect && t.worthInlining(instr.Func):
		t.inline(instr)
	case instr.Op == ir.OpCallDirect:
		t.call(opCall, t.regs[instr.Num], t.index[instr.Func], instr.MayCollect(), t.operands(instr.Args)...)
		t.afterCall(instr)
	case instr.Op == ir.OpCallCode:
		code := t.newReg(ir.Void)
		t.move(code, t.y(instr, 0))
		t.call(opCallCode, t.regs[instr.Num], code, true, t.operands(instr.Args[1:])...)
		t.afterCall(instr)
	case t.compute(instr), t.access(instr), t.bookkeep(instr):
	default:
		t.fail("`%s` does not belong at this stage", instr.Op)
	}
	t.noteEffects(instr)
}

func (t *translator) runtimeOp(instr *ir.Instr) {
	values, buffered := t.image.RuntimeCall(instr)
	for n, arg := range buffered {
		t.emit(opStore64, t.inRegister(t.operand(arg)), zeroReg, constant(uint64(abi.Args+8*n)))
	}
	args := t.operands(values)
	if instr.Op == ir.OpClosure && len(t.chains[instr.Func]) > 0 {
		args[1] = t.innermostEnv()
	}
	t.callRuntime(instr.Op, t.regs[instr.Num], args...)
}

func (t *translator) afterCall(instr *ir.Instr) {
	if t.testsPending && (instr.MayThrow() || instr.Handler() != nil) {
		t.jumpIf(opJumpPending, 0, constant(0), t.unwindTarget(instr))
	}
	if t.suspendsTasks && maySuspendTask(instr) {
		t.suspendTaskOnHole(instr)
	}
}

// compute translates machine arithmetic, and reports whether the instruction was some.
func (t *translator) compute(instr *ir.Instr) bool {
	result, op, first, last := t.regs[instr.Num], instr.Op, 0, len(instr.Args)-1
	if other, ok := mirrored[op]; ok {
		switch {
		case instr.Args[0].Type.Repr() != ir.I32:
			op, first, last = other, 1, 0
		case op == ir.OpIGt:
			t.emit(opGt32, result, t.x(instr, 0), t.y(instr, 1))
			return true
		default:
			t.emit(opGe32, result, t.x(instr, 0), t.y(instr, 1))
			return true
		}
	}
	if codes, ok := arithmetic[op]; ok {
		code, x := codes[1], zeroReg
		if instr.Args[0].Type.Repr() == ir.I32 {
			code = codes[0]
		}
		if first != last {
			x = t.x(instr, first)
		}
		t.emit(code, result, x, t.y(instr, last))
		return true
	}
	switch op {
	case ir.OpNot:
		t.emit(opEq, result, t.x(instr, 0), constant(0))
	case ir.OpFNeg:
		t.emit(opXor, result, t.x(instr, 0), constant(signBit))
	case ir.OpFAbs:
		t.emit(opAnd, result, t.x(instr, 0), constant(signBit-1))
	case ir.OpTrunc:
		t.emit(opAdd32, result, zeroReg, t.y(instr, 0))
	case ir.OpFToI:
		t.emit(pick(instr.Type == ir.I64, opFToI64, opFToI32), result, 0, t.y(instr, 0))
	case ir.OpUnbox:
		t.emit(opAnd, result, t.x(instr, 0), constant(pick(instr.Type == ir.I1, 1, ^uint64(0))))
	case ir.OpBox:
		if from := instr.Args[0].Type; from == ir.I1 {
			t.emit(opOr, result, t.x(instr, 0), constant(abi.False))
		} else {
			t.emit(pick(from == ir.F64, opBoxF64, opI32ToF), result, 0, t.y(instr, 0))
		}
	default:
		return false
	}
	return true
}

func pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

func envField(field *ir.Field) operand { return constant(uint64(abi.EnvFields + 8*field.Index)) }

func frameField(field *ir.Field) operand { return constant(uint64(abi.FrameFields + 8*field.Index)) }

// access translates reads and writes, and reports whether the instruction was one.
func (t *translator) access(instr *ir.Instr) bool {
	result := t.regs[instr.Num]
	width := opcode(bits.TrailingZeros(uint(instr.Index)))
	switch instr.Op {
	case ir.OpLoad, ir.OpPhiC:
		t.move(result, operand{reg: t.slot(instr.Slot)})
	case ir.OpStore, ir.OpUpsilon:
		t.move(t.slot(instr.Slot), t.y(instr, 0))
	case ir.OpGlobalLoad:
		t.emit(opLoad64, result, zeroReg, constant(uint64(t.image.Global(instr.Field))))
	case ir.OpGlobalStore:
		t.emit(opStore64, t.x(instr, 0), zeroReg, constant(uint64(t.image.Global(instr.Field))))
	case ir.OpSharedLoad:
		t.emit(opLoad64, result, t.envOf(instr.Field.Layout), envField(instr.Field))
	case ir.OpSharedStore:
		t.emit(opStore64, t.x(instr, 0), t.envOf(instr.Field.Layout), envField(instr.Field))
	case ir.OpEnvParent:
		t.emit(opLoad64, result, t.x(instr, 0), constant(abi.EnvParent))
	case ir.OpEnvLoad:
		t.emit(opLoad64, result, t.x(instr, 0), envField(instr.Field))
	case ir.OpEnvStore:
		t.emit(opStore64, t.x(instr, 1), t.x(instr, 0), envField(instr.Field))
	case ir.OpFrameStore:
		t.emit(opStore64, t.x(instr, 1), t.x(instr, 0), frameField(instr.Field))
	case ir.OpFrameLoad:
		t.emit(opLoad64, result, t.x(instr, 0), frameField(instr.Field))
	case ir.OpFrameTake:
		t.emit(opLoad64, result, t.x(instr, 0), frameField(instr.Field))
		t.emit(opStore64, t.inRegister(constant(abi.Hole)), t.x(instr, 0), frameField(instr.Field))
	case ir.OpFrameState:
		t.takeState(result, t.x(instr, 0))
	case ir.OpMemLoad:
		t.emit(opLoad8+min(width, 3), result, t.x(instr, 0), t.y(instr, 1))
	case ir.OpMemStore:
		t.emit(opStore8+min(width, 3), t.x(instr, 2), t.x(instr, 0), t.y(instr, 1))
	case ir.OpMemCopy:
		t.emit(opCopy, t.x(instr, 0), t.x(instr, 1), t.y(instr, 2))
	case ir.OpMemFill:
		t.emit(opFill, t.x(instr, 0), t.x(instr, 1), t.y(instr, 2))
	case ir.OpHostWrite:
		t.emit(opWrite, t.x(instr, 0), t.x(instr, 1), t.y(instr, 2))
	default:
		return false
	}
	return true
}

// bookkeep translates what deals with the stack word, roots and exceptions in flight, and reports
// whether the instruction does.
func (t *translator) bookkeep(instr *ir.Instr) bool {
	result := t.regs[instr.Num]
	// The stack word is past this frame's roots, and the machine adds offsets in 64 bits.
	root := constant(uint64(8 * (instr.Index - image.FrameWords(t.f))))
	switch instr.Op {
	case ir.OpPhi, ir.OpThis, ir.OpCallee, ir.OpArgCount, ir.OpPreserveBegin:
	case ir.OpPreserveEnd:
		t.keep(instr.Args[0].Args)
	case ir.OpKeep:
		t.keep(instr.Args)
	case ir.OpRootSet:
		t.emit(opStore64, t.x(instr, 0), wordReg, root)
	case ir.OpRootClear:
		t.emit(opStore64, zeroReg, wordReg, root)
	case ir.OpStackTop:
		t.emit(opAdd32, result, wordReg, constant(0))
	case ir.OpHostClock:
		t.emit(opClock, result, 0, constant(0))
	case ir.OpLine:
		t.move(result, t.currentLine())
	case ir.OpCatch, ir.OpExnTake, ir.OpLandingPad, ir.OpLanded:
		t.emit(opCatch, result, 0, constant(0))
	case ir.OpExnSet:
		t.setException(instr)
	case ir.OpExnPending:
		t.emit(opLoad32, result, zeroReg, constant(abi.ExnPending))
	case ir.OpArm:
		t.move(t.buffers.armed, constant(uint64(instr.Index+1)))
	case ir.OpDisarm:
		t.move(t.buffers.armed, constant(0))
	case ir.OpResumed:
		t.move(result, operand{reg: t.sent()})
	case ir.OpCoroStart:
		t.startCoroutine(instr)
	default:
		return false
	}
	return true
}

func (t *translator) keep(values []*ir.Instr) {
	for _, v := range values {
		if t.findsRoots && !v.IsConstant() {
			t.emit(opKeep, 0, t.regs[v.Num], constant(0))
		}
	}
}

func (t *translator) currentLine() operand {
	if !t.module.Runtime {
		return constant(t.line >> image.LineShift)
	}
	t.emit(opUShr64, t.discard, wordReg, constant(image.LineShift))
	t.emit(opAnd, t.discard, t.discard, constant(image.MaxLine))
	return operand{reg: t.discard}
}

func (t *translator) setException(instr *ir.Instr) {
	if instr.Has(ir.Rethrow) || instr.Op == ir.OpResumeUnwind {
		t.emit(opRethrow, 0, t.x(instr, 0), constant(0))
	} else {
		t.emit(opThrow, 0, t.x(instr, 0), t.currentLine())
	}
}

// finish translates the instructions that end a path at any stage, and reports whether this is one.
func (t *translator) finish(instr *ir.Instr) bool {
	switch instr.Op {
	case ir.OpThrow, ir.OpRaise, ir.OpResumeUnwind, ir.OpLongjmp:
		t.setException(instr)
		t.jump(t.unwindTarget(instr))
	case ir.OpReturn:
		value := constant(abi.Undefined)
		if len(instr.Args) > 0 {
			value = t.y(instr, 0)
		}
		t.checkDisarmed()
		t.exit(exit{}, value)
	case ir.OpUnreachable:
		t.emit(opTrap, 0, 0, constant(trapUnreachable))
	case ir.OpHostExit:
		t.emit(opExit, 0, t.x(instr, 0), constant(0))
	default:
		return false
	}
	return true
}
