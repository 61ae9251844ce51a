package passes

import (
	"slices"
	"strings"

	"unwind/compiler/ir"
)

// An object that gets its properties one by one passes through a shape for each. Where the keys are
// known, it is made with its last shape at once:
//
//	%p = object i32 2                 %shape = shape.literal i32 2 ("x y")
//	define %p, "x", %a          =>    %p = object.new #2, %shape
//	define %p, "y", %b                field.store #0, %p, %a ("x")
//	                                  field.store #1, %p, %b ("y")
//
// A constructor's assignments could call a setter, so there it takes a guard.

// planConstruction remakes a function's literals, and finds its run of assignments to a new `this`.
func (s *shaper) planConstruction(f *ir.Func) {
	if s.runs == nil {
		s.runs = map[*ir.Instr][]*ir.Instr{}
	}
	s.remakeLiterals(f)
	if !f.Is(ir.Class) || s.g.heat[f] < hotEnough {
		return
	}
	entry := f.Entry()
	at := slices.IndexFunc(entry.Instrs, func(instr *ir.Instr) bool { return instr.Op == ir.OpCreateThis })
	if at < 0 || at+1 == len(entry.Instrs) {
		return
	}
	s.takeInFields(entry, at)
	s.gatherRun(entry, at)
}

// takeInFields copies in a class's field initialiser, if all that it does is to define constants.
func (s *shaper) takeInFields(b *ir.Block, at int) {
	this, call := b.Instrs[at], b.Instrs[at+1]
	if call.Op != ir.OpCallDirect || call.EndsBlock() || !slices.Equal(call.Args, []*ir.Instr{this}) || len(call.Func.Blocks) > 1 {
		return
	}
	body := call.Func.Entry().Instrs
	if last := body[len(body)-1]; last.Op != ir.OpReturn || len(last.Args) == 0 || !last.Args[0].IsValue(ir.Undefined().Bits) {
		return
	}
	copies := map[*ir.Instr]*ir.Instr{call.Func.Params[0]: this}
	var taken []*ir.Instr
	for _, instr := range body[:len(body)-1] {
		isField := instr.Op == ir.OpDefine && instr.Args[0] == call.Func.Params[0]
		if !isField && !isInert(instr) {
			return
		}
		copied := copyInstr(b.Func, instr, copies)
		copied.Point = nil
		s.g.values[copied] = s.g.of(instr)
		taken = append(taken, copied)
	}
	b.Instrs = slices.Delete(b.Instrs, at+1, at+2)
	b.Insert(at+1, taken...)
	b.Func.ReplaceUses(map[*ir.Instr]*ir.Instr{call: ir.Undefined()})
}

// isInert reports whether an instruction neither sees nor changes anything that the program could.
func isInert(instr *ir.Instr) bool {
	switch instr.Op {
	case ir.OpArray, ir.OpObject, ir.OpClosure, ir.OpShapeLiteral, ir.OpObjectNew:
		return true
	case ir.OpFieldStore:
		return instr.Args[0].Op == ir.OpObjectNew
	}
	return instr.Op.Is(ir.Pure) && !instr.Op.Is(ir.Entry)
}

// gatherRun finds the assignments that follow a `create.this` with only inert instructions between
// them, and moves those instructions before it.
func (s *shaper) gatherRun(b *ir.Block, at int) {
	this := b.Instrs[at]
	var run, inert []*ir.Instr
	for _, instr := range b.Instrs[at+1:] {
		assigns := (instr.Op == ir.OpSet || instr.Op == ir.OpDefine) && instr.Args[0] == this && instr.Args[2] != this
		if assigns && !instr.EndsBlock() && isFieldKey(instr.Args[1].Text) && !s.g.accessors[instr.Args[1].Text] &&
			len(keysOfRun(append(slices.Clip(run), instr))) <= maxInstanceKeys {
			run = append(run, instr)
		} else if isInert(instr) && !slices.Contains(instr.Args, this) {
			inert = append(inert, instr)
		} else {
			break
		}
	}
	if len(run) > 0 {
		copy(b.Instrs[at:], slices.Concat(inert, []*ir.Instr{this}, run))
		s.runs[this] = run
	}
}

