// Package diagnose takes a wrong result to a small repro. [Check] finds the first pass, function
// and source line at fault, and [Reduce] shrinks the program while that fault remains.
//
// Neither knows what is injected or what the program should print. The VM's run of the first
// stage is the reference, and every later stage, strategy and engine must behave as it does.
package diagnose

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"unwind/compiler"
	"unwind/compiler/ir"
	"unwind/compiler/verify"
	"unwind/playground"
)

// The kinds of fault.
const (
	kindCrash       = "crash"
	kindVerifier    = "verifier"
	kindReparse     = "reparse"
	kindDeterminism = "determinism"
	kindBehaviour   = "behaviour"
	kindEngine      = "engine"
	kindStage       = "stage" // a submission is not in the form that its task asks for
	kindTask        = "task"  // it does not behave as its task does
)

// backendPass stands for all that follows the last pass: LLVM, the linker and the engine.
const backendPass = "llvm"

// Fault is the first thing that a check found wrong.
type Fault struct {
	Kind     string           `json:"kind" enum:"crash,verifier,reparse,determinism,behaviour,engine,stage,task"`
	Pass     string           `json:"pass" doc:"The first pass at fault, or llvm for what follows the last."`
	Tool     string           `json:"tool,omitempty" doc:"The tool of LLVM that the pass is in, if it is not Unwind's."`
	Stage    string           `json:"stage,omitempty" doc:"With a tool: the stage to look at. After a crash, it is the last that there is."`
	Function string           `json:"function,omitempty"`
	Line     int              `json:"line,omitempty"`
	TextLine int              `json:"textLine,omitempty" doc:"Against a task: the line of the IR text at which control goes astray."`
	Options  compiler.Options `json:"options" doc:"The options under which it shows, which may differ from the request's."`
	Target   string           `json:"target,omitempty" doc:"The engine, for a fault of kind engine or with a tool."`
	Message  string           `json:"message"`
	Details  []string         `json:"details,omitempty" doc:"The evidence, a line at a time."`
	Commands []string         `json:"commands,omitempty" doc:"With a tool: the lines for a shell that show it with LLVM's tools alone."`

	symptom  string // what a smaller program must show too; see sameAs
	problems int    // how many the verifier found
}

// sameAs reports whether another fault is this one, as far as a smaller program can show. Cutting a
// program easily breaks it in a new way, which the same pass then gets the blame for.
func (f *Fault) sameAs(other *Fault) bool {
	return other != nil && f.Kind == other.Kind && f.Pass == other.Pass && f.Target == other.Target &&
		f.symptom == other.symptom && other.problems <= f.problems
}

// withoutNumbers drops what changes when a program shrinks: lines, addresses, and the numbers that
// tell apart values, blocks and functions of one name.
func withoutNumbers(text string) string { return numbers.ReplaceAllString(text, "") }

var numbers = regexp.MustCompile(`\.?(0x[0-9a-f]+|\d+)`)

// firstLines returns the start of a message that goes on with a stack.
func firstLines(text string, count int) string {
	lines := strings.SplitN(text, "\n", count+1)
	return strings.Join(lines[:min(count, len(lines))], "\n")
}

// Error returns the fault in one line.
func (f *Fault) Error() string {
	if f.Kind == kindStage || f.Kind == kindTask {
		return "not as the task asks: " + f.Message
	}
	where := "pass " + f.Pass
	if f.Tool != "" {
		where = playground.PassOfTool(f.Tool, f.Pass)
	}
	if f.Function != "" {
		where += ", function @" + f.Function
	}
	if f.Line > 0 {
		where += fmt.Sprintf(", line %d", f.Line)
	}
	return fmt.Sprintf("fault in %s: %s", where, f.Message)
}

func (f *Fault) detail(label, text string) {
	const longest = 300
	f.Details = append(f.Details, fmt.Sprintf("%-11s %.*s", label+":", longest, strings.TrimSpace(text)))
}

// quoteSource adds the line at fault to the evidence.
func (f *Fault) quoteSource(text string) {
	if lines := strings.Split(text, "\n"); f.Line > 0 && f.Line <= len(lines) && !ir.IsText(text) {
		f.detail(fmt.Sprint("line ", f.Line), lines[f.Line-1])
	}
}

// RecordIn makes the fault the fate of a request.
func (f *Fault) RecordIn(outcome *playground.Outcome) {
	outcome.Status, outcome.Limit, outcome.Message = playground.StatusInternalError, "", f.Error()
	if f.Tool != "" {
		outcome.Status = playground.StatusLLVMFault
	}
	outcome.Failure = &playground.Failure{Tool: f.Tool, Pass: f.Pass, Function: f.Function, Line: f.Line}
}

// compileFault explains a pass that crashed, or IR that the verifier rejected, whether a pass made
// it or it came as text. It is nil if there is neither.
func compileFault(result *compiler.Result) *Fault {
	failure := cmp.Or(result.Invalid, result.Failure)
	if failure == nil {
		return nil
	}
	fault := &Fault{
		Kind: kindCrash, Pass: failure.Pass, Function: failure.Func, Line: failure.Line,
		Options: result.Options, Message: failure.Message, problems: len(failure.Problems),
		symptom: withoutNumbers(firstLines(failure.Message, 1)),
	}
	if len(failure.Problems) > 0 {
		fault.symptom = verifierSymptom(failure.Problems[0], result.Invalid != nil)
		fault.Kind, fault.Message = kindVerifier, failure.Problems[0].Message
		fault.explain(failure.Problems[0])
	}
	if len(failure.Problems) > 1 {
		fault.detail("also", fmt.Sprintf("%d more", len(failure.Problems)-1))
	}
	return fault
}

// verifierSymptom is the rule that was broken, and the functions that it was broken in. IR text
// keeps its names as it shrinks. From source, values and blocks are named after the code near
// them, so there the names do not count.
func verifierSymptom(problem verify.Problem, keepsNames bool) string {
	where := ""
	if problem.Func != nil {
		where = "@" + problem.Func.Name
	}
	if keepsNames {
		return where + ": " + problem.Message
	}
	if problem.Use != nil {
		where += " " + problem.Use.Op.String()
	}
	return withoutNumbers(where + ": " + localNames.ReplaceAllString(problem.Message, ""))
}

var localNames = regexp.MustCompile(`[%$]\S+|\b\w+(\.\w+)+`)

func (f *Fault) explain(problem verify.Problem) {
	if problem.Def != nil {
		f.detail("definition", placed(problem.Def))
	}
	if problem.Use != nil {
		f.detail("use", placed(problem.Use))
		f.Line = cmp.Or(f.Line, int(problem.Use.Pos.Line))
	}
	if len(problem.Path) > 0 {
		var names []string
		for _, block := range problem.Path {
			names = append(names, block.Name)
		}
		f.detail("path", strings.Join(names, " -> ")+", which avoids the definition")
	}
	if problem.Func != nil {
		f.Line = cmp.Or(f.Line, int(problem.Func.Pos.Line))
	}
}

func placed(instr *ir.Instr) string {
	var where []string
	if block := instr.Block; block != nil && block.Func != nil {
		where = append(where, fmt.Sprintf("in %s of @%s", block.Name, block.Func.Name))
	}
	if instr.Pos.Line > 0 {
		where = append(where, fmt.Sprint("line ", instr.Pos.Line))
	}
	return fmt.Sprintf("%s  (%s)", strings.TrimSpace(instr.String()), strings.Join(where, ", "))
}
