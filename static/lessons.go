package static

import (
	"embed"
	"io/fs"
)

//go:embed lessons
var lessons embed.FS

// Lessons returns the built-in course. The pages of the gallery are in its folder faults.
func Lessons() fs.FS {
	files, err := fs.Sub(lessons, "lessons")
	if err != nil {
		panic(err) // Only an invalid path fails, and this one is constant.
	}
	return files
}
