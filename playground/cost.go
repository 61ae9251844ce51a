package playground

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"unwind/compiler/ir"
	"unwind/compiler/llvm"
	"unwind/internal/ehtables"
	"unwind/internal/probe"
	"unwind/internal/target"
)

// CostRequest asks what each strategy costs a program, in native code.
type CostRequest struct {
	Program
	Target string `json:"target,omitempty" enum:"@native" doc:"The default is the host's own. Any other runs under an emulator, and so gets no times."`
}

// Validate implements Request.
func (r CostRequest) Validate() error {
	return cmp.Or(r.Program.Validate(), checkChoice("target", r.Target, target.Native()))
}

// CostResponse holds a row for each strategy that the program ran to its end under.
type CostResponse struct {
	Outcome
	Target     string         `json:"target"`
	Emulated   bool           `json:"emulated,omitempty" doc:"The target ran under qemu, whose times say nothing of a processor's."`
	Strategies []StrategyCost `json:"strategies"`
}

// StrategyCost is what one strategy costs.
type StrategyCost struct {
	EH          string     `json:"eh"`
	Nanoseconds int64      `json:"nanoseconds" doc:"The median time from the program's start to its exit, with its output discarded. It is 0 if there were no timed runs."`
	Fastest     int64      `json:"fastest"`
	Slowest     int64      `json:"slowest"`
	Runs        int        `json:"runs" doc:"How many runs were timed."`
	Counts      CostCounts `json:"counts"`
	CodeBytes   int        `json:"codeBytes" doc:"The machine code of the program's own functions."`
	TableBytes  int        `json:"tableBytes" doc:"Their entries in .eh_frame and .gcc_except_table."`
}

// CostCounts are exact, and count only the program's own functions and frames, not the runtime's.
type CostCounts struct {
	FlagTests      uint64 `json:"flagTests"`
	Setjmps        uint64 `json:"setjmps"`
	VolatileStores uint64 `json:"volatileStores"`
	FramesSearched uint64 `json:"framesSearched" doc:"By the unwinder's first phase, with the frame that catches."`
	FramesUnwound  uint64 `json:"framesUnwound" doc:"The frames that an exception left."`
}

// timedRuns is how often a program is timed, unless it is so slow that the host stops sooner.
const timedRuns = 9

// Cost times a program under each strategy, and runs it once more with counters.
func Cost(job *Job, request CostRequest) (CostResponse, error) {
	response := CostResponse{Target: nativeTarget(request.Target), Strategies: []StrategyCost{}}
	response.Emulated = response.Target != ownTarget()
	for _, eh := range ir.Strategies() {
		job.Renew()
		request.Options.EH = eh
		// Only the first compile's diagnostics are news.
		result, outcome := job.quiet(len(response.Strategies) > 0).Compile(request.Program)
		response.Outcome = outcome
		module := result.Module()
		if module == nil {
			return response, nil
		}
		if module.Options.EH != eh { // IR that has been lowered keeps its own strategy.
			continue
		}
		job.Checkpoint(response)
		cost, exit, err := measureStrategy(job, module, response.Target, !response.Emulated)
		if err != nil {
			return response, err
		}
		if exit.Reason != "" {
			response.Settle(exit)
			return response, nil
		}
		response.Strategies = append(response.Strategies, cost)
	}
	response.Status = StatusExited
	return response, nil
}

// quiet returns a job that writes no notes, if that is asked for.
func (j *Job) quiet(silent bool) *Job {
	if !silent {
		return j
	}
	muted := *j
	muted.streams.Notes = nil
	return &muted
}

func measureStrategy(job *Job, module *ir.Module, engine string, timed bool) (StrategyCost, Exit, error) {
	cost := StrategyCost{EH: module.Options.EH}
	var times, counts probe.Recording
	how := Execution{Target: engine, Probe: probe.Time, Stdout: &times}
	if timed {
		how.Repeats = timedRuns - 1
	}
	exit, err := job.Run(module, how)
	if err != nil || exit.Reason != "" {
		return cost, exit, err
	}
	if timed {
		cost.setTimes(times.Records())
	}
	cost.CodeBytes = exit.CodeSize
	if cost.TableBytes, err = tableBytes(exit.Executable); err != nil {
		return cost, exit, err
	}
	job.Renew()
	if exit, err = job.Run(module, Execution{Target: engine, Probe: probe.Counts, Stdout: &counts}); err != nil {
		return cost, exit, err
	}
	records := counts.Records()
	if len(records) != 1 || records[0].Kind != probe.KindCounts {
		return cost, exit, errors.New("the program ended before its counts were written")
	}
	words := records[0].Words
	cost.Counts = CostCounts{words[0], words[1], words[2], words[3], words[4]}
	return cost, exit, nil
}

func (c *StrategyCost) setTimes(records []probe.Record) {
	var times []int64
	for _, record := range records {
		times = append(times, int64(record.Words[0]))
	}
	if len(times) > 0 {
		slices.Sort(times)
		c.Runs, c.Fastest, c.Nanoseconds, c.Slowest = len(times), times[0], times[len(times)/2], times[len(times)-1]
	}
}

func tableBytes(executable []byte) (size int, err error) {
	file, err := ehtables.Read(executable)
	if err != nil {
		return 0, fmt.Errorf("reading the executable: %w", err)
	}
	for _, f := range file.Functions {
		if _, ours := llvm.FuncName(f.Symbol); !ours {
			continue
		}
		tables, err := file.Tables(f)
		if err != nil {
			return 0, err
		}
		if tables != nil {
			size += tables.FrameBytes + tables.ExceptBytes
		}
	}
	return size, nil
}
