package sandbox

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"slices"

	"unwind/sandbox/internal/turns"
)

// This file is how a task and its ending travel between a server and a runner. They use a worker's
// frames. The task is an order and a source. The reply is the job's output, then its response as
// framePartial, and last a wireEnding as frameResult.

// wireTask is a task, less its source and streams.
type wireTask struct {
	Order      order
	Who        turns.Who
	Class      turns.Class
	Target     string
	Rewindable bool
}

func encodeTask(job *task) ([]byte, error) {
	head, err := json.Marshal(wireTask{job.order, job.who, job.class, job.target, job.canRewind()})
	var encoded bytes.Buffer
	err = errors.Join(err, writeFrame(&encoded, frameOrder, head), writeFrame(&encoded, frameSource, job.source))
	return encoded.Bytes(), err
}

// decodeTask returns a task whose streams write to the reply.
func decodeTask(encoded []byte, reply io.Writer) (*task, error) {
	reader, limit := bytes.NewReader(encoded), Size(len(encoded)+1)
	head, err := readFrame(reader, limit)
	source, sourceErr := readFrame(reader, limit)
	var wire wireTask
	if err := cmp.Or(err, sourceErr, json.Unmarshal(head.payload, &wire)); err != nil {
		return nil, err
	}
	stream := func(kind frameKind) io.Writer {
		if wire.Rewindable {
			return rewindableReply{replyStream{reply, kind}}
		}
		return replyStream{reply, kind}
	}
	wire.Order.Unconfined = false // No server can lift a runner's confinement.
	job := newTask(wire.Order, source.payload, Streams{Stdout: stream(frameStdout), Stderr: stream(frameStderr), Notes: stream(frameNote)})
	job.who, job.class, job.target = wire.Who, wire.Class, wire.Target
	return job, nil
}

type replyStream struct {
	reply io.Writer
	kind  frameKind
}

func (s replyStream) Write(text []byte) (int, error) {
	return len(text), writeFrame(s.reply, s.kind, text)
}

type rewindableReply struct{ replyStream }

func (s rewindableReply) Reset() { _ = writeFrame(s.reply, frameRewind, nil) } // A reply takes everything.

// wireEnding is an ending, less its response, or else an error.
type wireEnding struct {
	Limit      *LimitError
	Crash      string
	Repeatable bool
	Execution  string

	Typed *wireError
	Error string
}

func encodeEnding(reply io.Writer, end ending, err error) {
	wire := wireEnding{Repeatable: end.repeatable, Execution: end.execution}
	if end.cause != nil && !errors.As(end.cause, &wire.Limit) {
		wire.Crash = end.cause.Error()
	}
	if typed, ok := asWireError(err); ok {
		wire.Typed = &typed
	} else if err != nil {
		wire.Error = err.Error()
	}
	encoded, _ := json.Marshal(wire) // It holds only strings.
	if end.response != nil {
		_ = writeFrame(reply, framePartial, end.response) // It came in such a frame, and a reply takes everything.
	}
	_ = writeFrame(reply, frameResult, encoded)
}

// decodeReply passes a job's output on as it comes, and returns its ending.
func decodeReply(reply io.Reader, job *task) (end ending, err error) {
	for err == nil {
		var f frame
		if f, err = readFrame(reply, job.frameLimit()); err != nil {
			break
		}
		switch f.kind {
		case frameStdout:
			err = forward(job.streams.Stdout, f.payload)
		case frameStderr:
			err = forward(job.streams.Stderr, f.payload)
		case frameNote:
			err = forward(job.streams.Notes, f.payload)
		case frameRewind:
			job.rewind()
		case framePartial:
			end.response = f.payload
		case frameResult:
			return decodeEnding(f.payload, end.response)
		}
	}
	return ending{}, err
}

func decodeEnding(encoded, response []byte) (ending, error) {
	var wire wireEnding
	if err := json.Unmarshal(encoded, &wire); err != nil {
		return ending{}, err
	}
	end := ending{response: response, repeatable: wire.Repeatable, execution: wire.Execution}
	switch {
	case wire.Typed != nil:
		return ending{}, wire.Typed.unwrap()
	case wire.Error != "":
		return ending{}, errorFor(wire.Error)
	case wire.Limit != nil:
		end.cause = wire.Limit
	case wire.Crash != "":
		end.cause = errors.New(wire.Crash)
	}
	return end, nil
}

// errorFor gives back their identity to the errors that callers look for.
func errorFor(message string) error {
	known := []error{ErrBusy, ErrWorkerLost, ErrClosed}
	if n := slices.IndexFunc(known, func(err error) bool { return err.Error() == message }); n >= 0 {
		return known[n]
	}
	return errors.New("the runner failed: " + message)
}
