package passes

import (
	"slices"
	"strings"

	"unwind/compiler/ir"
)

func (g *guesses) followCalls(in *funcGuesses, instr *ir.Instr) {
	switch instr.Op {
	case ir.OpClosure:
		g.addOrigin(g.of(instr), g.funcs[instr.Func].closure)
	case ir.OpCallee:
		g.addOrigin(g.of(instr), in.closure)
	case ir.OpThis:
		g.flow(g.of(instr), &in.this)
	case ir.OpNewTarget:
		g.flow(g.of(instr), &in.newTarget)
	case ir.OpCreateThis:
		g.instantiate(g.of(instr), g.of(instr.Args[0]))
	case ir.OpCoroStart:
		if in.f.Is(ir.Generator) {
			g.addOrigin(&in.result, g.generatorOf(in))
		}
	case ir.OpYield:
		g.flow(&g.generatorOf(in).elements, g.of(instr.Args[0]))
	case ir.OpReturn:
		if len(instr.Args) > 0 && !in.f.Is(ir.Generator) {
			g.flow(&in.result, g.of(instr.Args[0])) // A promise stands for its value.
		}
	case ir.OpCallDirect:
		g.enter(instr, g.funcs[instr.Func], g.allOf(instr.Args), g.of(instr))
	case ir.OpCall:
		g.call(instr, g.of(instr.Args[0]), g.of(instr.Args[1]), g.allOf(instr.Args[2:]), g.of(instr))
		g.callBuiltin(instr, g.of(instr.Args[1]), g.allOf(instr.Args[2:]))
	case ir.OpCallSpread:
		g.call(instr, g.of(instr.Args[0]), g.of(instr.Args[1]), nil, g.of(instr))
	case ir.OpNew:
		g.construct(instr, g.allOf(instr.Args[2:]))
	case ir.OpNewSpread:
		g.construct(instr, g.forwarded(in, instr.Args[2]))
	}
}

func (g *guesses) generatorOf(in *funcGuesses) *origin {
	in.instance.sort = aCollection // A generator function makes no other instances.
	return in.instance
}

func (g *guesses) allOf(values []*ir.Instr) []*guess {
	all := make([]*guess, len(values))
	for n, value := range values {
		all[n] = g.of(value)
	}
	return all
}

// forwardedArgs is how many arguments are followed through a rest parameter.
const forwardedArgs = 6

// restOf returns the guess about an argument that a function has no parameter for.
func (g *guesses) restOf(in *funcGuesses, n int) *guess {
	return entry(in.closure.properties, "argument "+string(rune('0'+n)))
}

// forwarded returns the arguments that a default constructor hands to its parent's.
func (g *guesses) forwarded(in *funcGuesses, list *ir.Instr) (args []*guess) {
	for n := 0; list.Op == ir.OpRest && n < forwardedArgs; n++ {
		args = append(args, g.restOf(in, n))
	}
	return args
}

func (g *guesses) enter(call *ir.Instr, callee *funcGuesses, args []*guess, result *guess) {
	callees := g.funcs[call.Block.Func].callees
	if !slices.Contains(callees[call], callee.f) {
		callees[call] = append(callees[call], callee.f)
	}
	for n, arg := range args {
		if n < len(callee.f.Params) && callee.f.Params[n].Type == ir.Value {
			g.flow(g.of(callee.f.Params[n]), arg)
		} else if len(callee.f.Params) == 0 && n < forwardedArgs {
			g.flow(g.restOf(callee, n), arg)
		}
	}
	if result != nil && call.Type == ir.Value {
		g.flow(result, &callee.result)
	}
}

func (g *guesses) call(call *ir.Instr, callees, this *guess, args []*guess, result *guess) {
	for _, o := range callees.origins {
		if o.function != nil {
			g.flow(&o.function.this, g.receiversOf(o.function, call, callees, this))
			g.enter(call, o.function, args, result)
		}
	}
}

