package sandbox

import (
	"bytes"
	"cmp"
	"context"

	"unwind/playground"
	"unwind/playground/course"
	"unwind/playground/llvmsource"
)

// The operations of package playground, as the workers do them. Package diagnose has two more.
// Those of llvmsource take every language, and leave Unwind's own to playground.
var (
	Compile     = Define("compile", llvmsource.Compile).With(Repeatable)
	Emit        = Define("emit", llvmsource.Emit).With(Repeatable)
	Build       = Define("build", llvmsource.Build).With(Repeatable)
	Download    = Define("download", llvmsource.Download).With(Repeatable)
	Run         = Define("run", llvmsource.Run).With(Repeatable)
	Trace       = Define("trace", playground.Trace).With(Repeatable)
	Whereabouts = Define("whereabouts", playground.Whereabouts)
	View        = Define("view", llvmsource.View).With(Repeatable)
	ViewBackend = Define("view-backend", llvmsource.ViewBackend).With(Repeatable | Unasked)
	ReadLesson  = Define("lesson", course.Read).With(Repeatable)
	TypeAt      = Define("type", playground.TypeAt).With(Repeatable)
	Unwinding   = Define("unwinding", llvmsource.Unwinding).With(Repeatable)
	Cost        = Define("cost", playground.Cost).With(Background | Measured)
	Curves      = Define("curves", playground.Curves).With(Background | Measured)
)

// RunStreamed runs a program as the command line does. The output goes to the streams, and
// standard error ends with the reason if the program did not end by itself.
func RunStreamed(ctx context.Context, pool *Pool, request RunRequest, streams Streams) (RunResponse, error) {
	request.Target = cmp.Or(request.Target, llvmsource.DefaultTarget(request.Program))
	if request.Target == "" {
		request.Target = pool.DefaultTarget()
		if request.After != "" {
			request.Target = TargetVM
		}
	}
	response, err := Run.Stream(ctx, pool, request, streams)
	if err != nil {
		return response, err
	}
	response.Conclude(request, streams.Stderr, func() (playground.WhereaboutsResponse, error) {
		return Whereabouts.Call(ctx, pool, request)
	})
	return response, nil
}

// RunCaptured runs a program, and returns its output in the response.
func RunCaptured(ctx context.Context, pool *Pool, request RunRequest) (RunResponse, error) {
	var stdout, stderr, notes bytes.Buffer
	response, err := RunStreamed(ctx, pool, request, Streams{Stdout: &stdout, Stderr: &stderr, Notes: &notes})
	response.Capture(stdout.String(), stderr.String(), notes.String())
	return response, err
}
