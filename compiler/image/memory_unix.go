//go:build unix

package image

import (
	"fmt"

	"golang.org/x/sys/unix"
)

// Memory is address space for an engine that runs in this process. It never moves, and the kernel
// provides zero pages as they are touched, so a run pays only for the memory that it uses.
type Memory struct {
	all    []byte
	usable int
}

// growthStep is a multiple of every page size.
const growthStep = 1 << 16

// Reserve sets aside address space, of which none is usable yet.
func Reserve(size int) (*Memory, error) {
	all, err := unix.Mmap(-1, 0, roundUp(size), unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return nil, fmt.Errorf("reserving %d MiB of address space: %w", size>>20, err)
	}
	return &Memory{all: all}, nil
}

// Grow makes the first size bytes usable and returns them, or returns nil if it cannot.
func (m *Memory) Grow(size int) []byte {
	if size > len(m.all) {
		return nil
	}
	if end := roundUp(size); end > m.usable {
		if unix.Mprotect(m.all[m.usable:end], unix.PROT_READ|unix.PROT_WRITE) != nil {
			return nil
		}
		m.usable = end
	}
	return m.all[:size]
}

// Scratch is Grow for memory that is always written before it is read, and so need not be zero.
func (m *Memory) Scratch(size int) []byte { return m.Grow(size) }

// Free gives the memory back. Nothing may use it afterwards.
func (m *Memory) Free() {
	if m.all != nil {
		_ = unix.Munmap(m.all) // It fails only for a range that is not a mapping.
		m.all = nil
	}
}

func roundUp(size int) int { return (size + growthStep - 1) &^ (growthStep - 1) }
