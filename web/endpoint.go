package web

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"reflect"
	"strings"
	"time"
	"unicode/utf8"

	"unwind/sandbox"
)

// endpoint is one method and path of the API.
type endpoint struct {
	method, path, summary string
	status                int // on success
	request, response     reflect.Type
	call                  func(r *http.Request, body []byte) (any, error)
	hasProgress           bool
}

// none is the type of an absent request or response body.
type none struct{}

var noBody = reflect.TypeFor[none]()

// route makes an endpoint of a typed handler.
func route[In, Out any](method, path, summary string, status int, handle func(*http.Request, In) (Out, error)) endpoint {
	e := endpoint{
		method: method, path: path, summary: summary, status: status,
		request: reflect.TypeFor[In](), response: reflect.TypeFor[Out](),
	}
	e.call = func(r *http.Request, body []byte) (any, error) {
		var request In
		if e.request != noBody {
			if err := decode(body, &request); err != nil {
				return nil, err
			}
		}
		return handle(r, request)
	}
	return e
}

// job makes an endpoint of a function that uses the workers, such as an operation's Call method.
func job[In, Out any](s *Server, path, summary string, call func(context.Context, *sandbox.Pool, In) (Out, error)) endpoint {
	return route(http.MethodPost, path, summary, http.StatusOK, func(r *http.Request, request In) (Out, error) {
		return call(r.Context(), s.pool, request)
	})
}

// verbatim is job for an operation whose response is large, and is passed on as the worker wrote it.
func verbatim[In sandbox.Request, Out sandbox.Response](s *Server, path, summary string, operation sandbox.Operation[In, Out]) endpoint {
	e := job(s, path, summary, operation.Encoded)
	e.response = reflect.TypeFor[Out]()
	return e
}

func (s *Server) handle(e endpoint) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var body []byte
		var response any
		var err error
		if e.request != noBody {
			body, err = s.readBody(w, r)
		}
		r, progress := e.offerProgress(w, r)
		if err == nil {
			response, err = e.call(r, body)
		}
		if s.pool.Stats().Late || errors.Is(err, sandbox.ErrBusy) {
			w.Header().Set(busyHeader, "1")
		}
		switch {
		case progress.begun && err != nil:
			progress.send(progressLine{Problem: s.problemFor(r, err)})
		case progress.begun:
			progress.send(progressLine{Result: response})
		case err != nil:
			s.problemFor(r, err).write(w)
		case e.response == noBody:
			w.WriteHeader(e.status)
		default:
			writeJSON(w, e.status, "application/json", response)
		}
	}
}

func (s *Server) readBody(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind != "application/json" {
		return nil, newProblem(http.StatusUnsupportedMediaType, "Send the request with Content-Type: application/json.")
	}
	limits := s.pool.Limits()
	if limits.Source != 0 {
		const longestEscape, otherFields = len(`\u0000`), 64 << 10
		r.Body = http.MaxBytesReader(w, r.Body, int64(longestEscape)*int64(limits.Source)+otherFields)
	}
	body, err := io.ReadAll(r.Body)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, limits.Exceeded(sandbox.LimitSource)
	}
	if err != nil {
		return nil, sandbox.BadRequest("the request's body was cut short")
	}
	return body, nil
}

// decode is strict, because a misspelt option that was ignored would compile the wrong thing.
func decode(body []byte, request any) error {
	if !utf8.Valid(body) {
		return sandbox.BadRequest("the request's body is not UTF-8")
	}
	body = bytes.TrimPrefix(body, []byte("\ufeff"))
	var required struct {
		Source *json.RawMessage `json:"source"`
	}
	err := json.Unmarshal(body, &required)
	if err == nil {
		decoder := json.NewDecoder(bytes.NewReader(body))
		decoder.DisallowUnknownFields()
		err = decoder.Decode(request)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if mismatch.Field == "" {
			return sandbox.BadRequest("the request's body must be a JSON object")
		}
		return sandbox.BadRequest("%s cannot be the JSON %.100s", strings.TrimPrefix(mismatch.Field, "Program."), mismatch.Value)
	}
	if err != nil {
		return sandbox.BadRequest("the request's JSON is not valid: %.200s", strings.TrimPrefix(err.Error(), "json: "))
	}
	if _, holdsProgram := request.(sandbox.Request); holdsProgram && required.Source == nil {
		return sandbox.BadRequest("source is required")
	}
	return nil
}

// allowTimeToWrite sets a deadline from now, so that a client that stops reading cannot hold
// a response in memory, however long the job before it took.
func allowTimeToWrite(w http.ResponseWriter) {
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(time.Minute)) // A test's recorder has none.
}

func writeJSON(w http.ResponseWriter, status int, contentType string, value any) {
	allowTimeToWrite(w)
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	// Writing fails only when the client has left.
	if encoded, ok := value.(json.RawMessage); ok {
		_, _ = fmt.Fprintf(w, "%s\n", encoded)
		return
	}
	_ = json.NewEncoder(w).Encode(value)
}
