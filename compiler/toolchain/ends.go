package toolchain

import "slices"

// The parts that are kept of what a tool prints. Dumps of passes can go on for gigabytes, and the
// reason for a crash comes after them.
const keptHead, keptTail = 48 << 20, 64 << 10

// ends keeps the start and the end of what is written to it.
type ends struct{ head, tail []byte }

func (e *ends) Write(text []byte) (int, error) {
	room := min(len(text), keptHead-len(e.head))
	e.head = append(e.head, text[:room]...)
	e.tail = append(e.tail, text[room:]...)
	if len(e.tail) > 2*keptTail {
		e.tail = slices.Clone(e.tail[len(e.tail)-keptTail:])
	}
	return len(text), nil
}

func (e *ends) bytes() []byte { return append(e.head, e.tail...) }
