package course

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// Entry is a lesson in a list of them.
type Entry struct {
	Name    string `json:"name" doc:"Its file's name, without .md. Its address is /#lesson=NAME."`
	ID      string `json:"id" doc:"As in the lesson."`
	Title   string `json:"title"`
	Summary string `json:"summary" doc:"HTML."`
	Source  string `json:"source" doc:"Its Markdown, for /lesson."`
}

// Shelf is a course: some lessons in order.
type Shelf struct {
	Title   string  `json:"title"`
	Lessons []Entry `json:"lessons"`
}

// NewEntry describes the lesson in a file. One with mistakes is listed too, and shows them when it is opened.
func NewEntry(filename string, content []byte) Entry {
	name := strings.TrimSuffix(path.Base(filename), path.Ext(filename))
	source := Decode(string(content))
	lesson := Parse(source)
	if lesson.Title == "" {
		lesson.Title = name
	}
	return Entry{name, lesson.ID, lesson.Title, lesson.Summary, source}
}

// orderFile lists a folder's lessons by name, a line each. Without it they are in the order of their names.
const orderFile = "course.txt"

// ReadShelf lists the lessons in a folder.
func ReadShelf(title string, folder fs.FS) (Shelf, error) {
	shelf := Shelf{Title: title, Lessons: []Entry{}}
	files, err := fs.ReadDir(folder, ".")
	if err != nil {
		return shelf, err
	}
	for _, file := range files {
		name := file.Name()
		if file.IsDir() || !strings.EqualFold(path.Ext(name), ".md") || strings.HasPrefix(name, ".") || strings.EqualFold(name, "README.md") {
			continue
		}
		content, err := fs.ReadFile(folder, name)
		if err != nil {
			return shelf, err
		}
		shelf.Lessons = append(shelf.Lessons, NewEntry(name, content))
	}
	listed, err := fs.ReadFile(folder, orderFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return shelf, err
	}
	var order []string
	for line := range strings.Lines(Decode(string(listed))) {
		order = append(order, strings.TrimSuffix(strings.TrimSpace(line), ".md"))
	}
	rank := func(entry Entry) int {
		if n := slices.Index(order, entry.Name); n >= 0 {
			return n
		}
		return len(order)
	}
	slices.SortStableFunc(shelf.Lessons, func(a, b Entry) int { return rank(a) - rank(b) })
	return shelf, nil
}
