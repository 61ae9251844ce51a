package passes

import (
	"slices"
	"strings"

	"unwind/compiler/ir"
)

// intact says which built-ins a program cannot have changed. This is the one place that decides so.
// A program can change only an object that it can get hold of, so each fact is about what it can reach.
type intact struct {
	globals bool // the standard globals are all there, and are the real ones
	math    bool // so are Math's members
}

func findIntact(m *ir.Module) intact {
	facts := intact{globals: true, math: true}
	mayInherit := false
	for _, f := range m.Funcs {
		for instr := range f.AllInstrs() {
			if reachesGlobalObject(instr) {
				return intact{}
			}
			mayInherit = mayInherit || readsInheritedGlobal(instr)
			if letsMathEscape(instr) {
				facts.math = false
			}
		}
	}
	if mayInherit && !prototypesAreIntact(m) {
		return intact{}
	}
	return facts
}

// readsInheritedGlobal reports whether an instruction reads a name that the global object may not have
// itself. A getter of that name on Object.prototype would get the global object as its `this`.
func readsInheritedGlobal(instr *ir.Instr) bool {
	if instr.Op != ir.OpBuiltin && instr.Op != ir.OpBuiltinFind {
		return false
	}
	name := instr.Args[0].Text
	return !slices.Contains(standardGlobals, name) && !slices.Contains(otherGlobals, name)
}

// otherGlobals are some more of the global object's own properties. To leave one out only costs speed.
var otherGlobals = strings.Fields(`ArrayBuffer BigInt BigInt64Array BigUint64Array DataView Float32Array Float64Array
	Function Int16Array Int32Array Int8Array Iterator Proxy ReferenceError Reflect RegExp Uint16Array Uint32Array
	Uint8Array Uint8ClampedArray clearInterval clearTimeout setImmediate setInterval structuredClone`)

func reachesGlobalObject(instr *ir.Instr) bool {
	return isBuiltin(instr, "globalThis") || isBuiltin(instr, "global") || instr.Op == ir.OpBuiltinSet || instr.Op == ir.OpSloppyThis
}

// letsMathEscape reports whether an instruction does more with Math than read or call one of its
// own members. No other object leads to Math, so one that never escapes cannot be written to.
func letsMathEscape(instr *ir.Instr) bool {
	for n, arg := range instr.Args {
		isCall := instr.Op == ir.OpCall || instr.Op == ir.OpCallSpread
		isOwnReceiver := isCall && n == 1 && mathMember(instr.Args[0]) != ""
		if isBuiltin(arg, "Math") && mathMember(instr) == "" && !isOwnReceiver {
			return true
		}
	}
	return false
}

// waysToPrototypes are the only properties and globals through which a built-in prototype can be
// reached, as in Array.prototype and Object.getPrototypeOf([]). None is enumerable, so no built-in
// copies them, and the list also has each that could make one enumerable, or make it seem so.
// A built-in that gives prototypes in another way must be added here.
var waysToPrototypes = []string{
	"prototype", "getPrototypeOf", "__proto__", "__lookupGetter__", "getOwnPropertyDescriptor",
	"getOwnPropertyDescriptors", "defineProperty", "defineProperties", "Proxy", "Reflect",
}

// prototypesAreIntact reports whether no built-in prototype can have changed. That holds if no read
// can have one of waysToPrototypes as its key, whatever it reads from. It infers the kinds of the
// whole module, to learn which computed keys are numbers.
func prototypesAreIntact(m *ir.Module) bool {
	in := inferKinds(m)
	for _, f := range m.Funcs {
		for instr := range f.AllInstrs() {
			key := keyRead(instr)
			if key == nil {
				continue
			}
			isWay := key.Op == ir.OpString && slices.Contains(waysToPrototypes, key.Text)
			// An object as a key converts to a string, which may be any.
			mayBeWay := !key.IsConstant() && in.funcs[f].values[key.Num]&(kindString|kindObject) != 0
			if isWay || mayBeWay {
				return false
			}
		}
	}
	return true
}

// keyRead returns the key of the property or the global that an instruction reads, or nil.
func keyRead(instr *ir.Instr) *ir.Instr {
	switch instr.Op {
	case ir.OpGet, ir.OpGetKey, ir.OpSuperGet:
		return instr.Args[1]
	case ir.OpBuiltin, ir.OpBuiltinFind:
		return instr.Args[0]
	}
	return nil
}
