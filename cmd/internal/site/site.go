// Package site writes lessons as a site that needs no server: the page, the server's answers to all
// that the lessons' steps ask, and, if it has been built, the compiler as WebAssembly.
// static/src/site reads it.
package site

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"

	"unwind/compiler"
)

// format is the version of site.json. A site holds the page that reads it, so that is the only one.
const format = 1

// indexFile says what a site has. It also marks a folder as one that may be written again.
const indexFile = "site.json"

type index struct {
	Format   int            `json:"unwindSite"`
	Sources  []string       `json:"sources"`
	Bundles  []bundle       `json:"bundles"`
	Compiler *compilerFiles `json:"compiler,omitempty"`
	Files    []string       `json:"files"` // all but the compiler's, for the browser to keep
}

// bundle is a file of answers. Those about one program are together, since a reader soon wants them all.
type bundle struct {
	File     string    `json:"file"`
	Requests []request `json:"requests"`
}

type compilerFiles struct {
	Module  string `json:"module"`
	Runtime string `json:"runtime"`
	Glue    string `json:"glue"`
	Bytes   int    `json:"bytes"`
}

// Site is a site in the making.
type Site struct {
	index index
	files map[string][]byte
}

// policy is the server's own, which a file host does not send. A lesson may be a stranger's.
const policy = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self' 'unsafe-inline'; " +
	"img-src 'self' data: blob:; connect-src 'self'; worker-src 'self'; base-uri 'none'; form-action 'none'"

// New starts a site with the bundled page.
func New(page fs.FS) (*Site, error) {
	s := &Site{index: index{Format: format}, files: map[string][]byte{}}
	err := fs.WalkDir(page, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			s.files[name], err = fs.ReadFile(page, name)
		}
		return err
	})
	if err != nil || s.files["index.html"] == nil {
		return nil, errors.New("this binary was built without its page; build it with `make build`")
	}
	head := `<meta charset="utf-8" /><meta name="unwind-site" /><meta http-equiv="Content-Security-Policy" content="` + policy + `" />`
	relative := strings.NewReplacer(`"/assets/`, `"assets/`, `<meta charset="utf-8" />`, head)
	s.files["index.html"] = []byte(relative.Replace(string(s.files["index.html"])))
	return s, nil
}

// add gives a file a name that changes with its content, so that a browser can keep it for good.
func (s *Site) add(folder, extension string, content []byte) string {
	name := fmt.Sprintf("%s/%.8x%s", folder, sha256.Sum256(content), extension)
	s.files[name] = content
	return name
}

// window is small because the page's decoder moves all of it for each block.
const window = 4 << 20

// Pack compresses a file with Zstandard. The page undoes that itself, since a plain file host may
// compress nothing, and with gzip the compiler is a seventh larger.
func Pack(content []byte) []byte {
	encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedBestCompression), zstd.WithWindowSize(window), zstd.WithEncoderConcurrency(1)) // The options are valid.
	return encoder.EncodeAll(content, nil)
}

func (s *Site) addBundle(requests []request, replies []json.RawMessage) error {
	encoded, err := json.Marshal(replies)
	if err != nil {
		return err
	}
	s.index.Bundles = append(s.index.Bundles, bundle{s.add("data", ".bin", Pack(encoded)), requests})
	return nil
}

// AddCompiler adds what `make site` left in a folder, or says why that cannot be used.
func (s *Site) AddCompiler(folder string) error {
	built := map[string][]byte{}
	for _, name := range []string{"source-hash", "compiler.bin", "runtime.bin", "wasm_exec.js"} {
		content, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil {
			return fmt.Errorf("the compiler for browsers is not in %s", folder)
		}
		built[name] = content
	}
	if string(built["source-hash"]) != compiler.SourceHash() {
		return fmt.Errorf("the compiler for browsers in %s is of another version", folder)
	}
	s.index.Compiler = &compilerFiles{
		Module: s.add("compiler", ".bin", built["compiler.bin"]), Runtime: s.add("compiler", ".bin", built["runtime.bin"]),
		Glue: s.add("compiler", ".js", built["wasm_exec.js"]), Bytes: len(built["compiler.bin"]) + len(built["runtime.bin"]),
	}
	return nil
}

// CheckFolder reports a folder that a site must not be written into: one with other people's files
// where the site has its own.
func CheckFolder(folder string) error {
	if _, err := os.Stat(filepath.Join(folder, indexFile)); err == nil {
		return nil
	}
	for _, name := range []string{"index.html", "offline.js", "assets", "data", "compiler"} {
		if _, err := os.Lstat(filepath.Join(folder, name)); err == nil {
			return fmt.Errorf("%s has a %s that is no exported site's, and would lose it; choose another folder", folder, name)
		}
	}
	return nil
}

// Write writes the site, in place of one that the folder held. It returns the size in bytes.
func (s *Site) Write(folder string) (size int, err error) {
	var earlier index
	if content, err := os.ReadFile(filepath.Join(folder, indexFile)); err == nil {
		_ = json.Unmarshal(content, &earlier) // If it is damaged, the old files merely stay.
	}
	names := slices.Sorted(maps.Keys(s.files))
	s.index.Files = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return strings.HasPrefix(name, "compiler/") })
	s.files[indexFile], err = json.Marshal(s.index)
	if err != nil {
		return 0, err
	}
	for _, name := range append(names, indexFile) {
		path := filepath.Join(folder, filepath.FromSlash(name))
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, s.files[name], 0o644)); err != nil {
			return 0, err
		}
		size += len(s.files[name])
	}
	stale := earlier.Files
	if c := earlier.Compiler; c != nil {
		stale = append(stale, c.Module, c.Runtime, c.Glue)
	}
	for _, name := range stale {
		if s.files[name] == nil && filepath.IsLocal(name) {
			_ = os.Remove(filepath.Join(folder, name)) // It does no harm if it stays.
		}
	}
	return size, nil
}
