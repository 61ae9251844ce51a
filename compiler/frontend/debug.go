package frontend

import (
	ts "github.com/microsoft/typescript-go/unwindshim"

	"unwind/compiler/ir"
)

// This file keeps the debug information's list of the variables in scope. A variable joins the list
// where it is initialised, so a stepper never shows what it held in a loop's last iteration.

// isShown reports whether a stepper lists the variable. Functions, classes and imports would only
// crowd out the variables that change.
func (b *binding) isShown() bool {
	if b.node == nil || b.kind == bindMember || b.kind == bindImport {
		return false
	}
	// A switch can jump past a declaration, and only a checked variable is reset to show that.
	if b.scope.jumpedIn && !b.checked {
		return false
	}
	if b.node.Kind != ts.KindVariableDeclaration {
		return b.node.Kind == ts.KindParameter
	}
	init := b.node.Initializer()
	isTopLevelFunction := b.scope.global && b.kind == bindConst && init != nil && isAnonymous(init)
	return !isTopLevelFunction
}

// identity returns the variable's debug information, or nil if it has none.
func (u *unit) identity(b *binding) *ir.Variable {
	if b.identity != nil || u.dialect != nil || !b.isShown() {
		return b.identity
	}
	b.identity = &ir.Variable{Name: b.name, Home: ir.InSlot, Owner: b.scope.fn.ir.Pos}
	if b.isShared() {
		b.identity.Home = ir.InEnvironment
	} else if b.captured {
		b.identity.Home = ir.InGlobals
	}
	return b.identity
}

// entryPoint returns the point at which a function starts. The runtime has no debug information.
func (u *unit) entryPoint(fn *function) *ir.Point {
	if u.dialect != nil {
		return nil
	}
	return &ir.Point{Scope: u.seenFromClosures(fn.params.parent)}
}

// seenFromClosures returns the variables of a scope, and of those around it, that closures share.
func (u *unit) seenFromClosures(s *scope) *ir.Scope {
	if s == nil {
		return nil
	}
	if !s.listed {
		s.listed = true
		s.shared = withShadows(s, u.seenFromClosures(s.parent))
		for _, b := range s.order {
			if b.captured && u.identity(b) != nil {
				s.shared = s.shared.With(b.identity)
			}
		}
	}
	return s.shared
}

// withShadows hides each outer variable whose name a scope declares again.
func withShadows(s *scope, list *ir.Scope) *ir.Scope {
	for _, b := range s.order {
		if b.kind != bindHidden && s.parent.lookup(b.name) != nil {
			list = list.Hiding(b.name)
		}
	}
	return list
}

// openScope starts a scope in the debug information, and returns the function that ends it.
func (l *lowerer) openScope(s *scope) (closeScope func()) {
	outer := l.Point
	if outer == nil {
		return func() {}
	}
	l.Point = &ir.Point{Scope: withShadows(s, outer.Scope)}
	return func() {
		// A function's own variables stay in view at its closing brace.
		if s != l.fn.params && s != l.fn.body {
			l.Point = outer
		}
	}
}

// bringIntoScope lists a variable from here to the end of its scope.
func (l *lowerer) bringIntoScope(b *binding) {
	if v := l.identity(b); v != nil {
		l.Point = &ir.Point{Scope: l.Point.Scope.With(v)}
	}
}
