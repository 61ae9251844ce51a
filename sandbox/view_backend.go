package sandbox

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"unwind/compiler/backend"
	"unwind/compiler/ir"
	"unwind/compiler/toolchain"
	"unwind/compiler/view"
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

// prepare loads the runtime's interface, uncharged. A listing needs no more than that, and
// Job.Prepare would wait for llc to compile the whole runtime.
func (l lowering) prepare(target string) error {
	return l.job.uncharged(backend.WarmInterface, target, l.module)
}

func (l lowering) text(produce producer, target string) ([]byte, error) {
	if err := l.prepare(target); err != nil {
		return nil, err
	}
	artifact, err := produce(forever, l.module, backend.Options{Target: target, Opt: l.module.Options.Opt})
	if err != nil {
		return nil, err
	}
	return artifact.Data, nil
}

func (l lowering) llvm(produce producer, target string) (*view.Listing, error) {
	text, err := l.text(produce, target)
	if err != nil {
		return nil, err
	}
	return view.LLVM(string(text), l.origin), nil
}

// passes returns what LLVM's own passes did, of which there are none at -O0.
func (l lowering) passes(target string) ([]backend.Pass, error) {
	if l.module.Options.Opt == 0 {
		return nil, nil
	}
	if err := l.prepare(target); err != nil {
		return nil, err
	}
	return backend.Passes(forever, l.module, backend.Options{Target: target})
}

func (l lowering) assembly(target string) (*view.Listing, []view.CallSiteTable, error) {
	text, err := l.text(backend.Assembly, target)
	if err != nil {
		return nil, nil, err
	}
	var tables []view.CallSiteTable
	for _, decoded := range backend.CallSites(text) {
		table := view.CallSiteTable{Function: decoded.Func, Sites: []view.CallSite{}}
		for _, site := range decoded.Sites {
			table.Sites = append(table.Sites, view.CallSite(site))
		}
		tables = append(tables, table)
	}
	return view.Assembly(string(text), tables, l.origin), tables, nil
}

func (j *Job) viewBackend(module *ir.Module, request ViewRequest, response *ViewResponse) (err error) {
	l, target := newLowering(j, module), cmp.Or(request.Target, TargetWasm)
	kind, detail, _ := strings.Cut(request.Stage, "/")
	response.Stage = request.Stage
	switch kind {
	case stageAssembly:
		if err := checkChoice("the target of asm", detail, CompiledTargets()); err != nil {
			return BadRequest("%v", err)
		}
		response.Listing, response.CallSites, err = l.assembly(cmp.Or(detail, target))
		return err
	case stageLLVM:
		response.Stage = stageLLVM
		response.Listing, err = l.llvm(backend.LLVM, target)
		return err
	}
	if n, notNumber := strconv.Atoi(detail); notNumber == nil {
		passes, err := l.passes(target)
		if err != nil {
			return err
		}
		if n >= 0 && n < len(passes) {
			emitted, err := l.llvm(backend.LLVM, target)
			if err == nil {
				response.Listing = view.LLVM(passes[n].Text, l.origin)
				response.Listing.BorrowPositions(emitted)
			}
			return err
		}
	}
	response.Stage = stageOpt
	response.Listing, err = l.llvm(backend.OptimizedLLVM, target)
	return err
}

// BackendRequest asks for the rows that follow Unwind's own passes.
type BackendRequest struct {
	Program
	Target string `json:"target,omitempty" enum:"wasm,x86-64,aarch64" doc:"For LLVM IR and LLVM's passes. The default is wasm."`
	Sizes  bool   `json:"sizes,omitempty" doc:"Also build for each target, to measure its code."`
}

// Validate implements Request.
func (r BackendRequest) Validate() error {
	return cmp.Or(r.Program.Validate(), checkChoice("target", r.Target, CompiledTargets()))
}

// BackendResponse holds the rows.
type BackendResponse struct {
	Outcome
	Stages []StageSummary `json:"stages"`
}

// ViewBackend measures LLVM IR, each of LLVM's passes and each target's assembly.
var ViewBackend = Define("view-backend", func(job *Job, request BackendRequest) (response BackendResponse, err error) {
	result, outcome := job.Compile(request.Program)
	response.Outcome = outcome
	if result.Module() == nil {
		return response, nil
	}
	l := newLowering(job, result.Module())
	if response.Stages, err = l.summarizeLLVM(cmp.Or(request.Target, TargetWasm)); err != nil {
		return response, err
	}
	for _, target := range CompiledTargets() {
		job.Checkpoint(response)
		summary, err := l.summarizeAssembly(target, request.Sizes)
		if err != nil {
			return response, err
		}
		response.Stages = append(response.Stages, summary)
	}
	return response, nil
})

