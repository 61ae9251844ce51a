package ir

import "strings"

// Facts is a set of things that hold in a module. They describe its stage: code that must know how
// far a module has been lowered asks Module.Holds, so a pass can be added or skipped without
// changing that code.
type Facts uint32

// The facts. Once one holds, every later pass keeps it.
const (
	Built Facts = 1 << iota
	ClosuresConverted
	CleanupsNested
	ExitsRouted
	Flat
	InSSA
	TasksMarked
	CoroutinesSplit
	ExceptionsLowered
	Rooted
)

// factTable has each fact's meaning, and the word for it in the `passes` line of IR text, which is
// the name of the pass that makes it hold. Saved text relies on those words, so they never change.
var factTable = [...]struct {
	fact          Facts
	pass, meaning string
}{
	{Built, "build", "the source has become IR"},
	{ClosuresConverted, "closures", "captured variables live in environments"},
	{CleanupsNested, "cleanups", "each cleanup has a region"},
	{ExitsRouted, "finally", "exits are routed through their cleanups"},
	{Flat, "flatten", "functions are flat graphs"},
	{InSSA, "ssa", "functions are in SSA form"},
	{TasksMarked, "suspends", "the functions that suspend a task are marked"},
	{CoroutinesSplit, "coroutines", "coroutines are state machines"},
	{ExceptionsLowered, "exceptions", "exceptions are lowered"},
	{Rooted, "roots", "live values are on the shadow stack"},
}

// GivenBy returns the facts that hold because the named passes have run. A pass that only
// improves the code gives none.
func GivenBy(passes ...string) Facts {
	var given Facts
	for _, row := range factTable {
		for _, pass := range passes {
			if pass == row.pass {
				given |= row.fact
			}
		}
	}
	return given
}

// Facts returns all that holds in the module.
func (m *Module) Facts() Facts { return GivenBy(m.Done...) }

// Holds reports whether all of the facts hold in the module.
func (m *Module) Holds(facts Facts) bool { return m.Facts().Has(facts) }

// Has reports whether the set has all of the others.
func (f Facts) Has(others Facts) bool { return f&others == others }

// Pass returns the name of the pass that gives the earliest of the facts.
func (f Facts) Pass() string {
	for _, row := range factTable {
		if f.Has(row.fact) {
			return row.pass
		}
	}
	return ""
}

// String says the facts in words.
func (f Facts) String() string {
	var meanings []string
	for _, row := range factTable {
		if f.Has(row.fact) {
			meanings = append(meanings, row.meaning)
		}
	}
	return strings.Join(meanings, " and ")
}
