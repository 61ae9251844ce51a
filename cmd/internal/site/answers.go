package site

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"

	"unwind/internal/target"
	"unwind/playground"
	"unwind/playground/course"
)

type fields = map[string]any

// request is what the page would send. Its source is a number in the index's list.
type request struct {
	Path   string `json:"path"`
	Source *int   `json:"source,omitempty"`
	Body   fields `json:"body,omitempty"`
}

// Recorder asks a server what the page would, and keeps the answers in a site.
type Recorder struct {
	Site   *Site
	Server http.Handler
	// Missing is told what this machine could not compute, such as assembly without LLVM.
	Missing func(why string)

	asked    map[string]json.RawMessage
	requests []request
	replies  []json.RawMessage
}

// ask records one exchange, unless it has been already. A source of nil makes it a GET.
func (r *Recorder) ask(ctx context.Context, path string, source *string, body fields) (json.RawMessage, error) {
	method, sent := http.MethodGet, fields{}
	if source != nil {
		method, sent["source"] = http.MethodPost, *source
	}
	maps.Copy(sent, body)
	encoded, err := json.Marshal(sent)
	key := path + string(encoded)
	if reply, done := r.asked[key]; done || err != nil {
		return reply, err
	}
	call := httptest.NewRequestWithContext(ctx, method, "http://localhost/api/v1"+path, bytes.NewReader(encoded))
	call.Header.Set("Content-Type", "application/json")
	response := httptest.NewRecorder()
	r.Server.ServeHTTP(response, call)
	var problem struct{ Detail string }
	switch _ = json.Unmarshal(response.Body.Bytes(), &problem); {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case response.Code == http.StatusUnprocessableEntity:
		r.Missing(problem.Detail)
		return nil, nil
	case response.Code == http.StatusBadRequest || response.Code == http.StatusNotFound:
		return nil, nil // There is no such thing to show, with a server or without.
	case response.Code != http.StatusOK:
		return nil, fmt.Errorf("%s: %s", path, problem.Detail)
	}
	if r.asked == nil {
		r.asked = map[string]json.RawMessage{}
	}
	r.asked[key] = response.Body.Bytes()
	r.keep(path, source, body, response.Body.Bytes())
	return response.Body.Bytes(), nil
}

func (r *Recorder) keep(path string, source *string, body fields, reply json.RawMessage) {
	kept := request{Path: path, Body: body}
	if source != nil {
		sources := &r.Site.index.Sources
		if !slices.Contains(*sources, *source) {
			*sources = append(*sources, *source)
		}
		kept.Source = new(slices.Index(*sources, *source))
	}
	r.requests = append(r.requests, kept)
	r.replies = append(r.replies, reply)
}

// flush makes a bundle of what has been kept since the last.
func (r *Recorder) flush() error {
	requests, replies := r.requests, r.replies
	r.requests, r.replies = nil, nil
	if len(requests) == 0 {
		return nil
	}
	return r.Site.addBundle(requests, replies)
}

// Course records what is not about one program: the lessons themselves, and the compiler's own descriptions.
func (r *Recorder) Course(ctx context.Context, lessons []course.Entry) error {
	list, err := json.Marshal(fields{"shelves": []course.Shelf{{Title: "This course", Lessons: lessons}}})
	if err != nil {
		return err
	}
	r.keep("/lessons", nil, nil, list)
	for _, lesson := range lessons {
		if _, err := r.ask(ctx, "/lesson", &lesson.Source, nil); err != nil {
			return err
		}
	}
	for _, path := range []string{"/info", "/opcodes", "/symbols"} {
		if _, err := r.ask(ctx, path, nil, nil); err != nil {
			return err
		}
	}
	if err := r.flush(); err != nil {
		return err
	}
	var sources []string
	for _, pass := range playground.PassNames() {
		sources = append(sources, "/passes/"+pass)
	}
	for _, symbol := range playground.Symbols() {
		if symbol.HasSource {
			sources = append(sources, "/symbols/"+symbol.Name)
		}
	}
	for _, path := range sources {
		if _, err := r.ask(ctx, path, nil, nil); err != nil {
			return err
		}
	}
	return r.flush()
}

// Step records what a step shows, and what its reader can reach without changing the program or the options.
func (r *Recorder) Step(ctx context.Context, step course.Step) error {
	if q := step.Question; q != nil && q.Kind == course.KindLowering {
		step.Source, step.Filename = q.Starter, "main.uir"
	}
	if err := r.side(ctx, step, true); err != nil {
		return err
	}
	if other := step.Compared(); other != nil {
		step.Settings = other
		if step.Other != nil {
			step.Source, step.Filename = step.Other.Source, step.Other.Filename
		}
		return r.side(ctx, step, false)
	}
	return nil
}

// defaultTarget is the page's, for LLVM IR and for the unwinder.
const defaultTarget = target.X86

// side records one side of a step. Only the first is run.
func (r *Recorder) side(ctx context.Context, step course.Step, first bool) (err error) {
	program, set := step.Program(), step.Settings
	ask := func(path string, more fields) (rows struct{ Stages []playground.StageSummary }) {
		body := fields{"filename": program.Filename, "options": program.Options}
		maps.Copy(body, more)
		if err == nil {
			var reply json.RawMessage
			reply, err = r.ask(ctx, path, &program.Source, body)
			_ = json.Unmarshal(reply, &rows) // Only a view has rows.
		}
		return rows
	}
	machine, pass := cmp.Or(set["target"], defaultTarget), cmp.Or(set["pass"], course.DefaultPass)
	open, _, isStep := strings.Cut(pass, "/")
	view := func(stage string, details bool) []playground.StageSummary {
		more := fields{"stage": stage, "details": details}
		if kind, _, _ := strings.Cut(stage, "/"); kind == "llvm" || kind == "opt" || kind == "mir" || kind == "tables" {
			more["target"] = machine
		}
		if isStep && slices.Contains(playground.PassNames(), open) {
			more["open"] = open
		}
		return ask("/view", more).Stages
	}

	own := view(pass, false)
	for _, row := range own {
		view(row.Name, false)
		if !first || row.Rejected || program.Language() != "" {
			continue
		}
		ask("/trace", fields{"after": row.Name})
		ask("/run", fields{"target": target.VM, "after": row.Name})
	}
	lowered := course.LoweredStages()
	for _, row := range ask("/view/backend", fields{"target": machine, "sizes": true, "machinePasses": open == "mir"}).Stages {
		if row.Function != "" && row.Function == set["function"] { // One of LLVM's passes.
			lowered = append(lowered, row.Name, "opt/input")
		}
	}
	for _, stage := range lowered {
		view(stage, false)
		if slices.Contains(strings.Fields(set["show"]), "details") {
			view(stage, true)
		}
	}
	if first {
		for _, engine := range target.All() {
			ask("/run", fields{"target": engine})
		}
		for _, engine := range target.Native() {
			ask("/unwinding", fields{"target": engine, "runtime": true})
		}
		if set["engine"] == "browser" {
			ask("/build", fields{"target": target.Wasm})
		}
	}
	return cmp.Or(err, r.flush())
}
