package web

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"unwind/sandbox"
)

func TestViewGivesTheNearestStage(t *testing.T) {
	s := newSite(t)
	view := func(fields object) reply {
		request := object{"source": returnThroughFinally}
		maps.Copy(request, fields)
		return s.do(t, "POST /api/v1/view", request)
	}
	late := as[sandbox.EmitResponse](t, s.do(t, "POST /api/v1/emit", object{"source": returnThroughFinally, "after": "ssa"})).Text
	for _, c := range []struct {
		request         object
		stage, language string
	}{
		{object{"stage": "finally"}, "finally", "ir"},
		{object{"stage": "llvm"}, "llvm", "llvm"},
		{object{"stage": "opt/3"}, "opt", "llvm"}, // at -O0 LLVM runs no passes
		{object{"stage": "opt/0", "options": object{"opt": 2}}, "opt/0", "llvm"},
		{object{"stage": "asm/wasm"}, "asm/wasm", "asm"},
		{object{"stage": "build", "source": late, "filename": "late.uir"}, "ssa", "ir"},
		{object{"stage": "llvm", "options": object{"inject": "stale-side-table"}}, "finally", "ir"},
	} {
		got := as[sandbox.ViewResponse](t, view(c.request))
		if got.Stage != c.stage || got.Listing == nil || got.Listing.Language != c.language || len(got.Listing.Functions) == 0 {
			t.Errorf("%.80v gives stage %q: %s", c.request, got.Stage, got.Message)
		}
	}
	view(object{"source": "let ="}).expect(t, 200, `"refused"`)
	view(object{"graph": "dominators", "function": "f"}).expect(t, 200, "digraph")
	view(object{"graph": "cfg", "function": "g"}).expect(t, 400, "no function")
	view(object{"stage": "asm/vax"}).expect(t, 400, "vax")
}

func TestWhatElseThePageAsksFor(t *testing.T) {
	s := newSite(t)
	s.do(t, "GET /api/v1/passes/ssa", nil).expect(t, 200, "func SSA(")
	s.do(t, "GET /api/v1/passes/..%2Fcompile", nil).expect(t, 404, "no such pass")
	s.do(t, "GET /api/v1/opcodes", nil).expect(t, 200, `"landingpad"`)
	s.do(t, "POST /api/v1/view/backend", object{"source": returnThroughFinally}).expect(t, 200, `"asm/aarch64"`)
	s.do(t, "POST /api/v1/download", object{"source": returnThroughFinally, "target": "wasm"}).expect(t, 200, "wasm-ld")
	s.do(t, "POST /api/v1/type", object{"source": returnThroughFinally, "line": 4, "column": 13}).expect(t, 200, "number")
	for _, point := range [][2]int{{0, 0}, {-1, 5}, {99, 1}, {1, -9}, {1, 9999}} {
		s.do(t, "POST /api/v1/type", object{"source": returnThroughFinally, "line": point[0], "column": point[1]}).expect(t, 200, `"ok"`)
	}
}

func TestATraceShowsAnAsyncCallOnce(t *testing.T) {
	const source = "async function f(n) { if (n) f(0); await 0; }\nf(1);"
	s := newSite(t)
	trace := as[sandbox.TraceResponse](t, s.do(t, "POST /api/v1/trace", object{"source": source, "after": "build"}))
	var stacks []string
	for _, step := range trace.Steps {
		if step.Event == "suspend" || step.Event == "resume" {
			words := []string{step.Event}
			for _, frame := range trace.Frames[step.Stack] {
				words = append(words, frame.Function)
			}
			stacks = append(stacks, strings.Join(words, " "))
		}
	}
	if want := []string{"suspend module f f", "suspend module f", "resume f", "resume f"}; !slices.Equal(stacks, want) {
		t.Errorf("the events are %q, not %q", stacks, want)
	}
}

// Whatever line is cut from IR text, the page gets a diagnostic or a listing, and no worker crashes.
func TestInvalidIRIsViewed(t *testing.T) {
	s, drawn := newSite(t), 0
	for _, pass := range []string{"build", "finally", "ssa", "roots"} {
		text := as[sandbox.EmitResponse](t, s.do(t, "POST /api/v1/emit", object{"source": returnThroughFinally, "after": pass})).Text
		lines := strings.SplitAfter(text, "\n")
		for n := range lines {
			source := strings.Join(slices.Delete(slices.Clone(lines), n, n+1), "")
			got := as[sandbox.ViewResponse](t, s.do(t, "POST /api/v1/view", object{"source": source, "filename": "cut.uir"}))
			if got.Status != sandbox.StatusRefused && got.Listing == nil {
				t.Errorf("after %s, without %q: %s", pass, lines[n], got.Message)
			}
			if got.Status == sandbox.StatusRefused && got.Listing != nil && len(got.Listing.Findings) > 0 {
				drawn++
			}
		}
	}
	if drawn < 10 {
		t.Errorf("only %d texts were drawn with their findings", drawn)
	}
}
