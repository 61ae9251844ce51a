package web

import (
	"bytes"
	"compress/gzip"
	"io"
	"strings"
	"testing"
	"testing/fstest"
)

func TestRepliesAreEncodedOnlyAsTheClientAllows(t *testing.T) {
	script := strings.Repeat("let a;\n", 1000)
	s := newSite(t, func(config *Config) { config.Files = fstest.MapFS{"app.js": {Data: []byte(script)}} })
	for accepted, want := range map[string]string{
		"gzip": "gzip", "GZIP": "gzip", "deflate, gzip;q=0.5": "gzip", "gzip, deflate, br, zstd": "gzip",
		"deflate": "", "gzip;q=0": "", "gzip; q=0.0, identity": "", "notgzip": "", "identity": "",
	} {
		r := s.do(t, "GET /app.js", nil, "Accept-Encoding: "+accepted)
		if got := r.header.Get("Content-Encoding"); got != want || r.header.Get("Vary") != "Accept-Encoding" {
			t.Errorf("for %q the headers are %v, want the encoding %q", accepted, r.header, want)
			continue
		}
		if want == "gzip" {
			reader, err := gzip.NewReader(bytes.NewReader(r.body))
			if err != nil {
				t.Fatal(err)
			}
			r.body, _ = io.ReadAll(reader)
		}
		if string(r.body) != script {
			t.Errorf("for %q the body is %.50q", accepted, r.body)
		}
	}
}
