package vm

import (
	"math"

	"unwind/compiler/abi"
	"unwind/compiler/image"
)

// uncommon runs the instruction at m.pc, which is one of those that interpret leaves out.
func (m *machine) uncommon() error {
	pc, r := m.pc, m.regs
	x, y := *r.at(pc.b), *r.at(pc.c)+pc.imm
	switch pc.op {
	case opDiv32, opRem32, opDiv64, opRem64, opUDiv, opURem:
		if y == 0 {
			return m.trap(pc, r, "integer division by zero")
		}
		*r.at(pc.a) = divide(pc.op, x, y)
	case opFFloor:
		*r.at(pc.a) = math.Float64bits(math.Floor(float(y)))
	case opFCeil:
		*r.at(pc.a) = math.Float64bits(math.Ceil(float(y)))
	case opFTrunc:
		*r.at(pc.a) = math.Float64bits(math.Trunc(float(y)))
	case opFRound32:
		*r.at(pc.a) = math.Float64bits(float64(float32(float(y))))
	case opUToF:
		*r.at(pc.a) = math.Float64bits(float64(y))

	case opThrow:
		*(*uint32)(m.at(abi.ExnLine)), *m.word(abi.ExnOrigin) = uint32(y), x
		fallthrough
	case opRethrow:
		*m.pending(), *m.word(abi.ExnValue) = 1, x
	case opCatch:
		*r.at(pc.a) = *m.word(abi.ExnValue)
		*m.pending(), *m.word(abi.ExnValue) = 0, 0

	case opRoots, opSave, opRestore:
		return m.transfer(pc, r)
	case opCopy, opFill, opWrite:
		return m.bulk(pc, r, *r.at(pc.a), x, y)
	case opGrow:
		*r.at(pc.a) = bit(m.grow(y))
	case opClock:
		*r.at(pc.a) = math.Float64bits(image.Now())
	case opTooDeep:
		if m.observer.OnOverflow != nil {
			m.observer.OnOverflow()
		}
	case opStep:
		if m.tracer == nil {
			if instr := m.sites[y].instr; instr != nil {
				m.observer.OnStep(instr)
			}
			return nil
		}
		err := m.tracer.stop(&m.sites[y], r)
		m.pc, m.regs = pc, r
		return err
	case opExit:
		return exitStatus(int32(x))
	case opTrap:
		return m.trap(pc, r, "%s", trapMessages[y])
	}
	return nil
}

func divide(op opcode, x, y uint64) uint64 {
	switch op {
	case opDiv32:
		return uint64(uint32(int32(x) / int32(y)))
	case opRem32:
		return uint64(uint32(int32(x) % int32(y)))
	case opDiv64:
		return uint64(int64(x) / int64(y))
	case opRem64:
		return uint64(int64(x) % int64(y))
	case opUDiv:
		return x / y
	}
	return x % y
}

// transfer moves a list of registers to the shadow stack, or to or from a coroutine's frame.
func (m *machine) transfer(pc *instr, r registers) error {
	list, address := m.lists[pc.imm], uint64(uint32(*r.at(pc.b)))
	if pc.op != opRoots {
		address += abi.FrameFields
	}
	if _, ok := m.bytes(address, uint64(8*len(list))); !ok {
		return m.badAddress(pc, r, address)
	}
	if m.tracer != nil && pc.op == opSave {
		m.tracer.suspend(*r.at(pc.b))
	}
	for n, live := range list {
		word := m.word(address + uint64(8*n))
		if pc.op == opRestore {
			*r.at(live), *word = *word, abi.Hole
		} else {
			*word = *r.at(live)
		}
	}
	return nil
}

// bulk runs an instruction whose last operand is a count of bytes.
func (m *machine) bulk(pc *instr, r registers, first, second, count uint64) error {
	if count == 0 {
		return nil
	}
	to, toOK := m.bytes(first, count)
	from, fromOK := m.bytes(second, count)
	switch {
	case !toOK && pc.op != opWrite:
		return m.trap(pc, r, "write of %d bytes at %#x, which is out of bounds", count, first)
	case !fromOK && pc.op != opFill:
		return m.trap(pc, r, "read of %d bytes at %#x, which is out of bounds", count, second)
	case pc.op == opCopy:
		copy(to, from)
	case pc.op == opWrite:
		return m.write(first, from)
	case byte(second) == 0:
		clear(to)
	default:
		for n := range to {
			to[n] = byte(second)
		}
	}
	return nil
}
