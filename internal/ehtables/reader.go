package ehtables

import (
	"encoding/binary"
	"errors"
	"fmt"
)

// section is a part of an executable, and where it is loaded.
type section struct {
	address uint64
	data    []byte
}

func (s section) at(address uint64) *reader { return &reader{section: s, next: address} }

// reader takes numbers from a section. After an error it gives zeros, so callers check only at the end.
type reader struct {
	section
	next uint64 // an address
	err  error
}

var errCutShort = errors.New("a table runs past the end of its section")

func (r *reader) bytes(count int) []byte {
	offset := r.next - r.address
	if r.err != nil || count < 0 || offset > uint64(len(r.data)) || uint64(count) > uint64(len(r.data))-offset {
		r.fail(errCutShort)
		return nil
	}
	r.next += uint64(count)
	return r.data[offset:][:count]
}

func (r *reader) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

func (r *reader) before(end uint64) bool { return r.err == nil && r.next < end }

// fixed reads a little-endian number of so many bytes.
func (r *reader) fixed(size int) uint64 {
	var word [8]byte
	copy(word[:], r.bytes(size))
	return binary.LittleEndian.Uint64(word[:])
}

// unsigned reads a ULEB128 number: seven bits to a byte, with the top bit set in all but the last.
func (r *reader) unsigned() uint64 {
	value, _ := r.leb128()
	return value
}

func (r *reader) signed() int64 {
	value, bits := r.leb128()
	unused := max(64-bits, 0)
	return int64(value) << unused >> unused
}

func (r *reader) leb128() (value uint64, bits int) {
	for more := true; more; bits += 7 {
		next := r.fixed(1)
		value |= next & 0x7F << bits
		more = next&0x80 != 0
	}
	return value, bits
}

// The parts of a DW_EH_PE encoding, which says how a pointer is written.
const (
	encodingOmitted  = 0xFF
	encodingULEB128  = 0x01
	encodingFormat   = 0x0F
	encodingRelative = 0x10 // to the pointer's own address
	encodingIndirect = 0x80 // it is the address of the pointer
)

// encodedSizes has the bytes of each format of a fixed size. Those from 8 up are signed.
var encodedSizes = map[uint64]int{0x0: 8, 0x2: 2, 0x3: 4, 0x4: 8, 0xA: 2, 0xB: 4, 0xC: 8}

func (r *reader) pointer(encoding uint64) uint64 {
	here, format := r.next, encoding&encodingFormat
	var value uint64
	switch size := encodedSizes[format]; {
	case format == encodingULEB128:
		value = r.unsigned()
	case size == 0:
		r.fail(fmt.Errorf("a pointer has the unknown encoding %#x", encoding))
	case format >= 8:
		unused := 64 - 8*size
		value = uint64(int64(r.fixed(size)) << unused >> unused)
	default:
		value = r.fixed(size)
	}
	if value != 0 && encoding&encodingRelative != 0 {
		value += here
	}
	return value
}
