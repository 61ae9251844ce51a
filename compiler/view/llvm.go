package view

import (
	"cmp"
	"strings"

	"unwind/compiler/llvm"
	"unwind/internal/llvmtext"
)

// LLVM returns the functions that LLVM IR defines, without the runtime's and without metadata.
func LLVM(text string, origin *Origin) *Listing {
	b := newBuilder("llvm", origin)
	for _, f := range llvmtext.Functions(text) {
		if !f.Borrowed {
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
	b.beginFunction(functionName(f.Symbol), Line{Text: f.Lines[0].Text})
	for _, line := range f.Lines[1:last] {
		if line.Label != "" || b.block() == "" {
			b.beginBlock(cmp.Or(line.Label, "entry"))
		}
		b.add(b.origin.place(Line{Text: line.Text, Op: line.Op}, line.At))
		for _, branch := range line.Branches {
			kind := Normal
			if branch.Unwind {
				kind = Unwind
			}
			b.edge(branch.To, kind, branch.When)
		}
	}
	b.Lines = append(b.Lines, Line{Text: f.Lines[last].Text})
	b.endFunction()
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
