package vm

import (
	"encoding/binary"
	"errors"
)

// Most of an instruction's 24 bytes are zero. As variable-length numbers, the runtime's bytecode is a
// quarter smaller once compressed, and takes a few milliseconds to read.

// MarshalCompact is MarshalBinary for a download. UnmarshalBinary reads both forms.
func (rt *Runtime) MarshalCompact() ([]byte, error) { return rt.marshal(true) }

func compactCode(code []instr) (out []byte) {
	for _, in := range code {
		for _, field := range [...]int64{int64(in.op), int64(in.a), int64(in.b), int64(in.c), int64(in.imm)} {
			out = binary.AppendVarint(out, field)
		}
	}
	return out
}

func expandCode(data []byte) (code []instr, err error) {
	for len(data) > 0 {
		var fields [5]int64
		for n := range fields {
			field, size := binary.Varint(data)
			if size <= 0 {
				return nil, errors.New("the runtime's bytecode is damaged")
			}
			fields[n], data = field, data[size:]
		}
		code = append(code, instr{opcode(fields[0]), int32(fields[1]), int32(fields[2]), int32(fields[3]), uint64(fields[4])})
	}
	return code, nil
}
