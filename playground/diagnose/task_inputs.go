package diagnose

import (
	"fmt"
	"slices"
	"strings"

	"unwind/compiler"
	"unwind/compiler/ir"
	"unwind/playground"
)

// moduleFor returns the submission as it is with one more input.
//
// Source simply gets the input's statements at its end. IR cannot, so the task is compiled with
// them to the submission's stage, and the submission's functions take the place of the task's own.
func (s submission) moduleFor(input string) (*ir.Module, *Fault) {
	own := s.result.Stages[0]
	if input == "" {
		return own.Module, nil
	}
	program := (&Task{Source: s.result.Text, Filename: s.result.Filename}).program(input)
	if ir.IsText(s.result.Text) {
		without, with := s.taskAt(own.Name, ""), s.taskAt(own.Name, input)
		if without == nil || with == nil {
			return nil, s.fault(kindStage, "the task cannot be compiled with the options in this IR's header")
		}
		program = playground.Program{Source: splice(own.Module, without, with), Filename: "spliced.uir"}
	}
	joined := compile(program)
	if len(joined.Stages) > 0 {
		return joined.Stages[0].Module, nil
	}
	fault := s.fault(kindStage, "the teacher's input cannot call this program's functions")
	fault.detail("because", firstError(joined))
	if slices.Contains(own.Module.Done, "types") {
		fault.detail("advice", "types fits each function to the calls that it sees, so start from IR that was made with --skip types")
	}
	return nil, fault
}

// taskAt compiles the task as the submission was compiled, or returns nil.
func (s submission) taskAt(stage, input string) *ir.Module {
	program := s.task.program(input)
	program.Options = s.result.Options
	program.Options.Inject = ""
	// An optional pass that the submission does not list has not run on it, whatever its options say.
	var skipped []string
	for _, pass := range compiler.Passes() {
		if pass.Optional && !slices.ContainsFunc(s.result.Stages[0].Module.Done, func(done string) bool { return strings.HasPrefix(done, pass.Name) }) {
			skipped = append(skipped, pass.Name)
		}
	}
	program.Options.Skip = strings.Join(skipped, ",")
	if found := compile(program).Stage(stage); found != nil {
		return found.Module
	}
	return nil
}

// splice returns IR text with the submission's functions, under the top level that the task has
// with an input. What the input adds to the task, such as a callback, comes along.
func splice(own, without, with *ir.Module) string {
	isTopLevel := func(name string) bool { return name == ir.MainName || strings.HasPrefix(name, ir.MainName+".") }
	var text strings.Builder
	fmt.Fprintf(&text, "unwind-ir %d\n", ir.FormatVersion)
	for _, line := range ir.Lines(own)[1:] {
		if line.Text == "" {
			break // The header ends here.
		}
		fmt.Fprintln(&text, line.Text)
	}

	globals := &ir.Layout{Name: ir.GlobalsName, Fields: slices.Clone(with.Globals.Fields)}
	for _, field := range own.Globals.Fields {
		if !slices.ContainsFunc(globals.Fields, func(other *ir.Field) bool { return other.Name == field.Name }) {
			globals.Fields = append(globals.Fields, field)
		}
	}
	if len(globals.Fields) > 0 {
		fmt.Fprintln(&text, globals)
	}
	layoutName := func(l *ir.Layout) string { return l.Name }
	for _, layout := range merge(own.Layouts, without.Layouts, with.Layouts, layoutName, isTopLevel) {
		fmt.Fprintln(&text, layout)
	}
	funcName := func(f *ir.Func) string { return f.Name }
	for _, f := range merge(own.Funcs, without.Funcs, with.Funcs, funcName, isTopLevel) {
		text.WriteString(ir.PrintFunc(f))
	}
	return text.String()
}

// merge takes from the task with the input what belongs to its top level or is new there, and all
// else from the submission. What the submission lacks of the rest, it takes from the task too.
func merge[T any](own, without, with []T, name func(T) string, isTopLevel func(string) bool) (merged []T) {
	has := func(list []T, item T) bool {
		return slices.ContainsFunc(list, func(other T) bool { return name(other) == name(item) })
	}
	for _, item := range with {
		if isTopLevel(name(item)) || !has(without, item) || !has(own, item) {
			merged = append(merged, item)
		}
	}
	for _, item := range own {
		if !has(merged, item) && !isTopLevel(name(item)) {
			merged = append(merged, item)
		}
	}
	return merged
}
