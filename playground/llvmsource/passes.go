package llvmsource

import (
	"slices"
	"strings"

	"unwind/compiler/view"
	"unwind/internal/llvmtext"
	"unwind/playground"
)

// This file reads what each of opt's and llc's passes did. Each function returns what it has got
// beside an error, since the passes before a crash are what its reader wants most.

// filterFile is a response file, as there may be more names than a command line holds.
const filterFile = "functions"

var responseQuoting = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// filter has a tool print only some functions, and what coroutines among them are split into.
func (u *unit) filter(symbols []string) File {
	names := []string{"unwind.none"} // An empty list would mean all.
	hasCoroutines := strings.Contains(u.printed, "@llvm.coro.")
	for _, symbol := range symbols {
		names = append(names, symbol, "\x01"+symbol)
		if hasCoroutines {
			names = append(names, symbol+".resume", symbol+".destroy", symbol+".cleanup")
		}
	}
	return File{filterFile, `"-filter-print-funcs=` + responseQuoting.Replace(strings.Join(names, ",")) + `"`}
}

// optRun returns each change that opt makes to some functions.
func (u *unit) optRun(p plan, symbols []string, flags ...string) (playground.OptRun, error) {
	if p.opt == nil {
		return playground.ReadOptRun("", u.origin), nil
	}
	args := slices.Concat(p.opt, llvmtext.DumpFlags(u.major, p.opt[0]), flags, []string{"@" + filterFile})
	result, err := u.call(opt, args, u.input(), "", u.filter(symbols))
	return playground.ReadOptRun(result.Printed, u.origin), err
}

// moduleAt returns the whole module as it stood at a stage such as opt/SROA/main, or nothing if
// there is no such stage.
func (u *unit) moduleAt(p plan, stage string) (string, error) {
	plain := *u
	plain.origin = u.mark().origin
	for _, symbol := range u.symbols {
		for _, each := range []string{symbol, symbol + ".resume", symbol + ".destroy", symbol + ".cleanup"} {
			if !strings.HasSuffix(stage, "/"+plain.origin.Name(each)) {
				continue
			}
			run, err := plain.optRun(p, []string{symbol}, "-print-module-scope")
			for _, change := range run.Changes {
				if change.Stage == stage {
					return change.Dump, nil
				}
			}
			return "", err
		}
	}
	return "", nil
}

// machineRun is what llc's passes did.
type machineRun struct {
	changes []machineChange
	cut     bool
	origin  *view.Origin
}

type machineChange struct {
	stage string
	llvmtext.MachineChange
}

func (u *unit) machineRun(p plan) (machineRun, error) {
	result, err := u.generate(p.with(llc, llvmtext.MachineDumpFlag, "@"+filterFile), "program.s", u.filter(u.watched))
	run, names, size := machineRun{origin: u.origin}, playground.StageNames{}, 0
	for change := range llvmtext.MachineChanges(result.Printed) {
		if size += len(change.Text); size > playground.MaxPassBytes {
			run.cut = true
			break
		}
		pass := change.Pass
		if pass == "" { // It has no name in flags.
			pass = strings.ToLower(strings.Join(strings.Fields(strings.ReplaceAll(change.Title, "/", " ")), "-"))
		}
		change.Pass = pass
		run.changes = append(run.changes, machineChange{names.Next(stageMachine, pass, u.origin.Name(change.Symbol)), change})
	}
	return run, err
}

func (r machineRun) rows() (rows []playground.StageSummary) {
	sizes, latest := map[string]int{}, map[string][]llvmtext.MachineBlock{}
	sameLines := func(a, b llvmtext.MachineBlock) bool {
		return slices.EqualFunc(a.Lines, b.Lines, func(x, y llvmtext.Line) bool { return x.Text == y.Text })
	}
	for _, change := range r.changes {
		if slices.EqualFunc(latest[change.Symbol], change.Blocks, sameLines) {
			continue // It has only numbered the instructions, or noted a property of the function.
		}
		latest[change.Symbol] = change.Blocks
		size := change.Size()
		rows = append(rows, playground.StageSummary{
			Name: change.stage, Title: change.Pass, Purpose: view.DescribeMachinePass(change.Pass, change.Title),
			Function: r.origin.Name(change.Symbol), Instructions: size, Change: size - sizes[change.Symbol],
		})
		sizes[change.Symbol] = size
	}
	return rows
}

// lastMachineCode returns llc's assembly, and each function as llc held it just before it printed that.
func (u *unit) lastMachineCode(p plan) (assembly Result, code []llvmtext.MachineFunction, err error) {
	assembly, err = u.assembly(p.with(llc, llvmtext.LastMachineDumpFlag))
	for change := range llvmtext.MachineChanges(assembly.Printed) {
		code = append(code, change.MachineFunction)
	}
	return assembly, code, err
}

// machineText returns machine IR as llc printed it.
func machineText(f llvmtext.MachineFunction) string { return f.Text + "\n" }