// measure times the making of a listing, once the runtime that it needs is ready.
func (l lowering) measure(name, target string, list func() (*view.Listing, error)) (StageSummary, *view.Listing, error) {
	if err := l.prepare(target); err != nil {
		return StageSummary{}, nil, err
	}
	start := time.Now()
	listing, err := list()
	if err != nil {
		return StageSummary{}, nil, err
	}
	return StageSummary{Name: name, Milliseconds: milliseconds(time.Since(start)), Instructions: listing.Size()}, listing, nil
}

func (l lowering) summarizeLLVM(target string) ([]StageSummary, error) {
	first, emitted, err := l.measure(stageLLVM, target, func() (*view.Listing, error) { return l.llvm(backend.LLVM, target) })
	if err != nil {
		return nil, err
	}
	if l.module.Options.Opt == 0 {
		return []StageSummary{first, {Name: stageOpt, Instructions: first.Instructions, Unchanged: true}}, nil
	}
	if missing := toolchain.Find().CanBuild(target); missing != nil {
		return []StageSummary{first, {Name: stageOpt, Unavailable: missing.Error()}}, nil
	}
	passes, err := l.passes(target)
	if err != nil {
		return nil, err
	}
	summaries, sizes := []StageSummary{first}, map[string]int{}
	for _, f := range emitted.Functions {
		sizes[f.Name] = (&view.Listing{Lines: emitted.Lines[f.Start:f.End]}).Size()
	}
	for n, pass := range passes {
		size := view.LLVM(pass.Text, l.origin).Size()
		title, purpose := view.DescribeLLVMPass(pass.Name)
		summaries = append(summaries, StageSummary{
			Name: fmt.Sprintf("%s/%d", stageOpt, n), Title: title, Purpose: purpose,
			Function: pass.Func, Instructions: size, Change: size - sizes[pass.Func],
		})
		sizes[pass.Func] = size
	}
	last, _, err := l.measure(stageOpt, target, func() (*view.Listing, error) { return l.llvm(backend.OptimizedLLVM, target) })
	return append(summaries, last), err
}

func (l lowering) summarizeAssembly(target string, withBytes bool) (StageSummary, error) {
	name := stageAssembly + "/" + target
	if missing := toolchain.Find().CanBuild(target); missing != nil {
		return StageSummary{Name: name, Unavailable: missing.Error()}, nil
	}
	summary, _, err := l.measure(name, target, func() (*view.Listing, error) {
		listing, _, err := l.assembly(target)
		return listing, err
	})
	if err != nil || !withBytes {
		return summary, err
	}
	if err := l.job.Prepare(target, l.module); err != nil {
		return summary, err
	}
	built, err := backend.Build(forever, l.module, backend.Options{Target: target, Opt: l.module.Options.Opt})
	if err == nil {
		summary.CodeBytes = built.CodeSize
	}
	return summary, err
}

// DownloadRequest asks for an executable, or for the LLVM IR that it is made from.
type DownloadRequest struct {
	BuildRequest
	LLVM bool `json:"llvm,omitempty"`
}

// DownloadResponse holds a file, and the commands that made it from program.ll.
type DownloadResponse struct {
	Outcome
	Name     string   `json:"name,omitempty"`
	Data     []byte   `json:"data,omitempty"`
	Commands []string `json:"commands"`
}

// Download is Build for a reader who also wants to know how.
var Download = Define("download", func(job *Job, request DownloadRequest) (DownloadResponse, error) {
	result, outcome := job.Compile(request.Program)
	response, module := DownloadResponse{Outcome: outcome}, result.Module()
	if module == nil {
		return response, nil
	}
	if err := job.Prepare(request.Target, module); err != nil {
		return response, err
	}
	produce := backend.Build
	if request.LLVM {
		produce = backend.OptimizedLLVM
	}
	artifact, err := produce(forever, module, backend.Options{Target: request.Target, Opt: module.Options.Opt})
	if err == nil {
		response.Name, response.Data, response.Commands = artifact.Name, artifact.Data, artifact.Commands
	}
	return response, err
})
