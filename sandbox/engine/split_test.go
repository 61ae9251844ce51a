package engine_test

import (
	"bytes"
	"strings"
	"testing"

	"unwind/compiler"
	"unwind/compiler/ir"
	"unwind/internal/oracle"
	"unwind/sandbox/engine"
)

// The functions alone would fit in the program's part of Wasm's table, but not with the wrappers.
func TestWrappersCountTowardWasmsFunctionTable(t *testing.T) {
	t.Parallel()
	source := "const all = [" + strings.Repeat("() => 1,", 4092) + `];
		let o = { n: 1 };
		try {
			o.n = o.n + all.length - all[1]() * 2 / 1 % 5 ** o.n;
			o[o.n] = o.n < 1 | o.n > 2 & o.n <= 3 ^ o.n >= 4 << o.n >> o.n >>> o.n;
			console.log(-o.n, o.n++, "n" in o, o instanceof Object, delete o.x, o == 1);
			console.log([...all].map((f) => f()).length, new Map([[1, 2]]), Object.keys({ ...o }));
		} catch {}`
	result := compiler.Compile(compiler.Source{Name: "main.js", Text: []byte(source)}, compiler.Options{EH: ir.EHTable})
	var stdout bytes.Buffer
	_, err := engine.Run(t.Context(), result.Module(), engine.Config{Target: engine.Wasm, Stdout: &stdout})
	if want := oracle.Run(t.Context(), t, "main.js", source).Stdout; err != nil || stdout.String() != want {
		t.Errorf("got %q and %v, and under Node %q", &stdout, err, want)
	}
}
