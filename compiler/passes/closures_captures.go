package passes

import (
	"math"

	"unwind/compiler/ir"
)

// scopeChain is a scope and all those around it, in its function and beyond. The chain outside every
// scope is nil.
type scopeChain struct {
	layout *ir.Layout
	outer  *scopeChain
	length int
}

// depth is 1 for an outermost scope, and grows inwards.
func (s *scopeChain) depth() int {
	if s == nil {
		return 0
	}
	return s.length
}

func (s *scopeChain) inner(layout *ir.Layout) *scopeChain {
	return &scopeChain{layout, s, s.depth() + 1}
}

// find returns the scope on the chain that has the layout, or nil.
func (s *scopeChain) find(layout *ir.Layout) *scopeChain {
	for s != nil && s.layout != layout {
		s = s.outer
	}
	return s
}

// captureAnalysis finds the functions that have free variables. Environments are linked, so it need
// not list those variables: it is enough to know how far out the farthest one is.
type captureAnalysis struct {
	run       *Run
	around    map[*ir.Func]*scopeChain // the scopes around the place where its closure is made
	outermost map[*ir.Func]int         // the least depth of a scope that it, or a function inside it, uses
}

// usesNoScope is deeper than any scope.
const usesNoScope = math.MaxInt

// analyzeCaptures also refuses IR that uses a scope wrongly, which only edited text can do.
func analyzeCaptures(r *Run) *captureAnalysis {
	a := &captureAnalysis{run: r, around: map[*ir.Func]*scopeChain{}, outermost: map[*ir.Func]int{}}
	a.visit(r.Module.Func(ir.MainName), nil)
	// That has visited each function whose closure is made. Any other has no scope around it.
	r.each(func(f *ir.Func) { a.visit(f, nil) })
	return a
}

// needsEnv reports whether a function uses a scope that is around it, and not only its own.
func (a *captureAnalysis) needsEnv(f *ir.Func) bool { return a.outermost[f] <= a.around[f].depth() }

func (a *captureAnalysis) visit(f *ir.Func, around *scopeChain) {
	if _, seen := a.outermost[f]; seen {
		return
	}
	a.around[f] = around
	a.outermost[f] = usesNoScope
	a.scan(f.Entry(), around)
}

func (a *captureAnalysis) scan(region *ir.Block, chain *scopeChain) {
	for _, instr := range region.Instrs {
		inside := chain
		switch instr.Op {
		case ir.OpScope:
			inside = chain.inner(instr.Layout)
		case ir.OpClosure:
			a.scanClosure(instr, chain)
		case ir.OpSharedLoad, ir.OpSharedStore:
			a.scanAccess(instr, chain)
		case ir.OpRenew:
			a.checkRenew(instr, chain)
		}
		for _, inner := range instr.Regions {
			a.scan(inner, inside)
		}
	}
}

// scanClosure counts what an inner function uses as used by the outer one too, since the inner one
// can only get its environment from there.
func (a *captureAnalysis) scanClosure(closure *ir.Instr, chain *scopeChain) {
	outer, inner := closure.Block.Func, closure.Func
	a.visit(inner, chain)
	a.outermost[outer] = min(a.outermost[outer], a.outermost[inner])

	// Its code will follow a fixed number of links, which is right for one chain only.
	if a.around[inner] != chain && a.needsEnv(inner) {
		a.run.refuse(closure.Pos, "The closures of @%s must all be made in one scope.", inner.Name)
	}
}

func (a *captureAnalysis) scanAccess(access *ir.Instr, chain *scopeChain) {
	f := access.Block.Func
	owner := chain.find(access.Field.Layout)
	a.outermost[f] = min(a.outermost[f], owner.depth())
	if owner == nil {
		a.run.refuse(access.Pos, "`%s` in @%s is outside the scope of its variable.", access, f.Name)
	}
}

// checkRenew allows only the function's own innermost scope to be renewed. An environment inside it
// would go on pointing to the old copy.
func (a *captureAnalysis) checkRenew(renew *ir.Instr, chain *scopeChain) {
	f := renew.Block.Func
	if chain == a.around[f] || chain.layout != renew.Layout {
		a.run.refuse(renew.Pos, "`%s` in @%s does not name the innermost scope.", renew, f.Name)
	}
}
