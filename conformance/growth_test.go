package conformance

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"unwind/compiler"
	"unwind/compiler/backend"
	"unwind/compiler/ir"
	"unwind/sandbox/engine"
)

func numbered(count int, format string) string {
	var text strings.Builder
	for n := range count {
		fmt.Fprintf(&text, format, n)
	}
	return text.String()
}

func instructionsOf(t *testing.T, text string, opt int) (count int) {
	for _, f := range compile(t, compiler.Source{Name: "growth.js", Text: []byte(text)}, compiler.Options{Opt: opt}).Module().Funcs {
		for instr := range f.AllInstrs() {
			count += 1 + len(instr.Args)
		}
	}
	return count
}

func TestCodeGrowsNoFasterThanItsSource(t *testing.T) {
	for name, c := range map[string]struct {
		program func(n int) string
		growth  int
	}{
		"variables across awaits": {func(n int) string {
			return numbered(n, "const v%[1]d = await [%[1]d];") + numbered(n, "console.log(v%d);")
		}, 12},
		"and one handler for all": {func(n int) string {
			return "try {" + numbered(n, "const v%[1]d = await [%[1]d];") + numbered(n, "console.log(v%d);") + "} catch { await 0; }"
		}, 12},
		"and an early exit after each": {func(n int) string {
			return "export async function f() {" + numbered(n, "const v%[1]d = await [%[1]d]; if (!v%[1]d) return await 0;") +
				numbered(n, "console.log(v%d);") + "} f();"
		}, 12},
		"records": {func(n int) string { return "console.log([" + numbered(n, `{ id: %d, tags: ["a", -1, null] },`) + "]);" }, 1},
		"numbers": {func(n int) string { return "console.log([" + numbered(10*n, "%d,") + "]);" }, 1},
	} {
		for _, opt := range []int{0, 2} {
			if small, large := instructionsOf(t, c.program(50), opt), instructionsOf(t, c.program(500), opt); large > c.growth*small {
				t.Errorf("%s at -O%d: ten times the source took the IR from %d to %d", name, opt, small, large)
			}
		}
	}
}

// The rule is that of TestOnlyLiveValuesKeepAnObject, in a coroutine whose values stay in its frame.
func TestALargeFrameKeepsOnlyLiveValues(t *testing.T) {
	source := compiler.Source{Name: "frame.js", Text: []byte(`import { gc } from "unwind:gc";
		const refs = [];
		function watched() { const object = {}; refs.push(new WeakRef(object)); return object; }
		function report() { gc(); console.log(refs.map((ref) => ref.deref() ? "alive" : "dead").join()); }
		function* large(argument, isTaken) {` + numbered(40, "const v%d = yield;") + `
			const used = watched(), onOneBranch = watched();
			yield report();
			String(argument);
			String(used);
			report();
			if (isTaken()) String(onOneBranch);
			yield;
			yield report();
			return ` + numbered(40, "v%d +") + `0;
		}
		[...large(watched(), () => refs.length === 0)];`)}
	want := outcome{stdout: "alive,alive,alive\ndead,dead,alive\ndead,dead,dead\n"}
	for _, options := range variants()[:3] {
		result := compile(t, source, options)
		for _, stage := range result.Stages {
			expect(t, stage.Module, engine.Config{Target: engine.VM}, want)
		}
		expect(t, result.Module(), engine.Config{Target: engine.X86}, want)
	}
}

// These would not fit in their memory if a long slice were a copy, or if a short one kept its string alive.
func TestSlicesTakeLittleMemory(t *testing.T) {
	for text, want := range map[string]string{
		`const all = ["x".repeat(100000)];
		while (all.length < 5000) all.push(all.at(-1).slice(1));
		console.log(all.at(-1).length);`: "95001\n",
		`const all = [], text = "x".repeat(500000);
		while (all.length < 5000) all.push(text.substring(400000 + all.length));
		console.log(all.at(-1).length);`: "95001\n",
		`const all = [];
		while (all.length < 200) all.push("x".repeat(500000).slice(100, 200));
		console.log(all.join("").length);`: "20000\n",
	} {
		m := compile(t, compiler.Source{Name: "slices.js", Text: []byte(text)}, compiler.Options{}).Module()
		expect(t, m, engine.Config{Target: engine.VM, MemoryLimit: 16 << 20}, outcome{stdout: want})
	}
}

func TestAHugeFunctionIsSparedLLVMsOptimiser(t *testing.T) {
	text := `function small(n) { return n % 7; }
		export function huge(total) {` + "try {" + numbered(1500, "total += small(total + %d);") + "} catch { total = 0; }" + `return total; }
		console.log([1].map(huge)[0] > 0);`
	for _, eh := range []string{ir.EHCheck, ir.EHTable} {
		m := compile(t, compiler.Source{Name: "huge.js", Text: []byte(text)}, compiler.Options{Opt: 2, EH: eh}).Module()
		emitted, err := backend.LLVM(t.Context(), m, backend.Options{Target: engine.X86, Opt: 2})
		if err != nil {
			t.Fatal(err)
		}
		spared := regexp.MustCompile(`(?m)^define .*@js\.(\w+).* optnone`).FindAllSubmatch(emitted.Data, -1)
		if len(spared) != 1 || string(spared[0][1]) != "huge" {
			t.Errorf("%s: spared %q", eh, spared)
		}
		for _, target := range []string{engine.Wasm, engine.X86} {
			expect(t, m, engine.Config{Target: target, Opt: 2}, outcome{stdout: "true\n"})
		}
	}
}

func TestPinnedRootsKeepTheirValues(t *testing.T) {
	source := compiler.Source{Name: "pinned.js", Text: []byte(`import { gc } from "unwind:gc";
		function make(n) { if (n === 400) throw [n]; return JSON.parse("[" + n + "]"); }
		function large(argument) {
			const watched = {}, ref = new WeakRef(watched);
			let latest = make(1), sum = 0;` + numbered(400, "const v%[1]d = make(%[1]d);") + `
			try { latest = make(2); make(400); } catch (error) { gc(); sum = error[0] + latest[0]; }
			gc();
			console.log(ref.deref() === watched);
			gc();
			console.log(ref.deref());` + numbered(400, "sum += v%d[0];") + `
			return sum + argument[0];
		}
		console.log(large(make(3)));`)}
	for _, options := range variants()[:3] {
		m := compile(t, source, options).Module()
		for _, target := range []string{engine.VM, engine.X86} {
			expect(t, m, engine.Config{Target: target, GCStress: true}, outcome{stdout: "true\nundefined\n80205\n"})
		}
	}
}
