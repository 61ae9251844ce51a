package web

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"time"
)

// assets is the bundled page. The files stay in the binary; only their tags are in memory.
type assets struct {
	files fs.FS
	tags  map[string]string // by URL path
	index []byte
}

const unbundledPage = `<!doctype html><html lang="en"><title>Unwind</title>
<p>This binary was built without its page. Build it with <code>make build</code>.</html>`

func loadAssets(files fs.FS) (assets, error) {
	a := assets{files: files, tags: map[string]string{}, index: []byte(unbundledPage)}
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(files, name)
		if name == "index.html" {
			a.index = content
		}
		// The tag is weak because it also stands for the compressed form.
		a.tags["/"+name] = fmt.Sprintf(`W/"%.12x"`, sha256.Sum256(content))
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return a, err
}

func (a assets) servePage(w http.ResponseWriter, _ *http.Request) { a.writePage(w, http.StatusOK) }

func (a assets) writePage(w http.ResponseWriter, status int) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-cache")
	w.WriteHeader(status)
	_, _ = w.Write(a.index) // It fails only when the client has left.
}

// serveFile answers every path that no route has.
func (a assets) serveFile(w http.ResponseWriter, r *http.Request) {
	tag, found := a.tags[r.URL.Path]
	if !found || r.Method != http.MethodGet && r.Method != http.MethodHead {
		newProblem(http.StatusNotFound, "There is nothing at this path.").write(w)
		return
	}
	content, _ := fs.ReadFile(a.files, r.URL.Path[1:]) // It was read once already.
	w.Header().Set("ETag", tag)
	w.Header().Set("Cache-Control", "no-cache")
	r.Header.Del("Range") // Ranges would count the bytes before compression.
	http.ServeContent(w, r, r.URL.Path, time.Time{}, bytes.NewReader(content))
}
