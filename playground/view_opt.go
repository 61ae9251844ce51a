package playground

import (
	"fmt"
	"strconv"
	"strings"

	"unwind/compiler/view"
	"unwind/internal/llvmtext"
)

// stageOptInput is the LLVM IR as opt spells it, before any pass. A diff against the IR as Unwind
// spells it would show every line as changed.
const stageOptInput = stageOpt + "/input"

// MaxPassBytes bounds the text of LLVM's passes. Those after that much are left out.
const MaxPassBytes = 16 << 20

// PassesCut is the note of a row that some passes are missing before.
const PassesCut = "LLVM's later passes have no rows, because there is too much of their text."

// OptRun is what opt's passes did to a program.
type OptRun struct {
	Changes []OptChange
	Cut     bool // there were more than MaxPassBytes

	input  string
	origin *view.Origin
}

// OptChange is one function after one pass.
type OptChange struct {
	Stage string
	llvmtext.Change
}

// StageNames names the changes of one run of a tool, as TOOL/PASS/FUNCTION, with PASS.2 for the
// second time that the pass changed the function. So a name means the same under other options, and
// when other functions are edited.
type StageNames map[string]int

// Next returns the name of the next change.
func (times StageNames) Next(tool, pass, function string) string {
	first := strings.Join([]string{tool, pass, function}, "/")
	times[first]++
	if times[first] == 1 {
		return first
	}
	return fmt.Sprintf("%s/%s.%d/%s", tool, pass, times[first], function)
}

// passes returns what opt's passes did, of which there are none at -O0.
func (l lowering) passes(engine string) (OptRun, error) {
	if !l.optimizes() {
		return ReadOptRun("", l.origin), nil
	}
	artifact, err := l.job.Lower(l.module, ProductPassDumps, engine)
	if err != nil {
		return OptRun{}, err
	}
	return ReadOptRun(string(artifact.Data), l.origin), nil
}

// ReadOptRun reads opt's dumps.
func ReadOptRun(dumps string, origin *view.Origin) OptRun {
	run := OptRun{input: llvmtext.Input(dumps), origin: origin}
	names, size := StageNames{}, 0
	for change := range llvmtext.Changes(dumps) {
		size += len(change.Text)
		if size > MaxPassBytes {
			run.Cut = true
			break
		}
		pass, _ := view.DescribeLLVMPass(change.Pass)
		run.Changes = append(run.Changes, OptChange{names.Next(stageOpt, pass, origin.Name(change.Symbol)), change})
	}
	return run
}

// Find returns the LLVM IR of a stage. That may also be opt/N, for the Nth change to any function.
func (r OptRun) Find(stage string) (text string, found bool) {
	if stage == stageOptInput {
		return r.input, r.input != ""
	}
	for n, change := range r.Changes {
		if stage == change.Stage || stage == stageOpt+"/"+strconv.Itoa(n) {
			return change.Text, true
		}
	}
	return "", false
}

// Rows returns a row for each change.
func (r OptRun) Rows() (summaries []StageSummary) {
	input, sizes := view.LLVM(r.input, r.origin), map[string]int{}
	for _, f := range input.Functions {
		sizes[f.Name] = (&view.Listing{Lines: input.Lines[f.Start:f.End]}).Size()
	}
	for _, change := range r.Changes {
		size, function := view.LLVM(change.Text, r.origin).Size(), r.origin.Name(change.Symbol)
		title, purpose := view.DescribeLLVMPass(change.Pass)
		summaries = append(summaries, StageSummary{
			Name: change.Stage, Title: title, Purpose: purpose,
			Function: function, Instructions: size, Change: size - sizes[function],
		})
		sizes[function] = size
	}
	return summaries
}
