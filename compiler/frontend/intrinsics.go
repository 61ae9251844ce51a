package frontend

import (
	"io/fs"
	"slices"

	ts "github.com/microsoft/typescript-go/unwindshim"

	"unwind/compiler/abi"
	"unwind/compiler/ir"
)

// asWritten is the type of a parameter that takes its argument unconverted.
const asWritten = ir.Void

// intrinsic is a function of machine.d.ts. One with no op is written out by composite.
type intrinsic struct {
	op     ir.Op
	result ir.Type
	params []ir.Type
	width  int
}

func takes(op ir.Op, result ir.Type, params ...ir.Type) intrinsic {
	return intrinsic{op: op, result: result, params: params}
}

func loads(t ir.Type, width int) intrinsic {
	return intrinsic{ir.OpMemLoad, t, []ir.Type{asWritten, ir.I32}, width}
}

func stores(t ir.Type, width int) intrinsic {
	return intrinsic{ir.OpMemStore, ir.Void, []ir.Type{asWritten, ir.I32, t}, width}
}

func composed(params ...ir.Type) intrinsic { return intrinsic{params: params} }

var intrinsics = map[string]intrinsic{
	"loadU8": loads(ir.I32, 1), "loadU16": loads(ir.I32, 2), "loadI32": loads(ir.I32, 4),
	"loadI64": loads(ir.I64, 8), "loadF64": loads(ir.F64, 8), "loadValue": loads(ir.Value, 8),
	"storeU8": stores(ir.I32, 1), "storeU16": stores(ir.I32, 2), "storeI32": stores(ir.I32, 4),
	"storeI64": stores(ir.I64, 8), "storeF64": stores(ir.F64, 8), "storeValue": stores(ir.Value, 8),
	"memCopy": takes(ir.OpMemCopy, ir.Void, ir.Ptr, ir.Ptr, ir.I32),
	"memFill": takes(ir.OpMemFill, ir.Void, ir.Ptr, ir.I32, ir.I32),

	"address":     takes(ir.OpTrunc, ir.Ptr, ir.Value),
	"asNumber":    takes(ir.OpUnbox, ir.F64, ir.Value),
	"sameBits":    takes(ir.OpSame, ir.I1, ir.Value, ir.Value),
	"bitsOf":      takes(ir.OpBitcast, ir.I64, ir.Value),
	"valueOfBits": takes(ir.OpBitcast, ir.Value, ir.I64),
	"f64Bits":     takes(ir.OpBitcast, ir.I64, ir.F64),
	"f64FromBits": takes(ir.OpBitcast, ir.F64, ir.I64),
	"zeroExtend":  takes(ir.OpZExt, ir.I64, ir.I32),
	"isNumber":    composed(ir.Value), "tagOf": composed(ir.Value),
	"hasTag": composed(ir.Value, ir.I32), "makeValue": composed(ir.I32, ir.I32),
	"toI32": composed(asWritten), "toI64": composed(asWritten), "toF64": composed(asWritten),

	"unsignedToF64": takes(ir.OpUToF, ir.F64, asWritten),
	"unsignedLess":  takes(ir.OpULt, ir.I1, asWritten, asWritten),
	"unsignedDiv":   takes(ir.OpUDiv, asWritten, asWritten, asWritten),
	"unsignedRem":   takes(ir.OpURem, asWritten, asWritten, asWritten),
	"leadingZeros":  takes(ir.OpClz, asWritten, asWritten),
	"sqrt":          takes(ir.OpFSqrt, ir.F64, ir.F64), "abs": takes(ir.OpFAbs, ir.F64, ir.F64),
	"floor": takes(ir.OpFFloor, ir.F64, ir.F64), "ceil": takes(ir.OpFCeil, ir.F64, ir.F64),
	"trunc": takes(ir.OpFTrunc, ir.F64, ir.F64), "roundToFloat32": takes(ir.OpFRound32, ir.F64, ir.F64),

	"callCode":      takes(ir.OpCallCode, ir.Value, ir.I32, ir.Value, ir.Value, ir.I32),
	"stackTop":      takes(ir.OpStackTop, ir.Ptr),
	"currentLine":   takes(ir.OpLine, ir.I32),
	"keep":          takes(ir.OpKeep, ir.Void, ir.Value),
	"hostWrite":     takes(ir.OpHostWrite, ir.Void, ir.I32, ir.Ptr, ir.I32),
	"hostGrow":      takes(ir.OpHostGrow, ir.I1, ir.Ptr),
	"hostClock":     takes(ir.OpHostClock, ir.F64),
	"hostExit":      takes(ir.OpHostExit, ir.Void, ir.I32),
	"rethrow":       takes(ir.OpThrow, ir.Void, ir.Value),
	"unreachable":   takes(ir.OpUnreachable, ir.Void),
	"argumentCount": composed(), "embed": composed(ir.Value),
}

func (l *lowerer) intrinsicName(call *ts.Node) string {
	if callee := call.Expression(); callee.Kind == ts.KindIdentifier && l.uses[callee] == nil {
		if _, found := intrinsics[callee.Text()]; found {
			return callee.Text()
		}
	}
	return ""
}

