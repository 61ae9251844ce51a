package abi

import (
	"flag"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "write the files that are generated from abi.go")

const generatedHeading = "// Code generated from compiler/abi/abi.go by \"go generate ./compiler/abi\". DO NOT EDIT.\n\n"

var wordBoundary = regexp.MustCompile(`([a-z0-9])([A-Z])|([A-Z])([A-Z][a-z])`)

// dialectName spells DescFlagGCStress as DESC_FLAG_GC_STRESS.
func dialectName(name string) string {
	return strings.ToUpper(wordBoundary.ReplaceAllString(name, "${1}${3}_${2}${4}"))
}

func capitalWordsInRuntime(t *testing.T) map[string]bool {
	t.Helper()
	files, err := filepath.Glob("../runtime/*/*.ts")
	if err != nil {
		t.Fatal(err)
	}
	capitals := regexp.MustCompile(`\b[A-Z][A-Z0-9_]+\b`)
	words := map[string]bool{}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, word := range capitals.FindAllString(string(text), -1) {
			words[word] = true
		}
	}
	return words
}

// generate returns the dialect's table in Go and its declarations in TypeScript. Both have only the
// constants that the runtime names, so neither can gather dead ones.
func generate(t *testing.T) (table, declarations []byte) {
	t.Helper()
	file, err := parser.ParseFile(token.NewFileSet(), "abi.go", nil, parser.ParseComments)
	if err != nil {
		t.Fatal(err)
	}
	used := capitalWordsInRuntime(t)
	var rows, declared strings.Builder
	for _, declaration := range file.Decls {
		group, ok := declaration.(*ast.GenDecl)
		if !ok || group.Tok != token.CONST {
			continue
		}
		for _, spec := range group.Specs {
			constant := spec.(*ast.ValueSpec)
			name := dialectName(constant.Names[0].Name)
			if !used[name] {
				continue
			}
			fmt.Fprintf(&rows, "%q: %s,\n", name, constant.Names[0].Name)
			if constant.Comment != nil {
				fmt.Fprintf(&declared, "/** %s */\n", strings.TrimSpace(constant.Comment.Text()))
			}
			fmt.Fprintf(&declared, "declare const %s: i32;\n", name)
		}
	}
	table, err = format.Source(fmt.Appendf(nil, `%spackage abi

// Constants returns the numbers that the runtime's dialect sees as predefined names.
func Constants() map[string]int64 {
return map[string]int64{
%s}
}`, generatedHeading, &rows))
	if err != nil {
		t.Fatal(err)
	}
	return table, []byte(generatedHeading + declared.String())
}

func TestTheRuntimesSideIsCurrent(t *testing.T) {
	table, declarations := generate(t)
	for path, want := range map[string][]byte{"dialect.go": table, "../runtime/abi.d.ts": declarations} {
		if *update {
			if err := os.WriteFile(path, want, 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if got, err := os.ReadFile(path); err != nil || string(got) != string(want) {
			t.Errorf("%s is stale: run go generate ./compiler/abi", path)
		}
	}
}
