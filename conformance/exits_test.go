package conformance

import (
	"fmt"
	"strings"
	"testing"

	"unwind/compiler"
	"unwind/sandbox/engine"
)

// The ways out of a try, a catch or a finally block.
var waysOut = []string{"", "return %q;", "break;", "continue;", "throw %q;"}

func leave(way int, where string) string {
	return strings.ReplaceAll(waysOut[way], "%q", `"`+where+`"`)
}

// tryStatement writes a try statement. Part returns the end of each of its blocks.
func tryStatement(name string, hasCatch bool, part func(number int, where string) string) string {
	block := func(number int, where string) string {
		return fmt.Sprintf(`{ path += "%s"; steps++; %s }`, where, part(number, where))
	}
	text := "try " + block(0, "t"+name)
	if hasCatch {
		text += " catch (e) { path += e; " + block(1, "c"+name) + " }"
	}
	return text + " finally " + block(2, "f"+name) + ` path += "a` + name + `";`
}

// inLoop writes a function that runs a statement twice. Its own variable, steps, changes in each
// block, so each handler needs a phi.
func inLoop(statement string) string {
	return fmt.Sprintf("(ways) => { let steps = 0; for (let i = 0; i < 2; i++) { %s path += steps; } return steps; }", statement)
}

const exitsPrelude = `let path = "";
function run(f, ways) {
  path = "";
  try { const result = f(ways); return path + " returns " + result; } catch (e) { return path + " throws " + e; }
}
`

// fixedExits has a function for each try statement whose blocks end in one way each, nested in each
// block of another such statement. A fixed exit leaves dead code and blocks that cannot complete.
func fixedExits() string {
	text, count := exitsPrelude, 0
	for ways := range 5 * 6 * 5 {
		statement := func(name string, ways int, inner func(int) string) string {
			each := []int{ways % 5, ways / 5 % 6, ways / 30}
			return tryStatement(name, each[1] < 5, func(number int, where string) string { return inner(number) + leave(each[number], where) })
		}
		for place := range 3 {
			count++
			outer := statement("0", count*37%150, func(number int) string {
				if number != place {
					return ""
				}
				return statement("1", ways, func(int) string { return "" })
			})
			text += "console.log(run(" + inLoop(outer) + "));\n"
		}
	}
	return text
}

// chosenExits has the whole product: each way out of each of the six blocks, chosen as it runs.
func chosenExits() string {
	choose := func(index int, where string) (text string) {
		for way := 1; way < len(waysOut); way++ {
			text += fmt.Sprintf("if (ways[%d] === %d) %s ", index, way, leave(way, where))
		}
		return text
	}
	var functions []string
	for shape := range 3 * 2 * 2 {
		place, outerCatch, innerCatch := shape%3, shape/3%2 == 0, shape/6 == 0
		inner := tryStatement("1", innerCatch, func(number int, where string) string { return choose(3+number, where) })
		functions = append(functions, inLoop(tryStatement("0", outerCatch, func(number int, where string) string {
			if number == place {
				return inner + choose(number, where)
			}
			return choose(number, where)
		})))
	}
	// A line for each way out of the outer statement, with a hash over those of the inner one.
	return exitsPrelude + "for (const f of [" + strings.Join(functions, ",\n") + `]) {
  for (let outer = 0; outer < 125; outer++) {
    let hash = 0;
    for (let inner = 0; inner < 125; inner++) {
      const ways = [outer % 5, (outer / 5 | 0) % 5, outer / 25 | 0, inner % 5, (inner / 5 | 0) % 5, inner / 25 | 0];
      const text = run(f, ways);
      for (let i = 0; i < text.length; i++) hash = (hash * 31 + text.charCodeAt(i)) | 0;
    }
    console.log(outer, hash);
  }
}`
}

func TestFixedWaysOutOfNestedTry(t *testing.T) {
	t.Parallel()
	source := compiler.Source{Name: "fixed.js", Text: []byte(fixedExits())}
	want := underNode(t, source)
	for n, options := range variants()[:6] {
		result := compile(t, source, options)
		for _, pass := range []string{"build", "finally", "ssa", "roots"} {
			expect(t, result.Stage(pass).Module, engine.Config{Target: engine.VM}, want)
		}
		for number, target := range []string{engine.Wasm, engine.X86, engine.ARM} {
			if *sweep || number == n%3 && n < 3 {
				expect(t, result.Module(), engine.Config{Target: target}, want)
			}
		}
	}
}

func TestEveryWayOutOfNestedTry(t *testing.T) {
	t.Parallel()
	source := compiler.Source{Name: "chosen.js", Text: []byte(chosenExits())}
	want := underNode(t, source)
	for _, options := range variants() {
		if options.Opt != 0 && !*sweep {
			continue
		}
		m := compile(t, source, options).Module()
		expect(t, m, engine.Config{Target: engine.X86}, want)
		if *sweep {
			expect(t, m, engine.Config{Target: engine.ARM}, want)
		}
		if *sweep && options.Opt == 0 {
			expect(t, m, engine.Config{Target: engine.VM}, want)
		}
		// On wazero, table and sjlj take minutes over a quarter of a million throws.
		if options.EH == "check" {
			expect(t, m, engine.Config{Target: engine.Wasm}, want)
		}
	}
}
