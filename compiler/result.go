package compiler

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"

	"golang.org/x/text/width"

	"unwind/compiler/frontend"
	"unwind/compiler/ir"
	"unwind/compiler/passes"
	"unwind/compiler/verify"
)

// Source is a file as it was saved. Its name says whether it is TypeScript, JavaScript or IR.
type Source struct {
	Name string
	Text []byte

	MaxNesting int // how deeply it may nest; 0 means DefaultMaxNesting
}

// DefaultMaxNesting is how deeply a source may nest unless it says otherwise.
const DefaultMaxNesting = frontend.MaxNesting

// The severities of a diagnostic. An error refuses the program.
const (
	SeverityError   = "error"
	SeverityWarning = "warning"
	SeverityInfo    = "info"
)

// Diagnostic is a message about a range of the source. Lines and columns count from 1, columns in
// UTF-16 code units, and the end is exclusive.
type Diagnostic struct {
	Severity  string `json:"severity" enum:"error,warning,info"`
	Message   string `json:"message"`
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	EndLine   int    `json:"endLine"`
	EndColumn int    `json:"endColumn"`
	Limit     bool   `json:"limit,omitempty"` // the source is past a stated limit
	Hint      string `json:"hint,omitempty" enum:"script" doc:"The file is a module, and would be accepted as a script."`
}

// Stage is the program after one pass. Nothing may change its module.
type Stage struct {
	Name    string
	Purpose string
	Module  *ir.Module
	Elapsed time.Duration

	remarks *[]passes.Remark // behind a pointer, so that stages can be compared
}

// Remarks returns what an optimisation did on each line, or why it could not.
func (s Stage) Remarks() []passes.Remark {
	if s.remarks == nil {
		return nil
	}
	return *s.remarks
}

// Failure is an internal error: a pass crashed, or the verifier rejected what it made.
type Failure struct {
	Pass     string
	Func     string
	Line     int
	Message  string
	Problems []verify.Problem // what the verifier found, if it was the verifier
	Module   *ir.Module       // the rejected IR, which can be printed and drawn but not run
}

func (f *Failure) Error() string {
	where := "pass " + f.Pass
	if f.Func != "" {
		where += ", function @" + f.Func
	}
	if f.Line > 0 {
		where += fmt.Sprintf(", line %d", f.Line)
	}
	return fmt.Sprintf("internal error in %s: %s", where, f.Message)
}

// Result is all that a compile made. It keeps the stages that came before a refusal or a failure.
type Result struct {
	Options     Options // those that were used, normalised
	Filename    string
	Text        string // the source as UTF-8, with no byte-order mark and with \n for line ends
	Diagnostics []Diagnostic
	Stages      []Stage
	Failure     *Failure
	// Invalid is set if the source is IR text that parses and breaks the rules. It is refused, and
	// its module can be printed and drawn.
	Invalid *Failure

	pipeline *Pipeline
}

// Refused reports whether the source has an error.
func (r *Result) Refused() bool {
	return slices.ContainsFunc(r.Diagnostics, func(d Diagnostic) bool { return d.Severity == SeverityError })
}

// Stage returns the program after the named pass, or nil if the compile has no such stage. A
// pass that was skipped has none. For the name of a step, it computes the stage as Step does.
func (r *Result) Stage(pass string) *Stage {
	for n := range r.Stages {
		if r.Stages[n].Name == pass {
			return &r.Stages[n]
		}
	}
	stage, _ := r.Step(pass)
	return stage
}

// Module returns the program after the last pass, or nil if it was refused or a pass failed.
func (r *Result) Module() *ir.Module {
	if r.Failure != nil || r.Refused() || len(r.Stages) == 0 {
		return nil
	}
	return r.Stages[len(r.Stages)-1].Module
}

// excerptWidth is how many characters of a long line Render shows on each side of the caret.
const excerptWidth = 100

// Render formats a diagnostic for a terminal, with its source line and a caret under the range.
func (r *Result) Render(d Diagnostic) string {
	head := fmt.Sprintf("%s:%d:%d: %s: %s\n", r.Filename, d.Line, d.Column, d.Severity, d.Message)
	lines := strings.SplitN(r.Text, "\n", d.Line+1)
	if d.Line < 1 || d.Line > len(lines) {
		return head
	}
	var text, marks strings.Builder
	column := 1
	for _, c := range lines[d.Line-1] {
		if column >= d.Column-excerptWidth && column < d.Column+excerptWidth {
			if unicode.IsControl(c) && c != '\t' {
				c = unicode.ReplacementChar
			}
			text.WriteRune(c)
			marks.WriteString(markUnder(c, column, d))
		}
		column += utf16.RuneLen(c)
	}
	if !strings.Contains(marks.String(), "^") {
		marks.WriteByte('^')
	}
	return head + "  " + text.String() + "\n  " + marks.String() + "\n"
}

// markUnder returns what goes under one character, as wide as a terminal shows it.
func markUnder(c rune, column int, d Diagnostic) string {
	cells := 1
	if kind := width.LookupRune(c).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		cells = 2
	} else if unicode.In(c, unicode.Mn, unicode.Me, unicode.Cf) {
		cells = 0
	}
	switch {
	case column < d.Column && c == '\t':
		return "\t"
	case column < d.Column:
		return strings.Repeat(" ", cells)
	case column == d.Column:
		return "^" + strings.Repeat("~", max(cells-1, 0))
	case d.EndLine > d.Line || column < d.EndColumn:
		return strings.Repeat("~", cells)
	}
	return ""
}