// receiversOf narrows the receivers of a method call to those that have the method, so that the `this` of
// one class's method is not taken for every class that the call sees.
func (g *guesses) receiversOf(method *funcGuesses, call *ir.Instr, callees, this *guess) *guess {
	if call.Op != ir.OpCall || len(callees.origins) == 1 || methodName(call) == "" {
		return this
	}
	narrowed := &guess{}
	has := func(value *guess) bool { return slices.Contains(value.origins, method.closure) }
	for _, o := range this.origins {
		if slices.ContainsFunc(lookUp(o, methodName(call), 0), has) {
			narrowed.sorts |= o.sort
			narrowed.origins = append(narrowed.origins, o)
		}
	}
	return narrowed
}

// methodName returns the key under which a call's callee was read, or nothing.
func methodName(call *ir.Instr) string {
	if read := written(call.Args[0], ir.OpGet); read.Op == ir.OpGet {
		return read.Args[1].Text
	}
	return ""
}

func (g *guesses) instantiate(result, constructors *guess) {
	g.addSorts(result, constructors.sorts&tooMany)
	for _, o := range constructors.origins {
		if o.function != nil {
			g.addOrigin(result, o.function.instance)
		}
	}
}

func (g *guesses) construct(instr *ir.Instr, args []*guess) {
	constructors, newTarget := g.of(instr.Args[0]), g.of(instr.Args[1])
	g.instantiate(g.of(instr), newTarget)
	for _, o := range constructors.origins {
		if o.function == nil {
			if instr.Args[0] == instr.Args[1] {
				g.makeBuiltin(instr, o.builtin, args)
			}
			continue
		}
		made := newTarget
		if instr.Args[0] == instr.Args[1] {
			made = guessOf(o)
		}
		g.flow(&o.function.newTarget, made)
		g.instantiate(&o.function.this, made)
		g.enter(instr, o.function, args, nil)
	}
}

// makeBuiltin follows `new` of a built-in class.
func (g *guesses) makeBuiltin(instr *ir.Instr, class string, args []*guess) {
	switch {
	case class == "Array":
		g.make(instr, anArray)
	case class == "Set" && len(args) > 0:
		g.readElements(&g.make(instr, aCollection).elements, args[0])
	case strings.HasSuffix(class, "Array"):
		array := g.make(instr, aTypedArray)
		if array.builtin == "" {
			array.builtin = class
		}
		g.addSorts(&array.elements, aNumber)
		if strings.HasPrefix(class, "Big") {
			array.elements.sorts = aBigInt
		}
	case class != "":
		g.make(instr, aCollection)
	}
}

// effect is what a built-in function does, as far as the guesses care.
type effect uint16

const (
	givesNumber effect = 1 << iota
	givesString
	givesBoolean
	givesElement
	givesReceiver
	givesStrings   // an array of them
	givesResults   // an array of what its callback returns
	givesResult    // what its callback returns
	storesArgs     // as elements of the receiver
	callsBack      // with an element
	callsWithPairs // with two elements, or with a result and an element
)

// builtinMethods has the methods of strings, arrays and collections, by name alone.
var builtinMethods = effectsByName(map[effect]string{
	givesNumber: "charCodeAt codePointAt indexOf lastIndexOf search localeCompare getTime",
	givesString: "charAt substring substr toUpperCase toLowerCase trim trimStart trimEnd padStart padEnd repeat " +
		"replace replaceAll join toString toFixed",
	givesBoolean:                   "has includes startsWith endsWith delete test",
	givesElement:                   "pop shift at get",
	givesReceiver:                  "slice subarray reverse toReversed values flat",
	givesStrings:                   "split match exec",
	givesNumber | storesArgs:       "push unshift",
	givesReceiver | storesArgs:     "add set fill splice",
	givesReceiver | callsBack:      "filter",
	givesElement | callsBack:       "find findLast",
	givesNumber | callsBack:        "findIndex findLastIndex",
	givesBoolean | callsBack:       "some every",
	givesResults | callsBack:       "map",
	callsBack:                      "forEach flatMap",
	givesResult | callsWithPairs:   "reduce reduceRight",
	givesReceiver | callsWithPairs: "sort toSorted",
	0:                              "next return keys entries clear then catch finally call apply bind concat",
})

func effectsByName(names map[effect]string) map[string]effect {
	effects := map[string]effect{}
	for e, list := range names {
		for name := range strings.FieldsSeq(list) {
			effects[name] = e
		}
	}
	return effects
}

