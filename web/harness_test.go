package web

import (
	"bytes"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/legacy"

	"unwind/sandbox"
	"unwind/web/store"
)

func TestMain(m *testing.M) {
	sandbox.Main()
	os.Exit(m.Run())
}

// site is a server on loopback. Every API exchange with it is checked against its OpenAPI document.
type site struct {
	*Server
	url  string
	spec routers.Router
	log  lockedBuffer
}

type lockedBuffer struct {
	sync.Mutex
	text bytes.Buffer
}

func (b *lockedBuffer) Write(text []byte) (int, error) {
	b.Lock()
	defer b.Unlock()
	return b.text.Write(text)
}

func openStore(t *testing.T, location string) *store.Store {
	shares, err := store.Open(location)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { shares.Close() })
	return shares
}

func newSite(t *testing.T, adjust ...func(*Config)) *site {
	t.Helper()
	s := new(site)
	config := Config{
		Version: "test",
		Files:   fstest.MapFS{"index.html": {Data: []byte("<title>page</title>")}, "app.js": {Data: []byte("let a;")}},
		Shares:  openStore(t, filepath.Join(t.TempDir(), "shares.db")),
		Workers: sandbox.Config{Limits: sandbox.DefaultLimits(), Queue: 64},
		Log:     slog.New(slog.NewTextHandler(&s.log, &slog.HandlerOptions{Level: slog.LevelDebug})),
	}
	for _, f := range adjust {
		f(&config)
	}
	var err error
	if s.Server, err = New(config); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	listener := httptest.NewServer(s)
	t.Cleanup(listener.Close)
	s.url = listener.URL

	encoded, _ := json.Marshal(describeAPI("test", s.endpoints()))
	document, err := openapi3.NewLoader().LoadFromData(encoded)
	if err == nil {
		s.spec, err = legacy.NewRouter(document) // It validates the document.
	}
	if err != nil {
		t.Fatal(err)
	}
	return s
}

type reply struct {
	status int
	header http.Header
	body   []byte
}

func as[T any](t *testing.T, r reply) (value T) {
	t.Helper()
	if err := json.Unmarshal(r.body, &value); err != nil {
		t.Errorf("%v in %.200s", err, r.body)
	}
	return value
}

func (r reply) expect(t *testing.T, status int, text string) reply {
	t.Helper()
	if r.status != status || !bytes.Contains(r.body, []byte(text)) {
		t.Errorf("got %d %.300s; want %d with %q", r.status, r.body, status, text)
	}
	return r
}

// do sends a request such as "POST /api/v1/run". A body that is no string is sent as JSON.
// Headers are "Name: value".
func (s *site) do(t *testing.T, line string, body any, headers ...string) reply {
	t.Helper()
	text, isText := body.(string)
	if !isText && body != nil {
		encoded, _ := json.Marshal(body)
		text = string(encoded)
	}
	method, path, _ := strings.Cut(line, " ")
	request, _ := http.NewRequestWithContext(t.Context(), method, s.url+path, strings.NewReader(text))
	request.Header.Set("Content-Type", "application/json")
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Set(name, value)
		if name == "Host" {
			request.Host = value
		}
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Errorf("%s: %v", line, err)
		return reply{}
	}
	defer response.Body.Close()
	r := reply{status: response.StatusCode, header: response.Header}
	if r.body, err = io.ReadAll(response.Body); err != nil {
		t.Error(err)
	}
	request.Body = io.NopCloser(strings.NewReader(text))
	s.holdToSpec(t, request, r)
	return r
}

func (s *site) holdToSpec(t *testing.T, request *http.Request, r reply) {
	t.Helper()
	route, params, err := s.spec.FindRoute(request)
	if err != nil {
		if path := request.URL.Path; r.status < 400 && strings.HasPrefix(path, apiRoot) && !strings.HasSuffix(path, "openapi.json") {
			t.Errorf("%s is served and not documented", path)
		}
		return
	}
	options := &openapi3filter.Options{AuthenticationFunc: openapi3filter.NoopAuthenticationFunc, IncludeResponseStatus: true}
	input := &openapi3filter.RequestValidationInput{Request: request, PathParams: params, Route: route, Options: options}
	if r.status < 400 {
		if err := openapi3filter.ValidateRequest(t.Context(), input); err != nil {
			t.Errorf("the server took a request that the document forbids: %v", err)
		}
	}
	if err := openapi3filter.ValidateResponse(t.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: input, Status: r.status, Header: r.header, Options: options,
		Body: io.NopCloser(bytes.NewReader(r.body)),
	}); err != nil {
		t.Errorf("the response breaks the document: %.500v", err)
	}
}
