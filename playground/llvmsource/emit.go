package llvmsource

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"unwind/internal/llvmtext"
	"unwind/internal/target"
	"unwind/playground"
)

// Emit is playground.Emit for every language. The IR of LLVM IR, C and C++ is their LLVM IR, and
// the stage that it is after is llvm, opt or one of opt's passes.
func Emit(job *playground.Job, request playground.EmitRequest) (response playground.EmitResponse, err error) {
	var u *unit
	switch {
	case request.Language() != "":
		if u, response.Outcome, err = load(job, request.Program, targetFor(request.Emit, request.Target)); u != nil {
			err = u.insistOn(targetFor(request.Emit, request.Target))
		}
	case request.Emit == playground.FormMachine:
		result, outcome := job.Compile(request.Program)
		if response.Outcome = outcome; result.Module() != nil {
			u, err = fromTypeScript(job, result, cmp.Or(request.Target, target.Wasm), false)
		}
	default:
		return playground.Emit(job, request)
	}
	if u != nil && err == nil {
		response.Text, err = u.emit(request)
	}
	return response, err
}

func (u *unit) emit(request playground.EmitRequest) (string, error) {
	p, err := u.plan()
	if err != nil {
		return "", err
	}
	marked := u.mark()
	only, err := marked.symbolOf(request.Func)
	if err != nil {
		return "", err
	}
	stage := request.Emit
	switch request.Emit {
	case playground.FormMachine:
		return u.emitMachine(p, only)
	case "", playground.FormIR, playground.FormLLVM, playground.FormDOT:
		if stage, err = marked.stageAfter(p, request.After); err != nil {
			return "", err
		}
	case playground.FormTables:
		if u.nearest(stage) != stage {
			return "", playground.Refuse("only the unwind tables of Linux on x86-64 and aarch64 can be decoded, and this is for %s", u.machine.Triple)
		}
	}
	if request.Emit == playground.FormDOT || only != "" && (stage == stageWAT || stage == stageTables) {
		return marked.emitListing(p, stage, only, request.Emit == playground.FormDOT)
	}
	text, err := u.file(p, stage)
	if only == "" || err != nil {
		return text, err
	}
	for _, f := range llvmtext.Functions(text) {
		if f.Symbol == only {
			return f.Text, nil
		}
	}
	for _, routine := range llvmtext.Routines(text) {
		if routine.Symbol == only {
			return routine.Text, nil
		}
	}
	return "", inlined(request.Func)
}

func inlined(name string) error {
	return playground.BadRequest("LLVM has inlined or removed the function %q; try -O0", name)
}

// symbolOf returns the symbol of a function, given that or its name in listings.
func (u *unit) symbolOf(name string) (string, error) {
	if name = strings.TrimPrefix(name, "@"); name == "" {
		return "", nil
	}
	var names []string
	for _, symbol := range u.symbols {
		if symbol == name || u.origin.Name(symbol) == name || u.names.Demangle(symbol) == name {
			return symbol, nil
		}
		names = append(names, u.origin.Name(symbol))
	}
	return "", playground.BadRequest("there is no function %.100q; there are: %.2000s", name, strings.Join(names, ", "))
}

// stageAfter checks the stage of LLVM IR that a request names. The default is what llc is given.
func (u *unit) stageAfter(p plan, after string) (string, error) {
	stages := []string{stageLLVM, stageOpt}
	if after == "" || slices.Contains(stages, after) {
		return cmp.Or(after, stageOpt), nil
	}
	run, _ := u.optRun(p, u.watched) // The stages before a crash are there all the same.
	for _, change := range run.Changes {
		stages = append(stages, change.Stage)
	}
	if !slices.Contains(stages, after) {
		return "", playground.BadRequest("%s has no stage %.100q; it has: %.2000s", u.language, after, strings.Join(stages, ", "))
	}
	return after, nil
}

// emitMachine prints each change that one of llc's passes makes, up to any crash.
func (u *unit) emitMachine(p plan, only string) (string, error) {
	plain := *u
	plain.origin, plain.watched = u.mark().origin, u.mark().watched
	if only != "" {
		plain.watched = []string{only}
	}
	run, err := plain.machineRun(p)
	var text strings.Builder
	for _, change := range run.changes {
		fmt.Fprintf(&text, "*** IR Dump After %s (%s) on %s ***\n%s\n", change.Title, change.Pass, change.Symbol, machineText(change.MachineFunction))
	}
	if run.cut {
		fmt.Fprintln(u.job.Notes(), "note: later passes are left out, because there is too much of their text; --func narrows it")
	}
	return text.String(), err
}

func (u *unit) emitListing(p plan, stage, only string, asGraphs bool) (string, error) {
	s, err := u.show(p, stage, false)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	for _, f := range s.listing.Functions {
		switch {
		case only != "" && f.Name != u.origin.Name(only):
		case asGraphs:
			text.WriteString(s.listing.DOT(f.Name, f.Graph))
		default:
			text.WriteString(s.listing.Text(&f))
		}
	}
	if text.Len() == 0 && only != "" {
		return "", inlined(u.origin.Name(only))
	}
	return text.String(), nil
}
