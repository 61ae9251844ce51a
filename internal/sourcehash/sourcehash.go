// Package sourcehash identifies a build by the source files that it has embedded. Unlike a hash of
// the executable, that is the same in the command, in its tests and on every architecture.
package sourcehash

import (
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// Of hashes the names and contents of all files but tests and their data.
func Of(trees ...fs.FS) string {
	hash := xxhash.New()
	buffer := make([]byte, 32<<10) // every run starts with this, so it copies no file whole
	for _, tree := range trees {
		// Reading embedded files cannot fail.
		_ = fs.WalkDir(tree, ".", func(path string, entry fs.DirEntry, _ error) error {
			if entry.Name() == "testdata" {
				return fs.SkipDir
			}
			if !entry.IsDir() && !strings.HasSuffix(path, "_test.go") {
				file, _ := tree.Open(path)
				defer file.Close()
				size, _ := io.CopyBuffer(hash, file, buffer)
				fmt.Fprintln(hash, path, size)
			}
			return nil
		})
	}
	return fmt.Sprintf("%016x", hash.Sum64())
}
