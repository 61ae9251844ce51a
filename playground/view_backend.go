package playground

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"unwind/compiler/ir"
	"unwind/compiler/view"
	"unwind/internal/target"
)

// The stages after Unwind's own passes. The last three may go on after a slash.
const (
	stageLLVM     = "llvm"
	stageOpt      = "opt"
	stageMachine  = "mir"
	stageAssembly = "asm"
)

// errNoMachineIR is for a host that has not put package llvmsource in front of this one.
var errNoMachineIR = &UnavailableError{Message: "What LLVM makes needs a server."}

func isBackendStage(stage string) bool {
	kind, _, _ := strings.Cut(stage, "/")
	return kind == stageLLVM || kind == stageOpt || kind == stageMachine || kind == stageAssembly || isDecoded(stage)
}

// lowering makes the listings of one fully lowered module.
type lowering struct {
	job     *Job
	module  *ir.Module // as view.Mark gives it
	origin  *view.Origin
	brief   bool // fold the bookkeeping in LLVM IR
	withCFI bool // show the .cfi directives in assembly
}

func newLowering(job *Job, module *ir.Module) lowering {
	marked, origin := view.Mark(module)
	return lowering{job: job, module: marked, origin: origin}
}

// optimizes reports whether opt runs.
func (l lowering) optimizes() bool { return l.module.Options.OptFlag(l.module.Options.Opt) != "" }

// lowered is one listing, and what it took to make.
type lowered struct {
	listing   *view.Listing
	callSites []view.CallSiteTable
	artifact  *Artifact
}

func (l lowering) list(product Product, engine string) (lowered, error) {
	artifact, err := l.job.Lower(l.module, product, engine)
	if err != nil {
		return lowered{}, err
	}
	text := string(artifact.Data)
	if product != ProductAssembly {
		return lowered{l.llvm(text), nil, artifact}, nil
	}
	tables := view.CallSiteTables(text)
	if l.withCFI {
		return lowered{view.AssemblyWithCFI(text, tables, l.origin), tables, artifact}, nil
	}
	return lowered{view.Assembly(text, tables, l.origin), tables, artifact}, nil
}

func (l lowering) llvm(text string) *view.Listing {
	if l.brief {
		return view.FoldedLLVM(text, l.origin)
	}
	return view.LLVM(text, l.origin)
}

func viewDecoded(job *Job, module *ir.Module, request ViewRequest, response *ViewResponse) error {
	listing, err := newLowering(job, module).decoded(request.Stage, request.Target)
	response.Stage = request.Stage
	if err == nil && request.File {
		response.Text = listing.Text(nil)
	} else {
		response.Listing = listing
	}
	return err
}

// loweredStage returns the product that a stage is a listing of, the target, and the stage's own name.
func loweredStage(request ViewRequest) (product Product, engine, stage string, err error) {
	engine = cmp.Or(request.Target, target.Wasm)
	kind, detail, _ := strings.Cut(request.Stage, "/")
	switch kind {
	case stageLLVM:
		return ProductLLVM, engine, kind, nil
	case stageOpt:
		return ProductOptimized, engine, kind, nil
	case stageMachine:
		return 0, "", "", errNoMachineIR
	}
	if err := checkChoice("the target of asm", detail, target.Compiled()); err != nil {
		return 0, "", "", BadRequest("%v", err)
	}
	return ProductAssembly, cmp.Or(detail, engine), request.Stage, nil
}

func viewLowered(job *Job, module *ir.Module, request ViewRequest, response *ViewResponse) error {
	if isDecoded(request.Stage) {
		return viewDecoded(job, module, request, response)
	}
	product, engine, stage, err := loweredStage(request)
	if err != nil {
		return err
	}
	response.Stage = stage
	if request.File { // It has the real columns, which a debugger will read.
		artifact, err := job.Lower(module, product, engine)
		if err == nil {
			response.Text = string(artifact.Data)
		}
		return err
	}
	l := newLowering(job, module)
	l.brief, l.withCFI = !request.Details, request.Details
	if stage == stageOpt && request.Stage != stageOpt {
		passes, err := l.passes(engine)
		if err != nil {
			return err
		}
		if text, found := passes.Find(request.Stage); found {
			response.Stage, response.Listing = request.Stage, l.llvm(text)
			return nil
		}
	}
	made, err := l.list(product, engine)
	response.Listing, response.CallSites = made.listing, made.callSites
	return err
}

