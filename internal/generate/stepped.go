package generate

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// steppedPrelude keeps in `how` the completion that is on its way, in the words of the stepper.
const steppedPrelude = `let how = "normal", state = %d, fuel = 12;
function roll(sides) { state = (state * 75 + 74) %% 65537; return (state >> 3) %% sides; }
function risky(id) { if (roll(3) === 0) { how = "throw " + id; throw id; } return id; }
function resource() { return { [Symbol.dispose]() {} }; }
function resume(it, n) {
  const way = n < 2 ? 9 : roll(6);
  if (way === 0) { how = "return -1"; return it.return(-1); }
  if (way === 1) { how = "throw -2"; return it.throw(-2); }
  return it.next(n);
}
function drive(it) { for (let n = 0; n < 5; n++) resume(it, n); return 0; }
async function driveAsync(it) { for (let n = 0; n < 5; n++) await resume(it, n); return 0; }
`

// Stepped returns a program for testing the stepper, and a twin that says what the stepper must show.
//
// The two differ only in their calls of console.log, each on a line of its own. The program prints some
// of its variables, so that others are dead. The twin prints, as JSON, the line, the pending completion
// and every variable in scope.
func Stepped(seed int) (program, twin string) {
	var text strings.Builder
	w := &stepWriter{writer: writer{random: rand.New(rand.NewPCG(uint64(seed), 1)), text: &text, budget: 9}, twins: map[int]string{}}
	fmt.Fprintf(&text, steppedPrelude, seed%65536)
	w.line("let shared = 0;")
	k := pick(&w.writer, kinds...)
	w.function(stepScope{variables: []string{"shared"}}, "main", k)
	w.line("for (let round = 0; round < 3; round++) try { await %s; } catch {}", startOf("main", k, "round"))

	lines := strings.Split(text.String(), "\n")
	for number, line := range w.twins {
		lines[number-1] = line
	}
	return text.String(), strings.Join(lines, "\n")
}

type stepWriter struct {
	writer
	twins map[int]string // by line
}

type stepScope struct {
	kind
	depth     int
	variables []string // innermost last
	declared  []string // in this block
	labels    []label
	pending   string // the constant that holds the completion of the finally block that this is in
	guards    int    // how many try blocks with a finally it is in
}

type label struct {
	name   string
	isLoop bool
}

// steppedNames are few, so that they shadow each other, and some are those of the compiler's own slots.
var steppedNames = []string{"a", "b", "c", "result", "completion", "exception", "tmp", "env"}

func startOf(name string, k kind, argument string) string {
	call := fmt.Sprintf("%s(%s)", name, argument)
	switch {
	case k.generator && k.async:
		return "driveAsync(" + call + ")"
	case k.generator:
		return "drive(" + call + ")"
	}
	return call
}

func (s stepScope) declare(name string) stepScope {
	s.variables = append(slices.DeleteFunc(slices.Clone(s.variables), func(old string) bool { return old == name }), name)
	s.declared = with(s.declared, name)
	return s
}

func (w *stepWriter) function(outer stepScope, name string, k kind) {
	head := map[bool]string{false: "function", true: "async function"}[k.async] + map[bool]string{true: "*"}[k.generator]
	parameter := w.name("p")
	inner := stepScope{kind: k, depth: outer.depth, variables: with(outer.variables, parameter)}
	w.block(inner, "", "%s %s(%s) {", head, name, parameter)
	w.line("}")
}

// block writes a head, and a block that ends with the given statement. It leaves out the closing brace.
// The block's variables come first and start from no outer one, so that none is used in its dead zone.
func (w *stepWriter) block(s stepScope, last, head string, args ...any) {
	w.line(head, args...)
	w.indent++
	s.depth++
	s.declared = nil
	for range w.random.IntN(3) {
		if name := pick(&w.writer, steppedNames...); !slices.Contains(s.declared, name) {
			w.line("let %s = %s;", name, pick(&w.writer, fmt.Sprint(w.id()), "roll(9)", `"s" + roll(9)`, "roll(2) === 0", "roll(9) / 2"))
			s = s.declare(name)
		}
	}
	w.print(s)
	for range 2 + w.random.IntN(3) {
		if w.budget > 0 && s.depth < maxDepth && w.oneIn(2) {
			w.budget--
			w.compound(s)
		} else {
			w.simple(s)
		}
	}
	w.print(s)
	if last != "" {
		w.line("%s", last)
	}
	w.indent--
}

