package passes

import (
	"math"
	"slices"

	"unwind/compiler/ir"
)

// standardGlobals are the globals that are there unless a program removes them.
var standardGlobals = []string{
	"Array", "Boolean", "Date", "Error", "JSON", "Map", "Math", "Number", "Object", "Promise", "RangeError", "Set",
	"String", "Symbol", "SyntaxError", "TypeError", "WeakMap", "WeakRef", "WeakSet", "console", "isFinite", "isNaN",
	"parseFloat", "parseInt", "performance", "process", "queueMicrotask", "setTimeout",
}

var mathConstants = map[string]float64{
	"PI": math.Pi, "E": math.E, "LN2": math.Ln2, "LN10": math.Ln10, "LOG2E": math.Log2E, "LOG10E": math.Log10E,
	"SQRT2": math.Sqrt2, "SQRT1_2": math.Sqrt2 / 2,
}

// mathFunction is a function of Math that is one instruction, given so many arguments.
type mathFunction struct {
	op   ir.Op
	args int
}

var mathFunctions = map[string]mathFunction{
	"sqrt": {ir.OpFSqrt, 1}, "abs": {ir.OpFAbs, 1}, "floor": {ir.OpFFloor, 1}, "ceil": {ir.OpFCeil, 1},
	"trunc": {ir.OpFTrunc, 1}, "fround": {ir.OpFRound32, 1}, "pow": {ir.OpFPow, 2}, "imul": {ir.OpIMul, 2},
	"clz32": {ir.OpClz, 1},

	"min": {}, "max": {}, "round": {}, "sign": {}, "random": {}, "hypot": {}, "cbrt": {}, "exp": {}, "expm1": {},
	"log": {}, "log2": {}, "log10": {}, "log1p": {}, "sin": {}, "cos": {}, "tan": {}, "asin": {}, "acos": {},
	"atan": {}, "atan2": {}, "sinh": {}, "cosh": {}, "tanh": {}, "asinh": {}, "acosh": {}, "atanh": {},
}

func isBuiltin(value *ir.Instr, name string) bool {
	return (value.Op == ir.OpBuiltin || value.Op == ir.OpBuiltinFind) && value.Args[0].Text == name
}

// mathMember returns the name in a read of one of Math's own properties, or nothing.
func mathMember(value *ir.Instr) string {
	if value.Op != ir.OpGet || !isBuiltin(value.Args[0], "Math") {
		return ""
	}
	name := value.Args[1].Text
	if _, isFunction := mathFunctions[name]; isFunction || mathConstants[name] != 0 {
		return name
	}
	return ""
}

// resolveBuiltins uses what the program cannot have changed: the standard globals are there, Math's
// functions are instructions, and an array literal need not be made to be taken apart.
func resolveBuiltins(m *ir.Module) {
	facts := findIntact(m)
	if facts.globals {
		for _, f := range m.Funcs {
			resolveGlobals(f, facts.math)
		}
	}
	// Asking about the prototypes takes an inference, so it waits until the answer has a use.
	hasLiterals := slices.ContainsFunc(m.Funcs, func(f *ir.Func) bool { return len(literalIterations(f)) > 0 })
	if hasLiterals && prototypesAreIntact(m) {
		for _, f := range m.Funcs {
			replaceLiteralIterations(f)
		}
	}
}

func resolveGlobals(f *ir.Func, intactMath bool) {
	replacements := map[*ir.Instr]*ir.Instr{}
	rewrite(f, func(w *rewriter, instr *ir.Instr) {
		if known := mathValue(w, instr, intactMath); known != nil {
			replacements[instr] = known
			w.skip(instr)
			return
		}
		w.Block.Append(instr)
		isStandardGlobal := instr.Op == ir.OpBuiltin && slices.Contains(standardGlobals, instr.Args[0].Text)
		if isStandardGlobal || intactMath && mathMember(instr) != "" {
			instr.Flags |= ir.CannotThrow
			dropUnwindEdge(w.Block)
		}
	})
	f.ReplaceUses(replacements)
}

// mathValue returns what takes the place of a use of Math, or nil.
func mathValue(w *rewriter, instr *ir.Instr, intact bool) *ir.Instr {
	if constant := mathConstants[mathMember(instr)]; intact && constant != 0 {
		return ir.Number(constant)
	}
	if !intact || instr.Op != ir.OpCall {
		return nil
	}
	function := mathFunctions[mathMember(instr.Args[0])]
	if function.op == ir.OpInvalid || function.args != len(instr.Args)-2 {
		return nil
	}
	args := make([]*ir.Instr, function.args)
	for n := range args {
		args[n] = w.Emit(ir.OpToNumber, instr.Args[2+n])
		w.unwindTo(instr.Handler())
		if function.op.Info().Result == "int" {
			args[n] = w.Emit(ir.OpToInt32, args[n])
		}
	}
	return w.Emit(ir.OpBox, w.Emit(function.op, args...).Named(instr.Name))
}

// callsMath reports whether an instruction calls a function that is known to be Math's.
func callsMath(instr *ir.Instr) bool {
	return (instr.Op == ir.OpCall || instr.Op == ir.OpCallSpread) && mathMember(instr.Args[0]) != "" && instr.Args[0].Has(ir.CannotThrow)
}
