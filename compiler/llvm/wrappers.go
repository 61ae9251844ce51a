package llvm

import (
	"slices"

	ll "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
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

// WasmHandlerDepth is what each active wrapper adds to the call depth. wazero keeps a copy of the
// stack for each, so they must run out much sooner than calls do.
const WasmHandlerDepth = 12

// callWrapped calls a function or a code pointer through its wrapper.
func (fe *funcEmitter) callWrapped(callee value.Value, args []value.Value) value.Value {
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
	return fe.b.NewCall(fe.wrappers[name], args...)
}

// wrapper defines a wrapper. With no direct callee, its last parameter is the one to call.
func (e *emitter) wrapper(name string, result types.Type, paramTypes []types.Type, direct *ll.Func) *ll.Func {
	var params []*ll.Param
	var args []value.Value
	for n, t := range paramTypes {
		params = append(params, ll.NewParam("", t))
		args = append(args, params[n])
	}
	fn := e.module.NewFunc(name, result, params...)
	fn.Linkage, fn.FuncAttrs = enum.LinkageInternal, []ll.FuncAttribute{enum.FuncAttrNoInline}
	var callee value.Value = direct
	if direct == nil {
		callee, args = args[len(args)-1], args[:len(args)-1]
	}
	entry := fn.NewBlock("entry")
	args[0] = entry.NewAdd(args[0], i64(WasmHandlerDepth<<image.DepthShift))

	catch := e.catchWithTable
	if e.strategy() == ir.EHSjLj {
		catch = e.catchWithSetjmp
	}
	returned, normal, caught := catch(fn, callee, slices.Clip(args))
	if result == types.Void {
		returned = nil
	}
	normal.NewRet(returned)
	caught.NewStore(i32(1), e.fixed(abi.ExnPending, types.I32))
	returnZero(caught, result)
	return fn
}

func (e *emitter) catchWithTable(fn *ll.Func, callee value.Value, args []value.Value) (returned value.Value, normal, caught *ll.Block) {
	// LLVM picks Wasm's exception model by this name. Nothing calls it, since the pad takes all.
	fn.Personality = e.external("__gxx_wasm_personality_v0", types.I32, nil)
	normal, dispatch, handler, caught := fn.NewBlock("normal"), fn.NewBlock("dispatch"), fn.NewBlock("handler"), fn.NewBlock("caught")
	invoke := fn.Blocks[0].NewInvoke(callee, args, normal, dispatch)
	invoke.FuncAttrs = []ll.FuncAttribute{enum.FuncAttrNoInline}
	pad := handler.NewCatchPad(dispatch.NewCatchSwitch(constant.None, []*ll.Block{handler}, nil), constant.NewNull(types.I8Ptr))
	e.callExternal(handler, "llvm.wasm.get.exception", types.I8Ptr, []value.Value{pad})
	handler.NewCatchRet(pad, caught)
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
