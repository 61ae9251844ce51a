package playground

import (
	"cmp"

	"unwind/compiler"
)

// TypeRequest names a point of the source.
type TypeRequest struct {
	Program
	Line   int `json:"line"`
	Column int `json:"column"`
}

// TypeResponse holds the TypeScript compiler's description of what is there, if anything is.
type TypeResponse struct {
	Outcome
	Type string `json:"type,omitempty"`
}

// TypeAt describes the name at a point of the source.
func TypeAt(job *Job, request TypeRequest) (TypeResponse, error) {
	source := compiler.Source{Name: cmp.Or(request.Filename, DefaultFilename), Text: []byte(request.Source), MaxNesting: job.Limits().Nesting}
	response := TypeResponse{Outcome: Outcome{Status: StatusOK}}
	if request.Language() != "" {
		return response, nil
	}
	if hover := compiler.TypeAt(source, request.Line, request.Column); hover != nil {
		response.Type = hover.Text
	}
	return response, nil
}
