package llvm

import (
	ll "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"unwind/compiler/abi"
	"unwind/compiler/ir"
)

func (fe *funcEmitter) instruction(instr *ir.Instr) {
	switch {
	case instr.Op.Info().Runtime != "":
		args, buffered := fe.image.RuntimeCall(instr)
		for n, arg := range buffered {
			fe.store(fe.value(arg), fe.fixed(uint32(abi.Args+8*n), types.I64), wordsArea)
		}
		switch name := instr.Op.Info().Runtime; {
		case fe.isSplit(instr):
			fe.splitCall(instr, args)
		case fe.Optimized && !fe.source.Runtime && fe.library.Split[name]:
			fe.call(instr, fe.slowFunc(name), args)
		default:
			fe.call(instr, fe.runtimeFunc(name, len(args)), args)
		}
	case instr.Op == ir.OpCallDirect:
		fe.used[fe.funcs[instr.Func].Name()] = true
		fe.call(instr, fe.funcs[instr.Func], instr.Args)
	case instr.Op == ir.OpCallCode:
		fe.call(instr, fe.codePointer(instr.Args[0]), instr.Args[1:])
	case fe.control(instr), fe.access(instr), fe.exception(instr):
	default:
		if result := fe.arithmetic(instr); result != nil {
			fe.set(instr, result)
			return
		}
		fe.fail("`%s` in @%s has not been lowered", instr.Op, fe.f.Name)
		if instr.Type != ir.Void {
			fe.set(instr, literal(instr.Type, 0))
		}
		if instr.EndsBlock() {
			fe.b.NewUnreachable()
		}
	}
}

func (fe *funcEmitter) call(instr *ir.Instr, callee value.Value, operands []*ir.Instr) {
	if instr.MayCollect() {
		fe.writeRoots()
	}
	args := append([]value.Value{fe.stackFor(instr)}, fe.valuesOf(operands)...)
	if instr.Handler() == nil || !fe.how.invokes {
		fe.finishCall(instr, fe.callInPlace(instr, callee, args))
		return
	}
	invoke := ll.NewInvoke(callee, args, fe.blocks[instr.Targets[0].Num], fe.unwindEdge(instr.Handler()))
	if instr.Type != ir.Void {
		fe.set(instr, invoke)
	}
	fe.edge(instr.Targets[0])
	fe.b.Term = invoke
}

// finishCall records a call's result, and takes its normal edge if it has one.
func (fe *funcEmitter) finishCall(instr *ir.Instr, result value.Value) {
	if instr.Type != ir.Void {
		fe.set(instr, result)
	}
	if instr.Handler() != nil {
		fe.b.NewBr(fe.edge(instr.Targets[0]))
	}
}

var codeType = types.NewPointer(types.NewFunc(types.I64, types.I64, types.I64, types.I64, types.I32))

func (fe *funcEmitter) codePointer(code *ir.Instr) value.Value {
	entry := fe.b.NewGetElementPtr(codeType, fe.fixed(codeTable, codeType), fe.widen(fe.value(code)))
	return fe.load(entry, constantArea)
}

// control emits what passes control within the function or out of it, and what needs no code. It
// reports whether the instruction was such.
func (fe *funcEmitter) control(instr *ir.Instr) bool {
	switch instr.Op {
	case ir.OpPreserveBegin, ir.OpPreserveEnd, ir.OpKeep:
	case ir.OpPhi:
		fe.saveForPads(instr)
	case ir.OpCallee:
		fe.set(instr, fe.fn.Params[calleeParam])
	case ir.OpThis:
		fe.set(instr, fe.fn.Params[thisParam])
	case ir.OpArgCount:
		fe.set(instr, fe.fn.Params[countParam])
	case ir.OpJump:
		fe.b.NewBr(fe.edge(instr.Targets[0]))
	case ir.OpBranch:
		branch := fe.b.NewCondBr(fe.value(instr.Args[0]), fe.edge(instr.Targets[0]), fe.edge(instr.Targets[1]))
		if n, known := fe.rareTarget(instr); known {
			fe.rarely(branch, n)
		}
	case ir.OpSwitch:
		var cases []*ll.Case
		seen := map[int32]bool{}
		for n, match := range instr.Cases {
			if !seen[int32(match)] {
				seen[int32(match)] = true
				cases = append(cases, ll.NewCase(i32(int64(int32(match))), fe.edge(instr.Targets[1+n])))
			}
		}
		fe.b.NewSwitch(fe.value(instr.Args[0]), fe.edge(instr.Targets[0]), cases...)
	case ir.OpReturn:
		switch {
		case len(instr.Args) > 0:
			fe.b.NewRet(fe.value(instr.Args[0]))
		case fe.f.Is(ir.Direct):
			fe.returnZero()
		default:
			fe.b.NewRet(word(abi.Undefined))
		}
	case ir.OpSuspend:
		fe.recordAwait(instr)
		fe.store(i32(int64(instr.Index)), fe.field(instr.Args[0], abi.FrameState, types.I32), heapArea)
		fe.b.NewRet(fe.value(instr.Args[1]))
	case ir.OpUnreachable:
		if !fe.Optimized {
			fe.callExternal(fe.b, "llvm.trap", types.Void, nil)
		}
		fe.b.NewUnreachable()
	case ir.OpHostExit:
		fe.callExternal(fe.b, "unwind.exit", types.Void, fe.valuesOf(instr.Args), enum.FuncAttrNoReturn, enum.FuncAttrNoUnwind)
		fe.b.NewUnreachable()
	default:
		return false
	}
	return true
}
