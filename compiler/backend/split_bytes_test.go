package backend

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"unwind/compiler"
	"unwind/compiler/ir"
	"unwind/compiler/toolchain"
)

// From its second module on, a process compiles Wasm at -O0 in an llc that it keeps.
func TestAKeptLLCMakesTheBytesThatANewOneDoes(t *testing.T) {
	paths, _ := filepath.Glob("../../testdata/programs/*.[tj]s")
	const every = 8
	if len(paths) < 9*every {
		t.Fatalf("there are only %d programs", len(paths))
	}
	for n := 0; n < len(paths); n += every {
		source, err := os.ReadFile(paths[n])
		if err != nil {
			t.Fatal(err)
		}
		options := compiler.Options{EH: []string{ir.EHCheck, ir.EHSjLj, ir.EHCheck, ir.EHTable}[n/every%4]}
		module := compiler.Compile(compiler.Source{Name: filepath.Base(paths[n]), Text: source}, options).Module()
		u, err := newUnit(t.Context(), module, Options{Target: toolchain.Wasm, NoLines: true}, true)
		if err != nil {
			t.Fatal(err)
		}
		got, err := u.recipe().pipe(t.Context(), u.text)
		want, llcErr := toolchain.Find().Pipe(t.Context(), toolchain.LLC, append(u.recipe().llc, objectFile.flag, "-o", "-"), u.text)
		if err != nil || llcErr != nil || !bytes.Equal(got, want) {
			t.Errorf("%s with %s: %d bytes (%v), and from llc %d (%v)", paths[n], options.EH, len(got), err, len(want), llcErr)
		}
	}
}
