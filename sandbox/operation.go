package sandbox

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"

	"unwind/playground"
)

// Operation is work that a worker can do. Its request and response travel as JSON.
type Operation[In Request, Out Response] struct{ name string }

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
	return Operation[In, Out]{name}
}

// Call runs the operation in a worker. What happens to the program, a limit or a crash included,
// is in the response. An error means that the program had no fate: the request was wrong or too
// large, the host lacks a tool, the pool is overloaded, or the context ended.
func (o Operation[In, Out]) Call(ctx context.Context, pool *Pool, request In) (Out, error) {
	return o.Stream(ctx, pool, request, Streams{})
}

// Stream is Call with the job's output delivered as it is written.
func (o Operation[In, Out]) Stream(ctx context.Context, pool *Pool, request In, streams Streams) (Out, error) {
	var response Out
	job, err := o.task(pool, request, streams)
	if err != nil {
		return response, err
	}
	end, err := pool.do(ctx, job)
	if err != nil {
		return response, err
	}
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
	pool.config.Observe(o.name, *outcome)
	fillNilSlices(reflect.ValueOf(&response).Elem())
	return response, nil
}

func (o Operation[In, Out]) task(pool *Pool, request In, streams Streams) (*task, error) {
	if err := request.Validate(); err != nil {
		return nil, &RequestError{Message: err.Error()}
	}
	limits, program := pool.Limits(), playground.ProgramOf(&request)
	source := []byte(program.Source)
	if !limits.Source.Allows(len(source)) {
		return nil, limits.Exceeded(LimitSource)
	}
	program.Source = ""
	encoded, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	encoded, err = json.Marshal(order{o.name, limits, pool.config.Unconfined, streams.Notes != nil, encoded})
	return &task{order: encoded, source: source, limits: limits, streams: streams}, err
}

// fillNilSlices spares clients a null where a response has an empty list.
func fillNilSlices(response reflect.Value) {
	for field, value := range response.Fields() {
		switch {
		case field.Anonymous && value.Kind() == reflect.Struct:
			fillNilSlices(value)
		case value.Kind() == reflect.Slice && value.IsNil() && value.CanSet() && field.Type.Elem().Kind() != reflect.Uint8:
			value.Set(reflect.MakeSlice(field.Type, 0, 0))
		}
	}
}

// rewind takes back what a lost worker wrote, and reports whether it could.
func rewind(s Streams) bool {
	writers := []io.Writer{s.Stdout, s.Stderr, s.Notes}
	for _, w := range writers {
		if _, ok := w.(*bytes.Buffer); w != nil && !ok {
			return false
		}
	}
	for _, w := range writers {
		if w != nil {
			w.(*bytes.Buffer).Reset()
		}
	}
	return true
}

// asWireError returns the form in which an error reaches the caller, if it is one that does.
func asWireError(err error) (wireError, bool) {
	var wire wireError
	ok := errors.As(err, &wire.Request) || errors.As(err, &wire.Unavailable)
	return wire, ok
}
