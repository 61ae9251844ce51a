package compiler

import (
	"strings"
	"testing"
)

func TestARefusedModuleSaysWhetherAScriptWouldBeAccepted(t *testing.T) {
	for source, want := range map[string]string{
		`with (Math) max(1);`:         "script",
		`010;`:                        "script",
		`return;`:                     "script",
		`function f(a, a) {}`:         "script",
		`"use strict"; 010;`:          "",
		`010; export const a = 1;`:    "",
		`class A { m() { 010; } }`:    "",
		`with (Math) max(1); let ;;(`: "",
	} {
		for _, name := range []string{"main.js", "main.ts"} {
			r := compileText(name, source)
			if !r.Refused() || r.Diagnostics[0].Hint != want {
				t.Errorf("%s: %s: want the hint %q, got %+v", name, source, want, r.Diagnostics)
			}
		}
	}
}

func TestAMentionOfWhatIsMissingIsAWarning(t *testing.T) {
	for source, name := range map[string]string{
		`eval("1");`:          "eval",
		`new Function("");`:   "Function",
		`globalThis.Intl;`:    "Intl",
		`process["kill"];`:    "process.kill",
		`import("./one.js");`: `import("./one.js")`,
		`require("node:fs");`: `require("node:fs")`,
	} {
		r := compileText("main.cjs", source)
		if r.Module() == nil || len(r.Diagnostics) != 1 || !strings.HasPrefix(r.Diagnostics[0].Message, name) {
			t.Errorf("%s: want one warning of %s, got %+v", source, name, r.Diagnostics)
		}
	}
}

func TestAScriptInTypeScriptKnowsWhatNodeGivesIt(t *testing.T) {
	r := compileText("main.cts", `const name: string = __filename; module.exports = exports = require("node:assert");`)
	if r.Module() == nil || len(r.Diagnostics) > 0 {
		t.Errorf("want no diagnostics, got %+v", r.Diagnostics)
	}
}
