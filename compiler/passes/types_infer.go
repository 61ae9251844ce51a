package passes

import (
	"math"
	"slices"

	"unwind/compiler/abi"
	"unwind/compiler/ir"
)

// inference is the kinds of every value in a module. They start empty and only grow, so that a
// loop or a recursion has the least kinds that fit it.
type inference struct {
	module  *ir.Module
	funcs   map[*ir.Func]*funcKinds
	fields  map[*ir.Field]kinds
	readers map[*ir.Field][]*ir.Func
	callers map[*ir.Func][]*ir.Func
	work    queue[*ir.Func]

	// A task suspends by returning a hole, so where there are tasks, results stay boxed.
	boxedResults bool
}

type funcKinds struct {
	values  []kinds // by Instr.Num, as the function was before it was unboxed
	result  kinds
	reached bool
	order   []*ir.Block
	tree    *ir.DomTree
}

func inferKinds(m *ir.Module) *inference {
	in := &inference{
		module: m, funcs: map[*ir.Func]*funcKinds{}, fields: map[*ir.Field]kinds{},
		readers: map[*ir.Field][]*ir.Func{}, callers: directCallers(m),
	}
	for _, field := range m.Globals.Fields {
		if field.Type == ir.Value && field.Init != abi.Hole {
			in.fields[field] = kindAny
		}
	}
	for _, f := range m.Funcs {
		in.prepare(f)
	}
	anything := func(*ir.Instr) kinds { return kindAny }
	annotated := func(param *ir.Instr) kinds { return kindsOfAnnotation(param.Text) }
	calledByOthers := func(f *ir.Func) bool {
		return slices.ContainsFunc(in.callers[f], func(caller *ir.Func) bool { return caller != f })
	}
	for _, f := range m.Funcs {
		if !f.Is(ir.Direct) || f.Is(ir.Machine) {
			in.enter(f, anything)
		}
	}
	in.work.drain(in.infer)
	// What is left is never called. Those that no other function calls go first.
	for _, last := range []bool{false, true} {
		for _, f := range m.Funcs {
			if !in.funcs[f].reached && (last || !calledByOthers(f)) {
				in.enter(f, annotated)
				in.work.drain(in.infer)
			}
		}
	}
	return in
}

func (in *inference) prepare(f *ir.Func) {
	f.Prune()
	removeTrivialPhis(f)
	f.Renumber()
	in.funcs[f] = &funcKinds{values: make([]kinds, f.NumInstrs), order: f.ReversePostorder()}
	for instr := range f.AllInstrs() {
		if readers := in.readers[instr.Field]; isFieldLoad(instr) && (len(readers) == 0 || readers[len(readers)-1] != f) {
			in.readers[instr.Field] = append(readers, f)
		}
		in.boxedResults = in.boxedResults || instr.Op == ir.OpPause || instr.Op == ir.OpSleep
		// A field starts as a hole, but build has put a check on each load that could see that.
		for _, arg := range instr.Args {
			if isFieldLoad(arg) && looksForHole(instr) {
				in.fields[arg.Field] |= kindHole
			}
		}
	}
}

func looksForHole(instr *ir.Instr) bool {
	return instr.Op == ir.OpCheckInit || instr.Op == ir.OpCheckSuper || instr.Op == ir.OpConstructed ||
		instr.Op == ir.OpSame && (instr.Args[0].IsValue(abi.Hole) || instr.Args[1].IsValue(abi.Hole))
}

// enter notes that a function is called with arguments of the given kinds.
func (in *inference) enter(f *ir.Func, argument func(param *ir.Instr) kinds) {
	known := in.funcs[f]
	changed := !known.reached
	for _, param := range f.Params {
		changed = grow(&known.values[param.Num], argument(param)) || changed
	}
	if known.reached = true; changed {
		in.work.push(f)
	}
}

func grow(set *kinds, more kinds) bool {
	old := *set
	*set |= more
	return *set != old
}

func (known *funcKinds) of(value *ir.Instr) kinds {
	switch {
	case value.IsConstant():
		return kindsOfConstant(value)
	case value.Op == ir.OpParam && value.Type != ir.Value:
		return kindsOfType(value.Type)
	}
	return known.values[value.Num]
}

func (in *inference) revisit(funcs []*ir.Func) {
	for _, f := range funcs {
		if in.funcs[f].reached {
			in.work.push(f)
		}
	}
}

func (in *inference) infer(f *ir.Func) {
	known := in.funcs[f]
	for changed := true; changed; {
		changed = false
		for _, b := range known.order {
			for _, instr := range b.Instrs {
				if in.spread(known, instr); instr.Type != ir.Void {
					changed = grow(&known.values[instr.Num], in.result(known, instr)) || changed
				}
			}
		}
	}
}

// spread passes kinds on to other functions.
func (in *inference) spread(known *funcKinds, instr *ir.Instr) {
	switch {
	case instr.Op == ir.OpCallDirect:
		in.enter(instr.Func, func(param *ir.Instr) kinds { return known.of(instr.Args[param.Num]) })
	case instr.Op == ir.OpReturn && len(instr.Args) > 0:
		if grow(&known.result, known.of(instr.Args[0])) {
			in.revisit(in.callers[instr.Block.Func])
		}
	case isFieldStore(instr):
		if held := in.fields[instr.Field]; grow(&held, known.of(lastArg(instr))) {
			in.fields[instr.Field] = held
			in.revisit(in.readers[instr.Field])
		}
	}
}

