package web

import (
	"bufio"
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"

	"unwind/sandbox"
	"unwind/sandbox/diagnose"
)

func TestACheckReportsItsProgressOnlyIfAsked(t *testing.T) {
	s := newSite(t)
	const body = `{"source": "console.log(1);", "vmOnly": true}`
	plain := as[diagnose.CheckResponse](t, s.do(t, "POST /api/v1/check", body).expect(t, 200, ""))
	s.do(t, "POST /api/v1/check", `{}`, "Accept: "+progressType).expect(t, 400, "source is required")

	request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, s.url+"/api/v1/check", strings.NewReader(body))
	request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {progressType}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	var progress []string
	var line struct {
		Progress string
		Result   diagnose.CheckResponse
	}
	for lines := bufio.NewScanner(response.Body); lines.Scan(); {
		line.Progress = ""
		if err := json.Unmarshal(lines.Bytes(), &line); err != nil {
			t.Fatal(err)
		}
		progress = append(progress, line.Progress)
	}
	if len(progress) != len(plain.Steps)+1 || !strings.HasPrefix(progress[0], "ok verify") || line.Result.Status != sandbox.StatusOK {
		t.Errorf("got %q, and then %+v", progress, line.Result)
	}
}

func TestAFullQueueSaysThatTheServerIsBusy(t *testing.T) {
	s := newSite(t, func(config *Config) { config.Workers.Workers, config.Workers.Queue = 1, 0 })
	const quick = `{"source": "", "target": "vm"}`
	if r := s.do(t, "POST /api/v1/run", quick).expect(t, 200, ""); r.header.Get(busyHeader) != "" {
		t.Error("an idle server is busy")
	}
	go func() {
		_, _ = sandbox.RunCaptured(t.Context(), s.pool, sandbox.RunRequest{Program: sandbox.Program{Source: "for (;;);"}, Target: "vm"})
	}()
	for s.pool.Stats().Busy == 0 {
		time.Sleep(time.Millisecond)
	}
	if r := s.do(t, "POST /api/v1/run", quick).expect(t, 503, "busy"); r.header.Get(busyHeader) == "" {
		t.Errorf("the headers are %v", r.header)
	}
}
