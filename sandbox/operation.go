package sandbox

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"unwind/playground"
	"unwind/sandbox/internal/turns"
)

// Operation is work that a worker can do. Its request and response travel as JSON.
type Operation[In Request, Out Response] struct {
	name   string
	traits Trait
}

// Trait tells a pool how to treat an operation. With none, a user is taken to be waiting for it.
type Trait int

// The traits.
const (
	// Repeatable says that the same request gives the same answer, so a pool may remember it.
	// A request to which that does not apply has a method, Varies() bool, that says so.
	Repeatable Trait = 1 << iota
	// Background work is slow, and its users know it. It gets only a share of the workers.
	Background
	// Unasked work is what a page requests by itself. It waits for a free processor, unless its
	// context is [Awaited].
	Unasked
	// Measured says that the answer holds the times of runs, so nothing may slow them.
	Measured
)

// handlers is filled while packages initialise, in the pool's process and its workers alike.
var handlers = map[string]func(job *Job, request []byte, source string) (any, error){}

// Define registers an operation. Call it only to initialise a package-level variable.
//
// The handler runs in a worker, within the compile time limit. A [RequestError] or
// [UnavailableError] that it returns reaches the caller; any other error becomes the response's status.
func Define[In Request, Out Response](name string, handle func(*Job, In) (Out, error)) Operation[In, Out] {
	if handlers[name] != nil {
		panic("sandbox: two operations are named " + name)
	}
	handlers[name] = func(job *Job, encoded []byte, source string) (any, error) {
		var request In
		if err := json.Unmarshal(encoded, &request); err != nil {
			return new(Out), err
		}
		playground.ProgramOf(&request).Source = source
		response, err := handle(job, request)
		return &response, err
	}
	return Operation[In, Out]{name: name}
}

// With returns the operation with traits, which can be joined with |.
func (o Operation[In, Out]) With(traits Trait) Operation[In, Out] {
	o.traits |= traits
	return o
}

// Call runs the operation in a worker. What happens to the program, a limit or a crash included,
// is in the response. An error means that the program had no fate: the request was wrong or too
// large, the host lacks a tool, the pool is overloaded, or the context ended.
func (o Operation[In, Out]) Call(ctx context.Context, pool *Pool, request In) (Out, error) {
	return o.Stream(ctx, pool, request, Streams{})
}

// Stream is Call with the job's output delivered as it is written.
func (o Operation[In, Out]) Stream(ctx context.Context, pool *Pool, request In, streams Streams) (Out, error) {
	end, err := o.do(ctx, pool, request, streams)
	if err != nil {
		return *new(Out), err
	}
	return o.decode(pool, end)
}

// Encoded is Call for a caller that wants the response as JSON, which it must not change. When all
// went well, that is the worker's own text: decoding a large view only to encode it again is a waste.
func (o Operation[In, Out]) Encoded(ctx context.Context, pool *Pool, request In) (json.RawMessage, error) {
	end, err := o.do(ctx, pool, request, Streams{})
	if err != nil {
		return nil, err
	}
	if end.cause == nil && bytes.HasPrefix(end.response, []byte(`{"status":"`+StatusOK+`"`)) {
		o.observe(pool, end, Outcome{Status: StatusOK})
		return end.response, nil
	}
	response, err := o.decode(pool, end)
	if err != nil {
		return nil, err
	}
	return json.Marshal(response)
}

func (o Operation[In, Out]) do(ctx context.Context, pool *Pool, request In, streams Streams) (ending, error) {
	job, err := o.task(ctx, pool, request, streams)
	if err != nil {
		return ending{}, err
	}
	return pool.results.answer(ctx, job, pool.executor.do)
}

func (o Operation[In, Out]) observe(pool *Pool, end ending, outcome Outcome) {
	if !end.remembered {
		pool.config.Observe(o.name, outcome)
	}
}

func (o Operation[In, Out]) decode(pool *Pool, end ending) (response Out, _ error) {
	if end.response != nil {
		if err := json.Unmarshal(end.response, &response); err != nil {
			return response, fmt.Errorf("reading a worker's response: %w", err)
		}
	}
	outcome := playground.OutcomeOf(&response)
	if end.cause != nil {
		outcome.Fail(end.cause)
		if partial, ok := any(&response).(playground.Salvageable); ok {
			partial.Interrupted()
		}
	}
	if run, ok := any(&response).(*RunResponse); ok {
		run.Runner, run.Execution = end.runner, end.execution
	}
	o.observe(pool, end, *outcome)
	playground.FillLists(&response)
	return response, nil
}

func (o Operation[In, Out]) task(ctx context.Context, pool *Pool, request In, streams Streams) (*task, error) {
	if err := request.Validate(); err != nil {
		return nil, &RequestError{Message: err.Error()}
	}
	limits, program := pool.Limits(), playground.ProgramOf(&request)
	source := []byte(program.Source)
	if !limits.Source.Allows(len(source)) {
		return nil, limits.Exceeded(LimitSource)
	}
	varying, mayVary := any(request).(interface{ Varies() bool })
	varies := mayVary && varying.Varies()
	program.Source = ""
	encoded, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	job := newTask(order{
		Operation: o.name, Limits: limits, Unconfined: pool.config.Unconfined, WantsNotes: streams.Notes != nil, Request: encoded,
		Stoppable: pool.config.keepsWorkers() && o.traits&Measured == 0,
	}, source, streams)
	job.who, job.class, job.target = whoAsks(ctx), o.class(ctx), targetOf(request)
	job.repeatable = o.traits&Repeatable != 0 && !varies && !isAfresh(ctx)
	return job, nil
}

func (o Operation[In, Out]) class(ctx context.Context) turns.Class {
	switch {
	case o.traits&Background != 0:
		return turns.Background
	case o.traits&Unasked != 0 && !isAwaited(ctx):
		return turns.Idle
	}
	return turns.Interactive
}

// targetOf returns a request's field Target, if it has one.
func targetOf(request any) string {
	if field := reflect.ValueOf(request).FieldByName("Target"); field.Kind() == reflect.String {
		return field.String()
	}
	return ""
}

// asWireError returns the form in which an error reaches the caller, if it is one that does.
func asWireError(err error) (wireError, bool) {
	var wire wireError
	ok := errors.As(err, &wire.Request) || errors.As(err, &wire.Unavailable)
	return wire, ok
}
