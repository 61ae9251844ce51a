package passes

import (
	"slices"
	"strings"

	"unwind/compiler/ir"
)

// follow is the guesses' transfer function. It need not know the quick ways that a speculation has
// added, as the operation is still there beside them.
func (g *guesses) follow(in *funcGuesses, instr *ir.Instr) {
	arg := func(n int) *guess { return g.of(instr.Args[n]) }
	switch op := instr.Op; op {
	case ir.OpPhi, ir.OpBox, ir.OpConstructed, ir.OpSloppyThis, ir.OpToKey, ir.OpToNumeric, ir.OpAwait, ir.OpIterOpen, ir.OpIterOpenAt, ir.OpIterOpenAsync:
		for n := range instr.Args {
			if instr.Args[n].Type != ir.I1 || op == ir.OpBox {
				g.flow(g.of(instr), arg(n))
			}
		}
	case ir.OpGlobalLoad, ir.OpEnvLoad:
		g.flow(g.of(instr), entry(g.fields, instr.Field))
	case ir.OpGlobalStore, ir.OpEnvStore:
		g.flow(entry(g.fields, instr.Field), g.of(lastArg(instr)))
	case ir.OpAdd:
		g.addSorts(g.of(instr), sortsOfSum(arg(0).sorts, arg(1).sorts))
	case ir.OpToString, ir.OpConcat, ir.OpTypeof:
		g.addSorts(g.of(instr), aString)
	case ir.OpBigInt:
		g.addSorts(g.of(instr), aBigInt)
	case ir.OpLength, ir.OpLengthTyped:
		g.addSorts(g.of(instr), aNumber)
	case ir.OpBuiltin, ir.OpBuiltinFind:
		g.addOrigin(g.of(instr), g.builtin(instr.Args[0].Text))
	default:
		if isOperator(op) && instr.Type == ir.Value {
			g.addSorts(g.of(instr), sortsOfArithmetic(arg(0).sorts|g.of(lastArg(instr)).sorts))
		}
		g.followObjects(instr)
		g.followCalls(in, instr)
	}
}

func isOperator(op ir.Op) bool {
	return op.Numeric() != ir.OpInvalid || op == ir.OpInc || op == ir.OpDec || op == ir.OpComplement
}

func sortsOfArithmetic(operands sorts) sorts {
	switch {
	case operands&aBigInt != 0:
		return aBigInt
	case operands != 0:
		return aNumber
	}
	return 0
}

func sortsOfSum(a, b sorts) sorts {
	sum := (a | b) & (aString | aBigInt)
	if a&aNumber != 0 && b&aNumber != 0 || a&aNumber != 0 && b == 0 || b&aNumber != 0 && a == 0 {
		sum |= aNumber
	}
	return sum
}

func (g *guesses) followObjects(instr *ir.Instr) {
	arg := func(n int) *guess { return g.of(instr.Args[n]) }
	switch instr.Op {
	case ir.OpObject:
		g.make(instr, anObject).literal = instr
	case ir.OpObjectNew:
		if instr.Args[0].Op == ir.OpShapeLiteral {
			g.make(instr, anObject).literal = instr
		}
	case ir.OpRegExp:
		g.make(instr, aCollection)
	case ir.OpArray, ir.OpArrayNew:
		array := g.make(instr, anArray)
		for n := range instr.Args {
			g.flow(&array.elements, arg(n))
		}
	case ir.OpRest:
		g.make(instr, anArray)
	case ir.OpIterRest:
		g.readElements(&g.make(instr, anArray).elements, arg(0))
	case ir.OpGet, ir.OpPrivateGet:
		g.read(instr, arg(0), keyOf(instr.Args[1]), arg(0))
	case ir.OpPeekGetter:
		for _, getter := range gettersOf(arg(0), instr.Args[1].Text) {
			g.flow(g.of(instr), getter)
		}
	case ir.OpSuperGet:
		g.read(instr, g.prototypesOf(arg(0)), keyOf(instr.Args[1]), arg(2))
	case ir.OpSet, ir.OpSetSloppy, ir.OpDefine, ir.OpMethod, ir.OpPrivateSet, ir.OpPrivateDefine:
		g.write(arg(0), keyOf(instr.Args[1]), arg(2))
	case ir.OpFieldStore:
		g.write(arg(0), instr.Text, arg(1))
	case ir.OpGetter, ir.OpSetter:
		g.accessors[keyOf(instr.Args[1])] = true
		g.write(arg(0), instr.Op.String()+" "+keyOf(instr.Args[1]), arg(2))
	case ir.OpGetKey, ir.OpGetIndex, ir.OpGetTyped, ir.OpIterNext, ir.OpIterNextAt, ir.OpIterTake:
		g.readElements(g.of(instr), arg(0))
	case ir.OpKeysNext:
		g.addSorts(g.of(instr), aString)
	case ir.OpSetKey, ir.OpSetIndex, ir.OpSetKeySloppy, ir.OpSetIndexSloppy, ir.OpDefineKey, ir.OpArrayPush, ir.OpElementStore:
		g.writeElements(arg(0), g.of(lastArg(instr)))
	case ir.OpSetTyped:
		g.writeElements(arg(0), arg(2))
	case ir.OpArraySpread:
		g.writeElements(arg(0), g.elementsOf(arg(1)))
	case ir.OpPrototypeOf:
		g.flow(g.of(instr), g.prototypesOf(arg(0)))
	case ir.OpClass:
		g.derive(instr, arg(0), arg(1))
	}
}

