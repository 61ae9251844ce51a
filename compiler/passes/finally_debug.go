package passes

import (
	"unwind/compiler/abi"
	"unwind/compiler/ir"
)

// This file keeps the debug information true for Finally. After that pass no region says which code
// is a cleanup, so each instruction of a cleanup gets the pending completion in its point.

// newPending returns the completion of a guard's shared code, with a variable for each of its slots.
func newPending(guard *ir.Instr) *ir.Completion {
	pending := &ir.Completion{CodeVar: &ir.Variable{}, Result: &ir.Variable{}, Exception: &ir.Variable{}}
	if guard.Point != nil {
		pending.NormalReturns = guard.Point.ThenReturns
	}
	return pending
}

// replacePending gives a completion to the instructions of a region that have the old one. Those in
// the cleanups of inner guards have their own, and keep it.
func replacePending(region *ir.Block, old, pending *ir.Completion) {
	replaced := map[*ir.Point]*ir.Point{}
	for instr := range region.AllInstrs() {
		point := instr.Point
		if point == nil || point.Pending != old {
			continue
		}
		if replaced[point] == nil {
			replaced[point] = new(*point)
			replaced[point].Pending = pending
		}
		instr.Point = replaced[point]
	}
}

// markCopy gives a copy of a guard's code the one completion with which it can be entered.
func markCopy(way *route, g *guard) {
	pending := new(*g.pending)
	pending.Code = way.completion
	pending.CodeVar = nil
	replacePending(way.entry, g.pending, pending)
}

// markHandler gives the handler of a cleanup its completion: a throw of what it has caught. That is
// pending only from the `catch` on.
func markHandler(handler *ir.Block) {
	caught := handler.Instrs[0]
	before := caught.Point
	replacePending(handler, nil, &ir.Completion{Code: abi.CompletionThrow, Exception: caught.NewLabel()})
	caught.Point = before
}

// afterGuard returns the point of the code that makes a pending exit again. It has the position of
// the first exit of its kind, although it serves them all.
func afterGuard(g *guard) *ir.Point {
	if g.block.Point == nil {
		return nil
	}
	point := *g.block.Point
	point.Borrowed = true
	return &point
}
