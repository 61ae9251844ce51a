package vm

import (
	"slices"

	"unwind/compiler/abi"
	"unwind/compiler/ir"
)

// entered is the completion with which a cleanup was entered.
type entered struct {
	code    int
	carried *held // nil if it is not known
}

// normalOrReturn returns what it is to run off the end of a guarded region, given the constant that the
// source returns there, or nil.
func normalOrReturn(constant *ir.Instr) entered {
	if constant == nil {
		return entered{code: abi.CompletionNormal}
	}
	return entered{abi.CompletionReturn, heldConstant(constant)}
}

// completion says what the innermost running cleanup will go on with. Before the pass finally, the VM
// routes exits itself and so knows. After it, only the debug information does.
func (t *tracer) completion(c *call, at *site, point *ir.Point) (text string, unknown bool) {
	var how entered
	switch {
	case at.cleanup != nil:
		how = c.guards[at.cleanup]
	case point == nil:
		return "", len(c.cleanups) > 0 && t.module.Holds(ir.ExitsRouted)
	case point.Pending == nil:
		return "", false
	default:
		var known bool
		how, known = t.pendingAt(c, point)
		if !known {
			return "", true
		}
	}

	name := [...]string{"normal", "throw", "return", "jump"}[min(how.code, abi.CompletionJump)]
	switch {
	case how.code != abi.CompletionThrow && how.code != abi.CompletionReturn:
		return name, false
	case how.carried == nil || how.carried.isHole():
		return name, true
	}
	return name + " " + t.text(how.carried), false
}

func (t *tracer) pendingAt(c *call, point *ir.Point) (how entered, known bool) {
	pending := point.Pending
	how.code = pending.Code
	if pending.CodeVar != nil {
		code := t.lookUp(c, pending.CodeVar, point)
		if code == nil || code.isHole() {
			return how, false
		}
		how.code = int(code.bits)
	}
	switch how.code {
	case abi.CompletionNormal:
		how = normalOrReturn(pending.NormalReturns)
	case abi.CompletionThrow:
		how.carried = t.lookUp(c, pending.Exception, point)
	case abi.CompletionReturn:
		how.carried = t.lookUp(c, pending.Result, point)
	}
	return how, true
}

// followCleanups keeps the list of the cleanups that are running, and reports whether a step is the
// first of one. To come back to a cleanup from another inside it is not to enter it.
func (c *call) followCleanups(at *site, point *ir.Point) (enters bool) {
	var running any
	switch {
	case at.cleanup != nil:
		running = at.cleanup
	case point == nil && at.instr.Block.Func.Module.Holds(ir.ExitsRouted):
		return false
	case point == nil || point.Pending == nil:
		c.cleanups = c.cleanups[:0]
		return false
	default:
		running = point.Pending
	}
	if n := slices.Index(c.cleanups, running); n >= 0 {
		c.cleanups = c.cleanups[:n+1]
		return false
	}
	c.cleanups = append(c.cleanups, running)
	return true
}
