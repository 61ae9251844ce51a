package frontend

import (
	"io/fs"
	"path"
	"strings"

	ts "github.com/microsoft/typescript-go/unwindshim"

	"unwind/compiler/abi"
	"unwind/compiler/ir"
)

// dialect is the state of a build of the runtime. docs/runtime.md gives the dialect's rules.
type dialect struct {
	files     fs.FS
	numbers   map[string]int64
	constants map[*binding]*ir.Instr // nil for a top-level variable that is not constant
}

// BuildRuntime returns the IR of main.ts and all that it imports.
func BuildRuntime(files fs.FS) (*ir.Module, []Diagnostic) {
	u := newUnit("runtime")
	u.module.Runtime = true
	u.dialect = &dialect{files: files, numbers: abi.Constants(), constants: map[*binding]*ir.Instr{}}
	if ordered := u.load("main.ts", map[string]bool{}, nil); len(u.errors) == 0 {
		if u.resolve(ordered); len(u.errors) == 0 {
			u.lower()
		}
	}
	if len(u.errors) > 0 {
		return nil, inOrder(u.errors)
	}
	return u.module, nil
}

// load appends a file to the list, after those that it imports.
func (u *unit) load(name string, seen map[string]bool, ordered []*sourceFile) []*sourceFile {
	if seen[name] {
		return ordered
	}
	seen[name] = true
	contents, err := fs.ReadFile(u.dialect.files, name)
	if err != nil {
		u.errors = append(u.errors, Diagnostic{File: name, Message: err.Error()})
		return ordered
	}
	file, errors := parse(Source{Name: name, Text: string(contents)})
	if u.errors = append(u.errors, errors...); len(errors) > 0 {
		return ordered
	}
	for _, node := range present(file.tree.Statements.Nodes) {
		if (node.Kind == ts.KindImportDeclaration || node.Kind == ts.KindExportDeclaration) && node.ModuleSpecifier() != nil {
			imported := path.Join(path.Dir(name), node.ModuleSpecifier().Text())
			ordered = u.load(strings.TrimSuffix(imported, ".ts")+".ts", seen, ordered)
		}
	}
	return append(ordered, file)
}

func (d *dialect) predefined(name string) *ir.Instr {
	if d == nil {
		return nil
	}
	if name == "hole" {
		return ir.Hole()
	}
	if n, found := d.numbers[name]; found {
		return ir.Int(ir.I32, n)
	}
	return nil
}

// machineType returns the type that an annotation binds.
func machineType(annotation *ts.Node) ir.Type {
	switch {
	case annotation == nil:
	case annotation.Kind == ts.KindBooleanKeyword, annotation.Kind == ts.KindTypePredicate:
		return ir.I1
	case annotation.Kind == ts.KindVoidKeyword, annotation.Kind == ts.KindNeverKeyword:
		return ir.Void
	case annotation.Kind == ts.KindTypeReference:
		if name := annotation.AsTypeReferenceNode().TypeName; name.Kind == ts.KindIdentifier {
			if t, _ := ir.TypeNamed(name.Text()); t.IsInt() || t == ir.F64 {
				return t
			}
		}
	}
	return ir.Value
}

var tags = map[string]ir.Attrs{"@inline": ir.Inline, "@cold": ir.Cold, "@recursive": ir.Recursive, "@collects": ir.Collects}

func (u *unit) declareMachineFunctions() {
	for _, b := range u.main.body.order {
		if b.kind != bindFunction {
			continue
		}
		fn, f := u.functions[b.node], u.module.NewFunc(b.name)
		fn.ir, u.pending = f, append(u.pending, fn)
		f.Attrs, f.Pos, f.Result = ir.Machine|ir.Direct, b.file.pos(b.node), machineType(b.node.Type())
		for _, word := range commentWords(b) {
			f.Attrs |= tags[word]
		}
		for _, param := range b.node.Parameters() {
			if param.Name().Kind != ts.KindIdentifier || param.Initializer() != nil || isRest(param) || fn.this != nil {
				u.errors = append(u.errors, b.file.errorAt(param, "A machine function has only plain parameters, and no 'this'."))
				fn.ir, u.pending = nil, u.pending[:len(u.pending)-1]
				break
			}
			f.Params = append(f.Params, f.NewParam(param.Name().Text(), machineType(param.Type())))
		}
	}
}

// machineFunction returns the machine function that a variable names, or nil.
func (l *lowerer) machineFunction(b *binding) *ir.Func {
	if fn := l.functions[b.node]; b.kind == bindFunction && fn.kind == fnMachine {
		return fn.ir
	}
	return nil
}

// declaredType returns the type that a variable's annotation binds, or else the given one.
func (l *lowerer) declaredType(b *binding, otherwise ir.Type) ir.Type {
	if l.dialect == nil || b.node.Kind != ts.KindVariableDeclaration || b.node.Type() == nil || b.node.Name().Kind != ts.KindIdentifier {
		return otherwise
	}
	return machineType(b.node.Type())
}

func (l *lowerer) globalStart(b *binding) uint64 {
	if l.dialect != nil && b.typ == ir.Value {
		return abi.Undefined
	}
	return ir.DefaultInit(b.typ)
}

