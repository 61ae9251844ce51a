package main

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"unwind/internal/oracle"
)

// eachRelease runs a test with the folder of what each release made.
func eachRelease(t *testing.T, test func(t *testing.T, folder string)) {
	found, _ := filepath.Glob("../../testdata/release/*/flags.txt")
	if len(found) == 0 {
		t.Fatal("no release is recorded")
	}
	for _, path := range found {
		t.Run(filepath.Base(filepath.Dir(path)), func(t *testing.T) { test(t, filepath.Dir(path)) })
	}
}

func readText(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func readJSON[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func TestReleasedFlagsRemain(t *testing.T) {
	eachRelease(t, func(t *testing.T, folder string) {
		root := newRoot()
		root.InitDefaultHelpCmd()
		root.InitDefaultCompletionCmd()
		root.InitDefaultVersionFlag()
		for line := range strings.Lines(readText(t, folder, "flags.txt")) {
			name, flags, _ := strings.Cut(strings.TrimSpace(line), "--")
			long, short, _ := strings.Cut(flags, " -")
			cmd, unknown, err := root.Find(strings.Fields(name))
			if err != nil || len(unknown) > 0 {
				t.Errorf("the command %s is gone", name)
				continue
			}
			cmd.InitDefaultHelpFlag()
			if flag := cmd.Flags().Lookup(long); flag == nil || short != "" && flag.Shorthand != short {
				t.Errorf("this is gone: %s", line)
			}
		}
	})
}

// apiPromises lists what an OpenAPI document lets a client rely on, and what it demands of one.
func apiPromises(t *testing.T, text string) (offered, demanded map[string]bool) {
	document, err := openapi3.NewLoader().LoadFromData([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	offered, demanded = map[string]bool{}, map[string]bool{}
	var walk func(at string, schema *openapi3.Schema, required map[string]bool)
	walk = func(at string, schema *openapi3.Schema, required map[string]bool) {
		if len(schema.AllOf) == 1 {
			schema = schema.AllOf[0].Value
		}
		offered[fmt.Sprint(at, " is ", schema.Type.Slice())] = true
		for _, value := range schema.Enum {
			offered[fmt.Sprint(at, " may be ", value)] = true
		}
		for _, name := range schema.Required {
			required[at+"."+name+" is always there"] = true
		}
		for name, property := range schema.Properties {
			walk(at+"."+name, property.Value, required)
		}
		if schema.Items != nil {
			walk(at+"[]", schema.Items.Value, required)
		}
	}
	for path, item := range document.Paths.Map() {
		for method, operation := range item.Operations() {
			if body := operation.RequestBody; body != nil {
				walk(method+" "+path+" request", body.Value.Content.Get("application/json").Schema.Value, demanded)
			}
			for status, response := range operation.Responses.Map() {
				offered[method+" "+path+" "+status] = true
				for _, content := range response.Value.Content {
					walk(method+" "+path+" "+status, content.Schema.Value, offered)
				}
			}
		}
	}
	return offered, demanded
}

func TestReleasedRoutesAndFieldsRemain(t *testing.T) {
	offered, demanded := apiPromises(t, finish(t, unwind("openapi")).stdout)
	eachRelease(t, func(t *testing.T, folder string) {
		offeredThen, demandedThen := apiPromises(t, readText(t, folder, "openapi.json"))
		for promise := range offeredThen {
			if !offered[promise] {
				t.Errorf("no longer so: %s", promise)
			}
		}
		for demand := range demanded {
			// What a new route or a new object demands is nothing to a client that does not know of it.
			object := demand[:strings.LastIndex(demand, ".")]
			if offeredThen[object+" is [object]"] && !demandedThen[demand] {
				t.Errorf("a new demand: %s", demand)
			}
		}
	})
}

func releasedOutput(t *testing.T, folder string) oracle.Result {
	return oracle.Run(t.Context(), t, "program.ts", readText(t, folder, "../program.ts"))
}

func TestReleasedLinksAndReproFilesRun(t *testing.T) {
	eachRelease(t, func(t *testing.T, folder string) {
		want := releasedOutput(t, folder)
		for name, header := range map[string]string{"source": "eh=table finally=duplicate", "ir": "eh=sjlj finally=duplicate"} {
			for _, stored := range []string{filepath.Join(folder, name+".unwind.json"), strings.TrimSpace(readText(t, folder, name+".link"))} {
				finish(t, unwind("run", stored)).expect(t, want.Status, want.Stdout, "")
				if text := finish(t, unwind("ir", stored)).stdout; !strings.Contains(text, header) {
					t.Errorf("%.80s is compiled with other options than %s:\n%.200s", stored, header, text)
				}
			}
		}
	})
}

func TestAReleasedDatabaseIsServed(t *testing.T) {
	eachRelease(t, func(t *testing.T, folder string) {
		path := filepath.Join(t.TempDir(), "shares.db")
		db, err := sql.Open("sqlite", path)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := db.Exec(readText(t, folder, "database.sql")); err != nil {
			t.Fatal(err)
		}
		db.Close()
		s, want := startServer(t, "UNWIND_DATABASE="+path), releasedOutput(t, folder)
		expectStatus := func(method, path, token string, status int) {
			request, _ := http.NewRequestWithContext(t.Context(), method, s.url+path, nil)
			request.Header.Set("Authorization", "Bearer "+token)
			response, err := http.DefaultClient.Do(request)
			if err != nil {
				t.Fatal(err)
			}
			response.Body.Close()
			if response.StatusCode != status {
				t.Errorf("%s %s gives %d, not %d", method, path, response.StatusCode, status)
			}
		}

		storage := readJSON[map[string]string](t, readText(t, folder, "local-storage.json"))
		links := readJSON[[]struct{ ID, DeleteToken string }](t, storage["unwind.v1.links"])
		for n, name := range []string{"source", "ir"} {
			id, file := links[n].ID, readJSON[map[string]any](t, readText(t, folder, name+".unwind.json"))
			_, share, err := s.call("/shares/"+id, nil)
			for _, field := range []string{"source", "filename", "target", "view", "version", "result"} {
				if err != nil || !reflect.DeepEqual(share[field], file[field]) {
					t.Errorf("the %s of the %s share is %.200v (%v)", field, name, share[field], err)
				}
			}
			_, run, err := s.call("/run", map[string]any{"source": share["source"], "filename": share["filename"], "options": share["options"], "target": "vm"})
			if err != nil || run["stdout"] != want.Stdout {
				t.Errorf("the %s share runs to %.300v (%v)", name, run, err)
			}
			// These routes are not in the OpenAPI document.
			for _, path := range []string{"/", "/embed", "/s/" + id, "/embed/" + id, "/healthz", "/metrics", "/api/v1/openapi.json"} {
				expectStatus(http.MethodGet, path, "", http.StatusOK)
			}
			expectStatus(http.MethodDelete, "/api/v1/shares/"+id, links[n].DeleteToken, http.StatusNoContent)
		}
	})
}
