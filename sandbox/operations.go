package sandbox

import (
	"bytes"
	"context"

	"unwind/playground"
	"unwind/playground/course"
)

// The operations of package playground, as the workers do them. Package diagnose has two more.
var (
	Compile     = Define("compile", playground.Compile).With(Repeatable)
	Emit        = Define("emit", playground.Emit).With(Repeatable)
	Build       = Define("build", playground.Build).With(Repeatable)
	Download    = Define("download", playground.Download).With(Repeatable)
	Run         = Define("run", playground.Run).With(Repeatable)
	Trace       = Define("trace", playground.Trace).With(Repeatable)
	Whereabouts = Define("whereabouts", playground.Whereabouts)
	View        = Define("view", playground.View).With(Repeatable)
	ViewBackend = Define("view-backend", playground.ViewBackend).With(Repeatable | Unasked)
	ReadLesson  = Define("lesson", course.Read).With(Repeatable)
	TypeAt      = Define("type", playground.TypeAt).With(Repeatable)
	Unwinding   = Define("unwinding", playground.Unwinding).With(Repeatable)
	Cost        = Define("cost", playground.Cost).With(Background | Measured)
	Curves      = Define("curves", playground.Curves).With(Background | Measured)
)

// RunStreamed runs a program as the command line does. The output goes to the streams, and
// standard error ends with the reason if the program did not end by itself.
func RunStreamed(ctx context.Context, pool *Pool, request RunRequest, streams Streams) (RunResponse, error) {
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
