package ir

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"unwind/compiler/abi"
)

// FormatVersion is the version of the text form. Parse reads this one and all before it.
const FormatVersion = 1

const (
	magic     = "unwind-ir"
	maxIndent = 40
)

// Line is one line of a listing, with what it shows. Text has no source position.
type Line struct {
	Text  string
	Pos   Pos
	Func  *Func
	Block *Block // the block that a label names or that an instruction is in
	Instr *Instr

	remark string // the comment at the end of Text, if it has one
}

// remarked returns the line with the module's remark about its subject, if there is one.
func (line Line) remarked(m *Module, subject any) Line {
	if remark := m.Remarks[subject]; remark != "" {
		line.remark = "  ; " + remark
		line.Text += line.remark
	}
	return line
}

// Print returns the module as text that Parse reads back.
func Print(m *Module) string { return Join(Lines(m)) }

// PrintFunc returns the listing of one function.
func PrintFunc(f *Func) string { return Join(f.Lines()) }

// Join returns lines as text, each with its source position.
func Join(lines []Line) string {
	const column = 56
	var text strings.Builder
	for _, line := range lines {
		// A comment runs to the end of its line, so the position goes before it.
		code := strings.TrimSuffix(line.Text, line.remark)
		text.WriteString(code)
		if p := line.Pos; p.Line > 0 {
			fmt.Fprintf(&text, "%*s!%d:%d-%d:%d", max(column-len(code), 1), "", p.Line, p.Column, p.EndLine, p.EndColumn)
			for call := p.Inlined; call != nil; call = call.Outer {
				fmt.Fprintf(&text, " in @%s from %d", call.Callee, call.Line)
			}
		}
		text.WriteString(line.remark)
		text.WriteByte('\n')
	}
	return text.String()
}

// Lines returns the listing of the module.
func Lines(m *Module) []Line {
	options := fmt.Sprintf("options eh=%s finally=%s opt=%d", m.Options.EH, m.Options.Finally, m.Options.Opt)
	if m.Options.Inject != "" {
		options += " inject=" + m.Options.Inject
	}
	if m.Options.Skip != "" {
		options += " skip=" + m.Options.Skip
	}
	if m.Options.WasmEH != "" {
		options += " wasm=" + m.Options.WasmEH
	}
	lines := []Line{
		{Text: fmt.Sprintf("%s %d", magic, FormatVersion)},
		{Text: "source " + strconv.Quote(m.Filename)},
		{Text: options},
		{Text: "passes " + strings.Join(m.Done, " ")},
	}
	if m.BigInts {
		lines = append(lines, Line{Text: "bigints"})
	}
	if len(m.Globals.Fields) > 0 || len(m.Layouts) > 0 {
		lines = append(lines, Line{})
	}
	if len(m.Globals.Fields) > 0 {
		lines = append(lines, Line{Text: m.Globals.String()}.remarked(m, m.Globals))
	}
	for _, l := range m.Layouts {
		lines = append(lines, Line{Text: l.String()}.remarked(m, l))
	}
	for _, f := range m.Funcs {
		lines = append(append(lines, Line{}), f.Lines()...)
	}
	return lines
}

func (l *Layout) String() string {
	fields := make([]string, len(l.Fields))
	for n, field := range l.Fields {
		fields[n] = fmt.Sprintf(" %s: %s", field.Name, field.Type)
		if l.Name == GlobalsName && field.Init != DefaultInit(field.Type) {
			fields[n] += " = " + Const(field.Type, field.Init).Ref()
		}
	}
	return fmt.Sprintf("layout @%s {%s }", l.Name, strings.Join(fields, ","))
}

// DefaultInit returns the bits that a global of the type starts with, unless it says otherwise.
func DefaultInit(t Type) uint64 {
	if t == Value {
		return abi.Hole
	}
	return 0
}

// Header returns the line that opens the function's listing, without its brace.
func (f *Func) Header() string {
	params := make([]string, len(f.Params))
	for n, param := range f.Params {
		params[n] = fmt.Sprintf("%%%s: %s", param.Name, param.Type)
		if param.Text != "" {
			params[n] += " as " + param.Text
		}
	}
	header := fmt.Sprintf("func @%s(%s) -> %s", f.Name, strings.Join(params, ", "), f.Result)
	for n, attr := range attrNames {
		if f.Is(1 << n) {
			header += " " + attr
		}
	}
	if !f.Is(Direct) && f.JSName != f.Name {
		header += " name " + strconv.Quote(f.JSName)
	}
	if !f.Is(Direct) && f.Length != len(f.Params) {
		header += " length " + strconv.Itoa(f.Length)
	}
	if f.Roots > 0 {
		header += " roots " + strconv.Itoa(f.Roots)
	}
	for _, link := range f.Chain {
		header += " via " + strconv.Quote(link)
	}
	return header
}

// Lines returns the listing of the function.
func (f *Func) Lines() []Line {
	lines := make([]Line, 0, f.NumInstrs+f.NumBlocks+len(f.Slots)+2)
	lines = append(lines, Line{Text: f.Header() + " {", Pos: f.Pos, Func: f}.remarked(f.Module, f))
	for _, slot := range f.Slots {
		lines = append(lines, Line{Text: fmt.Sprintf("  slot $%s: %s", slot.Name, slot.Type), Func: f})
	}
	for _, b := range f.Blocks {
		lines = b.appendLines(lines, f, 0)
	}
	return append(lines, Line{Text: "}", Func: f})
}

