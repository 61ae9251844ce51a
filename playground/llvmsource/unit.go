package llvmsource

import (
	"cmp"
	"errors"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"unwind/compiler"
	"unwind/compiler/ir"
	"unwind/compiler/llvm"
	"unwind/compiler/view"
	"unwind/internal/llvmopts"
	"unwind/internal/llvmtext"
	"unwind/internal/target"
	"unwind/playground"
)

// unit is a module of LLVM IR that LLVM has accepted, and all that was chosen for it.
type unit struct {
	job      *playground.Job
	host     Host
	language llvmopts.Language // empty for what Unwind has just made of TypeScript
	options  compiler.Options
	machine  playground.Machine
	major    int

	source   *compiler.Result // the text as the user wrote it, and the diagnostics
	filename string           // under which the tools see that
	text     string           // what opt or llc is given
	printed  string           // the same module, as LLVM prints it
	elapsed  time.Duration    // of making that
	strategy string           // set if it is Unwind's own LLVM IR, which needs the runtime
	symbols  []string         // of its functions
	names    *names

	// These are set by mark.
	origin  *view.Origin
	watched []string // the functions whose changes get rows
}

// newUnit returns a unit that has no module yet.
func newUnit(job *playground.Job, options compiler.Options) (*unit, error) {
	host, hasTools := job.Host.(Host)
	if !hasTools {
		return nil, &playground.UnavailableError{Message: "What LLVM makes needs a server."}
	}
	release, err := host.Release(options.LLVM)
	first, _, _ := strings.Cut(release, ".")
	major, _ := strconv.Atoi(first) // The host has read it as a number too.
	return &unit{job: job, host: host, options: options, major: major, machine: playground.Machine{LLVM: release}}, err
}

// load reads a program in LLVM IR, C or C++ for a target, unless it names its own. The unit is nil
// if the outcome or the error says why.
func load(job *playground.Job, program playground.Program, engine string) (*unit, playground.Outcome, error) {
	u, err := read(job, program, engine)
	if u == nil {
		return nil, playground.Outcome{Status: playground.StatusOK}, err
	}
	outcome := job.Report(u.source)
	if err != nil || outcome.Status != playground.StatusOK {
		return nil, outcome, err
	}
	return u, outcome, nil
}

// read is load without its report. If clang has failed, it returns the unit beside the error.
func read(job *playground.Job, program playground.Program, engine string) (*unit, error) {
	if engine == target.VM {
		return nil, playground.Refuse("the VM runs only Unwind's own IR, so %s needs x86-64, aarch64 or wasm", program.Language())
	}
	options, err := program.Options.Normalize()
	if err != nil {
		return nil, playground.BadRequest("%v", err)
	}
	u, err := newUnit(job, options)
	if err != nil {
		return nil, err
	}
	u.language = program.Language()
	u.source = compiler.Decode(compiler.Source{Name: cmp.Or(program.Filename, playground.DefaultFilename), Text: []byte(program.Source)})
	if strings.HasPrefix(program.Source, "BC\xC0\xDE") {
		return nil, playground.Refuse("this is LLVM's bitcode; llvm-dis turns it into text")
	}
	u.source.Options, u.filename = options, toolFilename(program)
	program.Source = u.source.Text
	machine := machineOf(program, engine)
	machine.LLVM = u.machine.LLVM
	u.machine = machine
	switch {
	case u.source.Refused():
	case u.language == llvmopts.IR:
		err = u.parse(llvmtext.WithAddresses(u.source.Text))
	default:
		err = u.compileC()
	}
	return u, err
}

var plainFilename = regexp.MustCompile(`^\w[-\w+.]{0,99}$`)

// toolFilename returns a name for the source that no tool or shell can take for anything else.
func toolFilename(program playground.Program) string {
	name := path.Base(program.Filename)
	if plainFilename.MatchString(name) && llvmopts.LanguageOf(name, "") != "" && name != optimizedFile {
		return name
	}
	return "program" + map[llvmopts.Language]string{llvmopts.IR: ".ll", llvmopts.C: ".c", llvmopts.CPP: ".cpp"}[program.Language()]
}

// newOwnUnit returns a unit for Unwind's own LLVM IR, which has no module yet.
func newOwnUnit(job *playground.Job, options compiler.Options, engine string) (*unit, error) {
	u, err := newUnit(job, options)
	if err != nil {
		return nil, err
	}
	u.machine.Triple, u.machine.Target, u.machine.Fixed = llvm.Triple(engine), engine, true
	u.strategy = cmp.Or(options.EH, ir.EHCheck)
	return u, nil
}