// machineCall lowers a call of a machine function or an intrinsic, and returns nil for any other.
func (l *lowerer) machineCall(node *ts.Node) *ir.Instr {
	if l.dialect == nil {
		return nil
	}
	if name := l.intrinsicName(node); name != "" {
		return l.intrinsic(name, l.machineArguments(node, intrinsics[name].params))
	}
	u := l.uses[node.Expression()]
	if u == nil || l.machineFunction(u.binding) == nil {
		return nil
	}
	callee := l.machineFunction(u.binding)
	params := make([]ir.Type, len(callee.Params))
	for n, param := range callee.Params {
		params[n] = param.Type
	}
	call := l.Typed(ir.OpCallDirect, callee.Result, l.machineArguments(node, params)...)
	call.Func = callee
	if result := u.binding.node.Type(); result != nil && result.Kind == ts.KindNeverKeyword {
		return l.never(ir.OpUnreachable)
	}
	return call
}

// never emits an op that ends its region, in the middle of an expression.
func (l *lowerer) never(op ir.Op, args ...*ir.Instr) *ir.Instr {
	l.block("never", func() {
		if end := l.Emit(op, args...); op == ir.OpThrow {
			end.Flags = ir.Rethrow
		}
	})
	return ir.Undef(ir.Value)
}

func (l *lowerer) machineArguments(call *ts.Node, params []ir.Type) []*ir.Instr {
	if len(call.Arguments()) != len(params) || hasSpread(call.Arguments()) {
		l.refuse(call, "%s takes exactly %d arguments.", describe(call.Expression()), len(params))
	}
	args := make([]*ir.Instr, len(params))
	for n, node := range call.Arguments() {
		if params[n] == asWritten {
			args[n] = l.expr(node)
		} else {
			args[n] = l.exprAs(node, params[n])
		}
	}
	return args
}

func (l *lowerer) intrinsic(name string, args []*ir.Instr) *ir.Instr {
	switch each := intrinsics[name]; {
	case each.op == ir.OpInvalid:
		return l.composite(name, args)
	case each.op.Is(ir.Terminator):
		return l.never(each.op, args...)
	case each.width > 0:
		if isLiteral(args[0]) || args[0].Type != ir.Value {
			args[0] = l.convert(args[0], ir.Ptr)
		}
		access := l.Typed(each.op, each.result, args...)
		access.Index = each.width
		return access
	case slices.Contains(each.params, asWritten):
		t := ir.I32
		if slices.ContainsFunc(args, func(arg *ir.Instr) bool { return arg.Type == ir.I64 }) {
			t = ir.I64
		}
		for n := range args {
			args[n] = l.convert(args[n], t)
		}
		if each.result != asWritten {
			t = each.result
		}
		return l.Fold(each.op, t, args...)
	default:
		return l.Fold(each.op, each.result, args...)
	}
}

func (l *lowerer) composite(name string, args []*ir.Instr) *ir.Instr {
	high := func() *ir.Instr {
		bits := l.Fold(ir.OpBitcast, ir.I64, args[0])
		return l.Fold(ir.OpTrunc, ir.I32, l.Fold(ir.OpUShr, ir.I64, bits, ir.Int(ir.I64, 32)))
	}
	base := ir.Int(ir.I32, abi.TagBase)
	switch name {
	case "isNumber":
		return l.Fold(ir.OpULt, ir.I1, l.Fold(ir.OpBitcast, ir.I64, args[0]), ir.Const(ir.I64, abi.Undefined))
	case "tagOf":
		return l.Fold(ir.OpISub, ir.I32, high(), base)
	case "hasTag":
		return l.Fold(ir.OpIEq, ir.I1, high(), l.Fold(ir.OpIAdd, ir.I32, args[1], base))
	case "makeValue":
		tag := l.Fold(ir.OpIShl, ir.I64, l.Fold(ir.OpZExt, ir.I64, l.Fold(ir.OpIAdd, ir.I32, args[0], base)), ir.Int(ir.I64, 32))
		return l.Fold(ir.OpBitcast, ir.Value, l.Fold(ir.OpIOr, ir.I64, tag, l.Fold(ir.OpZExt, ir.I64, args[1])))
	case "argumentCount":
		count := l.f.NewInstr(ir.OpArgCount, ir.I32, l.Pos)
		l.f.Entry().Insert(0, count)
		return count
	case "embed":
		contents, err := fs.ReadFile(l.dialect.files, args[0].Text)
		if err != nil {
			l.refuseHere("%v", err)
		}
		return text(string(contents))
	}
	return l.cast(args[0], map[string]ir.Type{"toI32": ir.I32, "toI64": ir.I64, "toF64": ir.F64}[name])
}

// cast is a conversion that may lose something.
func (l *lowerer) cast(v *ir.Instr, to ir.Type) *ir.Instr {
	switch {
	case v.Type == ir.I1:
		v = l.Fold(ir.OpZExt, ir.I32, v)
	case v.Type == ir.F64 && to != ir.F64:
		return l.Typed(ir.OpFToI, to, v)
	case v.Type == ir.I64 && to == ir.I32:
		return l.Fold(ir.OpTrunc, to, v)
	case v.Type == ir.I64 && to == ir.F64:
		return l.Fold(ir.OpIToF, to, v)
	case v.Type == ir.Value && to == ir.I64 && !isLiteral(v):
		return l.cast(l.convert(v, ir.F64), to)
	}
	return l.convert(v, to)
}
