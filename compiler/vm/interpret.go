package vm

import (
	"math"
	"math/bits"
	"runtime"
	"unsafe"

	"unwind/compiler/abi"
	"unwind/compiler/image"
)

// registers is the start of a frame. The translator numbers every register, and each call checks
// that the callee's frame fits, so access needs no bounds check.
type registers struct{ base unsafe.Pointer }

func (r registers) at(n reg) *uint64 { return (*uint64)(unsafe.Add(r.base, int(n)*8)) }

func (r registers) from(n reg) registers { return registers{unsafe.Pointer(r.at(n))} }

func (i *instr) plus(n int32) *instr {
	return (*instr)(unsafe.Add(unsafe.Pointer(i), int(n)*instrSize))
}

// frame is a caller that waits at a call instruction.
type frame struct {
	call *instr
	regs registers
}

func float(word uint64) float64 { return math.Float64frombits(word) }

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// interpret runs from pc until the function that it is in returns, or the run stops. The common
// instructions are here, with no Go calls among them, so that the loop's state stays in registers.
func (m *machine) interpret(pc *instr, r registers) (uint64, error) {
	floor := m.depth
	for {
		y := *r.at(pc.c) + pc.imm
		switch pc.op {
		case opMove:
			*r.at(pc.a) = y
		case opAdd32:
			*r.at(pc.a) = uint64(uint32(*r.at(pc.b) + y))
		case opSub32:
			*r.at(pc.a) = uint64(uint32(*r.at(pc.b) - y))
		case opMul32:
			*r.at(pc.a) = uint64(uint32(*r.at(pc.b) * y))
		case opShl32:
			*r.at(pc.a) = uint64(uint32(*r.at(pc.b)) << (y & 31))
		case opShr32:
			*r.at(pc.a) = uint64(uint32(int32(*r.at(pc.b)) >> (y & 31)))
		case opUShr32:
			*r.at(pc.a) = *r.at(pc.b) >> (y & 31)
		case opAdd64:
			*r.at(pc.a) = *r.at(pc.b) + y
		case opSub64:
			*r.at(pc.a) = *r.at(pc.b) - y
		case opMul64:
			*r.at(pc.a) = *r.at(pc.b) * y
		case opShl64:
			*r.at(pc.a) = *r.at(pc.b) << (y & 63)
		case opShr64:
			*r.at(pc.a) = uint64(int64(*r.at(pc.b)) >> (y & 63))
		case opUShr64:
			*r.at(pc.a) = *r.at(pc.b) >> (y & 63)
		case opAnd:
			*r.at(pc.a) = *r.at(pc.b) & y
		case opOr:
			*r.at(pc.a) = *r.at(pc.b) | y
		case opXor:
			*r.at(pc.a) = *r.at(pc.b) ^ y
		case opSExt:
			*r.at(pc.a) = uint64(int32(y))
		case opClz32:
			*r.at(pc.a) = uint64(bits.LeadingZeros32(uint32(y)))
		case opClz64:
			*r.at(pc.a) = uint64(bits.LeadingZeros64(y))

		case opFAdd:
			*r.at(pc.a) = math.Float64bits(float(*r.at(pc.b)) + float(y))
		case opFSub:
			*r.at(pc.a) = math.Float64bits(float(*r.at(pc.b)) - float(y))
		case opFMul:
			*r.at(pc.a) = math.Float64bits(float(*r.at(pc.b)) * float(y))
		case opFDiv:
			*r.at(pc.a) = math.Float64bits(float(*r.at(pc.b)) / float(y))
		case opFSqrt:
			*r.at(pc.a) = math.Float64bits(math.Sqrt(float(y)))
		case opFToI32:
			*r.at(pc.a) = uint64(uint32(int32(float(y))))
		case opFToI64:
			*r.at(pc.a) = uint64(int64(float(y)))
		case opI32ToF:
			*r.at(pc.a) = math.Float64bits(float64(int32(y)))
		case opI64ToF:
			*r.at(pc.a) = math.Float64bits(float64(int64(y)))
		case opBoxF64:
			*r.at(pc.a) = abi.BoxNumber(float(y))

		case opEq:
			*r.at(pc.a) = bit(*r.at(pc.b) == y)
		case opNe:
			*r.at(pc.a) = bit(*r.at(pc.b) != y)
		case opULt:
			*r.at(pc.a) = bit(*r.at(pc.b) < y)
		case opLt32:
			*r.at(pc.a) = bit(int32(*r.at(pc.b)) < int32(y))
		case opLe32:
			*r.at(pc.a) = bit(int32(*r.at(pc.b)) <= int32(y))
		case opGt32:
			*r.at(pc.a) = bit(int32(*r.at(pc.b)) > int32(y))
		case opGe32:
			*r.at(pc.a) = bit(int32(*r.at(pc.b)) >= int32(y))
		case opLt64:
			*r.at(pc.a) = bit(int64(*r.at(pc.b)) < int64(y))
		case opLe64:
			*r.at(pc.a) = bit(int64(*r.at(pc.b)) <= int64(y))
		case opFEq:
			*r.at(pc.a) = bit(float(*r.at(pc.b)) == float(y))
		case opFLt:
			*r.at(pc.a) = bit(float(*r.at(pc.b)) < float(y))
		case opFLe:
			*r.at(pc.a) = bit(float(*r.at(pc.b)) <= float(y))

		case opLoad8:
			y += uint64(uint32(*r.at(pc.b)))
			if m.outside(y) {
				return 0, m.badAddress(pc, r, y)
			}
			*r.at(pc.a) = uint64(*(*uint8)(m.at(y)))
		case opLoad16:
			y += uint64(uint32(*r.at(pc.b)))
			if m.outside(y) {
				return 0, m.badAddress(pc, r, y)
			}
			*r.at(pc.a) = uint64(*(*uint16)(m.at(y)))
		case opLoad32:
			y += uint64(uint32(*r.at(pc.b)))
			if m.outside(y) {
				return 0, m.badAddress(pc, r, y)
			}
			*r.at(pc.a) = uint64(*(*uint32)(m.at(y)))
		case opLoad64:
			y += uint64(uint32(*r.at(pc.b)))
			if m.outside(y) {
				return 0, m.badAddress(pc, r, y)
			}
			*r.at(pc.a) = *m.word(y)
		case opStore8:
			y += uint64(uint32(*r.at(pc.b)))
			if m.outside(y) {
				return 0, m.badAddress(pc, r, y)
			}
			*(*uint8)(m.at(y)) = uint8(*r.at(pc.a))
		case opStore16:
			y += uint64(uint32(*r.at(pc.b)))
			if m.outside(y) {
				return 0, m.badAddress(pc, r, y)
			}
			*(*uint16)(m.at(y)) = uint16(*r.at(pc.a))
		case opStore32:
			y += uint64(uint32(*r.at(pc.b)))
			if m.outside(y) {
				return 0, m.badAddress(pc, r, y)
			}
			*(*uint32)(m.at(y)) = uint32(*r.at(pc.a))
		case opStore64:
			y += uint64(uint32(*r.at(pc.b)))
			if m.outside(y) {
				return 0, m.badAddress(pc, r, y)
			}
			*m.word(y) = *r.at(pc.a)
		case opParam:
			*r.at(pc.a) = abi.Undefined
			if y < *r.at(pc.b) && y < abi.MaxArgs {
				*r.at(pc.a) = *m.word(abi.Args + 8*y)
			}

		case opJump:
			goto jump
		case opJumpEq:
			if *r.at(pc.b) == y {
				goto jump
			}
		case opJumpNe:
			if *r.at(pc.b) != y {
				goto jump
			}
		case opJumpULt:
			if *r.at(pc.b) < y {
				goto jump
			}
		case opJumpUGe:
			if *r.at(pc.b) >= y {
				goto jump
			}
		case opJumpLt32:
			if int32(*r.at(pc.b)) < int32(y) {
				goto jump
			}
		case opJumpLe32:
			if int32(*r.at(pc.b)) <= int32(y) {
				goto jump
			}
		case opJumpGt32:
			if int32(*r.at(pc.b)) > int32(y) {
				goto jump
			}
		case opJumpGe32:
			if int32(*r.at(pc.b)) >= int32(y) {
				goto jump
			}
		case opJumpPending:
			if *m.pending() != 0 {
				goto jump
			}
		case opJumpClear:
			if *m.pending() == 0 {
				goto jump
			}
		case opEnter:
			*r.at(wordReg) += y
			if *r.at(wordReg) >= image.TooDeep {
				goto jump
			}
		case opPoll:
			if runtime.GOARCH == "wasm" {
				m.letTimersRun()
			}
			if m.cancelled.Load() {
				return 0, errCancelled
			}
		case opKeep:

		case opCall, opCallCode:
			n := uint64(pc.b)
			if pc.op == opCallCode {
				n = *r.at(pc.b)
				if n >= uint64(len(m.codes)) {
					return 0, m.trap(pc, r, "call of the unknown code id %d", n)
				}
				n = uint64(m.codes[n])
			}
			callee, inner := &m.funcs[n], r.from(pc.c)
			if m.depth >= len(m.frames) || uintptr(inner.base)+8*uintptr(callee.size) >= m.stackEnd {
				return 0, m.trap(pc, r, "the VM's stack is full")
			}
			m.frames[m.depth] = frame{pc, r}
			m.depth++
			*inner.at(zeroReg), *inner.at(wordReg) = 0, *r.at(wordReg)+pc.imm
			pc, r = &callee.code[callee.entry], inner
			continue
		case opReturn:
			if m.depth == floor {
				return y, nil
			}
			m.depth--
			pc, r = m.frames[m.depth].call, m.frames[m.depth].regs
			*r.at(pc.a) = y

		default:
			m.pc, m.regs = pc, r
			if err := m.uncommon(); err != nil {
				return 0, err
			}
			// Reloading keeps the compiler from spilling these two on every other path.
			pc, r = m.pc, m.regs
		}
		pc = pc.plus(1)
		continue
	jump:
		pc = pc.plus(pc.a)
	}
}