// fromTypeScript returns the unit of the LLVM IR that Unwind makes of a module. If it is marked,
// its locations are those that its origin knows.
func fromTypeScript(job *playground.Job, result *compiler.Result, engine string, marked bool) (*unit, error) {
	u, err := newOwnUnit(job, result.Options, engine)
	if err != nil {
		return nil, err
	}
	module := result.Module()
	if u.origin = new(view.Origin); marked {
		module, u.origin = view.Mark(module)
	}
	made, err := job.Lower(module, playground.ProductLLVM, engine)
	if err != nil {
		return nil, err
	}
	u.text = llvmtext.WithAddresses(string(made.Data))
	for _, f := range module.Funcs {
		u.symbols = append(u.symbols, llvm.Symbol(f.Name))
	}
	u.names, u.watched, u.printed = newNames(u.symbols), u.symbols, u.text
	return u, nil
}

// parse has opt read and verify LLVM IR. What is wrong with it becomes diagnostics.
func (u *unit) parse(text string) error {
	const output = "printed.ll"
	args := slices.Concat(u.tripleFlag(), []string{"-S", u.filename, "-o", output})
	result, err := u.host.Call(Call{LLVM: u.options.LLVM, Tool: opt, Args: args, Files: []File{{u.filename, text}}, Output: output})
	if err != nil {
		return err
	}
	if u.diagnoseIR(result); u.source.Refused() {
		return nil
	}
	u.accept(text, string(result.Output))
	u.elapsed = result.Elapsed
	return result.Failure
}

func (u *unit) accept(text, printed string) {
	u.text, u.printed = text, printed
	for _, f := range llvmtext.Locate(printed) {
		u.symbols = append(u.symbols, f.Symbol)
	}
	u.names = newNames(u.symbols)
	if u.defines(llvm.EntrySymbol) && u.machine.Target != "" {
		u.strategy = cmp.Or(llvmtext.Strategy(printed), u.options.EH)
	}
}

func (u *unit) defines(symbol string) bool { return slices.Contains(u.symbols, symbol) }

// tripleFlag gives its target to LLVM IR that names none.
func (u *unit) tripleFlag() []string {
	if u.machine.Fixed || u.language != llvmopts.IR {
		return nil
	}
	return []string{"-mtriple=" + u.machine.Triple}
}

// clangFile is what clang makes of a source.
const clangFile = "program.ll"

// clangArguments ask for LLVM IR as the front end makes it for the level, which no pass has seen.
func (u *unit) clangArguments() []string {
	args := []string{"-x", "c"}
	if u.language == llvmopts.CPP {
		args = []string{"-x", "c++", "-std=c++20"}
	}
	if !u.machine.Fixed {
		args = append(args, "--target="+u.machine.Triple)
	}
	if u.machine.Target == target.Wasm && u.language == llvmopts.CPP && !strings.Contains(u.options.ClangFlags, "exceptions") {
		args = append(args, "-fwasm-exceptions")
	}
	args = append(args, "-O"+u.options.Level(u.options.Opt), "-Xclang", "-disable-llvm-passes")
	if u.options.Opt == 0 { // Otherwise no pipeline could touch it, here or after it has been saved.
		args = append(args, "-Xclang", "-disable-O0-optnone")
	}
	return slices.Concat(args, []string{"-gline-tables-only", "-fdebug-compilation-dir=.", "-fno-discard-value-names"},
		strings.Fields(u.options.ClangFlags), []string{"-S", "-emit-llvm", u.filename, "-o", clangFile})
}

func (u *unit) compileC() error {
	args := append([]string{"-fno-crash-diagnostics", "-fintegrated-cc1", "-fno-caret-diagnostics", "-fno-color-diagnostics"}, u.clangArguments()...)
	result, err := u.host.Call(Call{
		LLVM: u.options.LLVM, Tool: clang, Args: args, Files: []File{{u.filename, u.source.Text}}, Output: clangFile, Headers: u.machine.Target,
	})
	if err != nil {
		return err
	}
	if result.Failure != nil && !errors.As(result.Failure, new(*playground.RefusalError)) {
		return result.Failure
	}
	if u.diagnoseC(result.Printed); u.source.Refused() {
		return nil
	}
	u.accept(string(result.Output), string(result.Output))
	u.elapsed = result.Elapsed
	return result.Failure
}

// irFile is the name of the file that holds the unit's text.
func (u *unit) irFile() string {
	if u.language == llvmopts.IR {
		return u.filename
	}
	return clangFile
}
