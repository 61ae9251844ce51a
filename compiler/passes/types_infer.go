package passes

import (
	"slices"

	"unwind/compiler/abi"
	"unwind/compiler/ir"
)

// inference is an abstract interpretation of a whole module: it runs the program on sets of kinds in
// place of values.
//
// Every set starts empty and only grows. There are few kinds, so that must end, and it ends at the
// least fixed point: a loop or a recursion gets the smallest sets that fit it. To start from
// "anything" would be safe too, but then a loop's counter could never be shown to be a number.
type inference struct {
	module *ir.Module
	funcs  map[*ir.Func]*funcKinds
	fields map[*ir.Field]kinds

	// When a result or a field grows, these say which functions must be interpreted again.
	callers map[*ir.Func][]*ir.Func
	readers map[*ir.Field][]*ir.Func
	work    worklist[*ir.Func]

	// A task suspends by returning a hole, so where there are tasks, results stay boxed.
	boxedResults bool

	typedArrays bool // the program mentions one
}

// funcKinds is what is known of one function. All its calls share it.
type funcKinds struct {
	values  []kinds // by Instr.Num, as the function was before it was unboxed
	result  kinds
	reached bool // a call of it has been seen
	bigInts bool // the module can make one
	order   []*ir.Block
	tree    *ir.DomTree // made when a counter first needs it
}

func inferKinds(m *ir.Module) *inference {
	in := &inference{
		module: m, funcs: map[*ir.Func]*funcKinds{}, fields: map[*ir.Field]kinds{},
		readers: map[*ir.Field][]*ir.Func{}, callers: directCallers(m), typedArrays: mentionsTypedArrays(m),
	}
	for _, field := range m.Globals.Fields {
		if field.Type == ir.Value && field.Init != abi.Hole {
			in.fields[field] = kindAny
		}
	}
	for _, f := range m.Funcs {
		in.prepare(f)
	}

	// A function whose callers are not all known can be given anything.
	for _, f := range m.Funcs {
		if !f.Is(ir.Direct) || f.Is(ir.Machine) {
			in.enter(f, func(*ir.Instr) kinds { return kindAny })
		}
	}
	in.work.drain(in.interpret)

	// What is left is never called. Those that no other function calls go first, so that the others
	// get what those pass. After that, only functions that call each other remain.
	for _, f := range m.Funcs {
		if !slices.ContainsFunc(in.callers[f], func(caller *ir.Func) bool { return caller != f }) {
			in.believeAnnotations(f)
		}
	}
	for _, f := range m.Funcs {
		in.believeAnnotations(f)
	}
	return in
}

// believeAnnotations interprets a function that nothing has reached, as if it were called rightly.
func (in *inference) believeAnnotations(f *ir.Func) {
	if !in.funcs[f].reached {
		in.enter(f, func(param *ir.Instr) kinds { return kindsOfAnnotation(param.Text) })
		in.work.drain(in.interpret)
	}
}

func (in *inference) prepare(f *ir.Func) {
	// The earlier steps have removed edges. A phi that is left with one operand would hide that a
	// comparison and a step are about the same counter.
	f.Prune()
	removeTrivialPhis(f)
	f.Renumber()
	in.funcs[f] = &funcKinds{values: make([]kinds, f.NumInstrs), order: f.ReversePostorder(), bigInts: in.module.BigInts}

	for instr := range f.AllInstrs() {
		if isFieldLoad(instr) {
			in.readers[instr.Field] = appendUnlessLast(in.readers[instr.Field], f)
		}
		if isPause(instr) {
			in.boxedResults = true
		}
		// Every field starts as a hole, but build has put a check on each load that could see that.
		// So a field that is never checked need not be able to hold one.
		for _, arg := range instr.Args {
			if isFieldLoad(arg) && looksForHole(instr) {
				in.fields[arg.Field] |= kindHole
			}
		}
	}
}

func looksForHole(instr *ir.Instr) bool {
	switch instr.Op {
	case ir.OpCheckInit, ir.OpCheckSuper, ir.OpConstructed:
		return true
	case ir.OpSame:
		return instr.Args[0].IsValue(abi.Hole) || instr.Args[1].IsValue(abi.Hole)
	}
	return false
}

// of returns the kinds that a value is known to have so far.
func (known *funcKinds) of(value *ir.Instr) kinds {
	switch {
	case value.IsConstant():
		return kindsOfConstant(value)
	case value.Op == ir.OpParam && value.Type != ir.Value:
		return kindsOfType(value.Type)
	}
	return known.values[value.Num]
}

