package llvm

import (
	"cmp"

	"github.com/llir/llvm/ir/value"

	"unwind/compiler/ir"
	"unwind/internal/target"
)

// mechanism is how one exception strategy gets control to a handler on one kind of target. Under
// every one, the thrown value travels at abi.ExnValue, where the collector sees it.
type mechanism struct {
	returns bool // a throw returns to each caller, which tests a flag
	unwinds bool // an exception passes through frames, so LLVM must not be told nounwind
	tables  bool // each function needs an entry in .eh_frame
	invokes bool // a call that has a handler is an invoke

	// Each of these may be nil, if the strategy has nothing to do there.
	prepare func(fe *funcEmitter)                  // in the prologue
	land    func(fe *funcEmitter, pad *ir.Instr)   // where a handler starts
	throw   func(fe *funcEmitter, throw *ir.Instr) // once the value is in flight
	// call emits a call that has a handler, and goes on where it has returned.
	call func(fe *funcEmitter, callee value.Value, args []value.Value, handler *ir.Block) value.Value

	support string // the file in support/ with the rest of its code

	// Only on Wasm.
	catch   catcher  // what a wrapper does
	llcFlag string   // what has llc use the exception instructions
	exports []string // what a program's module needs of the support code
}

// mechanisms has the one entry that a strategy needs in this package and in backend.
var mechanisms = map[string]struct{ native, wasm mechanism }{
	ir.EHCheck: {
		native: mechanism{returns: true, land: (*funcEmitter).clearFlag},
		wasm:   mechanism{returns: true, land: (*funcEmitter).clearFlag},
	},
	ir.EHSjLj: {
		native: mechanism{prepare: (*funcEmitter).prepareJumps, throw: (*funcEmitter).longjmp},
		wasm: mechanism{
			unwinds: true, land: (*funcEmitter).clearFlag, throw: outOfFunction((*funcEmitter).longjmp),
			call: (*funcEmitter).callWrapped, catch: (*emitter).catchWithSetjmp,
			support: "wasm-sjlj.ll", llcFlag: "-wasm-enable-sjlj",
			exports: []string{"__c_longjmp", "__wasm_setjmp", "__wasm_setjmp_test", "__wasm_longjmp"},
		},
	},
	ir.EHTable: {
		native: mechanism{
			unwinds: true, tables: true, invokes: true,
			prepare: (*funcEmitter).preparePads, land: (*funcEmitter).landingPad, throw: (*funcEmitter).raise,
			call: (*funcEmitter).invoke, support: "native-table.ll",
		},
		wasm: mechanism{
			unwinds: true, land: (*funcEmitter).clearFlag, throw: outOfFunction((*funcEmitter).throwTag),
			call: (*funcEmitter).callWrapped, catch: (*emitter).catchWithTable,
			support: "wasm-table.ll", llcFlag: "-wasm-enable-eh", exports: []string{"__cpp_exception"},
		},
	},
}

func mechanismOf(engine, eh string) mechanism {
	entry := mechanisms[cmp.Or(eh, ir.EHCheck)]
	if engine == target.Wasm {
		return entry.wasm
	}
	return entry.native
}

// WasmExceptionFlag returns the flag that llc needs for a strategy on Wasm, or nothing if the
// strategy uses none of Wasm's exception instructions.
func WasmExceptionFlag(eh string) string { return mechanismOf(target.Wasm, eh).llcFlag }
