package passes

import "unwind/compiler/ir"

// Elements speculates on arrays and strings. An access with a computed key could do anything, from
// calling a getter to converting an object to a string. For an array and an integer it is a load.
//
//	%x = get.key %list, %i     =>     guard that %i is an integer, and that %list is an object
//	                                  guard that %i is below `capacity %list`
//	                                  %x = element.load %list, %i
//	                                  guard that %x is no hole
//
// An array's elements past its length are holes, so the last guard tests for that too.
func Elements(r *Run) {
	g := guessValues(r.Module)
	e := &indexer{Run: r, g: g}
	for _, o := range g.made { // The order makes no difference to an `or`.
		e.anyTyped = e.anyTyped || o.sort == aTypedArray
	}
	r.speculateWhereHot(g, e.visit)
}

type indexer struct {
	*Run
	g        *guesses
	anyTyped bool // the program makes typed arrays, so an unknown value is not taken for a plain one
}

func (e *indexer) visit(w *rewriter, instr *ir.Instr) bool {
	var quick func(a *attempt)
	switch instr.Op {
	case ir.OpArray:
		return makeArrayInPlace(w, instr)
	case ir.OpLength, ir.OpLengthTyped:
		quick = e.length(instr)
	case ir.OpGetKey, ir.OpGetIndex, ir.OpSetKey, ir.OpSetIndex, ir.OpSetKeySloppy, ir.OpSetIndexSloppy, ir.OpGetTyped, ir.OpSetTyped:
		quick = e.access(instr)
	}
	if quick != nil {
		w.speculate(instr, quick)
	}
	return quick != nil
}

// makeArrayInPlace spares a short literal the way through the argument buffer.
func makeArrayInPlace(w *rewriter, literal *ir.Instr) bool {
	elements := literal.Args
	if len(elements) > ir.MaxNewArray {
		return false
	}
	literal.Become(ir.OpArrayNew)
	literal.Index = len(elements)
	w.Block.Append(literal)
	for n, element := range elements {
		w.Emit(ir.OpElementStore, literal, ir.Int32(n), element)
	}
	return true
}

func (e *indexer) length(instr *ir.Instr) func(*attempt) {
	switch object := e.g.of(instr.Args[0]); {
	case object.holds(anArray):
		return func(a *attempt) {
			a.require(a.Emit(ir.OpIsArray, a.arg(0)))
			a.giveAs(a.Emit(ir.OpUToF, a.Emit(ir.OpArrayLength, a.arg(0)).Named("length")))
		}
	case object.holds(aString):
		return func(a *attempt) {
			a.require(a.Emit(ir.OpIsString, a.arg(0)))
			a.giveAs(a.Emit(ir.OpStringLength, a.arg(0)).Named("length"))
		}
	case object.holds(aTypedArray):
		return typedLength(object)
	}
	return nil
}

func (e *indexer) access(instr *ir.Instr) func(*attempt) {
	object, isRead := e.g.of(instr.Args[0]), instr.Type != ir.Void
	switch {
	case !e.g.of(instr.Args[1]).mostly(aNumber):
		e.missed(instr, "The key is not expected to be a number, so it is looked up by name.")
	case object.holds(aString) && isRead:
		e.did(instr, "This is a load from a string.")
		return func(a *attempt) { a.give(a.Emit(ir.OpUnitString, a.requireUnit(a.arg(0), a.arg(1)))) }
	case object.holds(aTypedArray):
		return e.typedAccess(instr, object)
	case !object.holds(anArray) && (e.anyTyped || !object.atMost(0)):
		e.missed(instr, "This is not expected to be always an array, so it is not taken for one.")
	case isRead:
		e.did(instr, "This is a load from an array, if the element is there.")
		return loadElement
	default:
		e.did(instr, "This is a store to an array, if it has room.")
		return storeElement
	}
	return nil
}

// requireUnit goes on only if a key is an index into a string, and returns the code unit there.
func (a *attempt) requireUnit(text, key *ir.Instr) *ir.Instr {
	a.require(a.Emit(ir.OpIsString, text))
	unit := a.Emit(ir.OpStringUnit, text, a.requireIndex(key)).Named("unit")
	a.require(a.Emit(ir.OpIGe, unit, ir.Int32(0)))
	return unit
}

// requireRoom goes on only if a key is an index for which an object has room, and returns it.
func (a *attempt) requireRoom(object, key *ir.Instr) *ir.Instr {
	a.require(a.Emit(ir.OpIsObject, object))
	capacity := a.Emit(ir.OpCapacity, object)
	index := a.requireIndex(key)
	a.require(a.Emit(ir.OpULt, index, capacity))
	return index
}

func loadElement(a *attempt) {
	index := a.requireRoom(a.arg(0), a.arg(1))
	a.give(a.requirePresent(a.Emit(ir.OpElementLoad, a.arg(0), index).Named(a.result.Name)))
}

// storeElement replaces an element. If there is none, a prototype could have a setter for its index.
func storeElement(a *attempt) {
	array := a.arg(0)
	index := a.requireRoom(array, a.arg(1))
	adding, store := a.newBlock("adding"), a.newBlock("store")
	a.Branch(a.Emit(ir.OpSame, a.Emit(ir.OpElementLoad, array, index), ir.Hole()), adding, store)
	a.start(adding)
	a.require(a.Emit(ir.OpCanGrow, array))
	a.Emit(ir.OpArrayExtend, array, index)
	a.Goto(ir.OpJump, store)
	a.start(store)
	a.Emit(ir.OpElementStore, array, index, a.arg(2))
	a.give(nil)
}
