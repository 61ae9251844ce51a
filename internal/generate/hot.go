package generate

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"strings"
)

//go:embed hot_prelude.txt
var hotPrelude string

// Hot returns a file, good as a module and as a script, that runs a program for each seed. Each prints one
// line, which starts with its seed and does not depend on the others.
//
// These programs are for the optimiser. Each calls a kernel of loops over objects, arrays and numbers
// that look as regular as the compiler could wish. Between the calls, and in the middle of them, it makes
// the guesses wrong.
func Hot(seeds []int) string {
	var text strings.Builder
	text.WriteString(hotPrelude)
	for _, seed := range seeds {
		w := &hotWriter{writer: writer{random: rand.New(rand.NewPCG(uint64(seed), 1)), text: &text}}
		w.program(seed)
	}
	return text.String()
}

type hotWriter struct {
	writer
	themes []theme // a program keeps to a few, so that what it disturbs is what it uses
}

// theme is a part of the language that a program works on.
type theme int

const (
	ofNumbers theme = iota
	ofObjects
	ofArrays
	ofTypedArrays
	ofCalls
	themeCount
)

func (w *hotWriter) theme() theme { return pick(&w.writer, w.themes...) }

func (w *hotWriter) choose(list ...string) string { return pick(&w.writer, list...) }

// place is what the code at some point may use.
type place struct {
	kind
	numbers  []string // variables that may be assigned
	counters []string
	objects  []string
	loops    int
	depth    int
	isLeaf   bool // it is in a function that the kernel calls, and so calls none itself
}

func (w *hotWriter) program(seed int) {
	w.themes = []theme{theme(w.random.IntN(int(themeCount))), theme(w.random.IntN(int(themeCount)))}
	k := pick(&w.writer, kind{}, kind{}, kind{}, kind{}, kind{}, kind{}, kind{generator: true}, kind{async: true})
	var kernel strings.Builder
	outer := w.text
	w.text, w.indent = &kernel, 1
	w.kernel(k)
	w.rounds(k)
	w.text, w.indent = outer, 0

	w.line("report(%d, %sfunction () {", seed, map[bool]string{true: "async "}[k.async])
	w.indent++
	declared := w.declare(kernel.String())
	w.text.WriteString(kernel.String())
	w.line("restore();")
	for _, name := range declared {
		w.line("describe(%s);", name)
	}
	w.indent--
	w.line("});")
}

// declare writes the variables, classes and functions that some code mentions, and those that they
// mention in turn. It returns the variables.
func (w *hotWriter) declare(code string) (variables []string) {
	leaf := place{numbers: []string{"u"}, objects: []string{"this"}, isLeaf: true}
	free := place{numbers: []string{"u", "v"}, isLeaf: true}
	// Each may mention only those that come after it.
	declarations := []struct {
		name, text string
		isState    bool
	}{
		{"helper", w.fill(free, "let helper = function (u, v) { "+w.choose(helperBodies...)+" };"), false},
		{"points", w.fill(free, "let points = [$new, $new, $new];"), true},
		{"one", w.fill(free, "let one = $new;"), true},
		{"two", w.fill(free, "let two = $new;"), true},
		{"Old", w.fill(leaf, "function Old(x, y) { this.x = x; this.y = y; } Old.prototype.at = function (u) { return $n; };"), false},
		{"Sub", w.fill(leaf, "class Sub extends Point { "+w.choose(subclassBodies...)+" }"), false},
		{"Point", w.fill(leaf, "class Point { "+w.choose(constructors...)+" at(u) { "+w.choose(methodBodies...)+" } "+w.choose(getters...)+" }"), false},
		{"list", w.fill(free, "let list = "+w.choose(lists...)+";"), true},
		{"typed", w.fill(free, "let typed = new $class([$k, $k, $k, $k]);"), true},
		{"odds", w.fill(free, "const odds = [1, $odd, 2, $odd];"), false},
		{"text", `let text = "guard";`, true},
		{"kept", "let kept = null;", true},
	}
	var lines []string
	for _, d := range declarations {
		if !strings.Contains(code, d.name) {
			continue
		}
		code += d.text
		lines = append([]string{d.text}, lines...)
		if d.isState {
			variables = append(variables, d.name)
		}
	}
	for _, line := range lines {
		w.line("%s", line)
	}
	return variables
}

