package ir

import "fmt"

// InternalError is what a pass panics with when it finds that it has broken its own rules.
type InternalError struct {
	Instr   *Instr
	Message string
}

func (e *InternalError) Error() string { return e.Message }

// Table is a side table: what one run of one pass knows about the instructions of one function.
// Reads never insert, and an instruction of another function or another run is an internal error.
type Table[T any] struct {
	name    string
	owner   *Func
	entries map[*Instr]T
}

// NewTable returns an empty table for a function. The name is for error messages.
func NewTable[T any](name string, owner *Func) *Table[T] {
	return &Table[T]{name: name, owner: owner, entries: map[*Instr]T{}}
}

// Set records an entry.
func (t *Table[T]) Set(instr *Instr, entry T) {
	t.check(instr)
	t.entries[instr] = entry
}

// Get returns an instruction's entry, if it has one.
func (t *Table[T]) Get(instr *Instr) (T, bool) {
	t.check(instr)
	entry, ok := t.entries[instr]
	return entry, ok
}

func (t *Table[T]) check(instr *Instr) {
	if instr.Block == nil || instr.Block.Func == t.owner {
		return
	}
	owner := "@" + instr.Block.Func.Name
	if instr.Block.Func.Module != t.owner.Module {
		owner = "another run"
	}
	panic(&InternalError{instr, fmt.Sprintf("the %s table of @%s was asked about `%s` (line %d), which belongs to %s",
		t.name, t.owner.Name, instr, instr.Pos.Line, owner)})
}
