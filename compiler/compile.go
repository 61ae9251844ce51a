// Package compiler turns TypeScript, JavaScript or IR text into fully lowered IR, and keeps the
// program as it stood after every pass.
package compiler

import (
	"errors"

	"unwind/compiler/ir"
)

// Pass names one step of the pipeline.
type Pass struct {
	Name    string `json:"name"`
	Purpose string `json:"purpose"`
}

// Passes returns the pipeline in order.
func Passes() []Pass { return nil }

// Compile runs every pass that the source has not been through.
func Compile(source Source, options Options) *Result {
	return &Result{Options: options, Filename: source.Name, Failure: &Failure{Pass: "build", Message: "there are no passes yet"}}
}

// Runtime compiles the runtime through every pass, with the given exception strategy.
func Runtime(eh string) (*ir.Module, error) {
	return nil, errors.New("there are no passes yet for " + eh)
}
