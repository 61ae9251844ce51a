package playground

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"

	"unwind/compiler"
	"unwind/compiler/ir"
)

//go:embed curves.js.txt
var curvesProgram string

// CurvesRequest asks how the cost of each strategy changes with the depth and the rarity of a
// throw. A built-in program is measured, so the request's own is not read.
type CurvesRequest struct{ Program }

// CurvesResponse holds a pair of curves for each strategy.
type CurvesResponse struct {
	Outcome
	Target string  `json:"target" doc:"The host's own, so that no time is an emulator's."`
	Source string  `json:"source" doc:"The program that was measured, at -O2."`
	Curves []Curve `json:"curves"`
}

// Curve is the time of one call in a try, under one strategy.
type Curve struct {
	EH       string       `json:"eh"`
	ByDepth  []CurvePoint `json:"byDepth" doc:"Every call throws, from x frames down."`
	ByRarity []CurvePoint `json:"byRarity" doc:"Every call goes 8 frames down, and one in x throws."`
}

// CurvePoint is one measurement.
type CurvePoint struct {
	X           int     `json:"x"`
	Nanoseconds float64 `json:"nanoseconds"`
}

// Curves measures the built-in program under each strategy, on the host's own processor.
func Curves(job *Job, _ CurvesRequest) (CurvesResponse, error) {
	response := CurvesResponse{Target: ownTarget(), Source: curvesProgram, Curves: []Curve{}}
	if response.Target == "" {
		return response, &UnavailableError{Message: "times need a host that runs x86-64 or AArch64 code without an emulator"}
	}
	for _, eh := range ir.Strategies() {
		job.Renew()
		result, outcome := job.Compile(Program{Source: curvesProgram, Filename: "curves.js", Options: compiler.Options{EH: eh, Opt: 2}})
		response.Outcome = outcome
		if result.Module() == nil {
			return response, nil
		}
		job.Checkpoint(response)
		var output bytes.Buffer
		if _, err := job.Run(result.Module(), Execution{Target: response.Target, RealClock: true, Stdout: &output}); err != nil {
			return response, err
		}
		curve := Curve{EH: eh}
		if err := json.Unmarshal(output.Bytes(), &curve); err != nil {
			return response, fmt.Errorf("reading the times under %s: %w", eh, err)
		}
		response.Curves = append(response.Curves, curve)
	}
	return response, nil
}
