package passes

import (
	"slices"
	"strings"

	"unwind/compiler/ir"
)

// A program that mentions a typed array gets instructions that look for one first:
//
//	%x = get.key %bytes, %i    =>    %x = get.typed %bytes, %i
//
// They mean the same as the plain ones, so a wrong guess here costs only speed.

var typedArrayGlobals = strings.Fields(`Int8Array Uint8Array Uint8ClampedArray Int16Array Uint16Array Int32Array
	Uint32Array Float16Array Float32Array Float64Array TextEncoder`)

func mentionsTypedArrays(m *ir.Module) bool {
	for _, f := range m.Funcs {
		for instr := range f.AllInstrs() {
			if key := keyRead(instr); key != nil && slices.Contains(typedArrayGlobals, key.Text) {
				return !m.Runtime
			}
		}
	}
	return false
}

// expectTypedArray changes an access whose object may be a typed array, and whose key may be an index.
func (u *unboxer) expectTypedArray(instr *ir.Instr) {
	mayBe := func(n int, wanted kinds) bool { return u.known.of(instr.Args[n])&wanted != 0 }
	switch op := instr.Op; {
	case op == ir.OpLength && mayBe(0, kindObject):
		instr.Op = ir.OpLengthTyped
	case op == ir.OpGetKey && mayBe(0, kindObject) && mayBe(1, kindNumber):
		instr.Op = ir.OpGetTyped
	case (op == ir.OpSetKey || op == ir.OpSetKeySloppy) && mayBe(1, kindNumber):
		instr.Op = ir.OpSetTyped
		instr.Args = append(instr.Args, ir.Bool(op == ir.OpSetKey))
	}
}
