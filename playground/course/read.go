package course

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"unwind/compiler"
	"unwind/compiler/ir"
	"unwind/compiler/view"
	"unwind/playground"
)

// ReadRequest has a lesson's Markdown as its source.
type ReadRequest struct{ playground.Program }

// ReadResponse has the status ok even if the lesson has mistakes.
type ReadResponse struct {
	playground.Outcome
	Lesson *Lesson `json:"lesson,omitempty"`
}

// DefaultPass is the stage of a step that names none, as it is of the page.
const DefaultPass = "ssa"

// budgetShares is how many compiles, each at its limit, reading one lesson may last.
const budgetShares = 4

// Read parses a lesson and then tries it: it compiles each step's program, looks for what the step
// points at, and runs the program for the answers to its questions.
func Read(job *playground.Job, request ReadRequest) (ReadResponse, error) {
	lesson := Parse(request.Source)
	budget, started := budgetShares*job.Limits().CompileTime, time.Now()
	for n := range lesson.Steps {
		step := &lesson.Steps[n]
		if budget > 0 && time.Since(started) > budget {
			lesson.mistake(step.Line, "trying the lesson took longer than %v, so its questions from here on are left out", budget)
			for later := n; later < len(lesson.Steps); later++ {
				lesson.Steps[later].Question = nil
			}
			break
		}
		job.Renew()
		if err := (trial{job, lesson, step}).run(); err != nil {
			return ReadResponse{}, err
		}
	}
	slices.SortStableFunc(lesson.Mistakes, func(a, b Mistake) int { return a.Line - b.Line })
	return ReadResponse{playground.Outcome{Status: playground.StatusOK}, lesson}, nil
}

// trial is the trying of one step.
type trial struct {
	job *playground.Job
	*Lesson
	step *Step
}

func (t trial) run() error {
	if _, err := t.step.Program().Options.Normalize(); err != nil {
		t.mistake(t.step.Line, "%v", err)
		t.step.Question = nil
		return nil
	}
	if language := t.step.Program().Language(); language != "" { // Not every host has LLVM's tools.
		if q := t.step.Question; q != nil && q.Kind != KindChoice {
			t.mistake(q.line, "the answer to this question comes from the VM, which cannot run %s; ask a choice", language)
			t.step.Question = nil
		}
		return nil
	}
	result, _ := t.job.Compile(t.step.Program())
	for _, d := range result.Diagnostics {
		// IR that breaks the verifier's rules may be what the lesson is about.
		if d.Severity == compiler.SeverityError && result.Invalid == nil {
			t.mistake(t.step.sourceLine+d.Line-1, "%s", d.Message)
		}
	}
	q := t.step.Question
	if q != nil && len(result.Stages) == 0 && q.Kind != KindChoice {
		t.mistake(q.line, "this question needs a program that compiles")
		t.step.Question = nil
		return nil
	}
	if q == nil || q.Kind != KindLowering { // There the view is of the student's IR.
		t.findTargets()
	}
	if q == nil {
		return nil
	}
	problem, err := t.answer(q, result)
	if problem != "" {
		t.mistake(q.line, "%s", problem)
		t.step.Question = nil
	}
	return err
}

func (t trial) pass() string { return cmp.Or(t.step.Settings["pass"], DefaultPass) }

// findTargets looks for the function, the block and the text that a step names. It leaves out
// LLVM's stages, which would cost more than all the rest, and which not every host has.
func (t trial) findTargets() {
	if !slices.Contains(compiler.StageNames(), t.pass()) {
		return
	}
	viewed, _ := playground.View(t.job, playground.ViewRequest{Program: t.step.Program(), Stage: t.pass()})
	listing, set, lineOf := viewed.Listing, t.step.Settings, t.step.settingLines
	if listing == nil || viewed.Stage != t.pass() {
		return // The lesson's own bug stops the compile before that stage.
	}
	functions := listing.Functions
	if name := set["function"]; name != "" {
		if listing.Function(name) == nil {
			t.mistake(lineOf["function"], "there is no function %.60s after %s; there are: %.300s", name, t.pass(), functionNames(listing))
			return
		}
		functions = slices.DeleteFunc(slices.Clone(functions), func(f view.Function) bool { return f.Name != name && f.Name != name+".resume" })
	}
	if block := set["block"]; block != "" && !slices.ContainsFunc(functions, func(f view.Function) bool { return hasBlock(f, block) }) {
		t.mistake(lineOf["block"], "there is no block %.60s there after %s", block, t.pass())
	}
	for text := range strings.SplitSeq(set["highlight"], " | ") {
		if text != "" && !slices.ContainsFunc(functions, func(f view.Function) bool { return hasText(listing, f, text) }) {
			t.mistake(lineOf["highlight"], "no line there contains %.60q after %s", text, t.pass())
		}
	}
}

func functionNames(listing *view.Listing) string {
	var names []string
	for _, f := range listing.Functions {
		names = append(names, f.Name)
	}
	return strings.Join(names, ", ")
}

func hasBlock(f view.Function, name string) bool {
	return slices.ContainsFunc(f.Graph.Nodes, func(node view.Node) bool { return node.Name == name })
}

func hasText(listing *view.Listing, f view.Function, text string) bool {
	return slices.ContainsFunc(listing.Lines[f.Start:f.End], func(line view.Line) bool { return strings.Contains(line.Text, text) })
}

// moduleAt returns the program after a pass, or nil if the compile has no such stage.
func moduleAt(result *compiler.Result, pass string) *ir.Module {
	if stage := result.Stage(pass); stage != nil {
		return stage.Module
	}
	return nil
}
