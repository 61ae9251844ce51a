package repro

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

// objectStart begins a JSON object, and no program.
var objectStart = regexp.MustCompile(`^\s*\{\s*"\w*"\s*:`)

// unreadable explains why a text's format could not be read. Unless the text was plainly meant as
// a repro, the error is also ErrNotRepro, so that a caller can go on to compile it as a program.
func unreadable(text []byte, err error) error {
	if objectStart.Match(text) && bytes.Contains(text, []byte(`"unwindRepro"`)) {
		return damaged(text, err)
	}
	if _, isSyntax := errors.AsType[*json.SyntaxError](err); isSyntax {
		return notJSON(locate(text, err))
	}
	return ErrNotRepro
}

func damaged(text []byte, err error) error {
	return fmt.Errorf("not a repro, or a damaged one: %s", locate(text, err))
}

// notJSON is ErrNotRepro with its cause.
type notJSON string

func (e notJSON) Error() string { return "not a repro: it is not valid JSON: " + string(e) }

func (notJSON) Unwrap() error { return ErrNotRepro }

// locate words an error of package json, after the line and column of the last character read.
func locate(text []byte, err error) string {
	var offset int64
	cause := err.Error()
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = syntax.Offset
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		offset = mismatch.Offset
		cause = fmt.Sprintf("%s cannot be a JSON %.100s", strings.TrimPrefix(mismatch.Field, "Program."), mismatch.Value)
	}
	before := text[:max(offset-1, 0)]
	line := 1 + bytes.Count(before, []byte("\n"))
	column := 1 + utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:])
	return fmt.Sprintf("line %d, column %d: %s", line, column, cause)
}
