package course

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"unwind/compiler"
	"unwind/compiler/ir"
	"unwind/compiler/view"
	"unwind/internal/target"
	"unwind/playground"
	"unwind/playground/diagnose"
)

const (
	// answerTime bounds the run that gives a question its answer.
	answerTime = 3 * time.Second
	// maxPredicted is more output than anyone would type.
	maxPredicted = 4 << 10
)

// answer completes a question from the program itself, or says why it cannot be asked.
func (t trial) answer(q *Question, result *compiler.Result) (problem string, err error) {
	switch q.Kind {
	case KindPredict:
		return t.predict(q, result)
	case KindNext:
		return t.next(q, result)
	case KindLowering:
		return t.lowering(q)
	}
	return "", nil
}

// runOnVM runs a module. A limit or a trap is the lesson's problem, and any other error the host's.
func (t trial) runOnVM(module *ir.Module, how playground.Execution) (problem string, err error) {
	how.Target, how.Timeout = target.VM, answerTime
	if limit := t.job.Limits().RunTime; limit > 0 {
		how.Timeout = min(answerTime, limit*9/10)
	}
	exit, err := t.job.Run(module, how)
	if _, unavailable := errors.AsType[*playground.UnavailableError](err); unavailable {
		return "", err
	}
	if errors.Is(err, errTooLong) {
		return errTooLong.Error(), nil
	}
	if _, stopped := errors.AsType[*playground.LimitError](err); stopped {
		return fmt.Sprintf("the answer comes from running the program, which does not end within %v", how.Timeout), nil
	}
	if err != nil {
		return "the answer comes from running the program, which faults: " + err.Error(), nil
	}
	return exit.Reason, nil
}

var errTooLong = fmt.Errorf("the program prints more than %d bytes, which is too much to predict", maxPredicted)

type shortText struct{ strings.Builder }

func (s *shortText) Write(text []byte) (int, error) {
	if s.Len()+len(text) > maxPredicted {
		return 0, errTooLong
	}
	return s.Builder.Write(text)
}

// predict runs what the page would: the last stage, or with `engine: vm` the step's own.
func (t trial) predict(q *Question, result *compiler.Result) (problem string, err error) {
	module := result.Module()
	if own := moduleAt(result, t.pass()); own != nil && t.step.Settings["engine"] == target.VM {
		module = own
	}
	if module == nil {
		return "the compile stops before the program can run", nil
	}
	var stdout shortText
	problem, err = t.runOnVM(module, playground.Execution{Stdout: &stdout})
	q.Expected = stdout.String()
	return problem, err
}

// next finds the block of the step's function that control enters after it has been in q.From.
func (t trial) next(q *Question, result *compiler.Result) (problem string, err error) {
	module := moduleAt(result, t.pass())
	if module == nil {
		return "this question needs a step whose pass is one of Unwind's own, and runs", nil
	}
	f := view.IR(module).Function(t.step.Settings["function"])
	if f == nil || !hasBlock(*f, q.From) {
		return fmt.Sprintf("there is no block %.60s in that function after %s", q.From, t.pass()), nil
	}
	type place struct {
		block string
		line  int
	}
	places, lines := map[*ir.Instr]place{}, ir.Lines(module)
	for _, node := range f.Graph.Nodes {
		for n := node.Start; n < node.End; n++ {
			places[lines[n].Instr] = place{node.Name, n}
		}
	}
	var last place
	visits := 0
	problem, err = t.runOnVM(module, playground.Execution{OnStep: func(instr *ir.Instr) {
		now, inFunction := places[instr]
		if !inFunction || q.Expected != "" {
			return
		}
		enters := now.block != last.block || now.line <= last.line // A block may loop to itself.
		last = now
		switch {
		case enters && visits == q.Visit:
			q.Expected = now.block
		case enters && now.block == q.From:
			visits++
		}
	}})
	switch {
	case q.Expected != "":
		return "", nil
	case problem != "" || err != nil:
		return problem, err
	case visits < q.Visit:
		return fmt.Sprintf("control enters %s only %d times", q.From, visits), nil
	}
	return fmt.Sprintf("no block of the function runs after visit %d to %s", q.Visit, q.From), nil
}

// lowering makes the starter, and tries the task on it.
func (t trial) lowering(q *Question) (problem string, err error) {
	if q.Starter == "" {
		program := t.step.Program()
		// `types` fits each function to the calls that it sees, and the inputs make others.
		if order := playground.PassNames(); len(q.Task.Inputs) > 0 && slices.Index(order, q.start) >= slices.Index(order, "types") {
			program.Options.Skip += ",types"
		}
		emitted, err := playground.Emit(t.job, playground.EmitRequest{Program: program, After: q.start})
		if err != nil || emitted.Text == "" {
			return fmt.Sprintf("the program has no stage %s to start from", q.start), nil
		}
		q.Starter = emitted.Text
	}
	own := playground.Program{Source: q.Task.Source, Filename: q.Task.Filename}
	withoutStage := *q.Task
	withoutStage.Stage = ""
	if _, err := diagnose.Check(t.job, diagnose.CheckRequest{Program: own, Against: &withoutStage}); err != nil {
		if invalid, ok := errors.AsType[*playground.RequestError](err); ok {
			return invalid.Message, nil
		}
		return "", err
	}
	checked, err := diagnose.Check(t.job, Submission(q, q.Starter))
	if err == nil && checked.Status == playground.StatusOK {
		return "handing back the IR that the student starts from would pass; require a later `stage`, or give IR with a mistake in it", nil
	}
	return "", err
}

// Submission returns the check that judges an answer to a lowering.
func Submission(q *Question, answer string) diagnose.CheckRequest {
	return diagnose.CheckRequest{Program: playground.Program{Source: answer, Filename: "answer.uir"}, Against: q.Task}
}

// IsRight judges an answer to any question but a lowering. Space around the lines of a prediction does not count.
func (q *Question) IsRight(answer string) bool { return tidy(answer) == tidy(q.Expected) }

func tidy(text string) string {
	var lines []string
	for line := range strings.Lines(strings.TrimSpace(text)) {
		lines = append(lines, strings.TrimSpace(line))
	}
	return strings.Join(lines, "\n")
}
