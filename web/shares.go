package web

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"

	"unwind/playground/llvmsource"
	"unwind/sandbox"
	"unwind/web/repro"
	"unwind/web/store"
)

const (
	maxView sandbox.Size = 32 << 10
	// recordingTime bounds the run that a new share records, waiting for a worker included.
	recordingTime = 10 * time.Second
)

type shareRequest struct {
	sandbox.Program
	Target string          `json:"target,omitempty" enum:"@engines" doc:"The engine whose result is recorded. The default is vm."`
	View   json.RawMessage `json:"view,omitempty" doc:"Any JSON, up to 32 KiB. It is returned with the share."`
}

type shareCreated struct {
	ID          string `json:"id"`
	URL         string `json:"url"`
	DeleteToken string `json:"deleteToken" doc:"Shown only once. The server keeps its hash."`
}

type share struct {
	repro.Document
	ID        string    `json:"id"`
	CreatedAt time.Time `json:"createdAt"`
}

func (s *Server) createShare(r *http.Request, request shareRequest) (shareCreated, error) {
	document, err := s.newDocument(request)
	if err != nil {
		return shareCreated{}, err
	}
	if p := s.newShares.take(s.client(r), "links"); p != nil {
		return shareCreated{}, p
	}
	document.Result = s.record(r.Context(), document)
	encoded, err := json.Marshal(document)
	if err != nil {
		return shareCreated{}, err
	}
	id, token, err := s.config.Shares.Create(r.Context(), encoded)
	return shareCreated{ID: id, URL: s.origin(r) + "/s/" + id, DeleteToken: token}, s.storeProblem(r, err)
}

// newDocument writes out the defaults, so that a link keeps its meaning if they change.
func (s *Server) newDocument(request shareRequest) (repro.Document, error) {
	document := repro.Document{
		Format: repro.Format, Program: request.Program, Target: request.Target, View: request.View, Version: s.config.Version,
	}
	if err := cmp.Or(request.Validate(), sandbox.CheckTarget(request.Target)); err != nil {
		return document, sandbox.BadRequest("%v", err)
	}
	// Side B of a comparison may have a source of its own, which is held to the limit of a source.
	var other struct {
		Compare struct {
			Own struct{ Source json.RawMessage }
		}
	}
	_ = json.Unmarshal(request.View, &other) // A view of any other shape has none.
	if limits := s.pool.Limits(); !limits.Source.Allows(max(len(request.Source), len(other.Compare.Own.Source))) {
		return document, limits.Exceeded(sandbox.LimitSource)
	}
	if !maxView.Allows(len(request.View) - len(other.Compare.Own.Source)) {
		return document, &sandbox.LimitError{Limit: "view", Message: "view size limit: the view is larger than " + maxView.String()}
	}
	document.Filename = cmp.Or(document.Filename, sandbox.DefaultFilename)
	for _, installed := range s.pool.LLVM() {
		if document.LLVM == "" && cmp.Or(document.Options.LLVM, installed.Major) == installed.Major {
			document.LLVM = installed.Release
		}
	}
	if document.IsIR() { // What is not given is in its header, which a default would override.
		document.OptionsGiven = true
		return document, nil
	}
	var err error
	document.Options, err = document.Options.Normalize()
	return document, err
}

// record runs the program, because a client's word for its result could be forged.
// A link matters more than its record, so a busy server shares without one.
func (s *Server) record(ctx context.Context, document repro.Document) *repro.Result {
	ctx, cancel := context.WithTimeout(ctx, recordingTime)
	defer cancel()
	run, err := sandbox.RunCaptured(ctx, s.pool, sandbox.RunRequest{
		Program: document.Program, Target: cmp.Or(document.Target, llvmsource.DefaultTarget(document.Program), sandbox.TargetVM),
	})
	if err != nil {
		return nil
	}
	return repro.Record(run)
}

func (s *Server) getShare(r *http.Request, _ none) (share, error) {
	id := chi.URLParam(r, "id")
	stored, err := s.config.Shares.Get(r.Context(), id)
	if err != nil {
		return share{}, s.storeProblem(r, err)
	}
	document, err := repro.Parse(stored.Document)
	return share{Document: document, ID: id, CreatedAt: stored.CreatedAt}, err
}

func (s *Server) deleteShare(r *http.Request, _ none) (none, error) {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") || token == "" {
		return none{}, newProblem(http.StatusUnauthorized, "Send the share's deleteToken as a bearer token.")
	}
	return none{}, s.storeProblem(r, s.config.Shares.Delete(r.Context(), chi.URLParam(r, "id"), token))
}

// sharePage serves the page for a short link. The page fetches the share and explains a failure;
// the status is for link checkers.
func (s *Server) sharePage(files assets) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		status := http.StatusOK
		if _, err := s.config.Shares.Get(r.Context(), chi.URLParam(r, "id")); err != nil {
			status = s.problemFor(r, s.storeProblem(r, err)).Status
		}
		w.Header().Set("X-Robots-Tag", "noindex")
		files.writePage(w, status)
	}
}

// storeProblem keeps a database's own words, which can name hosts and paths, for the log.
func (s *Server) storeProblem(r *http.Request, err error) error {
	const meanwhile = " Compiling still works, and so does a link that carries its program."
	switch {
	case err == nil || r.Context().Err() != nil:
		return err
	case errors.Is(err, store.ErrNotFound):
		return newProblem(http.StatusNotFound, "There is no such share. Its creator may have deleted it.")
	case errors.Is(err, store.ErrWrongToken):
		return newProblem(http.StatusForbidden, "That is not this share's delete token.")
	}
	s.config.Log.Error("the share database failed", "error", err)
	if errors.Is(err, store.ErrFull) {
		return newProblem(http.StatusServiceUnavailable, "The share database's disk is full."+meanwhile).retryIn(300)
	}
	return newProblem(http.StatusServiceUnavailable, "The share database is not available."+meanwhile).retryIn(10)
}
