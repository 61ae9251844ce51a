package main

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"unwind/playground/course"
	"unwind/sandbox"
	"unwind/sandbox/diagnose"
)

// maxPaper bounds a file that is handed in. An answer file holds the answers to a whole course.
const maxPaper sandbox.Size = 8 << 20

func gradeCommand() *cobra.Command {
	// What students hand in is no more trusted than what a server's visitors send.
	workers := sandbox.Config{Limits: sandbox.DefaultLimits(), Queue: 1 << 10}
	cmd := &cobra.Command{
		Use:   "grade LESSON.md FOLDER",
		Short: "Grade the answer files and IR in a folder, to CSV",
		Long: "Grade each answer file (.json) and each bare lowering (.uir) in FOLDER and the folders below it.\n" +
			"The CSV goes to standard output, with a row for each file, and progress to standard error.",
		Example: "  unwind grade finally.md handed-in > grades.csv",
		Args:    cobra.MatchAll(cobra.ExactArgs(2), func(*cobra.Command, []string) error { return checkLimits(workers.Limits) }),
		RunE: func(cmd *cobra.Command, args []string) error {
			pool := sandbox.NewPool(workers)
			defer pool.Close()
			_, lesson, err := readLesson(cmd, pool, args[0])
			if err != nil {
				return err
			}
			if len(lesson.Questions()) == 0 {
				return sandbox.BadRequest("%s asks no question, so there is nothing to grade", args[0])
			}
			g := grader{cmd, pool, lesson, args[1]}
			rows, err := g.gradeAll()
			if err != nil {
				return err
			}
			return writeCSV(cmd.OutOrStdout(), slices.Concat([][]string{g.headings()}, rows))
		},
	}
	addLimitFlags(cmd.Flags(), &workers.Limits)
	return cmd
}

type grader struct {
	cmd    *cobra.Command
	pool   *sandbox.Pool
	lesson *course.Lesson
	folder string
}

// files returns what was handed in, without what archivers and file managers leave beside it.
func (g grader) files() (names []string, err error) {
	if _, err := os.ReadDir(g.folder); err != nil {
		return nil, sandbox.BadRequest("%v", err)
	}
	err = fs.WalkDir(os.DirFS(g.folder), ".", func(name string, entry fs.DirEntry, err error) error {
		hidden := name != "." && strings.HasPrefix(entry.Name(), ".") || entry.Name() == "__MACOSX"
		switch {
		case hidden && entry.IsDir():
			return fs.SkipDir
		case !hidden && (err != nil || !entry.IsDir()): // A folder that cannot be read gets a row too.
			names = append(names, name)
		}
		return nil
	})
	if err == nil && len(names) == 0 {
		err = sandbox.BadRequest("there is nothing to grade in %s", g.folder)
	}
	return names, err
}

func (g grader) gradeAll() ([][]string, error) {
	names, err := g.files()
	if err != nil {
		return nil, err
	}
	rows := make([][]string, len(names))
	var done atomic.Int32
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for n, name := range names {
		group.Go(func() (err error) {
			rows[n], err = g.row(name)
			if err == nil {
				fmt.Fprintf(g.cmd.ErrOrStderr(), "%d/%d %q: %s of %s\n", done.Add(1), len(names), name, rows[n][2], rows[n][3])
			}
			return err
		})
	}
	return rows, group.Wait()
}

func (g grader) headings() []string {
	headings := []string{"file", "student", "score", "out of"}
	for _, q := range g.lesson.Questions() {
		headings = append(headings, q.ID)
	}
	return append(headings, "notes")
}

// row grades one file. Whatever is wrong with the file is in its notes, and is no error.
func (g grader) row(name string) ([]string, error) {
	var notes []string
	paper, err := g.read(name)
	if err != nil {
		notes = append(notes, err.Error())
	}
	marks, err := g.lesson.Grade(paper, func(request diagnose.CheckRequest) (diagnose.CheckResponse, error) {
		return diagnose.Check(g.cmd.Context(), g.pool, request, sandbox.Streams{})
	})
	if err != nil {
		return nil, err
	}
	score, cells := 0, make([]string, len(marks))
	for n, mark := range marks {
		switch {
		case mark.Right:
			score++
			cells[n] = "1"
		case mark.Answered:
			cells[n] = "0"
		}
		if mark.Why != "" {
			notes = append(notes, g.lesson.Questions()[n].ID+": "+strings.Join(strings.Fields(mark.Why), " "))
		}
	}
	return slices.Concat([]string{name, paper.Student, strconv.Itoa(score), strconv.Itoa(len(marks))}, cells, []string{strings.Join(notes, " | ")}), nil
}

func (g grader) read(name string) (course.Paper, error) {
	path := g.folder + "/" + name
	// A link could put one of the teacher's own files into the notes, and a pipe would never end.
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return course.Paper{}, errors.New("it is not a plain file that can be read")
	}
	content, err := readFile(path, nil, maxPaper)
	if err != nil {
		return course.Paper{}, err
	}
	if !maxPaper.Allows(len(content)) {
		return course.Paper{}, fmt.Errorf("it is larger than %v", maxPaper)
	}
	return g.lesson.ReadPaper(name, content)
}

// writeCSV keeps every cell text. A spreadsheet takes one that starts with = + - or @ for a formula,
// even after space, unless an apostrophe comes first.
func writeCSV(w io.Writer, rows [][]string) error {
	for _, row := range rows {
		for n, cell := range row {
			row[n] = strings.ToValidUTF8(cell, "\uFFFD")
			if start := strings.TrimSpace(cell); start != "" && strings.ContainsRune("=+-@＝＋－＠", []rune(start)[0]) {
				row[n] = "'" + row[n]
			}
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}
