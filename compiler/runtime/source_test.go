package runtime_test

import (
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"unwind/compiler/frontend"
	"unwind/compiler/runtime"
)

func TestAFolderUsesALaterOneOnlyThroughAnUpcall(t *testing.T) {
	build := func(comment string) []frontend.Diagnostic {
		_, diagnostics := frontend.BuildRuntime(fstest.MapFS{
			"main.ts":   {Data: []byte(`import "./low/a.ts"; import "./high/b.ts";`)},
			"low/a.ts":  {Data: []byte(`function down(): void { up(); }`)},
			"high/b.ts": {Data: []byte(comment + ` function up(): void { down(); }`)},
		})
		return diagnostics
	}
	if got := build(""); len(got) != 1 || got[0].File != "low/a.ts" || !strings.Contains(got[0].Message, "later folder high") {
		t.Errorf("want one refusal, in low/a.ts, got %v", got)
	}
	if got := build("/** @upcall */"); len(got) != 0 {
		t.Errorf("an upcall is refused: %v", got)
	}
}

// The files share one namespace, so a linter that reads one at a time cannot tell what is unused.
func TestEveryFileIsListedAndEveryDeclarationIsUsed(t *testing.T) {
	main, _ := fs.ReadFile(runtime.Files, "main.ts")
	files, _ := fs.Glob(runtime.Files, "*/*.ts")
	all := string(main)
	for _, file := range files {
		if !strings.Contains(string(main), `"./`+file+`"`) {
			t.Errorf("main.ts does not import %s", file)
		}
		text, _ := fs.ReadFile(runtime.Files, file)
		all += string(text)
	}
	mentions := map[string]int{}
	for _, word := range regexp.MustCompile(`\w+`).FindAllString(all, -1) {
		mentions[word]++
	}
	entryPoints := []string{"boot", "seal", "start", "describeValue", "hasSurvived", "frameOfGenerator", "listQueues", "closeAbandonedIterations"}
	operation := regexp.MustCompile(`^op[A-Z]`)
	for _, match := range regexp.MustCompile(`(?m)^(?:function|const|let) (\w+)`).FindAllStringSubmatch(all, -1) {
		if name := match[1]; mentions[name] == 1 && !operation.MatchString(name) && !slices.Contains(entryPoints, name) {
			t.Errorf("nothing uses %s", name)
		}
	}
}
