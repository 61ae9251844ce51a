// Package frontend is the build pass: it turns TypeScript or JavaScript into structured IR. It is
// the only package that sees the syntax tree.
//
//	if (n < 2) return n;        %1 = load $n
//	                            %2: i1 = lt %1, 2
//	                            if %2 {
//	                            then:
//	                              %3 = load $n
//	                              return %3
//	                            }
//
// It works in two walks. The resolver finds what each name means, which variables closures capture
// and what must be refused. The lowerer then writes each function's IR.
package frontend

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	ts "github.com/microsoft/typescript-go/unwindshim"

	"unwind/compiler/ir"
)

// Source is one decoded file, with \n for line ends.
type Source struct {
	Name       string
	Text       string
	JavaScript bool
	MaxNesting int  // 0 means the constant of that name
	Script     bool // it is a CommonJS script, and not a module
	Shell      bool // print and alert are globals
}

// SourceNamed returns a source in the language that the extension of its name says.
func SourceNamed(name, text string, maxNesting int) Source {
	extension := strings.ToLower(path.Ext(name))
	return Source{
		Name: name, Text: text, MaxNesting: maxNesting,
		JavaScript: slices.Contains([]string{".js", ".mjs", ".cjs"}, extension),
		Script:     extension == ".cjs" || extension == ".cts",
	}
}

// Diagnostic is a refusal or a warning.
type Diagnostic struct {
	File    string
	Pos     ir.Pos
	Message string
	Warning bool
	Limit   bool   // the source is past a stated limit
	Hint    string // HintScript, or nothing
}

// maxDiagnostics bounds the errors, and separately the warnings, that one build reports.
const maxDiagnostics = 100

// Build returns a program's IR, or nil if it is refused. Missing holds the dotted names of the
// built-ins that Node has and the runtime lacks.
func Build(source Source, missing map[string]bool) (*ir.Module, []Diagnostic) {
	module, diagnostics := build(source, missing)
	if module == nil && !source.Script && !diagnostics[0].Limit {
		hintAtScript(source, missing, diagnostics)
	}
	return module, diagnostics
}

func build(source Source, missing map[string]bool) (*ir.Module, []Diagnostic) {
	file, errors := parse(source)
	if len(errors) > 0 {
		return nil, inOrder(errors)
	}
	u := newUnit(source.Name)
	u.missing, u.module.Source = missing, source.Text
	u.shell = source.Shell
	u.resolve([]*sourceFile{file})
	early, typeErrors := ts.Check(file.tree)
	early, typeErrors = splitEarlyErrors(file, file.withoutStrictErrors(early), typeErrors)
	typeErrors = slices.DeleteFunc(typeErrors, file.missesScriptParameter)
	for _, message := range early {
		if d := file.diagnostic(message); !u.hasErrorAt(d.Pos) {
			u.errors = append(u.errors, d)
		}
	}
	if len(u.errors) == 0 {
		u.errors = u.linkErrors
	}
	if len(u.errors) == 0 {
		u.lower()
	}
	if len(u.errors) > 0 {
		return nil, inOrder(u.errors)
	}
	u.module.Stripped = source.Text
	if !source.JavaScript {
		u.module.Stripped = stripTypes(file)
	}
	if source.Shell {
		typeErrors = slices.DeleteFunc(typeErrors, missesShellName)
	}
	warnings := make([]Diagnostic, len(typeErrors))
	for n, message := range typeErrors {
		warnings[n] = file.diagnostic(message)
		if warnings[n].Warning = true; message.Code != 0 {
			warnings[n].Message += fmt.Sprintf(" (TS%d)", message.Code)
		}
	}
	return u.module, append(inOrder(u.warnings), inOrder(warnings)...)
}

// missesShellName reports whether the type checker says that it does not know print or alert.
func missesShellName(message ts.Message) bool {
	return strings.HasPrefix(message.Text, "Cannot find name 'print'") || strings.HasPrefix(message.Text, "Cannot find name 'alert'")
}

// TypeAt returns the name at a line and column, as "name: type", and its range.
func TypeAt(source Source, line, column int) (string, ir.Pos, bool) {
	file, _ := parseWith(ts.Parse, source) // which reads the types in JSDoc comments
	if file.tree == nil {
		return "", ir.Pos{}, false
	}
	node, text := ts.TypeAt(file.tree, file.offset(line, column))
	if node == nil {
		return "", ir.Pos{}, false
	}
	return file.textOf(node) + ": " + text, file.pos(node), true
}

func inOrder(list []Diagnostic) []Diagnostic {
	slices.SortStableFunc(list, func(a, b Diagnostic) int {
		return cmp.Or(cmp.Compare(a.File, b.File), comparePos(a.Pos, b.Pos))
	})
	list = slices.Compact(list)
	return list[:min(len(list), maxDiagnostics)]
}

func comparePos(a, b ir.Pos) int {
	return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
}

// unit is one build: a program, or all the files of the runtime.
type unit struct {
	module     *ir.Module
	files      []*sourceFile
	errors     []Diagnostic
	warnings   []Diagnostic
	linkErrors []Diagnostic // the imports that are refused
	missing    map[string]bool
	shell      bool
	dialect    *dialect // nil for a program

	// What the resolver found.
	main      *function
	scopes    map[*ts.Node]*scope
	functions map[*ts.Node]*function
	classes   map[*ts.Node]*class
	uses      map[*ts.Node]*use
	globals   map[*ts.Node]bool       // the names that nothing declares
	withs     map[*ts.Node][]*binding // for a name inside `with`, the objects that may have it, innermost first
	exposed   map[*ts.Node]*binding   // for a sloppy function in a block, the `var` that gets it too

	pending []*function // those that have a closure, and no body yet
}

func newUnit(name string) *unit {
	return &unit{
		module: ir.NewModule(name), scopes: map[*ts.Node]*scope{}, functions: map[*ts.Node]*function{},
		classes: map[*ts.Node]*class{}, uses: map[*ts.Node]*use{},
		globals: map[*ts.Node]bool{}, withs: map[*ts.Node][]*binding{}, exposed: map[*ts.Node]*binding{},
	}
}

func (u *unit) hasErrorAt(pos ir.Pos) bool {
	return len(u.errors) >= maxDiagnostics ||
		slices.ContainsFunc(u.errors, func(d Diagnostic) bool { return d.Pos.Line == pos.Line })
}
