package frontend

import (
	"cmp"
	"math"
	"slices"

	ts "github.com/microsoft/typescript-go/unwindshim"
)

// markDeadZones finds the uses that may come before their variable's declaration has run. Only
// those get a check.init, which keeps ordinary code free of checks and of their unwind edges.
//
// Within one run of a scope, code runs in source order, unless a switch jumps into it. So a use is
// safe if it stands after the declaration, or in a closure that cannot be called until then.
func markDeadZones(uses []*use) {
	timeHoistedFunctions(uses)
	for _, u := range uses {
		b := u.binding
		if !b.hasDeadZone() {
			continue
		}
		at, inner := u.offset, outermostBelow(b.scope.fn, u.from)
		if inner != nil {
			at = inner.earliest
		}
		if b.scope.jumpedIn || at < b.readyAt && !initialisedWith(b, inner) {
			u.checked, b.checked = true, true
		}
	}
}

// outermostBelow returns the child of owner that from is or is inside, or nil if from is owner.
func outermostBelow(owner, from *function) *function {
	for ; from != owner; from = from.parent {
		if from.parent == owner {
			return from
		}
	}
	return nil
}

// initialisedWith reports whether nothing can call fn before b is set: fn is b's own initialiser,
// or a member of the class that b names from within. A class expression as the initialiser does not
// count, because making a class runs its static code, which can also construct it.
func initialisedWith(b *binding, fn *function) bool {
	switch {
	case fn == nil:
		return false
	case b.node.Kind == ts.KindVariableDeclaration:
		init := b.node.Initializer()
		isFunction := fn.kind == fnPlain || fn.kind == fnArrow
		return isFunction && init != nil && b.node.Name().Kind == ts.KindIdentifier && unwrap(init) == fn.node
	}
	return fn.home != nil && fn.home.scope == b.scope
}

// timeHoistedFunctions sets, for each function declaration, the first offset at which its parent
// mentions it, directly or through other declarations.
func timeHoistedFunctions(uses []*use) {
	declarations := map[*binding][]*function{}
	seen := map[*function]bool{}
	for _, u := range uses {
		for fn := u.from; fn != nil && !seen[fn]; fn = fn.parent {
			if seen[fn] = true; fn.declared != nil {
				fn.earliest, declarations[fn.declared] = math.MaxInt, append(declarations[fn.declared], fn)
			}
		}
	}
	type mention struct {
		binding *binding
		offset  int
	}
	var direct []mention
	through := map[*function][]*binding{}
	for _, u := range uses {
		switch inner := outermostBelow(u.binding.scope.fn, u.from); {
		case declarations[u.binding] == nil:
		case inner == nil:
			direct = append(direct, mention{u.binding, u.offset})
		case inner.declared == nil:
			direct = append(direct, mention{u.binding, inner.earliest})
		default:
			through[inner] = append(through[inner], u.binding)
		}
	}
	slices.SortFunc(direct, func(a, b mention) int { return cmp.Compare(a.offset, b.offset) })
	for _, first := range direct {
		for work := []*binding{first.binding}; len(work) > 0; work = work[1:] {
			for _, fn := range declarations[work[0]] {
				if fn.earliest == math.MaxInt {
					fn.earliest, work = first.offset, append(work, through[fn]...)
				}
			}
		}
	}
}
