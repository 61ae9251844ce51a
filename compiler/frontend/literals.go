package frontend

import (
	ts "github.com/microsoft/typescript-go/unwindshim"

	"unwind/compiler/ir"
)

// longestArray is how many elements one `array` takes. The rest are pushed one at a time, so that
// a long literal does not keep thousands of values alive at once.
const longestArray = 32

// compound lowers an array or an object literal.
func (l *lowerer) compound(node *ts.Node) *ir.Instr {
	if json, isData := l.asData(node); isData {
		return l.Emit(ir.OpData, ir.String(json))
	}
	if node.Kind == ts.KindArrayLiteralExpression {
		return l.arrayOf(node.Elements())
	}
	return l.object(node)
}

// arrayOf makes an array of the elements of a literal, or of arguments.
func (l *lowerer) arrayOf(elements []*ts.Node) *ir.Instr {
	item := func(node *ts.Node) *ir.Instr {
		if node.Kind == ts.KindOmittedExpression {
			return ir.Hole()
		}
		return l.value(node)
	}
	var first []*ir.Instr
	for ; len(elements) > 0 && elements[0].Kind != ts.KindSpreadElement && len(first) < longestArray; elements = elements[1:] {
		first = append(first, item(elements[0]))
	}
	array := l.Emit(ir.OpArray, first...)
	for _, node := range elements {
		if node.Kind == ts.KindSpreadElement {
			l.Emit(ir.OpArraySpread, array, l.value(node.Expression()))
		} else {
			l.Emit(ir.OpArrayPush, array, item(node))
		}
	}
	return array
}

// key lowers the name of a member, or of a property in a literal or a pattern.
func (l *lowerer) key(name *ts.Node) *ir.Instr {
	if name.Kind == ts.KindBigIntLiteral {
		return ir.String(bigIntDigits(name))
	}
	if name.Kind != ts.KindComputedPropertyName {
		return text(name.Text())
	}
	key := l.value(name.Expression())
	if key.IsConstant() {
		return key
	}
	return l.Emit(ir.OpToKey, key)
}

// expectedProperties is how many properties an object literal needs room for, with a guess for each spread.
func expectedProperties(node *ts.Node) int {
	const perSpread = 6
	count := 0
	for _, property := range node.Properties() {
		if property.Kind == ts.KindSpreadAssignment {
			count += perSpread
		} else {
			count++
		}
	}
	return count
}

func (l *lowerer) object(node *ts.Node) *ir.Instr {
	s := l.scopes[node]
	return l.enterFor(s, func() *ir.Instr {
		object := l.Emit(ir.OpObject, ir.Int32(expectedProperties(node)))
		if home := s.order[0]; home.used {
			l.write(home, object)
		}
		for _, property := range node.Properties() {
			l.objectMember(object, property)
		}
		return object
	})
}

func setsPrototype(property *ts.Node) bool {
	return property.Kind == ts.KindPropertyAssignment &&
		property.Name().Kind != ts.KindComputedPropertyName && property.Name().Text() == "__proto__"
}

func (l *lowerer) objectMember(object *ir.Instr, property *ts.Node) {
	defer l.at(property)()
	if property.Kind == ts.KindSpreadAssignment {
		l.Emit(ir.OpObjectSpread, object, l.value(property.Expression()))
		return
	}
	if setsPrototype(property) {
		l.Emit(ir.OpSetPrototype, object, l.value(property.Initializer()))
		return
	}
	switch key := l.key(property.Name()); property.Kind {
	case ts.KindPropertyAssignment:
		l.define(object, key, l.named(property.Initializer(), naming{key: key}))
	case ts.KindShorthandPropertyAssignment:
		l.define(object, key, l.value(property.Name()))
	case ts.KindMethodDeclaration:
		l.define(object, key, l.closure(l.functions[property], naming{key: key}))
	default:
		op, prefix := accessorOf(property)
		l.Emit(op, object, key, l.closure(l.functions[property], naming{key: key, prefix: prefix}), ir.Bool(true))
	}
}

// accessorOf returns the op that defines a member, and what its function's name starts with.
func accessorOf(member *ts.Node) (ir.Op, string) {
	switch member.Kind {
	case ts.KindGetAccessor:
		return ir.OpGetter, "get "
	case ts.KindSetAccessor:
		return ir.OpSetter, "set "
	}
	return ir.OpMethod, ""
}

func (l *lowerer) template(e *ts.TemplateExpression) *ir.Instr {
	var parts []*ir.Instr
	add := func(part *ir.Instr) {
		if len(parts) == longestArray {
			parts = []*ir.Instr{l.Emit(ir.OpConcat, parts...)}
		}
		if part.Op != ir.OpString || part.Text != "" {
			parts = append(parts, part)
		}
	}
	add(text(e.Head.Text()))
	for _, span := range e.TemplateSpans.Nodes {
		add(l.Emit(ir.OpToString, l.value(span.Expression())))
		add(text(span.AsTemplateSpan().Literal.Text()))
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return l.Emit(ir.OpConcat, parts...)
}

func (l *lowerer) taggedTemplate(e *ts.TaggedTemplateExpression) *ir.Instr {
	var fn, this *ir.Instr
	if tag := unwrap(e.Tag); l.hasReceiver(tag) {
		fn, this = l.method(tag, false)
	} else {
		fn, this = l.value(tag), ir.Undefined()
	}
	pieces, substitutions := []*ts.Node{e.Template}, []*ts.Node(nil)
	if e.Template.Kind == ts.KindTemplateExpression {
		template := e.Template.AsTemplateExpression()
		pieces[0] = template.Head
		for _, span := range template.TemplateSpans.Nodes {
			pieces, substitutions = append(pieces, span.AsTemplateSpan().Literal), append(substitutions, span.Expression())
		}
	}
	args := []*ir.Instr{fn, this, l.templateObject(pieces)}
	return l.emitText(ir.OpCall, describe(e.Tag), append(args, l.values(substitutions)...)...)
}

// templateObject gives a tag's first argument, which is the same object each time that it runs.
func (l *lowerer) templateObject(pieces []*ts.Node) *ir.Instr {
	site := l.module.Globals.Add("template", ir.Value)
	site.Init = ir.DefaultInit(ir.Value)
	l.when(l.isHole(l.Access(ir.OpGlobalLoad, site)), func() {
		var cooked, raw []*ir.Instr
		for _, piece := range pieces {
			written, closing := l.file.textOf(piece), len("`")
			if piece.Kind == ts.KindTemplateHead || piece.Kind == ts.KindTemplateMiddle {
				closing = len("${")
			}
			cooked, raw = append(cooked, text(piece.Text())), append(raw, text(written[1:len(written)-closing]))
			if piece.TemplateLiteralLikeData().TemplateFlags&ts.TokenFlagsContainsInvalidEscape != 0 {
				cooked[len(cooked)-1] = ir.Undefined()
			}
		}
		l.Access(ir.OpGlobalStore, site, l.Emit(ir.OpTemplate, l.Emit(ir.OpArray, cooked...), l.Emit(ir.OpArray, raw...)))
	})
	return l.Access(ir.OpGlobalLoad, site)
}
