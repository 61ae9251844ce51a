package llvmsource

import (
	"cmp"
	"errors"
	"time"

	"unwind/compiler/view"
	"unwind/internal/llvmtext"
	"unwind/internal/target"
	"unwind/playground"
)

// ViewBackend is playground.ViewBackend for every language. Of C and C++, each target takes a run of
// clang, so only the chosen one is measured unless the sizes of all are asked for.
func ViewBackend(job *playground.Job, request playground.BackendRequest) (response playground.BackendResponse, err error) {
	if request.Language() == "" {
		return measureTypeScript(job, request)
	}
	u, outcome, err := load(job, request.Program, request.Target)
	response.Outcome = outcome
	if u == nil {
		return response, err
	}
	p, err := u.plan()
	if err != nil {
		return response, err
	}
	response.Commands = append(u.firstCommands(), u.runCommands(p, "program")...)
	response.Stages = append(response.Stages, u.measureInput())
	job.Checkpoint(response)
	if err := u.mark().measure(p, request, &response); err != nil {
		return response, err
	}
	for _, other := range target.Compiled() {
		if !request.Sizes || u.machine.Fixed || other == u.machine.Target {
			continue
		}
		job.Checkpoint(response)
		// A program need not compile for every target, and then that row has no figures.
		if v, err := read(job, request.Program, other); err == nil && !v.source.Refused() {
			if p, err := v.plan(); err == nil {
				row, _ := v.mark().measureAssembly(p, true)
				response.Stages = append(response.Stages, row)
			}
		}
	}
	return response, nil
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

func countInstructions(text string) (count int) {
	for _, f := range llvmtext.Locate(text) {
		count += len(f.Instructions)
	}
	return count
}

func (u *unit) measureInput() playground.StageSummary {
	return playground.StageSummary{Name: stageLLVM, Milliseconds: milliseconds(u.elapsed), Instructions: countInstructions(u.printed)}
}

// measure adds the rows from opt's passes to assembly, as far as the tools get.
func (u *unit) measure(p plan, request playground.BackendRequest, response *playground.BackendResponse) error {
	optimized, made, err := u.optimize(p)
	row := playground.StageSummary{
		Name: stageOpt, Milliseconds: milliseconds(made.Elapsed), Instructions: countInstructions(optimized.Text),
		Unchanged: p.opt == nil, Rejected: err != nil,
	}
	if err == nil || errors.As(err, new(*playground.LLVMFault)) {
		run, _ := u.optRun(p, u.watched) // It fails only as the run before it has.
		response.Stages = append(response.Stages, run.Rows()...)
		if run.Cut {
			row.Note = playground.PassesCut
		}
	}
	response.Stages = append(response.Stages, row)
	if err != nil {
		return err
	}
	u.job.Checkpoint(*response)
	if request.MachinePasses {
		if err := u.measureMachine(p, response); err != nil {
			return err
		}
	}
	row, err = u.measureAssembly(p, request.Sizes)
	response.Stages = append(response.Stages, row)
	return err
}

func (u *unit) measureMachine(p plan, response *playground.BackendResponse) error {
	run, err := u.machineRun(p)
	row := playground.StageSummary{Name: stageMachine, Rejected: err != nil}
	if run.cut {
		row.Note = playground.PassesCut
	}
	response.Stages = append(append(response.Stages, run.rows()...), row)
	return err
}

func (u *unit) measureAssembly(p plan, withBytes bool) (playground.StageSummary, error) {
	row := playground.StageSummary{Name: u.assemblyStage()}
	made, _, err := u.lastMachineCode(p)
	if err != nil {
		row.Rejected = true
		return row, err
	}
	row.Milliseconds, row.Instructions = milliseconds(made.Elapsed), view.Assembly(string(made.Output), nil, u.origin).Size()
	if withBytes && u.machine.Target != "" {
		object, err := u.object(p)
		if err != nil {
			return row, err
		}
		row.CodeBytes = u.host.CodeSize(object)
	}
	return row, nil
}

// measureTypeScript adds the commands, and on request llc's passes. So the rows that follow each
// pause in typing take no more runs of a tool than they do without this package.
func measureTypeScript(job *playground.Job, request playground.BackendRequest) (playground.BackendResponse, error) {
	response, failure := playground.ViewBackend(job, request)
	result, _ := job.Compile(request.Program)
	if result.Module() == nil {
		return response, failure
	}
	engine := cmp.Or(request.Target, target.Wasm)
	u, err := newOwnUnit(job, result.Options, engine)
	if err == nil && request.MachinePasses {
		u, err = fromTypeScript(job, result, engine, true)
	}
	if err != nil {
		return response, failure // The rows say what is missing.
	}
	p, err := u.plan()
	if err != nil {
		return response, failure
	}
	response.Commands = append(u.firstCommands(), u.runCommands(p, "program")...)
	if request.MachinePasses {
		job.Checkpoint(response)
		err = u.measureMachine(p, &response)
	}
	return response, cmp.Or(failure, err)
}
