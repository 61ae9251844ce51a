package compiler

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"unwind/compiler/ir"
)

func compileText(name, text string) *Result {
	return Compile(Source{Name: name, Text: []byte(text)}, Options{})
}

func TestRefusalsNameTheFeatureAndItsPlace(t *testing.T) {
	const task = `import { go, pause } from "unwind:task"; `
	// The ‸ is where the caret must be.
	for source, want := range map[string]string{
		`let a = ‸/(/;`:                           "Unterminated group",
		`‸with (a) {}`:                            "with",
		`‸@sealed class A {}`:                     "decorator",
		`import fs from ‸"node:fs";`:              "node:fs",
		`import { ‸spawn } from "unwind:task";`:   "exports only",
		`let a; let ‸a;`:                          "already been declared",
		`{ let a; { var ‸a; } }`:                  "already been declared",
		`function f(a) { let ‸a; }`:               "already been declared",
		"// @ts-nocheck\n‸break;":                 "break",
		`const ‸a;`:                               "must be initialized",
		`let async; for (‸async of []);`:          "for (async of",
		`‸return;`:                                "only allowed in a function",
		`function f() { ‸await 1; }`:              "async function",
		`‸f() = 1;`:                               "can be assigned",
		`class A { m() { this.‸#x; } }`:           "#x",
		`class A { m() { var ‸yield; } }`:         "reserved word",
		`class A { constructor() { ‸super(); } }`: "super()",
		`console.log(‸“hi”);`:                     "curly quote “",
		`console.log("hi‸”);`:                     "curly quote ”",
		`const s = "😀é", t = ‸/(/;`:               "Unterminated group",
		"\tlet a =\t‸);":                          "Expression expected",
		task + `const g = ‸go;`:                   "as a value",
		task + `async function f() { ‸pause(); }`: "async function",
		task + `function a() { pause(); } function b() { a(); } ‸[1].map(b);`: "b calls a on line 1, a calls pause on line 1",
		`import { preserve } from "unwind:gc"; ‸preserve(1);`:                 "using _ = preserve",
	} {
		before, after, _ := strings.Cut(source, "‸")
		line, column := strings.Count(before, "\n")+1, len(ir.UTF16(before[strings.LastIndex(before, "\n")+1:]))+1
		r, found := compileText("main.ts", before+after), false
		for _, d := range r.Diagnostics {
			found = found || d.Severity == SeverityError && d.Line == line && d.Column == column && strings.Contains(d.Message, want)
		}
		if !found || r.Module() != nil || r.Failure != nil {
			t.Errorf("%s: want %q at %d:%d, got %+v %v", source, want, line, column, r.Diagnostics, r.Failure)
		}
	}
}

func TestOnlyMissingNamesAreSpecial(t *testing.T) {
	const text = `const Proxy = 1, Object = { defineProperty: 2 };
		console.log(Proxy, Object.defineProperty, typeof window, [].foo, { eval: 1, arguments: 2, static: 3 }.static);
		label: var v = 1;`
	if r := compileText("main.js", text); r.Module() == nil || len(r.Diagnostics) > 0 {
		t.Errorf("%+v %v", r.Diagnostics, r.Failure)
	}
}

func TestTypeErrorsAreWarnings(t *testing.T) {
	r := compileText("main.ts", "const n: number = \"text\";\nconsole.log(n);")
	if d := r.Diagnostics; r.Module() == nil || len(d) != 1 || d[0].Severity != SeverityWarning || !strings.Contains(d[0].Message, "TS2322") {
		t.Errorf("%+v", d)
	}
}

func TestALongBodyIsNotTypeCheckedButKeepsItsEarlyErrors(t *testing.T) {
	long := "let n: number = \"text\";\n" + strings.Repeat("n++;\n", 1600)
	if d := compileText("main.ts", long).Diagnostics; len(d) != 1 || !strings.Contains(d[0].Message, "Types are not checked") {
		t.Errorf("%+v", d)
	}
	if r := compileText("main.ts", long+"const missing;"); !r.Refused() {
		t.Errorf("%+v", r.Diagnostics)
	}
}

