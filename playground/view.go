package playground

import (
	"cmp"
	"strings"

	"unwind/compiler/ir"
	"unwind/compiler/view"
	"unwind/internal/target"
)

// ViewRequest asks for one stage as the page shows it.
type ViewRequest struct {
	Program
	Stage    string `json:"stage,omitempty" doc:"A pass, a step such as types/infer, llvm, opt/input, opt/PASS/FUNCTION for one of LLVM's passes, opt, mir/PASS/FUNCTION for one of llc's passes, mir, asm/TARGET, wat or tables. For one that the compile does not have, the nearest is given."`
	Target   string `json:"target,omitempty" enum:"@targets" doc:"For llvm, opt and mir, where the default is wasm, and for tables."`
	Details  bool   `json:"details,omitempty" doc:"Show the bookkeeping in LLVM IR, and the .cfi directives in assembly."`
	Open     string `json:"open,omitempty" doc:"Passes whose steps get rows of their own, with commas between them."`
	Graph    string `json:"graph,omitempty" enum:"cfg,dominators" doc:"Give this graph of one function as DOT, and no listing."`
	Function string `json:"function,omitempty" doc:"The function for graph."`
	File     bool   `json:"file,omitempty" doc:"Give the whole stage as text that its tools can read, and no listing."`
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
	Skipped      bool    `json:"skipped,omitempty" doc:"It did not run, so its stage is that of the pass before it."`
	Note         string  `json:"note,omitempty"`
	Rejected     bool    `json:"rejected,omitempty" doc:"The verifier rejected it, or a tool crashed in making it."`
	Unavailable  string  `json:"unavailable,omitempty" doc:"Why this host cannot make it."`
}

// ViewResponse holds a summary of each of Unwind's passes, and the listing of one stage.
type ViewResponse struct {
	Outcome
	Stages    []StageSummary       `json:"stages"`
	Stage     string               `json:"stage"`
	Listing   *view.Listing        `json:"listing,omitempty"`
	Remarks   []Remark             `json:"remarks,omitempty" doc:"What the stage's pass did on each line of the source, or why it could not."`
	CallSites []view.CallSiteTable `json:"callSites,omitempty"`
	DOT       string               `json:"dot,omitempty"`
	Text      string               `json:"text,omitempty" doc:"The file, if one was asked for."`
	Machine   *Machine             `json:"machine,omitempty" doc:"For LLVM IR, C and C++, whose stages are all LLVM's."`
}

// Machine is what LLVM IR, C or C++ is compiled for.
type Machine struct {
	Triple string `json:"triple"`
	Target string `json:"target,omitempty" enum:"@targets" doc:"The engine for the triple, if there is one."`
	Fixed  bool   `json:"fixed,omitempty" doc:"The source or a flag names the triple, so no other can be chosen."`
	LLVM   string `json:"llvm" doc:"The release of LLVM, such as 22.1.8."`
}

// View returns one stage with its source positions and graphs. After a failure it returns the
// stages before it, and the one that the verifier rejected.
func View(job *Job, request ViewRequest) (response ViewResponse, err error) {
	result, outcome := job.Compile(request.Program)
	response.Outcome = outcome
	rows := rowsOf(result, append(strings.Split(request.Open, ","), passOfStep(request.Stage)))
	if len(rows) == 0 {
		return response, nil
	}
	response.Stages = summarize(rows)
	if module := result.Module(); module != nil && isBackendStage(request.Stage) {
		job.Checkpoint(response)
		if err := viewLowered(job, module, request, &response); err != nil {
			return response, err
		}
	} else {
		row := nearest(rows, request.Stage)
		response.Stage = row.Name
		if request.File {
			response.Text = ir.Print(row.Module)
		} else {
			response.Listing = view.IR(row.Module, row.problems...)
			response.Remarks = remarksOf(&row.Stage)
		}
	}
	if request.Graph != "" && !request.File {
		err = response.KeepOnlyGraph(request)
	}
	return response, err
}

// KeepOnlyGraph puts the graph that a request asks for in place of the listing.
func (r *ViewResponse) KeepOnlyGraph(request ViewRequest) error {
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
