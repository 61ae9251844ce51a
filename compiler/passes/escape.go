package passes

import (
	"slices"
	"strings"

	"unwind/compiler/ir"
)

// Escape finds the objects that nothing outside the fast version can see, and keeps their properties in
// variables. Such an object is never made. Inlining is what gives this its chances: a vector that one
// method returns and the next reads has escaped from both, until they are one function.
//
//	%p = object.new #2, %shape
//	field.store #0, %p, %a ("x")    =>    %y = fadd %a, ...
//	%x = field.load #0, %p ("x")
//	%y = fadd %x, ...
//
// The general version needs the object all the same, so a guard that fails makes it then, from the
// variables. That is the idea of Stadler, Würthinger and Mössenböck, "Partial Escape Analysis and Scalar
// Replacement for Java".
func Escape(r *Run) {
	r.each(func(f *ir.Func) {
		// An object that is stored in another escapes, unless that other has gone.
		for round := 0; round < deepestObjects && r.replaceObjects(f); round++ {
			r.numberValues(f)
		}
	})
}

const (
	deepestObjects = 2
	// maxRemade bounds the stores that make one object again, on all its ways out.
	maxRemade = 200
)

// virtualObject is an object whose properties are in slots.
type virtualObject struct {
	made   *ir.Instr
	keys   []string
	fields []*ir.Slot
	real   *ir.Slot // holds the object in the general version
	exits  []*ir.Block
}

func (r *Run) replaceObjects(f *ir.Func) bool {
	f.Prune()
	usual := f.UsualBlocks()
	objects := r.findVirtualObjects(f, usual)
	if len(objects) == 0 {
		return false
	}
	byValue := map[*ir.Instr]*virtualObject{}
	for _, o := range objects {
		r.did(o.made, "The object is not made: its properties are variables.")
		byValue[o.made] = o
		o.real = f.NewSlot(o.made.Name, ir.Value)
		for _, key := range o.keys {
			o.fields = append(o.fields, f.NewSlot(key, ir.Value))
		}
	}
	replacements := map[*ir.Instr]*ir.Instr{}
	for _, b := range f.Blocks {
		w := &rewriter{Builder: ir.Builder{Block: b}, f: f}
		for _, instr := range b.Take() {
			w.At(instr)
			if !usual[b.Num] {
				useRealObjects(w, instr, byValue)
			} else if value, replaced := useFields(w, instr, byValue); !replaced {
				b.Append(instr)
			} else if value != nil {
				replacements[instr] = value
			}
		}
	}
	remakeAtExits(f, objects)
	for _, b := range f.Blocks {
		for _, phi := range b.Phis() {
			for n, arg := range phi.Args {
				if o := byValue[arg]; o != nil {
					phi.Args[n] = emitBeforeEnd(phi.From[n], func(w *rewriter) *ir.Instr { return w.Load(o.real) })
				}
			}
		}
	}
	f.ReplaceUses(replacements)
	f.Prune()
	listUsualFirst(f)
	promoteSlots(f)
	return true
}

func (r *Run) findVirtualObjects(f *ir.Func, usual []bool) []*virtualObject {
	var objects []*virtualObject
	byValue := map[*ir.Instr]*virtualObject{}
	for instr := range f.AllInstrs() {
		if instr.Op == ir.OpObjectNew && usual[instr.Block.Num] && len(strings.Fields(instr.Args[0].Text)) == instr.Index {
			byValue[instr] = &virtualObject{made: instr, keys: strings.Fields(instr.Args[0].Text)}
			objects = append(objects, byValue[instr])
		}
	}
	if len(objects) == 0 {
		return nil
	}
	obstacles := map[*virtualObject]string{}
	for instr := range f.AllInstrs() {
		for n, arg := range instr.Args {
			if o := byValue[arg]; o != nil && usual[instr.Block.Num] && !o.canAnswer(instr, n) && obstacles[o] == "" {
				obstacles[o] = "it reaches `" + instr.Op.String() + "`"
			}
		}
	}
	live := ir.NewLiveness(f, func(value *ir.Instr) bool { return byValue[value] != nil && obstacles[byValue[value]] == "" })
	for _, b := range f.Blocks {
		for _, value := range live.Out[b.Num] {
			byValue[value].noteEdges(b, usual, live, obstacles)
		}
	}
	return slices.DeleteFunc(objects, func(o *virtualObject) bool {
		if obstacles[o] == "" && len(o.exits)*len(o.keys) > maxRemade {
			obstacles[o] = "too many guards would have to make it"
		}
		if obstacles[o] != "" {
			r.missed(o.made, "The object escapes: %s.", obstacles[o])
		}
		return obstacles[o] != ""
	})
}

