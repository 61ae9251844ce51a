package web

import (
	"net/http"

	"github.com/go-chi/chi/v5"

	"unwind/compiler"
)

type passInfo struct {
	compiler.Pass
	Steps []compiler.Step `json:"steps,omitempty"`
}

func describePasses() (passes []passInfo) {
	for _, pass := range compiler.Passes() {
		passes = append(passes, passInfo{pass, pass.Steps()})
	}
	return passes
}

type passSource struct {
	Files []compiler.SourceFile `json:"files" doc:"The one to read first comes first."`
}

func getPassSource(r *http.Request, _ none) (passSource, error) {
	files := compiler.PassSource(chi.URLParam(r, "id"))
	if files == nil {
		return passSource{}, newProblem(http.StatusNotFound, "There is no such pass.")
	}
	return passSource{files}, nil
}
