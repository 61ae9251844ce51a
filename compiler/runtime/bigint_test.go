package runtime_test

import (
	"strings"
	"testing"

	"unwind/compiler/abi"
	"unwind/compiler/frontend"
)

func TestOnlyAProgramThatCanMakeABigIntIsCompiledToExpectOne(t *testing.T) {
	for source, want := range map[string]bool{
		`1n`:                             true,
		`new DataView(b)`:                true,
		`globalThis["Big" + "Int"]`:      true,
		`globalThis.global.BigInt`:       true,
		`globalThis.valueOf()`:           true,
		`process.hrtime.bigint()`:        true,
		`const { hrtime } = process`:     true,
		`new Uint8Array(1)`:              false,
		`globalThis.count = 1`:           false,
		`process.exit(process.hrtime())`: false,
		`let BigInt; BigInt(1)`:          false,
	} {
		m, diagnostics := frontend.Build(frontend.Source{Name: "main.js", Text: source, JavaScript: true}, nil)
		if m == nil || m.BigInts != want {
			t.Errorf("%s: want %v, got the opposite or %v", source, want, diagnostics)
		}
	}
}

func TestABigIntThatTheCompilerCouldNotForeseeIsRefused(t *testing.T) {
	_, stderr, status := runOnVM(t, `Object.defineProperty(Object.prototype, "self2", { get() { return this; } }); self2.BigInt(1)`)
	if status != abi.ExitRefused || !strings.Contains(stderr, "BigInt") {
		t.Errorf("want a refusal, got status %d: %s", status, stderr)
	}
}
