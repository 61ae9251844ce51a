// Package sandbox is where work runs: it does the operations of package playground in worker
// processes, under limits.
//
// A [Pool] starts copies of the running binary, gives each one job at a time, and kills it, with
// everything that it started, on a deadline or a memory cap. That one mechanism covers a parser's
// stack overflow, a type-level loop, a pass that hangs and a program that never ends. A binary
// that uses a pool, test binaries included, must call [Main] first.
//
// [Define] makes an operation known to the workers, in this package or any other:
//
//	var Count = sandbox.Define("count", playground.Count)
//
// Count.Call(ctx, pool, request) then runs it in a worker.
package sandbox
