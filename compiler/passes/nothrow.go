package passes

import (
	"slices"

	"unwind/compiler/ir"
)

// NoThrow finds the functions that cannot throw, and takes the unwind edge from calls of them.
//
//	%y = call.direct @square, %x -> call.ok unwind catch.pad   =>   %y = call.direct @square, %x nothrow
//
// Running out of stack throws a RangeError, so a function qualifies only if it can do without the
// depth check: all that it calls must be known, and none of it may be recursive.
func NoThrow(r *Run) {
	throwing := findThrowingFuncs(r.Module)
	r.each(func(f *ir.Func) {
		if throwing[f] {
			f.Attrs &^= ir.NoThrow
		} else {
			f.Attrs |= ir.NoThrow
		}
		for _, b := range f.Blocks {
			for _, instr := range b.Instrs {
				if instr.MayThrow() && !throwing.throws(instr) {
					instr.Flags |= ir.CannotThrow
				}
			}
			if b.Last().Has(ir.CannotThrow) {
				dropUnwindEdge(b)
			}
		}
		f.Prune() // a handler that has lost its last edge goes too
	})
}

// throwingFuncs is the set of functions that are known to be able to throw.
type throwingFuncs map[*ir.Func]bool

// findThrowingFuncs is optimistic: it assumes that only recursion throws, and adds functions until
// nothing contradicts the set. When one is added, only its callers need another look.
func findThrowingFuncs(m *ir.Module) throwingFuncs {
	callers := directCallers(m)
	throwing := needingDepthCheck(m, callers)
	var work worklist[*ir.Func]
	work.push(m.Funcs...)
	work.drain(func(f *ir.Func) {
		if !throwing[f] && throwing.letsExceptionOut(f) {
			throwing[f] = true
			work.push(callers[f]...)
		}
	})
	return throwing
}

// needingDepthCheck returns the functions that are recursive, or call one that is. It sorts the call
// graph topologically: it takes away the functions that call nothing, then those that call only
// those, and so on. What is left is on a cycle or leads to one.
//
// The runtime's machine functions say for themselves whether they are recursive, so calls of them
// are not counted.
func needingDepthCheck(m *ir.Module, callers map[*ir.Func][]*ir.Func) throwingFuncs {
	counted := slices.DeleteFunc(slices.Clone(m.Funcs), func(f *ir.Func) bool { return f.Is(ir.Machine) })
	calleesLeft := map[*ir.Func]int{}
	for _, f := range counted {
		for _, caller := range callers[f] {
			calleesLeft[caller]++
		}
	}

	var leaves worklist[*ir.Func]
	for _, f := range counted {
		if calleesLeft[f] == 0 {
			leaves.push(f)
		}
	}
	leaves.drain(func(leaf *ir.Func) {
		for _, caller := range callers[leaf] {
			calleesLeft[caller]--
			if calleesLeft[caller] == 0 {
				leaves.push(caller)
			}
		}
	})

	checked := throwingFuncs{}
	for _, f := range m.Funcs {
		checked[f] = calleesLeft[f] > 0 || f.Is(ir.Recursive)
	}
	return checked
}

// throws reports whether an instruction can throw, as far as is known.
func (throwing throwingFuncs) throws(instr *ir.Instr) bool {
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

// letsExceptionOut reports whether an exception can leave a function, as far as is known.
func (throwing throwingFuncs) letsExceptionOut(f *ir.Func) bool {
	for _, b := range reachable(f.Entry(), throwing.edgesTaken) {
		for _, instr := range b.Instrs {
			if !throwing.throws(instr) {
				continue
			}
			// A handler is not enough, unless this is a plain throw. Anything else that throws may run
			// a getter or a callback that calls this function again, so the depth check must stay.
			mayReenter := instr.Op != ir.OpThrow && !f.Is(ir.Machine)
			if instr.Handler() == nil || mayReenter {
				return true
			}
		}
	}
	return false
}

// edgesTaken returns a block's successors, without a handler that nothing throws to.
func (throwing throwingFuncs) edgesTaken(b *ir.Block) []*ir.Block {
	succs := b.Succs()
	if b.Last().Handler() != nil && !throwing.throws(b.Last()) {
		return succs[:len(succs)-1]
	}
	return succs
}
