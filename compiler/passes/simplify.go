package passes

import (
	"slices"

	"unwind/compiler/ir"
)

// Simplify folds constants, removes dead code, and merges blocks and identical landing pads.
//
//	%n: i1 = not %c                       branch %c -> loop.body, loop.end
//	branch %n -> loop.exit, loop.body  =>
//	loop.exit: jump -> loop.end
//
// Each step can open the way for another, so they repeat until none has anything to do.
func Simplify(r *Run) {
	steps := []func(*ir.Func) bool{
		foldInstrs, removeTrivialPhis, removeDeadCode, foldBranches, threadBranches, skipEmptyBlocks, mergeBlocks, mergePads,
	}
	r.each(func(f *ir.Func) {
		for n, idle := 0, 0; idle < len(steps); n++ {
			if idle++; steps[n%len(steps)](f) {
				idle = 0
			}
		}
	})
}

// pureKey identifies the result of a pure instruction.
type pureKey struct {
	op   ir.Op
	t    ir.Type
	args [2]operandKey
}

type operandKey struct {
	instr *ir.Instr
	t     ir.Type
	bits  uint64
}

func keyOf(instr *ir.Instr) pureKey {
	key := pureKey{op: instr.Op, t: instr.Type}
	for n, arg := range instr.Args {
		if key.args[n].instr = arg; arg.Op == ir.OpConst {
			key.args[n] = operandKey{t: arg.Type, bits: arg.Bits}
		}
	}
	return key
}

// foldInstrs replaces each instruction whose result is known: a constant, an operand, or the result
// of the same pure instruction earlier in the block.
func foldInstrs(f *ir.Func) bool {
	replacements, earlier, changed := map[*ir.Instr]*ir.Instr{}, map[pureKey]*ir.Instr{}, false
	for _, b := range f.ReversePostorder() {
		for _, instr := range b.Take() {
			for n, arg := range instr.Args {
				instr.Args[n] = ir.Resolve(replacements, arg)
			}
			changed = narrow(instr) || changed
			known := ir.Fold(instr.Op, instr.Type, instr.Args...)
			if known == nil {
				known = identity(instr)
			}
			if known == nil && isShareable(instr) {
				key := keyOf(instr)
				if known = earlier[key]; known == nil || known.Block != b {
					known, earlier[key] = nil, instr
				}
			}
			if known == nil {
				b.Append(instr)
				continue
			}
			if replacements[instr] = known; len(instr.Targets) > 0 {
				(&ir.Builder{Block: b}).Goto(ir.OpJump, instr.Targets[0])
			}
		}
	}
	if len(replacements) > 0 {
		f.ReplaceUses(replacements)
		f.Prune()
	}
	return changed || len(replacements) > 0
}

// isShareable reports whether an earlier instruction like this one can stand in for it. Taking a
// value's address again must stay, since that use may be all that keeps the value alive.
func isShareable(instr *ir.Instr) bool {
	takesAddress := instr.Op == ir.OpTrunc && instr.Args[0].Type == ir.Value
	return instr.Op.Is(ir.Pure) && instr.Op != ir.OpPhi && !takesAddress
}

func isInt(value *ir.Instr, n int64) bool { return value.Op == ir.OpConst && value.Int() == n }

// identity returns the existing value that an instruction gives back, if there is one.
func identity(instr *ir.Instr) *ir.Instr {
	if len(instr.Args) == 0 {
		return nil
	}
	first := instr.Args[0]
	undoes := func(op ir.Op) bool { return first.Op == op && first.Args[0].Type.Repr() == instr.Type.Repr() }
	switch instr.Op {
	case ir.OpIAdd, ir.OpISub, ir.OpIOr, ir.OpIXor, ir.OpIShl, ir.OpIShr, ir.OpUShr:
		if isInt(instr.Args[1], 0) {
			return first
		}
	case ir.OpNot, ir.OpBitcast:
		if undoes(instr.Op) {
			return first.Args[0]
		}
	case ir.OpBox:
		if undoes(ir.OpUnbox) {
			return first.Args[0]
		}
	case ir.OpUnbox, ir.OpToNumber, ir.OpTruthy:
		if undoes(ir.OpBox) {
			return first.Args[0]
		}
	case ir.OpToInt32:
		return asInt32(first)
	}
	return nil
}

// asInt32 returns the i32 that has the same low bits as a double, if the double was made from one.
func asInt32(double *ir.Instr) *ir.Instr {
	if (double.Op == ir.OpIToF || double.Op == ir.OpUToF) && double.Args[0].Type == ir.I32 {
		return double.Args[0]
	}
	if double.Op == ir.OpConst && double.Float() == float64(int64(double.Float())) && double.Float()*double.Float() < 1<<64 {
		return ir.Fold(ir.OpToInt32, ir.I32, double)
	}
	return nil
}

// narrow turns (a + b) | 0 on integers into integer arithmetic. Their sum as a double is exact.
func narrow(instr *ir.Instr) bool {
	if instr.Op != ir.OpToInt32 || instr.Args[0].Op != ir.OpFAdd && instr.Args[0].Op != ir.OpFSub {
		return false
	}
	sum, op := instr.Args[0], ir.OpIAdd
	a, b := asInt32(sum.Args[0]), asInt32(sum.Args[1])
	if a == nil || b == nil {
		return false
	}
	if sum.Op == ir.OpFSub {
		op = ir.OpISub
	}
	instr.Become(op, a, b)
	return true
}

// removeDeadCode keeps what has an effect, and what that needs.
func removeDeadCode(f *ir.Func) bool {
	f.Renumber()
	needed := make([]bool, f.NumInstrs)
	var work []*ir.Instr
	for instr := range f.AllInstrs() {
		readsBuiltin := instr.Op == ir.OpBuiltin || mathMember(instr) != ""
		if !instr.Op.Is(ir.Removable) && (!readsBuiltin || instr.MayThrow()) {
			needed[instr.Num], work = true, append(work, instr)
		}
	}
	for len(work) > 0 {
		instr := work[len(work)-1]
		work = work[:len(work)-1]
		for _, arg := range instr.Args {
			if !arg.IsConstant() && !needed[arg.Num] {
				needed[arg.Num], work = true, append(work, arg)
			}
		}
	}
	if !slices.Contains(needed[len(f.Params):], false) {
		return false
	}
	for _, b := range f.Blocks {
		b.Instrs = slices.DeleteFunc(b.Instrs, func(instr *ir.Instr) bool { return !needed[instr.Num] })
	}
	f.Renumber()
	return true
}
