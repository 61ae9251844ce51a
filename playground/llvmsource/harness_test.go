// These tests run LLVM's tools, which a browser does not have.
//go:build !js

package llvmsource_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"unwind/compiler"
	"unwind/compiler/toolchain"
	"unwind/internal/llvmopts"
	"unwind/playground"
	"unwind/sandbox"
)

var pool *sandbox.Pool

func TestMain(m *testing.M) {
	sandbox.Main()
	limits := sandbox.DefaultLimits()
	limits.CompileTime, limits.Source = 2*time.Minute, 0
	pool = sandbox.NewPool(sandbox.Config{Limits: limits, Workers: 2, Queue: 100, Debug: os.Stderr})
	defer pool.Close()
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func pathOf(name string) string {
	return must(filepath.Abs(filepath.Join("../../testdata/llvm", name)))
}

func file(name string, options compiler.Options) playground.Program {
	return playground.Program{Source: string(must(os.ReadFile(pathOf(name)))), Filename: name, Options: options}
}

func choosing(level int, choices llvmopts.Choices) compiler.Options {
	return compiler.Options{Opt: level, Choices: choices}
}

// toolsFolder returns the folder of the default LLVM's own tools.
func toolsFolder() string {
	return filepath.Dir(must(filepath.EvalSymlinks(toolchain.Find().Report()[0].Path)))
}

// tool runs one of those, and returns its standard output.
func tool(t *testing.T, name string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.Command(filepath.Join(toolsFolder(), name), args...)
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s %v: %v\n%s", name, args, err, &stderr)
	}
	return string(output)
}

func run(t *testing.T, program playground.Program, target string) playground.RunResponse {
	t.Helper()
	return must(sandbox.RunCaptured(t.Context(), pool, playground.RunRequest{Program: program, Target: target}))
}

func viewOf(t *testing.T, request playground.ViewRequest) playground.ViewResponse {
	t.Helper()
	response := must(sandbox.View.Call(t.Context(), pool, request))
	if response.Status != playground.StatusOK {
		t.Fatalf("%s: %s: %s", request.Stage, response.Status, response.Message)
	}
	return response
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%.3000s", part, text)
		}
	}
}
