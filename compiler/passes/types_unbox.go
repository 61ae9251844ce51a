package passes

import "unwind/compiler/ir"

// unboxer rewrites one function for the kinds that were inferred. A value gets the smallest type
// that holds it, and each use converts it to the type that it needs.
type unboxer struct {
	*rewriter
	known        *funcKinds
	replacements map[*ir.Instr]*ir.Instr
	retyped      map[*ir.Instr]bool // it was boxed, and has been given a machine type where it stands
}

func unbox(f *ir.Func, in *inference) {
	u := &unboxer{known: in.funcs[f], replacements: map[*ir.Instr]*ir.Instr{}, retyped: map[*ir.Instr]bool{}}
	for instr := range f.AllInstrs() {
		t := instr.Type
		switch {
		case t != ir.Value:
		case instr.Op == ir.OpPhi:
			t = u.known.of(instr).repr()
		case instr.Op == ir.OpCallDirect:
			t = instr.Func.Result
		case isFieldLoad(instr):
			t = instr.Field.Type
		}
		if t != instr.Type {
			instr.Type, u.retyped[instr] = t, true
		}
	}
	rewriteInOrder(f, u.known.order, func(w *rewriter, instr *ir.Instr) {
		u.rewriter = w
		u.instr(instr)
	})
	for _, b := range f.Blocks {
		for _, phi := range b.Phis() {
			for n, pred := range phi.From {
				last := pred.Last()
				u.Block, u.Pos, pred.Instrs = pred, last.Pos, pred.Instrs[:len(pred.Instrs)-1]
				phi.Args[n] = u.as(phi.Args[n], phi.Type)
				pred.Append(last)
			}
		}
	}
}

// as returns a value in the given type, which its kinds are known to fit.
func (u *unboxer) as(value *ir.Instr, to ir.Type) *ir.Instr {
	value = ir.Resolve(u.replacements, value)
	switch from := value.Type.Repr(); {
	case from == to.Repr():
		return value
	case value.Op == ir.OpUndef:
		return ir.Undef(to)
	case to == ir.Value:
		return u.Fold(ir.OpBox, to, value)
	case from == ir.I32 && to == ir.F64:
		return u.Fold(ir.OpIToF, to, value)
	case to.Repr() != ir.I32:
		return u.Fold(ir.OpUnbox, to, u.as(value, ir.Value))
	}
	if value = u.as(value, ir.F64); value.Op == ir.OpConst {
		return ir.Fold(ir.OpToInt32, to, value)
	}
	return u.Typed(ir.OpFToI, to, value)
}

func (u *unboxer) is(value *ir.Instr, allowed kinds) bool { return u.known.of(value).only(allowed) }

func (u *unboxer) instr(instr *ir.Instr) {
	if result, replaced := u.specialize(instr); replaced {
		// What was just made in its place takes over its name and its identity.
		if result != nil && result.Num == -1 && !result.IsConstant() && result == u.Block.Last() {
			result.ID = instr.ID
			result.TakeName(instr)
		}
		if result != nil {
			u.replacements[instr] = result
		}
		u.skip(instr)
		return
	}
	if instr.Op == ir.OpGetKey && u.is(instr.Args[1], kindInt32) {
		instr.Op = ir.OpGetIndex
	} else if instr.Op == ir.OpSetKey && u.is(instr.Args[1], kindInt32) {
		instr.Op = ir.OpSetIndex
	}
	converts := instr.Op == ir.OpToString || instr.Op == ir.OpToNumber
	harmless := converts && u.is(instr.Args[0], kindPrimitive)
	for n, arg := range instr.Args {
		if instr.Op != ir.OpPhi {
			instr.Args[n] = u.as(arg, u.operandType(instr, n))
		}
	}
	if u.Block.Append(instr); harmless {
		instr.Flags |= ir.CannotThrow
		dropUnwindEdge(u.Block)
	}
}

// operandType returns the type in which an instruction that stays needs an operand.
func (u *unboxer) operandType(instr *ir.Instr, n int) ir.Type {
	switch {
	case instr.Op == ir.OpCallDirect:
		return instr.Func.Params[n].Type
	case instr.Op == ir.OpReturn:
		return u.f.Result
	case isFieldStore(instr) && n == len(instr.Args)-1:
		return instr.Field.Type
	}
	info := instr.Op.Info()
	kind := info.Variadic
	if n < len(info.Operands) {
		kind = info.Operands[n]
	}
	if t, fixed := ir.TypeNamed(kind); fixed {
		return t
	}
	if u.retyped[instr.Args[n]] {
		return ir.Value
	}
	return instr.Args[n].Type
}

