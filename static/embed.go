// Package static embeds the bundled browser app.
package static

import (
	"embed"
	"io/fs"
)

//go:embed dist*
var embedded embed.FS

// Files returns the bundle, with index.html at its root.
// It is empty in a binary that was built before the page was bundled.
func Files() fs.FS {
	files, err := fs.Sub(embedded, "dist")
	if err != nil {
		panic(err) // Only an invalid path fails, and this one is constant.
	}
	return files
}
