package engine_test

import (
	"bytes"
	"fmt"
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
	var source strings.Builder
	source.WriteString("const all = [" + strings.Repeat("() => 1,", 4060) + "];\nlet sum = 0;\n")
	for n := range 30 {
		fmt.Fprintf(&source, "function f%d() { sum += all[%[1]d](); }\ntry { f%[1]d(); } catch {}\n", n)
	}
	source.WriteString("try { console.log(sum + all.length, [...all].map((f) => f()).length, new Map([[1, 2]]), `${sum - 1}`); } catch {}")
	result := compiler.Compile(compiler.Source{Name: "main.js", Text: []byte(source.String())}, compiler.Options{EH: ir.EHTable})
	var stdout bytes.Buffer
	_, err := engine.Run(t.Context(), result.Module(), engine.Config{Target: engine.Wasm, Stdout: &stdout})
	if want := oracle.Run(t.Context(), t, "main.js", source.String()).Stdout; err != nil || stdout.String() != want {
		t.Errorf("got %q and %v, and under Node %q", &stdout, err, want)
	}
}