// declareTyped lowers the declaration of one variable in the dialect.
func (l *lowerer) declareTyped(b *binding, init *ts.Node) {
	if l.constantOf(b) != nil {
		return
	}
	if b.typ == ir.Void {
		b.typ = l.declaredType(b, ir.Void)
	}
	value := ir.Undefined()
	switch {
	case init == nil && b.typ != ir.Void && b.typ != ir.Value:
		value = ir.Const(b.typ, 0)
	case init == nil:
	case isAnonymous(init):
		value = l.named(init, nameOf(b.node.Name()))
	case b.typ != ir.Void:
		value = l.exprAs(init, b.typ)
	default:
		value = l.expr(init)
	}
	if b.typ == ir.Void {
		b.typ = value.Type
	}
	switch l.place(b); {
	case b.scope.global && b.captured && value.Op == ir.OpConst:
		b.field.Init = value.Bits
	case b.kind == bindConst && value.IsConstant() && !b.scope.global:
		l.dialect.constants[b] = value
	default:
		l.write(b, value)
	}
}

// constantOf returns what a `const` of the dialect folds to, or nil. One at the top level may be
// used before its declaration has been lowered, so its initialiser is tried out on the side.
func (l *lowerer) constantOf(b *binding) *ir.Instr {
	if l.dialect == nil || b.kind != bindConst {
		return nil
	}
	constant, known := l.dialect.constants[b]
	if known || b.scope.parent != nil {
		return constant
	}
	l.dialect.constants[b] = nil
	init := b.node.Initializer()
	if b.node.Name().Kind != ts.KindIdentifier || init == nil || !l.looksConstant(init) {
		return nil
	}
	side := *l
	side.file, side.Block, side.fn = b.file, l.f.NewBlock("side"), l.main
	constant = side.expr(init)
	if constant = side.convert(constant, l.declaredType(b, constant.Type)); !constant.IsConstant() {
		constant = nil
	}
	l.dialect.constants[b] = constant
	return constant
}

func (l *lowerer) looksConstant(node *ts.Node) bool {
	switch node = unwrap(node); node.Kind {
	case ts.KindNumericLiteral, ts.KindStringLiteral, ts.KindTrueKeyword, ts.KindFalseKeyword, ts.KindNullKeyword:
		return true
	case ts.KindIdentifier:
		if u := l.uses[node]; u != nil {
			return l.constantOf(u.binding) != nil
		}
		return l.predefined(node.Text()) != nil
	case ts.KindPrefixUnaryExpression:
		return l.looksConstant(node.AsPrefixUnaryExpression().Operand)
	case ts.KindBinaryExpression:
		e := node.AsBinaryExpression()
		_, plain := operators[e.OperatorToken.Kind]
		return plain && l.looksConstant(e.Left) && l.looksConstant(e.Right)
	case ts.KindCallExpression:
		for _, arg := range node.Arguments() {
			if !l.looksConstant(arg) {
				return false
			}
		}
		return l.intrinsicName(node) != ""
	}
	return false
}

func isMachineNumber(v *ir.Instr) bool { return v.Type.IsInt() || v.Type == ir.F64 }

// machineOperation applies an operator of the dialect, or returns nil if it is JavaScript's here.
func (l *lowerer) machineOperation(op operator, a, b *ir.Instr) *ir.Instr {
	js := op.onValues
	switch {
	case l.dialect == nil || js.Numeric() == ir.OpInvalid:
		return nil
	case isLiteral(a) && isLiteral(b):
		return ir.Fold(js, ir.Value, a, b)
	case a.Type == ir.I1 && b.Type == ir.I1 && op.onInts == ir.OpIEq:
		return l.Fold(ir.OpIEq, ir.I1, l.Fold(ir.OpZExt, ir.I32, a), l.Fold(ir.OpZExt, ir.I32, b))
	case !isMachineNumber(a) && !isLiteral(a) || !isMachineNumber(b) && !isLiteral(b):
		return nil
	}
	t, compares := l.commonType(a, b), js.Info().Result == "i1"
	unsignedLiteral := isLiteral(a) && !isSmallLiteral(a) || isLiteral(b) && !isSmallLiteral(b)
	if t.Repr() == ir.I32 && (op.onInts == ir.OpInvalid || compares && op.onInts != ir.OpIEq && unsignedLiteral) {
		t = ir.F64
	}
	x, y, machine := l.convert(a, t), l.convert(b, t), op.onInts
	switch {
	case t == ir.Value || t == ir.I64 && machine == ir.OpInvalid:
		l.refuseHere("`%s` cannot take %s and %s.", js, a.Type, b.Type)
	case t == ir.F64 && js.IsBitwise():
		x, y, t = l.Fold(ir.OpToInt32, ir.I32, x), l.Fold(ir.OpToInt32, ir.I32, y), ir.I32
		if js == ir.OpUshr {
			return l.Fold(ir.OpUToF, ir.F64, l.Fold(machine, t, x, y))
		}
	case t == ir.F64:
		machine = js.Numeric()
	}
	if compares {
		t = ir.I1
	}
	return l.Fold(machine, t, x, y)
}