func (b *Block) appendLines(lines []Line, f *Func, depth int) []Line {
	indent := strings.Repeat("  ", min(depth, maxIndent))
	lines = append(lines, Line{Text: indent + b.Name + ":", Func: f, Block: b})
	for _, instr := range b.Instrs {
		line := Line{Text: indent + "  " + instr.String(), Pos: instr.Pos, Func: f, Block: b, Instr: instr}
		if len(instr.Regions) == 0 {
			lines = append(lines, line.remarked(f.Module, instr))
			continue
		}
		line.Text += " {"
		lines = append(lines, line)
		for _, region := range instr.Regions {
			lines = region.appendLines(lines, f, depth+1)
		}
		lines = append(lines, Line{Text: indent + "  }", Func: f, Block: b})
	}
	return lines
}

// String returns the instruction as it is listed, without its regions and its position.
func (i *Instr) String() string {
	if i.IsConstant() {
		return i.Ref()
	}
	var text strings.Builder
	if i.Type == Value {
		text.WriteString(i.Ref() + " = ")
	} else if i.Type != Void {
		text.WriteString(i.Ref() + ": " + i.Type.String() + " = ")
	}
	if i.isInvoke() {
		text.WriteString("invoke ")
	}
	text.WriteString(i.Op.String())
	for n, item := range i.items() {
		if n > 0 {
			text.WriteByte(',')
		}
		text.WriteByte(' ')
		text.WriteString(item)
	}
	if i.Op.Has(ImmText) && i.Text != "" {
		text.WriteString(" (" + strconv.Quote(i.Text) + ")")
	}
	for n, flag := range flagNames {
		if i.Has(1 << n) {
			text.WriteString(" " + flag)
		}
	}
	i.writeTargets(&text)
	return text.String()
}

func (i *Instr) isInvoke() bool {
	if i.Handler() == nil || i.Op.Is(Terminator) || i.Block == nil {
		return false
	}
	m := i.Block.Func.Module
	return m.Options.EH == EHTable && m.Holds(ExceptionsLowered)
}

// items returns the immediates and the operands.
func (i *Instr) items() []string {
	items := make([]string, 0, len(i.Args)+1)
	if i.Op.Has(ImmIndex) {
		items = append(items, "#"+strconv.Itoa(i.Index))
	}
	if i.Func != nil {
		items = append(items, "@"+i.Func.Name)
	}
	if i.Layout != nil {
		items = append(items, "@"+i.Layout.Name)
	}
	if i.Field != nil {
		items = append(items, "@"+i.Field.Layout.Name+"["+i.Field.Name+"]")
	}
	if i.Slot != nil {
		items = append(items, "$"+i.Slot.Name)
	}
	for n, arg := range i.Args {
		if n < len(i.From) {
			items = append(items, "["+arg.Ref()+", "+i.From[n].Name+"]")
		} else {
			items = append(items, arg.Ref())
		}
	}
	if i.Op.Has(ImmCases) {
		for _, code := range i.Cases {
			items = append(items, "case "+strconv.Itoa(code))
		}
	}
	return items
}

func (i *Instr) writeTargets(text *strings.Builder) {
	for n, target := range i.Targets {
		switch {
		case n == len(i.Targets)-1 && i.Op.Is(Throws):
			text.WriteString(" unwind ")
		case n == 0:
			text.WriteString(" -> ")
		default:
			text.WriteString(", ")
		}
		if i.Block != nil && target.Func != i.Block.Func {
			text.WriteString("@" + target.Func.Name + "/")
		}
		text.WriteString(target.Name)
	}
}

var valueNames = [...]struct {
	name string
	bits uint64
}{{"undefined", abi.Undefined}, {"null", abi.Null}, {"true", abi.True}, {"false", abi.False}, {"hole", abi.Hole}}

// Ref returns the instruction as an operand: its name, or the constant that it is.
func (i *Instr) Ref() string {
	switch {
	case i.Op == OpString:
		return strconv.Quote(i.Text)
	case i.Op == OpUndef:
		return i.Type.String() + " undef"
	case i.Op != OpConst:
		return "%" + i.Name
	case i.Type == I1:
		return "i1 " + strconv.FormatBool(i.Bits != 0)
	case i.Type == F64:
		return "f64 " + formatFloat(i.Float())
	case i.Type != Value:
		return i.Type.String() + " " + strconv.FormatInt(i.Int(), 10)
	case i.Bits == abi.BoxNumber(i.Float()):
		return formatFloat(i.Float())
	}
	for _, each := range valueNames {
		if each.bits == i.Bits {
			return each.name
		}
	}
	return fmt.Sprintf("value %#x", i.Bits)
}

func formatFloat(x float64) string {
	switch size := math.Abs(x); {
	case math.IsInf(x, 1):
		return "Infinity"
	case math.IsInf(x, -1):
		return "-Infinity"
	case size >= 1e-6 && size < 1e21:
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}
