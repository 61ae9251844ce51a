// Command crossvet does what go vet does, for other platforms: crossvet darwin/arm64 linux/arm64.
//
// go vet itself would first compile every library for each platform, which for typescript-go and
// SQLite takes minutes. This reads only their declarations, and compiles nothing.
package main

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/analysis/suite/vet"
	"golang.org/x/tools/go/packages"
)

func main() {
	for _, platform := range os.Args[1:] {
		if err := check(".", platform); err != nil {
			fmt.Fprintf(os.Stderr, "vet for %s:\n%v\n", platform, err)
			os.Exit(1)
		}
	}
}

// check vets the packages below a folder, with their tests.
func check(dir, platform string) error {
	own, err := load(dir, platform)
	if err != nil {
		return err
	}
	var problems []error
	for _, p := range own {
		for _, problem := range p.Errors {
			problems = append(problems, problem)
		}
	}
	if problems != nil {
		return errors.Join(problems...)
	}
	// The libraries look ill-typed, since without their bodies their imports are unused.
	// Cutting the imports also keeps the analyses to our own packages.
	for _, p := range own {
		p.IllTyped, p.Imports = false, nil
	}
	graph, err := checker.Analyze(vet.Suite, own, nil)
	if err != nil {
		return err
	}
	for _, action := range graph.Roots {
		problems = append(problems, action.Err)
		for _, d := range action.Diagnostics {
			problems = append(problems, fmt.Errorf("%v: %s", action.Package.Fset.Position(d.Pos), d.Message))
		}
	}
	return errors.Join(problems...)
}

func load(dir, platform string) ([]*packages.Package, error) {
	root, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	system, processor, _ := strings.Cut(platform, "/")
	return packages.Load(&packages.Config{
		Mode: packages.LoadAllSyntax | packages.NeedModule, Dir: dir, Tests: true,
		Env: append(os.Environ(), "GOOS="+system, "GOARCH="+processor, "CGO_ENABLED=0"),
		ParseFile: func(files *token.FileSet, path string, text []byte) (*ast.File, error) {
			file, err := parser.ParseFile(files, path, text, parser.ParseComments|parser.SkipObjectResolution)
			if err == nil && !strings.HasPrefix(path, root+"/") && strings.HasSuffix(path, ".go") {
				dropBodies(file)
			}
			return file, err
		},
	}, "./...")
}

func dropBodies(file *ast.File) {
	for _, declaration := range file.Decls {
		if function, ok := declaration.(*ast.FuncDecl); ok {
			function.Body = nil
		}
	}
}
