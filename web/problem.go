package web

import (
	"errors"
	"net/http"
	"strconv"

	"unwind/sandbox"
)

// problem is an error response in the form of RFC 9457.
type problem struct {
	Type   string `json:"type"`
	Title  string `json:"title"`
	Status int    `json:"status"`
	Detail string `json:"detail"`
	Limit  string `json:"limit,omitempty" doc:"The name of the limit that was hit."`

	retryAfter int // seconds
}

// statusClientLeft is only ever seen in logs and metrics.
const statusClientLeft = 499

func newProblem(status int, detail string) *problem {
	return &problem{Type: "about:blank", Title: http.StatusText(status), Status: status, Detail: detail}
}

func (p *problem) Error() string { return p.Detail }

func (p *problem) retryIn(seconds int) *problem {
	p.retryAfter = seconds
	return p
}

func (p *problem) write(w http.ResponseWriter) {
	if p.retryAfter > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(p.retryAfter))
	}
	if p.Status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	writeJSON(w, p.Status, "application/problem+json", p)
}

// problemFor chooses the response to an error. One that it does not know is logged and not shown.
func (s *Server) problemFor(r *http.Request, err error) *problem {
	if p, ok := errors.AsType[*problem](err); ok {
		return p
	}
	if bad, ok := errors.AsType[*sandbox.RequestError](err); ok {
		return newProblem(http.StatusBadRequest, bad.Message)
	}
	if missing, ok := errors.AsType[*sandbox.UnavailableError](err); ok {
		return newProblem(http.StatusUnprocessableEntity, missing.Message)
	}
	if limit, ok := errors.AsType[*sandbox.LimitError](err); ok {
		p := newProblem(http.StatusRequestEntityTooLarge, limit.Message)
		p.Limit = limit.Limit
		return p
	}
	switch {
	case r.Context().Err() != nil:
		return newProblem(statusClientLeft, "The client left.")
	case errors.Is(err, sandbox.ErrDeadly): // No Retry-After, or the page would ask again by itself.
		return newProblem(http.StatusServiceUnavailable, "The job was given up: "+err.Error()+".")
	case errors.Is(err, sandbox.ErrBusy), errors.Is(err, sandbox.ErrWorkerLost), errors.Is(err, sandbox.ErrClosed), errors.Is(err, sandbox.ErrNoRunner):
		return newProblem(http.StatusServiceUnavailable, "Try again shortly: "+err.Error()+".").retryIn(2)
	}
	s.config.Log.Error("a request failed", "error", err)
	return newProblem(http.StatusInternalServerError, "The server failed. Its log says why.")
}
