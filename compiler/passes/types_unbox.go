package passes

import "unwind/compiler/ir"

// chooseSignatures gives the fields, and the parameters and results of direct functions, their types.
// That comes before any function is unboxed, so that both sides of each call agree.
func (in *inference) chooseSignatures() {
	for _, layout := range in.module.AllLayouts() {
		for _, field := range layout.Fields {
			if t := in.fields[field].repr(); field.Type == ir.Value && t != ir.Value {
				field.Type = t
				field.Init = 0 // it cannot start as a hole now, and no load could have seen one
			}
		}
	}
	for _, f := range in.module.Funcs {
		for _, param := range f.Params {
			param.Text = "" // the annotation has had its say
			if param.Type == ir.Value {
				param.Type = in.funcs[f].values[param.Num].repr()
			}
		}
		if !f.HasCode() && f.Result == ir.Value {
			f.Result = in.resultOf(f).repr()
		}
	}
}

// unboxer is representation selection for one function. A value gets the smallest type that holds
// its kinds, and each use converts it to the type that it needs.
//
// The kinds are those of the instructions as they were. So an operand is left as it is until it is
// converted, and only then is its replacement looked up.
type unboxer struct {
	*rewriter
	known        *funcKinds
	typedArrays  bool // the program mentions one
	replacements map[*ir.Instr]*ir.Instr
	retyped      map[*ir.Instr]bool // it was boxed, and has been given a machine type where it stands
}

func unbox(f *ir.Func, in *inference) {
	u := &unboxer{known: in.funcs[f], typedArrays: in.typedArrays, replacements: map[*ir.Instr]*ir.Instr{}, retyped: map[*ir.Instr]bool{}}
	u.retypeInPlace(f)
	// In reverse postorder each value is rewritten before its uses. The exception is an operand of a
	// phi on a back edge, so the phis' operands are converted afterwards.
	rewriteInOrder(f, u.known.order, func(w *rewriter, instr *ir.Instr) {
		u.rewriter = w
		u.rewriteInstr(instr)
	})
	for _, b := range f.Blocks {
		for _, phi := range b.Phis() {
			u.convertIncoming(phi)
		}
	}
	f.PassLabels(u.replacements)
}

// retypeInPlace gives their types to the instructions that only pass a value on.
func (u *unboxer) retypeInPlace(f *ir.Func) {
	for instr := range f.AllInstrs() {
		if instr.Type != ir.Value {
			continue
		}
		switch {
		case instr.Op == ir.OpPhi:
			instr.Type = u.known.of(instr).repr()
		case instr.Op == ir.OpCallDirect:
			instr.Type = instr.Func.Result
		case isFieldLoad(instr):
			instr.Type = instr.Field.Type
		}
		if instr.Type != ir.Value {
			u.retyped[instr] = true
		}
	}
}

func (u *unboxer) rewriteInstr(instr *ir.Instr) {
	if instr.Op == ir.OpPhi {
		u.Block.Append(instr)
		return
	}
	if u.checkAlwaysPasses(instr) {
		u.skip(instr)
		return
	}
	result := u.specialize(instr)
	if result == nil {
		u.keep(instr)
		return
	}
	// What was just made in its place takes over its name, and its identity for the page.
	if isNew := result.Num == -1 && result == u.Block.Last(); isNew {
		result.ID = instr.ID
		result.TakeName(instr)
	}
	u.replacements[instr] = result
	u.skip(instr)
}

// keep appends an instruction that has no simpler form, with its operands in the types that it needs.
func (u *unboxer) keep(instr *ir.Instr) {
	if u.typedArrays {
		u.expectTypedArray(instr)
	}
	if instr.Op == ir.OpGetKey && u.is(instr.Args[1], kindInt32) {
		instr.Op = ir.OpGetIndex
	}
	if instr.Op == ir.OpSetKey && u.is(instr.Args[1], kindInt32) {
		instr.Op = ir.OpSetIndex
	}
	if instr.Op == ir.OpSetKeySloppy && u.is(instr.Args[1], kindInt32) {
		instr.Op = ir.OpSetIndexSloppy
	}
	// A conversion can throw only for a symbol, or by calling an object's methods.
	converts := instr.Op == ir.OpToString || instr.Op == ir.OpToNumber
	cannotThrow := converts && u.is(instr.Args[0], kindPrimitive)

	for n, arg := range instr.Args {
		instr.Args[n] = u.as(arg, u.operandType(instr, n))
	}
	u.Block.Append(instr)
	if cannotThrow {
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
	declared := info.Variadic
	if n < len(info.Operands) {
		declared = info.Operands[n]
	}
	if t, isFixed := ir.TypeNamed(declared); isFixed {
		return t
	}
	// The op takes several types, and what it does depends on which. So it gets the one that it had.
	if u.retyped[instr.Args[n]] {
		return ir.Value
	}
	return instr.Args[n].Type
}

// convertIncoming converts each operand of a phi at the end of the block that it comes from.
func (u *unboxer) convertIncoming(phi *ir.Instr) {
	for n, pred := range phi.From {
		last := pred.Last()
		u.Builder = *removeLast(pred)
		phi.Args[n] = u.as(phi.Args[n], phi.Type)
		pred.Append(last)
	}
}

// is reports whether a value is always among the given kinds.
func (u *unboxer) is(value *ir.Instr, allowed kinds) bool { return u.known.of(value).only(allowed) }

// current returns what stands for a value now, in whatever type that has.
func (u *unboxer) current(value *ir.Instr) *ir.Instr { return ir.Resolve(u.replacements, value) }

// as returns a value in the given type. Its kinds are known to fit, so no conversion needs a check.
func (u *unboxer) as(value *ir.Instr, to ir.Type) *ir.Instr {
	value = u.current(value)
	from := value.Type.Repr()
	switch {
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
	// A boxed number is always a double, so the way to an i32 leads through one.
	double := u.as(value, ir.F64)
	if double.Op == ir.OpConst {
		return ir.Fold(ir.OpToInt32, to, double)
	}
	return u.Typed(ir.OpFToI, to, double)
}