func (w *hotWriter) kernel(k kind) {
	head := map[kind]string{{}: "function", {generator: true}: "function*", {async: true}: "async function"}[k]
	at := place{kind: k, numbers: []string{"a", "b"}}
	w.line("%s kernel(a, start) {", head)
	w.indent++
	w.line("let b = %s;", w.constant())
	w.loop(at)
	if w.oneIn(3) {
		w.statement(at)
	}
	w.line("mark(a);")
	w.line("return b;")
	w.indent--
	w.line("}")
}

// rounds calls the kernel three times. The first call finds all as it is expected to be.
func (w *hotWriter) rounds(k kind) {
	at := place{numbers: []string{"round"}}
	call := w.fill(at, "kernel(round === 2 ? $odd : $k, round === 1 ? $start : 0)")
	w.line("for (let round = 0; round < 3; round++) {")
	w.indent++
	switch {
	case k.generator:
		w.line("try { for (const v of %s) if (mark(v) === 2) %s; } catch (e) { mark(e); }", call, w.disturbance(at))
	case k.async:
		w.line("try { mark(await %s); } catch (e) { mark(e); }", call)
	default:
		w.line("try { mark(%s); } catch (e) { mark(e); }", call)
	}
	w.line("try { if (round === 0) %s; else %s; } catch (e) { mark(e); }", w.disturbance(at), w.disturbance(at))
	w.indent--
	w.line("}")
}

func (w *hotWriter) block(at place, head, tail string) {
	w.line("%s {", head)
	w.indent++
	at.depth++
	for range 1 + w.random.IntN(max(4-at.depth, 1)) {
		w.statement(at)
	}
	if w.oneIn(2) {
		w.line("%s", w.fill(at, "$log = $v;"))
	}
	w.indent--
	w.line("}%s", tail)
}

// loop writes one that ends after a few turns, whatever happens to its counter or to what it goes over.
func (w *hotWriter) loop(at place) {
	counter, turns := w.name("i"), w.name("n")
	head := w.choose(loopHeads[w.theme()]...)
	head = w.fill(at, strings.ReplaceAll(head, "$i", counter))
	if strings.Contains(head, "of points") {
		at.objects = with(at.objects, counter)
	} else {
		at.counters = with(at.counters, counter)
	}
	at.loops++
	w.line("let %s = 0;", turns)
	w.block(at, fmt.Sprintf("%s if (++%s > %d) break; else", head, turns, 7-2*at.loops), "")
}

func (w *hotWriter) statement(at place) {
	switch roll := w.random.IntN(24); {
	case roll == 0 && at.loops < 2 && at.depth < 3:
		w.loop(at)
	case roll == 1 && at.depth < 3:
		w.block(at, w.fill(at, "if ($test)"), w.fill(at, w.choose("", " else $v = $n;")))
	case roll <= 3 && at.depth < 3:
		w.block(at, "try", w.fill(at, w.choose(handlers...)))
	case roll == 4 && at.loops > 0:
		w.line("%s", w.fill(at, "if ($test) "+w.choose("continue;", "break;", "return $n;", "throw $n;")))
	case roll <= 6:
		w.line("if (%s) %s;", w.fill(at, "$test"), w.disturbance(at))
	case roll <= 10 && at.generator:
		w.line("%s", w.fill(at, "yield $n;"))
	case roll <= 10 && at.async:
		w.line("%s", w.fill(at, "$v = await $n;"))
	default:
		w.line("%s", w.fill(at, w.choose(hotStatements[w.theme()]...)))
	}
}

func (w *hotWriter) disturbance(at place) string {
	return w.fill(at, w.choose(disturbances[w.theme()]...))
}
