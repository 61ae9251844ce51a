package passes

import "unwind/compiler/ir"

// NoThrow finds the functions that cannot throw, and takes the unwind edge from calls of them.
//
//	%y = call.direct @square, %x -> call.ok unwind catch.pad   =>   %y = call.direct @square, %x nothrow
//
// Running out of stack throws a RangeError, so a function qualifies only if it can do without the
// depth check: all that it calls must be known, and none of it may be recursive.
func NoThrow(r *Run) {
	callers := directCallers(r.Module)
	throwing := recursiveOrAbove(r.Module, callers)
	var work queue[*ir.Func]
	work.push(r.Module.Funcs...)
	work.drain(func(f *ir.Func) {
		if !throwing[f] && letsExceptionOut(f, throwing) {
			throwing[f] = true
			work.push(callers[f]...)
		}
	})
	r.each(func(f *ir.Func) {
		if f.Attrs &^= ir.NoThrow; !throwing[f] {
			f.Attrs |= ir.NoThrow
		}
		for _, b := range f.Blocks {
			for _, instr := range b.Instrs {
				if instr.MayThrow() && !throws(instr, throwing) {
					instr.Flags |= ir.CannotThrow
				}
			}
			if b.Last().Has(ir.CannotThrow) {
				dropUnwindEdge(b)
			}
		}
		f.Prune()
	})
}

// recursiveOrAbove returns the functions that need their depth check. It takes away those that call
// nothing, then those that call only those, and so on: what is left is on a cycle or calls one.
// The runtime's machine functions say for themselves whether they are recursive.
func recursiveOrAbove(m *ir.Module, callers map[*ir.Func][]*ir.Func) map[*ir.Func]bool {
	callees := map[*ir.Func]int{}
	for _, f := range m.Funcs {
		for _, caller := range callers[f] {
			if !f.Is(ir.Machine) {
				callees[caller]++
			}
		}
	}
	var leaves queue[*ir.Func]
	for _, f := range m.Funcs {
		if callees[f] == 0 && !f.Is(ir.Machine) {
			leaves.push(f)
		}
	}
	leaves.drain(func(f *ir.Func) {
		for _, caller := range callers[f] {
			if callees[caller]--; callees[caller] == 0 {
				leaves.push(caller)
			}
		}
	})
	checked := map[*ir.Func]bool{}
	for _, f := range m.Funcs {
		checked[f] = callees[f] > 0 || f.Is(ir.Recursive)
	}
	return checked
}

func throws(instr *ir.Instr, throwing map[*ir.Func]bool) bool {
	switch {
	case !instr.MayThrow():
		return false
	case instr.Op == ir.OpCallDirect:
		return throwing[instr.Func]
	case instr.Op == ir.OpDefine: // on a literal that is being built, which nothing can have frozen
		return instr.Args[0].Op != ir.OpObject
	}
	return true
}

// letsExceptionOut follows only the edges that can be taken, given which functions throw.
func letsExceptionOut(f *ir.Func, throwing map[*ir.Func]bool) bool {
	seen := make([]bool, f.NumBlocks)
	for work := []*ir.Block{f.Entry()}; len(work) > 0; work = work[1:] {
		b := work[0]
		for _, instr := range b.Instrs {
			// Even with a handler, what throws may call back into this function.
			reenters := !f.Is(ir.Machine) && instr.Op != ir.OpThrow
			if throws(instr, throwing) && (instr.Handler() == nil || reenters) {
				return true
			}
		}
		for _, succ := range b.Succs() {
			if !seen[succ.Num] && (succ != b.Last().Handler() || throws(b.Last(), throwing)) {
				seen[succ.Num], work = true, append(work, succ)
			}
		}
	}
	return false
}