// callBuiltin follows a call as far as it is one of a built-in function.
func (g *guesses) callBuiltin(call *ir.Instr, receiver *guess, args []*guess) {
	args = append(args, &guess{}, &guess{}) // so that those which are missing can be asked about
	for _, o := range g.of(call.Args[0]).origins {
		g.callStatic(call, o.builtin, args)
	}
	name := methodName(call)
	switch {
	case name == "call" && receiver.sorts&aFunction != 0:
		g.call(call, receiver, args[0], args[1:], g.of(call))
	case (name == "apply" || name == "bind") && receiver.sorts&aFunction != 0:
		g.call(call, receiver, args[0], nil, nil)
	case g.of(call.Args[0]).sorts&aBuiltin != 0 && receiver.sorts&aBuiltin == 0:
		g.callMethod(call, name, receiver, args)
	}
}

func (g *guesses) callMethod(call *ir.Instr, name string, receiver *guess, args []*guess) {
	e, result := builtinMethods[name], g.of(call)
	for gives, sort := range map[effect]sorts{givesNumber: aNumber, givesString: aString, givesBoolean: aBoolean} {
		if e&gives != 0 {
			g.addSorts(result, sort)
		}
	}
	if e&givesElement != 0 {
		g.readElements(result, receiver)
	}
	if e&givesReceiver != 0 || name == "concat" {
		g.flow(result, receiver)
	}
	if e&givesStrings != 0 {
		g.addSorts(&g.make(call, anArray).elements, aString)
	}
	if e&storesArgs != 0 {
		first := map[string]int{"set": 1, "splice": 2}[name] // Those before it are keys.
		for _, arg := range args[first:] {
			g.writeElements(receiver, arg)
		}
	}
	elements := g.elementsOf(receiver)
	switch {
	case e&givesResults != 0:
		g.call(call, args[0], &guess{}, []*guess{elements, {sorts: aNumber}}, &g.make(call, anArray).elements)
	case e&callsBack != 0:
		g.call(call, args[0], &guess{}, []*guess{elements, {sorts: aNumber}}, nil)
	case e&givesResult != 0:
		g.flow(result, args[1])
		g.call(call, args[0], &guess{}, []*guess{result, elements, {sorts: aNumber}}, result)
	case e&callsWithPairs != 0:
		g.call(call, args[0], &guess{}, []*guess{elements, elements}, nil)
	}
}

func (g *guesses) callStatic(call *ir.Instr, path string, args []*guess) {
	result := g.of(call)
	switch path {
	case "Number", "parseInt", "parseFloat", "Date.now", "performance.now":
		g.addSorts(result, aNumber)
	case "String", "String.fromCharCode", "String.fromCodePoint", "JSON.stringify":
		g.addSorts(result, aString)
	case "BigInt", "BigInt.asUintN", "BigInt.asIntN":
		g.addSorts(result, aBigInt)
	case "Array":
		g.make(call, anArray)
	case "Object.keys":
		g.addSorts(&g.make(call, anArray).elements, aString)
	case "Array.from", "Object.values":
		array := g.make(call, anArray)
		if args[1].sorts == 0 {
			g.readElements(&array.elements, args[0])
		}
		g.call(call, args[1], &guess{}, []*guess{g.elementsOf(args[0]), {sorts: aNumber}}, &array.elements)
	case "Object.create":
		g.flow(g.make(call, anObject).prototype, args[0])
	case "Object.setPrototypeOf":
		g.inherit(args[0], args[1])
	case "Object.assign", "Object.seal", "Promise.resolve":
		g.flow(result, args[0])
	case "Object.freeze":
		g.flow(result, args[0])
		for _, o := range args[0].origins {
			o.frozen = true
		}
	case "Object.defineProperty":
		if len(call.Args) > 3 {
			g.accessors[call.Args[3].Text] = true
		}
	default:
		if strings.HasPrefix(path, "Math.") {
			g.addSorts(result, aNumber)
		} else if class, found := strings.CutSuffix(path, "Array.from"); found {
			g.makeBuiltin(call, class+"Array", nil)
		}
	}
}