func keysOfRun(run []*ir.Instr) (keys []string) {
	for _, assignment := range run {
		if key := assignment.Args[1].Text; !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	return keys
}

// isInRun reports whether an assignment has gone to the slow way of a constructor already.
func (s *shaper) isInRun(instr *ir.Instr) bool {
	return instr.Args[0].Op == ir.OpCreateThis && instr.Block == instr.Args[0].Block && instr.Args[0].Num < 0
}

func (s *shaper) construct(w *rewriter, this *ir.Instr) bool {
	run := s.runs[this]
	if run == nil {
		return false
	}
	keys := keysOfRun(run)
	s.did(this, "The object is made with {%s} at once, unless a prototype has a say in one of them.", strings.Join(keys, ", "))
	w.speculateOnRun(this, run, func(a *attempt) {
		shape := a.requirePresent(a.emitWith(ir.OpShapeInstance, 0, strings.Join(keys, " "), a.arg(0)).Named("shape"))
		object := a.emitWith(ir.OpObjectNew, len(keys), "", shape).Named(this.Name)
		storeFields(w, object, keys, run)
		a.give(object)
	})
	return true
}

// storeFields gives each key the last value that is assigned to it.
func storeFields(w *rewriter, object *ir.Instr, keys []string, assignments []*ir.Instr) {
	for place, key := range keys {
		var value *ir.Instr
		for _, assignment := range assignments {
			if assignment.Args[1].Text == key {
				value = assignment.Args[2]
			}
		}
		w.emitWith(ir.OpFieldStore, place, key, object, value)
	}
}

// remakeLiterals makes each hot literal at the place of its last property. Nothing can see it before that.
func (s *shaper) remakeLiterals(f *ir.Func) {
	hot, whole := s.g.hotBlocks(f), wholeLiterals(f, s.keys)
	rewrite(f, func(w *rewriter, instr *ir.Instr) {
		literal := instr
		if instr.Op == ir.OpDefine {
			literal = instr.Args[0]
		}
		defines := whole[literal]
		if defines == nil || !hot[literal.Block] {
			w.Block.Append(instr)
			return
		}
		if instr != defines[len(defines)-1] {
			return
		}
		keys := keysOfRun(defines)
		s.did(literal, "The literal is made with {%s} at once.", strings.Join(keys, ", "))
		shape := w.emitWith(ir.OpShapeLiteral, 0, strings.Join(keys, " "), literal.Args[0]).Named("shape")
		literal.Become(ir.OpObjectNew, shape)
		literal.Index, literal.Point = len(keys), instr.Point
		w.Block.Append(literal)
		storeFields(w, literal, keys, defines)
	})
}

// wholeLiterals finds the literals that have only plain keys, and that nothing uses before the last of them.
func wholeLiterals(f *ir.Func, k *startingKeys) map[*ir.Instr][]*ir.Instr {
	tree, whole := ir.NewDomTree(f), map[*ir.Instr][]*ir.Instr{}
	precedes := func(a, b *ir.Instr) bool {
		return a.Block == b.Block && a.Num < b.Num || a.Block != b.Block && tree.Dominates(a.Block, b.Block)
	}
	for instr := range f.AllInstrs() {
		if o := k.g.made[instr]; instr.Op == ir.OpObject && o != nil {
			defines, count := k.defines[instr], len(k.of(o))
			if count > 0 && count == len(defines) && ir.SameValue(instr.Args[0], ir.Int32(count)) && !slices.ContainsFunc(defines, (*ir.Instr).MayThrow) {
				whole[instr] = defines
			}
		}
	}
	for instr := range f.AllInstrs() {
		for n, arg := range instr.Args {
			defines := whole[arg]
			if defines == nil {
				continue
			}
			last, use := defines[len(defines)-1], instr
			if instr.Op == ir.OpPhi {
				use = instr.From[n].Last()
			}
			if isDefine := n == 0 && instr.Op == ir.OpDefine; isDefine && instr != last && !precedes(instr, last) || !isDefine && !precedes(last, use) {
				delete(whole, arg)
			}
		}
	}
	return whole
}
