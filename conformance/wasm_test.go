package conformance

import (
	"strings"
	"testing"

	"unwind/compiler"
	"unwind/compiler/ir"
	"unwind/sandbox/engine"
)

// Direct exceptions run on an interpreter, so outside a sweep only one program in six is tried.
func TestDirectWasmExceptions(t *testing.T) {
	for _, p := range programs(t) {
		if p.isHeavy() || !*sweep && p.pick()%6 != 0 {
			continue
		}
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			for _, options := range someVariants(p.pick() / 6) {
				if *sweep && options.EH != ir.EHTable {
					continue
				}
				options.EH, options.WasmEH = ir.EHTable, ir.WasmEHDirect
				expect(t, compile(t, p.source, options).Module(), engine.Config{Target: engine.Wasm}, p.want)
			}
		})
	}
}

// On Wasm, a loop's iterator is closed by the wrapper that catches, and not by a handler of its own.
func TestIteratorsCloseInOrderOnWasm(t *testing.T) {
	for _, p := range programs(t) {
		if !strings.HasPrefix(p.name, "for-of-closes") {
			continue
		}
		for _, options := range []compiler.Options{{EH: ir.EHTable}, {EH: ir.EHSjLj}, {EH: ir.EHTable, Opt: 2}, {EH: ir.EHSjLj, Opt: 2}, {WasmEH: ir.WasmEHDirect}} {
			config := engine.Config{Target: engine.Wasm, GCStress: options.EH == ir.EHSjLj}
			expect(t, compile(t, p.source, options).Module(), config, p.want)
		}
		return
	}
	t.Fatal("the program is missing")
}
