// Package shrink makes a program smaller for as long as a test accepts it. It tries the edits that
// remove the most first, and goes round again until none is accepted.
package shrink

import (
	"cmp"
	"crypto/sha256"
	"slices"
	"strings"

	"unwind/compiler/frontend"
	"unwind/compiler/ir"
)

// Verdict is a test's answer to a smaller program.
type Verdict int

// The verdicts.
const (
	Reject Verdict = iota
	Accept
	Stop // reject it, and try no more
)

// edit replaces a range of bytes.
type edit struct {
	start, end int
	text       string
}

func (e edit) gain() int { return e.end - e.start - len(e.text) }

// Program returns the smallest accepted program that it finds, and whether it ran out of edits.
// The test sees no program twice, and none with a syntax error.
func Program(filename, source string, test func(string) Verdict) (smallest string, complete bool) {
	s := &search{filename: filename, isIR: ir.IsText(source), source: source, test: test, tried: map[[32]byte]bool{}}
	for before := ""; before != s.source && !s.stopped; {
		before = s.source
		// After a success the round goes on among edits of no greater gain, as the greater have just failed.
		for ceiling, found := len(s.source), true; found; {
			ceiling, found = s.applyOne(ceiling)
		}
	}
	return s.source, !s.stopped
}

type search struct {
	filename string
	isIR     bool
	source   string
	test     func(string) Verdict
	tried    map[[sha256.Size]byte]bool
	stopped  bool
}

func (s *search) outline(source string) *frontend.Syntax {
	return frontend.Outline(frontend.SourceNamed(s.filename, source, 0))
}

// applyOne makes the first acceptable edit that gains no more than the ceiling, and returns its gain.
func (s *search) applyOne(ceiling int) (int, bool) {
	var edits []edit
	if s.isIR {
		edits = lineEdits(s.source)
	} else if tree := s.outline(s.source); tree != nil {
		edits = syntaxEdits(s.source, tree)
	}
	edits = slices.DeleteFunc(edits, func(e edit) bool { return e.gain() <= 0 || e.gain() > ceiling })
	// Among equals the later goes first, because uses come after declarations.
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Or(b.gain()-a.gain(), b.start-a.start) })
	for _, e := range edits {
		candidate := apply(s.source, e)
		key := sha256.Sum256([]byte(candidate))
		if s.tried[key] || len(candidate) >= len(s.source) {
			continue
		}
		s.tried[key] = true
		if !s.isIR && s.outline(candidate) == nil {
			continue
		}
		switch s.test(candidate) {
		case Accept:
			s.source = candidate
			return e.gain(), true
		case Stop:
			s.stopped = true
			return 0, false
		case Reject:
		}
	}
	return 0, false
}

// apply makes an edit, and takes with it a line that it leaves blank.
func apply(source string, e edit) string {
	before, after := source[:e.start], source[e.end:]
	lineStart := strings.LastIndexByte(before, '\n') + 1
	rest, next, _ := strings.Cut(after, "\n")
	switch {
	case e.text != "" || strings.TrimSpace(rest) != "":
		return before + e.text + after
	case strings.TrimSpace(before[lineStart:]) == "":
		return before[:lineStart] + next
	}
	return strings.TrimRight(before, " \t") + after[len(rest):]
}
