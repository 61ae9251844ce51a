package tab

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"unwind/compiler/vm"
	"unwind/internal/target"
	"unwind/playground"
	"unwind/playground/course"
	"unwind/playground/diagnose"
)

// Tab answers the page's requests as the server's routes of the same names would.
type Tab struct {
	runtime vm.Runtime
	limits  playground.Limits
	last    playground.LastCompile
}

// New returns a tab, given what vm.Runtime's MarshalCompact made in a build of the same source.
func New(runtime []byte) (*Tab, error) {
	t := &Tab{limits: playground.DefaultLimits()}
	return t, t.runtime.UnmarshalBinary(runtime)
}

// reply is what the page gets: a response, or why there is none.
type reply struct {
	Result  any    `json:"result,omitempty"`
	Problem string `json:"problem,omitempty"`
}

// request is one call from the page.
type request struct {
	*Tab
	body     []byte
	progress func(line string)
}

// Call does one job, and returns the reply as JSON. Progress gets each line of the job's notes, and
// an empty one whenever the job starts its time again.
func (t *Tab) Call(path string, body []byte, progress func(line string)) []byte {
	result, err := request{t, body, progress}.route(path)
	answer := reply{Result: result}
	if err != nil {
		answer = reply{Problem: err.Error()}
	}
	encoded, _ := json.Marshal(answer) // Every response can be encoded.
	return encoded
}

func (r request) route(path string) (any, error) {
	notes := playground.Streams{Notes: lines(r.progress)}
	switch path {
	case "/compile":
		return do(r, playground.Compile, playground.Streams{})
	case "/emit":
		return do(r, playground.Emit, playground.Streams{})
	case "/view":
		return do(r, playground.View, playground.Streams{})
	case "/view/backend":
		return do(r, playground.ViewBackend, playground.Streams{})
	case "/trace":
		return do(r, playground.Trace, playground.Streams{})
	case "/type":
		return do(r, playground.TypeAt, playground.Streams{})
	case "/lesson":
		return do(r, course.Read, playground.Streams{})
	case "/check":
		return do(r, diagnose.Check, notes)
	case "/reduce":
		return do(r, diagnose.Reduce, notes)
	case "/run":
		return r.run()
	}
	return nil, errNeedsServer
}

func (r request) run() (playground.RunResponse, error) {
	out, notes := &output{limits: r.limits}, new(strings.Builder)
	streams := playground.Streams{Stdout: stream{out, &out.stdout}, Stderr: stream{out, &out.stderr}, Notes: notes}
	response, err := do(r, playground.Run, streams)
	response.Conclude(playground.RunRequest{Target: target.VM}, &out.stderr, func() (playground.WhereaboutsResponse, error) {
		return do(r, playground.Whereabouts, playground.Streams{})
	})
	response.Capture(out.stdout.String(), out.stderr.String(), notes.String())
	return response, err
}

// do runs an operation. As in a worker, only the request's own fault or a missing tool is an error.
func do[In playground.Request, Out playground.Response](
	r request, operation func(*playground.Job, In) (Out, error), streams playground.Streams,
) (response Out, err error) {
	var in In
	if err := json.Unmarshal(r.body, &in); err != nil {
		return response, err
	}
	if err := in.Validate(); err != nil {
		return response, err
	}
	if !r.limits.Source.Allows(len(playground.ProgramOf(&in).Source)) {
		return response, r.limits.Exceeded(playground.LimitSource)
	}
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("internal error: %v", fault)
		}
		if err != nil && !errors.As(err, new(*playground.RequestError)) && !errors.As(err, new(*playground.UnavailableError)) {
			playground.OutcomeOf(&response).Fail(err)
			err = nil
		}
		playground.FillLists(&response)
	}()
	h := host{&r.runtime, r.limits, func() { r.progress("") }}
	return operation(playground.NewJob(h, r.limits, streams, &r.last), in)
}

// lines passes on the last line of each write.
type lines func(string)

func (report lines) Write(text []byte) (int, error) {
	trimmed := strings.TrimSpace(string(text))
	report(trimmed[strings.LastIndexByte(trimmed, '\n')+1:])
	return len(text), nil
}
