package generate

import "fmt"

func (w *writer) variable(s scope) string {
	// Recent variables are the likeliest, so that values flow through the code nearby.
	return s.variables[max(w.random.IntN(len(s.variables)), w.random.IntN(len(s.variables)))]
}

// expression is mostly a small integer, and now and then a fraction, a string or undefined,
// so that the types pass has something to prove and something to give up on.
func (w *writer) expression(s scope, depth int) string {
	if depth == 0 {
		if w.oneIn(25) {
			return pick(w, "0.5", "2147483647", `"s"`, "undefined", "true", "(-0)")
		}
		return pick(w, w.variable(s), w.variable(s), fmt.Sprint(w.random.IntN(7)))
	}
	operand := func() string { return w.expression(s, w.random.IntN(depth)) }
	switch w.random.IntN(14) {
	case 0, 1, 2:
		return fmt.Sprintf("(%s %s %s)", operand(), pick(w, "+", "-", "-", "*", "%", "&", "|", "^", ">>", ">>>", "<<"), operand())
	case 3:
		return fmt.Sprintf("(%s ? %s : %s)", w.condition(s), operand(), operand())
	case 4:
		return fmt.Sprintf("(%s %s %s)", operand(), pick(w, "&&", "||", "??"), operand())
	case 5:
		return fmt.Sprintf("(%s%s)", w.variable(s), pick(w, "++", "--"))
	case 6:
		return fmt.Sprintf("risky(%d, %s)", w.id(), operand())
	case 7, 8:
		return w.call(s, operand())
	case 9, 10, 11:
		return w.suspension(s, operand())
	}
	return operand()
}

func (w *writer) condition(s scope) string {
	if w.oneIn(3) {
		return fmt.Sprintf("%s %s %s", w.variable(s), pick(w, "<", ">=", "===", "!=="), w.expression(s, 0))
	}
	return "flip()"
}

// call runs an earlier function while there is fuel.
func (w *writer) call(s scope, argument string) string {
	if len(s.functions) == 0 {
		return fmt.Sprintf("mark(%d, %s)", w.id(), argument)
	}
	f := pick(w, s.functions...)
	call := w.start(f.name, f.kind, argument)
	switch {
	case f.kind.async && s.async && !w.oneIn(4):
		call = "await " + call
	case f.kind.async:
		call = fmt.Sprintf("detach(%d, %s)", w.id(), call)
	}
	return fmt.Sprintf("(fuel() ? %s : 0)", call)
}

// suspension yields or awaits a value, where the function can.
func (w *writer) suspension(s scope, value string) string {
	switch {
	case s.generator && w.oneIn(5):
		return fmt.Sprintf("(yield* %s)", w.iterable(s, s.async))
	case s.generator && (!s.async || w.oneIn(2)):
		return fmt.Sprintf("(yield %s)", value)
	case s.async && w.oneIn(2):
		return fmt.Sprintf("(await later(%d, %s))", w.id(), value)
	case s.async:
		return fmt.Sprintf("(await %s)", value)
	}
	return value
}

// iterable is an array, an iterator that marks its steps, or an earlier generator.
func (w *writer) iterable(s scope, async bool) string {
	if len(s.functions) > 0 {
		if f := pick(w, s.functions...); f.kind.generator && (async || !f.kind.async) {
			return fmt.Sprintf("(fuel() ? %s(%s) : [])", f.name, w.expression(s, 0))
		}
	}
	if w.oneIn(3) {
		return fmt.Sprintf("[%s, %s]", w.expression(s, 0), w.expression(s, 0))
	}
	if async && w.oneIn(2) {
		return fmt.Sprintf("asyncCounter(%d)", w.id())
	}
	return fmt.Sprintf("counter(%d)", w.id())
}
