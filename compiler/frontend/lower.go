package frontend

import (
	"slices"

	ts "github.com/microsoft/typescript-go/unwindshim"

	"unwind/compiler/ir"
)

// lowerer writes the IR of one function.
type lowerer struct {
	*unit
	ir.Builder
	fn   *function
	f    *ir.Func
	file *sourceFile

	jumps     []jumpTarget
	loops     int       // how many loops enclose the code
	chainExit *ir.Block // the region that ?. leaves
	holder    *binding  // the object of the enclosing namespace
	disposal  *disposal // the resources of the innermost scope

	// In a class constructor, a return stores its value and leaves the body's region.
	returned *ir.Slot
	exit     *ir.Block
}

// lower writes the top level, and then each function that has been mentioned.
func (u *unit) lower() {
	u.main.ir = u.module.NewFunc(ir.MainName)
	u.main.ir.Pos = u.main.file.span(0, len(u.main.file.Text))
	u.pending = []*function{u.main}
	if u.dialect != nil {
		u.declareMachineFunctions()
	}
	for ; len(u.pending) > 0; u.pending = u.pending[1:] {
		u.guard(u.newLowerer(u.pending[0]).function)
	}
	if u.dialect == nil {
		u.module.Debug = true
		slices.SortStableFunc(u.module.Funcs[1:], func(a, b *ir.Func) int { return comparePos(a.Pos, b.Pos) })
	}
}

func (u *unit) newLowerer(fn *function) *lowerer {
	return &lowerer{unit: u, Builder: ir.Builder{Block: fn.ir.Entry(), Pos: fn.ir.Pos, Point: u.entryPoint(fn)}, fn: fn, f: fn.ir, file: fn.file}
}

// guard runs body, and records the refusal with which it may give up.
func (u *unit) guard(body func()) {
	defer func() {
		switch fault := recover().(type) {
		case nil:
		case Diagnostic:
			u.errors = append(u.errors, fault)
		default:
			panic(fault)
		}
	}()
	body()
}

func (l *lowerer) refuse(node *ts.Node, format string, args ...any) {
	l.Pos = l.file.pos(node)
	l.refuseHere(format, args...)
}

func (l *lowerer) refuseHere(format string, args ...any) {
	panic(l.file.errorIn(l.Pos, format, args...))
}

// at moves the position to a node, and returns a function that moves it back.
func (l *lowerer) at(node *ts.Node) func() {
	outer := l.Pos
	l.Pos = l.file.pos(node)
	return func() { l.Pos = outer }
}

func (l *lowerer) emitText(op ir.Op, words string, args ...*ir.Instr) *ir.Instr {
	instr := l.Emit(op, args...)
	instr.Text = words
	return instr
}

// region adds a region to an instruction and fills it.
func (l *lowerer) region(owner *ir.Instr, name string, body func()) {
	pos := l.Pos
	l.In(owner.AddRegion(name), body)
	l.Pos = pos
}

// handler adds a region that opens with the exception.
func (l *lowerer) handler(owner *ir.Instr, name string, body func(exception *ir.Instr)) {
	l.region(owner, name, func() { body(l.Emit(ir.OpCatch).Named("exception")) })
}

func (l *lowerer) block(name string, body func()) { l.region(l.Emit(ir.OpBlock), name, body) }

func (l *lowerer) when(condition *ir.Instr, body func()) {
	l.region(l.Emit(ir.OpIf, condition), "then", body)
}

func (l *lowerer) either(condition *ir.Instr, yes, no func()) {
	branch := l.Emit(ir.OpIf, condition)
	l.region(branch, "then", yes)
	l.region(branch, "else", no)
}

// choose gives the value of one of two arms. A value leaves a region only through a slot.
func (l *lowerer) choose(condition *ir.Instr, yes, no func() *ir.Instr) *ir.Instr {
	var values [2]*ir.Instr
	l.either(condition, func() { values[0] = yes() }, func() { values[1] = no() })
	branch := l.Block.Last()
	slot := l.f.NewSlot("tmp", l.commonType(values[0], values[1]))
	for n, region := range branch.Regions {
		l.In(region, func() { l.Store(slot, l.convert(values[n], slot.Type)) })
	}
	return l.Load(slot)
}

// throwError throws an engine-made error from the middle of an expression. The throw has a region
// of its own, so that the rest of the expression still has somewhere to go.
func (l *lowerer) throwError(kind ir.Op, message string) {
	l.block("error", func() { l.Emit(ir.OpThrow, l.emitText(kind, message)) })
}

func (l *lowerer) not(condition *ir.Instr) *ir.Instr {
	if condition.Op == ir.OpNot {
		return condition.Args[0]
	}
	return l.Fold(ir.OpNot, ir.I1, condition)
}

func (l *lowerer) isHole(value *ir.Instr) *ir.Instr { return l.Emit(ir.OpSame, value, ir.Hole()) }
