// Package probe is what a probed native executable and its reader agree on. A probe is linked in
// beside a program to record its throws, count its work or time it, and no other build has any trace
// of it. It discards the program's output, and writes records to standard output in its place.
package probe

import (
	"bytes"
	"encoding/binary"

	"unwind/internal/target"
)

// Mode says what a probe does. The zero value asks for no probe.
type Mode string

// The modes.
const (
	Throws Mode = "throws" // record each throw, frame by frame
	Counts Mode = "counts" // count what the strategy does
	Time   Mode = "time"   // time the program, whose code stays exactly as it is
)

// Watches reports whether the program must tell the probe about what no library call would show.
func (m Mode) Watches() bool { return m == Throws || m == Counts }

// Kind is the first word of a record, and says what its other words are.
type Kind uint64

// The kinds of record. Each of the first four is followed by the frames of the stack, innermost first.
const (
	KindRaise    Kind = iota + 1 // _Unwind_RaiseException is called, or the flag is set
	KindJump                     // _longjmp is called; the chain of jump buffers comes before the frames
	KindTest                     // a test finds the flag set
	KindTake                     // a handler takes the exception, and clears the flag
	KindFrame                    // its return address, its stack pointer, and then SavedRegisters
	KindBuffer                   // the address of a jump buffer
	KindVerdict                  // of the personality routine: actions, stack pointer, return address, verdict, next address
	KindFull                     // there is no room for more, so the probe has ended the run
	KindCounts                   // flag tests, setjmps, volatile stores, frames searched, frames unwound
	KindTime                     // nanoseconds from the program's start to its exit
	KindUncaught                 // _Unwind_RaiseException has returned, as no frame would catch
)

// Record is one thing that a probe saw.
type Record struct {
	Kind  Kind
	Words [15]uint64
}

// Bounds on a recording.
const (
	MaxThrows  = 100
	MaxFrames  = 200 // of one stack
	MaxRecords = 6000
)

// SavedRegisters returns the DWARF numbers of the integer registers that a callee must preserve.
func SavedRegisters(engine string) []int {
	if engine == target.X86 {
		return []int{3, 6, 12, 13, 14, 15}
	}
	return []int{19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29}
}

// Recording collects a probe's output. It keeps no more than a probe writes, since pasted IR may be
// any code at all.
type Recording struct{ data []byte }

const recordSize = 128

func (r *Recording) Write(data []byte) (int, error) {
	room := (MaxRecords+1)*recordSize - len(r.data)
	r.data = append(r.data, data[:min(len(data), room)]...)
	return len(data), nil
}

// Records returns the whole records that have been written.
func (r *Recording) Records() []Record {
	records := make([]Record, len(r.data)/recordSize)
	_ = binary.Read(bytes.NewReader(r.data), binary.LittleEndian, records) // There are enough bytes for them.
	return records
}
