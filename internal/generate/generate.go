// Package generate writes programs that hunt for compiler bugs. Each comes from a seed, always ends,
// nests loops, labels, try, using, closures, yield and await, and prints the path that it took.
package generate

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// prelude holds the functions that every generated program calls.
//
//go:embed prelude.txt
var prelude string

// Batch returns one JavaScript module that runs the program of each seed in turn. Each prints one
// line, which starts with its seed. A program has about as many compound statements as the size says.
func Batch(seeds []int, size int) string {
	var text strings.Builder
	text.WriteString(prelude)
	for _, seed := range seeds {
		w := &writer{random: rand.New(rand.NewPCG(uint64(seed), 0)), text: &text, budget: size/3 + seed%size}
		kind := kinds[w.random.IntN(len(kinds))]
		name := fmt.Sprint("program", seed)
		w.function(scope{}, name, kind)
		w.line("await report(%d, () => %s);", seed, w.start(name, kind, "1"))
	}
	return text.String()
}

// kind is a kind of function.
type kind struct{ async, generator bool }

var kinds = []kind{{}, {}, {async: true}, {generator: true}, {async: true, generator: true}}

// scope is what a statement may use. It is passed by value, so a block's additions end with it.
type scope struct {
	kind
	depth     int
	variables []string
	functions []callee
	// The labels that break and continue may name. An empty one is the jump without a label.
	breaks, continues []string
}

type callee struct {
	name string
	kind kind
}

func with[T any](list []T, more ...T) []T { return slices.Concat(list, more) }

type writer struct {
	random *rand.Rand
	text   *strings.Builder
	indent int
	budget int // how many more statements may hold others
	ids    int
}

func (w *writer) id() int {
	w.ids++
	return w.ids
}

func (w *writer) name(stem string) string { return fmt.Sprint(stem, w.id()) }

func (w *writer) oneIn(n int) bool { return w.random.IntN(n) == 0 }

func pick[T any](w *writer, list ...T) T { return list[w.random.IntN(len(list))] }

func (w *writer) line(format string, args ...any) {
	fmt.Fprintf(w.text, "%s%s\n", strings.Repeat("  ", w.indent), fmt.Sprintf(format, args...))
}

func (w *writer) function(outer scope, name string, k kind) {
	head := "function"
	if k.async {
		head = "async " + head
	}
	if k.generator {
		head += "*"
	}
	parameter, local := w.name("p"), w.name("v")
	w.line("%s %s(%s) {", head, name, parameter)
	w.indent++
	w.line("let %s = %d;", local, w.random.IntN(5))
	inner := scope{kind: k, depth: outer.depth + 1, variables: with(outer.variables, parameter, local), functions: outer.functions}
	w.statements(inner, 2+w.random.IntN(3))
	w.line("return %s;", w.expression(inner, 1))
	w.indent--
	w.line("}")
}

// start returns a call that runs a function. A generator is driven by a plan of next, throw and return.
func (w *writer) start(name string, k kind, argument string) string {
	call := fmt.Sprintf("%s(%s)", name, argument)
	if !k.generator {
		return call
	}
	plan := make([]byte, 2+w.random.IntN(7))
	for n := range plan {
		plan[n] = pick(w, []byte("nnnnnntr")...)
	}
	plan[0] = 'n'
	driver := "drive"
	if k.async {
		driver = pick(w, "driveAsync", "driveAsync", "driveQueued")
	}
	return fmt.Sprintf("%s(%s, %q)", driver, call, plan)
}
