package compiler

import (
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Whatever builds the runtime is imported by package backend. go list says which files that is.
func TestTheFingerprintCoversEveryFileThatBuildsTheRuntime(t *testing.T) {
	covered := map[string]bool{}
	for _, tree := range fingerprinted() {
		_ = fs.WalkDir(tree, ".", func(path string, _ fs.DirEntry, _ error) error {
			text, _ := fs.ReadFile(tree, path)
			covered[string(text)] = true
			return nil
		})
	}
	const ownFiles = `{{if and .Module (or .Module.Main .Module.Replace)}}` +
		`{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}{{range .EmbedFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}{{.Module.GoMod}}{{end}}`
	listing, err := exec.Command("go", "list", "-deps", "-f", ownFiles, "./backend").Output()
	if err != nil || !strings.Contains(string(listing), "tsgo/check.go") {
		t.Fatalf("go list gave %q, %v", listing, err)
	}
	for line := range strings.Lines(string(listing)) {
		path := strings.TrimSpace(line)
		if text, err := os.ReadFile(path); path != "" && (err != nil || !covered[string(text)]) {
			t.Errorf("a change to %s would reuse a stale runtime", path)
		}
	}
}
