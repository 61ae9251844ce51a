package llvm

import (
	ll "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"unwind/compiler/abi"
	"unwind/compiler/ir"
)

func (e *emitter) pointerSize() int {
	if e.wasm() {
		return 4
	}
	return 8
}

// fixed returns a pointer to a constant address.
func (e *emitter) fixed(address uint32, to types.Type) constant.Constant {
	if e.wasm() {
		return constant.NewIntToPtr(i32(int64(int32(address))), types.NewPointer(to))
	}
	return constant.NewIntToPtr(i64(int64(address)), types.NewPointer(to))
}

// widen makes an i32 as wide as a pointer.
func (fe *funcEmitter) widen(v value.Value) value.Value {
	if fe.wasm() {
		return v
	}
	if known, ok := v.(*constant.Int); ok {
		return i64(int64(uint32(known.X.Int64())))
	}
	return fe.b.NewZExt(v, types.I64)
}

// pointer returns the address base + offset. The base may be a value, whose low half counts.
func (fe *funcEmitter) pointer(base, offset value.Value, to types.Type) value.Value {
	knownOffset, offsetIsKnown := offset.(*constant.Int)
	if known, ok := base.(*constant.Int); ok && offsetIsKnown {
		return fe.fixed(uint32(known.X.Int64()+knownOffset.X.Int64()), to)
	}
	if base.Type().Equal(types.I64) {
		base = fe.b.NewTrunc(base, types.I32)
	}
	if offsetIsKnown && knownOffset.X.Sign() == 0 {
		return fe.b.NewIntToPtr(fe.widen(base), types.NewPointer(to))
	}
	if fe.wasm() {
		// Only a sum that cannot wrap folds into an access's offset.
		sum := fe.b.NewAdd(base, offset)
		sum.OverflowFlags = []enum.OverflowFlag{enum.OverflowFlagNUW}
		return fe.b.NewIntToPtr(sum, types.NewPointer(to))
	}
	address := fe.b.NewGetElementPtr(types.I8, fe.b.NewIntToPtr(fe.widen(base), types.I8Ptr), fe.widen(offset))
	// LLVM's pointers are untyped, so telling llir the type saves a cast that would only be noise.
	address.Typ = types.NewPointer(to)
	return address
}

func (fe *funcEmitter) field(cell *ir.Instr, offset int, to types.Type) value.Value {
	return fe.pointer(fe.value(cell), i32(int64(offset)), to)
}

func (fe *funcEmitter) load(pointer value.Value, from area) *ll.InstLoad {
	load := fe.b.NewLoad(pointer.Type().(*types.PointerType).ElemType, pointer)
	load.Metadata = fe.areaOf(from)
	return load
}

func (fe *funcEmitter) store(v, pointer value.Value, to area) *ll.InstStore {
	store := fe.b.NewStore(v, pointer)
	store.Metadata = fe.areaOf(to)
	return store
}

// loadWord reads a field, which is 8 bytes whatever its type.
func (fe *funcEmitter) loadWord(instr *ir.Instr, pointer value.Value, from area) {
	fe.set(instr, fe.convert(fe.load(pointer, from), llvmType(instr.Type)))
}

func (fe *funcEmitter) storeWord(v *ir.Instr, pointer value.Value, to area) {
	fe.store(fe.convert(fe.value(v), pointer.Type().(*types.PointerType).ElemType), pointer, to)
}

// wordType is how a field of the given type is accessed.
func wordType(t ir.Type) types.Type {
	if t == ir.F64 {
		return types.Double
	}
	return types.I64
}

// convert keeps a value's low bits, and fills with zeros.
func (fe *funcEmitter) convert(v value.Value, to types.Type) value.Value {
	from, fromInt := v.Type().(*types.IntType)
	target, toInt := to.(*types.IntType)
	switch {
	case v.Type().Equal(to):
		return v
	case !fromInt:
		return fe.convert(fe.b.NewBitCast(v, types.I64), to)
	case !toInt:
		return fe.b.NewBitCast(fe.convert(v, types.I64), to)
	case from.BitSize < target.BitSize:
		return fe.b.NewZExt(v, to)
	}
	return fe.b.NewTrunc(v, to)
}

// rawAccess returns the pointer and the area of a mem.load or mem.store.
func (fe *funcEmitter) rawAccess(instr *ir.Instr, t ir.Type) (value.Value, area) {
	var element types.Type = types.NewInt(uint64(8 * instr.Index))
	if t == ir.F64 && instr.Index == 8 {
		element = types.Double
	}
	// What is inlined must not write a value and read a part of it back.
	in := heapArea
	switch base := instr.Args[0]; {
	case base.IsConstant() && base.Bits < abi.EngineArea:
		in = anyArea
	case fe.inlinable && instr.Index < 8:
		in = narrowArea
	case fe.inlinable && t != ir.I64:
		in = wordsArea
	}
	return fe.pointer(fe.value(instr.Args[0]), fe.value(instr.Args[1]), element), in
}

