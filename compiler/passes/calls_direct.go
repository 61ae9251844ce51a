package passes

import (
	"slices"

	"unwind/compiler/ir"
)

// directPart is the body of a function as a direct function of its own. The function itself is left to
// forward to it the calls that come through its closure.
type directPart struct {
	f     *ir.Func // nil until a call needs it
	reads []ir.Op  // what the body reads of its call. These come first among the parameters.
}

// callParts has a value for `callee`, `this` and `new.target`.
type callParts map[ir.Op]*ir.Instr

// planDirectPart returns nil for a function that needs more of its call than a direct one passes.
func planDirectPart(f *ir.Func) *directPart {
	if f.Is(ir.Direct|ir.Generator|ir.Async|ir.Forwards) || f.Name == ir.MainName {
		return nil
	}
	part := &directPart{}
	for _, instr := range f.Entry().Instrs {
		switch {
		case instr.Op == ir.OpArgCount || instr.Op == ir.OpRest:
			return nil
		case instr.Op.Is(ir.Entry) && !slices.Contains(part.reads, instr.Op):
			part.reads = append(part.reads, instr.Op)
		}
	}
	return part
}

// call appends a call of the part. Arguments that are missing are undefined, and further ones are dropped.
func (p *directPart) call(b *ir.Builder, whole *ir.Func, given callParts, args []*ir.Instr) *ir.Instr {
	if p.f == nil {
		p.f = whole.Module.NewFunc(whole.Name + ".direct")
		p.f.Attrs, p.f.Pos, p.f.JSName = ir.Direct|whole.Attrs&ir.NoThrow, whole.Pos, whole.JSName
	}
	var operands []*ir.Instr
	for _, op := range p.reads {
		operands = append(operands, given[op])
	}
	for n := range whole.Params {
		operands = append(operands, argOrUndefined(args, n))
	}
	call := b.Typed(ir.OpCallDirect, ir.Value, operands...)
	call.Func = p.f
	if p.f.Is(ir.NoThrow) {
		call.Flags = ir.CannotThrow
	}
	return call
}

// takeBody moves a function's blocks to its part, and puts the part right after it in the module.
func (p *directPart) takeBody(whole *ir.Func) {
	params, replacements := callParts{}, map[*ir.Instr]*ir.Instr{}
	p.f.Blocks = whole.Blocks
	for _, b := range p.f.Blocks {
		b.Func = p.f
	}
	for _, op := range p.reads {
		params[op] = p.f.NewParam(op.String(), ir.Value)
		p.f.Params = append(p.f.Params, params[op])
	}
	p.f.Params = append(p.f.Params, whole.Params...)
	for _, instr := range p.f.Entry().Instrs {
		if instr.Op.Is(ir.Entry) {
			replacements[instr] = params[instr.Op]
		}
	}
	removeInstrs(p.f, func(instr *ir.Instr) bool { return replacements[instr] != nil })
	p.f.ReplaceUses(replacements)
	p.f.Renumber()
	p.forward(whole)

	funcs := slices.DeleteFunc(whole.Module.Funcs, func(f *ir.Func) bool { return f == p.f })
	whole.Module.Funcs = slices.Insert(funcs, slices.Index(funcs, whole)+1, p.f)
}

func (p *directPart) forward(whole *ir.Func) {
	whole.Attrs |= ir.Forwards
	whole.Blocks = []*ir.Block{whole.NewBlock("entry")}
	declared := whole.Params
	whole.Params = nil
	for _, param := range declared {
		whole.Params = append(whole.Params, whole.NewParam(param.Name, ir.Value))
	}
	b, given := &ir.Builder{Block: whole.Entry(), Pos: whole.Pos}, callParts{}
	for _, op := range p.reads {
		given[op] = b.Emit(op).Named(op.String())
	}
	b.Emit(ir.OpReturn, p.call(b, whole, given, whole.Params))
	whole.Renumber()
}
