// Package sandbox compiles and runs programs in worker processes, under limits.
//
// A [Pool] starts copies of the running binary, gives each one job at a time, and kills it, with
// everything that it started, on a deadline or a memory cap. That one mechanism covers a parser's
// stack overflow, a type-level loop, a pass that hangs and a program that never ends. A binary
// that uses a pool, test binaries included, must call [Main] first.
//
// To add an operation, declare a request that embeds [Program], a response that embeds [Outcome],
// and a package-level variable, in this package or any other:
//
//	var Count = sandbox.Define("count", func(job *sandbox.Job, request CountRequest) (CountResponse, error) {
//		result, outcome := job.Compile(request.Program)
//		return CountResponse{Outcome: outcome, Stages: len(result.Stages)}, nil
//	})
//
// Count.Call(ctx, pool, request) then runs it in a worker, and one line in web/routes.go serves it.
package sandbox
