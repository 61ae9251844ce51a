package frontend

import (
	"fmt"
	"sort"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	ts "github.com/microsoft/typescript-go/unwindshim"

	"unwind/compiler/ir"
)

// sourceFile is a source with its syntax tree, and turns byte offsets into lines and columns.
type sourceFile struct {
	Source
	tree       *ts.SourceFile
	lineStarts []int
	units      []int32 // how many UTF-16 code units come before each byte
	strict     []span  // the parts that are strict even if the file is a script
}

// parse returns the file and its syntax errors. It has no tree if it is nested too deeply.
func parse(source Source) (*sourceFile, []Diagnostic) {
	return parseWith(func(text string, javaScript bool) (*ts.SourceFile, []ts.Message) {
		return ts.ParseAsNode(text, javaScript, source.Script)
	}, source)
}

func parseWith(parser func(string, bool) (*ts.SourceFile, []ts.Message), source Source) (*sourceFile, []Diagnostic) {
	f := &sourceFile{Source: source, lineStarts: []int{0}, units: make([]int32, len(source.Text)+1)}
	if f.MaxNesting == 0 {
		f.MaxNesting = MaxNesting
	}
	count := int32(0)
	for offset, r := range source.Text {
		f.units[offset] = count
		count += int32(utf16.RuneLen(r))
		if r == '\n' {
			f.lineStarts = append(f.lineStarts, offset+1)
		}
	}
	f.units[len(source.Text)] = count

	if offset := deepBracket(source.Text, f.MaxNesting); offset >= 0 {
		return f, []Diagnostic{f.tooDeep(offset)}
	}
	tree, messages := parser(source.Text, source.JavaScript)
	if node := deepNode(tree.AsNode(), f.MaxNesting); node != nil {
		return f, []Diagnostic{f.tooDeep(ts.Start(f.Text, node))}
	}
	f.tree = tree
	f.findStrictCode(tree.AsNode())
	var errors []Diagnostic
	for _, message := range f.withoutStrictErrors(messages) {
		if d, found := f.wordProcessorMark(message); found {
			return f, append(errors, d)
		}
		errors = append(errors, f.diagnostic(message))
	}
	return f, errors
}

// wordProcessorMarks are what a word processor puts in place of the characters that code needs.
var wordProcessorMarks = map[rune]struct{ name, plain string }{
	'“': {"curly quote", `"`}, '”': {"curly quote", `"`}, '„': {"curly quote", `"`},
	'‘': {"curly quote", "'"}, '’': {"curly quote", "'"}, '‚': {"curly quote", "'"},
	'–': {"en dash", "-"}, '—': {"em dash", "--"}, '−': {"minus sign", "-"}, '…': {"ellipsis", "..."},
}

// wordProcessorMark explains a syntax error that such a character caused: one that it stands at,
// or a string that it was meant to close. The errors after it would only be noise.
func (f *sourceFile) wordProcessorMark(message ts.Message) (Diagnostic, bool) {
	const unterminatedString = 1002
	offset := min(message.Start, len(f.Text))
	if message.Code == unterminatedString {
		line := strings.LastIndexByte(f.Text[:offset], '\n') + 1
		if n := strings.LastIndexAny(f.Text[line:offset], "“”‘’"); n >= 0 {
			offset = line + n
		}
	}
	r, size := utf8.DecodeRuneInString(f.Text[offset:])
	mark, found := wordProcessorMarks[r]
	return Diagnostic{
		File: f.Name, Pos: f.span(offset, offset+size),
		Message: fmt.Sprintf("The %s %c (%U) is from a word processor. Type a plain %s in its place.", mark.name, r, r, mark.plain),
	}, found
}

func (f *sourceFile) diagnostic(message ts.Message) Diagnostic {
	return Diagnostic{File: f.Name, Pos: f.span(message.Start, message.End), Message: message.Text}
}

func (f *sourceFile) errorAt(node *ts.Node, format string, args ...any) Diagnostic {
	return f.errorIn(f.pos(node), format, args...)
}

func (f *sourceFile) errorIn(pos ir.Pos, format string, args ...any) Diagnostic {
	return Diagnostic{File: f.Name, Pos: pos, Message: fmt.Sprintf(format, args...)}
}

func (f *sourceFile) place(offset int) (line, column int32) {
	offset = min(max(offset, 0), len(f.Text))
	for offset < len(f.Text) && offset > 0 && !utf8.RuneStart(f.Text[offset]) {
		offset--
	}
	n := sort.SearchInts(f.lineStarts, offset+1)
	return int32(n), f.units[offset] - f.units[f.lineStarts[n-1]] + 1
}

func (f *sourceFile) span(start, end int) (pos ir.Pos) {
	pos.Line, pos.Column = f.place(start)
	pos.EndLine, pos.EndColumn = f.place(end)
	return pos
}

func (f *sourceFile) pos(node *ts.Node) ir.Pos { return f.span(ts.Start(f.Text, node), node.End()) }

func (f *sourceFile) textOf(node *ts.Node) string { return f.Text[ts.Start(f.Text, node):node.End()] }

// offset is the inverse of place.
func (f *sourceFile) offset(line, column int) int {
	start := f.lineStarts[min(max(line, 1), len(f.lineStarts))-1]
	for n, r := range f.Text[start:] {
		if r == '\n' || int(f.units[start+n]-f.units[start])+1 >= column {
			return start + n
		}
	}
	return len(f.Text)
}
