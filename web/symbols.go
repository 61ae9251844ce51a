package web

import (
	"net/http"

	"github.com/go-chi/chi/v5"

	"unwind/playground"
)

type symbolList struct {
	Symbols []playground.Symbol `json:"symbols"`
}

func listSymbols(*http.Request, none) (symbolList, error) {
	return symbolList{playground.Symbols()}, nil
}

func getSymbolSource(r *http.Request, _ none) (playground.SymbolSource, error) {
	source, found := playground.SourceOf(chi.URLParam(r, "id"))
	if !found {
		return source, newProblem(http.StatusNotFound, "Unwind defines no such symbol.")
	}
	return source, nil
}
