package replay

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"unwind/compiler/llvm"
	"unwind/internal/ehtables"
	"unwind/internal/llvmtext"
	"unwind/internal/probe"
)

// code says what is at an address of the executable that ran.
type code struct {
	*ehtables.Executable
	names     map[string]string          // in the source, by symbol
	name      func(symbol string) string // nil if the program is Unwind's own
	routines  map[string]llvmtext.Routine
	registers []int // those that a frame's record holds
	functions map[*ehtables.Function]*function
	listings  []FrameCode
	err       error
}

// function is what has been read of one function.
type function struct {
	*ehtables.Function
	tables  *ehtables.Tables
	routine llvmtext.Routine // empty for one of the runtime's
	calls   map[uint64]int   // by return address, the index of the call among the statements
}

func readCode(run Run) (*code, error) {
	executable, err := ehtables.Read(run.Executable)
	if err != nil {
		return nil, err
	}
	c := &code{
		Executable: executable, names: map[string]string{}, routines: map[string]llvmtext.Routine{},
		registers: probe.SavedRegisters(run.Target), functions: map[*ehtables.Function]*function{}, listings: []FrameCode{},
	}
	for _, routine := range llvmtext.Routines(string(run.Assembly)) {
		c.routines[routine.Symbol] = routine
	}
	if run.Module != nil {
		for _, f := range run.Module.Funcs {
			c.names[llvm.Symbol(f.Name)] = cmp.Or(f.JSName, f.Name)
		}
		return c, nil
	}
	c.name, c.Demangle = run.Name, run.Demangle
	c.Prefer(func(symbol string) bool { return c.routines[symbol].Symbol != "" })
	for symbol := range c.routines {
		c.names[symbol] = run.Name(symbol)
	}
	return c, nil
}

// caller returns the function that a return address belongs to, or nil. A call that never returns
// may be a function's last instruction, so the address itself may lie in the next one.
func (c *code) caller(returnAddress uint64) *function {
	found := c.At(returnAddress - 1)
	if found == nil || c.functions[found] != nil {
		return c.functions[found]
	}
	tables, err := c.Tables(found)
	if err != nil && c.name == nil { // Another's tables may hold anything, and then no row is shown.
		c.err = cmp.Or(c.err, err)
	}
	f := &function{Function: found, tables: tables, routine: c.routines[found.Symbol]}
	c.functions[found] = f
	if f.routine.Statements != nil {
		f.calls = matchCalls(c.ReturnAddresses(found), f.routine.Statements)
		c.listings = append(c.listings, listingOf(f.routine))
	}
	return f
}

// matchCalls pairs the calls in the machine code with those in the assembly, which has no addresses.
// If their numbers differ, it claims nothing.
func matchCalls(returnAddresses []uint64, statements []llvmtext.Statement) map[uint64]int {
	var indices []int
	for n, statement := range statements {
		if slices.Contains([]string{"callq", "bl", "blr"}, statement.Op) {
			indices = append(indices, n)
		}
	}
	if len(indices) != len(returnAddresses) {
		return nil
	}
	calls := map[uint64]int{}
	for n, address := range returnAddresses {
		calls[address] = indices[n]
	}
	return calls
}

func listingOf(routine llvmtext.Routine) FrameCode {
	listing := FrameCode{Symbol: routine.Symbol}
	for _, s := range routine.Statements {
		line := strings.TrimRight(fmt.Sprintf("  %-7s %s", s.Op, s.Operands), " ")
		if s.Op == "" {
			line = s.Label + ":"
		}
		listing.Lines = append(listing.Lines, line)
	}
	return listing
}

func hex(word uint64) string { return fmt.Sprintf("%#x", word) }

func (c *code) place(returnAddress uint64) CodePlace {
	f := c.caller(returnAddress)
	if f == nil {
		return CodePlace{Function: "unknown", Runtime: true, Address: hex(returnAddress), Instruction: -1}
	}
	name, isProgram := c.names[f.Symbol]
	if !isProgram && c.name != nil {
		name = c.name(f.Symbol)
	}
	place := CodePlace{
		Function: cmp.Or(name, f.Symbol), Symbol: f.Symbol, Runtime: !isProgram,
		Address: hex(returnAddress), Offset: int(returnAddress - f.Start), Instruction: -1,
	}
	if n, known := f.calls[returnAddress]; known {
		at := f.routine.Statements[n].At
		place.Instruction, place.Line, place.Column = n, at.Line, at.Column
		if c.name != nil {
			place.Column = 0 // It only numbers the instructions of a line.
		}
	}
	return place
}

// rule returns the CFI row for a return address. The caller's frame, if it was recorded, holds what
// the unwinder got from that row.
func (c *code) rule(returnAddress uint64, caller *frame) *FrameRule {
	f := c.caller(returnAddress)
	if f == nil || f.tables == nil {
		return nil
	}
	row := f.tables.RowAt(returnAddress - 1)
	rule := &FrameRule{Offset: int(row.Address - f.Start), CFA: row.CFA(), Restores: []Restored{}}
	if caller != nil {
		rule.Value = hex(caller.stackPointer)
	}
	for _, saved := range row.Saved {
		restored := Restored{Register: saved.Register, From: saved.Place()}
		switch n := slices.Index(c.registers, saved.Number); {
		case caller == nil:
		case saved.Register == "rip" || saved.Register == "x30":
			restored.Value = hex(caller.returnAddress)
		case n >= 0:
			restored.Value = hex(caller.registers[n])
		}
		rule.Restores = append(rule.Restores, restored)
	}
	return rule
}

func (c *code) site(returnAddress uint64) *SiteRow {
	f := c.caller(returnAddress)
	if f == nil || f.tables == nil {
		return nil
	}
	n := f.tables.SiteAt(returnAddress - 1)
	if n < 0 {
		return nil
	}
	site := f.tables.Sites[n]
	row := &SiteRow{
		Start: int(site.Start - f.Start), End: int(site.End - f.Start), Action: site.Action, Meaning: site.Meaning(), PadInstruction: -1,
	}
	if site.Pad == 0 {
		return row
	}
	row.Pad = int(site.Pad - f.Start)
	// The assembly has the same rows, with labels in place of offsets.
	if written := f.routine.CallSites; len(written) == len(f.tables.Sites) {
		row.PadLine = written[n].PadLine
		row.PadInstruction = slices.IndexFunc(f.routine.Statements, func(s llvmtext.Statement) bool { return s.Label == written[n].Pad })
	}
	return row
}
