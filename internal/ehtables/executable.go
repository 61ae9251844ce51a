// Package ehtables reads what the unwinder reads in a linked executable: .eh_frame, which says how
// to get from each frame to its caller's, and .gcc_except_table, which says where each call's
// exception lands. The formats are DWARF's call frame information, as the Linux Standard Base
// extends it, and the Itanium C++ ABI's language-specific data area.
package ehtables

import (
	"bytes"
	"cmp"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/arch/x86/x86asm"
)

// Executable is a static ELF file for x86-64 or AArch64.
type Executable struct {
	Functions []*Function // by address
	// Demangle, if set, spells the symbol of a type that a landing pad catches.
	Demangle func(symbol string) string

	machine  elf.Machine
	sections map[string]section
	symbols  []elf.Symbol
	names    map[uint64]string // by address
}

// Function is a function's code, and its entries in the tables.
type Function struct {
	Symbol     string
	Start, End uint64

	entry *frameEntry // nil if .eh_frame has none
}

// Tables is what the two sections say of one function.
type Tables struct {
	Rows        []Row
	Personality string     // the routine's symbol, or nothing
	Sites       []CallSite // nil if the function has no call-site table
	FrameBytes  int        // of its entry in .eh_frame
	ExceptBytes int        // of its part of .gcc_except_table
}

// Read finds an executable's functions and their entries.
func Read(data []byte) (*Executable, error) {
	file, err := elf.NewFile(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	e := &Executable{machine: file.Machine, sections: map[string]section{}, names: map[uint64]string{}}
	for _, name := range []string{".text", ".eh_frame", ".gcc_except_table", ".data", ".data.rel.ro"} {
		if s := file.Section(name); s != nil {
			contents, err := s.Data()
			if err != nil {
				return nil, err
			}
			e.sections[name] = section{s.Addr, contents}
		}
	}
	symbols, err := file.Symbols()
	if err != nil {
		return nil, err
	}
	e.symbols = symbols
	for _, symbol := range symbols {
		if symbol.Size > 0 && elf.ST_TYPE(symbol.Info) != elf.STT_TLS {
			e.names[symbol.Value] = symbol.Name
		}
		if elf.ST_TYPE(symbol.Info) == elf.STT_FUNC && symbol.Size > 0 {
			e.Functions = append(e.Functions, &Function{Symbol: symbol.Name, Start: symbol.Value, End: symbol.Value + symbol.Size})
		}
	}
	// Of several names for one function, the shortest is kept. The others are its aliases.
	slices.SortFunc(e.Functions, func(a, b *Function) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(len(a.Symbol), len(b.Symbol)), cmp.Compare(a.Symbol, b.Symbol))
	})
	e.Functions = slices.CompactFunc(e.Functions, func(a, b *Function) bool { return a.Start == b.Start })
	entries, err := readFrameEntries(e.sections[".eh_frame"])
	for _, entry := range entries {
		if f := e.At(entry.start); f != nil {
			f.entry = entry
		}
	}
	return e, err
}

// Prefer gives each function that has several symbols the one that is wanted, if any is.
func (e *Executable) Prefer(wanted func(symbol string) bool) {
	for _, symbol := range e.symbols {
		if f := e.At(symbol.Value); f != nil && f.Start == symbol.Value && wanted(symbol.Name) {
			f.Symbol = symbol.Name
		}
	}
}

// follow returns the address that a table means. Code that can be loaded anywhere has only the
// address of a word of data that holds it.
func (e *Executable) follow(address uint64, indirect bool) uint64 {
	if !indirect || address == 0 {
		return address
	}
	for _, name := range []string{".data", ".data.rel.ro"} {
		r := e.sections[name].at(address)
		if word := r.fixed(8); r.err == nil {
			return word
		}
	}
	return address
}

