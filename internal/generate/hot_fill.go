package generate

import (
	"fmt"
	"regexp"
	"strings"
)

var placeholder = regexp.MustCompile(`\$[a-z]+`)

// fill replaces each placeholder of a template by code of its sort.
func (w *hotWriter) fill(at place, template string) string {
	return placeholder.ReplaceAllStringFunc(template, func(name string) string {
		inner := at
		inner.depth++
		return w.fill(inner, w.expand(at, name))
	})
}

// expand returns a template for a placeholder.
func (w *hotWriter) expand(at place, name string) string {
	switch name {
	case "$k":
		return w.constant()
	case "$v":
		return w.choose(at.numbers...)
	case "$c":
		return w.choose(with(at.counters, with(at.counters, at.numbers[0])...)...)
	case "$o":
		if at.isLeaf {
			return "this"
		}
		return w.choose(with(at.objects, with(at.objects, "one", "two", "points[$index]")...)...)
	case "$n":
		return w.number(at)
	}
	choices, found := fillers[name]
	if !found {
		panic("there is no placeholder " + name)
	}
	return w.choose(choices...)
}

func (w *hotWriter) constant() string {
	if w.oneIn(5) {
		return w.choose(fillers["$edge"]...)
	}
	return fmt.Sprint(w.random.IntN(7))
}

// number returns a template that is expected to give a number.
func (w *hotWriter) number(at place) string {
	switch {
	case at.isLeaf && len(at.objects) > 0 && w.oneIn(2):
		return "this.$key"
	case at.depth > 2+w.random.IntN(3):
		return w.choose("$v", "$v", "$c", "$c", "$c", "$k", "$k", "$shaky")
	case at.isLeaf || w.oneIn(3):
		return w.choose(hotExpressions[ofNumbers]...)
	}
	return w.choose(hotExpressions[w.theme()]...)
}

// lines returns the lines of a list of templates.
func lines(text string) []string { return strings.Split(strings.TrimSpace(text), "\n") }
