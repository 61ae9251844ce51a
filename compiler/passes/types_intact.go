package passes

import (
	"slices"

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
	for _, f := range m.Funcs {
		for instr := range f.AllInstrs() {
			if reachesGlobalObject(instr) {
				return intact{}
			}
			if letsMathEscape(instr) {
				facts.math = false
			}
		}
	}
	return facts
}

func reachesGlobalObject(instr *ir.Instr) bool {
	return isBuiltin(instr, "globalThis") || isBuiltin(instr, "global") || instr.Op == ir.OpBuiltinSet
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

// waysToPrototypes are the only properties through which a built-in prototype can be reached, as in
// Array.prototype and Object.getPrototypeOf([]). Neither is enumerable, so no built-in copies them.
// A built-in that gives prototypes in another way, as __proto__ would, must be added here.
var waysToPrototypes = []string{"prototype", "getPrototypeOf"}

// prototypesAreIntact reports whether no built-in prototype can have changed. That holds if no read
// can have one of waysToPrototypes as its key, whatever it reads from. It infers the kinds of the
// whole module, to learn which computed keys are numbers.
func prototypesAreIntact(m *ir.Module) bool {
	in := inferKinds(m)
	for _, f := range m.Funcs {
		for instr := range f.AllInstrs() {
			if instr.Op != ir.OpGet && instr.Op != ir.OpGetKey && instr.Op != ir.OpSuperGet {
				continue
			}
			key := instr.Args[1]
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
