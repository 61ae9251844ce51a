package passes

import (
	"slices"
	"strings"

	"unwind/compiler/ir"
)

// Shapes works out, from literals and constructors, which properties an object starts with. Then to
// read or write one of those is a guard and an access at a constant offset.
//
//	%x = get %p, "x"     =>     %ok: i1 = has.shape %p ("x y")
//	                            branch %ok guard -> fast, slow
//	                            fast: %x = field.load #0, %p ("x")
//
// The guard asks only how an object starts, so one guard serves a class and all its subclasses. Where
// the shape is not known, a read goes through its inline cache, in a form that runs no code.
//
// The hidden classes behind this are from Chambers, Ungar and Lee, "An Efficient Implementation of Self".
func Shapes(r *Run) {
	g := guessValues(r.Module)
	s := &shaper{Run: r, g: g, keys: findKeys(g)}
	for _, f := range g.hotFuncs() {
		s.planConstruction(f)
	}
	r.speculateWhereHot(g, s.visit)
}

type shaper struct {
	*Run
	g    *guesses
	keys *startingKeys
	runs map[*ir.Instr][]*ir.Instr // for a `create.this`, the assignments that follow it
}

func (s *shaper) visit(w *rewriter, instr *ir.Instr) bool {
	switch instr.Op {
	case ir.OpGet:
		return s.access(w, instr) || s.callGetter(w, instr) || s.peek(w, instr)
	case ir.OpSet, ir.OpSetSloppy, ir.OpDefine:
		return s.isInRun(instr) || s.access(w, instr)
	case ir.OpBuiltin:
		return s.peekGlobal(w, instr)
	case ir.OpCreateThis:
		return s.construct(w, instr)
	}
	return false
}

// access speculates on the shape of an object, and reports whether it could guess one.
func (s *shaper) access(w *rewriter, instr *ir.Instr) bool {
	key := instr.Args[1].Text
	keys, obstacle := s.keys.expected(instr)
	if keys == nil {
		if obstacle != "" {
			s.missed(instr, "%q is looked up through a cache: %s.", key, obstacle)
		}
		return false
	}
	place := slices.Index(keys, key)
	s.did(instr, "%q is word %d of an object that starts with {%s}.", key, place, strings.Join(keys, ", "))
	w.speculate(instr, func(a *attempt) {
		a.require(a.emitWith(ir.OpHasShape, 0, strings.Join(keys, " "), a.arg(0)))
		if a.original.Op == ir.OpGet {
			a.give(a.emitWith(ir.OpFieldLoad, place, key, a.arg(0)).Named(instr.Name))
			return
		}
		a.emitWith(ir.OpFieldStore, place, key, a.arg(0), a.arg(2))
		a.give(nil)
	})
	return true
}

// callGetter makes a plain call of a read that is expected to find a getter, so that `calls` can see it.
func (s *shaper) callGetter(w *rewriter, instr *ir.Instr) bool {
	if gettersOf(s.g.of(instr.Args[0]), instr.Args[1].Text) == nil || !instr.MayThrow() {
		return false
	}
	s.did(instr, "%q is a call of its getter.", instr.Args[1].Text)
	w.speculate(instr, func(a *attempt) {
		getter := a.requirePresent(a.Emit(ir.OpPeekGetter, a.arg(0), a.arg(1)).Named("getter"))
		result := a.Emit(ir.OpCall, getter, a.arg(0)).Named(instr.Name)
		a.unwindTo(a.original.Handler())
		a.give(result)
	})
	return true
}

// builtinGetters are the keys that the built-in prototypes have getters for, and that programs often read.
var builtinGetters = strings.Fields("size byteLength byteOffset buffer source flags global sticky unicode description aborted signal stack __proto__")

// peek speculates that a read finds a data property. That it runs no code is worth more than the time
// that it saves: what is known about every object's shape then still holds after it.
func (s *shaper) peek(w *rewriter, instr *ir.Instr) bool {
	object, key := s.g.of(instr.Args[0]), instr.Args[1].Text
	_, isMethod := builtinMethods[key]
	isStringMethod := object.mostly(aString) || strings.HasPrefix(key, "char") && isMethod
	isUnknown := object.atMost(0)
	switch {
	case s.g.accessors[key]:
		return false
	case isStringMethod:
	case (key == "name" || key == "prototype" || slices.Contains(builtinGetters, key)) && !object.mostly(anObject):
		return false // A function makes those two only when they are asked for.
	case !isUnknown && len(object.origins) == 0, isMethod && object.sorts&aString != 0:
		return false // It may well be a primitive.
	case isUnknown && isMethod && s.g.byKey[key] == nil && key != "push" && key != "pop":
		return false
	}
	entries := 2
	if isStringMethod || len(object.origins) == 1 || object.mostly(anArray) {
		entries = 1
	}
	w.speculate(instr, func(a *attempt) {
		holder := a.arg(0)
		if isStringMethod {
			a.require(a.Emit(ir.OpIsString, holder))
			holder = a.Emit(ir.OpStringPrototype)
		}
		a.give(a.requirePresent(a.emitWith(ir.OpPeek, entries, "", holder, a.arg(1)).Named(instr.Name)))
	})
	return true
}

func (s *shaper) peekGlobal(w *rewriter, instr *ir.Instr) bool {
	name := instr.Args[0].Text
	if !slices.Contains(standardGlobals, name) && !slices.Contains(otherGlobals, name) {
		return false // It may be no object, or not be there at all.
	}
	w.speculate(instr, func(a *attempt) {
		value := a.emitWith(ir.OpPeek, 1, "", a.Emit(ir.OpGlobalObject), a.arg(0)).Named(name)
		a.require(a.Emit(ir.OpIsObject, value))
		a.give(value)
	})
	return true
}
