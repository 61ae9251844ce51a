package ir

import "unwind/compiler/abi"

// CaughtBy returns the handlers of the same activation whose exception a throw passes on. It is nil
// for a first throw, and if the exception may come from anywhere else, such as a coroutine's frame.
func (i *Instr) CaughtBy() []*Instr {
	if !i.Has(Rethrow) && i.Op != OpResumeUnwind {
		return nil
	}
	var pads []*Instr
	seen := map[*Instr]bool{}
	for work := []*Instr{i.Args[0]}; len(work) > 0; work = work[1:] {
		v := work[0]
		if seen[v] {
			continue
		}
		seen[v] = true
		switch {
		case v.Op == OpCatch || v.Op == OpLandingPad:
			pads = append(pads, v)
		case v.Op == OpPhi:
			work = append(work, v.Args...)
		case v.Op == OpDisposeAbort: // It gives the exception back, or one that stands in for it.
			work = append(work, v.Args[2])
		case v.Op == OpUndef || v.IsValue(abi.Hole): // A path that has no exception never gets to the throw.
		default:
			return nil
		}
	}
	return pads
}
