package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"unwind/playground/course"
	"unwind/sandbox"
)

// readLesson reads a lesson's file and works out its answers. Its mistakes are printed, each with
// its line, and end the command as a syntax error would.
func readLesson(cmd *cobra.Command, pool *sandbox.Pool, name string) (course.Entry, *course.Lesson, error) {
	content, err := readFile(name, cmd.InOrStdin(), pool.Limits().Source)
	if err != nil {
		return course.Entry{}, nil, sandbox.BadRequest("%v", err)
	}
	entry := course.NewEntry(name, content)
	read, err := sandbox.ReadLesson.Call(cmd.Context(), pool, course.ReadRequest{Program: sandbox.Program{Source: entry.Source}})
	if err != nil {
		return entry, nil, err
	}
	if read.Lesson == nil {
		return entry, nil, refusal(name, errors.New(read.Message))
	}
	for _, mistake := range read.Lesson.Mistakes {
		fmt.Fprintf(cmd.ErrOrStderr(), "%s:%d: %s\n", name, mistake.Line, mistake.Message)
		err = exitStatus(sandbox.ExitRefused)
	}
	return entry, read.Lesson, err
}
