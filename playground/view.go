package playground

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"unwind/compiler"
	"unwind/compiler/ir"
	"unwind/compiler/view"
	"unwind/internal/target"
)

// ViewRequest asks for one stage as the page shows it.
type ViewRequest struct {
	Program
	Stage    string `json:"stage,omitempty" doc:"A pass, llvm, opt/N for one of LLVM's passes, opt, or asm/TARGET. For one that the compile does not have, the nearest is given."`
	Target   string `json:"target,omitempty" enum:"@targets" doc:"For llvm and opt. The default is wasm."`
	Open     string `json:"open,omitempty" doc:"Passes whose steps get rows of their own, with commas between them."`
	Graph    string `json:"graph,omitempty" enum:"cfg,dominators" doc:"Give this graph of one function as DOT, and no listing."`
	Function string `json:"function,omitempty" doc:"The function for graph."`
}

// Validate implements Request.
func (r ViewRequest) Validate() error {
	return cmp.Or(r.Program.Validate(), checkChoice("target", r.Target, target.Compiled()),
		checkChoice("graph", r.Graph, []string{"cfg", "dominators"}))
}

// StageSummary is a row of the list of passes.
type StageSummary struct {
	Name         string  `json:"name"`
	Title        string  `json:"title,omitempty"`
	Purpose      string  `json:"purpose,omitempty"`
	Function     string  `json:"function,omitempty" doc:"For one of LLVM's passes, the function that it changed."`
	Milliseconds float64 `json:"milliseconds,omitempty"`
	Instructions int     `json:"instructions,omitempty"`
	Change       int     `json:"change,omitempty" doc:"For one of LLVM's passes, how many instructions the function gained."`
	CodeBytes    int     `json:"codeBytes,omitempty" doc:"The machine code of the program's own functions."`
	Unchanged    bool    `json:"unchanged,omitempty"`
	Rejected     bool    `json:"rejected,omitempty" doc:"The verifier rejected it."`
	Unavailable  string  `json:"unavailable,omitempty" doc:"Why this host cannot make it."`
}

// ViewResponse holds a summary of each of Unwind's passes, and the listing of one stage.
type ViewResponse struct {
	Outcome
	Stages    []StageSummary       `json:"stages"`
	Stage     string               `json:"stage"`
	Listing   *view.Listing        `json:"listing,omitempty"`
	CallSites []view.CallSiteTable `json:"callSites,omitempty"`
	DOT       string               `json:"dot,omitempty"`
}

// View returns one stage with its source positions and graphs. After a failure it returns the
// stages before it, and the one that the verifier rejected.
func View(job *Job, request ViewRequest) (response ViewResponse, err error) {
	result, outcome := job.Compile(request.Program)
	response.Outcome = outcome
	stages := viewable(result, append(strings.Split(request.Open, ","), passOfStep(request.Stage)))
	if len(stages) == 0 {
		return response, nil
	}
	response.Stages = summarize(stages, result)
	if module := result.Module(); module != nil && isBackendStage(request.Stage) {
		job.Checkpoint(response)
		if err := viewLowered(job, module, request, &response); err != nil {
			return response, err
		}
	} else {
		stage := nearest(result, stages, request.Stage)
		response.Stage = stage.Name
		if isRejected(stage, result) {
			response.Listing = view.IR(stage.Module, result.Failure.Problems...)
		} else {
			response.Listing = view.IR(stage.Module)
		}
	}
	if request.Graph != "" {
		err = response.keepOnlyGraph(request)
	}
	return response, err
}

func (r *ViewResponse) keepOnlyGraph(request ViewRequest) error {
	f := r.Listing.Function(request.Function)
	if f == nil {
		return BadRequest("there is no function %.100q at this stage", request.Function)
	}
	graph := f.Graph
	if request.Graph == "dominators" {
		graph = graph.Dominators()
	}
	r.DOT, r.Listing = r.Listing.DOT(f.Name, graph), nil
	return nil
}

// passOfStep returns the pass that a stage is a step of, or nothing if it is no step.
func passOfStep(stage string) string {
	if pass := passOf(stage); pass != stage {
		return pass
	}
	return ""
}

// viewable returns a compile's stages, with the steps of each open pass before that pass.
func viewable(result *compiler.Result, open []string) (stages []compiler.Stage) {
	if result.Refused() {
		return nil
	}
	for _, stage := range result.Stages {
		if slices.Contains(open, stage.Name) {
			steps, _ := result.Steps(stage.Name) // One that fails has no row, and --after says why.
			stages = append(stages, steps...)
		}
		stages = append(stages, stage)
	}
	if failure := result.Failure; failure != nil && failure.Module != nil {
		rejected := compiler.Stage{Name: failure.Pass, Module: failure.Module}
		for _, pass := range compiler.Passes() {
			if pass.Name == failure.Pass {
				rejected.Purpose = pass.Purpose
			}
		}
		stages = append(stages, rejected)
	}
	return stages
}

func isRejected(stage compiler.Stage, result *compiler.Result) bool {
	return result.Failure != nil && stage.Module == result.Failure.Module
}

// nearest returns the named stage. IR as input starts late and a failed compile ends early, so
// failing that it returns the first or the last.
func nearest(result *compiler.Result, stages []compiler.Stage, name string) compiler.Stage {
	if before := beforeSkipped(result, name); before != nil {
		return *before
	}
	order := compiler.StageNames()
	wanted := slices.Index(order, name)
	for _, stage := range stages {
		if wanted >= 0 && slices.Index(order, stage.Name) >= wanted {
			return stage
		}
	}
	return stages[len(stages)-1]
}

func summarize(stages []compiler.Stage, result *compiler.Result) []StageSummary {
	summaries := make([]StageSummary, len(stages))
	for n, stage := range stages {
		summaries[n] = StageSummary{
			Name: stage.Name, Purpose: stage.Purpose, Milliseconds: milliseconds(stage.Elapsed),
			Instructions: countInstructions(stage.Module), Rejected: isRejected(stage, result),
		}
		// A pass is measured against its input, and not against the last of its own steps.
		input := n - 1
		for input > 0 && passOfStep(stages[input].Name) == stage.Name {
			input--
		}
		if input >= 0 && !summaries[n].Rejected && summaries[n].Instructions == summaries[input].Instructions {
			summaries[n].Unchanged = slices.EqualFunc(stages[input].Module.Funcs, stage.Module.Funcs, printTheSame)
		}
	}
	return summaries
}

func printTheSame(a, b *ir.Func) bool {
	return a == b || slices.EqualFunc(a.Lines(), b.Lines(), func(x, y ir.Line) bool { return x.Text == y.Text })
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

// TypeRequest names a point of the source.
type TypeRequest struct {
	Program
	Line   int `json:"line"`
	Column int `json:"column"`
}

// TypeResponse holds the TypeScript compiler's description of what is there, if anything is.
type TypeResponse struct {
	Outcome
	Type string `json:"type,omitempty"`
}

// TypeAt describes the name at a point of the source.
func TypeAt(job *Job, request TypeRequest) (TypeResponse, error) {
	source := compiler.Source{Name: cmp.Or(request.Filename, DefaultFilename), Text: []byte(request.Source), MaxNesting: job.Limits().Nesting}
	response := TypeResponse{Outcome: Outcome{Status: StatusOK}}
	if hover := compiler.TypeAt(source, request.Line, request.Column); hover != nil {
		response.Type = hover.Text
	}
	return response, nil
}
