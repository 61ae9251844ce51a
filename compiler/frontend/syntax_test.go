package frontend

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// judge reads sources as JSON, and prints for each what Node says is wrong with it, or nothing.
const judge = `
	const { stripTypeScriptTypes } = require("node:module");
	const { SourceTextModule, compileFunction } = require("node:vm");
	const sources = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
	console.log(JSON.stringify(sources.map(({ Text, JavaScript, Script }) => {
		let code = Text;
		try {
			if (!JavaScript) code = stripTypeScriptTypes(Text);
		} catch {
			// Node's type stripper also refuses some types, and some valid JavaScript. We refuse neither.
			if (!sources.some((other) => other.JavaScript && other.Text === Text)) return "";
		}
		try {
			if (Script) compileFunction(code, ["exports", "require", "module", "__filename", "__dirname"]);
			else new SourceTextModule(code);
			return "";
		} catch (error) {
			return error.message;
		}
	})));`

func syntaxCases(t *testing.T) []Source {
	t.Helper()
	text, err := os.ReadFile("testdata/syntax.txt")
	if err != nil {
		t.Fatal(err)
	}
	var sources []Source
	for line := range strings.Lines(string(text)) {
		kind, program, _ := strings.Cut(strings.TrimSpace(line), " ")
		program = strings.ReplaceAll(program, "⏎", "\n")
		if kind == "js" || kind == "both" {
			sources = append(sources, Source{Name: "main.js", Text: program, JavaScript: true})
		}
		if kind == "cjs" {
			sources = append(sources, SourceNamed("main.cjs", program, 0))
		}
		if kind == "ts" || kind == "both" {
			sources = append(sources, Source{Name: "main.ts", Text: program})
		}
	}
	return sources
}

func TestAProgramIsRefusedExactlyWhenNodeFindsASyntaxError(t *testing.T) {
	sources := syntaxCases(t)
	input, _ := json.Marshal(sources)
	node := exec.CommandContext(t.Context(), os.Getenv("UNWIND_NODE"), "--experimental-vm-modules", "--eval", judge)
	node.Stdin = bytes.NewReader(input)
	output, err := node.Output()
	var verdicts []string
	if err != nil || json.Unmarshal(output, &verdicts) != nil || len(verdicts) != len(sources) {
		t.Fatalf("UNWIND_NODE must name Node 26: %v\n%s", err, output)
	}
	for n, source := range sources {
		module, diagnostics := Build(source, nil)
		switch {
		case module != nil && verdicts[n] != "":
			t.Errorf("%s: %q is accepted, and Node says: %s", source.Name, source.Text, verdicts[n])
		case module == nil && verdicts[n] == "":
			t.Errorf("%s: %q is valid, and is refused: %s", source.Name, source.Text, diagnostics[0].Message)
		}
	}
}
