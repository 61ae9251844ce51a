package playground

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"unwind/compiler/ir"
	"unwind/compiler/llvm"
	"unwind/compiler/view"
	"unwind/internal/llvmtext"
	"unwind/internal/target"
)

// The stages after Unwind's own passes. The last two take a slash and a number or a target.
const (
	stageLLVM     = "llvm"
	stageOpt      = "opt"
	stageAssembly = "asm"
)

func isBackendStage(stage string) bool {
	kind, _, _ := strings.Cut(stage, "/")
	return kind == stageLLVM || kind == stageOpt || kind == stageAssembly
}

// lowering makes the listings of one fully lowered module.
type lowering struct {
	job    *Job
	module *ir.Module
	origin *view.Origin
}

func newLowering(job *Job, module *ir.Module) lowering {
	return lowering{job, module, view.NewOrigin(view.IR(module))}
}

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
		return lowered{view.LLVM(text, l.origin), nil, artifact}, nil
	}
	tables := view.CallSiteTables(text)
	return lowered{view.Assembly(text, tables, l.origin), tables, artifact}, nil
}

// maxPassBytes bounds the text of LLVM's passes. Those after that much are left out.
const maxPassBytes = 16 << 20

// passes returns what LLVM's own passes did, of which there are none at -O0.
func (l lowering) passes(engine string) ([]llvmtext.Change, error) {
	if l.module.Options.Opt == 0 {
		return nil, nil
	}
	dumps, err := l.job.Lower(l.module, ProductPassDumps, engine)
	if err != nil {
		return nil, err
	}
	var changes []llvmtext.Change
	size := 0
	for change := range llvmtext.Changes(string(dumps.Data)) {
		size += len(change.Text)
		if size > maxPassBytes {
			break
		}
		if _, ours := llvm.FuncName(change.Symbol); ours {
			changes = append(changes, change)
		}
	}
	return changes, nil
}

func viewLowered(job *Job, module *ir.Module, request ViewRequest, response *ViewResponse) error {
	l, engine := newLowering(job, module), cmp.Or(request.Target, target.Wasm)
	kind, detail, _ := strings.Cut(request.Stage, "/")
	response.Stage = kind
	product := ProductOptimized
	switch kind {
	case stageAssembly:
		if err := checkChoice("the target of asm", detail, target.Compiled()); err != nil {
			return BadRequest("%v", err)
		}
		response.Stage, product, engine = request.Stage, ProductAssembly, cmp.Or(detail, engine)
	case stageLLVM:
		product = ProductLLVM
	}
	if n, notNumber := strconv.Atoi(detail); notNumber == nil && kind == stageOpt {
		passes, err := l.passes(engine)
		if err != nil {
			return err
		}
		if n >= 0 && n < len(passes) {
			emitted, err := l.list(ProductLLVM, engine)
			if err == nil {
				response.Stage, response.Listing = request.Stage, view.LLVM(passes[n].Text, l.origin)
				response.Listing.BorrowPositions(emitted.listing)
			}
			return err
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
}

// Validate implements Request.
func (r BackendRequest) Validate() error {
	return cmp.Or(r.Program.Validate(), checkChoice("target", r.Target, target.Compiled()))
}

// BackendResponse holds the rows.
type BackendResponse struct {
	Outcome
	Stages []StageSummary `json:"stages"`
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
	if l.module.Options.Opt == 0 {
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
	summaries, sizes := []StageSummary{first}, map[string]int{}
	for _, f := range emitted.Functions {
		sizes[f.Name] = (&view.Listing{Lines: emitted.Lines[f.Start:f.End]}).Size()
	}
	for n, pass := range passes {
		function, _ := llvm.FuncName(pass.Symbol)
		size := view.LLVM(pass.Text, l.origin).Size()
		title, purpose := view.DescribeLLVMPass(pass.Pass)
		summaries = append(summaries, StageSummary{
			Name: fmt.Sprintf("%s/%d", stageOpt, n), Title: title, Purpose: purpose,
			Function: function, Instructions: size, Change: size - sizes[function],
		})
		sizes[function] = size
	}
	return append(summaries, last), nil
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
