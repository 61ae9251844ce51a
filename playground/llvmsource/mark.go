package llvmsource

import (
	"path"
	"slices"

	"unwind/compiler/view"
	"unwind/internal/llvmopts"
	"unwind/internal/llvmtext"
)

// mark returns a copy of the unit from which to make listings. As in view.Mark, each instruction has
// the line of the source that it comes from, and for a column its number among those of that line.
// Locations do not change the code that LLVM makes.
func (u *unit) mark() *unit {
	if u.origin != nil {
		return u
	}
	marked := *u
	marked.origin = view.ForeignOrigin(u.names)
	rangeOf := u.rangesInC()
	if u.language == llvmopts.IR {
		rangeOf = u.rangesInIR()
	}
	const lastColumn = 0xFFFF
	used, inSource := map[int]int{}, map[string]bool{}
	marked.text = llvmtext.Relocate(u.printed, func(instruction llvmtext.Instruction) llvmtext.Location {
		pos := rangeOf(instruction)
		line := int(pos[0])
		if line == 0 || used[line] == lastColumn {
			return llvmtext.Location{}
		}
		used[line]++
		inSource[instruction.Symbol] = true
		at := llvmtext.Location{Line: line, Column: used[line]}
		marked.origin.Add(at, pos)
		return at
	})
	// The passes over what comes from headers would bury those over the program.
	marked.watched = slices.DeleteFunc(slices.Clone(u.symbols), func(symbol string) bool { return !inSource[symbol] })
	return &marked
}

// rangesInC places an instruction by clang's own line table, unless that is in a header.
func (u *unit) rangesInC() func(llvmtext.Instruction) view.Range {
	source, known := linesOf(u.source.Text), map[llvmtext.Location]view.Range{}
	return func(instruction llvmtext.Instruction) view.Range {
		at := instruction.At
		if path.Clean(instruction.File) != u.filename || at.Line < 1 || at.Line > len(source) {
			return view.Range{}
		}
		if at.Column == 0 {
			return view.Range{int32(at.Line), 1, int32(at.Line) + 1, 1}
		}
		if _, seen := known[at]; !seen {
			known[at] = source.wordAt(at.Line, at.Column)
		}
		return known[at]
	}
}

// rangesInIR pairs the instructions that LLVM printed with those that were written, in their order.
// If their numbers differ in a function, all that is known is that they are that function's.
func (u *unit) rangesInIR() func(llvmtext.Instruction) view.Range {
	source, written, counts := linesOf(u.source.Text), map[string]llvmtext.Written{}, map[string]int{}
	for _, f := range llvmtext.Locate(u.source.Text) {
		written[f.Symbol] = f
	}
	for _, f := range llvmtext.Locate(u.printed) {
		counts[f.Symbol] = len(f.Instructions)
	}
	return func(instruction llvmtext.Instruction) view.Range {
		f, found := written[instruction.Symbol]
		if !found {
			return view.Range{}
		}
		span := f.Define
		if len(f.Instructions) == counts[f.Symbol] && instruction.Index < len(f.Instructions) {
			span = f.Instructions[instruction.Index]
		}
		return source.span(span.Line, span.Start, span.End)
	}
}