// specialize emits what an instruction comes to for the kinds of its operands, if that is simpler.
func (u *unboxer) specialize(instr *ir.Instr) (result *ir.Instr, replaced bool) {
	if len(instr.Args) == 0 {
		return nil, false
	}
	a, b := instr.Args[0], lastArg(instr)
	switch instr.Op {
	case ir.OpCheckInit:
		return nil, u.known.of(a) != 0 && u.known.of(a)&kindHole == 0
	case ir.OpCheckObject:
		return nil, u.is(a, kindObject|kindString)
	case ir.OpBox:
		result = ir.Resolve(u.replacements, a)
	case ir.OpToNumber:
		if u.is(a, kindNumber) {
			result = u.as(a, u.known.of(instr).repr())
		}
	case ir.OpToInt32:
		if u.is(a, kindInt32) {
			result = u.as(a, ir.I32)
		}
	case ir.OpToString:
		if u.is(a, kindString) {
			result = ir.Resolve(u.replacements, a)
		}
	case ir.OpToKey:
		if u.is(a, kindAny&^kindObject) {
			result = ir.Resolve(u.replacements, a)
		}
	case ir.OpTruthy:
		result = u.truthy(a)
	case ir.OpNullish:
		if u.is(a, kindNullish) || u.is(a, kindAny&^kindNullish) {
			result = ir.Bool(u.is(a, kindNullish))
		}
	case ir.OpEq, ir.OpLooseEq, ir.OpSame:
		result = u.equality(instr.Op, a, b)
	default:
		result = u.arithmetic(instr, a, b)
	}
	return result, result != nil
}

func (u *unboxer) truthy(a *ir.Instr) *ir.Instr {
	switch {
	case u.is(a, kindBoolean):
		return u.as(a, ir.I1)
	case u.is(a, kindInt32):
		return u.Emit(ir.OpINe, u.as(a, ir.I32), ir.Int32(0))
	case u.is(a, kindNumber): // false for NaN too
		return u.Emit(ir.OpFGt, u.Emit(ir.OpFAbs, u.as(a, ir.F64)), ir.Float(0))
	case u.is(a, kindObject) || u.is(a, kindNullish):
		return ir.Bool(u.is(a, kindObject))
	}
	return nil
}

func (u *unboxer) equality(op ir.Op, a, b *ir.Instr) *ir.Instr {
	const byIdentity = kindBoolean | kindNullish | kindSymbol | kindObject
	x, y := u.known.of(a), u.known.of(b)
	switch {
	case op != ir.OpSame && x.only(kindInt32) && y.only(kindInt32):
		return u.Emit(ir.OpIEq, u.as(a, ir.I32), u.as(b, ir.I32))
	case op != ir.OpSame && x.only(kindNumber) && y.only(kindNumber):
		return u.Emit(ir.OpFEq, u.as(a, ir.F64), u.as(b, ir.F64))
	case op == ir.OpLooseEq || x == 0 || y == 0:
	case x&y == 0 && (x&kindNumber == 0 || y&kindNumber == 0): // 0 and -0 are equal, but of two kinds
		return ir.Bool(false)
	case op == ir.OpEq && (x.only(byIdentity) || y.only(byIdentity)):
		return u.Emit(ir.OpSame, u.as(a, ir.Value), u.as(b, ir.Value))
	}
	return nil
}

var intComparisons = map[ir.Op]ir.Op{ir.OpLt: ir.OpILt, ir.OpLe: ir.OpILe, ir.OpGt: ir.OpIGt, ir.OpGe: ir.OpIGe}

// arithmetic unboxes an operator that is sure to work on numbers. An operand that may be something
// else is converted first, and only that conversion can throw.
func (u *unboxer) arithmetic(instr, a, b *ir.Instr) *ir.Instr {
	op, ints := instr.Op, u.is(a, kindInt32) && u.is(b, kindInt32)
	steps := op == ir.OpInc || op == ir.OpDec
	switch compare := intComparisons[op]; {
	case op.Numeric() == ir.OpInvalid && !steps:
		return nil
	case compare != ir.OpInvalid && ints:
		return u.Emit(compare, u.as(a, ir.I32), u.as(b, ir.I32))
	case compare != ir.OpInvalid && !u.is(a, kindNumber) && !u.is(b, kindNumber): // it may compare strings
		return nil
	case op == ir.OpAdd && !u.is(instr, kindNumber):
		return nil
	case op.IsBitwise():
		return u.bitwise(instr, a, b)
	case compare == ir.OpInvalid && u.is(instr, kindInt32):
		return u.Emit(ir.OpIAdd, u.as(a, ir.I32), ir.Int32(int(counterStep(instr))))
	case steps:
		return u.Emit(ir.OpFAdd, u.number(instr, a), ir.Float(counterStep(instr)))
	case op == ir.OpNeg:
		return u.Emit(ir.OpFNeg, u.number(instr, a))
	}
	x := u.number(instr, a)
	return u.Emit(op.Numeric(), x, u.number(instr, b))
}

func (u *unboxer) bitwise(instr, a, b *ir.Instr) *ir.Instr {
	bits := func(operand *ir.Instr) *ir.Instr {
		if u.is(operand, kindInt32) {
			return u.as(operand, ir.I32)
		}
		return u.Fold(ir.OpToInt32, ir.I32, u.number(instr, operand))
	}
	x := bits(a)
	result := u.Emit(instr.Op.Numeric(), x, bits(b))
	if instr.Op == ir.OpUshr {
		return u.Emit(ir.OpUToF, result)
	}
	return result
}

// number returns an operand of an instruction as a double.
func (u *unboxer) number(instr, operand *ir.Instr) *ir.Instr {
	if k := u.known.of(operand); k == 0 || k.only(kindNumber) {
		return u.as(operand, ir.F64)
	}
	converted := u.Emit(ir.OpToNumber, u.as(operand, ir.Value))
	if u.is(operand, kindPrimitive) || !instr.MayThrow() {
		converted.Flags = ir.CannotThrow
	} else {
		u.unwindTo(instr.Handler())
	}
	return converted
}
