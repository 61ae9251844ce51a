//go:build !unix

package image

import "slices"

// Memory is address space for an engine that runs in this process. Without mmap it is a slice,
// which may move when it grows.
type Memory struct {
	bytes    []byte
	reserved int
}

// Reserve sets aside address space, of which none is usable yet.
func Reserve(size int) (*Memory, error) { return &Memory{reserved: size}, nil }

// Grow makes the first size bytes usable and returns them, or returns nil if it cannot.
func (m *Memory) Grow(size int) []byte {
	if size > m.reserved {
		return nil
	}
	if size > len(m.bytes) {
		m.bytes = slices.Grow(m.bytes, size-len(m.bytes))[:size] // New bytes are zero.
	}
	return m.bytes[:size]
}

// Free gives the memory back. Nothing may use it afterwards.
func (m *Memory) Free() { m.bytes = nil }
