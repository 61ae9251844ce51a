package view

import "unwind/internal/llvmtext"

// This file is for the listings of a source that never was Unwind's IR: LLVM IR, C or C++.

// Names says what such a program's symbols stand for.
type Names interface {
	// Function returns the name to show for a function. No two have the same.
	Function(symbol string) string
	// Demangle returns all that a symbol says, or the symbol itself if it is not mangled.
	Demangle(symbol string) string
	// In returns a short form of the mangled symbols on a line, or nothing if it has none.
	In(line string) string
}

// ForeignOrigin returns an origin that knows no instruction until it is told of it with Add.
func ForeignOrigin(names Names) *Origin {
	return &Origin{marks: map[llvmtext.Location]mark{}, names: names}
}

// Add says that a location stands for one instruction, which comes from a range of the source.
func (o *Origin) Add(at llvmtext.Location, pos Range) { o.marks[at] = mark{pos, len(o.marks) + 1} }

func (o *Origin) isForeign() bool { return o.names != nil }

// Name returns the name by which listings know the function with a symbol.
func (o *Origin) Name(symbol string) string {
	if o.isForeign() {
		return o.names.Function(symbol)
	}
	return functionName(symbol)
}

// explained adds a comment to a line of LLVM IR that has mangled names.
func (o *Origin) explained(line string) string { return o.explainedAfter(line, ";") }

func (o *Origin) explainedAfter(line, commentSign string) string {
	if !o.isForeign() {
		return line
	}
	if names := o.names.In(line); names != "" {
		return line + " " + commentSign + " " + names
	}
	return line
}

// Append adds lines that belong to no function.
func (l *Listing) Append(lines []string) {
	if len(l.Lines) > 0 && len(lines) > 0 {
		l.Lines = append(l.Lines, Line{})
	}
	for _, line := range lines {
		l.Lines = append(l.Lines, Line{Text: line})
	}
}