func (w *stepWriter) print(s stepScope) {
	number := strings.Count(w.text.String(), "\n") + 1
	printed := slices.DeleteFunc(slices.Clone(s.variables), func(string) bool { return w.oneIn(2) })
	w.line("console.log(%s);", strings.Join(with([]string{fmt.Sprint(number)}, printed...), ", "))
	w.twins[number] = fmt.Sprintf("console.log(JSON.stringify({line: %d, pending: %s, printed: %q, variables: {%s}}));",
		number, map[bool]string{false: s.pending, true: `""`}[s.pending == ""], strings.Join(printed, " "), strings.Join(s.variables, ", "))
}

func (w *stepWriter) variable(s stepScope) string { return pick(&w.writer, s.variables...) }

func (w *stepWriter) value(s stepScope) string {
	id := w.id()
	values := []string{
		fmt.Sprint(id), fmt.Sprintf(`"t%d"`, id), w.variable(s), w.variable(s), fmt.Sprintf("risky(%d)", id),
		fmt.Sprintf("(%s | 0) + 1", w.variable(s)), fmt.Sprintf("roll(2) ? %s : %d", w.variable(s), id), "roll(2) === 0 && roll(2) === 0",
	}
	if s.async {
		values = append(values, fmt.Sprint("await ", id), "await "+w.variable(s))
	}
	if s.generator {
		values = append(values, fmt.Sprint("yield ", id), "yield "+w.variable(s))
	}
	return pick(&w.writer, values...)
}

func (w *stepWriter) simple(s stepScope) {
	switch choice := w.random.IntN(12); {
	case choice < 5:
		w.line("%s = %s;", w.variable(s), w.value(s))
	case choice < 6:
		w.line("if (roll(2)) %s = %s;", w.variable(s), w.value(s))
	case choice < 7:
		w.line("%s %s = resource();", map[bool]string{false: "using", true: "await using"}[s.async && w.oneIn(2)], w.name("r"))
	case choice < 8 && w.oneIn(3):
		w.line("(() => { %s = %d; })();", w.variable(s), w.id())
	case choice < 9:
		w.print(s)
	default:
		w.line("if (roll(%d) === 0) { %s }", 4-min(s.guards, 2), w.exit(s))
	}
}

func (w *stepWriter) exit(s stepScope) string {
	choice, id := w.random.IntN(5), w.id()
	switch {
	case choice < 2 && len(s.labels) > 0:
		target := pick(&w.writer, s.labels...)
		if target.isLoop && w.oneIn(2) {
			return `how = "jump"; continue ` + target.name + ";"
		}
		return `how = "jump"; break ` + target.name + ";"
	case choice == 2:
		return fmt.Sprintf(`how = "throw %d"; throw %[1]d;`, id)
	case choice == 3:
		return fmt.Sprintf(`how = "return " + JSON.stringify(%s); return %[1]s;`, w.variable(s))
	}
	return fmt.Sprintf(`how = "return %d"; return %[1]d;`, id)
}

func (w *stepWriter) compound(s stepScope) {
	inner := s
	switch w.random.IntN(10) {
	case 0:
		w.block(s, "", "if (roll(2)) {")
		w.block(s, "", "} else {")
	case 1, 2:
		name, counter := w.name("loop"), w.name("i")
		inner.labels = with(s.labels, label{name, true})
		head := pick(&w.writer, "%s: for (let %s = 0; %[2]s < 2 && fuel-- > 0; %[2]s++) {", "%s: for (let %s of [7, 8]) {")
		w.block(inner.declare(counter), "", head, name, counter)
	case 3:
		name := w.name("block")
		inner.labels = with(s.labels, label{name, false})
		w.block(inner, "", "%s: {", name)
	case 4:
		name, k := w.name("f"), pick(&w.writer, kinds...)
		k.async = k.async && s.async // nothing may run beside its caller, as there is only one `how`
		w.function(s, name, k)
		w.line("%s%s;", map[bool]string{true: "await "}[k.async], startOf(name, k, w.variable(s)))
		return
	case 5:
		caught := w.name("e")
		w.block(s, "", "try {")
		w.block(inner.declare(caught), "", "} catch (%s) {", caught)
	default:
		inner.guards++
		w.block(inner, `how = "normal";`, "try {")
		s.pending = w.name("pending")
		w.block(s, "how = "+s.pending+";", "} finally { const %s = how;", s.pending)
	}
	w.line("}")
}
