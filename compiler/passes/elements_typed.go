package passes

import (
	"math"

	"unwind/compiler/abi"
	"unwind/compiler/ir"
)

// A typed array has no holes and holds only numbers, so the one guard on its type and length is all that
// an access needs. Its integers stay integers.

// elementType describes the elements of one class of typed array.
type elementType struct {
	number int
	values span // zero if an element is not just the low bits of an integer
}

var elementTypes = map[string]elementType{
	"Uint8Array":        {abi.TypeUint8, span{0, math.MaxUint8}},
	"Int8Array":         {abi.TypeInt8, span{math.MinInt8, math.MaxInt8}},
	"Uint16Array":       {abi.TypeUint16, span{0, math.MaxUint16}},
	"Int16Array":        {abi.TypeInt16, span{math.MinInt16, math.MaxInt16}},
	"Int32Array":        {abi.TypeInt32, anyInt32},
	"Uint32Array":       {abi.TypeUint32, anyUint32},
	"Uint8ClampedArray": {number: abi.TypeUint8Clamped},
	"Float32Array":      {number: abi.TypeFloat32},
	"Float64Array":      {number: abi.TypeFloat64},
}

// spanOfElements returns the range of what `typed.load` gives for a type, taken as signed.
func spanOfElements(number int) span {
	for _, t := range elementTypes { // At most one fits, so the order makes no difference.
		if t.number == number && t.values != (span{}) && t.values.within(anyInt32) {
			return t.values
		}
	}
	return anyInt32
}

// onlyClass returns the class that all the typed arrays of a guess have, or nothing.
func onlyClass(arrays *guess) (class string) {
	for _, o := range arrays.origins {
		if _, known := elementTypes[o.builtin]; !known || class != "" && class != o.builtin {
			return ""
		}
		class = o.builtin
	}
	return class
}

func typedLength(arrays *guess) func(*attempt) {
	class := onlyClass(arrays)
	if class == "" {
		return nil
	}
	return func(a *attempt) {
		count := a.emitWith(ir.OpTypedCount, elementTypes[class].number, "", a.arg(0)).Named("length")
		a.require(a.Emit(ir.OpINe, count, ir.Int32(0)))
		a.require(a.Emit(ir.OpHasTypedLength, a.arg(0)))
		a.giveAs(count)
	}
}

func (e *indexer) typedAccess(instr *ir.Instr, arrays *guess) func(*attempt) {
	class := onlyClass(arrays)
	if class == "" || instr.Type == ir.Void && !e.g.of(instr.Args[2]).atMost(aNumber) {
		e.missed(instr, "The typed array's class is tested as the program runs: it is not expected to be always the same.")
		return nil
	}
	e.did(instr, "This is an access to a %s.", class)
	t := elementTypes[class]
	return func(a *attempt) {
		array := a.arg(0)
		count := a.emitWith(ir.OpTypedCount, t.number, "", array)
		// This asks nothing of the index, so in a loop it can move to the gate, and take the address with it.
		a.require(a.Emit(ir.OpINe, count, ir.Int32(0)))
		data := a.Emit(ir.OpTypedData, array)
		index := a.requireIndex(a.arg(1))
		a.require(a.Emit(ir.OpULt, index, count))
		if a.result.Type == ir.Void {
			t.store(a, array, data, index, a.requireNumber(a.arg(2)))
			a.give(nil)
		} else {
			a.giveAs(t.load(a, array, data, index))
		}
	}
}

func (t elementType) load(a *attempt, where ...*ir.Instr) *ir.Instr {
	if t.values == (span{}) {
		return a.emitWith(ir.OpTypedLoadFloat, t.number, "", where...)
	}
	bits := a.emitWith(ir.OpTypedLoad, t.number, "", where...)
	if t.values == anyUint32 {
		return a.Emit(ir.OpUToF, bits)
	}
	return bits
}

func (t elementType) store(a *attempt, array, data, index, number *ir.Instr) {
	if t.values == (span{}) {
		a.emitWith(ir.OpTypedStoreFloat, t.number, "", array, data, index, number)
	} else {
		a.emitWith(ir.OpTypedStore, t.number, "", array, data, index, a.Fold(ir.OpToInt32, ir.I32, number))
	}
}
