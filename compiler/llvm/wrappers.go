package llvm

import (
	ll "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"unwind/compiler/abi"
	"unwind/compiler/image"
	"unwind/compiler/ir"
)

// On Wasm, a call that has a handler goes through a wrapper that holds the only invoke or setjmp,
// and reports an exception in the flag at abi.ExnPending. Any larger shape gives wrong answers:
// wazero's compiler puts locals back to what they were when the try was entered, and leaves stale
// handlers when a catch jumps past an enclosing try_table.

// wazero also copies its whole stack at each try, and never shrinks that stack: it grows with each
// catch and with each deep recursion. So a wrapper reaches its try through a hop, which a host may
// run on a new stack. In a self-contained module the hop is a plain call.

// The import by which a wrapper hops, and the runtime's export that the host then calls with the
// same argument.
const (
	HopModule = "unwind"
	HopImport = "hop"
	HopExport = "unwind.enter"

	hopSymbol = "unwind.hop"
	hopWords  = abi.EngineArea + 0x100 // a wrapper's arguments, and then its result
)

// WasmHandlerDepth is what each active wrapper adds to the call depth. wazero keeps a copy of a
// stack for each, so they must run out much sooner than calls do.
const WasmHandlerDepth = 12

// TableEntries returns the most entries that a program can take in Wasm's function table: one for
// each function that has a code id, and one for the body of each wrapper.
func TableEntries(m *ir.Module) int {
	type callee struct {
		op ir.Op
		f  *ir.Func
	}
	entries, wrapped := 0, map[callee]bool{}
	for _, f := range m.Funcs {
		if f.HasCode() {
			entries++
		}
		for instr := range f.AllInstrs() {
			if instr.Handler() != nil {
				wrapped[callee{instr.Op, instr.Func}] = true
			}
		}
	}
	return entries + len(wrapped)
}

// callWrapped calls a function or a code pointer through its wrapper, and tests the flag.
func (fe *funcEmitter) callWrapped(callee value.Value, args []value.Value, handler *ir.Block) value.Value {
	if iterations := onlyCloses(fe.current); iterations != nil && !fe.source.Runtime {
		return fe.callListingIterations(callee, args, iterations)
	}
	name := "try.code"
	direct, isDirect := callee.(*ll.Func)
	if isDirect {
		name = "try." + direct.Name()
	} else {
		args = append(args, callee)
	}
	if fe.wrappers[name] == nil {
		result := callee.Type().(*types.PointerType).ElemType.(*types.FuncType).RetType
		fe.wrappers[name] = fe.wrapper(name, result, typesOf(args), direct)
	}
	result, returned := fe.b.NewCall(fe.wrappers[name], args...), fe.newBlock("returned")
	fe.rarely(fe.b.NewCondBr(fe.pending(), fe.edge(handler), returned), 0)
	fe.moveTo(returned)
	return result
}

// outOfFunction uses a way of throwing only where the exception leaves the function. Only a wrapper
// may catch, and a throw to a handler of the same function needs none.
func outOfFunction(throw func(*funcEmitter, *ir.Instr)) func(*funcEmitter, *ir.Instr) {
	return func(fe *funcEmitter, instr *ir.Instr) {
		if instr.Handler() != nil {
			fe.b.NewBr(fe.edge(instr.Handler()))
		} else {
			throw(fe, instr)
		}
	}
}

// throwTag is Wasm's own throw, with the tag that C++ uses.
func (fe *funcEmitter) throwTag(*ir.Instr) {
	fe.callExternal(fe.b, "llvm.wasm.throw", types.Void, []value.Value{i32(0), fe.fixed(exceptionAddress, types.I8)})
	fe.b.NewUnreachable()
}

// catcher fills in the body of a wrapper, with a call and the two blocks where that can go on.
type catcher func(e *emitter, fn *ll.Func, callee value.Value, args []value.Value) (returned value.Value, normal, caught *ll.Block)