func TestNestingLimit(t *testing.T) {
	nested := func(open, close string, n int) string {
		return strings.Repeat(open, n) + "x" + strings.Repeat(close, n)
	}
	for _, form := range [][2]string{{"(", ")"}, {"[", "]"}, {"{", "}"}, {"`${", "}`"}, {"- ", ""}, {"x => ", ""}, {"if (x) ", ""}} {
		if r := compileText("main.js", nested(form[0], form[1], 240)); r.Module() == nil {
			t.Errorf("%q, within the limit: %+v %v", form[0], r.Diagnostics, r.Failure)
		}
		if r := compileText("main.js", nested(form[0], form[1], 20000)); len(r.Diagnostics) != 1 || !r.Diagnostics[0].Limit {
			t.Errorf("%q, past the limit: %+v", form[0], r.Diagnostics)
		}
	}
	flat := `let x = "` + strings.Repeat("(", 600) + `"; // ` + strings.Repeat("[", 600) + "\nx" + strings.Repeat(" + x", 600) + ";" +
		strings.Repeat("x = /[(]/;", 600) + strings.Repeat("if (x) {} else ", 600) + "{}"
	if r := compileText("main.js", flat); r.Module() == nil {
		t.Errorf("chains, strings, patterns and comments do not nest: %+v %v", r.Diagnostics, r.Failure)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "// a comment\nconst größe = `a\n😀`;\nconsole.log(größe, \"日本\");\n"
	utf16 := func(order unicode.Endianness, mark unicode.BOMPolicy, text string) string {
		encoded, _ := unicode.UTF16(order, mark).NewEncoder().String(text)
		return encoded
	}
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	listing := func(text string) string {
		_, body, _ := strings.Cut(ir.Print(mustCompile(t, Source{Name: "main.ts", Text: []byte(text)}, Options{}).Stages[0].Module), "entry:")
		body, _, _ = strings.Cut(body, "return undefined")
		return body
	}
	for name, text := range map[string]string{
		"byte-order mark": "\uFEFF" + clean,
		"CRLF":            crlf,
		"CR":              strings.ReplaceAll(clean, "\n", "\r"),
		"UTF-16LE":        utf16(unicode.LittleEndian, unicode.UseBOM, crlf),
		"UTF-16BE":        utf16(unicode.BigEndian, unicode.UseBOM, clean),
		"bare UTF-16LE":   utf16(unicode.LittleEndian, unicode.IgnoreBOM, clean),
		"shebang":         strings.Replace(clean, "// a comment", "\uFEFF#!/usr/bin/env node", 1),
		"no last newline": strings.TrimSuffix(clean, "\n"),
	} {
		if got, want := listing(text), listing(clean); got != want {
			t.Errorf("%s gives\n%s\nwant\n%s", name, got, want)
		}
	}
	r := compileText("main.ts", "let a = 1;\nconsole.log(\"caf\xe9\");")
	if d := r.Diagnostics; r.Module() == nil || len(d) != 1 || d[0].Line != 2 || d[0].Column != 17 || !strings.Contains(d[0].Message, "UTF-8") {
		t.Errorf("Latin-1: %+v", d)
	}
}

func TestCaretLinesUp(t *testing.T) {
	r := compileText("main.js", "\tf(\"日本\", /(/);")
	want := "main.js:1:10: error: Invalid regular expression: /(/: Unterminated group.\n  \tf(\"日本\", /(/);\n  \t          ^~~\n"
	if got := r.Render(r.Diagnostics[0]); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestNumericLoopIsPlain(t *testing.T) {
	r := compileText("main.ts", `function sum(n: number) { let total = 0; for (let i = 0; i < n; i++) total += Math.sqrt(i) % 3; return total; }
		function count(n: number) { let odd = 0; try { for (let i = 0; i < n; i++) odd = (odd + (i & 1)) | 0; } catch {} return odd; }
		console.log(count(100));`)
	for name, want := range map[string]string{"sum": "f64 = phi", "count": "i32 = iadd"} {
		listing := ir.PrintFunc(r.Module().Func(name))
		for _, unwanted := range []string{"box", "value", "unwind", "exn.", "call"} {
			if !strings.Contains(listing, want) || strings.Contains(listing, unwanted) {
				t.Fatalf("want %q and no %q in\n%s", want, unwanted, listing)
			}
		}
	}
}

func TestCallsUnderTheSameCleanupsShareAPad(t *testing.T) {
	r := compileText("main.js", `globalThis.run = function run(open, f) { using a = open(); const b = f(), { c, d } = f(); return f(b, c, d); };`)
	f := r.Stage("ssa").Module.Func("run")
	if listing := ir.PrintFunc(f); len(f.Slots) > 0 || strings.Count(listing, "= catch") != 1 || strings.Count(listing, "unwind cleanup.pad") != 5 {
		t.Error(listing)
	}
}

func TestDuplicateFallsBackPastItsLimit(t *testing.T) {
	const depth = 12
	text := "function f(g) {" + strings.Repeat("try { if (g()) return 1; } finally { ", depth) + "g();" + strings.Repeat("}", depth+1)
	r := mustCompile(t, Source{Name: "main.js", Text: []byte(text)}, Options{Finally: "duplicate"})
	if d := r.Diagnostics; len(d) != 1 || d[0].Severity != SeverityInfo || !strings.Contains(d[0].Message, "use dispatch") {
		t.Errorf("%+v", d)
	}
	if size := r.Stage("finally").Module.Func("f").NumInstrs; size > 3000 {
		t.Errorf("the function grew to %d instructions", size)
	}
}

func TestCompilesAgreeWhateverRunsBesideThem(t *testing.T) {
	eachFile(t, "programs/coro-app-*.ts", func(t *testing.T, source Source) {
		texts := make([]string, 4)
		var wait sync.WaitGroup
		for n := range texts {
			wait.Go(func() {
				r := Compile(source, Options{EH: ir.EHSjLj})
				for _, stage := range r.Stages {
					texts[n] += ir.Print(stage.Module)
				}
				texts[n] += fmt.Sprint(len(r.Stages), r.Diagnostics)
			})
		}
		wait.Wait()
		for _, text := range texts {
			if text != texts[0] || !strings.Contains(text, " roots\n") {
				t.Fatal("two compiles differ, or did not finish")
			}
		}
	})
}

func TestTypeAt(t *testing.T) {
	source := Source{Name: "main.ts", Text: []byte("const é = \"😀\", list = [1, 2];\nlist;")}
	if hover := TypeAt(source, 1, 18); hover == nil || hover.Text != "list: number[]" || hover.Pos.Column != 17 {
		t.Errorf("%+v", hover)
	}
	if hover := TypeAt(source, 1, 25); hover != nil {
		t.Errorf("a number has no name: %+v", hover)
	}
}
