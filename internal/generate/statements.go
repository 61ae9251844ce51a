package generate

import (
	"fmt"
	"strings"
)

const maxDepth = 6

func (w *writer) statements(s scope, count int) {
	for range count {
		if w.budget > 0 && s.depth < maxDepth && !w.oneIn(3) {
			w.budget--
			s = w.compound(s)
		} else {
			s = w.simple(s)
		}
	}
}

// block writes a head, and the statements after it up to the closing brace, which it leaves to the caller.
func (w *writer) block(s scope, head string, args ...any) {
	w.line(head, args...)
	w.indent++
	s.depth++
	w.line("mark(%d, %s);", w.id(), w.variable(s))
	w.statements(s, 1+w.random.IntN(3))
	if w.oneIn(8) {
		w.line("%s;", w.jump(s))
	}
	w.indent--
}

// simple writes a statement that holds no other, and returns the scope after it.
func (w *writer) simple(s scope) scope {
	switch w.random.IntN(13) {
	case 0, 1:
		w.line("%s %s %s;", w.variable(s), pick(w, "=", "+=", "-=", "||=", "&&="), w.expression(s, 2))
	case 2:
		name := w.name("v")
		w.line("%s %s = %s;", pick(w, "let", "let", "var"), name, w.expression(s, 2))
		s.variables = with(s.variables, name)
	case 3, 4, 5:
		w.line("if (%s) %s;", w.condition(s), w.jump(s))
	case 6:
		w.line("atEnd(() => %s%s);", w.variable(s), pick(w, "", "++"))
	case 7, 8:
		keyword := "using"
		if s.async && w.oneIn(2) {
			keyword = "await using"
		}
		w.line("%s %s = resource(%d);", keyword, w.name("r"), w.id())
	case 9:
		first, second := w.name("v"), w.name("v")
		w.line("let [%s, %s = %s] = %s;", first, second, w.expression(s, 1), w.iterable(s, false))
		s.variables = with(s.variables, first, second)
	case 10:
		w.line("mark(%d, %s);", w.id(), w.call(s, w.expression(s, 1)))
	default:
		w.line("mark(%d, %s);", w.id(), w.suspension(s, w.expression(s, 1)))
	}
	return s
}

func (w *writer) jump(s scope) string {
	switch choice := w.random.IntN(8); {
	case choice < 3 && len(s.breaks) > 0:
		return strings.TrimSpace("break " + pick(w, s.breaks...))
	case choice < 6 && len(s.continues) > 0:
		return strings.TrimSpace("continue " + pick(w, s.continues...))
	case choice%2 == 0:
		return "return " + w.expression(s, 1)
	}
	return fmt.Sprint("throw ", w.id())
}

// compound writes a statement that holds others, and returns the scope after it.
func (w *writer) compound(s scope) scope {
	switch w.random.IntN(12) {
	case 0:
		w.block(s, "if (%s) {", w.condition(s))
		if w.oneIn(2) {
			w.block(s, "} else {")
		}
	case 1, 2, 3:
		w.loop(s)
		return s
	case 4:
		inner, label := s, w.name("block")
		inner.breaks = with(s.breaks, label)
		w.block(inner, "%s: {", label)
	case 5:
		w.choice(s)
	case 6, 7:
		f := callee{w.name("f"), pick(w, kinds...)}
		w.function(s, f.name, f.kind)
		s.functions = with(s.functions, f)
		w.line("mark(%d, %s);", w.id(), w.call(s, w.expression(s, 0)))
		return s
	default:
		w.try(s)
	}
	w.line("}")
	return s
}

func (w *writer) try(s scope) {
	w.block(s, "try {")
	catches := !w.oneIn(3)
	if catches {
		inner, name := s, w.name("e")
		inner.variables = with(s.variables, name)
		w.block(inner, "} catch (%s) { %[1]s = caught(%[1]s);", name)
	}
	if !catches || w.oneIn(2) {
		w.block(s, "} finally {")
	}
}

func (w *writer) choice(s scope) {
	w.line("switch (roll(4)) {")
	s.breaks = with(s.breaks, "")
	fallback := w.random.IntN(4)
	for n := range 3 {
		if n == fallback {
			w.block(s, "default: {")
		} else {
			w.block(s, "case %d: {", n)
		}
		w.line("}%s", pick(w, "", " break;"))
	}
}

// loop ends because what it iterates does, or because it draws on the fuel.
func (w *writer) loop(s scope) {
	inner, label, name := s, w.name("loop"), w.name("i")
	inner.breaks, inner.continues = with(s.breaks, "", label), with(s.continues, "", label)
	end := "}"
	var head string
	switch w.random.IntN(7) {
	case 0:
		head = "while (fuel() && roll(3) > 0)"
	case 1:
		head, end = "do", "} while (fuel() && flip());"
	case 2:
		head = fmt.Sprintf("for (const %s in { a: 1, b: 2 })", name)
	case 3, 4:
		awaits := s.async && w.oneIn(2)
		head = fmt.Sprintf("(let %s of %s)", name, w.iterable(s, awaits))
		if awaits {
			head = "await " + head
		}
		head, inner.variables = "for "+head, with(s.variables, name)
	default:
		head = fmt.Sprintf("for (let %s = 0; %[1]s < 3 && fuel(); %[1]s++)", name)
		inner.variables = with(s.variables, name)
	}
	w.block(inner, "%s: %s {", label, head)
	w.line("%s", end)
}
