// Package oracle runs programs under Node, whose behaviour the tests hold Unwind to.
package oracle

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// Result is what a run under Node did. Its status is -1 if the context ended it.
type Result struct {
	Stdout, Stderr string
	Status         int
}

// twins stand in for the imports under Node. A program that uses tasks has /*async*/ and /*await*/
// where its twin needs those words.
var twins = map[string]string{
	"unwind:gc": `const gc = globalThis.gc;
		const preserve = (...kept) => ({ kept, [Symbol.dispose]() {} });`,
	"unwind:task": `const go = (task, ...args) => { (async () => task(...args))(); };
		const pause = () => {};
		const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));`,
}

var (
	importLine = regexp.MustCompile(`(?m)^import \{.*\} from "(unwind:\w+)";$`)
	// Node rejects these, so it runs what the TypeScript compiler makes of them.
	needsTsc = regexp.MustCompile(`(?m)^\s*(export |const )*(enum|namespace) |constructor\(\s*(private|public|protected|readonly) `)
)

// Run runs a source as a module with the given file name, until it ends or the context does.
func Run(ctx context.Context, t testing.TB, filename, source string) Result {
	t.Helper()
	source = importLine.ReplaceAllStringFunc(source, func(line string) string {
		return twins[importLine.FindStringSubmatch(line)[1]]
	})
	source = strings.NewReplacer("/*async*/", "async", "/*await*/", "await").Replace(source)
	dir := t.TempDir()
	path := filepath.Join(dir, filename)
	if err := errors.Join(
		os.WriteFile(path, []byte(source), 0o600),
		os.WriteFile(filepath.Join(dir, "package.json"), []byte(`{"type": "module"}`), 0o600),
	); err != nil {
		t.Fatal(err)
	}
	if filepath.Ext(path) == ".ts" && needsTsc.MatchString(source) {
		path = transpile(t, path)
	}
	return node(ctx, t, "--expose-gc", path)
}

// transpile has tsc write a file's JavaScript beside it, and returns the path of that.
func transpile(t testing.TB, path string) string {
	t.Helper()
	// npm finds the project's own tsc from any of its folders.
	command := exec.Command("npm", "exec", "--no", "--", "tsc", "--ignoreConfig", "--noCheck",
		"--target", "esnext", "--module", "esnext", "--moduleDetection", "force", path)
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("tsc: %v\n%s", err, output)
	}
	return strings.TrimSuffix(path, ".ts") + ".js"
}

// RunWASI runs a WASI command on Node's own Wasm engine.
func RunWASI(t testing.TB, path string) Result {
	t.Helper()
	const host = `const wasi = new (require("node:wasi").WASI)({ version: "preview1" });
		const module = new WebAssembly.Module(require("node:fs").readFileSync(process.argv[1]));
		process.exitCode = wasi.start(new WebAssembly.Instance(module, wasi.getImportObject()));`
	return node(t.Context(), t, "--no-warnings", "-e", host, path)
}

func node(ctx context.Context, t testing.TB, args ...string) Result {
	t.Helper()
	path := os.Getenv("UNWIND_NODE")
	if path == "" {
		t.Fatal("UNWIND_NODE must name Node 26, as `make test` makes it")
	}
	var stdout, stderr bytes.Buffer
	command := exec.CommandContext(ctx, path, args...)
	command.Stdout, command.Stderr = &stdout, &stderr
	command.Env = append(os.Environ(), "TZ=UTC", "LC_ALL=en_US.UTF-8") // Unwind has no others.
	if err := command.Run(); command.ProcessState == nil {
		t.Fatalf("node: %v", err)
	}
	return Result{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}
