package main

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"unwind/playground/course"
	"unwind/sandbox"
	"unwind/sandbox/diagnose"
)

// taskFlags say what check holds a program to.
type taskFlags struct {
	file, question, stage string
	inputs                []string
}

func (f *taskFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.file, "against", "", "the `task` whose behaviour is the reference: a program, or a lesson that asks for a lowering")
	flags.StringVar(&f.question, "question", "", "with --against: the `id` of the lowering, if the lesson has several")
	flags.StringVar(&f.stage, "stage", "", "with --against: FILE must be IR that has been through this `pass`")
	flags.StringArrayVar(&f.inputs, "input", nil, "with --against: `statements` that run after the task's own; may be repeated")
	complete(cmd, "stage", sandbox.PassNames()...)
}

// resolve returns the task, or nil if there is none.
func (f *taskFlags) resolve(in invocation) (*diagnose.Task, error) {
	if f.file == "" {
		if f.question != "" || f.stage != "" || f.inputs != nil {
			return nil, sandbox.BadRequest("--question, --stage and --input need --against")
		}
		return nil, nil
	}
	task, err := f.read(in)
	if err != nil {
		return nil, err
	}
	task.Stage = cmp.Or(f.stage, task.Stage)
	task.Inputs = append(task.Inputs, f.inputs...)
	return task, nil
}

func (f *taskFlags) read(in invocation) (*diagnose.Task, error) {
	if !strings.EqualFold(filepath.Ext(f.file), ".md") {
		document, err := readProgram(f.file, in.cmd.InOrStdin(), in.pool.Limits())
		// A request is JSON, which holds only UTF-8.
		return &diagnose.Task{Source: course.Decode(document.Source), Filename: document.Filename}, err
	}
	_, lesson, err := readLesson(in.cmd, in.pool, f.file)
	if err != nil {
		return nil, err
	}
	var ids []string
	lowerings := slices.DeleteFunc(lesson.Questions(), func(q *course.Question) bool { return q.Task == nil })
	for _, q := range lowerings {
		if q.ID == f.question || f.question == "" && len(lowerings) == 1 {
			return q.Task, nil
		}
		ids = append(ids, q.ID)
	}
	if len(ids) == 0 {
		return nil, sandbox.BadRequest("%s asks for no lowering", f.file)
	}
	return nil, sandbox.BadRequest("--question must be one of %s", strings.Join(ids, ", "))
}
