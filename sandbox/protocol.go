package sandbox

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"math"
)

// A pool and a worker exchange frames: one byte for the kind, four for the length, and the payload.
// Both are the same binary, so the format has no version.
type frameKind byte

const (
	// To the worker, in this order.
	frameOrder  frameKind = iota // an order, as JSON
	frameSource                  // the source, raw, because it need not be UTF-8
	frameStop                    // at any time after those: give the job up, if it has not ended

	// From the worker. The last four each end the job.
	frameStdout
	frameStderr
	frameNote    // text for a terminal: diagnostics and progress
	framePhase   // one byte: the phase that begins
	frameRenew   // the time limits start again
	framePartial // the response to give if the worker dies
	frameResult
	frameRepeatable // a result that the same job would give again
	frameError
	frameStopped

	// From a runner: the job starts again, so its output so far is void.
	frameRewind
)

// phase says which time and memory limits apply to what a worker is doing.
type phase byte

const (
	phaseCompile phase = iota
	phasePrepare       // building or loading the runtime, which is not the program's doing
	phaseRun
	phaseCount
)

type frame struct {
	kind    frameKind
	payload []byte
}

// order is one job, less its source.
type order struct {
	Operation  string
	Limits     Limits
	Unconfined bool
	Stoppable  bool // by frameStop, which slows Wasm a little; otherwise its worker is killed
	WantsNotes bool
	Request    json.RawMessage
}

// wireError carries an error's type across the pipe. One field is set.
type wireError struct {
	Request     *RequestError
	Unavailable *UnavailableError
}

func (e wireError) unwrap() error {
	if e.Request != nil {
		return e.Request
	}
	return e.Unavailable
}

const frameHeader = 5

func writeFrame(w io.Writer, kind frameKind, payload []byte) error {
	if len(payload) > math.MaxInt32 {
		return fmt.Errorf("a message of %d bytes is too long", len(payload))
	}
	buffer := append(make([]byte, 0, frameHeader+len(payload)), byte(kind))
	buffer = binary.LittleEndian.AppendUint32(buffer, uint32(len(payload)))
	_, err := w.Write(append(buffer, payload...))
	return err
}

func readFrame(r io.Reader, limit Size) (frame, error) {
	var header [frameHeader]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return frame{}, err
	}
	length := int(binary.LittleEndian.Uint32(header[1:]))
	if !limit.Allows(length) {
		return frame{}, fmt.Errorf("a message of %d bytes is too long", length)
	}
	payload := make([]byte, length)
	_, err := io.ReadFull(r, payload)
	return frame{frameKind(header[0]), payload}, err
}
