package llvmsource

import (
	"cmp"
	"errors"
	"strings"

	"unwind/internal/target"
	"unwind/playground"
)

// View is playground.View for every language.
func View(job *playground.Job, request playground.ViewRequest) (response playground.ViewResponse, err error) {
	if request.Language() == "" {
		return viewTypeScript(job, request)
	}
	u, outcome, err := load(job, request.Program, targetFor(request.Stage, request.Target))
	response.Outcome = outcome
	if u == nil {
		return response, err
	}
	request.Stage = u.nearest(request.Stage)
	response.Machine, response.Stages, response.Stage = &u.machine, u.rows(), request.Stage
	job.Checkpoint(response)
	err = u.view(request, &response)
	return response, err
}

func (u *unit) view(request playground.ViewRequest, response *playground.ViewResponse) error {
	p, err := u.plan()
	if err != nil {
		return err
	}
	if request.File {
		response.Text, err = u.file(p, request.Stage)
		return err
	}
	s, err := u.mark().show(p, request.Stage, request.Details)
	if fault, ok := errors.AsType[*playground.LLVMFault](err); ok && u.language != "" && request.Graph == "" {
		// As after a fault in one of Unwind's passes, what the tool was given is still there to read.
		given := stageOpt
		if fault.Tool == opt {
			given = stageLLVM
		}
		s, _ = u.mark().show(p, given, request.Details)
	}
	response.Stage, response.Listing, response.CallSites = s.stage, s.listing, s.callSites
	if err == nil && request.Graph != "" {
		return response.KeepOnlyGraph(request)
	}
	return err
}

// viewTypeScript adds machine IR, and the whole module after one of opt's passes.
func viewTypeScript(job *playground.Job, request playground.ViewRequest) (playground.ViewResponse, error) {
	if kindOf(request.Stage) != stageMachine && (!request.File || !strings.HasPrefix(request.Stage, stageOpt+"/")) {
		return playground.View(job, request)
	}
	result, _ := job.Compile(request.Program)
	if result.Module() == nil {
		return playground.View(job, request)
	}
	response, err := playground.View(job, playground.ViewRequest{Program: request.Program, Open: request.Open})
	if err != nil {
		return response, err
	}
	response.Stage, response.Listing = request.Stage, nil
	job.Checkpoint(response)
	u, err := fromTypeScript(job, result, cmp.Or(request.Target, target.Wasm), !request.File)
	if err == nil {
		err = u.view(request, &response)
	}
	return response, err
}

// Compile is playground.Compile for every language. LLVM IR, C and C++ have the one stage llvm.
func Compile(job *playground.Job, request playground.CompileRequest) (playground.CompileResponse, error) {
	if request.Language() == "" {
		return playground.Compile(job, request)
	}
	u, outcome, err := load(job, request.Program, "")
	response := playground.CompileResponse{Outcome: outcome}
	if u == nil {
		return response, err
	}
	row := u.measureInput()
	stage := playground.Stage{Name: row.Name, Purpose: u.rows()[0].Purpose, Milliseconds: row.Milliseconds, Instructions: row.Instructions}
	if !request.Brief {
		stage.IR = u.printed
	}
	response.Stages = []playground.Stage{stage}
	return response, nil
}