// keyOf names a key. A private name is known by the variable that holds it.
func keyOf(key *ir.Instr) string {
	if key.Field != nil {
		return "#" + key.Field.Name
	}
	return key.Text
}

func (g *guesses) prototypesOf(objects *guess) *guess {
	all := &guess{}
	for _, o := range objects.origins {
		if o.prototype != nil {
			all.sorts |= o.prototype.sorts
			all.origins = append(all.origins, o.prototype.origins...)
		}
	}
	return all
}

func (g *guesses) inherit(objects, prototypes *guess) {
	for _, o := range objects.origins {
		if o.prototype != nil {
			g.flow(o.prototype, prototypes)
		}
	}
}

func (g *guesses) derive(instr *ir.Instr, class, parent *guess) {
	g.inherit(class, parent)
	for _, o := range class.origins {
		if o.function != nil {
			g.flow(g.of(instr), o.properties["prototype"])
		}
	}
	for _, o := range parent.origins {
		if o.function != nil {
			g.inherit(g.of(instr), o.properties["prototype"])
		}
	}
}

func (g *guesses) write(objects *guess, key string, value *guess) {
	g.flow(entry(g.byKey, key), value)
	if objects.sorts&tooMany != 0 || g.usesKeys && len(objects.origins) == 0 {
		g.flow(entry(g.strays, key), value)
	}
	for _, o := range objects.origins {
		if o.properties == nil {
			o.properties = map[string]*guess{}
		}
		g.flow(entry(o.properties, key), value)
	}
}

// mostPrototypes bounds a walk up the prototypes, which the guesses may have closed to a ring.
const mostPrototypes = 8

// lookUp returns what the objects of an origin have or inherit under a key, or nothing if that is not seen.
func lookUp(o *origin, key string, depth int) []*guess {
	if own := o.properties[key]; own != nil {
		return []*guess{own}
	}
	var found []*guess
	if o.prototype != nil && depth < mostPrototypes {
		// The last two are enough: a function's first prototype is often replaced, and then is never used.
		for _, prototype := range o.prototype.origins[max(len(o.prototype.origins)-2, 0):] {
			found = append(found, lookUp(prototype, key, depth+1)...)
		}
	}
	return found
}

// gettersOf returns the getters that some objects inherit for a key, if each of them has one.
func gettersOf(objects *guess, key string) (getters []*guess) {
	for _, o := range objects.origins {
		found := lookUp(o, "getter "+key, 0)
		if len(found) == 0 || o.properties["getter "+key] != nil {
			return nil
		}
		getters = append(getters, found...)
	}
	return getters
}

func (g *guesses) read(instr *ir.Instr, objects *guess, key string, receiver *guess) {
	result := g.of(instr)
	for _, o := range objects.origins {
		found := lookUp(o, key, 0)
		for _, value := range found {
			g.flow(result, value)
		}
		if g.accessors[key] {
			for _, getter := range lookUp(o, "getter "+key, 0) {
				g.call(instr, getter, receiver, nil, result)
			}
		}
		if len(found) == 0 && o.sort == aBuiltin && strings.Count(o.builtin, ".") < 2 {
			g.addOrigin(result, g.builtin(o.builtin+"."+key))
		}
	}
	unknown := objects.sorts&tooMany != 0 || g.usesKeys && objects.sorts&^aNullish == 0
	switch {
	case unknown && g.byKey[key] != nil:
		g.flow(result, g.byKey[key])
	case g.strays[key] != nil:
		g.flow(result, g.strays[key])
	}
	hasBuiltinMembers := objects.sorts&(aString|aNumber|anArray|aTypedArray|aCollection) != 0 || unknown
	if hasBuiltinMembers && slices.Contains(numericMembers, key) {
		g.addSorts(result, aNumber)
	} else if _, isMethod := builtinMethods[key]; hasBuiltinMembers && isMethod {
		g.addSorts(result, aBuiltin)
	}
}

var numericMembers = []string{"size", "byteLength", "byteOffset", "lastIndex"}

func (g *guesses) readElements(to, objects *guess) {
	g.addSorts(to, objects.sorts&aString)
	for _, o := range objects.origins {
		g.flow(to, &o.elements)
	}
}

func (g *guesses) elementsOf(objects *guess) *guess {
	// What flows into a guess that is made here and now is no news.
	changed, elements := g.changed, &guess{}
	g.readElements(elements, objects)
	g.changed = changed
	return elements
}

func (g *guesses) writeElements(objects, value *guess) {
	for _, o := range objects.origins {
		if o.sort != aTypedArray {
			g.flow(&o.elements, value)
		}
	}
}
