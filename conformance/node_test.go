package conformance

import (
	"bytes"
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"unwind/compiler"
)

var update = flag.Bool("update", false, "write each program's .out and .exit from Node")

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

func underNode(t *testing.T, source compiler.Source) outcome {
	t.Helper()
	node := os.Getenv("UNWIND_NODE")
	if node == "" {
		t.Fatal("UNWIND_NODE must name Node 26, as `make test` makes it")
	}
	text := importLine.ReplaceAllStringFunc(string(source.Text), func(line string) string {
		return twins[importLine.FindStringSubmatch(line)[1]]
	})
	text = strings.NewReplacer("/*async*/", "async", "/*await*/", "await").Replace(text)
	dir := t.TempDir()
	path := filepath.Join(dir, source.Name)
	if err := errors.Join(
		os.WriteFile(path, []byte(text), 0o600),
		os.WriteFile(filepath.Join(dir, "package.json"), []byte(`{"type": "module"}`), 0o600),
	); err != nil {
		t.Fatal(err)
	}
	if filepath.Ext(path) == ".ts" && needsTsc.MatchString(text) {
		tsc, _ := filepath.Abs("../node_modules/.bin/tsc")
		command := exec.Command(tsc, "--noCheck", "--target", "esnext", "--module", "esnext", "--moduleDetection", "force", source.Name)
		command.Dir = dir
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("tsc: %v\n%s", err, output)
		}
		path = strings.TrimSuffix(path, ".ts") + ".js"
	}
	var stdout, stderr bytes.Buffer
	command := exec.CommandContext(t.Context(), node, "--expose-gc", path)
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); command.ProcessState == nil || strings.Contains(stderr.String(), "\nSyntaxError") && stdout.Len() == 0 {
		t.Fatalf("node: %v\n%s", err, stderr.String())
	}
	return outcome{stdout.String(), command.ProcessState.ExitCode()}
}

func TestExpectedOutputIsNodes(t *testing.T) {
	for _, p := range programs(t) {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			got, stem := underNode(t, p.source), filepath.Join(folder, p.name)
			if !*update {
				if got != p.want {
					t.Errorf("the files are not what Node gives: %s", difference(p.want, got))
				}
				return
			}
			err := errors.Join(os.WriteFile(stem+".out", []byte(got.stdout), 0o644), os.RemoveAll(stem+".exit"))
			if got.status != 0 {
				err = errors.Join(err, os.WriteFile(stem+".exit", []byte(strconv.Itoa(got.status)+"\n"), 0o644))
			}
			if err != nil {
				t.Fatal(err)
			}
		})
	}
}
