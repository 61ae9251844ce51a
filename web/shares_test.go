package web

import (
	"strings"
	"testing"

	"unwind/compiler"
	"unwind/web/repro"
	"unwind/web/store/storetest"
)

func TestAShareFromCreationToDeletion(t *testing.T) {
	s := newSite(t, withPublicHost)
	const source = "console.log('<script>é🙂');\r\n// \x00"
	created := as[shareCreated](t, s.do(t, "POST /api/v1/shares", object{
		"source": source, "options": object{"eh": "table"}, "view": object{"pass": "ssa"},
	}).expect(t, 201, ""))
	if created.URL != "https://unwind.example/s/"+created.ID {
		t.Errorf("the link is %s", created.URL)
	}
	path := "/api/v1/shares/" + created.ID

	r := s.do(t, "GET "+path, nil).expect(t, 200, "")
	got, err := repro.Parse(r.body)
	if err != nil || got.Source != source || got.Filename != "main.ts" || string(got.View) != `{"pass":"ssa"}` ||
		got.Options != (compiler.Options{EH: "table", Finally: "dispatch"}) || got.Version != "test" {
		t.Errorf("got %+v, %v", got, err)
	}
	if want := (repro.Result{Target: "vm", Status: "exited", Stdout: "<script>é🙂\n"}); got.Result == nil || *got.Result != want {
		t.Errorf("the recorded result is %+v", got.Result)
	}
	if strings.Contains(string(r.body), created.DeleteToken) {
		t.Error("a reader can see the delete token")
	}
	s.do(t, "GET /s/"+created.ID, nil).expect(t, 200, "<title>page")

	s.do(t, "PUT "+path, "{}").expect(t, 405, "")
	s.do(t, "DELETE "+path, nil).expect(t, 401, "bearer")
	s.do(t, "DELETE "+path, nil, "Authorization: Bearer wrong").expect(t, 403, "token")
	s.do(t, "DELETE "+path, nil, "Authorization: Bearer "+created.DeleteToken).expect(t, 204, "")
	s.do(t, "GET "+path, nil).expect(t, 404, "no such share")
	s.do(t, "GET /s/"+created.ID, nil).expect(t, 404, "<title>page")
}

func TestShareLimits(t *testing.T) {
	s := newSite(t, func(config *Config) { config.NewShares = Rate{PerSecond: 0.01, Burst: 1} })
	s.do(t, "POST /api/v1/shares", object{"source": strings.Repeat(" ", 256<<10+1)}).expect(t, 413, "256 KiB")
	s.do(t, "POST /api/v1/shares", object{"source": "", "view": strings.Repeat(" ", 32<<10)}).expect(t, 413, "view")
	s.do(t, "POST /api/v1/shares", object{"source": "", "options": object{"opt": 4}}).expect(t, 400, "opt")
	s.do(t, "POST /api/v1/shares", object{"source": "a syntax error"}).expect(t, 201, "")
	s.do(t, "POST /api/v1/shares", object{"source": ""}).expect(t, 429, "links")
}

func TestTwoReplicasOnOnePostgres(t *testing.T) {
	database := storetest.StartPostgres(t)
	replica := func(config *Config) { config.Shares = openStore(t, database.URL) }
	a, b := newSite(t, replica), newSite(t, replica)
	var path string
	for _, pair := range [][2]*site{{a, b}, {b, a}} {
		created := as[shareCreated](t, pair[0].do(t, "POST /api/v1/shares", object{"source": "// " + pair[0].url}).expect(t, 201, ""))
		path = "/api/v1/shares/" + created.ID
		pair[1].do(t, "GET "+path, nil).expect(t, 200, pair[0].url)
	}

	database.Stop()
	a.do(t, "GET "+path, nil).expect(t, 503, "database is not available")
	a.do(t, "POST /api/v1/shares", object{"source": ""}).expect(t, 503, "database is not available")
	a.do(t, "POST /api/v1/compile", object{"source": ""}).expect(t, 200, `"status":"ok"`)
	a.do(t, "GET /healthz", nil).expect(t, 200, "degraded")
	a.do(t, "GET /readyz", nil).expect(t, 503, "degraded")

	database.Start()
	a.do(t, "GET "+path, nil).expect(t, 200, b.url)
}