// wrapper defines a wrapper. With no direct callee, its last parameter is the one to call.
func (e *emitter) wrapper(name string, result types.Type, paramTypes []types.Type, direct *ll.Func) *ll.Func {
	outer, inner := e.module.NewFunc(name, result), e.module.NewFunc(name+".body", types.Void)
	for _, fn := range []*ll.Func{outer, inner} {
		fn.Linkage, fn.FuncAttrs = enum.LinkageInternal, []ll.FuncAttribute{enum.FuncAttrNoInline}
	}
	before, after := outer.NewBlock("entry"), inner.NewBlock("entry")
	if hopWords+8*len(paramTypes) > codeTable {
		e.fail("%s has too many parameters", name)
	}
	var args []value.Value
	for n, t := range paramTypes {
		param, place := ll.NewParam("", t), e.fixed(uint32(hopWords+8*n), t)
		outer.Params, outer.Sig.Params = append(outer.Params, param), append(outer.Sig.Params, t)
		before.NewStore(param, place)
		args = append(args, after.NewLoad(t, place))
	}
	var callee value.Value = direct
	if direct == nil {
		callee, args = args[len(args)-1], args[:len(args)-1]
	}
	args[0] = after.NewAdd(args[0], i64(WasmHandlerDepth<<image.DepthShift))
	outerIteration := before.NewLoad(types.I64, e.openIterations())
	e.callExternal(before, hopSymbol, types.Void, []value.Value{inner},
		ll.AttrPair{Key: "wasm-import-module", Value: HopModule}, ll.AttrPair{Key: "wasm-import-name", Value: HopImport})

	done := e.closeAbandonedSince(before, outerIteration)
	returned, normal, caught := e.how.catch(e, inner, callee, args)
	if result == types.Void {
		done.NewRet(nil)
	} else {
		normal.NewStore(returned, e.fixed(hopWords, result))
		done.NewRet(done.NewLoad(result, e.fixed(hopWords, result)))
	}
	normal.NewRet(nil)
	caught.NewStore(i32(1), e.fixed(abi.ExnPending, types.I32))
	caught.NewRet(nil)
	return outer
}

// defineHop gives a self-contained module the hop that it would otherwise import.
func (e *emitter) defineHop() {
	if e.how.catch == nil || e.OmitData {
		return
	}
	delete(e.declared, hopSymbol)
	body := ll.NewParam("body", types.NewPointer(types.NewFunc(types.Void)))
	b := e.module.NewFunc(hopSymbol, types.Void, body).NewBlock("entry")
	b.NewCall(body)
	b.NewRet(nil)
}

func (e *emitter) catchWithTable(fn *ll.Func, callee value.Value, args []value.Value) (returned value.Value, normal, caught *ll.Block) {
	fn.Personality = e.wasmPersonality()
	normal, dispatch, handler, caught := fn.NewBlock("normal"), fn.NewBlock("dispatch"), fn.NewBlock("handler"), fn.NewBlock("caught")
	invoke := fn.Blocks[0].NewInvoke(callee, args, normal, dispatch)
	invoke.FuncAttrs = []ll.FuncAttribute{enum.FuncAttrNoInline}
	e.catchEverything(dispatch, handler, caught)
	return invoke, normal, caught
}

func (e *emitter) catchWithSetjmp(fn *ll.Func, callee value.Value, args []value.Value) (returned value.Value, normal, caught *ll.Block) {
	const wasmJumpBufferSize = 16
	entry, normal, caught := fn.Blocks[0], fn.NewBlock("normal"), fn.NewBlock("caught")
	buffer := entry.NewAlloca(types.I8)
	buffer.NElems, buffer.Align = i32(wasmJumpBufferSize), 4
	outer := entry.NewLoad(types.I8Ptr, e.armed())
	entry.NewCondBr(e.callSetjmp(entry, buffer), normal, caught)
	normal.NewStore(buffer, e.armed())
	call := normal.NewCall(callee, args...)
	call.FuncAttrs = []ll.FuncAttribute{enum.FuncAttrNoInline}
	normal.NewStore(outer, e.armed())
	caught.NewStore(outer, e.armed())
	return call, normal, caught
}