func (fe *funcEmitter) bytes(address *ir.Instr) value.Value { return fe.field(address, 0, types.I8) }

// access emits reads and writes, and reports whether the instruction was one.
func (fe *funcEmitter) access(instr *ir.Instr) bool {
	args := instr.Args
	var offset int
	var word types.Type
	if instr.Field != nil {
		offset, word = 8*instr.Field.Index, wordType(instr.Field.Type)
	}
	switch instr.Op {
	case ir.OpLoad, ir.OpPhiC:
		load := fe.load(fe.slots[instr.Slot.Num], anyArea)
		load.Volatile = instr.Op == ir.OpPhiC
		fe.set(instr, load)
	case ir.OpStore:
		fe.store(fe.value(args[0]), fe.slots[instr.Slot.Num], anyArea)
	case ir.OpUpsilon:
		fe.storeVolatile(fe.value(args[0]), fe.slots[instr.Slot.Num])
	case ir.OpGlobalLoad:
		fe.loadWord(instr, fe.fixed(fe.image.Global(instr.Field), word), globalsArea)
	case ir.OpGlobalStore:
		fe.storeWord(args[0], fe.fixed(fe.image.Global(instr.Field), word), globalsArea)
	case ir.OpEnvParent:
		fe.loadWord(instr, fe.field(args[0], abi.EnvParent, types.I64), wordsArea)
	case ir.OpEnvLoad:
		fe.loadWord(instr, fe.field(args[0], abi.EnvFields+offset, word), wordsArea)
	case ir.OpEnvStore:
		fe.storeWord(args[1], fe.field(args[0], abi.EnvFields+offset, word), wordsArea)
	case ir.OpFrameStore:
		fe.storeWord(args[1], fe.field(args[0], abi.FrameFields+offset, word), wordsArea)
	case ir.OpFrameLoad:
		fe.loadWord(instr, fe.field(args[0], abi.FrameFields+offset, word), wordsArea)
	case ir.OpFrameTake:
		pointer := fe.field(args[0], abi.FrameFields+offset, types.I64)
		fe.loadWord(instr, pointer, heapArea)
		fe.storeWord(ir.Hole(), pointer, heapArea)
	case ir.OpFrameState:
		pointer := fe.field(args[0], abi.FrameState, types.I32)
		fe.set(instr, fe.load(pointer, heapArea))
		fe.store(i32(0), pointer, heapArea)
	case ir.OpRootSet:
		fe.setRoot(instr.Index, fe.value(args[0]))
	case ir.OpRootClear:
		fe.setRoot(instr.Index, i64(0))
	case ir.OpStackTop:
		fe.set(instr, fe.b.NewTrunc(fe.stackWord(), types.I32))
	case ir.OpLine:
		fe.set(instr, fe.currentLine(instr))

	// The runtime aligns as it sees fit, and every target allows any alignment.
	case ir.OpMemLoad:
		load := fe.load(fe.rawAccess(instr, instr.Type))
		load.Align = 1
		fe.set(instr, fe.convert(load, llvmType(instr.Type)))
	case ir.OpMemStore:
		pointer, in := fe.rawAccess(instr, args[2].Type)
		fe.store(fe.convert(fe.value(args[2]), pointer.Type().(*types.PointerType).ElemType), pointer, in).Align = 1
	case ir.OpMemCopy:
		fe.memmove(fe.b, fe.bytes(args[0]), fe.bytes(args[1]), fe.value(args[2]))
	case ir.OpMemFill:
		fill := []value.Value{fe.bytes(args[0]), fe.convert(fe.value(args[1]), types.I8), fe.value(args[2]), constant.False}
		fe.callExternal(fe.b, "llvm.memset.p0.i32", types.Void, fill)
	case ir.OpHostWrite:
		write := []value.Value{fe.value(args[0]), fe.bytes(args[1]), fe.value(args[2])}
		fe.callExternal(fe.b, "unwind.write", types.Void, write, enum.FuncAttrNoUnwind)
	case ir.OpHostClock:
		fe.set(instr, fe.b.NewCall(fe.clock()))
	case ir.OpHostGrow:
		fe.set(instr, fe.callExternal(fe.b, "unwind.grow", types.I1, fe.valuesOf(args), enum.FuncAttrNoUnwind))
	default:
		return false
	}
	return true
}
