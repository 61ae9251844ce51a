package web

import (
	"io/fs"
	"net/http"
	"sync"

	"unwind/playground/course"
	"unwind/static"
)

type lessonList struct {
	Shelves []course.Shelf `json:"shelves" doc:"If two lessons have one name, it means the first."`
}

var builtInShelves = sync.OnceValues(func() ([]course.Shelf, error) {
	lessons, err := course.ReadShelf("How control leaves a function", static.Lessons())
	if err != nil {
		return nil, err
	}
	gallery, err := fs.Sub(static.Lessons(), "faults")
	if err != nil {
		return nil, err
	}
	faults, err := course.ReadShelf("A gallery of real compiler bugs", gallery)
	return []course.Shelf{lessons, faults}, err
})

// listLessons reads the teacher's folder each time, so that a change there needs no restart.
func (s *Server) listLessons(*http.Request, none) (lessonList, error) {
	builtIn, err := builtInShelves()
	if err != nil || s.config.Lessons == nil {
		return lessonList{builtIn}, err
	}
	own, err := course.ReadShelf("This course", s.config.Lessons)
	if err != nil {
		s.config.Log.Error("the folder of lessons cannot be read", "error", err)
		return lessonList{}, newProblem(http.StatusServiceUnavailable, "This server's own lessons cannot be read just now.").retryIn(5)
	}
	return lessonList{append([]course.Shelf{own}, builtIn...)}, nil
}
