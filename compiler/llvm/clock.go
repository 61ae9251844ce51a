package llvm

import (
	ll "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
)

// ClockImport is the function of HopModule by which Wasm reads the real time.
const ClockImport = "clock"

const clockSymbol = "unwind.clock"

// clock declares the function behind host.clock. On a native target the support code has it.
func (e *emitter) clock() *ll.Func {
	attrs := []ll.FuncAttribute{enum.FuncAttrNoUnwind}
	if e.wasm() {
		attrs = append(attrs, ll.AttrPair{Key: "wasm-import-module", Value: HopModule}, ll.AttrPair{Key: "wasm-import-name", Value: ClockImport})
	}
	return e.external(clockSymbol, types.Double, nil, attrs...)
}

// defineClock spares a self-contained module an import that it will never call.
func (e *emitter) defineClock() {
	if !e.wasm() || e.OmitData || e.RealClock {
		return
	}
	delete(e.declared, clockSymbol)
	e.module.NewFunc(clockSymbol, types.Double).NewBlock("entry").NewRet(constant.NewFloat(types.Double, 0))
}
