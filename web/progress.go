package web

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"strings"

	"unwind/sandbox"
)

// progressType is what a client accepts to be told how a slow job is going. The reply is then one
// progressLine a line, of which the last has the result. A job that ends without a word of progress
// gets the usual reply, with its usual status.
const progressType = "application/x-ndjson"

// progressLine has one of its fields.
type progressLine struct {
	Progress string   `json:"progress,omitempty"`
	Result   any      `json:"result,omitempty"`
	Problem  *problem `json:"problem,omitempty"`
}

// background makes an endpoint of a slow operation, whose notes are its progress.
func background[In, Out any](s *Server, path, summary string, stream func(context.Context, *sandbox.Pool, In, sandbox.Streams) (Out, error)) endpoint {
	e := job(s, path, summary, func(ctx context.Context, pool *sandbox.Pool, request In) (Out, error) {
		var streams sandbox.Streams
		if progress, wanted := ctx.Value(progressKey{}).(*progressWriter); wanted {
			streams.Notes = progress
		}
		return stream(ctx, pool, request, streams)
	})
	e.hasProgress = true
	return e
}

type progressKey struct{}

// offerProgress returns a writer, and lets the job find it if the client has asked for progress.
func (e endpoint) offerProgress(w http.ResponseWriter, r *http.Request) (*http.Request, *progressWriter) {
	progress := &progressWriter{w: w}
	if e.hasProgress && strings.Contains(r.Header.Get("Accept"), progressType) {
		r = r.WithContext(context.WithValue(r.Context(), progressKey{}, progress))
	}
	return r, progress
}

// progressWriter sends each line of a job's notes at once.
type progressWriter struct {
	w       http.ResponseWriter
	begun   bool
	partial []byte // the start of a line
	sent    int
}

// mostProgress is about what a socket holds. Past it, a client that did not read could block its
// job's supervisor, and so the job's limits.
const mostProgress = 32 << 10

func (p *progressWriter) Write(text []byte) (int, error) {
	if p.sent += len(text); p.sent > mostProgress {
		return len(text), nil
	}
	lines := bytes.Split(append(p.partial, text...), []byte("\n"))
	p.partial = lines[len(lines)-1]
	for _, line := range lines[:len(lines)-1] {
		if words := strings.Fields(string(line)); len(words) > 0 {
			p.send(progressLine{Progress: strings.Join(words, " ")})
		}
	}
	return len(text), nil
}

// Reset lets the job be done again if its worker is lost. Progress that repeats does no harm.
func (p *progressWriter) Reset() { p.partial = nil }

func (p *progressWriter) send(line progressLine) {
	allowTimeToWrite(p.w)
	if !p.begun {
		p.begun = true
		p.w.Header().Set("Content-Type", progressType)
		p.w.Header().Set("Cache-Control", "no-store")
		p.w.Header().Set("X-Accel-Buffering", "no") // nginx would hold the lines back.
	}
	// These fail only when the client has left, which also ends the job.
	_ = json.NewEncoder(p.w).Encode(line)
	_ = http.NewResponseController(p.w).Flush()
}
