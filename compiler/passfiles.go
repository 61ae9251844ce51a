package compiler

import (
	"embed"
	"io/fs"
	"slices"
	"strings"
)

// passSources is the code of the passes, so that a student can read the one that has just run.
//
//go:embed passes/*.go frontend/*.go
var passSources embed.FS

// sourceRoot is where passSources is in the repository.
const sourceRoot = "compiler/"

// SourceFile is a file of the compiler's own source.
type SourceFile struct {
	Path string `json:"path"` // from the root of the repository
	Text string `json:"text"`
}

// Files returns the paths of a standard pass's source files. The one to read first comes first.
func (p Pass) Files() (paths []string) {
	n := standard.index(p.Name)
	if n < 0 {
		return nil
	}
	own := []string{"passes/" + p.Name + ".go", "passes/" + p.Name + "_*.go"}
	for _, pattern := range slices.Concat(own, standard.rows[n].Files) {
		matches, _ := fs.Glob(passSources, pattern) // it fails only on a malformed pattern
		for _, match := range matches {
			if !strings.HasSuffix(match, "_test.go") && !slices.Contains(paths, sourceRoot+match) {
				paths = append(paths, sourceRoot+match)
			}
		}
	}
	return paths
}

// PassSource returns the source of the named pass, or nothing if there is no such pass. For the
// name of a step, it puts that step's file first.
func PassSource(name string) (files []SourceFile) {
	pass := Pass{Name: passOf(name)}
	paths := pass.Files()
	if name != pass.Name {
		steps := pass.Steps()
		n := slices.IndexFunc(steps, func(step Step) bool { return step.Name == name })
		if n < 0 {
			return nil
		}
		others := slices.DeleteFunc(paths, func(path string) bool { return path == steps[n].File })
		paths = append([]string{steps[n].File}, others...)
	}
	for _, path := range paths {
		text, _ := passSources.ReadFile(strings.TrimPrefix(path, sourceRoot)) // Files has found it
		files = append(files, SourceFile{path, string(text)})
	}
	return files
}
