// Package verify checks the invariants of each stage of the IR. It runs after every pass.
package verify

import "unwind/compiler/ir"

// Problem is one broken invariant.
type Problem struct {
	Message string
	Func    *ir.Func
	Block   *ir.Block   // where it was found, if in a block
	Use     *ir.Instr   // the instruction at fault, if there is one
	Def     *ir.Instr   // the operand that it may not use, if that is the problem
	Path    []*ir.Block // for a dominance error, a path from the entry to the use that avoids Def
}