// noteEdges looks at the edges from a block at whose end the object is still needed.
func (o *virtualObject) noteEdges(b *ir.Block, usual []bool, live *ir.Liveness, obstacles map[*virtualObject]string) {
	for _, succ := range b.Succs() {
		isPassed := func(phi *ir.Instr) bool { return phi.Incoming(b) == o.made }
		switch needed := slices.Contains(live.In[succ.Num], o.made) || slices.ContainsFunc(succ.Phis(), isPassed); {
		case !needed || usual[b.Num] == usual[succ.Num]:
		case usual[b.Num]:
			o.exits = append(o.exits, b)
		default:
			obstacles[o] = "it is still needed where the two versions meet"
		}
	}
}

// canAnswer reports whether an instruction can do without the object that is its nth operand.
func (o *virtualObject) canAnswer(instr *ir.Instr, n int) bool {
	switch instr.Op {
	case ir.OpFieldLoad, ir.OpFieldStore:
		return n == 0 && instr.Index < len(o.keys)
	case ir.OpHasShape, ir.OpPeek:
		return true
	}
	return false
}

// useFields does an instruction's work on the slots, if it is about a virtual object, and returns its result.
func useFields(w *rewriter, instr *ir.Instr, objects map[*ir.Instr]*virtualObject) (result *ir.Instr, replaced bool) {
	if o := objects[instr]; o != nil {
		for _, field := range o.fields {
			w.Store(field, ir.Undefined())
		}
		return nil, true
	}
	if len(instr.Args) == 0 || objects[instr.Args[0]] == nil {
		return nil, false
	}
	o := objects[instr.Args[0]]
	switch instr.Op {
	case ir.OpFieldStore:
		w.Store(o.fields[instr.Index], instr.Args[1])
		return nil, true
	case ir.OpFieldLoad:
		return w.Load(o.fields[instr.Index]), true
	case ir.OpHasShape:
		wanted := strings.Fields(instr.Text)
		return ir.Bool(len(commonPrefix(o.keys, wanted)) == len(wanted)), true
	}
	if place := slices.Index(o.keys, instr.Args[1].Text); place >= 0 {
		return w.Load(o.fields[place]), true
	}
	return w.Emit(ir.OpPeekShape, o.made.Args[0], instr.Args[1]).Named(instr.Name), true
}

func useRealObjects(w *rewriter, instr *ir.Instr, objects map[*ir.Instr]*virtualObject) {
	for n, arg := range instr.Args {
		if o := objects[arg]; o != nil && instr.Op != ir.OpPhi {
			instr.Args[n] = w.Load(o.real)
		}
	}
	w.Block.Append(instr)
}

// remakeAtExits puts a block on the slow way of each guard behind which an object is needed, and makes it there.
func remakeAtExits(f *ir.Func, objects []*virtualObject) {
	ways := map[*ir.Block]*ir.Block{}
	for _, o := range objects {
		for _, exit := range o.exits {
			if ways[exit] == nil {
				targets := exit.Last().Targets
				ways[exit] = f.NewBlock("remake")
				(&ir.Builder{Block: ways[exit], Pos: exit.Last().Pos}).Goto(ir.OpJump, targets[1])
				renamePred(targets[1:], exit, ways[exit])
				targets[1] = ways[exit]
				f.Blocks = append(f.Blocks, ways[exit])
			}
			emitBeforeEnd(ways[exit], func(w *rewriter) *ir.Instr {
				object := w.emitWith(ir.OpObjectNew, len(o.keys), "", o.made.Args[0]).Named(o.made.Name)
				for place, key := range o.keys {
					w.emitWith(ir.OpFieldStore, place, key, object, w.Load(o.fields[place]))
				}
				return w.Store(o.real, object)
			})
		}
	}
}
