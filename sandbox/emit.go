package sandbox

import (
	"cmp"
	"errors"
	"strings"

	"unwind/compiler/ir"
	"unwind/compiler/view"
)

// The forms in which a program can be printed.
const (
	FormIR       = "ir"
	FormDOT      = "dot"
	FormLLVM     = "llvm"
	FormAssembly = "asm"
)

// Forms returns the values of EmitRequest.Emit.
func Forms() []string { return []string{FormIR, FormDOT, FormLLVM, FormAssembly} }

// EmitRequest asks for one stage as text.
type EmitRequest struct {
	Program
	Emit   string `json:"emit,omitempty" enum:"ir,dot,llvm,asm" doc:"The default is ir."`
	After  string `json:"after,omitempty" doc:"The pass, for ir and dot. The default is the last."`
	Target string `json:"target,omitempty" enum:"wasm,x86-64,aarch64" doc:"For llvm and asm. The default is wasm."`
	Func   string `json:"func,omitempty" doc:"Print only this function."`
}

func (r EmitRequest) needsLLVM() bool { return r.Emit == FormLLVM || r.Emit == FormAssembly }

// Validate implements Request.
func (r EmitRequest) Validate() error {
	passes := PassNames()
	err := cmp.Or(r.Program.Validate(), checkChoice("emit", r.Emit, Forms()),
		checkChoice("after", r.After, passes), CheckTarget(r.Target))
	if err != nil || !r.needsLLVM() {
		return err
	}
	if r.After != "" && r.After != passes[len(passes)-1] {
		return errors.New("LLVM IR and assembly exist only after the last pass")
	}
	return checkChoice("target", r.Target, CompiledTargets())
}

// EmitResponse holds the text.
type EmitResponse struct {
	Outcome
	Text string `json:"text"`
}

// Emit prints a stage as IR or Graphviz, or the last stage as LLVM IR or assembly.
var Emit = Define("emit", func(job *Job, request EmitRequest) (EmitResponse, error) {
	result, outcome := job.Compile(request.Program)
	module, err := moduleAfter(result, request.After, &outcome)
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
	case request.needsLLVM():
		response.Text, err = job.lower(module, only, request.Emit, cmp.Or(request.Target, TargetWasm))
	case request.Emit == FormDOT:
		response.Text = graphs(module, only)
	case only != nil:
		response.Text = ir.PrintFunc(only)
	default:
		response.Text = ir.Print(module)
	}
	return response, err
})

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

// BuildRequest asks for an executable.
type BuildRequest struct {
	Program
	Target string `json:"target" enum:"wasm,x86-64,aarch64"`
}

// Validate implements Request.
func (r BuildRequest) Validate() error {
	if r.Target == "" {
		return errors.New("target is required: " + strings.Join(CompiledTargets(), ", "))
	}
	return cmp.Or(r.Program.Validate(), checkChoice("target", r.Target, CompiledTargets()))
}

// BuildResponse holds the executable.
type BuildResponse struct {
	Outcome
	Executable []byte `json:"executable,omitempty" doc:"A WASI command or a static ELF file."`
}

// Build makes an executable that runs without Unwind.
var Build = Define("build", func(job *Job, request BuildRequest) (response BuildResponse, err error) {
	result, outcome := job.Compile(request.Program)
	response.Outcome = outcome
	if module := result.Module(); module != nil {
		response.Executable, err = job.link(module, request.Target)
	}
	return response, err
})