func (in *inference) resultOf(f *ir.Func) kinds {
	switch {
	case f.Is(ir.Async | ir.Generator):
		return kindObject
	case f.Is(ir.Machine) || in.boxedResults:
		return kindAny
	}
	return in.funcs[f].result
}

func (in *inference) result(known *funcKinds, instr *ir.Instr) (result kinds) {
	switch op := instr.Op; {
	case op == ir.OpToNumber && known.of(instr.Args[0])&^(kindNumber|kindHole) == 0:
		return known.of(instr.Args[0]) & kindNumber
	case instr.Type != ir.Value:
		return kindsOfType(instr.Type)
	case op == ir.OpPhi || op == ir.OpBox:
		for _, arg := range instr.Args {
			result |= known.of(arg)
		}
		return result
	case op == ir.OpCallDirect:
		return in.resultOf(instr.Func)
	case isFieldLoad(instr):
		return in.fields[instr.Field]
	case callsMath(instr):
		return kindNumber
	case op == ir.OpAdd || op == ir.OpSub || op == ir.OpInc || op == ir.OpDec:
		return known.sum(instr)
	}
	return kindsOfOp(instr.Op)
}

func (known *funcKinds) sum(instr *ir.Instr) kinds {
	a, b := known.of(instr.Args[0]), known.of(lastArg(instr))
	const numeric = kindNumber | kindBoolean | kindNullish
	switch {
	case a&^kindHole == 0 || b&^kindHole == 0:
		return 0
	case known.staysInt32(instr):
		return kindInt32
	case instr.Op != ir.OpAdd || a.only(numeric) && b.only(numeric):
		return kindNumber
	case a.only(kindString) || b.only(kindString):
		return kindString
	}
	return kindNumber | kindString
}

// counterStep returns the constant by which an instruction moves its first operand, or 0.
func counterStep(instr *ir.Instr) float64 {
	switch amount := lastArg(instr); {
	case instr.Op == ir.OpInc:
		return 1
	case instr.Op == ir.OpDec:
		return -1
	case amount.Op != ir.OpConst || kindsOfConstant(amount) != kindInt32:
		return 0
	case instr.Op == ir.OpSub:
		return -amount.Float()
	default:
		return amount.Float()
	}
}

// guardSearch is how many dominators up staysInt32 looks.
const guardSearch = 64

// staysInt32 reports whether a step of a counter cannot overflow, because a comparison on the way
// to it has left room: after i < n on two i32, i + 1 is an i32 too.
func (known *funcKinds) staysInt32(instr *ir.Instr) bool {
	counter, step := unconverted(instr.Args[0]), counterStep(instr)
	if step == 0 || known.of(counter) != kindInt32 {
		return false
	}
	if known.tree == nil {
		known.tree = ir.NewDomTree(instr.Block.Func)
	}
	b := instr.Block
	for range guardSearch {
		above := known.tree.Idom(b)
		if above == nil {
			break
		}
		if branch := above.Last(); len(b.Preds) == 1 && branch.Op == ir.OpBranch {
			if known.room(counter, branch.Args[0], step > 0, b == branch.Targets[0]) >= math.Abs(step) {
				return true
			}
		}
		b = above
	}
	return false
}

// unconverted returns the operand of a unary plus, which is what i++ steps.
func unconverted(value *ir.Instr) *ir.Instr {
	if value.Op == ir.OpBox && value.Args[0].Op == ir.OpToNumber {
		return value.Args[0].Args[0]
	}
	return value
}

// room returns how far a counter can go up or down and stay an i32, given a condition's outcome.
func (known *funcKinds) room(counter, condition *ir.Instr, up, holds bool) float64 {
	if condition.Op == ir.OpNot {
		return known.room(counter, condition.Args[0], up, !holds)
	}
	if condition.Op < ir.OpLt || condition.Op > ir.OpGe || !slices.Contains(condition.Args, counter) {
		return 0
	}
	bound, below := condition.Args[1], condition.Op == ir.OpLt || condition.Op == ir.OpLe
	if bound == counter {
		bound, below = condition.Args[0], !below
	}
	if known.of(bound)&^kindInt32 != 0 || (below == holds) != up {
		return 0
	}
	room := 0.0
	if strict := condition.Op == ir.OpLt || condition.Op == ir.OpGt; strict == holds {
		room = 1
	}
	switch {
	case bound.Op != ir.OpConst:
		return room
	case up:
		return room + math.MaxInt32 - bound.Float()
	}
	return room + bound.Float() - math.MinInt32
}

// chooseSignatures gives the fields, and the parameters and results of direct functions, their types.
func (in *inference) chooseSignatures() {
	for _, l := range in.module.AllLayouts() {
		for _, field := range l.Fields {
			if t := in.fields[field].repr(); field.Type == ir.Value && t != ir.Value {
				field.Type, field.Init = t, 0
			}
		}
	}
	for _, f := range in.module.Funcs {
		for _, param := range f.Params {
			if param.Text = ""; param.Type == ir.Value {
				param.Type = in.funcs[f].values[param.Num].repr()
			}
		}
		if !f.HasCode() && f.Result == ir.Value {
			f.Result = in.resultOf(f).repr()
		}
	}
}
