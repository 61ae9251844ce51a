package main

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// test is one file of the suite, with what its opening comment says about it.
type test struct {
	name, source string

	Flags    []string `yaml:"flags"`
	Features []string `yaml:"features"`
	Includes []string `yaml:"includes"`
	Negative struct {
		Phase string `yaml:"phase"`
	} `yaml:"negative"`
}

// Tests of what Unwind refuses by design are out of scope: code that is made at run time, other
// realms and threads, other kinds of module, and Temporal.
var (
	refusedFeatures = []string{
		"Atomics", "IsHTMLDDA", "ShadowRealm", "SharedArrayBuffer", "Temporal", "cross-realm", "decorators",
		"import-bytes", "import-defer", "import-text", "json-modules", "raw", "source-phase-imports",
		"tail-call-optimization",
	}
	refusedIncludes = []string{"fnGlobalObject.js", "resizableArrayBufferUtils.js", "wellKnownIntrinsicObjects.js"}
	makesCode       = regexp.MustCompile(`\beval\b|\b(Async)?(Generator)?Function(\s*\(|\.call\(|\.apply\()|(new|extends) Function\b`)
	comments        = regexp.MustCompile(`(?ms)^\s*//[^\n]*|/\*.*?\*/`)
)

func (t *test) inScope() bool {
	for _, feature := range slices.Concat(t.Features, t.Flags) {
		family, _, _ := strings.Cut(feature, ".")
		if slices.Contains(refusedFeatures, family) {
			return false
		}
	}
	for _, include := range t.Includes {
		if slices.Contains(refusedIncludes, include) {
			return false
		}
	}
	code := comments.ReplaceAllString(t.source, "")
	needsHost := strings.Contains(strings.ReplaceAll(code, "$262.detachArrayBuffer", ""), "$262.")
	return t.Negative.Phase != "runtime" && !needsHost && !makesCode.MatchString(code)
}

// load reads the tests that are in scope and whose names match.
func load(suite fs.FS, only *regexp.Regexp) (tests []*test, err error) {
	visit := func(file string, _ fs.DirEntry, err error) error {
		name := strings.TrimPrefix(file, "test/")
		if err != nil || path.Ext(name) != ".js" || strings.Contains(name, "_FIXTURE") || !only.MatchString(name) {
			return err
		}
		source, err := fs.ReadFile(suite, file)
		if err != nil {
			return err
		}
		t := &test{name: name, source: string(source)}
		_, header, _ := strings.Cut(t.source, "/*---")
		header, _, _ = strings.Cut(header, "---*/")
		if err := yaml.Unmarshal([]byte(header), t); err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		if t.inScope() {
			tests = append(tests, t)
		}
		return nil
	}
	for _, folder := range []string{"test/built-ins", "test/language"} {
		if err := fs.WalkDir(suite, folder, visit); err != nil {
			return nil, err
		}
	}
	return tests, nil
}

// finished is what a test prints when its last statement has run.
const finished = "the test finished"

const (
	printFinished = `;console.log("` + finished + `");`
	host          = `function print(text) { console.log(text); }
var $262 = { detachArrayBuffer(buffer) { buffer.transfer(); } };
`
)

func (t *test) has(flag string) bool { return slices.Contains(t.Flags, flag) }

// filename makes the test a script if it must not be strict, and otherwise a module.
func (t *test) filename() string {
	base := path.Base(t.name)
	if t.has("noStrict") {
		return strings.TrimSuffix(base, ".js") + ".cjs"
	}
	return base
}

// program puts the suite's harness before the test.
func (t *test) program(suite fs.FS) (string, error) {
	if t.Negative.Phase != "" {
		return "\n" + printFinished + "\n" + t.source, nil
	}
	includes := []string{"assert.js", "sta.js"}
	if t.has("async") {
		includes = append(includes, "doneprintHandle.js")
	}
	for _, include := range t.Includes {
		if !slices.Contains(includes, include) {
			includes = append(includes, include)
		}
	}
	var text strings.Builder
	text.WriteString(host)
	for _, include := range includes {
		code, err := fs.ReadFile(suite, "harness/"+include)
		if err != nil {
			return "", err
		}
		text.Write(code)
	}
	if t.has("async") && slices.Contains(includes, "asyncHelpers.js") {
		// That file looks for $DONE on the global object, where a module's functions are not.
		text.WriteString("globalThis.$DONE = $DONE;\n")
	}
	return text.String() + t.source + "\n" + printFinished + "\n", nil
}

// writeWithFixtures puts the program in a folder, beside the modules that it may import.
func (t *test) writeWithFixtures(suite fs.FS, program, folder string) error {
	files := map[string]string{t.filename(): program, "package.json": `{"type": "module"}`}
	if strings.Contains(t.source, "_FIXTURE") {
		fixtures, _ := fs.Glob(suite, path.Join("test", path.Dir(t.name), "*_FIXTURE.js")) // The pattern is valid.
		for _, fixture := range fixtures {
			code, err := fs.ReadFile(suite, fixture)
			if err != nil {
				return err
			}
			files[path.Base(fixture)] = string(code)
		}
	}
	for name, code := range files {
		if err := os.WriteFile(path.Join(folder, name), []byte(code), 0o600); err != nil {
			return err
		}
	}
	return nil
}
