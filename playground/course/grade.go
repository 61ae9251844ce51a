package course

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"unwind/playground"
	"unwind/playground/diagnose"
)

// AnswersFormat is the version of the answer file that this release writes. It reads all earlier ones.
const AnswersFormat = 1

// answerFile is what a student downloads from the page.
type answerFile struct {
	Format  int                          `json:"unwindAnswers"`
	Student string                       `json:"student"`
	Lessons map[string]map[string]string `json:"lessons"` // the answers, by the ids of their lesson and their question
}

// Paper is one student's answers to one lesson.
type Paper struct {
	Student string
	Answers map[string]string // by the question's id
}

// ReadPaper reads a file that was handed in: an answer file, or bare IR for the lesson's lowering.
// If the lesson has several of those, the IR's file is named STUDENT.QUESTION.uir.
func (l *Lesson) ReadPaper(filename string, content []byte) (Paper, error) {
	extension := path.Ext(filename)
	paper := Paper{Student: strings.TrimSuffix(path.Base(filename), extension)}
	switch strings.ToLower(extension) {
	case ".json":
		return l.readAnswerFile(paper, content)
	case ".uir":
		lowerings := slices.DeleteFunc(l.Questions(), func(q *Question) bool { return q.Kind != KindLowering })
		for _, q := range lowerings {
			student, named := strings.CutSuffix(paper.Student, "."+q.ID)
			if named || len(lowerings) == 1 {
				return Paper{student, map[string]string{q.ID: string(content)}}, nil
			}
		}
		if len(lowerings) == 0 {
			return paper, errors.New("it is IR, and the lesson asks for none")
		}
		return paper, fmt.Errorf("the lesson has several lowerings, so name the file after one, as in %s.%s.uir", paper.Student, lowerings[0].ID)
	}
	return paper, errors.New("it is neither an answer file (.json) nor IR (.uir)")
}

func (l *Lesson) readAnswerFile(paper Paper, content []byte) (Paper, error) {
	content, _, _ = transform.Bytes(encoding.BOMOverride(transform.Nop), content) // What it cannot decode is no JSON.
	var file answerFile
	err := json.Unmarshal(content, &file)
	if name := strings.TrimSpace(file.Student); name != "" {
		paper.Student = name
	}
	switch {
	case file.Format > AnswersFormat:
		return paper, fmt.Errorf("it has format %d, and this release of Unwind reads formats up to %d", file.Format, AnswersFormat)
	case err != nil:
		return paper, fmt.Errorf("it is damaged: %w", err)
	case file.Format < 1:
		return paper, errors.New(`it is no answer file: it has no "unwindAnswers" field`)
	case len(file.Lessons[l.ID]) == 0:
		return paper, fmt.Errorf("it has no answers to the lesson %s", l.ID)
	}
	paper.Answers = file.Lessons[l.ID]
	return paper, nil
}

// Mark is the verdict on one answer.
type Mark struct {
	Answered, Right bool
	Why             string // for a lowering that is wrong
}

// Checker runs a check somewhere that a broken or endless program can do no harm.
type Checker func(diagnose.CheckRequest) (diagnose.CheckResponse, error)

// Grade returns a mark for each of the lesson's questions. An error is never the student's doing.
func (l *Lesson) Grade(paper Paper, check Checker) ([]Mark, error) {
	var marks []Mark
	for _, q := range l.Questions() {
		answer, answered := paper.Answers[q.ID]
		if !answered || q.Kind != KindLowering {
			marks = append(marks, Mark{Answered: answered, Right: answered && q.IsRight(answer)})
			continue
		}
		checked, err := check(Submission(q, answer))
		if limit, tooLarge := errors.AsType[*playground.LimitError](err); tooLarge {
			checked.Fail(limit)
		} else if err != nil {
			return nil, err
		}
		mark := Mark{Answered: true, Right: checked.Status == playground.StatusOK, Why: checked.Message}
		if checked.Fault != nil {
			mark.Why = strings.Join(slices.Concat([]string{checked.Fault.Message}, checked.Fault.Details), "; ")
		}
		marks = append(marks, mark)
	}
	return marks, nil
}
