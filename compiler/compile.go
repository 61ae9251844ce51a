// Package compiler turns TypeScript, JavaScript or IR text into fully lowered IR, and keeps the
// program as it stood after every pass.
package compiler

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"unwind/compiler/frontend"
	"unwind/compiler/ir"
	"unwind/compiler/passes"
	"unwind/compiler/runtime"
	"unwind/compiler/verify"
)

// Compile runs every pass that the source has not been through. IR text carries its own options.
// Those that are given here take their place, where the passes that they govern are still to run.
func Compile(source Source, options Options) *Result {
	r := &Result{Filename: cmp.Or(source.Name, "main.ts")}
	var err error
	if r.Options, err = options.Normalize(); err != nil {
		r.report(SeverityError, ir.Pos{}, err.Error())
		return r
	}
	if !r.decode(source.Text) {
		return r
	}
	started := time.Now()
	var m *ir.Module
	r.guard("build", &passes.Run{}, func() {
		if extension(r.Filename) == ".uir" || ir.IsText(r.Text) {
			m = r.parseIR(options)
		} else {
			m = r.build(source.MaxNesting)
		}
	})
	if m != nil && r.accept(m, started, true) {
		r.finish(m, true)
	}
	return r
}

func extension(filename string) string { return strings.ToLower(path.Ext(filename)) }

func (r *Result) source(maxNesting int) frontend.Source {
	isJavaScript := slices.Contains([]string{".js", ".mjs"}, extension(r.Filename))
	return frontend.Source{Name: path.Base(r.Filename), Text: r.Text, JavaScript: isJavaScript, MaxNesting: maxNesting}
}

func (r *Result) report(severity string, pos ir.Pos, message string) *Diagnostic {
	line, column := max(int(pos.Line), 1), max(int(pos.Column), 1)
	r.Diagnostics = append(r.Diagnostics, Diagnostic{
		Severity: severity, Message: message, Line: line, Column: column,
		EndLine: max(int(pos.EndLine), line), EndColumn: cmp.Or(int(pos.EndColumn), column+1),
	})
	return &r.Diagnostics[len(r.Diagnostics)-1]
}

func (r *Result) build(maxNesting int) *ir.Module {
	m, diagnostics := frontend.Build(r.source(maxNesting), runtime.Missing())
	for _, d := range diagnostics {
		severity := SeverityError
		if d.Warning {
			severity = SeverityWarning
		}
		r.report(severity, d.Pos, d.Message).Limit = d.Limit
	}
	if m != nil {
		m.Options, m.Done = ir.Options(r.Options), []string{"build"}
	}
	return m
}

// parseIR reads IR text. What is wrong with it is the user's to mend, so it is a refusal.
func (r *Result) parseIR(given Options) *ir.Module {
	m, where, err := ir.ParseLocated(r.Text)
	if syntax := (*ir.SyntaxError)(nil); errors.As(err, &syntax) {
		r.report(SeverityError, ir.Pos{Line: int32(syntax.Line), Column: int32(syntax.Column)}, syntax.Message)
		return nil
	}
	if len(m.Done) == 0 || len(m.Done) > len(pipeline) ||
		!slices.EqualFunc(m.Done, pipeline[:len(m.Done)], func(name string, each step) bool { return name == each.Name }) {
		r.reportLine(r.headerLine("passes"), "the passes must be the first few of those that `unwind passes` lists, in order")
		return nil
	}
	if r.Options, err = mergeOptions(m, given); err != nil {
		r.reportLine(r.headerLine("options"), err.Error())
		return nil
	}
	m.Options = ir.Options(r.Options)
	for _, problem := range verify.Module(m) {
		r.reportLine(cmp.Or(where.Instrs[problem.Use], where.Blocks[problem.Block], where.Funcs[problem.Func]), problem.String())
	}
	if r.Refused() {
		return nil
	}
	return m
}

// mergeOptions lets each given option that is not the default override the one in the IR's header.
func mergeOptions(m *ir.Module, given Options) (Options, error) {
	options, defaults := Options(m.Options), Options{}
	defaults, _ = defaults.Normalize() // the defaults are valid
	if given.EH != "" && given.EH != defaults.EH && !m.After("exceptions") {
		options.EH = given.EH
	}
	if given.Finally != "" && given.Finally != defaults.Finally && !m.After("finally") {
		options.Finally = given.Finally
	}
	options.Opt, options.Inject = max(given.Opt, options.Opt), cmp.Or(given.Inject, options.Inject)
	return options.Normalize()
}

func (r *Result) headerLine(keyword string) int {
	return 1 + slices.IndexFunc(strings.Split(r.Text, "\n"), func(line string) bool {
		return strings.HasPrefix(strings.TrimSpace(line), keyword)
	})
}

// reportLine refuses the whole of a line of IR text.
func (r *Result) reportLine(line int, message string) {
	line = max(line, 1)
	text := strings.Split(r.Text, "\n")[line-1]
	indent := len(text) - len(strings.TrimLeft(text, " \t"))
	r.report(SeverityError, ir.Pos{
		Line: int32(line), Column: int32(indent + 1), EndLine: int32(line), EndColumn: int32(len(ir.UTF16(text)) + 1),
	}, message)
}

// Hover is the type of a name in the source, as TypeScript sees it.
type Hover struct {
	Text string // "name: type"
	Pos  ir.Pos
}

// TypeAt returns the type of the name at a line and a column, or nil if there is no name there.
func TypeAt(source Source, line, column int) *Hover {
	r := &Result{Filename: source.Name}
	if !r.decode(source.Text) || ir.IsText(r.Text) {
		return nil
	}
	text, pos, found := frontend.TypeAt(r.source(source.MaxNesting), line, column)
	if !found {
		return nil
	}
	return &Hover{text, pos}
}

// Runtime compiles the runtime through every pass, with the given exception strategy.
func Runtime(eh string) (*ir.Module, error) {
	options, err := Options{EH: eh}.Normalize()
	if err != nil {
		return nil, err
	}
	m, diagnostics := frontend.BuildRuntime(runtime.Files)
	if m == nil {
		var all []error
		for _, d := range diagnostics {
			all = append(all, fmt.Errorf("compiler/runtime/%s:%d:%d: %s", d.File, d.Pos.Line, d.Pos.Column, d.Message))
		}
		return nil, errors.Join(all...)
	}
	m.Options, m.Done = ir.Options(options), []string{"build"}
	r := &Result{Options: options}
	if r.accept(m, time.Now(), false) {
		r.finish(m, false)
	}
	if r.Failure != nil {
		return nil, fmt.Errorf("compiling the runtime: %w", r.Failure)
	}
	return m, verify.Runtime(m)
}
