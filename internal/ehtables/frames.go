package ehtables

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// .eh_frame is a list of entries. A function's own (an FDE) holds a small program, which builds a
// table with a row for each place where the frame's layout changes. What several functions share is
// in a common entry (a CIE).

type commonEntry struct {
	indirect        bool // personality is the address of a pointer to the routine
	codeUnit        uint64
	dataUnit        int64
	addressEncoding uint64
	sitesEncoding   uint64
	personality     uint64
	augmented       bool
	program         section
}

type frameEntry struct {
	common    *commonEntry
	start     uint64
	callSites uint64 // the address of its part of .gcc_except_table, or 0
	program   section
	size      int
}

func readFrameEntries(s section) (entries []*frameEntry, err error) {
	commons := map[uint64]*commonEntry{}
	r := s.at(s.address)
	for r.before(s.address + uint64(len(s.data))) {
		start := r.next
		length := r.fixed(4)
		if length == 0 {
			break
		}
		end, here := r.next+length, r.next
		// A function's entry has the distance back to its common entry where that has a zero.
		if back := r.fixed(4); back == 0 {
			commons[start] = r.commonEntry(end)
		} else if common := commons[here-back]; common != nil {
			entry := r.frameEntry(common, end)
			entry.size = int(end - start)
			entries = append(entries, entry)
		}
		r.next = end
	}
	return entries, r.err
}

func (r *reader) upTo(end uint64) section {
	start := r.next
	return section{start, r.bytes(int(end - start))}
}

func (r *reader) commonEntry(end uint64) *commonEntry {
	r.fixed(1) // the version
	// Each letter of this string announces a field.
	var letters []uint64
	for letter := r.fixed(1); letter != 0; letter = r.fixed(1) {
		letters = append(letters, letter)
	}
	c := &commonEntry{sitesEncoding: encodingOmitted}
	c.codeUnit = r.unsigned()
	c.dataUnit = r.signed()
	r.unsigned() // the register that stands for the return address
	for _, letter := range letters {
		switch letter {
		case 'z':
			c.augmented = true
			r.unsigned()
		case 'P':
			encoding := r.fixed(1)
			c.personality, c.indirect = r.pointer(encoding), encoding&encodingIndirect != 0
		case 'L':
			c.sitesEncoding = r.fixed(1)
		case 'R':
			c.addressEncoding = r.fixed(1)
		}
	}
	c.program = r.upTo(end)
	return c
}

func (r *reader) frameEntry(common *commonEntry, end uint64) *frameEntry {
	entry := &frameEntry{common: common, start: r.pointer(common.addressEncoding)}
	r.pointer(common.addressEncoding & encodingFormat) // the size of the function
	if common.augmented {
		r.unsigned()
	}
	if common.sitesEncoding != encodingOmitted {
		entry.callSites = r.pointer(common.sitesEncoding)
	}
	entry.program = r.upTo(end)
	return entry
}

// Row says how to find the caller's registers, from one address of a function up to the next row's.
// It does so by way of the CFA, the canonical frame address: the stack pointer before the call.
type Row struct {
	Address uint64
	Base    string // the CFA is this register plus Offset
	Offset  int64
	Saved   []Saved
}

// Saved is a register of the caller that the function keeps on the stack.
type Saved struct {
	Number   int // in DWARF
	Register string
	Offset   int64 // from the CFA
}

// CFA returns the rule for the CFA, as in "rsp+48".
func (r Row) CFA() string { return fmt.Sprintf("%s%+d", r.Base, r.Offset) }

// Place returns where the register is, as in "[CFA-16]".
func (s Saved) Place() string { return fmt.Sprintf("[CFA%+d]", s.Offset) }

func (r Row) String() string {
	parts := []string{"CFA=" + r.CFA()}
	for _, saved := range r.Saved {
		parts = append(parts, saved.Register+"="+saved.Place())
	}
	return strings.Join(parts, "  ")
}

// rules is a row while it is being built.
type rules struct {
	base   int
	offset int64
	saved  map[int]int64
}

func (s rules) clone() rules { return rules{s.base, s.offset, maps.Clone(s.saved)} }

// evaluator runs the programs of a function's entries.
type evaluator struct {
	*commonEntry
	rules
	address    uint64
	initial    rules // as the common entry left them
	remembered []rules
	rows       []Row
	name       func(register int) string
}

func (f *frameEntry) rows(name func(int) string) ([]Row, error) {
	e := &evaluator{commonEntry: f.common, rules: rules{saved: map[int]int64{}}, address: f.start, name: name}
	if err := e.run(f.common.program); err != nil {
		return nil, err
	}
	e.initial = e.clone()
	err := e.run(f.program)
	e.advance(0)
	return e.rows, err
}

func (e *evaluator) run(program section) error {
	r := program.at(program.address)
	for r.before(program.address + uint64(len(program.data))) {
		e.step(r)
	}
	return r.err
}

// The DW_CFA instructions that LLVM and GCC write. The first three have an operand in their low six bits.
const (
	advanceLoc = 0x40
	offset     = 0x80
	restore    = 0xC0

	nop             = 0x00
	advanceLoc1     = 0x02
	advanceLoc2     = 0x03
	advanceLoc4     = 0x04
	offsetExtended  = 0x05
	restoreExtended = 0x06
	undefined       = 0x07
	sameValue       = 0x08
	rememberState   = 0x0A
	restoreState    = 0x0B
	defCFA          = 0x0C
	defCFARegister  = 0x0D
	defCFAOffset    = 0x0E
	negateRAState   = 0x2D // on AArch64, the return address is signed from here on, or no longer
	argsSize        = 0x2E
)

func (e *evaluator) step(r *reader) {
	op, operand := r.fixed(1), uint64(0)
	if op >= advanceLoc {
		op, operand = op&0xC0, op&0x3F
	} else if op == offsetExtended || op == restoreExtended || op == sameValue || op == undefined {
		operand = r.unsigned()
	}
	switch register := int(operand); op {
	case nop, negateRAState:
	case advanceLoc:
		e.advance(operand)
	case advanceLoc1, advanceLoc2, advanceLoc4:
		e.advance(r.fixed(1 << (op - advanceLoc1)))
	case offset, offsetExtended:
		e.saved[register] = int64(r.unsigned()) * e.dataUnit
	case restore, restoreExtended:
		delete(e.saved, register)
		if place, wasSaved := e.initial.saved[register]; wasSaved {
			e.saved[register] = place
		}
	case sameValue, undefined:
		delete(e.saved, register)
	case rememberState:
		e.remembered = append(e.remembered, e.clone())
	case restoreState:
		if last := len(e.remembered) - 1; last >= 0 {
			e.rules, e.remembered = e.remembered[last], e.remembered[:last]
		}
	case defCFA:
		e.base = int(r.unsigned())
		e.offset = int64(r.unsigned())
	case defCFARegister:
		e.base = int(r.unsigned())
	case defCFAOffset:
		e.offset = int64(r.unsigned())
	case argsSize:
		r.unsigned()
	default:
		r.fail(fmt.Errorf("the call frame instruction %#x is not known", op))
	}
}

// advance ends the current row.
func (e *evaluator) advance(units uint64) {
	row := Row{Address: e.address, Base: e.name(e.base), Offset: e.offset}
	for _, number := range slices.Sorted(maps.Keys(e.saved)) {
		row.Saved = append(row.Saved, Saved{number, e.name(number), e.saved[number]})
	}
	e.rows = append(e.rows, row)
	e.address += units * e.codeUnit
}
