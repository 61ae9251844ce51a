// Command sitebuild writes what `unwind export` needs to give a site a compiler: sitebuild FOLDER.
package main

import (
	"context"
	"errors"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"unwind/cmd/internal/site"
	"unwind/compiler"
	"unwind/compiler/backend"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: sitebuild FOLDER")
	}
	if err := build(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func build(folder string) error {
	if err := errors.Join(os.RemoveAll(folder), os.MkdirAll(folder, 0o755)); err != nil {
		return err
	}
	path := filepath.Join(folder, "compiler.wasm")
	defer os.Remove(path)
	command := exec.Command("go", "build", "-ldflags=-s -w", "-o", path, "./cmd/unwind-tab")
	command.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	command.Stderr = os.Stderr
	if err := command.Run(); err != nil {
		return err
	}
	module, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := clearTranslations(module); err != nil {
		return err
	}
	// Compiling the runtime would take a browser many seconds, so it gets the bytecode.
	runtime, err := backend.VMRuntime(context.Background())
	if err != nil {
		return err
	}
	bytecode, err := runtime.MarshalCompact()
	if err != nil {
		return err
	}
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return err
	}
	glue, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(root)), "lib/wasm/wasm_exec.js"))
	if err != nil {
		return err
	}
	write := func(name string, content []byte) error {
		return os.WriteFile(filepath.Join(folder, name), content, 0o644)
	}
	// The stamp comes last, so that half a build is never taken for a whole one.
	if err := errors.Join(write("compiler.bin", site.Pack(module)), write("runtime.bin", site.Pack(bytecode)), write("wasm_exec.js", glue)); err != nil {
		return err
	}
	return write("source-hash", []byte(compiler.SourceHash()))
}
