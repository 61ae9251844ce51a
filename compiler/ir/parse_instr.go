package ir

import "slices"

func (p *parser) parseInstr(b *Block, depth int) {
	instr := p.parseResult()
	p.where.Instrs[instr] = p.line
	b.Append(instr)
	p.keyword("invoke")
	at, name := p.here(), p.name("an instruction")
	op, known := OpNamed(name)
	instr.Op = op
	if !known || instr.IsConstant() || op == OpParam {
		p.failAt(at, "there is no instruction %q", name)
	}
	p.parseImmediates(instr)
	for more := p.atOperand(); more; more = p.accept(",") {
		p.parseOperand(instr)
	}
	if op.Has(ImmText) && p.accept("(") {
		instr.Text = p.quoted()
		p.expect(")")
	}
	for n := p.oneOf(flagNames[:]); n >= 0; n = p.oneOf(flagNames[:]) {
		instr.Flags |= 1 << n
	}
	for more := p.accept("->"); more; more = p.accept(",") {
		instr.Targets = append(instr.Targets, p.blocks.use(p, ""))
	}
	if p.keyword("unwind") {
		instr.Targets = append(instr.Targets, p.blocks.use(p, ""))
	}
	hasRegions := p.accept("{")
	instr.Pos = p.position()
	if hasRegions {
		instr.Adopt(p.parseBlocks(depth + 1)...)
	}
}

func (p *parser) parseResult() *Instr {
	if !p.at("%") {
		return p.f.NewInstr(OpInvalid, Void, Pos{})
	}
	instr := p.defineValue()
	if p.accept(":") {
		at := p.here()
		instr.Type = p.typeName()
		if instr.Type == Void {
			p.failAt(at, "a value cannot be void")
		}
	}
	p.expect("=")
	return instr
}

func (p *parser) parseImmediates(instr *Instr) {
	if instr.Op.Has(ImmIndex) {
		p.expect("#")
		instr.Index = p.count(maxIndex)
	}
	if instr.Op.Has(ImmFunc) {
		instr.Func = p.funcs.use(p, "@")
		p.accept(",")
	}
	if instr.Op.Has(ImmLayout) {
		instr.Layout = p.useLayout()
	}
	if instr.Op.Has(ImmField) {
		layout := p.useLayout()
		p.expect("[")
		at, name := p.here(), p.name("a field")
		instr.Field = p.fields[[2]string{layout.Name, name}]
		if instr.Field == nil {
			p.failAt(at, "@%s has no field %s", layout.Name, name)
		}
		p.expect("]")
	}
	if instr.Op.Has(ImmSlot) {
		at := p.here()
		p.expect("$")
		name := p.name("a slot")
		instr.Slot = p.slots[name]
		if instr.Slot == nil {
			p.failAt(at, "there is no slot $%s", name)
		}
	}
	p.accept(",")
}

func (p *parser) useLayout() *Layout {
	at := p.here()
	p.expect("@")
	name := p.name("a layout")
	if p.layouts[name] == nil {
		p.failAt(at, "there is no layout @%s above this line", name)
	}
	return p.layouts[name]
}

func (p *parser) atOperand() bool {
	word := p.peek()
	return p.rest != "" && !p.at("(") && !p.at("->") && !p.at("{") && !p.at("!") &&
		word != "unwind" && !slices.Contains(flagNames[:], word)
}

func (p *parser) parseOperand(instr *Instr) {
	switch {
	case instr.Op == OpPhi:
		p.expect("[")
		instr.Args = append(instr.Args, p.value())
		p.expect(",")
		instr.From = append(instr.From, p.blocks.use(p, ""))
		p.expect("]")
	case instr.Op.Has(ImmCases) && p.keyword("case"):
		instr.Cases = append(instr.Cases, p.count(maxIndex))
	default:
		instr.Args = append(instr.Args, p.value())
	}
}

func (p *parser) value() *Instr {
	if p.at("%") {
		return p.values.use(p, "%")
	}
	return p.constant()
}
