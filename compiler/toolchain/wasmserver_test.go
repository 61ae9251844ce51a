//go:build linux

package toolchain

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"
)

// Package backend's tests compare the server with llc on real programs.
func TestAWasmServerIsKeptAndLeavesErrorsToLLC(t *testing.T) {
	tools := search(os.Getenv("UNWIND_TOOLCHAIN"))
	const header = "target triple = \"wasm32-unknown-wasip1\"\n"
	for _, flags := range [][]string{
		{"-O0"},
		{"-O0", "-mattr=+bulk-memory", "-wasm-disable-fix-irreducible-control-flow-pass"},
	} {
		for n := range 4 {
			name := fmt.Sprint("name", n)
			object, err := tools.CompileWasm(t.Context(), flags, []byte(header+"define void @"+name+"() {\n ret void\n}"))
			if err != nil || !bytes.Contains(object, []byte(name)) {
				t.Fatalf("got %q, %v", object, err)
			}
		}
		kind, _ := wasmServerFor(flags, []byte(header))
		if idle := tools.servers.idle[kind]; len(idle) != 1 || idle[0].served != 3 {
			t.Errorf("with %v, the servers are %+v", flags, idle)
		}
		if _, err := tools.CompileWasm(t.Context(), flags, []byte(header+"nonsense")); err == nil || !strings.Contains(err.Error(), "nonsense") {
			t.Errorf("bad input gave %v", err)
		}
	}
	if _, ok := wasmServerFor([]string{"-O0", "-exception-model=wasm"}, []byte(header)); ok {
		t.Error("a flag would be ignored")
	}
}
