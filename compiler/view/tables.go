package view

import (
	"fmt"

	"unwind/compiler/llvm"
	"unwind/internal/ehtables"
	"unwind/internal/llvmtext"
)

// UnwindTables decodes .eh_frame and .gcc_except_table in a native executable, for the program's own
// functions. The assembly that it was made from gives each call site its source position.
func UnwindTables(executable []byte, assembly string, origin *Origin) (*Listing, error) {
	file, err := ehtables.Read(executable)
	if err != nil {
		return nil, err
	}
	routines := map[string]llvmtext.Routine{}
	for _, routine := range llvmtext.Routines(assembly) {
		routines[routine.Symbol] = routine
	}
	file.Prefer(func(symbol string) bool { return routines[symbol].Symbol != "" })
	if origin.isForeign() {
		file.Demangle = origin.names.Demangle
	}
	listing := &Listing{Language: "tables", Functions: []Function{}}
	listed := map[string]bool{}
	for _, f := range file.Functions {
		_, ours := llvm.FuncName(f.Symbol)
		if origin.isForeign() {
			_, ours = routines[f.Symbol]
		}
		if !ours {
			continue
		}
		listed[f.Symbol] = true
		listing.startPart(origin.Name(f.Symbol))
		w := tablesWriter{listing, origin, f}
		switch tables, err := file.Tables(f); {
		case err == nil:
			w.write(tables, routines[f.Symbol])
		case origin.isForeign(): // Inline assembly can write any table at all.
			w.line("%s: # Not known: %v", f.Symbol, err)
		default:
			return nil, err
		}
		listing.extendPart()
		w.line("")
	}
	for _, routine := range llvmtext.Routines(assembly) {
		if origin.isForeign() && !listed[routine.Symbol] {
			listing.startPart(origin.Name(routine.Symbol))
			listing.Lines = append(listing.Lines, Line{Text: routine.Symbol + ": # It has no code in the executable, and so no tables."})
			listing.extendPart()
		}
	}
	return listing, nil
}

type tablesWriter struct {
	*Listing
	origin   *Origin
	function *ehtables.Function
}

func (w tablesWriter) line(format string, args ...any) {
	w.Lines = append(w.Lines, Line{Text: fmt.Sprintf(format, args...)})
}

func (w tablesWriter) offset(address uint64) string {
	return fmt.Sprintf("+%#x", address-w.function.Start)
}

func (w tablesWriter) write(tables *ehtables.Tables, routine llvmtext.Routine) {
	w.line("%s # %#x to %#x", w.origin.explainedAfter(w.function.Symbol+":", "#"), w.function.Start, w.function.End)
	if tables == nil {
		w.line("  # It has no entry in .eh_frame, because no unwinder passes through it.")
		return
	}
	w.line("  .eh_frame # %d bytes. From each offset on, where the caller's registers are:", tables.FrameBytes)
	for _, row := range tables.Rows {
		w.line("    %-7s %s", w.offset(row.Address), row)
	}
	if tables.Sites == nil {
		w.line("  # It has no landing pad, and so no personality routine or call-site table.")
		return
	}
	w.line("  .gcc_except_table # %d bytes, which %s reads:", tables.ExceptBytes, tables.Personality)
	for n, site := range tables.Sites {
		calls := w.offset(site.Start) + ".." + w.offset(site.End)
		if site.Pad == 0 {
			w.line("    %-15s %s", calls, site.Meaning())
			continue
		}
		w.line("    %-15s pad %-7s action %d  # %s", calls, w.offset(site.Pad), site.Action, site.Meaning())
		if len(routine.CallSites) == len(tables.Sites) {
			last := &w.Lines[len(w.Lines)-1]
			*last = w.origin.place(*last, routine.LastBefore(routine.CallSites[n].End))
		}
	}
}

// startPart begins a function in a listing that has no graphs.
func (l *Listing) startPart(name string) {
	l.Functions = append(l.Functions, Function{Name: name, Start: len(l.Lines), Graph: Graph{Nodes: []Node{}, Edges: []Edge{}}})
}

// extendPart makes the last function reach to the last line.
func (l *Listing) extendPart() { l.Functions[len(l.Functions)-1].End = len(l.Lines) }

// Text returns the listing's lines, or those of one function.
func (l *Listing) Text(only *Function) string {
	lines := l.Lines
	if only != nil {
		lines = lines[only.Start:only.End]
	}
	var text []byte
	for _, line := range lines {
		text = append(append(text, line.Text...), '\n')
	}
	return string(text)
}
