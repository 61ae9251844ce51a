package passes

import (
	"cmp"
	"slices"

	"unwind/compiler/ir"
)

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

// folder replaces each instruction whose result is known: a constant, an operand, or the result of
// the same pure instruction earlier in the block. It folds branches as it goes, and phis see only
// the edges that are left, so a chain of constant conditions goes in one walk.
type folder struct {
	replacements map[*ir.Instr]*ir.Instr
	earlier      map[pureKey]*ir.Instr
	passed, live []bool // by block: the walk has been there; control can still come there
	changed      bool
}

func foldInstrs(f *ir.Func) bool {
	p := &folder{
		replacements: map[*ir.Instr]*ir.Instr{}, earlier: map[pureKey]*ir.Instr{},
		passed: make([]bool, f.NumBlocks), live: make([]bool, f.NumBlocks),
	}
	for _, b := range f.ReversePostorder() {
		if b == f.Entry() || slices.ContainsFunc(b.Preds, func(pred *ir.Block) bool { return p.leads(pred, b) }) {
			p.block(b)
			p.live[b.Num] = true
		}
		p.passed[b.Num] = true
	}
	f.ReplaceUses(p.replacements)
	return pruneIf(f, p.changed)
}

// leads reports whether an edge may still be taken. One that the walk has not come to may.
func (p *folder) leads(pred, b *ir.Block) bool {
	return !p.passed[pred.Num] || p.live[pred.Num] && slices.Contains(pred.Succs(), b)
}

func (p *folder) block(b *ir.Block) {
	for _, instr := range b.Take() {
		for n, arg := range instr.Args {
			instr.Args[n] = ir.Resolve(p.replacements, arg)
		}
		p.changed = narrow(instr) || foldBranch(instr) || p.changed
		known := p.known(instr)
		if known == nil {
			b.Append(instr)
			continue
		}
		if p.replacements[instr], p.changed = known, true; len(instr.Targets) > 0 {
			(&ir.Builder{Block: b}).Goto(ir.OpJump, instr.Targets[0])
		}
	}
}

func (p *folder) known(instr *ir.Instr) (known *ir.Instr) {
	if instr.Op == ir.OpPhi {
		for n, arg := range instr.Args {
			if arg == instr || !p.leads(instr.From[n], instr.Block) {
				continue
			}
			if known != nil && !ir.SameValue(known, arg) || !p.passed[instr.From[n].Num] && known == nil {
				return nil
			}
			known = arg
		}
		return known
	}
	if known = cmp.Or(ir.Fold(instr.Op, instr.Type, instr.Args...), identity(instr)); known != nil || !instr.Op.Is(ir.Pure) {
		return known
	}
	key := keyOf(instr)
	if known = p.earlier[key]; known != nil && known.Block == instr.Block {
		return known
	}
	p.earlier[key] = instr
	return nil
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