// BackendRequest asks for the rows that follow Unwind's own passes.
type BackendRequest struct {
	Program
	Target string `json:"target,omitempty" enum:"@targets" doc:"For LLVM IR and LLVM's passes. The default is wasm."`
	Sizes  bool   `json:"sizes,omitempty" doc:"Also build for each target, to measure its code."`

	MachinePasses bool `json:"machinePasses,omitempty" doc:"Also give a row to each change that one of llc's passes makes."`
}

// Validate implements Request.
func (r BackendRequest) Validate() error {
	return cmp.Or(r.Program.Validate(), checkChoice("target", r.Target, target.Compiled()))
}

// BackendResponse holds the rows.
type BackendResponse struct {
	Outcome
	Stages []StageSummary `json:"stages"`

	Commands []string `json:"commands,omitempty" doc:"The lines for a shell that compile the same with LLVM's tools alone."`
}

// ViewBackend measures LLVM IR, each of LLVM's passes and each target's assembly.
func ViewBackend(job *Job, request BackendRequest) (response BackendResponse, err error) {
	result, outcome := job.Compile(request.Program)
	response.Outcome = outcome
	if result.Module() == nil {
		return response, nil
	}
	l := newLowering(job, result.Module())
	response.Stages, err = l.summarizeLLVM(cmp.Or(request.Target, target.Wasm))
	if err != nil {
		return response, err
	}
	for _, engine := range target.Compiled() {
		job.Checkpoint(response)
		summary, err := l.summarizeAssembly(engine, request.Sizes)
		if err != nil {
			return response, err
		}
		response.Stages = append(response.Stages, summary)
	}
	return response, nil
}

// measure returns the row of one listing. A tool that the host lacks is no error, and the row says so.
func (l lowering) measure(name string, product Product, engine string) (StageSummary, *view.Listing, error) {
	made, err := l.list(product, engine)
	if missing, ok := errors.AsType[*UnavailableError](err); ok {
		return StageSummary{Name: name, Unavailable: missing.Message}, nil, nil
	}
	if err != nil {
		return StageSummary{}, nil, err
	}
	return StageSummary{Name: name, Milliseconds: milliseconds(made.artifact.Elapsed), Instructions: made.listing.Size()}, made.listing, nil
}

func (l lowering) summarizeLLVM(engine string) ([]StageSummary, error) {
	first, emitted, err := l.measure(stageLLVM, ProductLLVM, engine)
	if emitted == nil {
		return []StageSummary{first}, err
	}
	if !l.optimizes() {
		return []StageSummary{first, {Name: stageOpt, Instructions: first.Instructions, Unchanged: true}}, nil
	}
	last, optimized, err := l.measure(stageOpt, ProductOptimized, engine)
	if optimized == nil {
		return []StageSummary{first, last}, err
	}
	passes, err := l.passes(engine)
	if err != nil {
		return nil, err
	}
	if passes.Cut {
		last.Note = PassesCut
	}
	return slices.Concat([]StageSummary{first}, passes.Rows(), []StageSummary{last}), nil
}

func (l lowering) summarizeAssembly(engine string, withBytes bool) (StageSummary, error) {
	summary, listing, err := l.measure(stageAssembly+"/"+engine, ProductAssembly, engine)
	if listing == nil || !withBytes {
		return summary, err
	}
	built, err := l.job.Lower(l.module, ProductExecutable, engine)
	if err == nil {
		summary.CodeBytes = built.CodeSize
	}
	return summary, err
}
