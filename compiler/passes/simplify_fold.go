package passes

import (
	"slices"

	"unwind/compiler/ir"
)

// foldInstrs replaces each instruction whose result is known: a constant, an operand, or the result
// of the same pure instruction earlier in the block.
//
//	%a: i32 = iadd i32 1, i32 2
//	%c: i1 = ilt %a, i32 5          =>    jump -> then
//	branch %c -> then, else
//
// It folds branches as it goes, and a phi sees only the edges that are left, so a chain of constant
// conditions goes in one walk. That is the idea of Wegman and Zadeck, "Constant Propagation with
// Conditional Branches", but without their optimism about loops: a back edge always counts.
func foldInstrs(f *ir.Func) bool {
	p := &folder{
		replacements: map[*ir.Instr]*ir.Instr{}, computed: map[expression]*ir.Instr{},
		visited: make([]bool, f.NumBlocks), executable: make([]bool, f.NumBlocks),
	}
	// In reverse postorder each operand is folded before its uses, except along a back edge.
	for _, b := range f.ReversePostorder() {
		leadsHere := func(pred *ir.Block) bool { return p.mayBeTaken(pred, b) }
		if b == f.Entry() || slices.ContainsFunc(b.Preds, leadsHere) {
			p.foldBlock(b)
			p.executable[b.Num] = true
		}
		p.visited[b.Num] = true
	}
	f.ReplaceUses(p.replacements) // for the operands on back edges
	if p.changed {
		f.Prune()
	}
	return p.changed
}

type folder struct {
	replacements map[*ir.Instr]*ir.Instr
	computed     map[expression]*ir.Instr // the latest instruction to compute each
	visited      []bool                   // by block: the walk has been there
	executable   []bool                   // by visited block: control can still come there
	changed      bool
}

// mayBeTaken reports whether control may still go along an edge. If the walk has not come to its
// start, nothing is known, and so it may.
func (p *folder) mayBeTaken(from, to *ir.Block) bool {
	if !p.visited[from.Num] {
		return true
	}
	return p.executable[from.Num] && slices.Contains(from.Succs(), to)
}

func (p *folder) foldBlock(b *ir.Block) {
	for _, instr := range b.Take() {
		for n, arg := range instr.Args {
			instr.Args[n] = ir.Resolve(p.replacements, arg)
		}
		rewritten := simplifyInPlace(instr)
		if rewritten {
			p.changed = true
		}

		known := p.knownResult(instr)
		if known == nil {
			b.Append(instr)
			continue
		}
		p.replacements[instr] = known
		p.changed = true
		if len(instr.Targets) > 0 { // it had an unwind edge, and the block still needs an end
			builder := ir.Builder{Block: b}
			builder.Goto(ir.OpJump, instr.Targets[0])
		}
	}
}

// simplifyInPlace turns an instruction into a simpler one, and reports whether it could.
func simplifyInPlace(instr *ir.Instr) bool {
	switch instr.Op {
	case ir.OpToInt32:
		return narrowSum(instr)
	case ir.OpBranch:
		return foldBranch(instr)
	case ir.OpSwitch:
		return foldSwitch(instr)
	}
	return false
}

// knownResult returns a constant or an existing value that an instruction is sure to give, or nil.
func (p *folder) knownResult(instr *ir.Instr) *ir.Instr {
	if instr.Op == ir.OpPhi {
		return p.knownPhi(instr)
	}
	if constant := ir.Fold(instr.Op, instr.Type, instr.Args...); constant != nil {
		return constant
	}
	if operand := algebraicIdentity(instr); operand != nil {
		return operand
	}
	if instr.Op.Is(ir.Pure) {
		return p.numberValue(instr)
	}
	return nil
}

// knownPhi returns the value that all edges which may still be taken give a phi, or nil.
func (p *folder) knownPhi(phi *ir.Instr) *ir.Instr {
	var known *ir.Instr
	for n, arg := range phi.Args {
		from := phi.From[n]
		if arg == phi || !p.mayBeTaken(from, phi.Block) {
			continue
		}
		if known == nil && !p.visited[from.Num] {
			return nil // a value from a back edge may be defined after the phi, so it cannot stand in alone
		}
		if known != nil && !ir.SameValue(known, arg) {
			return nil
		}
		known = arg
	}
	return known
}

// expression identifies the result of a pure instruction, which has at most two operands.
type expression struct {
	op       ir.Op
	t        ir.Type
	operands [2]operandKey
	index    int
	text     string
	subject  any // the function or the field that it names
}

func expressionOf(instr *ir.Instr) expression {
	key := expression{op: instr.Op, t: instr.Type, index: instr.Index, text: instr.Text, subject: instr.Func}
	if instr.Field != nil {
		key.subject = instr.Field
	}
	for n, arg := range instr.Args {
		switch arg.Op {
		case ir.OpConst:
			key.operands[n] = operandKey{t: arg.Type, bits: arg.Bits}
		case ir.OpString:
			key.operands[n] = operandKey{text: arg.Text}
		default:
			key.operands[n] = operandKey{instr: arg}
		}
	}
	return key
}

// operandKey is an instruction or, as equal constants need not be the same *ir.Instr, a type and bits.
type operandKey struct {
	instr *ir.Instr
	t     ir.Type
	bits  uint64
	text  string
}

// numberValue is local value numbering. It returns the instruction that has computed the same
// expression earlier in the block. If there is none, it notes this one and returns nil.
func (p *folder) numberValue(instr *ir.Instr) *ir.Instr {
	key := expressionOf(instr)
	if earlier := p.computed[key]; earlier != nil && earlier.Block == instr.Block {
		return earlier
	}
	p.computed[key] = instr
	return nil
}
