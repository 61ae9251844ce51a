package compiler

import (
	"embed"
	"fmt"
	"io/fs"
	goruntime "runtime"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

	"unwind/compiler/runtime"
)

// sources is all that decides, beside the runtime's own source, what the compiled runtime is.
//
//go:embed *.go abi/*.go ir/*.go frontend/*.go passes/*.go image/*.go vm/*.go llvm/*.go llvm/support backend/*.go
var sources embed.FS

var fingerprint = sync.OnceValue(func() string {
	hash := xxhash.New()
	fmt.Fprintln(hash, goruntime.GOARCH)
	for _, files := range []embed.FS{sources, runtime.Files} {
		// Reading embedded files cannot fail.
		_ = fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, _ error) error {
			if !entry.IsDir() && !strings.HasSuffix(path, "_test.go") {
				text, _ := files.ReadFile(path)
				fmt.Fprintln(hash, path, len(text), xxhash.Sum64(text))
			}
			return nil
		})
	}
	return fmt.Sprintf("%016x", hash.Sum64())
})

// Fingerprint identifies the source of the compiler and the runtime. Executables that have the
// same one, such as those of tests, can share a compiled runtime.
func Fingerprint() string { return fingerprint() }
