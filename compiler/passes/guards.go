package passes

import (
	"slices"

	"unwind/compiler/ir"
)

// Guards removes what the fast version asks twice. A guard that another dominates goes, as long as
// nothing between them could change the answer. So does a load of what has been loaded or stored.
//
//	%a: i1 = has.shape %p ("x y")          %a: i1 = has.shape %p ("x y")
//	branch %a guard -> ...                 branch %a guard -> ...
//	%x = field.load #0, %p           =>    %x = field.load #0, %p
//	%b: i1 = has.shape %p ("x y")          %y = field.load #1, %p
//	branch %b guard -> ...
//	%y = field.load #1, %p
//
// This is value numbering over the dominator tree, from Briggs, Cooper and Simpson, "Value Numbering".
// Then a guard whose answer is the same in every iteration moves to the gate of its loop.
func Guards(r *Run) {
	r.each(func(f *ir.Func) {
		if f.FirstGuard() == nil {
			return
		}
		r.numberValues(f)
		unboxPhis(f)
		r.hoistFromLoops(f)
		r.numberValues(f)
	})
}

// numberer knows what has been computed, and which conditions hold, on the way to a block.
type numberer struct {
	*Run
	loops        *ir.Loops
	memory       *memoryWalk
	available    map[expression][]availableValue
	holds        map[*ir.Instr]bool
	replacements map[*ir.Instr]*ir.Instr
}

// availableValue is the result of an expression, and the last write before it was computed.
type availableValue struct {
	value *ir.Instr
	since *write
}

func (r *Run) numberValues(f *ir.Func) {
	f.Prune()
	loops := ir.FindLoops(f)
	n := &numberer{
		Run: r, loops: loops, memory: newMemoryWalk(f, loops), available: map[expression][]availableValue{},
		holds: map[*ir.Instr]bool{}, replacements: map[*ir.Instr]*ir.Instr{},
	}
	n.visit(f.Entry(), nil)
	f.ReplaceUses(n.replacements)
	f.Prune()
	tidy(f)
}

// visit numbers a block and then those that it dominates. What it has learned it forgets on the way back.
func (n *numberer) visit(b *ir.Block, latest *write) {
	if len(b.Preds) == 1 && b.Preds[0].Last().Op == ir.OpBranch {
		branch := b.Preds[0].Last()
		defer n.assume(branch.Args[0], branch.Targets[0] == b)()
	}
	latest = n.memory.enter(b, latest)
	var added []expression
	offer := func(key expression, value *ir.Instr) {
		n.available[key] = append(n.available[key], availableValue{value, latest})
		added = append(added, key)
	}
	for _, instr := range b.Take() {
		for i, arg := range instr.Args {
			instr.Args[i] = ir.Resolve(n.replacements, arg)
		}
		if known := n.known(instr, latest); known != nil {
			n.replacements[instr] = known
			continue
		}
		n.settleBranch(instr)
		b.Append(instr)
		latest = latest.after(instr)
		if isNumbered(instr) {
			offer(expressionOf(instr), instr)
		}
		if key, value := leftBehind(instr); value != nil {
			offer(key, value)
		}
	}
	for _, child := range n.loops.Tree.Children(b) {
		n.visit(child, latest)
	}
	for _, key := range added {
		n.available[key] = n.available[key][:len(n.available[key])-1]
	}
}

// assume notes the outcome of a condition, and returns a function that forgets it.
func (n *numberer) assume(condition *ir.Instr, outcome bool) func() {
	for condition.Op == ir.OpNot {
		condition, outcome = condition.Args[0], !outcome
	}
	if _, known := n.holds[condition]; known || condition.IsConstant() {
		return func() {}
	}
	n.holds[condition] = outcome
	return func() { delete(n.holds, condition) }
}

func isNumbered(instr *ir.Instr) bool {
	isComputed := instr.Op.Is(ir.Pure) && instr.Op != ir.OpPhi && !instr.Op.Is(ir.Allocates)
	return len(instr.Args) <= 2 && (isComputed || placeRead(instr) != nowhere)
}

