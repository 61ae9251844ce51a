package diagnose

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"unwind/compiler"
	"unwind/compiler/ir"
	"unwind/internal/target"
	"unwind/playground"
)

// Task is a program whose behaviour another must have. An ordinary check takes a program as its own
// reference, so a lowering that is wrong from its first stage passes that.
type Task struct {
	Source   string   `json:"source"`
	Filename string   `json:"filename,omitempty"`
	Stage    string   `json:"stage,omitempty" doc:"The program must be IR that has been through this pass."`
	Inputs   []string `json:"inputs,omitempty" doc:"Further statements. Each runs after the task's own, and may call its functions."`
}

const (
	// MaxInputs bounds a task's further inputs, each of which costs two compiles and two runs.
	MaxInputs = 32
	// taskGrace is added to the time that a submission may take beyond the task's.
	taskGrace = time.Second
)

func (t *Task) program(input string) playground.Program {
	source := t.Source
	if input != "" {
		source += "\n;" + input + "\n" // The semicolon ends a last statement that has none.
	}
	return playground.Program{Source: source, Filename: cmp.Or(t.Filename, playground.DefaultFilename)}
}

func (t *Task) validate() error {
	switch {
	case t.Stage != "" && !slices.Contains(playground.PassNames(), t.Stage):
		return fmt.Errorf("the task's stage must be one of %s, not %.100q", strings.Join(playground.PassNames(), ", "), t.Stage)
	case len(t.Inputs) > MaxInputs:
		return fmt.Errorf("a task may have at most %d inputs", MaxInputs)
	case len(t.Inputs) > 0 && ir.IsText(t.Source):
		return errors.New("inputs are statements, so their task must be source and not IR")
	}
	return t.program("").Validate()
}

// submission is one program on its way through a task.
type submission struct {
	*checker
	task   *Task
	result *compiler.Result
}

// checkAgainst holds a program to a task. A task that is itself at fault is the request's error.
func (c *checker) checkAgainst(task *Task, result *compiler.Result) (*Fault, error) {
	if result.Invalid != nil || len(result.Stages) == 0 {
		return c.conclude("verify", compileFault(result), ""), nil
	}
	s := submission{c, task, result}
	if task.Stage != "" {
		if fault := c.conclude("stage", s.stageFault(), task.Stage); fault != nil {
			return fault, nil
		}
	}
	for _, input := range slices.Concat([]string{""}, task.Inputs) {
		fault, err := s.try(input)
		if err != nil {
			return nil, err
		}
		if fault != nil && input != "" {
			fault.detail("input", input)
		}
		if c.conclude(cmp.Or(input, "the task's own run"), fault, "") != nil {
			return fault, nil
		}
	}
	return nil, nil
}

func (s submission) fault(kind, message string) *Fault {
	return &Fault{Kind: kind, Pass: s.result.Stages[0].Name, Options: s.result.Options, Message: message}
}

// stageFault trusts the header, since the verifier has held the text to what that claims.
func (s submission) stageFault() *Fault {
	switch {
	case !ir.IsText(s.result.Text):
		return s.fault(kindStage, fmt.Sprintf("the task asks for IR after %s, and this is source", s.task.Stage))
	case !slices.Contains(s.result.Stages[0].Module.Done, s.task.Stage):
		return s.fault(kindStage, fmt.Sprintf("the task asks for IR after %s. Lower it, and add %[1]s to its passes line", s.task.Stage))
	}
	return nil
}

// try runs the task and the submission on one input.
func (s submission) try(input string) (*Fault, error) {
	s.job.Renew()
	program := s.task.program(input)
	if !s.job.Limits().Source.Allows(len(program.Source)) {
		return nil, playground.BadRequest("the task is larger than %v", s.job.Limits().Source)
	}
	reference := compile(program)
	if len(reference.Stages) == 0 {
		return nil, playground.BadRequest("the task does not compile%s: %s", withInput(input), firstError(reference))
	}
	good := anonymous(reference.Stages[0].Module)
	want := observe(s.job, good, target.VM, s.job.Limits().RunTime*9/10)
	if want.failure != nil || want.reason != "" {
		return nil, playground.BadRequest("the task does not run to its end%s: %s", withInput(input), cmp.Or(want.reason, fmt.Sprint(want.failure)))
	}
	own, fault := s.moduleFor(input)
	if fault != nil {
		return fault, nil
	}
	own = anonymous(own)
	got := observe(s.job, own, target.VM, want.timeoutAfter(taskGrace, s.job.Limits()))
	want.stderr, got.stderr = places.ReplaceAllString(want.stderr, ""), places.ReplaceAllString(got.stderr, "")
	if got.equals(want) {
		return nil, nil
	}
	fault = s.fault(kindTask, "")
	fault.contrast(want, got)
	if got.limited() {
		fault.Message = "the program does not end"
	}
	s.locate(fault, good, own, want, got)
	return fault, nil
}

func withInput(input string) string {
	if input == "" {
		return ""
	}
	return fmt.Sprintf(" with the input %.200q", input)
}

func firstError(result *compiler.Result) string {
	for _, d := range result.Diagnostics {
		if d.Severity == compiler.SeverityError {
			return fmt.Sprintf("line %d: %s", d.Line, d.Message)
		}
	}
	return fmt.Sprint(result.Failure)
}

// An uncaught error is reported with its file, its line and that line's text. A submission has
// others, and is no worse for it.
const anonymousFile = "\x01"

var places = regexp.MustCompile(anonymousFile + `(:\d+)*`)

func anonymous(m *ir.Module) *ir.Module {
	m = m.Clone()
	m.Filename, m.Source = anonymousFile, ""
	return m
}
