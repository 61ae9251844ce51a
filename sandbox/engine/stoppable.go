package engine

import (
	"context"
	"encoding/binary"
	"slices"

	"github.com/tetratelabs/wazero/api"
)

// wazero can stop a module only by returning to Go in every loop, which makes loops many times
// slower. So a program that must be stoppable gets a check of its own at the start of each loop and
// function: it traps if a byte of memory is set. That spares its host a kill and a cold start.

// stopFlag is the byte's address, at the end of the first page, which the memory map leaves unused.
const stopFlag = 0xffff

// stopCheck is: i32.const 0; i32.load8_u offset=stopFlag; if; unreachable; end.
var stopCheck = slices.Concat([]byte{0x41, 0, 0x2d, 0}, binary.AppendUvarint(nil, stopFlag), []byte{0x04, 0x40, 0x00, 0x0b})

// raiseStopFlagAtEnd sets the flag when the context ends. Call release before freeing the memory.
func raiseStopFlagAtEnd(ctx context.Context, memory api.Memory) (release func()) {
	flag, _ := memory.Read(stopFlag, 1) // Our memories have this page, and never move.
	raised := make(chan struct{})
	cancel := context.AfterFunc(ctx, func() {
		flag[0] = 1
		close(raised)
	})
	return func() {
		if !cancel() {
			<-raised
		}
	}
}

// withStopChecks adds the checks to a module that llc made. A function with an instruction that is
// not known here keeps the rest of its code as it is, and so may not stop.
func withStopChecks(module []byte) []byte {
	const header, codeSection = 8, 10
	out := slices.Clone(module[:header])
	for in := (&wasmReader{module[header:]}); len(in.rest) > 0; {
		id, section := in.take(1)[0], in.sized()
		if id == codeSection {
			section = checkedFunctions(&wasmReader{section})
		}
		out = appendSized(append(out, id), section)
	}
	return out
}

func checkedFunctions(in *wasmReader) []byte {
	count := in.number()
	out := binary.AppendUvarint(nil, uint64(count))
	for range count {
		out = appendSized(out, checkedBody(in.sized()))
	}
	return out
}

func checkedBody(body []byte) (out []byte) {
	in, copied := &wasmReader{body}, 0
	insertCheck := func() {
		here := len(body) - len(in.rest)
		out = append(append(out, body[copied:here]...), stopCheck...)
		copied = here
	}
	in.skipNumbers(2 * in.number()) // the locals, as counts and types
	insertCheck()
	for len(in.rest) > 0 {
		const loop = 0x03
		opcode := in.take(1)[0]
		if !in.skipImmediates(opcode) {
			break
		}
		if opcode == loop {
			insertCheck()
		}
	}
	return append(out, body[copied:]...)
}

func appendSized(out, contents []byte) []byte {
	return append(binary.AppendUvarint(out, uint64(len(contents))), contents...)
}

// wasmReader reads Wasm's binary format, which it trusts llc to have got right.
type wasmReader struct{ rest []byte }

func (r *wasmReader) take(size int) []byte {
	taken := r.rest[:size]
	r.rest = r.rest[size:]
	return taken
}

func (r *wasmReader) number() int {
	value, size := binary.Uvarint(r.rest)
	r.take(size)
	return int(value)
}

func (r *wasmReader) sized() []byte { return r.take(r.number()) }

// skipNumbers passes numbers in LEB128, signed or not. Each ends at a byte without the high bit.
func (r *wasmReader) skipNumbers(count int) {
	for range count {
		r.take(1 + slices.IndexFunc(r.rest, func(b byte) bool { return b < 0x80 }))
	}
}

// skipImmediates passes what follows an opcode, and reports whether it knows the opcode.
func (r *wasmReader) skipImmediates(opcode byte) bool {
	within := func(first, last byte) bool { return first <= opcode && opcode <= last }
	among := func(opcodes ...byte) bool { return slices.Contains(opcodes, opcode) }
	switch {
	case within(0x45, 0xc4), among(0x00, 0x01, 0x05, 0x0a, 0x0b, 0x0f, 0x1a, 0x1b, 0xd1):
		// Arithmetic, and else, end, return, drop and the like, have none.
	case within(0x02, 0x04), within(0x20, 0x26), within(0x3f, 0x42), among(0x08, 0x0c, 0x0d, 0x10, 0x12, 0xd0, 0xd2):
		r.skipNumbers(1) // blocks, variables, integers, throw, branches and calls
	case within(0x28, 0x3e), among(0x11, 0x13):
		r.skipNumbers(2) // loads, stores and indirect calls
	case opcode == 0x43: // f32.const
		r.take(4)
	case opcode == 0x44: // f64.const
		r.take(8)
	case opcode == 0x0e: // br_table
		r.skipNumbers(r.number() + 1)
	case opcode == 0x1f: // try_table: a type, and clauses, of which the first two kinds name a tag
		r.skipNumbers(1)
		for range r.number() {
			r.skipNumbers(2 - r.number()/2)
		}
	case opcode == 0xfc: // eight saturating conversions, and then memory's and tables' bulk operations
		immediates := []int{8: 2, 1, 2, 1, 2, 1, 2, 1, 1, 1}
		kind := r.number()
		if kind >= len(immediates) {
			return false
		}
		r.skipNumbers(immediates[kind])
	default:
		return false
	}
	return true
}