// enter notes that a function is called with arguments of the given kinds.
func (in *inference) enter(f *ir.Func, argument func(param *ir.Instr) kinds) {
	known := in.funcs[f]
	if !known.reached {
		known.reached = true
		in.work.push(f)
	}
	for _, param := range f.Params {
		if passed := argument(param); !known.values[param.Num].includes(passed) {
			known.values[param.Num] |= passed
			in.work.push(f)
		}
	}
}

// interpret goes through a function until none of its values grows. In reverse postorder, only a
// loop needs more than one round and a check.
func (in *inference) interpret(f *ir.Func) {
	known := in.funcs[f]
	for changed := true; changed; {
		changed = false
		for _, b := range known.order {
			for _, instr := range b.Instrs {
				in.propagateOutwards(known, instr)
				if instr.Type == ir.Void {
					continue
				}
				if result := in.transfer(known, instr); !known.values[instr.Num].includes(result) {
					known.values[instr.Num] |= result
					changed = true
				}
			}
		}
	}
}

// propagateOutwards passes kinds on to other functions: by a call, a return or a shared variable.
func (in *inference) propagateOutwards(known *funcKinds, instr *ir.Instr) {
	switch {
	case instr.Op == ir.OpCallDirect:
		in.enter(instr.Func, func(param *ir.Instr) kinds { return known.of(instr.Args[param.Num]) })
	case instr.Op == ir.OpReturn && len(instr.Args) > 0:
		if returned := known.of(instr.Args[0]); !known.result.includes(returned) {
			known.result |= returned
			in.revisit(in.callers[instr.Block.Func])
		}
	case isFieldStore(instr):
		if stored := known.of(lastArg(instr)); !in.fields[instr.Field].includes(stored) {
			in.fields[instr.Field] |= stored
			in.revisit(in.readers[instr.Field])
		}
	}
}

func (in *inference) revisit(funcs []*ir.Func) {
	for _, f := range funcs {
		if in.funcs[f].reached {
			in.work.push(f)
		}
	}
}

// transfer is the transfer function: the kinds of an instruction's result, given its operands'.
func (in *inference) transfer(known *funcKinds, instr *ir.Instr) kinds {
	op := instr.Op
	switch {
	case (op == ir.OpToNumber || op == ir.OpToNumeric) && (kindNumber | kindHole).includes(known.of(instr.Args[0])):
		return known.of(instr.Args[0]) & kindNumber // it changes nothing, so an i32 stays one
	case instr.Type != ir.Value:
		return kindsOfType(instr.Type)
	case op == ir.OpPhi || op == ir.OpBox:
		return known.union(instr.Args)
	case op == ir.OpCallDirect:
		return in.resultOf(instr.Func)
	case isFieldLoad(instr):
		return in.fields[instr.Field]
	case callsMath(instr):
		return kindNumber
	case op == ir.OpAdd || op == ir.OpSub || op == ir.OpInc || op == ir.OpDec:
		return known.withBigInts(instr, known.sum(instr))
	}
	return known.withBigInts(instr, kindsOfOp(op))
}

func (known *funcKinds) union(values []*ir.Instr) kinds {
	var all kinds
	for _, value := range values {
		all |= known.of(value)
	}
	return all
}

// resultOf returns what a call of the function gives.
func (in *inference) resultOf(f *ir.Func) kinds {
	switch {
	case f.Is(ir.Async | ir.Generator):
		return kindObject // the promise or the generator, whatever its body returns
	case f.Is(ir.Machine) || in.boxedResults:
		return kindAny
	}
	return in.funcs[f].result
}

// sum returns the kinds of an addition, a subtraction, an increment or a decrement.
func (known *funcKinds) sum(instr *ir.Instr) kinds {
	const addsAsNumber = kindNumber | kindBigInt | kindBoolean | kindNullish
	a, b := known.of(instr.Args[0]), known.of(lastArg(instr))
	switch {
	case !a.isMade() || !b.isMade():
		return 0 // a guess could never be taken back, so wait until both operands have kinds
	case known.staysInt32(instr):
		return kindInt32
	case instr.Op != ir.OpAdd || a.only(addsAsNumber) && b.only(addsAsNumber):
		return kindNumber
	case a.only(kindString) || b.only(kindString):
		return kindString
	}
	return kindNumber | kindString
}
