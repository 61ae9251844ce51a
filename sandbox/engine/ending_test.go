package engine_test

import (
	"strings"
	"testing"

	"unwind/compiler"
	"unwind/compiler/abi"
	"unwind/sandbox/engine"
)

func TestHowRunsEnd(t *testing.T) {
	for _, c := range []struct {
		name, source, stderr string
		status               int
	}{
		{"uncaught", "const e = new TypeError('bad');\ntry {\n  throw e;\n} finally {}", "end.js:3\n  throw e;\n\nTypeError: bad\n", 1},
		{"from the engine", "let o;\no.x;", "end.js:2\no.x;\n\nTypeError: Cannot read properties of undefined (reading 'x')\n", 1},
		{"rejection", "async function f() {\n  await 0;\n  throw new Error('late');\n}\nf();", "end.js:3\n  throw new Error('late');\n\nError: late\n", 1},
		{"in a timer", "setTimeout(() => {\n  throw new Error('t');\n});", "end.js:2\n  throw new Error('t');\n\nError: t\n", 1},
		{"missing method", "\ntry { process['ki' + 'll']; } catch {}", "unwind: process.kill is not supported (line 2)\n", abi.ExitRefused},
		{"missing global", "globalThis['In' + 'tl'].Locale;", "unwind: Intl is not supported (line 1)\n", abi.ExitRefused},
		{"printing a timer", "console.log(setTimeout(() => {}));", "unwind: printing a timer is not supported (line 1)\n", abi.ExitRefused},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := run(t, compile(t, "end.js", c.source, compiler.Options{}).Module(), engine.Config{Target: engine.VM})
			if got.status != c.status || !strings.HasPrefix(got.stderr, c.stderr) {
				t.Errorf("got %+v, want status %d and %q", got, c.status, c.stderr)
			}
		})
	}
}
