package passes

import "unwind/compiler/ir"

// Types works out, over the whole program, what each value can be. It then keeps numbers and
// booleans out of their boxes, and calls directly each function whose callers are all known.
//
//	%i = phi [0, entry], [%i.1, body]          %i: i32 = phi [i32 0, entry], [%i.1, body]
//	%x = call %square, undefined, %i     =>    %x: f64 = call.direct @square, %i
//	%i.1 = inc %i                              %i.1: i32 = iadd %i, i32 1
//
// It believes only what it sees flow. An annotation counts only in a function that nothing calls,
// where a lie can do no harm.
func Types(r *Run) {
	for _, step := range TypesSteps() {
		step.Run(r)
	}
}

// TypesSteps returns the steps of Types.
func TypesSteps() []Step {
	return []Step{
		{"direct", "Follows closures through variables, and calls directly each function whose callers are all known.", "types_direct.go", directStep},
		{"builtins", "Uses the built-ins that the program cannot have changed: Math.sqrt becomes an instruction, and a swap needs no array.", "types_builtins.go", builtinsStep},
		{"infer", "Works out what each value can be, and says so in a comment on its line.", "types_infer.go", inferStep},
		{"unbox", "Gives each value the smallest type that holds it, and picks machine instructions for those types.", "types_unbox.go", unboxStep},
	}
}

// The first two steps need the whole program. The runtime is not one: code that it cannot see calls
// its functions and changes its built-ins.

func directStep(r *Run) {
	if !r.Module.Runtime {
		makeCallsDirect(r.Module)
	}
}

func builtinsStep(r *Run) {
	if !r.Module.Runtime {
		resolveBuiltins(r.Module)
	}
}

func inferStep(r *Run) {
	r.kinds = inferKinds(r.Module)
	if r.Explains {
		r.Module.Remarks = r.kinds.remarks()
	}
}

func unboxStep(r *Run) {
	if r.kinds == nil { // the module was read from text, in which the findings are only comments
		r.kinds = inferKinds(r.Module)
	}
	r.kinds.chooseSignatures()
	r.each(func(f *ir.Func) { unbox(f, r.kinds) })
}