// known returns the value that an instruction is sure to give, or nil.
func (n *numberer) known(instr *ir.Instr, latest *write) *ir.Instr {
	if instr.Op == ir.OpPhi || instr.Type == ir.Void || instr.EndsBlock() {
		return nil
	}
	for _, value := range []*ir.Instr{ir.Fold(instr.Op, instr.Type, instr.Args...), algebraicIdentity(instr), evident(instr)} {
		if value != nil {
			return value
		}
	}
	if !isNumbered(instr) {
		return nil
	}
	earlier := n.available[expressionOf(instr)]
	if len(earlier) == 0 {
		return nil
	}
	last := earlier[len(earlier)-1]
	if latest.changesSince(last.since, placeRead(instr)) {
		return nil
	}
	if outcome, known := n.holds[last.value]; known {
		return ir.Bool(outcome)
	}
	return last.value
}

// settleBranch makes a jump of a guard that is sure to hold, unless it is a loop's gate.
func (n *numberer) settleBranch(branch *ir.Instr) {
	if branch.Op != ir.OpBranch || !branch.Has(ir.Guard) {
		return
	}
	if outcome, known := n.holds[branch.Args[0]]; known {
		branch.Args[0] = ir.Bool(outcome)
	}
	if ir.SameValue(branch.Args[0], ir.Bool(true)) && n.loops.Headed(branch.Targets[0]) == nil {
		n.did(branch, "A guard is gone: its answer is already known.")
		becomeJump(branch, branch.Targets[0])
	}
}

// leftBehind returns the read that would see what an instruction has written, and what it would give.
func leftBehind(instr *ir.Instr) (expression, *ir.Instr) {
	read := &ir.Instr{Type: ir.Value, Index: instr.Index, Text: instr.Text, Field: instr.Field}
	switch instr.Op {
	case ir.OpFieldStore:
		read.Op, read.Args = ir.OpFieldLoad, instr.Args[:1]
	case ir.OpElementStore:
		read.Op, read.Args = ir.OpElementLoad, instr.Args[:2]
	case ir.OpGlobalStore:
		read.Op, read.Type = ir.OpGlobalLoad, instr.Field.Type
	case ir.OpEnvStore:
		read.Op, read.Type, read.Args = ir.OpEnvLoad, instr.Field.Type, instr.Args[:1]
	default:
		return expression{}, nil
	}
	return expressionOf(read), lastArg(instr)
}

// evident answers a test from the instruction that made its operand.
func evident(test *ir.Instr) *ir.Instr {
	if len(test.Args) == 0 {
		return nil
	}
	made := test.Args[0]
	isObject := slices.Contains([]ir.Op{ir.OpObjectNew, ir.OpArrayNew, ir.OpArray, ir.OpObject, ir.OpClosure, ir.OpCreateThis}, made.Op)
	isPrimitive := made.Op == ir.OpBox || made.IsConstant() && made.Op != ir.OpUndef
	switch {
	case test.Op == ir.OpIsNumber && (isPrimitive || isObject):
		return ir.Bool(isKnownNumber(made))
	case test.Op == ir.OpIsObject && (isPrimitive || isObject):
		return ir.Bool(isObject)
	case test.Op == ir.OpIsString && made.Op == ir.OpString, test.Op == ir.OpIsArray && made.Op == ir.OpArrayNew:
		return ir.Bool(true)
	case test.Op == ir.OpIsClosure && made.Op == ir.OpClosure:
		return ir.Bool(made.Func == test.Func)
	case test.Op == ir.OpEnv && made.Op == ir.OpClosure && len(made.Args) > 0:
		return made.Args[0]
	case test.Op == ir.OpNullish && (isObject || made.Op == ir.OpBox):
		return ir.Bool(false)
	case test.Op == ir.OpSame && (isObject || made.Op == ir.OpBox) && kindsOfOperand(test.Args[1])&^(kindHole|kindNullish) == 0:
		return ir.Bool(false)
	}
	return nil
}

func kindsOfOperand(value *ir.Instr) kinds {
	if value.Op == ir.OpConst {
		return kindsOfConstant(value)
	}
	return kindAny
}
