package llvmsource

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"unwind/compiler"
	"unwind/compiler/ir"
	"unwind/compiler/view"
	"unwind/internal/llvmtext"
	"unwind/internal/target"
)

// This file puts what the tools say of a source in its place there.

// lines is a source, for turning the tools' columns of bytes into the editor's of UTF-16.
type lines []string

func linesOf(text string) lines { return strings.Split(text, "\n") }

// span returns the range between two offsets of a line.
func (l lines) span(line, start, end int) view.Range {
	line = min(max(line, 1), len(l))
	text := l[line-1]
	start = min(max(start, 0), len(text))
	end = min(max(end, start), len(text))
	from := 1 + len(ir.UTF16(text[:start]))
	return view.Range{int32(line), int32(from), int32(line), int32(from + max(1, len(ir.UTF16(text[start:end]))))}
}

var word = regexp.MustCompile(`^(?:[%@!#]?[\w$]+(?:\.[\w$]+)*|\S)`)

// wordAt returns the range of the name or the sign that starts at a column.
func (l lines) wordAt(line, column int) view.Range {
	start := max(column-1, 0)
	if line < 1 || line > len(l) || start >= len(l[line-1]) {
		return l.span(line, start, start)
	}
	return l.span(line, start, start+len(word.FindString(l[line-1][start:])))
}

// mostDiagnostics is far more than anyone reads. A macro can make millions.
const mostDiagnostics = 200

func (u *unit) report(severity string, at view.Range, message string) {
	if len(u.source.Diagnostics) < mostDiagnostics || severity == compiler.SeverityError && !u.source.Refused() {
		const longest = 2000
		u.source.Diagnostics = append(u.source.Diagnostics, compiler.Diagnostic{
			Severity: severity, Message: strings.ToValidUTF8(message[:min(len(message), longest)], ""),
			Line: int(at[0]), Column: int(at[1]), EndLine: int(at[2]), EndColumn: int(at[3]),
		})
	}
}

// diagnoseC reads clang's messages. One about a header stands at the line of the source that led
// there: the instantiation that a note names, or else the #include.
func (u *unit) diagnoseC(printed string) {
	source, included := linesOf(u.source.Text), 1
	messages := llvmtext.Messages(printed)
	for n, m := range messages {
		isOwn := m.File == u.filename
		switch {
		case m.Severity == "included" && isOwn:
			included = m.Line
		case m.Severity == "included", m.Severity == "note" && !isOwn:
		case isOwn:
			u.report(strings.Replace(m.Severity, "note", compiler.SeverityInfo, 1), source.wordAt(m.Line, m.Column), m.Text+u.adviceOn(m.Text))
			u.markLimit(m.Text)
		case m.File == "":
			u.report(m.Severity, source.wordAt(1, 1), m.Text)
		default:
			at := cmp.Or(u.ownNote(messages[n+1:]), &llvmtext.Message{Line: included, Column: 1})
			u.report(m.Severity, source.wordAt(at.Line, at.Column), "in "+path.Base(m.File)+": "+m.Text+u.adviceOn(m.Text))
			u.markLimit(m.Text)
		}
	}
}

// ownNote returns the first note on the source among those that follow a message, or nil.
func (u *unit) ownNote(following []llvmtext.Message) *llvmtext.Message {
	for _, m := range following {
		if m.Severity != "note" && m.Severity != "included" {
			break
		}
		if m.Severity == "note" && m.File == u.filename {
			return &m
		}
	}
	return nil
}

var tooDeep = regexp.MustCompile(`exceeded maximum (?:depth )?of \d+|nested too deeply`)

// markLimit marks the last diagnostic as a limit, if it is one of clang's on nesting.
func (u *unit) markLimit(message string) {
	if last := len(u.source.Diagnostics) - 1; last >= 0 && tooDeep.MatchString(message) {
		u.source.Diagnostics[last].Limit = true
	}
}

func (u *unit) adviceOn(message string) string {
	switch {
	case strings.Contains(message, "Permission denied"):
		return ". A program can read only the standard headers."
	case strings.HasSuffix(message, "file not found") && !slices.Contains(target.Native(), u.machine.Target):
		return ". There is no C or C++ library for " + u.machine.Triple + " here, so declare what you use."
	}
	return ""
}

// diagnoseIR reads what the parser or the verifier said.
func (u *unit) diagnoseIR(result Result) {
	source := linesOf(u.source.Text)
	if result.Failure != nil && strings.Contains(result.Printed, "input module is broken") {
		written := llvmtext.Locate(u.source.Text)
		problems := llvmtext.Problems(result.Printed)
		const most = 20 // Placing one takes a search of the whole source.
		for _, problem := range problems[:min(len(problems), most)] {
			at := placeOf(problem, written)
			u.report(compiler.SeverityError, source.span(at.Line, at.Start, at.End), describe(problem))
		}
		return
	}
	if result.Failure != nil && strings.Contains(result.Printed, "unrecognized architecture") {
		line := 1 + slices.IndexFunc(source, func(line string) bool { return llvmtext.Triple(line) != "" })
		u.report(compiler.SeverityError, source.span(line, 0, len(u.source.Text)), "this LLVM has no target "+u.machine.Triple)
		return
	}
	for _, m := range llvmtext.Messages(result.Printed) {
		if m.Severity == compiler.SeverityWarning || m.Severity == compiler.SeverityError && result.Failure != nil {
			u.report(m.Severity, source.wordAt(m.Line, m.Column), m.Text)
		}
	}
}

func describe(problem llvmtext.Problem) string {
	if len(problem.About) == 0 {
		return problem.Message
	}
	return problem.Message + " (" + strings.Join(problem.About[:min(len(problem.About), 3)], "; ") + ")"
}

var unsaid = regexp.MustCompile(`\s+|, align \d+|,? ![\w.]+ !\d+| #\d+`)

// placeOf finds what the verifier printed. It does not say in which function that is, so this takes
// the one in which most of it is found.
func placeOf(problem llvmtext.Problem, functions []llvmtext.Written) (best llvmtext.Span) {
	about := slices.Clone(problem.About)
	if strings.Contains(problem.Message, "dominate") { // The use is at fault, and it comes last.
		slices.Reverse(about)
	}
	most := 0
	for _, f := range functions {
		var first llvmtext.Span
		score := 0
		if strings.Contains(problem.Message, "'"+f.Symbol+"'") {
			first, score = f.Define, 4
		}
		for _, printed := range about {
			span, fit := find(printed, f)
			if score += fit; fit > 0 && (first.Line == 0 || first == f.Define) {
				first = span
			}
		}
		if score > most {
			best, most = first, score
		}
	}
	return best
}

// find returns the part of a function that the verifier printed, and how well it fits: 2 if the text
// is the same, 1 if only the value's name is, and 0 if nothing is.
func find(printed string, f llvmtext.Written) (span llvmtext.Span, fit int) {
	if strings.HasSuffix(printed, " @"+f.Symbol) {
		return f.Define, 2
	}
	for _, label := range f.Labels {
		if printed == "label %"+strings.TrimSuffix(label.Text, ":") {
			return label, 2
		}
	}
	wanted := unsaid.ReplaceAllString(printed, "")
	value, _, isNamed := strings.Cut(wanted, "=")
	for _, instruction := range f.Instructions {
		switch text := unsaid.ReplaceAllString(instruction.Text, ""); {
		case strings.HasPrefix(text, wanted) || strings.HasPrefix(wanted, text):
			return instruction, 2
		case isNamed && strings.HasPrefix(text, value+"="):
			span, fit = instruction, 1
		}
	}
	return span, fit
}