// nameTypes says which types a function's clauses catch.
func (e *Executable) nameTypes(sites []CallSite) {
	for _, site := range sites {
		for n := range site.Clauses {
			clause := &site.Clauses[n]
			clause.Type = e.follow(clause.Type, clause.indirect)
			if symbol := e.names[clause.Type]; clause.Type != 0 && symbol != "" && e.Demangle != nil {
				clause.Name = strings.TrimPrefix(e.Demangle(symbol), "typeinfo for ")
			}
		}
	}
}

// At returns the function that holds an address, or nil.
func (e *Executable) At(address uint64) *Function {
	n, exact := slices.BinarySearchFunc(e.Functions, address, func(f *Function, address uint64) int { return cmp.Compare(f.Start, address) })
	if !exact {
		n--
	}
	if n < 0 || address >= e.Functions[n].End {
		return nil
	}
	return e.Functions[n]
}

// Tables decodes a function's entries. It returns nil if the unwinder knows nothing of the function.
func (e *Executable) Tables(f *Function) (*Tables, error) {
	if f.entry == nil {
		return nil, nil
	}
	rows, err := f.entry.rows(e.RegisterName)
	tables := &Tables{Rows: rows, FrameBytes: f.entry.size}
	if err == nil && f.entry.callSites != 0 {
		tables.Personality = "a personality routine"
		if routine := e.At(e.follow(f.entry.common.personality, f.entry.common.indirect)); routine != nil {
			tables.Personality = routine.Symbol
		}
		tables.Sites, tables.ExceptBytes, err = readCallSites(e.sections[".gcc_except_table"].at(f.entry.callSites), f.Start)
		e.nameTypes(tables.Sites)
	}
	if err != nil {
		return nil, fmt.Errorf("decoding the unwind tables of %s: %w", f.Symbol, err)
	}
	return tables, nil
}

// RowAt returns the row in force at an address.
func (t *Tables) RowAt(address uint64) Row {
	row := t.Rows[0]
	for _, later := range t.Rows {
		if later.Address <= address {
			row = later
		}
	}
	return row
}

// SiteAt returns the index of the call site that holds an address, or -1.
func (t *Tables) SiteAt(address uint64) int {
	return slices.IndexFunc(t.Sites, func(site CallSite) bool { return site.Start <= address && address < site.End })
}

// ReturnAddresses returns the address after each call in a function, in order.
func (e *Executable) ReturnAddresses(f *Function) (addresses []uint64) {
	code := e.sections[".text"].at(f.Start).bytes(int(f.End - f.Start))
	for at := 0; at < len(code); {
		size, isCall := e.instruction(code[at:])
		at += size
		if isCall {
			addresses = append(addresses, f.Start+uint64(at))
		}
	}
	return addresses
}

func (e *Executable) instruction(code []byte) (size int, isCall bool) {
	if e.machine == elf.EM_X86_64 {
		instruction, err := x86asm.Decode(code, 64)
		return max(instruction.Len, 1), err == nil && instruction.Op == x86asm.CALL
	}
	if len(code) < 4 {
		return len(code), false
	}
	word := binary.LittleEndian.Uint32(code)
	const bl, blr = 0x9400_0000, 0xD63F_0000
	return 4, word&0xFC00_0000 == bl || word&0xFFFF_FC1F == blr
}

// x86Registers are in the order of their DWARF numbers. The last stands for the return address.
var x86Registers = []string{"rax", "rdx", "rcx", "rbx", "rsi", "rdi", "rbp", "rsp", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15", "rip"}

// RegisterName returns the name of a register, given its DWARF number.
func (e *Executable) RegisterName(number int) string {
	const armStackPointer, armFirstVector = 31, 64
	switch {
	case e.machine == elf.EM_X86_64 && number < len(x86Registers):
		return x86Registers[number]
	case e.machine == elf.EM_X86_64:
		return fmt.Sprint("xmm", number-len(x86Registers))
	case number == armStackPointer:
		return "sp"
	case number >= armFirstVector:
		return fmt.Sprint("d", number-armFirstVector)
	}
	return fmt.Sprint("x", number)
}
