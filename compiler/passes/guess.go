package passes

import (
	"slices"

	"unwind/compiler/ir"
)

// A compiler that runs beside the program can watch which values turn up. This one runs before it, so it
// guesses. It follows each object from the place that makes it, through variables, calls, properties
// and elements, as in Shivers's control-flow analysis with no context (0-CFA).
//
// Unlike the inference of `types`, it proves nothing. It passes over what it cannot follow, and stops
// before its fixed point if that is far. A guard stands before every use of a guess, so that is safe.

// guess is what a value is likely to be. It is empty if nothing is known.
type guess struct {
	sorts   sorts
	origins []*origin // at most maxOrigins
}

// sorts is a set of the broad things that a value can be.
type sorts uint16

const (
	aNumber sorts = 1 << iota
	aString
	aBoolean
	aNullish
	aBigInt
	anObject
	anArray
	aTypedArray
	aCollection // a Map, a Set, a generator or an iterator
	aFunction   // of the program
	aBuiltin
	tooMany // it has more origins than are listed
)

const maxOrigins = 12

// mostly reports whether a value is expected to be of the given sorts. null and undefined do not count,
// as nearly every property starts as one of them.
func (g *guess) mostly(expected sorts) bool {
	return g.sorts&expected != 0 && g.atMost(expected)
}

// holds is mostly for a value that is indexed or iterated over. A number or a boolean is not, so the
// guess can have those only because it knows nothing of the tests on the way.
func (g *guess) holds(expected sorts) bool {
	return g.sorts&expected != 0 && g.atMost(expected|aNumber|aBoolean)
}

// atMost is mostly, but also holds for a value of which nothing is known.
func (g *guess) atMost(expected sorts) bool { return g.sorts&^(expected|aNullish|tooMany) == 0 }

// origin stands for all the objects that one place makes: a literal, a constructor or a closure.
type origin struct {
	sort       sorts
	properties map[string]*guess
	elements   guess  // also the values of a Map, and of an object's computed keys
	prototype  *guess // nil if it is a built-in one

	function *funcGuesses // for a closure
	maker    *funcGuesses // for an instance, its constructor
	builtin  string       // for a built-in, its path from the global object; for a typed array, its class
	literal  *ir.Instr    // for an object literal
	frozen   bool
}

// funcGuesses are the guesses about a function. All its calls share them.
type funcGuesses struct {
	f                       *ir.Func
	this, newTarget, result guess
	closure, instance       *origin
	callees                 map[*ir.Instr][]*ir.Func // for each of its calls, with the callbacks of built-ins
}

// guesses are those of a whole module.
type guesses struct {
	module   *ir.Module
	funcs    map[*ir.Func]*funcGuesses
	values   map[*ir.Instr]*guess
	fields   map[*ir.Field]*guess
	made     map[*ir.Instr]*origin
	builtins map[string]*origin

	byKey     map[string]*guess // all that is stored under a key, on any object
	strays    map[string]*guess // the part of that whose object is not known
	accessors map[string]bool   // the keys that have a getter or a setter somewhere

	usesKeys bool // a read from an unknown object now gives all that its key holds anywhere
	changed  bool
	heat     map[*ir.Func]float64
}

// Each round follows the flow one call further, at least.
const (
	exactRounds = 12
	looseRounds = 4
)

func guessValues(m *ir.Module) *guesses {
	g := &guesses{
		module: m, funcs: map[*ir.Func]*funcGuesses{}, values: map[*ir.Instr]*guess{}, fields: map[*ir.Field]*guess{},
		made: map[*ir.Instr]*origin{}, builtins: map[string]*origin{},
		byKey: map[string]*guess{}, strays: map[string]*guess{}, accessors: map[string]bool{},
	}
	if m.Runtime {
		return g // Code that it cannot see calls it, and its hot paths are written for the machine.
	}
	for _, f := range m.Funcs {
		f.Renumber()
		g.funcs[f] = newFuncGuesses(f)
		for _, param := range f.Params {
			g.of(param).sorts = sortsOfAnnotation(param.Text)
		}
	}
	g.iterate(exactRounds)
	g.usesKeys = true
	g.iterate(looseRounds)
	g.estimateHeat()
	return g
}

func newFuncGuesses(f *ir.Func) *funcGuesses {
	known := &funcGuesses{f: f, callees: map[*ir.Instr][]*ir.Func{}}
	prototype := guessOf(&origin{sort: anObject, prototype: &guess{}})
	known.closure = &origin{sort: aFunction, function: known, prototype: &guess{}, properties: map[string]*guess{"prototype": prototype}}
	known.instance = &origin{sort: anObject, maker: known, prototype: prototype}
	return known
}

func (g *guesses) iterate(rounds int) {
	g.changed = true
	for round := 0; round < rounds && g.changed; round++ {
		g.changed = false
		for _, f := range g.module.Funcs {
			for instr := range f.AllInstrs() {
				g.follow(g.funcs[f], instr)
			}
		}
	}
}

func guessOf(o *origin) *guess { return &guess{sorts: o.sort, origins: []*origin{o}} }

// of returns the guess about a value.
func (g *guesses) of(value *ir.Instr) *guess {
	switch {
	case value.Type == ir.I1:
		return &guess{sorts: aBoolean}
	case value.Type != ir.Value:
		return &guess{sorts: aNumber}
	case value.IsConstant():
		return &guess{sorts: sortsOfKinds(kindsOfConstant(value))}
	}
	return entry(g.values, value)
}

// entry returns the guess that a table has for a key, and adds an empty one if there is none.
func entry[K comparable](table map[K]*guess, key K) *guess {
	if table[key] == nil {
		table[key] = &guess{}
	}
	return table[key]
}

func sortsOfKinds(k kinds) sorts {
	switch {
	case k.only(kindNumber):
		return aNumber
	case k.only(kindString):
		return aString
	case k.only(kindBoolean):
		return aBoolean
	case k.only(kindNullish):
		return aNullish
	}
	return 0
}

func sortsOfAnnotation(annotation string) sorts { return sortsOfKinds(kindsOfAnnotation(annotation)) }

// addSorts lets a value be of some sorts too.
func (g *guesses) addSorts(to *guess, more sorts) {
	if to.sorts|more != to.sorts {
		to.sorts |= more
		g.changed = true
	}
}

func (g *guesses) addOrigin(to *guess, o *origin) {
	g.addSorts(to, o.sort)
	switch {
	case slices.Contains(to.origins, o):
	case len(to.origins) == maxOrigins:
		g.addSorts(to, tooMany)
	default:
		to.origins = append(to.origins, o)
		g.changed = true
	}
}

// flow lets a value be all that another can be.
func (g *guesses) flow(to, from *guess) {
	g.addSorts(to, from.sorts)
	if to.sorts&tooMany != 0 && len(to.origins) == maxOrigins {
		return
	}
	for _, o := range from.origins {
		g.addOrigin(to, o)
	}
}

// make gives an instruction the origin of what it makes, and returns that.
func (g *guesses) make(instr *ir.Instr, sort sorts) *origin {
	if g.made[instr] == nil {
		g.made[instr] = &origin{sort: sort, prototype: &guess{}}
	}
	g.addOrigin(g.of(instr), g.made[instr])
	return g.made[instr]
}

func (g *guesses) builtin(path string) *origin {
	if g.builtins[path] == nil {
		g.builtins[path] = &origin{sort: aBuiltin, builtin: path}
	}
	return g.builtins[path]
}
