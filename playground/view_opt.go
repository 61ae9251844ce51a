package playground

import (
	"fmt"
	"strconv"
	"strings"

	"unwind/compiler/llvm"
	"unwind/compiler/view"
	"unwind/internal/llvmtext"
)

// stageOptInput is the LLVM IR as opt spells it, before any pass. A diff against the IR as Unwind
// spells it would show every line as changed.
const stageOptInput = stageOpt + "/input"

// maxPassBytes bounds the text of LLVM's passes. Those after that much are left out.
const maxPassBytes = 16 << 20

// optRun is what LLVM's own passes did to a program.
type optRun struct {
	input   string
	changes []optChange
	cut     bool // there were more than maxPassBytes
}

// optChange is one function after one pass.
type optChange struct {
	// stage is opt/PASS/FUNCTION, with PASS.2 for the second time that the pass changed the
	// function. So it means the same under other options, and when other functions are edited.
	stage          string
	pass, function string
	text           string
}

// passes returns what LLVM's own passes did, of which there are none at -O0.
func (l lowering) passes(engine string) (run optRun, err error) {
	if l.module.Options.Opt == 0 {
		return run, nil
	}
	artifact, err := l.job.Lower(l.module, ProductPassDumps, engine)
	if err != nil {
		return run, err
	}
	dumps := string(artifact.Data)
	run.input = llvmtext.Input(dumps)
	times, size := map[[2]string]int{}, 0
	for change := range llvmtext.Changes(dumps) {
		size += len(change.Text)
		if size > maxPassBytes {
			run.cut = true
			break
		}
		function, _ := llvm.FuncName(change.Symbol)
		pass, _ := view.DescribeLLVMPass(change.Pass)
		key := [2]string{pass, function}
		times[key]++
		if times[key] > 1 {
			pass += fmt.Sprint(".", times[key])
		}
		stage := strings.Join([]string{stageOpt, pass, function}, "/")
		run.changes = append(run.changes, optChange{stage, change.Pass, function, change.Text})
	}
	return run, nil
}

// find returns the LLVM IR of a stage. That may also be opt/N, for the Nth change to any function.
func (r optRun) find(stage string) (text string, found bool) {
	if stage == stageOptInput {
		return r.input, r.input != ""
	}
	for n, change := range r.changes {
		if stage == change.stage || stage == stageOpt+"/"+strconv.Itoa(n) {
			return change.text, true
		}
	}
	return "", false
}

func (l lowering) summarizePasses(run optRun) (summaries []StageSummary) {
	input, sizes := view.LLVM(run.input, l.origin), map[string]int{}
	for _, f := range input.Functions {
		sizes[f.Name] = (&view.Listing{Lines: input.Lines[f.Start:f.End]}).Size()
	}
	for _, change := range run.changes {
		size := view.LLVM(change.text, l.origin).Size()
		title, purpose := view.DescribeLLVMPass(change.pass)
		summaries = append(summaries, StageSummary{
			Name: change.stage, Title: title, Purpose: purpose,
			Function: change.function, Instructions: size, Change: size - sizes[change.function],
		})
		sizes[change.function] = size
	}
	return summaries
}
