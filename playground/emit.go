package playground

import (
	"cmp"
	"errors"
	"strings"

	"unwind/compiler"
	"unwind/compiler/ir"
	"unwind/compiler/llvm"
	"unwind/compiler/view"
	"unwind/internal/llvmtext"
	"unwind/internal/target"
)

// The forms in which a program can be printed.
const (
	FormIR       = "ir"
	FormDOT      = "dot"
	FormLLVM     = "llvm"
	FormMachine  = "mir" // machine IR after each of llc's passes that changed it
	FormAssembly = "asm"
	FormWAT      = "wat"    // Wasm in the standard text format
	FormTables   = "tables" // .eh_frame and .gcc_except_table, decoded
)

// Forms returns the values of EmitRequest.Emit.
func Forms() []string {
	return []string{FormIR, FormDOT, FormLLVM, FormMachine, FormAssembly, FormWAT, FormTables}
}

// EmitRequest asks for one stage as text.
type EmitRequest struct {
	Program
	Emit   string `json:"emit,omitempty" enum:"@forms" doc:"The default is ir."`
	After  string `json:"after,omitempty" doc:"The pass, for ir and dot. The default is the last."`
	Target string `json:"target,omitempty" enum:"@targets" doc:"For llvm, mir and asm, where the default is wasm, and for tables, where it is x86-64."`
	Func   string `json:"func,omitempty" doc:"Print only this function."`

	Remarks bool `json:"remarks,omitempty" doc:"In place of the IR, print what the pass did on each line, or why it could not. With no pass named, it is for all those of -O2."`
}

func (r EmitRequest) needsLLVM() bool {
	return r.Emit == FormLLVM || r.Emit == FormMachine || r.Emit == FormAssembly || isDecoded(r.Emit)
}

// Validate implements Request.
func (r EmitRequest) Validate() error {
	passes := compiler.StageNames()
	if r.Remarks && (r.Language() != "" || cmp.Or(r.Emit, FormIR) != FormIR || r.Func != "") {
		return errors.New("remarks are those of Unwind's own passes on the whole source, so they go with no other form, function or language")
	}
	if r.Language() != "" { // Its stages are LLVM's, whose names are known only once it has run.
		return cmp.Or(r.Program.Validate(), checkChoice("emit", r.Emit, Forms()), checkChoice("target", r.Target, target.Compiled()))
	}
	err := cmp.Or(r.Program.Validate(), checkChoice("emit", r.Emit, Forms()),
		checkChoice("after", r.After, passes), CheckTarget(r.Target))
	if err != nil || !r.needsLLVM() {
		return err
	}
	if r.After != "" && r.After != passes[len(passes)-1] {
		return errors.New("LLVM IR and assembly exist only after the last pass")
	}
	switch r.Emit {
	case FormWAT:
		return checkChoice("the target of wat", r.Target, []string{target.Wasm})
	case FormTables:
		return checkChoice("the target of tables", r.Target, target.Native())
	}
	return checkChoice("target", r.Target, target.Compiled())
}

// EmitResponse holds the text.
type EmitResponse struct {
	Outcome
	Text string `json:"text"`
}

// Emit prints a stage as IR or Graphviz, or the last stage as LLVM IR, assembly, WAT or
// unwind tables.
func Emit(job *Job, request EmitRequest) (EmitResponse, error) {
	program := request.reaching(request.After)
	if request.Remarks && request.After == "" {
		program = request.reaching(anOptimisation)
	}
	result, outcome := job.Compile(program)
	module, err := moduleAfter(result, request.After, &outcome)
	job.noteLevel(result, request.After)
	if failure := result.Failure; module == nil && failure != nil && failure.Pass == request.After && !request.needsLLVM() {
		module = failure.Module // The IR that the verifier rejected is what its reader wants to see.
	}
	response := EmitResponse{Outcome: outcome}
	if module == nil {
		return response, err
	}
	var only *ir.Func
	if request.Func != "" {
		if only, err = findFunc(module, request.Func); err != nil {
			return response, err
		}
	}
	switch {
	case request.Remarks:
		response.Text = remarksText(result, request.After)
	case request.Emit == FormMachine:
		err = errNoMachineIR
	case isDecoded(request.Emit):
		response.Text, err = decodedText(job, module, only, request)
	case request.needsLLVM():
		response.Text, err = loweredText(job, module, only, request.Emit, cmp.Or(request.Target, target.Wasm))
	case request.Emit == FormDOT:
		response.Text = graphs(module, only)
	case only != nil:
		response.Text = ir.PrintFunc(only)
	default:
		response.Text = ir.Print(module)
	}
	return response, err
}

// graphs returns one digraph for each function, which dot takes as a series of pages.
func graphs(module *ir.Module, only *ir.Func) string {
	var text strings.Builder
	for _, f := range module.Funcs {
		if only == nil || f == only {
			text.WriteString(view.DOT(f))
		}
	}
	return text.String()
}

// loweredText returns a module, or one function of it, as LLVM IR or assembly.
func loweredText(job *Job, module *ir.Module, only *ir.Func, form, engine string) (string, error) {
	product := ProductAssembly
	if form == FormLLVM {
		product = ProductOptimized
	}
	artifact, err := job.Lower(module, product, engine)
	if err != nil {
		return "", err
	}
	text := string(artifact.Data)
	if only == nil {
		return text, nil
	}
	symbol := llvm.Symbol(only.Name)
	for _, f := range llvmtext.Functions(text) {
		if f.Symbol == symbol {
			return f.Text, nil
		}
	}
	for _, routine := range llvmtext.Routines(text) {
		if routine.Symbol == symbol {
			return routine.Text, nil
		}
	}
	return "", inlined(only)
}

func inlined(f *ir.Func) error {
	return BadRequest("LLVM has inlined or removed the function %q; try -O0", f.Name)
}

func decodedText(job *Job, module *ir.Module, only *ir.Func, request EmitRequest) (string, error) {
	listing, err := newLowering(job, module).decoded(request.Emit, request.Target)
	switch {
	case err != nil:
		return "", err
	case only == nil:
		return listing.Text(nil), nil
	case listing.Function(only.Name) == nil:
		return "", inlined(only)
	}
	return listing.Text(listing.Function(only.Name)), nil
}
