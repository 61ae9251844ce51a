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

// Compile runs every pass of the standard pipeline that the source has not been through. IR text
// carries its own options. Those that are given here take their place, where the passes that they
// govern are still to run.
func Compile(source Source, options Options) *Result { return standard.Compile(source, options) }

// Compile is the function Compile, with the passes of this pipeline.
func (p *Pipeline) Compile(source Source, options Options) *Result {
	r := &Result{Filename: cmp.Or(source.Name, "main.ts"), pipeline: p}
	var err error
	r.Options, err = p.Normalize(options)
	if err != nil {
		r.report(SeverityError, ir.Pos{}, err.Error())
		return r
	}
	if !r.decode(source.Text) {
		return r
	}
	started := time.Now()
	var m *ir.Module
	next := 1 // the row after build
	r.guard("build", &passes.Run{}, func() {
		if extension(r.Filename) == ".uir" || ir.IsText(r.Text) {
			m, next = r.parseIR(options)
		} else {
			m = r.build(source.MaxNesting)
		}
	})
	if m != nil && r.accept(p.lastPassOf(m), m, started, true) {
		r.finish(m, p.rows[next:], true)
	}
	return r
}

// lastPassOf returns the pass or the step that the module has just been through.
func (p *Pipeline) lastPassOf(m *ir.Module) Pass {
	name := m.Done[len(m.Done)-1]
	row := p.rows[p.index(passOf(name))]
	if n := row.stepIndex(name); n >= 0 {
		return Pass{Name: name, Purpose: row.Steps[n].Purpose}
	}
	return row.Pass
}

func extension(filename string) string { return strings.ToLower(path.Ext(filename)) }

func (r *Result) source(maxNesting int) frontend.Source {
	source := frontend.SourceNamed(path.Base(r.Filename), r.Text, maxNesting)
	source.Shell = r.Options.Shell
	return source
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
		reported := r.report(severity, d.Pos, d.Message)
		reported.Limit, reported.Hint = d.Limit, d.Hint
	}
	if m != nil {
		m.Options, m.Done = r.Options.header(), []string{"build"}
	}
	return m
}

// parseIR reads IR text, and returns it with the first row of the pipeline that is still to run.
// What is wrong with the text is the user's to mend, so it is a refusal.
func (r *Result) parseIR(given Options) (m *ir.Module, next int) {
	m, where, err := ir.ParseLocated(r.Text)
	if syntax, ok := errors.AsType[*ir.SyntaxError](err); ok {
		r.report(SeverityError, ir.Pos{Line: int32(syntax.Line), Column: int32(syntax.Column)}, syntax.Message)
		return nil, 0
	}
	next, err = r.pipeline.resumeAt(m.Done)
	if err != nil {
		r.reportLine(r.headerLine("passes"), err.Error())
		return nil, 0
	}
	r.Options, err = r.pipeline.merge(m, next, given)
	if err != nil {
		r.reportLine(r.headerLine("options"), err.Error())
		return nil, 0
	}
	m.Options = r.Options.header()
	problems := verify.Module(m)
	for _, problem := range problems {
		r.reportLine(cmp.Or(where.Instrs[problem.Use], where.Blocks[problem.Block], where.Funcs[problem.Func]), problem.String())
	}
	if len(problems) > 0 {
		r.Invalid = rejection(m.Done[len(m.Done)-1], m, problems)
		return nil, 0
	}
	return m, next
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
	m.Options, m.Done = options.header(), []string{"build"}
	r := &Result{Options: options}
	if r.accept(standard.lastPassOf(m), m, time.Now(), false) {
		r.finish(m, standard.rows[1:], false)
	}
	if r.Failure != nil {
		return nil, fmt.Errorf("compiling the runtime: %w", r.Failure)
	}
	return m, verify.Runtime(m)
}
