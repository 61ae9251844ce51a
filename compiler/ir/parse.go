package ir

import (
	"strings"

	"unwind/compiler/abi"
)

// The limits of IR text.
const (
	maxRegionDepth = 20_000
	maxIndex       = 1 << 24
)

// Locations says on which line of the text each function, block and instruction was written.
type Locations struct {
	Funcs  map[*Func]int
	Blocks map[*Block]int
	Instrs map[*Instr]int
}

// IsText reports whether text opens as IR does, after any comments.
func IsText(text string) bool {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line != "" && line[0] != ';' {
			return strings.HasPrefix(line, magic+" ")
		}
	}
	return false
}

// Parse reads the text form. It checks syntax and names, and leaves the rest to the verifier. Its
// error is a *SyntaxError.
func Parse(text string) (*Module, error) {
	m, _, err := ParseLocated(text)
	return m, err
}

// ParseLocated is Parse, and also says where each part of the module stood in the text.
func ParseLocated(text string) (m *Module, where *Locations, err error) {
	p := &parser{
		scanner: scanner{lines: strings.Split(text, "\n")},
		module:  NewModule("main.ts"),
		where:   &Locations{map[*Func]int{}, map[*Block]int{}, map[*Instr]int{}},
		layouts: map[string]*Layout{},
		fields:  map[[2]string]*Field{},
	}
	defer func() {
		switch fault := recover().(type) {
		case nil:
		case *SyntaxError:
			err = fault
		default:
			panic(fault)
		}
	}()
	p.parseModule()
	p.module.Settle()
	return p.module, p.where, nil
}

type parser struct {
	scanner
	module  *Module
	where   *Locations
	layouts map[string]*Layout
	fields  map[[2]string]*Field
	funcs   forward[Func]

	f      *Func
	values forward[Instr]
	blocks forward[Block]
	slots  map[string]*Slot
}

// forward is a scope of names that may be used before they are defined.
type forward[T any] struct {
	entries map[string]*forwardEntry[T]
	order   []string
}

type forwardEntry[T any] struct {
	item     T
	firstUse place
	defined  bool
}

func (s *forward[T]) entry(name string, at place) *forwardEntry[T] {
	if s.entries == nil {
		s.entries = map[string]*forwardEntry[T]{}
	}
	if s.entries[name] == nil {
		s.entries[name] = &forwardEntry[T]{firstUse: at}
		s.order = append(s.order, name)
	}
	return s.entries[name]
}

func (s *forward[T]) use(p *parser, sigil string) *T {
	at := p.here()
	p.expect(sigil)
	return &s.entry(sigil+p.name("a name"), at).item
}

func (s *forward[T]) define(p *parser, sigil string) (*T, string) {
	at := p.here()
	p.expect(sigil)
	name := p.name("a name")
	entry := s.entry(sigil+name, at)
	if entry.defined {
		p.failAt(at, "%s%s is defined twice", sigil, name)
	}
	entry.defined = true
	return &entry.item, name
}

// close checks that all that was used is defined, and empties the scope.
func (s *forward[T]) close(p *parser, kind string) {
	for _, name := range s.order {
		if entry := s.entries[name]; !entry.defined {
			p.failAt(entry.firstUse, "there is no %s %s", kind, name)
		}
	}
	*s = forward[T]{}
}

func (p *parser) parseModule() {
	if !p.nextLine() || !p.accept(magic) {
		p.fail("IR text must open with %q and its version", magic)
	}
	at := p.here()
	if version := p.count(maxIndex); version < 1 || version > FormatVersion {
		p.failAt(at, "this is version %d of the IR format, and this Unwind reads up to %d", version, FormatVersion)
	}
	for p.nextLine() {
		switch {
		case p.keyword("source"):
			p.module.Filename = p.quoted()
		case p.keyword("options"):
			p.parseOptions()
		case p.keyword("passes"):
			for p.rest != "" {
				p.module.Done = append(p.module.Done, p.passName())
			}
		case p.keyword("bigints"):
			p.module.BigInts = true
		case p.keyword("layout"):
			p.parseLayout()
		case p.keyword("func"):
			p.parseFunc()
		default:
			p.fail("expected source, options, passes, layout or func")
		}
	}
	p.funcs.close(p, "function")
}

// passName reads the name of a pass, or of one of its steps.
func (p *parser) passName() string {
	name := p.name("a pass")
	if p.accept("/") {
		name += "/" + p.name("a step")
	}
	return name
}

func (p *parser) parseOptions() {
	options := &p.module.Options
	for p.rest != "" {
		name := p.peek()
		if p.oneOf([]string{"eh", "finally", "opt", "inject", "skip", "wasm"}) < 0 {
			p.fail("expected eh, finally, opt, inject, skip or wasm")
		}
		p.expect("=")
		switch name {
		case "eh":
			options.EH = p.token()
		case "finally":
			options.Finally = p.token()
		case "opt":
			options.Opt = p.count(maxIndex)
		case "inject":
			options.Inject = p.token()
		case "wasm":
			options.WasmEH = p.token()
		case "skip":
			options.Skip = p.passList()
		}
	}
}

