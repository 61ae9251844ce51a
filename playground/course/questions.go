package course

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"

	"unwind/compiler/ir"
	"unwind/playground"
	"unwind/playground/diagnose"
)

// questionFields has what a question block may say beside its kind and its id.
var questionFields = map[string][]string{
	KindPredict:  {},
	KindChoice:   {},
	KindNext:     {"from", "visit"},
	KindLowering: {"start", "stage", "input"},
}

// question reads a section's question, and takes what belongs to it out of the section.
func (d *document) question(s *section) *Question {
	block := s.blocks[questionBlock]
	if block == nil {
		return nil
	}
	q, pairs := &Question{line: d.lineOf(block)}, d.pairs(block)
	if n := slices.IndexFunc(pairs, func(p pair) bool { return p.name == "kind" }); n >= 0 {
		q.Kind = pairs[n].value
	}
	if questionFields[q.Kind] == nil {
		d.mistake(q.line+1, "a question needs a line such as `kind: predict`; the kinds are predict, next, choice and lowering")
		return nil
	}
	switch q.Kind {
	case KindNext:
		q.Visit = 1
	case KindChoice:
		d.takeChoices(q, s)
	case KindLowering:
		q.Task = &diagnose.Task{}
		// Here a block of IR is what to start from. The program is still the lesson's.
		if starter := s.blocks[programBlock]; starter != nil && string(starter.Language(d.source)) == "uir" {
			q.Starter = string(starter.Lines().Value(d.source))
			delete(s.blocks, programBlock)
		}
	}
	for _, p := range pairs {
		d.setField(q, p)
	}
	return q
}

func (d *document) setField(q *Question, p pair) {
	known := slices.Concat([]string{"kind", "id"}, questionFields[q.Kind])
	if !slices.Contains(known, p.name) {
		d.mistake(p.line, "a question of the kind %s has no %.40q; it has: %s", q.Kind, p.name, strings.Join(known, ", "))
		return
	}
	if p.name == "start" || p.name == "stage" {
		if err := oneOf(playground.PassNames()...)(p.value); err != nil {
			d.mistake(p.line, "%s %v", p.name, err)
			return
		}
	}
	switch p.name {
	case "id":
		q.ID = slug(p.value)
	case "from":
		q.From = p.value
	case "visit":
		q.Visit, _ = strconv.Atoi(p.value)
		if q.Visit < 1 {
			d.mistake(p.line, "visit must be a number from 1")
		}
	case "start":
		q.start = p.value
	case "stage":
		q.Task.Stage = p.value
	case "input":
		q.Task.Inputs = append(q.Task.Inputs, p.value)
	}
}

var checkbox = regexp.MustCompile(`^(<p>)?\[([ xX])\]\s*`)

// takeChoices reads a section's last list, each item of which starts with [ ], or with [x] if it is right.
func (d *document) takeChoices(q *Question, s *section) {
	at := -1
	for n, node := range s.prose {
		if node.Kind() == ast.KindList {
			at = n
		}
	}
	if at < 0 {
		d.mistake(q.line, "a choice needs a list of answers, such as `- [x] right` and `- [ ] wrong`")
		return
	}
	list, right := s.prose[at], 0
	s.prose = slices.Delete(s.prose, at, at+1)
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		var parts []ast.Node
		for part := item.FirstChild(); part != nil; part = part.NextSibling() {
			parts = append(parts, part)
		}
		answer := d.render(parts[:min(1, len(parts))]...)
		mark := checkbox.FindStringSubmatch(answer)
		if mark == nil {
			d.mistake(d.lineOf(item), "an answer starts with [ ], or with [x] if it is the right one")
			continue
		}
		if len(parts) < 2 {
			d.mistake(d.lineOf(item), "this answer has no explanation; put one under it, indented, after a >")
		}
		q.Choices = append(q.Choices, Choice{mark[1] + answer[len(mark[0]):], d.render(parts[1:]...)})
		if mark[2] != " " {
			q.Expected = strconv.Itoa(len(q.Choices))
			right++
		}
	}
	if right != 1 || len(q.Choices) < 2 {
		d.mistake(d.lineOf(list), "a choice needs two answers or more, and exactly one of them marked [x]")
	}
}

// attach gives a step its question, once the step's program and settings are known.
func (d *document) attach(q *Question, step *Step) {
	q.ID = cmp.Or(q.ID, slug(step.Title))
	if slices.ContainsFunc(d.Questions(), func(other *Question) bool { return other.ID == q.ID }) {
		d.mistake(q.line, "an earlier question is also called %s; give this one a line such as `id: second-try`", q.ID)
		return
	}
	switch {
	case q.Kind == KindNext && (q.From == "" || step.Settings["function"] == ""):
		d.mistake(q.line, "this question needs `from: BLOCK`, and its step needs a function")
		return
	case q.Kind == KindLowering && (q.start == "") == (q.Starter == ""):
		d.mistake(q.line, "a lowering starts either from a pass, as in `start: cleanups`, or from a ```uir block")
		return
	case q.Kind == KindLowering && ir.IsText(step.Source) && len(q.Task.Inputs) > 0:
		d.mistake(q.line, "inputs are statements, so the lesson's program must be source and not IR")
		return
	case q.Kind == KindLowering && len(q.Task.Inputs) > diagnose.MaxInputs:
		d.mistake(q.line, "a question may have at most %d inputs", diagnose.MaxInputs)
		return
	case q.Kind == KindLowering:
		q.Task.Source, q.Task.Filename = step.Source, step.Filename
		// The first stage is the student's own text. A later one would show them the compiler's answer.
		step.Settings["pass"] = cmp.Or(step.Settings["pass"], "build")
	}
	step.Question = q
}
