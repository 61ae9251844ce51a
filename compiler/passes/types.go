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
	m := r.Module
	if !m.Runtime { // whose functions and built-ins are used by code that it cannot see
		makeCallsDirect(m)
		resolveBuiltins(m)
	}
	in := inferKinds(m)
	in.chooseSignatures()
	r.each(func(f *ir.Func) { unbox(f, in) })
}
