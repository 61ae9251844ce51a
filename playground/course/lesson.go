// Package course reads lessons, works out the answers to their questions, and judges a student's.
// docs/teaching.md describes the format for teachers.
//
// A lesson may come from a stranger. Its HTML is made here, from Markdown alone, and holds no
// script, none of the author's own HTML, and nothing that loads from anywhere.
package course

import (
	"fmt"

	"unwind/playground"
	"unwind/playground/diagnose"
)

// Format is the version of the lesson format that this release writes. It reads all earlier ones.
const Format = 1

// Lesson is a program, and the steps of a walk through it.
type Lesson struct {
	ID       string    `json:"id" doc:"Made from the title. A student's answers are kept under it."`
	Title    string    `json:"title"`
	Summary  string    `json:"summary" doc:"HTML."`
	Fault    string    `json:"fault,omitempty" doc:"The fault that a page of the gallery is about."`
	Steps    []Step    `json:"steps"`
	Mistakes []Mistake `json:"mistakes,omitempty"`
}

// Step is one view of a program, with its text.
type Step struct {
	Title    string            `json:"title"`
	HTML     string            `json:"html"`
	Line     int               `json:"line" doc:"Where it starts in the Markdown."`
	Source   string            `json:"source" doc:"The lesson's program, unless the step has its own."`
	Filename string            `json:"filename"`
	Settings map[string]string `json:"settings" doc:"The lesson's view block, overridden by the step's own."`
	Other    *Text             `json:"other,omitempty" doc:"The program of side B, if that is not the step's."`
	Question *Question         `json:"question,omitempty"`

	sourceLine   int            // where the program's first line is in the Markdown
	settingLines map[string]int // likewise, each setting
}

// Text is a program.
type Text struct {
	Source   string `json:"source"`
	Filename string `json:"filename"`
}

// The kinds of question.
const (
	KindPredict  = "predict"  // what does the program print?
	KindNext     = "next"     // which block runs next?
	KindChoice   = "choice"   // which of these answers is right?
	KindLowering = "lowering" // write or mend this IR
)

// Question is what a step asks. Its Expected and its Starter are there once [Read] has run the program.
type Question struct {
	ID       string         `json:"id"`
	Kind     string         `json:"kind" enum:"predict,next,choice,lowering"`
	Expected string         `json:"expected,omitempty" doc:"The output, the name of a block, or the number of a choice."`
	Choices  []Choice       `json:"choices,omitempty"`
	From     string         `json:"from,omitempty" doc:"The block that control is in."`
	Visit    int            `json:"visit,omitempty" doc:"Which time it is there, counting from 1."`
	Starter  string         `json:"starter,omitempty" doc:"The IR that the student starts from."`
	Task     *diagnose.Task `json:"task,omitempty"`

	line  int
	start string // the pass after which the starter is, if the lesson does not give it
}

// Choice is one answer to choose.
type Choice struct {
	HTML        string `json:"html"`
	Explanation string `json:"explanation" doc:"HTML."`
}

// Mistake is something wrong in a lesson's Markdown.
type Mistake struct {
	Line    int    `json:"line"`
	Message string `json:"message"`
}

func (m Mistake) Error() string { return fmt.Sprintf("line %d: %s", m.Line, m.Message) }

// maxMistakes is where a file that is no lesson at all stops being explained.
const maxMistakes = 50

func (l *Lesson) mistake(line int, format string, args ...any) {
	mistake := Mistake{line, fmt.Sprintf(format, args...)}
	for _, earlier := range l.Mistakes {
		if earlier == mistake { // Every step inherits the lesson's program and settings.
			return
		}
	}
	if len(l.Mistakes) < maxMistakes {
		l.Mistakes = append(l.Mistakes, mistake)
	}
}

// Questions returns the lesson's questions in order.
func (l *Lesson) Questions() (questions []*Question) {
	for _, step := range l.Steps {
		if step.Question != nil {
			questions = append(questions, step.Question)
		}
	}
	return questions
}

// Program returns a step's program with the options in its settings.
func (s Step) Program() playground.Program {
	return playground.Program{Source: s.Source, Filename: s.Filename, Options: optionsOf(s.Settings)}
}
