package web

import (
	"bytes"
	"cmp"
	"context"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-chi/chi/v5"

	"unwind/sandbox"
)

const returnThroughFinally = `function f(): number {
  try { console.log("try"); return 1; } finally { console.log("finally"); }
}
console.log(f());
`

// The manual is written by hand, so this compares two things that can disagree.
func TestTheManualAndTheServerHaveTheSameRoutes(t *testing.T) {
	manual, err := os.ReadFile("../docs/api.md")
	if err != nil {
		t.Fatal(err)
	}
	described := map[string]bool{}
	for _, match := range regexp.MustCompile("(?m)(?:^\\| |, )`(/[a-z/]+)`|`([A-Z]+) /api/v1(/[^`]+)`").FindAllStringSubmatch(string(manual), -1) {
		described[cmp.Or(match[2], http.MethodPost)+" "+match[1]+match[3]] = true
	}
	_ = chi.Walk(newSite(t).Handler.(chi.Routes), func(method, path string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
		if path, inAPI := strings.CutPrefix(path, apiRoot); inAPI {
			if !described[method+" "+path] {
				t.Errorf("docs/api.md does not describe %s %s", method, path)
			}
			delete(described, method+" "+path)
		}
		return nil
	})
	for route := range described {
		t.Errorf("docs/api.md describes %s, which is not served", route)
	}
}

func TestCompileEmitAndBuild(t *testing.T) {
	s := newSite(t)
	compiled := as[sandbox.CompileResponse](t, s.do(t, "POST /api/v1/compile", object{"source": returnThroughFinally, "options": object{"opt": 2}}))
	var names []string
	for _, stage := range compiled.Stages {
		names = append(names, stage.Name)
		emitted := as[sandbox.EmitResponse](t, s.do(t, "POST /api/v1/emit", object{"source": returnThroughFinally, "options": object{"opt": 2}, "after": stage.Name}))
		if stage.IR == "" || stage.IR != emitted.Text {
			t.Errorf("after %s, /compile and /emit disagree", stage.Name)
		}
	}
	if compiled.Status != "ok" || !slices.Equal(names, sandbox.PassNames()) {
		t.Errorf("status %s (%s), stages %v", compiled.Status, compiled.Message, names)
	}
	built := as[sandbox.BuildResponse](t, s.do(t, "POST /api/v1/build", object{"source": returnThroughFinally, "target": "wasm"}))
	if !bytes.HasPrefix(built.Executable, []byte("\x00asm")) {
		t.Errorf("no Wasm module: %+v", built.Outcome)
	}
}

func TestAProgramsFate(t *testing.T) {
	s := newSite(t)
	for name, c := range map[string]struct {
		source, status, stdout, stderr string
		exitCode                       int
	}{
		"returns":       {returnThroughFinally, "exited", "try\nfinally\n1\n", "", 0},
		"throws":        {`console.log(1); throw new TypeError("boom");`, "exited", "1\n", "TypeError: boom", 1},
		"exits with 65": {`process.exit(65);`, "exited", "", "", 65},
		"type error":    {`const n: number = "a"; console.log(n);`, "exited", "a\n", "", 0},
		"syntax error":  {"let a = 1;\nlet b = ;", "refused", "", "main.ts:2:9: error", 65},
	} {
		t.Run(name, func(t *testing.T) {
			got := as[sandbox.RunResponse](t, s.do(t, "POST /api/v1/run", object{"source": c.source}).expect(t, 200, `"target":"wasm"`))
			if got.Status != c.status || got.Stdout != c.stdout || got.ExitCode != c.exitCode ||
				!strings.Contains(got.Stderr, c.stderr) || c.stderr == "" && got.Stderr != "" {
				t.Errorf("got %+v", got)
			}
		})
	}
}

func TestBadRequests(t *testing.T) {
	s := newSite(t)
	for body, want := range map[string]string{
		``:                                       "not valid",
		`[]`:                                     "must be a JSON object",
		`{}`:                                     "source is required",
		`{"source": 1}`:                          "source cannot be the JSON number",
		`{"source": ""} {}`:                      "not valid",
		"{\"source\": \"\xff\"}":                 "not UTF-8",
		`{"source": "", "option": {}}`:           "unknown field",
		`{"source": "", "options": {"eh": "x"}}`: "check, sjlj, table",
		`{"source": "", "target": "mips"}`:       "vm, wasm, x86-64, aarch64",
		`{"source": "", "after": "lunch"}`:       "build, closures",
		`{"source": "", "filename": "a\nb.ts"}`:  "control characters",
	} {
		s.do(t, "POST /api/v1/run", body).expect(t, 400, want)
	}
	for _, size := range []int{256<<10 + 1, 2 << 20} {
		s.do(t, "POST /api/v1/compile", object{"source": strings.Repeat(" ", size)}).expect(t, 413, "source size limit")
	}
	s.do(t, "GET /api/v1/nothing", nil).expect(t, 404, "about:blank")
	if allowed := s.do(t, "GET /api/v1/run", nil).expect(t, 405, "").header.Get("Allow"); allowed != "POST" {
		t.Errorf("Allow: %s", allowed)
	}
}

func TestOverloadAndAClientThatLeaves(t *testing.T) {
	s := newSite(t, func(config *Config) { config.Workers = sandbox.Config{Workers: 1} })
	awaitBusy := func(want int) {
		for deadline := time.Now().Add(time.Minute); s.pool.Stats().Busy != want; time.Sleep(5 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("the number of busy workers never became %d", want)
			}
		}
	}
	ctx, leave := context.WithCancel(t.Context())
	defer leave()
	endless, _ := http.NewRequestWithContext(ctx, http.MethodPost, s.url+"/api/v1/run", strings.NewReader(`{"source": "for (;;);"}`))
	endless.Header.Set("Content-Type", "application/json")
	go func() { _, _ = http.DefaultClient.Do(endless) }()
	awaitBusy(1)
	if r := s.do(t, "POST /api/v1/compile", `{"source": ""}`).expect(t, 503, "queue"); r.header.Get("Retry-After") == "" {
		t.Error("there is no Retry-After")
	}
	leave()
	awaitBusy(0)
}

func TestLogsAndMetricsHoldNothingOfTheUsers(t *testing.T) {
	s := newSite(t)
	program := object{"source": "confidential(;", "filename": "confidential.ts"}
	s.do(t, "POST /api/v1/run", program)
	id := as[shareCreated](t, s.do(t, "POST /api/v1/shares", program)).ID
	s.do(t, "GET /s/"+id, nil)
	s.do(t, "GET /confidential", nil)
	metrics := s.do(t, "GET /metrics", nil).expect(t, 200, `unwind_jobs_total{limit="",operation="run",status="refused"} 2`)
	s.log.Lock()
	defer s.log.Unlock()
	for _, text := range []string{s.log.text.String(), string(metrics.body)} {
		if !strings.Contains(text, "/api/v1/run") || strings.Contains(text, "confidential") || strings.Contains(text, id) {
			t.Errorf("got:\n%s", text)
		}
	}
}

func TestAssetsAreRevalidated(t *testing.T) {
	s := newSite(t)
	first := s.do(t, "GET /app.js", nil).expect(t, 200, "let a;")
	if kind := first.header.Get("Content-Type"); !strings.HasPrefix(kind, "text/javascript") {
		t.Errorf("Content-Type: %s", kind)
	}
	s.do(t, "GET /app.js", nil, "If-None-Match: "+first.header.Get("ETag")).expect(t, 304, "")
}
