package llvmsource

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"unwind/compiler/view"
	"unwind/internal/llvmopts"
	"unwind/internal/llvmtext"
	"unwind/internal/target"
	"unwind/playground"
)

// The stages. opt and mir go on with /PASS/FUNCTION for one pass, and asm with a target or a triple.
const (
	stageLLVM     = "llvm"
	stageOpt      = "opt"
	stageMachine  = "mir"
	stageAssembly = "asm"
	stageWAT      = "wat"
	stageTables   = "tables"
)

func kindOf(stage string) string {
	kind, _, _ := strings.Cut(stage, "/")
	return kind
}

// targetFor returns the target that a stage is for, if the program leaves the choice open.
func targetFor(stage, asked string) string {
	kind, named, _ := strings.Cut(stage, "/")
	switch {
	case kind == stageAssembly && slices.Contains(target.Compiled(), named):
		return named
	case kind == stageWAT:
		return target.Wasm
	case kind == stageTables && asked == target.Wasm:
		return ""
	}
	return asked
}

func (u *unit) assemblyStage() string {
	return stageAssembly + "/" + cmp.Or(u.machine.Target, u.machine.Triple)
}

// rows returns the stages that the unit has, but for single passes.
func (u *unit) rows() []playground.StageSummary {
	first := "The source, as LLVM prints it once it has parsed and verified it."
	if u.language != llvmopts.IR {
		first = "What clang makes of the source, before any of LLVM's passes."
	}
	rows := []playground.StageSummary{
		{Name: stageLLVM, Title: "LLVM IR", Purpose: first}, {Name: stageOpt}, {Name: stageMachine},
	}
	if u.machine.Target == "" {
		return append(rows, playground.StageSummary{Name: u.assemblyStage(), Title: "Assembly", Purpose: "Assembly for " + u.machine.Triple + " from llc."})
	}
	targets := target.Compiled()
	if u.machine.Fixed {
		targets = []string{u.machine.Target}
	}
	for _, name := range targets {
		rows = append(rows, playground.StageSummary{Name: stageAssembly + "/" + name})
	}
	if slices.Contains(targets, target.Wasm) {
		rows = append(rows, playground.StageSummary{Name: stageWAT})
	}
	if !slices.Equal(targets, []string{target.Wasm}) {
		rows = append(rows, playground.StageSummary{Name: stageTables})
	}
	return rows
}

// nearest returns a stage that the unit has, for one that another program or language may have had.
func (u *unit) nearest(stage string) string {
	switch kind := kindOf(stage); {
	case kind == stageOpt || kind == stageMachine:
		return stage
	case kind == stageWAT && u.machine.Target == target.Wasm, kind == stageTables && slices.Contains(target.Native(), u.machine.Target):
		return kind
	case kind == stageAssembly || kind == stageWAT || kind == stageTables:
		return u.assemblyStage()
	}
	return stageLLVM
}

// shown is the listing of a stage.
type shown struct {
	stage     string // the nearest to what was asked for
	listing   *view.Listing
	callSites []view.CallSiteTable
}

// show lists a stage of a marked unit. With details, it has a module's declarations, and the
// directives for unwinding in assembly.
func (u *unit) show(p plan, stage string, details bool) (s shown, err error) {
	s.stage = stage
	switch kindOf(stage) {
	case stageLLVM:
		s.listing = u.module(u.text, details)
	case stageOpt:
		return u.showOptimized(p, stage, details)
	case stageMachine:
		return u.showMachine(p, stage)
	case stageAssembly:
		made, code, err := u.lastMachineCode(p)
		if err != nil {
			return s, err
		}
		s.callSites = u.origin.CallSiteTables(string(made.Output))
		s.listing = view.AssemblyOfMachineCode(string(made.Output), code, s.callSites, u.origin, details)
	case stageWAT:
		made, err := u.assembly(p)
		if err != nil {
			return s, err
		}
		s.listing = view.WAT(string(made.Output), u.origin)
	case stageTables:
		s.listing, err = u.tables(p)
	}
	return s, err
}

func (u *unit) module(text string, details bool) *view.Listing {
	listing := view.LLVM(text, u.origin)
	if details || len(listing.Functions) == 0 {
		listing.Append(llvmtext.Declarations(text))
	}
	return listing
}

func (u *unit) showOptimized(p plan, stage string, details bool) (shown, error) {
	if stage == stageOpt+"/input" { // The unit's text is spelled by LLVM already.
		return shown{stage: stage, listing: u.module(u.text, details)}, nil
	}
	if stage != stageOpt {
		run, _ := u.optRun(p, u.watched) // If it fails before that stage, so does the next call.
		if text, found := run.Find(stage); found {
			return shown{stage: stage, listing: view.LLVM(text, u.origin)}, nil
		}
	}
	optimized, _, err := u.optimize(p)
	if err != nil {
		return shown{stage: stageOpt}, err
	}
	return shown{stage: stageOpt, listing: u.module(optimized.Text, details)}, nil
}

// machineCode returns the functions of a stage of machine IR, and the name of the stage that they are.
func (u *unit) machineCode(p plan, stage string) (string, []llvmtext.MachineFunction, error) {
	if stage != stageMachine {
		run, _ := u.machineRun(p) // If it fails before that stage, so does the next call.
		for _, change := range run.changes {
			if change.stage == stage {
				return stage, []llvmtext.MachineFunction{change.MachineFunction}, nil
			}
		}
	}
	_, code, err := u.lastMachineCode(p)
	return stageMachine, code, err
}

func (u *unit) showMachine(p plan, stage string) (shown, error) {
	stage, code, err := u.machineCode(p, stage)
	if err != nil {
		return shown{stage: stage}, err
	}
	return shown{stage: stage, listing: view.Machine(code, u.origin)}, nil
}

// tables decodes those of the real executable, or if there can be none, of the code linked by itself.
func (u *unit) tables(p plan) (*view.Listing, error) {
	made, err := u.link(p, Linking{})
	if errors.As(err, new(*playground.RefusalError)) || errors.As(err, new(*playground.UnavailableError)) {
		made, err = u.link(p, Linking{Alone: true})
	}
	if err != nil {
		return nil, err
	}
	assembly, err := u.assembly(p)
	if err != nil {
		return nil, err
	}
	return view.UnwindTables(made.Data, string(assembly.Output), u.origin)
}

// file returns a stage of a unit that is not marked, as its tools read it. A stage of one of opt's
// passes is the whole module at that point.
func (u *unit) file(p plan, stage string) (string, error) {
	switch kindOf(stage) {
	case stageLLVM:
		return u.printed, nil
	case stageOpt:
		if text, err := u.moduleAt(p, stage); text != "" || err != nil {
			return text, err
		}
		if p.opt == nil || stage == stageOpt+"/input" {
			return u.printed, nil
		}
		optimized, _, err := u.optimize(p)
		return optimized.Text, err
	case stageMachine:
		_, code, err := u.mark().machineCode(p, stage)
		var text strings.Builder
		for _, f := range code {
			text.WriteString(machineText(f))
		}
		return text.String(), err
	case stageAssembly:
		made, err := u.assembly(p)
		return string(made.Output), err
	}
	s, err := u.mark().show(p, stage, false)
	if err != nil {
		return "", err
	}
	return s.listing.Text(nil), nil
}