func (p *parser) passList() string {
	names := []string{p.passName()}
	for p.accept(",") {
		names = append(names, p.passName())
	}
	return strings.Join(names, ",")
}

func (p *parser) parseLayout() {
	at := p.here()
	p.expect("@")
	l := &Layout{Name: p.name("the layout's name")}
	if p.layouts[l.Name] != nil {
		p.failAt(at, "@%s is defined twice", l.Name)
	}
	p.layouts[l.Name] = l
	if l.Name == GlobalsName {
		p.module.Globals = l
	} else {
		p.module.Layouts = append(p.module.Layouts, l)
	}
	p.expect("{")
	p.list("}", func() {
		at, name := p.here(), p.name("a field")
		if p.fields[[2]string{l.Name, name}] != nil {
			p.failAt(at, "the field %s is defined twice", name)
		}
		p.expect(":")
		field := l.Add(name, p.typeName())
		field.settled, p.fields[[2]string{l.Name, name}] = name, field
		if l.Name != GlobalsName {
			return
		}
		field.Init = DefaultInit(field.Type)
		if p.accept("=") {
			init := p.constant()
			if init.Op != OpConst || init.Type.Repr() != field.Type.Repr() {
				p.failAt(at, "%s must start as a constant %s that is no string", name, field.Type)
			}
			field.Init = init.Bits
		}
	})
}

// list reads items with commas between them, and then the closing punctuation.
func (p *parser) list(closing string, item func()) {
	for more := !p.at(closing); more; more = p.accept(",") {
		item()
	}
	p.expect(closing)
}

func (p *parser) parseFunc() {
	f, name := p.funcs.define(p, "@")
	*f = Func{Module: p.module, Name: name, JSName: name}
	p.f, p.slots, p.where.Funcs[f] = f, map[string]*Slot{}, p.line
	p.module.Funcs = append(p.module.Funcs, f)
	p.expect("(")
	p.list(")", func() {
		param := p.defineValue()
		param.Op = OpParam
		p.expect(":")
		param.Type = p.typeName()
		if p.keyword("as") {
			param.Text = p.name("the annotation")
		}
		f.Params = append(f.Params, param)
	})
	f.Length = len(f.Params)
	p.expect("->")
	f.Result = p.typeName()
	for !p.accept("{") {
		p.parseAttribute()
	}
	f.Pos = p.position()
	for _, param := range f.Params {
		param.Pos = f.Pos
	}
	f.Blocks = p.parseBlocks(0)
	p.values.close(p, "value")
	p.blocks.close(p, "block")
}

func (p *parser) parseAttribute() {
	switch n := p.oneOf(attrNames[:]); {
	case n >= 0:
		p.f.Attrs |= 1 << n
	case p.keyword("name"):
		p.f.JSName = p.quoted()
	case p.keyword("length"):
		p.f.Length = p.count(maxIndex)
	case p.keyword("roots"):
		p.f.Roots = p.count(abi.MaxArgs)
	case p.keyword("via"):
		p.f.Chain = append(p.f.Chain, p.quoted())
	default:
		p.fail(`expected an attribute or "{"`)
	}
}

// parseBlocks reads labelled blocks up to a closing brace.
func (p *parser) parseBlocks(depth int) []*Block {
	if depth > maxRegionDepth {
		p.fail("regions are nested more than %d deep", maxRegionDepth)
	}
	var blocks []*Block
	for {
		if !p.nextLine() {
			p.fail(`expected "}" before the end of the text`)
		}
		switch word := p.peek(); {
		case word != "" && strings.HasPrefix(p.rest[len(word):], ":"):
			b, name := p.blocks.define(p, "")
			*b = Block{ID: p.module.nextID(), Name: name, settled: name, Func: p.f}
			p.expect(":")
			blocks = append(blocks, b)
			p.where.Blocks[b] = p.line
		case depth == 0 && p.keyword("slot"):
			p.parseSlot()
		case len(blocks) == 0:
			p.fail(`expected a label, such as "entry:"`)
		case p.accept("}"):
			return blocks
		default:
			p.parseInstr(blocks[len(blocks)-1], depth)
		}
	}
}

func (p *parser) parseSlot() {
	at := p.here()
	p.expect("$")
	name := p.name("the slot's name")
	if p.slots[name] != nil {
		p.failAt(at, "$%s is defined twice", name)
	}
	p.expect(":")
	p.slots[name] = p.f.NewSlot(name, p.typeName())
	p.slots[name].settled = name
}

func (p *parser) defineValue() *Instr {
	value, name := p.values.define(p, "%")
	*value = Instr{ID: p.module.nextID(), Name: name, settled: name, Type: Value}
	return value
}
