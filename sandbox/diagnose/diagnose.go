// Package diagnose lets a pool's workers check and reduce programs, as
// unwind/playground/diagnose describes.
package diagnose

import (
	"context"

	"unwind/playground/diagnose"
	"unwind/playground/llvmsource"
	"unwind/sandbox"
)

// These are the types of unwind/playground/diagnose.
//
//nolint:revive // Each has its comment where it is declared.
type (
	CheckRequest   = diagnose.CheckRequest
	CheckResponse  = diagnose.CheckResponse
	ReduceResponse = diagnose.ReduceResponse
	Task           = diagnose.Task
	Step           = diagnose.Step
	Fault          = diagnose.Fault
)

var (
	check = sandbox.Define("check", llvmsource.Check).With(sandbox.Background)
	// A student is waiting for this one, and it is quick.
	checkTask = sandbox.Define("check-task", diagnose.Check)
	reduce    = sandbox.Define("reduce", llvmsource.Reduce).With(sandbox.Background)
)

// Check looks for the first fault of the compiler on a program. Progress goes to the notes.
func Check(ctx context.Context, pool *sandbox.Pool, request CheckRequest, streams sandbox.Streams) (CheckResponse, error) {
	if request.Against != nil {
		return checkTask.Stream(ctx, pool, request, streams)
	}
	return check.Stream(ctx, pool, request, streams)
}

// Reduce checks a program, and shrinks it while it has the same fault. Progress goes to the notes.
func Reduce(ctx context.Context, pool *sandbox.Pool, request CheckRequest, streams sandbox.Streams) (ReduceResponse, error) {
	return reduce.Stream(ctx, pool, request, streams)
}
