package passes

import (
	"slices"
	"strings"

	"unwind/compiler/ir"
)

// Calls speculates on which function a call calls. `types` has made the calls direct whose callee it
// could prove, but a method is read from an object, and a class is a value.
//
//	%n = call %area, %shape     =>     %ok: i1 = is.closure @Circle.area, %area
//	                                   branch %ok guard -> fast, slow
//	                                   fast: %n = call.direct @Circle.area.direct, %shape
//
// A direct call passes its arguments in registers, and can be inlined. With several likely callees it
// tests for each in turn, as in Hölzle, Chambers and Ungar, "Optimizing Dynamically-Typed
// Object-Oriented Languages With Polymorphic Inline Caches".
func Calls(r *Run) {
	g := guessValues(r.Module)
	c := &caller{Run: r, g: g, parts: map[*ir.Func]*directPart{}, hasTasks: r.Module.UsesTasks()}
	// What each function reads of its call is noted first, as the rewriting takes its blocks apart.
	for _, f := range r.Module.Funcs {
		c.parts[f] = planDirectPart(f)
	}
	r.speculateWhereHot(g, c.visit)
	for _, f := range slices.Clone(r.Module.Funcs) {
		if part := c.parts[f]; part != nil && part.f != nil {
			part.takeBody(f)
		}
	}
}

type caller struct {
	*Run
	g        *guesses
	parts    map[*ir.Func]*directPart
	hasTasks bool // `suspends` follows closures to find the tasks, and so must see the calls as they are
}

// maxCallees is how many functions one call tests for.
const maxCallees = 5

func (c *caller) visit(w *rewriter, instr *ir.Instr) bool {
	switch instr.Op {
	case ir.OpCheckInit, ir.OpCheckNew, ir.OpCheckObject, ir.OpCheckSuper:
		return !c.hasTasks && guardCheck(w, instr)
	case ir.OpCall:
		if quick := c.intrinsic(instr); quick != nil {
			w.speculate(instr, quick)
			return true
		}
	case ir.OpNew:
	default:
		return false
	}
	callees, obstacle := c.callees(instr)
	if obstacle != "" {
		c.missed(instr, "The call is not direct: %s.", obstacle)
	}
	if len(callees) == 0 {
		return false
	}
	var names []string
	for _, callee := range callees {
		names = append(names, callee.Name)
	}
	c.did(instr, "The call is direct if it is one of %s.", strings.Join(names, " or "))
	w.speculate(instr, func(a *attempt) { c.callOneOf(a, callees) })
	return true
}

// guardCheck makes a guard of a check that only ever throws, so that it no longer counts as a call.
func guardCheck(w *rewriter, check *ir.Instr) bool {
	w.speculate(check, func(a *attempt) {
		switch a.original.Op {
		case ir.OpCheckInit:
			a.requirePresent(a.arg(0))
		case ir.OpCheckSuper:
			a.require(a.Fold(ir.OpSame, ir.I1, a.arg(0), ir.Hole()))
		case ir.OpCheckNew:
			a.require(a.Emit(ir.OpIsObject, a.arg(0)))
		default:
			a.require(a.Emit(ir.OpNot, a.Emit(ir.OpNullish, a.arg(0))))
		}
		a.give(nil)
	})
	return true
}

// callees returns the functions that a call is expected to call. If there are none it says why, unless
// the callee is a built-in.
func (c *caller) callees(call *ir.Instr) (callees []*ir.Func, obstacle string) {
	guessed := c.g.of(call.Args[0])
	switch {
	case guessed.sorts&aBuiltin != 0:
		return nil, ""
	case c.hasTasks:
		return nil, "the program has tasks"
	case guessed.sorts&aFunction == 0:
		return nil, "it is not known where the function comes from"
	}
	for _, o := range guessed.origins {
		if o.function == nil {
			continue
		}
		f := o.function.f
		fits := call.Op == ir.OpNew && f.Is(ir.Constructor) || call.Op == ir.OpCall && !f.Is(ir.Class)
		if fits && c.parts[f] == nil {
			return nil, f.Name + " is a coroutine, or takes any number of arguments"
		}
		if fits {
			callees = append(callees, f)
		}
	}
	if guessed.sorts&tooMany != 0 || len(callees) > maxCallees {
		return nil, "too many functions come here"
	}
	return callees, ""
}

func (c *caller) callOneOf(a *attempt, callees []*ir.Func) {
	if len(callees) > 1 {
		a.require(ir.Bool(true)) // It makes all the cases one speculation, which the general version can leave out.
	}
	for n, callee := range callees {
		test := a.Emit(ir.OpIsClosure, a.arg(0))
		test.Func = callee
		if n < len(callees)-1 {
			a.when(test, func() { c.callDirectly(a, callee) })
		} else {
			a.require(test)
			c.callDirectly(a, callee)
		}
	}
}

// callDirectly does what the runtime would for a call or a `new` of a closure of the function.
func (c *caller) callDirectly(a *attempt, callee *ir.Func) {
	given := callParts{ir.OpCallee: a.arg(0), ir.OpThis: a.arg(1), ir.OpNewTarget: ir.Undefined()}
	isNew := a.original.Op == ir.OpNew
	if isNew {
		given[ir.OpThis], given[ir.OpNewTarget] = ir.Undefined(), a.arg(1)
	}
	if isNew && !callee.Is(ir.Class) { // A class makes its own `this`.
		given[ir.OpThis] = a.Emit(ir.OpCreateThis, a.arg(1)).Named("this")
		a.unwindTo(a.original.Handler())
	}
	result := c.parts[callee].call(&a.Builder, callee, given, a.original.Args[2:]).Named(a.result.Name)
	if result.MayThrow() {
		a.unwindTo(a.original.Handler())
	}
	if isNew && !callee.Is(ir.Class) {
		a.when(a.Emit(ir.OpIsObject, result), func() { a.give(result) })
		result = given[ir.OpThis]
	}
	a.give(result)
}
