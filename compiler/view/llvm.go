package view

import (
	"cmp"
	"slices"
	"strings"

	"unwind/compiler/llvm"
	"unwind/internal/llvmtext"
)

// LLVM returns the functions that LLVM IR defines, without the runtime's and without metadata.
func LLVM(text string, origin *Origin) *Listing {
	b := newBuilder("llvm", origin)
	for _, f := range llvmtext.Functions(text) {
		if !f.Borrowed || origin.isForeign() {
			b.llvmFunction(f)
		}
	}
	return &b.Listing
}

// functionName returns the name that a function has in the IR. Helpers, such as Wasm's wrappers,
// have none, and keep their symbols.
func functionName(symbol string) string {
	if name, ok := llvm.FuncName(symbol); ok {
		return name
	}
	return symbol
}

func (b *builder) llvmFunction(f llvmtext.Function) {
	last := len(f.Lines) - 1
	b.beginFunction(b.origin.Name(f.Symbol), Line{Text: b.origin.explained(f.Lines[0].Text)})
	entry := entryName(f)
	cleans := false // The block is a landing pad with no clause but cleanup.
	for _, line := range f.Lines[1:last] {
		if line.Label != "" || b.block() == "" {
			b.beginBlock(cmp.Or(line.Label, entry))
			cleans = false
		}
		b.add(b.origin.place(Line{Text: b.origin.explained(line.Text), Op: line.Op}, line.At))
		if clause, _, _ := strings.Cut(strings.TrimSpace(line.Text), " "); line.Op == "" && b.origin.isForeign() {
			cleans = (cleans || clause == "cleanup") && clause != "catch" && clause != "filter"
		}
		cleans = cleans || line.Op == "cleanuppad"
		for _, branch := range line.Branches {
			switch {
			case line.Op == "cleanupret":
				b.edge(branch.To, Cleanup, "cleanupret")
			case branch.Unwind:
				b.edge(branch.To, Unwind, branch.When)
			case cleans:
				b.edge(branch.To, Cleanup, cmp.Or(branch.When, "cleanup"))
			default:
				b.edge(branch.To, Normal, branch.When)
			}
		}
	}
	b.Lines = append(b.Lines, Line{Text: f.Lines[last].Text})
	b.endFunction()
}

// entryName returns a name for a first block that has no label.
func entryName(f llvmtext.Function) string {
	name := "entry"
	for slices.ContainsFunc(f.Lines, func(line llvmtext.Line) bool { return line.Label == name }) {
		name += "'"
	}
	return name
}

// BorrowPositions gives LLVM IR that has lost its metadata the source positions of an earlier
// listing, where an instruction makes a value of the same name or has the same text.
//
// Deprecated: A name is only a guess. The dumps of backend.PassDumps have their own positions.
func (l *Listing) BorrowPositions(earlier *Listing) {
	key := func(line Line) string {
		name, _, _ := strings.Cut(line.Text, " = ")
		return name
	}
	for _, f := range l.Functions {
		source := cmp.Or(earlier.Function(f.Name), &Function{})
		positions := map[string]Range{}
		for _, line := range earlier.Lines[source.Start:source.End] {
			if name := key(line); !isNumbered(name) {
				positions[name] = line.Pos
			}
		}
		for n := f.Start; n < f.End; n++ {
			l.Lines[n].Pos = positions[key(l.Lines[n])]
		}
	}
}

// isNumbered reports whether a value has no name. LLVM numbers those anew after every pass.
func isNumbered(value string) bool {
	digits, isValue := strings.CutPrefix(strings.TrimSpace(value), "%")
	return isValue && strings.Trim(digits, "0123456789") == ""
}
