//go:build !unix

package image

import "sync"

// Memory is address space for an engine that runs in this process. Without mmap it is a slice.
//
// A browser provides pages as they are touched, as a kernel does, but never takes them back. And Go
// would clear the whole of a slice that it hands out again. So a freed block is kept for the next
// run, which clears only what it uses.
type Memory struct {
	*block
	usable int
}

type block struct {
	bytes []byte
	dirty int // how many bytes at the start may not be zero
}

// largestBlock holds a heap of the server's default size. All of WebAssembly's memory is 4 GiB.
const largestBlock = 320 << 20

var spare struct {
	sync.Mutex
	blocks map[int]*block // by size
}

// Reserve sets aside address space, of which none is usable yet.
func Reserve(size int) (*Memory, error) {
	size = min(size, largestBlock)
	spare.Lock()
	defer spare.Unlock()
	found := spare.blocks[size]
	if found == nil {
		found = &block{bytes: make([]byte, size)}
	}
	delete(spare.blocks, size)
	return &Memory{block: found}, nil
}

// Grow makes the first size bytes usable and returns them, or returns nil if it cannot.
func (m *Memory) Grow(size int) []byte {
	if size > len(m.bytes) {
		return nil
	}
	if stale := min(size, m.dirty); stale > m.usable {
		clear(m.bytes[m.usable:stale])
	}
	return m.Scratch(size)
}

// Scratch is Grow for memory that is always written before it is read, and so need not be zero.
func (m *Memory) Scratch(size int) []byte {
	m.usable = max(m.usable, size)
	return m.bytes[:size]
}

// Free gives the memory back. Nothing may use it afterwards.
func (m *Memory) Free() {
	if m.block == nil {
		return
	}
	spare.Lock()
	defer spare.Unlock()
	if spare.blocks == nil {
		spare.blocks = map[int]*block{}
	}
	m.dirty = max(m.dirty, m.usable)
	spare.blocks[len(m.bytes)], m.block = m.block, nil
}
