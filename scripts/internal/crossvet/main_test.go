package main

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

func TestAFaultOfOnePlatformIsFound(t *testing.T) {
	dir := t.TempDir()
	err := os.CopyFS(dir, fstest.MapFS{
		"go.mod":     {Data: []byte("module sample\ngo 1.26\n")},
		"a.go":       {Data: []byte("package a\nimport \"syscall\"\nfunc f() { _ = syscall.SysProcAttr{Pdeathsig: 9} }\n")},
		"a_arm64.go": {Data: []byte("package a\nimport \"fmt\"\nfunc g() { fmt.Printf(\"%d\", \"text\") }\n")},
	})
	if err != nil {
		t.Fatal(err)
	}
	if err := check(dir, "linux/amd64"); err != nil {
		t.Error(err)
	}
	for platform, want := range map[string]string{"darwin/amd64": "Pdeathsig", "linux/arm64": "wrong type"} {
		if err := check(dir, platform); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", platform, err, want)
		}
	}
}
