// Package playground holds all that can be asked of Unwind: to compile, view, run, trace and build
// a program. Its sub-package diagnose adds check and reduce.
//
// An operation is a function from a request to a response. It makes no system call, and reaches
// the outside only through its job's [Host], so the same code can serve in a worker process, on
// another machine or in a browser. To add one, declare a request that embeds [Program], a response
// that embeds [Outcome], and the function:
//
//	func Count(job *Job, request CountRequest) (CountResponse, error) {
//		result, outcome := job.Compile(request.Program)
//		return CountResponse{Outcome: outcome, Stages: len(result.Stages)}, nil
//	}
//
// A [RequestError] or an [UnavailableError] that it returns reaches the caller as an error. Any
// other error is the program's fate, and becomes the response's status. One line in
// sandbox/operations.go lets a worker do it, and one in web/routes.go serves it.
package playground
